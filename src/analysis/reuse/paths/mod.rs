//! Reuse between two partitions by whole paths.

mod overlap;
mod refinement;
mod revealing;
mod simulation;

pub(crate) use overlap::Overlap;
