//! Branch and bound on the linear relaxation of one covering task.
//!
//! Solutions are scored in integers, and branches are pruned only by certified bounds. When reduced
//! costs at the root fix a quarter of the nodes, the search restarts on the rest.

use super::certificate::Certificate;
use super::program::{Aim, Task};
use super::rounding::Rounder;
use super::simplex::Simplex;
use crate::plan::knapsack::Deadline;
use crate::plan::knapsack::goals::{Goal, all_counts, restate};
use crate::plan::knapsack::graph::{Decisions, Graph, common_divisor};
use crate::plan::knapsack::tally::Tally;

/// Replaces `chosen`, which must be feasible, with the best choice found. Returns `None` if that is
/// proved optimal, or else an upper bound on the score.
pub(super) fn improve(
    graph: &Graph,
    goals: &[Goal],
    task: Task,
    chosen: &mut Vec<bool>,
    deadline: Deadline,
) -> Option<i64> {
    let record = task.score_of(graph, &Tally::of(goals, chosen));
    let goals: Vec<_> = goals.iter().filter(|goal| task.cares_for(goal)).cloned().collect();
    let mut useful = vec![None; graph.len()];
    let has_worth = |&node: &usize| task.aim == Aim::Worth && graph.worth[node] > 0;
    let members = goals.iter().flat_map(Goal::members).map(|node| node as usize);
    for node in members.chain((0..graph.len()).filter(has_worth)) {
        graph.decide(&mut useful, node, true);
    }
    let decisions = useful.into_iter().map(|useful| useful.is_none().then_some(false)).collect();
    let progress = search_rest(graph, &goals, task, &decisions, record, deadline);
    if let Some(best) = progress.best {
        *chosen = best;
    }
    progress.open
}

#[derive(Default)]
struct Progress {
    /// A choice that beats the incumbent.
    best: Option<Vec<bool>>,
    /// A bound on the score, if the search did not finish.
    open: Option<i64>,
}

/// Searches the undecided nodes for a score above `record`, the incumbent's. Recursion is shallow,
/// as each restart has at most three quarters of the nodes.
fn search_rest(
    graph: &Graph,
    goals: &[Goal],
    task: Task,
    decisions: &Decisions,
    record: i64,
    deadline: Deadline,
) -> Progress {
    let rest = graph.remainder(decisions);
    let (goals, met) = restate(goals, &rest.places);
    let at_least = [0, 1].map(|level| task.at_least[level].saturating_sub(met[level]));
    let is_in_reach = all_counts(&goals).iter().zip(at_least).all(|(&all, least)| all >= least);
    let Some(room) = task.room.checked_sub(rest.taken_cost).filter(|_| is_in_reach) else {
        return Progress::default();
    };
    let earned = task.score(rest.taken_worth, rest.taken_cost, met);
    let graph = &rest.graph;
    let task = Task { room, at_least, ..task };
    let objective = task.objective(graph, &goals);
    let mut search = Search {
        graph,
        task,
        simplex: task.program(graph, &goals),
        rounder: Rounder::new(graph, &goals, task),
        grain: common_divisor(objective.iter().map(|term| term.unsigned_abs())) as i64,
        record: record - earned,
        best: None,
        settled: Vec::new(),
        falls: Pseudocosts::default(),
        deadline,
    };
    let ceiling: i64 = objective.iter().map(|&term| term.max(0)).sum();
    let progress = match search.run() {
        End::Proved => Progress::default(),
        End::OutOfTime(bound) => Progress {
            best: None,
            open: Some((bound.floor() as i64).min(ceiling).max(search.record)),
        },
        End::Smaller(decisions) => {
            drop(search.simplex);
            search_rest(graph, &goals, task, &decisions, search.record, deadline)
        }
    };
    Progress {
        best: progress.best.or(search.best).map(|best| rest.lift(&best)),
        open: progress.open.map(|bound| bound + earned),
    }
}

enum End {
    Proved,
    OutOfTime(f64),
    Smaller(Decisions),
}

/// A branch still to be searched.
#[derive(Clone, Copy)]
struct Branch {
    variable: usize,
    taken: bool,
    /// How far the branch moves the variable from its fractional value.
    distance: f64,
    /// The parent's bound, and its number of fixed variables.
    bound: f64,
    settled: usize,
}

/// Pseudocosts: how far the bound fell per unit of change on past down and up branches, each as a
/// sum and a count.
#[derive(Default)]
struct Pseudocosts {
    of_variable: Vec<[(f64, f64); 2]>,
    overall: [(f64, f64); 2],
}

impl Pseudocosts {
    fn note(&mut self, branch: Branch, fall: f64) {
        let side = usize::from(branch.taken);
        for (sum, count) in [&mut self.of_variable[branch.variable][side], &mut self.overall[side]]
        {
            *sum += fall.max(0.0) / branch.distance.max(0.01);
            *count += 1.0;
        }
    }

    fn promise(&self, variable: usize, value: f64) -> f64 {
        let expected = |side: usize| {
            let (sum, count) = self.of_variable[variable][side];
            let (all, all_count) = self.overall[side];
            let usual = (all + 1e-6) / (all_count + 1.0);
            (sum + 0.25 * usual) / (count + 0.25)
        };
        expected(0) * value * expected(1) * (1.0 - value)
    }
}

