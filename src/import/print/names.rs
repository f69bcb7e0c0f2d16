//! Gives each thing a name of its own, as near as can be to its name in the source.

use rustc_hash::{FxHashMap, FxHashSet};

const RESERVED: [&str; 21] = [
    "and",
    "as",
    "else",
    "error",
    "false",
    "if",
    "in",
    "let",
    "match",
    "not",
    "or",
    "otherwise",
    "return",
    "true",
    "while",
    "break",
    "continue",
    "_",
    "Object",
    "Event",
    "Float",
];

#[derive(Clone, Default)]
pub(in crate::import) struct Names {
    by_key: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl Names {
    pub fn without<T: Into<String>>(taken: impl IntoIterator<Item = T>) -> Self {
        Self { taken: taken.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The same name every time for one key.
    pub fn get(&mut self, key: &str, wanted: &str) -> String {
        if !self.by_key.contains_key(key) {
            let name = self.fresh(wanted);
            self.by_key.insert(key.to_owned(), name);
        }
        self.by_key[key].clone()
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut stem = wanted.replace(
            |letter: char| !letter.is_ascii_alphanumeric() && !letter.is_alphabetic(),
            "_",
        );
        if !stem.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            stem.insert_str(0, "value");
        }
        let first =
            if RESERVED.contains(&stem.as_str()) { format!("{stem}_") } else { stem.clone() };
        let mut names = [first].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        names.find(|name| self.taken.insert(name.clone())).unwrap_or(stem)
    }
}
