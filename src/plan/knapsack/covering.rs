//! Depth-first search for the best cover.

use super::goals::{Goal, REACHED, Tally};
use super::graph::{Graph, total};
use super::packing::{Packing, fractional_bound};
use super::{Deadline, Outcome};

/// The best choice within `room`, and the cheapest that reaches every target.
pub(super) fn solve(
    graph: &Graph,
    goals: &[Goal],
    room: u64,
    deadline: Deadline,
) -> (Outcome, Outcome) {
    let mut packing = Packing::new(graph, vec![false; graph.len()], room);
    packing.fill();
    let bound = fractional_bound(graph, room);
    let mut best = Outcome { chosen: packing.chosen, bound, proved: true };
    let mut full = Outcome { chosen: vec![true; graph.len()], bound, proved: true };
    let mut tally = Tally::new(graph.len(), goals);
    tally.set_all(&best.chosen);
    let mut record = (tally.counts, total(&graph.worth, &best.chosen));
    tally.set_all(&full.chosen);
    let reachable = tally.counts[REACHED];
    // The tally holds every undecided node, so its counts are a bound.
    let mut pending = vec![(0, true, 0)];
    while let Some((depth, taken, mut cost)) = pending.pop() {
        if deadline.passed() {
            (best.proved, full.proved) = (false, false);
            break;
        }
        (depth..graph.len()).for_each(|node| tally.set(node, true));
        if depth > 0 {
            tally.set(depth - 1, taken);
            cost += if taken { graph.cost[depth - 1] } else { 0 };
        }
        let score = (tally.counts, total(&graph.worth, &tally.chosen));
        let is_better = cost <= room && score > record;
        let is_cheaper =
            tally.counts[REACHED] == reachable && cost < total(&graph.cost, &full.chosen);
        if depth == graph.len() {
            if is_better {
                (record, best.chosen) = (score, tally.chosen.clone());
            }
            if is_cheaper {
                full.chosen = tally.chosen.clone();
            }
        } else if is_better || is_cheaper {
            pending.push((depth + 1, false, cost));
            if graph.needs.each(depth).all(|needed| tally.chosen[needed]) {
                pending.push((depth + 1, true, cost));
            }
        }
    }
    (best, full)
}
