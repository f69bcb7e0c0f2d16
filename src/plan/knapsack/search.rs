//! The precedence-constrained knapsack, by branch and bound over shrinking graphs.
//!
//! Each graph is bounded by its relaxation, reduced to its core, and solved by dynamic programming
//! (tabulated). The search branches on a node only where a component is too complex to tabulate.

use super::cones::cost_to_take;
use super::graph::{Graph, ReducedGraph, common_divisor, total};
use super::groups::best_picks;
use super::moves::{branch, polish, round_down, trimmed};
use super::packing::{Packing, fractional_bound};
use super::relaxation::Relaxation;
use super::tabulate::{Request, Tables};
use super::{Deadline, Outcome};

/// The limit on nodes and arcs over all the graphs on the search path; about 150 MB.
const MOST_HELD: usize = 4_000_000;
/// Tests use small limits, so that small problems exercise every path.
const LEAST_EFFORT: usize = if cfg!(test) { 0 } else { 1000 };
const LONG_LIST: usize = if cfg!(test) { 3 } else { 32 };

pub(super) fn most_worth(graph: &Graph, room: u64, deadline: Deadline) -> Outcome {
    let mut search = Search {
        path: Vec::new(),
        best: vec![false; graph.len()],
        record: 0,
        aim: 0,
        unexplored: 0,
        work: 0,
        polish_at: 0,
        failed_effort: LEAST_EFFORT,
        failed_first_effort: 0,
        deadline,
    };
    search.descend(trimmed(graph, room), room, 0, u64::MAX);
    let mut bound = search.close_gap();
    if bound == u64::MAX {
        let mut packing = Packing::new(graph, search.best, room);
        packing.fill();
        (search.best, bound) = (packing.chosen, fractional_bound(graph, room));
    }
    Outcome { proved: total(&graph.worth, &search.best) >= bound, chosen: search.best, bound }
}

/// A graph on the search path, made from the one before it.
struct Level {
    rest: ReducedGraph,
    room: u64,
    /// The worth taken on the way here.
    worth: u64,
    bound: u64,
    /// The branch still to try, as a node and a side, and the value of `work` before the first.
    pending: Option<(usize, bool, usize)>,
    /// The nodes and arcs of the path up to here, counted against `MOST_HELD`.
    held: usize,
}

/// What to do with the graph at the end of the path.
enum Next {
    Done,
    Shrink(Box<ReducedGraph>),
    Branch((usize, bool)),
}

struct Search {
    path: Vec<Level>,
    best: Vec<bool>,
    record: u64,
    /// The aspiration level: this round prunes whatever is worth less.
    aim: u64,
    /// The highest bound of any subproblem abandoned for lack of time or memory.
    unexplored: u64,
    /// Nodes and arcs visited so far, as a deterministic measure of time.
    work: usize,
    polish_at: usize,
    /// The largest efforts at which a retry of tabulation failed: at any level, and at the first
    /// branching.
    failed_effort: usize,
    failed_first_effort: usize,
    deadline: Deadline,
}

impl Search {
    /// Searches in rounds with a decreasing `aim`, since a high aim gives a small core. Returns an
    /// upper bound on the optimum.
    fn close_gap(&mut self) -> u64 {
        let root = self.relax();
        let mut bound = self.path[0].bound;
        let Some(root) = root else { return self.record.max(self.unexplored) };
        let has_arcs = !self.path[0].rest.graph.arcs.is_empty();
        let mut drop = (bound - self.record.min(bound)) / if has_arcs { 256 } else { 1 };
        while self.record < bound && self.unexplored == 0 {
            self.aim = bound.saturating_sub(drop);
            self.explore(&root);
            bound = bound.min(self.record.max(self.wanted() - 1).max(self.unexplored));
            drop = drop.saturating_mul(4).saturating_add(1);
        }
        bound.max(self.record)
    }

    fn wanted(&self) -> u64 {
        self.aim.max(self.record + 1)
    }

    fn last(&self) -> &Level {
        &self.path[self.path.len() - 1]
    }

    fn explore(&mut self, root: &Relaxation) {
        let mut next = self.judge(root, LEAST_EFFORT);
        loop {
            let rest = match next {
                Next::Shrink(rest) => Some(*rest),
                Next::Branch((node, taken)) => {
                    let depth = self.path.len() - 1;
                    self.path[depth].pending = Some((node, !taken, self.work));
                    Some(self.decided(node, taken))
                }
                Next::Done => self.other_branch(),
            };
            next = Next::Done;
            let &Level { room, worth, bound, .. } = self.last();
            match rest {
                Some(rest) if rest.taken_cost > room => {}
                Some(rest) => {
                    self.descend(rest, room, worth, bound);
                    next = self.visit(LEAST_EFFORT);
                }
                None if self.path.len() == 1 => return,
                None => self.path.truncate(self.path.len() - 1),
            }
        }
    }

    fn descend(&mut self, rest: ReducedGraph, room: u64, worth: u64, bound: u64) {
        let size = rest.graph.len() + rest.graph.arcs.len();
        let held = self.path.last().map_or(0, |level| level.held + size);
        let (room, worth) = (room - rest.taken_cost, worth + rest.taken_worth);
        let room = room - room % common_divisor(rest.graph.cost.iter().copied());
        self.work += size;
        self.path.push(Level { rest, room, worth, bound, pending: None, held });
    }

