//! Where a version's code is: a folder or a git revision, with its own headers and flags.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use tempfile::TempDir;

use super::Source;
use super::c::{self, Compiler};
use super::process::captured;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::disk;

pub(crate) const DATABASE: &str = "compile_commands.json";

/// The folder that holds one version.
pub(crate) struct Tree {
    pub root: PathBuf,
    /// For a revision, its name and the checkout that holds `root`.
    revision: Option<(String, TempDir)>,
}

/// A C file, with the compiler and the flags that build it.
#[derive(Clone)]
pub(crate) struct Build {
    pub path: PathBuf,
    pub compiler: Compiler,
}

#[derive(Deserialize)]
struct DatabaseEntry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// Without `.` and `folder/..`.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (parts.last(), part) {
            (_, Component::CurDir) => {}
            (Some(Component::Normal(_)), Component::ParentDir) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

fn git(arguments: &[&str], index: &Path) -> Result<String, String> {
    let mut command = Command::new("git");
    command.args(arguments).env("GIT_INDEX_FILE", index);
    let output =
        captured(command, Duration::from_secs(600)).map_err(|error| format!("git: {error}"))?;
    let [text, complaint] =
        [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it).trim().to_owned());
    if output.status.success() { Ok(text) } else { Err(complaint) }
}

/// The content of `REVISION:./path`.
pub(crate) fn revision_file(name: &Path) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(["cat-file", "--end-of-options", "blob"]).arg(name);
    let cause = match captured(command, Duration::from_secs(60)) {
        Ok(output) if output.status.success() => return Ok(output.stdout),
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => format!("git: {error}"),
    };
    let error =
        Diagnostic::error(format!("{} is neither a path nor a file in git", name.display()));
    Err(error.note(cause).help("write REVISION:path, with the path from the current folder").into())
}

/// The paths in which the working tree differs from where it left a revision's line.
pub(crate) fn changed_since(revision: &str) -> Result<Vec<String>> {
    let diff = |flags: &[&str]| {
        let mut command = Command::new("git");
        command.args(["diff", "--name-only", "--no-renames", "-z"]).args(flags);
        command.args(["--end-of-options", revision, "--"]);
        let output =
            captured(command, Duration::from_secs(60)).map_err(|it| format!("git: {it}"))?;
        let complaint =
            String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("").to_owned();
        let paths = String::from_utf8_lossy(&output.stdout)
            .split_terminator('\0')
            .map(Into::into)
            .collect();
        if output.status.success() { Ok(paths) } else { Err(complaint) }
    };
    // A shallow clone may hold both ends and not their common base.
    diff(&["--merge-base"]).or_else(|_| diff(&[])).map_err(|cause| {
        let error = Diagnostic::error(format!("git cannot say what changed since `{revision}`"));
        error.note(cause).help("run pdt in the repository, and fetch that revision first").into()
    })
}

