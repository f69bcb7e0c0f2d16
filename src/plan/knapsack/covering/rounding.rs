//! Primal heuristics for a covering task: greedy covering, and rounding of an LP solution.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::program::{Aim, Task};
use crate::plan::knapsack::goals::{FIRST, Goal, OTHERS};
use crate::plan::knapsack::graph::{Graph, total};
use crate::plan::knapsack::packing::Packing;
use crate::plan::knapsack::tally::Tally;

pub(super) struct Rounder<'a> {
    graph: &'a Graph,
    goals: &'a [Goal],
    task: Task,
    /// Holds the last choice made.
    pub tally: Tally<'a>,
}

impl<'a> Rounder<'a> {
    pub fn new(graph: &'a Graph, goals: &'a [Goal], task: Task) -> Self {
        Self { graph, goals, task, tally: Tally::new(graph.len(), goals) }
    }

    /// A choice that fits and is closed under prerequisites, guided by the LP `values`, which may
    /// be empty. With room for everything it meets every goal; otherwise it may miss `at_least`.
    pub fn round(&mut self, values: &[f64]) -> Vec<bool> {
        let graph = self.graph;
        let mut order: Vec<_> =
            (0..graph.len().min(values.len())).filter(|&n| values[n] > 1e-6).collect();
        order.sort_by(|&a, &b| {
            values[b].total_cmp(&values[a]).then(graph.cost[a].cmp(&graph.cost[b]))
        });
        // First try the nodes of the LP solution that the goals need, and keep them if they all
        // fit.
        self.tally.set_all(&vec![false; graph.len()]);
        let mut packing = Packing::new(graph, vec![false; graph.len()], u64::MAX);
        order.iter().for_each(|&node| self.offer(&mut packing, node));
        self.tally.drop_spare(graph, order.iter().rev().copied());
        let mut packing = self.repack();
        if !self.tally.chosen.contains(&true) {
            order.iter().for_each(|&node| self.offer(&mut packing, node));
            self.tally.drop_spare(graph, order.iter().rev().copied());
            packing = self.repack();
        }
        self.meet_more(&mut packing);
        if self.task.aim == Aim::Worth {
            let mut packing = self.repack();
            order.iter().for_each(|&node| self.offer(&mut packing, node));
            packing.fill();
            self.tally.set_all(&packing.chosen);
        } else {
            let mut dearest: Vec<_> =
                (0..graph.len()).filter(|&node| packing.chosen[node]).collect();
            dearest.sort_by_key(|&node| Reverse(graph.cost[node]));
            self.tally.drop_spare(graph, dearest.into_iter().chain((0..graph.len()).rev()));
        }
        self.tally.chosen.clone()
    }

    /// A packing that starts from the tally's choice, or from nothing if that does not fit.
    fn repack(&mut self) -> Packing<'a> {
        if total(&self.graph.cost, &self.tally.chosen) > self.task.room {
            self.tally.set_all(&vec![false; self.graph.len()]);
        }
        let room = self.task.room - total(&self.graph.cost, &self.tally.chosen);
        Packing::new(self.graph, self.tally.chosen.clone(), room)
    }

    fn offer(&mut self, packing: &mut Packing, node: usize) {
        packing.offer(node);
        packing.added.iter().for_each(|&added| self.tally.set(added, true));
    }

    /// Lazy greedy set cover by goals met per cost, then the goals that need several nodes at once.
    fn meet_more(&mut self, packing: &mut Packing) {
        if (0..self.goals.len()).all(|goal| self.tally.is_met(goal)) {
            return;
        }
        let nodes = 0..self.graph.len();
        let mut queue: BinaryHeap<_> = nodes.filter_map(|node| self.merit(packing, node)).collect();
        while let Some((_, Reverse(node))) = queue.pop() {
            match self.merit(packing, node) {
                Some(now) if queue.peek().is_some_and(|&next| next > now) => queue.push(now),
                Some(_) => self.offer(packing, node),
                None => {}
            }
        }
        for (index, goal) in self.goals.iter().enumerate() {
            if self.tally.is_met(index) {
                continue;
            }
            let price = |&node: &usize| self.price(node);
            let cheapest = |list: &Vec<u32>| list.iter().map(|&n| n as usize).min_by_key(price);
            let ways =
                goal.ways.iter().map(|way| way.iter().filter_map(cheapest).collect::<Vec<_>>());
            let cost = |way: &Vec<usize>| way.iter().map(price).fold(0, u64::saturating_add);
            let is_sure = self.task.aim == Aim::LeastCost;
            let way = ways.min_by_key(cost).filter(|way| is_sure || cost(way) <= packing.room);
            way.into_iter().flatten().for_each(|node| self.offer(packing, node));
        }
    }

    /// What the node and its direct prerequisites would add to the cost.
    fn price(&self, node: usize) -> u64 {
        let new = self.graph.needs.each(node).chain([node]).filter(|&n| !self.tally.chosen[n]);
        new.map(|node| self.graph.cost[node]).sum()
    }

    /// The node's heap key, which rises with goals met per cost. `None` if it meets none or cannot
    /// fit.
    fn merit(&mut self, packing: &Packing, node: usize) -> Option<(u64, Reverse<usize>)> {
        let (price, before) = (self.price(node), self.tally.counts);
        if self.tally.chosen[node] || price > packing.room {
            return None;
        }
        self.tally.set(node, true);
        let gained = |level: usize| (self.tally.counts[level] - before[level]) as f64;
        let gain = gained(FIRST) * 1e6 + gained(OTHERS);
        self.tally.set(node, false);
        (gain > 0.0).then(|| ((gain / price as f64).to_bits(), Reverse(node)))
    }
}
