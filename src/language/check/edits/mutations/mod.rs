//! Lists the small faults that could be made in a version, each as a replacement in its text.

mod imported;
mod names;
mod operators;

use rustc_hash::FxHashMap;

use self::names::Site;
use super::context::Contexts;
use super::list::List;
use super::node::Node;
use super::scope::{Kind, Used};
use crate::diagnostic::{Sources, Span, short_digest};
use crate::language::check::unit::Mention;
use crate::language::model::MutantKind;
use crate::language::syntax::{Block, Expr, ExprKind, Stmt, StmtKind, one_line, words};

pub(crate) struct Mutation {
    /// Made from the change and the code around it, so edits elsewhere leave it alone.
    pub id: String,
    pub kind: MutantKind,
    pub span: Span,
    /// What is replaced and by what, each on one line. The second is empty for dropped code.
    pub texts: [String; 2],
    /// The condition or statement that holds it, as the user wrote that.
    pub code: String,
    pub exposes: Exposure,
    /// The position of its declaration among those that the version uses.
    pub(super) item: usize,
    pub(super) splice: (Span, String),
    around: Span,
}

/// What the mutant may affect that the spec does not model. Its having no effect on the spec then
/// proves nothing about the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exposure {
    None,
    /// In imported code, a variable that was never set, or a table's entry where it was folded.
    Imported,
    /// What an output held before the call.
    Output,
}

/// What a node inherits from those that hold it.
#[derive(Clone, Copy)]
struct Setting<'a> {
    item: usize,
    /// The nearest condition, simple statement or declaration.
    around: Span,
    /// The text that `source(…)` gives for `around`.
    quoted: Option<&'a str>,
}

struct Mutator<'a> {
    sources: &'a Sources,
    used: &'a Used<'a>,
    mentions: &'a FxHashMap<Span, Mention>,
    /// The outputs whose start value is `uncounted`.
    unknown_starts: &'a [&'a str],
    /// Each `source(…)` with the code that it quotes, in source order.
    quotations: Vec<(Span, &'a str)>,
    sites: Vec<Site<'a>>,
    /// The patterns that start a `match` arm with no sign after the arm before.
    unseparated: Vec<Span>,
    found: Vec<Mutation>,
}

pub(super) fn mutations(
    sources: &Sources,
    used: &Used,
    mentions: &FxHashMap<Span, Mention>,
    unknown_starts: &[&str],
    contexts: &mut Contexts,
) -> Vec<Mutation> {
    let mut mutator = Mutator {
        sources,
        used,
        mentions,
        unknown_starts,
        quotations: quotations(used),
        sites: Vec::new(),
        unseparated: Vec::new(),
        found: Vec::new(),
    };
    let is_imported = used.items.values().any(|it| sources.has_origin(it.span));
    for (item, (&(kind, _), declaration)) in used.items.iter().enumerate() {
        if is_imported && mutator.is_scaffolding(kind, declaration) {
            continue;
        }
        let setting = Setting { item, around: declaration.span, quoted: None };
        declaration.content.into_iter().for_each(|content| mutator.visit(content, setting));
    }
    mutator.mutate_names();
    let mut found = mutator.found;
    found.sort_by_key(|mutation| mutation.span);
    let mut repeats = FxHashMap::<String, usize>::default();
    for mutation in &mut found {
        let Mutation { around, span, texts, item, .. } = &*mutation;
        let tokens = |span| words(sources.text(span)).collect::<String>();
        let before = tokens(Span { end: span.start.max(around.start), ..*around });
        let identity =
            [tokens(*around), before, texts.concat().replace(' ', ""), contexts.of(*around)];
        let owner = Some(used.items[*item].name).filter(|name| !name.is_empty()).unwrap_or("body");
        let name = format!("{owner}.{}", short_digest(&identity.join("\n")));
        let count = repeats.entry(name.clone()).or_default();
        *count += 1;
        mutation.id = if *count > 1 { format!("{name}-{count}.mutant") } else { name + ".mutant" };
    }
    found
}

