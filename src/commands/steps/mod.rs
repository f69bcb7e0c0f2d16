//! The steps that several commands share.

mod combining;
pub(crate) mod curve;
pub(crate) mod cuts;
pub(crate) mod edits;
mod evidence;
mod failing;
mod goals;
mod justifications;
pub(crate) mod mutants;
pub(crate) mod partitions;
mod releases;
mod requirements;
pub(crate) mod reusing;
pub(crate) mod suites;
mod targets;
