//! Reads and writes one scalar through a pointer, with a branch for each place that it may be.

use super::pointers::{Pointer, sure_offset};
use super::{Failure, Lowering, Result, Value};
use crate::import::code::{CellId, Code, Scalar, StmtKind};
use crate::import::memory::layout::Column;
use crate::import::memory::{ColumnId, ObjectId, Origin, Part, Start};
use crate::language::syntax::Binary;

const MAX_ELEMENTS: i64 = 100_000;
const MAX_BRANCHES: usize = 512;

/// What reading an unset local means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unset {
    Faults,
    /// A struct may be copied with unset members, but what they then hold is not known.
    IsUnknown,
    IsIgnored,
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub scalar: Scalar,
    /// From the first bit of the byte that the pointer points to.
    pub start: i64,
    pub width: i64,
    pub is_volatile: bool,
    pub unset: Unset,
}

impl Access {
    pub fn of(scalar: Scalar, width: i64) -> Self {
        Self { scalar, start: 0, width, is_volatile: false, unset: Unset::Faults }
    }

    pub fn size(self) -> i64 {
        (self.start + self.width + 7) / 8
    }

    fn fits(self, column: &Column) -> bool {
        let is_integer = |scalar| matches!(scalar, Scalar::Int(_) | Scalar::Bool);
        self.width == column.width
            && (self.scalar == column.scalar
                || is_integer(self.scalar) && is_integer(column.scalar))
    }
}

/// What lies at some offsets of an object.
pub(super) enum Place {
    /// With its position, if the column is an array.
    Element(ColumnId, Option<Code>),
    /// The byte at this offset, which belongs to integers of other sizes or to none.
    Byte(ObjectId, i64),
    Failure(Failure),
}

/// Offsets at equal distances that hold elements of one column at equal distances.
struct Run {
    column: usize,
    first: (i64, i64),
    step: (i64, i64),
    count: i64,
}

impl Lowering<'_, '_> {
    pub(super) fn load(&mut self, pointer: &Pointer, access: Access) -> Result<Value> {
        let Some(places) = self.places(pointer, access)? else {
            return self.load_bytes(pointer, access);
        };
        let mut arms = Vec::new();
        for (test, place) in places {
            let (block, value) = self.block(|lowering| match place {
                Place::Element(column, position) => lowering.read(column, position, access),
                Place::Byte(object, offset) => lowering.read_byte(object, offset, access),
                Place::Failure(failure) => {
                    lowering.fail(failure);
                    Ok(Value::Void)
                }
            })?;
            arms.push((test.uncounted(), block, value));
        }
        Ok(match (self.merge(arms), access.scalar) {
            (Value::Void, Scalar::Object) => {
                Value::Pointer(self.pointer(Vec::new(), Code::int(0), Code::int(0)))
            }
            (Value::Void, scalar) => Value::Number(self.dead_value(scalar), scalar),
            (value, _) => value,
        })
    }

    /// A value for code that no run reaches. It is no constant, so that the decisions on it stay.
    pub(super) fn dead_value(&mut self, scalar: Scalar) -> Code {
        Code::Read(self.temporary("unreached", scalar), None)
    }

    /// A number must be of the access's type.
    pub(super) fn store(
        &mut self,
        pointer: &Pointer,
        access: Access,
        mut value: Value,
    ) -> Result<()> {
        self.side_effects += 1;
        let Some(places) = self.places(pointer, access)? else {
            return self.store_bytes(pointer, access, value);
        };
        if places.len() != 1 || access.is_volatile || !matches!(places[0].1, Place::Element(..)) {
            value = self.spill_value(value);
        }
        let mut arms = Vec::new();
        for (test, place) in places {
            let (block, ()) = self.block(|lowering| match place {
                Place::Element(column, position) => {
                    lowering.write(column, position, access, value.clone())
                }
                Place::Byte(object, offset) => {
                    lowering.write_byte(object, offset, access, value.clone())
                }
                Place::Failure(failure) => {
                    lowering.fail(failure);
                    Ok(())
                }
            })?;
            arms.push((test.uncounted(), block, Value::Void));
        }
        self.merge(arms);
        Ok(())
    }

