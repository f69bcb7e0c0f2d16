//! The multiple-choice knapsack, by dynamic programming over an expanding core.
//!
//! It starts from the LP optimum (`LpSolution`), rounded down, and adds the groups one at a time, those
//! nearest the LP's critical rate first. Later groups can gain less and less, so bounds usually
//! prune every state long before the groups run out.

use std::ops::Range;

use super::Deadline;
use super::graph::common_divisor;
use super::hull::{Group, LpSolution, Rate, counting_bound};
use super::states::{Change, CompletionBound, State, Table};

pub(super) struct Picked {
    /// A pick for each group, if some combination beats `record`.
    pub picks: Option<Vec<usize>>,
    /// Whether those picks, or `record` if there are none, are proved optimal.
    pub proved: bool,
    /// An upper bound on the worth.
    pub ceiling: i128,
}

/// Finds the picks of most worth, if that is more than the incumbent `record`. Gives up at the
/// deadline, or after processing `effort` states.
pub(super) fn best_picks(
    groups: &[Group],
    room: u64,
    record: i128,
    effort: usize,
    deadline: Deadline,
) -> Picked {
    if groups.iter().any(Vec::is_empty) {
        return Picked { picks: None, proved: true, ceiling: record };
    }
    let extra_costs = groups.iter().flat_map(|picks| picks.iter().map(|p| p.cost - picks[0].cost));
    let step = common_divisor(extra_costs.map(i64::unsigned_abs)) as i64;
    let spare = room as i64 - groups.iter().map(|picks| picks[0].cost).sum::<i64>();
    let room = room as i64 - spare.rem_euclid(step);
    let Some(mix) = LpSolution::new(groups, room, |pick| pick.worth) else {
        return Picked { picks: None, proved: true, ceiling: record };
    };
    let mut start = mix.picks(groups.len());
    let mut search = Search {
        table: Table::new(mix.worth, -mix.room_left),
        ceiling: mix.bound(),
        record,
        best: None,
        changes: Vec::new(),
        mix: &mix,
        effort,
        deadline,
    };
    search.try_with(0, 0, &[]);
    let stages = search.plan_stages(groups, &start);
    let proved = search.run(&stages, |record| counting_bound(groups, room, record));
    let picks = search.best.map(|numbers| {
        for change in numbers.into_iter().map(|number| search.changes[number]) {
            start[change.group as usize] = change.pick as usize;
        }
        start
    });
    Picked { picks, proved, ceiling: if proved { search.record } else { search.ceiling } }
}

/// One group's changes, and a bound on what the groups after it can still do.
struct Stage {
    changes: Range<usize>,
    outlook: CompletionBound,
}

struct Search<'a> {
    mix: &'a LpSolution,
    table: Table,
    changes: Vec<Change>,
    record: i128,
    /// The indices of the changes that give the incumbent.
    best: Option<Vec<usize>>,
    ceiling: i128,
    effort: usize,
    deadline: Deadline,
}

