//! What a command reads and speaks through: results to standard output or `-o`, all else to
//! standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::{ColorChoice, ValueEnum};
use encoding_rs::Encoding;
use sha2::{Digest, Sha256};

use super::files;
use super::flags::{Flags, Format};
use super::overwriting::{check_kind, check_replaceable};
use super::watch::ProgressLine;
use crate::commands::within;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::files::table::{Source, is_workbook};
use crate::render::document::{Document, Report, Sheet};
use crate::render::{self, Screen};

const NARROWEST_SCREEN: usize = 20;
/// Before the text of a note: room for a line number, and `= note: `.
const NOTE_MARGIN: usize = 13;

pub(super) struct Context {
    flags: Flags,
    started: Instant,
    progress_line: ProgressLine,
    digests: Mutex<Option<Digests>>,
}

/// The name and SHA-256 of each file that was read.
type Digests = Vec<(String, String)>;

impl Context {
    pub fn new(flags: Flags) -> Self {
        Self {
            progress_line: ProgressLine::new(!flags.quiet),
            flags,
            started: Instant::now(),
            digests: Mutex::default(),
        }
    }

    pub fn keep_digests(&self) {
        *self.digests() = Some(Vec::new());
    }

    pub fn take_digests(&self) -> Digests {
        self.digests().take().unwrap_or_default()
    }

    fn digests(&self) -> MutexGuard<'_, Option<Digests>> {
        self.digests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn seed(&self) -> u64 {
        self.flags.seed
    }

    pub fn timeout(&self) -> Duration {
        within(self.flags.timeout, self.deadline())
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.flags.time_limit.map(|limit| self.started + limit)
    }

    /// The file named by `-o`.
    pub fn output(&self) -> Option<&Path> {
        self.flags.output.as_deref().filter(|path| !files::is_standard_stream(path))
    }

    /// Whether `-o` is given, even as `-`.
    pub fn has_output_flag(&self) -> bool {
        self.flags.output.is_some()
    }

    /// Whether `-o` leads to the regular file at `path`.
    pub fn would_replace(&self, path: &Path) -> bool {
        self.output().is_some_and(|output| path.is_file() && files::are_one(output, path))
    }

    /// Fails if `-o` leads to this input.
    pub fn protect(&self, input: &Path) -> Result<()> {
        if !self.would_replace(input) {
            return Ok(());
        }
        let message = format!("-o would replace {}, which this command reads", input.display());
        Err(Diagnostic::error(message).help("give the result a file of its own").into())
    }

    /// What `--format` says, or else the extension of `-o`.
    pub fn format(&self) -> Format {
        let implied = || Format::from_str(self.output()?.extension()?.to_str()?, true).ok();
        self.flags.format.or_else(implied).unwrap_or(Format::Table)
    }

    pub fn progress_line(&self) -> &ProgressLine {
        &self.progress_line
    }

    /// Reads a suite or a history. `-` is standard input, and `book.xlsx#Tests` one sheet of a
    /// workbook.
    pub fn read(&self, path: &Path) -> Result<Source> {
        let named_sheet = path.to_str().and_then(|text| text.rsplit_once('#'));
        let (path, sheet) = match named_sheet {
            Some((book, sheet)) if !path.exists() && Path::new(book).is_file() => {
                (Path::new(book), Some(sheet.to_owned()))
            }
            _ => (path, None),
        };
        self.protect(path)?;
        Ok(Source { sheet, ..self.read_replaceable(path)? })
    }

    /// As [`Self::read`], for a file that `-o` may replace if it is text.
    pub fn read_replaceable(&self, path: &Path) -> Result<Source> {
        let bytes = files::read(path)?;
        if is_workbook(&bytes) {
            self.protect(path)?;
        }
        Ok(self.source(path, bytes, self.flags.encoding_of_tables()))
    }

    pub fn read_spec(&self, path: &Path) -> Result<String> {
        self.protect(path)?;
        Ok(self.source(path, files::read_spec(path)?, None).text()?.into_owned())
    }

