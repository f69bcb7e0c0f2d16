//! One preprocessed C file, parsed; the only maker of syntax trees.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Point, Range, Tree};

use super::prepare::{declarations, unambiguous, without_extensions};
use super::tokens::{Preprocessed, Token};
use crate::diagnostic::{Diagnostic, Result, Sources, Span};

/// Gives the text of a file that the preprocessor read.
pub(crate) type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(super) struct Unit<'r> {
    pub preprocessed: Preprocessed,
    pub typedefs: FxHashSet<String>,
    pub trees: Vec<Tree>,
    /// Where each word stands in a declaration that does not parse.
    pub unreadable: FxHashMap<Rc<str>, Token>,
    text: String,
    /// Each token, with its offset in `text`.
    tokens: Vec<(usize, Token)>,
    macro_uses: FxHashMap<(usize, usize), String>,
    read: Reader<'r>,
}

impl<'r> Unit<'r> {
    pub fn parse(mut preprocessed: Preprocessed, read: Reader<'r>) -> Result<Self> {
        let mut files = FxHashMap::<Rc<str>, Vec<String>>::default();
        let macro_uses = preprocessed.macro_uses(|token| {
            let lines = || read(&token.file).unwrap_or_default().lines().map(Into::into).collect();
            let lines = files.entry(token.file.clone()).or_insert_with(lines);
            lines.get(token.line.checked_sub(1)?).cloned()
        });
        let (tokens, has_packing) = without_extensions(&preprocessed.tokens);
        preprocessed.has_packing |= has_packing;
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_c::LANGUAGE.into())
            .map_err(|error| Diagnostic::error(format!("cannot load the grammar of C: {error}")))?;
        let mut unit = Self {
            preprocessed,
            typedefs: FxHashSet::default(),
            trees: Vec::new(),
            unreadable: FxHashMap::default(),
            text: String::new(),
            tokens: Vec::new(),
            macro_uses,
            read,
        };
        for declaration in declarations(&tokens) {
            unit.add(&mut parser, declaration);
        }
        Ok(unit)
    }

    fn add(&mut self, parser: &mut Parser, declaration: &[Token]) {
        let start = self.text.len();
        for token in unambiguous(declaration, &self.typedefs) {
            let offset = self.text.len();
            self.text.extend([&*token.text, " "]);
            self.tokens.push((offset, token));
        }
        let tree = parse_from(parser, &self.text, start, declaration.len());
        let root = tree.as_ref().map(Tree::root_node);
        let top = root.filter(|root| root.named_child_count() == 1).and_then(first);
        let is_function = top.is_some_and(|top| top.kind() == "function_definition");
        if !is_function && root.is_none_or(|root| root.has_error()) {
            let wrong = root.and_then(first_error).map(|wrong| self.token(wrong).clone());
            // What a function's body mentions, it does not declare.
            let is_function = declaration.last().is_some_and(|last| last.is("}"));
            for token in declaration.iter().take_while(|token| !is_function || !token.is("{")) {
                let place = wrong.as_ref().unwrap_or(token).clone();
                self.unreadable.insert(token.text.clone(), place);
            }
            return;
        }
        if let Some(definition) = top.filter(|top| top.kind() == "type_definition") {
            for name in fields(definition, "declarator").into_iter().filter_map(declared_name) {
                self.typedefs.insert(self.text(name).to_owned());
            }
        }
        self.trees.extend(tree);
    }

    pub fn text(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn token_at(&self, offset: usize) -> &Token {
        let after = self.tokens.partition_point(|(start, _)| *start <= offset);
        &self.tokens[after.saturating_sub(1)].1
    }

    pub fn token(&self, node: Node) -> &Token {
        self.token_at(node.start_byte())
    }

    /// `file.c:12`.
    pub fn place(&self, node: Node) -> String {
        let token = self.token(node);
        format!("{}:{}", token.file, token.line)
    }

    /// The macro that was written where the node stands.
    pub fn macro_name(&self, node: Node) -> Option<&str> {
        let last = self.token_at(node.end_byte().saturating_sub(1));
        self.macro_uses.get(&(self.token(node).ordinal, last.ordinal)).map(String::as_str)
    }

    /// Shows the token's line as it was written.
    pub fn locate(&self, diagnostic: Diagnostic, token: &Token) -> Diagnostic {
        let text = (self.read)(&token.file).unwrap_or_default();
        let before = token.line.saturating_sub(1);
        let Some(line) = text.split('\n').nth(before).filter(|line| !line.trim().is_empty()) else {
            return diagnostic.note(format!("at {}:{}", token.file, token.line));
        };
        let offset: usize = text.split('\n').take(before).map(|line| line.len() + 1).sum();
        let start = (offset + line.len() - line.trim_start().len()) as u32;
        let end = (offset + line.trim_end().len()) as u32;
        let mut sources = Sources::default();
        let file = sources.add(&*token.file, text);
        diagnostic.at(&sources, Span { file, start, end })
    }
}

