//! Prerequisites as an acyclic graph, in topological order.
//!
//! Each strongly connected component of items is one node, numbered higher than its prerequisites.

use super::lists::Lists;

#[derive(Clone)]
pub(super) struct Graph {
    pub worth: Vec<u64>,
    pub cost: Vec<u64>,
    /// How many of the caller's items each node stands for.
    pub items: Vec<u64>,
    /// `(i, j)`: i needs j. Sorted, without duplicates, and always i > j.
    pub arcs: Vec<(u32, u32)>,
    pub needs: Lists,
    pub users: Lists,
}

/// For each node: taken, left out, or `None` if undecided.
pub(super) type Decisions = Vec<Option<bool>>;

/// What an item maps to in a reduced graph: a fixed decision, or a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Decided(bool),
    Node(u32),
}

/// The reduced graph left once some nodes are decided and cycles are contracted.
pub(super) struct ReducedGraph {
    pub graph: Graph,
    pub places: Vec<Position>,
    pub taken_worth: u64,
    pub taken_cost: u64,
}

impl ReducedGraph {
    /// `values` are the items' worths, costs and counts. `decisions` must be closed under the arcs.
    pub fn new(values: [&[u64]; 3], arcs: &[(u32, u32)], decisions: &Decisions) -> Self {
        let [worth, cost, items] = values;
        let is_open = |item: u32| decisions[item as usize].is_none();
        let mut arcs: Vec<_> =
            arcs.iter().copied().filter(|&(i, j)| is_open(i) && is_open(j)).collect();
        let (places, nodes) =
            number_cycles(&Lists::new(worth.len(), arcs.iter().copied()), decisions);
        let [mut node_worth, mut node_cost, mut node_items] = [(); 3].map(|()| vec![0; nodes]);
        let (mut taken_worth, mut taken_cost) = (0, 0);
        for (item, place) in places.iter().enumerate() {
            match *place {
                Position::Decided(false) => {}
                Position::Decided(true) => {
                    taken_worth += worth[item];
                    taken_cost += cost[item];
                }
                Position::Node(node) => {
                    node_worth[node as usize] += worth[item];
                    node_cost[node as usize] += cost[item];
                    node_items[node as usize] += items[item];
                }
            }
        }
        arcs.retain_mut(|arc| match (places[arc.0 as usize], places[arc.1 as usize]) {
            (Position::Node(i), Position::Node(j)) => {
                *arc = (i, j);
                i != j
            }
            _ => false,
        });
        let graph = Graph::new([node_worth, node_cost, node_items], arcs);
        Self { graph, places, taken_worth, taken_cost }
    }

    /// Turns a choice of this graph's nodes into a choice of the items it was made from.
    pub fn lift(&self, chosen: &[bool]) -> Vec<bool> {
        let is_chosen = |place: &Position| match *place {
            Position::Decided(taken) => taken,
            Position::Node(node) => chosen[node as usize],
        };
        self.places.iter().map(is_chosen).collect()
    }
}

/// Numbers the strongly connected components of the open items, prerequisites first (Tarjan).
/// It keeps its own stack, since a chain of prerequisites can be as long as the suite.
fn number_cycles(needs: &Lists, decisions: &Decisions) -> (Vec<Position>, usize) {
    const UNSEEN: u32 = 0;
    const NUMBERED: u32 = u32::MAX;
    let mut places: Vec<_> =
        decisions.iter().map(|d| Position::Decided(*d == Some(true))).collect();
    let mut lowest = vec![UNSEEN; decisions.len()];
    let (mut unnumbered, mut path) = (Vec::new(), Vec::new());
    let mut nodes = 0;
    for root in 0..decisions.len() {
        if decisions[root].is_none() && lowest[root] == UNSEEN {
            unnumbered.push(root);
            lowest[root] = 1;
            path.push((root, 0, 1));
        }
        while let Some((item, next, height)) = path.last_mut() {
            let (item, height) = (*item, *height);
            if let Some(needed) = needs.of(item).get(*next).map(|&needed| needed as usize) {
                if lowest[needed] == UNSEEN {
                    unnumbered.push(needed);
                    lowest[needed] = unnumbered.len() as u32;
                    path.push((needed, 0, lowest[needed]));
                } else {
                    lowest[item] = lowest[item].min(lowest[needed]);
                    *next += 1;
                }
                continue;
            }
            path.pop();
            if lowest[item] == height {
                for member in unnumbered.drain(height as usize - 1..) {
                    places[member] = Position::Node(nodes);
                    lowest[member] = NUMBERED;
                }
                nodes += 1;
            }
        }
    }
    (places, nodes as usize)
}

impl Graph {
    pub fn new([worth, cost, items]: [Vec<u64>; 3], mut arcs: Vec<(u32, u32)>) -> Self {
        arcs.sort_unstable();
        arcs.dedup();
        let needs = Lists::new(worth.len(), arcs.iter().copied());
        let users = Lists::new(worth.len(), arcs.iter().map(|&(i, j)| (j, i)));
        Self { worth, cost, items, arcs, needs, users }
    }

    pub fn len(&self) -> usize {
        self.worth.len()
    }

    pub fn remainder(&self, decisions: &Decisions) -> ReducedGraph {
        ReducedGraph::new(self.values(), &self.arcs, decisions)
    }

    pub fn values(&self) -> [&[u64]; 3] {
        [&self.worth, &self.cost, &self.items]
    }

    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.needs.each(node).chain(self.users.each(node))
    }

    pub fn degree(&self, node: usize) -> usize {
        self.needs.of(node).len() + self.users.of(node).len()
    }

    /// Takes a node with its prerequisites, or drops it with its dependents. False on a conflict.
    pub fn decide(&self, decisions: &mut Decisions, node: usize, taken: bool) -> bool {
        spread(if taken { &self.needs } else { &self.users }, decisions, node, taken)
    }
}

/// Propagates a decision to all that is reachable from `start`. False on a conflict.
pub(super) fn spread(lists: &Lists, decisions: &mut Decisions, start: usize, taken: bool) -> bool {
    let mut pending = Vec::new();
    let mut next = Some(start);
    while let Some(node) = next {
        match decisions[node] {
            Some(earlier) if earlier != taken => return false,
            Some(_) => {}
            None => {
                decisions[node] = Some(taken);
                pending.extend(lists.each(node));
            }
        }
        next = pending.pop();
    }
    true
}

/// The sum of the chosen nodes' values.
pub(super) fn total(values: &[u64], chosen: &[bool]) -> u64 {
    values.iter().zip(chosen).map(|(&value, &chosen)| if chosen { value } else { 0 }).sum()
}

/// The greatest common divisor, and 1 where all values are zero.
pub(super) fn common_divisor(values: impl Iterator<Item = u64>) -> u64 {
    let mut divisor = 0;
    for mut value in values {
        while value != 0 {
            (divisor, value) = (value, divisor % value);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}
