//! The Lagrangian relaxation of the budget, and the reduced costs that it gives.
//!
//! With cost priced at `rate`, the problem is a maximum-weight closure. Any feasible choice is
//! worth at most `bound` less its losses: the excess of each node it leaves out, the deficit of
//! each it takes, and the flow of each arc whose prerequisite it takes without the dependent. All
//! of these are integers, scaled by `rate.cost`.

use super::Deadline;
use super::flow::best_closure;
use super::graph::{Graph, ReducedGraph, total};
use super::hull::Rate;

#[derive(Clone)]
pub(super) struct Relaxation {
    pub rate: Rate,
    /// The nodes at 1 in the fractional optimum, which are a feasible choice.
    pub whole: Vec<bool>,
    /// The fractional nodes, sorted.
    pub split: Vec<u32>,
    pub excess: Vec<i128>,
    pub flow: Vec<i128>,
    bound: i128,
}

impl Relaxation {
    /// Finds the best multiplier. The graph must cost more than `room`. `None` if time ran out.
    ///
    /// The optimal closures are nested as the price falls. Pricing the undecided nodes at their own
    /// average rate splits them in two, and only the part where the budget runs out stays
    /// undecided.
    pub fn new(graph: &Graph, room: u64, deadline: Deadline) -> Option<Self> {
        let values = |nodes: &[u32], rate: Rate| {
            let value = |node: usize| rate.gain(graph.worth[node].into(), graph.cost[node] as i64);
            nodes.iter().map(|&node| value(node as usize)).collect::<Vec<_>>()
        };
        let sum = |values: &[u64], nodes: &[u32]| -> u64 {
            nodes.iter().map(|&node| values[node as usize]).sum()
        };
        let all: Vec<_> = (0..graph.len() as u32).collect();
        let (mut split, mut arcs) = (all.clone(), graph.arcs.clone());
        let (mut whole, mut left) = (vec![false; graph.len()], room);
        let rate = loop {
            let (worth, cost) = (sum(&graph.worth, &split), sum(&graph.cost, &split));
            let rate = Rate { worth: worth.into(), cost: cost as i64 };
            let better = best_closure(values(&split, rate), &arcs, deadline)?.inside;
            let better_nodes: Vec<_> =
                split.iter().zip(&better).filter_map(|(&node, &is)| is.then_some(node)).collect();
            if better_nodes.len() == split.len() {
                break rate;
            }
            let cost = sum(&graph.cost, &better_nodes);
            let fits = cost <= left;
            if fits {
                left -= cost;
                better_nodes.iter().for_each(|&node| whole[node as usize] = true);
            }
            keep_nodes(&mut split, &mut arcs, |position| better[position] != fits);
        };
        let closure = best_closure(values(&all, rate), &graph.arcs, deadline)?;
        let bound = rate.gain(total(&graph.worth, &whole).into(), -(left as i64));
        Some(Self { rate, whole, split, excess: closure.excess, flow: closure.flow, bound })
    }

    /// The upper bound on worth, unscaled.
    pub fn most_worth(&self) -> u64 {
        (self.bound / i128::from(self.rate.cost)) as u64
    }

    /// The most that a choice can lose against the bound and still have this worth, scaled.
    pub fn allowance(&self, worth: u64) -> i128 {
        self.bound - self.rate.gain(worth.into(), 0)
    }

    /// Reduced-cost fixing: decides each node, and contracts each arc, whose loss would exceed
    /// `allowance`. Returns the core that remains, or `None` if it would be barely smaller.
    pub fn core(&self, graph: &Graph, allowance: i128) -> Option<ReducedGraph> {
        let mut decisions = vec![None; graph.len()];
        for (node, &excess) in self.excess.iter().enumerate() {
            if excess.abs() > allowance {
                graph.decide(&mut decisions, node, excess > 0);
            }
        }
        let is_open = |node: u32| decisions[node as usize].is_none();
        let mut arcs = graph.arcs.clone();
        for (&(i, j), &flow) in graph.arcs.iter().zip(&self.flow) {
            if flow > allowance && is_open(i) && is_open(j) {
                arcs.push((j, i));
            }
        }
        let removed = decisions.iter().flatten().count() + arcs.len() - graph.arcs.len();
        (removed > graph.len() / 8).then(|| ReducedGraph::new(graph.values(), &arcs, &decisions))
    }
}

/// Keeps some positions of `nodes`, and renumbers the arcs between positions to match.
fn keep_nodes(nodes: &mut Vec<u32>, arcs: &mut Vec<(u32, u32)>, keep: impl Fn(usize) -> bool) {
    let mut new_positions = Vec::with_capacity(nodes.len());
    let mut kept = 0;
    nodes.retain(|_| {
        let is_kept = keep(new_positions.len());
        new_positions.push(kept);
        kept += u32::from(is_kept);
        is_kept
    });
    arcs.retain_mut(|arc| {
        let (i, j) = (arc.0 as usize, arc.1 as usize);
        *arc = (new_positions[i], new_positions[j]);
        keep(i) && keep(j)
    });
}
