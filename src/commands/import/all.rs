//! `pdt import --all`: a spec for every function of some files.

use std::path::PathBuf;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::{ImportOptions, Reader, spec_of};
use crate::diagnostic::{Error, Result};
use crate::import::project::Tree;
use crate::import::tree::{Function, Unit};
use crate::progress;
use crate::report::{ImportReport, ImportedFunction, Refused};

/// The functions that a file and its own headers define.
pub(in crate::commands) fn defined(unit: &Unit) -> impl Iterator<Item = &Function> {
    unit.functions.iter().filter(|function| function.body.is_some() && !unit.is_system(function.at))
}

impl Refused {
    pub(in crate::commands) fn new(function: Option<&str>, place: String, error: &Error) -> Self {
        let reason = error.diagnostics().first().map(|first| first.summary()).unwrap_or_default();
        Self { function: function.map(String::from), place, reason }
    }
}

/// Writes a spec for each function of C files or of a `compile_commands.json`. The specs are for
/// the folder that `options.destination` is in.
pub fn import_all(files: &[PathBuf], options: &ImportOptions) -> Result<ImportReport> {
    let tree = Tree::folder("");
    let reader = Reader { version: "", tree: &tree, trees: &[&tree], options };
    let builds = files.iter().map(|file| reader.builds(file)).collect::<Result<Vec<_>>>()?.concat();
    let mut report = ImportReport { imported: Vec::new(), refused: Vec::new() };
    let (mut met, mut taken, mut failures) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for build in &builds {
        let stem = build.path.file_stem().unwrap_or_default().to_string_lossy();
        let read = match (Reader { version: &stem, ..reader }).read(build) {
            Ok(read) => read,
            Err(error) => {
                report.refused.push(Refused::new(None, build.path.display().to_string(), &error));
                failures.push(error);
                continue;
            }
        };
        let unit = &read.source.unit;
        let functions: Vec<&Function> =
            defined(unit).filter(|it| met.insert((unit.locate(it.at), it.name.clone()))).collect();
        progress::begin("importing functions", Some(functions.len()));
        let import = |function: &&Function| {
            progress::advance(1);
            let (text, _, spec) = spec_of(&[&read], &function.name, options)?;
            Ok((text, spec.0.versions.iter().flat_map(|it| it.program.counted_decisions()).count()))
        };
        let results: Vec<Result<_>> = functions.par_iter().map(import).collect();
        for (Function { name, at, .. }, result) in functions.into_iter().zip(results) {
            let place = unit.locate(*at);
            match result {
                Ok((text, decisions)) => {
                    // Some file systems ignore case.
                    let names = [name.clone(), format!("{stem}.{name}")]
                        .into_iter()
                        .chain((2..).map(|at| format!("{stem}.{name}.{at}")));
                    let file = names
                        .map(|name| name + ".pdt")
                        .find(|name| taken.insert(name.to_lowercase()))
                        .unwrap_or_default();
                    report.imported.push(ImportedFunction {
                        function: name.clone(),
                        place,
                        file,
                        decisions,
                        text,
                    });
                }
                Err(error) => report.refused.push(Refused::new(Some(name), place, &error)),
            }
        }
    }
    failures.into_iter().next().filter(|_| met.is_empty()).map_or(Ok(report), Err)
}
