//! Runs another program within limits of time and output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// A few macros can expand without end, and an include can be a device.
const MAX_OUTPUT_BYTES: u64 = 32 << 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

/// As [`Command::output`], but a command that passes a limit is stopped.
pub(super) fn captured(mut command: Command, patience: Duration) -> io::Result<Output> {
    let patience = patience.max(LEAST_PATIENCE);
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
