//! CSV that is safe to open in a spreadsheet, and that reads back the same.

use std::borrow::Cow;

use super::numerals::{self, DecimalMark, Numeral};
use super::{Entry, Framing, Kind, Table};

/// Whether `text` needs a leading apostrophe: a spreadsheet would take it for a formula, or reading
/// it back would strip an apostrophe of its own.
pub(super) fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Comma-separated text of any rows.
pub(crate) fn csv_of<'a, R: IntoIterator<Item = Entry<'a>>>(
    rows: impl IntoIterator<Item = R>,
) -> String {
    write(rows, (',', "\n"), &[])
}

#[derive(Clone, Copy)]
pub(crate) enum TextForm {
    Csv,
    Tsv,
}

impl Table {
    /// A table that came with semicolons or decimal commas keeps them, so that it opens as before.
    pub fn to_csv(&self) -> String {
        self.delimited(self.delimiter(TextForm::Csv), "\n", false)
    }

    /// The content to save. With `in_place`, it keeps the original's titles and line endings.
    pub fn saved(&self, form: TextForm, in_place: bool) -> String {
        let Framing { titles, has_crlf, is_marked, .. } = &self.framing;
        let (delimiter, ending) =
            (self.delimiter(form), if in_place && *has_crlf { "\r\n" } else { "\n" });
        let titles = titles.iter().filter(|_| in_place).map(|title| title.iter());
        let text =
            write(titles, (delimiter, ending), &[]) + &self.delimited(delimiter, ending, true);
        // Without a byte-order mark, Excel garbles the accents of UTF-8.
        if *is_marked && (in_place || !text.is_ascii()) { format!("\u{feff}{text}") } else { text }
    }

    fn delimiter(&self, form: TextForm) -> char {
        match form {
            TextForm::Tsv => '\t',
            TextForm::Csv if self.dialect.delimiter == Some(b';') => ';',
            TextForm::Csv => ',',
        }
    }

    /// With `is_saved`, cells read from a text file are written unchanged. Otherwise they too are
    /// guarded against formula injection.
    fn delimited(&self, delimiter: char, ending: &str, is_saved: bool) -> String {
        let columns = 0..self.marks.len();
        let shown: Vec<_> = columns.map(|column| self.decimal_mark(column)).collect();
        let usual = shown.iter().find_map(|&mark| mark).filter(|_| delimiter != ',');
        let marks = shown.iter().map(|&mark| self.dialect.decimal_mark.or(mark).or(usual));
        let commas: Vec<bool> = marks.map(|mark| mark == Some(DecimalMark::Comma)).collect();
        let header = self.header.names().iter().map(|name| Entry::text(name));
        let kind = |kind| if kind == Kind::Verbatim && !is_saved { Kind::Untyped } else { kind };
        let rows = self
            .rows()
            .map(|row| row.cells().map(|cell| Entry { kind: kind(cell.entry.kind), ..cell.entry }));
        let padding = std::iter::repeat(Entry::BLANK);
        let footer = self
            .framing
            .footer
            .iter()
            .map(|row| row.iter().chain(padding.clone()).take(commas.len()));
        write([header], (delimiter, ending), &[])
            + &write(rows, (delimiter, ending), &commas)
            + &write(footer, (delimiter, ending), &commas)
    }
}

/// `commas` says, for each column, whether its numbers have decimal commas.
fn write<'a, R: IntoIterator<Item = Entry<'a>>>(
    rows: impl IntoIterator<Item = R>,
    (delimiter, ending): (char, &str),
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
        out.push_str(ending);
    }
    out
}

fn spelling(entry: Entry<'_>, delimiter: char, decimal_comma: bool) -> Cow<'_, str> {
    let text = entry.text;
    if entry.kind == Kind::Verbatim {
        return text.into();
    }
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
