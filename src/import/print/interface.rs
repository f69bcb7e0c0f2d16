//! The inputs and outputs, which all versions share, and the names of what holds them.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::names::Names;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Modelled;
use crate::import::code::{CellId, Scalar};
use crate::import::memory::shapes::{Element, Key, Shapes};
use crate::import::memory::{Origin, Part, Start};
use crate::language::model::IntType;

/// An array of which the code names at most this many elements, and no others, is split into those.
const MAX_SPLIT: usize = 16;

/// An object's key, a column's path, and the part.
pub(super) type CellKey = (Key, String, Part);

/// One variable of the spec: a cell, or one element of a cell that is split.
pub(super) struct Slot {
    pub scalar: Scalar,
    /// For a bit-field.
    pub width: Option<i64>,
    pub length: i64,
    pub origin: String,
    /// Whether what a test gives it matters, and whether only because a write may leave it as it is.
    pub is_given: bool,
    pub is_only_kept: bool,
    /// Whether it holds some value before the call, which no input gives since the code replaces it.
    pub is_start_unknown: bool,
    pub input: Option<String>,
    /// For a float, the input that makes it a NaN or an infinity.
    pub special: Option<String>,
    pub output: Option<String>,
    /// The name that code uses.
    pub storage: String,
    wanted_name: String,
    rank: Vec<i64>,
    is_written: bool,
}

/// The inputs that say where a pointer starts.
pub(super) struct Choices {
    pub null: Option<String>,
    pub aliases: Vec<String>,
    /// With its greatest value.
    pub steps: Option<(String, i64)>,
    pub origin: String,
    pub rank: Vec<i64>,
}

pub(super) struct Interface {
    pub slots: IndexMap<(CellKey, Option<i64>), Slot>,
    pub choices: IndexMap<Element, Choices>,
    pub names: Names,
}

pub(super) fn key_of(version: &Modelled, cell: CellId) -> CellKey {
    let (column, part) = version.memory.facts.cells[cell];
    (version.memory.object(column.0).key.clone(), version.memory.column(column).path.clone(), part)
}

impl Slot {
    pub fn rank(&self) -> &[i64] {
        &self.rank
    }
}

impl Interface {
    pub fn new(versions: &[Modelled], shapes: &Shapes) -> Result<Self> {
        let mut interface =
            Self { slots: IndexMap::new(), choices: IndexMap::new(), names: Names::default() };
        for (key, uses) in shared_cells(versions) {
            let positions: BTreeSet<Option<i64>> =
                uses.iter().flat_map(|(version, cell)| version.positions(*cell)).collect();
            let length = uses.iter().map(|(version, cell)| version.count(*cell)).max().unwrap_or(1);
            let is_split = length > 1 && !positions.contains(&None) && positions.len() <= MAX_SPLIT;
            for position in if is_split { positions } else { [None].into() } {
                let slot =
                    slot(versions.len(), &uses, position, if is_split { 1 } else { length })?;
                interface.slots.insert((key.clone(), position), slot);
            }
        }
        interface.slots.sort_by(|_, a, _, b| a.rank.cmp(&b.rank));
        interface.name_slots();
        interface.name_choices(versions, shapes);
        Ok(interface)
    }

    fn name_slots(&mut self) {
        for ((key, _), slot) in &mut self.slots {
            let is_number = slot.scalar != Scalar::Object && key.2 == Part::Value;
            slot.input = (slot.is_given && is_number).then(|| self.names.fresh(&slot.wanted_name));
        }
        for slot in self.slots.values_mut() {
            let mut name =
                |suffix: &str| self.names.fresh(&format!("{}{suffix}", slot.wanted_name));
            let has_special =
                matches!(slot.scalar, Scalar::Float(_)) && slot.is_given && !slot.is_only_kept;
            slot.special = has_special.then(|| name("_is"));
            slot.output =
                slot.is_written.then(|| name(if slot.input.is_some() { "_out" } else { "" }));
            slot.storage = match (&slot.output, &slot.input) {
                (Some(output), _) => output.clone(),
                (None, Some(input)) if !has_special => input.clone(),
                _ => name(if has_special { "_value" } else { "" }),
            };
        }
    }

    fn name_choices(&mut self, versions: &[Modelled], shapes: &Shapes) {
        for (element, pointee) in &shapes.pointees {
            let Some(slot) = self.find(
                &(element.object.clone(), element.path.clone(), Part::Value),
                Some(element.position),
            ) else {
                continue;
            };
            if !slot.is_given {
                continue;
            }
            let rank = [&slot.rank[..slot.rank.len() - 2], &[element.position, i64::MAX]].concat();
            let origin = slot.origin.clone();
            let mut name = |suffix: &str| self.names.fresh(&format!("{}_{suffix}", pointee.name));
            let size = |key: &Key| {
                versions
                    .iter()
                    .filter_map(|it| Some(it.memory.facts.objects.get(key)?.size))
                    .min()
                    .unwrap_or(0)
            };
            let choices = Choices {
                null: pointee.can_be_null.then(|| name("is_null")),
                aliases: pointee
                    .aliases
                    .iter()
                    .map(|(_, _, other)| name(&format!("is_{other}")))
                    .collect(),
                steps: pointee
                    .cursor_in
                    .as_ref()
                    .map(|(buffer, step)| (name("at"), size(buffer) / step)),
                origin,
                rank,
            };
            self.choices.insert(element.clone(), choices);
        }
    }

