//! Each edit's status, and the tests that show it.

use std::collections::BTreeSet;

use crate::case::{Case, NEW, OLD, Point, list, race, race_on};
use crate::interpreter::run;
use crate::random_spec::{changed_line, edited_spec, numbers, set_number};
use crate::suites::points_of;

/// The line of each edit, and the points that show it.
fn edits(case: &Case) -> Vec<(usize, BTreeSet<Point>)> {
    let [old, new] = case.spec.versions.each_ref().map(numbers);
    let edit = |at: usize| {
        let mut undone = case.spec.clone();
        set_number(&mut undone.versions[NEW], at, old[at]);
        let shows = |&point: &Point| {
            let without = run(&undone.versions[NEW], &undone.inputs, &case.domain[point]);
            without.differs_from(&case.runs[NEW][point])
        };
        (changed_line(&case.spec, &undone), case.points().filter(shows).collect())
    };
    (0..old.len()).filter(|&at| old[at] != new[at]).map(edit).collect()
}

#[test]
fn an_edit_is_shown_just_where_undoing_it_changes_a_result() {
    race_on(edited_spec, 40, |case| {
        let (rows, differ) = (case.random_suite(), case.points().any(|point| case.differs(point)));
        let answer = case.ask("diff", "old new --tests suite.csv", case.verdict().1);
        let listed = list(&answer["edits"]);
        if case.verdict().0 == "undecided" {
            return;
        }
        if !differ {
            return assert!(listed.iter().all(|edit| edit["status"] == "without_effect"));
        }
        assert_eq!(listed.len(), edits(case).len());
        for (listed, (line, points)) in listed.iter().zip(edits(case)) {
            assert_eq!(listed["line"], line, "{listed}");
            let idle = if case.passes_bound(NEW) { "undecided" } else { "without_effect" };
            assert_eq!(listed["status"], if points.is_empty() { idle } else { "shown" });
            if listed["status"] == "shown" {
                let point = case.point(&listed["example"]["inputs"]);
                assert!(points.contains(&point), "{listed}");
                case.assert_result(NEW, point, &listed["example"]["with"]);
                let shows =
                    |at: &usize| case.find(&rows[*at]).is_some_and(|it| points.contains(&it));
                let tests: Vec<String> =
                    (0..rows.len()).filter(shows).map(|at| format!("u{at}")).collect();
                assert_eq!(list(&listed["tests"]), tests);
            }
        }
    });
}

#[test]
fn a_refined_suite_shows_every_edit_in_every_mode() {
    race_on(edited_spec, 15, |case| {
        let (rows, differ) = (case.random_suite(), case.points().any(|point| case.differs(point)));
        for mode in ["", "--minimal", "--paths"] {
            let answer = case.measure("refine", &format!("old new --tests suite.csv {mode}"));
            let suite = points_of(case, &answer["tests"], &rows);
            for (line, points) in edits(case).into_iter().filter(|_| differ) {
                let is_testable = points.iter().any(|&point| !case.runs[NEW][point].faults());
                let is_tested = suite.iter().any(|test| points.contains(test));
                assert!(is_tested || !is_testable, "no test shows line {line} with `{mode}`");
            }
        }
    });
}

#[test]
fn versions_that_differ_have_an_edit_with_an_example() {
    race(30, |case| {
        let differ = case.points().any(|point| case.differs(point));
        let answer = case.ask("diff", "old new", case.verdict().1);
        let examples = list(&answer["edits"]).iter().filter_map(|edit| edit.get("example"));
        assert!(examples.clone().next().is_some() == differ || case.verdict().0 == "undecided");
        for example in examples {
            let point = case.point(&example["inputs"]);
            case.assert_result(NEW, point, &example["with"]);
            if list(&answer["edits"]).len() == 1 {
                case.assert_result(OLD, point, &example["without"]);
            }
        }
    });
}
