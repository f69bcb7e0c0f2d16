//! The rows of CSV and TSV text.
//!
//! `csv_core` is fed one quoted cell at a time, because whole records would hide which cells were
//! quoted and let an unclosed quote swallow the rest of the file. Other cells are plain slices.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::writer::needs_guard;
use super::{CellBuffer, Entry, Kind};

/// A quote that opens on this line and is not properly closed.
pub(super) struct OpenQuote(pub usize);

pub(super) struct Splitter {
    parser: csv_core::Reader,
    delimiter: u8,
    offset: usize,
    line: usize,
    unquoted: Vec<u8>,
}

impl Splitter {
    /// A splitter for each delimiter that `text` may have: one, if a `sep=` line names it.
    pub fn candidates(text: &str) -> Vec<Self> {
        let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
        match first_line.trim_matches(['"', ' ']).as_bytes() {
            [name @ .., delimiter] if name.eq_ignore_ascii_case(b"sep=") => {
                vec![Self::new(*delimiter, first_line.len())]
            }
            _ => [b'\t', b';', b','].map(|delimiter| Self::new(delimiter, 0)).into(),
        }
    }

    pub fn new(delimiter: u8, offset: usize) -> Self {
        let mut parser = ReaderBuilder::new().delimiter(delimiter).build();
        // Feed it an empty line first, or it would strip U+FEFF from the first cell as a byte-order
        // mark.
        parser.read_field(b"\n", &mut [0]);
        Self { parser, delimiter, offset, line: 1, unquoted: vec![0; 1024] }
    }

    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// Fills `row` from `text`, which is the same on every call, and returns the row's line.
    pub fn next_row(
        &mut self,
        text: &str,
        row: &mut CellBuffer,
    ) -> Result<Option<usize>, OpenQuote> {
        row.clear();
        let rest = &text[self.offset..];
        self.pass(text, rest.len() - rest.trim_start_matches(['\r', '\n']).len());
        if self.offset == text.len() {
            return Ok(None);
        }
        let line = self.line;
        while !self.next_cell(text, row)? {}
        Ok(Some(line))
    }

    /// Moves on by `length` bytes, counting the lines that end in them.
    fn pass(&mut self, text: &str, length: usize) {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        self.line += (self.offset..self.offset + length).filter(ends_line).count();
        self.offset += length;
    }

    /// Adds one cell to `row`, and says whether it was the last.
    fn next_cell(&mut self, text: &str, row: &mut CellBuffer) -> Result<bool, OpenQuote> {
        let rest = text[self.offset..].trim_start_matches(' ');
        self.offset = text.len() - rest.len();
        if !rest.starts_with('"') {
            let ends_cell = |byte| byte == self.delimiter || byte == b'\n' || byte == b'\r';
            let length = rest.bytes().position(ends_cell).unwrap_or(rest.len());
            let trimmed = rest[..length].trim();
            row.push(if trimmed.is_empty() { Entry::BLANK } else { unguarded(trimmed) });
            // The line ending is left for `next_row` to skip.
            let last = rest.as_bytes().get(length) != Some(&self.delimiter);
            self.offset += length + usize::from(!last);
            return Ok(last);
        }
        let (mut read, mut written) = (0, 0);
        let (last, terminator) = loop {
            let input = &rest.as_bytes()[read..];
            let (result, taken, given) =
                self.parser.read_field(input, &mut self.unquoted[written..]);
            (read, written) = (read + taken, written + given);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.unquoted.resize(self.unquoted.len() * 2, 0),
                ReadFieldResult::Field { record_end } => break (record_end, taken.min(1)),
                ReadFieldResult::End => break (true, 0),
            }
        };
        self.push_quoted(&rest[..read - terminator], written, row)?;
        self.pass(text, read);
        Ok(last)
    }

    /// Adds the quoted cell `raw`, whose content is the first `written` bytes of `unquoted`.
    fn push_quoted(
        &self,
        raw: &str,
        written: usize,
        row: &mut CellBuffer,
    ) -> Result<(), OpenQuote> {
        let trimmed = raw.trim_end();
        let length = written.saturating_sub(raw.len() - trimmed.len());
        let content = String::from_utf8_lossy(&self.unquoted[..length]);
        if trimmed.len() == content.len() + content.matches('"').count() + 2
            && trimmed.ends_with('"')
        {
            row.push(unguarded(&content));
        } else if raw.contains(['\r', '\n', char::from(self.delimiter)])
            || raw.matches('"').count() % 2 == 1
        {
            return Err(OpenQuote(self.line));
        } else {
            // As in `"Smoke" tests`: the quotes are part of the text.
            row.push(unguarded(trimmed));
        }
        Ok(())
    }
}

/// Strips the leading apostrophe that stops a spreadsheet from treating text as a formula.
fn unguarded(text: &str) -> Entry<'_> {
    match text.strip_prefix('\'') {
        Some(rest) if needs_guard(rest) => Entry::text(rest),
        _ if text.is_empty() => Entry::text(text),
        _ => Entry { text, kind: Kind::Verbatim },
    }
}
