//! Checks `in`, and the patterns of a `match`.

use super::Checker;
use super::findings::every;
use super::term::Typed;
use crate::diagnostic::Span;
use crate::language::model::{self, Op, Type, Value};
use crate::language::syntax::Member;

impl<'a> Checker<'a> {
    /// `subject in members`, where the subject is `None` after an error.
    pub(super) fn among(
        &mut self,
        subject: Option<Typed>,
        members: &'a [Member],
        span: Span,
    ) -> Option<Typed> {
        let hint = subject.as_ref().map(|subject| &subject.ty);
        let bounds = every(members.iter().map(|member| self.bounds(member, hint)))?;
        let subject = subject?;
        let all = bounds.iter().flatten().map(|bound| &bound.term);
        let ty = self.common_type(std::iter::once(&subject).chain(all))?;
        let range = members.iter().find(|member| matches!(member, Member::Range { .. }));
        if let Some(range) = range.filter(|_| !ty.is_ordered()) {
            let message = format!("a range needs numbers, and this is `{ty}`");
            return self.findings.fail(range.span(), message, "list the values one by one");
        }
        if ty.is_compound() {
            let help = "pick a part, as in `table[0]` or `point.x`";
            return self.findings.fail(subject.span, "arrays and records cannot be compared", help);
        }
        let subject = self.coerce(subject, &ty)?;
        let mut found = subject.value().map(|_| false);
        let mut checked = Vec::new();
        for member in bounds {
            let coerce =
                |bound: Bound| Some(Bound { term: self.coerce(bound.term, &ty)?, ..bound });
            let member = member.into_iter().map(coerce).collect::<Option<Vec<_>>>()?;
            found = found.zip(admits(&member, subject.value())).map(|(a, b)| a || b);
            checked.push(member);
        }
        if let Some(found) = found {
            return Some(Typed::known(Type::Bool, Value::Bool(found), span));
        }
        let subject = self.emit(subject);
        let members = checked.into_iter().filter_map(|member| self.member(member)).collect();
        Some(self.code(model::Expr::Among { subject, members, span }, Type::Bool, span))
    }

    /// The comparisons that a value of type `hint` must pass to be within `member`.
    pub(super) fn bounds(&mut self, member: &'a Member, hint: Option<&Type>) -> Option<Vec<Bound>> {
        let written = match member {
            Member::Value(value) => [Some((Side::Equal, value)), None],
            Member::Range { low, high, high_included, .. } => {
                let upper = if *high_included { Side::AtMost } else { Side::Below };
                [
                    low.as_ref().map(|low| (Side::AtLeast, low)),
                    high.as_ref().map(|high| (upper, high)),
                ]
            }
        };
        let bound = |(side, expr)| {
            Some(Bound { side, term: self.expr_with_hint(expr, hint)? }.within(hint))
        };
        every(written.into_iter().flatten().map(bound))
    }

    fn member(&mut self, bounds: Vec<Bound>) -> Option<model::Member> {
        let mut bounds = bounds.into_iter().map(|bound| (bound.side, self.emit(bound.term)));
        Some(match (bounds.next()?, bounds.next()) {
            ((_, low), Some((upper, high))) => {
                model::Member::Between { low, high, high_included: upper == Side::AtMost }
            }
            ((Side::Equal, value), None) => model::Member::Equal(value),
            ((Side::AtLeast, low), None) => model::Member::AtLeast(low),
            ((upper, high), None) => model::Member::Below { high, included: upper == Side::AtMost },
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Equal,
    AtLeast,
    AtMost,
    Below,
}

pub(super) struct Bound {
    pub side: Side,
    pub term: Typed,
}

impl Bound {
    /// Turns the `..256` of a `u8` into `..=255`, which the type can hold.
    fn within(self, ty: Option<&Type>) -> Self {
        match ty {
            Some(Type::Sized(int))
                if self.side == Side::Below
                    && self.term.untyped
                    && self.term.value() == Some(&Value::whole(int.max() + 1)) =>
            {
                let term = Typed::literal(int.max().into(), true, self.term.span);
                Self { side: Side::AtMost, term }
            }
            _ => self,
        }
    }
}

/// Constant-folds the test of `value` against all of `bounds`. `None` unless all are constants.
fn admits(bounds: &[Bound], value: Option<&Value>) -> Option<bool> {
    bounds.iter().try_fold(true, |within, bound| {
        let (value, limit) = (value?.clone(), bound.term.value()?.clone());
        let passes = match bound.side {
            Side::Equal => Op::Eq.apply(&[value, limit]),
            Side::AtLeast => Op::Le.apply(&[limit, value]),
            Side::AtMost => Op::Le.apply(&[value, limit]),
            Side::Below => Op::Lt.apply(&[value, limit]),
        };
        Some(within && passes.is_true())
    })
}
