//! Renders lines as text, aligning choices, arms and trailing comments in columns.

use unicode_width::UnicodeWidthStr;

use super::layout::{Line, Stop};
use crate::diagnostic::ORIGIN_MARK;
use crate::language::syntax::MAX_BYTES;

const INDENT: &str = "    ";
/// Wider code is ignored when choosing the column, so one long line does not shift the others.
const WIDEST_ALIGNED: usize = 64;
/// The column of origin marks (`# @ file:line`), the same as the importer uses.
const ORIGIN_COLUMN: usize = 73;
const BEFORE_COMMENT: usize = 3;

/// None if the text would be past the limit of a spec's size.
pub(super) fn text(mut lines: Vec<Line>, ending: &str) -> Option<String> {
    let are_neighbours =
        |line: &Line, next: &Line| !next.follows_empty_line && line.indent == next.indent;
    let mut text = String::new();
    for run in lines.chunk_by_mut(are_neighbours) {
        align(run, Stop::Test, 0);
        align(run, Stop::Weight, 2);
        align(run, Stop::Arrow, 0);
        let remarked = run.iter().filter(|line| line.comment.is_some_and(|text| !is_origin(text)));
        let widest = widest(remarked.map(|line| line.code.width()));
        for line in run {
            if line.follows_empty_line {
                text += ending;
            }
            text.extend([&INDENT.repeat(line.indent), &line.code].map(String::as_str));
            if let Some(comment) = line.comment {
                let width = line.code.width();
                let gap = match width {
                    0 if line.code.is_empty() => 0,
                    _ if is_origin(comment) => {
                        ORIGIN_COLUMN.saturating_sub(INDENT.len() * line.indent + width).max(1)
                    }
                    _ => widest.saturating_sub(width) + BEFORE_COMMENT,
                };
                text.extend([&" ".repeat(gap), comment]);
            }
            text += ending;
            if text.len() > MAX_BYTES {
                return None;
            }
        }
    }
    Some(text)
}

fn is_origin(comment: &str) -> bool {
    comment.starts_with(ORIGIN_MARK)
}

fn widest(widths: impl Iterator<Item = usize>) -> usize {
    widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0)
}

/// Pads the lines so that `stop` is in one column, `extra` past its rightmost position.
fn align(run: &mut [Line], stop: Stop, extra: usize) {
    let offset = |line: &Line| line.stops.iter().find(|found| found.0 == stop).map(|found| found.1);
    let column = widest(run.iter().filter_map(|line| Some(line.code[..offset(line)?].width())));
    for line in run {
        let Some(at) = offset(line) else { continue };
        let padding = column.saturating_sub(line.code[..at].width()) + extra;
        line.code.insert_str(at, &" ".repeat(padding));
        line.stops.iter_mut().filter(|later| later.1 >= at).for_each(|later| later.1 += padding);
    }
}
