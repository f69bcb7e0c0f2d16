//! The small faults that a suite catches, and those that it does not.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Kill, MutantKind, Place, RunResult, Values};

/// The mutants of a version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mutants {
    /// How many there are.
    pub total: usize,
    /// How many the suite kills.
    pub killed: usize,
    /// How many it could kill, and does not.
    pub survived: usize,
    /// How many are proved to give the version's result wherever that has one.
    pub harmless: usize,
    /// How many are undecided.
    pub undecided: usize,
    /// How many a justification excuses.
    pub justified: usize,
    /// How many tests come from a suite with no column of expected values. They are taken to check the whole result.
    pub(crate) tests_without_expectation: usize,
    /// In source order.
    pub list: Vec<Mutant>,
    /// The adopted bounds and presumptions on which `harmless` rests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assuming: Vec<String>,
}

impl Mutants {
    /// How many a suite has to kill.
    pub(crate) fn required(&self) -> usize {
        self.total - self.harmless - self.justified
    }
}

/// What became of a mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MutantStatus {
    /// A test notices it.
    Killed,
    /// No test does, and some input would.
    Survived,
    /// No input can.
    Harmless,
    /// The solver gave up, or it may differ past the spec's bounds and presumptions.
    Undecided,
    /// It survived or is undecided, and a justification excuses that.
    Justified,
}

/// The version with one small fault.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mutant {
    /// Made from the fault and the code around it, so that it survives edits elsewhere.
    pub id: String,
    /// The kind of fault.
    pub kind: MutantKind,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Where `old` starts on that line of the spec, in characters from 1.
    pub column: usize,
    /// The condition or the statement that holds it.
    pub code: String,
    /// What the version has.
    pub old: String,
    /// What the mutant has. Empty if that is dropped.
    pub new: String,
    /// What became of it.
    pub status: MutantStatus,
    /// A test that kills it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// How that test notices it. It is `fault` only if no test notices it otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub killed_by: Option<Kill>,
    /// If it survived, an input that would kill it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<MutantExample>,
    /// Why it is undecided, or its justification.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// An input that kills a mutant.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MutantExample {
    /// The input.
    pub inputs: Values,
    /// The version's result.
    pub expected: RunResult,
    /// The mutant's result. Absent for a timeout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutant: Option<RunResult>,
}
