//! `pdt export`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::spec::VersionArguments;
use super::{Context, Status};
use crate::commands::{ExportOptions, Language, export};
use crate::diagnostic::Result;

/// Write a suite as test code that calls the function and compares its results
#[derive(Args)]
#[command(after_help = "Examples:
  pdt export specs/focal_length.pdt V0 --tests specs/focal_length.csv --to c -o test_lens.c
  pdt export specs/focal_length.pdt V0 --tests specs/focal_length.csv --to pytest --module lens")]
pub(super) struct Export {
    #[command(flatten)]
    subject: VersionArguments,
    /// The suite
    #[arg(long, value_name = "FILE")]
    tests: PathBuf,
    /// The kind of test code
    #[arg(long, ignore_case = true)]
    to: LanguageName,
    /// The function to call, where the spec does not say [default: the spec's title in snake case]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The Python module or Rust path that holds it [default: the function's name]
    #[arg(long, value_name = "PATH")]
    module: Option<String>,
    /// The C file to include [default: the one that was imported, else none]
    #[arg(long, value_name = "FILE.c")]
    source: Option<PathBuf>,
    /// Leave out the tests that are partial, lie outside the domain or fault
    #[arg(long)]
    leave_out: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    C,
    Pytest,
    Rust,
}

impl Export {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.subject.spec)?;
        let options = ExportOptions {
            language: match self.to {
                LanguageName::C => Language::C,
                LanguageName::Pytest => Language::Pytest,
                LanguageName::Rust => Language::Rust,
            },
            function: self.function.clone(),
            module: self.module.clone(),
            source: self.source.clone(),
            leave_out: self.leave_out,
            destination: context.output().map(Path::to_owned),
        };
        let version = self.subject.version(&spec)?;
        context.emit_generated(&export(&spec, version, &context.suite(&self.tests)?, &options)?)?;
        Ok(Status::Done)
    }
}
