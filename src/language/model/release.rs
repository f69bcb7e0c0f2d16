//! An earlier release, whose spec is another file, as it is held beside the later one.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Predicate, Program, Spec, Value};

/// What sets the version of an earlier release apart.
#[derive(Debug)]
pub(crate) struct Release {
    pub admission: Admission,
    /// The positions of the outputs that it does not have. They take no part in comparisons.
    pub lacks: Vec<usize>,
}

/// A release's domain, as tests on the inputs of another release.
#[derive(Debug)]
pub(crate) struct Admission {
    pub program: Program,
    pub tests: Vec<Predicate>,
}

impl Admission {
    /// The first test that the inputs fail.
    pub fn broken(&self, inputs: &[Value]) -> Option<&Predicate> {
        let holds =
            |it: &Predicate| self.program.value_of(it.expr, inputs).is_ok_and(|it| it.is_true());
        self.tests.iter().find(|test| !holds(test))
    }
}

/// The releases that a spec was joined from.
#[derive(Debug)]
pub(crate) struct Earlier {
    /// Oldest first, each with the name that it goes by, and the spec's own last.
    pub all: Vec<(String, Arc<Spec>)>,
    /// The position of the one whose version the spec holds.
    pub old: usize,
    pub inputs: Vec<InterfaceChange>,
    pub outputs: Vec<InterfaceChange>,
}

/// How an input, an output or a choice differs between two releases.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct InterfaceChange {
    /// Its name; for a choice, such as `size: large`.
    pub name: String,
    /// How it changed.
    pub change: InterfaceChangeKind,
    /// Its old name, type or condition. Empty if it is new.
    pub old: String,
    /// Its new one. Empty if it was removed.
    pub new: String,
}

/// A kind of change to an input, an output or a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InterfaceChangeKind {
    /// Only the new release has it.
    Added,
    /// Only the old release has it.
    Removed,
    /// It has another name.
    Renamed,
    /// It has another type.
    Retyped,
    /// A choice has another condition.
    Redefined,
}
