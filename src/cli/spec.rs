//! The arguments that name a spec and say how to analyse it, for every command that takes one.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Context;
use crate::analysis::combinations::Strength;
use crate::analysis::coverage::Criterion;
use crate::commands::{Analysis, Options, Spec, Suite};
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

#[derive(Args)]
pub(super) struct StrengthFlag {
    /// Also cover every combination of this many choices, or with `all` every frame [default: 2
    /// where the version has no decision, else 0]
    #[arg(long, value_name = "N|all", value_parser = strength)]
    pub strength: Option<Strength>,
}

fn strength(text: &str) -> Result<Strength, &'static str> {
    match text {
        "all" => Ok(Strength::All),
        _ => text.parse().map(Strength::Of).map_err(|_| "write a number, such as 2, or `all`"),
    }
}

#[derive(Args)]
pub(super) struct EarlierFlag {
    /// The spec of the earlier release, as a path or REVISION:path in git. Repeat it, oldest first,
    /// for a table of all releases
    #[arg(long = "old", value_name = "FILE")]
    pub earlier: Vec<PathBuf>,
}

impl EarlierFlag {
    pub fn load(&self, context: &Context, path: &Path) -> Result<Spec> {
        let earlier = self.earlier.iter().map(|path| context.release(path));
        context.spec(path)?.after(earlier.collect::<Result<Vec<_>>>()?)
    }
}

/// What a command that writes a suite starts from, and may add.
#[derive(Args)]
pub(super) struct SuiteFlags {
    /// The suite that you have; every test of it is kept
    #[arg(long, value_name = "FILE")]
    pub tests: Option<PathBuf>,
    #[command(flatten)]
    pub combining: StrengthFlag,
    /// Search this many times as long for a smaller suite of combinations
    #[arg(long, value_name = "N", default_value = "1")]
    effort: NonZeroUsize,
    /// Also add tests at and on both sides of each comparison, and at the edges of the choices
    #[arg(long)]
    boundary: bool,
    /// Also add a test for each fault
    #[arg(long)]
    faults: bool,
    #[command(flatten)]
    pub evidence: EvidenceFlags,
    #[command(flatten)]
    criterion: CriterionFlags,
}

#[derive(Args)]
pub(super) struct EvidenceFlags {
    /// Also take small faults as goals: each is killed by a test, or proved harmless
    #[arg(long)]
    pub mutants: bool,
    /// A reviewed table of `id` and `reason`, which excuses those goals and mutants
    #[arg(long, value_name = "FILE")]
    justifications: Option<PathBuf>,
    /// A table of every requirement's `id` and `text`, so that one with no tag shows as a gap
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
}

impl EvidenceFlags {
    /// Reads the files, for the analysis to use.
    pub fn apply(&self, context: &Context, analysis: &mut Analysis) -> Result<()> {
        if let Some(path) = &self.justifications {
            analysis.use_justifications(&context.suite(path)?)?;
        }
        self.requirements
            .iter()
            .try_for_each(|path| analysis.use_requirements(&context.suite(path)?))
    }
}

impl SuiteFlags {
    pub fn options(&self, context: &Context) -> Options {
        Options {
            boundary: self.boundary,
            faults: self.faults,
            mutants: self.evidence.mutants,
            strength: self.combining.strength,
            effort: self.effort.get(),
            ..self.criterion.options(context)
        }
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
    spec: PathBuf,
    /// The old version [default: the last but one, or the last of --old]
    #[arg(requires = "new")]
    old: Option<String>,
    /// The new version [default: the last]
    new: Option<String>,
    #[command(flatten)]
    releases: EarlierFlag,
}

impl PairArguments {
    pub fn load(&self, context: &Context) -> Result<Spec> {
        self.releases.load(context, &self.spec)
    }

    pub fn is_named(&self) -> bool {
        self.old.is_some()
    }

    pub fn pair<'s>(&self, spec: &'s Spec) -> Result<(&'s str, &'s str)> {
        spec.pair_or_last(self.old.as_deref().zip(self.new.as_deref()))
    }

    /// As [`Self::pair`], but with no old version if the spec has only one.
    pub fn pair_or_lone<'s>(&self, spec: &'s Spec) -> Result<(Option<&'s str>, &'s str)> {
        if spec.versions().count() < 2 && !spec.has_earlier_release() && !self.is_named() {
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
