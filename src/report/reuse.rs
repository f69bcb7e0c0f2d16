//! How far one version's tests serve another.

use schemars::JsonSchema;
use serde::Serialize;

use super::{CriterionUsed, Impact};

/// The reuse of tests between versions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReuseReport {
    /// What the subdomains are for.
    #[serde(flatten)]
    pub(crate) metric: CriterionUsed,
    /// The pair asked for, or every ordered pair.
    pub pairs: Vec<PairReuse>,
    /// What becomes of a suite, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) impact: Option<Impact>,
    /// False if the solver gave up on something, so that the figures may be off.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// The reuse of an old version's tests for a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PairReuse {
    /// The old version.
    pub from: String,
    /// The new version.
    pub to: String,
    /// The lowest reusability of a new subdomain.
    pub min: f64,
    /// The highest.
    pub max: f64,
    /// How many new subdomains the old suite is expected to miss.
    pub expected_new_tests: f64,
    /// Whether the figures assume that the pieces of a cut cell weigh the same.
    pub assumes_equal_pieces: bool,
    /// Whether the matrix is so large that a sure column lists only a row that lies in it.
    pub trimmed: bool,
    /// How many rows of a profile the weights come from, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) profile_rows: Option<usize>,
    /// The old subdomains that hold too few of those, and are weighed by the spec.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub too_few_rows: Vec<String>,
    /// The entries that are not proved to be zero, row by row.
    pub matrix: Vec<MatrixEntry>,
    /// The old subdomains.
    pub sources: Vec<ReuseSource>,
    /// The new subdomains.
    pub targets: Vec<ReuseTarget>,
    #[serde(skip)]
    pub(crate) is_of_paths: bool,
}

/// An old subdomain.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReuseSource {
    /// Its id.
    pub id: String,
    /// What makes it. Absent for whole paths, where there are over 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// The chance that the test of an old subdomain lands in a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MatrixEntry {
    /// The old subdomain.
    pub from: String,
    /// The new subdomain.
    pub to: String,
    /// From 0 to 1. It is 1 only where that is proved.
    pub probability: f64,
    /// Its 95% interval, if it is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

/// A new subdomain.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReuseTarget {
    /// Its id.
    pub id: String,
    /// What makes it. Absent for whole paths, where there are over 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The chance that the old suite reaches it. It is 0 or 1 only where that is proved.
    pub probability: f64,
    /// Its 95% interval, if it is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// The share of simulated suites that did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) simulated: Option<f64>,
}
