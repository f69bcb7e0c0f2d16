//! The whole job's story: what changed, what can be reused, what to add and what to run.

use schemars::JsonSchema;
use serde::Serialize;

use super::{DiffReport, PlanReport, RefineReport, ReuseReport};

/// The whole job, from an old version to a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AnalysisReport {
    /// The spec's title, or else its file.
    pub spec: String,
    /// What changed.
    pub diff: DiffReport,
    /// What can be reused. With `--minimal` it has no pairs.
    pub reuse: ReuseReport,
    /// What to add.
    pub refine: RefineReport,
    /// What to run, if a budget was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanReport>,
}
