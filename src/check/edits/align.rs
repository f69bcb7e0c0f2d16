//! Walks two trees side by side, and notes the smallest places in which they differ.

use std::ops::Range;

use super::matching::{Words, stretches};
use super::node::Node;
use super::scope::{Item, Kind};
use crate::diagnostic::{Sources, Span};
use crate::model::EditKind;
use crate::syntax::{Block, Expr, ExprKind, Stmt, StmtKind, one_line, words};

/// One difference, and how to take it back.
#[derive(Clone)]
pub(super) struct Change<'a> {
    /// The declaration that holds it.
    pub item: (Kind, &'a str),
    pub kind: EditKind,
    pub span: Span,
    pub texts: [String; 2],
    /// Text of the new version, and what is to stand in its place.
    pub splice: (Span, String),
    /// The statements that it adds or rewrites.
    pub new_code: Option<Span>,
    /// The names that it declares or takes away, on which other changes may depend.
    pub declares: Vec<&'a str>,
}

pub(super) struct Aligner<'a> {
    pub sources: &'a Sources,
    pub item: (Kind, &'a str),
    pub changes: Vec<Change<'a>>,
}

/// What surrounds two nodes.
#[derive(Clone, Copy)]
struct Setting {
    kind: EditKind,
    /// The code to show, if they are too small to be understood alone.
    around: Option<[Span; 2]>,
}

impl<'a> Aligner<'a> {
    pub fn items(&mut self, old: &Item<'a>, new: &Item<'a>) {
        let [these, those] = [old, new].map(|item| self.words(item.head));
        let spans = [old.span, new.span];
        match (old.content, new.content) {
            _ if self.is_same(spans) => {}
            (Some(Node::Expr(a)), Some(Node::Expr(b))) if self.item.0 == Kind::Constant => {
                // A version's constant may leave its type to the shared one.
                let is_alike = these == those || !these.contains(&":") || !those.contains(&":");
                if !(is_alike && self.entries([a, b], self.item.1.to_owned())) {
                    self.replace(EditKind::Constant, spans, spans);
                }
            }
            (Some(a), Some(b)) if these == those => {
                self.nodes([a, b], Setting { kind: EditKind::Statement, around: Some(spans) });
            }
            _ => self.replace(EditKind::Rewritten, spans, spans).declares.push(new.name),
        }
    }

    /// Notes each entry in which two tables differ. False unless they are tables of one length.
    fn entries(&mut self, tables: [&Expr; 2], name: String) -> bool {
        let [ExprKind::Array(these), ExprKind::Array(those)] = tables.map(|it| &it.bare().kind)
        else {
            return false;
        };
        for (at, (old, new)) in
            these.iter().zip(those).enumerate().filter(|_| these.len() == those.len())
        {
            let (name, spans) = (format!("{name}[{at}]"), [old.span, new.span]);
            if !self.is_same(spans) && !self.entries([old, new], name.clone()) {
                let change = self.replace(EditKind::Constant, spans, spans);
                change.texts = change.texts.each_ref().map(|text| format!("{name} = {text}"));
            }
        }
        these.len() == those.len()
    }

    fn words(&self, span: Span) -> Words<'a> {
        words(self.sources.text(span)).collect()
    }

    fn is_same(&self, spans: [Span; 2]) -> bool {
        let [old, new] = spans.map(|span| words(self.sources.text(span)));
        spans[0] == spans[1] || old.eq(new)
    }

    /// The node's own tokens, with a mark in the place of each child.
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
        let children = nodes.map(Node::children);
        let [these, those] = &children;
        let separator =
            nodes[0].separator().filter(|_| nodes[0].separator() == nodes[1].separator());
        // A range, `_` and an arm without braces have no room for another item.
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
        for [these, those] in stretches(&words[0], &words[1]) {
            match (these.len(), those.len()) {
                (1, 1) => self.nodes([old[these.start], new[those.start]], setting),
                (0, _) => {
                    those.for_each(|at| self.stretch(&list, [these.clone(), at..at + 1], setting))
                }
                (_, 0) => {
                    these.for_each(|at| self.stretch(&list, [at..at + 1, those.clone()], setting))
                }
                _ => self.stretch(&list, [these, those], setting),
            }
        }
    }

    /// Notes that some items of a list took the place of others. Either may be none.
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
        self.changes.push(Change {
            item: self.item,
            kind: if setting.around.is_some() { setting.kind } else { kind },
            span: spans[1].or(spans[0]).unwrap_or_default(),
            texts,
            splice: list.splice(those, text(spans[0])),
            new_code: spans[1].filter(|_| is_code),
            declares: declared(&items.concat()).collect(),
        });
    }

    fn replace(&mut self, kind: EditKind, spans: [Span; 2], shown: [Span; 2]) -> &mut Change<'a> {
        self.changes.push_mut(Change {
            item: self.item,
            kind,
            span: spans[1],
            texts: shown.map(|span| one_line(self.sources.text(span))),
            splice: (spans[1], self.sources.text(spans[0]).to_owned()),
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

struct List<'l, 'a> {
    whole: [Span; 2],
    old: &'l [Node<'a>],
    new: &'l [Node<'a>],
    separator: &'l str,
}

impl List<'_, '_> {
    /// Puts `text` in the place of some of the new items, with one separator between any two.
    fn splice(&self, items: Range<usize>, text: &str) -> (Span, String) {
        let (span, separator) = (|at: usize| self.new[at].span(), self.separator);
        let between = |start, end| Span { start, end, ..self.whole[1] };
        let (before, after) = (items.start.checked_sub(1), self.new.get(items.end));
        match (before.map(span), after.map(|after| after.span())) {
            _ if !items.is_empty() && (!text.is_empty() || separator == "\n") => {
                (span(items.start).to(span(items.end - 1)), format!("{text}\n"))
            }
            (_, Some(after)) if items.is_empty() => {
                (between(after.start, after.start), format!("{text}{separator}"))
            }
            (Some(before), None) if items.is_empty() => {
                (between(before.end, before.end), format!("{separator}{text}"))
            }
            (None, None) if items.is_empty() => {
                let end = self.whole[1].end.saturating_sub(1).max(self.whole[1].start);
                (between(end, end), format!("\n{text}\n"))
            }
            (Some(before), _) => (between(before.end, span(items.end - 1).end), String::new()),
            (None, Some(after)) => (between(span(items.start).start, after.start), String::new()),
            (None, None) => (span(items.start).to(span(items.end - 1)), String::new()),
        }
    }
}
