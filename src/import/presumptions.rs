//! What the import takes for granted and no run can check. Each becomes a `presume` of the spec, so
//! that nothing is called the same or infeasible on the strength of it.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Modelled;
use super::code::Scalar;
use super::fingerprint::{Fingerprints, Item};
use super::flow::Flow;
use super::learn::{around, is_in_reach, is_public, is_restricted};
use super::memory::{BEYOND, Memory, ObjectId, Origin, Start};
use super::tree::{Kind, TypeId, Unit};
use crate::diagnostic::some_of;

const MAX_NAMED: usize = 4;

pub(super) fn presumptions(versions: &[Modelled]) -> BTreeSet<String> {
    let (mut all, is_compared) = (BTreeSet::new(), versions.len() > 1);
    for version @ Modelled { memory, lowered, .. } in versions {
        all.extend(lowered.notes.presumptions.iter().cloned());
        // Versions can also differ in whether they read it at all.
        let volatile = lowered
            .notes
            .volatile
            .iter()
            .filter(|(_, (is_read, count))| *is_read && (*count > 1 || is_compared));
        all.extend(
            named(memory, volatile.map(|it| *it.0))
                .map(|it| format!("nothing else changes or minds a read of the volatile {it}")),
        );
        all.extend(
            named(memory, overlapping(version))
                .map(|it| format!("{it} share no memory, unless an input says that they are one")),
        );
        let [set, seen] = unmodelled(version);
        all.extend(
            named(memory, set)
                .map(|it| format!("the stubs change no more of {it} than their inputs say")),
        );
        all.extend(
            named(memory, seen)
                .filter(|_| is_compared)
                .map(|it| format!("the stubs look at no more of {it} than their outputs show")),
        );
        let cursors = memory
            .shapes
            .pointees
            .values()
            .filter_map(|it| Some((&it.name, &it.cursor_in.as_ref()?.0)));
        all.extend(cursors.filter_map(|(name, key)| {
            Some(format!("`{name}` points into `{}`", memory.facts.objects.get(key)?.name))
        }));
    }
    if let [first, rest @ ..] = versions {
        for other in rest {
            let changed = [changed(first, other), changed(other, first)].concat();
            let changed: IndexSet<String> =
                changed.into_iter().map(|name| format!("`{name}`")).collect();
            let names = some_of(changed.iter().map(String::as_str), MAX_NAMED);
            all.extend(
                (!changed.is_empty())
                    .then(|| format!("the change to the definition of {names} does not matter")),
            );
        }
    }
    all
}

fn named(memory: &Memory, objects: impl IntoIterator<Item = ObjectId>) -> Option<String> {
    let names: IndexSet<String> =
        objects.into_iter().map(|id| format!("`{}`", memory.object(id).name)).collect();
    (!names.is_empty()).then(|| some_of(names.iter().map(String::as_str), MAX_NAMED))
}

/// The objects that the code reads or writes, and those that it writes.
fn used(memory: &Memory, flow: &Flow) -> [IndexSet<ObjectId>; 2] {
    let object = |&(cell, _): &(usize, Option<i64>)| memory.facts.cells[cell].0.0;
    [
        flow.reads.keys().chain(flow.writes.keys()).map(object).collect(),
        flow.writes.keys().map(object).collect(),
    ]
}

/// The objects that could overlap one that is written, or be one that they are compared with.
fn overlapping(version: &Modelled) -> Vec<ObjectId> {
    let (memory, [used, written]) = (&version.memory, used(&version.memory, version.flow()));
    let is_placed_by_caller = |id: ObjectId| {
        matches!(memory.object(id).origin, Origin::Pointee(_) | Origin::Fixed(_) | Origin::Callback)
            || id == BEYOND
    };
    let is_reachable = |id: ObjectId| match memory.object(id).origin {
        Origin::Variable(variable) => {
            memory.object(id).start != Start::Unset
                && (is_public(memory, id) || memory.version.source.may_escape(variable))
        }
        Origin::Function(_) => true,
        _ => is_placed_by_caller(id),
    };
    let can_meet = |a: ObjectId, b: ObjectId| {
        a != b && is_placed_by_caller(a) && is_reachable(b)
            || is_placed_by_caller(b) && is_reachable(a) && a != b
    };
    let is_free = |id: ObjectId| {
        memory.object(id).origin != Origin::Pointee(1)
            || memory.object(id).rank[0] != 0
            || !is_restricted(memory, memory.object(id).rank[1])
    };
    let can_overlap = |a: ObjectId, b: ObjectId| match [a, b].map(|id| memory.object(id)) {
        [first, second]
            if let (Origin::Fixed(x), Origin::Fixed(y)) = (&first.origin, &second.origin) =>
        {
            *x < y + i128::from(second.size) && *y < x + i128::from(first.size)
        }
        [first, second] => first.element.zip(second.element).is_some_and(|(x, y)| {
            is_placed_by_caller(a) && can_lie_in(memory.unit, x, y)
                || is_placed_by_caller(b) && can_lie_in(memory.unit, y, x)
        }),
    };
    let pairs = written.iter().flat_map(|&a| used.iter().map(move |&b| (a, b)));
    let pairs =
        pairs.filter(|&(a, b)| can_meet(a, b) && is_free(a) && is_free(b) && can_overlap(a, b));
    let compared = version.lowered.notes.compared.iter().copied().filter(|&(a, b)| can_meet(a, b));
    pairs.chain(compared).flat_map(<[ObjectId; 2]>::from).collect()
}

