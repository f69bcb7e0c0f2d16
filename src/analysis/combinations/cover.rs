//! Chooses the rows that complete a suite's combinations.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::array::{Array, Tuples};
use super::judge::Regions;
use super::{Design, Family, Row, Strength};
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::diagnostic::Result;
use crate::language::model::{Category, Type};

/// How many frames of a draft are looked at for one that no test has.
const MAX_FRAMES_OF_DRAFT: usize = 2_000;

/// The choices that tests should take.
#[derive(Default)]
pub(crate) struct Plan {
    /// For each draft, the row to narrow it to, if any.
    pub drafts: Vec<Option<Row>>,
    pub added: Vec<Row>,
    /// Whether no fewer rows would do.
    pub is_minimum: bool,
}

impl Design {
    /// Covers what the rows in `had` do not. `drafts` are tests that will be added in any case, and
    /// whose inputs may lie anywhere in their regions.
    pub fn cover(
        &self,
        search: &mut WitnessSearch,
        mut had: Vec<Row>,
        drafts: &[&Region],
    ) -> Result<Plan> {
        let solver = &mut search.prover.solver;
        let is_minimum =
            self.marked().next().is_none() && self.categories.iter().all(|it| it.when.is_none());
        let mut plan = Plan { drafts: vec![None; drafts.len()], added: Vec::new(), is_minimum };
        let (unmarked, mut plain) = (self.unmarked(&mut solver.terms, None), Vec::new());
        for (at, &draft) in drafts.iter().enumerate() {
            let mut region = draft.clone();
            if solver.best_effort(|solver| region.add(solver, unmarked)) == Verdict::Yes {
                plain.push((at, region));
            } else {
                had.push(self.row_at(&solver.terms, draft.witness()));
                plan.drafts[at] = had.last().cloned();
            }
        }
        for family in self.families() {
            let (places, drafts): (Vec<usize>, Vec<Region>) =
                std::mem::take(&mut plain).into_iter().unzip();
            let Ok(region) = self.region_of(family, solver, &search.fault_free) else { continue };
            let regions = [vec![region], drafts].concat();
            let (rows, is_minimum) = match self.strength == Strength::All || self.is_single(family)
            {
                true => (self.missing_frames(family, solver, regions, &had)?, false),
                false => self.missing_rows(family, solver, regions, &had),
            };
            plan.is_minimum &= is_minimum;
            for mut row in rows {
                let draft = row.pop().and_then(|draft| draft.checked_sub(1));
                had.push(row.clone());
                match draft {
                    Some(draft) => plan.drafts[places[draft as usize]] = Some(row),
                    None => plan.added.push(row),
                }
            }
        }
        Ok(plan)
    }

