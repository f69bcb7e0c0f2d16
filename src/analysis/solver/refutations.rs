//! A cache of Z3's unsat cores. Packing goals into tests hits the same contradiction many times,
//! and a component that implies a known core is unsatisfiable without asking Z3.

use rustc_hash::FxHashMap;

use super::Component;
use crate::analysis::symbolic::Term;

/// The most cores kept under one constraint. The oldest are dropped, to keep lookups short.
const MAX_PER_CONSTRAINT: usize = 64;

/// Cores, indexed by their newest constraint. Each lists only the variables whose sets it needs.
#[derive(Default)]
pub(super) struct UnsatCores(FxHashMap<Term, Vec<Component>>);

impl UnsatCores {
    pub fn add(&mut self, refuted: Component) {
        if let Some(&newest) = refuted.constraints.last() {
            let known = self.0.entry(newest).or_default();
            known.truncate(MAX_PER_CONSTRAINT - 1);
            known.insert(0, refuted);
        }
    }

    /// Whether the component implies a known core: it has all the core's constraints, and its sets
    /// are subsets of the core's.
    pub fn rule_out(&self, component: &Component) -> bool {
        let has = |term: &Term| component.constraints.binary_search(term).is_ok();
        let mut known = component.constraints.iter().filter_map(|term| self.0.get(term)).flatten();
        known.any(|refuted| {
            refuted.constraints.iter().all(has)
                && refuted.vars.iter().all(|(var, set)| {
                    let own = component.vars.binary_search_by_key(var, |&(var, _)| var);
                    own.is_ok_and(|at| component.vars[at].1.lies_in(set) == Some(true))
                })
        })
    }
}
