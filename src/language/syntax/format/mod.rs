//! The formatter.
//!
//! Only whitespace changes. The author's line breaks are kept, except that a run of empty lines
//! becomes one. The result is parsed again, and is refused unless it parses the same.

mod align;
mod layout;
mod pieces;
#[cfg(test)]
mod tests;

use super::{MAX_BYTES, Size, parse};
use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use pieces::{Piece, pieces};

/// Formats `text`, keeping its kind of line ending. Fails on a syntax error.
pub(crate) fn format(name: &str, text: &str) -> Result<String> {
    let too_long = || {
        Diagnostic::error(format!("{name} is past the limit of 16 MiB, or would be once formatted"))
            .help("move the versions that you are not comparing to another spec")
    };
    if text.len() > MAX_BYTES {
        return Err(too_long().into());
    }
    Size::default().add(name, text)?;
    let code = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut sources = Sources::default();
    let file = sources.add(name, code.to_owned());
    parse(&sources, Span { file, start: 0, end: code.len() as u32 })?;

    let unsafe_to_format = || {
        Diagnostic::error(format!("formatting would change what {name} means"))
            .help("look for an unusual space after a `..`, and remove it")
    };
    let before = pieces(code).ok_or_else(unsafe_to_format)?;
    let has_returns = code.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let ending = if has_returns { "\r\n" } else { "\n" };
    let formatted = align::text(layout::lines(&before), ending).ok_or_else(too_long)?;
    let after = pieces(&formatted).ok_or_else(unsafe_to_format)?;
    if !before.iter().map(Piece::meaning).eq(after.iter().map(Piece::meaning)) {
        return Err(unsafe_to_format().into());
    }
    let byte_order_mark = &text[..text.len() - code.len()];
    Ok(format!("{byte_order_mark}{formatted}"))
}
