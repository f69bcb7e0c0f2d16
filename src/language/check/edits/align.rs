//! A tree diff: walks two syntax trees together, and records the smallest subtrees that differ.

use std::ops::Range;

use super::list::List;
use super::matching::{Matching, Words, matching};
use super::node::Node;
use super::renames::Renames;
use super::scope::{Item, Kind};
use crate::diagnostic::{Sources, Span};
use crate::language::model::EditKind;
use crate::language::syntax::{Block, Expr, ExprKind, Stmt, StmtKind, one_line, words};

/// One difference, and the text replacement that undoes it.
#[derive(Clone)]
pub(super) struct Change<'a> {
    /// The declaration that holds it.
    pub item: (Kind, &'a str),
    pub kind: EditKind,
    pub span: Span,
    /// The old code and the new, with enough context to show to the user.
    pub texts: [String; 2],
    /// The old code and the new, without context.
    pub bare: [String; 2],
    /// Undoes the change: a span of the new version, and the text to replace it with.
    pub splice: (Span, String),
    /// For code that both moved and changed: its new span, and the text to use in `splice` when the
    /// changes within that span are undone too.
    pub whole: Option<(Span, String)>,
    /// The statements that it adds or rewrites.
    pub new_code: Option<Span>,
    /// Whether `texts` are lines of the code that the spec was imported from.
    pub is_original: bool,
    /// The names that it declares or removes, on which other changes may depend.
    pub declares: Vec<&'a str>,
}

/// Diffs the old and new forms of the declaration `item`. If the first pass finds renamed locals, a
/// second pass diffs with the new names applied.
pub(super) fn changes_in<'a>(
    sources: &'a Sources,
    item: (Kind, &'a str),
    [old, new]: [&Item<'a>; 2],
) -> Vec<Change<'a>> {
    let align = |renames| {
        let mut aligner =
            Aligner { sources, item, renames, likely_renames: Vec::new(), changes: Vec::new() };
        aligner.items(old, new);
        aligner
    };
    let first = align(Renames::default());
    let renames = Renames::among(first.likely_renames, [old, new].map(|it| sources.text(it.span)));
    if renames.0.is_empty() {
        return first.changes;
    }
    let mut second = align(renames);
    for (old_name, new_name) in std::mem::take(&mut second.renames).0 {
        // A rename is reported at the new name's first occurrence, and undoing it is a no-op.
        let code = sources.text(new.span);
        let Some(word) = words(code).find(|&word| word == new_name) else { continue };
        let start = new.span.start + (word.as_ptr().addr() - code.as_ptr().addr()) as u32;
        let span = Span { start, end: start + word.len() as u32, ..new.span };
        second.replace(EditKind::Renamed, [span; 2], [span; 2]).texts[0] = old_name.to_owned();
    }
    second.changes
}

