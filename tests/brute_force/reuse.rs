//! `reuse` and `refine`, with `--paths` and with `--minimal`.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;
use serde_json::Value;

use crate::case::{Case, Cell, NEW, OLD, Point, list, race};
use crate::suites::{assert_complete, points_of};

/// The two partitions, numbered as `pdt` numbers them.
struct Overlap {
    /// For each version, the ids of its subdomains.
    ids: [Vec<Value>; 2],
    /// For each point, its subdomain in each version, or none for `fault`.
    places: Vec<[Option<usize>; 2]>,
    /// By old subdomain, then by new.
    matrix: Vec<Vec<RBig>>,
}

impl Overlap {
    fn new(case: &Case) -> Self {
        let answer = case.measure_paths("partition", "");
        let listed = [OLD, NEW].map(|version| list(&answer["partitions"][version]["subdomains"]));
        let [old, new] = [OLD, NEW].map(|version| {
            let keys = case.keys(version);
            let example = |subdomain: &Value| &keys[case.point(&subdomain["example"])];
            let in_order: Vec<_> = listed[version].iter().map(example).collect();
            let place = |key| in_order.iter().position(|&known| known == key);
            keys.iter().map(place).collect::<Vec<_>>()
        });
        let places: Vec<_> = old.into_iter().zip(new).map(|(old, new)| [old, new]).collect();

        let mut pieces = BTreeMap::<&Cell, BTreeSet<_>>::new();
        for (cell, place) in case.cells.iter().zip(&places) {
            pieces.entry(cell).or_default().insert(*place);
        }
        let mut totals = vec![RBig::ZERO; listed[OLD].len()];
        let mut matrix = vec![vec![RBig::ZERO; listed[NEW].len()]; listed[OLD].len()];
        for (cell, pieces) in pieces {
            let share = weight(case, cell) / RBig::from(pieces.len());
            for [old, new] in pieces {
                let Some(old) = old else { continue };
                totals[old] += &share;
                if let Some(new) = new {
                    matrix[old][new] += &share;
                }
            }
        }
        for (row, total) in matrix.iter_mut().zip(&totals) {
            row.iter_mut().for_each(|entry| *entry /= total);
        }
        let ids = listed.map(|listed| listed.iter().map(|each| each["id"].clone()).collect());
        Self { ids, places, matrix }
    }

    fn reusabilities(&self) -> Vec<RBig> {
        let reusability = |new: usize| {
            let misses = self.matrix.iter().map(|row| RBig::ONE - &row[new]);
            RBig::ONE - misses.fold(RBig::ONE, |all, miss| all * miss)
        };
        (0..self.ids[NEW].len()).map(reusability).collect()
    }

    /// The old subdomain that a point lies in, and the new one for which it is carved out of that.
    fn part(&self, point: Point) -> [Option<usize>; 2] {
        let [old, new] = self.places[point];
        let is_carved = |&new: &usize| {
            let column = || self.matrix.iter().map(|row| &row[new]);
            let highest = column().max().filter(|&highest| *highest > RBig::ZERO);
            highest != Some(&RBig::ONE) && column().position(|each| Some(each) == highest) == old
        };
        [old, new.filter(is_carved)]
    }
}

pub fn weight(case: &Case, cell: &Cell) -> RBig {
    let mut weight = RBig::ONE;
    for (at, category) in case.spec.categories.iter().enumerate() {
        let Some(choice) = cell[at] else { continue };
        let non_empty: BTreeSet<usize> = case.cells.iter().filter_map(|cell| cell[at]).collect();
        let total: u32 = non_empty.iter().map(|&each| category.choices[each].1).sum();
        weight *= RBig::from(category.choices[choice].1) / RBig::from(total);
    }
    weight
}

#[track_caller]
fn assert_figure(printed: &Value, exact: &RBig) {
    let figure = printed.as_f64().unwrap_or_else(|| panic!("{printed} is not {exact}"));
    assert!((figure - exact.to_f64().value()).abs() < 1e-9, "{printed} is not {exact}");
}

#[track_caller]
fn assert_probability(printed: &Value, exact: &RBig) {
    assert_figure(printed, exact);
    assert_eq!(printed.as_f64() == Some(1.0), *exact == RBig::ONE, "{printed} for {exact}");
    assert_eq!(printed.as_f64() == Some(0.0), *exact == RBig::ZERO, "{printed} for {exact}");
}

#[test]
fn the_matrix_and_the_reusabilities_are_exact() {
    race(25, |case| {
        let (overlap, answer) = (Overlap::new(case), case.measure_paths("reuse", "old new"));
        let pair = &answer["pairs"][0];
        let place = |version: usize, id: &Value| {
            overlap.ids[version].iter().position(|known| known == id).unwrap()
        };
        let mut unlisted = overlap.matrix.clone();
        for entry in list(&pair["matrix"]) {
            let (old, new) = (place(OLD, &entry["from"]), place(NEW, &entry["to"]));
            assert_probability(&entry["probability"], &std::mem::take(&mut unlisted[old][new]));
        }
        assert!(unlisted.iter().flatten().all(RBig::is_zero), "the matrix lacks {unlisted:?}");

        let reusabilities = overlap.reusabilities();
        assert_eq!(list(&pair["targets"]).len(), reusabilities.len());
        for target in list(&pair["targets"]) {
            assert_probability(&target["probability"], &reusabilities[place(NEW, &target["id"])]);
        }
        if let Some((min, max)) = reusabilities.iter().min().zip(reusabilities.iter().max()) {
            assert_probability(&pair["min"], min);
            assert_probability(&pair["max"], max);
        }
        let new_tests = reusabilities.iter().fold(RBig::ZERO, |sum, each| sum + RBig::ONE - each);
        assert_figure(&pair["expected_new_tests"], &new_tests);
    });
}

