//! Subdomains.

use schemars::JsonSchema;
use serde::Serialize;

use super::{CriterionUsed, Values};

/// The subdomains of some versions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PartitionReport {
    /// One for each version.
    pub partitions: Vec<VersionPartition>,
    /// False if the solver gave up on something, so that there may be more subdomains.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// The subdomains of one version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct VersionPartition {
    /// The version's name.
    pub version: String,
    /// What the subdomains are for.
    #[serde(flatten)]
    pub(crate) metric: CriterionUsed,
    /// How many decisions the version has.
    pub(crate) decisions: usize,
    /// How many conditions those have.
    pub(crate) conditions: usize,
    /// Whether some input lies in two subdomains. Absent if the solver could not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlapping: Option<bool>,
    /// In the order of the code, true before false.
    pub subdomains: Vec<Subdomain>,
    /// The inputs that fault, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Subdomain>,
}

/// A set of inputs, any one of which serves as its test.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Subdomain {
    /// Such as `P7`; the same in every report.
    pub id: String,
    /// What makes it, such as ``line 58, `score < 580` is true``. A whole path has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How many cells it meets, in decimal digits.
    pub(crate) cells: String,
    /// One of its inputs.
    pub example: Values,
    /// What its inputs meet. A very long one is cut short with `…`.
    pub condition: String,
    /// Its cells, as patterns. A last pattern of `…` means that there are more.
    pub(crate) patterns: Vec<String>,
}
