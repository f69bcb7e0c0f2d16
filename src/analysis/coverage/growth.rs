//! Chooses a small set of vectors that contains an independence pair for each condition.
//!
//! The search is greedy: each new vector pairs with one already chosen, and so covers one more
//! condition. Suppose that no input is repeated, and in the first vector no `&&` has two false
//! operands and no `||` two true ones. Then n conditions take only n + 1 vectors.

use rustc_hash::FxHashSet;

use super::{Formulas, Vector, WitnessSearch};
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::{Term, Terms};
use crate::language::model::{DecisionId, Flavour, Logic, Seen};

/// The most random restarts, for when coupled conditions make the first result larger than needed.
const MAX_STARTS: usize = 12;
/// How many of the suite's own vectors are tried as a half, for each condition.
const MAX_HALVES: usize = 40;

/// Vectors to add to those that the suite `had`, so that each `unshown` condition gets an
/// independence pair if one exists.
pub(crate) fn grow_pairs(
    search: &mut WitnessSearch,
    decision: DecisionId,
    flavour: Flavour,
    had: &[&Vector],
    unshown: &[usize],
    rng: &mut fastrand::Rng,
) -> Vec<Vector> {
    PairBuilder { search, decision, flavour, had, hopeless: FxHashSet::default(), any_site: None }
        .smallest(unshown, rng)
}

/// Canonical vectors with a pair for every condition that has one. They depend only on the
/// decision's shape and its feasible vectors, so an unchanged decision keeps them across versions.
pub(crate) fn canonical_pairs(
    search: &mut WitnessSearch,
    decision: DecisionId,
    flavour: Flavour,
) -> Vec<Vector> {
    let all: Vec<usize> = search.program.decisions[decision].logic.conditions().collect();
    let any_site = Some(search.any_site(decision));
    PairBuilder { search, decision, flavour, had: &[], hopeless: FxHashSet::default(), any_site }
        .smallest(&all, &mut fastrand::Rng::with_seed(0))
}

struct PairBuilder<'g, 'a, 's> {
    search: &'g mut WitnessSearch<'a, 's>,
    decision: DecisionId,
    flavour: Flavour,
    had: &'g [&'g Vector],
    /// Conditions for which no pair is known to exist.
    hopeless: FxHashSet<usize>,
    /// The decision's merged sites, if the vectors must be canonical rather than any model's.
    any_site: Option<Formulas>,
}

