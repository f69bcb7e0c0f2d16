//! The Boolean formulas of both languages: `not` binds tightest, then `and`, then `or`.

use super::Model;
use crate::diagnostic::Result;
use crate::language::syntax::MAX_NESTING;

/// The tokens that are left, and the text to blame if they run out.
pub(super) struct Tokens<'t> {
    pub rest: &'t [&'t str],
    pub last: &'t str,
}

impl<'t> Tokens<'t> {
    pub fn peek(&self) -> &'t str {
        self.rest.first().copied().unwrap_or(&self.last[self.last.len()..])
    }

    pub fn next(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = self.rest.get(1..).unwrap_or_default();
        token
    }

    /// Takes the next token if it is one of `words`, in any case.
    pub fn take(&mut self, words: &[&str]) -> bool {
        let is_next = words.iter().any(|word| self.peek().eq_ignore_ascii_case(word));
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    pub fn expect(&mut self, word: &str, model: &Model) -> Result<()> {
        match self.take(&[word]) {
            true => Ok(()),
            false => Err(model.error(
                self.peek(),
                format!("expected `{word}`"),
                "add it, or mend what comes before",
            )),
        }
    }
}

/// Reads a term, and gives it in the spec's language, bound at least as tightly as `&&`.
pub(super) type Term<'f, 't> = &'f mut dyn FnMut(&mut Tokens<'t>) -> Result<String>;

/// Reads a formula, and gives it in the spec's language.
pub(super) fn formula<'t>(
    tokens: &mut Tokens<'t>,
    model: &Model,
    term: Term<'_, 't>,
    depth: usize,
) -> Result<String> {
    let mut text = String::new();
    loop {
        let mut is_negated = false;
        while tokens.take(&["not", "!"]) {
            is_negated = !is_negated;
        }
        let operand = if tokens.peek() != "(" {
            term(tokens)?
        } else if depth < MAX_NESTING / 2 {
            tokens.next();
            let inner = formula(tokens, model, term, depth + 1)?;
            tokens.expect(")", model).map(|()| grouped(&inner))?
        } else {
            return Err(model.error(
                tokens.peek(),
                "this is nested too deeply",
                "split the constraint",
            ));
        };
        text += &if is_negated { negated(&operand) } else { operand };
        text += match () {
            () if tokens.take(&["and", "&&"]) => " && ",
            () if tokens.take(&["or", "||"]) => " || ",
            () => return Ok(text),
        };
    }
}

/// In parentheses if it could bind more loosely than `&&`.
pub(super) fn grouped(formula: &str) -> String {
    if formula.contains("||") { format!("({formula})") } else { formula.to_owned() }
}

pub(super) fn negated(formula: &str) -> String {
    if formula.contains(' ') { format!("!({formula})") } else { format!("!{formula}") }
}
