//! Has the tests that a suite gains also cover the combinations of choices.

use std::rc::Rc;

use super::packing::TestDraft;
use super::{FOR_GOALS, SuiteBuilder};
use crate::analysis::combinations::{Design, Row, row_of};
use crate::analysis::solver::{Region, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::{Spec, Value};

/// What a spec's categories ask of a suite.
#[derive(Clone, Default)]
pub(crate) struct Choices {
    pub design: Option<Rc<Design>>,
    /// The condition for each choice that is marked invalid.
    pub invalid: Vec<Term>,
}

/// The choices that a test takes, unless it faults.
pub(crate) fn counted_row(spec: &Spec, version: usize, inputs: &[Value]) -> Option<Row> {
    (!spec.run(version, inputs, &mut ()).is_fault()).then(|| row_of(spec, inputs))
}

impl SuiteBuilder<'_, '_> {
    /// Where a new test may lie, best first: with no invalid choice, with one, and anywhere.
    pub(super) fn fresh_regions(&mut self) -> Vec<Region> {
        let Ok(anywhere) = self.search.fault_free.clone() else { return Vec::new() };
        let (solver, mut none, mut one) = (&mut self.search.prover.solver, Term::TRUE, Term::TRUE);
        for &invalid in &self.choices.invalid {
            one = solver.terms.select(invalid, none, one);
            none = solver.terms.without(none, invalid);
        }
        let narrowed =
            [none, one].into_iter().filter(|&term| term != Term::TRUE).filter_map(|term| {
                let mut region = anywhere.clone();
                (solver.best_effort(|solver| region.add(solver, term)) == Verdict::Yes)
                    .then_some(region)
            });
        let narrowed: Vec<Region> = narrowed.collect();
        [narrowed, vec![anywhere]].concat()
    }

    /// Narrows the drafts to useful choices, and adds drafts for the combinations that remain.
    pub(super) fn combine(&mut self, drafts: &mut Vec<TestDraft>) -> Result<()> {
        let Some(design) = self.choices.design.clone() else { return Ok(()) };
        let (spec, version) = (self.search.prover.spec, self.search.version);
        let had = self.runnable().iter().filter_map(|it| counted_row(spec, version, it)).collect();
        let regions: Vec<&Region> = drafts.iter().map(|draft| &draft.region).collect();
        let plan = design.cover(&mut self.search, had, &regions)?;
        self.combined = Some(plan.is_minimum);
        let Ok(fresh) = &self.search.fault_free else { return Ok(()) };
        drafts.extend(plan.added.iter().map(|_| TestDraft::new(fresh.clone())));
        let (rows, mut turns) =
            (plan.drafts.into_iter().chain(plan.added.into_iter().map(Some)), Vec::new());
        for (draft, row) in drafts.iter_mut().zip(rows) {
            let solver = &mut self.search.prover.solver;
            if row.is_some_and(|row| {
                design.narrow(&mut draft.region, solver, &row, &mut turns) != Verdict::Yes
            }) {
                return Err(self.search.prover.lost());
            }
        }
        Ok(())
    }

    /// Adds tests for the combinations, unless an earlier step has.
    pub fn cover_combinations(&mut self) -> Result<()> {
        let mut drafts = Vec::new();
        if self.combined.is_none() {
            self.combine(&mut drafts)?;
        }
        for draft in drafts {
            let inputs = self.example(&draft.region)?;
            self.add(inputs, FOR_GOALS.to_owned());
        }
        Ok(())
    }
}
