//! A version as formulas, with calls inlined and loops unrolled.
//!
//! The formulas continue past a fault as if it had not happened, which keeps them small. So a claim
//! about a whole run must also require that [`Encoding::faults`] is false.

use super::facts::Sort;
use super::{Term, Terms};
use crate::diagnostic::Span;
use crate::language::model::{DecisionId, ExprId, Fault, FloatType, Op, Type};

#[derive(Debug)]
pub(crate) struct Encoding {
    /// In execution order.
    pub events: Vec<Event>,
    pub sites: Vec<Site>,
    /// For each decision, its sites.
    pub sites_of: Vec<Vec<usize>>,
    pub comparisons: Vec<Comparison>,
    pub faults: Term,
    /// True if the run's first fault is a loop's bound or an `unknown`. Its result is then unknown.
    pub past_bound: Term,
    /// The part of `past_bound` where an earlier release does not allow the input.
    pub outside: Term,
    pub ending: Ending,
    /// The index in `events` of the exit that ends the run.
    pub exit: Term,
}

impl Encoding {
    /// The condition that this run faults, short of a loop's bound, and that of `other` does not.
    pub fn faults_alone(&self, terms: &mut Terms, other: &Self) -> Term {
        let faults = terms.without(self.faults, self.past_bound);
        if self.faults == other.faults { Term::FALSE } else { terms.without(faults, other.faults) }
    }
}

#[derive(Debug)]
pub(crate) struct Event {
    pub reached: Term,
    /// A run that misses this event can reach no later one before this index.
    pub skip_to: usize,
    pub kind: EventKind,
}

#[derive(Debug)]
pub(crate) enum EventKind {
    Site(usize),
    /// The run ends, with this result.
    Exit(Ending),
    Fault {
        when: Term,
        fault: Fault,
        span: Span,
    },
}

/// One place in the unrolled code where a decision is evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub decision: DecisionId,
    /// The path condition under which this evaluation finishes.
    pub reached: Term,
    pub outcome: Term,
    /// How many of the following sites are inside the branch taken on a true outcome.
    pub enclosed: usize,
    /// Each condition's value, skipped or not.
    pub values: Vec<Term>,
    /// For each condition, true if evaluating it would fault or raise an error.
    pub undefined: Vec<Term>,
}

/// One evaluation of a comparison of numbers, of one bound of an `in`, or of `min`, `max` or `abs`.
#[derive(Clone, Debug)]
pub(crate) struct Comparison {
    pub expr: ExprId,
    pub span: Span,
    /// Which bound of an `in`.
    pub bound: usize,
    pub reached: Term,
    pub sides: [Term; 2],
    /// If the comparison is a whole condition: its site, and its index among the conditions.
    pub condition: Option<(usize, usize)>,
}

/// A version's result.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    /// A number: [`Ending::NOTHING`], [`Ending::VALUE`], or one for each error message.
    pub kind: Term,
    pub value: Option<Term>,
    pub outputs: Vec<Term>,
}

impl Ending {
    pub const NOTHING: usize = 0;
    pub const VALUE: usize = 1;
    pub const FIRST_ERROR: usize = 2;

    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        let outputs = self.outputs.iter().map(|&output| change(output)).collect();
        Self { kind: change(self.kind), value: self.value.map(change), outputs }
    }

    /// The condition that two fault-free runs have different results. `types` are the types of the
    /// two returned values.
    pub fn differs(&self, terms: &mut Terms, other: &Self, types: [Option<&Type>; 2]) -> Term {
        let mut same = terms.apply(Op::Eq, &[self.kind, other.kind]);
        if let (Some(a), Some(b), [Some(of_a), Some(of_b)]) = (self.value, other.value, types) {
            let equal =
                if of_a.compares_with(of_b) { same_value(terms, a, b) } else { Term::FALSE };
            let value = terms.number(Self::VALUE);
            let has_value = terms.apply(Op::Eq, &[self.kind, value]);
            let equal = terms.select(has_value, equal, Term::TRUE);
            same = terms.and(same, equal);
        }
        for equal in self.same_outputs(terms, other) {
            same = terms.and(same, equal);
        }
        terms.not(same)
    }

    /// For each output that both have, the condition that it is the same.
    pub fn same_outputs(&self, terms: &mut Terms, other: &Self) -> Vec<Term> {
        let is_absent = |term| terms.args_of(term, Op::Array).is_some();
        let pairs = self.outputs.iter().copied().zip(other.outputs.iter().copied());
        let pairs: Vec<_> = pairs.filter(|&(a, b)| !is_absent(a) && !is_absent(b)).collect();
        pairs.into_iter().map(|(a, b)| terms.identical(a, b)).collect()
    }
}

/// The symbolic form of [`crate::language::model::Value::is_same_result`].
fn same_value(terms: &mut Terms, a: Term, b: Term) -> Term {
    match [a, b].map(|side| matches!(terms.facts(side).sort, Sort::Float(_))) {
        [true, true] => {
            let wide = [a, b].map(|side| terms.apply(Op::ToFloat(FloatType::F64), &[side]));
            terms.apply(Op::Identical, &wide)
        }
        [true, false] => {
            let (finite, size) = (terms.is_finite(a), terms.apply(Op::Exact, &[a]));
            let equal = terms.apply(Op::Eq, &[size, b]);
            terms.and(finite, equal)
        }
        [false, true] => same_value(terms, b, a),
        [false, false] => {
            terms.equal_by_cancelling(a, b).unwrap_or_else(|| terms.apply(Op::Eq, &[a, b]))
        }
    }
}
