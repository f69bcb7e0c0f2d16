//! `cells`, and `partition --paths`.

use std::collections::BTreeSet;

use crate::case::{Case, NEW, OLD, list, race, race_on};
use crate::goals::{View, evaluations, goals};
use crate::random_spec::linear_spec;
use crate::tree::{Expr, Node, Statement, Version, Walk};

fn assert_cell_count(case: &Case) {
    let count = case.cells_of(case.points()).len();
    assert_eq!(case.ask("cells", "", 0)["cells"], count.to_string());
}

#[test]
fn cells_are_counted() {
    race(40, assert_cell_count);
}

#[test]
fn cells_tied_by_linear_constraints_are_counted() {
    race_on(linear_spec, 15, assert_cell_count);
}

#[test]
fn subdomains_group_the_inputs_by_trace() {
    race(40, |case| {
        let answer = case.measure_paths("partition", "");
        for version in [OLD, NEW] {
            let partition = &answer["partitions"][version];
            let decisions = case.spec.versions[version].decisions();
            let conditions = decisions.iter().map(|each| each.logic.conditions().len());
            assert_eq!(partition["decisions"], decisions.len());
            assert_eq!(partition["conditions"], conditions.sum::<usize>());

            let (keys, mut unlisted) = (case.keys(version), case.subdomains(version));
            let mut listed = Vec::new();
            for subdomain in list(&partition["subdomains"]) {
                let key = keys[case.point(&subdomain["example"])].as_ref().expect("it faults");
                let points = unlisted.remove(key).unwrap_or_else(|| panic!("twice: {subdomain}"));
                let cells = case.cells_of(points).len();
                assert_eq!(subdomain["cells"], cells.to_string(), "{subdomain}");
                listed.push(key);
            }
            assert!(unlisted.is_empty(), "version {version} lacks {unlisted:?}");
            if !nests_decisions(&case.spec.versions[version]) {
                assert!(listed.is_sorted_by_key(|key| order(key)), "out of order: {listed:?}");
            }
        }
    });
}

/// True, false, undefined, and last what the criterion does not look at.
fn order(key: &[View]) -> Vec<u8> {
    let rank = |seen: &Option<Option<bool>>| match seen {
        Some(Some(value)) => u8::from(!value),
        Some(None) => 2,
        None => 3,
    };
    key.iter().flat_map(|(_, values)| values).map(rank).collect()
}

/// Two traces can then first differ in which decision they hold, and those have no set order.
fn nests_decisions(version: &Version) -> bool {
    let mut nests = false;
    for decision in version.decisions() {
        Walk(|node: Node| {
            nests |=
                matches!(node, Node::Expr(Expr::Call(..) | Expr::Decide(_) | Expr::Choose(..)));
        })
        .block(&mut [Statement::While(decision, 1, Vec::new())]);
    }
    nests
}

/// With the test above, this holds `pdt`'s subdomains to their promise.
#[test]
fn any_test_from_each_subdomain_meets_every_feasible_goal() {
    race(100, |case| {
        let (runs, subdomains) = (&case.runs[NEW], case.subdomains(NEW));
        let (feasible, goals) =
            (evaluations(runs), goals(&case.spec.versions[NEW], case.criterion));
        for _ in 0..5 {
            let suite: BTreeSet<_> = subdomains.values().map(|each| case.any_of(each)).collect();
            let reached = evaluations(suite.iter().map(|&point| &runs[point]));
            for goal in &goals {
                assert_eq!(goal.is_met(&reached), goal.is_met(&feasible), "{goal:?} by {suite:?}");
            }
        }
    });
}
