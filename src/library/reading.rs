//! Reading files and folders, each file only as far as its limit. The command line shares it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Result};
use crate::formats::history::{HistoryOptions, HistoryReader};
use crate::formats::table::{MAX_FILE_BYTES, Source};
use crate::plan::History;
use crate::syntax::{MAX_BYTES, check_size};

pub(super) fn source(path: &Path) -> Result<Source> {
    let bytes = file_bytes(path).map_err(|error| unreadable(path, &error))?;
    Ok(Source::new(path.display().to_string(), bytes))
}

pub(super) fn spec_text(path: &Path) -> Result<String> {
    let bytes = File::open(path).and_then(spec_bytes).map_err(|error| unreadable(path, &error))?;
    let source = Source::new(path.display().to_string(), bytes);
    check_size(&source.name, source.bytes.len())?;
    Ok(source.text()?.into_owned())
}

pub(crate) fn unreadable(path: &Path, error: &impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {error}", path.display()))
}

/// Stops one byte past a spec's limit, which is enough for [`check_size`] to refuse it.
pub(crate) fn spec_bytes(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file whose size is over the limit is refused unread.
pub(crate) fn file_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    stream_bytes(&file, file.metadata()?.len())
}

/// All of `input`, which holds at least `least_size` bytes.
pub(crate) fn stream_bytes(input: impl Read, least_size: u64) -> io::Result<Vec<u8>> {
    let within_limit = |size: u64| match size {
        ..=MAX_FILE_BYTES => Ok(size as usize),
        _ => Err(io::Error::other(format!(
            "it is over the limit of {} MB; leave out rows or columns",
            MAX_FILE_BYTES / 1_000_000
        ))),
    };
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(within_limit(least_size)?)?;
    within_limit(input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// The history in `paths`, oldest first, each file of which is fetched by `read`.
pub(crate) fn load_history(
    paths: &[impl AsRef<Path>],
    options: &HistoryOptions,
    read: &dyn Fn(&Path) -> Result<Source>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<History> {
    let mut reader = HistoryReader::new(options);
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let files = xml_files(path)?;
            reader.add_folder(&path.display().to_string(), files.iter().map(|file| read(file)))?;
        } else {
            reader.add(&read(path)?)?;
        }
    }
    let (history, mut found) = reader.finish()?;
    warnings.append(&mut found);
    Ok(history)
}

/// At any depth, in the order of their names.
fn xml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| unreadable(folder, &error))?;
        let is_xml =
            entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
        if is_xml && entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
