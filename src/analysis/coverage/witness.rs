//! Finds witnesses: inputs on which a version evaluates a decision in a given way without a fault.

use std::rc::Rc;

use super::{Aim, Formulas, Vector};
use crate::analysis::solver::{Prover, Region, Solver, Verdict, best_effort};
use crate::analysis::symbolic::{Encoding, Site, Term, Terms};
use crate::diagnostic::Result;
use crate::language::model::{DecisionId, Flavour, Op, Program, Seen, Value};

/// Solver queries about the fault-free runs of one version.
pub(crate) struct WitnessSearch<'a, 's> {
    pub prover: &'a mut Prover<'s>,
    pub version: usize,
    pub program: &'s Program,
    pub encoding: Rc<Encoding>,
    /// The inputs that do not fault, or the verdict if none is known.
    pub fault_free: Result<Region, Verdict>,
    fault_free_twice: Option<Region>,
    formulas: Vec<Option<Rc<[Formulas]>>>,
}

/// Inputs for the two halves of an independence pair, the true half first.
pub(crate) type Pair = [(Vector, Vec<Value>); 2];

impl<'a, 's> WitnessSearch<'a, 's> {
    pub fn new(prover: &'a mut Prover<'s>, version: usize) -> Result<Self> {
        let (program, encoding) =
            (&prover.spec.versions[version].program, prover.encoding(version)?);
        let (mut domain, no_fault) = (prover.domain(), prover.terms().not(encoding.faults));
        let fault_free = match domain.add(&mut prover.solver, no_fault) {
            Verdict::Yes => Ok(domain),
            verdict => Err(verdict),
        };
        Ok(Self {
            prover,
            version,
            program,
            encoding,
            fault_free,
            fault_free_twice: None,
            formulas: vec![None; program.decisions.len()],
        })
    }

    pub fn terms(&mut self) -> &mut Terms {
        self.prover.terms()
    }

