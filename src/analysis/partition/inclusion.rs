//! Finds the situations that are minimal under set inclusion.
//!
//! Each situation in turn, deepest first, eliminates those proved to contain it. An eliminated one
//! needs no turn, since its supersets also contain the smaller situation.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Limits;
use super::pool::{Inputs, Pool, random_inputs};
use super::situations::Situations;
use crate::analysis::cells::{Parts, Proposal};
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::{Term, Terms};
use crate::diagnostic::Result;
use crate::language::model::{Op, Value};
use crate::progress;

/// Random inputs that the pool starts with.
const FIRST_SAMPLES: usize = 64;
/// Random testing of a situation stops after this many draws that refute no inclusion.
const MAX_MISSES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inclusion {
    Empty,
    Undecided,
    /// It contains no other situation, as far as is known.
    Minimal,
    /// It has exactly the same inputs as this other situation.
    Equals(usize),
    /// It contains this other situation, and is not proved equal to it.
    Holds(usize),
}

/// The conjuncts of a term, which it implies syntactically.
pub(crate) struct Implied(FxHashSet<Term>);

impl Implied {
    pub fn by(terms: &Terms, term: Term) -> Self {
        let (mut known, mut waiting) = (FxHashSet::from_iter([Term::TRUE]), vec![term]);
        while let Some(next) = waiting.pop() {
            if known.insert(next) {
                waiting.extend(terms.args_of(next, Op::And).unwrap_or_default());
            }
        }
        Self(known)
    }

    /// Drops the conjuncts of `condition` that the term or the region plainly implies. The term
    /// must hold throughout the region.
    pub fn rest_of(&self, terms: &mut Terms, region: &Region, condition: Term) -> Term {
        let (mut met, mut waiting, mut open) = (FxHashSet::default(), vec![condition], Vec::new());
        while let Some(next) = waiting.pop() {
            if self.0.contains(&next) || !met.insert(next) {
                continue;
            }
            match (region.settles(terms, next), terms.args_of(next, Op::And)) {
                (Some(true), _) => {}
                (None, Some(parts)) => waiting.extend(parts),
                _ => open.push(next),
            }
        }
        terms.all(open.into_iter().rev())
    }
}

/// Classifies each situation as empty, minimal, or a superset of another.
pub(super) struct InclusionAnalysis<'a> {
    situations: &'a Situations,
    pub standings: Vec<Inclusion>,
    pub pool: Pool<'a>,
    /// The situations not yet found to be empty, undecided, or a superset of another.
    open: FixedBitSet,
    parts: Parts,
    rng: fastrand::Rng,
}

impl<'a> InclusionAnalysis<'a> {
    pub fn new<'s: 'a>(
        search: &mut WitnessSearch<'_, 's>,
        situations: &'a Situations,
        limits: Limits,
    ) -> Result<Self> {
        let (count, prover) = (situations.list.len(), &mut *search.prover);
        let asked_before = prover.solver.asked;
        let code = situations.list.iter().map(|situation| situation.term).collect();
        let mut sorting = Self {
            situations,
            standings: vec![Inclusion::Undecided; count],
            pool: Pool::new(prover.spec, search.version, situations),
            open: (0..count).collect(),
            parts: Parts::new(prover, None, code),
            rng: fastrand::Rng::with_seed(0),
        };
        let Ok(mut fault_free) = search.fault_free.clone() else { return Ok(sorting) };
        let simplest = fault_free.witness()[..prover.spec.inputs.len()].to_vec();
        for inputs in
            [vec![simplest], random_inputs(prover, &sorting.parts, FIRST_SAMPLES)].concat()
        {
            if let Some(lies_in) = sorting.pool.run(&inputs) {
                sorting.pool.keep(&inputs, lies_in);
            }
        }
        progress::begin("finding subdomains", Some(count));
        for situation in (0..count).rev() {
            progress::advance(1);
            if sorting.open.contains(situation) {
                sorting.take_turn(prover, &mut fault_free, situation)?;
            }
            if limits.solver_questions.is_some_and(|most| prover.solver.asked > asked_before + most)
            {
                return Err(limits.passed(prover.spec, search.version));
            }
        }
        Ok(sorting)
    }

    pub fn witness(&self, situation: usize) -> Option<Inputs> {
        self.pool.members(situation).next().map(|(inputs, _)| inputs.clone())
    }

