//! Declarations of locals, and the values that static objects start with.

use rustc_hash::FxHashMap;

use super::{Lowering, Result, Value};
use crate::import::code::{Code, Scalar};
use crate::import::memory::{ColumnId, NULL, Origin, Part, Start};
use crate::import::tree::{Entry, Kind, VariableId};

impl<'u> Lowering<'_, 'u> {
    pub(super) fn declare(&mut self, id: VariableId) -> Result<()> {
        let (variable, object) =
            (&self.unit.variables[id], self.memory.variable(id, &self.frame.key));
        if matches!(self.unit.kind(variable.ty), Kind::Unsupported) {
            return self.scalar(variable.ty).map(drop);
        }
        let whole = self.at(self.address(object), variable.ty);
        let entries = variable.initialiser.as_ref().map(|it| &it.entries[..]);
        let is_whole = matches!(entries, Some([only]) if only.width.is_none() && self.unit.types[only.value.ty].size == self.unit.types[variable.ty].size);
        for at in (0..self.memory.object(object).columns.len()).filter(|_| !is_whole) {
            self.clear((object, at), entries.is_some());
        }
        self.frame.last_constants.remove(&id);
        self.use_members(id);
        for Entry { bit_offset, width, value } in entries.unwrap_or_default() {
            let (place, value) =
                (self.part_of(whole.clone(), value.ty, *bit_offset, *width), self.value(value)?);
            if let Value::Number(Code::Int(number, _), _) = value {
                self.frame.last_constants.insert(id, number);
            }
            self.set(&place, value)?;
        }
        Ok(())
    }

    fn use_members(&mut self, id: VariableId) {
        for &(record, member) in
            self.unit.variables[id].initialiser.iter().flat_map(|it| &it.members)
        {
            self.memory.use_member(record, member);
        }
    }

    /// Makes all of a column zero, or else unset.
    fn clear(&mut self, column: ColumnId, is_zeroed: bool) {
        let (scalar, is_array) =
            (self.memory.column(column).scalar, self.memory.column(column).count() > 1);
        let mut parts = Vec::from_iter(is_zeroed.then(|| (Part::Value, scalar.zero())));
        if is_zeroed && scalar == Scalar::Object {
            self.memory.join(column, &[self.memory.start_of(NULL)]);
            parts.push((Part::Offset, Code::int(0)));
        }
        parts.extend(
            self.memory
                .facts
                .may_be_unset
                .contains(&column)
                .then_some((Part::IsSet, Code::Bool(is_zeroed))),
        );
        for (part, value) in parts {
            self.assign(
                column,
                part,
                &None,
                if is_array { Code::Fill(value.into()) } else { value },
            );
        }
    }

    /// Works out what a column starts with, if its object starts from an initialiser.
    pub(super) fn initialise(&mut self, column: ColumnId) -> Result<()> {
        let object = self.memory.object(column.0).clone();
        if object.start == Start::Zero && self.memory.column(column).scalar == Scalar::Object {
            self.memory.join(column, &[self.memory.start_of(NULL)]);
        }
        let cell = self.memory.cell(column, Part::Value);
        if object.start != Start::Initialiser || self.memory.facts.initial.contains_key(&cell) {
            return Ok(());
        }
        let layout = &object.columns[column.1];
        let (mut values, mut offsets) = (
            vec![layout.scalar.zero(); layout.count() as usize],
            vec![Code::int(0); layout.count() as usize],
        );
        let entries = match &object.origin {
            Origin::Variable(id) => {
                self.use_members(*id);
                self.unit.variables[*id].initialiser.as_ref().map_or(&[][..], |it| &it.entries)
            }
            Origin::Text(bytes) => {
                values = bytes.iter().map(|&byte| Code::int(byte)).collect();
                &[]
            }
            _ => &[],
        };
        let mut pointers = FxHashMap::default();
        for entry in entries {
            let width = entry.width.unwrap_or(8 * self.unit.types[entry.value.ty].size);
            let (mut end, start) = (entry.bit_offset + width, entry.bit_offset);
            while let Some((position, own)) = layout.element_at(start..end).filter(|_| start < end)
            {
                let at = position as usize;
                match self.constant_value(entry)? {
                    Value::Pointer(pointer) if layout.scalar == Scalar::Object && own == start => {
                        [values[at], offsets[at]] = pointer.codes();
                        pointers.insert(at, pointer.targets);
                    }
                    Value::Number(code, scalar)
                        if (own, layout.width) == (start, width)
                            && (scalar == layout.scalar
                                || code.as_int().is_some()
                                    && matches!(layout.scalar, Scalar::Int(_))) =>
                    {
                        values[at] = super::bytes::truncated(
                            code.cast(scalar, layout.scalar),
                            super::access::Access::of(layout.scalar, width),
                        );
                    }
                    Value::Number(code, scalar)
                        if scalar.includes(Scalar::Bool)
                            && matches!(layout.scalar, Scalar::Int(_)) =>
                    {
                        let places = [(own, layout.width), (start, width)];
                        values[at] = self.with_bits(
                            values[at].clone(),
                            layout.scalar,
                            places,
                            Value::Number(code, scalar),
                        );
                    }
                    Value::Number(code, scalar) if code == scalar.zero() => {}
                    Value::Pointer(pointer) if pointer.is_only_null() => {}
                    _ => return self.refuse(format!("the initialiser of `{}`", object.name)),
                }
                end = own;
            }
        }
        if layout.scalar == Scalar::Object {
            for at in 0..values.len() {
                let null = [self.memory.start_of(NULL)];
                self.memory.join(column, pointers.get(&at).map_or(&null[..], Vec::as_slice));
            }
            let cell = self.memory.cell(column, Part::Offset);
            self.memory.facts.initial.insert(cell, offsets);
        }
        self.memory.facts.initial.insert(cell, values);
        Ok(())
    }

    fn constant_value(&mut self, entry: &'u Entry) -> Result<Value> {
        match self.block(|lowering| lowering.value(&entry.value))? {
            (block, value)
                if block
                    .iter()
                    .all(|it| matches!(it.kind, crate::import::code::StmtKind::Touch(_))) =>
            {
                Ok(value)
            }
            _ => Err(super::Refusal { what: "this initialiser".into(), at: entry.value.at }),
        }
    }
}
