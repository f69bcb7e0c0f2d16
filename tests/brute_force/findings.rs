//! `diff` and `check`.

use std::collections::BTreeSet;

use crate::case::{NEW, OLD, list, race};
use crate::interpreter::End;
use crate::text::VERSIONS;

#[test]
fn versions_are_the_same_only_if_no_input_tells_them_apart() {
    race(50, |case| {
        let rows = case.random_suite();
        let differ = case.points().any(|point| case.differs(point));
        let answer = case.ask("diff", "old new --tests suite.csv", case.verdict().1);
        assert_eq!(answer["verdict"], case.verdict().0);
        assert_eq!(list(&answer["differences"]).is_empty(), !differ);
        for difference in list(&answer["differences"]) {
            let point = case.point(&difference["inputs"]);
            assert!(case.differs(point), "{difference}");
            case.assert_result(OLD, point, &difference["from"]);
            case.assert_result(NEW, point, &difference["to"]);
        }
        assert_eq!(list(&answer["tests"]).len(), rows.len());
        for (test, row) in list(&answer["tests"]).iter().zip(&rows) {
            let classes: &[&str] = match case.find(row) {
                None => &["obsolete"],
                Some(point) if case.differs(point) => &["revealing"],
                Some(_) => &["traversing", "unaffected"],
            };
            assert!(classes.contains(&test["class"].as_str().unwrap()), "{test}: {classes:?}");
        }
    });
}

#[test]
fn every_kind_of_fault_is_reported_with_an_input() {
    race(30, |case| {
        let mut possible = BTreeSet::new();
        for version in [OLD, NEW] {
            for run in &case.runs[version] {
                if let End::Fault(fault) = run.end {
                    possible.insert((version, fault));
                }
            }
        }
        let answer = case.ask("check", "", (!possible.is_empty()).into());
        let mut reported = BTreeSet::new();
        for listed in list(&answer["faults"]) {
            let version = VERSIONS.iter().position(|&name| listed["version"] == name).unwrap();
            let End::Fault(fault) = case.runs[version][case.point(&listed["inputs"])].end else {
                panic!("no fault: {listed}")
            };
            assert_eq!(listed["fault"], fault);
            reported.insert((version, fault));
        }
        assert_eq!(reported, possible);
    });
}
