//! `pdt init` and `pdt fmt`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Context, Status, files};
use crate::commands::Spec;
use crate::diagnostic::{Diagnostic, Error, Result};

/// Write a small spec to start from
#[derive(Args)]
#[command(after_help = "Examples:\n  pdt init\n  pdt init shipping.pdt")]
pub(super) struct Init {
    /// The file to create; an existing one is never replaced [default: spec.pdt]
    #[arg(conflicts_with = "output")]
    file: Option<PathBuf>,
}

impl Init {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let path = self.file.as_deref().or(context.output()).unwrap_or(Path::new("spec.pdt"));
        if files::is_standard_stream(path)
            || context.has_output_flag() && context.output().is_none()
        {
            return files::print(Spec::STARTER).map(|()| Status::Done);
        }
        files::create(path, Spec::STARTER.as_bytes())?;
        let name = path.display().to_string();
        let word = shlex::try_quote(&name).unwrap_or(name.as_str().into());
        files::print(format!(
            "Wrote {name}. Next:\n\n  \
             pdt check {word}                      # is the spec sound?\n  \
             pdt generate {word} v1 -o tests.csv   # tests for the first version\n  \
             pdt analyze {word} --tests tests.csv  # what the second one changes\n"
        ))?;
        Ok(Status::Done)
    }
}

/// Set specs in the standard layout, keeping their comments and line breaks
#[derive(Args)]
#[command(after_help = "Examples:
  pdt fmt specs/loan.pdt
  pdt fmt --check specs/loan.pdt specs/calendar.pdt")]
pub(super) struct Fmt {
    /// The .pdt files, which are changed in place; - goes from standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if context.output().is_some() && self.files.len() > 1 {
            let error = Diagnostic::error("`-o` takes the text of one spec");
            return Err(error.help("leave it out to format each file in place").into());
        }
        // One bad file does not hold up the others.
        let (mut status, mut errors) = (Status::Done, Vec::new());
        for path in &self.files {
            match self.format(context, path) {
                Ok(own) => status = status.max(own),
                Err(error) => errors.extend_from_slice(error.diagnostics()),
            }
        }
        Error::unless_empty(errors).map(|()| status)
    }

    fn format(&self, context: &Context, path: &Path) -> Result<Status> {
        let name = path.display().to_string();
        let text = String::from_utf8(files::read_spec(path)?).map_err(|_| {
            Diagnostic::error(format!("{name} is not UTF-8 text")).help("save it as UTF-8")
        })?;
        let formatted = Spec::format(&name, &text)?;
        if self.check {
            if formatted == text {
                return Ok(Status::Done);
            }
            return files::print(format!("{name}\n")).map(|()| Status::Finding);
        }
        if context.has_output_flag() || files::is_standard_stream(path) {
            context.emit_text(&formatted)?;
        } else if formatted != text {
            context.rewrite(path, &formatted)?;
        }
        Ok(Status::Done)
    }
}
