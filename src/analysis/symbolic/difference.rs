//! Comparisons as difference constraints: `a - b` lies in a set. Comparisons of the same two terms,
//! such as successive thresholds on `x + y`, then imply or refute each other without the solver.

use super::{Axis, Node, Sort, Term, Terms, ValueSet};
use crate::language::model::{Number, Op, Value};

/// The constraint that `between[0] - between[1]` lies in `set`. `None` stands for zero.
#[derive(Clone)]
pub(crate) struct DifferenceConstraint {
    pub between: [Option<Term>; 2],
    pub set: ValueSet,
}

impl Terms {
    /// `None` unless the term is a comparison of exact numbers, or the negation of one.
    pub fn as_difference(&mut self, term: Term) -> Option<DifferenceConstraint> {
        let (comparison, value) = self.positive(term);
        let &Node::App(op @ (Op::Eq | Op::Lt | Op::Le), ref args) = self.node(comparison) else {
            return None;
        };
        let sides = [args[0], args[1]];
        if !self.differences.contains_key(&comparison) {
            self.differences.insert(comparison, self.gap(op, sides));
        }
        let DifferenceConstraint { between, set } = self.differences[&comparison].clone()?;
        Some(DifferenceConstraint { between, set: if value { set } else { set.complement() } })
    }

    fn gap(&self, op: Op, sides: [Term; 2]) -> Option<DifferenceConstraint> {
        matches!(self.facts(sides[0]).sort, Sort::Int | Sort::Real).then_some(())?;
        let [(left, added), (right, taken)] = sides.map(|side| self.offset(side));
        let is_whole = left.iter().chain(&right).all(|&side| self.facts(side).sort == Sort::Int);
        let axis = if is_whole { Axis::Grid(Number::ONE) } else { Axis::Dense };
        let (between, slope) = if left > right {
            ([left, right], Number::ONE)
        } else {
            ([right, left], Number::NEG_ONE)
        };
        Some(DifferenceConstraint { between, set: axis.solve(op, slope, added - taken) })
    }

    /// Splits a numeric term into a base term and a constant offset.
    fn offset(&self, term: Term) -> (Option<Term>, Number) {
        let number = |term| self.value(term).and_then(Value::exact);
        let split = match self.node(term) {
            Node::Const(_) => number(term).map(|all| (None, all)),
            Node::App(Op::Add, args) => {
                (0..2).find_map(|at| number(args[at]).map(|added| (Some(args[1 - at]), added)))
            }
            Node::App(Op::Sub, args) => number(args[1]).map(|taken| (Some(args[0]), -taken)),
            _ => None,
        };
        split.unwrap_or((Some(term), Number::ZERO))
    }
}