#[test]
fn the_simulation_comes_near_the_reusabilities() {
    race(20, |case| {
        let answer = case.measure_paths("reuse", "old new --simulate 400");
        for target in list(&answer["pairs"][0]["targets"]) {
            let [exact, seen] =
                ["probability", "simulated"].map(|key| target[key].as_f64().unwrap());
            let deviation = (exact * (1.0 - exact) / 400.0).sqrt();
            let allowed = if deviation == 0.0 { 0.0 } else { 5.0 * deviation + 0.01 };
            assert!((exact - seen).abs() <= allowed, "{target}");
        }
    });
}

#[test]
fn an_analysis_is_that_of_reuse_and_refine() {
    race(20, |case| {
        case.random_suite();
        let whole = case.measure_paths("analyze", "old new --tests suite.csv");
        assert_eq!(whole["reuse"]["pairs"], case.measure_paths("reuse", "old new")["pairs"]);
        let refined = case.measure_paths("refine", "old new --tests suite.csv");
        for key in ["before", "after"] {
            assert_eq!(whole["refine"][key], refined[key]);
        }
        assert_eq!(list(&whole["refine"]["tests"]).len(), list(&refined["tests"]).len());
    });
}

#[test]
fn refinement_carves_the_stated_parts() {
    race(20, |case| {
        let (overlap, answer) = (Overlap::new(case), case.measure_paths("refine", "old new"));
        let mut unlisted: BTreeSet<_> = case.points().map(|point| overlap.part(point)).collect();
        unlisted.remove(&[None, None]);
        assert_eq!(answer["before"]["subdomains"], overlap.ids[OLD].len());
        assert_eq!(answer["after"]["subdomains"], unlisted.len());
        for listed in list(&answer["subdomains"]) {
            let part = overlap.part(case.point(&listed["example"]));
            assert!(unlisted.remove(&part), "no part, or listed twice: {listed}");
            let parent = part[OLD].map_or("fault".into(), |old| overlap.ids[OLD][old].clone());
            assert_eq!(listed["parent"], parent, "{listed}");
        }
        assert!(unlisted.is_empty(), "the parts {unlisted:?} are missing");
        if let Some(lowest) = overlap.reusabilities().iter().min() {
            assert_probability(&answer["before"]["min"], lowest);
            assert_probability(&answer["after"]["min"], &RBig::ONE);
        }
        assert_reaches_and_reveals(case, &points_of(case, &answer["tests"], &[]));
    });
}

fn assert_reaches_and_reveals(case: &Case, suite: &[Point]) {
    for points in case.subdomains(NEW).values() {
        let tests: Vec<Point> =
            suite.iter().copied().filter(|test| points.contains(test)).collect();
        assert!(!tests.is_empty(), "no test beside {:?}", case.domain[points[0]]);
        let reveals = |points: &[Point]| points.iter().any(|&point| case.differs(point));
        assert_eq!(reveals(&tests), reveals(points), "beside {:?}", case.domain[points[0]]);
    }
}

#[test]
fn refinement_keeps_a_suite_and_adds_only_what_it_lacks() {
    race(20, |case| {
        let rows = case.random_suite();
        let answer = case.measure_paths("refine", "old new --tests suite.csv");
        let suite = points_of(case, &answer["tests"], &rows);
        assert_reaches_and_reveals(case, &suite);

        let kept: Vec<Point> = rows.iter().filter_map(|row| case.find(row)).collect();
        let lacks_a_test = |points: &&Vec<Point>| {
            let must_reveal = points.iter().any(|&point| case.differs(point));
            !kept.iter().any(|test| points.contains(test) && case.differs(*test) == must_reveal)
        };
        let added = suite[kept.len()..].iter().filter(|&&test| !case.runs[NEW][test].faults());
        let for_an_edit =
            |test: &&Value| test["purpose"].as_str().is_some_and(|it| it.starts_with("shows E"));
        let lacking = case.subdomains(NEW).values().filter(lacks_a_test).count();
        assert_eq!(
            added.count(),
            lacking + list(&answer["tests"]).iter().filter(for_an_edit).count()
        );
    });
}

#[test]
fn minimal_refinement_meets_the_goals_and_reveals_the_change() {
    race(20, |case| {
        let rows = case.random_suite();
        let answer = case.measure("refine", "old new --minimal --tests suite.csv");
        let suite = points_of(case, &answer["tests"], &rows);
        assert_complete(case, &suite, &answer["goals"]);
        let reveals = |point: Point| case.differs(point) && !case.runs[NEW][point].faults();
        if case.points().any(reveals) {
            assert!(suite.iter().any(|&test| case.differs(test)), "no test reveals the change");
        }
    });
}
