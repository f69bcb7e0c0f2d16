//! The whole vectors of a decision that belong to a feasible unique-cause pair. Only in these does
//! S-MC/DC look at skipped conditions.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::coverage::{Formulas, Vector, WitnessSearch};
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::{Term, Terms};
use crate::language::model::{DecisionId, Flavour, Logic, Seen};

/// The most vectors to list, and the count of solver questions at which to stop.
type Most = (usize, Option<usize>);
/// Full vectors, grouped by the values of their evaluated conditions.
type Grouped = IndexMap<Vec<Seen>, Vec<Box<[Seen]>>>;

#[derive(Default)]
pub(super) struct PairVectors {
    decisions: FxHashMap<DecisionId, Grouped>,
    terms: FxHashMap<(usize, Vec<Seen>), Term>,
    pub undecided: usize,
}

impl PairVectors {
    /// The formula that the skipped conditions at a site extend `evaluated` to a vector in a
    /// feasible pair. Adds the decision's pair vectors to `known`. `None` if there are too many.
    pub fn extending(
        &mut self,
        search: &mut WitnessSearch,
        known: &mut FxHashSet<Box<[Seen]>>,
        site: usize,
        evaluated: &[Seen],
        most: Most,
    ) -> Option<Term> {
        let decision = search.encoding.sites[site].decision;
        if !self.decisions.contains_key(&decision) {
            let mut grouped = Grouped::new();
            for vector in self.list(search, decision, most)? {
                let evaluated = vector.seen.iter().map(|seen| seen.without_skipped_value());
                grouped.entry(evaluated.collect()).or_default().push(vector.seen.clone());
                known.insert(vector.seen);
            }
            grouped.values_mut().for_each(|vectors| vectors.sort());
            self.decisions.insert(decision, grouped);
        }
        let formulas = search.formulas(decision);
        let at = &formulas[search.encoding.sites_of[decision].binary_search(&site).ok()?];
        let vectors = self.decisions[&decision].get(evaluated).map_or(&[][..], Vec::as_slice);
        Some(
            *self
                .terms
                .entry((site, evaluated.to_vec()))
                .or_insert_with(|| one_of(search.terms(), at, vectors, 0)),
        )
    }

    fn list(
        &mut self,
        search: &mut WitnessSearch,
        decision: DecisionId,
        most: Most,
    ) -> Option<IndexSet<Vector>> {
        let (formulas, logic) =
            (search.formulas(decision), &search.program.decisions[decision].logic);
        let mut paired = IndexSet::new();
        let fault_free = match &mut search.fault_free {
            Ok(fault_free) => fault_free,
            Err(verdict) => {
                self.undecided += usize::from(*verdict == Verdict::Unknown);
                return Some(paired);
            }
        };
        for condition in logic.conditions() {
            let mut lister = Lister {
                logic,
                most,
                values: Vec::new(),
                found: IndexSet::new(),
                undecided: &mut self.undecided,
            };
            for at in formulas.iter() {
                let terms = &mut search.prover.solver.terms;
                let decides = at.decides(terms, condition);
                let deciding = terms.and(at.site.reached, decides);
                lister.within(fault_free, &mut search.prover.solver, at, deciding)?;
            }
            let (found, wild): (&IndexSet<Vector>, Vec<&Vector>) = (
                &lister.found,
                lister
                    .found
                    .iter()
                    .filter(|vector| vector.seen.contains(&Seen::Undefined))
                    .collect(),
            );
            let has_partner = |vector: &&Vector| {
                let pairs =
                    |other: &Vector| vector.pairs_with(other, condition, Flavour::UniqueCause);
                if vector.seen.contains(&Seen::Undefined) {
                    return found.iter().any(pairs);
                }
                let flipped: Vec<_> = vector
                    .seen
                    .iter()
                    .enumerate()
                    .map(|(at, seen)| seen.value().map(|value| value != (at == condition)))
                    .collect();
                found
                    .get(&Vector::of_values(logic, &flipped, true))
                    .into_iter()
                    .chain(wild.iter().copied())
                    .any(pairs)
            };
            paired.extend(found.iter().filter(has_partner).cloned());
            (paired.len() <= most.0).then_some(())?;
        }
        Some(paired)
    }
}

/// Lists the vectors that a region allows at one site.
struct Lister<'a> {
    logic: &'a Logic,
    most: Most,
    /// The conditions settled so far; `None` is undefined.
    values: Vec<Option<bool>>,
    found: IndexSet<Vector>,
    undecided: &'a mut usize,
}

impl Lister<'_> {
    fn within(
        &mut self,
        region: &mut Region,
        solver: &mut Solver,
        at: &Formulas,
        term: Term,
    ) -> Option<()> {
        region
            .with(solver, term, |region, solver| crate::deep(|| self.list(region, solver, at)))
            .unwrap_or_else(|verdict| {
                *self.undecided += usize::from(verdict == Verdict::Unknown);
                Some(())
            })
    }

    fn list(&mut self, region: &mut Region, solver: &mut Solver, at: &Formulas) -> Option<()> {
        let condition = self.values.len();
        if condition == at.evaluated.len() {
            self.found.insert(Vector::of_values(self.logic, &self.values, true));
            return (self.found.len() / 2 <= self.most.0
                && self.most.1.is_none_or(|most| solver.asked <= most))
            .then_some(());
        }
        for value in [Some(true), Some(false), None] {
            let term = at.is_as_seen(&mut solver.terms, condition, Seen::skipped(value));
            self.values.push(value);
            self.within(region, solver, at, term)?;
            self.values.pop();
        }
        Some(())
    }
}

/// The formula that the skipped conditions from index `from` on match one of the sorted vectors.
fn one_of(terms: &mut Terms, at: &Formulas, vectors: &[Box<[Seen]>], from: usize) -> Term {
    let Some(first) = vectors.first() else { return Term::FALSE };
    let Some(next) = (from..first.len()).find(|&next| first[next].evaluated().is_none()) else {
        return Term::TRUE;
    };
    vectors.chunk_by(|a, b| a[next] == b[next]).fold(Term::FALSE, |any, alike| {
        let here = at.is_as_seen(terms, next, alike[0][next]);
        let rest = crate::deep(|| one_of(terms, at, alike, next + 1));
        let both = terms.and(here, rest);
        terms.or(any, both)
    })
}
