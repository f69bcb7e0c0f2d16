//! A set of inputs in the language's own notation.

use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::Term;

/// Longer conjunctions are cut short, keeping their ends.
const MAX_CONJUNCTS: usize = 24;

/// What a term says beyond the region, which is left as it was.
pub(super) fn describe(solver: &mut Solver, region: &mut Region, term: Term) -> String {
    let start = region.mark();
    let parts = region.with(solver, term, |region, _| region.since(start));
    let (sets, ties) = parts.unwrap_or_else(|_: Verdict| (Vec::new(), vec![term]));
    let terms = &solver.terms;
    // A region takes in the last conjunct first.
    let sets = sets.iter().rev().map(|(var, set)| terms.show_set(*var, set));
    let left_out = (ties.len() > MAX_CONJUNCTS).then(|| "…".to_owned());
    let ties = ties.iter().take(MAX_CONJUNCTS).rev().map(|&tie| terms.show(tie));
    let parts: Vec<String> = sets.chain(left_out).chain(ties).collect();
    if parts.is_empty() { "true".into() } else { parts.join(" && ") }
}
