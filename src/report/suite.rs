//! Suites that pdt wrote or extended.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Combinations, CriterionUsed, Evidence, Failing, Goals, RunResult, Values};
use crate::files::table::Table as SuiteTable;

/// One test of a suite.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestCase {
    /// Its id.
    pub id: String,
    /// Its inputs.
    pub inputs: Values,
    /// What the suite's file says of a test that came from it; for any other, what the spec gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<RunResult>,
    /// Whether this command added it.
    pub added: bool,
    /// Why it was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) purpose: Option<String>,
    /// The subdomains that it lies in, where subdomains were listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) subdomains: Vec<String>,
    /// The first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomain: Option<String>,
}

/// Something to know about one of the user's tests. The test is kept in any case.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Notice {
    /// The test.
    pub id: String,
    /// What is the matter.
    pub kind: NoticeKind,
    /// The particulars.
    pub detail: String,
    /// For a mismatch, whether the test was right for the old version.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
}

impl Notice {
    pub(crate) fn new(id: &str, kind: NoticeKind, detail: String) -> Self {
        Self { id: id.to_owned(), kind, detail, outdated: false }
    }
}

/// What is the matter with a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoticeKind {
    /// It lies outside the domain, and covers nothing.
    Invalid,
    /// It lacks some inputs, and covers nothing.
    Partial,
    /// It faults, and covers nothing.
    Faulting,
    /// It expects something else than the spec gives.
    Mismatch,
    /// It lacked some inputs, and they were filled in.
    Filled,
    /// It was outdated, and now expects the new version's result.
    Updated,
}

/// A suite, with the tests that were added to it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SuiteReport {
    /// The version that it is for.
    pub(crate) version: String,
    /// The criterion.
    #[serde(flatten)]
    pub(crate) metric: CriterionUsed,
    /// The tests that were there, then those added.
    pub tests: Vec<TestCase>,
    /// What the whole suite covers.
    pub goals: Goals,
    /// The combinations of choices, where those are goals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub combinations: Option<Combinations>,
    /// Mutants, justifications and requirements.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// Whether it is proved that no smaller suite meets the same goals.
    pub minimum: bool,
    /// The user's tests that need a look, or were filled in.
    pub notices: Vec<Notice>,
    /// The tests that expect something else than the spec gives.
    pub failing: Failing,
    /// False if the solver gave up on something, so that tests may be missing.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
    #[serde(skip)]
    pub(crate) file: SuiteTable,
}

impl SuiteReport {
    /// The suite as a CSV file, with every column of the one that was given.
    pub fn to_csv(&self) -> String {
        self.file.to_csv()
    }
}
