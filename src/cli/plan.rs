//! `pdt plan`.

use std::path::PathBuf;

use clap::Args;

use super::emit::EmitFlags;
use super::planner::PlanFlags;
use super::spec::CriterionFlags;
use super::{Context, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::formats::suite::Suite;
use crate::job::{Offer, TypedSuite};

/// Choose the tests that are worth the most within a budget
#[derive(Args)]
#[command(mut_arg("budget", |budget| budget.required(true)))]
#[command(after_help = "Examples:
  pdt plan --history specs/table1.history.csv --budget 30
  pdt plan --tests suite.csv --history runs.csv --next --budget 22%
  pdt plan --history reports/*.xml --next --worth risk --budget 10m --emit pytest -o chosen.txt")]
pub(super) struct Plan {
    /// The suite to choose from [default: the tests in the history]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Put this spec first: show as many of its edits, and then reach as many subdomains or goals,
    /// as the budget allows
    #[arg(long, value_name = "FILE", requires = "tests")]
    spec: Option<PathBuf>,
    /// The version to cover [default: the last]
    #[arg(long = "for", value_name = "VERSION", requires = "spec")]
    target: Option<String>,
    /// Show the edits since this version [default: the one before]
    #[arg(long, value_name = "VERSION", requires = "spec")]
    since: Option<String>,
    #[command(flatten)]
    planner: PlanFlags,
    #[command(flatten)]
    emit: EmitFlags,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Plan {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if let Some((spec, tests)) = self.spec.as_ref().zip(self.tests.as_ref()) {
            let spec = context.spec(spec)?;
            let version = spec.find_version(self.target.as_deref())?;
            // The planner has its own, stricter word on the suite's columns.
            let cases = Cases::read(&spec, &context.read(tests)?)?;
            context.warn_of_all(cases.unused_columns().as_slice());
            let since =
                self.since.as_deref().map(|name| spec.find_version(Some(name))).transpose()?;
            let since = since.or(version.checked_sub(1));
            let suite = TypedSuite::of(Some(&cases))?;
            let (offer, complete) = context.job(&spec, self.criterion.options(context), |job| {
                let offer = job.offer(version, since, &suite)?;
                let doubts = job.doubts();
                job.warnings.extend(doubts.into_iter().map(Diagnostic::warning));
                Ok((offer, job.is_complete()))
            })?;
            self.answer(context, &offer)?;
            return Ok(Status::of(complete));
        }
        let suite = self.tests.as_ref().map(|path| Suite::read(&context.read(path)?, &[]));
        self.answer(context, &Offer { file: suite.transpose()?.as_ref(), ..Offer::default() })?;
        Ok(Status::Done)
    }

    fn answer(&self, context: &Context, offer: &Offer) -> Result<()> {
        let (report, history) = self.planner.plan(context, offer)?;
        self.emit.write(context, &report, history.as_ref())
    }
}
