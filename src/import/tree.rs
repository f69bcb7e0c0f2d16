//! The typed tree: one translation unit, with every type laid out and every conversion explicit.
//!
//! A front end builds it, and nothing after that knows of libclang.

use indexmap::IndexMap;

use crate::language::model::{FloatType, IntType};
use crate::language::syntax::Binary;

pub(crate) type TypeId = usize;
pub(crate) type RecordId = usize;
pub(crate) type VariableId = usize;
pub(crate) type FunctionId = usize;

/// `unsigned char`, which every unit has first.
pub(crate) const BYTE: TypeId = 0;

pub(crate) struct Unit {
    pub types: Vec<Type>,
    pub records: Vec<Record>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub files: Vec<File>,
    /// Enumerators, and the macros that were asked for.
    pub constants: IndexMap<String, i128>,
    pub machine: Machine,
}

/// What the target and the compiler's flags mean for arithmetic.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Machine {
    pub int: IntType,
    pub pointer_size: i64,
    pub is_big_endian: bool,
    /// Whether signed overflow wraps.
    pub wraps: bool,
}

pub(crate) struct File {
    pub name: String,
    /// Empty for a system header.
    pub text: String,
    pub is_system: bool,
}

/// Where a node was written. `text` is empty if it comes from within a macro.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub file: u32,
    pub line: u32,
    pub text: (u32, u32),
}

#[derive(Clone)]
pub(crate) struct Type {
    pub kind: Kind,
    /// In bytes; 0 if it is incomplete.
    pub size: i64,
    /// As C writes it, without its own qualifiers.
    pub spelling: String,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Void,
    Bool,
    Int(IntType),
    Float(FloatType),
    Pointer(TypeId),
    Array(TypeId, Option<i64>),
    Record(RecordId),
    Function(Signature),
    Unsupported,
}

#[derive(Clone)]
pub(crate) struct Signature {
    pub returns: TypeId,
    pub parameters: Vec<TypeId>,
    pub is_variadic: bool,
}

#[derive(Default)]
pub(crate) struct Record {
    pub is_union: bool,
    pub fields: Vec<Field>,
}

pub(crate) struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: TypeId,
    pub bit_offset: i64,
    /// For a bit-field.
    pub width: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Automatic,
    /// `static`, within this function.
    StaticIn(FunctionId),
    /// `static`, at file scope.
    Static,
    /// Other files can name it.
    External,
}

pub(crate) struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub storage: Storage,
    pub is_defined: bool,
    pub initialiser: Option<Initialiser>,
    /// For a parameter that is declared as an array of this many elements.
    pub length: Option<i64>,
    pub at: Place,
}

/// Braces and designators are resolved. What no entry sets is zero.
#[derive(Default)]
pub(crate) struct Initialiser {
    pub entries: Vec<Entry>,
    /// The members of unions that it sets.
    pub members: Vec<(RecordId, usize)>,
}

pub(crate) struct Entry {
    pub bit_offset: i64,
    pub width: Option<i64>,
    /// Already of the type of its place.
    pub value: Expr,
}

pub(crate) struct Function {
    pub name: String,
    pub ty: TypeId,
    pub parameters: Vec<VariableId>,
    pub body: Option<Vec<Stmt>>,
    pub never_returns: bool,
    pub is_static: bool,
    /// With the text of the whole definition.
    pub at: Place,
    pub end: Place,
}

pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub at: Place,
}