fn quotations<'a>(used: &Used<'a>) -> Vec<(Span, &'a str)> {
    let (mut found, mut waiting) =
        (Vec::new(), Vec::from_iter(used.items.values().filter_map(|it| it.content)));
    while let Some(node) = waiting.pop() {
        match node {
            Node::Expr(expr) if let Some((quoted, _)) = expr.as_source() => {
                found.push((expr.span, quoted))
            }
            _ => waiting.extend(node.children()),
        }
    }
    found.sort_unstable();
    found
}

impl<'a> Mutator<'a> {
    fn text(&self, span: Span) -> String {
        one_line(self.sources.text(span))
    }

    /// As [`Self::text`], with each `source(…)` in it as the code that this quotes.
    fn shown(&self, span: Span) -> String {
        let (mut text, mut rest) = (String::new(), span);
        let first = self
            .quotations
            .partition_point(|(own, _)| (own.file, own.start) < (span.file, span.start));
        for &(own, quoted) in self.quotations[first..]
            .iter()
            .take_while(|(own, _)| own.file == span.file && own.start < span.end)
        {
            if own.start >= rest.start && own.end <= span.end {
                text.extend([self.sources.text(Span { end: own.start, ..rest }), quoted]);
                rest.start = own.end;
            }
        }
        one_line(&(text + self.sources.text(rest)))
    }

    /// Adds the mutation that puts `new` in the place of `span`.
    fn replace(&mut self, kind: MutantKind, setting: Setting, span: Span, new: &str) {
        self.splice(kind, setting, (span, new), (span, new.to_owned()));
    }

    /// As [`Self::replace`], where the text that makes it is not the one to show.
    fn splice(
        &mut self,
        kind: MutantKind,
        setting: Setting,
        (span, new): (Span, &str),
        mut splice: (Span, String),
    ) {
        if self.unseparated.iter().any(|it| (it.file, it.start) == (splice.0.file, splice.0.start))
        {
            splice.1.insert(0, ',');
        }
        let Setting { item, around, quoted } = setting;
        let original = quoted
            .map(str::to_owned)
            .or_else(|| self.sources.original(Span { end: span.start, ..span }));
        let code = original.unwrap_or_else(|| self.text(around));
        let texts = [self.shown(span), new.to_owned()];
        let mut names = texts.iter().filter_map(|text| words(text).next());
        let exposes = match kind {
            MutantKind::Statement | MutantKind::Variable
                if names.any(|it| self.unknown_starts.contains(&it)) =>
            {
                Exposure::Output
            }
            MutantKind::Statement | MutantKind::Variable
                if self.sources.locate(span).origin.is_some() =>
            {
                Exposure::Imported
            }
            _ if self.used.items.get_index(item).is_some_and(|(key, it)| {
                key.0 == Kind::Constant && self.sources.has_origin(it.span)
            }) =>
            {
                Exposure::Imported
            }
            _ => Exposure::None,
        };
        self.found.push(Mutation {
            exposes,
            id: String::new(),
            kind,
            span,
            texts,
            code,
            item,
            splice,
            around,
        });
    }

