//! How criteria and source lines are named.

use crate::analysis::coverage::Criterion;
use crate::render::document::{Cell, Link};
use crate::report::{CriterionUsed, Place};

impl CriterionUsed {
    fn names(&self) -> [&'static str; 2] {
        match self.level {
            Criterion::Branch => ["branch", "S-B"],
            Criterion::Cdc => ["C/DC", "S-C/DC"],
            Criterion::Mcdc => ["MC/DC", "S-MC/DC"],
        }
    }

    fn with_flavour(&self, name: &str) -> String {
        self.mcdc.as_ref().map_or(name.to_owned(), |flavour| format!("{flavour} {name}"))
    }

    /// Such as `masking MC/DC`.
    pub(crate) fn name(&self) -> String {
        self.with_flavour(self.names()[0])
    }

    /// Such as `S-C/DC`.
    pub(crate) fn partition(&self) -> String {
        self.with_flavour(self.names()[1])
    }
}

impl Place {
    /// The line number's cell, and `text`. An included file's name is appended to the text, so that
    /// it does not widen the column of line numbers.
    pub(crate) fn beside(&self, text: &str) -> (Cell, String) {
        if self.origin.is_some() || self.span.file == 0 {
            return (self.cell(), text.to_owned());
        }
        (
            Cell::number(self.line).linked(Link::Line(self.clone())),
            format!("{text} (in {})", self.file_name()),
        )
    }

    fn file_name(&self) -> &str {
        self.file.rsplit(std::path::is_separator).next().unwrap_or(&self.file)
    }

    /// The origin mark if there is one, else the line number, with the file's name if it is
    /// included.
    pub(crate) fn cell(&self) -> Cell {
        let cell: Cell = match &self.origin {
            Some(origin) => origin.into(),
            None if self.span.file == 0 => Cell::number(self.line),
            None => format!("{}:{}", self.file_name(), self.line).into(),
        };
        cell.linked(Link::Line(self.clone()))
    }
}