impl Search<'_> {
    /// The reduced-cost test: whether changes with these totals could still beat the incumbent.
    fn is_affordable(&self, worth: i128, cost: i64) -> bool {
        self.mix.rate.gain(self.mix.worth + worth - self.record - 1, cost - self.mix.room_left) >= 0
    }

    /// Orders the groups outward from the critical rate, alternating between the best upgrade not
    /// taken and the worst one taken.
    fn plan_stages(&mut self, groups: &[Group], start: &[usize]) -> Vec<Stage> {
        let changes_of = |group: usize| {
            let from = groups[group][start[group]];
            let others =
                groups[group].iter().zip(0u32..).filter(move |(to, _)| to.cost != from.cost);
            others.map(move |(to, pick)| {
                let (worth, cost) = (to.worth - from.worth, to.cost - from.cost);
                Change { worth, cost, group: group as u32, pick }
            })
        };
        let is_hopeless = |group| !changes_of(group).any(|c| self.is_affordable(c.worth, c.cost));
        let mut is_done: Vec<_> = (0..groups.len()).map(is_hopeless).collect();
        let (taken, left) = self.mix.upgrades.split_at(self.mix.taken);
        let (mut to_save, mut to_gain) = (taken.iter().rev().peekable(), left.iter().peekable());
        let mut stages: Vec<Stage> = Vec::new();
        loop {
            while to_save.next_if(|upgrade| is_done[upgrade.group]).is_some() {}
            while to_gain.next_if(|upgrade| is_done[upgrade.group]).is_some() {}
            let (saving, gaining) = (to_save.peek(), to_gain.peek());
            if let Some(stage) = stages.last_mut() {
                stage.outlook.gaining = gaining.map_or(Rate::FREE, |upgrade| upgrade.rate);
                stage.outlook.saving = saving.map(|upgrade| upgrade.rate);
            }
            let next = if stages.len().is_multiple_of(2) {
                gaining.or(saving)
            } else {
                saving.or(gaining)
            };
            let Some(group) = next.map(|upgrade| upgrade.group) else { return stages };
            is_done[group] = true;
            let first = self.changes.len();
            for change in changes_of(group) {
                if self.is_affordable(change.worth, change.cost) {
                    self.changes.push(change);
                }
            }
            let outlook = CompletionBound { gaining: Rate::FREE, saving: None };
            stages.push(Stage { changes: first..self.changes.len(), outlook });
        }
    }

    /// Returns whether the incumbent is proved optimal.
    fn run(&mut self, stages: &[Stage], tighter_ceiling: impl Fn(i128) -> Option<i128>) -> bool {
        // The pairing heuristic and the tighter bound each run only once the table has cost about
        // as much work as they will.
        let mut work = 0;
        let mut pair_at = 4 * self.changes.len();
        let mut tighten_at = 400 * self.mix.upgrades.len();
        for stage in stages {
            if self.record >= self.ceiling || self.table.states.is_empty() {
                return true;
            }
            let numbers: Vec<_> = (stage.changes.clone())
                .filter(|&number| {
                    self.is_affordable(self.changes[number].worth, self.changes[number].cost)
                })
                .collect();
            work += numbers.len() * self.table.states.len();
            if work > self.effort {
                return false;
            }
            let is_heavy = self.table.states.len() > 64;
            let changes = numbers.iter().map(|&number| {
                (!(is_heavy && self.deadline.passed())).then(|| (number, &self.changes[number]))
            });
            if !self.table.absorb(changes, stage.outlook, self.record + 1) {
                return self.enumerate(stage.changes.start);
            }
            self.try_with(0, 0, &[]);
            if work > pair_at {
                pair_at = 2 * work;
                for number in stage.changes.end..self.changes.len() {
                    self.try_with(self.changes[number].worth, self.changes[number].cost, &[number]);
                }
            }
            if work > tighten_at && self.record < self.ceiling {
                tighten_at = usize::MAX;
                self.ceiling = self.ceiling.min(tighter_ceiling(self.record).unwrap_or(i128::MAX));
            }
        }
        true
    }

    /// Combines changes from outside the table with the best state that fits, to try for a better
    /// incumbent.
    fn try_with(&mut self, worth: i128, cost: i64, numbers: &[usize]) {
        let is_record = |state: &&State| state.worth + worth > self.record;
        if let Some(state) = self.table.best_with(cost).filter(is_record) {
            self.record = state.worth + worth;
            self.best = Some(self.table.changes_of(state).chain(numbers.iter().copied()).collect());
        }
    }

    /// The fallback when the table is full: tries every combination of the changes from `first` on
    /// against it. All combinations of earlier changes come before any with a later one.
    fn enumerate(&mut self, first: usize) -> bool {
        let mut held: Vec<usize> = Vec::new();
        let (mut worth, mut cost, mut next) = (0, 0, first);
        for round in 0usize.. {
            if self.record >= self.ceiling {
                break;
            }
            if round > self.effort || round.is_multiple_of(1024) && self.deadline.passed() {
                return false;
            }
            let last_group = held.last().map(|&last| self.changes[last].group);
            match self.changes.get(next).filter(|change| Some(change.group) != last_group) {
                Some(change) if self.is_affordable(worth + change.worth, cost + change.cost) => {
                    (worth, cost) = (worth + change.worth, cost + change.cost);
                    held.push(next);
                    self.try_with(worth, cost, &held);
                    next = first;
                }
                Some(_) => next += 1,
                None => {
                    let Some(last) = held.pop() else { break };
                    (worth, cost) =
                        (worth - self.changes[last].worth, cost - self.changes[last].cost);
                    next = last + 1;
                }
            }
        }
        true
    }
}
