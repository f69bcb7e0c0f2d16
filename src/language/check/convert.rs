//! Conversions: implicit coercions, and casts with `as`.

use super::Checker;
use super::findings::every;
use super::term::{Form, Typed};
use super::types::{adopts, is_integer, is_numeric, is_unbounded, widens, wider};
use crate::diagnostic::Span;
use crate::language::model::{Arm, FloatType, Number, Op, Type, Value, show_number};

impl Checker<'_> {
    /// Converts `term` to `ty` implicitly: by widening, or by giving an untyped literal that type.
    pub(super) fn coerce(&mut self, term: Typed, ty: &Type) -> Option<Typed> {
        if let Some(division) = term.quotient.filter(|_| is_numeric(ty) && !is_integer(ty)) {
            self.findings.warn(
                division,
                "this divides whole numbers, so the fraction is dropped",
                "to keep it, write one side as `2.0` or `n as real`; to drop it, add `as int`",
            );
        }
        let quotient = term.quotient.filter(|_| is_integer(ty));
        let form = if widens(&term.ty, ty) {
            term.form
        } else if term.untyped && same_shape(&term.ty, ty) {
            self.adapt(term.form, ty, term.span)?
        } else {
            let message = format!("expected `{ty}`, found `{}`", term.ty);
            let help = self.help_for(&term, ty);
            return self.findings.fail(term.span, message, help);
        };
        Some(Typed { quotient, ..Typed::new(ty.clone(), form, term.span) })
    }

    fn adapt(&mut self, form: Form, ty: &Type, span: Span) -> Option<Form> {
        Some(match form {
            Form::Known(value) => {
                self.findings.spend(ty.size(), span);
                Form::Known(self.adapt_value(&value, ty, span)?)
            }
            Form::Choose(arms, otherwise) => crate::deep(|| {
                let arm = |Arm { test, then }| Some(Arm { test, then: self.coerce(then, ty)? });
                let arms = arms.into_iter().map(arm).collect::<Option<_>>()?;
                Some(Form::Choose(arms, self.coerce(*otherwise, ty)?.into()))
            })?,
            Form::Lookup(array, position) => {
                let Type::Array(_, length) = array.ty else { return None };
                let whole = Type::Array(ty.clone().into(), length);
                Form::Lookup(crate::deep(|| self.coerce(*array, &whole))?.into(), position)
            }
            typed => typed,
        })
    }

    fn adapt_value(&mut self, value: &Value, ty: &Type, span: Span) -> Option<Value> {
        match (value, ty) {
            (Value::Array(values), Type::Array(element, _)) => {
                let values = values.iter().map(|value| self.adapt_value(value, element, span));
                values.collect::<Option<_>>().map(Value::Array)
            }
            (Value::Number(number), _) => match fit(number, ty) {
                Ok(value) => Some(value),
                Err(help) => {
                    let shown = Some(show_number(number, 0)).filter(|shown| shown.len() <= 40);
                    let shown = shown.unwrap_or_else(|| "this number".to_owned());
                    self.findings.fail(span, format!("{shown} does not fit `{ty}`"), help)
                }
            },
            _ => Some(value.clone()),
        }
    }

    /// Help text that suggests how to convert `term` to `ty`.
    pub(super) fn help_for(&self, term: &Typed, ty: &Type) -> String {
        let text = self.findings.quote(term.span);
        let operand = if text.contains(' ') { format!("({text})") } else { text.clone() };
        match (&term.ty, ty) {
            (Type::Real | Type::Decimal(_), Type::Decimal(places)) => {
                format!("round it: `round({text}, {places})`")
            }
            (Type::Real | Type::Decimal(_), Type::Int) => {
                format!("write `round({text})` or `floor({text})`, or declare the target `real`")
            }
            (Type::Enum(declared), Type::Bool) if !declared.members.is_empty() => {
                format!("compare it: `{text} == {}`", declared.members[0])
            }
            (Type::String, Type::Bool) => format!("compare it: `{text} != \"\"`"),
            (from, Type::Bool) if is_numeric(from) => format!("compare it: `{operand} != 0`"),
            (from, to) if converts(from, to) => format!("convert it: `{operand} as {to}`"),
            (_, Type::Enum(declared)) => {
                let shown: Vec<&str> =
                    declared.members.iter().take(8).map(String::as_str).collect();
                let more = if declared.members.len() > shown.len() { ", …" } else { "" };
                format!("write one of its values, without quotes: {}{more}", shown.join(", "))
            }
            (_, Type::Bool) => "write a test, `true` or `false`".to_owned(),
            (_, Type::String) => "a string stands in double quotes".to_owned(),
            (Type::Array(..), to) if !matches!(to, Type::Array(..)) => {
                format!("pick an element: `{text}[0]`")
            }
            (_, Type::Date) => "write a date as in `2025-04-01`".to_owned(),
            (_, Type::Record(record)) if !ty.is_padded() => {
                format!("write `{}(…)`, with a value for each field", record.name)
            }
            _ => format!("write a value of type `{ty}` here"),
        }
    }

    /// The type that all of `terms` coerce to. `terms` must not be empty.
    pub(super) fn common_type<'t>(
        &mut self,
        terms: impl Iterator<Item = &'t Typed> + Clone,
    ) -> Option<Type> {
        let typed = terms.clone().filter(|term| !term.untyped);
        let mut ordered = typed.chain(terms.filter(|term| term.untyped));
        let first = ordered.next()?;
        let mut ty = first.ty.clone();
        for term in ordered {
            if let Some(both) = wider(&ty, &term.ty) {
                ty = both;
            } else if !(term.untyped && adopts(&term.ty, &ty)) {
                let message = format!("cannot mix `{ty}` and `{}`", term.ty);
                let help = self.help_for_mixing(first, term);
                return self.findings.fail(term.span, message, help);
            }
        }
        Some(ty)
    }

    /// Help text for operands of different types. Of two numbers, it converts the narrower.
    fn help_for_mixing(&self, typed: &Typed, other: &Typed) -> String {
        match (&typed.ty, &other.ty) {
            (Type::Date, _) | (_, Type::Date) => {
                "a date is written `2025-04-01`, and goes with an input of type `date`".to_owned()
            }
            (Type::Enum(_), Type::String) => self.help_for(other, &typed.ty),
            (Type::Bool, _) if other.untyped => "a `bool` is `true` or `false`".to_owned(),
            (a, Type::Decimal(_)) if converts(a, &Type::Real) && width(a) < width(&Type::Real) => {
                self.help_for(typed, &Type::Real)
            }
            (a, b) if converts(a, b) && width(a) <= width(b) => self.help_for(typed, b),
            (a, b) if converts(b, a) => self.help_for(other, a),
            _ => "values that are compared, joined or returned by one version need one type"
                .to_owned(),
        }
    }

    pub(super) fn coerce_all(&mut self, terms: Vec<Typed>, ty: &Type) -> Option<Vec<Typed>> {
        every(terms.into_iter().map(|term| self.coerce(term, ty)))
    }

    pub(super) fn cast(&mut self, term: Typed, ty: Type, span: Span) -> Option<Typed> {
        let from = term.ty.clone();
        if from == ty {
            return Some(Typed::new(ty, term.form, span));
        }
        if !converts(&from, &ty) {
            let help = self.help_for(&term, &ty);
            return self.findings.fail(span, format!("cannot convert `{from}` to `{ty}`"), help);
        }
        let mut term = term;
        if from == Type::Bool {
            let [one, zero] = [1, 0].map(|bit| Typed::known(Type::Int, Value::whole(bit), span));
            term = self.apply(Op::Select, vec![term, one, zero], Type::Int, span)?;
        }
        for op in conversion(&from, &ty) {
            term = self.apply(op, vec![term], ty.clone(), span)?;
        }
        Some(Typed::new(ty, term.form, span))
    }
}

