//! One place where two versions differ, or where a mutant differs from its version.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::Span;

/// What an edit changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EditKind {
    /// A constant, or one entry of a table.
    Constant,
    /// A condition, or a pattern of a `match`.
    Condition,
    /// A part of a statement.
    Statement,
    /// Code that only the new version has.
    Added,
    /// Code that only the old version has.
    Removed,
    /// The same code in another place.
    Moved,
    /// A new name for a local or a parameter.
    Renamed,
    /// Changes that cannot be taken apart.
    Rewritten,
}

/// The small fault that a mutant has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MutantKind {
    /// Another comparison.
    Comparison,
    /// `&&` for `||`, or the reverse.
    Connective,
    /// Another arithmetic or bit operator.
    Operator,
    /// A negation dropped or added.
    Negation,
    /// A dropped condition.
    Condition,
    /// A dropped statement.
    Statement,
    /// A constant or a table's entry, off by one.
    Constant,
    /// The wrong variable.
    Variable,
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub kind: EditKind,
    /// In the new version, or for removed code in the old.
    pub span: Span,
    /// The old code and the new, each on one line. One is empty for an addition or a removal.
    pub texts: [String; 2],
    /// The statements of the new version that it adds or rewrites.
    pub new_code: Vec<Span>,
}

impl Edit {
    /// Joins the old texts of several changes into one line, and likewise the new.
    pub fn joined<'t>(all: impl Iterator<Item = &'t [String; 2]> + Clone) -> [String; 2] {
        [0, 1].map(|side| {
            let texts =
                all.clone().map(|texts| texts[side].as_str()).filter(|text| !text.is_empty());
            Vec::from_iter(texts.collect::<IndexSet<_>>()).join(" … ")
        })
    }
}
