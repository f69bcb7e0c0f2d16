//! Helpers for building the tree from pest's pairs: spans, children and errors.

use std::cell::Cell;

use super::Rule;
use super::tokens::tokens;
use crate::diagnostic::{Diagnostic, Error, Result, Sources, Span};

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub(super) struct Reader<'a> {
    pub sources: &'a Sources,
    /// The rest of the file, from the current declaration on. Offsets count from its start.
    pub text: &'a str,
    /// The span of `text`.
    rest: Span,
    /// How many prefix operators enclose the expression being read.
    pub prefixes: Cell<usize>,
    /// About how many digits the numbers so far have.
    pub digits: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, whole: Span) -> Self {
        Self {
            sources,
            text: sources.text(whole),
            rest: whole,
            prefixes: Cell::new(0),
            digits: Cell::new(0),
        }
    }

    pub fn span_of(&self, start: usize, end: usize) -> Span {
        let base = self.rest.start;
        Span { start: base + start as u32, end: base + end as u32, ..self.rest }
    }

    pub fn advance(&mut self, length: usize) {
        self.text = &self.text[length..];
        self.rest.start += length as u32;
    }

    /// The span of a pair that ends with a required token. Otherwise use `trimmed_span`.
    pub fn span(&self, pair: &Pair) -> Span {
        self.span_of(pair.as_span().start(), pair.as_span().end())
    }

    /// The span without trailing whitespace and comments, which pest includes when a rule ends with
    /// an optional part that is absent.
    pub fn trimmed_span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        let mut last = pair.clone();
        while let Some(child) = last.clone().into_inner().next_back() {
            let tail = child.as_span().end();
            if let Some((offset, token)) = tokens(&self.text[tail..last.as_span().end()]).last() {
                return self.span_of(start, tail + offset + token.len());
            }
            last = child;
        }
        self.span_of(start, last.as_span().end())
    }

    pub fn refuse(&self, span: Span, error: Diagnostic) -> Error {
        error.at(self.sources, span).into()
    }

    /// The error for a parse tree that the grammar should never produce.
    pub fn unreadable(&self, span: Span) -> Error {
        self.refuse(span, Diagnostic::error("this cannot be read"))
    }

    /// Unwraps a part that the grammar guarantees, with an error in place of a panic.
    pub fn sure<T>(&self, part: Option<T>) -> Result<T> {
        part.ok_or_else(|| self.unreadable(self.rest))
    }

    pub fn child<'p>(&self, pair: &Pair<'p>, rules: &'static [Rule]) -> Result<Pair<'p>> {
        self.sure(children(pair, rules).next())
    }
}

/// The children of `pair` that one of `rules` made.
pub(super) fn children<'p>(
    pair: &Pair<'p>,
    rules: &'static [Rule],
) -> impl Iterator<Item = Pair<'p>> + use<'p> {
    pair.clone().into_inner().filter(|child| rules.contains(&child.as_rule()))
}
