//! Suites: what an existing one does, and the tests that complete it.

mod audit;
mod boundary;
mod combine;
mod doubles;
mod extend;
mod lower_bound;
mod packing;
mod reach;
mod requirements;

use crate::analysis::partition::Inputs;
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::{Outcome, Value};

pub(crate) use audit::{Audit, Detail, Exclusion, runnable};
pub(crate) use combine::{Choices, counted_row};
pub(crate) use extend::SuiteBuilder;
pub(crate) use extend::starts_among;

/// The purpose of a test that is there for coverage alone.
pub(crate) const FOR_GOALS: &str = "meets goals";

/// A condition that some test must meet, beyond coverage.
pub(crate) struct Obligation {
    pub term: Term,
    /// An input that meets the condition without a fault.
    pub witness: Inputs,
    /// With `object`, the purpose of its test, such as "shows" and "E2".
    pub verb: &'static str,
    pub object: String,
}

impl Obligation {
    /// The `object` for a test whose result differs between the two versions.
    pub const THE_CHANGE: &str = "the change";
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Test {
    pub id: String,
    /// `None` where the test says nothing and the input has no default.
    pub inputs: Vec<Option<Value>>,
    /// Why a value in its row does not fit the input's type, as with a removed enum member.
    pub unfit: Option<String>,
    /// Why pdt added it. `None` for an existing test.
    pub purpose: Option<String>,
    /// The inputs that pdt filled in.
    pub filled: Vec<usize>,
}

impl Test {
    pub fn values(&self) -> Option<Vec<Value>> {
        self.inputs.iter().cloned().collect()
    }
}

/// Tests that may be read one at a time, from any thread.
pub(crate) trait Tests: Sync {
    fn count(&self) -> usize;

    fn test(&self, row: usize) -> Result<Test>;

    /// How the result differs from what the test expects, if it does.
    fn mismatch(&self, _row: usize, _version: usize, _outcome: &Outcome) -> Option<String> {
        None
    }

    /// The parts of the result that the test says nothing of. `None` if it checks them all.
    fn unstated(&self, _row: usize, _version: usize) -> Option<Unstated> {
        None
    }
}

pub(crate) struct Unstated {
    /// The value that is returned, or the error.
    pub end: bool,
    pub outputs: Vec<usize>,
}

impl Tests for Vec<Test> {
    fn count(&self) -> usize {
        self.len()
    }

    fn test(&self, row: usize) -> Result<Test> {
        Ok(self[row].clone())
    }
}
