//! The results, as plain data.
//!
//! The public fields hold the answer. Serialising a report also gives the details: every field
//! that its command prints with `--format json`, except `format`.

mod amount;
mod analysis;
mod cells;
mod check;
mod combinations;
mod compare;
mod coverage;
mod diff;
mod edits;
mod evidence;
mod failing;
mod goals;
mod history;
mod import;
mod labels;
mod mutants;
pub(crate) mod page;
mod partition;
pub(crate) mod plan;
mod refine;
mod releases;
mod replay;
mod reuse;
mod suite;
mod values;

pub use amount::Amount;
pub use analysis::AnalysisReport;
pub use cells::CellsReport;
pub use check::{CheckReport, FaultFound};
pub use combinations::{Combination, Combinations, NamedChoice};
pub use compare::{ChangeCause, ChangedFunction, CompareReport, SuiteImpact};
pub use coverage::CoverageReport;
pub use diff::{ClassedTest, DiffReport, DiffVerdict, ResultDifference};
pub use edits::{Edit, EditExample, EditStatus};
pub use evidence::{
    Evidence, Justification, JustificationStatus, Requirement, Requirements, Traced,
};
pub use failing::Failing;
pub use goals::{GoalResult, GoalStatus, Goals};
pub use history::HistoryReport;
pub use import::{ImportReport, ImportedFunction, Refused};
pub use labels::Place;
pub use mutants::{Mutant, MutantExample, MutantStatus, Mutants};
pub use page::Page;
pub use partition::{PartitionReport, Subdomain, VersionPartition};
pub use plan::{PlanReport, PlannedTest, WorkerPlan};
pub use refine::{Impact, RefineReport};
pub use releases::{DomainChange, DomainPart, ReleasePair};
pub use replay::ReplayReport;
pub use reuse::{MatrixEntry, PairReuse, ReuseReport, ReuseSource, ReuseTarget};
pub use suite::{Notice, NoticeKind, SuiteReport, TestCase};
pub use values::{Datum, RunResult, Values};

pub use crate::analysis::mutation::Kill;
pub use crate::analysis::reuse::TestClass;
pub use crate::language::model::{EditKind, InterfaceChange, InterfaceChangeKind, MutantKind};
pub use crate::plan::PlanStatus;

pub(crate) use cells::{CategorySummary, ChoiceSummary};
pub(crate) use check::{CutFound, VersionCheck};
pub(crate) use coverage::SubdomainCoverage;
pub(crate) use history::TestHistory;
pub(crate) use labels::CriterionUsed;
pub(crate) use plan::{PlanBaseline, PlanCoverage, PlanEdits};
pub(crate) use refine::{PartitionSummary, RefinedSubdomain};
pub(crate) use replay::ReplayResult;
pub(crate) use values::{FEW_INPUTS, Scalar};

/// The share of `part` in `whole`, or 0 if `whole` is 0.
pub(crate) fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}
