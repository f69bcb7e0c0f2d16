//! One level of the covering problem, and its linear relaxation.
//!
//! The variables are the nodes, then the goals, then an auxiliary one for each way that needs it.

use super::certificate::Row;
use super::simplex::Simplex;
use crate::plan::knapsack::goals::{Goal, all_counts};
use crate::plan::knapsack::graph::{Graph, common_divisor, total};
use crate::plan::knapsack::tally::Tally;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    LeastCost,
    Count(usize),
    Worth,
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub room: u64,
    /// Lower bounds on the counts, from the earlier levels.
    pub at_least: [u64; 2],
    pub aim: Aim,
}

impl Task {
    pub fn allows(&self, graph: &Graph, tally: &Tally) -> bool {
        total(&graph.cost, &tally.chosen) <= self.room
            && tally.counts.iter().zip(self.at_least).all(|(&count, least)| count >= least)
    }

    /// Higher is better.
    pub fn score(&self, worth: u64, cost: u64, counts: [u64; 2]) -> i64 {
        match self.aim {
            Aim::LeastCost => -(cost as i64),
            Aim::Count(level) => counts[level] as i64,
            Aim::Worth => worth as i64,
        }
    }

    pub fn score_of(&self, graph: &Graph, tally: &Tally) -> i64 {
        self.score(
            total(&graph.worth, &tally.chosen),
            total(&graph.cost, &tally.chosen),
            tally.counts,
        )
    }

    pub fn cares_for(&self, goal: &Goal) -> bool {
        let matters = |level: usize| self.at_least[level] > 0 || self.aim == Aim::Count(level);
        (0..2).any(|level| goal.counts[level] > 0 && matters(level))
    }

    /// What each node and each goal adds to the score.
    pub fn objective(&self, graph: &Graph, goals: &[Goal]) -> Vec<i64> {
        let nodes =
            (0..graph.len()).map(|node| self.score(graph.worth[node], graph.cost[node], [0; 2]));
        nodes.chain(goals.iter().map(|goal| self.score(0, 0, goal.counts))).collect()
    }

    pub fn program(&self, graph: &Graph, goals: &[Goal]) -> Simplex {
        let mut objective: Vec<_> =
            self.objective(graph, goals).iter().map(|&c| c as f64).collect();
        let room = self.room - self.room % common_divisor(graph.cost.iter().copied());
        let costs = graph.cost.iter().enumerate().map(|(node, &cost)| (node, -(cost as f64)));
        let mut rows = vec![Row { terms: costs.collect(), least: -(room as f64) }];
        rows.extend(graph.arcs.iter().map(|&(i, j)| needs_one_of(i as usize, [j])));
        let goal_variables = || goals.iter().zip(graph.len()..);
        for (goal, variable) in goal_variables() {
            add_goal(goal, variable, &mut objective, &mut rows);
        }
        let mut required = Vec::new();
        for (level, all) in all_counts(goals).into_iter().enumerate() {
            let least = self.at_least[level];
            let counted = goal_variables().filter(|(goal, _)| goal.counts[level] > 0);
            required.extend(counted.clone().filter(|(goal, _)| all - goal.counts[level] < least));
            if least > 0 && least != all {
                let terms = counted.map(|(goal, at)| (at, goal.counts[level] as f64)).collect();
                rows.push(Row { terms, least: least as f64 });
            }
        }
        let mut simplex = Simplex::new(objective, rows);
        required.into_iter().for_each(|(_, variable)| simplex.fixed[variable] = Some(true));
        simplex
    }
}

fn add_goal(goal: &Goal, variable: usize, objective: &mut Vec<f64>, rows: &mut Vec<Row>) {
    if let [way] = &goal.ways[..] {
        rows.extend(way.iter().map(|list| needs_one_of(variable, list.iter().copied())));
        return;
    }
    let mut means = Vec::new();
    for way in &goal.ways {
        if let [list] = &way[..] {
            means.extend(list);
            continue;
        }
        rows.extend(way.iter().map(|list| needs_one_of(objective.len(), list.iter().copied())));
        means.push(objective.len() as u32);
        objective.push(0.0);
    }
    rows.push(needs_one_of(variable, means));
    // Valid inequalities that tighten the relaxation: where ways share nodes, a fraction of a node
    // would otherwise count once for each way.
    for side in 0..goal.ways.iter().map(Vec::len).max().unwrap_or(0) {
        let nodes = goal.ways.iter().flat_map(|way| &way[side.min(way.len() - 1)]);
        let row = needs_one_of(variable, nodes.clone().copied());
        if row.terms.len() <= nodes.count() {
            rows.push(row);
        }
    }
}

fn needs_one_of(variable: usize, others: impl IntoIterator<Item = u32>) -> Row {
    let mut terms: Vec<_> = others.into_iter().map(|other| (other as usize, 1.0)).collect();
    terms.sort_by_key(|term| term.0);
    terms.dedup_by_key(|term| term.0);
    terms.push((variable, -1.0));
    Row { terms, least: 0.0 }
}
