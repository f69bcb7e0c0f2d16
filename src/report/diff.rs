//! Where two versions' results differ.

use schemars::JsonSchema;
use serde::Serialize;

use super::{DomainChange, Edit, Notice, ReleasePair, RunResult, Values};
use crate::analysis::reuse::TestClass;

/// The comparison of two versions' results.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DiffReport {
    /// The old version.
    pub(crate) from: String,
    /// The new version.
    pub(crate) to: String,
    /// Whether any input tells them apart.
    pub verdict: DiffVerdict,
    /// The adopted bounds and presumptions on which `same` and `without_effect` rest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assuming: Vec<String>,
    /// With `undecided`: the bounds and presumptions under which it is proved that none does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same_within: Vec<String>,
    /// With `--old`: how the domain and the interface differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<DomainChange>,
    /// With several `--old`: every pair of releases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<ReleasePair>,
    /// The places where their code differs.
    pub edits: Vec<Edit>,
    /// Up to ten inputs that tell them apart, of different kinds.
    pub differences: Vec<ResultDifference>,
    /// With `same`: an input on which both versions fault, if any is known. Nothing is compared
    /// there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub both_fault: Option<Values>,
    /// The class of each test, if a suite was given. Partial tests are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests: Option<Vec<ClassedTest>>,
    /// Tests that cover nothing in the new version, or expect something else than it gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
    #[serde(skip)]
    pub(crate) has_code: bool,
}

/// Whether two versions give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DiffVerdict {
    /// Proved for every input of the domain; between two files, of both domains.
    Same,
    /// Shown by an input.
    Different,
    /// The solver gave up, the spec has bounds or presumptions, or no run has a result.
    Undecided,
}

/// An input on which two versions differ.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ResultDifference {
    /// The input.
    pub inputs: Values,
    /// Those of many inputs that take part in the difference, and are not at their defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevant: Option<Values>,
    /// The old version's result.
    pub from: RunResult,
    /// The new version's result.
    pub to: RunResult,
}

/// An existing test.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ClassedTest {
    /// Its id.
    pub id: String,
    /// What the change means for it.
    pub class: TestClass,
}
