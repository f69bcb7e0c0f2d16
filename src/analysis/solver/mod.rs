//! Finds inputs that satisfy conditions, or proves that there are none. Cheap methods are tried
//! before Z3, and each model from Z3 is checked by evaluating the terms.

mod climb;
mod conflict;
mod doubts;
mod guess;
mod polish;
mod propagate;
mod prover;
mod refutations;
mod region;
mod repair;
mod string_cases;
#[cfg(test)]
mod tests;
mod texts;
mod ties;
mod typical;
mod z3;

use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use self::refutations::UnsatCores;
use self::string_cases::StringCases;
use self::z3::{Effort, Reply, Z3};
use crate::analysis::symbolic::{Term, Terms, ValueSet, Var};
use crate::language::model::Value;

pub(crate) use self::z3::version as z3_version;
pub(crate) use prover::Prover;
pub(crate) use region::Region;

/// The most variables plus constraints in a cached component. Larger ones seldom recur.
const MAX_REMEMBERED: usize = 96;
/// After this many full-effort questions have failed, the rest get only brief effort.
const MAX_FULL_FAILURES: usize = 3;
/// Z3 is no longer asked once failed questions have taken this many times the timeout.
const MAX_LOST: u32 = 6;

/// Best-effort questions of at least this many operations share a budget, since each is slow and
/// code can raise thousands. It counts operations, so that results are the same on every machine.
const LARGE: usize = 250;
/// That budget, for each second of the timeout, and the least that an unanswered question costs.
const SIZE_PER_SECOND: f64 = 4_000.0;
const LEAST_FAILURE: usize = 4_000;

/// Whether some input meets a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Yes,
    No,
    /// The solver gave up, or found only irrational solutions.
    Unknown,
}

/// An independent subproblem: constraints that share variables only with each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Component {
    /// Sorted, each with the values that it may still take.
    vars: Vec<(Var, ValueSet)>,
    /// Sorted, so the newest term is last.
    constraints: Vec<Term>,
}

/// A value for each variable of a component, or the reason that there is none.
type Answer = Result<Rc<[Value]>, Verdict>;

/// Owns the terms, and decides satisfiability within time limits, caching the answers.
pub(crate) struct Solver {
    pub terms: Terms,
    /// How many questions were left undecided.
    pub gave_up: usize,
    /// Set during best-effort questions: Z3 gets brief effort, and giving up is not counted.
    is_best_effort: bool,
    /// How many questions went to Z3.
    pub asked: usize,
    /// After this, Z3 is asked no more.
    pub deadline: Option<Instant>,
    /// The remaining time budget for questions on which Z3 gives up.
    time_to_lose: Duration,
    /// What is left of the budget for large best-effort questions.
    size_to_spend: usize,
    /// After that, they get only the search by repair, which has a budget of its own.
    size_to_repair: usize,
    /// Why questions were left undecided: the deadline, Z3's timeout, or irrational solutions.
    was_stopped: bool,
    ran_out: bool,
    met_irrational: bool,
    z3: Z3,
    answers: FxHashMap<Component, Answer>,
    refutations: UnsatCores,
    strings: FxHashMap<Var, StringCases>,
    polished: FxHashMap<Component, Rc<[Value]>>,
    /// Sets of constraints on which full effort failed. A superset gets only brief effort.
    too_hard: Vec<Vec<Term>>,
    /// Questions that a brief effort did not settle.
    beyond_brief: FxHashSet<Component>,
}

impl Solver {
    pub fn new(terms: Terms, timeout: Duration) -> Self {
        Self {
            terms,
            gave_up: 0,
            is_best_effort: false,
            asked: 0,
            deadline: None,
            time_to_lose: timeout.max(Duration::from_secs(1)).saturating_mul(MAX_LOST),
            size_to_spend: (timeout.as_secs_f64() * SIZE_PER_SECOND) as usize,
            size_to_repair: (timeout.as_secs_f64() * SIZE_PER_SECOND * 10.0) as usize,
            was_stopped: false,
            ran_out: false,
            met_irrational: false,
            z3: Z3::new(timeout),
            answers: FxHashMap::default(),
            refutations: UnsatCores::default(),
            strings: FxHashMap::default(),
            polished: FxHashMap::default(),
            too_hard: Vec::new(),
            beyond_brief: FxHashSet::default(),
        }
    }

