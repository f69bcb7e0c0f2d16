//! Settles which choices go together, by asking the solver for an input that takes them all.

use super::Design;
use super::array::{Judge, Literal, Refusal, Row};
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::Term;

pub(super) struct Regions<'a> {
    pub design: &'a Design,
    pub solver: &'a mut Solver,
    /// Where a free row must lie, and then the region of each draft.
    pub regions: Vec<Region>,
    /// What a mended row meets if it can.
    pub preferred: Term,
}

impl Regions<'_> {
    fn literals(row: &Row) -> (Vec<Literal>, usize) {
        let (choices, draft) = row.split_at(row.len() - 1);
        (choices.iter().map(|&slot| slot as usize).enumerate().collect(), draft[0] as usize)
    }

    /// A few of `literals` that cannot be, given that `verdict` is the answer for them all.
    fn refusal(&mut self, literals: &[Literal], draft: usize, verdict: Verdict) -> Refusal {
        let slots: Vec<Term> = literals.iter().map(|&it| self.design.slot(it)).collect();
        let core = match verdict {
            Verdict::No => self.regions[draft]
                .conflict(self.solver, &slots)
                .into_iter()
                .map(|at| literals[at])
                .collect(),
            _ => literals.to_vec(),
        };
        match (verdict, draft) {
            (Verdict::No, 0) => Refusal::Impossible(core),
            (_, 0) => Refusal::NotFound(core),
            _ => Refusal::NotFound([core, vec![(self.design.slots.len(), draft)]].concat()),
        }
    }
}

impl Judge for Regions<'_> {
    fn check(&mut self, row: &Row) -> Result<(), Refusal> {
        let (literals, draft) = Self::literals(row);
        let term = self.design.taking(&mut self.solver.terms, &literals);
        match self.solver.best_effort(|solver| self.regions[draft].allows(solver, term)) {
            Verdict::Yes => Ok(()),
            verdict => Err(self.refusal(&literals, draft, verdict)),
        }
    }

    fn mend(&mut self, row: &Row, wanted: &[Literal]) -> Result<Row, Refusal> {
        let ((literals, draft), design) = (Self::literals(row), self.design);
        let term = design.taking(&mut self.solver.terms, wanted);
        let mended = self.regions[draft].with(self.solver, term, |region, solver| {
            for term in
                [self.preferred].into_iter().chain(literals.iter().map(|&it| design.slot(it)))
            {
                solver.best_effort(|solver| region.add(solver, term));
            }
            design.row_at(&solver.terms, region.witness())
        });
        match mended {
            Ok(choices) => Ok([choices, vec![draft as u32]].concat()),
            Err(verdict) => Err(self.refusal(wanted, draft, verdict)),
        }
    }

    fn is_late(&self) -> bool {
        self.solver.is_late()
    }
}
