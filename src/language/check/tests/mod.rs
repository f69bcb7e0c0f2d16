//! The front end's tests, from text to a run or a message.

mod highlighting;
mod limits;
mod meaning;
mod name_errors;
mod structure;
mod syntax_errors;
mod type_errors;

use super::{check, spec};
use crate::diagnostic::{Diagnostic, Sources, Span};

const PRELUDE: &str =
    "enum Plan { basic, gold } input x: int input r: real input b: u8 input p: Plan\n";

/// Asserts that checking finds exactly `expected`, each at its own `‹marked›` part of the text.
fn assert_findings(marked: &str, expected: Vec<Diagnostic>) {
    let mut text = PRELUDE.to_owned();
    let mut spans = Vec::new();
    let mut start = 0;
    for character in marked.chars() {
        match character {
            '‹' => start = text.len() as u32,
            '›' => spans.push(Span { file: 0, start, end: text.len() as u32 }),
            _ => text.push(character),
        }
    }
    let mut sources = Sources::default();
    sources.add("test.pdt", text.clone());
    let found = match check("test.pdt", text, &mut |_| Err("no such file".to_owned())) {
        Ok(spec) => spec.warnings,
        Err(error) => error.diagnostics().to_vec(),
    };
    assert_eq!(spans.len(), expected.len());
    let expected = expected.into_iter().zip(spans).map(|(each, span)| each.at(&sources, span));
    assert_eq!(found, Vec::from_iter(expected));
}

macro_rules! findings {
    ($($name:ident: $text:literal => $($severity:ident($message:literal, $help:literal)),+;)*) => {$(
        #[test]
        fn $name() {
            let expected = vec![$(crate::Diagnostic::$severity($message).help($help)),+];
            super::assert_findings($text, expected);
        }
    )*};
}
use findings;
