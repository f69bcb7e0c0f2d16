//! The dynamic program's table: the undominated worth and cost totals of the changes so far.

use super::hull::Rate;
use super::trail::{Mark, Trail};

/// With the trail, these keep the table under 250 MB. Tests use a small one to see it fill up.
const MOST_STATES: usize = if cfg!(test) { 1 << 12 } else { 1 << 20 };
const MOST_STEPS: usize = 8 * MOST_STATES;

/// Swapping a group's starting pick for another.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub worth: i128,
    pub cost: i64,
    pub group: u32,
    pub pick: u32,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub worth: i128,
    /// The cost beyond the budget; a state fits where this is not positive.
    pub overrun: i64,
    pub mark: Mark,
}

/// A bound on what the changes not yet in the table can do.
#[derive(Clone, Copy)]
pub(super) struct CompletionBound {
    /// Adding cost gains worth at no more than this rate.
    pub gaining: Rate,
    /// Removing cost loses worth at no less than this rate. `None` if no cost can be removed.
    pub saving: Option<Rate>,
}

impl CompletionBound {
    fn can_reach(self, state: &State, worth: i128) -> bool {
        let rate = if state.overrun <= 0 { Some(self.gaining) } else { self.saving };
        rate.is_some_and(|rate| rate.gain(state.worth - worth, state.overrun) >= 0)
    }
}

pub(super) struct Table {
    /// Strictly increasing in both overrun and worth.
    pub states: Vec<State>,
    trail: Trail,
    tidy_at: usize,
    spare: [Vec<State>; 2],
}

impl Table {
    pub fn new(worth: i128, overrun: i64) -> Self {
        let states = vec![State { worth, overrun, mark: Mark::START }];
        Self { states, trail: Trail::new(), tidy_at: MOST_STEPS / 8, spare: Default::default() }
    }

    /// The indices of the changes that lead to a state.
    pub fn changes_of(&self, state: &State) -> impl Iterator<Item = usize> + '_ {
        self.trail.labels(state.mark)
    }

    /// The best state that still fits when `cost` is added.
    pub fn best_with(&self, cost: i64) -> Option<&State> {
        self.states[..self.states.partition_point(|state| state.overrun + cost <= 0)].last()
    }

    /// Merges in one group's changes, each with its index, and prunes the states that cannot reach
    /// `wanted`. Returns false, with the states unchanged, if the table fills or `changes` yields a
    /// `None`.
    pub fn absorb<'a>(
        &mut self,
        changes: impl Iterator<Item = Option<(usize, &'a Change)>>,
        outlook: CompletionBound,
        wanted: i128,
    ) -> bool {
        self.tidy();
        let [merged, next] = &mut self.spare;
        let mut is_first = true;
        for change in changes {
            let unchanged = if is_first { &self.states } else { &*merged };
            let is_full = unchanged.len() > MOST_STATES || self.trail.len() > MOST_STEPS;
            let Some((number, change)) = change.filter(|_| !is_full) else { return false };
            next.clear();
            let mut top = i128::MIN;
            let mut is_kept = |state: &State| {
                let is_better = state.worth > top;
                top = top.max(state.worth);
                is_better && outlook.can_reach(state, wanted)
            };
            let mut rest = &unchanged[..];
            for old in &self.states {
                let (worth, overrun) = (old.worth + change.worth, old.overrun + change.cost);
                while let Some((state, later)) = rest.split_first()
                    && (state.overrun < overrun || state.overrun == overrun && state.worth >= worth)
                {
                    if is_kept(state) {
                        next.push(*state);
                    }
                    rest = later;
                }
                let state = State { worth, overrun, mark: old.mark };
                if is_kept(&state) {
                    next.push(State { mark: self.trail.extend(old.mark, number), ..state });
                }
            }
            next.extend(rest.iter().filter(|state| is_kept(state)));
            std::mem::swap(merged, next);
            is_first = false;
        }
        if !is_first {
            std::mem::swap(&mut self.states, merged);
        }
        true
    }

    fn tidy(&mut self) {
        if self.trail.len() > self.tidy_at {
            self.trail.keep_only(self.states.iter_mut().map(|state| &mut state.mark).collect());
            self.tidy_at = self.tidy_at.max(self.trail.len() + MOST_STEPS / 4);
        }
    }
}
