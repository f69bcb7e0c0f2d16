//! The planner's exact solver: a 0-1 knapsack with prerequisites, and targets to cover first.
//!
//! It sees only numbers. `proved` is never wrong, `bound` always holds, and the answer is
//! deterministic unless the time limit is hit. `docs/solver.md` explains the method.

mod cones;
mod covering;
mod flow;
mod goals;
mod graph;
mod groups;
mod hull;
mod lists;
mod moves;
mod packing;
mod relaxation;
mod search;
mod states;
mod sweep;
mod tabulate;
mod tally;
#[cfg(test)]
mod tests;
mod trail;

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use goals::Goal;
use graph::{Decisions, Position, ReducedGraph, spread, total};
use lists::Lists;
use packing::{Packing, fractional_bound};
use tally::Tally;

/// Items to choose from. The worths must sum to less than 2^62, and so must the costs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    pub worth: Vec<u64>,
    pub cost: Vec<u64>,
    /// `(i, j)`: i needs j. Cycles, duplicates and self-loops are legal.
    pub requires: Vec<(u32, u32)>,
    pub forced: Vec<u32>,
    pub budget: u64,
}

/// A choice within the budget. It holds an item of no worth only where something needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub chosen: Vec<bool>,
    pub worth: u64,
    pub cost: u64,
    /// An upper bound on the optimum's worth.
    pub bound: u64,
    pub proved: bool,
}

/// The forced items with their prerequisites do not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OverBudget {
    pub needed: u64,
}

/// One way to reach a target. It is met when every list has a chosen item.
#[derive(Clone, Debug, Default)]
pub(crate) struct Way {
    pub one_of_each: Vec<Vec<u32>>,
}

/// Reached when any way is met.
#[derive(Clone, Debug, Default)]
pub(crate) struct Target {
    pub ways: Vec<Way>,
    /// Whether it outranks all other targets together, as an edit does.
    pub is_first: bool,
}

impl Target {
    /// The first way that the chosen items meet.
    pub fn met_way(&self, is_chosen: impl Fn(u32) -> bool) -> Option<&Way> {
        let is_hit = |items: &Vec<u32>| items.iter().any(|&item| is_chosen(item));
        self.ways.iter().find(|way| way.one_of_each.iter().all(is_hit))
    }

    pub fn is_reached(&self, is_chosen: impl Fn(u32) -> bool) -> bool {
        self.met_way(is_chosen).is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Covering {
    pub solution: Solution,
    pub reached: Vec<bool>,
    /// The least budget that reaches every reachable target, forced items included. Where it is
    /// not proved, it is enough but may not be the least.
    pub full_cost: u64,
    pub full_cost_proved: bool,
}

/// Finds the most worth within the budget.
pub(crate) fn solve(problem: &Problem, limit: Duration) -> Result<Solution, OverBudget> {
    let deadline = Deadline::after(limit);
    let (open, room) = take_forced(problem)?;
    Ok(finish(problem, &open, &[], search::most_worth(&open.graph, room, deadline)))
}

/// The baseline: takes items by falling worth, each with what it needs, skipping what does not fit.
pub(crate) fn greedy(problem: &Problem) -> Result<Solution, OverBudget> {
    let (open, room) = take_forced(problem)?;
    let mut items: Vec<_> = (0..problem.worth.len()).filter(|&i| problem.worth[i] > 0).collect();
    items.sort_by_key(|&item| Reverse(problem.worth[item]));
    let mut packing = Packing::new(&open.graph, vec![false; open.graph.len()], room);
    for item in items {
        if let Position::Node(node) = open.places[item] {
            packing.offer(node as usize);
        }
    }
    let bound = fractional_bound(&open.graph, room);
    Ok(finish(problem, &open, &[], Outcome { chosen: packing.chosen, bound, proved: false }))
}

/// Maximises the `is_first` targets reached, then the other targets, then the worth.
pub(crate) fn solve_covering(
    problem: &Problem,
    targets: &[Target],
    limit: Duration,
) -> Result<Covering, OverBudget> {
    if targets.is_empty() {
        let full_cost = force(problem).1;
        let solution = solve(problem, limit)?;
        return Ok(Covering { solution, reached: Vec::new(), full_cost, full_cost_proved: true });
    }
    let deadline = Deadline::after(limit);
    let (open, room) = take_forced(problem)?;
    let (goals, _) = goals::restate(&goals::from_targets(targets), &open.places);
    let (outcome, full) = covering::solve(&open.graph, &goals, room, deadline);
    let solution = finish(problem, &open, &goals, outcome);
    let is_chosen = |item: u32| solution.chosen[item as usize];
    let reached = targets.iter().map(|target| target.is_reached(is_chosen)).collect();
    let full_cost = open.taken_cost + total(&open.graph.cost, &full.chosen);
    Ok(Covering { solution, reached, full_cost, full_cost_proved: full.proved })
}

/// Takes the forced items with all they need, and adds up their cost.
fn force(problem: &Problem) -> (Decisions, u64) {
    let needs = Lists::new(problem.worth.len(), problem.requires.iter().copied());
    let mut decisions = vec![None; problem.worth.len()];
    for &item in &problem.forced {
        spread(&needs, &mut decisions, item as usize, true);
    }
    let taken = problem.cost.iter().zip(&decisions).filter(|(_, decision)| decision.is_some());
    let cost = taken.map(|(cost, _)| cost).sum();
    (decisions, cost)
}

/// The items that are not forced, and the budget left for them.
fn take_forced(problem: &Problem) -> Result<(ReducedGraph, u64), OverBudget> {
    let (decisions, needed) = force(problem);
    let room = problem.budget.checked_sub(needed).ok_or(OverBudget { needed })?;
    let items = vec![1; problem.worth.len()];
    let mut open =
        ReducedGraph::new([&problem.worth, &problem.cost, &items], &problem.requires, &decisions);
    cones::drop_implied_arcs(&mut open.graph);
    let room = room.min(open.graph.cost.iter().sum());
    Ok((open, room))
}

/// Drops the nodes of no worth that nothing needs, and maps the choice from nodes back to items.
fn finish(problem: &Problem, open: &ReducedGraph, goals: &[Goal], outcome: Outcome) -> Solution {
    let graph = &open.graph;
    let mut tally = Tally::of(goals, &outcome.chosen);
    tally.drop_spare(graph, (0..graph.len()).rev().filter(|&node| graph.worth[node] == 0));
    let chosen = open.lift(&tally.chosen);
    let (worth, cost) = (total(&problem.worth, &chosen), total(&problem.cost, &chosen));
    let bound = if outcome.proved { worth } else { worth.max(open.taken_worth + outcome.bound) };
    Solution { chosen, worth, cost, bound, proved: outcome.proved }
}

/// What a search found among a graph's nodes.
#[derive(Clone)]
struct Outcome {
    chosen: Vec<bool>,
    bound: u64,
    proved: bool,
}

/// When to stop. `None` means never, where the limit overflows `Instant`.
#[derive(Clone, Copy)]
struct Deadline(Option<Instant>);

impl Deadline {
    fn after(limit: Duration) -> Self {
        Self(Instant::now().checked_add(limit))
    }

    /// A deadline after so many eighths of the remaining time.
    fn share(self, eighths: u32) -> Self {
        let now = Instant::now();
        Self(self.0.map(|end| now + end.saturating_duration_since(now) / 8 * eighths))
    }

    fn passed(self) -> bool {
        self.0.is_some_and(|end| Instant::now() >= end)
    }
}
