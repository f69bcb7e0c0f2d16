//! The results, as plain data.
//!
//! The public fields hold the answer. Serialising a report also gives the details: every field
//! that its command prints with `--format json`, except `format`.

mod amount;
mod analysis;
mod cells;
mod check;
mod coverage;
mod diff;
pub(crate) mod document;
mod edits;
mod failing;
mod goals;
mod grid;
mod history;
pub(crate) mod html;
mod input_columns;
mod labels;
mod markdown;
mod partition;
pub(crate) mod plan;
mod refine;
mod render;
mod replay;
mod reuse;
mod shares;
mod suite;
mod terminal;
mod values;
mod wrap;

pub use amount::Amount;
pub use cells::CellsReport;
pub use check::{CheckReport, FaultFound};
pub use coverage::CoverageReport;
pub use diff::{ClassedTest, DiffReport, DiffVerdict, ResultDifference};
pub use edits::{Edit, EditExample, EditStatus};
pub use failing::Failing;
pub use goals::{GoalResult, GoalStatus, Goals};
pub use labels::Place;
pub use partition::{PartitionReport, Subdomain, VersionPartition};
pub use plan::{PlanReport, PlannedTest, WorkerPlan};
pub use refine::{Impact, RefineReport};
pub use reuse::{MatrixEntry, PairReuse, ReuseReport, ReuseSource, ReuseTarget};
pub use suite::{Notice, NoticeKind, SuiteReport, TestCase};
pub use values::{Datum, RunResult, Values};

pub use crate::model::EditKind;
pub use crate::plan::PlanStatus;
pub use crate::reuse::TestClass;

pub(crate) use analysis::AnalysisReport;
pub(crate) use cells::{CategorySummary, ChoiceSummary};
pub(crate) use check::{CutFound, VersionCheck};
pub(crate) use coverage::SubdomainCoverage;
pub(crate) use grid::MAX_NAMED_PATHS;
pub(crate) use history::HistoryReport;
pub(crate) use labels::CriterionUsed;
pub(crate) use markdown::markdown;
pub(crate) use plan::PlanBaseline;
pub(crate) use refine::{PartitionSummary, RefinedSubdomain};
pub(crate) use render::{json, schema};
pub(crate) use replay::ReplayReport;
pub(crate) use shares::share;
pub(crate) use terminal::{Screen, terminal};
pub(crate) use wrap::wrap;

use crate::diagnostic::some_of;
