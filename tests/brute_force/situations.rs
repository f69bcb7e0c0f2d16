//! The default subdomains, reuse over them, and the suites that reach them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::case::{Case, NEW, OLD, Point, list, race};
use crate::goals::{Criterion, evaluations, goals};
use crate::interpreter::Evaluation;
use crate::reuse::weight;
use crate::suites::{assert_complete, points_of};
use crate::text::VERSIONS;

type Points = BTreeSet<Point>;

/// The points of each subdomain by its id, as `pdt` places a suite of every input.
fn listed(case: &Case, version: usize) -> BTreeMap<String, Points> {
    case.write_suite(&case.domain);
    let answer = case.measure("generate", &format!("{} --tests suite.csv", VERSIONS[version]));
    assert_eq!(list(&answer["tests"]).len(), case.domain.len(), "some subdomain has no input");
    let mut subdomains = BTreeMap::<String, Points>::new();
    for (point, test) in list(&answer["tests"]).iter().enumerate() {
        for id in test.get("subdomains").map_or(&[][..], list) {
            subdomains.entry(id.as_str().unwrap().to_owned()).or_default().insert(point);
        }
    }
    subdomains
}

/// A name for each way in which the evaluation goes. `None` where `pdt` is free to choose pairs.
fn ways(
    criterion: Criterion,
    each: &Evaluation,
    feasible: &BTreeSet<&Evaluation>,
) -> Option<Vec<String>> {
    if criterion == Criterion::Branch || each.conditions.len() <= 2 {
        return Some(vec![format!("{:?}", criterion.view(each, feasible))]);
    }
    let mut ways = vec![format!("{} is {}", each.decision, each.outcome)];
    for (at, seen) in each.conditions.iter().enumerate().filter(|(_, seen)| seen.evaluated) {
        let way = format!("{}.{at} is {:?}", each.decision, seen.value);
        ways.extend(
            (criterion == Criterion::Masking && !seen.masked).then(|| way.clone() + " unmasked"),
        );
        ways.push(way);
    }
    [Criterion::Cdc, Criterion::Masking].contains(&criterion).then_some(ways)
}

/// The situations that hold no other, and what is left.
fn defined(case: &Case, version: usize) -> Option<BTreeSet<Points>> {
    let (runs, mut situations) = (&case.runs[version], BTreeMap::<String, Points>::new());
    let feasible = evaluations(runs);
    let mut rest: Points = case.points().filter(|&point| !runs[point].faults()).collect();
    for &point in &rest {
        for each in &runs[point].trace {
            for way in ways(case.criterion, each, &feasible)? {
                situations.entry(way).or_default().insert(point);
            }
        }
    }
    let holds_none = |own: &&Points| situations.values().all(|it| it == *own || !it.is_subset(own));
    let mut smallest: BTreeSet<Points> = situations.values().filter(holds_none).cloned().collect();
    rest.retain(|point| smallest.iter().all(|subdomain| !subdomain.contains(point)));
    smallest.extend(Some(rest).filter(|rest| !rest.is_empty()));
    Some(smallest)
}

#[test]
fn subdomains_are_the_smallest_situations() {
    race(40, |case| {
        let (listed, answer) = (listed(case, NEW), case.measure("partition", "new"));
        let partition = &answer["partitions"][0];
        if let Some(defined) = defined(case, NEW) {
            assert_eq!(listed.values().cloned().collect::<BTreeSet<_>>(), defined);
            assert_eq!(listed.len(), defined.len());
        }
        assert_eq!(list(&partition["subdomains"]).len(), listed.len());
        for subdomain in list(&partition["subdomains"]) {
            let points = &listed[subdomain["id"].as_str().unwrap()];
            assert!(points.contains(&case.point(&subdomain["example"])), "{subdomain}");
            assert_eq!(subdomain["cells"], case.cells_of(points.clone()).len().to_string());
        }
        let all = || listed.values().flatten();
        assert_eq!(partition["overlapping"], all().count() > all().collect::<BTreeSet<_>>().len());
    });
}

