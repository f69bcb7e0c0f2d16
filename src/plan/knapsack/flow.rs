//! Maximum-weight closure, by push-relabel maximum flow.
//!
//! A node's value is its excess, or its deficit if negative. Excess flows to prerequisites along
//! arcs of unlimited capacity. The excess that can reach no deficit is the closure's weight.

use super::Deadline;
use super::lists::Lists;

pub(super) struct Closure {
    /// The largest closure of maximum weight.
    pub inside: Vec<bool>,
    /// Each node's value after the flow: never negative inside, never positive outside.
    pub excess: Vec<i128>,
    pub flow: Vec<i128>,
}

/// `arcs` must be sorted and lead from higher to lower numbers. `None` if time ran out.
pub(super) fn best_closure(
    values: Vec<i128>,
    arcs: &[(u32, u32)],
    deadline: Deadline,
) -> Option<Closure> {
    let nodes = values.len();
    if arcs.is_empty() {
        let inside = values.iter().map(|&value| value >= 0).collect();
        return Some(Closure { inside, excess: values, flow: Vec::new() });
    }
    let ends = arcs.iter().zip(0u32..).flat_map(|(&(i, j), arc)| [(i, arc), (j, arc)]);
    let incident = Lists::new(nodes, ends);
    let mut network = Network {
        arcs,
        incident: &incident,
        excess: values,
        flow: vec![0; arcs.len()],
        label: vec![0; nodes],
        on_label: vec![0; nodes + 1],
        next_arc: vec![0; nodes],
        queue: Vec::new(),
    };
    network.settle_trees();
    while network.label_by_distance() {
        if deadline.passed() {
            return None;
        }
        network.discharge();
    }
    let inside = network.label.iter().map(|&label| label as usize == nodes).collect();
    Some(Closure { inside, excess: network.excess, flow: network.flow })
}

struct Network<'a> {
    arcs: &'a [(u32, u32)],
    incident: &'a Lists,
    excess: Vec<i128>,
    flow: Vec<i128>,
    /// A lower bound on the distance to a deficit, or the number of nodes if none is reachable.
    label: Vec<u32>,
    on_label: Vec<u32>,
    next_arc: Vec<u32>,
    /// The nodes with excess to send, the farthest from a deficit last.
    queue: Vec<u32>,
}

