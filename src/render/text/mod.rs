//! Each report as a [`Document`](super::document::Document) for readers, and as one CSV table.

mod analysis;
mod cells;
mod check;
pub(crate) mod combinations;
mod compare;
mod coverage;
mod diff;
mod edits;
pub(crate) mod evidence;
mod failing;
mod goals;
pub(crate) mod grid;
mod history;
mod import;
pub(crate) mod input_columns;
mod labels;
mod mutants;
mod partition;
mod plan;
mod refine;
pub(crate) mod releases;
mod replay;
mod reuse;
pub(crate) mod suite;
mod values;