    /// Runs `ask` with brief effort, and does not count giving up. Use it only for questions that
    /// improve a result which is correct without them.
    pub fn best_effort<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        best_effort(self, |solver| solver, ask)
    }

    /// Replaces what is left of the budgets for large best-effort questions, and returns the old.
    pub fn swap_budgets(&mut self, [spend, repair]: [usize; 2]) -> [usize; 2] {
        [
            std::mem::replace(&mut self.size_to_spend, spend),
            std::mem::replace(&mut self.size_to_repair, repair),
        ]
    }

    /// Whether the deadline has passed.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// As [`Self::is_late`]. If so, that is recorded as the cause of what is undecided.
    pub fn is_out_of_time(&mut self) -> bool {
        let is_past = self.is_late();
        self.was_stopped |= is_past;
        is_past
    }

    /// Writes a solution of the component into `values`. Unless the verdict is `Yes`, the
    /// component's entries are left unspecified.
    fn solve(&mut self, component: Component, values: &mut [Value]) -> Verdict {
        let answer = match self.answers.get(&component) {
            Some(answer) => answer.clone(),
            None => self.ask(&component, values),
        };
        let verdict = match &answer {
            Ok(found) => {
                component.assign(found, values);
                Verdict::Yes
            }
            Err(verdict) => *verdict,
        };
        if verdict == Verdict::Unknown && self.is_best_effort {
            return verdict;
        }
        self.gave_up += usize::from(verdict == Verdict::Unknown);
        if component.constraints.len() + component.vars.len() <= MAX_REMEMBERED {
            self.answers.entry(component).or_insert(answer);
        }
        verdict
    }

    fn ask(&mut self, component: &Component, values: &mut [Value]) -> Answer {
        let narrowed = &propagate::propagate(&mut self.terms, component).ok_or(Verdict::No)?;
        if self.refutations.rule_out(narrowed) {
            return Err(Verdict::No);
        }
        for (var, set) in &narrowed.vars {
            let variable = &self.terms.variables[*var];
            if !variable.axis.holds(set, &values[*var]) {
                values[*var] = variable.simplest(set).ok_or(Verdict::No)?;
            }
        }
        let size = if self.is_best_effort { self.terms.size(&narrowed.constraints) } else { 0 };
        let is_charged = size >= LARGE;
        if is_charged && size > self.size_to_spend {
            if size > self.size_to_repair {
                return if narrowed.is_met(&self.terms, values) {
                    Ok(component.read(values))
                } else {
                    Err(Verdict::Unknown)
                };
            }
            self.size_to_repair -= size;
        }
        match repair::search(&mut self.terms, narrowed, values) {
            Verdict::Yes => return Ok(component.read(values)),
            Verdict::No => return Err(Verdict::No),
            Verdict::Unknown => {}
        }
        if let Some(answer) = self.by_string_cases(narrowed, values) {
            return answer;
        }
        if self.is_best_effort && self.beyond_brief.contains(component) {
            return Err(Verdict::Unknown);
        }
        if guess::search(&mut self.terms, narrowed, values) {
            return Ok(component.read(values));
        }
        let start = Instant::now();
        let time_left =
            self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(start));
        if time_left.is_zero() || self.time_to_lose.is_zero() {
            self.was_stopped |= time_left.is_zero() && !self.is_best_effort;
            return Err(Verdict::Unknown);
        }
        if is_charged && size > self.size_to_spend {
            return Err(Verdict::Unknown);
        }
        let includes = |hard: &Vec<Term>| {
            hard.iter().all(|term| component.constraints.binary_search(term).is_ok())
        };
        let effort = if self.is_best_effort
            || self.too_hard.len() >= MAX_FULL_FAILURES
            || self.too_hard.iter().any(includes)
        {
            Effort::Brief
        } else {
            Effort::Full
        };
        self.asked += 1;
        let terms = &mut self.terms;
        let reply = match self.z3.solve_without_floats(terms, narrowed, values) {
            Some(Reply::GaveUp) if climb::search(terms, narrowed, values, self.is_best_effort) => {
                Reply::Met
            }
            Some(Reply::GaveUp) | None => self.z3.solve(terms, narrowed, values, effort, time_left),
            Some(reply) => reply,
        };
        if is_charged {
            let cost =
                if matches!(reply, Reply::GaveUp) { (4 * size).max(LEAST_FAILURE) } else { size };
            self.size_to_spend = self.size_to_spend.saturating_sub(cost);
        }
        match reply {
            Reply::Met => Ok(component.read(values)),
            Reply::Refuted(part) => {
                self.refutations.add(part);
                Err(Verdict::No)
            }
            Reply::Irrational => {
                self.met_irrational |= !self.is_best_effort;
                Err(Verdict::Unknown)
            }
            Reply::GaveUp => {
                if !self.is_best_effort {
                    let is_stopped = start.elapsed() >= time_left;
                    self.was_stopped |= is_stopped;
                    self.ran_out |= !is_stopped;
                    self.time_to_lose = self.time_to_lose.saturating_sub(start.elapsed());
                }
                self.beyond_brief.insert(component.clone());
                self.too_hard
                    .extend((effort == Effort::Full).then(|| component.constraints.clone()));
                Err(Verdict::Unknown)
            }
        }
    }
}

/// [`Solver::best_effort`], for anything that holds the solver.
pub(crate) fn best_effort<H, T>(
    holder: &mut H,
    solver: impl Fn(&mut H) -> &mut Solver,
    ask: impl FnOnce(&mut H) -> T,
) -> T {
    let before = std::mem::replace(&mut solver(holder).is_best_effort, true);
    let result = ask(holder);
    solver(holder).is_best_effort = before;
    result
}

impl Component {
    fn read(&self, values: &[Value]) -> Rc<[Value]> {
        self.vars.iter().map(|&(var, _)| values[var].clone()).collect()
    }

    fn assign(&self, found: &[Value], values: &mut [Value]) {
        for (&(var, _), value) in self.vars.iter().zip(found) {
            values[var] = value.clone();
        }
    }

    fn set_of(&self, var: Var) -> &ValueSet {
        &self.vars[self.vars.partition_point(|&(known, _)| known < var)].1
    }

    fn set_of_mut(&mut self, var: Var) -> &mut ValueSet {
        let at = self.vars.partition_point(|&(known, _)| known < var);
        &mut self.vars[at].1
    }

    fn first_broken(&self, terms: &Terms, values: &[Value]) -> Option<Term> {
        let mut known = FxHashMap::default();
        let mut newest_first = self.constraints.iter().rev().copied();
        newest_first.find(|&term| !terms.evaluate(term, values, &mut known).is_true())
    }

    fn is_met(&self, terms: &Terms, values: &[Value]) -> bool {
        let allowed =
            |(var, set): &(Var, ValueSet)| terms.variables[*var].axis.holds(set, &values[*var]);
        self.vars.iter().all(allowed) && self.first_broken(terms, values).is_none()
    }
}