    /// Each place with its test, to be tried in order. `None` if the access must be made bytewise.
    fn places(&mut self, pointer: &Pointer, access: Access) -> Result<Option<Vec<(Code, Place)>>> {
        let mut places = Vec::new();
        for object in pointer.objects() {
            let own: Vec<_> =
                pointer.targets.iter().copied().filter(|it| it.object == object).collect();
            own.iter().for_each(|&target| self.memory.grow(target, access.size()));
            let layout = self.memory.object(object);
            if layout.columns.iter().any(|column| column.count() > MAX_ELEMENTS) {
                return self.refuse(format!("`{}`, which has over 100,000 elements", layout.name));
            }
            let mut offsets: Vec<i64> =
                own.iter().flat_map(|it| it.offsets(access.size())).collect();
            offsets.retain(|&offset| offset >= 0 && offset + access.size() <= layout.size);
            offsets.sort_unstable();
            offsets.dedup();
            let is_sure = sure_offset(&own).is_some();
            let Some(found) = self.places_in(pointer, object, &offsets, access) else {
                return Ok(None);
            };
            let is_in = self.is_in(pointer, object);
            let is_total = is_sure && !found.is_empty();
            places.extend(found.into_iter().map(|(test, place)| {
                (is_in.clone().and(if is_sure { Code::Bool(true) } else { test }), place)
            }));
            places.extend((!is_total).then(|| (is_in, Place::Failure(self.past(object)))));
        }
        if places.len() > MAX_BRANCHES {
            return self
                .refuse(format!("an access that can reach over {MAX_BRANCHES} different places"));
        }
        if let [(test, _), (Code::Bool(true), Place::Failure(failure))] = &places[..] {
            self.require(test.clone(), failure.clone());
            places.pop();
        }
        Ok(Some(places))
    }

    fn places_in(
        &self,
        pointer: &Pointer,
        object: ObjectId,
        offsets: &[i64],
        access: Access,
    ) -> Option<Vec<(Code, Place)>> {
        let columns = &self.memory.object(object).columns;
        let (mut runs, mut places) = (Vec::<Run>::new(), Vec::new());
        let is_at = |offset: i64| {
            pointer.offset.code().binary(Binary::Eq, Scalar::Whole, Code::int(offset))
        };
        for &offset in offsets {
            let start = 8 * offset + access.start;
            let found = |(at, column): (usize, &Column)| {
                Some((at, column.element_at(start..start + access.width)?))
            };
            let overlapping: Vec<_> = columns.iter().enumerate().filter_map(found).collect();
            let is_integer = |scalar| matches!(scalar, Scalar::Int(_) | Scalar::Bool);
            match overlapping[..] {
                [(column, (position, own))] if own == start && access.fits(&columns[column]) => {
                    extend(&mut runs, column, (offset, position));
                }
                _ if !is_integer(access.scalar)
                    || overlapping.iter().any(|it| !is_integer(columns[it.0].scalar)) =>
                {
                    let why = format!(
                        "`{}` is used as another kind of value than it holds",
                        self.memory.object(object).name
                    );
                    places.push((is_at(offset), Place::Failure(Failure::Unknown(why))));
                }
                _ if (access.start, access.width) == (0, 8) => {
                    places.push((is_at(offset), Place::Byte(object, offset)))
                }
                _ => return None,
            }
        }
        let is_lone = runs.len() == 1
            && places.is_empty()
            && pointer
                .targets
                .iter()
                .filter(|it| it.object == object)
                .all(|it| it.step == runs[0].step.0 || it.is_exact());
        for Run { column, first, step, count } in runs {
            let steps =
                if count == 1 { Code::int(0) } else { pointer.offset.steps_from(first.0, step.0) };
            let whole = |operator, left: Code, right: i64| {
                left.binary(operator, Scalar::Whole, Code::int(right))
            };
            let test = match count {
                1 => is_at(first.0),
                _ if is_lone || step.0 == 1 => in_run(pointer, first.0, step.0, count),
                _ => in_run(pointer, first.0, step.0, count).and(whole(
                    Binary::Eq,
                    whole(Binary::Rem, pointer.offset.steps_from(first.0, 1), step.0),
                    0,
                )),
            };
            let position = whole(Binary::Add, whole(Binary::Mul, steps, step.1), first.1);
            let position = (columns[column].count() > 1).then_some(position);
            places.push((test, Place::Element((object, column), position)));
        }
        Some(places)
    }

    pub(super) fn read_cell(
        &mut self,
        column: ColumnId,
        part: Part,
        position: &Option<Code>,
    ) -> Code {
        let cell = self.memory.cell(column, part);
        self.memory.shapes.has_changed |= self.memory.facts.read.insert(cell);
        let object = self.memory.object(column.0);
        let at = position.as_ref().map_or(Some(0), Code::as_int).filter(|_| object.is_fixed);
        match at.and_then(|at| self.memory.facts.initial.get(&cell)?.get(at as usize)) {
            Some(Code::Int(number, _))
                if position.is_none() && self.memory.column(column).path.is_empty() =>
            {
                Code::Int(*number, Some(object.name.as_str().into()))
            }
            Some(known) if known.is_constant() => known.clone(),
            _ => Code::Read(cell, position.clone().map(Box::new)),
        }
    }

