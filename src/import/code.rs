//! Structured code: what the typed tree is lowered to, and what the printer sets as a spec.
//!
//! It has no pointers and no side effects within expressions, other than calls. Its builders fold
//! whole numbers, since offsets and constant tests must be known while lowering.

use std::rc::Rc;

use super::tree::Place;
use crate::language::model::{FloatType, IntType};
use crate::language::syntax::Binary;

pub(super) type CellId = usize;
pub(super) type RoutineId = usize;
pub(super) type ScopeId = usize;

/// The type of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Scalar {
    Bool,
    Int(IntType),
    Float(FloatType),
    /// The spec's `int`, for offsets and counts.
    Whole,
    /// Which object a pointer points into.
    Object,
    /// A call or a write that the outside sees.
    Event,
}

pub(super) const U8: Scalar = Scalar::Int(IntType { signed: false, bits: 8 });
pub(super) const U64: Scalar = Scalar::Int(IntType { signed: false, bits: 64 });

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Code {
    Bool(bool),
    /// With the name of the macro or enumerator that gave it.
    Int(i128, Option<Rc<str>>),
    Float(f64, FloatType),
    /// A value of `Object` or `Event`, by its key.
    Member(Scalar, Rc<str>),
    /// With a position if the cell is an array.
    Read(CellId, Option<Box<Code>>),
    Negate(Box<Code>),
    /// Of a truth value, or of an integer's bits.
    Not(Box<Code>),
    /// With the type of the operands.
    Binary(Binary, Scalar, Box<Code>, Box<Code>),
    Cast {
        operand: Box<Code>,
        from: Scalar,
        to: Scalar,
    },
    /// Both ends are included.
    Within(Box<Code>, i128, i128),
    Logic {
        is_or: bool,
        operands: Vec<Code>,
    },
    /// A test, two values, and their type.
    Choose(Box<[Code; 3]>, Scalar),
    Call(RoutineId, Vec<Code>),
    /// With the type of its operand.
    BuiltIn(&'static str, Scalar, Box<Code>),
    /// A condition of the source, with its text.
    Source(Rc<str>, Place, Box<Code>),
    /// A test that the source does not have.
    Uncounted(Box<Code>),
    /// An array with this value throughout.
    Fill(Box<Code>),
}

pub(super) type Block = Vec<Stmt>;

#[derive(Clone)]
pub(super) struct Stmt {
    pub kind: StmtKind,
    pub at: Place,
}

#[derive(Clone)]
pub(super) enum StmtKind {
    Assign(CellId, Option<Code>, Code),
    Run(Code),
    /// A read whose value is known. It counts in the data flow, and is not printed.
    Touch(Code),
    If(Vec<(Code, Block)>, Block),
    While(Code, u64, Block),
    /// A block that `Exit` can leave from any depth.
    Scope(ScopeId, Block),
    Exit(ScopeId),
    /// Only once [`super::jumps`] has replaced the scopes.
    Break,
    Return(Option<Code>),
    Error(String),
    /// Undefined behaviour, unless the test holds.
    Assert(Code, String),
    /// The run goes past what the import models.
    Unknown(String),
}

pub(super) struct Routine {
    pub key: Rc<str>,
    pub name: String,
    pub parameters: Vec<CellId>,
    pub returns: Option<Scalar>,
    pub body: Block,
    pub at: Place,
}

impl Scalar {
    pub fn zero(self) -> Code {
        match self {
            Self::Bool => Code::Bool(false),
            Self::Float(float) => Code::Float(0.0, float),
            Self::Object | Self::Event => Code::Member(self, "".into()),
            Self::Int(_) | Self::Whole => Code::int(0),
        }
    }

    /// Whether every value of `other` is one of its own.
    pub fn includes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Int(own), Self::Int(other)) => {
                own.min() <= other.min() && other.max() <= own.max()
            }
            (Self::Whole, Self::Int(_)) | (Self::Int(_) | Self::Whole, Self::Bool) => true,
            (Self::Float(FloatType::F64), Self::Float(_)) => true,
            _ => self == other,
        }
    }
}

fn wrapped(number: i128, int: IntType) -> i128 {
    number.wrapping_sub(int.min()).rem_euclid(1 << int.bits) + int.min()
}

