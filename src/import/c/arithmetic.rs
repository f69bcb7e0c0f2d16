//! C's operators on numbers. Constants are folded only where C defines the result.

use tree_sitter::Node;

use super::lowering::Lowering;
use super::types::Scalar;
use super::value::{Known, Rank, Value, wrap};
use crate::diagnostic::Result;
use crate::language::model::IntType;

impl<'t> Lowering<'t, '_> {
    pub(super) fn promoted(&self, value: Value) -> Value {
        let ty = self.machine.promoted(value.ty);
        value.converted(ty)
    }

    pub(super) fn unary(&self, node: Node, sign: &str, operand: Value) -> Result<Value> {
        if sign == "!" {
            return Ok(negation(operand));
        }
        let operand = self.promoted(operand);
        let (known, ty) = (operand.known, operand.ty);
        Ok(match (sign, known, ty) {
            ("+", ..) => operand,
            ("~", _, Scalar::Float(_)) => return self.invalid(node, "`~` needs an integer"),
            ("~", Some(Known::Whole(whole)), Scalar::Int(int)) => {
                Value::whole(wrap(!whole, int), int)
            }
            ("~", ..) => Value::new(format!("!{}", operand.at(Rank::Prefix)), Rank::Prefix, ty),
            (_, Some(Known::Float(size)), Scalar::Float(float)) => Value::float(-size, float),
            (_, Some(Known::Whole(whole)), Scalar::Int(int))
                if !int.signed || whole != int.min() =>
            {
                let negative = Value::whole(wrap(-whole, int), int);
                match int.signed && operand.is_loose && operand.rank == Rank::Atom {
                    true => {
                        Value { text: format!("-{}", operand.text), rank: Rank::Prefix, ..negative }
                    }
                    false => negative,
                }
            }
            _ => Value::new(format!("-{}", operand.anchored().at(Rank::Atom)), Rank::Prefix, ty),
        })
    }

    pub(super) fn binary(
        &mut self,
        node: Node<'t>,
        sign: &str,
        a: Value,
        b: Value,
    ) -> Result<Value> {
        let common = self.machine.common(a.ty, b.ty);
        let rank = match sign {
            "+" | "-" => Rank::Sum,
            "*" | "/" | "%" => Rank::Product,
            "&" | "|" | "^" | "<<" | ">>" => Rank::Bits,
            _ => return Ok(comparison(sign, a.converted(common), b.converted(common))),
        };
        if matches!(common, Scalar::Float(_)) && (rank == Rank::Bits || sign == "%") {
            return self.invalid(node, &format!("`{sign}` needs integers"));
        }
        let is_shift = matches!(sign, "<<" | ">>");
        let (mut a, b) = match is_shift {
            true => (self.promoted(a), self.promoted(b)),
            false => (a.converted(common), b.converted(common)),
        };
        if let (Some(x), Some(y), Scalar::Int(int)) = (a.as_whole(), b.as_whole(), a.ty)
            && let Some(exact) = fold(sign, x, y, int)
        {
            let folded = Value::whole(wrap(exact, int), int);
            let text = joined(&a, sign, &b, rank);
            // The spec computes exactly, so the names can stay if nothing wrapped.
            let is_same = a.is_loose && b.is_loose && wrap(exact, int) == exact;
            return Ok(if is_same { Value { text, rank, ..folded } } else { folded });
        }
        if sign == "<<" && !a.cannot_be_negative() {
            let ty = a.ty;
            let body = ["assert value >= 0, \"left shift of a negative number\"", "return value"];
            let guard = self.guard(node, "shiftable", &format!("(value: {ty}) -> {ty}"), &body);
            a = Value::new(format!("{guard}({})", a.text), Rank::Atom, ty);
        }
        if is_shift || b.is_loose {
            a = a.anchored();
        }
        Ok(Value::new(joined(&a, sign, &b, rank), rank, a.ty))
    }
}

/// Operands of bit operators get parentheses, since the spec ranks those otherwise than C does.
fn joined(a: &Value, sign: &str, b: &Value, rank: Rank) -> String {
    let (left, right) = match rank {
        Rank::Sum => (Rank::Sum, Rank::Product),
        Rank::Product => (Rank::Product, Rank::Cast),
        Rank::Comparison => (Rank::Sum, Rank::Sum),
        _ => (Rank::Cast, Rank::Cast),
    };
    format!("{} {sign} {}", a.at(left), b.at(right))
}

/// The exact result, unless C leaves it undefined.
fn fold(sign: &str, a: i128, b: i128, int: IntType) -> Option<i128> {
    let amount = u8::try_from(b).ok().filter(|&amount| amount < int.bits);
    let exact = match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a.checked_mul(b)?,
        "/" => a.checked_div(b)?,
        "%" => a.checked_rem(b).filter(|_| a / b <= int.max())?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => Some(a << amount?).filter(|_| a >= 0)?,
        _ => a >> amount?,
    };
    (!int.signed || wrap(exact, int) == exact).then_some(exact)
}

fn negation(operand: Value) -> Value {
    let narrow = operand.narrowest();
    if narrow.ty != Scalar::Bool {
        return operand.against_zero("==");
    }
    Value {
        known: narrow.as_whole().map(|whole| Known::Whole(1 - whole)),
        is_chain: narrow.is_chain,
        ..Value::new(format!("!{}", narrow.at(Rank::Prefix)), Rank::Prefix, Scalar::Bool)
    }
}

/// Both are of one type.
fn comparison(sign: &str, a: Value, b: Value) -> Value {
    let known = a.as_whole().zip(b.as_whole()).map(|(a, b)| match sign {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        _ => a >= b,
    });
    // Widening changes no order, so it is left out where both sides can do without.
    let serves = |narrow: &Value, other: &Value| match (narrow.ty, other.as_whole()) {
        (Scalar::Int(int), Some(whole)) if other.is_loose => wrap(whole, int) == whole,
        (Scalar::Int(_), _) => narrow.ty == other.ty,
        _ => false,
    };
    let (x, y) = (a.narrowest(), b.narrowest());
    let text = if serves(x, y) || serves(y, x) {
        joined(x, sign, y, Rank::Comparison)
    } else if b.is_loose {
        joined(&a.anchored(), sign, &b, Rank::Comparison)
    } else {
        joined(&a, sign, &b, Rank::Comparison)
    };
    let known = known.map(|truth| Known::Whole(truth.into()));
    Value { known, ..Value::new(text, Rank::Comparison, Scalar::Bool) }
}
