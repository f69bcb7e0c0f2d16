//! The author's lines, each with its indentation and with the standard spaces between its tokens.

use super::pieces::Piece;
use crate::language::syntax::Rule;

/// An alignment point: consecutive lines are padded to put it in the same column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    /// The test of a choice.
    Test,
    Weight,
    /// The `=>` of an arm.
    Arrow,
}

#[derive(Default)]
pub(super) struct Line<'a> {
    pub follows_empty_line: bool,
    /// In levels.
    pub indent: usize,
    pub code: String,
    /// Offsets in `code`, in order.
    pub stops: Vec<(Stop, usize)>,
    pub comment: Option<&'a str>,
}

/// The file, or a bracket that is open.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// The indentation of its closing bracket.
    outer: usize,
    inner: usize,
    /// Whether it holds the parts of an expression, as opposed to statements, choices or arms.
    is_list: bool,
    /// The indentation of the line on which its latest statement began.
    statement: usize,
}

impl Scope {
    fn indent_of(&self, first: &Piece) -> usize {
        match (first.text, first.begins_in) {
            _ if closes(first) => self.outer,
            _ if self.is_list => self.inner,
            (_, Some(holder)) if holder != Rule::arm => self.inner,
            ("else", _) => self.statement,
            ("{", _) if first.rule != Rule::set => self.statement,
            _ => self.statement + 1,
        }
    }
}

pub(super) fn lines<'a>(pieces: &[Piece<'a>]) -> Vec<Line<'a>> {
    let mut lines: Vec<Line> = Vec::new();
    let (mut scope, mut around) = (Scope::default(), Vec::new());
    // Comments on lines of their own take their indentation from the code after them.
    let mut first_unplaced = 0;
    for row in pieces.chunk_by(|_, next| next.breaks == 0) {
        let (code, comment) = match row {
            [code @ .., last] if last.is_comment() => (code, Some(last.text)),
            _ => (row, None),
        };
        let follows_empty_line = row[0].breaks > 1 && !lines.is_empty();
        let mut line = Line { follows_empty_line, comment, ..Line::default() };
        if let Some(first) = code.first() {
            line.indent = scope.indent_of(first);
            let above = if closes(first) { scope.inner } else { line.indent };
            lines[first_unplaced..].iter_mut().for_each(|comment| comment.indent = above);
            first_unplaced = lines.len() + 1;
            line.write(code);
        }
        for piece in code {
            if piece.begins_in.is_some() {
                scope.statement = line.indent;
            }
            if matches!(piece.text, "(" | "[" | "{") {
                let is_list = piece.text != "{" || piece.rule == Rule::set;
                let outer = if is_list { line.indent } else { scope.statement };
                around.push(scope);
                scope = Scope { outer, inner: outer + 1, is_list, statement: outer };
            } else if closes(piece) {
                scope = around.pop().unwrap_or_default();
            }
        }
        lines.push(line);
    }
    lines
}

impl Line<'_> {
    fn write(&mut self, code: &[Piece]) {
        let is_only = |holder| {
            code[0].begins_in == Some(holder)
                && code[1..].iter().all(|piece| piece.begins_in != Some(holder))
        };
        let (is_choice, is_arm) = (is_only(Rule::category), is_only(Rule::selection));
        self.code.push_str(code[0].text);
        for (before, piece) in code.iter().zip(&code[1..]) {
            if is_spaced(before, piece) {
                self.code.push(' ');
            }
            let stop = match (before.text, before.rule, piece.text, piece.rule) {
                (":", Rule::choice, ..) if is_choice => Some(Stop::Test),
                (.., Rule::kw_weight) if is_choice => Some(Stop::Weight),
                (.., "=>", _) if is_arm => Some(Stop::Arrow),
                _ => None,
            };
            self.stops.extend(stop.map(|stop| (stop, self.code.len())));
            self.code.push_str(piece.text);
        }
    }
}

fn closes(piece: &Piece) -> bool {
    matches!(piece.text, ")" | "]" | "}")
}

fn is_spaced(before: &Piece, piece: &Piece) -> bool {
    match (before.text, piece.text) {
        _ if piece.continues_range => false,
        ("(" | "[" | ".", _) | (_, ")" | "]" | "." | "," | ";") | ("{", "}") => false,
        (_, "?") if piece.rule == Rule::maybe => false,
        ("-" | "!", _) if before.rule == Rule::prefix => false,
        ("{", _) => before.rule != Rule::set,
        (_, "}") => piece.rule != Rule::set,
        (_, ":") => piece.rule == Rule::expression,
        (_, "(") => piece.rule == Rule::group,
        (_, "[") => piece.rule != Rule::index,
        _ => true,
    }
}
