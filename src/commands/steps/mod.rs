//! The steps that several commands share.

mod combining;
pub(crate) mod curve;
pub(crate) mod cuts;
pub(crate) mod edits;
mod failing;
mod goals;
pub(crate) mod partitions;
mod releases;
pub(crate) mod reusing;
pub(crate) mod suites;
mod targets;