/// An lvalue that stands as a value is read, or decays to a pointer if it is an array or a function.
pub(crate) enum ExprKind {
    Int(i128),
    Float(f64),
    /// A string literal, with its final zero.
    Text(Vec<u8>),
    Variable(VariableId),
    /// A compound literal: a nameless variable, initialised here.
    Literal(VariableId),
    Function(FunctionId),
    Deref(Box<Expr>),
    /// A pointer or an array, and a position.
    Index(Box<Expr>, Box<Expr>),
    Field(Box<Expr>, RecordId, usize),
    AddressOf(Box<Expr>),
    Convert {
        operand: Box<Expr>,
        is_written: bool,
    },
    Negate(Box<Expr>),
    Complement(Box<Expr>),
    Not(Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    Logic {
        is_or: bool,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Comma(Box<Expr>, Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    /// `a += b`, or without an operand `++a` or `a++`.
    Update {
        operator: Binary,
        target: Box<Expr>,
        operand: Option<Box<Expr>>,
        gives_old: bool,
    },
    Call(Box<Expr>, Vec<Expr>),
    /// A statement expression, whose value is that of its last statement.
    Block(Vec<Stmt>),
    /// It is refused only if the imported function reaches it.
    Unsupported(String),
}

pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub at: Place,
}

pub(crate) enum StmtKind {
    Declare(VariableId),
    Expr(Expr),
    Block(Vec<Stmt>),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop {
        test: Option<Expr>,
        step: Option<Expr>,
        body: Vec<Stmt>,
        tests_first: bool,
    },
    Switch(Expr, Vec<Case>),
    Break,
    Continue,
    Return(Option<Expr>),
    Goto(String),
    /// Only until [`super::structure`] has run.
    Label(String),
    /// Statements that `goto` with this label leaves, or with `restarts` runs again.
    Region {
        label: String,
        restarts: bool,
        body: Vec<Stmt>,
    },
    /// Inline assembly without operands.
    Assembly(String),
    Unsupported(String),
}

/// One label of a `switch`, with the statements up to the next.
pub(crate) struct Case {
    /// A value, the two ends of a range, or nothing for `default`.
    pub values: Vec<Expr>,
    pub body: Vec<Stmt>,
    pub at: Place,
}

#[derive(Clone, Copy)]
pub(crate) enum Node<'u> {
    Stmt(&'u Stmt),
    Expr(&'u Expr),
}

impl<'u> Node<'u> {
    /// Without the initialisers of the variables that it declares.
    pub fn children(self) -> Vec<Self> {
        let exprs = |all: &[&'u Expr]| all.iter().map(|expr| Self::Expr(expr)).collect::<Vec<_>>();
        let stmts = |all: &'u [Stmt]| all.iter().map(Self::Stmt).collect::<Vec<_>>();
        match self {
            Self::Expr(expr) => match &expr.kind {
                ExprKind::Deref(a)
                | ExprKind::Field(a, ..)
                | ExprKind::AddressOf(a)
                | ExprKind::Convert { operand: a, .. }
                | ExprKind::Negate(a)
                | ExprKind::Complement(a)
                | ExprKind::Not(a)
                | ExprKind::Update { target: a, operand: None, .. } => exprs(&[a]),
                ExprKind::Index(a, b)
                | ExprKind::Binary(_, a, b)
                | ExprKind::Logic { left: a, right: b, .. }
                | ExprKind::Comma(a, b)
                | ExprKind::Assign(a, b)
                | ExprKind::Update { target: a, operand: Some(b), .. } => exprs(&[a, b]),
                ExprKind::Conditional(a, b, c) => exprs(&[a, b, c]),
                ExprKind::Call(callee, arguments) => {
                    [&**callee].into_iter().chain(arguments).map(Self::Expr).collect()
                }
                ExprKind::Block(body) => stmts(body),
                _ => Vec::new(),
            },
            Self::Stmt(stmt) => match &stmt.kind {
                StmtKind::Expr(a) | StmtKind::Return(Some(a)) => exprs(&[a]),
                StmtKind::Block(body) | StmtKind::Region { body, .. } => stmts(body),
                StmtKind::If(test, a, b) => [exprs(&[test]), stmts(a), stmts(b)].concat(),
                StmtKind::Loop { test, step, body, .. } => {
                    test.iter().chain(step).map(Self::Expr).chain(stmts(body)).collect()
                }
                StmtKind::Switch(subject, cases) => {
                    let parts = |case: &'u Case| {
                        case.values.iter().map(Self::Expr).chain(stmts(&case.body))
                    };
                    [Self::Expr(subject)].into_iter().chain(cases.iter().flat_map(parts)).collect()
                }
                _ => Vec::new(),
            },
        }
    }

    /// Itself and all below it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }
}

impl Expr {
    /// Without the conversions around it, written or not.
    pub fn unconverted(&self) -> &Self {
        match &self.kind {
            ExprKind::Convert { operand, .. } => operand.unconverted(),
            _ => self,
        }
    }
}

impl Unit {
    pub fn kind(&self, ty: TypeId) -> &Kind {
        &self.types[ty].kind
    }

    /// What a pointer points to, or an array holds.
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        match *self.kind(ty) {
            Kind::Pointer(element) | Kind::Array(element, _) => Some(element),
            _ => None,
        }
    }

    /// That of a function, or of the function that a pointer points to.
    pub fn signature(&self, ty: TypeId) -> Option<&Signature> {
        match self.kind(ty) {
            Kind::Function(signature) => Some(signature),
            Kind::Pointer(function) => self.signature(*function),
            _ => None,
        }
    }

    pub fn is_constant(&self, ty: TypeId) -> bool {
        self.types[ty].is_const
            || matches!(*self.kind(ty), Kind::Array(of, _) if self.is_constant(of))
    }

    pub fn definition(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().position(|function| function.name == name && function.body.is_some())
    }

    pub fn is_system(&self, at: Place) -> bool {
        self.files[at.file as usize].is_system
    }

    /// Such as `pump.c:12`.
    pub fn locate(&self, at: Place) -> String {
        format!("{}:{}", self.files[at.file as usize].name, at.line)
    }

    pub fn written(&self, at: Place) -> &str {
        let text = &self.files[at.file as usize].text;
        text.get(at.text.0 as usize..at.text.1 as usize).unwrap_or_default()
    }
}
