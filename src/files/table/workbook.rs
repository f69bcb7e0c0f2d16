//! The rows of a workbook: xlsx, xlsm, xlsb, xls or ods.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{
    Data, DataType, Dimensions, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets,
};
use rustc_hash::FxHashSet;

use super::header::{SEARCHED_ROWS, locate};
use super::merged::merged_cells;
use super::xlsx::EMPTY_STRING;
use super::{CellBuffer, Entry, Kind, Source};
use crate::diagnostic::{Diagnostic, Result};

const DAMAGED: &str = "it is damaged";

/// Whether `bytes` start with the signature of a zip archive or of an old Office file.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// Whether an xlsx or ods workbook has a number format such as `000`.
pub(super) fn pads_numbers(bytes: &[u8]) -> bool {
    const MOST_BYTES: u64 = 1 << 22;
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    let mut styles = Vec::new();
    for name in ["xl/styles.xml", "styles.xml", "content.xml"] {
        // Ignore read errors here, since calamine reports them.
        let _ = archive.by_name(name).map(|part| part.take(MOST_BYTES).read_to_end(&mut styles));
    }
    let styles = String::from_utf8_lossy(&styles);
    let values = |attribute| styles.split(attribute).skip(1).filter_map(|it| it.split('"').next());
    values("formatCode=\"").any(|code| code.split('.').next().is_some_and(|it| it.contains("00")))
        || values("min-integer-digits=\"").any(|digits| !["0", "1"].contains(&digits))
}

pub(super) struct Sheet {
    range: Range<Data>,
    merged: Vec<Dimensions>,
    /// The positions of the cells that hold the empty string.
    empty_strings: FxHashSet<(u32, u32)>,
    next: usize,
}

