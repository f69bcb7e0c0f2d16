//! Greedy packing: a choice that only grows, stays closed under prerequisites and stays in budget.

use std::cmp::Ordering;

use super::graph::Graph;

pub(super) struct Packing<'a> {
    graph: &'a Graph,
    pub chosen: Vec<bool>,
    pub room: u64,
    /// The nodes that the last `offer` added.
    pub added: Vec<usize>,
    /// A node that did not fit never will: the room shrinks at least as fast as its remaining cost.
    too_large: Vec<bool>,
}

impl<'a> Packing<'a> {
    pub fn new(graph: &'a Graph, chosen: Vec<bool>, room: u64) -> Self {
        Self { graph, chosen, room, added: Vec::new(), too_large: vec![false; graph.len()] }
    }

    /// Takes the node with all it needs if that fits, and says whether it is now chosen.
    pub fn offer(&mut self, node: usize) -> bool {
        self.added.clear();
        if self.chosen[node] || self.too_large[node] || self.graph.cost[node] > self.room {
            return self.chosen[node];
        }
        let mut spent = 0;
        let mut path = vec![(node, self.graph.needs.each(node), 0)];
        while let Some((current, needs, _)) = path.last_mut() {
            let mut blocked = false;
            match needs.find(|&needed| !self.chosen[needed]) {
                Some(needed) if self.too_large[needed] => blocked = true,
                Some(needed) => path.push((needed, self.graph.needs.each(needed), spent)),
                None => {
                    spent += self.graph.cost[*current];
                    self.chosen[*current] = true;
                    self.added.push(*current);
                    path.pop();
                }
            }
            if blocked || spent > self.room {
                // Marking every node on the path keeps the time linear on long chains.
                for (waiting, _, spent_before) in path {
                    self.too_large[waiting] = blocked || spent - spent_before > self.room;
                }
                self.added.drain(..).for_each(|undone| self.chosen[undone] = false);
                return false;
            }
        }
        self.room -= spent;
        true
    }

    /// Offers every node of positive worth, by decreasing worth per cost.
    pub fn fill(&mut self) {
        let graph = self.graph;
        let fits = |&node: &usize| !self.chosen[node] && graph.cost[node] <= self.room;
        for node in by_falling_rate(graph, (0..graph.len()).filter(fits)) {
            self.offer(node);
        }
    }
}

/// The nodes of positive worth, by decreasing worth per cost.
fn by_falling_rate(graph: &Graph, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut nodes: Vec<_> = nodes.filter(|&node| graph.worth[node] > 0).collect();
    nodes.sort_by(|&a, &b| compare_rates(graph, b, a));
    nodes
}

fn compare_rates(graph: &Graph, a: usize, b: usize) -> Ordering {
    let cross = |a: usize, b: usize| u128::from(graph.worth[a]) * u128::from(graph.cost[b]);
    cross(a, b).cmp(&cross(b, a))
}

/// Dantzig's bound: the optimum of the fractional knapsack, ignoring prerequisites.
pub(super) fn fractional_bound(graph: &Graph, mut room: u64) -> u64 {
    let mut bound = 0;
    for node in by_falling_rate(graph, 0..graph.len()) {
        let (worth, cost) = (graph.worth[node], graph.cost[node]);
        if cost > room {
            return bound + (u128::from(worth) * u128::from(room) / u128::from(cost)) as u64;
        }
        bound += worth;
        room -= cost;
    }
    bound
}
