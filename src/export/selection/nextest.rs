//! A filterset for cargo-nextest, whose reports give a test's binary as its class.

use indexmap::{IndexMap, IndexSet};

use super::{Selection, Test};
use crate::diagnostic::Diagnostic;

fn address(test: Test<'_>) -> (&str, &str) {
    match test.origin {
        Some(_) => test.parts(),
        None => test.id.split_once(' ').unwrap_or(("", test.id)),
    }
}

fn named(name: &str) -> String {
    format!("test(={})", escaped(name))
}

/// nextest rejects a filter that names a binary which is gone. So it names one only to tell two
/// current tests apart. From a history it says what not to run, so that new tests run too.
pub(super) fn filterset(selection: &Selection, warnings: &mut Vec<Diagnostic>) -> String {
    let [chosen, others]: [IndexSet<&str>; 2] = [selection.chosen, selection.others]
        .map(|tests| tests.iter().map(|&test| address(test).1).collect());
    if !selection.is_current {
        let why = "without `--tests`, a name selects that test in every binary";
        warnings.extend(selection.overshoot(why, |test| chosen.contains(address(test).1)));
        return format!(
            "not {}",
            union(&Vec::from_iter(others.difference(&chosen).map(|it| named(it))))
        );
    }
    let mut by_binary: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (binary, name) in selection.chosen.iter().map(|&test| address(test)) {
        by_binary
            .entry(if others.contains(name) { binary } else { "" })
            .or_default()
            .push(named(name));
    }
    let set = |(binary, names): (&&str, &Vec<String>)| match *binary {
        "" => union(names),
        _ => format!("(binary_id(={}) & {})", escaped(binary), union(names)),
    };
    union(&by_binary.iter().map(set).collect::<Vec<_>>())
}

/// The lines of a configuration file with the profile `pdt`.
pub(super) fn profile(selection: &Selection, warnings: &mut Vec<Diagnostic>) -> Vec<String> {
    vec![
        "[profile.pdt]".to_owned(),
        format!("default-filter = '{}'", filterset(selection, warnings)),
    ]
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
