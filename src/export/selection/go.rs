//! A pattern for `go test -run`, which matches each level of `Test/subtest` by itself.

use indexmap::IndexSet;

use super::{Selection, Test};
use crate::diagnostic::Diagnostic;

pub(super) fn pattern(selection: &Selection<'_>, warnings: &mut Vec<Diagnostic>) -> String {
    let names: IndexSet<&str> = selection.chosen.iter().map(|test| test.parts().1).collect();
    let has_chosen_parent = |name: &str| parents(name).any(|parent| names.contains(parent));
    let why = "`go test -run` matches a name in every package, and with all its subtests";
    let also_runs =
        |test: Test<'_>| names.contains(test.parts().1) || has_chosen_parent(test.parts().1);
    warnings.extend(selection.overshoot(why, also_runs));
    let exactly = |name: &&str| name.split('/').map(anchored).collect::<Vec<_>>().join("/");
    let patterns: Vec<String> =
        names.iter().filter(|name| !has_chosen_parent(name)).map(exactly).collect();
    // An empty pattern matches every test.
    if patterns.is_empty() { "^$".to_owned() } else { patterns.join("|") }
}

fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('/').map(|(at, _)| &name[..at])
}

fn anchored(level: &str) -> String {
    let escaped = level
        .chars()
        .flat_map(|c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]));
    format!("^{}$", escaped.collect::<String>())
}
