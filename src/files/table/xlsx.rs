//! Writes a table as a new workbook, in which no text becomes a number, a date or a formula.

use std::io::{Cursor, Read};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::{Entry, Kind, Table};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{decimal_places, parse_number, show_number};

/// A spreadsheet keeps this many digits of a number.
const MAX_DIGITS: usize = 15;
/// In pixels.
const WIDEST_COLUMN: u32 = 500;
/// The formula that stands for the empty string, since an empty cell means no value.
pub(super) const EMPTY_STRING: &str = "\"\"";

/// The first row is the header.
pub(crate) fn xlsx_of<'a, R: IntoIterator<Item = Entry<'a>>>(
    rows: impl IntoIterator<Item = R>,
) -> Result<Vec<u8>> {
    let build = || {
        let mut book = Workbook::new();
        // A fixed date makes the file the same each time, and shows if a spreadsheet has saved it since.
        let made = ExcelDateTime::from_ymd(2000, 1, 1)?;
        book.set_properties(&DocProperties::new().set_author("pdt").set_creation_datetime(&made));
        let sheet = book.add_worksheet().set_formula_result_default("").set_freeze_panes(1, 1)?;
        for (row, entries) in (0..).zip(rows) {
            (0..=u16::MAX)
                .zip(entries)
                .try_for_each(|(column, entry)| write(sheet, row, column, entry))?;
        }
        sheet.set_autofit_max_width(WIDEST_COLUMN).autofit();
        book.save_to_buffer()
    };
    build().map_err(|error: XlsxError| {
        Diagnostic::error(format!("a workbook cannot hold this table: {error}"))
            .help("write it as .csv")
            .into()
    })
}

fn write(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    Entry { text, kind }: Entry,
) -> Result<(), XlsxError> {
    let digits =
        text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    let number = text
        .parse::<f64>()
        .ok()
        .filter(|it| it.is_normal() || text.trim_matches(['0', '.']).is_empty());
    let places = text
        .split_once('.')
        .filter(|_| !text.contains(['e', 'E']))
        .map(|(_, fraction)| fraction.len());
    match (kind, number.filter(|_| digits <= MAX_DIGITS), places) {
        (Kind::Text, ..) if text.is_empty() => sheet.write_formula(row, column, EMPTY_STRING),
        _ if text.is_empty() => return Ok(()),
        (Kind::Number, Some(number), Some(places @ ..=MAX_DIGITS)) => sheet
            .write_number_with_format(
                row,
                column,
                number,
                &Format::new().set_num_format(format!("0.{}", "0".repeat(places))),
            ),
        (Kind::Number, Some(number), _) => sheet.write_number(row, column, number),
        _ if row == 0 => {
            sheet.write_string_with_format(row, column, text, &Format::new().set_bold())
        }
        _ => sheet.write_string_with_format(row, column, text, &Format::new().set_num_format("@")),
    }
    .map(drop)
}

/// Whether `old` is a workbook as pdt wrote it. `new` is one that it has just written.
pub(crate) fn is_as_written(old: &[u8], new: &[u8]) -> bool {
    let [old, new] = [old, new].map(|book| {
        let (mut archive, mut properties) =
            (zip::ZipArchive::new(Cursor::new(book)).ok()?, Vec::new());
        archive
            .by_name("docProps/core.xml")
            .ok()?
            .take(1 << 16)
            .read_to_end(&mut properties)
            .ok()?;
        Some(properties)
    });
    old.is_some() && old == new
}

impl Table {
    /// What came from a text file stays text, except for the numbers in its `numeric` columns.
    pub fn to_xlsx(&self) -> Result<Vec<u8>> {
        let plain = |cell: super::Cell| {
            let is_read = cell.entry.kind != Kind::Number && self.numeric.contains(&cell.column);
            let number = cell
                .number()
                .ok()
                .flatten()
                .filter(|it| is_read && decimal_places(it).is_some())?;
            // `6.90` keeps its zero.
            Some(if parse_number(cell.word()).as_ref() == Some(&number) {
                cell.word().to_owned()
            } else {
                show_number(&number, 0)
            })
        };
        let numbers: Vec<Vec<Option<String>>> =
            self.rows().map(|row| row.cells().map(plain).collect()).collect();
        let rows = self.rows().zip(&numbers).map(|(row, numbers)| {
            row.cells()
                .zip(numbers)
                .map(|(cell, number)| number.as_deref().map_or(cell.entry, Entry::number))
                .collect()
        });
        let header: Vec<Entry> = self
            .header
            .names()
            .iter()
            .map(|name| if name.is_empty() { Entry::BLANK } else { Entry::text(name) })
            .collect();
        let footer = self.framing.footer.iter().map(|row| row.iter().collect());
        xlsx_of([header].into_iter().chain(rows).chain(footer))
    }
}
