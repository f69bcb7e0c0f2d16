//! From a file's bytes to its header, and then to the columns that the caller wants.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::delimited::{OpenQuote, Splitter};
use super::header::{SEARCHED_ROWS, folded, locate};
use super::workbook::{Sheet, is_workbook, pads_numbers};
use super::{CellBuffer, DecimalMark, Dialect, Framing, Header, Table};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::progress;

/// Text can triple in decoding, and must then stay under 4 GiB.
pub(crate) const MAX_FILE_BYTES: u64 = 1_400_000_000;

const ROWS_PER_PROGRESS_STEP: usize = 4096;

/// A file's content, and the user's options for reading it.
#[derive(Clone)]
pub(crate) struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
    pub sheet: Option<String>,
    /// A byte-order mark overrides this.
    pub encoding: &'static Encoding,
    pub decimal_mark: Option<DecimalMark>,
    /// From `--column`: a name that pdt reads, and its heading, which is empty if it has no column.
    pub columns: Vec<(String, String)>,
}

impl Source {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (name, bytes) = (name.into(), bytes.into());
        Self { name, bytes, sheet: None, encoding: UTF_8, decimal_mark: None, columns: Vec::new() }
    }

    /// The column of `name`: the one that the user stated, or else a `free` one of that name.
    pub fn column(
        &self,
        header: &Header,
        name: &str,
        free: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>> {
        let is_stated = |column: usize| {
            self.columns.iter().any(|it| folded(&it.1) == folded(&header.names()[column]))
        };
        match self.columns.iter().rfind(|(own, _)| own == name) {
            None => header.find_among(name, |column| free(column) && !is_stated(column)),
            Some((_, heading)) if heading.is_empty() => Ok(None),
            Some((_, heading)) => Ok(Some(header.find(heading)?.ok_or_else(|| {
                let error = header.error(format!("no column is called `{heading}`"));
                error.note(header.listing()).help("correct the heading that `--column` gives")
            })?)),
        }
    }

    /// Whether `--column` mentions `name`, with a heading or without.
    pub fn settles(&self, name: &str) -> bool {
        self.columns.iter().any(|(own, _)| own == name)
    }

    /// The headings that the user stated.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|(_, heading)| heading.as_str()).filter(|it| !it.is_empty())
    }

    /// The content as text. Bytes that the encoding does not allow are an error.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        let (text, encoding, malformed) = self.encoding.decode(&self.bytes);
        let flaw = if malformed { text.find('\u{fffd}') } else { text.find('\0') };
        let Some(offset) = flaw else { return Ok(text) };
        let (line, encoding) = (text[..offset].matches('\n').count() + 1, encoding.name());
        let (file, cure) = (&self.name, "save the file as UTF-8, or name its encoding");
        let help = match text.contains('\0') {
            true => format!("{cure}, which may be `--encoding {file}=utf-16le`"),
            false => format!(
                "{cure}: `--encoding {file}=windows-1252` is Excel's in Western Europe and the \
                 Americas"
            ),
        };
        let message = format!("{file}, line {line}: this is not {encoding} text");
        Err(Diagnostic::error(message).help(help).into())
    }
}

enum Rows<'a> {
    Text(Cow<'a, str>, Box<Splitter>),
    Sheet(Sheet),
}

impl Rows<'_> {
    /// Fills `row` with the next non-empty row, and returns its line.
    fn next(&mut self, file: &str, row: &mut CellBuffer) -> Result<Option<usize>> {
        loop {
            let line = match self {
                Self::Sheet(sheet) => sheet.next_row(row),
                Self::Text(text, splitter) => {
                    splitter.next_row(text, row).map_err(|OpenQuote(line)| {
                        Diagnostic::error(format!("{file}, row {line}: a quote is not closed"))
                            .help("end the cell with `\"`, and write a quote inside it as `\"\"`")
                    })?
                }
            };
            if line.is_none() || !row.text.trim().is_empty() {
                return Ok(line);
            }
        }
    }
}

/// A table whose header has been read, and whose rows have not.
pub(crate) struct Reader<'a> {
    rows: Rows<'a>,
    header: Header,
    /// The number of cells in the header's row, including empty ones at its end.
    header_cells: usize,
    dialect: Dialect,
    framing: Framing,
}

