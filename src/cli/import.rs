//! `pdt import` and `pdt compare`: the commands that read C.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::spec::CriterionFlags;
use super::{Context, Status};
use crate::commands::{
    CompareOptions, ImportOptions, ModelFormat, compare, import, import_all, model_from_text,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::DiffVerdict;

/// Write a spec for a C function, with one version for each file; or for a PICT or TSL model
#[derive(Args)]
#[command(after_help = "Examples:
  pdt import specs/c/advisory.c --function advise --setup load_thresholds -o advisory.pdt
  pdt import --all specs/c/advisory.c -o imported
  pdt import specs/browsers.pict -o browsers.pdt")]
pub(super) struct Import {
    /// The C files, oldest first, each a path or REVISION:path in git; a compile_commands.json; or one model
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The function to test
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// The language of a model [default: tsl if its first line ends with a colon, else pict]
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["function", "all"])]
    from: Option<ModelName>,
    /// Write a spec for every function of the files into the folder -o, and list what is refused
    #[arg(long, conflicts_with_all = ["function", "assume", "setup", "flags"])]
    all: bool,
    /// A function to run first; what it writes is no input
    #[arg(long, value_name = "NAME")]
    setup: Option<String>,
    /// Leave out the inputs that fail this test, written as in a spec
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    assume: Vec<String>,
    #[command(flatten)]
    code: CodeFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModelName {
    Pict,
    Tsl,
}

#[derive(Args)]
#[command(next_help_heading = "Reading C")]
struct CodeFlags {
    /// A folder with headers; each version uses its own tree's
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// A macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The gcc or clang that builds the code, with any flags; it sets the target and the system
    /// headers [default: $CC, else cc]
    #[arg(long, value_name = "COMMAND")]
    cc: Option<String>,
    /// More flags of the compiler for one version, as in old='-DREV=1 -I legacy'
    #[arg(long, value_name = "VERSION=FLAGS", value_parser = version_flags)]
    flags: Vec<(String, String)>,
    /// The most rounds of a loop that does not count between constants [default: 8]
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    /// Stub this function even if pdt knows it, or give its stub room for N calls
    #[arg(long, value_name = "NAME[=N]")]
    stub: Vec<String>,
    /// A global that starts from its initialiser, and is no input
    #[arg(long, value_name = "NAME")]
    constant: Vec<String>,
    /// The number of elements that a pointer points to
    #[arg(long, value_name = "NAME=N", value_parser = length)]
    length: Vec<(String, usize)>,
}

fn length(text: &str) -> Result<(String, usize), &'static str> {
    let pair =
        text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    pair.filter(|(_, count)| (1..=100_000).contains(count))
        .ok_or("write NAME=N, with N from 1 to 100000")
}

fn version_flags(text: &str) -> Result<(String, String), &'static str> {
    let (version, flags) = text.split_once('=').ok_or("write VERSION=FLAGS, as in old=-DREV=1")?;
    Ok((version.to_owned(), flags.to_owned()))
}

impl CodeFlags {
    fn options(&self, context: &Context, destination: Option<PathBuf>) -> ImportOptions {
        ImportOptions {
            unroll: self.unroll,
            stubs: self.stub.clone(),
            constants: self.constant.clone(),
            lengths: self.length.clone(),
            include_folders: self.include.clone(),
            defines: self.define.clone(),
            compiler: self.cc.clone(),
            version_flags: self.flags.clone(),
            timeout: context.timeout(),
            destination,
            ..ImportOptions::default()
        }
    }
}

/// Makes the folder, and gives the path of a spec in it.
fn spec_in(folder: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Diagnostic::error(format!("cannot make the folder {}: {error}", folder.display()))
            .help("name a folder for the specs")
    })?;
    Ok(folder.join("spec.pdt"))
}

impl Import {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let Some(function) = &self.function else {
            return if self.all { self.run_on_all(context) } else { self.run_on_model(context) };
        };
        let options = self.code.options(context, context.output().map(Path::to_owned));
        let options = ImportOptions {
            setup: self.setup.clone(),
            assumptions: self.assume.clone(),
            ..options
        };
        context.emit_generated(&import(&self.files, function, &options)?)?;
        Ok(Status::Done)
    }

    fn run_on_model(&self, context: &Context) -> Result<Status> {
        let is_c = |path: &PathBuf| {
            path.extension().is_some_and(|it| ["c", "h", "i", "json"].iter().any(|own| it == *own))
        };
        let has_flags_of_c = self.setup.is_some() || !self.assume.is_empty();
        let ([path], false) = (&self.files[..], self.files.iter().any(is_c) || has_flags_of_c)
        else {
            let error = Diagnostic::error("which function is to be imported?");
            return Err(error
                .help("pass `--function NAME` or `--all`; or name a single PICT or TSL model")
                .into());
        };
        let format = self.from.map(|name| match name {
            ModelName::Pict => ModelFormat::Pict,
            ModelName::Tsl => ModelFormat::Tsl,
        });
        context.emit_generated(&model_from_text(path, &context.read_spec(path)?, format)?)?;
        Ok(Status::Done)
    }

    fn run_on_all(&self, context: &Context) -> Result<Status> {
        let options = self.code.options(context, context.output().map(spec_in).transpose()?);
        let report = import_all(&self.files, &options)?;
        match context.output() {
            Some(folder) => report
                .imported
                .iter()
                .try_for_each(|it| context.write(&folder.join(&it.file), &it.text))?,
            None => {
                context.warn(&Diagnostic::warning("no spec is saved").help("name a folder with -o"))
            }
        }
        context.print(&report)?;
        Ok(Status::of(report.refused.is_empty()))
    }
}

/// Find the C functions that changed between two trees, and whether their results did
#[derive(Args)]
#[command(after_help = "Example:\n  pdt compare specs/c/pump/v1 specs/c/pump/v2 --format markdown")]
pub(super) struct Compare {
    /// The old tree: a folder, or a git revision of the current folder
    old: String,
    /// The new tree
    new: String,
    /// C files, folders or a compile_commands.json, by their paths within the trees [default: the
    /// trees' compile_commands.json, else every C file]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A folder with a suite FUNCTION.csv for some of the functions
    #[arg(long, value_name = "FOLDER")]
    suites: Option<PathBuf>,
    /// Save each changed function's spec here, with the versions `old` and `new`
    #[arg(long, value_name = "FOLDER")]
    specs: Option<PathBuf>,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    criterion: CriterionFlags,
}

impl Compare {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let options = CompareOptions {
            files: self.files.clone(),
            suites: self.suites.clone(),
            import: self.code.options(context, self.specs.as_deref().map(spec_in).transpose()?),
            analysis: self.criterion.options(context),
        };
        let report = compare(&self.old, &self.new, &options)?;
        for (at, changed) in report.changed.iter().enumerate() {
            let Some((folder, text)) = self.specs.as_ref().zip(changed.spec.as_ref()) else {
                continue;
            };
            let namesakes =
                report.changed[..at].iter().filter(|it| it.function == changed.function).count();
            let number = if namesakes == 0 { String::new() } else { format!(".{}", namesakes + 1) };
            context.write(&folder.join(format!("{}{number}.pdt", changed.function)), text)?;
        }
        context.emit(&report)?;
        let verdict = report.verdict();
        Ok(Status::of(verdict != DiffVerdict::Undecided)
            .with_finding(verdict == DiffVerdict::Different))
    }
}
