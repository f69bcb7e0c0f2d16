//! `coverage` and `generate`, on the new version.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::case::{Case, NEW, Point, list, race};
use crate::goals::{Aim, Criterion, Goal, evaluations, goals};
use crate::interpreter::Evaluation;

/// The search for a smaller suite is left out above this many kinds of run.
const MAX_KINDS: usize = 24;

fn reached<'a>(case: &'a Case, suite: &[Point]) -> BTreeSet<&'a Evaluation> {
    evaluations(suite.iter().map(|&point| &case.runs[NEW][point]))
}

fn feasible_goals(case: &Case) -> Vec<Goal> {
    let feasible = evaluations(&case.runs[NEW]);
    let all = goals(&case.spec.versions[NEW], case.criterion);
    all.into_iter().filter(|goal| goal.is_met(&feasible)).collect()
}

/// The points of a list of tests, which must start with the `kept` rows. Any others that are marked
/// as added must expect the right result.
pub fn points_of(case: &Case, tests: &Value, kept: &[Vec<i64>]) -> Vec<Point> {
    let (old, new) = list(tests).split_at(kept.len());
    for (at, (test, row)) in old.iter().zip(kept).enumerate() {
        assert_eq!((&test["id"], &test["added"]), (&format!("u{at}").into(), &false.into()));
        assert_eq!(case.values(&test["inputs"]), *row);
    }
    let mut points: Vec<Point> = kept.iter().filter_map(|row| case.find(row)).collect();
    for test in new {
        let point = case.point(&test["inputs"]);
        assert!(test["added"] == true || kept.is_empty(), "{test}");
        if test["added"] == true {
            case.assert_result(NEW, point, &test["expected"]);
        }
        points.push(point);
    }
    points
}

/// Checks each goal's status and the totals, and returns the goals with their reports.
fn assert_statuses<'a>(case: &Case, suite: &[Point], report: &'a Value) -> Vec<(Goal, &'a Value)> {
    let (feasible, reached) = (evaluations(&case.runs[NEW]), reached(case, suite));
    let goals = goals(&case.spec.versions[NEW], case.criterion);
    assert_eq!(report["total"], goals.len());
    assert_eq!(list(&report["list"]).len(), goals.len());
    let both: Vec<_> = goals.into_iter().zip(list(&report["list"])).collect();
    for (goal, listed) in &both {
        let status = match (goal.is_met(&reached), goal.is_met(&feasible)) {
            (true, _) => "covered",
            (false, true) => "missed",
            (false, false) if case.passes_bound(NEW) => "undecided",
            (false, false) => "infeasible",
        };
        assert!(listed["id"].as_str().unwrap().ends_with(&goal.suffix()), "{goal:?}: {listed}");
        assert_eq!(listed["status"], status, "{goal:?}: {listed}");
        if let (Aim::Independence(at, _), "infeasible") = (goal.aim, status) {
            let is_enough =
                |flavour| Goal { aim: Aim::Independence(at, flavour), ..*goal }.is_met(&feasible);
            let weaker =
                [(Criterion::ShortCircuit, "short-circuit"), (Criterion::Masking, "masking")];
            let enough = weaker
                .into_iter()
                .find(|&(flavour, _)| flavour > case.criterion && is_enough(flavour));
            assert_eq!(listed["coupled"].as_str(), enough.map(|(_, name)| name), "{listed}");
        }
    }
    for status in ["covered", "missed", "infeasible", "undecided"] {
        let count = both.iter().filter(|(_, listed)| listed["status"] == status).count();
        assert_eq!(report[status], count, "{status}");
    }
    both
}

pub fn assert_complete(case: &Case, suite: &[Point], report: &Value) {
    assert_statuses(case, suite, report);
    assert_eq!(report["missed"], 0);
}

