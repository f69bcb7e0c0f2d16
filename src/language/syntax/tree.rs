//! The syntax tree: a spec as it was written.

use dashu_ratio::RBig;

use crate::diagnostic::Span;

/// A name, a label, or a string with its escapes resolved.
#[derive(Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Declaration {
    Title(Name),
    Include(Name),
    Flavour(Name),
    Constant(Constant),
    Enum(Name, Vec<Name>),
    Input(Global),
    Output(Global),
    Var(Global),
    Assume(Expr),
    Category(Category),
    Function(Function),
    Version(Version),
    Record(Record),
    Presume(Name),
    Harness(Harness),
    Group(Group),
}

/// Categories to combine at a strength of their own.
#[derive(Debug)]
pub(crate) struct Group {
    pub name: Name,
    /// `None` for `all`.
    pub strength: Option<Expr>,
    pub categories: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct Record {
    pub name: Name,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub ty: TypeName,
    /// It binds only inputs.
    pub within: Option<Members>,
}

/// How a test calls the code behind a version.
#[derive(Debug)]
pub(crate) struct Harness {
    pub version: Name,
    /// Keys, each with its text.
    pub entries: Vec<(Name, Name)>,
}

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: Name,
    pub ty: Option<TypeName>,
    pub value: Expr,
    pub span: Span,
}

/// Inputs, outputs or `var`s of one type.
#[derive(Debug)]
pub(crate) struct Global {
    pub names: Vec<Name>,
    pub ty: TypeName,
    pub within: Option<Members>,
    pub value: Option<Expr>,
    pub typical: Option<Expr>,
    /// An input's name in the release before.
    pub was: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Category {
    pub name: Name,
    pub when: Option<Expr>,
    pub choices: Vec<Choice>,
}

#[derive(Debug)]
pub(crate) struct Choice {
    pub name: Name,
    /// `None` for `otherwise`.
    pub test: Option<Expr>,
    pub weight: Option<Expr>,
    pub is_invalid: bool,
    pub is_once: bool,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Name,
    pub parameters: Vec<(Name, TypeName)>,
    pub returns: Option<TypeName>,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Version {
    pub name: Name,
    pub like: Option<Name>,
    /// Its own functions, constants and `var`s.
    pub declarations: Vec<Declaration>,
    pub body: Block,
}

#[derive(Debug)]
pub(crate) enum TypeName {
    /// With the places of a `decimal(2)`.
    Named(Name, Option<Box<Expr>>),
    Array(Box<TypeName>, Box<Expr>, Span),
    /// With the range of its length.
    List(Box<TypeName>, Box<Member>, Span),
    Optional(Box<TypeName>, Span),
}

#[derive(Debug)]
pub(crate) struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Let(Name, Option<TypeName>, Expr),
    Assign { target: Name, path: Vec<Selector>, operator: Option<(Binary, Span)>, value: Expr },
    If(Vec<(Expr, Block)>, Option<Block>),
    Match(Expr, Vec<MatchArm>),
    While { test: Expr, max: Box<Expr>, body: Block },
    Break,
    Continue,
    Return(Option<Expr>),
    Error(Name),
    Unknown(Name),
    Assert(Expr, Option<Name>),
    Call(Name, Vec<Expr>),
}

#[derive(Debug)]
pub(crate) struct MatchArm {
    /// Empty for `_`.
    pub patterns: Members,
    pub body: Block,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// `whole` unless it was written with a point or an exponent.
    Number {
        value: RBig,
        whole: bool,
    },
    /// In days, as a value of type `date` is held.
    Date(i64),
    Bool(bool),
    String(String),
    Name(String),
    /// `Plan.gold`, or a field of a record that has a name.
    Qualified(Box<(Name, Name)>),
    Group(Box<Expr>),
    Array(Vec<Expr>),
    /// `[element; length]`.
    Repeat(Box<Expr>, Box<Expr>),
    Call(Box<Name>, Vec<Expr>),
    Part(Box<Expr>, Vec<Selector>),
    Cast(Box<Expr>, Vec<TypeName>),
    Unary(Unary, Box<Expr>),
    /// Left-associative operators of equal precedence. A comparison has exactly one link.
    Chain(Box<Expr>, Vec<Link>),
    /// Two or more operands of `&&`, which stops on false, or of `||`.
    Logic {
        stops_on: bool,
        operands: Vec<Expr>,
    },
    In {
        subject: Box<Expr>,
        members: Box<Members>,
        negated: bool,
    },
    /// `a ? x : b ? y : z`.
    Conditional(Vec<(Expr, Expr)>, Box<Expr>),
}

/// `[position]` or `.field`.
#[derive(Debug)]
pub(crate) enum Selector {
    Index(Expr),
    Field(Name),
}

impl Expr {
    /// The text and the test of `source("text", test)`.
    pub fn as_source(&self) -> Option<(&str, &Expr)> {
        match &self.bare().kind {
            ExprKind::Call(name, args) if name.text == "source" => match &args[..] {
                [Expr { kind: ExprKind::String(text), .. }, test] => Some((text, test)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it is `uncounted(…)`.
    pub fn is_uncounted(&self) -> bool {
        matches!(&self.bare().kind, ExprKind::Call(name, _) if name.text == "uncounted")
    }

    /// Without its outer parentheses.
    pub fn bare(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Group(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    pub operator: Binary,
    /// Of the operator.
    pub span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Binary {
    pub const SYMBOLS: [(Self, &str); 16] = [
        (Self::Add, "+"),
        (Self::Sub, "-"),
        (Self::Mul, "*"),
        (Self::Div, "/"),
        (Self::Rem, "%"),
        (Self::Shl, "<<"),
        (Self::Shr, ">>"),
        (Self::BitAnd, "&"),
        (Self::BitOr, "|"),
        (Self::BitXor, "^"),
        (Self::Eq, "=="),
        (Self::Ne, "!="),
        (Self::Lt, "<"),
        (Self::Le, "<="),
        (Self::Gt, ">"),
        (Self::Ge, ">="),
    ];

    pub fn symbol(self) -> &'static str {
        Self::SYMBOLS.iter().find(|it| it.0 == self).map_or("", |it| it.1)
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

/// What follows `in`, or the patterns of a `match` arm.
#[derive(Debug)]
pub(crate) struct Members {
    pub list: Vec<Member>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Member {
    Value(Expr),
    /// Has at least one bound.
    Range {
        low: Option<Expr>,
        high: Option<Expr>,
        high_included: bool,
        span: Span,
    },
}

impl Member {
    pub fn span(&self) -> Span {
        match self {
            Self::Value(value) => value.span,
            Self::Range { span, .. } => *span,
        }
    }
}
