//! A report as JSON, CSV or a workbook, and the escaping that all forms share.

use std::borrow::Cow;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use super::document::{Cell, CellKind, Sheet, Table};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::table::{Entry, csv_of, xlsx_of};

/// Incremented when a JSON document changes in a way that could break a script.
const JSON_FORMAT: u32 = 1;

/// A JSON document.
#[derive(Serialize, JsonSchema)]
struct Versioned<'a, R> {
    /// The version of the document's layout.
    #[schemars(extend("const" = JSON_FORMAT))]
    format: u32,
    #[serde(flatten)]
    report: &'a R,
}

pub(crate) fn json(report: &impl Serialize) -> Result<String> {
    match serde_json::to_string_pretty(&Versioned { format: JSON_FORMAT, report }) {
        Ok(text) => Ok(text + "\n"),
        Err(error) => Err(Diagnostic::error(format!("cannot write JSON: {error}")).into()),
    }
}

/// The JSON Schema of what [`json`] writes for an `R`.
pub(crate) fn schema<R: JsonSchema>(title: &str) -> String {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<Versioned<R>>();
    schema.insert("title".into(), title.into());
    format!("{:#}\n", schema.as_value())
}

fn entry(cell: &Cell) -> Entry<'_> {
    match cell.kind {
        _ if cell.text.is_empty() => Entry::BLANK,
        CellKind::Number => Entry::number(&cell.text),
        _ => Entry::text(&cell.text),
    }
}

/// Escapes control characters and bidirectional overrides, which could steer a terminal or reorder
/// a line. Line breaks are kept.
pub(super) fn escape_controls(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let shown = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect::<String>().into()
}

impl Sheet<'_> {
    pub(crate) fn to_csv(&self) -> String {
        match self {
            Self::Table(table) => csv_of(table.entries()),
            Self::Suite(suite) => suite.to_csv(),
        }
    }

    pub(crate) fn to_xlsx(&self) -> Result<Vec<u8>> {
        match self {
            Self::Table(table) => xlsx_of(table.entries()),
            Self::Suite(suite) => suite.to_xlsx(),
        }
    }
}

impl Table {
    fn entries(&self) -> impl Iterator<Item = Vec<Entry<'_>>> {
        let header = self.header.iter().map(|name| Entry::text(name)).collect();
        [header].into_iter().chain(self.rows.iter().map(|row| row.iter().map(entry).collect()))
    }

    /// The cells of a column, skipping rows that are too short.
    pub(super) fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }

    /// Whether a column holds a number, and so is right-aligned.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.column(column).any(|cell| cell.kind == CellKind::Number)
    }
}
