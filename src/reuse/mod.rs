//! Two versions side by side: how far the old one's tests serve the new, what to split and add, and
//! where the results differ.

mod classes;
mod differences;
mod matrix;
mod overlap;
mod refinement;
mod revealing;
mod simulation;

pub use classes::TestClass;
pub(crate) use classes::classify;
pub(crate) use differences::Pair;
pub(crate) use matrix::{Chance, Matrix};
pub(crate) use overlap::Overlap;
pub(crate) use refinement::refine;
pub(crate) use simulation::simulate;
