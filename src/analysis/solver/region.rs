//! A non-empty set of inputs: a conjunction of conditions, with a witness that satisfies them.
//!
//! A condition on one variable usually just narrows that variable's set of values. Any other is
//! kept as a formula, called a *tie*. The solver is asked only when the witness violates a tie, and
//! then only about the variables connected to it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::repair::{draw, room};
use super::ties::Constraints;
use super::{Component, Solver, Verdict};
use crate::analysis::symbolic::{MAX_CUTS, Term, Terms, ValueSet, Var};
use crate::language::model::{Op, Value};

/// An entry of the undo trail.
#[derive(Clone)]
enum Change {
    Narrowed(Var, ValueSet),
    Tied(Term),
    /// A tie was detached from its variables, because a later one implies it.
    Subsumed(Term),
    /// The witness had this value before.
    Moved(Var, Value),
}

#[derive(Clone)]
pub(crate) struct Region {
    sets: Vec<ValueSet>,
    ties: Constraints,
    /// The required value of every tie, including detached ones, keyed without its outer `Not`.
    tied: FxHashMap<Term, bool>,
    witness: Vec<Value>,
    trail: Vec<Change>,
}

impl Region {
    /// All inputs within their types and ranges. No range may be empty.
    pub(super) fn unconstrained(terms: &Terms) -> Self {
        let (tied, trail) = (FxHashMap::default(), Vec::new());
        let run = &terms.variables[..=terms.input_count()];
        let witness = run
            .iter()
            .map(|each| each.simplest(&each.span).unwrap_or_else(|| each.ty.zero()))
            .collect();
        let sets = run.iter().map(|each| each.span.clone()).collect();
        Self { sets, ties: Constraints::new(run.len()), tied, witness, trail }
    }

    /// Self-composition: adds the twin variables of a second run, under the same conditions.
    pub fn with_twin(mut self, terms: &mut Terms) -> Self {
        self.sets.extend_from_within(..);
        self.witness.extend_from_within(..);
        self.ties.extend_to(self.sets.len());
        for term in self.since(0).1 {
            let twin = terms.twin(term);
            self.tie(terms, twin);
        }
        self
    }

    /// A value for each variable, meeting every condition.
    pub fn witness(&self) -> &[Value] {
        &self.witness
    }

