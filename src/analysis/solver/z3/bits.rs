//! Bounded whole numbers as signed bit-vectors.

use dashu_base::{BitTest, RemEuclid};
use dashu_int::IBig;
use z3::ast::BV;

use super::translate::Ast;
use crate::language::model::{IntType, Op};

pub(super) fn constant(whole: &IBig) -> Option<BV> {
    let width = whole.bit_len() + 1;
    BV::from_str(width as u32, &whole.rem_euclid(IBig::ONE << width).to_string())
}

/// Sign-extends or truncates to `width` bits.
fn resized(ast: &Ast, width: u32) -> Option<BV> {
    match ast {
        Ast::Bits(bits) if bits.get_size() <= width => Some(bits.sign_ext(width - bits.get_size())),
        Ast::Bits(bits) => Some(bits.extract(width - 1, 0)),
        Ast::Int(int) => Some(BV::from_int(int, width)),
        _ => None,
    }
}

/// Converts a value of `int`'s own width to our signed form: an unsigned type gains a zero bit.
fn of_type(int: IntType, bits: &BV) -> Ast {
    Ast::Bits(bits.zero_ext((!int.signed).into()))
}

/// `width` is that of the result. Truncating the operands of a sum or product to it is sound: the
/// arithmetic is exact modulo 2^width, and the result is known to fit.
pub(super) fn apply(op: Op, args: &[Ast], width: Option<u32>) -> Option<Ast> {
    let values = &args[usize::from(op == Op::Select)..];
    let size = |ast: &Ast| if let Ast::Bits(bits) = ast { bits.get_size() } else { 0 };
    let widest = values.iter().map(size).max()?;
    let common = match op {
        Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Select => width?,
        Op::Quot | Op::Rem | Op::Abs => widest + 1,
        Op::Fit(int) => widest.max(u32::from(int.bits) + 1),
        Op::Wrap(int) => int.bits.into(),
        _ => widest,
    };
    let operands: Vec<BV> =
        values.iter().map(|value| resized(value, common)).collect::<Option<_>>()?;
    let zero = BV::from_u64(0, common);
    Some(Ast::Bits(match (op, &args[0], &operands[..]) {
        (Op::Eq | Op::Identical, _, [a, b]) => return Some(Ast::Bool(a.eq(b))),
        (Op::Lt, _, [a, b]) => return Some(Ast::Bool(a.bvslt(b))),
        (Op::Le, _, [a, b]) => return Some(Ast::Bool(a.bvsle(b))),
        (Op::Wrap(int), _, [a]) => return Some(of_type(int, a)),
        (Op::Fit(int), _, [a]) => {
            let low = a.extract(u32::from(int.bits) - 1, 0);
            let fits = resized(&of_type(int, &low), common)?.eq(a);
            return Some(of_type(int, &fits.ite(&low, &BV::from_u64(0, int.bits.into()))));
        }
        (Op::Select, Ast::Bool(test), [a, b]) => test.ite(a, b),
        (Op::Add, _, [a, b]) => a.bvadd(b),
        (Op::Sub, _, [a, b]) => a.bvsub(b),
        (Op::Mul, _, [a, b]) => a.bvmul(b),
        (Op::Neg, _, [a]) => a.bvneg(),
        (Op::Abs, _, [a]) => a.bvslt(&zero).ite(&a.bvneg(), a),
        (Op::Quot, _, [a, b]) => b.eq(&zero).ite(&zero, &a.bvsdiv(b)),
        (Op::Rem, _, [a, b]) => b.eq(&zero).ite(&zero, &a.bvsrem(b)),
        _ => return None,
    }))
}

pub(super) fn bitwise(op: Op, args: &[Ast]) -> Option<Ast> {
    let at = |width: u32| resized(&args[0], width).zip(resized(&args[1], width));
    let logic = |int: IntType, combine: fn(&BV, BV) -> BV| {
        at(int.bits.into()).map(|(a, b)| of_type(int, &combine(&a, b)))
    };
    match op {
        Op::BitAnd(int) => logic(int, BV::bvand),
        Op::BitOr(int) => logic(int, BV::bvor),
        Op::BitXor(int) => logic(int, BV::bvxor),
        Op::Shl(int) | Op::Shr(int) => {
            // Overflow does not wrap in the formulas, so an operand can be wider than its type.
            let size = |ast: &Ast| if let Ast::Bits(bits) = ast { bits.get_size() } else { 128 };
            let room = if op == Op::Shl(int) { u32::from(int.bits) } else { 0 };
            let width = (size(&args[0]) + room).max(size(&args[1])).max(8);
            let (a, amount) = at(width)?;
            let in_range = amount.bvult(BV::from_u64(int.bits.into(), width));
            let shifted = if op == Op::Shl(int) { a.bvshl(&amount) } else { a.bvashr(&amount) };
            Some(Ast::Bits(in_range.ite(&shifted, &a)))
        }
        _ => None,
    }
}
