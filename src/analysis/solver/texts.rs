//! Candidate values for a string variable, built from the constants in its conditions.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::analysis::symbolic::{Node, Term, Terms};
use crate::language::model::{Op, Type, Value};

const MAX_NAMED: usize = 12;
const MAX_LENGTHS: usize = 4;
const LONGEST: usize = 1_000;

/// The string constants in the conditions, and lengths to try: n and n + 1 for each constant n that
/// is compared or combined with a `len`.
fn mentioned(terms: &Terms, conditions: &[Term]) -> (IndexSet<String>, IndexSet<usize>) {
    let (mut named, mut lengths) = (IndexSet::new(), IndexSet::new());
    let (mut met, mut waiting) = (FxHashSet::default(), conditions.to_vec());
    let has_strings = |term: Term| terms.facts(term).features.strings;
    while let Some(next) = waiting.pop() {
        match terms.node(next) {
            Node::Const(Value::String(text)) => _ = named.insert(text.to_string()),
            Node::App(_, args) if has_strings(next) && met.insert(next) => {
                if args.iter().any(|&arg| terms.args_of(arg, Op::Len).is_some()) {
                    let numbers = args.iter().filter_map(|&arg| terms.value(arg)?.index());
                    lengths.extend(
                        numbers
                            .filter(|&length| length < LONGEST)
                            .flat_map(|length| [length, length + 1]),
                    );
                }
                waiting.extend(args);
            }
            _ => {}
        }
    }
    named.truncate(MAX_NAMED);
    lengths.truncate(MAX_LENGTHS);
    (named, lengths)
}

/// The string constants, as they are and padded at either end to each length. Also the current
/// value, with a letter in place of each character that occurs in no constant.
pub(super) fn candidates(terms: &Terms, conditions: &[Term], current: &Value) -> Vec<Value> {
    let (named, lengths) = mentioned(terms, conditions);
    let mut texts: IndexSet<String> =
        named.iter().cloned().chain([String::new(), "a".into()]).collect();
    for (length, text) in lengths.iter().flat_map(|length| {
        named.iter().map(String::as_str).chain([""]).map(move |text| (length, text))
    }) {
        texts.extend([format!("{text:a<length$}"), format!("{text:a>length$}")]);
    }
    texts.extend(['a', 'x'].map(|letter| {
        let keep = |c: char| if named.iter().any(|text| text.contains(c)) { c } else { letter };
        current.text(&Type::String).chars().map(keep).collect()
    }));
    texts.into_iter().map(|text| Value::String(text.into())).collect()
}
