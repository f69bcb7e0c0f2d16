//! Lexicographic optimisation: the most `is_first` targets, then other targets, then worth.
//!
//! Goals that barely overlap are tabulated like any other part of a graph. The rest are solved
//! level by level, by branch and bound on a linear program.

mod branching;
mod certificate;
mod inverse;
mod program;
mod rounding;
mod separate;
mod simplex;

use std::cmp::Reverse;

use super::goals::{FIRST, Goal, OTHERS, all_counts, restate};
use super::graph::{Graph, Position, total};
use super::search::most_worth;
use super::tally::Tally;
use super::{Deadline, Outcome};
use program::{Aim, Task};
use rounding::Rounder;

/// The best choice within `room`, and the cheapest that reaches every target.
pub(super) fn solve(
    graph: &Graph,
    goals: &[Goal],
    room: u64,
    deadline: Deadline,
) -> (Outcome, Outcome) {
    let goals = without_dominated(graph, goals);
    let mut full = cheapest_full_cover(graph, &goals, None, deadline.share(2));
    let best = if goals.is_empty() {
        most_worth(graph, room, deadline)
    } else {
        separate::best(graph, &goals, room, deadline)
            .unwrap_or_else(|| by_levels(graph, &goals, room, &full, deadline))
    };
    if !full.proved && !deadline.passed() {
        full = cheapest_full_cover(graph, &goals, Some(full.chosen), deadline);
    }
    (best, full)
}

/// Removes dominated nodes from the goals. A node is dominated by one in the same lists and with
/// the same prerequisites, that costs no more and is worth no less. It can still be chosen for its
/// worth.
fn without_dominated(graph: &Graph, goals: &[Goal]) -> Vec<Goal> {
    let lists = Tally::new(graph.len(), goals).lists_of_node;
    let role = |node: usize| (lists.of(node), graph.needs.of(node));
    let is_replaceable =
        |&node: &usize| graph.users.of(node).is_empty() && !lists.of(node).is_empty();
    let mut nodes: Vec<_> = (0..graph.len()).filter(is_replaceable).collect();
    nodes.sort_by_key(|&node| (role(node), graph.cost[node], Reverse(graph.worth[node])));
    let mut places: Vec<_> = (0..graph.len() as u32).map(Position::Node).collect();
    for twins in nodes.chunk_by(|&a, &b| role(a) == role(b)) {
        let mut most = None;
        for &node in twins {
            if Some(graph.worth[node]) <= most {
                places[node] = Position::Decided(false);
            }
            most = most.max(Some(graph.worth[node]));
        }
    }
    restate(goals, &places).0
}

fn cheapest_full_cover(
    graph: &Graph,
    goals: &[Goal],
    known: Option<Vec<bool>>,
    deadline: Deadline,
) -> Outcome {
    let goals: Vec<_> = goals.iter().map(|goal| Goal { counts: [1, 0], ..goal.clone() }).collect();
    let graph = &Graph { worth: vec![0; graph.len()], ..graph.clone() };
    let goals = without_dominated(graph, &goals);
    let room = graph.cost.iter().sum();
    let tabulated = separate::best(graph, &goals, room, deadline);
    tabulated.filter(|outcome| outcome.proved).unwrap_or_else(|| {
        let task = Task { room, at_least: all_counts(&goals), aim: Aim::LeastCost };
        let mut chosen = known.unwrap_or_else(|| Rounder::new(graph, &goals, task).round(&[]));
        let proved = branching::improve(graph, &goals, task, &mut chosen, deadline).is_none();
        Outcome { chosen, bound: 0, proved }
    })
}

/// Optimises each level in turn, with the counts of the earlier levels as constraints.
fn by_levels(
    graph: &Graph,
    goals: &[Goal],
    room: u64,
    full: &Outcome,
    deadline: Deadline,
) -> Outcome {
    let counts = |chosen: &[bool]| Tally::of(goals, chosen).counts;
    let all = all_counts(goals);
    let top = if all[FIRST] > 0 { FIRST } else { OTHERS };
    let mut task = Task { room, at_least: [0; 2], aim: Aim::Count(top) };
    let mut chosen = full.chosen.clone();
    let is_short = total(&graph.cost, &chosen) > room;
    if is_short {
        chosen = Rounder::new(graph, goals, task).round(&[]);
    }
    let mut proved = [true; 2];
    for level in [FIRST, OTHERS] {
        task.aim = Aim::Count(level);
        // If the cheapest full cover does not fit, then missing exactly one goal is optimal.
        let leaves_one = is_short && full.proved && counts(&chosen)[1 - level] == all[1 - level];
        let is_last = level == OTHERS || all[OTHERS] == 0;
        if counts(&chosen)[level] + u64::from(leaves_one && is_last) < all[level] {
            let open = branching::improve(graph, goals, task, &mut chosen, deadline.share(6));
            proved[level] = open.is_none();
        }
        task.at_least[level] = counts(&chosen)[level];
    }
    task.aim = Aim::Worth;
    let plain = most_worth(graph, room, deadline.share(1));
    let mut bound = plain.bound;
    if task.allows(graph, &Tally::of(goals, &plain.chosen)) {
        chosen = plain.chosen;
    } else {
        chosen = best_around(graph, goals, &chosen, room, deadline.share(1));
    }
    let mut is_best = total(&graph.worth, &chosen) >= bound;
    if !is_best {
        let open = branching::improve(graph, goals, task, &mut chosen, deadline);
        is_best = open.is_none();
        // This bound assumes the counts found so far. An optimum with more first targets may have
        // fewer others, so the bound is valid only if that is ruled out.
        if proved[FIRST] || task.at_least[OTHERS] == 0 {
            bound = bound.min(open.map_or(total(&graph.worth, &chosen), i64::unsigned_abs));
        }
    }
    Outcome { chosen, bound, proved: is_best && proved == [true; 2] }
}

/// A heuristic: keeps the nodes that the met goals need, and spends the rest on the most worth.
fn best_around(
    graph: &Graph,
    goals: &[Goal],
    chosen: &[bool],
    room: u64,
    deadline: Deadline,
) -> Vec<bool> {
    let mut tally = Tally::of(goals, chosen);
    tally.drop_spare(graph, (0..graph.len()).rev());
    let rest = graph.remainder(&tally.chosen.iter().map(|&kept| kept.then_some(true)).collect());
    rest.lift(&most_worth(&rest.graph, room - rest.taken_cost, deadline).chosen)
}
