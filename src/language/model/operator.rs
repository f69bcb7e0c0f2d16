//! The primitive operations, and what each means on values.
//!
//! Every operation is strict and total. Where [`Op::fault`] finds a fault the run ends, and the
//! value that [`Op::apply`] still gives is never seen. Sized integers are exact numbers: the
//! checker follows each of their operations with [`Op::Fit`] or [`Op::Wrap`].

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use dashu_int::IBig;

use super::{FloatType, IntType, Number, Value, power_of_ten};
use crate::calendar;

/// What ends a run without a result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    DivisionByZero,
    IndexOutOfRange,
    Overflow,
    ShiftOutOfRange,
    NotFinite,
    NoSuchDate,
    /// The use of an optional value that is not there.
    NoValue,
    /// An earlier release is given an input that its spec does not allow.
    Outside,
    LoopBound,
    /// An `unknown` statement, with its reason.
    Unknown(Arc<str>),
    /// Only the evaluator raises this: a formula that could reach such a value is refused instead.
    TooLarge,
    Assertion(Arc<str>),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DivisionByZero => "division by zero",
            Self::IndexOutOfRange => "index out of range",
            Self::Overflow => "overflow",
            Self::ShiftOutOfRange => "shift out of range",
            Self::NotFinite => "conversion of an infinity or a NaN",
            Self::NoSuchDate => "no such date",
            Self::NoValue => "use of a value that is `none`",
            Self::Outside => "outside this release's domain",
            Self::LoopBound => "loop past its bound",
            Self::TooLarge => "a value past the limit of a million bits",
            Self::Assertion(message) => message,
            Self::Unknown(reason) => return write!(f, "past the model, as {reason}"),
        })
    }
}

impl Fault {
    /// Whether it is a limit of the spec, past which the program's behaviour is not known.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::LoopBound | Self::Unknown(_) | Self::Outside)
    }
}

/// Operands are all exact numbers or all floats of one type, unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Not,
    /// `&` on Booleans.
    And,
    /// `|` on Booleans.
    Or,
    /// A Boolean, then the values for true and for false.
    Select,
    /// On any two values of one kind but arrays. `!=` is its negation.
    Eq,
    /// Like `Eq`, but a NaN is itself and the two zeros differ.
    Identical,
    /// `>` swaps the operands.
    Lt,
    Le,
    Add,
    Sub,
    Mul,
    /// Exact or floating division. Exact division by zero faults.
    Div,
    /// Whole-number division, toward zero.
    Quot,
    /// The remainder of `Quot`.
    Rem,
    /// As `Rem`, and faults where the quotient overflows.
    SignedRem(IntType),
    Neg,
    Abs,
    /// The second operand if it is less than the first, else the first.
    Min,
    /// The second operand if it is greater than the first, else the first.
    Max,
    /// On an exact number; a float stays a float.
    Floor,
    /// To this many places, halves away from zero. A float stays a float, and takes no places.
    Round(u8),
    /// Toward zero, on an exact number.
    Trunc,
    /// Faults unless the integer is within this type's range.
    Fit(IntType),
    Wrap(IntType),
    /// On two values of this type, in two's complement.
    BitAnd(IntType),
    BitOr(IntType),
    BitXor(IntType),
    /// Times a power of two, exactly. Faults unless the amount is in `0..bits`.
    Shl(IntType),
    /// Divides by a power of two, rounding down. Faults like `Shl`.
    Shr(IntType),
    /// From an exact number or the other float type.
    ToFloat(FloatType),
    /// From a float to its exact rational value. Faults on an infinity or a NaN.
    Exact,
    /// The number of characters in a string.
    Len,
    Concat,
    StartsWith,
    EndsWith,
    Contains,
    /// An array of the operands.
    Array,
    /// An array and a position.
    Index,
    /// An array, a position, and the value that the new array has there.
    Store,
    /// The value of an optional. Faults if it has none.
    Unwrap,
    /// A list and a position. Faults past the list's length.
    Item,
    /// A date from its year, month and day. Faults if there is none.
    Date,
    /// Faults unless the number of days is a date's.
    FitDate,
    /// The sum of a date's year, month and day, each times its factor.
    Calendar([u16; 3]),
    /// Rounds a fraction to a double. Only [`super::InDoubles`] uses it, so it has no formula.
    Double,
}

