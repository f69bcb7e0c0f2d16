//! Calls of functions that have no code, and the other events that the outside sees.
//!
//! A stub's results and effects are inputs, and its arguments are outputs, each with an element for
//! every call. `harness.rs` writes the C that does the same.

use super::access::{Access, Unset};
use super::aggregates::Lvalue;
use super::pointers::Pointer;
use super::{Failure, Lowering, PointerArgument, Result, Value};
use crate::diagnostic::counted;
use crate::import::code::{CellId, Code, Scalar, StmtKind, U8};
use crate::import::memory::shapes::Key;
use crate::import::memory::{ColumnId, Memory, Object, ObjectId, Origin, Part, Start};
use crate::import::tree::{Expr, Kind, TypeId};
use crate::language::model::FloatType;
use crate::language::syntax::Binary;

/// The keys of the two counters of events: of calls alone, and of calls and volatile writes.
pub(in crate::import) const CALL_ORDER: &str = "call_order";
const WRITE_ORDER: &str = "write_order";

/// The key of the record for a value behind a stub's argument, after the stub's own.
pub(in crate::import) fn part_key(
    argument: usize,
    distance: i64,
    size: i64,
    is_set: bool,
) -> String {
    format!("{} {argument} {distance} {size}", if is_set { "sets" } else { "sees" })
}

/// Records with one element for each call or event, and the number of the current one.
struct Log {
    key: Key,
    name: String,
    counter: CellId,
    capacity: i64,
    position: Code,
}

