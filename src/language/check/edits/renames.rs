//! Renamed locals and parameters. The old code is compared with the new names substituted, so that
//! a rename hides no other change.

use indexmap::IndexMap;

use crate::language::syntax::words;

/// From the old name to the new.
#[derive(Default)]
pub(super) struct Renames<'a>(pub IndexMap<&'a str, &'a str>);

impl<'a> Renames<'a> {
    /// Keeps the candidate pairs that are one to one, where the old name does not occur in the new
    /// code, nor the new name in the old.
    pub fn among(likely: Vec<[&'a str; 2]>, codes: [&str; 2]) -> Self {
        let is_sole = |pair: &&[&str; 2]| {
            let is_rival = |other: &[&str; 2]| (other[0] == pair[0]) != (other[1] == pair[1]);
            !likely.iter().any(is_rival)
                && (0..2).all(|side| words(codes[side]).all(|word| word != pair[1 - side]))
        };
        Self(likely.iter().filter(is_sole).map(|&[old, new]| (old, new)).collect())
    }

    pub fn word(&self, word: &'a str) -> &'a str {
        self.0.get(word).copied().unwrap_or(word)
    }

    pub fn code(&self, code: &'a str) -> String {
        let (mut renamed, mut from) = (String::new(), 0);
        for word in words(code).filter(|word| self.0.contains_key(word)) {
            let start = word.as_ptr().addr() - code.as_ptr().addr();
            renamed.extend([&code[from..start], self.word(word)]);
            from = start + word.len();
        }
        renamed + &code[from..]
    }
}
