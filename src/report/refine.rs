//! A refined partition and suite.

use schemars::JsonSchema;
use serde::Serialize;

use super::{DomainChange, ReleasePair, SuiteReport, Values};

/// What a new version means for a suite, in counts of tests.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Impact {
    /// Those that serve as they are.
    pub kept: usize,
    /// Those whose result changes, and so need a new expected value.
    pub changed: usize,
    /// Those whose expected value is right for neither version.
    pub wrong: usize,
    /// Those outside the domain.
    pub obsolete: usize,
    /// Those that must be added.
    pub added: usize,
}

/// The splits that bring reuse to 100%, and the suite that follows from them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RefineReport {
    /// The old version.
    pub(crate) from: String,
    /// What becomes of the old suite.
    pub impact: Impact,
    /// The tests that need a new expected value.
    pub changed: Vec<String>,
    /// With `--old`: how the domain and the interface differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<DomainChange>,
    /// With several `--old`: every pair of releases.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<ReleasePair>,
    /// The old partition. Absent with `--minimal`, like `after` and `subdomains`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) before: Option<PartitionSummary>,
    /// The refined partition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) after: Option<PartitionSummary>,
    /// Its subdomains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomains: Option<Vec<RefinedSubdomain>>,
    /// The suite for the new version.
    #[serde(flatten)]
    pub suite: SuiteReport,
}

/// A partition, as a source of tests for the new version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PartitionSummary {
    /// How many subdomains it has.
    pub subdomains: usize,
    /// The lowest reusability of a new subdomain.
    pub min: f64,
    /// Its 95% interval, if it is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

/// A subdomain of the refined partition.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct RefinedSubdomain {
    /// Such as `P7-1`, or the parent's own id if that was not split.
    pub id: String,
    /// The old subdomain that it lies in, or `fault`.
    pub parent: String,
    /// The new subdomain that it was split off to lie in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lies_in: Option<String>,
    /// One of its inputs.
    pub example: Values,
    /// The new subdomains that it meets, of those whose columns the matrix lists.
    pub meets: Vec<String>,
}
