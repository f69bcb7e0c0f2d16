//! Running the user's C preprocessor, within limits of time and output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::diagnostic::{Diagnostic, Result};

/// A few macros can expand without end, and an include can be a device.
const MAX_OUTPUT_BYTES: u64 = 32 << 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(30);
const MOST_COMPLAINTS: usize = 12;

pub(crate) struct Preprocessor<'a> {
    program: String,
    flags: Vec<String>,
    include_folders: &'a [PathBuf],
    defines: &'a [String],
}

impl<'a> Preprocessor<'a> {
    /// `command` is a compiler with any flags; by default `$CC`, else `cc`.
    pub fn new(
        command: Option<&str>,
        include_folders: &'a [PathBuf],
        defines: &'a [String],
    ) -> Self {
        let command = command.map_or_else(|| env::var("CC").unwrap_or_default(), str::to_owned);
        let mut words = command.split_whitespace().map(str::to_owned);
        let program = words.next().unwrap_or_else(|| "cc".to_owned());
        Self { program, flags: words.collect(), include_folders, defines }
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// The preprocessed text, with the macros' definitions kept.
    pub fn run(&self, path: &Path, timeout: Duration) -> Result<String> {
        let program = &self.program;
        let failure = |what: String| {
            Diagnostic::error(format!("cannot preprocess {}: {what}", path.display()))
        };
        let output =
            captured(self.command(path), timeout.max(LEAST_PATIENCE)).map_err(|error| {
                failure(format!("`{program}`: {error}"))
                    .help("name a gcc or clang with --cc, and check the file's includes and macros")
            })?;
        if !output.status.success() {
            let complaints = String::from_utf8_lossy(&output.stderr);
            let error = failure(format!("`{program}` failed"));
            let error = complaints.lines().take(MOST_COMPLAINTS).fold(error, Diagnostic::note);
            return Err(error.help("give the -I and -D that the file is built with").into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn command(&self, path: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(["-E", "-dD", "-w", "-x", "c"]);
        for folder in self.include_folders {
            command.arg("-I").arg(folder);
        }
        command.args(self.defines.iter().map(|define| format!("-D{define}")));
        // The compiler would take such a name for a flag, or for a file of flags.
        let looks_like_flag = path.to_string_lossy().starts_with(['-', '@']);
        command.arg(if looks_like_flag { Path::new(".").join(path) } else { path.to_owned() });
        command
    }
}

/// As [`Command::output`], but a command that passes a limit is stopped.
fn captured(mut command: Command, patience: Duration) -> io::Result<Output> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn()?;
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        let size = stdout.metadata()?.len() + stderr.metadata()?.len();
        if size > MAX_OUTPUT_BYTES || status.is_none() && started.elapsed() > patience {
            child.kill().and_then(|()| child.wait())?;
            let seconds = patience.as_secs();
            return Err(io::Error::other(format!("it passed the limit of 32 MiB or {seconds} s")));
        }
        match status {
            Some(status) => {
                return Ok(Output { status, stdout: content(stdout)?, stderr: content(stderr)? });
            }
            None => thread::sleep(Duration::from_millis(2)),
        }
    }
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
