//! Finds the line of code that each requirement tag belongs to.

use super::Checker;
use crate::diagnostic::{Sources, Span};
use crate::language::model::{Category, Tag, Version};
use crate::language::syntax::{tag_lists, tags_in, tokens};

impl Checker<'_> {
    /// The tags in the files from `first` on.
    pub(super) fn tags(
        &mut self,
        first: usize,
        versions: &[Version],
        categories: &[Category],
    ) -> Vec<Tag> {
        let (sources, mut tags) = (self.findings.sources, Vec::new());
        for (file, (_, text)) in (0..).zip(sources.files()).skip(first) {
            for (start, list) in tag_lists(text) {
                let at =
                    |offset: usize| Span { file, start: offset as u32, end: offset as u32 + 1 };
                let own = sources.line_around(at(start));
                let is_alone = sources.text(own).trim_start().starts_with('@');
                let origin = sources.locate(own).origin.filter(|_| is_alone);
                let lines = match &origin {
                    Some(origin) => sources.lines_from(origin),
                    None if is_alone => Vec::from_iter(
                        tokens(&text[start..])
                            .next()
                            .map(|(next, _)| sources.line_around(at(start + next))),
                    ),
                    None => vec![own],
                };
                let tag = Tag {
                    id: String::new(),
                    lines: lines.into_iter().map(|line| with_arms(sources, line)).collect(),
                };
                let starts_function = |version: &Version| {
                    version.program.functions.iter().any(|it| tag.touches(it.span))
                };
                let marks_code =
                    versions.iter().any(|it| starts_function(it) || !tag.decisions(it).is_empty());
                if !marks_code && origin.is_none() && tag.choices(categories).is_empty() {
                    let help = "put it on the line of a decision, a choice, a category or a function in use, or alone on the line above";
                    self.findings.warn(at(start), "this tag marks nothing", help);
                }
                let ids = tags_in(list).into_iter().flatten();
                tags.extend(ids.map(|id| Tag { id: id.to_owned(), ..tag.clone() }));
            }
        }
        tags
    }
}

/// The line, or the whole `match` that starts it.
fn with_arms(sources: &Sources, line: Span) -> Span {
    let text = sources.files().nth(line.file as usize).map_or("", |(_, text)| text);
    let mut rest = tokens(&text[line.start as usize..]);
    if rest.next().is_none_or(|(_, word)| word != "match") {
        return line;
    }
    let mut depth = 0;
    let close = rest.find(|&(_, word)| {
        depth += i32::from(word == "{") - i32::from(word == "}");
        word == "}" && depth == 0
    });
    Span { end: close.map_or(line.end, |(at, _)| line.end.max(line.start + at as u32)), ..line }
}
