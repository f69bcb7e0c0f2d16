//! Planning from files on disk.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Suite, read};
use crate::diagnostic::{Diagnostic, Error};
use crate::formats::history::{HistoryOptions, HistoryReader};
use crate::formats::table::Source;
use crate::job::{self, PlanOptions};
use crate::plan::History;
use crate::report::PlanReport;

/// Does what `pdt plan` does: chooses among the tests of `suite`, or without one among those of
/// `history`, whose files and folders are oldest first. Returns the plan and any warnings.
pub fn plan(
    suite: Option<&Suite>,
    history: &[&Path],
    options: &PlanOptions,
) -> Result<(PlanReport, Vec<Diagnostic>), Error> {
    let mut warnings = Vec::new();
    let suite = suite.map(|suite| crate::formats::suite::Suite::read(&suite.0, &[])).transpose()?;
    let mut history = match history {
        [] => None,
        paths => Some(load_history(paths, &options.reading, &read, &mut warnings)?),
    };
    let report = job::plan(suite.as_ref(), history.as_mut(), None, options, &mut warnings)?;
    Ok((report, warnings))
}

/// The history in `paths`, oldest first, each file of which is fetched by `read`.
pub(crate) fn load_history(
    paths: &[impl AsRef<Path>],
    options: &HistoryOptions,
    read: &dyn Fn(&Path) -> Result<Source, Error>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<History, Error> {
    let mut reader = HistoryReader::new(options);
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let files = xml_files(path)?;
            reader.add_folder(&path.display().to_string(), files.iter().map(|file| read(file)))?;
        } else {
            reader.add(&read(path)?)?;
        }
    }
    let (history, mut found) = reader.finish();
    warnings.append(&mut found);
    Ok(history)
}

/// At any depth, in the order of their names.
fn xml_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            Diagnostic::error(format!("cannot read {}: {error}", folder.display()))
        })?;
        let is_xml =
            entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
        if is_xml && entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
