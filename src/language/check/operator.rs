//! The types of the operators, and the primitive operations that each becomes.

use super::Checker;
use super::term::Typed;
use super::types::{is_integer, is_numeric, places};
use crate::diagnostic::Span;
use crate::language::model::{IntType, Op, Type, Value};
use crate::language::syntax::Binary;

/// The largest shift of an untyped constant.
const MAX_SHIFT: usize = 1 << 16;

pub(super) fn is_shift(operator: Binary) -> bool {
    matches!(operator, Binary::Shl | Binary::Shr)
}

impl Checker<'_> {
    /// `hint` is the type that the result should have, where that is known.
    pub(super) fn binary(
        &mut self,
        (operator, sign): (Binary, Span),
        mut left: Typed,
        right: Typed,
        hint: Option<&Type>,
    ) -> Option<Typed> {
        let span = left.span.to(right.span);
        let known = left.value().is_some() && right.value().is_some();
        let awaits_type = left.untyped && (right.untyped || is_shift(operator));
        // Only constant results stay untyped, so otherwise apply the expected type now.
        if let Some(ty @ Type::Sized(_)) =
            hint.filter(|_| awaits_type && !known && left.ty == Type::Int)
        {
            left = self.coerce(left, ty)?;
        }
        if is_shift(operator) {
            return self.shift((operator, sign), left, right);
        }
        if matches!(operator, Binary::Add | Binary::Sub)
            && [&left.ty, &right.ty].contains(&&Type::Date)
        {
            return self.date_arithmetic((operator, sign), [left, right]);
        }
        let untyped = left.untyped && right.untyped;
        let mut quotient = left.quotient.or(right.quotient);
        let product_places = places(&left.ty).zip(places(&right.ty)).map(|(a, b)| a.checked_add(b));
        let ty = self.common_type([&left, &right].into_iter())?;
        let args = self.coerce_all(vec![left, right], &ty)?;
        if operator.compares() {
            return self.compare((operator, sign), args, &ty, span);
        }
        let (op, result) = match (operator, &ty) {
            (Binary::BitAnd | Binary::BitOr | Binary::BitXor, _) => {
                return self.bitwise((operator, sign), args, untyped, span);
            }
            (Binary::Add, Type::String) => (Op::Concat, ty),
            _ if !is_numeric(&ty) => return self.undefined(sign, &ty),
            (Binary::Add, _) => (Op::Add, ty),
            (Binary::Sub, _) => (Op::Sub, ty),
            (Binary::Mul, Type::Decimal(_)) => {
                (Op::Mul, product_places.flatten().map_or(Type::Real, Type::Decimal))
            }
            (Binary::Mul, _) => (Op::Mul, ty),
            (Binary::Div, Type::Int | Type::Sized(_)) => {
                let exact = args[0].number().zip(args[1].number());
                if !exact.is_some_and(|(a, b)| b.is_zero() || (a / b).is_int()) {
                    quotient = Some(span);
                }
                (Op::Quot, ty)
            }
            (Binary::Div, Type::Decimal(_)) => (Op::Div, Type::Real),
            (Binary::Div, _) => (Op::Div, ty),
            (Binary::Rem, Type::Sized(int)) if int.signed => (Op::SignedRem(*int), ty),
            (Binary::Rem, Type::Int | Type::Sized(_)) => (Op::Rem, ty),
            _ => return self.undefined(sign, &ty),
        };
        let quotient = quotient.filter(|_| is_integer(&result) && operator != Binary::Rem);
        let term = self.arithmetic(op, args, result, span)?;
        Some(Typed { quotient, ..term }.untyped_if(untyped))
    }

    /// Applies `op`. A sized result is then checked for overflow if signed, or wrapped if not.
    pub(super) fn arithmetic(
        &mut self,
        op: Op,
        args: Vec<Typed>,
        ty: Type,
        span: Span,
    ) -> Option<Typed> {
        let exact = self.apply(op, args, ty.clone(), span)?;
        let Type::Sized(int) = ty else { return Some(exact) };
        match op {
            Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Abs | Op::Quot | Op::Shl(_)
                if int.signed =>
            {
                self.apply(Op::Fit(int), vec![exact], ty, span)
            }
            Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Shl(_) => {
                self.apply(Op::Wrap(int), vec![exact], ty, span)
            }
            _ => Some(exact),
        }
    }

    fn compare(
        &mut self,
        (operator, sign): (Binary, Span),
        args: Vec<Typed>,
        ty: &Type,
        span: Span,
    ) -> Option<Typed> {
        let op = match operator {
            Binary::Eq | Binary::Ne if !ty.is_compound() => Op::Eq,
            Binary::Lt | Binary::Gt if ty.is_ordered() => Op::Lt,
            Binary::Le | Binary::Ge if ty.is_ordered() => Op::Le,
            _ => return self.undefined(sign, ty),
        };
        let swapped = matches!(operator, Binary::Gt | Binary::Ge);
        let test = self.apply_in_order(op, args, swapped, Type::Bool, span)?;
        if operator == Binary::Ne { self.negation(test, span) } else { Some(test) }
    }

    pub(super) fn negation(&mut self, test: Typed, span: Span) -> Option<Typed> {
        self.apply(Op::Not, vec![test], Type::Bool, span)
    }

    fn bitwise(
        &mut self,
        (operator, sign): (Binary, Span),
        args: Vec<Typed>,
        untyped: bool,
        span: Span,
    ) -> Option<Typed> {
        let ty = args[0].ty.clone();
        if let (true, Type::Int, Some(a), Some(b)) =
            (untyped, &ty, args[0].number(), args[1].number())
        {
            let bits = match operator {
                Binary::BitAnd => a.numerator() & b.numerator(),
                Binary::BitOr => a.numerator() | b.numerator(),
                _ => a.numerator() ^ b.numerator(),
            };
            return Some(self.folded(Value::whole(bits), ty, span)?.untyped_if(true));
        }
        let op = match (operator, &ty) {
            (Binary::BitAnd, Type::Bool) => Op::And,
            (Binary::BitOr, Type::Bool) => Op::Or,
            (_, Type::Bool) => return self.compare((Binary::Ne, sign), args, &ty, span),
            (Binary::BitAnd, Type::Sized(int)) => Op::BitAnd(*int),
            (Binary::BitOr, Type::Sized(int)) => Op::BitOr(*int),
            (_, Type::Sized(int)) => Op::BitXor(*int),
            _ => return self.undefined(sign, &ty),
        };
        self.apply(op, args, ty, span)
    }

    fn shift(
        &mut self,
        (operator, sign): (Binary, Span),
        left: Typed,
        right: Typed,
    ) -> Option<Typed> {
        let span = left.span.to(right.span);
        let amount = self.integer(right, "a shift's amount")?;
        if let Type::Sized(int) = left.ty {
            let op = if operator == Binary::Shl { Op::Shl(int) } else { Op::Shr(int) };
            return self.arithmetic(op, vec![left, amount], Type::Sized(int), span);
        }
        let (true, Type::Int, Some(number), Some(by)) =
            (left.untyped, &left.ty, left.number(), amount.value())
        else {
            return self.undefined(sign, &left.ty);
        };
        let Some(by) = by.index().filter(|&by| by <= MAX_SHIFT) else {
            let help = "shift by 0 to 65,536 places";
            return self.findings.fail(amount.span, "this shift is out of range", help);
        };
        let number = number.numerator();
        let shifted = if operator == Binary::Shl { number << by } else { number >> by };
        Some(self.folded(Value::whole(shifted), Type::Int, span)?.untyped_if(true))
    }

    pub(super) fn integer(&mut self, term: Typed, what: &str) -> Option<Typed> {
        if is_integer(&term.ty) {
            return Some(term);
        }
        let message = format!("{what} must be a whole number, but this is `{}`", term.ty);
        let text = self.findings.quote(term.span);
        let help = match term.ty {
            Type::Real | Type::Decimal(_) => format!("write `floor({text})`"),
            _ => self.help_for(&term, &Type::Int),
        };
        self.findings.fail(term.span, message, help)
    }

    pub(super) fn negate(&mut self, term: Typed, hint: Option<&Type>, span: Span) -> Option<Typed> {
        if !is_numeric(&term.ty) {
            return self.undefined(Span { end: span.start + 1, ..span }, &term.ty);
        }
        // An exact zero has no sign, so `-0.0` has to be a float before it is negated.
        let signed_zero = term.ty != Type::Int && term.number().is_some_and(|n| n.is_zero());
        let term = match hint {
            Some(ty @ Type::Float(_)) if term.untyped && signed_zero => self.coerce(term, ty)?,
            Some(ty @ Type::Sized(IntType { signed: true, .. }))
                if term.untyped && term.value().is_none() =>
            {
                self.coerce(term, ty)?
            }
            _ => term,
        };
        let (ty, untyped, quotient) = (term.ty.clone(), term.untyped, term.quotient);
        Some(
            Typed { quotient, ..self.arithmetic(Op::Neg, vec![term], ty, span)? }
                .untyped_if(untyped),
        )
    }

    /// `!`, on a Boolean or on the bits of a sized integer.
    pub(super) fn invert(&mut self, term: Typed, hint: Option<&Type>, span: Span) -> Option<Typed> {
        let term = match hint {
            Some(ty @ Type::Sized(_)) if term.untyped => self.coerce(term, ty)?,
            _ => term,
        };
        match term.ty {
            Type::Sized(int) => {
                let ones = Value::whole(if int.signed { -1 } else { int.max() });
                let ones = Typed::known(Type::Sized(int), ones, span);
                self.apply(Op::BitXor(int), vec![term, ones], Type::Sized(int), span)
            }
            Type::Int if term.untyped => {
                let help = "give the number a sized type, as in `!(15 as u8)`";
                self.findings.fail(span, "`!` cannot tell how many bits to invert", help)
            }
            ref ty if is_numeric(ty) => {
                let help = "to negate a comparison, write `!(a > b)`; to test for zero, `x == 0`";
                self.findings.fail(span, format!("`!` does not work on `{ty}`"), help)
            }
            _ => {
                let test = self.coerce(term, &Type::Bool)?;
                self.negation(test, span)
            }
        }
    }

    /// Reports that the operator at `sign` is not defined for `ty`.
    pub(super) fn undefined<T>(&mut self, sign: Span, ty: &Type) -> Option<T> {
        let symbol = self.findings.quote(sign);
        let help = match ty {
            Type::Enum(_) => "an enum has `==`, `!=` and `in {…}`; `as int` gives its position",
            Type::String => "a string has `==`, `!=`, `+`, `in {…}` and functions such as `len`",
            Type::Bool => "join tests with `&&` or `||`; `as int` gives 0 or 1",
            Type::Date => "add or subtract whole days, or subtract two dates",
            _ if ty.if_optional().is_some() => "write it out, as in `x = x + 1`",
            _ if ty.element() != ty => "pick an element, as in `table[0]`",
            Type::Record(_) => "pick a field, as in `point.x`",
            _ if symbol.starts_with('%') => "it needs whole numbers; `floor` or `as int` gives one",
            _ => "bit operations need a sized integer; convert with `as`, as in `x as u32`",
        };
        self.findings.fail(sign, format!("`{symbol}` does not work on `{ty}`"), help)
    }
}
