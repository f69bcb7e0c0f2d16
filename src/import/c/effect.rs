//! Expressions that are used for their effect: assignments, and what else can stand as a statement.

use tree_sitter::Node;

use super::flow::element_of;
use super::lowering::Lowering;
use super::object::{Step, parts};
use super::place::Place;
use super::types::{Kind, Ty};
use super::unit::bare;
use super::value::Value;
use crate::diagnostic::Result;

impl<'t> Lowering<'t, '_> {
    pub(super) fn effect(&mut self, node: Node<'t>) -> Result<()> {
        let node = bare(node);
        self.nested(node, |this| match node.kind() {
            "assignment_expression" | "update_expression" => this.change(node, false).map(drop),
            "comma_expression" => {
                this.effect(this.part(node, "left")?)?;
                this.effect(this.part(node, "right")?)
            }
            "call_expression" => this.call_for_effect(node),
            "compound_statement" => this.statement(node),
            "conditional_expression" => this.branch(node),
            "cast_expression" if this.text(this.part(node, "type")?) == "void" => {
                this.effect(this.part(node, "value")?)
            }
            "identifier" | "number_literal" | "sizeof_expression" => Ok(()),
            _ => {
                let value = this.value(node)?;
                this.held(node, "unused", value);
                Ok(())
            }
        })
    }

    /// An assignment, `++` or `--`. The value means something only if `is_used`.
    pub(super) fn change(&mut self, node: Node<'t>, is_used: bool) -> Result<Value> {
        let sign = self.sign(node);
        let source = node.child_by_field_name("right");
        let target = self.part(node, if source.is_some() { "left" } else { "argument" })?;
        let start = self.mark();
        let place = self.place(target)?;
        let place = self.settled(node, place);
        let one = Value::whole(1, self.machine.int);
        match (&place.ty.kind, source) {
            (Kind::Pointer(_), _) => {
                let help = "set it where it is declared, or use an index";
                return self.refuse(node, "a pointer that changes", help);
            }
            (Kind::Struct(_), Some(source)) if sign == "=" && !is_used => {
                let middle = self.mark();
                let values = self.members_of(source, &place.ty)?;
                self.check_order(node, &[start, middle])?;
                return self.assign_members(node, &place, values).map(|()| one);
            }
            _ => {}
        }
        let is_postfix = source.is_none() && target.start_byte() == node.start_byte();
        let mut old = (sign != "=").then(|| self.load(node, &place)).transpose()?;
        if is_postfix && is_used {
            old = old.map(|old| self.held(node, "old", old));
        }
        let middle = self.mark();
        let mut value = source.map_or(Ok(one), |source| self.value(source))?;
        self.check_order(node, &[start, middle])?;
        if let Some(old) = &old {
            value = self.binary(node, &sign[..sign.len() - 1], old.clone(), value)?;
        }
        let end = self.mark();
        let stored = self.store(node, &place, value, is_used && !is_postfix)?;
        let (earlier, own) = self.frame.effects.accesses[start..].split_at(end - start);
        let mut unfinished = earlier.iter().filter(|access| access.is_write && !access.is_in_call);
        if let Some(twice) = unfinished.find(|access| own.iter().any(|own| own.key == access.key)) {
            return self.refuse_unordered(node, &twice.key);
        }
        Ok(old.filter(|_| is_postfix).unwrap_or(stored))
    }

    /// The values of all parts of a struct, in order. A call that returns one is made first.
    pub(super) fn members_of(&mut self, node: Node<'t>, ty: &Ty) -> Result<Vec<Value>> {
        let node = bare(node);
        let source = match node.kind() {
            "call_expression" => self.call_for_struct(node)?,
            _ => self.place(node)?,
        };
        if !source.ty.matches(ty) {
            return self.invalid(node, "this is not of the struct's type");
        }
        if !source.choices.iter().all(|(_, path)| path.is_plain()) {
            return self.refuse_busy_index(node);
        }
        self.spend(node, ty.extent())?;
        let mut values = Vec::new();
        for (steps, ty) in parts(&source.ty) {
            let part = source.then(&steps, ty);
            // C lets a struct be copied with fields unset, so a fault here would be a false one.
            for (_, path) in &part.choices {
                let element = element_of(path).unwrap_or_default();
                if let Some(leaf) =
                    path.leaf().filter(|leaf| self.facts.flagged.contains(&leaf.key))
                    && !self.frame.effects.assigned.covers(&leaf, &element)
                {
                    let what =
                        format!("the copy of a struct in which `{}` may be unset", leaf.name);
                    return self.refuse(node, &what, "initialise the struct, as with `= {0}`");
                }
            }
            values.push(self.load(node, &part)?);
        }
        Ok(values)
    }

    pub(super) fn assign_members(
        &mut self,
        node: Node<'t>,
        place: &Place<'t>,
        values: Vec<Value>,
    ) -> Result<()> {
        // An index may read the struct that is being overwritten.
        let is_indexed = |value: &Value| value.text.contains('[');
        let values: Vec<Value> = (values.into_iter())
            .map(|value| if is_indexed(&value) { self.held(node, "copy", value) } else { value })
            .collect();
        let mut place = place.clone();
        for step in place.choices.iter_mut().flat_map(|(_, path)| &mut path.steps) {
            if let Step::Index { value, is_plain } = step {
                *is_plain = !is_indexed(value);
            }
        }
        let place = self.settled(node, place);
        for ((steps, ty), value) in parts(&place.ty).into_iter().zip(values) {
            self.store(node, &place.then(&steps, ty), value, false)?;
        }
        Ok(())
    }
}
