//! `pdt analyze`, `pdt reuse`, `pdt refine` and `pdt diff`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::flags::Format;
use super::planner::PlanFlags;
use super::spec::{CriterionFlags, PairArguments, ProfileFlag, SuiteFlags};
use super::{Context, Status};
use crate::commands::{Options, Spec};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::DiffVerdict;

/// Do the whole job: what changed, what can be reused, what to add, and what to run
#[derive(Args)]
#[command(after_help = "Examples:
  pdt analyze specs/focal_length.pdt V0 V1 --budget 12
  pdt analyze specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv -o refined.csv")]
pub(super) struct Analyze {
    #[command(flatten)]
    subject: PairArguments,
    #[command(flatten)]
    profile: ProfileFlag,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    planner: PlanFlags,
}

impl Analyze {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = self.subject.load(context)?;
        let (old, new) = self.subject.pair_or_lone(&spec)?;
        let suite = context.suite_to_extend(self.suite.tests.as_deref())?;
        let profile = self.profile.read(context)?;
        let report = self.planner.with_planner(context, |planner| {
            context.ask(&spec, self.suite.options(context), |analysis| {
                profile.iter().try_for_each(|rows| analysis.use_profile(rows))?;
                self.suite.evidence.apply(context, analysis)?;
                analysis.analyze(old.unwrap_or(new), new, suite.as_ref(), planner)
            })
        })?;
        context.emit_with_suite(&report, &report.refine.suite)?;
        Ok(Status::of(
            report.refine.suite.complete && report.diff.verdict != DiffVerdict::Undecided,
        ))
    }
}

/// Show how far one version's tests serve another; with no versions named, between all of them
#[derive(Args)]
#[command(after_help = "Examples:
  pdt reuse specs/focal_length.pdt
  pdt reuse specs/focal_length.pdt V0 V1 --simulate 1000")]
#[command(mut_arg("old", |old| {
    old.help("The old version [default: every pair, or with --tests or --grid the last two]")
}))]
#[command(mut_arg("new", |new| new.help("The new version")))]
pub(super) struct Reuse {
    #[command(flatten)]
    subject: PairArguments,
    /// Also draw this many suites, run them, and count what they reach
    #[arg(long, value_name = "N")]
    simulate: Option<NonZeroUsize>,
    /// Also count how many tests of this suite are kept, changed and obsolete, and how many it
    /// needs
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Write the matrix as a table, with a row for each old subdomain and a column for each new one
    #[arg(long, conflicts_with = "tests")]
    grid: bool,
    #[command(flatten)]
    profile: ProfileFlag,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Reuse {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if self.criterion.minimal {
            let error =
                Diagnostic::error("reusability is about subdomains, and `--minimal` lists none");
            return Err(error
                .help("drop `--minimal`, or use `pdt refine --minimal` to see what a suite needs")
                .into());
        }
        if self.grid && !matches!(context.format(), Format::Table | Format::Csv) {
            let error = Diagnostic::error("the grid is always CSV or a workbook");
            return Err(error.help("drop `--format`, and give `-o` a .csv or .xlsx file").into());
        }
        let spec = self.subject.load(context)?;
        let named = self.subject.pair(&spec)?;
        let is_one_pair = self.subject.is_named()
            || self.tests.is_some()
            || self.grid
            || spec.has_earlier_release();
        let pairs = if is_one_pair { vec![named] } else { every_pair(&spec) };
        let suite = context.suite_if_given(self.tests.as_deref())?;
        let profile = self.profile.read(context)?;
        let simulate = self.simulate.map(NonZeroUsize::get);
        let options = Options { simulate, ..self.criterion.options(context) };
        let report = context.ask(&spec, options, |analysis| {
            profile.iter().try_for_each(|rows| analysis.use_profile(rows))?;
            analysis.reuse_each(&pairs, suite.as_ref())
        })?;
        match self.grid {
            true => context.emit_sheet(&report.pairs[0].grid()?)?,
            false => context.emit(&report)?,
        }
        Ok(Status::of(report.complete))
    }
}

fn every_pair(spec: &Spec) -> Vec<(&str, &str)> {
    let pairs = spec.versions().flat_map(|old| spec.versions().map(move |new| (old, new)));
    pairs.filter(|(old, new)| old != new).collect()
}

/// Split subdomains until reuse is 100%, and add the tests that the new version needs
#[derive(Args)]
#[command(after_help = "Example:
  pdt refine specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv -o refined.csv")]
pub(super) struct Refine {
    /// Update each expected value that was right for the old version, and is not for the new
    #[arg(long, requires = "tests")]
    accept: bool,
    #[command(flatten)]
    subject: PairArguments,
    #[command(flatten)]
    profile: ProfileFlag,
    #[command(flatten)]
    suite: SuiteFlags,
}

impl Refine {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = self.subject.load(context)?;
        let (old, new) = match self.suite.combining.strength.is_some()
            || self.suite.evidence.mutants
            || spec.versions().count() == 0
        {
            true => self.subject.pair_or_lone(&spec).map(|(old, new)| (old.unwrap_or(new), new))?,
            false => self.subject.pair(&spec)?,
        };
        let suite = context.suite_to_extend(self.suite.tests.as_deref())?;
        let profile = self.profile.read(context)?;
        let options = Options { accept: self.accept, ..self.suite.options(context) };
        let report = context.ask(&spec, options, |analysis| {
            profile.iter().try_for_each(|rows| analysis.use_profile(rows))?;
            self.suite.evidence.apply(context, analysis)?;
            analysis.refine(old, new, suite.as_ref())
        })?;
        context.emit_with_suite(&report, &report.suite)?;
        Ok(Status::of(report.suite.complete))
    }
}

/// List the edits between two versions, each with an input that shows it, or prove them the same
#[derive(Args)]
#[command(after_help = "Example:
  pdt diff specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv")]
pub(super) struct Diff {
    #[command(flatten)]
    subject: PairArguments,
    /// Also say what the change means for each test of this suite
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Diff {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = self.subject.load(context)?;
        let (old, new) = self.subject.pair(&spec)?;
        let suite = context.suite_if_given(self.tests.as_deref())?;
        let options = self.criterion.options(context);
        let report = context.ask(&spec, options, |it| it.diff(old, new, suite.as_ref()))?;
        context.emit(&report)?;
        let is_domain_decided = report.domain.is_none() || report.undecided_because.is_empty();
        let status = Status::of(report.verdict != DiffVerdict::Undecided && is_domain_decided);
        let has_other_domain = report.domain.is_some_and(|it| it.is_visible());
        Ok(status.with_finding(report.verdict == DiffVerdict::Different || has_other_domain))
    }
}
