//! Draws inputs by the weights of the parts, and of the categories that tie inputs together.

use fastrand::Rng;

use super::{Guidance, Parts, Proposal};
use crate::analysis::symbolic::{Term, Terms};
use crate::language::model::Value;

/// Pilot draws that test whether a proposal meets its condition often enough.
const PILOT: usize = 16;
/// Draws used to estimate the probability of one choice of a tied category.
const DRAWS_PER_CHOICE: usize = 1_000;
/// A choice with a larger correction factor is seldom drawn, so its category is stratified.
const RARE: f64 = 20.0;
/// How many draws may miss the condition for each one that is wanted.
const TRIES_PER_DRAW: usize = 8;
const MAX_STRATA: usize = 64;

pub(crate) struct Draw {
    pub inputs: Vec<Value>,
    /// The importance weight, relative to other draws for the same condition.
    pub weight: f64,
}

pub(crate) struct Sampler {
    /// For each tied category, each slot's condition and the factor that corrects it to its share.
    factors: Vec<Vec<(Term, f64)>>,
    /// Conditions that partition the inputs, and are drawn from in turn (stratified sampling).
    strata: Vec<Term>,
}

impl Sampler {
    pub fn new(terms: &mut Terms, parts: &Parts, rng: &mut Rng) -> Self {
        let mut sampler = Self { factors: Vec::new(), strata: vec![Term::TRUE] };
        for level in &parts.tied {
            let choices = level.slots[..level.choice_count()].iter();
            let chances: Vec<f64> = choices.map(|&slot| chance(terms, parts, slot, rng)).collect();
            let applying: f64 = chances.iter().sum();
            let factor = |(slot, &term): (usize, &Term)| match chances.get(slot) {
                Some(&chance) if chance > 0.0 => {
                    (term, level.shares[slot].to_f64().value() * applying / chance)
                }
                _ => (term, 1.0),
            };
            let factors: Vec<(Term, f64)> = level.slots.iter().enumerate().map(factor).collect();
            if factors.iter().any(|&(_, factor)| factor > RARE)
                && sampler.strata.len() * factors.len() <= MAX_STRATA
            {
                let pairs =
                    sampler.strata.iter().flat_map(|&a| level.slots.iter().map(move |&b| (a, b)));
                sampler.strata = pairs.map(|(stratum, slot)| terms.and(stratum, slot)).collect();
            }
            sampler.factors.push(factors);
        }
        sampler
    }

    /// Draws about `wanted` inputs that meet a condition, or fewer if the budget `work` runs out.
    /// Work is measured as in [`Proposal::cost`].
    pub fn draws(
        &self,
        terms: &mut Terms,
        parts: &Parts,
        condition: Term,
        (wanted, work): (usize, usize),
        rng: &mut Rng,
    ) -> Vec<Draw> {
        let proposal = |&stratum: &Term| {
            let within = terms.and(condition, stratum);
            fitted(terms, parts, within, rng)
        };
        let proposals: Vec<Proposal> = self.strata.iter().filter_map(proposal).collect();
        let mut draws = Vec::new();
        let cost: usize = proposals.iter().map(|proposal| proposal.cost(terms)).sum();
        let rounds = (wanted * TRIES_PER_DRAW).div_ceil(proposals.len().max(1));
        for _ in 0..rounds.min(work.div_ceil(cost.max(1))) {
            if draws.len() >= wanted {
                break;
            }
            for proposal in &proposals {
                let Some((inputs, weight)) = proposal.draw(terms, parts, rng) else { continue };
                let factor = |slots: &Vec<(Term, f64)>| {
                    slots.iter().find(|(slot, _)| terms.holds(*slot, &inputs)).map(|(_, it)| *it)
                };
                let weight = weight * self.factors.iter().filter_map(factor).product::<f64>();
                draws.push(Draw { inputs, weight });
            }
        }
        draws
    }
}

/// The least guided proposal that meets the condition often, since guidance slows each draw.
fn fitted(terms: &mut Terms, parts: &Parts, condition: Term, rng: &mut Rng) -> Option<Proposal> {
    let mut proposal = Proposal::new(terms, parts, condition)?;
    for guidance in [Guidance::Equations, Guidance::Everything] {
        if (0..PILOT).filter_map(|_| proposal.draw(terms, parts, rng)).nth(1).is_some() {
            break;
        }
        proposal.guide(terms, parts, guidance);
    }
    Some(proposal)
}

/// Estimates a condition's probability from the parts' shares, ignoring tied categories.
fn chance(terms: &mut Terms, parts: &Parts, condition: Term, rng: &mut Rng) -> f64 {
    let Some(proposal) = fitted(terms, parts, condition, rng) else { return 0.0 };
    let draws = (0..DRAWS_PER_CHOICE).filter_map(|_| proposal.draw(terms, parts, rng));
    draws.map(|(_, weight)| weight).sum::<f64>() / DRAWS_PER_CHOICE as f64
}
