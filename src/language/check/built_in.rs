//! Checks calls of the built-in functions.

use super::Checker;
use super::term::Typed;
use super::types::{is_integer, is_numeric};
use crate::diagnostic::{Span, counted};
use crate::language::model::{Op, Type, Value};
use crate::language::syntax::{Expr, Name};

/// Each built-in function's name, its fewest and most arguments, and an example call.
pub(super) const BUILT_IN: &[(&str, usize, usize, &str)] = &[
    ("abs", 1, 1, "abs(x)"),
    ("min", 2, usize::MAX, "min(a, b)"),
    ("max", 2, usize::MAX, "max(a, b)"),
    ("floor", 1, 1, "floor(x)"),
    ("round", 1, 2, "round(x)` or `round(x, places)"),
    ("len", 1, 1, "len(text)"),
    ("starts_with", 2, 2, "starts_with(text, part)"),
    ("ends_with", 2, 2, "ends_with(text, part)"),
    ("contains", 2, 2, "contains(text, part)"),
    ("sum", 1, 1, "sum(list)"),
    ("date", 3, 3, "date(year, month, day)"),
    ("year", 1, 1, "year(date)"),
    ("month", 1, 1, "month(date)"),
    ("day", 1, 1, "day(date)"),
    ("weekday", 1, 1, "weekday(date)"),
    ("years", 2, 2, "years(from, to)"),
    ("months", 2, 2, "months(from, to)"),
    ("source", 2, 2, "source(\"a condition as the code has it\", test)"),
    ("uncounted", 1, 1, "uncounted(x)"),
];

impl<'a> Checker<'a> {
    pub(super) fn built_in(
        &mut self,
        name: &Name,
        args: &'a [Expr],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Typed> {
        let Some(&(called, least, most, usage)) = BUILT_IN.iter().find(|row| row.0 == name.text)
        else {
            self.check_args_only(args);
            let known = (self.unit.own.functions.names())
                .chain(self.declared.shared.functions.names())
                .chain(BUILT_IN.iter().map(|row| row.0));
            let help = "declare it with `fn`";
            return self.findings.unknown((&name.text, name.span), "function", known, help);
        };
        if !(least..=most).contains(&args.len()) {
            self.check_args_only(args);
            let message = format!("`{called}` cannot take {}", counted(args.len(), "argument"));
            return self.findings.fail(span, message, format!("write `{usage}`"));
        }
        match called {
            "abs" => self.numeric(Op::Abs, name, args, hint, span),
            "min" => self.numeric(Op::Min, name, args, hint, span),
            "max" => self.numeric(Op::Max, name, args, hint, span),
            "floor" | "round" => self.rounding(name, args, span),
            "len" => self.length(&args[0], span),
            "starts_with" => self.search(Op::StartsWith, args, span),
            "ends_with" => self.search(Op::EndsWith, args, span),
            "contains" => self.search(Op::Contains, args, span),
            "sum" => self.sum(&args[0], span),
            "date" | "year" | "month" | "day" | "weekday" | "years" | "months" => {
                self.calendar(called, args, span)
            }
            "uncounted" => self.expr(&args[0], hint),
            "source" => {
                self.expect(&args[0], Some(&Type::String))?;
                self.expect(&args[1], Some(&Type::Bool))
            }
            _ => self.findings.fail(span, format!("`{called}` is not built yet"), "do without it"),
        }
    }

    fn numeric(
        &mut self,
        op: Op,
        name: &Name,
        args: &'a [Expr],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Typed> {
        let terms = self.exprs_of_one_type(args, hint)?;
        let ty = self.common_type(terms.iter())?;
        if !ty.is_ordered() || op == Op::Abs && ty == Type::Date {
            return self.undefined(name.span, &ty);
        }
        let untyped = terms.iter().all(|term| term.untyped);
        let terms = self.coerce_all(terms, &ty)?;
        let quotient = terms.iter().find_map(|term| term.quotient);
        let result = if op == Op::Abs {
            self.arithmetic(op, terms, ty, span)?
        } else {
            let mut terms = terms.into_iter();
            let first = terms.next()?;
            terms
                .try_fold(first, |best, next| self.apply(op, vec![best, next], ty.clone(), span))?
        };
        Some(Typed { quotient, ..result }.untyped_if(untyped))
    }

    fn rounding(&mut self, name: &Name, args: &'a [Expr], span: Span) -> Option<Typed> {
        let term = self.expr(&args[0], None);
        let places = match args.get(1) {
            Some(places) => Some(self.places(places)?),
            None => None,
        };
        let term = term?;
        let op = if name.text == "floor" { Op::Floor } else { Op::Round(places.unwrap_or(0)) };
        let untyped = term.untyped && places.is_none();
        let (term, ty) = match &term.ty {
            Type::Float(_) if places.is_some() => {
                let help = "convert it first, as in `round(x as real, 2)`";
                return self.findings.fail(span, "a float cannot be rounded to places", help);
            }
            Type::Float(float) => (term.clone(), Type::Float(*float)),
            ty if !is_numeric(ty) => return self.undefined(name.span, ty),
            ty => {
                // Rounding an integer quotient suggests that a fraction was expected, so coerce to
                // `real`, which warns of the lost fraction.
                let exact = if is_integer(ty) && op == Op::Floor {
                    term
                } else {
                    self.coerce(Typed { ty: Type::Real, ..term }, &Type::Real)?
                };
                (exact, places.map_or(Type::Int, Type::Decimal))
            }
        };
        Some(self.apply(op, vec![term], ty, span)?.untyped_if(untyped))
    }

    fn length(&mut self, arg: &'a Expr, span: Span) -> Option<Typed> {
        let effects =
            |checker: &Self| (checker.unit.program.decisions.len(), checker.frame.cost.calls.len());
        let before = effects(self);
        let term = self.expr(arg, None)?;
        match term.ty {
            Type::Array(..) if effects(self) != before => self.findings.fail(
                arg.span,
                "`len` would not run the call or decision in this array",
                "give the array a name with `let` first",
            ),
            _ if term.ty.if_list().is_some() => self.head(term, span),
            Type::Array(_, length) => {
                Some(Typed::known(Type::Int, Value::whole(length), span).untyped_if(true))
            }
            _ => {
                let text = self.coerce(term, &Type::String)?;
                self.apply(Op::Len, vec![text], Type::Int, span)
            }
        }
    }

    fn search(&mut self, op: Op, args: &'a [Expr], span: Span) -> Option<Typed> {
        let [text, part] = [&args[0], &args[1]].map(|arg| self.expect(arg, Some(&Type::String)));
        self.apply(op, vec![text?, part?], Type::Bool, span)
    }
}
