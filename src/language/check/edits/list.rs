//! Builds the text replacement that restores old items to a list of statements, branches, arms,
//! members or operands.

use std::ops::Range;

use super::node::Node;
use crate::diagnostic::Span;

pub(super) struct List<'l, 'a> {
    pub whole: [Span; 2],
    pub old: &'l [Node<'a>],
    pub new: &'l [Node<'a>],
    pub separator: &'l str,
}

impl List<'_, '_> {
    /// The splice that replaces the new list's `items` with `text`, keeping one separator between
    /// neighbours.
    pub fn splice(&self, items: Range<usize>, text: &str) -> (Span, String) {
        let (span, separator) = (|at: usize| self.new[at].span(), self.separator);
        let between = |start, end| Span { start, end, ..self.whole[1] };
        let (before, after) = (items.start.checked_sub(1), self.new.get(items.end));
        match (before.map(span), after.map(|after| after.span())) {
            _ if !items.is_empty() && (!text.is_empty() || separator == "\n") => {
                (span(items.start).to(span(items.end - 1)), format!("{text}\n"))
            }
            (_, Some(after)) if items.is_empty() => {
                (between(after.start, after.start), format!("{text}{separator}"))
            }
            (Some(before), None) if items.is_empty() => {
                (between(before.end, before.end), format!("{separator}{text}"))
            }
            (None, None) if items.is_empty() => {
                let end = self.whole[1].end.saturating_sub(1).max(self.whole[1].start);
                (between(end, end), format!("\n{text}\n"))
            }
            (Some(before), _) => (between(before.end, span(items.end - 1).end), String::new()),
            (None, Some(after)) => (between(span(items.start).start, after.start), String::new()),
            (None, None) => (span(items.start).to(span(items.end - 1)), String::new()),
        }
    }
}