struct Aligner<'a> {
    sources: &'a Sources,
    item: (Kind, &'a str),
    renames: Renames<'a>,
    likely_renames: Vec<[&'a str; 2]>,
    changes: Vec<Change<'a>>,
}

/// The context that a pair of nodes inherits from its parents.
#[derive(Clone, Copy)]
struct Setting {
    kind: EditKind,
    /// The enclosing code to show, if the nodes are too small to be understood alone.
    around: Option<[Span; 2]>,
}

impl<'a> Aligner<'a> {
    fn items(&mut self, old: &Item<'a>, new: &Item<'a>) {
        let [these, those] = [old, new].map(|item| self.words(item.head));
        let spans = [old.span, new.span];
        match (old.content, new.content) {
            _ if self.is_same(spans) => {}
            (Some(Node::Expr(a)), Some(Node::Expr(b))) if self.item.0 == Kind::Constant => {
                // A version's constant may omit its type, and inherit the shared constant's.
                let is_alike = these == those || !these.contains(&":") || !those.contains(&":");
                if !(is_alike && self.entries([a, b], self.item.1.to_owned())) {
                    self.replace(EditKind::Constant, spans, spans);
                    self.resized([a, b], old.head);
                }
            }
            (Some(a), Some(b)) if these == those => {
                self.nodes([a, b], Setting { kind: EditKind::Statement, around: Some(spans) });
            }
            (Some(a), Some(b)) if self.item.0 == Kind::Function => {
                // Compare from the `(` on, as the function may have been renamed.
                let signatures = [old.head, new.head].map(|head| {
                    let name = self.sources.text(head).find('(').unwrap_or_default();
                    Span { start: head.start + name as u32, ..head }
                });
                if !self.is_same(signatures) {
                    let [these, those] = signatures.map(|signature| {
                        let words = self.words(signature);
                        words
                            .windows(2)
                            .filter(|it| it[1] == ":")
                            .map(|it| it[0])
                            .collect::<Vec<_>>()
                    });
                    let change =
                        self.replace(EditKind::Rewritten, signatures, [old.head, new.head]);
                    change.declares = [&these[..], &those, &[new.name]].concat();
                    if these.len() == those.len() {
                        self.likely_renames
                            .extend(these.into_iter().zip(those).map(<[_; 2]>::from));
                    }
                }
                self.nodes([a, b], Setting { kind: EditKind::Statement, around: Some(spans) });
            }
            _ => self.replace(EditKind::Rewritten, spans, spans).declares.push(new.name),
        }
    }

    /// Records a change for each differing entry. Returns false unless both are array literals of
    /// the same length.
    fn entries(&mut self, tables: [&Expr; 2], name: String) -> bool {
        let [ExprKind::Array(these), ExprKind::Array(those)] = tables.map(|it| &it.bare().kind)
        else {
            return false;
        };
        if these.len() != those.len() {
            return false;
        }
        self.common_entries([these, those], &name);
        true
    }

    /// If the last change replaced an array literal, narrows it to the change of length.
    /// Differences in the entries that both arrays have become separate changes.
    fn resized(&mut self, tables: [&Expr; 2], old_head: Span) {
        let [ExprKind::Array(these), ExprKind::Array(those)] = tables.map(|it| &it.bare().kind)
        else {
            return;
        };
        let entries = those.iter().take(these.len()).chain(these.iter().skip(those.len()));
        let entries: Vec<&str> = entries.map(|entry| self.sources.text(entry.span)).collect();
        let undone = format!("{}[{}]", self.sources.text(old_head), entries.join(", "));
        self.changes.last_mut().into_iter().for_each(|change| change.splice.1.clone_from(&undone));
        self.common_entries([these, those], self.item.1);
    }

    fn common_entries(&mut self, [these, those]: [&[Expr]; 2], name: &str) {
        for (at, (old, new)) in these.iter().zip(those).enumerate() {
            let (name, spans) = (format!("{name}[{at}]"), [old.span, new.span]);
            if !self.is_same(spans) && !self.entries([old, new], name.clone()) {
                let change = self.replace(EditKind::Constant, spans, spans);
                change.texts = change.texts.each_ref().map(|text| format!("{name} = {text}"));
            }
        }
    }

    fn words(&self, span: Span) -> Words<'a> {
        words(self.sources.text(span)).map(|word| self.renames.word(word)).collect()
    }

    fn is_same(&self, spans: [Span; 2]) -> bool {
        let [old, new] = spans.map(|span| words(self.sources.text(span)));
        spans[0] == spans[1] || old.map(|word| self.renames.word(word)).eq(new)
    }

    /// The node's own tokens, with an empty string as a placeholder for each child.
    fn outline(&self, node: Node, children: &[Node]) -> Words<'a> {
        let (mut outline, mut rest) = (Vec::new(), node.span());
        for child in children.iter().map(|child| child.span()) {
            outline.extend(self.words(Span { end: child.start, ..rest }).into_iter().chain([""]));
            rest.start = child.end;
        }
        outline.extend(self.words(rest));
        outline.retain(|&word| word != ";" && word != ",");
        outline
    }

    fn nodes(&mut self, nodes: [Node<'a>; 2], setting: Setting) {
        let spans = nodes.map(Node::span);
        if self.is_same(spans) {
            return;
        }
        if let [old, new] = declared(&nodes).collect::<Vec<_>>()[..] {
            self.likely_renames.push([old, new]);
        }
        let children = nodes.map(Node::children);
        let [these, those] = &children;
        let separator =
            nodes[0].separator().filter(|_| nodes[0].separator() == nodes[1].separator());
        // No item can be spliced into a bare range, a `_` or an arm without braces.
        let is_open = |node: Node| match node {
            Node::Block(Block { statements, span }) => {
                statements.first().is_none_or(|it| it.span != *span)
            }
            Node::Members(members, ", ") => self.sources.text(members.span).starts_with('{'),
            Node::Members(members, _) => !members.list.is_empty(),
            _ => true,
        };
        let has_room = nodes.into_iter().all(is_open);
        if let Some(separator) = separator.filter(|_| has_room) {
            return crate::deep(|| self.lists(nodes, &children, separator, setting));
        }
        let is_one_statement =
            matches!(nodes, [Node::Block(_), Node::Block(_)]) && these.len() == 1;
        let is_alike = these.len() == those.len()
            && !these.is_empty()
            && (is_one_statement || self.outline(nodes[0], these) == self.outline(nodes[1], those));
        if !is_alike {
            return self.replace_nodes(nodes, setting);
        }
        let is_short = these.iter().all(|child| !child.is_code());
        let is_mere_part = matches!(nodes[1], Node::Member(_) | Node::Members(..));
        let around = if is_mere_part { setting.around } else { is_short.then_some(spans) };
        for (at, (&old, &new)) in these.iter().zip(those).enumerate() {
            let kind = match nodes[1].tests(at) {
                true => EditKind::Condition,
                false if new.is_code() => EditKind::Statement,
                false => setting.kind,
            };
            crate::deep(|| self.nodes([old, new], Setting { kind, around }));
        }
    }

    fn replace_nodes(&mut self, nodes: [Node<'a>; 2], setting: Setting) {
        let spans = nodes.map(Node::span);
        let is_long = nodes.iter().any(|node| node.children().iter().any(|child| child.is_code()));
        if is_long {
            return self.replace(EditKind::Rewritten, spans, spans).new_code = Some(spans[1]);
        }
        let is_small = !nodes[1].is_code()
            && (!matches!(nodes[1], Node::Expr(_))
                || nodes.iter().any(|it| it.children().is_empty()));
        let shown = setting.around.filter(|_| is_small).unwrap_or(spans);
        let change = self.replace(setting.kind, spans, shown);
        change.declares.extend(declared(&nodes));
        if let [Node::Name(old), Node::Name(new)] = nodes {
            change.declares.extend([old.text.as_str(), new.text.as_str()]);
        }
        change.new_code = (setting.kind == EditKind::Statement).then_some(spans[1]);
    }

    fn lists(
        &mut self,
        nodes: [Node<'a>; 2],
        children: &[Vec<Node<'a>>; 2],
        separator: &str,
        setting: Setting,
    ) {
        let [old, new] = children;
        let words = children
            .each_ref()
            .map(|all| all.iter().map(|it| self.words(it.span())).collect::<Vec<_>>());
        let list = List { whole: nodes.map(Node::span), old, new, separator };
        let setting = match nodes[1] {
            Node::Expr(_) => Setting { kind: EditKind::Condition, around: None },
            Node::Members(..) => Setting { around: setting.around.or(Some(list.whole)), ..setting },
            _ => Setting { kind: EditKind::Statement, around: None },
        };
        let Matching { stretches, moved } = matching(&words[0], &words[1]);
        // Undoing only the move puts the new text of the item at its old position.
        let (mut restored, mut wholes) = (old.clone(), Vec::new());
        for &[a, b] in &moved {
            self.nodes([old[a], new[b]], setting);
            restored[a] = new[b];
            wholes.push((a, new[b].span(), self.renames.code(self.sources.text(old[a].span()))));
        }
        let list = List { old: &restored, ..list };
        for [these, those] in stretches {
            match (these.len(), those.len()) {
                (1, 1) => self.nodes([old[these.start], new[those.start]], setting),
                (0, _) => {
                    those.for_each(|at| self.stretch(&list, [these.clone(), at..at + 1], setting))
                }
                (_, 0) => {
                    for at in these {
                        self.stretch(&list, [at..at + 1, those.clone()], setting);
                        let whole = wholes.iter().find(|it| it.0 == at);
                        let whole = whole
                            .map(|(_, span, text)| (*span, list.splice(those.clone(), text).1));
                        self.changes
                            .last_mut()
                            .into_iter()
                            .for_each(|it| it.whole.clone_from(&whole));
                    }
                }
                _ => self.stretch(&list, [these, those], setting),
            }
        }
    }

    /// Records that a run of old list items was replaced by a run of new ones. Either may be empty.
    fn stretch(
        &mut self,
        list: &List<'_, 'a>,
        [these, those]: [Range<usize>; 2],
        setting: Setting,
    ) {
        let items = [&list.old[these], &list.new[those.clone()]];
        let spans = items.map(|items| Some(items.first()?.span().to(items.last()?.span())));
        let is_code = items.concat()[0].is_code();
        let text = |span: Option<Span>| span.map_or("", |span| self.sources.text(span));
        let kind = match spans {
            [None, _] => EditKind::Added,
            [_, None] => EditKind::Removed,
            _ if is_code => EditKind::Rewritten,
            _ => setting.kind,
        };
        let lead = if list.separator == " else if " { "if " } else { "" };
        let texts = match setting.around {
            Some(around) => around.map(|span| one_line(self.sources.text(span))),
            None => spans.map(|span| {
                span.map_or(String::new(), |_| lead.to_owned() + &one_line(text(span)))
            }),
        };
        let original = self.original(spans);
        self.changes.push(Change {
            item: self.item,
            kind: if setting.around.is_some() { setting.kind } else { kind },
            span: spans[1].or(spans[0]).unwrap_or_default(),
            is_original: original.is_some(),
            texts: original.unwrap_or(texts),
            bare: spans.map(|span| one_line(&self.renames.code(text(span)))),
            splice: list.splice(those, &self.renames.code(text(spans[0]))),
            whole: None,
            new_code: spans[1].filter(|_| is_code),
            declares: declared(&items.concat()).collect(),
        });
    }

    /// The lines of imported code that the spans stand for. Where they are alike, as when a macro
    /// changed, the new one says what became of it.
    fn original(&self, spans: [Option<Span>; 2]) -> Option<[String; 2]> {
        let [old, new] =
            spans.map(|span| span.map_or(Some(String::new()), |it| self.sources.original(it)));
        let (old, new) = old.zip(new)?;
        let note = if old == new { " (it means something else here)" } else { "" };
        Some([old, new + note])
    }

    fn replace(&mut self, kind: EditKind, spans: [Span; 2], shown: [Span; 2]) -> &mut Change<'a> {
        let original = self.original(shown.map(Some));
        self.changes.push_mut(Change {
            item: self.item,
            kind,
            span: spans[1],
            is_original: original.is_some(),
            texts: original.unwrap_or_else(|| shown.map(|span| one_line(self.sources.text(span)))),
            bare: spans.map(|span| one_line(&self.renames.code(self.sources.text(span)))),
            splice: (spans[1], self.renames.code(self.sources.text(spans[0]))),
            whole: None,
            new_code: None,
            declares: Vec::new(),
        })
    }
}

fn declared<'a>(nodes: &[Node<'a>]) -> impl Iterator<Item = &'a str> {
    nodes.iter().filter_map(|node| match *node {
        Node::Statement(Stmt { kind: StmtKind::Let(name, ..), .. }) => Some(name.text.as_str()),
        _ => None,
    })
}
