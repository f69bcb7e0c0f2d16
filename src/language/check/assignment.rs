//! Checks `let` and assignment.

use rustc_hash::FxHashMap;

use super::Checker;
use super::declared::Item;
use super::operator::is_shift;
use super::term::{Form, Typed};
use super::types::widens;
use super::unit::Context;
use crate::diagnostic::Span;
use crate::language::model::{self, Lvalue, Op, Type};
use crate::language::syntax::{Binary, Block, Expr, Name, Selector, StmtKind, TypeName};

/// Notes where each name in `block` is last assigned.
pub(super) fn find_assignments<'a>(block: &'a Block, last: &mut FxHashMap<&'a str, Span>) {
    for statement in &block.statements {
        let inner: Vec<&Block> = match &statement.kind {
            StmtKind::Assign { target, .. } => {
                last.insert(&target.text, target.span);
                continue;
            }
            StmtKind::If(arms, otherwise) => {
                arms.iter().map(|arm| &arm.1).chain(otherwise).collect()
            }
            StmtKind::Match(_, arms) => arms.iter().map(|arm| &arm.body).collect(),
            StmtKind::While { body, .. } => vec![body],
            _ => continue,
        };
        inner.into_iter().for_each(|block| find_assignments(block, last));
    }
}

/// Widens a decimal to `real`, so that a variable that is assigned again is not limited to the
/// places of its first value.
fn without_places(ty: &Type) -> Type {
    match ty {
        Type::Decimal(_) => Type::Real,
        Type::Array(element, length) => Type::Array(without_places(element).into(), *length),
        _ => ty.clone(),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn binding(
        &mut self,
        name: &'a Name,
        written: Option<&'a TypeName>,
        value: &'a Expr,
    ) -> Option<model::StmtKind> {
        let (ty, term) = if let Some(written) = written {
            let ty = self.resolve(written);
            let term = self.expect(value, ty.as_ref());
            (ty, term)
        } else {
            let term = self.whole_expr(value, None);
            let last = self.frame.last_assigned.get(name.text.as_str());
            let settle = if last > Some(&name.span) { without_places } else { Type::clone };
            (term.as_ref().map(|term| settle(&term.ty)), term)
        };
        let slot = self.frame.declare(&name.text, ty);
        Some(model::StmtKind::Assign(Lvalue::Local(slot), self.emit(term?)))
    }

    /// Statements that must run before the assignment itself are added to `block`.
    pub(super) fn assignment(
        &mut self,
        (target, path): (&Name, &'a [Selector]),
        operator: Option<(Binary, Span)>,
        value: &'a Expr,
        span: Span,
        block: &mut model::Block,
    ) -> Option<model::StmtKind> {
        let whole = self
            .target(target)
            .inspect(|(_, ty)| self.mention(&target.text, target.span, ty, None));
        let old = whole.clone().map(|(place, ty)| Typed::new(ty, Form::Read(place), target.span));
        let (positions, ty) = self.positions(old.as_ref(), path).unzip();
        let positions: Option<Vec<Typed>> = positions
            .map(|all| all.into_iter().map(|at| self.spill_if_needed(at, span, block)).collect());
        let term = match operator {
            Some((operator, _)) if is_shift(operator) => self.expr(value, None),
            _ => self.expr_with_hint(value, ty.as_ref()),
        };
        let (array, positions, ty, mut term) = (old?, positions?, ty?, term?);
        let mut outer = (0..positions.len())
            .filter_map(|depth| self.element(&array, &positions[..depth], span));
        if outer.any(|part| part.ty.is_padded()) {
            let help = "assign the whole list, or use an array";
            return self.findings.fail(span, "a list's elements cannot be assigned", help);
        }
        if let Some(operator) = operator {
            let old = self.element(&array, &positions, target.span)?;
            term = self.binary(operator, old, term, Some(&ty))?;
            if !widens(&term.ty, &ty) {
                let message =
                    format!("this gives `{}`, but `{}` holds `{ty}`", term.ty, target.text);
                let help = "declare it with a wider type, or assign with `=` and `round`";
                return self.findings.fail(span, message, help);
            }
        }
        term = self.coerce(term, &ty)?;
        if !positions.is_empty() {
            // A call in the value may itself assign the array, so the array is read afterwards.
            term = self.spill_if_needed(term, span, block);
        }
        for (depth, position) in positions.iter().enumerate().rev() {
            let row = self.element(&array, &positions[..depth], span)?;
            let ty = row.ty.clone();
            term = self.apply(Op::Store, vec![row, position.clone(), term], ty, span)?;
        }
        Some(model::StmtKind::Assign(whole?.0, self.emit(term)))
    }

    fn target(&mut self, target: &Name) -> Option<(Lvalue, Type)> {
        let (name, span) = (target.text.as_str(), target.span);
        if let Some((slot, ty)) = self.frame.local(name) {
            return Some((Lvalue::Local(*slot), ty.clone()?));
        }
        match self.item(name) {
            None => self.unknown_name(name, span, &format!("declare it: `let {name} = …`")),
            Some(Item::Constant(_)) => self.findings.fail(
                span,
                format!("`{name}` is a constant, and cannot be assigned"),
                "declare it with `var` or `let`; a version replaces it with `const`",
            ),
            Some(Item::Input(_)) if self.frame.context != Context::Version => self.findings.fail(
                span,
                format!("`{name}` is an input, which a function cannot assign"),
                "return the value and assign it in the version, or use an `output` or a `var`",
            ),
            Some(item @ Item::Input(_)) => {
                self.global(item, name, span).and_then(|(place, ty)| match ty.is_compound() {
                    true => self.findings.fail(
                        span,
                        format!("`{name}` is an input with parts, which cannot be assigned"),
                        format!("work on a copy: `let {name} = {name}`"),
                    ),
                    false => Some((place, ty)),
                })
            }
            Some(item) => self.global(item, name, span),
        }
    }

    fn element(&mut self, array: &Typed, positions: &[Typed], span: Span) -> Option<Typed> {
        self.findings.spend(positions.len(), span);
        positions.iter().try_fold(array.clone(), |row, at| self.part(row, at.clone(), span))
    }

    /// Spills `term` to a temporary unless it is a constant or a local, so that it can be read
    /// repeatedly and later side effects cannot change it.
    fn spill_if_needed(&mut self, term: Typed, span: Span, block: &mut model::Block) -> Typed {
        match term.form {
            Form::Known(_) | Form::Read(Lvalue::Local(_)) => term,
            _ => self.spill(term, span, block),
        }
    }

    /// Appends to `block` an assignment of `term` to a temporary, named after its source text, and
    /// returns a read of the temporary.
    pub(super) fn spill(&mut self, term: Typed, span: Span, block: &mut model::Block) -> Typed {
        let name = self.findings.text(term.span);
        let place = Lvalue::Local(self.frame.slot(&name));
        let held = Typed::new(term.ty.clone(), Form::Read(place), term.span);
        block.push(model::Stmt { kind: model::StmtKind::Assign(place, self.emit(term)), span });
        held
    }
}