impl<'a> Reader<'a> {
    /// The header is the row that holds the most of the `expected` names.
    pub fn open(source: &'a Source, expected: &[&str]) -> Result<Self> {
        let mut framing = Framing::default();
        let (mut rows, titles, delimiter) = if is_workbook(&source.bytes) {
            let mut sheet = Sheet::open(source, expected)?;
            framing.pads_numbers = pads_numbers(&source.bytes);
            let titles = locate(&sheet.first_rows(), expected).map_or(0, |(index, _)| index);
            (Rows::Sheet(sheet), titles, None)
        } else {
            let text = source.text()?;
            let (splitter, titles) = choose_splitter(&text, expected);
            let delimiter = splitter.delimiter();
            framing.has_crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
            framing.is_marked =
                source.encoding != UTF_8 || Encoding::for_bom(&source.bytes).is_some();
            (Rows::Text(text, Box::new(splitter)), titles, Some(delimiter))
        };
        let mut row = CellBuffer::default();
        for _ in 0..titles {
            rows.next(&source.name, &mut row)?;
            framing.titles.push(row.clone());
        }
        let line = rows.next(&source.name, &mut row)?.ok_or_else(|| {
            Diagnostic::error(format!("{} is empty", source.name))
                .help("a table starts with a row that names its columns")
        })?;
        if let Rows::Sheet(sheet) = &mut rows {
            sheet.spread_merged_cells();
        }
        let names = row.iter().take(row.width()).map(|entry| entry.text.trim().to_owned());
        let header = Header::new(&source.name, names.collect(), line);
        let dialect = Dialect { delimiter, decimal_mark: source.decimal_mark };
        Ok(Self { rows, header, header_cells: row.len(), dialect, framing })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn read_all(self) -> Result<Table> {
        let every_column: Vec<usize> = (0..self.header.names().len()).collect();
        self.read(&every_column, usize::MAX)
    }

    /// A table of these `columns`, in this order. It stops after `most_rows`.
    pub fn read(mut self, columns: &[usize], most_rows: usize) -> Result<Table> {
        let names = columns.iter().map(|&column| self.header.names()[column].clone()).collect();
        let header = Header::new(self.header.file(), names, self.header.line());
        let mut table = Table::empty(header, self.dialect, self.framing.clone());
        let (mut row, mut first) = (CellBuffer::default(), None);
        let width = self.header.names().len();
        progress::begin("reading rows", None);
        while table.len() < most_rows
            && let Some(line) = self.rows.next(self.header.file(), &mut row)?
        {
            if row.len() < width || (row.len() > width && row.width() > width) {
                let cells = if row.len() < width { row.len() } else { row.width() };
                return Err(self.ragged(line, cells).into());
            }
            // Extra empty cells are allowed only if every row has them. In just some rows, they may
            // come from a stray delimiter that shifted the cells.
            let (first_line, first_cells) = *first.get_or_insert((line, row.len()));
            if row.len() != first_cells && row.len().max(first_cells) > self.header_cells {
                let (cells, line) = (row.len(), line).max((first_cells, first_line));
                return Err(self.ragged(line, cells).into());
            }
            table.push(Some(line), columns.iter().map(|&column| row.get(column)))?;
            if table.len().is_multiple_of(ROWS_PER_PROGRESS_STEP) {
                progress::advance(ROWS_PER_PROGRESS_STEP);
            }
        }
        Ok(table)
    }

    fn ragged(&self, line: usize, cells: usize) -> Diagnostic {
        let (header, width) = (&self.header, self.header.names().len());
        let (column, cure) = match self.dialect.delimiter.map(char::from) {
            _ if cells < width => {
                (header.label(cells), "add the missing cells, even if empty".into())
            }
            Some(delimiter) => (
                (width + 1).to_string(),
                format!("quote any cell that holds {delimiter:?}, or give the column a heading"),
            ),
            None => (cells.to_string(), "give the column a heading, or clear it".to_owned()),
        };
        Diagnostic::error(format!(
            "{}, row {line}, column {column}: the row has {}, but the header in row {} has {width}",
            header.file(),
            counted(cells, "cell"),
            header.line(),
        ))
        .help(cure)
    }
}

/// The splitter that finds the likeliest header, and the number of rows above that header.
fn choose_splitter(text: &str, expected: &[&str]) -> (Splitter, usize) {
    let trials = Splitter::candidates(text).into_iter().map(|mut splitter| {
        let rows = std::iter::from_fn(|| {
            let mut row = CellBuffer::default();
            splitter.next_row(text, &mut row).ok().flatten().map(|_| row)
        });
        let rows: Vec<CellBuffer> =
            rows.filter(|row| row.width() > 0).take(SEARCHED_ROWS).collect();
        locate(&rows, expected)
    });
    let judged = trials.zip(Splitter::candidates(text));
    match judged.max_by_key(|(found, _)| found.map(|(_, likeness)| likeness)) {
        Some((found, splitter)) => (splitter, found.map_or(0, |(index, _)| index)),
        None => (Splitter::new(b',', 0), 0),
    }
}
