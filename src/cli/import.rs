//! `pdt import`: from C files to a spec.

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexSet;

use super::preprocessor::Preprocessor;
use super::{Context, Status, files};
use crate::check::check;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::c::{self, File, Request, Stub};

/// Write a spec for a C function, with one version for each file
#[derive(Args)]
#[command(after_help = "Example:
  pdt import specs/c/advisory.c --function advise --setup load_thresholds -o advisory.pdt")]
pub(super) struct Import {
    /// The C files, oldest first; each version is named after its file
    #[arg(required = true, value_name = "FILE.c")]
    files: Vec<PathBuf>,
    /// The function to test
    #[arg(long, value_name = "NAME")]
    function: String,
    /// A function to run first; what it writes is no input
    #[arg(long, value_name = "NAME")]
    setup: Option<String>,
    /// Leave out the inputs that fail this test, written as in a spec
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    assume: Vec<String>,
    /// The most rounds of a loop that does not count between constants
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    /// Make the results of an undefined function inputs, and its arguments outputs, for N calls
    #[arg(long, value_name = "NAME[=N]")]
    stub: Vec<Stub>,
    /// A global that starts from its initialiser, and is no input
    #[arg(long, value_name = "NAME")]
    constant: Vec<String>,
    /// The number of elements that a pointer parameter points to
    #[arg(long, value_name = "NAME=N", value_parser = length)]
    length: Vec<(String, usize)>,
    /// A folder with headers
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// A macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The gcc or clang that preprocesses, with any flags; it sets the sizes of types
    /// [default: $CC, else cc]
    #[arg(long, value_name = "COMMAND")]
    cc: Option<String>,
}

fn length(text: &str) -> Result<(String, usize), &'static str> {
    let pair =
        text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    pair.filter(|(_, count)| (1..=100_000).contains(count))
        .ok_or("write NAME=N, with N from 1 to 100000")
}

impl Import {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let preprocessor = Preprocessor::new(self.cc.as_deref(), &self.include, &self.define);
        let mut sources = Vec::new();
        for (path, version) in self.files.iter().zip(self.version_names()?) {
            context.protect(path)?;
            // For a missing file, this has a better message than the preprocessor.
            files::read(path)?;
            sources.push(File {
                name: path.display().to_string(),
                from_spec: context.seen_from_output(path),
                version,
                preprocessed: preprocessor.run(path, context.timeout())?,
            });
        }
        let request = Request {
            files: sources,
            function: self.function.clone(),
            setup: self.setup.clone(),
            assumptions: self.assume.clone(),
            unroll: self.unroll,
            stubs: self.stub.clone(),
            constants: self.constant.clone(),
            lengths: self.length.clone(),
            defines: self.define.clone(),
            include_folders: self
                .include
                .iter()
                .map(|folder| context.seen_from_output(folder))
                .collect(),
            has_short_enums: preprocessor.has_flag("-fshort-enums"),
        };
        let read = |name: &str| {
            let bytes = files::read(Some(Path::new(name)).filter(|path| path.is_file())?).ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        let imported = c::import(&request, &read)?;
        check("the imported spec", imported.text.clone(), &mut |_| {
            Err("an import has no includes".into())
        })?;
        context.warn_of_all(&imported.warnings);
        context.emit_text(&imported.text)?;
        Ok(Status::Done)
    }

    /// The files' stems, or their folders' names where the stems are alike.
    fn version_names(&self) -> Result<Vec<String>> {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let folder = |path: &Path| {
            path.parent()
                .and_then(Path::file_name)
                .map_or(stem(path), |name| name.to_string_lossy().into_owned())
        };
        let ways: [&dyn Fn(&Path) -> String; 2] = [&stem, &folder];
        let mut candidates = ways
            .iter()
            .map(|name| self.files.iter().map(|path| name(path)).collect::<IndexSet<_>>());
        let names = candidates.find(|names| names.len() == self.files.len()).ok_or_else(|| {
            Diagnostic::error("two files would give their versions the same name")
                .help("rename one, or put each in a folder named after its version")
        })?;
        Ok(Vec::from_iter(names))
    }
}
