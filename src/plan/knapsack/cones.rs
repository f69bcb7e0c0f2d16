//! Transitive closures. A node's cone is the node with all its prerequisites, or all its
//! dependents.

use super::graph::Graph;
use super::lists::Lists;

/// Exact cones take a bit matrix: 72 MB at this many nodes.
const MOST_EXACT_NODES: usize = 24_000;

/// For each node, its cost plus that of all its prerequisites. A lower bound on large or sparse
/// graphs.
pub(super) fn cost_to_take(graph: &Graph) -> Vec<u64> {
    sums(graph, &graph.needs, &graph.cost, 0..graph.len())
}

/// For each node, its cost plus that of all its dependents. A lower bound on large or sparse
/// graphs.
pub(super) fn cost_of_users(graph: &Graph) -> Vec<u64> {
    sums(graph, &graph.users, &graph.cost, (0..graph.len()).rev())
}

/// Transitive reduction: removes arcs implied by others. Skipped on very large or sparse graphs.
pub(super) fn drop_implied_arcs(graph: &mut Graph) {
    if graph.arcs.len() <= graph.len() || graph.len() > MOST_EXACT_NODES {
        return;
    }
    let mut cones = Cones::new(graph.len());
    let mut arcs = Vec::new();
    for node in 0..graph.len() {
        cones.start(node);
        for &needed in graph.needs.of(node).iter().rev() {
            if !cones.holds(node, needed as usize) {
                cones.absorb(node, needed as usize, |_, _| {});
                arcs.push((node as u32, needed));
            }
        }
    }
    *graph = Graph::new(graph.values().map(<[u64]>::to_vec), arcs);
}

/// Sums `values` over each node's cone along `lists`. `order` must be topological, with each node
/// after those in its list.
fn sums(
    graph: &Graph,
    lists: &Lists,
    values: &[u64],
    order: impl Iterator<Item = usize>,
) -> Vec<u64> {
    let nodes = graph.len();
    let is_exact = graph.arcs.len() >= nodes && nodes <= MOST_EXACT_NODES / 4;
    let mut cones = is_exact.then(|| Cones::new(nodes));
    let mut sums = values.to_vec();
    for node in order {
        let largest = lists.each(node).max_by_key(|&next| sums[next]);
        let mut sum = values[node] + largest.map_or(0, |next| sums[next]);
        if let Some(cones) = &mut cones {
            cones.start(node);
            largest.into_iter().for_each(|next| cones.absorb(node, next, |_, _| {}));
            for next in lists.each(node) {
                if !cones.holds(node, next) {
                    cones.absorb(node, next, |first, mut bits| {
                        while bits != 0 {
                            sum += values[first + bits.trailing_zeros() as usize];
                            bits &= bits - 1;
                        }
                    });
                }
            }
        } else {
            sum = sum.max(values[node] + lists.each(node).map(|next| values[next]).sum::<u64>());
        }
        sums[node] = sum;
    }
    sums
}

/// A bit matrix, whose rows are the nodes' cones.
struct Cones {
    words: usize,
    bits: Vec<u64>,
}

impl Cones {
    fn new(nodes: usize) -> Self {
        let words = nodes.div_ceil(64);
        Self { words, bits: vec![0; words * nodes] }
    }

    fn start(&mut self, node: usize) {
        self.bits[node * self.words + node / 64] |= 1 << (node % 64);
    }

    fn holds(&self, node: usize, member: usize) -> bool {
        self.bits[node * self.words + member / 64] >> (member % 64) & 1 == 1
    }

    /// Adds the cone of `other` to that of `node`. `report` gets each word of newly set bits, with
    /// the node number of its bit 0.
    fn absorb(&mut self, node: usize, other: usize, mut report: impl FnMut(usize, u64)) {
        for word in 0..self.words {
            let new = self.bits[other * self.words + word] & !self.bits[node * self.words + word];
            self.bits[node * self.words + word] |= new;
            report(word * 64, new);
        }
    }
}
