//! A filterset for cargo-nextest, whose reports give a test's binary as its class.

use indexmap::IndexMap;

use super::Test;

pub(super) fn filterset(tests: &[Test<'_>]) -> String {
    let mut by_binary: IndexMap<&str, Vec<String>> = IndexMap::new();
    for test in tests {
        let (binary, name) = match test.origin {
            Some(_) => test.parts(),
            None => test.id.split_once(' ').unwrap_or(("", test.id)),
        };
        by_binary.entry(binary).or_default().push(format!("test(={})", escaped(name)));
    }
    let set = |(binary, names): (&&str, &Vec<String>)| match *binary {
        "" => union(names),
        _ => format!("(binary_id(={}) & {})", escaped(binary), union(names)),
    };
    union(&by_binary.iter().map(set).collect::<Vec<_>>())
}

/// The lines of a configuration file with the profile `pdt`.
pub(super) fn profile(tests: &[Test<'_>]) -> Vec<String> {
    vec!["[profile.pdt]".to_owned(), format!("default-filter = '{}'", filterset(tests))]
}

/// Balanced, because nextest recurses once for each link of a chain.
fn union(sets: &[String]) -> String {
    match sets {
        [] => "none()".to_owned(),
        [set] => set.clone(),
        _ => {
            let (left, right) = sets.split_at(sets.len() / 2);
            format!("({} | {})", union(left), union(right))
        }
    }
}

/// Safe in a filterset, and in a literal string of TOML.
fn escaped(name: &str) -> String {
    let write = |c: char| match c {
        _ if c.is_alphanumeric() || "_:-./".contains(c) => c.to_string(),
        _ => c.escape_unicode().to_string(),
    };
    name.chars().map(write).collect()
}
