//! The objects that one version can reach, and where their pointers may point.
//!
//! Each object is a list of columns, and each column has up to three cells, which are the variables
//! of the structured code. Objects behind inputs are made when the code first needs them.

pub(super) mod layout;
mod pointees;
pub(super) mod shapes;
pub(super) mod targets;

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{CellId, Code, Scalar};
use super::tree::{BYTE, FunctionId, Kind, Place, Storage, TypeId, Unit, VariableId};
use super::{Bounds, Request, Version};
use layout::{Column, Unions};
use shapes::{Key, Shapes};
use targets::Target;

pub(super) type ObjectId = usize;
/// An object, and one of its columns.
pub(super) type ColumnId = (ObjectId, usize);

pub(super) const NULL: ObjectId = 0;
/// Where pointers that were made from variable integers point. The offset is the integer.
pub(super) const NUMBER: ObjectId = 1;
/// Where pointers lead that are past the bounds on the number and the depth of objects.
pub(super) const BEYOND: ObjectId = 2;

#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    /// One of the three objects above, which hold nothing.
    Nowhere,
    Variable(VariableId),
    /// A temporary of the import's own, assigned before each use.
    Temporary,
    /// Any other storage of the import's own, such as a function's result.
    Hidden,
    /// What a test declares: arguments, results, and the records of stubs.
    Harness,
    /// What an input points to, this many pointers deep.
    Pointee(usize),
    Fixed(i128),
    Text(Vec<u8>),
    Function(FunctionId),
    /// What a function pointer that is an input points to.
    Callback,
}

/// What an object holds when a run starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Input,
    Initialiser,
    Zero,
    Unset,
}

#[derive(Clone)]
pub(super) struct Object {
    pub key: Key,
    /// What to call it, if that name is free.
    pub name: String,
    pub origin: Origin,
    pub start: Start,
    /// Its type is `count` of these in a row, or without one that of its one column.
    pub element: Option<TypeId>,
    pub count: i64,
    pub size: i64,
    pub columns: Rc<[Column]>,
    /// Whether its length is the import's guess, so that what lies past it is not known.
    pub is_guessed: bool,
    /// Whether nothing can write it.
    pub is_fixed: bool,
    /// For a local, the key of its function.
    pub owner: Option<Key>,
    /// Orders the inputs and outputs.
    pub rank: Vec<i64>,
    pub at: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// A number, or the object that a pointer points into.
    Value,
    Offset,
    /// Whether a local has been given a value.
    IsSet,
}

/// All that is void once a layout changes.
#[derive(Default)]
pub(super) struct Facts {
    pub objects: IndexMap<Key, Object>,
    pub cells: IndexSet<(ColumnId, Part)>,
    pub points_to: FxHashMap<ColumnId, Vec<Target>>,
    /// The cells that some code reads.
    pub read: FxHashSet<CellId>,
    /// The columns of locals that may be read before they are set.
    pub may_be_unset: FxHashSet<ColumnId>,
    /// The locals that a stub gets a pointer to.
    pub escaped: FxHashSet<ObjectId>,
    /// The elements of each cell that starts from its initialiser.
    pub initial: FxHashMap<CellId, Vec<Code>>,
}

pub(super) struct Memory<'u> {
    pub version: &'u Version<'u>,
    pub unit: &'u Unit,
    pub request: &'u Request,
    pub bounds: Bounds,
    /// Lent to each version in turn.
    pub shapes: Shapes,
    pub unions: Unions,
    /// The type that the code gives to what a `void *` or a fixed address points to.
    types: FxHashMap<Key, TypeId>,
    pub facts: Facts,
}

impl Object {
    pub fn new(key: impl Into<Key>, name: impl Into<String>, origin: Origin, start: Start) -> Self {
        Self {
            key: key.into(),
            name: name.into(),
            origin,
            start,
            element: None,
            count: 1,
            size: 0,
            columns: [].into(),
            is_guessed: false,
            is_fixed: false,
            owner: None,
            rank: Vec::new(),
            at: Place::default(),
        }
    }

    /// Whether what it holds at the end is part of the result.
    pub fn is_external(&self) -> bool {
        self.start != Start::Unset && !self.is_fixed && self.origin != Origin::Hidden
    }
}

impl<'u> Memory<'u> {
    pub fn new(version: &'u Version<'u>, request: &'u Request, bounds: Bounds) -> Self {
        let (shapes, unions, types, facts) = Default::default();
        let unit = &version.source.unit;
        let mut memory = Self { version, unit, request, bounds, shapes, unions, types, facts };
        memory.restart();
        memory
    }

    pub fn restart(&mut self) {
        self.facts = Facts::default();
        for (key, name) in [("", "null"), ("number", "address"), ("beyond", "beyond")] {
            self.add(Object {
                is_guessed: true,
                ..Object::new(key, name, Origin::Nowhere, Start::Unset)
            });
        }
    }

    pub fn object(&self, id: ObjectId) -> &Object {
        &self.facts.objects[id]
    }

    pub fn column(&self, (object, column): ColumnId) -> &Column {
        &self.object(object).columns[column]
    }

    pub fn cell(&mut self, column: ColumnId, part: Part) -> CellId {
        self.facts.cells.insert_full((column, part)).0
    }

    pub fn scalar(&self, cell: CellId) -> Scalar {
        match self.facts.cells[cell] {
            (column, Part::Value) => self.column(column).scalar,
            (_, Part::Offset) => Scalar::Whole,
            (_, Part::IsSet) => Scalar::Bool,
        }
    }