/// Whether C lets a value of type `inner` be a part of one of type `outer`.
fn can_lie_in(unit: &Unit, inner: TypeId, outer: TypeId) -> bool {
    match (unit.kind(inner), unit.kind(outer)) {
        (&Kind::Array(element, _), _) => can_lie_in(unit, element, outer),
        (Kind::Int(int), _) if int.bits == 8 => true,
        (_, &Kind::Array(element, _)) => can_lie_in(unit, inner, element),
        (Kind::Record(a), Kind::Record(b)) if a == b => true,
        (_, &Kind::Record(record)) => {
            unit.records[record].fields.iter().any(|field| can_lie_in(unit, inner, field.ty))
        }
        (Kind::Int(a), Kind::Int(b)) => a.bits == b.bits,
        (Kind::Float(a), Kind::Float(b)) => a == b,
        (Kind::Bool, Kind::Bool) | (Kind::Pointer(_), Kind::Pointer(_)) => true,
        _ => false,
    }
}

/// Everything that pointers lead to from `roots`.
fn reachable(memory: &Memory, mut found: IndexSet<ObjectId>) -> IndexSet<ObjectId> {
    let mut next = 0;
    while let Some(&object) = found.get_index(next) {
        next += 1;
        let columns = 0..memory.object(object).columns.len();
        found.extend(
            columns.flat_map(|at| memory.points_to((object, at))).map(|target| target.object),
        );
    }
    found
}

/// The objects in a stub's reach of which the code reads more after a call than the stub sets, and
/// those of which it writes more before a call than the stub records.
fn unmodelled(version: &Modelled) -> [Vec<ObjectId>; 2] {
    let (memory, flow, notes) = (&version.memory, version.flow(), &version.lowered.notes);
    let mut found = [Vec::new(), Vec::new()];
    for (&stub, &counter) in &notes.stubs {
        let model = &memory.shapes.stubs[&memory.object(stub).key];
        let arguments = || notes.pointer_arguments.iter().filter(|it| it.stub == stub);
        let globals = (0..memory.facts.objects.len()).filter(|&id| is_in_reach(memory, stub, id));
        let given = arguments().flat_map(|it| &it.targets).map(|target| target.object);
        let within_reach = reachable(memory, globals.chain(given).collect());
        let is_read_only = |id: ObjectId| {
            let mut own = arguments()
                .filter(|it| it.targets.iter().any(|target| target.object == id))
                .peekable();
            own.peek().is_some()
                && !is_public(memory, id)
                && own.all(|it| it.pointee.is_some_and(|ty| memory.unit.is_constant(ty)))
        };
        for (side, elements) in [&flow.reads, &flow.writes].into_iter().enumerate() {
            for &(cell, position) in elements.keys() {
                let ((id, at), _) = memory.facts.cells[cell];
                let (object, column) = (memory.object(id), memory.column((id, at)));
                if !within_reach.contains(&id)
                    || object.is_fixed
                    || !around(flow, counter, cell, position)[side]
                    || side == 0 && is_read_only(id)
                {
                    continue;
                }
                let is_modelled = |position: i64| {
                    let is_global = |it: &super::memory::shapes::Element| {
                        (&it.object, &it.path, it.position) == (&object.key, &column.path, position)
                    };
                    let mut targets = arguments()
                        .flat_map(|it| it.targets.iter().map(|target| (it.position, target)))
                        .filter(|it| it.1.object == id)
                        .peekable();
                    let is_behind = targets.peek().is_some()
                        && targets.all(|(at, target)| {
                            let place =
                                (column.start_of(position) / 8 - target.offset, column.width / 8);
                            let part = model
                                .arguments
                                .get(&at)
                                .filter(|it| place.0 + place.1 <= it.room)
                                .and_then(|it| it.parts.get(&place));
                            target.is_exact()
                                && part.is_some_and(|(_, part)| [part.is_set, part.is_seen][side])
                        });
                    column.scalar != Scalar::Object
                        && (is_behind || model.globals[side].iter().any(is_global))
                };
                if !position.map_or(0..column.count(), |at| at..at + 1).all(is_modelled) {
                    found[side].push(id);
                }
            }
        }
    }
    found
}

/// The names of what is defined differently in the other version, where the spec cannot show that:
/// the initialiser of an input, and whatever a pointer hands on.
fn changed(own: &Modelled, other: &Modelled) -> Vec<String> {
    let memory = &own.memory;
    let outputs = own
        .flow()
        .writes
        .keys()
        .map(|&(cell, _)| memory.facts.cells[cell].0)
        .filter(|it| memory.object(it.0).is_external());
    let handed_on = reachable(
        memory,
        outputs.flat_map(|column| memory.points_to(column)).map(|target| target.object).collect(),
    );
    let [these, those] =
        [own, other].map(|version| Fingerprints::new(version.memory.version.source));
    let is_changed = |(id, object): &(usize, &super::memory::Object)| {
        let item = match object.origin {
            Origin::Variable(variable)
                if object.start == Start::Input
                    || object.start == Start::Initialiser && handed_on.contains(id) =>
            {
                Item::Variable(variable)
            }
            Origin::Function(function) if handed_on.contains(id) => Item::Function(function),
            _ => return false,
        };
        let has_value =
            !matches!(item, Item::Variable(id) if memory.unit.variables[id].initialiser.is_none());
        has_value
            && those
                .find(&these.name(item))
                .is_some_and(|theirs| these.closure(item) != those.closure(theirs))
    };
    memory
        .facts
        .objects
        .values()
        .enumerate()
        .filter(is_changed)
        .map(|(_, object)| object.name.clone())
        .collect()
}
