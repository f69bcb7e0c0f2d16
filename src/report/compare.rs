//! What changed between two trees of C, function by function.

use schemars::JsonSchema;
use serde::Serialize;

use super::{DiffVerdict, Impact, Refused, ResultDifference};

/// The comparison of two trees.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CompareReport {
    /// The old tree.
    pub(crate) from: String,
    /// The new tree.
    pub(crate) to: String,
    /// How many functions are unchanged, with all that they use.
    pub unchanged: usize,
    /// The others that both trees have: first those that differ, then the undecided.
    pub changed: Vec<ChangedFunction>,
    /// The functions that only the new tree has.
    pub added: Vec<String>,
    /// The functions that only the old tree has.
    pub removed: Vec<String>,
    /// The files that could not be read. Nothing is known of their functions.
    pub unread: Vec<Refused>,
}

/// A function whose code is not what it was.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedFunction {
    /// Its name.
    pub function: String,
    /// Where the new tree defines it.
    pub place: String,
    /// How it changed.
    pub cause: ChangeCause,
    /// The changed functions and variables that it uses, at any depth.
    pub through: Vec<String>,
    /// Whether any input tells its versions apart.
    pub verdict: DiffVerdict,
    /// An input that does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<ResultDifference>,
    /// With `same`: the adopted bounds and presumptions on which that rests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assuming: Vec<String>,
    /// With `undecided`: the bounds and presumptions under which it is proved the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub same_within: Vec<String>,
    /// Why it is undecided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
    /// What becomes of its suite.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<SuiteImpact>,
    /// Its spec, with both versions.
    #[serde(skip)]
    pub spec: Option<String>,
}

/// How a function changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeCause {
    /// Its own text changed.
    Direct,
    /// Its text is the same, but a macro, a type or a flag is not.
    Header,
    /// A function or a variable that it uses changed.
    Callee,
}

/// What becomes of one function's suite.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SuiteImpact {
    /// Its file. Without one, the suite is generated for the old version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The counts of its tests, unless they could not be had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Impact>,
    /// The tests that need a new expected value.
    pub changed: Vec<String>,
    /// What went wrong, or why more tests may be needed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
}

impl CompareReport {
    /// `Different` if a function is, or was added or removed; else `Undecided` if anything is.
    pub fn verdict(&self) -> DiffVerdict {
        let has = |verdict| self.changed.iter().any(|it| it.verdict == verdict);
        match has(DiffVerdict::Different) || !self.added.is_empty() || !self.removed.is_empty() {
            true => DiffVerdict::Different,
            false if has(DiffVerdict::Undecided) || !self.unread.is_empty() => {
                DiffVerdict::Undecided
            }
            false => DiffVerdict::Same,
        }
    }
}
