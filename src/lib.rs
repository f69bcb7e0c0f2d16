//! Partition analysis for regression testing.
//!
//! A [`Spec`] describes a program's inputs, their categories and the decisions of each version. An
//! [`Analysis`] of it answers with the plain data in [`report`].
//!
//! ```
//! let spec = pdt::Spec::parse(
//!     "loan.pdt",
//!     "input score: int
//!      version v1 { if score >= 620 { return true } return false }
//!      version v2 { if score >= 640 { return true } return false }",
//! )?;
//! let mut analysis = spec.analysis(pdt::Options::default())?;
//! let diff = analysis.diff("v1", "v2", None)?;
//! assert_eq!(diff.verdict, pdt::report::DiffVerdict::Different);
//! assert_eq!(diff.differences[0].inputs.to_string(), "score=620");
//! # Ok::<(), pdt::Error>(())
//! ```
//!
//! # The surface
//!
//! | Items | Job |
//! |---|---|
//! | [`Spec`], [`Suite`] | a checked spec, and a suite's file; also `init` and `fmt` |
//! | [`Analysis`], [`Options`], [`Criterion`], [`Flavour`], [`Notation`], [`Strength`] | the commands about a spec, as methods |
//! | [`plan()`], [`Planner`], [`PlanOptions`], [`Method`], [`Worth`], [`Runner`] | what to run |
//! | [`History`], [`HistoryOptions`], [`VersionOrder`], [`ReplayOptions`] | past runs: `history` and `replay` |
//! | [`compare()`], [`CompareOptions`] | two trees of C, function by function |
//! | [`import()`], [`import_all`], [`import_model`], [`ModelFormat`], [`ImportOptions`], [`export()`], [`ExportOptions`], [`Language`], [`Generated`] | code in, and test code out |
//! | [`Budget`], [`Cost`], [`CostUnit`] | amounts of time, parsed from text |
//! | [`report`] | the results; [`report::SuiteReport::to_csv`] writes a suite |
//! | [`Error`], [`Diagnostic`], [`Position`] | bad input, and warnings |
//!
//! These keep working in later releases, which may add items, fields and variants. The wording of
//! messages and reasons may change. Of other crates, only serde's `Serialize` is part of the
//! surface.
//!
//! # Linking
//!
//! The build puts Z3 in a folder of its own, and a program that uses this crate must be told where.
//! Give it this `build.rs`:
//!
//! ```no_run
//! fn main() {
//!     if let Ok(folder) = std::env::var("DEP_PDT_Z3_LIB_DIR") {
//!         println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
//!     }
//! }
//! ```
#![allow(clippy::needless_doctest_main)]
#![warn(unnameable_types, clippy::exhaustive_enums, clippy::exhaustive_structs)]

mod analysis;
mod calendar;
mod cli;
mod commands;
mod diagnostic;
mod export;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod import;
mod language;
mod number;
mod plan;
mod progress;
mod render;
pub mod report;

// For the binary alone, and no part of the surface.
#[doc(hidden)]
pub use cli::run;

pub use analysis::combinations::Strength;
pub use analysis::coverage::Criterion;
pub use commands::{
    Analysis, CompareOptions, ExportOptions, Generated, History, ImportOptions, Language,
    ModelFormat, Notation, Options, PlanOptions, Planner, ReplayOptions, Spec, Suite, compare,
    export, import, import_all, import_model, plan,
};
pub use diagnostic::{Diagnostic, Error, Position};
pub use export::selection::Runner;
pub use files::history::{HistoryOptions, VersionOrder};
pub use language::model::Flavour;
pub use plan::{Budget, Cost, CostUnit, Method, Worth};

/// Runs one level of a recursion whose depth the input decides, on a stack that grows as needed.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
