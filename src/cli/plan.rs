//! `pdt plan`.

use std::path::PathBuf;

use clap::Args;

use super::emit::EmitFlags;
use super::planner::PlanFlags;
use super::spec::{CriterionFlags, EarlierFlag};
use super::{Context, Status};
use crate::diagnostic::{Diagnostic, Result};

/// Choose the tests that are worth the most within a budget
#[derive(Args)]
#[command(mut_arg("budget", |budget| budget.required_unless_present("workers")))]
#[command(mut_arg("earlier", |old| old.requires("spec")))]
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
    releases: EarlierFlag,
    #[command(flatten)]
    planner: PlanFlags,
    #[command(flatten)]
    emit: EmitFlags,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Plan {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = self.spec.as_ref().map(|path| self.releases.load(context, path)).transpose()?;
        let suite = context.suite_if_given(self.tests.as_deref())?;
        let (plan, is_complete, selections) = self.planner.with_adjusted_planner(
            context,
            |it| self.emit.adjusted(it),
            |planner| {
                let missing = || Diagnostic::error("a plan needs a budget").help("pass `--budget`");
                let planner = planner.ok_or_else(missing)?;
                let (plan, is_complete) = match spec.as_ref().zip(suite.as_ref()) {
                    Some((spec, suite)) => {
                        let version = spec.version_or_last(self.target.as_deref())?;
                        context.ask(spec, self.criterion.options(context), |analysis| {
                            let plan =
                                analysis.plan(version, self.since.as_deref(), suite, planner)?;
                            Ok((plan, analysis.is_complete()))
                        })?
                    }
                    None => (planner.plan(suite.as_ref())?, true),
                };
                let selections = self.emit.selections(context, &plan, planner)?;
                Ok((plan, is_complete, selections))
            },
        )?;
        self.emit.write(context, &plan, &selections)?;
        Ok(Status::of(is_complete))
    }
}
