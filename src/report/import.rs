//! What became of each function of a project.

use schemars::JsonSchema;
use serde::Serialize;

/// The result of importing every function.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportReport {
    /// The functions that have a spec.
    pub imported: Vec<ImportedFunction>,
    /// The functions and the files that have none.
    pub refused: Vec<Refused>,
}

/// A function and its spec.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ImportedFunction {
    /// Its name.
    pub function: String,
    /// Where it is defined, such as `pump.c:12`.
    pub place: String,
    /// The name of its spec's file.
    pub file: String,
    /// How many decisions it has, with those of the functions that it calls.
    pub decisions: usize,
    /// The spec.
    #[serde(skip)]
    pub text: String,
}

/// Code that could not be read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Refused {
    /// The function, unless it is a whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// Where it is.
    pub place: String,
    /// What stood in the way.
    pub reason: String,
}
