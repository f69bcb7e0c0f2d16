//! The arguments that name a spec and say how to analyse it, for every command that takes one.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Context;
use crate::analysis::coverage::Criterion;
use crate::commands::{Options, Spec, Suite};
use crate::diagnostic::Result;
use crate::language::model::Flavour;

#[derive(Args)]
#[command(next_help_heading = "Criterion")]
pub(super) struct CriterionFlags {
    /// What to cover [default: cdc, or mcdc where a flavour is named]
    #[arg(long, ignore_case = true)]
    criterion: Option<CriterionName>,
    /// The flavour of MC/DC [default: the spec's, else unique-cause]
    #[arg(long, value_name = "FLAVOUR", ignore_case = true)]
    mcdc: Option<FlavourName>,
    /// Work with goals alone: the fewest tests that can be found, and no subdomains or reuse
    #[arg(long)]
    pub minimal: bool,
    /// Let each subdomain be a whole path; they are disjoint, and can double with each decision
    #[arg(long, conflicts_with = "minimal")]
    paths: bool,
    /// The most subdomains to list for a version [default: 100000]
    #[arg(long, value_name = "N")]
    max_subdomains: Option<usize>,
    /// Take the spec's bounds and presumptions as given, and print them with the verdict
    #[arg(long)]
    adopt: bool,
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
        let Self { minimal, paths, max_subdomains, adopt, .. } = *self;
        Options {
            criterion,
            flavour,
            minimal,
            paths,
            max_subdomains,
            adopt,
            seed: context.seed(),
            timeout: context.timeout(),
            deadline: context.deadline(),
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
pub(super) struct ProfileFlag {
    /// Weigh subdomains by these rows of real inputs, and not by the spec's categories
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
}

impl ProfileFlag {
    pub fn read(&self, context: &Context) -> Result<Option<Suite>> {
        context.suite_if_given(self.profile.as_deref())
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

    pub fn pair<'s>(&self, spec: &'s Spec) -> Result<(&'s str, &'s str)> {
        spec.pair_or_last(self.old.as_deref().zip(self.new.as_deref()))
    }

    /// As [`Self::pair`], but with no old version if the spec has only one.
    pub fn pair_or_lone<'s>(&self, spec: &'s Spec) -> Result<(Option<&'s str>, &'s str)> {
        if spec.versions().count() < 2 && !self.is_named() {
            return Ok((None, spec.version_or_last(None)?));
        }
        self.pair(spec).map(|(old, new)| (Some(old), new))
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
    pub fn version<'s>(&self, spec: &'s Spec) -> Result<&'s str> {
        spec.version_or_last(self.version.as_deref())
    }
}
