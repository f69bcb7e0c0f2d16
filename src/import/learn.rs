//! What the data flow of one pass tells the next: which pointers need objects, which locals may be
//! unset, and what the stubs must record and set.

use super::code::{CellId, Scalar};
use super::flow::Flow;
use super::lower::{Lowered, PointerArgument};
use super::memory::shapes::{self, Argument};
use super::memory::targets::Target;
use super::memory::{BEYOND, ColumnId, Memory, ObjectId, Origin, Part, Start};
use super::tree::{Kind, Storage};

/// The most values that a stub sets or sees behind one argument, and the most that it sets or sees
/// elsewhere.
const MAX_PARTS: usize = 16;
const MAX_GLOBALS: usize = 4;
const FEW_CALLS: i64 = 12;

pub(super) fn learn(memory: &mut Memory, lowered: &Lowered, flows: &[Flow]) {
    let Some(flow) = flows.last() else { return };
    for &(cell, _) in lowered.set_up.iter().flat_map(|&set_up| flows[set_up].writes.keys()) {
        let object = memory.object_of(cell);
        if matches!(object.origin, Origin::Variable(_)) && object.start == Start::Input {
            let key = object.key.clone();
            memory.shapes.is_stale |= memory.shapes.set_up.insert(key);
        }
    }
    if memory.shapes.is_stale {
        return;
    }
    size_logs(memory, lowered, flow);
    let is_kept = |&(cell, position): &(CellId, Option<i64>)| {
        memory.request.version_count > 1
            || !flow
                .always_writes((cell, position), memory.column(memory.facts.cells[cell].0).count())
    };
    let kept: Vec<_> = flow
        .writes
        .keys()
        .copied()
        .filter(|it| memory.object_of(it.0).start == Start::Input && is_kept(it))
        .collect();
    for &(cell, position) in flow.exposed.iter().chain(&kept) {
        let (column, part) = memory.facts.cells[cell];
        match (memory.object(column.0).start, memory.column(column).scalar) {
            (Start::Input, Scalar::Object) => {
                positions(memory, column, position).for_each(|at| memory.want_pointee(column, at))
            }
            (Start::Unset, _) if part == Part::Value && can_be_unset(memory, column.0) => {
                memory.shapes.has_changed |= memory.facts.may_be_unset.insert(column);
            }
            _ => {}
        }
    }
    lowered
        .notes
        .pointer_arguments
        .iter()
        .for_each(|argument| learn_argument(memory, lowered, flow, argument));
    lowered.notes.stubs.keys().for_each(|&stub| learn_globals(memory, lowered, flow, stub));
    // This finds differences between versions. The goals of one version seldom need it.
    if memory.request.version_count > 1 {
        alias_arguments(memory, flow);
    }
}

fn positions(memory: &Memory, column: ColumnId, position: Option<i64>) -> std::ops::Range<i64> {
    position.map_or(0..memory.column(column).count(), |at| at..at + 1)
}

fn can_be_unset(memory: &Memory, object: ObjectId) -> bool {
    let Origin::Variable(id) = memory.object(object).origin else { return false };
    !memory.unit.functions.iter().any(|function| function.parameters.contains(&id))
}

fn size_logs(memory: &mut Memory, lowered: &Lowered, flow: &Flow) {
    for &counter in &lowered.notes.counters {
        let object = memory.object_of(counter);
        let stated = memory
            .request
            .stubs
            .iter()
            .rfind(|(name, _)| object.name.strip_suffix("_calls") == Some(name));
        let most = if object.origin == Origin::Hidden {
            4 * memory.bounds.calls
        } else {
            memory.bounds.calls
        };
        let count = flow.counts.get(&counter).map_or(0, |&count| count.min(1 << 30) as i64);
        // So few calls are seldom those of a loop, and every run may make them all.
        let usual = if count <= FEW_CALLS { count.max(1) } else { most };
        let wanted = stated.and_then(|(_, calls)| *calls).unwrap_or(usual);
        let key = object.key.trim_end_matches(" count").into();
        let (capacity, is_capped) = memory.shapes.capacities.entry(key).or_insert((1, false));
        memory.shapes.is_stale |= wanted > *capacity;
        *capacity = wanted.max(*capacity);
        memory.shapes.has_changed |= count > *capacity && !std::mem::replace(is_capped, true);
    }
}

/// Whether the code may read an element after a call that `counter` counts, and write it before one.
pub(super) fn around(
    flow: &Flow,
    counter: CellId,
    cell: CellId,
    position: Option<i64>,
) -> [bool; 2] {
    let Some(&(first, last)) = flow.writes.get(&(counter, Some(0))) else { return [false; 2] };
    let elements = [(cell, position), (cell, None)];
    [
        elements.iter().any(|element| flow.reads.get(element).is_some_and(|times| times.1 > first)),
        elements.iter().any(|element| flow.writes.get(element).is_some_and(|times| times.0 < last)),
    ]
}

