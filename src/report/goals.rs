//! Goals and their statuses.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Place, Values};

/// The goals of a version under a criterion.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Goals {
    /// How many there are.
    pub total: usize,
    /// How many the suite meets.
    pub covered: usize,
    /// How many it could meet, and does not.
    pub missed: usize,
    /// How many are proved impossible.
    pub infeasible: usize,
    /// How many are undecided.
    pub undecided: usize,
    /// How many are missed or undecided, and excused by a justification. They count only here.
    pub justified: usize,
    /// The share covered, of all goals.
    pub(crate) share: f64,
    /// The share covered, of those neither proved infeasible nor justified.
    pub(crate) share_of_feasible: f64,
    /// In source order.
    pub list: Vec<GoalResult>,
    /// The adopted bounds and presumptions on which `infeasible` rests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assuming: Vec<String>,
}

impl Goals {
    /// How many a suite has to cover.
    pub(crate) fn required(&self) -> usize {
        self.total - self.infeasible - self.justified
    }
}

/// What became of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GoalStatus {
    /// The suite meets it.
    Covered,
    /// Some input would meet it.
    Missed,
    /// No input can.
    Infeasible,
    /// The solver gave up, or it may lie past the spec's bounds and presumptions.
    Undecided,
    /// It is missed or undecided, and a justification excuses that.
    Justified,
}

/// One goal.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GoalResult {
    /// Made from its function and its decision's text, so that it survives edits elsewhere.
    pub id: String,
    /// For a goal that is neither covered nor infeasible, what a justification calls it: `id`, with a
    /// checksum if the decision depends on more than its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub justification_id: Option<String>,
    /// Where its decision or condition stands.
    #[serde(flatten)]
    pub place: Place,
    /// What it asks for.
    pub text: String,
    /// What became of it.
    pub status: GoalStatus,
    /// The first 20 tests that meet it. For independence, a pair: the true half, then the false.
    pub tests: Vec<String>,
    /// Why it is infeasible, why it is undecided if the solver did not give up, or its justification.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The strongest flavour of MC/DC that could meet it, where the one in use cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coupled: Option<String>,
    /// If it is missed, an input that would meet it; two where a whole pair is missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Values>,
    /// The test with which the one input makes a pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs_with: Option<String>,
    #[serde(skip)]
    pub(crate) is_pair: bool,
    /// A lone condition's value repeats its decision's outcome, so a reader is spared it.
    #[serde(skip)]
    pub(crate) is_echo: bool,
    #[serde(skip)]
    pub(crate) decision: usize,
}
