//! Optional values and lists. An optional stands for its value wherever no optional is wanted.

use super::Checker;
use super::term::{Form, Typed};
use super::types::is_numeric;
use crate::diagnostic::{Span, counted};
use crate::language::model::{self, Op, Type, Value};
use crate::language::syntax::{Binary, Expr, ExprKind};

impl<'a> Checker<'a> {
    /// Whether `expr` is `none`, and nothing in the spec has that name.
    pub(super) fn is_none(&self, expr: &Expr) -> bool {
        matches!(&expr.bare().kind, ExprKind::Name(name) if name == "none")
            && self.frame.local("none").is_none()
            && self.item("none").is_none()
    }

    /// Checks `expr` where a value of the optional type `ty` is wanted.
    pub(super) fn optional(&mut self, expr: &'a Expr, ty: &Type) -> Option<Typed> {
        let inner = ty.element();
        let is_member = matches!(inner, Type::Enum(it) if it.members.iter().any(|it| it == "none"));
        if self.is_none(expr) && !is_member {
            return Some(Typed::known(ty.clone(), ty.zero(), expr.span));
        }
        let is_choice = matches!(expr.bare().kind, ExprKind::Conditional(..));
        let term = self.whole_expr(expr.bare(), Some(if is_choice { ty } else { inner }))?;
        if term.ty.if_optional().is_some() {
            return Some(term);
        }
        let given = Typed::known(Type::Bool, Value::Bool(true), expr.span);
        let parts = vec![given, self.coerce(term, inner)?];
        self.apply(Op::Array, parts, ty.clone(), expr.span)
    }

    /// The value of an optional; any other term as it is.
    pub(super) fn unwrapped(&mut self, term: Typed) -> Option<Typed> {
        let Some(inner) = term.ty.if_optional().cloned() else { return Some(term) };
        let (span, optional) = (term.span, self.unpadded(term)?);
        self.apply(Op::Unwrap, vec![optional], inner, span)
    }

    /// `subject == none`, or with `Ne` its negation.
    pub(super) fn test_for_none(
        &mut self,
        subject: Typed,
        operator: Binary,
        span: Span,
    ) -> Option<Typed> {
        let is_given = self.head(subject, span)?;
        if operator == Binary::Ne { Some(is_given) } else { self.negation(is_given, span) }
    }

    /// A list's length, or whether an optional has a value.
    pub(super) fn head(&mut self, whole: Typed, span: Span) -> Option<Typed> {
        self.part(whole, Typed::known(Type::Int, Value::whole(0), span), span)
    }

    pub(super) fn list_item(&mut self, list: Typed, position: Typed, span: Span) -> Option<Typed> {
        let element = list.ty.element().clone();
        self.frame.charge(list.ty.size());
        let args = vec![self.unpadded(list)?, position];
        self.apply(Op::Item, args, element, span)
    }

    /// The list of type `ty` that holds these items.
    pub(super) fn list(&mut self, items: &'a [Expr], ty: &Type, span: Span) -> Option<Typed> {
        let (element, lengths) = ty.if_list()?;
        if !lengths.contains(&items.len()) {
            let message = format!("`{ty}` cannot hold {}", counted(items.len(), "element"));
            return self.findings.fail(span, message, "change the list or its type");
        }
        let mut all =
            super::findings::every(items.iter().map(|it| self.expect(it, Some(element))))?;
        all.resize(*lengths.end(), Typed::known(element.clone(), element.zero(), span));
        let length = Typed::known(Type::Int, Value::whole(items.len()), span);
        let parts = vec![length, self.apply(Op::Array, all, ty.part(1)?.clone(), span)?];
        self.apply(Op::Array, parts, ty.clone(), span)
    }

    pub(super) fn sum(&mut self, arg: &'a Expr, span: Span) -> Option<Typed> {
        let whole = self.expr(arg, None)?;
        let element = whole.ty.element().clone();
        if !whole.ty.is_compound() || !is_numeric(&element) {
            let message =
                format!("`sum` needs a list or an array of numbers, and this is `{}`", whole.ty);
            return self.findings.fail(arg.span, message, "add other values with `+`");
        }
        if !matches!(whole.form, Form::Known(_) | Form::Read(_) | Form::Inputs(_)) {
            return self.findings.fail(
                arg.span,
                "`sum` needs a name",
                "give this one with `let` first",
            );
        }
        let position = |at: usize| Typed::known(Type::Int, Value::whole(at), span);
        let items: Vec<Typed> = match whole.form {
            Form::Inputs(first) if whole.ty.if_list().is_some() => {
                self.padded_items(&whole.ty, first, span)?
            }
            _ => {
                let all = if whole.ty.if_list().is_some() {
                    self.field_at(whole, 1, span)?
                } else {
                    whole
                };
                (0..all.ty.size())
                    .map(|at| self.part(all.clone(), position(at), span))
                    .collect::<Option<_>>()?
            }
        };
        let mut items = items.into_iter();
        let first = items.next()?;
        items.try_fold(first, |sum, item| {
            self.arithmetic(Op::Add, vec![sum, item], element.clone(), span)
        })
    }

    fn field_at(&mut self, whole: Typed, at: usize, span: Span) -> Option<Typed> {
        let (ty, position) =
            (whole.ty.part(at)?.clone(), Typed::known(Type::Int, Value::whole(at), span));
        self.apply(Op::Index, vec![whole, position], ty, span)
    }

    /// An input as the test gives it, for an operation that faults on the parts that are not there.
    /// Conditions on it are then about plain inputs, which need no solver.
    fn unpadded(&mut self, term: Typed) -> Option<Typed> {
        let Form::Inputs(first) = term.form else { return Some(term) };
        let part =
            |at: usize| Some(Typed::of_inputs(term.ty.part(at)?.clone(), first + at, term.span));
        self.apply(Op::Array, vec![part(0)?, part(1)?], term.ty.clone(), term.span)
    }

    /// An optional or a list that is an input, with zeros for the parts that are not there. Equal
    /// values are then equal in every part.
    pub(super) fn padded(&mut self, ty: &Type, first: usize, span: Span) -> Option<model::Expr> {
        let mut items = self.padded_items(ty, first, span)?;
        let rest = match ty.if_list() {
            Some(_) => self.apply(Op::Array, items, ty.part(1)?.clone(), span)?,
            None => items.pop()?,
        };
        let args =
            [Typed::of_inputs(ty.part(0)?.clone(), first, span), rest].map(|it| self.emit(it));
        Some(model::Expr::Apply { op: Op::Array, args: args.into(), swapped: false, span })
    }

    fn padded_items(&mut self, ty: &Type, first: usize, span: Span) -> Option<Vec<Typed>> {
        let (head, element) = (Typed::of_inputs(ty.part(0)?.clone(), first, span), ty.element());
        let item = |at: usize| {
            let position = Typed::known(Type::Int, Value::whole(at), span);
            let is_there = match ty.if_list() {
                Some(_) => self.apply(Op::Lt, vec![position, head.clone()], Type::Bool, span)?,
                None => head.clone(),
            };
            let value = Typed::of_inputs(element.clone(), first + 1 + at, span);
            let zero = Typed::known(element.clone(), element.zero(), span);
            self.apply(Op::Select, vec![is_there, value, zero], element.clone(), span)
        };
        (0..ty.size() - 1).map(item).collect()
    }
}
