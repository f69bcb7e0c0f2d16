//! The names of the spec. Each thing keeps its C name, unless that is taken.

use rustc_hash::{FxHashMap, FxHashSet};

const RESERVED: [&str; 20] = [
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
    "assert",
    "uncounted",
    "fn",
    "var",
    "_",
];

/// Names that are the same in every version. What comes first gets the plain one.
#[derive(Default)]
pub(super) struct Names {
    given: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

impl Names {
    /// The name of the thing called `key`. `is_barred` rules out more names than those taken here.
    pub fn get_unless(
        &mut self,
        key: &str,
        wish: &str,
        is_barred: impl Fn(&str) -> bool,
    ) -> String {
        if let Some(name) = self.given.get(key) {
            return name.clone();
        }
        let wish = wish.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let mut name = if RESERVED.contains(&&*wish) { format!("{wish}_") } else { wish.clone() };
        let mut count = 1;
        while self.has(&name) || is_barred(&name) {
            count += 1;
            name = format!("{wish}_{count}");
        }
        self.taken.insert(name.clone());
        self.given.insert(key.to_owned(), name.clone());
        name
    }

    pub fn get(&mut self, key: &str, wish: &str) -> String {
        self.get_unless(key, wish, |_| false)
    }

    pub fn given(&self, key: &str) -> Option<&str> {
        self.given.get(key).map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    pub fn len(&self) -> usize {
        self.given.len()
    }
}
