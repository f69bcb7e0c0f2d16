//! Text for other tools: a suite as test code, and a plan as a test runner's selection.

pub(crate) mod code;
pub(crate) mod selection;