/// Whether both are numbers, or arrays of numbers with the same lengths.
fn same_shape(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Array(a, length), Type::Array(b, other)) => length == other && same_shape(a, b),
        _ => is_numeric(a) && is_numeric(b),
    }
}

/// An untyped literal as a value of `ty`, or help text if it does not fit.
fn fit(number: &Number, ty: &Type) -> Result<Value, String> {
    match ty {
        Type::Float(float) => Some(float.nearest(number))
            .filter(|nearest| nearest.exact().is_some())
            .ok_or_else(|| "use a wider type, or `real`".to_owned()),
        _ if ty.step().is_some_and(|step| !(number / step).is_int()) => {
            Err("round it, or use a type with more places, such as `real`".to_owned())
        }
        Type::Sized(int) if !int.holds(number.numerator()) => {
            Err(format!("`{ty}` runs from {} to {}; `as {ty}` wraps", int.min(), int.max()))
        }
        _ => Ok(Value::Number(number.clone())),
    }
}

/// Ranks types by how much they can hold.
fn width(ty: &Type) -> u8 {
    match ty {
        Type::Sized(int) => int.bits,
        Type::Int => 65,
        Type::Float(FloatType::F32) => 66,
        Type::Float(FloatType::F64) => 67,
        Type::Real | Type::Decimal(_) => 68,
        _ => 0,
    }
}

fn converts(from: &Type, to: &Type) -> bool {
    match from {
        Type::Bool => is_numeric(to),
        Type::Enum(_) => is_integer(to),
        _ => is_numeric(from) && is_numeric(to),
    }
}

/// The primitive operations of a cast. A Boolean operand must already be 0 or 1.
fn conversion(from: &Type, to: &Type) -> Vec<Op> {
    let from_float = matches!(from, Type::Float(_));
    if let Type::Float(float) = to {
        return vec![Op::ToFloat(*float)];
    }
    let fractional = from_float || is_unbounded(from) && *from != Type::Int;
    let mut steps = Vec::from_iter(from_float.then_some(Op::Exact));
    steps.extend((fractional && is_integer(to)).then_some(Op::Trunc));
    steps.extend(match (from, to) {
        (_, Type::Decimal(places)) if fractional && !widens(from, to) => Some(Op::Round(*places)),
        (Type::Bool, _) => None,
        (Type::Sized(a), Type::Sized(b)) if b.min() <= a.min() && a.max() <= b.max() => None,
        (_, Type::Sized(int)) if from_float => Some(Op::Fit(*int)),
        (_, Type::Sized(int)) => Some(Op::Wrap(*int)),
        _ => None,
    });
    steps
}
