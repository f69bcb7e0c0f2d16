//! `pdt generate` and `pdt coverage`.

use std::path::PathBuf;

use clap::Args;

use super::spec::{CriterionFlags, SuiteFlags, VersionArguments};
use super::{Context, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Number, parse_number, show_number};

/// Write a suite that reaches every subdomain, or with --minimal just meets every goal
#[derive(Args)]
#[command(after_help = "Examples:
  pdt generate specs/focal_length.pdt V0 -o suite.csv
  pdt generate specs/focal_length.pdt V1 --criterion mcdc --minimal --boundary")]
pub(super) struct Generate {
    #[command(flatten)]
    subject: VersionArguments,
    #[command(flatten)]
    suite: SuiteFlags,
}

impl Generate {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.subject.spec)?;
        let version = self.subject.version(&spec)?;
        let given = context.cases_to_extend(&spec, self.suite.tests.as_deref())?;
        let (report, _) = context
            .job(&spec, self.suite.options(context), |job| job.generate(version, given.as_ref()))?;
        context.emit_with_suite(&report, &report)?;
        Ok(Status::of(report.complete))
    }
}

/// Show what a suite covers, what it misses, and what no test can cover
#[derive(Args)]
#[command(after_help = "Example:
  pdt coverage specs/focal_length.pdt V1 --tests specs/focal_length.csv --fail-under 90")]
pub(super) struct Coverage {
    #[command(flatten)]
    subject: VersionArguments,
    /// The suite
    #[arg(long, value_name = "FILE")]
    tests: PathBuf,
    /// Exit with 1 if a test fails, or if less than this percentage of the goals not proved
    /// infeasible is covered
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<Number>,
    #[command(flatten)]
    criterion: CriterionFlags,
}

fn percentage(text: &str) -> Result<Number, &'static str> {
    let number = parse_number(text.strip_suffix('%').unwrap_or(text));
    number
        .filter(|number| (Number::ZERO..=100.into()).contains(number))
        .ok_or("write a percentage from 0 to 100")
}

impl Coverage {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.subject.spec)?;
        let version = self.subject.version(&spec)?;
        let given = context.cases(&spec, &self.tests)?;
        let report = context
            .job(&spec, self.criterion.options(context), |job| job.coverage(version, &given))?;
        context.emit(&report)?;
        let goals = &report.goals;
        let shortfall = |least: &Number| {
            let feasible = goals.total - goals.infeasible;
            if !report.failing.is_empty() {
                return Some("the gate fails, because tests do".to_owned());
            }
            if feasible == 0 && !least.is_zero() {
                return Some("the gate fails, because there is no goal to cover".to_owned());
            }
            (Number::from(goals.covered * 100) < least * Number::from(feasible))
                .then(|| format!("coverage is under {}%", show_number(least, 0)))
        };
        let unmet = self.fail_under.as_ref().and_then(shortfall);
        unmet.iter().for_each(|message| context.warn(&Diagnostic::warning(message)));
        Ok(Status::of(report.complete).with_finding(unmet.is_some()))
    }
}
