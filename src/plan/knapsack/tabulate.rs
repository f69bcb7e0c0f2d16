//! Splits a graph into components that share no arc or goal, and lists each one's undominated
//! picks.

use std::cmp::Reverse;

use super::Deadline;
use super::goals::Goal;
use super::graph::Graph;
use super::hull::{Group, Pick, front};
use super::lists::Lists;
use super::relaxation::Relaxation;
use super::sweep::Sweeper;
use super::trail::Trail;

/// What to tabulate, and how hard to try.
pub(super) struct Request<'a> {
    pub graph: &'a Graph,
    pub room: u64,
    pub goals: &'a [Goal],
    /// The worth of one unit of each of a goal's counts.
    pub bonus: [i128; 2],
    /// Prunes picks whose loss against the relaxation exceeds the allowance.
    pub losses: Option<(&'a Relaxation, i128)>,
    /// The partial picks that one component may process, beyond a few for each node.
    pub effort: usize,
    /// Extra effort that all components share.
    pub reserve: usize,
    pub deadline: Deadline,
}

/// The groups of a whole graph, with the trail that maps their picks back to nodes.
pub(super) struct Tables {
    pub groups: Vec<Group>,
    trail: Trail,
}

impl Tables {
    /// Fails with the nodes of a component that cannot be tabulated within the effort.
    pub fn new(request: &Request) -> Result<Self, Vec<usize>> {
        let graph = request.graph;
        let members: Vec<_> = request.goals.iter().map(Goal::members).collect();
        let memberships = members.iter().zip(0u32..);
        let memberships =
            memberships.flat_map(|(nodes, goal)| nodes.iter().map(move |&n| (n, goal)));
        let goals_of = Lists::new(graph.len(), memberships);
        let walker = || Walker {
            graph,
            members: &members,
            goals_of: &goals_of,
            node_seen: vec![false; graph.len()],
            goal_seen: vec![false; members.len()],
        };
        let (mut finder, mut orderer) = (walker(), walker());
        let mut sweeper = Sweeper::new(request, &members, &goals_of);
        let mut tables = Self { groups: Vec::new(), trail: Trail::new() };
        let is_loose = |&node: &usize| graph.degree(node) == 0 && goals_of.of(node).is_empty();
        // The component with the fractional nodes is the likeliest to fail, so it goes first.
        let split = request.losses.and_then(|(relaxation, _)| relaxation.split.first());
        for node in split.map(|&node| node as usize).into_iter().chain(0..graph.len()) {
            if !is_loose(&node) && !finder.node_seen[node] {
                let end = finder.walk(node).into_iter().min_by_key(|&node| graph.degree(node));
                let part = orderer.walk(end.unwrap_or(node));
                tables.groups.push(sweeper.sweep(&part, &mut tables.trail).ok_or(part)?);
            }
        }
        tables.add_loose(graph, (0..graph.len()).filter(is_loose).collect());
        Ok(tables)
    }

    /// For a graph without arcs.
    pub fn of_loose(graph: &Graph) -> Self {
        let mut tables = Self { groups: Vec::new(), trail: Trail::new() };
        tables.add_loose(graph, (0..graph.len()).collect());
        tables
    }

    pub fn chosen(&self, nodes: usize, picks: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut chosen = vec![false; nodes];
        for (group, pick) in self.groups.iter().zip(picks) {
            self.trail.labels(group[pick].mark).for_each(|node| chosen[node] = true);
        }
        chosen
    }

    /// The nodes taken by a sample of these picks, which includes the costliest.
    pub fn nodes_of(&self, picks: &[Pick]) -> Vec<usize> {
        let sample = picks.iter().rev().step_by(picks.len() / 4 + 1);
        let mut nodes: Vec<_> = sample.flat_map(|pick| self.trail.labels(pick.mark)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn add_loose(&mut self, graph: &Graph, mut loose: Vec<usize>) {
        for bundle in bundles(graph, &mut loose) {
            let take = |pick: Pick, &node: &usize| Pick {
                mark: self.trail.extend(pick.mark, node),
                ..pick.with(graph, node)
            };
            self.groups.push(front(vec![Pick::NOTHING, bundle.iter().fold(Pick::NOTHING, take)]));
        }
    }
}

/// Binary splitting: cuts each run of identical nodes into bundles of 1, 2, 4 and so on, whose
/// subsets give every count. The nodes must have no dependents.
pub(super) fn bundles<'a>(graph: &Graph, nodes: &'a mut [usize]) -> Vec<&'a [usize]> {
    let kind = |node: usize| {
        (graph.cost[node], graph.worth[node], graph.items[node], graph.needs.of(node))
    };
    nodes.sort_by(|&a, &b| graph.cost[a].cmp(&graph.cost[b]).then_with(|| kind(a).cmp(&kind(b))));
    let mut bundles = Vec::new();
    for mut equal in nodes.chunk_by(|&a, &b| kind(a) == kind(b)) {
        let mut size = 1;
        while !equal.is_empty() {
            let (bundle, rest) = equal.split_at(equal.len().min(size));
            bundles.push(bundle);
            (equal, size) = (rest, 2 * size);
        }
    }
    bundles
}

struct Walker<'a> {
    graph: &'a Graph,
    members: &'a [Vec<u32>],
    goals_of: &'a Lists,
    node_seen: Vec<bool>,
    goal_seen: Vec<bool>,
}

impl Walker<'_> {
    /// Lists a component depth first. Visiting goals' members and low-degree nodes first keeps the
    /// sweep's frontier small.
    fn walk(&mut self, start: usize) -> Vec<usize> {
        let (mut part, mut pending) = (Vec::new(), vec![start]);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut self.node_seen[node], true) {
                continue;
            }
            part.push(node);
            let first = pending.len();
            pending.extend(self.graph.neighbours(node).filter(|&next| !self.node_seen[next]));
            pending[first..].sort_by_key(|&next| Reverse(self.graph.degree(next)));
            for goal in self.goals_of.each(node) {
                if !std::mem::replace(&mut self.goal_seen[goal], true) {
                    pending.extend(self.members[goal].iter().map(|&member| member as usize));
                }
            }
        }
        part
    }
}
