//! What all versions must agree on, as they share their inputs and outputs. Everything is named by
//! keys, which are the same in each version.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use crate::import::code::Scalar;

pub(in crate::import) type Key = Rc<str>;

/// One element of a column of an object.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::import) struct Element {
    pub object: Key,
    pub path: String,
    pub position: i64,
}

/// What a pointer that is an input points to: an object of its own, unless inputs say otherwise.
#[derive(Clone)]
pub(in crate::import) struct Pointee {
    pub key: Key,
    pub name: String,
    pub can_be_null: bool,
    /// Other places that it may point to instead, each with its name.
    pub aliases: Vec<(Key, i64, String)>,
    /// The buffer that it points into, with the size of a step, if it is an end or a cursor.
    pub cursor_in: Option<(Key, i64)>,
}

/// A value at a fixed distance behind a stub's pointer argument.
#[derive(Clone, Default, PartialEq)]
pub(in crate::import) struct Part {
    pub suffix: String,
    /// The code reads it after the call, so the stub sets it.
    pub is_set: bool,
    /// The code writes it before the call, so it is an output.
    pub is_seen: bool,
    /// It may be unset at the call, so no test can check it.
    pub may_be_unset: bool,
}

#[derive(Clone, Default)]
pub(in crate::import) struct Argument {
    /// How many bytes lie behind it at every call.
    pub room: i64,
    /// Whether it can point to a local variable, which the stub must then set.
    pub can_be_local: bool,
    /// By their distance and size in bytes.
    pub parts: BTreeMap<(i64, i64), (Scalar, Part)>,
}

#[derive(Clone, Default)]
pub(in crate::import) struct Stub {
    pub arguments: BTreeMap<usize, Argument>,
    /// The argument that its result points into, if the code takes that for a cursor.
    pub returns_into: Option<usize>,
    /// What it gets no pointer to, and yet may set; and what of that kind it sees.
    pub globals: [IndexSet<Element>; 2],
}

#[derive(Clone, Default)]
pub(in crate::import) struct Shapes {
    /// The least size in bytes of each object whose length nobody stated.
    pub sizes: FxHashMap<Key, i64>,
    /// For each counter of calls or events, how many it has room for, and whether more can occur.
    pub capacities: FxHashMap<Key, (i64, bool)>,
    pub pointees: IndexMap<Element, Pointee>,
    pub stubs: IndexMap<Key, Stub>,
    pub has_volatile_writes: bool,
    /// The objects that the set-up function writes.
    pub set_up: BTreeSet<Key>,
    /// Set when something is learnt, so that the code must be lowered again.
    pub has_changed: bool,
    /// Set when an object's layout changes, so that what is known of pointers is void.
    pub is_stale: bool,
}
