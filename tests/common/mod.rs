//! Runs the built `pdt` in a folder of its own.

// Each test file uses a part of this, and a helper that fails should fail its test.
#![allow(dead_code, clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Runs `pdt` with `arguments`, split at spaces, in a new [`Folder`].
pub fn pdt(arguments: &str) -> Run {
    Folder::new().pdt(arguments)
}

/// A temporary folder that starts with a copy of `specs/`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("specs"), &folder.path("specs"));
        folder
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command, for a test that needs its own arguments, environment or pipes.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pdt"));
        command.current_dir(self.0.path());
        for name in ["COLUMNS", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs `pdt` with `arguments`, split at spaces.
    pub fn pdt(&self, arguments: &str) -> Run {
        Run::of(self.command().args(arguments.split_whitespace()))
    }

    /// The JSON document of a run that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.pdt(&format!("{arguments} --format json")).exits(0).json()
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[derive(Debug)]
pub struct Run {
    /// None if a signal ended the run.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The elements of a JSON array.
#[track_caller]
pub fn each(array: &Value) -> impl Iterator<Item = &Value> + Clone {
    array.as_array().unwrap().iter()
}

/// One text field of each element of a JSON array.
#[track_caller]
pub fn texts<'a>(array: &'a Value, field: &str) -> Vec<&'a str> {
    each(array).map(|element| element[field].as_str().unwrap()).collect()
}

/// A folder with this spec in `s.pdt`.
pub fn spec(text: &str) -> Folder {
    Folder::new().with("s.pdt", text)
}
