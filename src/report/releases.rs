//! How the domain and the interface differ between releases whose specs are separate files.

use schemars::JsonSchema;
use serde::Serialize;

use super::{DiffVerdict, InterfaceChange, Values};

/// What differs between two releases, apart from their code.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DomainChange {
    /// The inputs that were added, removed, renamed or retyped.
    pub inputs: Vec<InterfaceChange>,
    /// The same for outputs. Only those that both releases have are compared.
    pub outputs: Vec<InterfaceChange>,
    /// The same for choices.
    pub choices: Vec<InterfaceChange>,
    /// What only the new release allows.
    pub entered: Vec<DomainPart>,
    /// What only the old release allows.
    pub left: Vec<DomainPart>,
    /// Results are compared on the inputs of the new release that meet all of these.
    pub compared_where: Vec<String>,
}

/// Inputs that only one of two releases allows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DomainPart {
    /// Which they are.
    pub what: String,
    /// One of them.
    pub example: Values,
    /// For what entered: the first 20 tests that lie there, added ones too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<String>,
}

/// One row of the table of releases.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReleasePair {
    /// The earlier release.
    pub from: String,
    /// The later one.
    pub to: String,
    /// Whether an input that both allow tells them apart.
    pub verdict: DiffVerdict,
    /// What else differs.
    pub domain: DomainChange,
}

impl DomainChange {
    /// Whether a caller could tell: the domain or the outputs differ.
    pub fn is_visible(&self) -> bool {
        !(self.entered.is_empty() && self.left.is_empty() && self.outputs.is_empty())
    }
}
