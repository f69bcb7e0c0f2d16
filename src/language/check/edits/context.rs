//! What a piece of code depends on beyond its own text, as digests that change when that does.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::node::Node;
use super::scope::{Kind, Used};
use crate::diagnostic::{Sources, Span};
use crate::language::syntax::{Block, StmtKind, words};

pub(super) struct Contexts<'c> {
    sources: &'c Sources,
    used: &'c Used<'c>,
    /// Of constants and functions. Each takes in those that it names in turn.
    definitions: FxHashMap<Span, String>,
    /// By file and offset: the tests that guard the code from there on.
    guards: BTreeMap<(u32, u32), String>,
}

fn digest(text: &str) -> String {
    format!("{:02x?}", &Sha256::digest(text)[..8])
}

impl<'c> Contexts<'c> {
    pub fn new(sources: &'c Sources, used: &'c Used<'c>) -> Self {
        let mut contexts =
            Self { sources, used, definitions: FxHashMap::default(), guards: BTreeMap::new() };
        for item in used.items.values() {
            if let Some(Node::Block(body)) = item.content {
                contexts.find_guards(body, "");
            }
        }
        contexts
    }

    /// The tests around a span, and the constants and functions that it names. An import folds
    /// macros away, so there it also covers the code that the span's line became.
    pub fn of(&mut self, span: Span) -> String {
        let guard = self.guards.range(..=(span.file, span.start)).next_back();
        let guard = guard.map_or(String::new(), |(_, guard)| guard.clone());
        guard
            + &if self.sources.has_origin(span) { self.meaning(span) } else { self.named_in(span) }
    }

    fn meaning(&mut self, span: Span) -> String {
        let span = self.sources.with_preamble(span);
        words(self.sources.text(span)).collect::<String>() + &self.named_in(span)
    }

    fn named_in(&mut self, span: Span) -> String {
        let (used, code) = (self.used, self.sources.text(span));
        let keys = words(code).flat_map(|word| [(Kind::Constant, word), (Kind::Function, word)]);
        keys.filter_map(|key| used.items.get(&key)).map(|item| self.definition(item.span)).collect()
    }

    fn definition(&mut self, span: Span) -> String {
        if let Some(known) = self.definitions.get(&span) {
            return known.clone();
        }
        // Every definition holds its own name.
        self.definitions.insert(span, String::new());
        let code: String = words(self.sources.text(span)).collect();
        let digest = digest(&(code + &crate::deep(|| self.named_in(span))));
        self.definitions.insert(span, digest.clone());
        digest
    }

    fn find_guards(&mut self, block: &Block, outer: &str) {
        for statement in &block.statements {
            match &statement.kind {
                StmtKind::If(arms, otherwise) => {
                    arms.iter()
                        .for_each(|(test, then)| self.guard(then, outer, "if", &[test.span]));
                    let tests = Vec::from_iter(arms.iter().map(|(test, _)| test.span));
                    otherwise.iter().for_each(|block| self.guard(block, outer, "else", &tests));
                }
                StmtKind::Match(subject, arms) => {
                    arms.iter().for_each(|arm| {
                        self.guard(&arm.body, outer, "match", &[subject.span, arm.patterns.span])
                    });
                }
                StmtKind::While { test, body, .. } => {
                    self.guard(body, outer, "while", &[test.span])
                }
                _ => {}
            }
        }
    }

    fn guard(&mut self, block: &Block, outer: &str, keyword: &str, tests: &[Span]) {
        let tests: String = tests.iter().map(|&test| self.meaning(test)).collect();
        let (Span { file, start, end }, own) =
            (block.span, digest(&[outer, keyword, &tests].concat()));
        self.guards.insert((file, start), own.clone());
        crate::deep(|| self.find_guards(block, &own));
        self.guards.insert((file, end), outer.to_owned());
    }
}