impl Op {
    pub fn fault(self, args: &[Value]) -> Option<Fault> {
        let found = |happens: bool, fault: Fault| happens.then_some(fault);
        match (self, args) {
            (
                Self::Div | Self::Quot | Self::Rem | Self::SignedRem(_),
                [_, Value::Number(divisor)],
            ) if divisor.is_zero() => Some(Fault::DivisionByZero),
            (Self::SignedRem(int), [a, b]) => {
                found(*a == Value::whole(int.min()) && *b == Value::whole(-1), Fault::Overflow)
            }
            (Self::Fit(int), [Value::Number(a)]) => {
                found(!int.holds(a.numerator()), Fault::Overflow)
            }
            (Self::Shl(int) | Self::Shr(int), [_, amount]) => {
                found(shift_amount(int, amount).is_none(), Fault::ShiftOutOfRange)
            }
            (Self::Exact, [a]) => found(!a.float().is_some_and(f64::is_finite), Fault::NotFinite),
            (Self::Index | Self::Store, [Value::Array(elements), position, ..]) => found(
                position.index().is_none_or(|position| position >= elements.len()),
                Fault::IndexOutOfRange,
            ),
            (Self::Unwrap, [Value::Array(parts)]) => found(!parts[0].is_true(), Fault::NoValue),
            (Self::Item, [Value::Array(list), position]) => found(
                position.index().is_none_or(|position| Some(position) >= list[0].index()),
                Fault::IndexOutOfRange,
            ),
            (Self::Date, _) => found(date_of(args).is_none(), Fault::NoSuchDate),
            (Self::FitDate, [days]) => found(parts_of(days).is_none(), Fault::NoSuchDate),
            _ => None,
        }
    }

    pub fn apply(self, args: &[Value]) -> Value {
        let order = || args[0].compare(&args[1]);
        match (self, args) {
            (Self::Not, [a]) => Value::Bool(!a.is_true()),
            (Self::And, _) => Value::Bool(args.iter().all(Value::is_true)),
            (Self::Or, _) => Value::Bool(args.iter().any(Value::is_true)),
            (Self::Select, [test, a, b]) => if test.is_true() { a } else { b }.clone(),
            (Self::Eq | Self::Lt | Self::Le, [a, b]) => Value::Bool(self.compares(a, b)),
            (Self::Identical, [a, b]) => Value::Bool(a == b),
            (Self::Min, [a, b]) => if order() == Some(Ordering::Greater) { b } else { a }.clone(),
            (Self::Max, [a, b]) => if order() == Some(Ordering::Less) { b } else { a }.clone(),
            (Self::Array, _) => Value::Array(args.into()),
            (Self::Index, [Value::Array(elements), position]) => {
                let found = position.index().and_then(|position| elements.get(position));
                found.unwrap_or(&elements[elements.len() - 1]).clone()
            }
            (Self::Store, [Value::Array(elements), position, value]) => {
                let position = position.index();
                let pick = |(at, old)| if position == Some(at) { value } else { old };
                Value::Array(elements.iter().enumerate().map(pick).cloned().collect())
            }
            (Self::Unwrap, [Value::Array(parts)]) => parts[1].clone(),
            (Self::Item, [Value::Array(list), position]) => {
                Self::Index.apply(&[list[1].clone(), position.clone()])
            }
            (Self::Date, _) => Value::whole(date_of(args).unwrap_or(0)),
            (Self::FitDate, [days]) => days.clone(),
            (Self::Double, [value]) => super::floats::nearest(value),
            (Self::Calendar(factors), [days]) => {
                let parts = parts_of(days).unwrap_or_default().into_iter().zip(factors);
                Value::whole(parts.map(|(part, factor)| part * i64::from(factor)).sum::<i64>())
            }
            (Self::ToFloat(float), [Value::Number(a)]) => float.nearest(a),
            (_, [Value::Number(a)]) => Value::Number(self.on_number(a)),
            (_, [Value::Number(a), Value::Number(b)]) => Value::Number(self.on_numbers(a, b)),
            (_, [Value::F32(a), Value::F32(b)]) => Value::F32(self.on_floats(*a, *b)),
            (_, [Value::F64(a), Value::F64(b)]) => Value::F64(self.on_floats(*a, *b)),
            (_, [Value::F32(a)]) => self.on_float(f64::from(*a), FloatType::F32),
            (_, [Value::F64(a)]) => self.on_float(*a, FloatType::F64),
            (Self::Len, [Value::String(a)]) => Value::whole(a.chars().count()),
            (Self::Concat, [Value::String(a), Value::String(b)]) => {
                Value::String([&**a, &**b].concat().into())
            }
            (Self::StartsWith, [Value::String(a), Value::String(b)]) => {
                Value::Bool(a.starts_with(&**b))
            }
            (Self::EndsWith, [Value::String(a), Value::String(b)]) => {
                Value::Bool(a.ends_with(&**b))
            }
            (Self::Contains, [Value::String(a), Value::String(b)]) => Value::Bool(a.contains(&**b)),
            _ => self.mistyped(),
        }
    }

