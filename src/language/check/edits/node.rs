//! A uniform view of the syntax tree, as nodes with a span and children, for the tree diff.

use crate::diagnostic::Span;
use crate::language::syntax::{
    Block, Expr, ExprKind, MatchArm, Member, Members, Name, Selector, Stmt, StmtKind,
};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Block(&'a Block),
    Statement(&'a Stmt),
    /// The tests and blocks of an `if` and its `else if`s.
    Branches(&'a [(Expr, Block)]),
    Branch(&'a (Expr, Block)),
    /// The arms, and the span of the whole `match`.
    Arms(&'a [MatchArm], Span),
    Arm(&'a MatchArm),
    /// The members, and their separator.
    Members(&'a Members, &'static str),
    Member(&'a Member),
    Expr(&'a Expr),
    /// The name that is declared, assigned or called.
    Name(&'a Name),
}

impl<'a> Node<'a> {
    pub fn span(self) -> Span {
        match self {
            Self::Block(block) => block.span,
            Self::Statement(statement) => statement.span,
            Self::Branches(all) => all[0].0.span.to(all[all.len() - 1].1.span),
            Self::Branch((test, then)) => test.span.to(then.span),
            Self::Arms([], whole) => Span { start: whole.end - 1, end: whole.end - 1, ..whole },
            Self::Arms(all, _) => all[0].patterns.span.to(all[all.len() - 1].body.span),
            Self::Arm(arm) => arm.patterns.span.to(arm.body.span),
            Self::Members(members, _) => members.span,
            Self::Member(member) => member.span(),
            Self::Expr(expr) => expr.span,
            Self::Name(name) => name.span,
        }
    }

    /// The separator between the children, if the node is a list of any length.
    pub fn separator(self) -> Option<&'static str> {
        match self {
            Self::Block(_) => Some("\n"),
            Self::Branches(_) => Some(" else if "),
            Self::Arms(..) => Some(",\n"),
            Self::Members(_, separator) => Some(separator),
            Self::Expr(Expr { kind: ExprKind::Logic { stops_on, .. }, .. }) => {
                Some(if *stops_on { " || " } else { " && " })
            }
            _ => None,
        }
    }

    /// Whether it is a statement or contains statements, as opposed to part of an expression.
    pub fn is_code(self) -> bool {
        !matches!(self, Self::Members(..) | Self::Member(_) | Self::Expr(_) | Self::Name(_))
    }

    /// Whether this child of the node is the test of a decision.
    pub fn tests(self, child: usize) -> bool {
        match self {
            Self::Branch(_) | Self::Arm(_) => child == 0,
            Self::Statement(Stmt { kind: StmtKind::While { .. }, .. }) => child == 0,
            Self::Expr(Expr { kind: ExprKind::Logic { .. }, .. }) => true,
            Self::Expr(Expr { kind: ExprKind::Conditional(arms, _), .. }) => {
                child.is_multiple_of(2) && child < 2 * arms.len()
            }
            _ => false,
        }
    }

    /// In source order.
    pub fn children(self) -> Vec<Self> {
        match self {
            Self::Block(block) => block.statements.iter().map(Self::Statement).collect(),
            Self::Statement(statement) => of_statement(statement),
            Self::Branches(all) => all.iter().map(Self::Branch).collect(),
            Self::Branch((test, then)) => vec![Self::Expr(test), Self::Block(then)],
            Self::Arms(all, _) => all.iter().map(Self::Arm).collect(),
            Self::Arm(arm) => vec![Self::Members(&arm.patterns, " | "), Self::Block(&arm.body)],
            Self::Members(members, _) => members.list.iter().map(Self::Member).collect(),
            Self::Member(Member::Value(value)) => vec![Self::Expr(value)],
            Self::Member(Member::Range { low, high, .. }) => exprs(low.iter().chain(high)),
            Self::Expr(expr) => of_expr(expr),
            Self::Name(_) => Vec::new(),
        }
    }
}

fn exprs<'a>(all: impl IntoIterator<Item = &'a Expr>) -> Vec<Node<'a>> {
    all.into_iter().map(Node::Expr).collect()
}

fn named<'a>(name: &'a Name, rest: impl IntoIterator<Item = &'a Expr>) -> Vec<Node<'a>> {
    [Node::Name(name)].into_iter().chain(exprs(rest)).collect()
}

fn indices(path: &[Selector]) -> impl Iterator<Item = &Expr> {
    path.iter().filter_map(|selector| match selector {
        Selector::Index(position) => Some(position),
        Selector::Field(_) => None,
    })
}

fn of_statement(statement: &Stmt) -> Vec<Node<'_>> {
    match &statement.kind {
        StmtKind::Let(name, _, value) => named(name, [value]),
        StmtKind::Assert(value, _) => exprs([value]),
        StmtKind::Assign { target, path, value, .. } => named(target, indices(path).chain([value])),
        StmtKind::If(all, otherwise) => {
            [Node::Branches(all)].into_iter().chain(otherwise.iter().map(Node::Block)).collect()
        }
        StmtKind::Match(subject, arms) => {
            vec![Node::Expr(subject), Node::Arms(arms, statement.span)]
        }
        StmtKind::While { test, max, body } => {
            vec![Node::Expr(test), Node::Expr(max), Node::Block(body)]
        }
        StmtKind::Return(value) => exprs(value),
        StmtKind::Call(name, args) => named(name, args),
        StmtKind::Break | StmtKind::Continue | StmtKind::Error(_) | StmtKind::Unknown(_) => {
            Vec::new()
        }
    }
}

fn of_expr(expr: &Expr) -> Vec<Node<'_>> {
    match &expr.kind {
        ExprKind::Group(inner) | ExprKind::Cast(inner, _) | ExprKind::Unary(_, inner) => {
            exprs([&**inner])
        }
        // The text and the test change together.
        ExprKind::Call(..) if expr.as_source().is_some() => Vec::new(),
        ExprKind::Call(name, args) => named(name, args),
        ExprKind::Array(all) | ExprKind::Logic { operands: all, .. } => exprs(all),
        ExprKind::Repeat(element, length) => exprs([&**element, &**length]),
        ExprKind::Part(whole, path) => exprs([&**whole].into_iter().chain(indices(path))),
        ExprKind::Chain(first, links) => {
            exprs([&**first].into_iter().chain(links.iter().map(|link| &link.operand)))
        }
        ExprKind::In { subject, members, .. } => {
            vec![Node::Expr(subject), Node::Members(members, ", ")]
        }
        ExprKind::Conditional(arms, otherwise) => {
            exprs(arms.iter().flat_map(|(test, then)| [test, then]).chain([&**otherwise]))
        }
        ExprKind::Number { .. }
        | ExprKind::Date(_)
        | ExprKind::Bool(_)
        | ExprKind::String(_)
        | ExprKind::Name(_)
        | ExprKind::Qualified(_) => Vec::new(),
    }
}
