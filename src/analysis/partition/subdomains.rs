//! The default subdomains: the minimal situations, and one for the inputs that lie in none of them.
//! They may overlap, and their number grows with the size of the code, not with its paths.

use super::condition::describe;
use super::inclusion::{Inclusion, InclusionAnalysis};
use super::landing::RunCache;
use super::situations::{Situation, Situations, Way};
use super::{Inputs, Limits, Partition, Places};
use crate::analysis::cells::{CellSet, Cells};
use crate::analysis::coverage::{Aim, Goal, Metric, Recorder, Tally, WitnessSearch, path_facts};
use crate::analysis::solver::{Prover, Region, Solver, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::{DecisionId, Spec, Value};
use crate::progress;

pub(crate) struct Subdomain {
    /// Its condition on the inputs, which does not exclude runs that fault.
    pub term: Term,
    pub witness: Inputs,
    /// The equal situations merged into it; the first names it. Empty for the remainder subdomain.
    situations: Vec<usize>,
}

/// A set of inputs in which a suite needs a test and has none.
pub(crate) struct Gap {
    /// `None` for a situation that is no subdomain.
    pub subdomain: Option<usize>,
    pub term: Term,
    pub witness: Inputs,
}

pub(crate) struct Subdomains {
    version: usize,
    pub list: Vec<Subdomain>,
    /// The condition that a run does not fault.
    pub fault_free: Term,
    /// Inputs that tell the subdomains apart.
    pub samples: Vec<Inputs>,
    situations: Situations,
    /// For each situation, a subdomain that it contains, and whether the two are equal.
    holds: Vec<Option<(u32, bool)>>,
    is_known_to_overlap: bool,
    is_complete: bool,
    run_cache: RunCache,
}

impl Subdomains {
    pub fn new(
        prover: &mut Prover,
        version: usize,
        metric: Metric,
        limits: Limits,
    ) -> Result<Self> {
        let (spec, gave_up) = (prover.spec, prover.solver.gave_up);
        let mut search = WitnessSearch::new(prover, version)?;
        let situations = Situations::new(&mut search, metric);
        let mut sorting = InclusionAnalysis::new(&mut search, &situations, limits)?;
        let (mut list, holds) = smallest(&search, &situations, &sorting);
        let mut is_complete = match &search.fault_free {
            Ok(_) => !sorting.standings.contains(&Inclusion::Undecided),
            Err(verdict) => *verdict == Verdict::No,
        };

        let count_in = |lies_in: &fixedbitset::FixedBitSet| {
            list.iter().filter(|it| lies_in.contains(it.situations[0])).take(2).count()
        };
        let counts: Vec<usize> = sorting.pool.samples.iter().map(|(_, it)| count_in(it)).collect();
        let elsewhere = list.iter().map(|subdomain| search.terms().not(subdomain.term));
        let elsewhere: Vec<Term> = elsewhere.collect();
        let rest = search.terms().all(elsewhere);
        let mut samples: Vec<Inputs> =
            std::mem::take(&mut sorting.pool.samples).into_iter().map(|it| it.0).collect();
        let in_rest = counts.iter().position(|&count| count == 0).map(|at| samples[at].clone());
        match in_rest.map_or_else(|| search.witness(rest).map(Inputs::from), Ok) {
            Ok(witness) => {
                samples.push(witness.clone());
                list.push(Subdomain { term: rest, witness, situations: Vec::new() });
            }
            Err(verdict) => is_complete &= verdict == Verdict::No,
        }
        if list.len() > limits.subdomains {
            return Err(limits.passed(spec, version));
        }
        let (mut faults, mut domain) = (search.encoding.faults, prover.domain());
        if prover.solver.best_effort(|solver| domain.allows(solver, faults)) == Verdict::No {
            faults = Term::FALSE;
        }
        let subdomains = Self {
            version,
            list,
            fault_free: prover.terms().not(faults),
            samples,
            situations,
            holds,
            is_known_to_overlap: counts.contains(&2),
            is_complete: is_complete && prover.solver.gave_up == gave_up,
            run_cache: RunCache::default(),
        };
        if let Some(rest) = subdomains.rest() {
            subdomains.confirm(prover, vec![(&subdomains.list[rest].witness, Some(rest))])?;
        }
        Ok(subdomains)
    }

    fn rest(&self) -> Option<usize> {
        self.list.last().filter(|last| last.situations.is_empty()).map(|_| self.list.len() - 1)
    }

    /// Terms that contain every comparison on which the version's control flow depends.
    pub fn compared(&self) -> impl Iterator<Item = Term> {
        self.situations.list.iter().map(|situation| situation.term).chain([self.fault_free])
    }

    /// The decisions of the situations that were merged into the subdomain.
    pub fn decisions(&self, subdomain: usize) -> impl Iterator<Item = DecisionId> {
        self.list[subdomain].situations.iter().map(|&at| self.situations.list[at].decision)
    }

    /// Runs `work` on the region of a subdomain. This changes the witness of `domain`.
    pub fn within<T>(
        &self,
        solver: &mut Solver,
        domain: &mut Region,
        subdomain: usize,
        work: impl FnOnce(&mut Region, &mut Solver) -> T,
    ) -> Result<T, Verdict> {
        let term = solver.terms.and(self.fault_free, self.list[subdomain].term);
        domain.move_to(&self.list[subdomain].witness);
        domain.with(solver, term, work)
    }

    /// Where a suite needs more tests. The pairs chosen for a wide decision are excused if the
    /// suite has its own independence pairs for all the same conditions.
    pub fn gaps(&self, spec: &Spec, metric: Metric, tests: &[Vec<Value>]) -> Vec<Gap> {
        let (program, list) = (&spec.versions[self.version].program, &self.situations.list);
        let (mut is_reached, mut has_test) =
            (vec![false; list.len()], vec![false; self.list.len()]);
        let (mut run, mut tally) = (self.recorder(), Tally::new(program, metric).of_first(1));
        let has_halves = list.iter().any(Situation::is_chosen_half);
        for (row, inputs) in tests.iter().enumerate() {
            let landing = self.run_recorded(spec, inputs, &mut run);
            landing.subdomains().for_each(|subdomain| has_test[subdomain] = true);
            if has_halves {
                self.situations.visit(program, &run, |situation| is_reached[situation] = true);
                tally.add(program, row, &run);
            }
        }
        let mut is_excused = vec![false; list.len()];
        let numbered: Vec<_> = list.iter().enumerate().filter(|it| it.1.is_chosen_half()).collect();
        for halves in numbered.chunk_by(|a, b| a.1.decision == b.1.decision) {
            if has_own_pairs(&tally, halves.iter().map(|(_, half)| *half)) {
                halves.iter().for_each(|&(at, _)| is_excused[at] = true);
            }
        }
        let is_wanted = |it: &Subdomain| {
            it.situations.is_empty() || it.situations.iter().any(|&at| !is_excused[at])
        };
        let gap = |subdomain, term, holding: &Subdomain| Gap {
            subdomain,
            term,
            witness: holding.witness.clone(),
        };
        let unreached =
            self.list.iter().enumerate().filter(|&(at, it)| !has_test[at] && is_wanted(it));
        let mut gaps: Vec<Gap> = unreached.map(|(at, it)| gap(Some(at), it.term, it)).collect();
        // A situation that was dropped because it contains an excused one now needs its own test.
        for (at, holds) in self.holds.iter().enumerate().filter(|_| has_halves) {
            let held = holds.map(|(subdomain, _)| &self.list[subdomain as usize]);
            let held = held.filter(|held| !is_wanted(held) && !is_reached[at] && !is_excused[at]);
            gaps.extend(held.map(|held| gap(None, list[at].term, held)));
        }
        gaps
    }
}

/// Whether the suite has an independence pair for each condition that the chosen halves cover.
fn has_own_pairs<'a>(tally: &Tally, halves: impl Iterator<Item = &'a Situation>) -> bool {
    let mut shown = rustc_hash::FxHashMap::<(DecisionId, usize), [bool; 2]>::default();
    for half in halves {
        let Way::Vector(vector) = &half.way else { continue };
        for &at in &vector.unmasked {
            shown.entry((half.decision, at)).or_default()
                [usize::from(vector.shows(at) == Some(true))] = true;
        }
    }
    shown.into_iter().filter(|(_, sides)| *sides == [true; 2]).all(|((decision, at), _)| {
        tally.meets(&Goal { id: String::new(), decision, aim: Aim::Independence(at) })
    })
}

