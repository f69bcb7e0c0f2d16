//! `pdt export`: a suite as test code.

use std::path::{Path, PathBuf};

use super::{Generated, Spec, Suite};
use crate::diagnostic::{Diagnostic, Result};
use crate::export::code::{self, RunnableSuite};
use crate::files::cases::TestCases;
use crate::files::disk::{folder_of, seen_from};
use crate::files::harness::Harness;
use crate::language::model;

/// The kind of test code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A C program.
    C,
    /// A module for pytest.
    Pytest,
    /// A module of Rust tests.
    Rust,
}

/// How to export. Start from [`ExportOptions::new`], and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The kind of test code.
    pub language: Language,
    /// The function to call, where the spec does not say; by default its title in snake case.
    pub function: Option<String>,
    /// The Python module or Rust path that holds it; by default the function's name.
    pub module: Option<String>,
    /// The C file to include; by default the one that was imported.
    pub source: Option<PathBuf>,
    /// Leave out the tests that are partial, lie outside the domain or fault.
    pub leave_out: bool,
    /// The file that the code will be saved as. Paths in the code lead from its folder.
    pub destination: Option<PathBuf>,
}

impl ExportOptions {
    /// The defaults of `pdt export`.
    pub fn new(language: Language) -> Self {
        let (function, module, source, destination) = (None, None, None, None);
        Self { language, function, module, source, leave_out: false, destination }
    }
}

/// Writes a suite as test code that calls a version's function and compares its results.
pub fn export(
    spec: &Spec,
    version: &str,
    suite: &Suite,
    options: &ExportOptions,
) -> Result<Generated> {
    check_name(options.function.as_deref(), &[])?;
    check_name(options.module.as_deref(), &['.', ':'])?;
    let (spec, version) = (&spec.0, spec.0.find_version(Some(version))?);
    let cases = TestCases::read(spec, &suite.0)?;
    let suite = RunnableSuite::new(
        spec,
        version,
        &cases,
        options.leave_out,
        options.language == Language::Pytest,
    )?;
    let function = options.function.clone().unwrap_or_else(|| suite.default_function());
    let module = options.module.as_deref().unwrap_or(&function);
    let mut sources = Vec::new();
    let text = match options.language {
        Language::C => code::c(&suite, harness(spec, version, options, &mut sources)?, &function)?,
        Language::Pytest => code::pytest(&suite, module, &function),
        Language::Rust => code::rust(&suite, module, &function)?,
    };
    Ok(Generated { text, warnings: [cases.doubts(), suite.warnings].concat(), sources })
}

/// Names go into the code as they are, so they must be nothing but names.
fn check_name(name: Option<&str>, separators: &[char]) -> Result<()> {
    let is_allowed =
        |letter: char| letter.is_alphanumeric() || letter == '_' || separators.contains(&letter);
    let is_name = |text: &&str| {
        text.chars().all(is_allowed) && text.starts_with(|first: char| !first.is_numeric())
    };
    let Some(name) = name.filter(|name| !is_name(name)) else { return Ok(()) };
    let error = Diagnostic::error(format!("`{}` is not a name", name.escape_debug()));
    Err(error.help("write a name as the code has it").into())
}

/// How to call the version's function, with paths as seen from the destination.
fn harness(
    spec: &model::Spec,
    version: usize,
    options: &ExportOptions,
    sources: &mut Vec<PathBuf>,
) -> Result<Harness> {
    let mut harness = Harness::read(spec, version)?;
    if harness.call.is_some() && options.function.is_some() {
        let error = Diagnostic::error("the spec already says which function to call");
        return Err(error
            .help("leave out --function, or change `call` in the version's harness")
            .into());
    }
    if let Some(revision) = harness.revision.as_ref().filter(|_| options.source.is_none()) {
        let error =
            Diagnostic::error(format!("this version was read from the git revision `{revision}`"));
        return Err(error.help("check that out, and name its C file with --source").into());
    }
    let (folder, destination) =
        (folder_of(Path::new(&harness.file)), options.destination.as_deref());
    let source = options.source.clone().or(harness.source.map(|source| folder.join(source)));
    if let Some(missing) = source.as_ref().filter(|source| !source.exists()) {
        let error = Diagnostic::error(format!("cannot find {}", missing.display()));
        return Err(error.help("name the C file with --source").into());
    }
    harness.source = source.as_ref().map(|source| seen_from(destination, source));
    sources.extend(source);
    for included in &mut harness.include_folders {
        *included = seen_from(destination, &folder.join(&*included));
    }
    Ok(harness)
}
