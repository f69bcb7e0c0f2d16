//! Runs a program, and measures it.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Arguments;

/// A run is repeated until this many seconds are spent, and the fastest counts.
const REPEAT_FOR: f64 = 1.0;
const MOST_REPEATS: usize = 9;

pub struct Bench {
    pub arguments: Arguments,
    pub folder: PathBuf,
}

/// The wall time and peak memory of a whole process.
pub struct Measure {
    pub seconds: f64,
    pub megabytes: f64,
    pub succeeded: bool,
    output: PathBuf,
}

impl Measure {
    /// Read it before the next run replaces it.
    pub fn text(&self) -> Result<String> {
        Ok(fs::read_to_string(&self.output)?)
    }

    /// One member of the JSON document that was printed. The rest is skipped, as it may be huge.
    pub fn field(&self, name: &str) -> Result<Value> {
        let text = self.text()?;
        let members: std::collections::BTreeMap<&str, &serde_json::value::RawValue> =
            serde_json::from_str(&text)?;
        Ok(serde_json::from_str(
            members.get(name).with_context(|| format!("the output has no {name}"))?.get(),
        )?)
    }

    /// The size of a generated suite, which must leave no goal open.
    pub fn complete_suite(&self) -> Result<usize> {
        let goals = self.field("goals")?;
        ensure!(goals["missed"] == 0 && goals["undecided"] == 0, "the suite leaves goals open");
        Ok(self.field("tests")?.as_array().map_or(0, Vec::len))
    }
}

pub fn time(seconds: f64) -> String {
    if seconds < 0.9995 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.1} s") }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {:.0} MB", time(self.seconds), self.megabytes)
    }
}

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn is_installed(program: &Path, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success())
}

impl Bench {
    pub fn wants(&self, row: &str) -> bool {
        self.arguments.only.is_empty() || self.arguments.only.iter().any(|part| row.contains(part))
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.folder.join(name), text)?)
    }

    /// Runs `pdt` for JSON, with arguments split at spaces. Exit code 1 is an answer too.
    pub fn pdt(&self, arguments: &str) -> Result<Measure> {
        let mut command = Command::new(&self.arguments.pdt);
        let measure =
            self.measure(command.args(arguments.split(' ')).args(["--quiet", "--format", "json"]))?;
        ensure!(
            measure.succeeded,
            "`pdt {arguments}` failed: {}",
            fs::read_to_string(self.folder.join("stderr"))?
        );
        Ok(measure)
    }

    pub fn measure(&self, command: &mut Command) -> Result<Measure> {
        let (start, mut best) = (Instant::now(), self.once(command)?);
        for _ in 1..MOST_REPEATS {
            if best.seconds + start.elapsed().as_secs_f64() > REPEAT_FOR {
                break;
            }
            best.seconds = best.seconds.min(self.once(command)?.seconds);
        }
        Ok(best)
    }

    /// The peak is taken by GNU time, since a child's own figure starts from its parent's.
    fn once(&self, command: &Command) -> Result<Measure> {
        let (output, peak) = (self.folder.join("stdout"), self.folder.join("peak"));
        let mut timed = Command::new("time");
        timed
            .args(["--quiet", "--format=%M", "--output"])
            .arg(&peak)
            .arg(command.get_program())
            .args(command.get_args());
        timed
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(File::create(&output)?)
            .stderr(File::create(self.folder.join("stderr"))?);
        let start = Instant::now();
        let status = timed.status().context("the benchmark needs GNU time")?;
        let seconds = start.elapsed().as_secs_f64();
        let megabytes = fs::read_to_string(peak)?.trim().parse::<f64>()? / 1024.0;
        Ok(Measure { seconds, megabytes, succeeded: matches!(status.code(), Some(0 | 1)), output })
    }
}
