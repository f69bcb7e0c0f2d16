//! Builds rows one at a time: first fit of open goals, then hill climbing on single values.

use super::{Array, Literal, Refusal, Row};
use crate::progress;

/// How often a refused row is built again with what was learnt, before the judge mends it.
const MAX_REBUILDS: usize = 4;
const MAX_SWEEPS: usize = 3;

impl Array<'_> {
    /// Adds a row for each of `drafts`, and then rows until every goal is covered or settled.
    pub fn fill(&mut self, drafts: usize) {
        progress::begin("combining choices", Some(self.tuples.missing));
        let (mut live, mut linked_at, mut drafts) = (Vec::new(), usize::MAX, 1..=drafts as u32);
        let factors = self.tuples.arities.len();
        loop {
            let (draft, missing) = (drafts.next().unwrap_or(0), self.tuples.missing);
            if draft == 0 && missing == 0 {
                break;
            }
            // Finished scopes are dropped, so that the later rows cost less.
            if missing <= linked_at / 2 {
                live = self.tuples.link(|all, mut own| own.any(|tuple| all.is_open(tuple)));
                linked_at = missing;
            }
            let mut row: Row =
                self.tuples.arities.iter().map(|&arity| self.rng.u32(..arity as u32)).collect();
            row.push(draft);
            let (start, turn, free) =
                (self.rng.usize(..=live.len()), self.rng.usize(..), vec![false; factors]);
            let scopes = live[start..].iter().chain(&live[..start]);
            let seed = scopes
                .take_while(|_| draft == 0)
                .find_map(|&scope| self.tuples.open_beside(scope, &row, &free, turn));
            if let Some(row) = self.row_around(row, seed, &live) {
                self.tuples.count(&row, live.iter().copied(), true);
                self.rows.push(row);
            }
            progress::advance(missing - self.tuples.missing);
        }
    }

    /// A valid row that holds the goal `seed`. `None` if that goal is settled otherwise.
    fn row_around(&mut self, mut row: Row, seed: Option<usize>, live: &[usize]) -> Option<Row> {
        let wanted = seed.map(|seed| self.tuples.literals(seed)).unwrap_or_default();
        let is_needed = |array: &Self| seed.is_none_or(|seed| array.tuples.is_open(seed));
        for _ in 0..MAX_REBUILDS {
            if !self.build(&mut row, &wanted, live) {
                break;
            }
            match self.judge.check(&row) {
                Ok(()) => return Some(row),
                Err(refusal) => self.learn(refusal),
            }
            is_needed(self).then_some(())?;
        }
        match self.judge.mend(&row, &wanted) {
            Ok(row) => return Some(row),
            Err(refusal @ Refusal::Impossible(_)) => self.learn(refusal),
            Err(Refusal::NotFound(_)) => {}
        }
        if seed.is_some_and(|seed| self.tuples.end(seed)) {
            self.undecided.push(wanted.to_vec());
        }
        None
    }

    /// Returns false if no row with `wanted` is found that holds no nogood.
    fn build(&mut self, row: &mut Row, wanted: &[Literal], live: &[usize]) -> bool {
        let Self { tuples, nogoods, rng, .. } = self;
        let (factors, mut before) = (tuples.arities.len(), Vec::new());
        let mut locked = vec![false; factors];
        if !nogoods.assign(row, wanted, &locked, &mut before, rng) {
            return false;
        }
        wanted.iter().for_each(|it| locked[it.0] = true);
        let fixed = locked.clone();
        for factor in 0..factors {
            let (own, arity) = (row[factor] as usize, tuples.arities[factor]);
            let mut values = (own..arity).chain(0..own).take(if fixed[factor] { 1 } else { arity });
            if nogoods.broken(row, factor).is_some()
                && !values
                    .any(|value| nogoods.assign(row, &[(factor, value)], &fixed, &mut before, rng))
            {
                return false;
            }
        }
        let (start, mut free) = (rng.usize(..=live.len()), factors - wanted.len());
        for &scope in live[start..].iter().chain(&live[..start]) {
            if free == 0 {
                break;
            }
            if tuples.scope(scope).iter().any(|&factor| !locked[factor as usize])
                && let Some(tuple) = tuples.open_beside(scope, row, &locked, rng.usize(..))
                && let literals = tuples.literals(tuple)
                && nogoods.assign(row, &literals, &locked, &mut before, rng)
            {
                free -= literals
                    .iter()
                    .filter(|it| !std::mem::replace(&mut locked[it.0], true))
                    .count();
            }
        }
        let mut gains = Vec::new();
        for _ in 0..MAX_SWEEPS {
            let mut has_gained = false;
            for factor in (0..factors).filter(|&factor| !fixed[factor]) {
                tuples.gains(row, factor, &mut gains);
                let mut best = row[factor];
                for value in 0..gains.len() as u32 {
                    row[factor] = value;
                    if gains[value as usize] > gains[best as usize]
                        && nogoods.broken(row, factor).is_none()
                    {
                        (best, has_gained) = (value, true);
                    }
                }
                row[factor] = best;
            }
            if !has_gained {
                break;
            }
        }
        true
    }
}
