//! Packs test requirements into few tests by first fit: each joins the first test that it is
//! satisfiable with. Other orders are then tried (iterated greedy), and the smallest result is
//! kept.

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
/// A requirement is tried in only this many of the latest tests, to avoid quadratic work.
const MAX_OPEN: usize = 500;

/// A test requirement: a condition that some test must meet.
#[derive(Clone)]
pub(super) struct Requirement {
    pub term: Term,
    /// Requirements of one family are mutually exclusive, so no solver call is needed to tell.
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

/// A test under construction: the region of inputs that meet its requirements so far.
#[derive(Clone)]
pub(super) struct TestDraft {
    pub region: Region,
    /// The indices of the requirements that it meets.
    pub requirements: Vec<usize>,
    families: FxHashSet<usize>,
}

impl TestDraft {
    pub fn new(region: Region) -> Self {
        Self { region, requirements: Vec::new(), families: FxHashSet::default() }
    }

    /// A test for one requirement, in the first of `fresh` that fits. The last holds the others.
    pub fn start(
        solver: &mut Solver,
        fresh: &[Region],
        requirements: &[Requirement],
        at: usize,
    ) -> Option<Self> {
        let (anywhere, preferred) = fresh.split_last()?;
        let mut preferred = preferred.iter().cloned().map(Self::new);
        let draft = preferred.find_map(|mut draft| {
            solver.best_effort(|solver| draft.take(solver, requirements, at)).then_some(draft)
        });
        draft.or_else(|| {
            let mut draft = Self::new(anywhere.clone());
            requirements[at].witness.iter().for_each(|inputs| draft.region.move_to(inputs));
            draft.take(solver, requirements, at).then_some(draft)
        })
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

/// `given` are existing tests, which stay first. Each new test starts as the first of `fresh` that
/// fits, the last of which holds them all. A requirement that fits nowhere is left out.
pub(super) fn pack(
    solver: &mut Solver,
    fresh: &[Region],
    given: &[TestDraft],
    requirements: &[Requirement],
    rng: &mut fastrand::Rng,
) -> Vec<TestDraft> {
    let largest_family = requirements
        .chunk_by(|a, b| a.family.is_some() && a.family == b.family)
        .map(<[Requirement]>::len)
        .max();
    let enough = largest_family.unwrap_or(0).max(given.len() + 1);
    let (mut placements, asked) = (0, solver.asked);
    // Deepest first: a test that reaches a later decision passes earlier ones on its way.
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
        // First fit cannot need more tests if each previous test's requirements stay together.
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
    fresh: &[Region],
    given: &[TestDraft],
    requirements: &[Requirement],
    order: &[usize],
    placements: &mut usize,
) -> Vec<TestDraft> {
    progress::begin("packing tests", Some(order.len()));
    let mut slots = given.to_vec();
    for &requirement in order {
        progress::advance(1);
        let takes = |slot: &mut TestDraft| {
            *placements += 1;
            solver.best_effort(|solver| slot.take(solver, requirements, requirement))
        };
        let first = slots.len().saturating_sub(MAX_OPEN);
        if !slots[first..].iter_mut().any(takes) {
            slots.extend(TestDraft::start(solver, fresh, requirements, requirement));
        }
    }
    slots
}
