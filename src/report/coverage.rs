//! What a suite covers and misses.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Combinations, CriterionUsed, Evidence, Failing, Goals, NamedChoice, Notice};

/// What a suite covers and misses.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CoverageReport {
    /// The version.
    pub(crate) version: String,
    /// The criterion.
    #[serde(flatten)]
    pub(crate) metric: CriterionUsed,
    /// How many tests the suite has.
    pub(crate) test_count: usize,
    /// Each goal.
    pub goals: Goals,
    /// The combinations of choices, where those are goals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub combinations: Option<Combinations>,
    /// Mutants, justifications and requirements.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// The choices that no test takes, other than those that no input can.
    pub unreached_choices: Vec<NamedChoice>,
    /// The version's subdomains, unless they are too many to list in passing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomains: Option<SubdomainCoverage>,
    /// Tests that can all be dropped without losing a goal.
    pub redundant: Vec<String>,
    /// Tests that cover nothing, or expect something else than the spec gives.
    pub notices: Vec<Notice>,
    /// The tests that expect something else than the spec gives.
    pub failing: Failing,
    /// False if a goal or a mutant is undecided, or a test passes a loop's bound.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// How many subdomains a suite reaches.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct SubdomainCoverage {
    /// How many there are.
    pub total: usize,
    /// How many hold a test.
    pub covered: usize,
}