    pub(super) fn read(
        &mut self,
        column: ColumnId,
        position: Option<Code>,
        access: Access,
    ) -> Result<Value> {
        self.initialise(column)?;
        self.note_volatile(column.0, access, true);
        if self.memory.facts.may_be_unset.contains(&column) && access.unset != Unset::IsIgnored {
            let what = format!("`{}` is read before it is set", self.memory.object(column.0).name);
            let is_fault =
                access.unset == Unset::Faults && !self.memory.facts.escaped.contains(&column.0);
            let is_set = self.read_cell(column, Part::IsSet, &position);
            self.require(
                is_set,
                if is_fault { Failure::Fault(what) } else { Failure::Unknown(what) },
            );
        }
        let (own, value) =
            (self.memory.column(column).scalar, self.read_cell(column, Part::Value, &position));
        if own != Scalar::Object {
            let value = value.cast(own, access.scalar);
            let value =
                if own == access.scalar { value } else { super::bytes::truncated(value, access) };
            return Ok(Value::Number(value, access.scalar));
        }
        let targets = self.memory.points_to(column).to_vec();
        let offset = match sure_offset(&targets) {
            Some(_) => Code::int(0),
            None => self.read_cell(column, Part::Offset, &position),
        };
        let pointer = self.pointer(targets, value.clone(), offset);
        // The read is what makes it an input, and finds an unset local, even if its value is known.
        if pointer.object != value {
            self.emit(StmtKind::Touch(value));
        }
        Ok(Value::Pointer(pointer))
    }

    pub(super) fn write(
        &mut self,
        column: ColumnId,
        position: Option<Code>,
        access: Access,
        value: Value,
    ) -> Result<()> {
        if self.memory.object(column.0).is_fixed {
            self.discard(value);
            self.fail(Failure::Fault("a constant is written".into()));
            return Ok(());
        }
        self.initialise(column)?;
        self.note_volatile(column.0, access, false);
        if access.is_volatile && self.memory.object(column.0).is_external() {
            self.record_write(column, &position, &value)?;
        }
        let has_flag = self.memory.facts.may_be_unset.contains(&column);
        let position = position.map(|it| {
            if has_flag || access.scalar == Scalar::Object {
                self.spill(it, Scalar::Whole)
            } else {
                it
            }
        });
        match value {
            Value::Pointer(pointer) => {
                self.memory.join(column, &pointer.targets);
                let [mut object, offset] = pointer.codes();
                let known = sure_offset(self.memory.points_to(column));
                if known.is_none() || known != Some(0) && self.memory.object(column.0).is_external()
                {
                    // The offset goes first, and the object's code may read it.
                    if !object.is_plain() {
                        object = self.spill(object, Scalar::Object);
                    }
                    self.assign(column, Part::Offset, &position, offset);
                }
                self.assign(column, Part::Value, &position, object);
            }
            Value::Number(code, scalar) => {
                let own = self.memory.column(column).scalar;
                let code = super::bytes::truncated(
                    code.cast(scalar, own),
                    Access { scalar: own, ..access },
                );
                self.assign(column, Part::Value, &position, code);
            }
            Value::Record(_) | Value::Void => {}
        }
        if has_flag {
            self.assign(column, Part::IsSet, &position, Code::Bool(true));
        }
        Ok(())
    }

    /// A store to a local that nothing reads is left out, so that its value needs no inputs.
    pub(super) fn assign(
        &mut self,
        column: ColumnId,
        part: Part,
        position: &Option<Code>,
        value: Code,
    ) {
        let cell: CellId = self.memory.cell(column, part);
        self.frame.non_null.retain(|&checked| checked != cell);
        let object = self.memory.object(column.0);
        let is_idle = object.start == Start::Unset
            && object.origin != Origin::Temporary
            && !self.memory.facts.read.contains(&cell);
        if !(is_idle && (value.is_plain() || matches!(value, Code::Fill(_)))) {
            self.emit(StmtKind::Assign(cell, position.clone(), value));
        }
    }

    fn note_volatile(&mut self, object: ObjectId, access: Access, is_read: bool) {
        if access.is_volatile && self.memory.object(object).is_external() {
            let may_repeat = self.frame.loop_depth > 0 || self.callers.len() > 1;
            let (was_read, count) = self.notes.volatile.entry(object).or_default();
            // A write after the only read cannot make that read stale.
            *count += usize::from(is_read || !*was_read) * (1 + usize::from(may_repeat));
            *was_read |= is_read;
        }
    }
}

fn in_run(pointer: &Pointer, first: i64, step: i64, count: i64) -> Code {
    match &pointer.offset.terms[..] {
        [(code, factor)] if *factor == step && (first - pointer.offset.constant) % step == 0 => {
            let low = (first - pointer.offset.constant) / step;
            code.clone().within(low.into(), (low + count - 1).into())
        }
        _ => pointer.offset.code().within(first.into(), (first + step * (count - 1)).into()),
    }
}

/// Adds an offset and the position there to the column's last run, or starts a run.
fn extend(runs: &mut Vec<Run>, column: usize, next: (i64, i64)) {
    if let Some(run) = runs.iter_mut().rfind(|run| run.column == column) {
        let step = (next.0 - run.first.0, next.1 - run.first.1);
        if run.count == 1 || step == (run.step.0 * run.count, run.step.1 * run.count) {
            run.step = if run.count == 1 { step } else { run.step };
            run.count += 1;
            return;
        }
    }
    runs.push(Run { column, first: next, step: (0, 0), count: 1 });
}