    /// As [`crate::analysis::solver::Solver::best_effort`].
    pub fn best_effort<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        best_effort(self, |search| &mut search.prover.solver, ask)
    }

    /// One for each of the decision's sites.
    pub fn formulas(&mut self, decision: DecisionId) -> Rc<[Formulas]> {
        let (terms, logic) =
            (&mut self.prover.solver.terms, &self.program.decisions[decision].logic);
        let sites =
            self.encoding.sites_of[decision].iter().map(|&site| self.encoding.sites[site].clone());
        self.formulas[decision]
            .get_or_insert_with(|| sites.map(|site| Formulas::new(terms, logic, site)).collect())
            .clone()
    }

    /// The formula that some site of the decision is reached and satisfies `claim`.
    pub fn somewhere(
        &mut self,
        decision: DecisionId,
        claim: impl Fn(&mut Terms, &Formulas) -> Term,
    ) -> Term {
        let (formulas, terms) = (self.formulas(decision), self.terms());
        formulas.iter().fold(Term::FALSE, |any, at| {
            let claimed = claim(terms, at);
            let here = terms.and(at.site.reached, claimed);
            terms.or(any, here)
        })
    }

    /// The formula that a run meets the aim; for independence, that it gives this half of a pair.
    pub fn goal_formula(&mut self, decision: DecisionId, aim: Aim, half: bool) -> Term {
        self.somewhere(decision, |terms, at| aim.claim(terms, at, half))
    }

    pub fn find(&mut self, condition: Term) -> Result<Vec<Value>, Verdict> {
        self.fault_free
            .as_mut()
            .map_err(|verdict| *verdict)?
            .find(&mut self.prover.solver, condition)
    }

    /// As `find`, but returns the raw witness without simplifying its values.
    pub fn witness(&mut self, condition: Term) -> Result<Vec<Value>, Verdict> {
        let fault_free = self.fault_free.as_mut().map_err(|verdict| *verdict)?;
        fault_free.witness_of(&mut self.prover.solver, condition)
    }

    pub fn allows(&mut self, condition: Term) -> Verdict {
        self.fault_free.as_mut().map_or_else(
            |verdict| *verdict,
            |fault_free| fault_free.allows(&mut self.prover.solver, condition),
        )
    }

    /// A feasible vector that satisfies `claim`. The preferred condition values are best effort.
    pub fn evaluation(
        &mut self,
        decision: DecisionId,
        flavour: Flavour,
        claim: impl Fn(&mut Terms, &Formulas) -> Term,
        preferences: &[(usize, bool)],
    ) -> Result<Vector, Verdict> {
        let (anywhere, formulas) = (self.somewhere(decision, &claim), self.formulas(decision));
        let logic = &self.program.decisions[decision].logic;
        let fault_free = self.fault_free.as_mut().map_err(|verdict| *verdict)?;
        let found = fault_free.with(&mut self.prover.solver, anywhere, |region, solver| {
            let (at, here) = formulas.iter().find_map(|at| {
                let claimed = claim(&mut solver.terms, at);
                let here = solver.terms.and(at.site.reached, claimed);
                (formulas.len() == 1 || solver.terms.holds(here, region.witness()))
                    .then_some((at, here))
            })?;
            if !preferences.is_empty() {
                region.add(solver, here);
            }
            for &(condition, value) in preferences {
                let preference = at.agrees(&mut solver.terms, condition, value);
                solver.best_effort(|solver| region.add(solver, preference));
            }
            Some(at.read(&solver.terms, logic, region.witness(), flavour == Flavour::UniqueCause))
        });
        found?.ok_or(Verdict::Unknown)
    }

    /// As [`Self::evaluation`], with a preference for every condition, in order of priority. That
    /// determines the vector, whichever model the solver finds.
    pub(super) fn most_preferred(
        &mut self,
        at: &Formulas,
        flavour: Flavour,
        claim: impl Fn(&mut Terms, &Formulas) -> Term,
        preferences: &[(usize, bool)],
    ) -> Result<Vector, Verdict> {
        let claimed = claim(self.terms(), at);
        let here = self.terms().and(at.site.reached, claimed);
        let logic = &self.program.decisions[at.site.decision].logic;
        let fault_free = self.fault_free.as_mut().map_err(|verdict| *verdict)?;
        let solver = &mut self.prover.solver;
        let read = |region: &mut Region, solver: &mut Solver| {
            at.read(&solver.terms, logic, region.witness(), flavour == Flavour::UniqueCause)
        };
        let options = preferred(&mut solver.terms, at, preferences);
        let all = solver.terms.all_by_halves(&Vec::from_iter(options.iter().map(|each| each[0])));
        let all = solver.terms.and(here, all);
        fault_free.with(solver, all, read).or_else(|_| {
            fault_free.with(solver, here, |region, solver| {
                grant(region, solver, options);
                read(region, solver)
            })
        })
    }

    /// An independence pair, if there is any. Both halves are sought at once, so `No` is a proof.
    pub fn pair(
        &mut self,
        decision: DecisionId,
        condition: usize,
        flavour: Flavour,
    ) -> Result<Pair, Verdict> {
        self.preferred_pair(decision, condition, flavour, &[])
    }

    /// As [`Self::pair`], with preferences for each half as in [`Self::most_preferred`].
    pub(super) fn preferred_pair(
        &mut self,
        decision: DecisionId,
        condition: usize,
        flavour: Flavour,
        preferences: &[(usize, bool)],
    ) -> Result<Pair, Verdict> {
        let halves = [true, false].map(|half| {
            let formula = self.goal_formula(decision, Aim::Independence(condition), half);
            self.allows(formula)
        });
        if let Some(&verdict) =
            [Verdict::No, Verdict::Unknown].iter().find(|verdict| halves.contains(verdict))
        {
            return Err(verdict);
        }
        let either = self.any_site(decision);
        let demands = pair_demands(self.terms(), &either, condition, flavour);
        let demand = self.terms().all(demands.into_iter().map(|(_, demand)| demand));
        let mut both = match self.fault_free_twice.take() {
            Some(both) => both,
            None => self.fault_free.clone()?.with_twin(self.prover.terms()),
        };
        let mut options = preferred(self.terms(), &either, preferences);
        let of_twin: Vec<_> = options.iter().map(|it| it.map(|it| self.terms().twin(it))).collect();
        options.extend(of_twin);
        let found = both.with(&mut self.prover.solver, demand, |region, solver| {
            grant(region, solver, options);
            if preferences.is_empty() { region.example(solver) } else { region.witness().to_vec() }
        });
        self.fault_free_twice = Some(both);
        let (found, inputs) = (found?, self.prover.spec.inputs.len());
        let logic = &self.program.decisions[decision].logic;
        Ok([&found[..=inputs], &found[inputs + 1..]].map(|run| {
            (
                either.read(&self.prover.solver.terms, logic, run, flavour == Flavour::UniqueCause),
                run[..inputs].to_vec(),
            )
        }))
    }

    /// Merges the decision's sites into one, in which the selector variable picks the site. The
    /// decision must have at least one.
    pub(super) fn any_site(&mut self, decision: DecisionId) -> Formulas {
        let terms = &mut self.prover.solver.terms;
        let sites = self.encoding.sites_of[decision].iter().map(|&site| &self.encoding.sites[site]);
        let mut merged: Site = self.encoding.sites[self.encoding.sites_of[decision][0]].clone();
        for (number, site) in sites.enumerate().skip(1) {
            let number = terms.number(number);
            let chosen = terms.apply(Op::Eq, &[terms.var(terms.input_count()), number]);
            let own = [&site.reached, &site.outcome]
                .into_iter()
                .chain(&site.values)
                .chain(&site.undefined);
            let parts = [&mut merged.reached, &mut merged.outcome]
                .into_iter()
                .chain(&mut merged.values)
                .chain(&mut merged.undefined);
            parts.zip(own).for_each(|(part, &own)| *part = terms.select(chosen, own, *part));
        }
        Formulas::new(terms, &self.program.decisions[decision].logic, merged)
    }
}

