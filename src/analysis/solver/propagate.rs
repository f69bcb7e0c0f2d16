//! Unit propagation: finds the subterms whose values the constraints force, and narrows the
//! variables' sets to match. This finds most contradictions without Z3.

use rustc_hash::FxHashMap;

use super::Component;
use crate::analysis::symbolic::{MAX_CUTS, Node, Term, Terms};
use crate::language::model::Op;

const MAX_ROUNDS: usize = 6;

/// The component with narrower sets and the same solutions, or `None` if it has none.
pub(super) fn propagate(terms: &mut Terms, component: &Component) -> Option<Component> {
    let (forced, known) = (FxHashMap::default(), FxHashMap::default());
    let mut state =
        Propagation { terms, narrowed: component.clone(), forced, known, learnt: false };
    for _ in 0..MAX_ROUNDS {
        state.known.clear();
        state.forced.values_mut().for_each(|(_, is_done)| *is_done = false);
        component.constraints.iter().try_for_each(|&term| state.force(term, true))?;
        if !std::mem::take(&mut state.learnt) {
            break;
        }
    }
    Some(state.narrowed)
}

struct Propagation<'a> {
    terms: &'a mut Terms,
    narrowed: Component,
    /// The value that a term must have, and whether this round has propagated it to the operands.
    forced: FxHashMap<Term, (bool, bool)>,
    /// This round's cache of `value`. A `None` may be stale, which only delays a deduction.
    known: FxHashMap<Term, Option<bool>>,
    learnt: bool,
}

impl Propagation<'_> {
    fn value(&mut self, term: Term) -> Option<bool> {
        if let Some((var, set)) = self.terms.as_set(term) {
            return self.narrowed.set_of(var).lies_in(&set);
        }
        if let Some(value) = term.truth().or_else(|| Some(self.forced.get(&term)?.0)) {
            return Some(value);
        }
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        let value = crate::deep(|| match self.parts(term)? {
            (Op::Not, [a, ..]) => self.value(a).map(|value| !value),
            (Op::And, [a, b, _]) => match self.value(b) {
                Some(false) => Some(false),
                second => self.value(a).filter(|&first| !first || second.is_some()),
            },
            (_, [test, a, b]) => match self.value(test) {
                Some(value) => self.value(if value { a } else { b }),
                None => self.value(a).filter(|&value| self.value(b) == Some(value)),
            },
        });
        *self.known.entry(term).insert_entry(value).get()
    }

    /// Requires the term to have this value, and propagates that. `None` on a contradiction.
    fn force(&mut self, term: Term, value: bool) -> Option<()> {
        if let Some((var, set)) = self.terms.as_set(term) {
            let own = self.narrowed.set_of_mut(var);
            if let Some(settled) = own.lies_in(&set) {
                return (settled == value).then_some(());
            }
            if own.cut_count() < MAX_CUTS {
                *own = own.intersection(&if value { set } else { set.complement() });
                self.learnt = true;
            }
            return Some(());
        }
        match self.forced.insert(term, (value, true)) {
            Some((before, _)) if before != value => return None,
            Some((_, true)) => return Some(()),
            before => self.learnt |= before.is_none(),
        }
        crate::deep(|| match self.parts(term) {
            Some((Op::Not, [a, ..])) => self.force(a, !value),
            Some((Op::And, [a, b, _])) if value => {
                self.force(b, true).and_then(|()| self.force(a, true))
            }
            Some((Op::And, [a, b, _])) if self.value(b) == Some(true) => self.force(a, false),
            Some((Op::And, [a, b, _])) if self.value(a) == Some(true) => self.force(b, false),
            Some((Op::Select, [test, a, b])) => match self.value(test) {
                Some(chosen) => self.force(if chosen { a } else { b }, value),
                None if self.value(a) == Some(!value) => self.force(test, false),
                None if self.value(b) == Some(!value) => self.force(test, true),
                None => Some(()),
            },
            _ => Some(()),
        })
    }

    /// The operands of a Boolean connective, padded to three by repeating the last.
    fn parts(&self, term: Term) -> Option<(Op, [Term; 3])> {
        let Node::App(op @ (Op::Not | Op::And | Op::Select), args) = self.terms.node(term) else {
            return None;
        };
        Some((*op, [0, 1, 2].map(|at| args[at.min(args.len() - 1)])))
    }
}
