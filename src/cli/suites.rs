//! `pdt generate` and `pdt coverage`.

use std::path::PathBuf;

use clap::Args;

use super::spec::{CriterionFlags, EvidenceFlags, StrengthFlag, SuiteFlags, VersionArguments};
use super::{Context, Status};
use crate::commands::Options;
use crate::diagnostic::{Diagnostic, Result};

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
        let suite = context.suite_to_extend(self.suite.tests.as_deref())?;
        let options = self.suite.options(context);
        let report = context.ask(&spec, options, |analysis| {
            self.suite.evidence.apply(context, analysis)?;
            analysis.generate(version, suite.as_ref())
        })?;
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
    /// Exit with 1 if a test fails or a justification is stale, or if less than this percentage is
    /// covered of the goals that are neither proved infeasible nor justified
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
    #[command(flatten)]
    combining: StrengthFlag,
    #[command(flatten)]
    evidence: EvidenceFlags,
    #[command(flatten)]
    criterion: CriterionFlags,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("write a percentage from 0 to 100")
}

impl Coverage {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.subject.spec)?;
        let version = self.subject.version(&spec)?;
        let (suite, options) = (
            context.suite(&self.tests)?,
            Options {
                strength: self.combining.strength,
                mutants: self.evidence.mutants,
                ..self.criterion.options(context)
            },
        );
        let report = context.ask(&spec, options, |analysis| {
            self.evidence.apply(context, analysis)?;
            analysis.coverage(version, &suite)
        })?;
        context.emit(&report)?;
        let unmet = self.fail_under.and_then(|percent| report.gate_failure(percent));
        unmet.iter().for_each(|message| context.warn(&Diagnostic::warning(message)));
        Ok(Status::of(report.complete).with_finding(unmet.is_some()))
    }
}
