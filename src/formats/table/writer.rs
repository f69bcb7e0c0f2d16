//! CSV that is safe to open in a spreadsheet, and that reads back the same.

use std::borrow::Cow;

use super::numerals::{self, DecimalMark, Numeral};
use super::{Entry, Kind, Table};

/// Whether `text` gets an apostrophe in front: if a spreadsheet would take it for a formula, or
/// reading would take its own apostrophe for such a guard.
pub(super) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Comma-separated text of any rows.
pub(crate) fn csv_of<'a, R: IntoIterator<Item = Entry<'a>>>(
    rows: impl IntoIterator<Item = R>,
) -> String {
    write(rows, ',', &[])
}

impl Table {
    /// A table that came with semicolons or decimal commas keeps them, to open as it did before.
    pub fn to_csv(&self) -> String {
        self.delimited(if self.dialect.delimiter == Some(b';') { ';' } else { ',' })
    }

    pub fn to_tsv(&self) -> String {
        self.delimited('\t')
    }

    fn delimited(&self, delimiter: char) -> String {
        let columns = 0..self.marks.len();
        let shown: Vec<_> = columns.map(|column| self.decimal_mark(column)).collect();
        let usual = shown.iter().find_map(|&mark| mark).filter(|_| delimiter != ',');
        let marks = shown.iter().map(|&mark| self.dialect.decimal_mark.or(mark).or(usual));
        let commas: Vec<bool> = marks.map(|mark| mark == Some(DecimalMark::Comma)).collect();
        let header = self.header.names().iter().map(|name| Entry::text(name));
        let rows = self.rows().map(|row| row.cells().map(|cell| cell.entry));
        write([header], delimiter, &[]) + &write(rows, delimiter, &commas)
    }
}

/// `commas` tells the columns whose numbers have decimal commas.
fn write<'a, R: IntoIterator<Item = Entry<'a>>>(
    rows: impl IntoIterator<Item = R>,
    delimiter: char,
    commas: &[bool],
) -> String {
    let mut out = String::new();
    for row in rows {
        for (column, entry) in row.into_iter().enumerate() {
            if column > 0 {
                out.push(delimiter);
            }
            let text = spelling(entry, delimiter, commas.get(column) == Some(&true));
            let quoted = text.contains([delimiter, '"', '\r', '\n'])
                || text.trim().len() < text.len()
                || (entry.kind == Kind::Text && (text.is_empty() || text.contains([';', '\t'])));
            if quoted {
                out.extend(["\"", &text.replace('"', "\"\""), "\""]);
            } else {
                out.push_str(&text);
            }
        }
        out.push('\n');
    }
    out
}

fn spelling(entry: Entry<'_>, delimiter: char, decimal_comma: bool) -> Cow<'_, str> {
    let text = entry.text;
    if needs_guard(text) && (entry.kind == Kind::Text || numerals::read(text).is_none()) {
        return format!("'{text}").into();
    }
    if entry.kind != Kind::Number || (delimiter == ',' && !decimal_comma) {
        return text.into();
    }
    // A fourth decimal keeps `1.234` from being read as thousands.
    let doubtful = matches!(numerals::read(text), Some(Numeral::Doubtful { .. }));
    let text = if decimal_comma { text.replace('.', ",") } else { text.to_owned() };
    (text + if doubtful { "0" } else { "" }).into()
}
