//! Renders as HTML the sentences and tables that it shares with the other formats.

use maud::{Markup, html};

use super::links::Links;
use crate::render::document::{Block, CellKind, Document, Link, Table};
use crate::report::GoalStatus;

/// Backquotes mark code, unless they do not pair up.
pub(super) fn text(text: &str) -> Markup {
    html! {
        @if text.matches('`').count() % 2 == 1 {
            (text)
        } @else {
            @for (at, part) in text.split('`').enumerate() {
                @if at % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}

/// A note that only `shown` of `total` items are listed. Empty if all are.
pub(super) fn more(total: usize, shown: usize, cure: &str) -> Markup {
    html! {
        @if total > shown { p.aside { (shown) " of " (total) " are shown; " (text(cure)) "." } }
    }
}

/// A part that can be folded away on a screen. Its body stands beside the `details`, not in it, so
/// that in every browser it is printed, and is shown just while a link leads into it.
pub(super) fn fold(title: Markup, is_open: bool, body: Markup) -> Markup {
    html! { details.fold open[is_open] { summary { (title) } } div { (body) } }
}

/// A placeholder that says why something could not be computed.
pub(super) fn absent(reason: &str) -> Markup {
    html! { p.absent { (text(reason)) } }
}

/// Renders what `describe` writes. A leading heading is dropped, since the section has its own.
pub(super) fn described(links: &Links, describe: impl FnOnce(&mut Document)) -> Markup {
    let mut document = Document { is_whole: true, ..Document::default() };
    describe(&mut document);
    html! {
        @for (at, block) in document.blocks.iter().enumerate() {
            @match block {
                Block::Heading(heading) => { @if at > 0 { h3 { (heading) } } }
                // `pdt report` has no `--format`, so name the command that does.
                Block::Text(words) => {
                    p { (text(&words.replace("`--format", "`pdt analyze --format"))) }
                }
                Block::List(items) => { ul { @for item in items { li { (text(item)) } } } }
                Block::Table(rows) => { (table(rows, links)) }
            }
        }
    }
}

fn table(table: &Table, links: &Links) -> Markup {
    let numeric: Vec<bool> = (0..table.header.len()).map(|at| table.is_numeric(at)).collect();
    html! {
        .scroll tabindex="0" { table {
            thead { tr { @for (name, &right) in table.header.iter().zip(&numeric) {
                th.number[right] { (name) }
            } } }
            tbody { @for row in &table.rows { tr {
                @for (cell, &right) in row.iter().zip(&numeric) {
                    td.number[right].bad[cell.kind == CellKind::Bad] {
                        @match cell.link.as_deref() {
                            Some(Link::Tests(ids, most)) => { (links.tests(ids, *most)) }
                            Some(Link::Line(place)) => { (links.line_of_new(place)) }
                            None => {
                                @for (at, line) in cell.text.lines().enumerate() { @if at > 0 { br; } (text(line)) }
                            }
                        }
                    }
                }
            } } }
        } }
    }
}

/// A symbol for each status, so that they differ by more than colour.
pub(super) fn sign(status: GoalStatus) -> &'static str {
    match status {
        GoalStatus::Covered => "✓",
        GoalStatus::Missed => "✗",
        GoalStatus::Infeasible => "∅",
        GoalStatus::Undecided => "?",
        GoalStatus::Justified => "§",
    }
}
