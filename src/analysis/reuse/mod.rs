//! Compares two versions: their edits, where their results differ, how reusable the old one's tests
//! are, and which old subdomains to split.

mod carving;
mod classes;
mod differences;
pub(crate) mod domain;
mod edits;
mod incidence;
mod matrix;
mod obligations;
mod paths;
mod weights;

pub(crate) use carving::{Part, Refinement};
pub use classes::TestClass;
pub(crate) use classes::classify;
pub(crate) use differences::{Difference, Pair, results_differ};
pub(crate) use edits::{EditGroup, Edits, Effect, edit_id};
pub(crate) use incidence::Incidence;
pub(crate) use matrix::{Chance, Matrix};
pub(crate) use paths::Overlap;
pub(crate) use weights::Weights;
