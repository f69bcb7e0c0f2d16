//! `pdt export`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::spec::VersionArguments;
use super::{Context, Status, files};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::calling::Calling;
use crate::formats::export::{self, RunnableSuite};
use crate::model::Spec;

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
    to: Language,
    /// The function to call, where the spec does not say [default: the spec's title in snake case]
    #[arg(long, value_name = "NAME", value_parser = |text: &str| name(text, &[]))]
    function: Option<String>,
    /// The Python module or Rust path that holds it [default: the function's name]
    #[arg(long, value_name = "PATH", value_parser = |text: &str| name(text, &['.', ':']))]
    module: Option<String>,
    /// The C file to include [default: the one that was imported, else none]
    #[arg(long, value_name = "FILE.c")]
    source: Option<PathBuf>,
    /// Leave out the tests that are partial, lie outside the domain or fault
    #[arg(long)]
    leave_out: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    C,
    Pytest,
    Rust,
}

fn name(text: &str, separators: &[char]) -> Result<String, &'static str> {
    let is_allowed =
        |letter: char| letter.is_alphanumeric() || letter == '_' || separators.contains(&letter);
    let is_name =
        text.chars().all(is_allowed) && text.starts_with(|first: char| !first.is_numeric());
    is_name.then(|| text.to_owned()).ok_or("write a name as the code has it")
}

impl Export {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let spec = context.spec(&self.subject.spec)?;
        let version = self.subject.version(&spec)?;
        let suite = RunnableSuite::new(
            &spec,
            version,
            &context.cases(&spec, &self.tests)?,
            self.leave_out,
        )?;
        context.warn_of_all(&suite.warnings);
        let function = self.function.clone().unwrap_or_else(|| suite.default_function());
        let module = self.module.as_deref().unwrap_or(&function);
        let text = match self.to {
            Language::C => export::c(&suite, self.calling(context, &spec, version)?, &function)?,
            Language::Pytest => export::pytest(&suite, module, &function),
            Language::Rust => export::rust(&suite, module, &function)?,
        };
        context.emit_text(&text)?;
        Ok(Status::Done)
    }

    /// With its paths as seen from the file being written.
    fn calling(&self, context: &Context, spec: &Spec, version: usize) -> Result<Calling> {
        let (mut calling, holder) = Calling::read(spec, version)?;
        if calling.call.is_some() && self.function.is_some() {
            let error = Diagnostic::error("the spec already says which function to call");
            return Err(error
                .help("leave out --function, or change the version's `# c call:` line")
                .into());
        }
        let folder = files::folder_of(Path::new(holder));
        let source = self.source.clone().or(calling.source.map(|source| folder.join(source)));
        if let Some(source) = &source {
            if !source.exists() {
                let error = Diagnostic::error(format!("cannot find {}", source.display()));
                return Err(error.help("name the C file with --source").into());
            }
            context.protect(source)?;
        }
        calling.source = source.map(|source| context.seen_from_output(&source));
        for included in &mut calling.include_folders {
            *included = context.seen_from_output(&folder.join(&*included));
        }
        Ok(calling)
    }
}
