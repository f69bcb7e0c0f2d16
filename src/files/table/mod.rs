//! Tables as people save them: CSV, TSV and workbooks.
//!
//! A [`Table`] is a header and rows of equal length, each with its line in the file. Ambiguous
//! input is an error, with its position and help. Tables can also be built in memory, and what
//! [`Table::to_csv`] writes reads back the same.

mod cell;
mod delimited;
mod header;
mod merged;
mod numerals;
mod reader;
#[cfg(test)]
mod tests;
mod workbook;
mod writer;
mod xlsx;

use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Result};

pub(crate) use cell::{Cell, Entry, visible};
pub(crate) use header::{Header, folded, phrases, without_remark};
pub(crate) use numerals::{DecimalMark, standalone_number};
pub(crate) use reader::{MAX_FILE_BYTES, Reader, Source};
pub(crate) use workbook::is_workbook;
pub(crate) use writer::{TextForm, csv_of};
pub(crate) use xlsx::{is_as_written, xlsx_of};

/// What is known of a cell besides its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Blank,
    /// As found in a file: it is a number if it looks like one.
    Untyped,
    /// Like `Untyped`, but from a text file, and saved back unchanged.
    Verbatim,
    /// Text for certain, even if it is empty or looks like a number.
    Text,
    /// A number for certain, with a decimal point and no grouping.
    Number,
}

/// Cells packed into one string, with five bytes of overhead each.
#[derive(Clone, Debug, Default)]
struct CellBuffer {
    text: String,
    ends: Vec<u32>,
    kinds: Vec<Kind>,
}

impl CellBuffer {
    /// The caller keeps the text under 4 GiB.
    fn push(&mut self, entry: Entry<'_>) {
        self.text.push_str(entry.text);
        self.ends.push(self.text.len() as u32);
        self.kinds.push(entry.kind);
    }

    fn get(&self, index: usize) -> Entry<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let text = &self.text[start as usize..self.ends[index] as usize];
        Entry { text, kind: self.kinds[index] }
    }

    fn len(&self) -> usize {
        self.ends.len()
    }

    fn iter(&self) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of cells, ignoring empty ones at the end.
    fn width(&self) -> usize {
        self.iter().rposition(|entry| !entry.text.trim().is_empty()).map_or(0, |last| last + 1)
    }

    fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.kinds.clear();
    }
}

/// How a file writes its cells.
#[derive(Clone, Copy, Debug)]
struct Dialect {
    /// None in a workbook.
    delimiter: Option<u8>,
    /// As the user stated it.
    decimal_mark: Option<DecimalMark>,
}

/// What a file holds besides its table.
#[derive(Clone, Debug, Default)]
struct Framing {
    /// The rows above the header.
    titles: Vec<CellBuffer>,
    /// A last row that is not data, such as totals, kept to be written back.
    footer: Option<CellBuffer>,
    /// Whether it is a workbook with a number format that adds leading zeros.
    pads_numbers: bool,
    has_crlf: bool,
    /// Whether it is text with a byte-order mark, or in an encoding other than UTF-8.
    is_marked: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    header: Header,
    dialect: Dialect,
    framing: Framing,
    cells: CellBuffer,
    /// Each row's line in the file, or 0 for a row added in memory.
    lines: Vec<u32>,
    /// For each column, the decimal mark that its cells agree on.
    marks: Vec<OnceLock<Option<DecimalMark>>>,
    /// The columns that are known to hold numbers, which a workbook then stores as such.
    pub numeric: Vec<usize>,
}

impl Table {
    /// Reads a whole file. The header is the row that holds the most of the `expected` names.
    pub fn read(source: &Source, expected: &[&str]) -> Result<Self> {
        Reader::open(source, expected)?.read_all()
    }

    /// A table without rows, which messages call `name`.
    pub fn new(name: &str, columns: Vec<String>) -> Self {
        let dialect = Dialect { delimiter: Some(b','), decimal_mark: None };
        Self::empty(Header::new(name, columns, 1), dialect, Framing::default())
    }

    /// An empty table with new columns, which keeps this one's name, dialect and framing.
    pub fn with_columns(&self, columns: Vec<String>) -> Self {
        let header = Header::new(self.header.file(), columns, self.header.line());
        Self::empty(header, self.dialect, self.framing.clone())
    }

    fn empty(header: Header, dialect: Dialect, framing: Framing) -> Self {
        let marks = vec![OnceLock::new(); header.names().len()];
        Self {
            header,
            dialect,
            framing,
            cells: CellBuffer::default(),
            lines: Vec::new(),
            marks,
            numeric: Vec::new(),
        }
    }

    /// Adds a row, truncated or padded with blanks to the header's length. Pass the `line` of a row
    /// copied from a file, so that messages still point there.
    pub fn push<'a>(
        &mut self,
        line: Option<usize>,
        entries: impl IntoIterator<Item = Entry<'a>>,
    ) -> Result<()> {
        let entries = entries.into_iter().chain(std::iter::repeat(Entry::BLANK));
        for (entry, mark) in entries.zip(&mut self.marks) {
            if self.cells.text.len() + entry.text.len() > u32::MAX as usize {
                let message = format!("{} holds more than 4 GiB of text", self.header.file());
                return Err(Diagnostic::error(message).help("split it into several files").into());
            }
            self.cells.push(entry);
            mark.take();
        }
        self.lines.push(line.unwrap_or(0) as u32);
        Ok(())
    }

    /// Moves the last row to the footer, which is written back after all other rows.
    pub fn set_last_aside(&mut self) {
        let start = self.lines.len().saturating_sub(1) * self.marks.len();
        let mut footer = CellBuffer::default();
        (start..self.cells.len()).for_each(|index| footer.push(self.cells.get(index)));
        self.cells.text.truncate(self.cells.text.len() - footer.text.len());
        self.cells.ends.truncate(start);
        self.cells.kinds.truncate(start);
        self.lines.pop();
        self.framing.footer = Some(footer);
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// To iterate in parallel, map `0..table.len()` through this.
    pub fn row(&self, index: usize) -> Row<'_> {
        Row { table: self, index }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    table: &'a Table,
    index: usize,
}

impl<'a> Row<'a> {
    /// Where the row starts in its file, from 1. None for a row made in memory.
    pub fn line(self) -> Option<usize> {
        Some(self.table.lines[self.index] as usize).filter(|&line| line > 0)
    }

    pub fn cell(self, column: usize) -> Cell<'a> {
        let entry = self.table.cells.get(self.index * self.table.marks.len() + column);
        Cell { row: self, column, entry }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        (0..self.table.marks.len()).map(move |column| self.cell(column))
    }

    /// `suite.csv, row 7`.
    pub fn place(self) -> String {
        let file = self.table.header.file();
        match self.line() {
            Some(line) => format!("{file}, row {line}"),
            None => format!("{file}, an added row"),
        }
    }
}
