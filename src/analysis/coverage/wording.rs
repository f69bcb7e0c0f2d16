//! Takes a path condition apart into facts, and says each in the spec's own words.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::WitnessSearch;
use crate::analysis::symbolic::{Term, Terms};
use crate::diagnostic::{Sources, Span};

pub(super) struct Wording<'s> {
    sources: &'s Sources,
    /// Each Boolean term's text, its place, and the term's value when the text is true.
    texts: FxHashMap<Term, (&'s str, Span, bool)>,
}

impl<'s> WitnessSearch<'_, 's> {
    /// The source text of the terms at the sites before this one. A term's last occurrence wins.
    pub(super) fn wording(&self, before: usize) -> Wording<'s> {
        let (terms, sources) = (&self.prover.solver.terms, &self.prover.spec.sources);
        let mut texts = FxHashMap::default();
        for site in &self.encoding.sites[..before] {
            let decision = &self.program.decisions[site.decision];
            let conditions = decision
                .conditions
                .iter()
                .zip(&site.values)
                .map(|(condition, &value)| (&condition.text, condition.span, value));
            for (text, span, term) in
                [(&decision.text, decision.span, site.outcome)].into_iter().chain(conditions)
            {
                let (term, value) = terms.positive(term);
                texts.insert(term, (text.as_str(), span, value));
            }
        }
        Wording { sources, texts }
    }
}

/// Splits a path condition into facts, simplified by unit resolution. Passing an early exit gives
/// `!(path && test)`, which becomes `!test` since `path` is already a fact.
pub(crate) fn path_facts(terms: &mut Terms, reached: Term) -> Vec<Term> {
    let (mut facts, mut waiting) = (IndexSet::new(), terms.conjuncts(reached));
    waiting.reverse();
    while let Some(fact) = waiting.pop() {
        let (inner, is_positive) = terms.positive(fact);
        let parts = if is_positive { Vec::new() } else { terms.conjuncts(inner) };
        let open: Vec<Term> = parts.iter().copied().filter(|part| !facts.contains(part)).collect();
        if parts.iter().any(|&part| facts.contains(&terms.not(part))) {
            continue;
        }
        if open.is_empty() || open.len() == parts.len() {
            facts.insert(fact);
            continue;
        }
        let all = terms.all(open);
        let reduced = terms.not(all);
        waiting.extend(terms.conjuncts(reduced).into_iter().rev());
    }
    facts.into_iter().collect()
}

pub(super) fn say(terms: &mut Terms, wording: &Wording, fact: Term, depth: usize) -> String {
    let (term, value) = terms.positive(fact);
    if let Some(&(text, span, true_as)) = wording.texts.get(&term) {
        return format!("`{text}` is {} ({})", value == true_as, wording.sources.locate(span));
    }
    let parts = terms.conjuncts(term);
    if depth > 1 || !(2..=4).contains(&parts.len()) {
        return format!("`{}`", terms.show(fact));
    }
    let parts = parts.into_iter().map(|part| {
        let part = terms.is(part, value);
        say(terms, wording, part, depth + 1)
    });
    format!("[{}]", parts.collect::<Vec<_>>().join(if value { " and " } else { " or " }))
}