/// For each preference, two formulas: the condition is defined with that value, or with the other.
fn preferred(terms: &mut Terms, at: &Formulas, preferences: &[(usize, bool)]) -> Vec<[Term; 2]> {
    let options = |&(condition, value): &(usize, bool)| {
        [value, !value].map(|value| at.is_as_seen(terms, condition, Seen::skipped(Some(value))))
    };
    preferences.iter().map(options).collect()
}

/// For each preference in turn, narrows the region by its first feasible option.
fn grant(region: &mut Region, solver: &mut Solver, preferences: Vec<[Term; 2]>) {
    for options in preferences {
        solver
            .best_effort(|solver| options.iter().any(|&it| region.add(solver, it) == Verdict::Yes));
    }
}

impl Aim {
    pub(super) fn claim(self, terms: &mut Terms, at: &Formulas, half: bool) -> Term {
        match self {
            Self::Outcome(value) => terms.is(at.site.outcome, value),
            Self::Value(condition, value) => at.takes(terms, condition, value),
            Self::Independence(condition) => at.shows(terms, condition, half),
        }
    }
}

/// The constraints on a run and its twin that make an independence pair. The first says that the
/// condition is unmasked, and true in one run and false in the other. Each later one says that they
/// agree on another condition, and comes with that condition's index.
pub(super) fn pair_demands(
    terms: &mut Terms,
    at: &Formulas,
    condition: usize,
    flavour: Flavour,
) -> Vec<(Option<usize>, Term)> {
    let [first, second] = [true, false].map(|half| {
        let shows = at.shows(terms, condition, half);
        terms.and(at.site.reached, shows)
    });
    let second = terms.twin(second);
    let mut demands = vec![(None, terms.and(first, second))];
    for other in (0..at.evaluated.len()).filter(|&other| other != condition) {
        let exempt = match flavour {
            Flavour::UniqueCause => at.site.undefined[other],
            Flavour::ShortCircuit if other < condition => terms.not(at.evaluated[other]),
            _ => continue,
        };
        let (value, twin_exempt) = (at.site.values[other], terms.twin(exempt));
        let twin_value = terms.twin(value);
        let equal = terms.apply(Op::Eq, &[value, twin_value]);
        demands.push((Some(other), terms.any([exempt, twin_exempt, equal])));
    }
    demands
}
