//! Shrinks a complete array: drops a row, and searches until its goals are covered again.

use super::{Array, Literal, Row};
use crate::progress;

/// The pairs that the whole search may look at, for each unit of effort. Larger tuples get less.
const WORK: usize = 250_000_000;
/// A size is given up after this many steps for each goal, times the effort.
const STEPS_PER_GOAL: usize = 100;
/// What a question to the judge counts as.
const WORK_OF_CHECK: usize = 30_000;
/// The tuples to look at when choosing the row to drop.
const WORK_OF_CHOICE: usize = 4_000_000;
/// A value that changed stays for this many steps.
const TENURE: usize = 2;

/// The state of the search at one size.
struct Walk {
    step: usize,
    /// For each row and factor, the step until which it stays.
    kept_until: Vec<Vec<usize>>,
    /// The rows that have changed since the judge saw them.
    is_changed: Vec<bool>,
    unlocked: Vec<bool>,
}

impl Array<'_> {
    /// Returns true if the array then has as few rows as the lower bound.
    pub fn shrink(&mut self, effort: usize) -> bool {
        let bound = self.tuples.lower_bound();
        if self.rows.len() <= bound {
            return true;
        }
        progress::begin("removing rows", None);
        self.tuples.link(|_, _| true);
        self.tuples.recount(&self.rows);
        let steps = effort.saturating_mul(STEPS_PER_GOAL * self.tuples.goals().count());
        let work = WORK / self.tuples.others.max(1);
        let (end, mut best) =
            (self.work().saturating_add(effort.saturating_mul(work)), self.rows.clone());
        while best.len() > bound && self.drop_row() && self.cover_again(steps, end) {
            best.clone_from(&self.rows);
        }
        self.rows = best;
        self.tuples.recount(&self.rows);
        self.rows.len() <= self.tuples.lower_bound()
    }

    fn work(&self) -> usize {
        self.tuples.work + self.nogoods.work
    }

    /// Drops the free row that is missed least, among the last.
    fn drop_row(&mut self) -> bool {
        let tried = (WORK_OF_CHOICE / self.tuples.scopes().len()).clamp(1, 200);
        let free = self.rows.iter().enumerate().rev().filter(|(_, row)| row.last() == Some(&0));
        let Some((at, _)) = free.take(tried).min_by_key(|(_, row)| self.tuples.worth(row)) else {
            return false;
        };
        self.tuples.count(&self.rows.remove(at), self.tuples.scopes(), false);
        true
    }

    fn cover_again(&mut self, steps: usize, end: usize) -> bool {
        let (rows, factors) = (self.rows.len(), self.tuples.arities.len());
        let mut walk = Walk {
            step: 0,
            kept_until: vec![vec![0; factors]; rows],
            is_changed: vec![false; rows],
            unlocked: vec![false; factors],
        };
        self.tuples.work += rows * factors;
        while walk.step < steps
            && self.work() < end
            && (!walk.step.is_multiple_of(1024) || !self.judge.is_late())
        {
            walk.step += 1;
            match self.tuples.draw(&mut self.rng) {
                Some(tuple) => self.step(tuple, &mut walk),
                None if self.confirm(&mut walk) => return true,
                None => {}
            }
        }
        false
    }

    /// Has the judge check the rows that changed, and mend any that it refuses.
    fn confirm(&mut self, walk: &mut Walk) -> bool {
        let mut is_valid = true;
        for at in (0..self.rows.len())
            .filter(|&at| std::mem::take(&mut walk.is_changed[at]))
            .collect::<Vec<_>>()
        {
            self.tuples.work += WORK_OF_CHECK;
            let Err(refusal) = self.judge.check(&self.rows[at]) else { continue };
            self.tuples.work += 50 * WORK_OF_CHECK;
            self.learn(refusal);
            is_valid = false;
            match self.judge.mend(&self.rows[at], &[]) {
                Ok(mended) => self.replace(at, &mended),
                Err(_) => walk.is_changed[at] = true,
            }
        }
        is_valid
    }

    fn replace(&mut self, at: usize, new: &Row) {
        for (factor, &value) in new.iter().enumerate() {
            if self.rows[at][factor] != value {
                self.tuples.set(&mut self.rows[at], (factor, value as usize));
            }
        }
    }

    /// Covers an open goal in the row where that costs least, among the rows nearest to it.
    fn step(&mut self, tuple: usize, walk: &mut Walk) {
        let Self { tuples, nogoods, rows, rng, .. } = self;
        let wanted = tuples.literals(tuple);
        let (mut best, mut ties, mut before) = (None::<(i64, usize)>, 0, Vec::new());
        let (mut changes, mut chosen) = (Vec::<Literal>::new(), Vec::new());
        let distance = |row: &Row| wanted.iter().filter(|it| row[it.0] as usize != it.1).count();
        // Now and then the nearest rows are passed over, since none of them may ever do.
        for wanted_distance in (1..=wanted.len()).skip(usize::from(rng.u8(..) == 0)) {
            tuples.work += rows.len();
            for (at, row) in
                rows.iter_mut().enumerate().filter(|(_, row)| distance(row) == wanted_distance)
            {
                if !nogoods.assign(row, &wanted, &walk.unlocked, &mut before, rng) {
                    continue;
                }
                changes.clear();
                for &(factor, old) in &before {
                    let new = std::mem::replace(&mut row[factor], old as u32) as usize;
                    changes.extend((new != old).then_some((factor, new)));
                }
                if changes.iter().any(|it| walk.kept_until[at][it.0] > walk.step) {
                    continue;
                }
                // With several changes this is an estimate, since the counts are not updated between.
                let mut score = 0;
                for &change in &changes {
                    score += tuples.score(row, change);
                    row[change.0] = change.1 as u32;
                }
                before.iter().for_each(|&(factor, old)| row[factor] = old as u32);
                ties = if best.is_none_or(|it| score > it.0) {
                    1
                } else {
                    ties + usize::from(best.is_some_and(|it| score == it.0))
                };
                if best.is_none_or(|it| score >= it.0) && rng.usize(..ties) == 0 {
                    best = Some((score, at));
                    chosen.clone_from(&changes);
                }
            }
            if best.is_some() {
                break;
            }
        }
        let Some((score, at)) = best else { return };
        if score < 0 {
            return tuples.stress(tuple);
        }
        for &change in &chosen {
            tuples.set(&mut rows[at], change);
            walk.kept_until[at][change.0] = walk.step + 1 + rng.usize(1..=TENURE);
        }
        walk.is_changed[at] = true;
    }
}
