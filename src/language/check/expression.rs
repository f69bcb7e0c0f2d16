//! Checks expressions.

use super::Checker;
use super::decision::holds_chain;
use super::operator::is_shift;
use super::term::{Form, Typed};
use crate::diagnostic::Span;
use crate::language::model::{Op, Type, Value};
use crate::language::syntax::{Binary, Expr, ExprKind, Link, Unary};

impl<'a> Checker<'a> {
    /// Checks `expr` and coerces it to `ty`, which is `None` after an error.
    pub(super) fn expect(&mut self, expr: &'a Expr, ty: Option<&Type>) -> Option<Typed> {
        let term = self.expr_with_hint(expr, ty)?;
        self.coerce(term, ty?)
    }

    /// Checks `expr` with `ty` as a hint. `ty` is `None` after an error; a bare enum value is then
    /// skipped, to avoid a follow-on error.
    pub(super) fn expr_with_hint(&mut self, expr: &'a Expr, ty: Option<&Type>) -> Option<Typed> {
        if ty.is_none() && self.may_be_enum_value(expr) {
            return None;
        }
        self.expr(expr, ty)
    }

    /// `hint` only resolves ambiguity, as of a bare enum value. The result may have another type.
    pub(super) fn expr(&mut self, expr: &'a Expr, hint: Option<&Type>) -> Option<Typed> {
        match hint.filter(|ty| ty.if_optional().is_some()) {
            Some(ty) => self.optional(expr, ty),
            None => self.whole_expr(expr, hint).and_then(|term| self.unwrapped(term)),
        }
    }

    /// As [`Self::expr`], but an optional stays one.
    pub(super) fn whole_expr(&mut self, expr: &'a Expr, hint: Option<&Type>) -> Option<Typed> {
        self.findings.spend(1, expr.span);
        if self.findings.gave_up() {
            return None;
        }
        let term = crate::deep(|| self.expr_kind(expr, hint))?;
        self.findings.spend(term.bulk(), expr.span);
        Some(term)
    }