impl Code {
    pub fn int(number: impl Into<i128>) -> Self {
        Self::Int(number.into(), None)
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Int(number, _) => Some(*number),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(..) | Self::Float(..) | Self::Member(..))
    }

    /// Whether it can be dropped or repeated: it calls nothing, decides nothing and cannot fault.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Read(_, position) => position.as_ref().is_none_or(|at| at.is_constant()),
            Self::Cast { operand, from, to } => to.includes(*from) && operand.is_plain(),
            _ => self.is_constant(),
        }
    }

    pub fn not(self) -> Self {
        match self {
            Self::Bool(truth) => Self::Bool(!truth),
            Self::Binary(Binary::Eq, ty, a, b) => Self::Binary(Binary::Ne, ty, a, b),
            Self::Binary(Binary::Ne, ty, a, b) => Self::Binary(Binary::Eq, ty, a, b),
            other => Self::Not(other.into()),
        }
    }

    pub fn uncounted(self) -> Self {
        if self.is_constant() { self } else { Self::Uncounted(self.into()) }
    }

    /// Both are evaluated, so this is no decision. The operands must be droppable.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bool(true), only) | (only, Self::Bool(true)) => only,
            (Self::Bool(false), _) | (_, Self::Bool(false)) => Self::Bool(false),
            (a, b) => Self::Binary(Binary::BitAnd, Scalar::Bool, a.into(), b.into()),
        }
    }

    /// As [`Self::and`].
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bool(false), only) | (only, Self::Bool(false)) => only,
            (Self::Bool(true), _) | (_, Self::Bool(true)) => Self::Bool(true),
            (a, b) => Self::Binary(Binary::BitOr, Scalar::Bool, a.into(), b.into()),
        }
    }

    /// A choice that is no decision. Both values must be droppable.
    pub fn select(self, this: Self, that: Self, ty: Scalar) -> Self {
        match self {
            Self::Bool(truth) => {
                if truth {
                    this
                } else {
                    that
                }
            }
            _ if this == that => this,
            test => Self::Choose([test.uncounted(), this, that].into(), ty),
        }
    }

    /// For a value of type `Whole`.
    pub fn within(self, low: i128, high: i128) -> Self {
        match self {
            _ if low > high => Self::Bool(false),
            Self::Int(number, _) => Self::Bool((low..=high).contains(&number)),
            Self::Cast { operand, from: Scalar::Int(int), to: Scalar::Whole } => {
                let (low, high) = (low.max(int.min()), high.min(int.max()));
                if (low, high) == (int.min(), int.max()) {
                    Self::Bool(true)
                } else {
                    operand.within(low, high)
                }
            }
            subject => Self::Within(subject.into(), low, high),
        }
    }

    pub fn cast(self, from: Scalar, to: Scalar) -> Self {
        match (self, to) {
            (same, _) if from == to => same,
            (Self::Cast { operand, from: inner, .. }, _)
                if from.includes(inner) && !matches!(from, Scalar::Float(_)) =>
            {
                operand.cast(inner, to)
            }
            (code, Scalar::Bool) => code.binary(Binary::Ne, from, from.zero()),
            (Self::Bool(truth), _) => Self::int(truth).cast(Scalar::Whole, to),
            (Self::Int(number, name), Scalar::Int(int)) => {
                Self::Int(wrapped(number, int), name.filter(|_| wrapped(number, int) == number))
            }
            (code @ Self::Int(..), Scalar::Whole) => code,
            (Self::Int(number, _), Scalar::Float(FloatType::F32)) => {
                Self::Float((number as f32).into(), FloatType::F32)
            }
            (Self::Int(number, _), Scalar::Float(float)) => Self::Float(number as f64, float),
            (Self::Float(number, _), Scalar::Float(float)) => Self::Float(
                if float == FloatType::F32 { (number as f32).into() } else { number },
                float,
            ),
            (Self::Float(number, _), Scalar::Int(int))
                if number.is_finite() && (int.min()..=int.max()).contains(&(number as i128)) =>
            {
                Self::int(number as i128)
            }
            (operand, _) => Self::Cast { operand: operand.into(), from, to },
        }
    }

    /// `ty` is the type of both operands, or for a shift of the left one.
    pub fn binary(self, operator: Binary, ty: Scalar, right: Self) -> Self {
        if let Some(folded) = fold(operator, ty, &self, &right) {
            return folded;
        }
        let is_exact = !matches!(ty, Scalar::Float(_));
        match (operator, self, right) {
            (Binary::Add | Binary::Sub | Binary::Shl | Binary::Shr, only, Self::Int(0, None))
            | (Binary::Mul | Binary::Div, only, Self::Int(1, None))
            | (Binary::Add | Binary::BitOr, Self::Int(0, None), only) => only,
            // A comparison needs no widening that changes neither side.
            (
                _,
                Self::Cast { operand, from: from @ Scalar::Int(int), to },
                bound @ Self::Int(number, _),
            ) if operator.compares()
                && is_exact
                && to.includes(from)
                && wrapped(number, int) == number =>
            {
                operand.binary(operator, from, bound)
            }
            (
                Binary::Eq | Binary::Ne,
                Self::Cast { operand, from: Scalar::Bool, .. },
                Self::Int(number @ (0 | 1), _),
            ) => {
                if (number == 1) == (operator == Binary::Eq) {
                    *operand
                } else {
                    operand.not()
                }
            }
            (_, left, right) => Self::Binary(operator, ty, left.into(), right.into()),
        }
    }

    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Read(_, Some(a))
            | Self::Negate(a)
            | Self::Not(a)
            | Self::Cast { operand: a, .. }
            | Self::Within(a, ..)
            | Self::BuiltIn(_, _, a)
            | Self::Source(_, _, a)
            | Self::Uncounted(a)
            | Self::Fill(a) => vec![a],
            Self::Binary(_, _, a, b) => vec![a, b],
            Self::Logic { operands, .. } | Self::Call(_, operands) => operands.iter().collect(),
            Self::Choose(parts, _) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Calls `visit` on it and on all its parts.
    pub fn walk(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| crate::deep(|| operand.walk(visit)));
    }
}