impl Network<'_> {
    fn other_end(&self, arc: usize, node: usize) -> usize {
        (self.arcs[arc].0 ^ self.arcs[arc].1) as usize ^ node
    }

    fn can_send(&self, arc: usize, from: usize, to: usize) -> bool {
        from > to || self.flow[arc] > 0
    }

    fn send(&mut self, arc: usize, from: usize, to: usize, amount: i128) {
        self.flow[arc] += if from > to { amount } else { -amount };
        self.excess[from] -= amount;
        self.excess[to] += amount;
    }

    /// An initial flow. Folding leaves into their neighbours solves trees exactly in one pass. The
    /// other nodes push their excess to their prerequisites, which is a good start on deep graphs.
    fn settle_trees(&mut self) {
        let (nodes, incident) = (self.excess.len(), self.incident);
        let mut degree: Vec<_> = (0..nodes).map(|node| incident.of(node).len()).collect();
        for mut leaf in 0..nodes {
            while degree[leaf] == 1 {
                degree[leaf] = 0;
                let is_left = |&arc: &usize| degree[self.other_end(arc, leaf)] > 0;
                let Some(arc) = incident.each(leaf).find(is_left) else { break };
                let stem = self.other_end(arc, leaf);
                let amount = if leaf > stem { self.excess[leaf] } else { -self.excess[leaf] };
                self.send(arc, leaf.max(stem), leaf.min(stem), amount.max(0));
                degree[stem] -= 1;
                leaf = stem;
            }
        }
        for node in (0..nodes).rev().filter(|&node| degree[node] > 0) {
            self.share_out(node, |needed| degree[needed] > 0);
        }
    }

    /// Pays the deficits of a node's prerequisites, then splits what is left evenly among them.
    fn share_out(&mut self, node: usize, is_open: impl Fn(usize) -> bool) {
        let arcs = self.arcs;
        let ends = self.incident.each(node).map(|arc| (arc, arcs[arc].1 as usize));
        let needs = ends.filter(|&(_, needed)| needed != node && is_open(needed));
        let mut count = 0;
        for (arc, needed) in needs.clone() {
            self.send(arc, node, needed, self.excess[node].min(-self.excess[needed]).max(0));
            count += 1;
        }
        if self.excess[node] > 0 && count > 0 {
            let share = self.excess[node] / count + 1;
            needs.for_each(|(arc, needed)| {
                self.send(arc, node, needed, share.min(self.excess[node]))
            });
        }
    }

    /// Global relabelling, by breadth-first search. Returns whether any excess can reach a deficit.
    fn label_by_distance(&mut self) -> bool {
        let nodes = self.excess.len();
        self.label.fill(nodes as u32);
        self.on_label.fill(0);
        self.next_arc.fill(0);
        self.queue.clear();
        self.queue.extend((0..nodes as u32).filter(|&node| self.excess[node as usize] < 0));
        self.queue.iter().for_each(|&node| self.label[node as usize] = 0);
        let mut head = 0;
        while let Some(node) = self.queue.get(head).map(|&node| node as usize) {
            head += 1;
            self.on_label[self.label[node] as usize] += 1;
            for arc in self.incident.each(node) {
                let sender = self.other_end(arc, node);
                if self.label[sender] as usize == nodes && self.can_send(arc, sender, node) {
                    self.label[sender] = self.label[node] + 1;
                    self.queue.push(sender as u32);
                }
            }
        }
        self.queue.retain(|&node| self.excess[node as usize] > 0);
        !self.queue.is_empty()
    }

    /// Pushes and relabels, highest label first, until the next global relabelling is due.
    fn discharge(&mut self) {
        let nodes = self.excess.len();
        let mut waiting: Vec<Vec<u32>> = Vec::new();
        let mut highest = self.queue.last().map_or(0, |&node| self.label[node as usize] as usize);
        waiting.resize(highest + 1, Vec::new());
        self.queue.iter().for_each(|&node| waiting[self.label[node as usize] as usize].push(node));
        let mut relabels_left = nodes / 2 + 1;
        loop {
            let Some(node) = waiting[highest].pop().map(|node| node as usize) else {
                let Some(lower) = highest.checked_sub(1) else { return };
                highest = lower;
                continue;
            };
            let arcs = self.incident.of(node);
            while let Some(arc) = arcs.get(self.next_arc[node] as usize).map(|&arc| arc as usize) {
                let to = self.other_end(arc, node);
                if self.label[to] + 1 == self.label[node] && self.can_send(arc, node, to) {
                    let capacity = if node > to { i128::MAX } else { self.flow[arc] };
                    let was_idle = self.excess[to] <= 0;
                    self.send(arc, node, to, self.excess[node].min(capacity));
                    if was_idle && self.excess[to] > 0 {
                        waiting[highest - 1].push(to as u32);
                    }
                    if self.excess[node] == 0 {
                        break;
                    }
                }
                self.next_arc[node] += 1;
            }
            // Once the relabels are used up, the remaining active nodes still push what they can.
            if self.excess[node] > 0 && relabels_left > 0 {
                relabels_left -= 1;
                if let Some(label) = self.relabel(node) {
                    waiting.resize(waiting.len().max(label + 1), Vec::new());
                    waiting[label].push(node as u32);
                    highest = label;
                }
            }
        }
    }

    /// The node's new label, unless it is cut off from every deficit.
    fn relabel(&mut self, node: usize) -> Option<usize> {
        let cut_off = self.excess.len() as u32;
        let mut label = cut_off;
        self.on_label[self.label[node] as usize] -= 1;
        // The gap heuristic: a path to a deficit passes through every lower label, so there is none
        // if this was the last node with its label.
        if self.on_label[self.label[node] as usize] > 0 {
            for arc in self.incident.each(node) {
                let to = self.other_end(arc, node);
                if self.can_send(arc, node, to) {
                    label = label.min(self.label[to] + 1);
                }
            }
        }
        label = label.max(self.label[node] + 1);
        self.label[node] = label;
        self.on_label[label as usize] += 1;
        self.next_arc[node] = 0;
        (label < cut_off).then_some(label as usize)
    }
}