impl Sheet {
    /// The sheet that `source` names, or else the visible one with the most `expected` headings.
    pub fn open(source: &Source, expected: &[&str]) -> Result<Self> {
        let file = &source.name;
        let bytes = Cursor::new(source.bytes.as_slice());
        let mut book = guarded(file, || calamine::open_workbook_auto_from_rs(bytes))?;
        let wanted = book.sheets_metadata().iter().filter(|sheet| match &source.sheet {
            Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
            None => sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet,
        });
        let mut found = Vec::new();
        for name in wanted.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
            let range = guarded(file, || book.worksheet_range(&name))?;
            // Calamine returns a range with too few cells where an ods row is repeated 0 times.
            if range.cells().len() != range.height() * range.width() {
                return Err(unreadable_book(file, DAMAGED).into());
            }
            let mut sheet =
                Self { range, merged: Vec::new(), empty_strings: FxHashSet::default(), next: 0 };
            if let Some((_, likeness)) = locate(&sheet.first_rows(), expected) {
                found.push((likeness.known_names, name, sheet));
            }
        }
        let most = found.iter().map(|&(known, ..)| known).max();
        found.retain(|&(known, ..)| Some(known) == most);
        let problem = match (found.pop(), found.first(), &source.sheet) {
            (Some((_, name, mut sheet)), None, _) => {
                if let Sheets::Xlsx(_) = book {
                    sheet.check_results(file, &guarded(file, || book.worksheet_formula(&name))?)?;
                }
                let merged = guarded(file, || merged_cells(&mut book, &source.bytes, &name))?;
                return Ok(Self { merged, ..sheet });
            }
            (Some(_), Some(_), _) => "has several sheets that may be the table".to_owned(),
            (None, _, Some(name)) => format!("has no table on a sheet called `{name}`"),
            (None, _, None) => "has no table on a visible sheet".to_owned(),
        };
        Err(Diagnostic::error(format!("{file} {problem}"))
            .note(format!("its sheets are `{}`", book.sheet_names().join("`, `")))
            .help(format!("name one, as in `{file}#SHEET`"))
            .into())
    }

    /// Fails on a formula with no saved result, which would otherwise read as an empty cell.
    fn check_results(&mut self, file: &str, formulas: &Range<String>) -> Result<()> {
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, formula) in formulas.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            if formula == EMPTY_STRING {
                self.empty_strings.insert((row, column));
            } else if self.range.get_value((row, column)).is_none_or(Data::is_empty) {
                let place = format!("{file}, row {}, column {}", row + 1, column + 1);
                let message = format!("{place}: the formula `={formula}` has no saved result");
                let cure = "open the workbook in a spreadsheet, and save it again";
                return Err(Diagnostic::error(message).help(cure).into());
            }
        }
        Ok(())
    }

    /// Copies each merged cell's value to all its parts, in the non-empty rows not yet read.
    pub fn spread_merged_cells(&mut self) {
        let Some(((top, left), (bottom, right))) = self.range.start().zip(self.range.end()) else {
            return;
        };
        let is_used = |row: &[Data]| !row.iter().all(Data::is_empty);
        let used: Vec<bool> = self.range.rows().map(is_used).collect();
        let below = |merged: &&Dimensions| merged.start.0 as usize >= top as usize + self.next;
        for Dimensions { start, end } in self.merged.iter().filter(below) {
            let Some(value) = self.range.get_value(*start).cloned() else { continue };
            for row in (start.0..=end.0.min(bottom)).filter(|row| used[(row - top) as usize]) {
                for column in start.1.max(left)..=end.1.min(right) {
                    self.range.set_value((row, column), value.clone());
                }
            }
        }
    }

    /// The rows in which the header is sought. The sheet is left at its start.
    pub fn first_rows(&mut self) -> Vec<CellBuffer> {
        let rows = std::iter::from_fn(|| {
            let mut row = CellBuffer::default();
            self.next_row(&mut row).map(|_| row)
        });
        let rows = rows.filter(|row| row.width() > 0).take(SEARCHED_ROWS).collect();
        self.next = 0;
        rows
    }

    /// Fills `row`, and returns its number on the sheet.
    pub fn next_row(&mut self, row: &mut CellBuffer) -> Option<usize> {
        row.clear();
        let (top, left) = self.range.start().filter(|_| self.next < self.range.height())?;
        for (column, data) in (left..).zip(&self.range[self.next]) {
            let (text, kind) = match data {
                _ if self.empty_strings.contains(&(top + self.next as u32, column)) => {
                    (String::new(), Kind::Text)
                }
                Data::Empty => (String::new(), Kind::Blank),
                Data::String(text) if text.is_empty() => (String::new(), Kind::Blank),
                Data::Int(number) => (number.to_string(), Kind::Number),
                Data::Float(number) => (as_shown(*number), Kind::Number),
                Data::DateTime(time) => (time_text(time), Kind::Text),
                Data::DurationIso(time) => (time.trim_start_matches("PT").to_owned(), Kind::Text),
                other => (other.to_string(), Kind::Untyped),
            };
            row.push(Entry { text: &text, kind });
        }
        self.next += 1;
        Some(top as usize + self.next)
    }
}

/// Makes a call into calamine, and refuses the file if that fails or panics.
fn guarded<T>(file: &str, read: impl FnOnce() -> Result<T, calamine::Error>) -> Result<T> {
    // Unwind safe: the error drops the workbook, so nothing sees its broken state.
    let outcome =
        catch_unwind(AssertUnwindSafe(read)).map_err(|_| unreadable_book(file, DAMAGED))?;
    Ok(outcome.map_err(|error| unreadable_book(file, error))?)
}

fn unreadable_book(file: &str, cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("{file} cannot be read as a workbook: {cause}"))
        .help("save it again as xlsx or CSV, without a password")
}

/// Spreadsheets show 15 digits, so their 0.1 + 0.2 is 0.3. Whole numbers keep every digit.
fn as_shown(number: f64) -> String {
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    if number.fract() == 0.0 { number } else { rounded }.to_string()
}

fn time_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || days < 1.0 {
        let sign = if days < 0.0 { "-" } else { "" };
        let millis = (days.abs() * 86_400_000.0).round() as u64;
        let (hours, minutes) = (millis / 3_600_000, millis / 60_000 % 60);
        return format!("{sign}{hours}:{minutes:02}:{:06.3}", (millis % 60_000) as f64 / 1000.0);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