    /// A file's content, with what the flags say of it.
    pub fn source(&self, path: &Path, bytes: Vec<u8>, usual: Option<&'static Encoding>) -> Source {
        let source = Source::new(path.display().to_string(), bytes);
        if let Some(digests) = &mut *self.digests() {
            let digest = Sha256::digest(&source.bytes);
            let digest = digest.iter().map(|byte| format!("{byte:02x}")).collect();
            digests.push((source.name.clone(), digest));
        }
        let encoding = self.flags.encoding_of(path).or(usual).unwrap_or(source.encoding);
        Source {
            encoding,
            decimal_mark: self.flags.decimal_mark,
            columns: self.flags.column.clone(),
            ..source
        }
    }

    /// Writes the command's result, to `-o` if that is given.
    pub fn emit(&self, report: &impl Report) -> Result<()> {
        match self.output() {
            Some(path) if self.writes_workbook() => self.write(path, report.sheet().to_xlsx()?),
            Some(path) => {
                let screen =
                    Screen { width: None, styled: self.flags.color == ColorChoice::Always };
                self.write(path, &render(report, self.format(), screen)?)
            }
            None => self.print(report),
        }
    }

    /// As [`Self::emit`], for a result that is only a table.
    pub fn emit_sheet(&self, sheet: &Sheet) -> Result<()> {
        match self.output().filter(|_| self.writes_workbook()) {
            Some(path) => self.write(path, sheet.to_xlsx()?),
            None => self.emit_text(&sheet.to_csv()),
        }
    }

    pub fn writes_workbook(&self) -> bool {
        self.output()
            .and_then(Path::extension)
            .is_some_and(|ending| ending.eq_ignore_ascii_case("xlsx"))
    }

    /// As [`Self::emit`], for a result that has only one form.
    pub fn emit_text(&self, text: &str) -> Result<()> {
        self.write(self.output().unwrap_or(Path::new("-")), text)
    }

    /// Writes a report to standard output, for a command whose `-o` file holds something else.
    pub fn print(&self, report: &impl Report) -> Result<()> {
        let screen =
            Screen { width: screen_width(io::stdout()), styled: self.styles(&io::stdout()) };
        let text = render(report, self.flags.format.unwrap_or(Format::Table), screen)?;
        self.progress_line.hiding(|| files::print(&text))
    }

    /// Replaces a file in one step, unless a person's work would be lost.
    pub fn write(&self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        check_kind(path, content.as_ref())?;
        if !self.flags.force {
            check_replaceable(path, content.as_ref())?;
        }
        self.rewrite(path, content)
    }

    /// As [`Self::write`], for a file from whose old content the new was made.
    pub fn rewrite(&self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        self.progress_line.hiding(|| files::replace(path, content.as_ref()))
    }

    pub fn warn(&self, warning: &Diagnostic) {
        if !self.flags.quiet {
            self.tell(warning);
        }
    }

    pub fn warn_of_all(&self, warnings: &[Diagnostic]) {
        warnings.iter().for_each(|warning| self.warn(warning));
    }

    pub fn fail(&self, error: &Error) {
        error.diagnostics().iter().for_each(|diagnostic| self.tell(diagnostic));
    }

    fn tell(&self, diagnostic: &Diagnostic) {
        let room = screen_width(io::stderr()).map_or(usize::MAX, |width| width - NOTE_MARGIN);
        let text =
            diagnostic.wrapped(|text| render::wrap(text, room)).render(self.styles(&io::stderr()));
        // With standard error gone, there is nobody left to tell.
        let _ = self.progress_line.hiding(|| writeln!(io::stderr(), "{text}\n"));
    }

    fn styles(&self, stream: &impl RawStream) -> bool {
        match self.flags.color {
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        }
    }
}

fn render(report: &impl Report, format: Format, screen: Screen) -> Result<String> {
    let document = || {
        let mut document = Document::default();
        report.describe(&mut document);
        document
    };
    Ok(match format {
        Format::Table => render::terminal(&document(), screen),
        Format::Markdown => render::markdown(&document()),
        Format::Csv => report.sheet().to_csv(),
        Format::Json => render::json(report)?,
    })
}

/// `COLUMNS`, or else the terminal's width. A pipe has none.
fn screen_width(stream: impl IsTerminal) -> Option<usize> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || {
        let size = terminal_size::terminal_size();
        stream.is_terminal().then(|| size.map_or(80, |(width, _)| width.0.into()))
    };
    stated.or_else(measured).map(|width: usize| width.max(NARROWEST_SCREEN))
}