    fn decided(&self, node: usize, taken: bool) -> ReducedGraph {
        let graph = &self.last().rest.graph;
        let mut decisions = vec![None; graph.len()];
        graph.decide(&mut decisions, node, taken);
        graph.remainder(&decisions)
    }

    fn other_branch(&mut self) -> Option<ReducedGraph> {
        let (node, taken, work_before) = self.path.last_mut()?.pending.take()?;
        if self.last().bound < self.wanted() {
            return None;
        }
        // Branching repeats its work across similar components, and tabulation does not. So retry
        // tabulation, with effort in proportion to what the first branch took.
        let effort = 4 * (self.work - work_before);
        if effort > 2 * self.failed_effort {
            if let Next::Done = self.visit(effort) {
                self.retry_first_branching(4 * effort);
                return None;
            }
            self.failed_effort = effort;
        }
        Some(self.decided(node, taken))
    }

    /// Retries tabulation at the first branching. If it worked deep down it may work there too,
    /// which saves every level in between.
    fn retry_first_branching(&mut self, effort: usize) {
        let first = self.path.iter().position(|level| level.pending.is_some());
        let Some(first) = first.filter(|_| effort > 2 * self.failed_first_effort) else { return };
        let below = self.path.split_off(first + 1);
        if let Next::Done = self.visit(effort) {
            self.path[first].pending = None;
        } else {
            self.failed_first_effort = effort;
            self.path.extend(below);
        }
    }

    fn visit(&mut self, effort: usize) -> Next {
        if self.deadline.passed() || self.last().held > MOST_HELD {
            self.give_up();
            return Next::Done;
        }
        self.relax().map_or(Next::Done, |relaxation| self.judge(&relaxation, effort))
    }

    fn give_up(&mut self) {
        self.unexplored = self.unexplored.max(self.last().bound);
    }

    /// Bounds the last graph and tries its rounding. `None` if it is solved, pruned or abandoned.
    fn relax(&mut self) -> Option<Relaxation> {
        let Level { rest: ReducedGraph { graph, .. }, room, worth, .. } = self.last();
        if graph.cost.iter().sum::<u64>() <= *room {
            self.offer(vec![true; graph.len()]);
            return None;
        }
        let Some(relaxation) = Relaxation::new(graph, *room, self.deadline) else {
            self.give_up();
            return None;
        };
        let most = relaxation.most_worth();
        let bound = worth + most - most % common_divisor(graph.worth.iter().copied());
        if bound <= self.record {
            return None;
        }
        self.offer(round_down(graph, &relaxation, *room));
        let level = self.path.last_mut()?;
        level.bound = level.bound.min(bound);
        Some(relaxation)
    }

    fn judge(&mut self, relaxation: &Relaxation, effort: usize) -> Next {
        let &Level { rest: ReducedGraph { ref graph, .. }, room, worth, bound, .. } = self.last();
        if bound < self.wanted() {
            return Next::Done;
        }
        let allowance = relaxation.allowance(self.wanted().saturating_sub(worth));
        if let Some(core) = relaxation.core(graph, allowance) {
            return Next::Shrink(Box::new(core));
        }
        let to_take = cost_to_take(graph);
        if relaxation.split.iter().any(|&node| to_take[node as usize] > room) {
            return Next::Shrink(Box::new(trimmed(graph, room)));
        }
        if !graph.arcs.is_empty() && self.work >= self.polish_at {
            let chosen = polish(graph, relaxation, room, self.deadline);
            self.polish_at = 4 * self.work + 1;
            self.offer(chosen);
            return self.judge(relaxation, effort);
        }
        let deadline = self.deadline;
        let request = Request {
            graph,
            room,
            goals: &[],
            bonus: [0; 2],
            losses: Some((relaxation, allowance)),
            effort: LEAST_EFFORT,
            reserve: effort,
            deadline,
        };
        let tables = match Tables::new(&request) {
            Ok(tables) => tables,
            Err(part) => return Next::Branch(branch(graph, relaxation, &part)),
        };
        let to_beat = i128::from(self.record) - i128::from(worth);
        // Long lists of picks can cost more to combine than branching would.
        let longest = tables.groups.iter().max_by_key(|picks| picks.len());
        let tangled =
            longest.filter(|picks| picks.len() > LONG_LIST).map(|picks| tables.nodes_of(picks));
        let effort = if tangled.is_some() { 8 * effort + 64 * graph.len() } else { usize::MAX };
        let picked = best_picks(&tables.groups, room, to_beat, effort, deadline);
        let fallback =
            tangled.filter(|_| !picked.proved).map(|part| branch(graph, relaxation, &part));
        if let Some(picks) = picked.picks {
            self.offer(tables.chosen(graph.len(), picks));
        }
        if let Some(branch) = fallback {
            return Next::Branch(branch);
        }
        if !picked.proved {
            self.unexplored = self.unexplored.max(bound.min(worth + picked.ceiling.max(0) as u64));
        }
        Next::Done
    }

    /// Makes a choice among the last graph's nodes the incumbent, if it is better.
    fn offer(&mut self, chosen: Vec<bool>) {
        let worth = self.last().worth + total(&self.last().rest.graph.worth, &chosen);
        if worth > self.record {
            self.record = worth;
            self.best =
                self.path.iter().rev().fold(chosen, |chosen, level| level.rest.lift(&chosen));
        }
    }
}