    /// Sets the witness to these inputs, which must satisfy every condition. Adding a condition
    /// that they satisfy then needs no search.
    pub fn move_to(&mut self, inputs: &[Value]) {
        self.witness[..inputs.len()].clone_from_slice(inputs);
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Frees the undo trail. The conditions so far can then no longer be undone or listed.
    pub fn forget_marks(&mut self) {
        self.trail = Vec::new();
    }

    /// Drops the conditions added since the mark, and reverts the changes they made to the witness.
    pub fn undo(&mut self, terms: &mut Terms, mark: usize) {
        for change in self.trail.drain(mark..).rev() {
            match change {
                Change::Narrowed(var, before) => self.sets[var] = before,
                Change::Moved(var, before) => self.witness[var] = before,
                Change::Tied(term) => {
                    self.tied.remove(&terms.positive(term).0);
                    self.ties.detach(terms, term);
                }
                Change::Subsumed(term) => self.ties.attach(terms, term),
            }
        }
    }

    /// The condition's value throughout the region, if the sets or ties show it without a search.
    pub fn settles(&self, terms: &mut Terms, term: Term) -> Option<bool> {
        if let Some((var, set)) = terms.as_set(term) {
            return self.sets[var].lies_in(&set);
        }
        self.has_tied(terms, term)
    }

    /// Whether the sets and ties refute the condition without a search. False proves nothing.
    pub fn trivially_excludes(&mut self, terms: &mut Terms, term: Term) -> bool {
        let mark = self.mark();
        let is_excluded = !self.record(terms, term);
        self.undo(terms, mark);
        is_excluded
    }

    /// Narrows the region by a condition. Unless the verdict is `Yes`, it stays as it was.
    pub fn add(&mut self, solver: &mut Solver, term: Term) -> Verdict {
        let mark = self.mark();
        let verdict = match self.record(&mut solver.terms, term) {
            true => self.mend_witness(solver, mark),
            false => Verdict::No,
        };
        if verdict != Verdict::Yes {
            self.undo(&mut solver.terms, mark);
        }
        verdict
    }

    /// Whether some input of the region meets the condition.
    pub fn allows(&mut self, solver: &mut Solver, term: Term) -> Verdict {
        self.with(solver, term, |_, _| ()).err().unwrap_or(Verdict::Yes)
    }

    /// As [`Self::find`], but does not simplify the values, and returns only the first run's
    /// inputs.
    pub fn witness_of(&mut self, solver: &mut Solver, term: Term) -> Result<Vec<Value>, Verdict> {
        self.with(solver, term, |region, solver| {
            region.witness[..solver.terms.input_count()].to_vec()
        })
    }

    /// Simple values that satisfy the region and the condition, or the verdict if none are found.
    pub fn find(&mut self, solver: &mut Solver, term: Term) -> Result<Vec<Value>, Verdict> {
        self.with(solver, term, |region, solver| region.example(solver))
    }

    /// Simple values for the inputs that satisfy every condition. A region over two runs gives a
    /// value for every variable, including the selectors.
    pub fn example(&self, solver: &mut Solver) -> Vec<Value> {
        let mut values = self.witness.clone();
        let mut done = vec![false; values.len()];
        for var in 0..values.len() {
            if self.ties.of(var).next().is_none() {
                let simplest = solver.terms.variables[var].simplest(&self.sets[var]);
                simplest.into_iter().for_each(|value| values[var] = value);
            } else if !done[var]
                && solver.terms.variables[var].axis.members(&self.sets[var], 1).is_none()
            {
                let component = self.component(&mut solver.terms, var);
                component.vars.iter().for_each(|&(var, _)| done[var] = true);
                solver.polish(component, &mut values);
            }
        }
        if values.len() < solver.terms.variables.len() {
            values.truncate(solver.terms.input_count());
        }
        values
    }

    /// As [`Self::example`], but starts from the nearest of `starts` and tries to change little.
    pub fn example_near(&self, solver: &mut Solver, starts: &[Vec<Value>]) -> Vec<Value> {
        const MAX_COMPARED: usize = 12;
        let terms = &solver.terms;
        let outside_sets = |start: &Vec<Value>| {
            let values = terms.variables.iter().zip(&self.sets).zip(start);
            values.filter(|((variable, set), value)| !variable.axis.holds(set, value)).count()
        };
        let mut near: Vec<_> = starts.iter().map(|start| (outside_sets(start), start)).collect();
        near.sort_by_key(|&(changes, _)| changes);
        near.truncate(MAX_COMPARED);
        let distance = |&(changes, start): &(usize, &Vec<Value>)| {
            let (values, mut known) =
                ([start, &self.witness[start.len()..]].concat(), Default::default());
            let is_broken = |&(&tie, &value): &(&Term, &bool)| {
                terms.evaluate(tie, &values, &mut known).is_true() != value
            };
            changes + self.tied.iter().filter(is_broken).count()
        };
        match near.into_iter().min_by_key(distance) {
            Some((_, start)) => solver.starting_from(start, |solver| self.example(solver)),
            None => self.example(solver),
        }
    }

    /// One sweep of Gibbs-style sampling from the witness: each input in turn gets a random value
    /// that keeps the conditions true.
    pub fn sample(&self, terms: &mut Terms, rng: &mut fastrand::Rng) -> Vec<Value> {
        let mut values = self.witness[..terms.input_count()].to_vec();
        for var in 0..values.len() {
            let ties: Vec<Term> = self.ties.of(var).collect();
            let free = room(terms, var, &self.sets[var], &ties, &values);
            if let Some(value) = free.and_then(|free| draw(terms, var, &free, rng)) {
                values[var] = value;
            }
        }
        values
    }

    /// Adds the condition, runs `work`, and undoes both. Returns the verdict instead, unless the
    /// condition is found satisfiable.
    pub fn with<T>(
        &mut self,
        solver: &mut Solver,
        term: Term,
        work: impl FnOnce(&mut Self, &mut Solver) -> T,
    ) -> Result<T, Verdict> {
        let mark = self.mark();
        match self.add(solver, term) {
            Verdict::Yes => {
                let result = work(self, solver);
                self.undo(&mut solver.terms, mark);
                Ok(result)
            }
            verdict => Err(verdict),
        }
    }

    /// The conditions added since the mark: the current set of each narrowed variable, and the ties
    /// that have not been replaced by stronger ones.
    pub fn since(&self, mark: usize) -> (Vec<(Var, ValueSet)>, Vec<Term>) {
        let (mut sets, mut ties, mut is_listed) =
            (Vec::new(), Vec::new(), vec![false; self.sets.len()]);
        for change in &self.trail[mark..] {
            match *change {
                Change::Narrowed(var, _) if !std::mem::replace(&mut is_listed[var], true) => {
                    sets.push((var, self.sets[var].clone()))
                }
                Change::Tied(term) => ties.push(term),
                Change::Subsumed(term) => ties.retain(|&tie| tie != term),
                _ => {}
            }
        }
        (sets, ties)
    }

    /// Stores the condition as sets and ties, without updating the witness. Returns false on a
    /// contradiction that needs no search.
    fn record(&mut self, terms: &mut Terms, term: Term) -> bool {
        let mut waiting = vec![term];
        terms.start_walk();
        while let Some(next) = waiting.pop() {
            let set = terms.as_set(next);
            match set.as_ref().map_or_else(
                || self.has_tied(terms, next),
                |(var, set)| self.sets[*var].lies_in(set),
            ) {
                Some(true) => continue,
                Some(false) => return false,
                None => {}
            }
            match (set, terms.args_of(next, Op::And)) {
                (Some((var, set)), _)
                    if self.sets[var].cut_count() < MAX_CUTS || set.is_bounded() =>
                {
                    let narrowed = self.sets[var].intersection(&set);
                    self.trail.push(Change::Narrowed(
                        var,
                        std::mem::replace(&mut self.sets[var], narrowed),
                    ));
                }
                // Visit `b` first: the later conjunct is the most specific, and likeliest to clash.
                (None, Some(&[a, b])) => {
                    waiting.extend([a, b].into_iter().filter(|&part| terms.first_visit(part)))
                }
                _ => self.tie(terms, next),
            }
        }
        true
    }

    fn has_tied(&self, terms: &mut Terms, term: Term) -> Option<bool> {
        let (positive, value) = terms.positive(term);
        let known = term.truth().or_else(|| Some(*self.tied.get(&positive)? == value));
        known.or_else(|| {
            let (own, rivals) = self.ties.rivals(terms, term)?;
            let allowed = rivals.into_iter().map(|(_, set)| set);
            allowed.reduce(|all, set| all.intersection(&set))?.lies_in(&own)
        })
    }

    fn tie(&mut self, terms: &mut Terms, term: Term) {
        if let Some((own, rivals)) = self.ties.rivals(terms, term) {
            for (rival, _) in rivals.iter().filter(|(_, set)| own.lies_in(set) == Some(true)) {
                self.ties.detach(terms, *rival);
                self.trail.push(Change::Subsumed(*rival));
            }
        }
        self.tied.extend([terms.positive(term)]);
        self.ties.attach(terms, term);
        self.trail.push(Change::Tied(term));
    }

    fn mend_witness(&mut self, solver: &mut Solver, mark: usize) -> Verdict {
        let mut doubtful = Vec::new();
        for at in mark..self.trail.len() {
            match self.trail[at] {
                Change::Moved(..) | Change::Subsumed(_) => {}
                Change::Tied(term) => doubtful.push(term),
                Change::Narrowed(var, _) => {
                    let (variable, set) = (&solver.terms.variables[var], &self.sets[var]);
                    if !variable.axis.holds(set, &self.witness[var]) {
                        let Some(value) = variable.simplest(set) else { return Verdict::No };
                        doubtful.extend(self.ties.doubtful(var, variable.axis.position(&value)));
                        let before = std::mem::replace(&mut self.witness[var], value);
                        self.trail.push(Change::Moved(var, before));
                    }
                }
            }
        }
        let (mut known, mut undecided) = (FxHashMap::default(), FxHashSet::default());
        for term in doubtful {
            let holds = match solver.terms.as_set(term) {
                Some((var, set)) => {
                    solver.terms.variables[var].axis.holds(&set, &self.witness[var])
                }
                None => solver.terms.evaluate(term, &self.witness, &mut known).is_true(),
            };
            if holds || undecided.contains(&term) {
                continue;
            }
            if solver.terms.as_set(term).is_some()
                && self.settles(&mut solver.terms, term) == Some(false)
            {
                return Verdict::No;
            }
            let var = solver.terms.support(term)[0];
            let component = self.component(&mut solver.terms, var);
            self.trail.extend(
                component
                    .vars
                    .iter()
                    .map(|&(var, _)| Change::Moved(var, self.witness[var].clone())),
            );
            let constraints = component.constraints.clone();
            match solver.solve(component, &mut self.witness) {
                Verdict::Yes => known.clear(),
                Verdict::No => return Verdict::No,
                Verdict::Unknown => undecided.extend(constraints),
            }
        }
        if undecided.is_empty() { Verdict::Yes } else { Verdict::Unknown }
    }

    fn component(&self, terms: &mut Terms, start: Var) -> Component {
        let (mut vars, mut constraints) = (FxHashSet::from_iter([start]), FxHashSet::default());
        let mut waiting = vec![start];
        while let Some(var) = waiting.pop() {
            for term in self.ties.of(var).filter(|&term| constraints.insert(term)) {
                waiting.extend(terms.support(term).iter().filter(|&&var| vars.insert(var)));
            }
        }
        let mut vars: Vec<(Var, ValueSet)> =
            vars.into_iter().map(|var| (var, self.sets[var].clone())).collect();
        let mut constraints: Vec<Term> = constraints.into_iter().collect();
        vars.sort_unstable_by_key(|&(var, _)| var);
        constraints.sort_unstable();
        Component { vars, constraints }
    }
}
