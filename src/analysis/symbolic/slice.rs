//! Solves a condition for one variable, giving the set of values that satisfy it. Most conditions
//! reduce to such a set, and then need no solver.

use rustc_hash::FxHashMap;

use super::facts::{Reads, Sort};
use super::shape::Shape;
use super::{Axis, Node, Term, Terms, ValueSet, Var};
use crate::language::model::{Number, Op, Value};

/// The most interval ends that a set may have. Without a limit, a long chain of tests would build
/// an ever larger set at each link.
pub(crate) const MAX_CUTS: usize = 64;
/// A variable with at most this many values may be solved for by trying each.
const MAX_TRIED: usize = 32;

impl Terms {
    /// A Boolean term as `var in set`, if it reads one variable and can be solved for it.
    pub fn as_set(&mut self, term: Term) -> Option<(Var, ValueSet)> {
        let Reads::One(var) = self.facts(term).reads else { return None };
        if self.sets.len() <= term.index() {
            self.sets.resize(term.index() + 1, None);
        }
        if self.sets[term.index()].is_none() {
            self.sets[term.index()] = Some(self.slice(term, var, &[]));
        }
        Some((var, self.sets[term.index()].clone()??))
    }

    /// The values of `var` that make a Boolean term true while the others keep `values`.
    pub fn slice(&mut self, term: Term, var: Var, values: &[Value]) -> Option<ValueSet> {
        UnivariateSolver { terms: self, var, values, shapes: FxHashMap::default() }
            .shape(term)
            .set()
    }

    /// Solves a term that reads only `var` by trying each value. `None` if there are over `most`.
    pub fn set_by_trial(&self, term: Term, var: Var, most: usize) -> Option<ValueSet> {
        let variable = &self.variables[var];
        let members = variable.axis.members(&variable.span, most)?;
        let mut values = vec![Value::Bool(false); var + 1];
        let mut set = ValueSet::all_or_none(false);
        for member in members {
            values[var] = member;
            if self.holds(term, &values) {
                set = set.union(&variable.axis.only(&values[var]));
            }
        }
        Some(set)
    }

    /// The formula `var in set`, without the bounds that the variable's type and range imply.
    pub fn within(&mut self, var: Var, set: &ValueSet) -> Term {
        let (axis, span) = (self.variables[var].axis.clone(), self.variables[var].span.clone());
        if let Some(truth) = span.lies_in(set) {
            return Term::of(truth);
        }
        let (subject, set) = (self.var(var), set.intersection(&span));
        if axis == Axis::Bool {
            return self.is(subject, set.contains(&Number::ONE));
        }
        if let Axis::Words(words) = &axis {
            let inside = axis.members(&set, words.len()).unwrap_or_default();
            let tests = inside.into_iter().map(|word| {
                let word = self.constant(word);
                self.apply(Op::Eq, &[subject, word])
            });
            let tests: Vec<Term> = tests.collect();
            return self.any(tests);
        }
        let (least, most) = span.intervals().next().unwrap_or_default();
        let mut any = Term::FALSE;
        for (low, high) in set.intervals() {
            let ends = axis.ends(low, high);
            let mut all = Term::TRUE;
            for (end, is_low) in ends.iter().zip([true, false]) {
                let implied = if is_low { low == least } else { high == most };
                if let Some((value, included)) = end.clone().filter(|_| !implied) {
                    let bound = self.bound(subject, value, included, is_low);
                    all = self.and(all, bound);
                }
            }
            any = self.or(any, all);
        }
        any
    }

    fn bound(&mut self, subject: Term, value: Value, included: bool, is_low: bool) -> Term {
        // A comparison cannot tell the two zeros apart, though their ranks differ.
        let parts_zeros =
            value.float().is_some_and(|at| at == 0.0 && at.is_sign_positive() == is_low);
        let bound = self.constant(value);
        let args = if is_low { [bound, subject] } else { [subject, bound] };
        let beyond = self.apply(if included && !parts_zeros { Op::Le } else { Op::Lt }, &args);
        let at = if parts_zeros { self.apply(Op::Identical, &args) } else { Term::FALSE };
        self.or(beyond, at)
    }
}

struct UnivariateSolver<'a> {
    terms: &'a mut Terms,
    var: Var,
    values: &'a [Value],
    /// The cache for terms that read other variables, whose shapes depend on `values`. Terms that
    /// read only `var` are cached permanently in `terms`.
    shapes: FxHashMap<Term, Shape>,
}

impl UnivariateSolver<'_> {
    /// The shape of `op(args)`. Short-circuits `Select` and `And`, to skip irrelevant operands.
    fn applied(&mut self, op: Op, args: &[Term]) -> Option<Shape> {
        match (op, args) {
            (Op::Select, &[test, then, otherwise]) => match self.shape(test) {
                Shape::Fixed(test) => {
                    return Some(self.shape(if test.is_true() { then } else { otherwise }));
                }
                Shape::Unknown => return None,
                _ => {}
            },
            (Op::And, &[_, later])
                if matches!(self.shape(later), Shape::Fixed(Value::Bool(false))) =>
            {
                return Some(Shape::Fixed(Value::Bool(false)));
            }
            _ => {}
        }
        let args: Vec<Shape> = args.iter().map(|&arg| self.shape(arg)).collect();
        self.terms.variables[self.var].combine(op, args)
    }

    fn shape(&mut self, term: Term) -> Shape {
        let lasting = self.terms.facts(term).reads == Reads::One(self.var);
        let kept = if lasting { &self.terms.shapes } else { &self.shapes };
        if let Some(shape) = kept.get(&term) {
            return shape.clone();
        }
        let shape = match self.terms.node(term).clone() {
            Node::Const(value) => return Shape::Fixed(value),
            Node::Var(var) if var != self.var => return Shape::Fixed(self.values[var].clone()),
            Node::Var(_) => Some(self.terms.variables[self.var].own_shape()),
            Node::App(op, args) => crate::deep(|| self.applied(op, &args)),
        };
        let shape = match shape {
            Some(Shape::Set(set)) if set.cut_count() > MAX_CUTS => None,
            None if lasting && self.terms.facts(term).sort == Sort::Bool => {
                self.terms.set_by_trial(term, self.var, MAX_TRIED).map(Shape::Set)
            }
            shape => shape,
        };
        let kept = if lasting { &mut self.terms.shapes } else { &mut self.shapes };
        kept.entry(term).or_insert(shape.unwrap_or(Shape::Unknown)).clone()
    }
}
