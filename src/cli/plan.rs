//! `pdt plan`.

use std::path::PathBuf;

use clap::Args;

use super::planner::PlanFlags;
use super::{Context, Status};
use crate::diagnostic::Result;
use crate::formats::suite::Suite;

/// Choose the tests that are worth the most within a budget
#[derive(Args)]
#[command(mut_arg("budget", |budget| budget.required(true)))]
#[command(after_help = "Examples:
  pdt plan --history specs/table1.history.csv --budget 30
  pdt plan --tests suite.csv --history runs.csv --next --budget 22%")]
pub(super) struct Plan {
    /// The suite to choose from [default: the tests in the history]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    planner: PlanFlags,
}

impl Plan {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let suite = self.tests.as_ref().map(|path| Suite::read(&context.read(path)?, &[]));
        let report = self.planner.plan(context, suite.transpose()?.as_ref(), None)?;
        context.emit(&report)?;
        Ok(Status::Done)
    }
}
