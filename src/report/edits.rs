//! The places where two versions differ, and what each does to the results.

use schemars::JsonSchema;
use serde::Serialize;

use super::{EditKind, Place, RunResult, Values};

/// One place where two versions differ.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Edit {
    /// Such as `E2`; the same in every report.
    pub id: String,
    /// What it changes.
    pub kind: EditKind,
    /// Where it is in the new version, or for removed code in the old.
    #[serde(flatten)]
    pub place: Place,
    /// The old code, on one line. Empty if there is none.
    pub old: String,
    /// The new code.
    pub new: String,
    /// Whether undoing it alone changes a result of the new version.
    pub status: EditStatus,
    /// The other edits without effect, if undoing them all does or may change a result. `example`
    /// and `tests` are then about all of them together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub together_with: Vec<String>,
    /// An input that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<EditExample>,
    /// The existing tests that show it.
    pub tests: Vec<String>,
}

/// Whether an edit matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EditStatus {
    /// An input shows it.
    Shown,
    /// It is proved that none does.
    WithoutEffect,
    /// The solver gave up.
    Undecided,
}

/// An input that shows an edit.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct EditExample {
    /// The input.
    pub inputs: Values,
    /// Those of many inputs that take part in the difference, and are not at their defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevant: Option<Values>,
    /// The result of the new version with the edit undone.
    pub without: RunResult,
    /// The result of the new version.
    pub with: RunResult,
}
