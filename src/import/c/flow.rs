//! What has surely been assigned at a point of the code, and what a function reads and writes.
//!
//! The analysis errs on one side only: what it cannot show to be assigned becomes an input, or is
//! checked when the spec runs.

use std::collections::{BTreeMap, BTreeSet};

use super::object::{Leaf, Path};

/// The positions of one element of a leaf. None at all means the whole leaf.
pub(super) type Element = Vec<i128>;

pub(super) fn element_of(path: &Path) -> Option<Element> {
    path.indices().map(|index| index.as_whole()).collect()
}

/// By the key of each leaf. `None` where no run gets to, so that everything holds.
#[derive(Clone)]
pub(super) struct Assigned(Option<BTreeMap<String, BTreeSet<Element>>>);

impl Default for Assigned {
    fn default() -> Self {
        Self(Some(BTreeMap::new()))
    }
}

impl Assigned {
    pub const UNREACHED: Self = Self(None);

    pub fn is_reached(&self) -> bool {
        self.0.is_some()
    }

    pub fn covers(&self, leaf: &Leaf, element: &Element) -> bool {
        let Some(leaves) = &self.0 else { return true };
        leaves.get(&leaf.key).is_some_and(|elements| {
            elements.contains(element)
                || elements.contains(&Vec::new())
                || elements.len() == leaf.lengths.iter().product::<usize>()
        })
    }

    pub fn add(&mut self, leaf: &Leaf, element: Element) {
        let is_inside = |(at, length): (&i128, &usize)| (0..*length as i128).contains(at);
        if let Some(leaves) =
            self.0.as_mut().filter(|_| element.iter().zip(&leaf.lengths).all(is_inside))
        {
            leaves.entry(leaf.key.clone()).or_default().insert(element);
        }
    }

    pub fn forget(&mut self, is_gone: impl Fn(&str) -> bool) {
        self.0.iter_mut().for_each(|leaves| leaves.retain(|key, _| !is_gone(key)));
    }

    /// Goes on with what a function that was called has assigned.
    pub fn extend(&mut self, later: &Self) {
        let (Some(leaves), Some(more)) = (&mut self.0, &later.0) else { return };
        for (key, elements) in more {
            leaves.entry(key.clone()).or_default().extend(elements.iter().cloned());
        }
    }

    /// Where two paths meet.
    pub fn join(&mut self, other: Self) {
        match (&mut self.0, other.0) {
            (Some(leaves), Some(others)) => leaves.retain(|key, elements| {
                elements.retain(|element| others.get(key).is_some_and(|own| own.contains(element)));
                !elements.is_empty()
            }),
            (None, others) => self.0 = others,
            (_, None) => {}
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Access {
    pub key: String,
    pub is_write: bool,
    /// Whether it is complete before the value of the expression around it is used.
    pub is_in_call: bool,
}

/// The key of a leaf that one operand writes and another uses.
pub(super) fn clash<'a>(operands: impl Iterator<Item = &'a [Access]>) -> Option<&'a str> {
    let mut earlier = BTreeMap::<&str, bool>::new();
    for accesses in operands {
        let clashes =
            |one: &&Access| earlier.get(&*one.key).is_some_and(|&wrote| wrote || one.is_write);
        if let Some(access) = accesses.iter().find(clashes) {
            return Some(&access.key);
        }
        accesses
            .iter()
            .for_each(|access| *earlier.entry(&access.key).or_default() |= access.is_write);
    }
    None
}

/// What a call does to the variables outside its function.
#[derive(Clone, Default)]
pub(super) struct Effects {
    /// What may be read before it is assigned.
    pub exposed: BTreeSet<(String, Element)>,
    pub assigned: Assigned,
    pub accesses: Vec<Access>,
}

impl Effects {
    pub fn written(&self) -> impl Iterator<Item = &str> {
        self.accesses.iter().filter(|access| access.is_write).map(|access| access.key.as_str())
    }
}
