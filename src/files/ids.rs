//! Test ids, which are compared as written, and detection of typos that would split one test in
//! two.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::table::{Cell, Table};
use crate::diagnostic::{Diagnostic, Result};

/// The id in a cell, which must not be empty.
pub(super) fn id_in(cell: Cell<'_>) -> Result<&str> {
    cell.refuse_if_shown_otherwise()?;
    match cell.word() {
        "" => Err(cell.error("the test has no id").help("give it one, or remove the row").into()),
        id => Ok(id),
    }
}

/// The row of each id in `column`. An id that is empty or used twice is an error.
pub(super) fn rows_by_id(table: &Table, column: usize) -> Result<FxHashMap<&str, u32>> {
    let mut rows = FxHashMap::default();
    rows.reserve(table.len());
    for (index, row) in (0..).zip(table.rows()) {
        let cell = row.cell(column);
        if let Some(first) = rows.insert(id_in(cell)?, index) {
            return Err(cell
                .error(format!("two tests are called {}", cell.quoted()))
                .note(format!("the first is in {}", table.row(first as usize).place()))
                .help("give each test an id of its own")
                .into());
        }
    }
    Ok(rows)
}

/// Normalises an id for finding near duplicates: ignores case, Unicode form, leading zeros, and a
/// trailing `.` or `.0`.
pub(crate) fn loosely(id: &str) -> String {
    let id = id.strip_suffix(".0").unwrap_or(id).trim_start_matches('0').trim_end_matches('.');
    if id.is_ascii() {
        id.to_ascii_lowercase()
    } else {
        id.nfkc().flat_map(char::to_lowercase).collect()
    }
}

/// A warning for the first two `names` that are equal under [`loosely`].
pub(super) fn look_alikes<'a>(
    noun: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> Option<Diagnostic> {
    let mut seen = FxHashMap::default();
    let (first, second) =
        names.into_iter().find_map(|name| Some((seen.insert(loosely(name), name)?, name)))?;
    let message = format!("the history has `{first}` and `{second}`, which count as two {noun}s");
    Some(Diagnostic::warning(message).help("if they are one, spell them alike"))
}