struct Search<'a> {
    graph: &'a Graph,
    task: Task,
    simplex: Simplex,
    rounder: Rounder<'a>,
    /// Every score is a multiple of this.
    grain: i64,
    record: i64,
    best: Option<Vec<bool>>,
    /// The variables fixed on the path to the current branch.
    settled: Vec<usize>,
    falls: Pseudocosts,
    deadline: Deadline,
}

impl Search<'_> {
    /// The least score that beats the incumbent, rounded down so that pruning by it is safe.
    fn wanted(&self) -> f64 {
        ((self.record - self.record.rem_euclid(self.grain) + self.grain) as f64).next_down()
    }

    fn run(&mut self) -> End {
        self.falls.of_variable = vec![Default::default(); self.simplex.values.len()];
        let root = self.simplex.solve(self.wanted(), self.deadline);
        let mut certificate = root.clone();
        let mut pending = Vec::new();
        let mut checked_at = None;
        for visit in 0u64.. {
            if certificate.bound >= self.wanted() {
                self.expand(&certificate, visit < 32 || visit % 16 == 0, &mut pending);
            }
            pending.truncate(
                pending.iter().rposition(|b| b.bound >= self.wanted()).map_or(0, |at| at + 1),
            );
            if !pending.is_empty() && self.deadline.passed() {
                return End::OutOfTime(pending.iter().fold(f64::MIN, |most, b| most.max(b.bound)));
            }
            let Some(branch) = pending.pop() else { break };
            if checked_at.replace(self.record) != Some(self.record)
                && let Some(end) = self.shrink(&root)
            {
                return end;
            }
            self.settled.drain(branch.settled..).for_each(|freed| self.simplex.fixed[freed] = None);
            self.settle(branch.variable, branch.taken);
            certificate = self.simplex.solve(self.wanted(), self.deadline);
            self.falls.note(branch, branch.bound - certificate.bound.max(self.wanted()));
        }
        End::Proved
    }

    fn settle(&mut self, variable: usize, taken: bool) {
        self.simplex.fixed[variable] = Some(taken);
        self.settled.push(variable);
    }

    /// Reduced-cost fixing at the root. Asks for a restart if it fixes over a quarter of the nodes,
    /// and ends the search if the fixings conflict.
    fn shrink(&self, root: &Certificate) -> Option<End> {
        let mut decisions = vec![None; self.graph.len()];
        for (node, &reduced) in root.reduced[..self.graph.len()].iter().enumerate() {
            let is_settled = root.bound - reduced.abs() < self.wanted();
            if is_settled && !self.graph.decide(&mut decisions, node, reduced > 0.0) {
                return Some(End::Proved);
            }
        }
        (decisions.iter().flatten().count() > self.graph.len() / 4)
            .then_some(End::Smaller(decisions))
    }

    /// Processes a branch: rounds the LP solution for a better incumbent, fixes variables by
    /// reduced cost, and pushes the two children of the variable with the best pseudocost score.
    fn expand(&mut self, certificate: &Certificate, should_round: bool, pending: &mut Vec<Branch>) {
        let nodes = self.graph.len();
        let is_fractional = |value: f64| value > 1e-6 && value < 1.0 - 1e-6;
        if should_round || !self.simplex.values[..nodes].iter().any(|&value| is_fractional(value)) {
            self.rounder.round(&self.simplex.values);
            self.offer();
        }
        let wanted = self.wanted();
        for (variable, &reduced) in certificate.reduced.iter().enumerate() {
            if self.simplex.fixed[variable].is_none() && certificate.bound - reduced.abs() < wanted
            {
                self.settle(variable, reduced > 0.0);
            }
        }
        let Simplex { fixed, values, .. } = &self.simplex;
        let free = (0..values.len()).filter(|&variable| fixed[variable].is_none());
        let promises = free.clone().filter(|&at| is_fractional(values[at]));
        let promises = promises.map(|at| (self.falls.promise(at, values[at]), at));
        let promising = promises.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at);
        // With no fractional variable, branch on any free node. This keeps the search complete even
        // if floating-point errors make the LP solution wrong.
        let Some(variable) = promising.or(free.take_while(|&at| at < nodes).next()) else {
            let chosen: Vec<_> = fixed[..nodes].iter().map(|&fixed| fixed == Some(true)).collect();
            if self.graph.arcs.iter().all(|&(i, j)| !chosen[i as usize] || chosen[j as usize]) {
                self.rounder.tally.set_all(&chosen);
                self.offer();
            }
            return;
        };
        let (value, bound, settled) = (values[variable], certificate.bound, self.settled.len());
        let first = value > 0.3;
        for taken in [!first, first] {
            let distance = (f64::from(taken) - value).abs();
            pending.push(Branch { variable, taken, distance, bound, settled });
        }
    }

    /// Makes the rounder's choice the incumbent, if it is feasible and better.
    fn offer(&mut self) {
        let tally = &self.rounder.tally;
        let score = self.task.score_of(self.graph, tally);
        if score > self.record && self.task.allows(self.graph, tally) {
            (self.record, self.best) = (score, Some(tally.chosen.clone()));
        }
    }
}
