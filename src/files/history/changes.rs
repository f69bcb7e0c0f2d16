//! Changed paths: a list for the version being planned, and a table for the earlier ones.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::columns::VERSION;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::files::table::{Source, Table};
use crate::plan::History;

const PATH: [&str; 4] = ["path", "file", "file_name", "changed"];

/// One path on each line.
pub(crate) fn changed_paths(source: &Source) -> Result<Vec<String>> {
    let text = source.text()?;
    let paths = text.split(['\n', '\r']).map(str::trim).filter(|path| !path.is_empty());
    Ok(paths.map(tidy).collect())
}

fn tidy(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Adds a table of `version,path` to the history. A report's version may be named without its
/// folder and extension. Warns of the versions that the history lacks.
pub(crate) fn read_changes(history: &mut History, source: &Source) -> Result<Option<Diagnostic>> {
    let table = Table::read(source, &[&["version", "build"][..], &PATH].concat())?;
    let header = table.header();
    let missing = |noun: &str| {
        let error = header.error(format!("no column holds the {noun}")).note(header.listing());
        error.help("give the table of changes the headings `version` and `path`")
    };
    let version = VERSION.find(header, None)?.ok_or_else(|| missing("version"))?;
    let path = *header.all_of(&PATH).first().ok_or_else(|| missing("path"))?;
    let named = history.versions.iter().map(String::as_str).zip(0u32..);
    let stem = |(name, at)| {
        Some((
            Path::new(str::strip_suffix(name, ".xml").unwrap_or(name)).file_name()?.to_str()?,
            at,
        ))
    };
    let versions: FxHashMap<&str, u32> = named.clone().filter_map(stem).chain(named).collect();
    let mut strays = Vec::new();
    for row in table.rows().filter(|row| !row.cell(path).is_blank()) {
        match versions.get(row.cell(version).word()) {
            Some(&at) => history.changes.entry(at).or_default().push(tidy(row.cell(path).word())),
            None => strays.push(row.cell(version)),
        }
    }
    let Some(first) = strays.first() else { return Ok(None) };
    let error = first.error(format!("the history has no version {}", first.quoted()));
    if history.changes.is_empty() {
        return Err(error
            .help("name the versions as `pdt history --format json` lists them")
            .into());
    }
    Ok(Some(error.into_warning().note(format!("leaving out {}", counted(strays.len(), "row")))))
}