    fn expr_kind(&mut self, expr: &'a Expr, hint: Option<&Type>) -> Option<Typed> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number { value, whole } => Some(Typed::literal(value.clone(), *whole, span)),
            ExprKind::Date(days) => Some(Typed::known(Type::Date, Value::whole(*days), span)),
            ExprKind::Bool(truth) => Some(Typed::known(Type::Bool, Value::Bool(*truth), span)),
            ExprKind::String(text) => {
                self.findings.spend(text.len() / 64, span);
                Some(Typed::known(Type::String, Value::String(text.as_str().into()), span))
            }
            ExprKind::Name(name) => self
                .name(name, span, hint)
                .inspect(|it| self.mention(name, span, &it.ty, it.value())),
            ExprKind::Qualified(names) => self
                .qualified(&names.0, &names.1, span)
                .inspect(|it| self.mention(&names.0.text, span, &it.ty, it.value())),
            ExprKind::Group(inner) => Some(Typed { span, ..self.whole_expr(inner, hint)? }),
            ExprKind::Array(items) => self.array(items, hint, span),
            ExprKind::Repeat(item, length) => self.repeat(item, length, hint, span),
            ExprKind::Call(name, args) => self.call_for_value(name, args, hint, span),
            ExprKind::Part(whole, path) => {
                let whole = self.expr(whole, None);
                let (positions, _) = self.positions(whole.as_ref(), path)?;
                positions.into_iter().try_fold(whole?, |whole, at| match whole.ty.if_list() {
                    Some(_) => self.list_item(whole, at, span),
                    None => self.part(whole, at, span),
                })
            }
            ExprKind::Cast(operand, types) => {
                let mut term = self.expr(operand, None);
                for written in types {
                    let ty = self.resolve(written);
                    term = term.zip(ty).and_then(|(term, ty)| self.cast(term, ty, span));
                }
                term
            }
            ExprKind::Unary(Unary::Negate, operand) => {
                let term = self.expr(operand, hint)?;
                self.negate(term, hint, span)
            }
            ExprKind::Unary(Unary::Not, operand) if !holds_chain(operand) => {
                let term = self.expr(operand, hint)?;
                self.invert(term, hint, span)
            }
            ExprKind::Unary(Unary::Not, _) | ExprKind::Logic { .. } => self.decided_value(expr),
            ExprKind::Chain(first, links) => self.chain(first, links, hint),
            ExprKind::In { subject, members, negated } => {
                let subject = self.expr(subject, None);
                let test = self.among(subject, &members.list, span)?;
                if *negated { self.negation(test, span) } else { Some(test) }
            }
            ExprKind::Conditional(arms, otherwise) => self.conditional(arms, otherwise, hint, span),
        }
    }

    fn chain(&mut self, first: &'a Expr, links: &'a [Link], hint: Option<&Type>) -> Option<Typed> {
        let second = links.first()?;
        let mut sides = [first, &second.operand];
        sides.sort_by_key(|side| self.is_none(side));
        if matches!(second.operator, Binary::Eq | Binary::Ne)
            && self.is_none(sides[1])
            && !self.is_none(sides[0])
        {
            let (subject, span) =
                (self.whole_expr(sides[0], None)?, first.span.to(second.operand.span));
            if subject.ty.if_optional().is_some() {
                return self.test_for_none(subject, second.operator, span);
            }
            let other = self.expr(sides[1], Some(&subject.ty))?;
            return self.binary((second.operator, second.span), subject, other, None);
        }
        let hint = hint.filter(|_| !second.operator.compares());
        // `gold == plan` and `1 << n & mask` take their type from the right.
        let from_right = self.needs_context(first) && !self.needs_context(&second.operand);
        let mut ahead =
            (from_right && !is_shift(second.operator)).then(|| self.expr(&second.operand, hint));
        let mut left = match &ahead {
            Some(Some(right)) if right.untyped => self.expr(first, hint),
            Some(right) => self.expr_with_hint(first, right.as_ref().map(|right| &right.ty)),
            None => self.expr(first, hint),
        };
        for Link { operator, span, operand } in links {
            self.findings.spend(1, *span);
            let right = ahead.take().unwrap_or_else(|| match &left {
                _ if is_shift(*operator) => self.expr(operand, None),
                Some(left) if left.untyped => self.expr(operand, hint),
                _ => self.expr_with_hint(operand, left.as_ref().map(|left| &left.ty)),
            });
            let both = left.zip(right);
            left =
                both.and_then(|(left, right)| self.binary((*operator, *span), left, right, hint));
        }
        left
    }

    fn needs_context(&self, expr: &Expr) -> bool {
        let is_number = |expr: &Expr| matches!(expr.bare().kind, ExprKind::Number { .. });
        match &expr.bare().kind {
            ExprKind::Unary(Unary::Not, operand) => {
                is_number(operand) || self.needs_context(operand)
            }
            ExprKind::Chain(first, links) => is_number(first) && is_shift(links[0].operator),
            _ => self.may_be_enum_value(expr),
        }
    }

    /// Checks expressions that must share a type. Each typed one is the hint for those after it.
    pub(super) fn exprs_of_one_type(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        hint: Option<&Type>,
    ) -> Option<Vec<Typed>> {
        let mut hint = hint.cloned();
        let mut terms = Vec::new();
        for expr in exprs {
            let term = self.expr(expr, hint.as_ref());
            if let Some(typed) = term.as_ref().filter(|term| !term.untyped) {
                hint = Some(typed.ty.clone());
            }
            terms.push(term);
        }
        terms.into_iter().collect()
    }

    fn array(&mut self, items: &'a [Expr], hint: Option<&Type>, span: Span) -> Option<Typed> {
        if let Some(ty) = hint.filter(|ty| ty.if_list().is_some()) {
            return self.list(items, ty, span);
        }
        if items.is_empty() {
            let help = "only a list can be, as in `let ages: [int; 0..=4] = []`";
            return self.findings.fail(span, "an array cannot be empty", help);
        }
        let wanted = element_of(hint);
        let terms = self.exprs_of_one_type(items, wanted)?;
        let untyped = wanted.is_none() && terms.iter().all(|term| term.untyped);
        let element = wanted.cloned().or_else(|| self.common_type(terms.iter()))?;
        let terms = self.coerce_all(terms, &element)?;
        let ty = self.array_type(element, terms.len() as u64, span)?;
        Some(self.apply(Op::Array, terms, ty, span)?.untyped_if(untyped))
    }

    fn repeat(
        &mut self,
        item: &'a Expr,
        length: &'a Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Typed> {
        let term = self.expr(item, element_of(hint));
        let length = self.count(length, "an array's length", 1)?;
        let term = term?;
        let ty = self.array_type(term.ty.clone(), length, span)?;
        self.findings.spend(length as usize, span);
        match &term.form {
            Form::Known(value) => {
                let array =
                    Value::Array(std::iter::repeat_n(value.clone(), length as usize).collect());
                Some(Typed::known(ty, array, span).untyped_if(term.untyped))
            }
            Form::Read(_) => self.apply(Op::Array, vec![term; length as usize], ty, span),
            _ => self.findings.fail(
                item.span,
                "only a constant or a name can be repeated",
                "give this value a name with `let` first",
            ),
        }
    }

    /// The value that an output or a `var` starts with when none is written.
    pub(super) fn zero(&mut self, ty: &Type, span: Span) -> Option<Typed> {
        self.findings.spend(ty.size(), span);
        (!self.findings.gave_up()).then(|| Typed::known(ty.clone(), ty.zero(), span))
    }
}

fn element_of(ty: Option<&Type>) -> Option<&Type> {
    match ty? {
        Type::Array(element, _) => Some(element),
        _ => None,
    }
}
