//! The specification-based partition. Sets of cells are decision diagrams over the categories'
//! choices, so they are counted and weighed exactly without being listed.

mod bound;
mod boxes;
mod categories;
mod diagram;
mod eliminate;
mod linear;
mod parts;
mod patterns;
mod project;
mod proposal;
mod sampler;
mod sharing;
mod weights;

use dashu_int::UBig;

use self::categories::Level;
use self::project::Projector;
use crate::analysis::solver::{Prover, Region, Solver};
use crate::analysis::symbolic::{Term, Terms};
use crate::language::model::Number;
use crate::progress;

pub(crate) use boxes::Boxes;
pub(crate) use categories::Categories;
pub(crate) use diagram::{CellSet, Combine, Diagram};
pub(crate) use parts::Parts;
pub(crate) use proposal::{Guidance, Proposal};
pub(crate) use sampler::{Draw, Sampler};
pub(crate) use sharing::Sharing;
pub(crate) use weights::Scale;

const STEPS_IF_CHEAP: usize = 1_000;
const STEPS_PER_CATEGORY: usize = 10;

/// A region's projection onto some categories. The factors of one region share no category, so its
/// cells are their product.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Factor {
    cells: CellSet,
    /// The whole domain's projection onto the same categories.
    among: CellSet,
}

/// The cells of a spec, and the decision diagram that holds every set of them.
pub(crate) struct Cells {
    pub diagram: Diagram,
    /// The cells that hold an input.
    pub all: CellSet,
    levels: Vec<Level>,
    projector: Projector,
    counter: Scale,
}

impl Cells {
    pub fn new(prover: &mut Prover, categories: &Categories) -> Self {
        Self::within(prover, categories, usize::MAX).0
    }

    /// `None` if the categories are so interdependent that finding the cells passes a small budget.
    pub fn if_cheap(prover: &mut Prover, categories: &Categories) -> Option<Self> {
        let steps = STEPS_IF_CHEAP + STEPS_PER_CATEGORY * categories.levels.len();
        let (cells, is_whole) = Self::within(prover, categories, steps);
        is_whole.then_some(cells)
    }

    /// Finds the cells within a budget of `steps`. The flag is false if the budget ran out.
    fn within(prover: &mut Prover, categories: &Categories, steps: usize) -> (Self, bool) {
        progress::begin("finding cells", None);
        let (levels, mut projector) = Projector::new(prover, categories.levels.clone());
        let mut diagram = Diagram::new(levels.iter().map(|level| level.slots.len()).collect());
        projector.steps_left = steps;
        let factors = projector.all(&mut prover.solver, &levels, &mut diagram);
        let is_whole = std::mem::replace(&mut projector.steps_left, usize::MAX) > 0;
        let all = product(&mut diagram, factors.iter().map(|factor| factor.cells));
        let counter = Scale::counting(&diagram);
        (Self { diagram, all, levels, projector, counter }, is_whole)
    }

    /// Draws a cell by weight from a non-empty set, and returns it as a condition on the inputs.
    pub fn draw(
        &self,
        terms: &mut Terms,
        scale: &mut Scale,
        set: CellSet,
        rng: &mut fastrand::Rng,
    ) -> Term {
        self.term_of(terms, &scale.draw(&self.diagram, set, rng))
    }

    /// The cells that intersect a region, as factors that can be counted and weighed separately.
    pub fn factors(&mut self, solver: &mut Solver, region: &Region) -> Vec<Factor> {
        self.projector.touched(solver, region, &self.levels, &mut self.diagram)
    }

    pub fn set_of(&mut self, factors: &[Factor]) -> CellSet {
        let touched = product(&mut self.diagram, factors.iter().map(|factor| factor.cells));
        self.diagram.combine(Combine::Product, touched, self.all)
    }

    pub fn count_factors(&mut self, factors: &[Factor]) -> UBig {
        self.counter.weigh_factors(&self.diagram, self.all, factors)
    }

    pub fn count(&mut self, set: CellSet) -> UBig {
        self.counter.weigh(&self.diagram, set)
    }

    /// How many cells have only slots that pass a test of the category and the slot.
    pub fn count_where(&mut self, passes: &dyn Fn((usize, usize)) -> bool) -> UBig {
        let levels = self.levels.iter().enumerate();
        let sets = levels
            .map(|(at, level)| self.diagram.choosing(at, |slot| passes((level.category, slot))));
        let sets: Vec<CellSet> = sets.chain([self.all]).collect();
        let set = product(&mut self.diagram, sets.into_iter());
        self.count(set)
    }

    /// How many combinations of choices hold no input. A category with a `when` is combined only
    /// with those choices of the other categories under which it can apply.
    pub fn impossible(&mut self) -> UBig {
        let conditional: Vec<bool> = self.levels.iter().map(|level| level.is_conditional).collect();
        let possible = self.diagram.forget(self.all, &conditional);
        let hopeless = self.diagram.combine(Combine::Without, CellSet::ALL, possible);
        let mut candidates = CellSet::ALL;
        for (at, level) in self.levels.iter().enumerate().filter(|(_, level)| level.is_conditional)
        {
            let mut allowed = CellSet::NONE;
            for applies in [true, false] {
                let slots =
                    self.diagram.choosing(at, |slot| (slot + 1 < level.slots.len()) == applies);
                let cells = self.diagram.combine(Combine::Product, self.all, slots);
                let mut contexts = self.diagram.forget(cells, &conditional);
                if !applies {
                    contexts = self.diagram.combine(Combine::Union, contexts, hopeless);
                }
                let cells = self.diagram.combine(Combine::Product, contexts, slots);
                allowed = self.diagram.combine(Combine::Union, allowed, cells);
            }
            candidates = self.diagram.combine(Combine::Product, candidates, allowed);
        }
        self.count(candidates) - self.count(self.all)
    }

    /// For each category in the spec's order: each choice's share, and how many cells take it.
    pub fn choices(&mut self) -> Vec<Vec<(Number, UBig)>> {
        let counts = self.counter.by_slot(&self.diagram, self.all);
        let mut levels: Vec<_> = self.levels.iter().zip(counts).collect();
        levels.sort_by_key(|(level, _)| level.category);
        let shares = |(level, counts): (&Level, Vec<UBig>)| {
            level.shares.iter().cloned().zip(counts).take(level.choice_count()).collect()
        };
        levels.into_iter().map(shares).collect()
    }

    /// The condition that the inputs lie in the cell with these slots.
    pub fn term_of(&self, terms: &mut Terms, cell: &[usize]) -> Term {
        terms.all(self.levels.iter().zip(cell).map(|(level, &slot)| level.slots[slot]))
    }
}

/// Intersects the sets from the deepest level up, so that each step only adds nodes on top.
fn product(diagram: &mut Diagram, sets: impl Iterator<Item = CellSet>) -> CellSet {
    let mut sets: Vec<CellSet> = sets.collect();
    sets.sort_by_key(|&set| std::cmp::Reverse(diagram.level(set)));
    sets.into_iter().fold(CellSet::ALL, |rest, set| diagram.combine(Combine::Product, set, rest))
}
