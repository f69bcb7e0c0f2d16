//! `pdt import`: from C files to a spec.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexSet;

use super::{Generated, Spec};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::disk::{self, seen_from};
use crate::import::c::{self, File, Request};
use crate::import::preprocessor::Preprocessor;

/// How to import. Start from `ImportOptions::default()`, and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// A function to run first; what it writes is no input.
    pub setup: Option<String>,
    /// Tests that every input must meet, written as in a spec.
    pub assumptions: Vec<String>,
    /// The most rounds of a loop that does not count between constants.
    pub unroll: Option<u32>,
    /// Functions to stand in for, each as `NAME` or `NAME=CALLS`.
    pub stubs: Vec<String>,
    /// Globals that start from their initialisers, and are no inputs.
    pub constants: Vec<String>,
    /// The number of elements that a pointer points to.
    pub lengths: Vec<(String, usize)>,
    /// Folders with headers.
    pub include_folders: Vec<PathBuf>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The compiler with its flags; by default `$CC`, else `cc`.
    pub compiler: Option<String>,
    /// The time that the compiler may take, if more than 30 seconds.
    pub timeout: Duration,
    /// The file that the spec will be saved as. Paths in the spec lead from its folder.
    pub destination: Option<PathBuf>,
}

/// Writes a spec for a C function, with one version for each file, oldest first.
pub fn import(files: &[PathBuf], function: &str, options: &ImportOptions) -> Result<Generated> {
    let ImportOptions { compiler, include_folders, defines, .. } = options;
    let preprocessor = Preprocessor::new(compiler.as_deref(), include_folders, defines);
    let from_spec = |path: &PathBuf| seen_from(options.destination.as_deref(), path);
    let mut sources = Vec::new();
    for (path, version) in files.iter().zip(version_names(files)?) {
        // For a missing file, this has a better message than the preprocessor.
        disk::source(path)?;
        sources.push(File {
            name: path.display().to_string(),
            from_spec: from_spec(path),
            version,
            preprocessed: preprocessor.run(path, options.timeout)?,
        });
    }
    let stubs = options.stubs.iter().map(|stub| stub.parse().map_err(Diagnostic::error));
    let request = Request {
        files: sources,
        function: function.to_owned(),
        setup: options.setup.clone(),
        assumptions: options.assumptions.clone(),
        unroll: options.unroll,
        stubs: stubs.collect::<Result<_, _>>()?,
        constants: options.constants.clone(),
        lengths: options.lengths.clone(),
        defines: defines.clone(),
        include_folders: include_folders.iter().map(from_spec).collect(),
        has_short_enums: preprocessor.has_flag("-fshort-enums"),
    };
    let read = |name: &str| {
        let bytes = disk::file_bytes(Some(Path::new(name)).filter(|path| path.is_file())?).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let imported = c::import(&request, &read)?;
    Spec::parse("the imported spec", &imported.text)?;
    Ok(Generated { text: imported.text, warnings: imported.warnings, sources: files.to_vec() })
}

/// The files' stems, or their folders' names where the stems are alike.
fn version_names(files: &[PathBuf]) -> Result<Vec<String>> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = |path: &Path| {
        path.parent()
            .and_then(Path::file_name)
            .map_or(stem(path), |name| name.to_string_lossy().into_owned())
    };
    let ways: [&dyn Fn(&Path) -> String; 2] = [&stem, &folder];
    let mut candidates =
        ways.iter().map(|name| files.iter().map(|path| name(path)).collect::<IndexSet<_>>());
    let names = candidates.find(|names| names.len() == files.len()).ok_or_else(|| {
        Diagnostic::error("two files would give their versions the same name")
            .help("rename one, or put each in a folder named after its version")
    })?;
    Ok(Vec::from_iter(names))
}
