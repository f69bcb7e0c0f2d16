//! Generates and checks the source of the new version with some changes undone, or made.

use indexmap::IndexMap;

use super::align::Change;
use super::node::Node;
use super::scope::{Item, Kind, Used};
use crate::diagnostic::{Sources, Span};
use crate::language::check::Checker;
use crate::language::check::declared::Declared;
use crate::language::check::findings::Findings;
use crate::language::model::Version;
use crate::language::syntax::{self, Declaration};

type Splice<'t> = (Span, &'t str);
type Splices<'t> = IndexMap<(Kind, &'t str), Vec<Splice<'t>>>;

pub(super) struct Undoer<'u, 'a> {
    pub declared: &'u Declared<'a>,
    /// A copy of the spec's files. Each generated version is added while it is checked.
    pub sources: Sources,
    /// The declarations that the old version uses, and those that the new one uses.
    pub used: [&'u Used<'a>; 2],
    /// The new version's name, as it is written.
    pub like: &'a str,
}

impl Undoer<'_, '_> {
    /// `None` if the result does not parse or check.
    pub fn undo(&mut self, changes: &[Change]) -> Option<Version> {
        self.apply(splices_of(changes))
    }

    /// The new version with these replacements in its declarations, if that parses and checks.
    pub fn apply(&mut self, splices: Splices) -> Option<Version> {
        let text = self.text(splices)?;
        let end = text.len() as u32;
        let whole = Span { file: self.sources.add("", text), start: 0, end };
        let undone = self.check(whole);
        self.sources.remove_last();
        undone
    }

    fn check(&self, whole: Span) -> Option<Version> {
        let declarations = syntax::parse(&self.sources, whole).ok()?;
        let [Declaration::Version(version)] = &declarations[..] else { return None };
        let mut checker = Checker::new(self.declared, Findings::new(&self.sources));
        checker.interface();
        let (scope, body) = checker.inherit(version)?;
        let like = self.declared.versions.get(&version.like.as_ref()?.text)?;
        let undone = checker.version(&like.name, like.body.span, scope, body);
        checker.findings.finish().ok().map(|_| undone)
    }

    /// The source of a version that is `like` the new one. It overrides the changed declarations,
    /// and adds those that only the old version uses.
    fn text(&self, splices: Splices) -> Option<String> {
        let [old, new] = self.used;
        let mut text = format!("version \"an edit undone\" like {} {{\n", self.like);
        for (key, item) in old.items.iter().filter(|(key, _)| !new.items.contains_key(*key)) {
            text += &self.declaration(key.0, item, Vec::new())?;
        }
        for (key, splices) in splices {
            text += &self.declaration(key.0, &new.items[&key], splices)?;
        }
        Some(text + "}")
    }

    fn declaration(&self, kind: Kind, item: &Item, mut splices: Vec<Splice>) -> Option<String> {
        let (lead, span, end) = match (kind, item.content) {
            (Kind::Var, _) => (format!("var {}", item.name), item.span, ";\n"),
            (Kind::Body, Some(Node::Block(body))) => {
                let spans = body.statements.iter().map(|statement| statement.span);
                let all = spans.chain(splices.iter().map(|(span, _)| *span));
                let all = all.reduce(|a, b| Span {
                    start: a.start.min(b.start),
                    end: a.end.max(b.end),
                    ..a
                })?;
                let is_within = |outer: Span, inner: &Span| {
                    outer.start <= inner.start && inner.end <= outer.end
                };
                let among = self.used[1].among_statements.iter().filter(|it| is_within(all, it));
                let among =
                    among.filter(|it| !splices.iter().any(|(span, _)| is_within(*span, it)));
                splices.extend(among.map(|&span| (span, "")).collect::<Vec<_>>());
                // The `return` keeps the body from being empty, which would inherit one by `like`.
                (String::new(), all, "\nreturn;\n")
            }
            _ => (String::new(), item.span, ";\n"),
        };
        splices.sort_by_key(|(span, _)| *span);
        let (mut text, mut rest) = (lead, span);
        for (span, replacement) in splices {
            (span.start >= rest.start).then_some(())?;
            text += self.sources.text(Span { end: span.start, ..rest });
            text += replacement;
            rest.start = span.end;
            // A deleted statement's semicolon is deleted too.
            if replacement == "\n" {
                let after = self.sources.text(rest);
                rest.start += (after.len() - after.trim_start_matches([' ', ';']).len()) as u32;
            }
        }
        let text = text + self.sources.text(rest);
        Some(text.trim_start_matches([' ', '\n', ';']).to_owned() + end)
    }
}

fn splices_of<'t>(changes: &'t [Change]) -> Splices<'t> {
    let mut splices = Splices::new();
    let holds = |outer: Span, inner: Span| {
        let is_at_edge =
            inner.start == inner.end && [outer.start, outer.end].contains(&inner.start);
        outer != inner
            && outer.file == inner.file
            && outer.start <= inner.start
            && inner.end <= outer.end
            && !is_at_edge
    };
    for Change { item, splice: (span, text), whole, .. } in changes {
        // Skip a change that lies inside code that another change replaces.
        if !changes.iter().any(|other| holds(other.splice.0, *span)) {
            let whole =
                whole.iter().find(|(code, _)| changes.iter().any(|it| holds(*code, it.splice.0)));
            splices.entry(*item).or_default().push((*span, whole.map_or(text, |(_, text)| text)));
        }
    }
    splices
}
