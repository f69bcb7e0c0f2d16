//! Linear expressions over integer, decimal and real inputs.

use std::collections::BTreeMap;

use dashu_base::Abs;

use crate::analysis::symbolic::{Axis, Node, Term, Terms, Var};
use crate::language::model::{Number, Op, Value};

/// How many subterms are visited before a term is rejected as too large.
const MAX_PARTS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Linear {
    /// The nonzero coefficients.
    pub factors: BTreeMap<Var, Number>,
    pub constant: Number,
}

impl Linear {
    /// `a - b`, or `None` if that is not linear.
    pub fn difference(terms: &Terms, a: Term, b: Term) -> Option<Self> {
        let mut sum = Self::default();
        let mut waiting = vec![(a, Number::ONE), (b, Number::NEG_ONE)];
        let constant =
            |term| terms.value(term).filter(|value| matches!(value, Value::Number(_)))?.exact();
        for _ in 0..MAX_PARTS {
            let Some((term, factor)) = waiting.pop() else { return Some(sum) };
            match terms.node(term) {
                Node::Const(_) => sum.constant += constant(term)? * factor,
                Node::Var(var)
                    if matches!(terms.variables[*var].axis, Axis::Grid(_) | Axis::Dense) =>
                {
                    sum.add_multiple(*var, factor)
                }
                Node::App(Op::Add, args) => {
                    waiting.extend([(args[0], factor.clone()), (args[1], factor)])
                }
                Node::App(Op::Sub, args) => {
                    waiting.extend([(args[0], factor.clone()), (args[1], -factor)])
                }
                Node::App(Op::Neg, args) => waiting.push((args[0], -factor)),
                Node::App(Op::Mul, args) => {
                    let at = usize::from(constant(args[0]).is_none());
                    waiting.push((args[1 - at], constant(args[at])? * factor));
                }
                Node::App(Op::Div, args) => {
                    waiting.push((args[0], factor / constant(args[1]).filter(|by| !by.is_zero())?))
                }
                _ => return None,
            }
        }
        None
    }

    fn add_multiple(&mut self, var: Var, factor: Number) {
        let sum = self.factors.remove(&var).unwrap_or_default() + factor;
        self.factors.extend((!sum.is_zero()).then_some((var, sum)));
    }

    pub fn times(&self, by: &Number) -> Self {
        let factors = self.factors.iter().map(|(&var, factor)| (var, factor * by)).collect();
        Self { factors, constant: &self.constant * by }
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut difference = Self { constant: &self.constant - &other.constant, ..self.clone() };
        other.factors.iter().for_each(|(&var, factor)| difference.add_multiple(var, -factor));
        difference
    }

    /// The condition `self < 0`, or `self <= 0` if `or_at`. It is normalised, so that positive
    /// multiples of one expression give the same term.
    pub fn below_zero(&self, terms: &mut Terms, or_at: bool) -> Term {
        let first = self.factors.values().next().cloned().unwrap_or(Number::ONE);
        let scaled = self.times(&(Number::ONE / first.abs()));
        let mut sum = terms.number(0);
        for (var, factor) in scaled.factors {
            let factor = terms.number(factor);
            let multiple = terms.apply(Op::Mul, &[terms.var(var), factor]);
            sum = terms.apply(Op::Add, &[sum, multiple]);
        }
        let bound = terms.number(-scaled.constant);
        terms.apply(if or_at { Op::Le } else { Op::Lt }, &[sum, bound])
    }
}
