//! The orders of tests: for choosing among ties, for reading, and for running.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Candidate, Priority, Request, Targets};

/// Puts the tests in an order that depends only on their ids and the salt. Ties go to the earlier
/// test, so they then fall alike however the tests were listed, and differently with each salt.
pub(crate) fn shuffle(
    tests: &mut Vec<Candidate>,
    targets: Option<&mut Targets>,
    salt: (u64, &str),
) {
    let key = |id: &str| fastrand::Rng::with_seed(FxBuildHasher.hash_one((salt, id))).u64(..);
    let mut numbered = tests.drain(..).enumerate().collect_vec();
    numbered.sort_by_cached_key(|(_, test)| key(&test.id));
    let mut place = vec![0; numbered.len()];
    (0..).zip(&numbered).for_each(|(new, (old, _))| place[*old] = new);
    tests.extend(numbered.into_iter().map(|(_, test)| test));
    let ways = targets.into_iter().flat_map(|it| &mut it.targets).flat_map(|it| &mut it.ways);
    let lists = ways.flat_map(|way| &mut way.one_of_each);
    for list in lists.chain(tests.iter_mut().map(|test| &mut test.requires)) {
        list.iter_mut().for_each(|test| *test = place[*test as usize]);
        list.sort_unstable();
    }
}

fn sorted_by_value(tests: &[Candidate], mut order: Vec<usize>) -> Vec<usize> {
    let value = |test: &Candidate| match (test.worth.is_zero(), test.cost.is_zero()) {
        (true, _) => 0.0,
        (false, true) => f64::INFINITY,
        (false, false) => (&test.worth / &test.cost).to_f64().value(),
    };
    let values: Vec<f64> = tests.iter().map(value).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}

/// All tests by decreasing worth per cost.
pub(super) fn by_value(tests: &[Candidate]) -> Vec<usize> {
    sorted_by_value(tests, (0..tests.len()).collect())
}

/// As [`by_value`], with ties as they were listed.
pub(super) fn for_readers(tests: &[Candidate]) -> Vec<usize> {
    sorted_by_value(tests, (0..tests.len()).sorted_by_key(|&test| tests[test].listed).collect())
}

/// Tests in files stay as they were listed, since they share set-up and may rely on each other.
/// Otherwise what matters most goes first, in case the run is cut short.
pub(super) fn for_running(
    request: &Request,
    taken: &[usize],
    shows_edit: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let (tests, mut order) = (request.tests, taken.to_vec());
    let is_urgent =
        |test: usize| request.priority != Priority::None && tests[test].urgency.is_some();
    if tests.iter().any(|test| test.first_of_home != test.listed) {
        order.sort_by_key(|&test| (tests[test].first_of_home, tests[test].listed));
    } else {
        order.sort_by_key(|&test| (!tests[test].must_run, !shows_edit(test), !is_urgent(test)));
    }
    order
}
