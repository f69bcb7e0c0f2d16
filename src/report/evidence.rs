//! What an audit asks for beyond coverage: mutants, justifications and requirements.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Mutants, Place};

/// The parts that were asked for.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// With `--mutants`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Mutants>,
    /// With `--justifications`: each row of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub justifications: Option<Vec<Justification>>,
    /// Where the spec or the suite has tags, or with `--requirements`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<Requirements>,
}

impl Evidence {
    /// The justifications that need a new review.
    pub fn stale(&self) -> impl Iterator<Item = &Justification> {
        self.justifications.iter().flatten().filter(|it| it.status == JustificationStatus::Stale)
    }
}

/// A reviewed reason for leaving a goal or a mutant without a test.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Justification {
    /// As the file has it.
    pub id: String,
    /// The reviewer's reason.
    pub reason: String,
    /// The file's other columns, such as who reviewed it and when.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub details: IndexMap<String, String>,
    /// Whether it counts.
    pub status: JustificationStatus,
    /// What it excuses, or why it excuses nothing.
    pub finding: String,
    /// Where its decision or mutant is, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// What became of a justification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JustificationStatus {
    /// It excuses something.
    Applied,
    /// What it names needs no excuse here.
    Unneeded,
    /// It names a mutant, or a goal of another criterion, that was not asked about.
    Unchecked,
    /// The code that it was written for has changed. It excuses nothing, and fails the gate.
    Stale,
}

/// The trace from requirements to goals to tests.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Requirements {
    /// Those of `--requirements`, then the others that a tag names.
    pub list: Vec<Requirement>,
    /// The decisions that have no tag, if the spec has any tag.
    pub untagged_decisions: Vec<Place>,
    /// Your tests that name no requirement, if the suite has a column for that.
    pub untagged_tests: Vec<String>,
}

/// One requirement.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Requirement {
    /// Its id.
    pub id: String,
    /// Its wording, from `--requirements`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The decisions and choices that are tagged with it.
    pub code: Vec<Traced>,
    /// The tests that are tagged with it.
    pub tests: Vec<String>,
    /// What is missing, in words.
    pub gaps: Vec<String>,
}

/// A decision or a choice that carries out a requirement.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Traced {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The decision, or the category and the choice.
    pub text: String,
    /// The ids of a decision's goals. A choice has none, and counts as one goal: that a test takes it.
    pub goals: Vec<String>,
    /// How many of its goals are covered.
    pub covered: usize,
    /// How many are missed or undecided. The others are infeasible or justified.
    pub open: usize,
    /// Tests that together meet the covered ones.
    pub tests: Vec<String>,
}
