//! The contradictions that Z3 has found, each cut down to what it rests on. Packing meets the same
//! one in many a test, and then Z3 need not be asked again.

use rustc_hash::FxHashMap;

use super::Component;
use crate::analysis::symbolic::Term;

/// Older ones with the same newest constraint are forgotten, so a search stays short.
const MAX_PER_CONSTRAINT: usize = 64;

/// Each under its newest constraint. It has only the variables whose sets matter.
#[derive(Default)]
pub(super) struct Refutations(FxHashMap<Term, Vec<Component>>);

impl Refutations {
    pub fn add(&mut self, refuted: Component) {
        if let Some(&newest) = refuted.constraints.last() {
            let known = self.0.entry(newest).or_default();
            known.truncate(MAX_PER_CONSTRAINT - 1);
            known.insert(0, refuted);
        }
    }

    /// Whether the component demands all that some refuted one did.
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
