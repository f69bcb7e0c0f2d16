//! A number of tests that every suite which meets the same goals must have.

use rustc_hash::FxHashSet;

use crate::analysis::coverage::{Aim, Goal, Metric, Tally, WitnessSearch};
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::Term;
use crate::language::model::Flavour;

/// Questions spent on finding goals that exclude each other.
const MAX_COMPARISONS: usize = 3_000;

/// For the goals that the tally meets. It looks no further once it reaches `enough`.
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
    // Needs that exclude each other, and the tests that meet any of them.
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
            let requirement = search.intersection(goal.decision, goal.aim, half);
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

/// Where a decision is evaluated once in a run, pairs for different conditions cannot form a cycle:
/// every other pair in it would keep the value of its leftmost condition. So k pairs take k + 1
/// tests. Masking pairs keep no value, and are exempt.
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
