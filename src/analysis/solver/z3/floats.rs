//! IEEE 754 numbers, rounded to nearest.

use z3::Sort;
use z3::ast::{Ast as _, BV, Float, Real, RoundingMode};

use super::numbers::as_real;
use super::translate::Ast;
use crate::language::model::{FloatType, Op};

/// Wide enough for the integer part of any float that fits a sized type.
const WHOLE_PART_BITS: u32 = 67;

fn sort(float: FloatType) -> Sort {
    match float {
        FloatType::F32 => Sort::float32(),
        FloatType::F64 => Sort::double(),
    }
}

pub(super) fn variable(name: u32, float: FloatType) -> Float {
    match float {
        FloatType::F32 => Float::new_const_float32(name),
        FloatType::F64 => Float::new_const_double(name),
    }
}

pub(super) fn constant(value: f64, float: FloatType) -> Float {
    match float {
        _ if value.is_nan() => Float::nan(&sort(float)),
        FloatType::F32 => Float::from_f32(value as f32),
        FloatType::F64 => Float::from_f64(value),
    }
}

pub(super) fn convert(from: &Ast, to: FloatType) -> Option<Float> {
    let (mode, to) = (RoundingMode::round_nearest_ties_to_even(), sort(to));
    let real;
    let (make, source): (unsafe extern "C" fn(_, _, _, _) -> _, _) = match from {
        Ast::Float(float) => return Some(float.to_fp_with_rounding_mode(&mode, &to)),
        Ast::Bits(bits) => (z3_sys::Z3_mk_fpa_to_fp_signed, bits.get_z3_ast()),
        _ => {
            real = as_real(from)?;
            (z3_sys::Z3_mk_fpa_to_fp_real, real.get_z3_ast())
        }
    };
    let context = mode.get_ctx();
    // SAFETY: every argument belongs to this thread's context, and lives until the call returns.
    unsafe {
        make(context.get_z3_context(), mode.get_z3_ast(), source, to.get_z3_sort())
            .map(|ast| Float::wrap(context, ast))
    }
}

/// The float truncated toward zero, as a bit-vector. It is zero for a NaN or a magnitude of at
/// least 2^65, which is sound because the caller applies `Fit`, and that gives zero out of range.
pub(super) fn whole_part(float: &Float) -> Ast {
    let limit = Float::from_f64(2f64.powi(65));
    let limit =
        limit.to_fp_with_rounding_mode(&RoundingMode::round_towards_zero(), &float.get_sort());
    let whole =
        float.to_sbv_with_rounding_mode(&RoundingMode::round_towards_zero(), WHOLE_PART_BITS);
    Ast::Bits(float.unary_abs().lt(limit).ite(&whole, &BV::from_u64(0, WHOLE_PART_BITS)))
}

pub(super) fn apply(op: Op, args: &[Ast]) -> Option<Ast> {
    let nearest = RoundingMode::round_nearest_ties_to_even();
    Some(match (op, args) {
        (Op::Select, [Ast::Bool(test), Ast::Float(a), Ast::Float(b)]) => Ast::Float(test.ite(a, b)),
        (Op::Exact, [Ast::Float(a)]) => {
            Ast::Real((a.is_nan() | a.is_infinite()).ite(&Real::from_rational(0, 1), &a.to_real()))
        }
        (_, [Ast::Float(a)]) => Ast::Float(match op {
            Op::Neg => a.unary_neg(),
            Op::Abs => a.unary_abs(),
            Op::Floor => {
                a.round_to_integral_with_rounding_mode(&RoundingMode::round_towards_negative())
            }
            Op::Round(_) => {
                a.round_to_integral_with_rounding_mode(&RoundingMode::round_nearest_ties_to_away())
            }
            _ => return None,
        }),
        (_, [Ast::Float(a), Ast::Float(b)]) => match op {
            Op::Eq => Ast::Bool(a.eq_fpa(b)),
            Op::Identical => Ast::Bool(a.eq(b)),
            Op::Lt => Ast::Bool(a.lt(b)),
            Op::Le => Ast::Bool(a.le(b)),
            Op::Add => Ast::Float(nearest.add(a, b)),
            Op::Sub => Ast::Float(nearest.sub(a, b)),
            Op::Mul => Ast::Float(nearest.mul(a, b)),
            Op::Div => Ast::Float(nearest.div(a, b)),
            _ => return None,
        },
        _ => return None,
    })
}
