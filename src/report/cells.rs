//! The specification-based partition.

use std::sync::Arc;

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
    /// How many frames there are, in decimal digits: the cells, less those that marked choices spare.
    pub frames: String,
    /// With `--frames`: each frame's choice from every category, or null where that does not apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) list: Option<Vec<Vec<Option<Arc<str>>>>>,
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
    /// `invalid`, `once` or both.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<&'static str>,
    /// Its share of the category's weight.
    pub share: f64,
    /// How many cells take it, in decimal digits.
    pub cells: String,
}
