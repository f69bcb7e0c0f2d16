//! From the text of a spec to a checked model, and the evaluator that runs it.

pub(crate) mod check;
pub(crate) mod model;
pub(crate) mod syntax;
