//! Locates the header row below any titles, and finds columns by name.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::CellBuffer;
use crate::diagnostic::{Diagnostic, Result};

/// How many non-empty rows are searched for the header.
pub(super) const SEARCHED_ROWS: usize = 30;
/// How many words of a heading `phrases` uses.
const MOST_WORDS: usize = 8;

/// Normalises case and separators: `Must run`, `must-run` and `MustRun` all give `mustrun`.
pub(crate) fn folded(name: &str) -> String {
    let kept = name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-');
    kept.flat_map(char::to_lowercase).collect()
}

/// `Duration` for `Duration (s)`.
pub(crate) fn without_remark(heading: &str) -> &str {
    heading.split(['(', '[']).next().unwrap_or_default().trim()
}

/// Every run of consecutive words in a heading, [`folded`].
pub(crate) fn phrases(heading: &str) -> FxHashSet<String> {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<String> = words.take(MOST_WORDS).map(folded).collect();
    (1..=words.len()).flat_map(|length| words.windows(length).map(<[String]>::concat)).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    file: String,
    names: Vec<String>,
    folded: Vec<String>,
    line: usize,
}

impl Header {
    pub(super) fn new(file: &str, names: Vec<String>, line: usize) -> Self {
        let folded = names.iter().map(|name| folded(name)).collect();
        Self { file: file.to_owned(), names, folded, line }
    }

    pub fn file(&self) -> &str {
        &self.file
    }

    /// As written. A column without a heading has the empty name.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// The column called exactly `name`, or else the one that matches when [`folded`]. Two matches
    /// are an error.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        self.find_among(name, |_| true)
    }

    /// As [`Self::find`], among the columns that are still `free`.
    pub fn find_among(&self, name: &str, free: impl Fn(usize) -> bool) -> Result<Option<usize>> {
        let equal = |names: &[String], name: &str| -> Vec<usize> {
            (0..names.len()).filter(|&column| names[column] == name && free(column)).collect()
        };
        let mut found = equal(&self.names, name);
        if found.is_empty() {
            found = equal(&self.folded, &folded(name));
        }
        if let [first, second, ..] = found[..] {
            let message = format!("columns {} and {} are both `{name}`", first + 1, second + 1);
            return Err(self.error(message).help("rename or remove one of them").into());
        }
        Ok(found.first().copied())
    }

    /// The columns, in order, that match one of `names` when [`folded`].
    pub fn all_of(&self, names: &[&str]) -> Vec<usize> {
        let names: Vec<String> = names.iter().map(|name| folded(name)).collect();
        (0..self.names.len()).filter(|&column| names.contains(&self.folded[column])).collect()
    }

    /// A column as messages name it.
    pub fn label(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => (column + 1).to_string(),
            name => format!("`{name}`"),
        }
    }

    /// An error that names the file and the header's row.
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(format!("{}, row {}: {}", self.file, self.line, message.as_ref()))
    }

    /// A note that lists the first columns, for an error about one that is missing.
    pub fn listing(&self) -> String {
        let shown = self.names.len().min(12);
        let labels: Vec<String> = (0..shown).map(|column| self.label(column)).collect();
        let more = if shown < self.names.len() { ", …" } else { "" };
        format!("the columns are {}{more}", labels.join(", "))
    }
}

/// How much a row looks like the header. Greater is likelier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    pub known_names: usize,
    width: usize,
}

/// Which of the first `rows` of a table is its header. With no `expected` name anywhere, it is
/// the first of the widest.
pub(super) fn locate(rows: &[CellBuffer], expected: &[&str]) -> Option<(usize, Likeness)> {
    let expected: FxHashSet<String> = expected.iter().map(|name| folded(name)).collect();
    let mut widest_above = 0;
    let judged = rows.iter().enumerate().map(|(index, row)| {
        let width = row.width();
        // `Duration (s)` is as good a sign as `duration`.
        let names = row.iter().map(|entry| without_remark(entry.text));
        let known: FxHashSet<String> =
            names.map(folded).filter(|name| expected.contains(name)).collect();
        // A row with one known word, below a row at least as wide, is data: a test called `test`,
        // say.
        let is_data = known.len() == 1 && widest_above >= width.max(2);
        widest_above = widest_above.max(width);
        (index, Likeness { known_names: if is_data { 0 } else { known.len() }, width })
    });
    judged.max_by_key(|&(index, likeness)| (likeness, Reverse(index)))
}
