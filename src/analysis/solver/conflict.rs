//! Finds a minimal unsat core of a list of conditions, by QuickXplain.

use super::{Region, Solver, Verdict};
use crate::analysis::symbolic::Term;

/// The most questions to Z3 for one conflict.
const MAX_QUESTIONS: usize = 150;

impl Region {
    /// Given conditions that together contradict the region, returns the indices of a subset that
    /// still does. It is minimal on a best-effort basis, and prefers earlier conditions.
    pub fn conflict(&mut self, solver: &mut Solver, conditions: &[Term]) -> Vec<usize> {
        let (all, until): (Vec<usize>, _) =
            ((0..conditions.len()).collect(), solver.asked + MAX_QUESTIONS);
        let mut needed =
            solver.best_effort(|solver| self.needed(solver, conditions, Term::TRUE, &all, until));
        needed.sort_unstable();
        needed
    }

    /// The suspects that are needed, on top of `given`, for a contradiction. Each level halves
    /// them, so a small core among thousands takes few questions.
    fn needed(
        &mut self,
        solver: &mut Solver,
        conditions: &[Term],
        given: Term,
        suspects: &[usize],
        until: usize,
    ) -> Vec<usize> {
        if solver.asked > until {
            return suspects.to_vec();
        }
        if self.allows(solver, given) == Verdict::No {
            return Vec::new();
        }
        if suspects.len() <= 1 {
            return suspects.to_vec();
        }
        let with = |solver: &mut Solver, more: &[usize]| {
            more.iter().fold(given, |all, &at| solver.terms.and(all, conditions[at]))
        };
        let (early, late) = suspects.split_at(suspects.len() / 2);
        let with_early = with(solver, early);
        let mut needed = self.needed(solver, conditions, with_early, late, until);
        let with_needed = with(solver, &needed);
        needed.extend(self.needed(solver, conditions, with_needed, early, until));
        needed
    }
}