/// The minimal situations in order, with equal ones merged; and a subdomain inside each situation.
fn smallest(
    search: &WitnessSearch,
    situations: &Situations,
    sorting: &InclusionAnalysis,
) -> (Vec<Subdomain>, Vec<Option<(u32, bool)>>) {
    let root = |mut at: usize| {
        let mut is_equal = true;
        loop {
            match sorting.standings[at] {
                Inclusion::Minimal => return Some((at, is_equal)),
                Inclusion::Equals(other) => at = other,
                Inclusion::Holds(other) => (at, is_equal) = (other, false),
                Inclusion::Empty | Inclusion::Undecided => return None,
            }
        }
    };
    let roots: Vec<Option<(usize, bool)>> = (0..situations.list.len()).map(root).collect();
    let mut groups = indexmap::IndexMap::<usize, Vec<usize>>::new();
    for (at, root) in roots.iter().enumerate() {
        if let Some((root, true)) = *root {
            groups.entry(root).or_default().push(at);
        }
    }
    groups.sort_by_cached_key(|_, equal| situations.place(search, equal[0]));
    let number = |(root, is_equal)| Some((groups.get_index_of(&root)? as u32, is_equal));
    let holds = roots.into_iter().map(|root| root.and_then(number)).collect();
    let list = groups.into_iter().filter_map(|(root, equal)| {
        let term = situations.list[equal[0]].term;
        Some(Subdomain { term, witness: sorting.witness(root)?, situations: equal })
    });
    (list.collect(), holds)
}