#[test]
fn any_suite_that_reaches_every_subdomain_meets_every_feasible_goal() {
    race(60, |case| {
        let (runs, subdomains) = (&case.runs[NEW], listed(case, NEW));
        let (feasible, goals) =
            (evaluations(runs), goals(&case.spec.versions[NEW], case.criterion));
        for _ in 0..10 {
            let mut suite = Points::new();
            for points in subdomains.values() {
                if suite.is_disjoint(points) {
                    suite.insert(case.any_of(&Vec::from_iter(points.iter().copied())));
                }
            }
            let reached = evaluations(suite.iter().map(|&point| &runs[point]));
            for goal in &goals {
                assert_eq!(goal.is_met(&reached), goal.is_met(&feasible), "{goal:?} by {suite:?}");
            }
        }
    });
}

#[test]
fn certainty_is_proved_and_whole_cells_are_weighed_exactly() {
    race(30, |case| {
        let [old, new] = [OLD, NEW].map(|version| listed(case, version));
        let pair = &case.measure("reuse", "old new")["pairs"][0];
        let is_whole = |points: &Points| {
            let cells = case.cells_of(points.clone());
            case.points().all(|point| points.contains(&point) == cells.contains(&case.cells[point]))
        };
        let weigh = |points: Points| -> f64 {
            case.cells_of(points).into_iter().map(|cell| weight(case, cell).to_f64().value()).sum()
        };
        let is_uncut = old.values().chain(new.values()).all(is_whole);
        for (to, column) in &new {
            for (from, row) in &old {
                let is_it = |entry: &&Value| entry["from"] == **from && entry["to"] == **to;
                let entry = list(&pair["matrix"]).iter().find(is_it);
                let figure = entry.map_or(0.0, |entry| entry["probability"].as_f64().unwrap());
                assert_eq!(figure == 1.0, row.is_subset(column), "{from} to {to}");
                assert_eq!(figure == 0.0, row.is_disjoint(column), "{from} to {to}");
                let exact = weigh(row & column) / weigh(row.clone());
                assert!(!is_uncut || (figure - exact).abs() < 1e-9, "{from} to {to} is {exact}");
            }
            let target = list(&pair["targets"]).iter().find(|it| it["id"] == **to).unwrap();
            assert_eq!(target["probability"] == 1.0, old.values().any(|row| row.is_subset(column)));
        }
    });
}

#[test]
fn the_simulation_agrees_with_the_figures() {
    race(20, |case| {
        let answer = case.measure("reuse", "old new --simulate 400");
        for target in list(&answer["pairs"][0]["targets"]) {
            let [figure, seen] =
                ["probability", "simulated"].map(|it| target[it].as_f64().unwrap());
            let end = |end: usize| target["interval"][end].as_f64().unwrap_or(figure);
            let slack = if figure == 0.0 || figure == 1.0 { 0.0 } else { 0.11 };
            assert!(end(0) - slack <= seen && seen <= end(1) + slack, "{target}");
        }
    });
}

#[test]
fn refinement_makes_reuse_certain_and_completes_the_suite() {
    race(30, |case| {
        let [old, new] = [OLD, NEW].map(|version| listed(case, version));
        let rows = case.random_suite();
        let answer = case.measure("refine", "old new --tests suite.csv");
        assert_eq!(answer["after"]["min"], 1.0);
        let parts = list(&answer["subdomains"]);
        for part in parts {
            let (point, parent) = (case.point(&part["example"]), part["parent"].as_str().unwrap());
            assert!(
                old.get(parent).map_or(case.runs[OLD][point].faults(), |it| it.contains(&point))
            );
        }
        let examples: Points = parts.iter().map(|part| case.point(&part["example"])).collect();
        assert!(new.values().all(|points| !points.is_disjoint(&examples)));

        let suite = points_of(case, &answer["tests"], &rows);
        assert_complete(case, &suite, &answer["goals"]);
        if defined(case, NEW).is_some() {
            assert!(new.values().all(|points| suite.iter().any(|test| points.contains(test))));
        }
        let reveals = |point: Point| case.differs(point) && !case.runs[NEW][point].faults();
        assert_eq!(suite.iter().copied().any(reveals), case.points().any(reveals));
    });
}
