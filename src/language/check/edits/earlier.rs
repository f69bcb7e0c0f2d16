//! Lets the version of an earlier release be aligned with one of the later.

use std::path::Path;

use crate::diagnostic::{Result, Sources, Span};
use crate::language::check::declared::{Declared, Item};
use crate::language::check::findings::Findings;
use crate::language::check::include;
use crate::language::check::release::{file_text, root};
use crate::language::model::Spec;
use crate::language::syntax::{Declaration, tokens};

/// The declarations of `old`, with its inputs called as in `spec`. A careless renaming only costs
/// the alignment, since no result is taken from these.
pub(super) fn renamed(sources: &mut Sources, spec: &Spec, old: &Spec) -> Result<Vec<Declaration>> {
    let renames = spec
        .input_columns
        .iter()
        .filter_map(|it| Some((it.was.as_deref()?.split(['.', '[']).next()?, root(it))));
    let renames: Vec<(&str, &str)> = renames.collect();
    let read = &mut |path: &Path| {
        let mut text = file_text(&old.sources, path)?;
        let found = tokens(&text)
            .filter_map(|(at, word)| Some((at, renames.iter().find(|it| it.0 == word)?)));
        for (at, (was, name)) in found.collect::<Vec<_>>().into_iter().rev() {
            text.replace_range(at..at + was.len(), name);
        }
        Ok(text)
    };
    let text = read(old.file().as_ref()).unwrap_or_default();
    include::load(sources, old.file(), text, read)
}

/// Declares the removed inputs in `new`, so that undone code can read them. `None` if they would
/// not be where `spec` has them.
pub(super) fn declare_removed<'a>(
    new: &mut Declared<'a>,
    old: &Declared<'a>,
    spec: &Spec,
    findings: &mut Findings,
) -> Option<()> {
    let mut removed: Vec<&str> =
        spec.input_columns.iter().filter(|it| it.is_removed).map(root).collect();
    removed.dedup();
    for name in removed {
        let input = old.inputs.iter().find(|(own, _)| own.text == name)?;
        new.shared.items.declare(input.0, Item::Input(new.inputs.len()), findings).then_some(())?;
        new.inputs.push(*input);
    }
    Some(())
}

/// The line of `real` that holds a span of the renamed text.
pub(super) fn in_real_text(span: Span, renamed: &Sources, real: &Sources) -> Span {
    let [renamed, real] =
        [renamed, real].map(|it| it.files().nth(span.file as usize).map_or("", |it| it.1));
    if renamed == real {
        return span;
    }
    let line = renamed[..span.start as usize].matches('\n').count();
    let start = real.split_inclusive('\n').take(line).map(str::len).sum::<usize>() as u32;
    Span { start, end: start, ..span }
}
