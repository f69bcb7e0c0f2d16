//! Finds the functions that changed between two trees, by their fingerprints.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::commands::import::{Read, defined};
use crate::import::fingerprint::{Fingerprints, Item};
use crate::import::same_text;
use crate::import::tree::{Function, Storage};
use crate::report::ChangeCause;

/// A function that both trees define.
pub(super) struct Common<'r> {
    pub function: &'r Function,
    /// The old file and the new.
    pub reads: [&'r Read; 2],
    /// `None` if nothing changed that these files can see.
    pub cause: Option<ChangeCause>,
    /// What changed of all that it uses in them.
    pub through: Vec<String>,
    /// What it uses and other files define.
    pub imports: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Changes<'r> {
    pub common: Vec<Common<'r>>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The variables that other files can name, and whose definitions changed.
    pub variables: BTreeSet<String>,
}

/// Each file comes with its path within its tree.
pub(super) fn changes<'r>(trees: [&'r [(String, Read)]; 2]) -> Changes<'r> {
    let mut changes = Changes::default();
    let [mut old, new] = trees.map(functions);
    let mut moved = Vec::new();
    let mut pairs = Vec::new();
    for (key, after) in new {
        match old.shift_remove(&key) {
            Some(before) => pairs.push([before, after]),
            None => moved.push(after),
        }
    }
    for after in moved {
        let namesake = old.keys().position(|(_, name)| *name == after.1.name);
        match namesake.and_then(|at| old.shift_remove_index(at)) {
            Some((_, before)) => pairs.push([before, after]),
            None => changes.added.push(after.1.name.clone()),
        }
    }
    changes.removed = old.into_keys().map(|(_, name)| name).collect();
    // A function in a header counts once, unless it changed for only some of the files.
    let mut by_place = IndexMap::<_, Common>::new();
    for common in pairs.into_iter().map(common) {
        let key = (common.reads[1].source.unit.locate(common.function.at), &common.function.name);
        if by_place.get(&key).is_none_or(|known| known.cause.is_none() && common.cause.is_some()) {
            by_place.insert(key, common);
        }
    }
    changes.common = by_place.into_values().collect();
    let kept: BTreeSet<&String> = changes.common.iter().map(|it| &it.function.name).collect();
    for names in [&mut changes.added, &mut changes.removed] {
        *names = Vec::from_iter(
            names.drain(..).filter(|name| !kept.contains(name)).collect::<BTreeSet<_>>(),
        );
    }
    let [old, new] = trees.map(variables);
    changes.variables = new
        .iter()
        .filter(|&(name, own)| old.get(name) != Some(own))
        .map(|it| it.0.clone())
        .collect();
    changes
}

fn functions(files: &[(String, Read)]) -> IndexMap<(&str, String), (&Read, &Function)> {
    let all = files.iter().flat_map(|(path, read)| {
        defined(&read.source.unit).map(move |it| ((&**path, it.name.clone()), (read, it)))
    });
    all.collect()
}

fn variables(files: &[(String, Read)]) -> BTreeMap<String, BTreeMap<String, Vec<Vec<u8>>>> {
    let all = files.iter().flat_map(|(_, read)| {
        let public = read
            .source
            .unit
            .variables
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_defined && it.storage == Storage::External);
        public.map(|(id, it)| {
            (it.name.clone(), Fingerprints::new(&read.source).closure(Item::Variable(id)))
        })
    });
    all.collect()
}

fn common<'r>(sides: [(&'r Read, &'r Function); 2]) -> Common<'r> {
    let (function, unit) = (sides[1].1, &sides[1].0.source.unit);
    let name = &function.name;
    let [old, new] = sides.map(|(read, _)| {
        let item = read.source.unit.definition(name).map(Item::Function);
        item.map(|item| Fingerprints::new(&read.source).closure(item)).unwrap_or_default()
    });
    let is_own = |used: &str| used.split('.').next() == Some(name);
    let (own, through): (Vec<String>, Vec<String>) = new
        .iter()
        .filter(|&(used, digest)| old.get(used).is_some_and(|it| it != digest))
        .map(|it| it.0.clone())
        .partition(|it| is_own(it));
    let texts = sides.map(|(read, function)| read.source.unit.written(function.at));
    let cause = match (own.is_empty(), same_text(texts)) {
        _ if old == new => None,
        (false, false) => Some(ChangeCause::Direct),
        (false, true) => Some(ChangeCause::Header),
        (true, _) => Some(ChangeCause::Callee),
    };
    let functions = unit.functions.iter().filter(|it| it.body.is_none()).map(|it| &it.name);
    let variables = unit
        .variables
        .iter()
        .filter(|it| !it.is_defined && it.storage == Storage::External)
        .map(|it| &it.name);
    let imports =
        functions.chain(variables).filter(|name| new.contains_key(*name)).cloned().collect();
    Common { function, reads: sides.map(|it| it.0), cause, through, imports }
}