    /// Ends the goals that `had` covers, and gives the rows that were the first to cover any.
    pub(super) fn strike<'r>(
        &self,
        family: Family,
        tuples: &mut Tuples,
        had: &'r [Row],
    ) -> Vec<&'r Row> {
        let is_first = |row: &&Row| {
            let missing = tuples.missing;
            if missing > 0 {
                tuples.end_all_of(row);
            }
            tuples.missing < missing
        };
        self.rows_of(family, had).filter(is_first).collect()
    }

    pub(super) fn array<'j>(
        &self,
        family: Family,
        tuples: Tuples,
        judge: &'j mut Regions,
    ) -> Array<'j> {
        let mut array = Array::new(tuples, judge, self.seed);
        let is_foreign = |it: &(usize, usize)| match family.filter(|own| own.0 == it.0) {
            Some(own) => own != *it,
            None => self.choice(*it).is_some_and(|choice| choice.is_marked()),
        };
        self.literals().filter(is_foreign).for_each(|it| array.avoid(it));
        array
    }

    fn missing_rows(
        &self,
        family: Family,
        solver: &mut Solver,
        regions: Vec<Region>,
        had: &[Row],
    ) -> (Vec<Row>, bool) {
        let (drafts, preferred) = (regions.len() - 1, self.unmarked(&mut solver.terms, family));
        let mut judge = Regions { design: self, solver, regions, preferred };
        let mut tuples = self.tuples(family, true);
        self.strike(family, &mut tuples, had);
        let mut array = self.array(family, tuples, &mut judge);
        array.fill(drafts);
        let is_minimum = array.shrink(self.effort) && array.undecided.is_empty();
        array.prefer(&self.favourites());
        (array.rows, is_minimum)
    }

    /// For each category, the plain choices that weigh more than its lightest, heaviest first.
    fn favourites(&self) -> Vec<Vec<usize>> {
        let of = |category: &Category| {
            let choices = &category.choices;
            let mut plain: Vec<usize> =
                (0..choices.len()).filter(|&at| !choices[at].is_marked()).collect();
            plain.sort_by_key(|&at| std::cmp::Reverse(&choices[at].weight));
            let lightest = plain.last().map(|&at| &choices[at].weight);
            plain.into_iter().filter(|&at| Some(&choices[at].weight) > lightest).collect()
        };
        self.categories.iter().map(of).collect()
    }

    fn missing_frames(
        &self,
        family: Family,
        solver: &mut Solver,
        mut regions: Vec<Region>,
        had: &[Row],
    ) -> Result<Vec<Row>> {
        let (mut known, mut rows): (FxHashSet<Row>, _) =
            (self.rows_of(family, had).cloned().collect(), Vec::new());
        if self.is_single(family) && !known.is_empty() {
            return Ok(rows);
        }
        for (draft, region) in regions.iter_mut().enumerate().skip(1) {
            let (mut frame, mut left) =
                (self.row_at(&solver.terms, region.witness()), 0..MAX_FRAMES_OF_DRAFT);
            let mut visit = |row: &[u32], verdict, _: &mut Region, _: &mut Solver| {
                let is_new = verdict == Verdict::Yes && !known.contains(row);
                if is_new {
                    frame = row.to_vec();
                }
                if is_new || left.next().is_none() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            _ = solver.best_effort(|solver| {
                self.walk(family, (region, solver), &mut Vec::new(), &mut visit)
            });
            known.insert(frame.clone());
            rows.push([frame, vec![draft as u32]].concat());
        }
        let frames = self.frames_of(family, (&mut regions[0], solver), &mut |_, _| ())?;
        rows.extend(
            frames.into_iter().filter(|it| !known.contains(it)).map(|it| [it, vec![0]].concat()),
        );
        Ok(rows)
    }

    /// Narrows a region to a row. Where a choice lists several strings, `turn` picks one, so that
    /// they take turns.
    pub fn narrow(
        &self,
        region: &mut Region,
        solver: &mut Solver,
        row: &Row,
        turns: &mut Vec<usize>,
    ) -> Verdict {
        const MAX_ALIASES: usize = 16;
        let literals: Vec<_> = row.iter().map(|&slot| slot as usize).enumerate().collect();
        let term = self.taking(&mut solver.terms, &literals);
        let verdict = region.add(solver, term);
        for slot in literals.into_iter().map(|it| self.slot(it)) {
            let Some((var, set)) = solver.terms.as_set(slot) else { continue };
            let variable = &solver.terms.variables[var];
            let words = (variable.ty == Type::String).then(|| set.intersection(&variable.span));
            let Some(words) = words
                .and_then(|it| variable.axis.members(&it, MAX_ALIASES))
                .filter(|it| it.len() > 1)
            else {
                continue;
            };
            let at = self.slots.iter().flatten().position(|&own| own == slot).unwrap_or(0);
            turns.resize(turns.len().max(at + 1), 0);
            let word = solver.terms.equal_to(var, words[turns[at] % words.len()].clone());
            turns[at] += 1;
            solver.best_effort(|solver| region.add(solver, word));
        }
        region.forget_marks();
        verdict
    }
}
