//! Partition analysis for regression testing.

mod cells;
mod check;
mod cli;
mod coverage;
mod diagnostic;
mod formats;
mod model;
mod partition;
mod plan;
mod progress;
mod report;
mod reuse;
mod solver;
mod suite;
mod symbolic;
mod syntax;

#[doc(hidden)]
pub use cli::run;
pub use diagnostic::{Diagnostic, Error};
pub use model::Flavour;
pub use plan::PlanStatus;
pub use report::Amount;
pub use report::plan::{
    PlanBaseline, PlanCoverage, PlanExtension, PlanReport, PlannedTest, Prerequisite,
};

/// Runs one level of a recursion whose depth the input decides, on a stack that grows as needed.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
