//! `pdt check`, `pdt cells` and `pdt partition`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::spec::CriterionFlags;
use super::{Context, Status};
use crate::commands::{Analysis, Notation, Options};
use crate::diagnostic::Result;

/// Look for gaps, overlaps, empty choices, dead branches, cut cells and faults
#[derive(Args)]
#[command(after_help = "Example:\n  pdt check specs/focal_length.pdt")]
pub(super) struct Check {
    /// The .pdt file
    spec: PathBuf,
    /// Exit with 1 on a warning too, and not only on a fault
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Check {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let report = context.ask(
            &context.spec(&self.spec)?,
            self.criterion.options(context),
            Analysis::check,
        )?;
        context.emit(&report)?;
        let is_denied = self.deny_warnings && !report.warnings.is_empty();
        Ok(Status::of(report.complete).with_finding(!report.faults.is_empty() || is_denied))
    }
}

/// Count the cells that the spec's categories divide the inputs into
#[derive(Args)]
#[command(after_help = "Example:\n  pdt cells specs/focal_length.pdt")]
pub(super) struct Cells {
    /// The .pdt file
    spec: PathBuf,
    /// Also list the frames: each cell of plain choices, and those that marked choices need
    #[arg(long)]
    frames: bool,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Cells {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let report = context.ask(
            &context.spec(&self.spec)?,
            Options { frames: self.frames, ..self.criterion.options(context) },
            Analysis::cells,
        )?;
        context.emit(&report)?;
        Ok(Status::of(report.complete))
    }
}

/// List subdomains, each with its cells, what makes it and an example
#[derive(Args)]
#[command(after_help = "Examples:
  pdt partition specs/focal_length.pdt V0
  pdt partition specs/focal_length.pdt V0 V1 --criterion branch --notation index")]
pub(super) struct Partition {
    /// The .pdt file
    spec: PathBuf,
    /// The versions [default: all]
    #[arg(value_name = "VERSION")]
    versions: Vec<String>,
    /// How to write cells: by the choices' names, or by their numbers as in P1223X
    #[arg(long, default_value = "names")]
    notation: NotationName,
    #[command(flatten)]
    criterion: CriterionFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum NotationName {
    Names,
    #[value(alias = "paper")]
    Index,
}

impl Partition {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.spec)?;
        let versions: Vec<&str> = self.versions.iter().map(String::as_str).collect();
        let notation = match self.notation {
            NotationName::Names => Notation::Names,
            NotationName::Index => Notation::Index,
        };
        let options = Options { notation, ..self.criterion.options(context) };
        let report = context.ask(&spec, options, |analysis| analysis.partition_each(&versions))?;
        context.emit(&report)?;
        Ok(Status::of(report.complete))
    }
}
