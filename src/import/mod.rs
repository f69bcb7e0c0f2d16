//! From other languages to the text of a spec.

pub(crate) mod c;
pub(crate) mod preprocessor;
