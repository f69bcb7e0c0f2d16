//! A rough split of text into tokens, for the jobs that need no grammar.

use super::mistake::DECLARATIONS;
use super::reader::Reader;
use super::{MAX_NESTING, too_deep};
use crate::diagnostic::{Diagnostic, Result};

/// The most tokens in one declaration: room for the most nodes that a version may have.
const MAX_TOKENS: usize = 3_000_000;

/// The most tokens in a spec. With a token in every byte, the tree of 16 MiB would take over 1 GB.
const MAX_SPEC_TOKENS: usize = 4_000_000;

/// Each word, string and other character with its offset. Blanks and comments are left out.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = text[offset..].trim_start();
            let start = text.len() - rest.len();
            let first = rest.chars().next()?;
            if first == '#' || rest.starts_with("//") {
                offset = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
                continue;
            }
            let length = match first {
                '"' => string_length(rest).unwrap_or_else(|unclosed| unclosed),
                _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            offset = start + length;
            return Some((start, &rest[..length]));
        }
    })
}

/// Adds the words and signs of the file `name` to those of the spec so far, within their limit.
pub(crate) fn count_tokens(name: &str, text: &str, so_far: usize) -> Result<usize> {
    let total = so_far + tokens(text).count();
    if total <= MAX_SPEC_TOKENS {
        return Ok(total);
    }
    Err(Diagnostic::error(format!(
        "{name} takes the spec past 4,000,000 words and signs, the limit with includes"
    ))
    .help("move the versions that you are not comparing to another spec")
    .into())
}

pub(super) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string that `text` starts with, or else of the line that leaves it open.
fn string_length(text: &str) -> Result<usize, usize> {
    let mut escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return Err(offset),
            b'"' if !escaped => return Ok(offset + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    Err(text.len())
}

/// Source text without its comments and line breaks.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut end = 0;
    for (start, token) in tokens(text) {
        let hugs = line.ends_with(['(', '[']) || matches!(token, ")" | "]");
        if start > end && !line.is_empty() && !hugs {
            line.push(' ');
        }
        line.push_str(token);
        end = start + token.len();
    }
    line
}

impl Reader<'_> {
    /// Refuses what the parser must not meet: nesting or length past the limit, and a string left open.
    pub(super) fn survey(&self) -> Result<()> {
        let (mut braces, mut brackets, mut questions, mut prefixes) = (0usize, 0usize, 0usize, 0);
        let (mut length, mut previous) = (0, "");
        for (start, token) in tokens(self.text) {
            let span = || self.span_of(start, start + token.len());
            let declares = braces + brackets == 0
                && DECLARATIONS.contains(&previous)
                && token.starts_with(is_letter);
            (length, previous) = (if declares { 0 } else { length + 1 }, token);
            if length > MAX_TOKENS {
                let message = "this declaration is past the limit of 3,000,000 words and signs";
                let help = "a version holds at most 1,000,000 nodes; split it, or use a table";
                return Err(self.refuse(span(), Diagnostic::error(message).help(help)));
            }
            prefixes = if matches!(token, "!" | "-" | "not") { prefixes + 1 } else { 0 };
            match token {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = brackets.saturating_sub(1),
                "?" => questions += 1,
                ":" => questions = questions.saturating_sub(1),
                _ if token.starts_with('"') && string_length(token).is_err() => {
                    let help = if token.contains(['“', '”']) {
                        "replace the curly quote with a straight `\"`"
                    } else {
                        "close it with `\"` on the same line; write a line break as `\\n`"
                    };
                    let error = Diagnostic::error("this string is never closed").help(help);
                    return Err(self.refuse(span(), error));
                }
                _ => {}
            }
            // The braces of a version or a function are not nesting.
            if braces.saturating_sub(1).max(brackets + questions).max(prefixes) > MAX_NESTING {
                return Err(self.refuse(span(), too_deep()));
            }
        }
        Ok(())
    }

    /// The `{` before `end` that most likely lacks its `}`: the first whose `}` is indented less
    /// than the line that opened it, or else the innermost one still open.
    pub(super) fn unclosed_brace(&self, end: usize) -> Option<usize> {
        let mut open = Vec::new();
        let mut suspect = None;
        let (mut previous_end, mut indent) = (0, 0);
        for (start, token) in tokens(&self.text[..end]) {
            let line_break = self.text[previous_end..start].rfind('\n');
            if let Some(offset) = line_break {
                indent = start - (previous_end + offset + 1);
            }
            previous_end = start + token.len();
            if token == "{" {
                open.push((start, indent));
            } else if token == "}"
                && let Some((brace, opened_at)) = open.pop()
            {
                if open.is_empty() {
                    suspect = None;
                } else if line_break.is_some() && indent < opened_at {
                    suspect = suspect.or(Some(brace));
                }
            }
        }
        open.last().map(|&(innermost, _)| suspect.unwrap_or(innermost))
    }
}
