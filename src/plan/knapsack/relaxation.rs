//! The best plan if nodes could be taken in part, and what each departure from it loses.
//!
//! The budget is replaced by a price on cost. At that price, any closed choice in the budget is
//! worth at most `bound` less its losses: the excess of each node it leaves out, the deficit of
//! each it takes, and the flow of each arc whose prerequisite it takes alone. All of this is in
//! whole numbers, scaled by `rate.cost`.

use super::Deadline;
use super::flow::best_closure;
use super::graph::{Graph, Remainder, total};
use super::hull::Rate;

#[derive(Clone)]
pub(super) struct Relaxation {
    pub rate: Rate,
    /// The nodes taken whole: a closed choice that fits.
    pub whole: Vec<bool>,
    /// The nodes taken in part.
    pub split: Vec<u32>,
    pub excess: Vec<i128>,
    pub flow: Vec<i128>,
    bound: i128,
}

impl Relaxation {
    /// The graph must cost more than `room`. `None` if time ran out.
    ///
    /// The best closed sets are nested as the price falls. Pricing the undecided nodes at their own
    /// average cuts them in two, and only the part where the budget runs out stays undecided.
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

    /// No choice has more worth.
    pub fn most_worth(&self) -> u64 {
        (self.bound / i128::from(self.rate.cost)) as u64
    }

    /// How much a choice can lose and still have this worth.
    pub fn allowance(&self, worth: u64) -> i128 {
        self.bound - self.rate.gain(worth.into(), 0)
    }

    /// Decides the nodes and joins the arcs that would each lose more than `allowance`.
    /// `None` if that would leave the graph nearly as large.
    pub fn core(&self, graph: &Graph, allowance: i128) -> Option<Remainder> {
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
        (removed > graph.len() / 8).then(|| Remainder::new(graph.values(), &arcs, &decisions))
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
