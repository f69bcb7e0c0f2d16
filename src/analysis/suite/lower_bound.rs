//! A lower bound on the size of any suite that meets the same goals.

use rustc_hash::FxHashSet;

use crate::analysis::coverage::{Aim, Goal, Metric, Tally, WitnessSearch};
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::Term;
use crate::language::model::Flavour;

/// The budget of solver queries for finding mutually exclusive goals.
const MAX_COMPARISONS: usize = 3_000;

/// A bound for the goals that the tally meets. It stops searching once it reaches `enough`.
pub(super) fn lower_bound(
    search: &mut WitnessSearch,
    metric: Metric,
    goals: &[Goal],
    tally: &Tally,
    enough: usize,
) -> usize {
    let met: Vec<&Goal> = goals.iter().filter(|goal| tally.meets(goal)).collect();
    let from_pairs = pair_bound(search, metric, &met);
    if from_pairs >= enough {
        return from_pairs;
    }
    // A greedy clique of mutually exclusive requirements, and the tests that meet any of them.
    let (mut exclusive, mut taken) = (Vec::<Term>::new(), FxHashSet::default());
    let mut comparisons = 0..MAX_COMPARISONS;
    for goal in met.iter().rev() {
        let is_pair = matches!(goal.aim, Aim::Independence(_));
        for half in [false, true].into_iter().take(1 + usize::from(is_pair)) {
            if exclusive.len() == enough || comparisons.is_empty() {
                break;
            }
            let tests = tally.tests_causing(goal.decision, |vector| match goal.aim {
                Aim::Independence(condition) => vector.shows(condition) == Some(half),
                aim => vector.meets(aim),
            });
            if tests.clone().any(|test| taken.contains(&test)) {
                continue;
            }
            let requirement = search.goal_formula(goal.decision, goal.aim, half);
            let mut excludes = |other: &Term| {
                let both = search.terms().and(requirement, *other);
                comparisons.next().is_some()
                    && search.best_effort(|search| search.allows(both)) == Verdict::No
            };
            if exclusive.iter().rev().all(&mut excludes) {
                exclusive.push(requirement);
                taken.extend(tests);
            }
        }
    }
    from_pairs.max(exclusive.len())
}

/// If a decision is evaluated at most once in a run, k independence pairs need k + 1 tests. Taken
/// as edges between tests, the pairs form no cycle: one edge would flip the cycle's leftmost
/// condition, and all others keep it. Masking pairs need not keep it, so they give no bound.
fn pair_bound(search: &WitnessSearch, metric: Metric, met: &[&Goal]) -> usize {
    let once = |goals: &&[&Goal]| {
        metric.flavour != Flavour::Masking && search.encoding.sites_of[goals[0].decision].len() == 1
    };
    let pairs = |goals: &[&Goal]| {
        goals.iter().filter(|goal| matches!(goal.aim, Aim::Independence(_))).count()
    };
    met.chunk_by(|a, b| a.decision == b.decision)
        .filter(once)
        .map(|goals| pairs(goals) + 1)
        .max()
        .unwrap_or(0)
}