impl Partition for Subdomains {
    fn version(&self) -> usize {
        self.version
    }

    fn count(&self) -> usize {
        self.list.len()
    }

    fn is_complete(&self) -> bool {
        self.is_complete
    }

    fn overlaps(&self, prover: &mut Prover) -> Verdict {
        if self.is_known_to_overlap {
            return Verdict::Yes;
        }
        let (terms, mut once, mut twice) = (prover.terms(), Term::FALSE, Term::FALSE);
        for subdomain in self.list.iter().filter(|subdomain| !subdomain.situations.is_empty()) {
            let again = terms.and(once, subdomain.term);
            (once, twice) = (terms.or(once, subdomain.term), terms.or(twice, again));
        }
        let twice = terms.and(self.fault_free, twice);
        match prover.best_effort(|prover| prover.domain().witness_of(&mut prover.solver, twice)) {
            Ok(inputs) if self.run(prover.spec, &inputs).subdomains.len() > 1 => Verdict::Yes,
            found => found.err().unwrap_or(Verdict::Unknown),
        }
    }

    fn term(&self, prover: &mut Prover, subdomain: Option<usize>) -> Term {
        match subdomain {
            Some(subdomain) => prover.terms().and(self.fault_free, self.list[subdomain].term),
            None => prover.terms().not(self.fault_free),
        }
    }

    fn name(&self, prover: &mut Prover, subdomain: usize) -> String {
        let Some(&first) = self.list[subdomain].situations.first() else {
            return if self.list.len() == 1 { "any input" } else { "in no other subdomain" }.into();
        };
        let (spec, situation) = (prover.spec, &self.situations.list[first]);
        let decision = &spec.versions[self.version].program.decisions[situation.decision];
        let span = match situation.way {
            Way::Value(at, _) | Way::Unmasked(at, _) => decision.conditions[at].span,
            Way::Outcome(_) | Way::Vector(_) => decision.span,
        };
        format!("{}, {}", spec.sources.cite(span), situation.text(decision))
    }

    fn condition(&self, prover: &mut Prover, subdomain: Option<usize>) -> String {
        let (mut term, mut domain) = (self.term(prover, subdomain), prover.domain());
        if let Some(own) = subdomain.map(|subdomain| &self.list[subdomain]) {
            domain.move_to(&own.witness);
            // Mention faults only if they may exclude some of the subdomain's inputs.
            let faulting = prover.terms().without(own.term, self.fault_free);
            if prover.solver.best_effort(|solver| domain.allows(solver, faulting)) == Verdict::No {
                term = own.term;
            }
        }
        let facts = path_facts(prover.terms(), term);
        let term = prover.terms().all(facts);
        describe(&mut prover.solver, &mut domain, term)
    }

    fn examples(&self, prover: &mut Prover) -> Result<Vec<Vec<Value>>> {
        progress::begin("choosing examples", Some(self.list.len()));
        let (mut domain, mut examples) = (prover.domain(), Vec::new());
        for subdomain in 0..self.list.len() {
            progress::advance(1);
            let found = self.within(&mut prover.solver, &mut domain, subdomain, |it, solver| {
                it.example(solver)
            });
            examples.push(found.map_err(|_| prover.lost())?);
        }
        let fault = self.term(prover, None);
        examples.extend(prover.domain().find(&mut prover.solver, fault));
        self.confirm_examples(prover, &examples)?;
        Ok(examples)
    }

    fn cells(&self, prover: &mut Prover, cells: &mut Cells) -> Result<Vec<CellSet>> {
        progress::begin("finding cells", None);
        let (mut domain, fault) = (prover.domain(), self.term(prover, None));
        let mut set_of = |region: &mut Region, solver: &mut Solver| {
            let factors = cells.factors(solver, region);
            cells.set_of(&factors)
        };
        let mut sets = Vec::new();
        for subdomain in 0..self.list.len() {
            let set = self.within(&mut prover.solver, &mut domain, subdomain, &mut set_of);
            sets.push(set.map_err(|_| prover.lost())?);
        }
        sets.push(domain.with(&mut prover.solver, fault, set_of).unwrap_or(CellSet::NONE));
        Ok(sets)
    }

    fn recorder(&self) -> Recorder {
        self.situations.recorder()
    }

    fn locate(&self, spec: &Spec, run: &Recorder) -> Places {
        let mut places = Places::new();
        self.situations.visit(&spec.versions[self.version].program, run, |situation| {
            places.extend(self.holds[situation].filter(|it| it.1).map(|(subdomain, _)| subdomain));
        });
        places.sort_unstable();
        places.dedup();
        places.extend(self.rest().filter(|_| places.is_empty()).map(|rest| rest as u32));
        places
    }

    fn run_cache(&self) -> &RunCache {
        &self.run_cache
    }
}
