//! Turns the goals that a suite misses into needs: conditions on one run each, such that any tests
//! that meet all the needs meet every feasible goal.
//!
//! Pairs are grown from vectors already in hand, so each new vector shows one more condition. From
//! a first vector in which no `&&` has two false operands and no `||` two true ones, that reaches
//! every condition of a decision that repeats no input: n + 1 vectors for n conditions.

use rustc_hash::FxHashSet;

use super::packing::Need;
use crate::coverage::{Aim, Formulas, Goal, Hunt, Standard, Tally, Vector};
use crate::model::{DecisionId, Flavour, Logic, Seen};
use crate::progress;
use crate::solver::Verdict;
use crate::symbolic::Terms;

/// Fresh starts for a decision whose coupled conditions make the first try larger than it need be.
const MAX_STARTS: usize = 12;
/// How many of the suite's own vectors are tried as a half, for each condition.
const MAX_HALVES: usize = 40;

pub(super) fn needs(
    hunt: &mut Hunt,
    standard: Standard,
    goals: &[Goal],
    tally: &Tally,
    rng: &mut fastrand::Rng,
) -> Vec<Need> {
    progress::begin("choosing vectors", Some(goals.len()));
    let mut needs = Vec::new();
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
        if standard.flavour == Flavour::Masking {
            for (condition, half) in unshown.iter().flat_map(|&at| [(at, true), (at, false)]) {
                let halves = [half, !half]
                    .map(|half| hunt.meeting(decision, Aim::Independence(condition), half));
                let is_had = had.iter().any(|vector| vector.shows(condition) == Some(half));
                if !is_had && halves.iter().all(|&half| hunt.allows(half) == Verdict::Yes) {
                    needs.push(halves[0].into());
                }
            }
        } else if !unshown.is_empty() {
            chosen = Growth {
                hunt,
                decision,
                flavour: standard.flavour,
                had: &had,
                hopeless: FxHashSet::default(),
            }
            .smallest(&unshown, rng);
            let family = (hunt.encoding.sites_of[decision].len() == 1).then_some(decision);
            let giving = |vector| hunt.somewhere(decision, |terms, at| at.gives(terms, vector));
            needs.extend(chosen.iter().map(giving).map(|term| Need { term, family }));
        }
        // Conditions first: meeting them mostly meets the decision's own goals too.
        for &aim in missed.iter().rev() {
            let is_met = chosen.iter().any(|vector| vector.meets(aim));
            if !is_met && !matches!(aim, Aim::Independence(_)) {
                // Packing finds out whether it is feasible.
                needs.push(hunt.meeting(decision, aim, true).into());
            }
        }
    }
    let mut met = FxHashSet::default();
    needs.retain(|need| met.insert(need.term));
    needs
}

struct Growth<'g, 'a, 's> {
    hunt: &'g mut Hunt<'a, 's>,
    decision: DecisionId,
    flavour: Flavour,
    had: &'g [&'g Vector],
    /// Conditions for which no pair is known to exist.
    hopeless: FxHashSet<usize>,
}

impl Growth<'_, '_, '_> {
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
        // Each unshown condition, with how many of its halves are known to have no partner.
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
        self.hunt.casually(|hunt| hunt.evaluation(decision, flavour, claim, &[])).ok()
    }

    fn new_pair(&mut self, condition: usize, rng: &mut fastrand::Rng) -> Option<[Vector; 2]> {
        let (decision, flavour, mut wishes) = (self.decision, self.flavour, Vec::new());
        critical(
            &self.hunt.program.decisions[decision].logic,
            rng.bool(),
            condition,
            rng,
            &mut wishes,
        );
        let claim = |terms: &mut Terms, at: &Formulas| at.decides(terms, condition);
        if let Ok(first) =
            self.hunt.casually(|hunt| hunt.evaluation(decision, flavour, claim, &wishes))
            && first.shows(condition).is_some()
            && let Some(second) = self.partner(&first, condition)
        {
            return Some([first, second]);
        }
        self.hunt.pair(decision, condition, flavour).ok().map(|pair| pair.map(|(vector, _)| vector))
    }
}

/// The vectors in hand that show the condition.
fn halves<'v>(
    had: &'v [&Vector],
    chosen: &'v [Vector],
    condition: usize,
) -> impl Iterator<Item = &'v Vector> {
    let shows = move |vector: &&Vector| vector.shows(condition).is_some();
    had.iter().copied().filter(shows).take(MAX_HALVES).chain(chosen.iter().filter(shows))
}

/// Values that give the node this value with no operand to spare, and let `favoured` decide it.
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
