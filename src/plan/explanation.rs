//! Explains a choice: the order to run it in, why each test is there, and what more budget adds.

use super::prerequisites::Prerequisites;
use super::{Choice, Request, order, total};
use crate::language::model::Number;

/// The share by which an extension may exceed the budget.
const EXTRA_SHARE: f64 = 0.1;
/// Trying a test can walk the whole suite, so the search for an extension stops after this many
/// that do not fit.
const MOST_MISFITS: usize = 100;

/// A chosen test, and the reasons for it besides its own worth.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub test: usize,
    /// The targets for which the plan counts on this test.
    pub reaches: Vec<usize>,
    pub required_by: Vec<usize>,
}

/// Tests that a larger budget would add to the plan.
#[derive(Clone, Debug)]
pub(crate) struct Extension {
    pub tests: Vec<usize>,
    pub worth: Number,
    /// The cost of the plan with them.
    pub budget: Number,
}

/// The `taken` tests in the order to run them, each after its prerequisites.
pub(super) fn steps(
    request: &Request<'_>,
    prerequisites: &Prerequisites,
    choice: &Choice,
    taken: &[usize],
) -> Vec<Step> {
    let unseen = || vec![false; request.tests.len()];
    let mut reaches = credits(request, choice);
    let is_edit = |&target: &usize| request.targets.is_some_and(|all| all.targets[target].is_first);
    let order = order::for_running(request, taken, |test| reaches[test].iter().any(is_edit));
    let order = prerequisites.closure(order, &mut unseen());
    // Sort again by stated prerequisites alone, so that they hold within co-occurrence cycles.
    let order = Prerequisites::new(request.tests, &[]).closure(order, &mut unseen());
    let mut required_by = vec![Vec::new(); request.tests.len()];
    for (test, needed) in
        prerequisites.pairs().map(|(test, needed)| (test as usize, needed as usize))
    {
        if choice.chosen[test] && test != needed && required_by[needed].last() != Some(&test) {
            required_by[needed].push(test);
        }
    }
    let step = |test: usize| Step {
        test,
        reaches: std::mem::take(&mut reaches[test]),
        required_by: std::mem::take(&mut required_by[test]),
    };
    order.into_iter().map(step).collect()
}

/// For each test, the targets that it is credited with.
pub(super) fn credits(request: &Request<'_>, choice: &Choice) -> Vec<Vec<usize>> {
    let mut credits = vec![Vec::new(); request.tests.len()];
    let is_chosen = |test: u32| choice.chosen[test as usize];
    for (index, target) in request.targets.iter().flat_map(|all| &all.targets).enumerate() {
        let Some(way) = target.met_way(is_chosen) else { continue };
        let first_chosen = |tests: &[u32]| tests.iter().copied().find(|&test| is_chosen(test));
        for test in way.one_of_each.iter().filter_map(|tests| first_chosen(tests)) {
            if credits[test as usize].last() != Some(&index) {
                credits[test as usize].push(index);
            }
        }
    }
    credits
}

/// What slightly more budget would add to the plan as it stands, or failing that, one cheap test
/// with its prerequisites. Planning again with that budget may do better.
pub(super) fn extension(
    request: &Request<'_>,
    prerequisites: &Prerequisites,
    choice: &Choice,
    left_out: &[usize],
) -> Option<Extension> {
    let tests = request.tests;
    let rough = |amount: &Number| amount.to_f64().value();
    let costs: Vec<f64> = tests.iter().map(|test| rough(&test.cost)).collect();
    let cost_of = |group: &[usize]| group.iter().map(|&test| costs[test]).sum::<f64>();
    let mut wanted: Vec<usize> = left_out.to_vec();
    wanted.retain(|&test| !tests[test].worth.is_zero());
    let mut room = rough(&request.budget) * (1.0 + EXTRA_SHARE) - rough(&choice.cost);
    let mut seen = choice.chosen.clone();
    let mut added = Vec::new();
    let mut misfits = 0;
    for &test in &wanted {
        if costs[test] > room || misfits == MOST_MISFITS {
            continue;
        }
        let group = prerequisites.closure([test], &mut seen);
        if cost_of(&group) <= room {
            room -= cost_of(&group);
            added.extend(group);
        } else {
            group.iter().for_each(|&test| seen[test] = false);
            misfits += 1;
        }
    }
    if added.is_empty() {
        wanted.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        let groups = wanted.iter().take(MOST_MISFITS);
        let groups = groups.map(|&test| prerequisites.closure([test], &mut seen.clone()));
        added = groups.min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))?;
    }
    let worth = total(added.iter().map(|&test| &tests[test].worth));
    let budget = &choice.cost + total(added.iter().map(|&test| &tests[test].cost));
    Some(Extension { tests: added, worth, budget })
}
