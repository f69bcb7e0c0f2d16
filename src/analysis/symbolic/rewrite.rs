//! Substitution of terms for terms, with constant folding.

use rustc_hash::FxHashMap;

use super::{Node, Term, Terms};
use crate::language::model::Op;

/// A memoised substitution that can backtrack to a mark. A new replacement does not invalidate
/// cached results: they are less simplified, but still equal wherever the replacements hold.
#[derive(Clone, Default)]
pub(crate) struct Rewriter {
    known: FxHashMap<Term, Term>,
    trail: Vec<(Term, Option<Term>)>,
}

impl Rewriter {
    pub fn replace(&mut self, term: Term, by: Term) {
        let before = self.known.insert(term, by);
        self.trail.push((term, before));
    }

    /// Replaces a Boolean term by a constant.
    pub fn pin(&mut self, terms: &Terms, term: Term, value: bool) {
        match terms.args_of(term, Op::Not) {
            Some(&[inner]) => self.replace(inner, Term::of(!value)),
            _ if term.truth().is_none() => self.replace(term, Term::of(value)),
            _ => {}
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (term, before) in self.trail.drain(mark..).rev() {
            match before {
                Some(before) => self.known.insert(term, before),
                None => self.known.remove(&term),
            };
        }
    }

    pub fn rewrite(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let Node::App(op, args) = terms.node(term) else { return term };
        let (op, Some(&first)) = (*op, args.first()) else { return term };
        if op == Op::Not {
            let inner = self.rewrite(terms, first);
            return if inner == first { term } else { terms.not(inner) };
        }
        let mut args = args.to_vec();
        let rewritten = crate::deep(|| {
            args[0] = self.rewrite(terms, first);
            match (op, args[0].truth()) {
                (Op::And, Some(false)) => Term::FALSE,
                (Op::Select, Some(truth)) => self.rewrite(terms, args[if truth { 1 } else { 2 }]),
                _ => {
                    for arg in &mut args[1..] {
                        *arg = self.rewrite(terms, *arg);
                    }
                    terms.apply(op, &args)
                }
            }
        });
        self.replace(term, rewritten);
        rewritten
    }
}

impl Terms {
    /// The term with each variable replaced by its twin, for the second run in self-composition.
    pub fn twin(&mut self, term: Term) -> Term {
        let mut twins = std::mem::take(&mut self.twins);
        let twin = twins.rewrite(self, term);
        self.twins = twins;
        twin
    }
}
