//! A region's *ties*, indexed by the variables that they read. A tie is a condition that is kept as
//! a formula, rather than folded into one variable's set of values.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analysis::symbolic::{Cut, Term, Terms, ValueSet, Var};
use crate::language::model::Number;

/// How many of a variable's latest ties are searched for comparisons of the same terms.
const MAX_RIVALS: usize = 16;

/// Ties that each exclude one interval of a variable, as the arms of a long `match` do. Maps the
/// interval's start to its end and the tie. The intervals are disjoint, so a value can violate at
/// most one.
type Holes = BTreeMap<Cut, (Cut, Term)>;

#[derive(Clone)]
pub(super) struct Constraints {
    /// For each variable, its ties other than those in `holes`.
    lists: Vec<Vec<Term>>,
    holes: FxHashMap<Var, Holes>,
}

impl Constraints {
    pub fn new(variables: usize) -> Self {
        Self { lists: vec![Vec::new(); variables], holes: FxHashMap::default() }
    }

    pub fn extend_to(&mut self, variables: usize) {
        self.lists.resize(variables, Vec::new());
    }

    pub fn of(&self, var: Var) -> impl Iterator<Item = Term> {
        let holes = self.holes.get(&var).into_iter().flat_map(Holes::values);
        self.lists[var].iter().copied().chain(holes.map(|&(_, term)| term))
    }

    /// The ties to check again when the variable moves to this position.
    pub fn doubtful(&self, var: Var, position: Number) -> impl Iterator<Item = Term> {
        let nearest = |holes: &Holes| Some(holes.range(..=Cut::below(position)).next_back()?.1.1);
        self.lists[var].iter().copied().chain(self.holes.get(&var).and_then(nearest))
    }

    pub fn attach(&mut self, terms: &mut Terms, term: Term) {
        if let Some((var, start, end)) = as_hole(terms, term) {
            let holes = self.holes.entry(var).or_default();
            if holes.range(..&end).next_back().is_none_or(|(_, (before, _))| *before <= start) {
                holes.insert(start, (end, term));
                return;
            }
        }
        terms.support(term).iter().for_each(|&var| self.lists[var].push(term));
    }

    pub fn detach(&mut self, terms: &mut Terms, term: Term) {
        if let Some((var, start, _)) = as_hole(terms, term)
            && let Some(holes) = self.holes.get_mut(&var)
            && holes.get(&start).is_some_and(|&(_, own)| own == term)
        {
            holes.remove(&start);
            return;
        }
        for &var in terms.support(term).iter() {
            if let Some(at) = self.lists[var].iter().rposition(|&tie| tie == term) {
                self.lists[var].remove(at);
            }
        }
    }

    /// Reads a comparison as a difference constraint. Returns the differences that it allows, and
    /// the latest ties on the same two terms, each with the differences that it allows.
    pub fn rivals(
        &self,
        terms: &mut Terms,
        term: Term,
    ) -> Option<(ValueSet, Vec<(Term, ValueSet)>)> {
        terms.as_set(term).is_none().then_some(())?;
        let own = terms.as_difference(term)?;
        let latest = self.lists[*terms.support(term).first()?].iter().rev().take(MAX_RIVALS);
        let rivals = latest.filter_map(|&tie| {
            terms
                .as_difference(tie)
                .filter(|gap| gap.between == own.between)
                .map(|gap| (tie, gap.set))
        });
        let rivals = rivals.collect();
        Some((own.set, rivals))
    }
}

fn as_hole(terms: &mut Terms, term: Term) -> Option<(Var, Cut, Cut)> {
    let (var, allowed) = terms.as_set(term).filter(|(_, set)| set.cut_count() == 2)?;
    let taken_out = allowed.complement();
    let (start, end) = taken_out.intervals().next()?;
    Some((var, start?.clone(), end?.clone()))
}