/// `None` unless both are constants and the operation does not fault.
fn fold(operator: Binary, ty: Scalar, left: &Code, right: &Code) -> Option<Code> {
    let (a, b) = match (left, right) {
        (Code::Int(a, _), Code::Int(b, _)) => (*a, *b),
        (Code::Member(_, a), Code::Member(_, b)) => ((a != b).into(), 0),
        (Code::Float(a, _), Code::Float(b, _)) if operator.compares() => {
            (a.partial_cmp(b)? as i128, 0)
        }
        _ => return None,
    };
    let bits = if let Scalar::Int(int) = ty { int.bits.into() } else { 64 };
    let exact = match operator {
        Binary::Eq => return Some(Code::Bool(a == b)),
        Binary::Ne => return Some(Code::Bool(a != b)),
        Binary::Lt => return Some(Code::Bool(a < b)),
        Binary::Le => return Some(Code::Bool(a <= b)),
        Binary::Gt => return Some(Code::Bool(a > b)),
        Binary::Ge => return Some(Code::Bool(a >= b)),
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul if ty == U64 => a.wrapping_mul(b),
        Binary::Mul => a.checked_mul(b)?,
        Binary::Div => a.checked_div(b)?,
        Binary::Rem if b == -1 => return None,
        Binary::Rem => a.checked_rem(b)?,
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        Binary::Shl | Binary::Shr if !(0..bits).contains(&b) => return None,
        Binary::Shl => a << b,
        Binary::Shr => a >> b,
    };
    match ty {
        Scalar::Int(int) if int.signed && wrapped(exact, int) != exact => {
            // Compilers define a constant shift into the sign bit, as in `1 << 31`.
            let is_sign_bit = operator == Binary::Shl && exact >> bits == 0;
            is_sign_bit.then(|| Code::int(wrapped(exact, int)))
        }
        Scalar::Int(int) => Some(Code::int(wrapped(exact, int))),
        _ => Some(Code::int(exact)),
    }
}

impl Stmt {
    pub fn codes(&self) -> Vec<&Code> {
        match &self.kind {
            StmtKind::Assign(_, position, value) => position.iter().chain([value]).collect(),
            StmtKind::If(arms, _) => arms.iter().map(|(test, _)| test).collect(),
            StmtKind::Run(code)
            | StmtKind::Touch(code)
            | StmtKind::While(code, ..)
            | StmtKind::Return(Some(code))
            | StmtKind::Assert(code, _) => vec![code],
            _ => Vec::new(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StmtKind::If(arms, otherwise) => {
                arms.iter().map(|arm| &arm.1).chain([otherwise]).collect()
            }
            StmtKind::While(_, _, body) | StmtKind::Scope(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match &mut self.kind {
            StmtKind::If(arms, otherwise) => {
                arms.iter_mut().map(|arm| &mut arm.1).chain([otherwise]).collect()
            }
            StmtKind::While(_, _, body) | StmtKind::Scope(_, body) => vec![body],
            _ => Vec::new(),
        }
    }

    /// Whether the statement after it is never reached from it.
    pub fn is_final(&self) -> bool {
        match &self.kind {
            StmtKind::If(..) => {
                self.blocks().iter().all(|block| block.last().is_some_and(Self::is_final))
            }
            StmtKind::Assert(test, _) => *test == Code::Bool(false),
            StmtKind::Assign(..)
            | StmtKind::Run(_)
            | StmtKind::Touch(_)
            | StmtKind::While(..)
            | StmtKind::Scope(..) => false,
            _ => true,
        }
    }
}

/// Calls `visit` on each statement, at any depth.
pub(super) fn walk(block: &[Stmt], visit: &mut dyn FnMut(&Stmt)) {
    for stmt in block {
        visit(stmt);
        stmt.blocks().into_iter().for_each(|inner| crate::deep(|| walk(inner, visit)));
    }
}
