//! The specification-based partition.

use schemars::JsonSchema;
use serde::Serialize;

/// The cells of a spec.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CellsReport {
    /// How many cells hold an input, in decimal digits.
    pub cells: String,
    /// How many combinations of choices hold none, in decimal digits.
    pub(crate) impossible: String,
    /// The spec's categories.
    pub(crate) categories: Vec<CategorySummary>,
    /// False if the solver gave up on some cells, which are then counted as holding an input.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// One category.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct CategorySummary {
    /// Its name.
    pub name: String,
    /// Where it applies, if not everywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    /// Its choices.
    pub choices: Vec<ChoiceSummary>,
}

/// One choice of a category.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct ChoiceSummary {
    /// Its name.
    pub name: String,
    /// Its condition, or `otherwise`.
    pub condition: String,
    /// Its share of the category's weight.
    pub share: f64,
    /// How many cells take it, in decimal digits.
    pub cells: String,
}
