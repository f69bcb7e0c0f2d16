//! Arithmetic on dates, and the built-in functions of the calendar.

use super::Checker;
use super::term::Typed;
use crate::diagnostic::Span;
use crate::language::model::{Op, Type, Value};
use crate::language::syntax::{Binary, Expr};

/// A count of days plus this is never negative, and is a multiple of 7 on a Monday.
const TO_MONDAY: i64 = 5 + 7 * 200_000;

impl<'a> Checker<'a> {
    /// `+` or `-` with a date on either side.
    pub(super) fn date_arithmetic(
        &mut self,
        (operator, sign): (Binary, Span),
        operands: [Typed; 2],
    ) -> Option<Typed> {
        let span = operands[0].span.to(operands[1].span);
        let op = if operator == Binary::Add { Op::Add } else { Op::Sub };
        match (op, &operands[0].ty, &operands[1].ty) {
            (Op::Sub, Type::Date, Type::Date) => self.apply(op, operands.into(), Type::Int, span),
            (_, Type::Date, Type::Int | Type::Sized(_))
            | (Op::Add, Type::Int | Type::Sized(_), _) => {
                let days = self.apply(op, operands.into(), Type::Int, span)?;
                self.apply(Op::FitDate, vec![days], Type::Date, span)
            }
            _ => self.undefined(sign, &Type::Date),
        }
    }

    pub(super) fn calendar(&mut self, called: &str, args: &'a [Expr], span: Span) -> Option<Typed> {
        if called == "date" {
            let parts = args.iter().map(|arg| {
                let part = self.expr(arg, None)?;
                self.integer(part, "a part of a date")
            });
            let parts = super::findings::every(parts)?;
            return self.apply(Op::Date, parts, Type::Date, span);
        }
        let dates =
            super::findings::every(args.iter().map(|arg| self.expect(arg, Some(&Type::Date))))?;
        let with = |checker: &mut Self, term, op, number: i64| {
            let number = Typed::known(Type::Int, Value::whole(number), span);
            checker.apply(op, vec![term, number], Type::Int, span)
        };
        // Whole years and months are counted by subtracting dates that are written as digits.
        let (factors, unit) = match called {
            "year" => ([1, 0, 0], 1),
            "month" => ([0, 1, 0], 1),
            "day" => ([0, 0, 1], 1),
            "years" => ([10_000, 100, 1], 10_000),
            "months" => ([1_200, 100, 1], 100),
            _ => {
                let steps = [(Op::Add, TO_MONDAY), (Op::Rem, 7), (Op::Add, 1)];
                let date = dates.into_iter().next()?;
                return steps.into_iter().try_fold(date, |term, (op, by)| with(self, term, op, by));
            }
        };
        let parts = dates
            .into_iter()
            .map(|it| self.apply(Op::Calendar(factors), vec![it], Type::Int, span));
        let mut parts: Vec<Typed> = parts.collect::<Option<_>>()?;
        if parts.len() == 1 {
            return parts.pop();
        }
        let difference = self.apply_in_order(Op::Sub, parts, true, Type::Int, span)?;
        with(self, difference, Op::Quot, unit)
    }
}
