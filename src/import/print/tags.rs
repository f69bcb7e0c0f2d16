//! Finds the `@req` comments of a C file, and the lines of code that they tag. Lines count from 1.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::import::wording::words;
use crate::language::syntax::is_requirement_id;

/// The ids for each line. `shown` are the lines that the spec stands for, and `functions` the
/// imported ones. A tag within those that reaches no such line keeps its own, and so shows as a gap.
pub(super) fn requirement_tags<'t>(
    lines: &[&'t str],
    shown: &FxHashSet<u32>,
    functions: &[RangeInclusive<u32>],
) -> BTreeMap<u32, BTreeSet<&'t str>> {
    let mut tags = BTreeMap::<u32, BTreeSet<&str>>::new();
    for (at, text) in lines.iter().enumerate() {
        let ids = text.split("@req").skip(1).flat_map(|list| ids_in(list, &lines[at + 1..]));
        let (ids, own) = (Vec::from_iter(ids), at as u32 + 1);
        if ids.is_empty() {
            continue;
        }
        let mut tagged = tagged_lines(&lines[at..], own, shown);
        if tagged.is_empty() && functions.iter().any(|it| it.contains(&own)) {
            tagged.push(own);
        }
        tagged.into_iter().for_each(|line| tags.entry(line).or_default().extend(&ids));
    }
    tags
}

/// The ids that start `list`. After a space, only a word with a letter and a digit is one more. A
/// last comma continues the list on the next line.
fn ids_in<'t>(list: &'t str, following: &[&'t str]) -> Vec<&'t str> {
    let (mut ids, mut expects_one) = (Vec::new(), true);
    let Some(list) = list.strip_prefix([':', ' ', '\t']) else { return ids };
    let following = following.iter().map(|line| line.trim_start_matches([' ', '\t', '*', '/']));
    for line in [list].into_iter().chain(following) {
        let (comment, is_closed) =
            line.split_once("*/").map_or((line, false), |(it, _)| (it, true));
        for word in comment.split_inclusive(',').flat_map(str::split_whitespace) {
            let id = word.trim_end_matches([',', '.', ':', ';']);
            let is_likely =
                id.contains(char::is_alphabetic) && id.contains(|c: char| c.is_ascii_digit());
            if !is_requirement_id(id) || !(expects_one || is_likely) {
                return ids;
            }
            ids.push(id);
            expects_one = word.ends_with(',');
            if word.ends_with(['.', ':']) {
                return ids;
            }
        }
        if is_closed || !expects_one {
            break;
        }
    }
    ids
}

/// The first shown line from `first` on, unless a statement ends before it. For a `switch`, all its lines.
fn tagged_lines(lines: &[&str], first: u32, shown: &FxHashSet<u32>) -> Vec<u32> {
    // The prose of a long comment could pass for code.
    let code = |line: &&str| match line.trim_start().strip_prefix('*') {
        Some(rest) if rest.is_empty() || rest.starts_with([' ', '\t', '/', '*']) => String::new(),
        _ => words(line).collect(),
    };
    let mut rest = (first..).zip(lines.iter().map(code));
    let is_switch = |code: &str| code.contains("switch(");
    let is_end = |(line, code): &(u32, String)| {
        shown.contains(line) || is_switch(code) || code.contains(';') || code.starts_with('#')
    };
    let Some((line, code)) = rest.find(is_end) else { return Vec::new() };
    let (mut tagged, mut depth, mut has_opened) = (vec![line], 0, false);
    if is_switch(&code) {
        for (line, code) in [(line, code)].into_iter().chain(rest) {
            tagged.push(line);
            has_opened |= code.contains('{');
            depth += code.matches('{').count() as i64 - code.matches('}').count() as i64;
            if has_opened && depth <= 0 {
                break;
            }
        }
    }
    tagged.retain(|line| shown.contains(line));
    tagged
}
