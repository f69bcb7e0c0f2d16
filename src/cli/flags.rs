//! The flags that every command takes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ColorChoice, ValueEnum};
use encoding_rs::Encoding;

use super::files;
use crate::files::duration::parse_seconds;
use crate::files::table::DecimalMark;
use crate::language::model::parse_number;

/// Longer than any run, and short enough to add to any instant.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 86_400);

#[derive(Args)]
#[command(next_help_heading = "General options", next_display_order = 1000)]
pub(super) struct Flags {
    /// The form of the result [default: by the extension of -o, else table]
    #[arg(long, global = true, ignore_case = true)]
    pub format: Option<Format>,
    /// Write the result to a file, which is replaced only once the result is complete
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Let -o replace a spec, a table or source code that this command did not write
    #[arg(long, global = true)]
    pub force: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    pub color: ColorChoice,
    /// Show no warnings and no progress
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// The seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The time allowed for one solver query, or for one plan's proof
    #[arg(long, global = true, value_name = "DURATION", default_value = "10s")]
    #[arg(value_parser = timeout)]
    pub timeout: Duration,
    /// End the command after this long, with what is known by then
    #[arg(long, global = true, value_name = "DURATION", value_parser = timeout)]
    pub time_limit: Option<Duration>,
    /// Read an input, `expected` or `cost` from the column with this heading; NAME= says that there
    /// is none
    #[arg(long, global = true, value_name = "NAME=HEADING", value_parser = column)]
    pub column: Vec<(String, String)>,
    /// The encoding of one file, as in suite.csv=windows-1252, or without FILE= of all suites and
    /// histories. A byte-order mark overrides it [default: utf-8]
    #[arg(long, global = true, value_name = "[FILE=]NAME", value_parser = encoding)]
    pub encoding: Vec<StatedEncoding>,
    /// What starts the decimals where a table leaves it open, as in 1,234: point or comma
    #[arg(long, global = true, value_name = "MARK", value_parser = decimal_mark)]
    pub decimal_mark: Option<DecimalMark>,
}

#[derive(Clone)]
pub(super) struct StatedEncoding {
    file: Option<PathBuf>,
    encoding: &'static Encoding,
}

impl Flags {
    /// The encoding that is stated for this very file.
    pub fn encoding_of(&self, path: &Path) -> Option<&'static Encoding> {
        let names_it = |file: &Path| file == path || files::are_one(file, path);
        let stated = self.encoding.iter().rfind(|it| it.file.as_deref().is_some_and(names_it));
        stated.map(|stated| stated.encoding)
    }

    /// Specs are left out: one in UTF-8 often stands beside a table from Excel.
    pub fn encoding_of_tables(&self) -> Option<&'static Encoding> {
        self.encoding.iter().rfind(|stated| stated.file.is_none()).map(|stated| stated.encoding)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let seconds = parse_number(text).or_else(|| parse_seconds(text));
    let seconds = seconds.map(|seconds| seconds.to_f64().value()).filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("write a time above zero, such as 500ms, 30s or 2m")?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST_TIMEOUT.as_secs_f64())))
}

fn encoding(text: &str) -> Result<StatedEncoding, &'static str> {
    let (file, label) = match text.rsplit_once('=') {
        Some((file, label)) => (Some(PathBuf::from(file)), label),
        None => (None, text),
    };
    if file.as_ref().is_some_and(|file| !file.exists() && !files::is_standard_stream(file)) {
        return Err("there is no such file");
    }
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("write a name such as utf-8, utf-16le, windows-1252 or shift_jis")?;
    Ok(StatedEncoding { file, encoding })
}

fn column(text: &str) -> Result<(String, String), &'static str> {
    let (name, heading) = text.split_once('=').ok_or("write NAME=HEADING, as in age=Years")?;
    Ok((name.trim().to_owned(), heading.trim().to_owned()))
}

fn decimal_mark(name: &str) -> Result<DecimalMark, &'static str> {
    match name {
        "point" | "." => Ok(DecimalMark::Point),
        "comma" | "," => Ok(DecimalMark::Comma),
        _ => Err("write point or comma"),
    }
}
