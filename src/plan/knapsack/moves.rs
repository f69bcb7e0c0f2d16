//! The search's heuristics, its presolve and its branching rule.

use std::cmp::Reverse;

use super::Deadline;
use super::cones::{cost_of_users, cost_to_take};
use super::graph::{Graph, Position, ReducedGraph, total};
use super::groups::best_picks;
use super::packing::Packing;
use super::relaxation::Relaxation;
use super::tabulate::{Tables, bundles};

/// The states that `polish` may process for each node.
const POLISH_EFFORT: usize = 1000;

/// Rounds the relaxation down, then fills the remaining room greedily.
pub(super) fn round_down(graph: &Graph, relaxation: &Relaxation, room: u64) -> Vec<bool> {
    let left = room - total(&graph.cost, &relaxation.whole);
    let mut packing = Packing::new(graph, relaxation.whole.clone(), left);
    packing.fill();
    packing.chosen
}

/// Rounds down, then solves a plain knapsack over the nodes that can change without breaking a
/// prerequisite. Where many choices tie, this fills the budget long before branching would.
pub(super) fn polish(
    graph: &Graph,
    relaxation: &Relaxation,
    room: u64,
    deadline: Deadline,
) -> Vec<bool> {
    let chosen = round_down(graph, relaxation, room);
    let mut decisions = vec![None; graph.len()];
    for &(user, needed) in &graph.arcs {
        let (user, needed) = (user as usize, needed as usize);
        if chosen[needed] {
            decisions[needed] = Some(true);
        } else {
            decisions[user] = Some(false);
        }
    }
    let rest = graph.remainder(&decisions);
    let tables = Tables::of_loose(&rest.graph);
    let record = total(&graph.worth, &chosen) - rest.taken_worth;
    let room = room - rest.taken_cost;
    let effort = POLISH_EFFORT * graph.len();
    let picks = best_picks(&tables.groups, room, record.into(), effort, deadline).picks;
    picks.map_or(chosen, |picks| rest.lift(&tables.chosen(rest.graph.len(), picks)))
}

/// Presolve: drops the nodes that cannot fit with their prerequisites, and merges identical nodes
/// that have no dependents into `bundles`.
pub(super) fn trimmed(graph: &Graph, room: u64) -> ReducedGraph {
    let mut decisions = vec![None; graph.len()];
    for (node, cost) in cost_to_take(graph).into_iter().enumerate() {
        if cost > room {
            graph.decide(&mut decisions, node, false);
        }
    }
    let is_leaf =
        |&node: &usize| graph.users.of(node).is_empty() && !graph.needs.of(node).is_empty();
    let mut leaves: Vec<_> = (0..graph.len()).filter(is_leaf).collect();
    let mut arcs = graph.arcs.clone();
    for pair in bundles(graph, &mut leaves).into_iter().flat_map(|bundle| bundle.windows(2)) {
        arcs.extend([(pair[0] as u32, pair[1] as u32), (pair[1] as u32, pair[0] as u32)]);
    }
    ReducedGraph::new(graph.values(), &arcs, &decisions)
}

/// The node to branch on, and the side to try first. It picks the node that decides the most cost
/// on both sides, among the part's fractional nodes if there are several.
pub(super) fn branch(graph: &Graph, relaxation: &Relaxation, part: &[usize]) -> (usize, bool) {
    let is_split = |node: &usize| relaxation.split.binary_search(&(*node as u32)).is_ok();
    // The bound is weakest on a large connected set of fractional nodes, so prefer that to `part`.
    let split: Vec<_> = relaxation.split.iter().map(|&node| node as usize).collect();
    let links = split.iter().flat_map(|&node| graph.needs.each(node)).filter(is_split).count();
    let part = if split.len() > 16 && links + 1 >= split.len() { &split } else { part };
    // One or two fractional nodes are too few to show where the part is hard.
    let has_split = part.iter().filter(|node| is_split(node)).count() > 2;
    let mut decisions = vec![Some(false); graph.len()];
    part.iter()
        .filter(|node| !has_split || is_split(node))
        .for_each(|&node| decisions[node] = None);
    let candidates = graph.remainder(&decisions);
    let (below, above) = (cost_to_take(&candidates.graph), cost_of_users(&candidates.graph));
    let merit = |&node: &usize| match candidates.places[node] {
        Position::Node(at) => {
            let (below, above) = (below[at as usize], above[at as usize]);
            Some((u128::from(below + 1) * u128::from(above + 1), Reverse(node)))
        }
        _ => None,
    };
    let node = part.iter().copied().max_by_key(merit).unwrap_or(0);
    (node, is_split(&node) || relaxation.whole[node])
}
