//! What reports say of their criterion, and of places in a spec.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::Cell;
use crate::coverage::{Criterion, Standard};
use crate::diagnostic::{Sources, Span};

/// The criterion that a report is about.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct CriterionUsed {
    /// `branch`, `cdc` or `mcdc`.
    pub criterion: String,
    /// For MC/DC: `unique-cause`, `short-circuit` or `masking`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcdc: Option<String>,
    #[serde(skip)]
    level: Criterion,
}

impl CriterionUsed {
    pub(crate) fn new(standard: Standard) -> Self {
        let mcdc = standard.mcdc().map(|flavour| flavour.to_string());
        Self { criterion: standard.criterion.to_string(), mcdc, level: standard.criterion }
    }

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

/// A place in a spec.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Place {
    /// The spec's file, or one that it includes.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The line of the source that the spec was imported from, such as `brake.c:12`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Place {
    pub(crate) fn new(sources: &Sources, span: Span) -> Self {
        let location = sources.locate(span);
        Self { file: location.file, line: location.line, origin: location.origin, span }
    }

    /// The cell for a column of lines, and `text`. An included file is named after the text, where
    /// it does not widen the column for every other row.
    pub(super) fn beside(&self, text: &str) -> (Cell, String) {
        if self.origin.is_some() || self.span.file == 0 {
            return (self.cell(), text.to_owned());
        }
        (Cell::number(self.line), format!("{text} (in {})", self.file_name()))
    }

    fn file_name(&self) -> &str {
        self.file.rsplit(std::path::is_separator).next().unwrap_or(&self.file)
    }

    /// A line of the opened file needs no name, and one of an included file no folder.
    pub(crate) fn cell(&self) -> Cell {
        match &self.origin {
            Some(origin) => origin.into(),
            None if self.span.file == 0 => Cell::number(self.line),
            None => format!("{}:{}", self.file_name(), self.line).into(),
        }
    }
}