impl<'u> Lowering<'_, 'u> {
    /// `what` says what there can be too many of.
    fn open_log(&mut self, key: Key, name: String, origin: Origin, what: &str) -> Log {
        let (capacity, is_capped) =
            self.memory.shapes.capacities.get(&key).copied().unwrap_or((1, false));
        let (own, at) = (format!("{key} count"), self.frame.at);
        let object = self.memory.get_or_add(&own, |memory| {
            let object = Object::new(&*own, format!("{name}_calls"), origin, Start::Zero);
            Memory::untyped(
                Object { rank: vec![3, memory.facts.objects.len() as i64], at, ..object },
                Scalar::Whole,
                1,
            )
        });
        let counter = self.memory.cell((object, 0), Part::Value);
        self.notes.counters.insert(counter);
        if is_capped {
            let has_room =
                Code::Read(counter, None).binary(Binary::Lt, Scalar::Whole, Code::int(capacity));
            self.require(
                has_room,
                Failure::Unknown(format!(
                    "there are more than {}{what}",
                    counted(capacity as usize, "call")
                )),
            );
        }
        let position = if capacity == 1 { Code::int(0) } else { Code::Read(counter, None) };
        Log { key, name, counter, capacity, position }
    }

    fn close_log(&mut self, log: &Log) {
        let next = Code::Read(log.counter, None).binary(Binary::Add, Scalar::Whole, Code::int(1));
        self.emit(StmtKind::Assign(log.counter, None, next));
    }

    fn record(
        &mut self,
        log: &Log,
        (key, suffix): (&str, &str),
        start: Start,
        make: impl FnOnce(&Memory, Object) -> Object,
    ) -> ObjectId {
        let (key, at) = (format!("{} {key}", log.key), self.frame.at);
        self.memory.get_or_add(&key, |memory| {
            let object =
                Object::new(&*key, format!("{}{suffix}", log.name), Origin::Harness, start);
            make(memory, Object { rank: vec![3, memory.facts.objects.len() as i64], at, ..object })
        })
    }

    /// The current element of a record of C values.
    fn typed_entry(&mut self, log: &Log, names: (&str, &str), start: Start, ty: TypeId) -> Lvalue {
        let object =
            self.record(log, names, start, |memory, object| memory.typed(object, ty, log.capacity));
        // The results that are pointers get their objects only now that their owner exists.
        if start == Start::Input {
            self.memory.add_pointees();
        }
        let address =
            self.advanced(self.address(object), log.position.clone(), self.unit.types[ty].size);
        Lvalue { is_volatile: false, ..self.at(address, ty) }
    }

    /// The cell and the position of the current element of a record of plain values.
    fn entry_cell(
        &mut self,
        log: &Log,
        names: (&str, &str),
        start: Start,
        scalar: Scalar,
    ) -> (CellId, Option<Code>) {
        let object = self
            .record(log, names, start, |_, object| Memory::untyped(object, scalar, log.capacity));
        (
            self.memory.cell((object, 0), Part::Value),
            (log.capacity > 1).then(|| log.position.clone()),
        )
    }

    fn given(&mut self, log: &Log, names: (&str, &str), scalar: Scalar) -> Code {
        let (cell, position) = self.entry_cell(log, names, Start::Input, scalar);
        Code::Read(cell, position.map(Box::new))
    }

    fn note(&mut self, log: &Log, names: (&str, &str), scalar: Scalar, value: Code) {
        let (cell, position) = self.entry_cell(log, names, Start::Zero, scalar);
        self.emit(StmtKind::Assign(cell, position, value));
    }

    /// `event` is its key and its name, with a line break between. `details` are noted beside it.
    fn record_event(&mut self, order: &str, event: String, details: Vec<(&str, Scalar, Code)>) {
        let name = order.replace("_order", "");
        let log = self.open_log(order.into(), name, Origin::Hidden, " or volatile writes");
        self.note(
            &log,
            ("order", "_order"),
            Scalar::Event,
            Code::Member(Scalar::Event, event.into()),
        );
        for (name, scalar, value) in details {
            self.note(&log, (name, name), scalar, value);
        }
        self.close_log(&log);
    }

    fn record_volatile(&mut self, event: String, details: Vec<(&str, Scalar, Code)>) {
        self.memory.shapes.has_changed |=
            !std::mem::replace(&mut self.memory.shapes.has_volatile_writes, true);
        self.record_event(WRITE_ORDER, event, details);
    }

    pub(super) fn record_assembly(&mut self, text: &str) -> Result<()> {
        let code: Vec<&str> = text.split('"').skip(1).step_by(2).collect();
        let name = code.first().filter(|it| !it.is_empty()).unwrap_or(&"barrier");
        self.record_volatile(format!("assembly {code:?}\n{name}"), Vec::new());
        Ok(())
    }

    /// `value` can be repeated.
    pub(super) fn record_write(
        &mut self,
        column: ColumnId,
        position: &Option<Code>,
        value: &Value,
    ) -> Result<()> {
        let (object, layout) = (self.memory.object(column.0), self.memory.column(column));
        let event = format!("{}{}\n{}{}", object.key, layout.path, object.name, layout.suffix());
        let double = Scalar::Float(FloatType::F64);
        let mut details = match value.clone() {
            Value::Number(code, from @ Scalar::Float(_)) => {
                vec![("_floats", double, code.cast(from, double))]
            }
            Value::Number(code, from) => {
                vec![("_values", Scalar::Whole, code.cast(from, Scalar::Whole))]
            }
            Value::Pointer(pointer) => vec![
                ("_pointers", Scalar::Object, pointer.object),
                ("_values", Scalar::Whole, pointer.offset.code()),
            ],
            Value::Record(_) | Value::Void => Vec::new(),
        };
        details.extend(position.clone().map(|position| ("_positions", Scalar::Whole, position)));
        self.record_volatile(event, details);
        Ok(())
    }

    pub(super) fn call_stub(
        &mut self,
        stub: ObjectId,
        values: Vec<Value>,
        whole: &Expr,
        arguments: &[Expr],
    ) -> Result<Value> {
        let Object { key, name, element, origin, .. } = self.memory.object(stub).clone();
        if name.starts_with("__builtin_")
            || name.starts_with("__sync_")
            || name.ends_with("setjmp")
            || name.ends_with("longjmp")
        {
            return self.refuse(format!("a call of `{name}`"));
        }
        let Some(signature) = element.and_then(|ty| self.unit.signature(ty)) else {
            return self.refuse("this call");
        };
        let values: Vec<Value> = values.into_iter().map(|value| self.spill_value(value)).collect();
        let shapes = &mut self.memory.shapes;
        shapes.has_changed |= !shapes.stubs.contains_key(&key);
        shapes.stubs.entry(key.clone()).or_default();
        let orders =
            [(CALL_ORDER, shapes.stubs.len() > 1), (WRITE_ORDER, shapes.has_volatile_writes)];
        let log =
            self.open_log(key.clone(), name.clone(), Origin::Harness, &format!(" of `{name}`"));
        self.notes.stubs.insert(stub, log.counter);
        for (order, _) in orders.into_iter().filter(|it| it.1) {
            self.record_event(order, format!("{key}\n{name}"), Vec::new());
        }
        for (at, (value, argument)) in values.iter().zip(arguments).enumerate() {
            // An argument without a parameter can have another type at each call.
            let (ty, key) = match signature.parameters.get(at) {
                Some(&ty) => (ty, format!("argument {at}")),
                None => {
                    (argument.ty, format!("extra {at} {}", self.unit.types[argument.ty].spelling))
                }
            };
            let entry = self.typed_entry(&log, (&key, &format!("_arg{}", at + 1)), Start::Zero, ty);
            let converted = self.convert(value.clone(), ty)?;
            self.set(&entry, converted)?;
        }
        for is_set in [false, true] {
            for (position, value) in values.iter().enumerate() {
                let Value::Pointer(pointer) = value else { continue };
                self.behind(&log, position, pointer, is_set)?;
                let pointee =
                    signature.parameters.get(position).and_then(|&ty| self.unit.element(ty));
                let argument =
                    PointerArgument { stub, position, targets: pointer.targets.clone(), pointee };
                self.notes.pointer_arguments.extend(is_set.then_some(argument));
            }
            self.elsewhere(&log, is_set)?;
        }
        let buffer = self.memory.shapes.stubs[&key].returns_into.and_then(|at| values.get(at));
        let result = match (self.unit.kind(signature.returns), buffer) {
            (Kind::Void, _) => Value::Void,
            (&Kind::Pointer(element), Some(Value::Pointer(buffer))) => {
                self.cursor_in(&log, buffer, element)
            }
            _ => {
                let entry =
                    self.typed_entry(&log, ("result", "_result"), Start::Input, signature.returns);
                match self.get(entry)? {
                    Value::Record(from) => self.kept_record(whole, &from)?,
                    value => self.spill_value(value),
                }
            }
        };
        self.close_log(&log);
        if matches!(origin, Origin::Function(id) if self.unit.functions[id].never_returns) {
            self.emit(StmtKind::Error(format!("{name} is called")));
        }
        Ok(result)
    }

    /// A result that points some elements past an argument.
    fn cursor_in(&mut self, log: &Log, buffer: &Pointer, element: TypeId) -> Value {
        self.notes.presumptions.insert(format!(
            "`{}` returns a pointer up to 255 elements past its argument",
            log.name
        ));
        let steps = self.given(log, ("result at", "_result_at"), U8).cast(U8, Scalar::Whole);
        let failure =
            Failure::Unknown(format!("`{}` returns a pointer outside its argument", log.name));
        self.require(buffer.is_null().not(), failure.clone());
        let buffer = self.without_null(buffer);
        let cursor = self.advanced(buffer, steps, self.unit.types[element].size.max(1));
        let sizes = cursor.objects().into_iter().map(|id| self.memory.object(id));
        let end = sizes
            .map(|it| if it.is_guessed { i32::MAX.into() } else { it.size })
            .min()
            .unwrap_or(0);
        self.require(cursor.offset.code().within(0, end.into()), failure);
        Value::Pointer(self.spill_pointer(cursor))
    }

    /// Notes or sets the values behind a pointer argument.
    fn behind(
        &mut self,
        log: &Log,
        position: usize,
        pointer: &Pointer,
        is_set: bool,
    ) -> Result<()> {
        let Some(argument) = self.memory.shapes.stubs[&log.key].arguments.get(&position).cloned()
        else {
            return Ok(());
        };
        let is_wanted = |part: &crate::import::memory::shapes::Part| {
            if is_set { part.is_set } else { part.is_seen }
        };
        let parts = argument.parts.iter().filter(|((distance, size), (_, part))| {
            distance + size <= argument.room && is_wanted(part)
        });
        let parts: Vec<_> = parts.collect();
        let mut test = pointer.is_null().not();
        if parts.is_empty() {
            return Ok(());
        } else if is_set && !argument.can_be_local {
            test = test.and(self.given(
                log,
                (&format!("changes {position}"), &format!("_changes_arg{}", position + 1)),
                Scalar::Bool,
            ));
        }
        self.when(test, |lowering| {
            let pointer = lowering.without_null(pointer);
            for (&(distance, size), (scalar, part)) in parts {
                let (place, access) =
                    (lowering.shifted(pointer.clone(), distance), Access::of(*scalar, 8 * size));
                let verb = if is_set { "sets" } else { "sees" };
                let (key, suffix) = (
                    part_key(position, distance, size, is_set),
                    format!("_{verb}_arg{}{}", position + 1, part.suffix),
                );
                if is_set {
                    let value = lowering.given(log, (&key, &suffix), *scalar);
                    lowering.store(&place, access, Value::Number(value, *scalar))?;
                } else if let Value::Number(value, _) =
                    lowering.load(&place, Access { unset: Unset::IsIgnored, ..access })?
                {
                    lowering.note(log, (&key, &suffix), *scalar, value);
                }
            }
            Ok(())
        })
    }

    /// Notes or sets what a stub reaches without a pointer.
    fn elsewhere(&mut self, log: &Log, is_set: bool) -> Result<()> {
        let elements = self.memory.shapes.stubs[&log.key].globals[usize::from(!is_set)].clone();
        for (at, element) in elements.iter().enumerate() {
            let Some(column) = self.memory.column_of(element) else { continue };
            let layout = self.memory.column(column).clone();
            let position = (layout.count() > 1).then(|| Code::int(element.position));
            let number =
                position.as_ref().map_or(String::new(), |_| format!("_{}", element.position));
            let name = format!("{}{}{number}", self.memory.object(column.0).name, layout.suffix());
            let access = Access::of(layout.scalar, layout.width);
            if !is_set {
                if let Value::Number(value, _) = self.read(column, position, access)? {
                    self.note(
                        log,
                        (&format!("sees global {at}"), &format!("_sees_{name}")),
                        layout.scalar,
                        value,
                    );
                }
                continue;
            }
            let changes = self.given(
                log,
                (&format!("changes global {at}"), &format!("_changes_{name}")),
                Scalar::Bool,
            );
            let value = self.given(
                log,
                (&format!("sets global {at}"), &format!("_sets_{name}")),
                layout.scalar,
            );
            self.when(changes, |lowering| {
                lowering.write(column, position, access, Value::Number(value, layout.scalar))
            })?;
        }
        Ok(())
    }
}
