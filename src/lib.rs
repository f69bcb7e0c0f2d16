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
//! | [`Spec`], [`Suite`] | a checked spec, and a suite's file |
//! | [`Analysis`], [`Options`], [`Criterion`], [`Flavour`] | questions about a spec |
//! | [`plan()`], [`PlanOptions`], [`Method`], [`Worth`] | what to run |
//! | [`HistoryOptions`], [`VersionOrder`] | how to read past runs |
//! | [`Budget`], [`Cost`], [`CostUnit`] | amounts of time, parsed from text |
//! | [`report`] | the results; [`report::SuiteReport::to_csv`] writes a suite |
//! | [`Error`], [`Diagnostic`] | bad input, and warnings |
//!
//! These keep working in later releases, which may add items, fields and variants. The wording of
//! messages and reasons may change. Of other crates, only serde's `Serialize` is part of the
//! surface. All else that `pdt` does is reached through the command.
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

mod cells;
mod check;
mod cli;
mod coverage;
mod diagnostic;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod job;
mod library;
mod model;
mod number;
mod partition;
mod plan;
mod progress;
pub mod report;
mod reuse;
mod solver;
mod suite;
mod symbolic;
mod syntax;

// For the binary alone, and no part of the surface.
#[doc(hidden)]
pub use cli::run;
pub use coverage::Criterion;
pub use diagnostic::{Diagnostic, Error};
pub use formats::history::{HistoryOptions, VersionOrder};
pub use job::{Options, PlanOptions};
pub use library::{Analysis, Spec, Suite, plan};
pub use model::Flavour;
pub use plan::{Budget, Cost, CostUnit, Method, Worth};

/// Runs one level of a recursion whose depth the input decides, on a stack that grows as needed.
fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, level)
}