    /// The slot that holds an element, if the cell is shared.
    pub fn find(&self, key: &CellKey, position: Option<i64>) -> Option<&Slot> {
        self.slots.get(&(key.clone(), None)).or_else(|| self.slots.get(&(key.clone(), position)))
    }
}

/// Each cell that a test sets or checks, with the versions that use it.
fn shared_cells<'v>(
    versions: &'v [Modelled<'v>],
) -> IndexMap<CellKey, Vec<(&'v Modelled<'v>, CellId)>> {
    let mut cells = IndexMap::<_, Vec<_>>::new();
    for version in versions.iter().rev() {
        let used: IndexSet<CellId> = version
            .flow()
            .reads
            .keys()
            .chain(version.flow().writes.keys())
            .map(|it| it.0)
            .collect();
        for cell in used.into_iter().filter(|&cell| version.memory.object_of(cell).is_external()) {
            cells.entry(key_of(version, cell)).or_default().push((version, cell));
        }
    }
    let is_shared = |(version, cell): &(&Modelled, CellId)| {
        version.memory.object_of(*cell).start != Start::Initialiser || version.writes(*cell, None)
    };
    cells.retain(|_, uses| uses.iter().any(is_shared));
    cells
}

fn slot(
    version_count: usize,
    uses: &[(&Modelled, CellId)],
    position: Option<i64>,
    length: i64,
) -> Result<Slot> {
    let (version, cell) = uses[0];
    let (memory, (column, part)) = (&version.memory, version.memory.facts.cells[cell]);
    let (object, layout) = (memory.object(column.0), memory.column(column));
    let is_pointer = layout.scalar == Scalar::Object;
    let role = match part {
        Part::Offset => "_offset",
        _ if is_pointer && object.start != Start::Zero => "_pointer",
        _ => "",
    };
    let number = position.map_or(String::new(), |at| format!("_{at}"));
    let wanted_name = format!("{}{}{number}{role}", object.name, layout.suffix());
    let scalar = uses.iter().try_fold(memory.scalar(cell), |all, (version, cell)| {
        wider(all, version.memory.scalar(*cell))
    });
    let scalar = scalar.ok_or_else(|| {
        Diagnostic::error(format!("`{wanted_name}` is another kind of value in each version"))
            .help("import each version by itself")
    })?;
    let is_input = |(version, cell): &&(&Modelled, CellId)| {
        version.memory.object_of(*cell).start == Start::Input
    };
    let is_exposed = |(version, cell): &(&Modelled, CellId)| {
        version
            .flow()
            .exposed
            .iter()
            .any(|it| it.0 == *cell && (position.is_none() || it.1 == position))
    };
    let is_read = uses.iter().filter(is_input).any(is_exposed);
    let is_written = uses.iter().any(|(version, cell)| version.writes(*cell, position));
    let is_always_written = uses.len() == version_count
        && uses
            .iter()
            .all(|(version, cell)| version.flow().always_writes((*cell, position), length));
    // A test that starts from zero would not notice if the code failed to clear it.
    let is_cleared =
        !is_pointer && uses.iter().any(|(version, cell)| version.clears(*cell, position));
    let has_start = uses.iter().any(|it| is_input(&it));
    let is_kept = is_written && (!is_always_written || is_cleared) && has_start;
    let width = |(version, cell): &(&Modelled, CellId)| {
        let layout = version.memory.column(version.memory.facts.cells[*cell].0);
        Some(layout.width).filter(|_| layout.is_bit_field && layout.scalar == scalar)
    };
    Ok(Slot {
        scalar,
        width: uses
            .iter()
            .map(width)
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().min()),
        length,
        origin: if matches!(object.origin, Origin::Fixed(_)) {
            String::new()
        } else {
            memory.unit.locate(object.at)
        },
        is_given: is_read || is_kept,
        is_only_kept: !is_read,
        is_start_unknown: has_start && !is_read && !is_kept,
        input: None,
        special: None,
        output: None,
        storage: String::new(),
        wanted_name,
        rank: [
            &object.rank[..],
            &[column.1 as i64, position.unwrap_or(0), i64::from(part == Part::Offset)],
        ]
        .concat(),
        is_written,
    })
}

/// A type for the values of both.
fn wider(a: Scalar, b: Scalar) -> Option<Scalar> {
    let signed = [16, 32, 64].map(|bits| Scalar::Int(IntType { signed: true, bits }));
    [a, b]
        .into_iter()
        .chain(signed)
        .chain([Scalar::Whole])
        .find(|both| both.includes(a) && both.includes(b))
}
