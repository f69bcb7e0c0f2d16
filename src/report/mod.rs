//! Plain result data, and its forms: terminal text, JSON, CSV and Markdown.

mod amount;
mod cells;
mod check;
mod diff;
pub(crate) mod document;
mod goals;
mod history;
pub(crate) mod html;
mod labels;
mod markdown;
mod partition;
pub(crate) mod plan;
mod refine;
mod render;
mod replay;
mod reuse;
mod suite;
mod terminal;
mod usual;
mod values;
mod wrap;

pub use amount::Amount;
pub use cells::{CategorySummary, CellsReport, ChoiceSummary};
pub use check::{CheckReport, CutFound, FaultFound, VersionCheck};
pub use diff::{ClassedTest, DiffReport, DiffVerdict, ResultDifference};
pub use goals::{CoverageReport, GoalResult, GoalStatus, Goals, SubdomainCoverage};
pub use history::{HistoryReport, TestHistory};
pub use labels::{CriterionUsed, Place};
pub(crate) use markdown::markdown;
pub use partition::{PartitionReport, Subdomain, VersionPartition};
pub use plan::{
    PlanBaseline, PlanCoverage, PlanExtension, PlanReport, PlannedTest, Prerequisite, WorkerPlan,
};
pub use refine::{AnalysisReport, Impact, PartitionSummary, RefineReport, RefinedSubdomain};
pub(crate) use render::{csv, json, schema};
pub use replay::{ReplayReport, ReplayResult};
pub use reuse::{MatrixEntry, PairReuse, ReuseReport, ReuseTarget};
pub use suite::{Notice, NoticeKind, SuiteReport, TestCase};
pub(crate) use terminal::{Screen, terminal};
pub(crate) use values::share;
pub use values::{Datum, RunResult, Values};
pub(crate) use wrap::wrap;

pub use crate::plan::{Form as HistoryForm, PlanStatus, Reading as HistoryFile, ReplayMethod};
pub use crate::reuse::TestClass;

/// The first few of `names`, and how many more there are.
fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>, shown: usize) -> String {
    let hidden = names.len().saturating_sub(shown);
    let listed = names.take(shown).collect::<Vec<_>>().join(", ");
    if hidden == 0 { listed } else { format!("{listed} and {hidden} more") }
}

fn note_if_incomplete(document: &mut document::Document, complete: bool) {
    if !complete {
        document.text(
            "This is incomplete: the solver gave up on some questions, so there may be more than is \
             shown, and figures may be off. Give the inputs ranges, or raise `--timeout`.",
        );
    }
}
