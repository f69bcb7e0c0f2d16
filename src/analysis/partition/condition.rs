//! A set of inputs in the language's own notation.

use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::Term;

/// A longer conjunction is shortened to its last conjuncts.
const MAX_CONJUNCTS: usize = 24;

/// Prints the constraints that `term` adds to the region. The region is left unchanged.
pub(super) fn describe(solver: &mut Solver, region: &mut Region, term: Term) -> String {
    let start = region.mark();
    let parts = region.with(solver, term, |region, _| region.since(start));
    let (sets, ties) = parts.unwrap_or_else(|_: Verdict| (Vec::new(), vec![term]));
    let terms = &solver.terms;
    // A region adds conjuncts last first, so reversing restores their order.
    let sets = sets.iter().rev().map(|(var, set)| terms.show_set(*var, set));
    let left_out = (ties.len() > MAX_CONJUNCTS).then(|| "…".to_owned());
    let ties = ties.iter().take(MAX_CONJUNCTS).rev().map(|&tie| terms.show(tie));
    let parts: Vec<String> = sets.chain(left_out).chain(ties).collect();
    if parts.is_empty() { "true".into() } else { parts.join(" && ") }
}
