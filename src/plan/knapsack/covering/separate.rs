//! Covering by decomposition, where the graph has small components, as with disjoint targets.
//!
//! Each goal earns a bonus larger than everything of lower priority together, so one
//! multiple-choice knapsack optimises all three levels at once.

use std::cmp::Reverse;

use super::without_dominated;
use crate::plan::knapsack::goals::{FIRST, Goal, OTHERS, all_counts, restate};
use crate::plan::knapsack::graph::{Graph, total};
use crate::plan::knapsack::groups::best_picks;
use crate::plan::knapsack::packing::fractional_bound;
use crate::plan::knapsack::tabulate::{Request, Tables};
use crate::plan::knapsack::{Deadline, Outcome};

/// A shared set-up test (a hub) connects all components, so branch on up to this many.
const MOST_HUBS: usize = 6;
/// Tests use small limits, so that small problems exercise every path.
const LEAST_HUB_USERS: usize = if cfg!(test) { 3 } else { 24 };
const EFFORT: usize = if cfg!(test) { 0 } else { 100_000 };

/// `None` if the goals overlap too much. With room for all, the choice is a cheapest best one.
pub(super) fn best(
    graph: &Graph,
    goals: &[Goal],
    room: u64,
    deadline: Deadline,
) -> Option<Outcome> {
    let counts = all_counts(goals).map(i128::from);
    let mut bonus = [0; 2];
    bonus[OTHERS] = i128::from(graph.worth.iter().sum::<u64>()) + 1;
    bonus[FIRST] = bonus[OTHERS] * (counts[OTHERS] + 1);
    let all_costs = i128::from(graph.cost.iter().sum::<u64>()) + 1;
    let largest_product = bonus[FIRST].checked_mul(counts[FIRST] + 1)?.checked_mul(all_costs)?;
    if largest_product >= 1 << 124 {
        return None;
    }
    let found = Splitter { bonus, deadline }.best(graph, goals, room, MOST_HUBS)?;
    // The optimum earns at least this choice's bonuses, so its worth is higher by at most the gap.
    let lead = u64::try_from(found.ceiling - found.score).unwrap_or(u64::MAX);
    let mut bound = total(&graph.worth, &found.chosen).saturating_add(lead);
    if lead > 0 {
        bound = bound.min(fractional_bound(graph, room));
    }
    Some(Outcome { chosen: found.chosen, bound, proved: lead == 0 })
}

struct Found {
    chosen: Vec<bool>,
    /// Worth and bonuses.
    score: i128,
    ceiling: i128,
}

struct Splitter {
    bonus: [i128; 2],
    deadline: Deadline,
}

impl Splitter {
    fn best(&self, graph: &Graph, goals: &[Goal], room: u64, hubs_left: usize) -> Option<Found> {
        let Self { bonus, deadline } = *self;
        let request = Request {
            graph,
            room,
            goals,
            bonus,
            losses: None,
            effort: EFFORT,
            reserve: 0,
            deadline,
        };
        match Tables::new(&request) {
            Ok(tables) => {
                let picked = best_picks(&tables.groups, room, -1, usize::MAX, deadline);
                let picks = picked.picks?;
                let score =
                    tables.groups.iter().zip(&picks).map(|(group, &at)| group[at].worth).sum();
                Some(Found {
                    chosen: tables.chosen(graph.len(), picks),
                    score,
                    ceiling: picked.ceiling,
                })
            }
            Err(part) => {
                let users = |&node: &usize| graph.users.of(node).len();
                let hub = part.into_iter().max_by_key(users)?;
                if hubs_left == 0 || users(&hub) < LEAST_HUB_USERS {
                    return None;
                }
                self.both_ways(graph, goals, room, hub, hubs_left - 1)
            }
        }
    }

    fn both_ways(
        &self,
        graph: &Graph,
        goals: &[Goal],
        room: u64,
        hub: usize,
        hubs_left: usize,
    ) -> Option<Found> {
        let mut ways = Vec::new();
        for taken in [true, false] {
            let mut decisions = vec![None; graph.len()];
            graph.decide(&mut decisions, hub, taken);
            let rest = graph.remainder(&decisions);
            let Some(room) = room.checked_sub(rest.taken_cost) else { continue };
            let (goals, met) = restate(goals, &rest.places);
            let goals = without_dominated(&rest.graph, &goals);
            let Found { chosen, score, ceiling } =
                self.best(&rest.graph, &goals, room, hubs_left)?;
            let bonuses = met.iter().zip(self.bonus).map(|(&count, each)| i128::from(count) * each);
            let earned = bonuses.sum::<i128>() + i128::from(rest.taken_worth);
            ways.push(Found {
                chosen: rest.lift(&chosen),
                score: score + earned,
                ceiling: ceiling + earned,
            });
        }
        let ceiling = ways.iter().map(|way| way.ceiling).max()?;
        let merit = |way: &Found| (way.score, Reverse(total(&graph.cost, &way.chosen)));
        Some(Found { ceiling, ..ways.into_iter().max_by_key(merit)? })
    }
}
