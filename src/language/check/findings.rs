//! Collects errors and warnings, each once, and bounds the checker's own work.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Error, Result, Sources, Span, nearest};
use crate::language::syntax::one_line;

/// More would not be read, and each may cost a search for a spelling suggestion.
const MAX_SHOWN: usize = 100;

/// The limit on nodes and array elements over all programs. `like` and shared code are copied into
/// each version, and the whole model must fit in 1 GB.
const MAX_WORK: usize = 4_000_000;

/// The most characters of source that a message repeats.
const MAX_QUOTED: usize = 40;

pub(super) struct Findings<'a> {
    pub sources: &'a Sources,
    errors: BTreeMap<Span, Diagnostic>,
    warnings: BTreeMap<Span, Diagnostic>,
    work: usize,
}

impl<'a> Findings<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, errors: BTreeMap::new(), warnings: BTreeMap::new(), work: 0 }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        if !self.gave_up() {
            let error = || Diagnostic::error(message).at(self.sources, span).help(help);
            self.errors.entry(span).or_insert_with(error);
        }
    }

    /// Reports an error and returns `None`, for the caller to propagate.
    pub fn fail<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.error(span, message, help);
        None
    }

    pub fn can_warn(&self) -> bool {
        self.warnings.len() < MAX_SHOWN
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        if self.can_warn() {
            let warning = || Diagnostic::warning(message).at(self.sources, span).help(help);
            self.warnings.entry(span).or_insert_with(warning);
        }
    }

    /// Reports an unknown name. The help suggests a similar one from `known`, or else is `help`.
    pub fn unknown<'k, T>(
        &mut self,
        (name, span): (&str, Span),
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
        help: &str,
    ) -> Option<T> {
        if self.gave_up() || self.errors.contains_key(&span) {
            return None;
        }
        self.fail(span, format!("unknown {what} `{name}`"), suggestion(name, known, help))
    }

    pub fn duplicate(&mut self, name: &str, span: Span, first: Span) {
        let place = self.sources.locate(first);
        let file =
            if first.file == span.file { String::new() } else { format!(" of {}", place.file) };
        let help = format!("the first is on line {}{file}; rename or remove one", place.line);
        self.error(span, format!("`{name}` is declared twice"), help);
    }

    pub fn spend(&mut self, work: usize, span: Span) {
        let total = self.work.saturating_add(work);
        if total > MAX_WORK {
            let message = "the versions together are past the limit of 4,000,000 nodes";
            self.error(span, message, "move those that you are not comparing to another spec");
        }
        self.work = total;
    }

    /// Whether the limit on errors or on work has been hit. If so, an error has been reported.
    pub fn gave_up(&self) -> bool {
        self.errors.len() >= MAX_SHOWN || self.work > MAX_WORK
    }

    /// The source on one line.
    pub fn text(&mut self, span: Span) -> String {
        self.spend((span.end - span.start) as usize / 64, span);
        one_line(self.sources.text(span))
    }

    /// The source for use in a message, or `…` if it is long.
    pub fn quote(&self, span: Span) -> String {
        let text = self.sources.text(span);
        if text.chars().nth(MAX_QUOTED).is_some() { "…".to_owned() } else { one_line(text) }
    }

    /// The warnings, or the errors if there are any; both in source order.
    pub fn finish(self) -> Result<Vec<Diagnostic>> {
        let mut errors: Vec<Diagnostic> = self.errors.into_values().collect();
        if errors.len() >= MAX_SHOWN {
            errors.push(Diagnostic::error(format!("stopped after {MAX_SHOWN} errors")));
        }
        Error::unless_empty(errors)?;
        Ok(self.warnings.into_values().collect())
    }
}

/// Like `collect` into an `Option`, but runs every step, so that all errors are reported.
pub(super) fn every<T>(steps: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let results: Vec<Option<T>> = steps.collect();
    results.into_iter().collect()
}

/// A "did you mean" for the closest of `known` to `name`, or else `help`.
pub(super) fn suggestion<'k>(
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
    help: &str,
) -> String {
    // Edit distance is quadratic, so skip very long names.
    let close = (name.len() <= 200).then(|| nearest(name, known)).flatten();
    close.map_or_else(|| help.to_owned(), |close| format!("did you mean `{close}`?"))
}

/// `a -> b -> a`, with the middle of a long cycle left out.
pub(super) fn show_cycle(names: &[&str]) -> String {
    let mut shown = names.to_vec();
    if shown.len() > 8 {
        shown.splice(6..names.len() - 1, ["…"]);
    }
    shown.extend(names.first());
    shown.join(" -> ")
}
