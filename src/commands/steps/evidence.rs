//! Gathers what was asked for beside coverage.

use crate::analysis::suite::Tests;
use crate::commands::Analysis;
use crate::diagnostic::Result;
use crate::files::cases::TestCases;
use crate::report::{Evidence, Goals};

impl Analysis<'_> {
    /// `goals` are those of `tests`, the first of which are `given`.
    pub(crate) fn evidence<'t>(
        &mut self,
        version: usize,
        goals: &Goals,
        (tests, given): (&dyn Tests, Option<&TestCases>),
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Evidence> {
        let mutants = self.score_mutants(version, (tests, given.map_or(0, Tests::count)), &id)?;
        Ok(Evidence {
            justifications: self.review(version, goals, mutants.as_ref())?,
            requirements: self.trace(version, goals, (tests, given), &id)?,
            mutants,
        })
    }
}

impl Evidence {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self { mutants: None, justifications: None, requirements: None })
    }

    pub(crate) fn is_decided(&self) -> bool {
        self.mutants.as_ref().is_none_or(|mutants| mutants.undecided == 0)
    }
}