/// How many bytes a stub can use behind a pointer.
fn room(memory: &Memory, target: Target, size: i64) -> i64 {
    match target.is_exact() {
        true if size <= 1 => target.region.1 - target.offset,
        _ => size.max(1).min(memory.object(target.object).size),
    }
}

fn learn_argument(memory: &mut Memory, lowered: &Lowered, flow: &Flow, argument: &PointerArgument) {
    let targets: Vec<Target> = argument
        .targets
        .iter()
        .copied()
        .filter(|it| it.object > BEYOND && memory.object(it.object).size > 0)
        .collect();
    for target in &targets {
        memory.shapes.has_changed |= memory.facts.escaped.insert(target.object);
    }
    let Some(pointee) = argument.pointee.filter(|_| !targets.is_empty()) else { return };
    let (counter, key) =
        (lowered.notes.stubs[&argument.stub], memory.object(argument.stub).key.clone());
    let known = memory.shapes.stubs[&key].arguments.get(&argument.position);
    let mut own = known.cloned().unwrap_or(Argument { room: i64::MAX, ..Argument::default() });
    let is_record = matches!(memory.unit.kind(pointee), Kind::Record(_));
    // A pointer to a number may be to the first of many.
    let size = if is_record { memory.unit.types[pointee].size } else { 1 };
    let has_nothing_behind =
        argument.targets.iter().any(|it| it.object != 0 && !targets.contains(it));
    own.room = targets
        .iter()
        .map(|&target| room(memory, target, size))
        .fold(if has_nothing_behind { 0 } else { own.room }, i64::min);
    let can_set = !memory.unit.is_constant(pointee)
        && targets.iter().all(|it| !memory.object(it.object).is_fixed);
    own.can_be_local |= targets.iter().any(|it| memory.object(it.object).start == Start::Unset);
    for target in targets.iter().filter(|target| target.is_exact()) {
        let object = memory.object(target.object);
        for (at, column) in object
            .columns
            .iter()
            .enumerate()
            .filter(|(_, it)| it.scalar != Scalar::Object && !it.is_bit_field)
        {
            let Some(cell) = memory.facts.cells.get_index_of(&((target.object, at), Part::Value))
            else {
                continue;
            };
            for position in 0..column.count().min(1024) {
                let (distance, size) =
                    (column.start_of(position) / 8 - target.offset, column.width / 8);
                let [is_read, is_seen] = around(flow, counter, cell, Some(position));
                let is_free = own.parts.keys().all(|&(start, length)| {
                    (start, length) == (distance, size)
                        || start + length <= distance
                        || distance + size <= start
                });
                let has_room =
                    own.parts.len() < MAX_PARTS || own.parts.contains_key(&(distance, size));
                if distance >= 0
                    && distance + size <= own.room
                    && (is_read && can_set || is_seen)
                    && is_free
                    && has_room
                {
                    let suffix = match (target.offset, column.count()) {
                        (0, 1) => column.suffix(),
                        _ => format!(
                            "{}_{}",
                            if target.offset == 0 { column.suffix() } else { String::new() },
                            distance / size
                        ),
                    };
                    let part = shapes::Part { suffix, ..shapes::Part::default() };
                    let (_, part) =
                        own.parts.entry((distance, size)).or_insert((column.scalar, part));
                    part.is_set |= is_read && can_set;
                    part.is_seen |= is_seen;
                }
            }
        }
    }
    let may_be_unset = memory
        .facts
        .may_be_unset
        .iter()
        .any(|(object, _)| targets.iter().any(|it| it.object == *object));
    for (_, part) in own.parts.values_mut() {
        part.may_be_unset |= may_be_unset;
        part.is_set &= targets.iter().all(|it| !memory.object(it.object).is_fixed);
    }
    let has_changed = known.is_none_or(|known| {
        (known.room, known.can_be_local, &known.parts) != (own.room, own.can_be_local, &own.parts)
    });
    memory.shapes.has_changed |= has_changed;
    memory.shapes.stubs[&key].arguments.insert(argument.position, own);
}

/// Whether other files can name an object.
pub(super) fn is_public(memory: &Memory, object: ObjectId) -> bool {
    let object = memory.object(object);
    let is_named = matches!(object.origin, Origin::Variable(id) if memory.unit.variables[id].storage == Storage::External && !memory.unit.is_constant(memory.unit.variables[id].ty));
    is_named && object.start != Start::Unset
}