/// Gives up after an amount of work that only recovery from errors can need.
fn parse_from(parser: &mut Parser, text: &str, start: usize, tokens: usize) -> Option<Tree> {
    let range = Range {
        start_byte: start,
        end_byte: text.len(),
        start_point: Point::new(0, start),
        end_point: Point::new(0, text.len()),
    };
    parser.reset();
    parser.set_included_ranges(&[range]).ok()?;
    let mut rounds = 0..100 + tokens;
    let mut watch = |_: &ParseState| match rounds.next() {
        Some(_) => ControlFlow::Continue(()),
        None => ControlFlow::Break(()),
    };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut watch);
    parser.parse_with_options(&mut read, None, Some(options))
}

pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

pub(super) fn first(node: Node) -> Option<Node> {
    node.named_child(0)
}

pub(super) fn fields<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).collect()
}

/// The node and all within it in source order, except what lies inside nodes that are `closed`.
pub(super) fn within<'t>(
    node: Node<'t>,
    closed: impl Fn(Node) -> bool,
) -> impl Iterator<Item = Node<'t>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        if !closed(node) {
            pending.extend(Vec::from_iter(node.children(&mut node.walk())).into_iter().rev());
        }
        Some(node)
    })
}

pub(super) fn holds(node: Node, kinds: &[&str]) -> bool {
    within(node, |_| false).any(|inner| kinds.contains(&inner.kind()))
}

pub(super) fn first_error(node: Node) -> Option<Node> {
    within(node, |inner| !inner.has_error()).find(|inner| inner.is_error() || inner.is_missing())
}

/// Without its outer parentheses.
pub(super) fn bare(mut node: Node) -> Node {
    while let Some(inner) = first(node).filter(|_| node.kind() == "parenthesized_expression") {
        node = inner;
    }
    node
}

/// The declarator that this one wraps.
pub(super) fn inner_declarator(declarator: Node) -> Option<Node> {
    match declarator.kind() {
        "parenthesized_declarator" | "abstract_parenthesized_declarator" => first(declarator),
        _ => declarator.child_by_field_name("declarator"),
    }
}

/// The declarator and those within it, from the outside in.
pub(super) fn layers<'t>(declarator: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    std::iter::successors(Some(declarator), |&outer| inner_declarator(outer))
}

pub(super) fn declared_name(declarator: Node) -> Option<Node> {
    layers(declarator).last().filter(|name| !name.kind().ends_with("declarator"))
}

/// The list of parameters, if the declarator declares a function and not a pointer to one.
pub(super) fn parameter_list(declarator: Node) -> Option<Node> {
    let is_step = |layer: &Node| {
        matches!(layer.kind(), "function_declarator" | "pointer_declarator" | "array_declarator")
    };
    layers(declarator).filter(is_step).last()?.child_by_field_name("parameters")
}