    /// Applies `Eq`, `Lt` or `Le`.
    #[inline]
    pub fn compares(self, a: &Value, b: &Value) -> bool {
        a.compare(b).is_some_and(|order| self.accepts(order))
    }

    /// Whether `Eq`, `Lt` or `Le` holds for operands that compare as `order`.
    pub fn accepts(self, order: Ordering) -> bool {
        match order {
            Ordering::Less => self != Self::Eq,
            Ordering::Equal => self != Self::Lt,
            Ordering::Greater => false,
        }
    }

    fn on_number(self, a: &Number) -> Number {
        match self {
            Self::Neg => -a,
            Self::Abs => dashu_base::Abs::abs(a.clone()),
            Self::Floor => a.floor().into(),
            Self::Trunc => a.trunc().into(),
            Self::Round(places) => {
                let scale = power_of_ten(places.into());
                Number::from((a * &scale).round()) / scale
            }
            Self::Fit(int) if int.holds(a.numerator()) => a.clone(),
            Self::Fit(_) => Number::ZERO,
            Self::Wrap(int) => int.wrap(a.numerator()).into(),
            _ => self.mistyped(),
        }
    }

    fn on_numbers(self, a: &Number, b: &Number) -> Number {
        match self {
            Self::Div | Self::Quot | Self::Rem | Self::SignedRem(_) if b.is_zero() => Number::ZERO,
            Self::Div => a / b,
            _ if a.is_int() && b.is_int() => self.on_wholes(a.numerator(), b.numerator()).into(),
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            _ => self.mistyped(),
        }
    }

    fn on_wholes(self, a: &IBig, b: &IBig) -> IBig {
        let amount = |int| shift_amount(int, &Value::whole(b.clone())).unwrap_or(0);
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Quot => a / b,
            Self::Rem | Self::SignedRem(_) => a % b,
            Self::BitAnd(int) => int.wrap(&(a & b)),
            Self::BitOr(int) => int.wrap(&(a | b)),
            Self::BitXor(int) => int.wrap(&(a ^ b)),
            Self::Shl(int) => a << amount(int),
            Self::Shr(int) => a >> amount(int),
            _ => self.mistyped(),
        }
    }

    fn on_floats<F>(self, a: F, b: F) -> F
    where
        F: Add<Output = F> + Sub<Output = F> + Mul<Output = F> + Div<Output = F>,
    {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            _ => self.mistyped(),
        }
    }

    /// An `f32` widens to `f64` exactly and these operations are exact there, so there is no double
    /// rounding.
    fn on_float(self, a: f64, from: FloatType) -> Value {
        let (result, to) = match self {
            Self::Neg => (-a, from),
            Self::Abs => (a.abs(), from),
            Self::Floor => (a.floor(), from),
            Self::Round(_) => (a.round(), from),
            Self::ToFloat(to) => (a, to),
            Self::Exact => return Value::Number(Number::try_from(a).unwrap_or_default()),
            _ => self.mistyped(),
        };
        match to {
            FloatType::F32 => Value::F32(result as f32),
            FloatType::F64 => Value::F64(result),
        }
    }

    fn mistyped(self) -> ! {
        unreachable!("the checker gives {self:?} only operands of its types")
    }
}

fn date_of(parts: &[Value]) -> Option<i64> {
    calendar::days([parts[0].small_whole()?, parts[1].small_whole()?, parts[2].small_whole()?])
}

fn parts_of(days: &Value) -> Option<[i64; 3]> {
    calendar::parts(days.small_whole()?)
}

fn shift_amount(int: IntType, amount: &Value) -> Option<usize> {
    amount.index().filter(|&amount| amount < usize::from(int.bits))
}
