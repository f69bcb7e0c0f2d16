//! Fits needs into as few tests as it can: each goes to the first test that still has room for it.

use rustc_hash::FxHashSet;

use super::Obligation;
use crate::analysis::partition::Inputs;
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::Term;
use crate::progress;

/// Other orders are tried while the attempts so far have made fewer placements than this.
const PLACEMENT_BUDGET: usize = 60_000;
/// The same, for questions that went to Z3.
const QUESTION_BUDGET: usize = 300;
const MAX_ORDERS: usize = 24;
/// Only this many of the latest tests are offered a need, lest the work grow with their square.
const MAX_OPEN: usize = 500;

/// A condition that some test is to meet.
#[derive(Clone)]
pub(super) struct Requirement {
    pub term: Term,
    /// No test can meet two needs of one family.
    pub family: Option<usize>,
    /// An input that meets it, if one is known.
    pub witness: Option<Inputs>,
}

impl From<Term> for Requirement {
    fn from(term: Term) -> Self {
        Self { term, family: None, witness: None }
    }
}

impl From<&Obligation> for Requirement {
    fn from(obligation: &Obligation) -> Self {
        Self { witness: Some(obligation.witness.clone()), ..obligation.term.into() }
    }
}

/// A test in the making.
#[derive(Clone)]
pub(super) struct Slot {
    pub region: Region,
    /// The positions of the needs that it meets.
    pub requirements: Vec<usize>,
    families: FxHashSet<usize>,
}

impl Slot {
    pub fn new(region: Region) -> Self {
        Self { region, requirements: Vec::new(), families: FxHashSet::default() }
    }

    fn take(&mut self, solver: &mut Solver, requirements: &[Requirement], at: usize) -> bool {
        let Requirement { term, family, .. } = requirements[at];
        let fits = family.is_none_or(|family| !self.families.contains(&family))
            && self.region.add(solver, term) == Verdict::Yes;
        if fits {
            self.region.forget_marks();
            self.requirements.push(at);
            self.families.extend(family);
        }
        fits
    }
}

/// `given` are tests that exist anyway, and stay first. `fresh` is where a new one may lie. A need
/// that fits nowhere is left out.
pub(super) fn pack(
    solver: &mut Solver,
    fresh: &Region,
    given: &[Slot],
    requirements: &[Requirement],
    rng: &mut fastrand::Rng,
) -> Vec<Slot> {
    let largest_family = requirements
        .chunk_by(|a, b| a.family.is_some() && a.family == b.family)
        .map(<[Requirement]>::len)
        .max();
    let enough = largest_family.unwrap_or(0).max(given.len() + 1);
    let (mut placements, asked) = (0, solver.asked);
    // Later decisions lie deeper, and a test that gets there passes the earlier ones on its way.
    let mut order: Vec<usize> = (0..requirements.len()).rev().collect();
    let mut best = first_fit(solver, fresh, given, requirements, &order, &mut placements);
    let mut latest = best.iter().map(|slot| slot.requirements.clone()).collect::<Vec<_>>();
    for round in 1..MAX_ORDERS {
        if best.len() <= enough
            || placements > PLACEMENT_BUDGET
            || solver.asked > asked + QUESTION_BUDGET
        {
            break;
        }
        // Taking the last attempt's tests in a new order can only keep or lower their number.
        if round % 2 == 0 {
            latest.reverse()
        } else {
            rng.shuffle(&mut latest)
        }
        order = latest.concat();
        if round % 6 == 1 {
            order.sort_unstable();
        } else if round % 6 == 4 {
            rng.shuffle(&mut order);
        }
        let slots = solver.best_effort(|solver| {
            first_fit(solver, fresh, given, requirements, &order, &mut placements)
        });
        if slots.iter().map(|slot| slot.requirements.len()).sum::<usize>() < order.len() {
            break;
        }
        latest = slots.iter().map(|slot| slot.requirements.clone()).collect();
        if slots.len() < best.len() {
            best = slots;
        }
    }
    best
}

fn first_fit(
    solver: &mut Solver,
    fresh: &Region,
    given: &[Slot],
    requirements: &[Requirement],
    order: &[usize],
    placements: &mut usize,
) -> Vec<Slot> {
    progress::begin("packing tests", Some(order.len()));
    let mut slots = given.to_vec();
    for &requirement in order {
        progress::advance(1);
        let takes = |slot: &mut Slot| {
            *placements += 1;
            solver.best_effort(|solver| slot.take(solver, requirements, requirement))
        };
        let first = slots.len().saturating_sub(MAX_OPEN);
        if !slots[first..].iter_mut().any(takes) {
            let mut slot = Slot::new(fresh.clone());
            requirements[requirement].witness.iter().for_each(|inputs| slot.region.move_to(inputs));
            slots.extend(slot.take(solver, requirements, requirement).then_some(slot));
        }
    }
    slots
}
