//! `pdt analyze`, `pdt reuse`, `pdt refine` and `pdt diff`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::flags::Format;
use super::planner::PlanFlags;
use super::spec::{CriterionFlags, PairArguments, ProfileFlag, SuiteFlags};
use super::{Context, Status};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::Options;
use crate::report::DiffVerdict;
use crate::reuse::Pair;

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
        let spec = context.spec(&self.subject.spec)?;
        let pair = match self.subject.is_lone(&spec) {
            true => spec.find_version(None).map(|only| Pair { old: only, new: only })?,
            false => self.subject.pair(&spec)?,
        };
        let given = context.cases_to_extend(&spec, self.suite.tests.as_deref())?;
        let (mut report, offer) = context.job(&spec, self.suite.options(context), |job| {
            self.profile.apply(context, job)?;
            let (report, suite) = job.analyze(pair, given.as_ref())?;
            let offer =
                self.planner.has_budget().then(|| job.offer(pair.new, Some(pair.old), &suite));
            Ok((report, offer.transpose()?))
        })?;
        if let Some(offer) = offer {
            report.plan = Some(self.planner.plan(context, &offer)?.0);
        }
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
    /// Write the matrix as CSV, with a row for each old subdomain and a column for each new one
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
            let error = Diagnostic::error("the grid is always CSV");
            return Err(error.help("drop `--format`, and give `-o` a .csv file").into());
        }
        let spec = context.spec(&self.subject.spec)?;
        let named = self.subject.pair(&spec)?;
        let is_one_pair = self.subject.is_named() || self.tests.is_some() || self.grid;
        let pairs = if is_one_pair { vec![named] } else { every_pair(spec.versions.len()) };
        let given = context.cases_if_given(&spec, self.tests.as_deref())?;
        let simulations = self.simulate.map(NonZeroUsize::get);
        let report = context.job(&spec, self.criterion.options(context), |job| {
            self.profile.apply(context, job)?;
            job.reuse(&pairs, simulations, given.as_ref())
        })?;
        match self.grid {
            true => context.emit_text(&report.pairs[0].grid_csv()?)?,
            false => context.emit(&report)?,
        }
        Ok(Status::of(report.complete))
    }
}

fn every_pair(versions: usize) -> Vec<Pair> {
    let pairs = (0..versions).flat_map(|old| (0..versions).map(move |new| Pair { old, new }));
    pairs.filter(|pair| pair.old != pair.new).collect()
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
        let spec = context.spec(&self.subject.spec)?;
        let pair = self.subject.pair(&spec)?;
        let given = context.cases_to_extend(&spec, self.suite.tests.as_deref())?;
        let options = Options { accept: self.accept, ..self.suite.options(context) };
        let report = context.job(&spec, options, |job| {
            self.profile.apply(context, job)?;
            job.refine(pair, given.as_ref())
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
        let spec = context.spec(&self.subject.spec)?;
        let pair = self.subject.pair(&spec)?;
        let given = context.cases_if_given(&spec, self.tests.as_deref())?;
        let report = context
            .job(&spec, self.criterion.options(context), |job| job.diff(pair, given.as_ref()))?;
        context.emit(&report)?;
        let status = Status::of(report.verdict != DiffVerdict::Undecided);
        Ok(status.with_finding(report.verdict == DiffVerdict::Different))
    }
}
