//! Lower and upper bounds on an input in terms of the others, for Fourier–Motzkin elimination.

use std::cmp::Ordering;

use super::linear::Linear;
use crate::analysis::symbolic::{Axis, Node, Term, Terms, Var};
use crate::language::model::{Number, Op, Value};

#[derive(Clone)]
pub(super) enum Limit {
    Sum(Linear),
    /// An input or a constant of the same float type.
    Float(Term),
}

impl Limit {
    pub fn at(terms: &mut Terms, value: Value) -> Option<Self> {
        Some(match value.float() {
            Some(_) => Self::Float(terms.constant(value)),
            None => Self::Sum(Linear { constant: value.exact()?, ..Linear::default() }),
        })
    }

    /// Solves `a == b` for `var`. Also gives the sign of `a - b` where `var` is above the solution.
    pub fn of(terms: &Terms, var: Var, a: Term, b: Term) -> Option<(Self, Ordering)> {
        let axis = &terms.variables[var].axis;
        if !matches!(axis, Axis::Floats(_)) {
            let mut difference = Linear::difference(terms, a, b)?;
            let factor = difference.factors.remove(&var)?;
            let limit = difference.times(&(Number::NEG_ONE / &factor));
            return Some((Self::Sum(limit), factor.cmp(&Number::ZERO)));
        }
        let (other, slope) = match (terms.node(a), terms.node(b)) {
            (&Node::Var(own), &Node::Var(other)) if own == var => (other, Ordering::Greater),
            (&Node::Var(other), &Node::Var(own)) if own == var => (other, Ordering::Less),
            _ => return None,
        };
        let is_alike = other != var && terms.variables[other].axis == *axis;
        is_alike.then(|| (Self::Float(terms.var(other)), slope))
    }
}

#[derive(Clone)]
pub(super) struct Bound {
    pub limit: Limit,
    pub is_lower: bool,
    pub is_strict: bool,
}

impl Bound {
    /// Rounds a bound on an integer or decimal input to an inclusive multiple of the input's step.
    /// Only then does `lower <= upper` prove that a value lies between. `None` if it cannot.
    pub fn on_grid(&self, terms: &Terms, axis: &Axis) -> Option<Self> {
        let (Axis::Grid(step), Limit::Sum(limit)) = (axis, &self.limit) else {
            return Some(self.clone());
        };
        for (&var, factor) in &limit.factors {
            (terms.variables[var].axis.step()? * factor / step).is_int().then_some(())?;
        }
        let steps = &limit.constant / step;
        let steps = match (self.is_lower, self.is_strict) {
            (true, true) => steps.floor() + 1,
            (true, false) => steps.ceil(),
            (false, true) => steps.ceil() - 1,
            (false, false) => steps.floor(),
        };
        let limit = Limit::Sum(Linear { constant: Number::from(steps) * step, ..limit.clone() });
        Some(Self { limit, is_lower: self.is_lower, is_strict: false })
    }

    /// The condition that some value lies between this lower bound and `upper`. `None` for two
    /// strict float bounds, since `low < high` also holds for adjacent floats.
    pub fn leaves_room(&self, upper: &Self, terms: &mut Terms) -> Option<Term> {
        let may_meet = !self.is_strict && !upper.is_strict;
        match (&self.limit, &upper.limit) {
            (Limit::Sum(low), Limit::Sum(high)) => {
                Some(low.minus(high).below_zero(terms, may_meet))
            }
            (Limit::Float(low), Limit::Float(high)) if low == high => Some(Term::of(may_meet)),
            (&Limit::Float(low), &Limit::Float(high)) if !(self.is_strict && upper.is_strict) => {
                Some(terms.apply(if may_meet { Op::Le } else { Op::Lt }, &[low, high]))
            }
            _ => None,
        }
    }
}
