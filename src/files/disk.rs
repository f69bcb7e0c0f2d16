//! Reading files and folders, each file only as far as its limit.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::files::history::{HistoryOptions, HistoryReader};
use crate::files::table::{MAX_FILE_BYTES, Source};
use crate::language::syntax::{MAX_BYTES, check_size};
use crate::plan::History;

pub(crate) fn source(path: &Path) -> Result<Source> {
    let bytes = file_bytes(path).map_err(|error| unreadable(path, &error))?;
    Ok(Source::new(path.display().to_string(), bytes))
}

pub(crate) fn spec_text(path: &Path) -> Result<String> {
    let bytes = File::open(path).and_then(spec_bytes).map_err(|error| unreadable(path, &error))?;
    let source = Source::new(path.display().to_string(), bytes);
    check_size(&source.name, source.bytes.len())?;
    Ok(source.text()?.into_owned())
}

/// The error for a file that cannot be read. If it does not exist, suggests a similar name.
pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let failure = Diagnostic::error(format!("cannot read {}: {error}", path.display()));
    match similar_file(path).filter(|_| error.kind() == ErrorKind::NotFound) {
        Some(similar) => failure.help(format!("did you mean {}?", similar.display())),
        None => failure,
    }
}

fn similar_file(path: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder_of(path)).ok()?.flatten();
    let mut names: Vec<String> =
        entries.flat_map(|entry| entry.file_name().into_string()).collect();
    names.sort();
    let name = path.file_name()?.to_str()?;
    let similar = nearest(name, names.iter().map(String::as_str).filter(|&other| other != name))?;
    Some(path.with_file_name(similar))
}

/// Stops one byte past a spec's limit, which is enough for [`check_size`] to refuse it.
pub(crate) fn spec_bytes(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file, refusing one over the size limit without reading it.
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
) -> Result<(History, Vec<Diagnostic>)> {
    let mut reader = HistoryReader::new(options);
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            let files = xml_files(path)?;
            reader.add_folder(&path.display().to_string(), files.iter().map(|file| read(file)))?;
        } else {
            reader.add(&read(path)?)?;
        }
    }
    reader.finish()
}

/// The XML files at any depth, sorted by name.
fn xml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| unreadable(folder, &error.into()))?;
        let is_xml =
            entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"));
        if is_xml && entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` relative to the folder of the file `written`. An absolute path is left as it is.
pub(crate) fn seen_from(written: Option<&Path>, path: &Path) -> String {
    let folder = written.map_or(Path::new("."), folder_of);
    let relative = || pathdiff::diff_paths(path.canonicalize().ok()?, folder.canonicalize().ok()?);
    let way = relative().filter(|_| path.is_relative()).unwrap_or(path.to_owned());
    if way.as_os_str().is_empty() { ".".to_owned() } else { way.display().to_string() }
}
