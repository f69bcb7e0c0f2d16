//! Reading files, and writing them so that a reader sees the old content or the new, never a part.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::disk::{file_bytes, folder_of, spec_bytes, stream_bytes, unreadable};
use crate::language::syntax::check_size;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

static TEMPORARY_FILE: Mutex<()> = Mutex::new(());

/// Waits until no temporary file exists, and lets none be made while the guard lives.
pub(super) fn pause_writing() -> MutexGuard<'static, ()> {
    TEMPORARY_FILE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `path` stands for standard input or output.
pub(super) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether both paths lead to the same existing file.
pub(super) fn are_one(first: &Path, second: &Path) -> bool {
    first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|own| own == first))
}

/// The content of `path`, or of standard input for `-`.
pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes =
        if is_standard_stream(path) { stream_bytes(io::stdin(), 0) } else { file_bytes(path) };
    Ok(bytes.map_err(|error| unreadable(path, &error))?)
}

/// As [`read`], but it stops at a spec's limit, however large the file is.
pub(super) fn read_spec(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        spec_bytes(io::stdin())
    } else {
        File::open(path).and_then(spec_bytes)
    };
    let bytes = bytes.map_err(|error| unreadable(path, &error))?;
    check_size(&path.display().to_string(), bytes.len())?;
    Ok(bytes)
}

pub(super) fn print(content: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    written("the result", out.write_all(content.as_ref()).and_then(|()| out.flush()))
}

/// Replaces the file that `path` leads to, keeping its permissions. A device or a pipe is written
/// in place.
pub(super) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    if is_standard_stream(path) || path == Path::new("/dev/stdout") {
        return print(content);
    }
    let outcome = regular_file(path).and_then(|file| match file {
        Some(file) => swap_in(&file, content),
        None => OpenOptions::new().append(true).open(path)?.write_all(content),
    });
    written(&path.display().to_string(), outcome)
}

/// Writes a new file, and leaves alone whatever is already at `path`.
pub(super) fn create(path: &Path, content: &[u8]) -> Result<()> {
    let _no_exit_meanwhile = pause_writing();
    let outcome = staged(path, content, None).and_then(|file| Ok(file.persist_noclobber(path)?));
    match outcome {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let error = Diagnostic::error(format!("{} exists already", path.display()));
            Err(error.help("name another file").into())
        }
        _ => written(&path.display().to_string(), outcome.map(drop)),
    }
}

/// A reader that has seen enough, as `head` has, is no failure.
fn written(what: &str, outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write {what}: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// The file, existing or not, at the end of any links. None for a device, a pipe or a descriptor.
fn regular_file(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(&path)?),
            Ok(found) => return Ok(found.is_file().then_some(path)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn swap_in(path: &Path, content: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let _no_exit_meanwhile = pause_writing();
    staged(path, content, permissions)?.persist(path)?;
    Ok(())
}

/// A temporary file beside `path` that holds `content`.
fn staged(
    path: &Path,
    content: &[u8],
    permissions: Option<fs::Permissions>,
) -> io::Result<tempfile::NamedTempFile> {
    // Unlike tempfile's own files, this one gets the permissions of any other new file.
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(".pdt-").make_in(folder_of(path), create)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(content)?;
    file.as_file().sync_all()?;
    Ok(file)
}
