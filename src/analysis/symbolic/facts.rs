//! Static facts about a term, computed bottom-up when it is created: its sort, the variables and
//! theories that it uses, and its bounds by interval arithmetic.

use dashu_base::{Abs, BitTest};
use dashu_int::IBig;

use super::{Node, Term, Terms, Var};
use crate::language::model::{FloatType, Op, Type, Value};

/// The limit on a value's estimated size, in bits.
const MAX_GROWTH: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Bool,
    /// An integer. It may be used wherever a real is expected.
    Int,
    Real,
    Float(FloatType),
    String,
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reads {
    Nothing,
    One(Var),
    Many,
}

/// The kinds of operation and value in a term. They decide which theory Z3 is asked in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    pub bitwise: bool,
    pub wrapping: bool,
    pub nonlinear: bool,
    pub floats: bool,
    pub strings: bool,
    /// Contains a real, or an integer without known bounds.
    pub unbounded: bool,
}

impl Features {
    pub fn with(self, other: Self) -> Self {
        Self {
            bitwise: self.bitwise || other.bitwise,
            wrapping: self.wrapping || other.wrapping,
            nonlinear: self.nonlinear || other.nonlinear,
            floats: self.floats || other.floats,
            strings: self.strings || other.strings,
            unbounded: self.unbounded || other.unbounded,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub sort: Sort,
    pub reads: Reads,
    pub features: Features,
    /// Inclusive bounds, for an integer term that has them.
    pub bounds: Option<Box<(IBig, IBig)>>,
    /// The number of leaves, if the term is a table: a constant, or a `Select` between two tables.
    pub(super) entries: Option<u8>,
    /// An estimate of the value's size in bits, counting 64 for each input.
    growth: u32,
}

impl Facts {
    pub(super) fn of(terms: &Terms, node: &Node) -> Self {
        let mut facts = match node {
            Node::Const(value) => Self::of_constant(value),
            Node::Var(var) => Self::of_variable(terms, *var),
            Node::App(op, args) => Self::of_application(terms, *op, args),
        };
        facts.features.floats |= matches!(facts.sort, Sort::Float(_));
        facts.features.strings |= facts.sort == Sort::String;
        facts.features.strings &= terms.as_word_test(node).is_none();
        facts.features.unbounded |=
            matches!(facts.sort, Sort::Int | Sort::Real) && facts.bounds.is_none();
        facts
    }

    pub(super) fn exceeds_size_limit(&self) -> bool {
        self.growth > MAX_GROWTH
    }

    /// The number of bits that a bounded integer needs in two's complement.
    pub fn width(&self) -> Option<u32> {
        let (low, high) = self.bounds.as_deref()?;
        let magnitude = |end: &IBig| if *end < IBig::ZERO { !end } else { end.clone() };
        Some(magnitude(low).max(magnitude(high)).bit_len() as u32 + 1)
    }

    pub fn is_within(&self, least: i128, most: i128) -> bool {
        self.bounds
            .as_deref()
            .is_some_and(|(low, high)| *low >= least.into() && *high <= most.into())
    }

    fn leaf(sort: Sort, reads: Reads, bounds: Option<(IBig, IBig)>, growth: usize) -> Self {
        let (bounds, growth) = (bounds.map(Box::new), growth.try_into().unwrap_or(u32::MAX));
        let entries = (reads == Reads::Nothing).then_some(1);
        Self { sort, reads, features: Features::default(), bounds, entries, growth }
    }

    fn of_constant(value: &Value) -> Self {
        let (sort, bounds, growth) = match value {
            Value::Number(number) => {
                let whole = number.is_int().then(|| number.numerator());
                let growth = number.numerator().bit_len() + number.denominator().bit_len();
                let sort = if whole.is_some() { Sort::Int } else { Sort::Real };
                (sort, whole.map(|whole| (whole.clone(), whole.clone())), growth)
            }
            Value::Bool(_) => (Sort::Bool, None, 1),
            Value::F32(_) => (Sort::Float(FloatType::F32), None, 64),
            Value::F64(_) => (Sort::Float(FloatType::F64), None, 64),
            Value::String(text) => (Sort::String, None, text.len()),
            Value::Array(_) => (Sort::Array, None, 1),
        };
        Self::leaf(sort, Reads::Nothing, bounds, growth)
    }

    fn of_variable(terms: &Terms, var: Var) -> Self {
        let variable = &terms.variables[var];
        let sort = match variable.ty {
            Type::Bool => Sort::Bool,
            Type::Real | Type::Decimal(1..) => Sort::Real,
            Type::Float(float) => Sort::Float(float),
            Type::String => Sort::String,
            _ => Sort::Int,
        };
        let ends = variable.span.intervals().next().and_then(|(low, high)| low.zip(high));
        let bounds = ends.map(|(low, high)| (low.at.floor(), high.at.floor() - 1));
        Self::leaf(sort, Reads::One(var), bounds.filter(|_| sort == Sort::Int), 64)
    }

    fn of_application(terms: &Terms, op: Op, args: &[Term]) -> Self {
        let args: Vec<&Facts> = args.iter().map(|&arg| terms.facts(arg)).collect();
        let values = &args[usize::from(op == Op::Select)..];
        let sort = match op {
            Op::Not | Op::And | Op::Eq | Op::Identical | Op::Lt | Op::Le => Sort::Bool,
            Op::StartsWith | Op::EndsWith | Op::Contains => Sort::Bool,
            Op::Array => Sort::Array,
            Op::ToFloat(float) => Sort::Float(float),
            Op::Exact => Sort::Real,
            Op::Len => Sort::Int,
            _ if matches!(values[0].sort, Sort::Float(_)) => values[0].sort,
            Op::Div => Sort::Real,
            Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Abs | Op::Select | Op::Concat => {
                if values.iter().any(|arg| arg.sort == Sort::Real) {
                    Sort::Real
                } else {
                    values[0].sort
                }
            }
            _ => Sort::Int,
        };
        let reads = args.iter().fold(Reads::Nothing, |reads, arg| match (reads, arg.reads) {
            (Reads::Nothing, other) | (other, Reads::Nothing) => other,
            (a, b) if a == b => a,
            _ => Reads::Many,
        });
        let varies = |at: usize| args[at].reads != Reads::Nothing;
        let own = Features {
            bitwise: matches!(
                op,
                Op::BitAnd(_) | Op::BitOr(_) | Op::BitXor(_) | Op::Shl(_) | Op::Shr(_)
            ),
            wrapping: matches!(op, Op::Wrap(_) | Op::Quot | Op::Rem),
            nonlinear: match op {
                Op::Mul => varies(0) && varies(1),
                Op::Div | Op::Quot | Op::Rem => varies(1),
                _ => false,
            },
            ..Features::default()
        };
        let features = args.iter().fold(own, |all, arg| all.with(arg.features));
        let sizes = values.iter().map(|arg| arg.growth);
        let growth = match (sort, op) {
            (Sort::Bool | Sort::Float(_), _) | (_, Op::Fit(_) | Op::Wrap(_)) => 64,
            (_, Op::Rem) => args[1].growth,
            (_, Op::Mul | Op::Div | Op::Concat) => sizes.fold(0, u32::saturating_add),
            _ => sizes.max().unwrap_or(0),
        };
        let bounded = sort == Sort::Int && growth <= MAX_GROWTH;
        let bounds = bounded.then(|| bounds_of(op, values)).flatten().map(Box::new);
        let entries =
            (op == Op::Select).then(|| values[0].entries?.checked_add(values[1].entries?));
        Self { sort, reads, features, bounds, entries: entries.flatten(), growth }
    }
}

fn bounds_of(op: Op, args: &[&Facts]) -> Option<(IBig, IBig)> {
    if let Op::Fit(int) | Op::Wrap(int) | Op::BitAnd(int) | Op::BitOr(int) | Op::BitXor(int) = op {
        return Some((int.min().into(), int.max().into()));
    }
    let (low, high) = args[0].bounds.as_deref()?;
    let size = low.abs().max(high.abs());
    let with_zero = || (low.clone().min(IBig::ZERO), high.clone().max(IBig::ZERO));
    let second = || args[1].bounds.as_deref();
    Some(match op {
        Op::Neg => (-high, -low),
        Op::Abs => (IBig::ZERO, size),
        Op::Shr(_) => with_zero(),
        Op::Shl(int) => {
            (with_zero().0 << usize::from(int.bits), with_zero().1 << usize::from(int.bits))
        }
        Op::Quot if second().is_some_and(|(least, _)| *least >= IBig::ZERO) => with_zero(),
        Op::Quot => (-&size, size),
        Op::Rem => {
            let limit = second().map_or(size, |(least, most)| least.abs().max(most.abs()));
            (with_zero().0.max(-&limit), with_zero().1.min(limit))
        }
        _ => {
            let (least, most) = second()?;
            match op {
                Op::Add => (low + least, high + most),
                Op::Sub => (low - most, high - least),
                Op::Select => (low.min(least).clone(), high.max(most).clone()),
                Op::Mul => {
                    let corners = [low * least, low * most, high * least, high * most];
                    (corners.iter().min()?.clone(), corners.iter().max()?.clone())
                }
                _ => return None,
            }
        }
    })
}