    fn visit(&mut self, node: Node<'a>, mut setting: Setting<'a>) {
        let mut children = node.children();
        match node {
            Node::Expr(expr) if expr.is_uncounted() => return,
            Node::Expr(expr) if let Some((quoted, test)) = expr.as_source() => {
                let setting = Setting { around: test.span, quoted: Some(quoted), ..setting };
                let written = self.written_part(quoted, test, setting);
                return self.visit(Node::Expr(written), setting);
            }
            Node::Expr(expr) => {
                if let ExprKind::Repeat(..) = expr.kind {
                    children.pop();
                }
                self.mutate_expression(expr, setting);
            }
            Node::Statement(statement) if self.only_steers(statement) => return,
            Node::Statement(Stmt { kind: StmtKind::While { test, body, .. }, .. }) => {
                self.visit_test(node, Node::Expr(test), setting);
                return self.visit_block(body, test.is_uncounted(), setting);
            }
            Node::Statement(Stmt { kind: StmtKind::Match(subject, arms), .. }) => {
                setting.around = subject.span;
                for pair in arms.windows(2) {
                    let gap = Span {
                        start: pair[0].body.span.end,
                        end: pair[1].patterns.span.start,
                        ..subject.span
                    };
                    self.unseparated
                        .extend(self.text(gap).is_empty().then_some(pair[1].patterns.span));
                }
            }
            Node::Statement(statement) => {
                setting.around = statement.span;
                self.mutate_assignment(statement, setting);
                self.drop_breaks(statement, setting);
            }
            Node::Branch((test, then)) if test.is_uncounted() && then.statements.len() == 1 => {
                return self.visit_block(then, true, setting);
            }
            Node::Block(block) => return self.visit_block(block, false, setting),
            Node::Member(member) => self.mutate_range(member, setting),
            _ => {}
        }
        self.drop_conditions(node, &children, setting);
        for (at, child) in children.into_iter().enumerate() {
            crate::deep(|| {
                if node.tests(at) {
                    self.visit_test(node, child, setting)
                } else {
                    self.visit(child, setting)
                }
            });
        }
    }

    /// Visits a test or a condition. A whole test is also dropped, by making it constant.
    fn visit_test(&mut self, parent: Node, test: Node<'a>, setting: Setting<'a>) {
        let setting = Setting { around: test.span(), quoted: None, ..setting };
        let is_whole = !matches!(parent, Node::Expr(Expr { kind: ExprKind::Logic { .. }, .. }));
        if let Node::Expr(expr) = test
            && is_whole
            && !expr.is_uncounted()
            && !matches!(expr.kind, ExprKind::Bool(_))
        {
            for truth in ["true", "false"] {
                self.replace(MutantKind::Condition, setting, expr.span, truth);
            }
        }
        self.visit(test, setting);
    }

    /// Drops each operand of `&&` or `||`, and each member of a set or a pattern.
    fn drop_conditions(&mut self, list: Node, items: &[Node], setting: Setting) {
        let Some(separator) = list.separator().filter(|_| !list.is_code() && items.len() > 1)
        else {
            return;
        };
        let list = List { whole: [list.span(); 2], old: &[], new: items, separator };
        for (at, item) in items.iter().enumerate() {
            self.splice(
                MutantKind::Condition,
                setting,
                (item.span(), ""),
                list.splice(at..at + 1, ""),
            );
        }
    }

    /// `is_steered` says that an uncounted test guards the block, so a last `break` is no code.
    fn visit_block(&mut self, block: &'a Block, is_steered: bool, setting: Setting<'a>) {
        for (at, statement) in block.statements.iter().enumerate() {
            let can_drop = match statement.kind {
                StmtKind::Break => !is_steered || at + 1 < block.statements.len(),
                StmtKind::If(..)
                | StmtKind::Match(..)
                | StmtKind::While { .. }
                | StmtKind::Let(..) => false,
                _ => !self.only_steers(statement),
            };
            if can_drop {
                let (span, is_arm) = (statement.span, statement.span == block.span);
                let setting = Setting { around: span, ..setting };
                self.splice(
                    MutantKind::Statement,
                    setting,
                    (span, ""),
                    (span, if is_arm { "{}" } else { "\n" }.into()),
                );
            }
            crate::deep(|| self.visit(Node::Statement(statement), setting));
        }
    }

    /// Whether the statement belongs to the spec alone, and not to the program that it describes.
    fn only_steers(&self, statement: &Stmt) -> bool {
        match &statement.kind {
            StmtKind::Assert(..) | StmtKind::Unknown(_) => true,
            StmtKind::Let(_, _, value)
            | StmtKind::Assign { value, .. }
            | StmtKind::Return(Some(value)) => value.is_uncounted(),
            StmtKind::Call(name, arguments) => {
                let function = self.used.items.get(&(Kind::Function, name.text.as_str()));
                arguments.is_empty()
                    && matches!(function.and_then(|it| it.content), Some(Node::Block(body))
                    if body.statements.iter().all(|it| crate::deep(|| self.only_steers(it))))
            }
            _ => false,
        }
    }
}
