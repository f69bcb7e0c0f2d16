//! Requirement tags, and the decisions and choices that they mark.

use super::{Category, DecisionId, Version};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Tag {
    /// The requirement's id, without the `@`.
    pub id: String,
    /// The lines of code that it belongs to.
    pub lines: Vec<Span>,
}

impl Tag {
    pub fn touches(&self, code: Span) -> bool {
        self.lines
            .iter()
            .any(|line| line.file == code.file && line.start < code.end && code.start < line.end)
    }

    /// The decisions on its line, or all those of a function or a version that starts there.
    pub fn decisions(&self, version: &Version) -> Vec<DecisionId> {
        let program = &version.program;
        let functions = program.functions.iter().filter(|it| self.touches(it.span));
        let functions: Vec<&str> = functions.map(|it| &*it.name).collect();
        let is_marked = |&id: &DecisionId| {
            let decision = &program.decisions[id];
            decision.is_counted
                && (self.touches(decision.span) || functions.contains(&&*decision.function))
        };
        (0..program.decisions.len()).filter(is_marked).collect()
    }

    /// The choices on its line, or all those of a category that starts there.
    pub fn choices(&self, categories: &[Category]) -> Vec<(usize, usize)> {
        let all = categories
            .iter()
            .enumerate()
            .flat_map(|(at, category)| (0..category.choices.len()).map(move |choice| (at, choice)));
        all.filter(|&(at, choice)| {
            self.touches(categories[at].span) || self.touches(categories[at].choices[choice].span)
        })
        .collect()
    }
}
