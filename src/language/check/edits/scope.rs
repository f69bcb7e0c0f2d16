//! The declarations that one version uses, whichever version or file they are written in.

use indexmap::{IndexMap, IndexSet};

use super::node::Node;
use crate::diagnostic::{Sources, Span};
use crate::language::check::declared::{self, Declared, Scope};
use crate::language::syntax::{Block, Declaration, words};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Constant,
    Var,
    Function,
    /// The version's statements. Its name is empty.
    Body,
}

pub(super) struct Item<'a> {
    pub name: &'a str,
    /// For a `var`, this starts after its list of names.
    pub span: Span,
    /// The text before the content: a name, a type or a signature.
    pub head: Span,
    pub content: Option<Node<'a>>,
}

pub(super) struct Used<'a> {
    /// In the order in which they are first mentioned.
    pub items: IndexMap<(Kind, &'a str), Item<'a>>,
    /// Every token of the items.
    pub words: IndexSet<&'a str>,
    /// The spans of declarations written between the body's statements.
    pub among_statements: Vec<Span>,
}

impl<'a> Used<'a> {
    /// Collects declarations transitively by name alone, so it may include one that a local
    /// shadows.
    pub fn new(
        sources: &'a Sources,
        declared: &Declared<'a>,
        own: &Scope<'a>,
        body: &'a Block,
    ) -> Self {
        let holder = declared.versions.things().find(|version| std::ptr::eq(&version.body, body));
        let among = holder.into_iter().flat_map(|version| &version.declarations);
        let among_statements = among.filter_map(|declaration| match declaration {
            Declaration::Constant(constant) => Some(constant.span),
            Declaration::Var(global) => Some(global.span),
            Declaration::Function(function) => Some(function.span),
            _ => None,
        });
        let (head, content) = (Span { end: body.span.start, ..body.span }, Some(Node::Block(body)));
        let mut used = Self {
            items: [((Kind::Body, ""), Item { name: "", span: body.span, head, content })].into(),
            words: IndexSet::new(),
            among_statements: among_statements.collect(),
        };
        let starts = declared.outputs.iter().filter_map(|(_, global)| global.value.as_ref());
        let roots = body.statements.iter().map(|it| it.span).chain(starts.map(|it| it.span));
        used.words.extend(roots.flat_map(|span| words(sources.text(span))));
        // Every `var` is initialised, and so may fault, even if it is unused.
        let vars = declared.shared.vars().chain(own.vars());
        used.words.extend(vars.map(|(name, _)| name.text.as_str()));
        let mut next = 0;
        while let Some(&name) = used.words.get_index(next) {
            next += 1;
            for (kind, item) in named(declared, own, name) {
                used.words.extend(words(sources.text(item.span)));
                used.items.insert((kind, name), item);
            }
        }
        used
    }
}

/// The declarations called `name`: at most one constant or `var`, and one function.
pub(super) fn named<'a>(
    declared: &Declared<'a>,
    own: &Scope<'a>,
    name: &'a str,
) -> Vec<(Kind, Item<'a>)> {
    let item = |span: Span, content: Option<Node<'a>>| {
        let head = Span { end: content.map_or(span.end, |content| content.span().start), ..span };
        Item { name, span, head, content }
    };
    let value = match own.items.get(name).or_else(|| declared.shared.items.get(name)) {
        Some(declared::Item::Constant(constant)) => {
            Some((Kind::Constant, item(constant.span, Some(Node::Expr(&constant.value)))))
        }
        Some(declared::Item::Var(_, global)) => global.names.last().map(|last| {
            let span = Span { start: last.span.end, ..global.span };
            (Kind::Var, item(span, global.value.as_ref().map(Node::Expr)))
        }),
        _ => None,
    };
    let function = own.functions.get(name).or_else(|| declared.shared.functions.get(name));
    let function = function.map(|it| (Kind::Function, item(it.span, Some(Node::Block(&it.body)))));
    value.into_iter().chain(function).collect()
}
