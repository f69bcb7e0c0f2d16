//! A run's outcome and subdomains. Several stages run the same test, so long runs are cached.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::language::model::{Outcome, Value};

/// A run is cached only if it evaluates this many decisions for each value that it would store.
const EVALUATIONS_PER_VALUE: usize = 16;
const MAX_KEPT_VALUES: usize = 1 << 20;

/// Subdomain numbers, sorted.
pub(crate) type Places = SmallVec<[u32; 4]>;

#[derive(Clone)]
pub(crate) struct LocatedRun {
    pub outcome: Outcome,
    /// Empty for a fault, and for a run in a part of the domain that the solver left undecided.
    pub subdomains: Places,
}

impl LocatedRun {
    /// A `subdomain` of `None` stands for `fault`.
    pub fn lies_in(&self, subdomain: Option<usize>) -> bool {
        let is_among = |subdomain| self.subdomains.binary_search(&(subdomain as u32)).is_ok();
        subdomain.map_or(self.outcome.is_fault(), is_among)
    }

    pub fn subdomains(&self) -> impl Iterator<Item = usize> + Clone {
        self.subdomains.iter().map(|&subdomain| subdomain as usize)
    }
}

#[derive(Default)]
pub(crate) struct RunCache(RwLock<FxHashMap<Box<[Value]>, LocatedRun>>);

impl RunCache {
    pub fn get(&self, inputs: &[Value]) -> Option<LocatedRun> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(inputs).cloned()
    }

    pub fn offer(&self, inputs: &[Value], evaluations: usize, landing: &LocatedRun) {
        let values =
            inputs.len() + landing.outcome.outputs.len() + 1 + landing.subdomains.len() / 8;
        if evaluations >= EVALUATIONS_PER_VALUE * values {
            let mut kept = self.0.write().unwrap_or_else(PoisonError::into_inner);
            if kept.len() * values < MAX_KEPT_VALUES {
                kept.insert(inputs.into(), landing.clone());
            }
        }
    }
}
