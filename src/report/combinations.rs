//! Combinations of choices, and what became of them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::GoalStatus;

/// The combinations of choices that are goals.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Combinations {
    /// How many choices each has. Absent where each is a whole frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<usize>,
    /// The groups of categories that are combined at a higher strength.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<String>,
    /// How many there are. Impossible frames are not counted.
    pub total: usize,
    /// How many the suite holds.
    pub covered: usize,
    /// How many it could hold, and does not.
    pub missed: usize,
    /// How many are proved impossible.
    pub infeasible: usize,
    /// How many are undecided.
    pub undecided: usize,
    /// What is not covered: every cause of infeasible ones, and the first 1,000 others.
    pub list: Vec<Combination>,
}

/// Choices that no test holds together.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Combination {
    /// The choice from each category, or `n/a` where that does not apply.
    pub choices: IndexMap<String, String>,
    /// Whether a test could.
    pub status: GoalStatus,
    /// How many goals this stands for. Fewer choices than the strength can rule out many.
    pub count: usize,
    /// Why it is infeasible, or why it is undecided if the solver did not give up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// One choice.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NamedChoice {
    /// Its category.
    pub category: String,
    /// Its name.
    pub choice: String,
}
