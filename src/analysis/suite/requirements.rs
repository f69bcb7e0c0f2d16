//! Turns the goals that a suite misses into test requirements. Each is a condition on a single run,
//! and any tests that meet them all also meet every feasible goal.

use rustc_hash::FxHashSet;

use super::packing::Requirement;
use crate::analysis::coverage::{Aim, Goal, Metric, Tally, Vector, WitnessSearch, grow_pairs};
use crate::analysis::solver::Verdict;
use crate::language::model::Flavour;
use crate::progress;

pub(super) fn requirements(
    search: &mut WitnessSearch,
    metric: Metric,
    goals: &[Goal],
    tally: &Tally,
    rng: &mut fastrand::Rng,
) -> Vec<Requirement> {
    progress::begin("choosing vectors", Some(goals.len()));
    let mut requirements = Vec::new();
    for goals in goals.chunk_by(|a, b| a.decision == b.decision) {
        progress::advance(goals.len());
        let decision = goals[0].decision;
        let missed: Vec<Aim> =
            goals.iter().filter(|goal| !tally.meets(goal)).map(|goal| goal.aim).collect();
        let unshown = missed
            .iter()
            .filter_map(|aim| if let Aim::Independence(at) = aim { Some(*at) } else { None });
        let unshown: Vec<usize> = unshown.collect();
        let had: Vec<&Vector> = tally.vectors(decision).map(|(vector, _)| vector).collect();
        let mut chosen = Vec::new();
        if metric.flavour == Flavour::Masking {
            for (condition, half) in unshown.iter().flat_map(|&at| [(at, true), (at, false)]) {
                let halves = [half, !half]
                    .map(|half| search.goal_formula(decision, Aim::Independence(condition), half));
                let is_had = had.iter().any(|vector| vector.shows(condition) == Some(half));
                if !is_had && halves.iter().all(|&half| search.allows(half) == Verdict::Yes) {
                    requirements.push(halves[0].into());
                }
            }
        } else if !unshown.is_empty() {
            chosen = grow_pairs(search, decision, metric.flavour, &had, &unshown, rng);
            let family = (search.encoding.sites_of[decision].len() == 1).then_some(decision);
            let giving = |vector| search.somewhere(decision, |terms, at| at.gives(terms, vector));
            requirements.extend(
                chosen.iter().map(giving).map(|term| Requirement { family, ..term.into() }),
            );
        }
        // Condition goals go first, since meeting them usually meets the decision's outcomes too.
        for &aim in missed.iter().rev() {
            let is_met = chosen.iter().any(|vector| vector.meets(aim));
            if !is_met && !matches!(aim, Aim::Independence(_)) {
                // Packing finds out whether it is feasible.
                requirements.push(search.goal_formula(decision, aim, true).into());
            }
        }
    }
    let mut met = FxHashSet::default();
    requirements.retain(|requirement| met.insert(requirement.term));
    requirements
}
