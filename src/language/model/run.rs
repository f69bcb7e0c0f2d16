//! The observer of a run, and the run's outcome.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Decision, DecisionId, ExprId, Fault, FunctionId, Stmt, Value};
use crate::diagnostic::Span;

/// A condition's value in one evaluation of its decision, or that short-circuiting skipped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Seen {
    True,
    False,
    SkippedTrue,
    SkippedFalse,
    /// Skipped, and it would have faulted or raised an error.
    Undefined,
    /// Skipped, and the observer did not ask for its value.
    Skipped,
}

/// The conditions of one evaluation of a decision. Most fit inline, with no allocation.
pub(crate) type Conditions = SmallVec<[Seen; 16]>;

impl Seen {
    pub fn of(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }

    pub fn skipped(value: Option<bool>) -> Self {
        value.map_or(
            Self::Undefined,
            |value| if value { Self::SkippedTrue } else { Self::SkippedFalse },
        )
    }

    pub fn evaluated(self) -> Option<bool> {
        match self {
            Self::True => Some(true),
            Self::False => Some(false),
            _ => None,
        }
    }

    /// The same, but a skipped condition's value is forgotten.
    pub fn without_skipped_value(self) -> Self {
        self.evaluated().map_or(Self::Skipped, Self::of)
    }

    /// Its value, skipped or not.
    pub fn value(self) -> Option<bool> {
        match self {
            Self::True | Self::SkippedTrue => Some(true),
            Self::False | Self::SkippedFalse => Some(false),
            Self::Undefined | Self::Skipped => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step<'a> {
    Statement(&'a Stmt),
    Condition(ExprId),
    /// The side of a `?:` that was chosen, or a global's start value.
    Value(ExprId),
}

/// Watches a run. `()` watches nothing.
pub(crate) trait Observer<'a> {
    fn wants_skipped(&self, _decision: &Decision) -> bool {
        false
    }

    /// Called after a decision is evaluated, so nested decisions are reported first.
    fn decided(&mut self, _decision: DecisionId, _conditions: &[Seen], _outcome: bool) {}

    fn stepped(&mut self, _function: FunctionId, _step: Step<'a>) {}
}

impl Observer<'_> for () {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Nothing,
    Value(Value),
    Error(Arc<str>),
    Fault(Fault, Span),
}

/// A version's result. A fault has no outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub end: End,
    pub outputs: Vec<Value>,
}

impl Outcome {
    pub fn is_fault(&self) -> bool {
        matches!(self.end, End::Fault(..))
    }

    /// Whether a loop's bound or an `unknown` stopped the run, so that its true result is not known.
    pub fn is_past_bound(&self) -> bool {
        matches!(&self.end, End::Fault(fault, _) if fault.is_limit())
    }
}
