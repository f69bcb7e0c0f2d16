//! The lines of an includes file for Maven's Surefire, each a class or `class#method`.

use indexmap::IndexSet;

use super::{Selection, Test};
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn includes(
    selection: &Selection<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<String>> {
    let mut wanted = IndexSet::new();
    for &test in selection.chosen {
        let (class, method) = address(test);
        if !class.split('.').all(is_identifier) {
            return Err(test.unwritable("Maven", "its class is not a Java name"));
        }
        // Surefire's scan passes over nested classes, and JUnit finds them through the outer one.
        wanted.extend(class.split_once('$').map(|(outer, _)| (outer, method)));
        wanted.insert((class, method));
    }
    let why = "Surefire runs a method with all its parameters, and a display name with its class";
    warnings.extend(selection.overshoot(why, |test| {
        let (class, method) = address(test);
        wanted.contains(&(class, method)) || wanted.contains(&(class, None))
    }));
    let line = |&(class, method): &(&str, Option<&str>)| match method {
        None => vec![class.to_owned()],
        Some(_) if wanted.contains(&(class, None)) => Vec::new(),
        Some(method) => vec![format!("{class}#{method}")],
    };
    if wanted.is_empty() {
        // An empty file brings back the default includes.
        return Ok(vec!["pdt.NoTestIsSelected".to_owned()]);
    }
    Ok(wanted.iter().flat_map(line).collect())
}

/// The class, and the method unless the report gives a display name in its place.
fn address(test: Test<'_>) -> (&str, Option<&str>) {
    let (class, name) = match test.parts() {
        ("", name) => name.split_once('#').unwrap_or((name, "")),
        parts => parts,
    };
    (class, name.split(['(', '[', '{']).next().filter(|method| is_identifier(method)))
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_numeric())
        && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}