impl PairBuilder<'_, '_, '_> {
    fn smallest(&mut self, unshown: &[usize], rng: &mut fastrand::Rng) -> Vec<Vector> {
        let mut order = unshown.to_vec();
        let mut best = self.grow(&order, rng);
        order.retain(|condition| !self.hopeless.contains(condition));
        let least = order.len() + usize::from(self.had.is_empty());
        for _ in 1..MAX_STARTS.min(1 + 2_000 / order.len().pow(2).max(1)) {
            if best.len() <= least {
                break;
            }
            rng.shuffle(&mut order);
            let other = self.grow(&order, rng);
            if other.len() < best.len()
                && order.iter().all(|&condition| self.is_shown(&other, condition))
            {
                best = other;
            }
        }
        best
    }

    fn is_shown(&self, chosen: &[Vector], condition: usize) -> bool {
        let (these, those): (Vec<&Vector>, Vec<&Vector>) = halves(self.had, chosen, condition)
            .partition(|half| half.seen[condition] == Seen::True);
        let pairs = |half: &Vector, other| half.pairs_with(other, condition, self.flavour);
        these.iter().any(|half| those.iter().any(|other| pairs(half, other)))
    }

    fn grow(&mut self, order: &[usize], rng: &mut fastrand::Rng) -> Vec<Vector> {
        let mut chosen: Vec<Vector> = Vec::new();
        // Each condition without a pair, and how many of its halves have found no partner.
        let mut open: Vec<(usize, usize)> = order.iter().map(|&condition| (condition, 0)).collect();
        while !open.is_empty() {
            let before = chosen.len();
            open.retain_mut(|(condition, tried)| {
                !self.is_shown(&chosen, *condition)
                    && !self.add_partner(&mut chosen, *condition, tried)
            });
            if chosen.len() == before && !open.is_empty() {
                let (condition, _) = open.remove(0);
                match self.new_pair(condition, rng) {
                    Some(pair) => chosen.extend(pair),
                    None => _ = self.hopeless.insert(condition),
                }
            }
        }
        chosen
    }

    fn add_partner(
        &mut self,
        chosen: &mut Vec<Vector>,
        condition: usize,
        tried: &mut usize,
    ) -> bool {
        let untried: Vec<&Vector> = halves(self.had, chosen, condition).skip(*tried).collect();
        *tried += untried.len();
        let partner = untried.into_iter().find_map(|half| self.partner(half, condition));
        partner.map(|partner| chosen.push(partner)).is_some()
    }

    fn partner(&mut self, half: &Vector, condition: usize) -> Option<Vector> {
        let (decision, flavour) = (self.decision, self.flavour);
        let claim =
            |terms: &mut Terms, at: &Formulas| at.pairs_with(terms, half, condition, flavour);
        let mut preferences = Vec::new();
        if self.any_site.is_some() {
            let (logic, rng) =
                (&self.search.program.decisions[decision].logic, &mut fastrand::Rng::with_seed(0));
            critical(logic, !half.outcome, condition, rng, &mut preferences);
            let has_skipped = flavour == Flavour::UniqueCause;
            for (at, preference) in
                preferences.iter_mut().filter(|(at, _)| has_skipped || *at <= condition)
            {
                *preference =
                    half.seen[*at].value().map_or(*preference, |value| value != (*at == condition));
            }
        }
        self.evaluation(claim, &preferences).ok()
    }

    fn evaluation(
        &mut self,
        claim: impl Fn(&mut Terms, &Formulas) -> Term,
        preferences: &[(usize, bool)],
    ) -> Result<Vector, Verdict> {
        let (decision, flavour, any_site) = (self.decision, self.flavour, &self.any_site);
        self.search.best_effort(|search| match any_site {
            Some(at) => search.most_preferred(at, flavour, claim, preferences),
            None => search.evaluation(decision, flavour, claim, preferences),
        })
    }

    fn new_pair(&mut self, condition: usize, rng: &mut fastrand::Rng) -> Option<[Vector; 2]> {
        let (decision, flavour, mut preferences) = (self.decision, self.flavour, Vec::new());
        critical(
            &self.search.program.decisions[decision].logic,
            rng.bool(),
            condition,
            rng,
            &mut preferences,
        );
        let claim = |terms: &mut Terms, at: &Formulas| at.decides(terms, condition);
        if let Ok(first) = self.evaluation(claim, &preferences)
            && first.shows(condition).is_some()
            && let Some(second) = self.partner(&first, condition)
        {
            return Some([first, second]);
        }
        let preferences = if self.any_site.is_some() { &preferences[..] } else { &[] };
        let pair = self.search.preferred_pair(decision, condition, flavour, preferences).ok()?;
        Some(pair.map(|(vector, _)| vector))
    }
}

/// The known vectors that could be half of a pair, as the condition is unmasked in them.
fn halves<'v>(
    had: &'v [&Vector],
    chosen: &'v [Vector],
    condition: usize,
) -> impl Iterator<Item = &'v Vector> {
    let shows = move |vector: &&Vector| vector.shows(condition).is_some();
    had.iter().copied().filter(shows).take(MAX_HALVES).chain(chosen.iter().filter(shows))
}

/// Appends condition values that give the node `value`, with at most one short-circuiting operand
/// in each `&&` or `||`, such that `favoured` decides it.
fn critical(
    logic: &Logic,
    value: bool,
    favoured: usize,
    rng: &mut fastrand::Rng,
    values: &mut Vec<(usize, bool)>,
) {
    match logic {
        Logic::Condition(at) => values.push((*at, value)),
        Logic::Not(operand) => critical(operand, !value, favoured, rng, values),
        Logic::Chain { stops_on, operands } => {
            let holding =
                operands.iter().position(|operand| operand.conditions().contains(&favoured));
            let deciding = holding.unwrap_or_else(|| rng.usize(..operands.len()));
            for (at, operand) in operands.iter().enumerate() {
                critical(
                    operand,
                    if at == deciding { value } else { !stops_on },
                    favoured,
                    rng,
                    values,
                );
            }
        }
    }
}