impl Tree {
    pub fn folder(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), revision: None }
    }

    /// The current folder as it was in a revision. The repository and its index are left alone.
    pub fn revision(name: &str) -> Result<Self> {
        let checked_out = || {
            let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
            let (index, files) = (folder.path().join("index"), folder.path().join("tree"));
            let tree = git(
                &["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{tree}}")],
                &index,
            )?;
            let (top, below) = (
                git(&["rev-parse", "--show-toplevel"], &index)?,
                git(&["rev-parse", "--show-prefix"], &index)?,
            );
            git(&["-C", &top, "read-tree", &tree], &index)?;
            git(
                &["-C", &top, "checkout-index", "--all", &format!("--prefix={}/", files.display())],
                &index,
            )?;
            Ok(Self { root: files.join(below), revision: Some((name.to_owned(), folder)) })
        };
        checked_out().map_err(|cause: String| {
            let error = Diagnostic::error(format!("`{name}` is neither a path nor a git revision"))
                .note(cause);
            error.help("name a file or a folder, or run pdt in the repository").into()
        })
    }

    pub fn revision_name(&self) -> Option<&str> {
        self.revision.as_ref().map(|(name, _)| name.as_str())
    }

    /// A revision's files are called as in the current folder.
    pub fn display(&self, path: &Path) -> PathBuf {
        let inside = self.revision.as_ref().filter(|(_, folder)| path.starts_with(folder.path()));
        tidy(
            &inside
                .and_then(|_| pathdiff::diff_paths(tidy(path), &self.root))
                .unwrap_or(path.to_owned()),
        )
    }

    /// This version's own folder for a folder of headers. It is `None` for one that only another
    /// version has.
    pub fn headers(&self, folder: &Path, all: &[&Self]) -> Option<PathBuf> {
        let absolute =
            |path: &Path| std::path::absolute(Path::new(".").join(path)).ok().map(|it| tidy(&it));
        let within = |tree: &&Self| {
            let root = if tree.revision.is_some() { Path::new("") } else { &tree.root };
            Some(absolute(folder)?.strip_prefix(absolute(root)?).ok()?.to_owned())
        };
        let own = self.root.join(folder);
        match all.iter().filter_map(within).min_by_key(|below| below.components().count()) {
            _ if folder.is_relative()
                && own.is_dir()
                && all.iter().all(|tree| {
                    !folder.starts_with(&tree.root) || tree.root.as_os_str().is_empty()
                }) =>
            {
                Some(own)
            }
            Some(below) if self.root.join(&below).is_dir() => Some(self.root.join(below)),
            // Generated headers are in no revision.
            Some(_) if self.revision.is_none() => None,
            _ => Some(folder.to_owned()),
        }
    }

    /// The C files of a compilation database. Those in the current folder are taken from this tree,
    /// if it is a revision.
    pub fn builds(&self, database: &Path, timeout: Duration) -> Result<Vec<Build>> {
        let entries: Vec<DatabaseEntry> = serde_json::from_str(&disk::source(database)?.text()?).map_err(|error| {
            Diagnostic::error(format!("{} is not a compilation database: {error}", database.display()))
                .help("have the build write it, as CMake does with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        })?;
        let here = std::env::current_dir().unwrap_or_default();
        let near = |path: &Path| {
            pathdiff::diff_paths(tidy(path), &here)
                .filter(|it| !it.starts_with(".."))
                .unwrap_or(path.to_owned())
        };
        let moved = |path: &Path| {
            Some(self.root.join(near(path)))
                .filter(|own| self.revision.is_some() && own.exists())
                .unwrap_or(near(path))
        };
        let mut builds: Vec<Build> = Vec::new();
        for entry in
            entries.into_iter().filter(|entry| entry.file.extension().is_some_and(|it| it == "c"))
        {
            let folder = disk::folder_of(database).join(&entry.directory);
            let mut words = entry
                .arguments
                .or_else(|| shlex::split(&entry.command?))
                .unwrap_or_default()
                .into_iter();
            let program =
                words.by_ref().find(|word| !word.ends_with("ccache")).unwrap_or("cc".into());
            let mut compiler = Compiler { program, flags: Vec::new(), timeout };
            compiler.add(for_reading(words).into_iter(), &folder);
            compiler.map_paths(|path| Some(moved(path)));
            let path = moved(&folder.join(&entry.file));
            if builds.iter().all(|known| known.path != path) {
                builds.push(Build { path, compiler });
            }
        }
        Ok(builds)
    }

    /// Reads one of its files. `macros` are names whose values are wanted.
    pub fn read(&self, build: &Build, macros: &[String]) -> Result<Source> {
        fs::File::open(&build.path)
            .map_err(|error| disk::unreadable(&self.display(&build.path), &error))?;
        let display = |name: &str| self.display(Path::new(name)).display().to_string();
        c::read(&build.path, &build.compiler, macros, &display).map(Source::new)
    }
}

/// The flags of a compiler's command that say how to read the file. The others would have it write
/// files or load plugins.
fn for_reading(mut words: impl Iterator<Item = String>) -> Vec<String> {
    const KEPT: [&str; 12] = [
        "-I",
        "-D",
        "-U",
        "-i",
        "-std=",
        "-ansi",
        "-m",
        "-f",
        "-O",
        "-nostdinc",
        "--sysroot=",
        "--target=",
    ];
    const DROPPED: [&str; 6] =
        ["-fplugin", "-fdump", "-fpass-plugin", "-fprofile", "-ftime", "-mllvm"];
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-I" | "-D" | "-U" | "-include" | "-imacros" | "-isystem" | "-iquote"
            | "-idirafter" | "-target" => kept.extend([word].into_iter().chain(words.next())),
            "-Xclang" | "-mllvm" => _ = words.next(),
            _ if KEPT.iter().any(|it| word.starts_with(it))
                && !DROPPED.iter().any(|it| word.starts_with(it)) =>
            {
                kept.push(word)
            }
            _ => {}
        }
    }
    kept
}