    fn take_turn(
        &mut self,
        prover: &mut Prover,
        fault_free: &mut Region,
        own: usize,
    ) -> Result<()> {
        let term = self.situations.list[own].term;
        let witness = self.witness(own);
        let mut holders = self.open.clone();
        holders.remove(own);
        self.pool.members(own).for_each(|(_, lies_in)| holders.intersect_with(lies_in));
        if witness.is_some() && holders.is_clear() {
            self.standings[own] = Inclusion::Minimal;
            return Ok(());
        }
        witness.iter().for_each(|inputs| fault_free.move_to(inputs));
        let mark = fault_free.mark();
        match fault_free.add(&mut prover.solver, term) {
            Verdict::Yes => self.standings[own] = Inclusion::Minimal,
            verdict => {
                self.open.remove(own);
                let is_empty = verdict == Verdict::No;
                self.standings[own] =
                    if is_empty { Inclusion::Empty } else { Inclusion::Undecided };
                return Ok(());
            }
        }
        if witness.is_none() {
            let inputs = &fault_free.witness()[..prover.spec.inputs.len()];
            holders.intersect_with(&self.keep(prover, inputs, own, None)?);
        }
        let proved = self.proved_holders(prover, fault_free, own, holders)?;
        fault_free.undo(prover.terms(), mark);
        for holder in proved {
            let is_equal = self.lies_in(prover, fault_free, holder, own)?;
            self.standings[holder] =
                if is_equal { Inclusion::Equals(own) } else { Inclusion::Holds(own) };
            self.open.remove(holder);
        }
        Ok(())
    }

    /// The candidate `holders` that are proved to contain `region`, the region of situation `own`.
    /// It tries syntactic implication, then random counterexamples, then the solver.
    fn proved_holders(
        &mut self,
        prover: &mut Prover,
        region: &mut Region,
        own: usize,
        mut holders: FixedBitSet,
    ) -> Result<Vec<usize>> {
        let list = &self.situations.list;
        let implied = Implied::by(prover.terms(), list[own].term);
        let (mut proved, mut doubted) = (Vec::new(), Vec::new());
        for holder in holders.clone().ones() {
            match implied.rest_of(prover.terms(), region, list[holder].term) {
                Term::TRUE => {
                    proved.push(holder);
                    holders.remove(holder);
                }
                rest => doubted.push((holder, rest)),
            }
        }
        self.refute_at_random(prover, own, &mut holders);
        for (holder, rest) in doubted {
            if holders.contains(holder) {
                let outside = prover.terms().not(rest);
                match counterexample(prover, region, outside) {
                    Ok(inputs) => {
                        holders.intersect_with(&self.keep(prover, &inputs, own, Some(holder))?)
                    }
                    Err(Verdict::No) => proved.push(holder),
                    Err(_) => {}
                }
            }
        }
        Ok(proved)
    }

    fn refute_at_random(&mut self, prover: &mut Prover, own: usize, holders: &mut FixedBitSet) {
        let (terms, term) = (prover.terms(), self.situations.list[own].term);
        let proposal = (!holders.is_clear()).then(|| Proposal::new(terms, &self.parts, term));
        let (Some(proposal), mut misses) = (proposal.flatten(), 0) else { return };
        while misses < MAX_MISSES && !holders.is_clear() {
            let guess = proposal.guess(terms, &self.parts, &mut self.rng);
            match guess.and_then(|(inputs, _)| Some((self.pool.run(&inputs)?, inputs))) {
                Some((lies_in, inputs))
                    if lies_in.contains(own) && !holders.is_subset(&lies_in) =>
                {
                    holders.intersect_with(&lies_in);
                    self.pool.keep(&inputs, lies_in);
                }
                _ => misses += 1,
            }
        }
    }

    /// Whether `outer` is proved to lie in `inner`. It contains `inner`, so they are then equal.
    fn lies_in(
        &mut self,
        prover: &mut Prover,
        fault_free: &mut Region,
        outer: usize,
        inner: usize,
    ) -> Result<bool> {
        let had_turn = self.standings[outer] == Inclusion::Minimal;
        if had_turn || self.pool.members(outer).any(|(_, lies_in)| !lies_in.contains(inner)) {
            return Ok(false);
        }
        let [all, part] = [outer, inner].map(|situation| self.situations.list[situation].term);
        self.witness(outer).iter().for_each(|inputs| fault_free.move_to(inputs));
        let mark = fault_free.mark();
        let is_known = fault_free.add(&mut prover.solver, all) == Verdict::Yes;
        let rest = Implied::by(prover.terms(), all).rest_of(prover.terms(), fault_free, part);
        let outside = prover.terms().not(rest);
        let found = if is_known {
            counterexample(prover, fault_free, outside)
        } else {
            Err(Verdict::Unknown)
        };
        fault_free.undo(prover.terms(), mark);
        match found {
            Ok(inputs) => self.keep(prover, &inputs, outer, Some(inner)).map(|_| false),
            Err(verdict) => Ok(verdict == Verdict::No),
        }
    }

    /// Replays a solver witness, checks that it is in `inside` and not in `outside`, and pools it.
    fn keep(
        &mut self,
        prover: &Prover,
        inputs: &[Value],
        inside: usize,
        outside: Option<usize>,
    ) -> Result<FixedBitSet> {
        let lies_in = self.pool.run(inputs).unwrap_or_default();
        prover.confirm(
            inputs,
            lies_in.contains(inside) && !outside.is_some_and(|it| lies_in.contains(it)),
        )?;
        self.pool.keep(inputs, lies_in.clone());
        Ok(lies_in)
    }
}

/// Best effort, since an undecided inclusion only leaves a redundant subdomain.
fn counterexample(prover: &mut Prover, region: &mut Region, term: Term) -> Result<Inputs, Verdict> {
    prover.solver.best_effort(|solver| region.witness_of(solver, term)).map(Inputs::from)
}
