//! `pdt history`, and the flags that say how to read a history.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Context, Status};
use crate::commands::History;
use crate::diagnostic::Result;
use crate::files::history::{HistoryOptions, VersionOrder};
use crate::plan::CostUnit;

/// Show a history as it is understood: tests, versions, failures and the columns chosen
#[derive(Args)]
#[command(after_help = "Examples:
  pdt history specs/table1.history.csv
  pdt history reports/*.xml --cost-unit s")]
pub(super) struct ShowHistory {
    /// Past runs, oldest first: matrices, logs, or a JUnit file or folder for each version
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: HistoryFlags,
}

impl ShowHistory {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let history = self.reading.read(context, &self.files)?;
        context.warn_of_all(history.warnings());
        context.emit(&history.describe()?)?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading a history")]
pub(super) struct HistoryFlags {
    /// The unit of bare costs, durations and budgets, and of the result: ns, us, ms, s, min, h or d
    #[arg(long, value_name = "UNIT", value_parser = CostUnit::parse)]
    cost_unit: Option<CostUnit>,
    /// The verdict that means a failure, such as 0 or 1; repeat the flag for several
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    failed: Vec<String>,
    /// The column that names the test
    #[arg(long, value_name = "NAME")]
    test_column: Option<String>,
    /// The column of a log that names the version
    #[arg(long, value_name = "NAME")]
    version_column: Option<String>,
    /// The column of a log that holds the verdict
    #[arg(long, value_name = "NAME")]
    verdict_column: Option<String>,
    /// The column that holds the duration
    #[arg(long, value_name = "NAME")]
    duration_column: Option<String>,
    /// A table of `version,path`: the files that each version of the history changed
    #[arg(long, value_name = "FILE")]
    changes: Option<PathBuf>,
    /// The order of the versions, where the files leave it in doubt
    #[arg(long)]
    order: Option<OrderName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum OrderName {
    OldestFirst,
    NewestFirst,
    Numbers,
    DayFirst,
    MonthFirst,
}

impl HistoryFlags {
    pub fn options(&self) -> HistoryOptions {
        HistoryOptions {
            test_column: self.test_column.clone(),
            version_column: self.version_column.clone(),
            verdict_column: self.verdict_column.clone(),
            duration_column: self.duration_column.clone(),
            failed: self.failed.clone(),
            order: self.order.map(|name| match name {
                OrderName::OldestFirst => VersionOrder::OldestFirst,
                OrderName::NewestFirst => VersionOrder::NewestFirst,
                OrderName::Numbers => VersionOrder::Numbers,
                OrderName::DayFirst => VersionOrder::DayFirst,
                OrderName::MonthFirst => VersionOrder::MonthFirst,
            }),
            unit: self.cost_unit.clone().unwrap_or_else(CostUnit::minutes),
        }
    }

    /// The history in `paths`, oldest first.
    pub fn read(&self, context: &Context, paths: &[PathBuf]) -> Result<History> {
        let history = History::load_with(paths, &self.options(), &|path| context.read(path))?;
        self.changes.iter().try_fold(history, |it, path| it.with_changes(&context.suite(path)?))
    }
}
