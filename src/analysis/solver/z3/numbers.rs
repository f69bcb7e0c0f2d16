//! Exact numbers as Z3's integers and reals.

use z3::ast::{Int, Real};

use super::translate::Ast;
use crate::language::model::{Number, Op};

pub(super) fn constant(number: &Number) -> Option<Ast> {
    if number.is_int() {
        number.to_string().parse().ok().map(Ast::Int)
    } else {
        real(number).map(Ast::Real)
    }
}

pub(super) fn real(number: &Number) -> Option<Real> {
    Real::from_rational_str(&number.numerator().to_string(), &number.denominator().to_string())
}

pub(super) fn as_int(ast: &Ast) -> Option<Int> {
    match ast {
        Ast::Int(int) => Some(int.clone()),
        Ast::Bits(bits) => Some(bits.to_int(true)),
        _ => None,
    }
}

pub(super) fn as_real(ast: &Ast) -> Option<Real> {
    match ast {
        Ast::Real(real) => Some(real.clone()),
        _ => Some(as_int(ast)?.to_real()),
    }
}

/// The operations that translate the same way for `Int` and `Real`.
macro_rules! shared {
    ($kind:ident, $op:expr, $args:expr, $values:expr, $zero:expr, $other:expr) => {
        Some(match ($op, &$args[0], &$values[..]) {
            (Op::Select, Ast::Bool(test), [a, b]) => Ast::$kind(test.ite(a, b)),
            (Op::Eq | Op::Identical, _, [a, b]) => Ast::Bool(a.eq(b)),
            (Op::Lt, _, [a, b]) => Ast::Bool(a.lt(b)),
            (Op::Le, _, [a, b]) => Ast::Bool(a.le(b)),
            (Op::Add, _, [a, b]) => Ast::$kind(a + b),
            (Op::Sub, _, [a, b]) => Ast::$kind(a - b),
            (Op::Mul, _, [a, b]) => Ast::$kind(a * b),
            (Op::Neg, _, [a]) => Ast::$kind(-a),
            (Op::Abs, _, [a]) => Ast::$kind(a.lt($zero).ite(&-a, a)),
            _ => $other?,
        })
    };
}

pub(super) fn apply(op: Op, args: &[Ast]) -> Option<Ast> {
    let values = &args[usize::from(op == Op::Select)..];
    match values.iter().map(as_int).collect::<Option<Vec<Int>>>().filter(|_| op != Op::Div) {
        Some(ints) => {
            shared!(Int, op, args, ints, Int::from_i64(0), on_ints(op, &ints).map(Ast::Int))
        }
        None => {
            let reals: Vec<Real> = values.iter().map(as_real).collect::<Option<_>>()?;
            shared!(Real, op, args, reals, Real::from_rational(0, 1), on_reals(op, &reals))
        }
    }
}

/// Z3's `div` and `mod` are Euclidean; ours truncate, so a remainder has the dividend's sign.
fn on_ints(op: Op, args: &[Int]) -> Option<Int> {
    let zero = Int::from_i64(0);
    Some(match (op, args) {
        (Op::Quot, [a, b]) => b.eq(&zero).ite(&zero, &a.ge(&zero).ite(&a.div(b), &-(-a).div(b))),
        (Op::Rem, [a, b]) => {
            b.eq(&zero).ite(&zero, &a.ge(&zero).ite(&a.modulo(b), &-(-a).modulo(b)))
        }
        (Op::Fit(int), [a]) => {
            (a.ge(Int::from_i128(int.min())) & a.le(Int::from_i128(int.max()))).ite(a, &zero)
        }
        (Op::Wrap(int), [a]) => {
            let least = Int::from_i128(int.min());
            (a - &least).modulo(Int::from_i128(1 << int.bits)) + least
        }
        _ => return None,
    })
}

fn on_reals(op: Op, args: &[Real]) -> Option<Ast> {
    let zero = Real::from_rational(0, 1);
    let toward_zero = |a: &Real| a.ge(&zero).ite(&a.to_int(), &-(-a).to_int());
    Some(match (op, args) {
        (Op::Div, [a, b]) => Ast::Real(b.eq(&zero).ite(&zero, &a.div(b))),
        (Op::Floor, [a]) => Ast::Int(a.to_int()),
        (Op::Trunc, [a]) => Ast::Int(toward_zero(a)),
        (Op::Round(_), [a]) => {
            let half = Real::from_rational(1, 2);
            Ast::Int(toward_zero(&a.ge(&zero).ite(&(a + &half), &(a - &half))))
        }
        _ => return None,
    })
}
