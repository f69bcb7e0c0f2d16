//! A reduced, ordered decision diagram with a branch for each choice and a count at each leaf.
//!
//! A set is a diagram whose counts are 0 and 1. Larger counts say how many pieces share a cell,
//! which a Boolean diagram cannot hold.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// The operation cache is cleared at this size, to bound its memory.
const MAX_REMEMBERED: usize = 1 << 21;

/// A node of a [`Diagram`]. Equal nodes are stored once, so equal sets have equal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CellSet(u32);

impl CellSet {
    pub const NONE: Self = Self(0);
    /// Every combination of slots, whether it holds an input or not.
    pub const ALL: Self = Self(1);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Count(u32),
    Branch { level: usize, children: Box<[CellSet]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Combine {
    /// On sets, the intersection.
    Product,
    Sum,
    Union,
    Without,
}

pub(crate) struct Diagram {
    /// The number of slots at each level.
    pub(super) arities: Vec<usize>,
    /// The remaining budget of branches. At zero, results are invalid and must be discarded.
    pub(super) branches_left: usize,
    nodes: IndexSet<Node, FxBuildHasher>,
    combined: FxHashMap<(Combine, CellSet, CellSet), CellSet>,
}

impl Diagram {
    pub(super) fn new(arities: Vec<usize>) -> Self {
        let nodes = [Node::Count(0), Node::Count(1)].into_iter().collect();
        Self { arities, branches_left: usize::MAX, nodes, combined: FxHashMap::default() }
    }

    pub(super) fn node(&self, set: CellSet) -> &Node {
        &self.nodes[set.0 as usize]
    }

    pub(super) fn level(&self, set: CellSet) -> usize {
        match self.node(set) {
            Node::Count(_) => self.arities.len(),
            Node::Branch { level, .. } => *level,
        }
    }

    /// The cofactor of `set` when level `at` takes `slot`. `at` must not be below the set's root.
    pub(super) fn child(&self, set: CellSet, at: usize, slot: usize) -> CellSet {
        match self.node(set) {
            Node::Branch { level, children } if *level == at => children[slot],
            _ => set,
        }
    }

    pub(super) fn branch(&mut self, level: usize, children: Vec<CellSet>) -> CellSet {
        self.branches_left = self.branches_left.saturating_sub(children.len());
        if children.iter().all(|&child| child == children[0]) {
            return children[0];
        }
        self.intern(Node::Branch { level, children: children.into() })
    }

    /// The constant diagram that maps every cell to `count`.
    pub(super) fn count(&mut self, count: u32) -> CellSet {
        self.intern(Node::Count(count))
    }

    fn intern(&mut self, node: Node) -> CellSet {
        CellSet(self.nodes.insert_full(node).0 as u32)
    }

    pub(super) fn choosing(&mut self, level: usize, is_chosen: impl Fn(usize) -> bool) -> CellSet {
        let children = (0..self.arities[level]).map(|slot| CellSet(is_chosen(slot).into()));
        self.branch(level, children.collect())
    }

    pub fn combine(&mut self, how: Combine, a: CellSet, b: CellSet) -> CellSet {
        let (a, b) = if how == Combine::Without { (a, b) } else { (a.min(b), a.max(b)) };
        match (how, a, b) {
            (Combine::Product | Combine::Without, CellSet::NONE, _)
            | (Combine::Without, _, CellSet::ALL) => return CellSet::NONE,
            (Combine::Product, CellSet::ALL, other)
            | (Combine::Sum | Combine::Union, CellSet::NONE, other) => return other,
            (Combine::Without, other, CellSet::NONE)
            | (Combine::Union, other @ CellSet::ALL, _) => return other,
            _ => {}
        }
        if let (&Node::Count(x), &Node::Count(y)) = (self.node(a), self.node(b)) {
            return self.count(if how == Combine::Sum { x + y } else { x * y });
        }
        if let Some(&known) = self.combined.get(&(how, a, b)) {
            return known;
        }
        if self.branches_left == 0 {
            return CellSet::NONE;
        }
        let level = self.level(a).min(self.level(b));
        let children = crate::deep(|| {
            (0..self.arities[level])
                .map(|slot| {
                    self.combine(how, self.child(a, level, slot), self.child(b, level, slot))
                })
                .collect()
        });
        let result = self.branch(level, children);
        if self.combined.len() >= MAX_REMEMBERED {
            self.combined.clear();
        }
        self.combined.insert((how, a, b), result);
        result
    }

    /// Combines the sets as a balanced tree, which keeps the intermediate diagrams small.
    pub fn combine_all(&mut self, how: Combine, sets: &[CellSet]) -> CellSet {
        match sets {
            [] => CellSet((how == Combine::Product).into()),
            [only] => *only,
            _ => {
                let (early, late) = sets.split_at(sets.len() / 2);
                let (early, late) = (self.combine_all(how, early), self.combine_all(how, late));
                self.combine(how, early, late)
            }
        }
    }

    /// Existentially quantifies the marked levels, so that the result does not depend on them.
    pub(super) fn forget(&mut self, set: CellSet, levels: &[bool]) -> CellSet {
        let mut forgotten = FxHashMap::default();
        for node in self.reachable(set) {
            let result = match self.node(node).clone() {
                Node::Count(_) => node,
                Node::Branch { level, children } => {
                    let children: Vec<CellSet> =
                        children.iter().map(|child| forgotten[child]).collect();
                    if levels[level] {
                        self.combine_all(Combine::Union, &children)
                    } else {
                        self.branch(level, children)
                    }
                }
            };
            forgotten.insert(node, result);
        }
        forgotten[&set]
    }

    /// The nodes reachable from `set`, children before their parents.
    pub(super) fn reachable(&self, set: CellSet) -> Vec<CellSet> {
        let (mut met, mut waiting) = (FxHashSet::from_iter([set]), vec![set]);
        while let Some(next) = waiting.pop() {
            if let Node::Branch { children, .. } = self.node(next) {
                waiting.extend(children.iter().filter(|&&child| met.insert(child)));
            }
        }
        let mut nodes: Vec<CellSet> = met.into_iter().collect();
        nodes.sort_unstable();
        nodes
    }

    /// The distinct counts at the leaves of `set`.
    pub(super) fn counts(&self, set: CellSet) -> Vec<u32> {
        let count =
            |node| if let Node::Count(count) = self.node(node) { Some(*count) } else { None };
        self.reachable(set).into_iter().filter_map(count).collect()
    }

    /// The count of the cell that takes these slots.
    pub(super) fn count_at(&self, set: CellSet, cell: &[usize]) -> u32 {
        let leaf =
            cell.iter().enumerate().fold(set, |set, (level, &slot)| self.child(set, level, slot));
        if let Node::Count(count) = self.node(leaf) { *count } else { 0 }
    }
}
