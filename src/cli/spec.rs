//! The arguments that name a spec and say how to analyse it, for every command that takes one.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{Context, Status, files};
use crate::coverage::Criterion;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::job::{Job, Options};
use crate::model::{Flavour, Spec};
use crate::report::SuiteReport;
use crate::report::document::Report;
use crate::reuse::Pair;

#[derive(Args)]
#[command(next_help_heading = "Criterion")]
pub(super) struct CriterionFlags {
    /// What to cover [default: cdc, or mcdc where a flavour is named]
    #[arg(long, ignore_case = true)]
    criterion: Option<CriterionName>,
    /// The flavour of MC/DC [default: the spec's, else unique-cause]
    #[arg(long, value_name = "FLAVOUR", ignore_case = true)]
    mcdc: Option<FlavourName>,
    /// Work with goals, not subdomains: few tests, and no limit on the number of paths
    #[arg(long)]
    pub minimal: bool,
    /// The most subdomains to list for a version [default: 100000]
    #[arg(long, value_name = "N")]
    max_subdomains: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CriterionName {
    Branch,
    #[value(alias = "c/dc")]
    Cdc,
    #[value(alias = "mc/dc")]
    Mcdc,
}

#[derive(Clone, Copy, ValueEnum)]
enum FlavourName {
    #[value(alias = "unique_cause")]
    UniqueCause,
    #[value(alias = "short_circuit")]
    ShortCircuit,
    Masking,
}

impl CriterionFlags {
    pub fn options(&self, context: &Context) -> Options {
        let criterion = self.criterion.map(|name| match name {
            CriterionName::Branch => Criterion::Branch,
            CriterionName::Cdc => Criterion::Cdc,
            CriterionName::Mcdc => Criterion::Mcdc,
        });
        let flavour = self.mcdc.map(|name| match name {
            FlavourName::UniqueCause => Flavour::UniqueCause,
            FlavourName::ShortCircuit => Flavour::ShortCircuit,
            FlavourName::Masking => Flavour::Masking,
        });
        let Self { minimal, max_subdomains, .. } = *self;
        Options {
            criterion,
            flavour,
            minimal,
            max_subdomains,
            seed: context.seed(),
            timeout: context.timeout(),
            ..Options::default()
        }
    }
}

/// What a command that writes a suite starts from, and may add.
#[derive(Args)]
pub(super) struct SuiteFlags {
    /// The suite that you have; every test of it is kept
    #[arg(long, value_name = "FILE")]
    pub tests: Option<PathBuf>,
    /// Also add tests at and on both sides of each comparison
    #[arg(long)]
    boundary: bool,
    /// Also add a test for each fault
    #[arg(long)]
    faults: bool,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl SuiteFlags {
    pub fn options(&self, context: &Context) -> Options {
        Options { boundary: self.boundary, faults: self.faults, ..self.criterion.options(context) }
    }
}

#[derive(Args)]
pub(super) struct PairArguments {
    /// The .pdt file
    pub spec: PathBuf,
    /// The old version [default: the last but one]
    #[arg(requires = "new")]
    old: Option<String>,
    /// The new version [default: the last]
    new: Option<String>,
}

impl PairArguments {
    pub fn is_named(&self) -> bool {
        self.old.is_some()
    }

    pub fn pair(&self, spec: &Spec) -> Result<Pair> {
        let (old, new) = spec.find_pair(self.old.as_deref().zip(self.new.as_deref()))?;
        Ok(Pair { old, new })
    }
}

#[derive(Args)]
pub(super) struct VersionArguments {
    /// The .pdt file
    pub spec: PathBuf,
    /// The version [default: the last]
    #[arg(id = "version_name", value_name = "VERSION")]
    version: Option<String>,
}

impl VersionArguments {
    pub fn version(&self, spec: &Spec) -> Result<usize> {
        spec.find_version(self.version.as_deref())
    }
}

impl Status {
    pub(super) fn of(complete: bool, finding: bool) -> Self {
        if finding {
            Self::Finding
        } else if complete {
            Self::Done
        } else {
            Self::Incomplete
        }
    }
}

impl Context {
    pub fn spec(&self, path: &Path) -> Result<Spec> {
        crate::check::load(path, |path| {
            Ok(self.source(path, files::read_spec(path)?).text()?.into_owned())
        })
    }

    pub fn cases<'s>(&self, spec: &'s Spec, path: &Path) -> Result<Cases<'s>> {
        let cases = Cases::read(spec, &self.read(path)?)?;
        cases.suite.doubts().iter().for_each(|doubt| self.warn(doubt));
        Ok(cases)
    }

    pub fn cases_if_given<'s>(
        &self,
        spec: &'s Spec,
        path: Option<&PathBuf>,
    ) -> Result<Option<Cases<'s>>> {
        path.map(|path| self.cases(spec, path)).transpose()
    }

    /// Does some work on a spec, and shows the warnings that it turns up even if it fails.
    pub fn job<'s, T>(
        &self,
        spec: &'s Spec,
        options: Options,
        work: impl FnOnce(&mut Job<'s>) -> Result<T>,
    ) -> Result<T> {
        let mut job = Job::new(spec, options)?;
        let result = work(&mut job);
        job.warnings.iter().for_each(|warning| self.warn(warning));
        result
    }

    /// With `-o` and a suite's extension, the suite goes there and the report to standard output.
    pub fn emit_with_suite(&self, report: &impl Report, suite: &SuiteReport) -> Result<()> {
        let Some(path) = self.output() else { return self.emit(report) };
        let text = match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
            .as_ref()
            .and_then(|extension| extension.to_str())
        {
            Some("csv") => suite.file.to_csv(),
            Some("tsv") => suite.file.to_tsv(),
            Some("xlsx" | "xlsm" | "xlsb" | "xls" | "ods") => {
                let error = Diagnostic::error(format!(
                    "cannot write {}: pdt writes no workbooks",
                    path.display()
                ));
                return Err(error.help("name a .csv file, which spreadsheets open").into());
            }
            _ => return self.emit(report),
        };
        self.write(path, &text)?;
        self.print(report)
    }
}