#[test]
fn goals_are_covered_missed_or_infeasible() {
    race(50, |case| {
        let rows = case.random_suite();
        let answer = case.measure_paths("coverage", "new --tests suite.csv");
        let suite: Vec<Point> = rows.iter().filter_map(|row| case.find(row)).collect();
        let point_of = |id: &Value| {
            let row: usize = id.as_str().unwrap()[1..].parse().unwrap();
            case.find(&rows[row]).expect("a row outside the domain covers nothing")
        };
        for (goal, listed) in assert_statuses(case, &suite, &answer["goals"]) {
            let is_met_by = |points: &[Point]| goal.is_met(&reached(case, points));
            let named: Vec<Point> = list(&listed["tests"]).iter().map(point_of).collect();
            assert_eq!(is_met_by(&named), listed["status"] == "covered", "{listed}");
            match goal.aim {
                Aim::Independence(..) => assert!(named.len() <= 2, "{listed}"),
                _ => assert!(named.iter().all(|&test| is_met_by(&[test])), "{listed}"),
            }
            if listed["status"] == "missed" {
                let suggested = list(&listed["inputs"]).iter().map(|inputs| case.point(inputs));
                let extended: Vec<Point> = suggested.chain(suite.iter().copied()).collect();
                assert!(is_met_by(&extended), "{listed}");
            }
        }
        let redundant = list(&answer["redundant"]);
        let needed = (0..rows.len()).filter(|row| !redundant.contains(&format!("u{row}").into()));
        let needed: Vec<Point> = needed.filter_map(|row| case.find(&rows[row])).collect();
        assert_statuses(case, &needed, &answer["goals"]);
        if let Some(report) = answer.get("subdomains") {
            let subdomains = case.subdomains(NEW);
            let is_hit = |points: &&Vec<Point>| suite.iter().any(|test| points.contains(test));
            assert_eq!(report["total"], subdomains.len());
            assert_eq!(report["covered"], subdomains.values().filter(is_hit).count());
        }
    });
}

#[test]
fn a_generated_suite_has_one_test_on_each_path() {
    race(20, |case| {
        let answer = case.measure_paths("generate", "new");
        let (suite, keys) = (points_of(case, &answer["tests"], &[]), case.keys(NEW));
        let mut hit: Vec<_> = suite.iter().map(|&test| keys[test].clone()).collect();
        hit.sort();
        assert_eq!(hit, case.subdomains(NEW).into_keys().map(Some).collect::<Vec<_>>());
        assert_complete(case, &suite, &answer["goals"]);
    });
}

#[test]
fn boundary_tests_lie_in_the_domain_and_expect_the_right_results() {
    race(20, |case| {
        let answer = case.measure("generate", "new --minimal --boundary");
        assert_complete(case, &points_of(case, &answer["tests"], &[]), &answer["goals"]);
    });
}

#[test]
fn a_minimal_suite_meets_every_feasible_goal_and_is_the_minimum_if_it_says_so() {
    race(40, |case| {
        let rows =
            if case.any_of(&[true, false, false]) { case.random_suite() } else { Vec::new() };
        let tests = if rows.is_empty() { "" } else { "--tests suite.csv" };
        let answer = case.measure("generate", &format!("new --minimal {tests}"));
        let suite = points_of(case, &answer["tests"], &rows);
        assert_complete(case, &suite, &answer["goals"]);

        let kept: Vec<Point> = rows.iter().filter_map(|row| case.find(row)).collect();
        let added = suite.len() - kept.len();
        let kinds: BTreeMap<_, _> =
            case.points().map(|point| (reached(case, &[point]), point)).collect();
        if answer["minimum"].as_bool().unwrap() && added > 0 && kinds.len() <= MAX_KINDS {
            let candidates: Vec<Point> = kinds.into_values().collect();
            let smaller = complete(case, &feasible_goals(case), &candidates, kept, added - 1);
            assert_eq!(smaller, None, "fewer than {added} more tests are enough");
        }
    });
}

/// A suite that meets all the goals with at most `room` of the candidates added, if there is one.
fn complete(
    case: &Case,
    goals: &[Goal],
    candidates: &[Point],
    suite: Vec<Point>,
    room: usize,
) -> Option<Vec<Point>> {
    let meets_all = |suite: &[Point]| {
        let reached = reached(case, suite);
        goals.iter().all(|goal| goal.is_met(&reached))
    };
    if meets_all(&suite) {
        return Some(suite);
    }
    if room == 0 || !meets_all(&[&suite, candidates].concat()) {
        return None;
    }
    let (first, rest) = candidates.split_at(1);
    complete(case, goals, rest, [&suite, first].concat(), room - 1)
        .or_else(|| complete(case, goals, rest, suite, room))
}
