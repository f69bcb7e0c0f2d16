//! Each command, as one function from typed inputs to a report. The library is this module.

mod analysis;
mod analyze;
mod cells;
mod check;
mod compare;
mod coverage;
mod diff;
mod export;
mod generate;
mod history;
mod import;
mod loading;
mod options;
mod partition;
mod plan;
mod refine;
mod report;
mod reuse;
mod selection;
mod steps;

pub use crate::import::models::ModelFormat;
pub use analysis::Analysis;
pub use compare::{CompareOptions, compare};
pub use export::{ExportOptions, Language, export};
pub use history::ReplayOptions;
pub(crate) use import::model_from_text;
pub use import::{ImportOptions, import, import_all, import_model};
pub use loading::{Generated, History, Spec, Suite};
pub(crate) use options::within;
pub use options::{Notation, Options};
pub use plan::{PlanOptions, Planner, plan};

/// The versions of pdt and of the Z3 in use.
pub(crate) fn version() -> String {
    format!("{} (Z3 {})", env!("CARGO_PKG_VERSION"), crate::analysis::solver::z3_version())
}
