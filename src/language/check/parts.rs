//! The elements of arrays and the fields of records. A record is held as an array of its fields.

use super::Checker;
use super::findings::every;
use super::term::{Form, Typed};
use crate::diagnostic::{Span, counted};
use crate::language::model::{Op, Type, Value};
use crate::language::syntax::{Expr, Name, Record, Selector};

impl<'a> Checker<'a> {
    /// The position that each step of `path` takes, and the type at its end. `whole` is `None` after
    /// an error.
    pub(super) fn positions(
        &mut self,
        whole: Option<&Typed>,
        path: &'a [Selector],
    ) -> Option<(Vec<Typed>, Type)> {
        let mut ty = whole.map(|whole| whole.ty.clone());
        let positions = every(path.iter().map(|selector| {
            let outer = ty.take();
            let position = match selector {
                Selector::Field(name) => self.field(outer.as_ref()?, name),
                Selector::Index(expr) => {
                    let position =
                        self.expr(expr, None).and_then(|at| self.integer(at, "an index"));
                    let (outer, span) = (outer.as_ref()?, whole?.span);
                    if !matches!(outer, Type::Array(..)) && outer.if_list().is_none() {
                        let message = format!("only an array has elements, and this is `{outer}`");
                        return self.findings.fail(span, message, "remove the index");
                    }
                    position
                }
            }?;
            let outer = outer?;
            ty = outer.if_list().map(|it| it.0.clone()).or_else(|| type_at(&outer, &position));
            Some(position)
        }));
        positions.zip(ty)
    }

    /// The position of a field.
    pub(super) fn field(&mut self, ty: &Type, name: &Name) -> Option<Typed> {
        let (Type::Record(record), false) = (ty, ty.is_padded()) else {
            let message = format!("only a record has fields, and this is `{ty}`");
            return self.findings.fail(name.span, message, "remove the `.` and the name");
        };
        let names = || record.fields.iter().map(|(name, _)| name.as_str());
        let Some(position) = names().position(|own| own == name.text) else {
            let help = format!("add it to `record {}`", record.name);
            return self.findings.unknown((&name.text, name.span), "field", names(), &help);
        };
        Some(Typed::known(Type::Int, Value::whole(position), name.span))
    }

    /// `position` must come from [`Self::positions`] or [`Self::field`].
    pub(super) fn part(&mut self, whole: Typed, position: Typed, span: Span) -> Option<Typed> {
        let (ty, untyped) = (type_at(&whole.ty, &position)?, whole.untyped);
        let known =
            position.value().and_then(Value::index).filter(|&at| whole.ty.part(at).is_some());
        if let (Form::Inputs(first), Some(at)) = (&whole.form, known) {
            let before = match whole.ty {
                Type::Array(..) => at * ty.size(),
                _ => whole.ty.parts().take(at).map(Type::size).sum(),
            };
            return Some(Typed::of_inputs(ty, first + before, span));
        }
        if untyped && (whole.value().is_none() || position.value().is_none()) {
            let form = Form::Lookup(whole.into(), self.emit(position));
            return Some(Typed { untyped, ..Typed::new(ty, form, span) });
        }
        Some(self.apply(Op::Index, vec![whole, position], ty, span)?.untyped_if(untyped))
    }

    /// `Point(1, 2)`.
    pub(super) fn construction(
        &mut self,
        record: &'a Record,
        args: &'a [Expr],
        span: Span,
    ) -> Option<Typed> {
        let (ty, name) = (self.record_type(record)?, &record.name.text);
        if args.len() != record.fields.len() {
            self.check_args_only(args);
            let names: Vec<&str> = record.fields.iter().map(|field| &*field.name.text).collect();
            let message =
                format!("`{name}` has {}, not {}", counted(names.len(), "field"), args.len());
            return self.findings.fail(
                span,
                message,
                format!("write `{name}({})`", names.join(", ")),
            );
        }
        let fields =
            every(args.iter().zip(ty.parts()).map(|(arg, ty)| self.expect(arg, Some(ty))))?;
        self.apply(Op::Array, fields, ty, span)
    }
}

fn type_at(whole: &Type, position: &Typed) -> Option<Type> {
    let at = if matches!(whole, Type::Record(_)) { position.value()?.index()? } else { 0 };
    whole.part(at).cloned()
}
