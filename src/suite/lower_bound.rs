//! A number of tests that every suite which meets the same goals must have.

use crate::coverage::{Aim, Goal, Hunt, Standard};
use crate::model::Flavour;
use crate::solver::Verdict;
use crate::symbolic::Term;

/// Questions spent on finding goals that exclude each other.
const MAX_COMPARISONS: usize = 3_000;

/// `met` are goals known to be feasible. It looks no further once it reaches `enough`.
pub(super) fn lower_bound(
    hunt: &mut Hunt,
    standard: Standard,
    met: &[&Goal],
    enough: usize,
) -> usize {
    let from_pairs = pair_bound(hunt, standard, met);
    if from_pairs >= enough {
        return from_pairs;
    }
    let mut exclusive: Vec<Term> = Vec::new();
    let mut comparisons = 0..MAX_COMPARISONS;
    for goal in met.iter().rev() {
        let is_pair = matches!(goal.aim, Aim::Independence(_));
        for half in [false, true].into_iter().take(1 + usize::from(is_pair)) {
            let need = hunt.meeting(goal.decision, goal.aim, half);
            let mut excludes = |other: &Term| {
                let both = hunt.terms().and(need, *other);
                comparisons.next().is_some()
                    && hunt.casually(|hunt| hunt.allows(both)) == Verdict::No
            };
            if exclusive.len() < enough && exclusive.iter().rev().all(&mut excludes) {
                exclusive.push(need);
            }
        }
    }
    from_pairs.max(exclusive.len())
}

/// Where a decision is evaluated once in a run, pairs for different conditions cannot form a cycle:
/// every other pair in it would keep the value of its leftmost condition. So k pairs take k + 1 tests.
/// Masking pairs keep no value, and are exempt.
fn pair_bound(hunt: &Hunt, standard: Standard, met: &[&Goal]) -> usize {
    let once = |goals: &&[&Goal]| {
        standard.flavour != Flavour::Masking && hunt.encoding.sites_of[goals[0].decision].len() == 1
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
