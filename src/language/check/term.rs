//! Typed expressions that are not yet emitted into a program, and constant folding.

use super::Checker;
use super::unit::Context;
use crate::diagnostic::Span;
use crate::language::model::{Arm, Expr, ExprId, Lvalue, Number, Op, Type, Value, decimal_places};

/// The most bits in a constant's numerator or denominator, and bytes in a constant string.
const MAX_CONSTANT_SIZE: usize = 1 << 16;

#[derive(Clone)]
pub(super) struct Typed {
    pub ty: Type,
    pub form: Form,
    pub span: Span,
    /// Whether it consists of untyped literals, and so can still take another numeric type.
    pub untyped: bool,
    /// An integer division that produced it, kept to warn if the result is used as a real.
    pub quotient: Option<Span>,
}

#[derive(Clone)]
pub(super) enum Form {
    Known(Value),
    Read(Lvalue),
    /// An input that is an array or a record, by the position of its first scalar.
    Inputs(usize),
    Code(ExprId),
    /// A `?:`, not yet emitted so that untyped literals in its arms can still take a type.
    Choose(Vec<Arm<Typed>>, Box<Typed>),
    /// An array and an index, not yet emitted so that untyped elements can still take a type.
    Lookup(Box<Typed>, ExprId),
}

impl Typed {
    pub fn new(ty: Type, form: Form, span: Span) -> Self {
        Self { ty, form, span, untyped: false, quotient: None }
    }

    pub fn known(ty: Type, value: Value, span: Span) -> Self {
        Self::new(ty, Form::Known(value), span)
    }

    /// An input, or a part of one, whose scalars start at the global `first`.
    pub fn of_inputs(ty: Type, first: usize, span: Span) -> Self {
        let form =
            if ty.is_compound() { Form::Inputs(first) } else { Form::Read(Lvalue::Global(first)) };
        Self::new(ty, form, span)
    }

    /// An untyped literal. Its default type is `int` if `whole`, else the narrowest that holds it.
    pub fn literal(number: Number, whole: bool, span: Span) -> Self {
        let ty = if whole { Type::Int } else { narrowest_fraction(&number) };
        Self { untyped: true, ..Self::known(ty, Value::Number(number), span) }
    }

    pub fn value(&self) -> Option<&Value> {
        match &self.form {
            Form::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<&Number> {
        match &self.form {
            Form::Known(Value::Number(number)) => Some(number),
            _ => None,
        }
    }

    /// The extra work to charge for a very large constant: quadratic in its size, and 0 for most.
    pub fn bulk(&self) -> usize {
        self.value().map_or(0, |value| (value.size() / 256).min(256).pow(2) / 4)
    }

    /// Marks an operation's result as untyped, if it is a constant and its operands were untyped.
    pub fn untyped_if(self, operands_untyped: bool) -> Self {
        match self.form {
            Form::Known(Value::Number(number)) if operands_untyped => Self {
                quotient: self.quotient,
                ..Self::literal(number, self.ty == Type::Int, self.span)
            },
            Form::Known(Value::Array(_)) => Self { untyped: operands_untyped, ..self },
            _ => self,
        }
    }
}

fn narrowest_fraction(number: &Number) -> Type {
    let places = decimal_places(number).and_then(|places| u8::try_from(places).ok());
    places.map_or(Type::Real, Type::Decimal)
}

impl Checker<'_> {
    pub(super) fn emit(&mut self, term: Typed) -> ExprId {
        if let Form::Code(id) = term.form {
            return id;
        }
        let expr = self.node(term);
        self.push(expr)
    }

    /// Emits the operands of `term`, and returns its root node without adding that to the program.
    pub(super) fn node(&mut self, term: Typed) -> Expr {
        match term.form {
            Form::Known(value) => Expr::Const(value),
            Form::Read(place) => Expr::Read(place),
            Form::Inputs(first) if term.ty.is_padded() => {
                self.findings.spend(term.ty.size(), term.span);
                self.padded(&term.ty, first, term.span).unwrap_or(Expr::Const(term.ty.zero()))
            }
            Form::Inputs(mut first) => {
                self.findings.spend(term.ty.size(), term.span);
                let part = |ty: &Type| {
                    first += ty.size();
                    crate::deep(|| {
                        self.emit(Typed::of_inputs(ty.clone(), first - ty.size(), term.span))
                    })
                };
                Expr::Apply {
                    op: Op::Array,
                    args: term.ty.parts().map(part).collect(),
                    swapped: false,
                    span: term.span,
                }
            }
            Form::Code(id) => self.unit.program.exprs[id].clone(),
            Form::Choose(arms, otherwise) => crate::deep(|| {
                let arm = |Arm { test, then }| Arm { test, then: self.emit(then) };
                let arms = arms.into_iter().map(arm).collect();
                Expr::Choose { arms, otherwise: self.emit(*otherwise) }
            }),
            Form::Lookup(array, position) => {
                self.frame.charge(array.ty.size());
                let args = vec![crate::deep(|| self.emit(*array)), position];
                Expr::Apply { op: Op::Index, args, swapped: false, span: term.span }
            }
        }
    }

    pub(super) fn code(&mut self, expr: Expr, ty: Type, span: Span) -> Typed {
        Typed::new(ty, Form::Code(self.push(expr)), span)
    }

    pub(super) fn apply(
        &mut self,
        op: Op,
        args: Vec<Typed>,
        ty: Type,
        span: Span,
    ) -> Option<Typed> {
        self.apply_in_order(op, args, false, ty, span)
    }

    /// Folds the operation if its operands are constants. One that faults is an error in a
    /// constant, and elsewhere is left to fault at run time.
    pub(super) fn apply_in_order(
        &mut self,
        op: Op,
        args: Vec<Typed>,
        swapped: bool,
        ty: Type,
        span: Span,
    ) -> Option<Typed> {
        let known: Option<Vec<Value>> = args.iter().map(|arg| arg.value().cloned()).collect();
        if let Some(mut values) = known {
            if swapped {
                values.reverse();
            }
            match op.fault(&values) {
                None => return self.folded(op.apply(&values), ty, span),
                Some(fault) if self.frame.context == Context::Constant => {
                    let message = format!("{fault} in a constant");
                    return self.findings.fail(span, message, "change it so that it has a value");
                }
                Some(_) => {}
            }
        }
        if op == Op::Store || op == Op::Index && args[1].value().is_none() {
            self.frame.charge(args[0].ty.size());
        }
        let args = args.into_iter().map(|arg| self.emit(arg)).collect();
        Some(self.code(Expr::Apply { op, args, swapped, span }, ty, span))
    }

    pub(super) fn folded(&mut self, value: Value, ty: Type, span: Span) -> Option<Typed> {
        if value.size() > MAX_CONSTANT_SIZE {
            let help = "the limit is 65,536 bits for a number, and as many bytes for a string";
            return self.findings.fail(span, "this constant is too large to work with", help);
        }
        let term = Typed::known(ty, value, span);
        self.findings.spend(term.bulk(), span);
        Some(term)
    }
}