/// Whether the code behind a stub may get at an object that it is given no pointer to: by its name,
/// through a pointer kept elsewhere, or by calling back. The C library does none of that.
pub(super) fn is_in_reach(memory: &Memory, stub: ObjectId, id: ObjectId) -> bool {
    let is_of_library = matches!(memory.object(stub).origin, Origin::Function(id) if memory.unit.is_system(memory.unit.functions[id].at));
    let object = memory.object(id);
    let lasts = match object.origin {
        Origin::Variable(variable) => !memory.unit.is_constant(memory.unit.variables[variable].ty),
        _ => matches!(object.origin, Origin::Pointee(_) | Origin::Fixed(_)),
    };
    lasts && object.is_external() && !is_of_library
}

/// Lets a stub set what the code reads after it, and see what the code writes before it. With one
/// version, it only sets what it is likely to: a public global, or what the code reads again.
fn learn_globals(memory: &mut Memory, lowered: &Lowered, flow: &Flow, stub: ObjectId) {
    let (counter, key) = (lowered.notes.stubs[&stub], memory.object(stub).key.clone());
    let arguments = lowered.notes.pointer_arguments.iter().filter(|it| it.stub == stub);
    let given: Vec<ObjectId> = arguments.flat_map(|it| &it.targets).map(|it| it.object).collect();
    let (is_compared, last_call) = (
        memory.request.version_count > 1,
        flow.writes.get(&(counter, Some(0))).map_or(0, |it| it.1),
    );
    let mut found: Vec<_> = [&flow.reads, &flow.writes]
        .into_iter()
        .enumerate()
        .flat_map(|(side, all)| all.iter().map(move |it| (side, it)))
        .collect();
    // What a loop waits for is read first.
    found.sort_by_key(|(_, (_, times))| times.0);
    for (side, (&(cell, position), &(first, _))) in found {
        let ((object, at), _) = memory.facts.cells[cell];
        let (layout, column) = (memory.object(object), memory.column((object, at)));
        let is_plain = column.scalar != Scalar::Object
            && !column.is_bit_field
            && !column.is_const
            && layout.start == Start::Input;
        let is_read_again =
            first < last_call && !given.is_empty() && matches!(layout.origin, Origin::Pointee(_));
        let is_wanted = is_plain
            && is_in_reach(memory, stub, object)
            && around(flow, counter, cell, position)[side];
        let is_likely = side == 0 && (is_public(memory, object) || is_read_again);
        let Some(position) = position.filter(|_| is_wanted && (is_compared || is_likely)) else {
            continue;
        };
        if is_public(memory, object) || !given.contains(&object) {
            let element =
                shapes::Element { object: layout.key.clone(), path: column.path.clone(), position };
            let globals = &mut memory.shapes.stubs[&key].globals[side];
            memory.shapes.has_changed |= globals.len() < MAX_GLOBALS && globals.insert(element);
        }
    }
}

/// Lets two parameters point to one object, if they are of one type and the code writes through one.
fn alias_arguments(memory: &mut Memory, flow: &Flow) {
    let pointees = memory
        .facts
        .objects
        .values()
        .enumerate()
        .filter(|(_, it)| it.origin == Origin::Pointee(1) && it.rank[0] == 0 && it.size > 0);
    let pointees: Vec<(ObjectId, i64)> = pointees.map(|(id, it)| (id, it.rank[1])).collect();
    let is_written = |object: ObjectId| {
        flow.writes.keys().any(|&(cell, _)| memory.facts.cells[cell].0.0 == object)
    };
    let is_used = |object: ObjectId| {
        flow.reads.keys().any(|&(cell, _)| memory.facts.cells[cell].0.0 == object)
            || is_written(object)
    };
    let spelling = |object: ObjectId| {
        memory
            .object(object)
            .element
            .map(|ty| (&memory.unit.types[ty].spelling, memory.object(object).count))
    };
    let mut pairs = Vec::new();
    for (at, &(second, position)) in pointees.iter().enumerate() {
        for &(first, other) in pointees[..at].iter().filter(|it| spelling(it.0) == spelling(second))
        {
            let is_restricted =
                [position, other].iter().any(|&position| is_restricted(memory, position));
            if (is_written(first) && is_used(second) || is_written(second) && is_used(first))
                && !is_restricted
            {
                pairs.push([first, second].map(|object| memory.start_of(object)));
            }
        }
    }
    pairs.into_iter().for_each(|[a, b]| memory.allow_alias(a, b));
}

pub(super) fn is_restricted(memory: &Memory, parameter: i64) -> bool {
    let parameters = &memory.unit.functions[memory.version.entry].parameters;
    parameters
        .get(parameter as usize)
        .is_some_and(|&id| memory.unit.types[memory.unit.variables[id].ty].is_restrict)
}