    pub fn object_of(&self, cell: CellId) -> &Object {
        self.object(self.facts.cells[cell].0.0)
    }

    /// The object with this key, which `make` gives if it is new.
    pub fn get_or_add(&mut self, key: &str, make: impl FnOnce(&Self) -> Object) -> ObjectId {
        self.facts.objects.get_index_of(key).unwrap_or_else(|| self.add(make(self)))
    }

    fn add(&mut self, object: Object) -> ObjectId {
        self.facts.objects.insert_full(object.key.clone(), object).0
    }

    /// Gives an object the layout of `count` values of a type.
    pub fn typed(&self, object: Object, element: TypeId, count: i64) -> Object {
        let columns = layout::columns(self.unit, &self.unions, element, count).into();
        let size = count.saturating_mul(self.unit.types[element].size);
        Object { element: Some(element), count, size, columns, ..object }
    }

    /// Gives an object the layout of `count` values that have no C type.
    pub fn untyped(object: Object, scalar: Scalar, count: i64) -> Object {
        let column =
            if count == 1 { Column::of(scalar) } else { Column::of(scalar).repeated(count, 8) };
        Object { count, size: 8 * count, columns: [column].into(), ..object }
    }

    /// A pointer to the start of an object.
    pub fn start_of(&self, object: ObjectId) -> Target {
        Target {
            object,
            region: (0, self.object(object).size),
            offset: 0,
            step: 0,
            is_moved: false,
        }
    }

    /// `owner` is the key of the function being lowered.
    pub fn variable(&mut self, id: VariableId, owner: &Key) -> ObjectId {
        let (unit, variable) = (self.unit, &self.unit.variables[id]);
        let key = match variable.storage {
            _ if variable.name.is_empty() => format!("literal {id}"),
            Storage::Automatic => format!("local {id}"),
            Storage::StaticIn(function) => {
                let is_namesake = |it: &&super::tree::Variable| {
                    (it.storage, &it.name) == (variable.storage, &variable.name)
                };
                let earlier = unit.variables[..id].iter().filter(is_namesake).count();
                format!("static {} {} {earlier}", unit.functions[function].name, variable.name)
            }
            Storage::Static | Storage::External => format!("global {}", variable.name),
        };
        self.get_or_add(&key, |memory| {
            let is_given = memory.request.constants.contains(&variable.name)
                || memory.shapes.set_up.contains(&*key);
            let is_fixed =
                variable.storage != Storage::Automatic && memory.version.source.is_fixed(id);
            let start = match variable.storage {
                Storage::Automatic => Start::Unset,
                _ if is_fixed || variable.name.is_empty() || is_given && variable.is_defined => {
                    Start::Initialiser
                }
                _ => Start::Input,
            };
            let name = if variable.name.is_empty() { "literal" } else { &variable.name };
            let object = Object {
                is_fixed,
                owner: (start == Start::Unset).then(|| owner.clone()),
                rank: vec![1, id as i64],
                at: variable.at,
                ..Object::new(&*key, name, Origin::Variable(id), start)
            };
            match *unit.kind(variable.ty) {
                Kind::Array(element, None) => memory.guessed(object, element, None),
                _ => memory.typed(object, variable.ty, 1),
            }
        })
    }

    /// The object that another version knows by this key, if this one has it too.
    pub fn find(&mut self, key: &str) -> Option<ObjectId> {
        self.facts.objects.get_index_of(key).or_else(|| {
            let name = key.strip_prefix("global ")?;
            let is_it = |it: &super::tree::Variable| {
                it.name == name && matches!(it.storage, Storage::Static | Storage::External)
            };
            Some(self.variable(self.unit.variables.iter().position(is_it)?, &"".into()))
        })
    }

    pub fn function(&mut self, id: FunctionId) -> ObjectId {
        let function = &self.unit.functions[id];
        let key = format!("function {}", function.name);
        self.get_or_add(&key, |_| Object {
            element: Some(function.ty),
            is_fixed: true,
            ..Object::new(&*key, &function.name, Origin::Function(id), Start::Unset)
        })
    }

    pub fn text(&mut self, bytes: &[u8]) -> ObjectId {
        let key = format!("text {}", bytes.escape_ascii());
        self.get_or_add(&key, |memory| {
            let words = String::from_utf8_lossy(&bytes[..bytes.len().min(24)]);
            let name = format!(
                "text_{}",
                words.trim_end_matches(|letter: char| !letter.is_alphanumeric())
            );
            let object = Object::new(&*key, name, Origin::Text(bytes.to_vec()), Start::Initialiser);
            memory.typed(Object { is_fixed: true, ..object }, BYTE, bytes.len() as i64)
        })
    }

    /// Notes that a column's pointers may also point to `targets`.
    pub fn join(&mut self, column: ColumnId, targets: &[Target]) {
        let set = self.facts.points_to.entry(column).or_default();
        for &target in targets {
            self.shapes.has_changed |= targets::join(set, target);
        }
    }

    pub fn points_to(&self, column: ColumnId) -> &[Target] {
        self.facts.points_to.get(&column).map_or(&[], Vec::as_slice)
    }

    pub fn use_member(&mut self, record: usize, member: usize) {
        if self.unit.records[record].is_union
            && !self.unions.get(&record).is_some_and(|it| it.contains(&member))
        {
            self.unions.entry(record).or_default().push(member);
            self.shapes.is_stale = true;
        }
    }
}
