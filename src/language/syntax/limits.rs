//! Refuses text that is too long or too deeply nested, before it is parsed.

use super::reader::Reader;
use super::tokens::{string_length, tag_lists, tags_in, tokens};
use crate::diagnostic::{Diagnostic, Result};

pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_NESTING: usize = 200;

/// A token can take over 300 bytes of memory during checking, which must fit in 1 GB.
const MAX_TOKENS: usize = 2_000_000;

/// The size of a spec's files so far.
#[derive(Default)]
pub(crate) struct Size {
    bytes: usize,
    tokens: usize,
}

impl Size {
    /// Adds the file `name` to the totals, and fails if that exceeds a limit.
    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        self.bytes += text.len();
        check_size(name, self.bytes)?;
        self.tokens += tokens(text).count();
        if self.tokens > MAX_TOKENS {
            return Err(too_long(name, "2,000,000 words and signs").into());
        }
        Ok(())
    }
}

/// Fails if the spec's total of `bytes` exceeds the limit. `name` is the file to blame.
pub(crate) fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes <= MAX_BYTES { Ok(()) } else { Err(too_long(name, "16 MiB").into()) }
}

fn too_long(name: &str, limit: &str) -> Diagnostic {
    Diagnostic::error(format!("{name} takes the spec past {limit}, the limit with includes"))
        .help("move the versions that you are not comparing to another spec")
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("this is nested more than {MAX_NESTING} deep, which is the limit"))
        .help("move the inner part into a `let` or a function")
}

impl Reader<'_> {
    /// Scans the tokens for nesting past the limit, and for an unclosed string.
    pub(super) fn survey(&self) -> Result<()> {
        let (mut braces, mut brackets, mut questions, mut prefixes) = (0usize, 0usize, 0usize, 0);

        if let Some((start, list)) = tag_lists(self.text).find(|(_, list)| tags_in(list).is_none())
        {
            let error = Diagnostic::error(
                "`@` starts a requirement tag, and only tags can follow on its line",
            );
            let help =
                "write `@REQ-1 @REQ-2` last on the line; an id holds letters, digits and `_-.:/`";
            return Err(self.refuse(self.span_of(start, start + list.len()), error.help(help)));
        }
        for (start, token) in tokens(self.text) {
            let span = || self.span_of(start, start + token.len());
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
            // The outer braces of a version or a function do not count as nesting.
            if braces.saturating_sub(1).max(brackets + questions).max(prefixes) > MAX_NESTING {
                return Err(self.refuse(span(), too_deep()));
            }
        }
        Ok(())
    }
}
