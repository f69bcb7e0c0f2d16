//! An abstract domain for terms as functions of one variable: mostly piecewise linear functions and
//! sets. A shape is valid only within the variable's type and range.

use std::sync::Arc;

use super::terms::Variable;
use super::{Axis, ValueSet};
use crate::language::model::{FloatType, IntType, Number, Op, Value};

const MAX_CASES: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Fixed(Value),
    /// A number: slope times the variable, plus offset.
    Line(Number, Number),
    /// The float variable itself, perhaps widened.
    Float,
    /// The listed string variable itself.
    Word,
    /// A Boolean: true on this set.
    Set(ValueSet),
    /// A piecewise function: disjoint sets that cover the range, each with a constant or a line.
    Piecewise(Arc<[(ValueSet, Shape)]>),
    Unknown,
}

impl Shape {
    pub fn set(self) -> Option<ValueSet> {
        match self {
            Self::Fixed(Value::Bool(truth)) => Some(ValueSet::all_or_none(truth)),
            Self::Set(set) => Some(set),
            _ => None,
        }
    }

    fn line(&self) -> Option<(Number, Number)> {
        match self {
            Self::Fixed(Value::Number(offset)) => Some((Number::ZERO, offset.clone())),
            Self::Line(slope, offset) => Some((slope.clone(), offset.clone())),
            _ => None,
        }
    }
}

impl Variable {
    pub(super) fn own_shape(&self) -> Shape {
        match self.axis {
            Axis::Bool => Shape::Set(self.axis.from(&Number::ONE, true)),
            Axis::Grid(_) | Axis::Dense => Shape::Line(Number::ONE, Number::ZERO),
            Axis::Floats(_) => Shape::Float,
            Axis::Words(_) => Shape::Word,
            Axis::Text => Shape::Unknown,
        }
    }

    pub(super) fn combine(&self, op: Op, args: Vec<Shape>) -> Option<Shape> {
        let fixed = |shape: &Shape| {
            if let Shape::Fixed(value) = shape { Some(value.clone()) } else { None }
        };
        if let Some(values) = args.iter().map(fixed).collect::<Option<Vec<Value>>>() {
            return Some(Shape::Fixed(op.apply(&values)));
        }
        let has_cases = |shape: &Shape| matches!(shape, Shape::Piecewise(_));
        if let Some(at) = args.iter().position(has_cases).filter(|_| op != Op::Select) {
            return self.case_by_case(op, &args, at);
        }
        let set = |at: usize| args[at].clone().set();
        Some(match (op, &args[..]) {
            (Op::Not, _) => Shape::Set(set(0)?.complement()),
            (Op::And, [Shape::Fixed(value), other] | [other, Shape::Fixed(value)]) => {
                if value.is_true() { other.clone() } else { Shape::Fixed(value.clone()) }
            }
            (Op::And, _) => Shape::Set(set(0)?.intersection(&set(1)?)),
            (Op::Select, [Shape::Fixed(test), a, b]) => if test.is_true() { a } else { b }.clone(),
            (Op::Select, [_, a, b]) => self.either(set(0)?, a.clone(), b.clone())?,
            (Op::Eq, [Shape::Set(_), _] | [_, Shape::Set(_)]) => {
                self.either(set(0)?, Shape::Set(set(1)?), Shape::Set(set(1)?.complement()))?
            }
            (Op::Eq, [Shape::Word, Shape::Fixed(word)]) => Shape::Set(self.axis.only(word)),
            (Op::ToFloat(FloatType::F64), [Shape::Float]) => Shape::Float,
            (
                Op::Identical,
                [Shape::Float, Shape::Fixed(at)] | [Shape::Fixed(at), Shape::Float],
            ) => {
                let own = self.axis.value_at(&self.axis.position(at));
                Shape::Set(self.axis.only(Some(&own).filter(|&own| own == at)?))
            }
            (Op::Eq | Op::Lt | Op::Le, [Shape::Float, Shape::Fixed(at)]) => {
                self.solve(op, Number::ONE, -at.exact()?)
            }
            (Op::Eq | Op::Lt | Op::Le, [Shape::Fixed(at), Shape::Float]) => {
                self.solve(op, Number::NEG_ONE, at.exact()?)
            }
            (Op::Neg, [a]) => a.line().map(|(slope, offset)| Shape::Line(-slope, -offset))?,
            (Op::Abs, [a]) => {
                let (slope, offset) = a.line()?;
                let negative = self.solve(Op::Lt, slope.clone(), offset.clone()).set()?;
                self.either(negative, Shape::Line(-slope, -offset), a.clone())?
            }
            (Op::Fit(int), [a]) => {
                self.either(self.fitting(a, int)?, a.clone(), Shape::Fixed(Value::whole(0)))?
            }
            (Op::Wrap(int), [a]) => self.wrapped(a, int)?,
            (_, [a, b]) => {
                let ((p, q), (r, s)) = (a.line()?, b.line()?);
                match op {
                    Op::Add => Shape::Line(p + r, q + s),
                    Op::Sub => Shape::Line(p - r, q - s),
                    Op::Mul if p.is_zero() || r.is_zero() => Shape::Line(p * &s + r * &q, q * s),
                    Op::Div if r.is_zero() && !s.is_zero() => Shape::Line(p / &s, q / s),
                    Op::Eq | Op::Lt | Op::Le => self.solve(op, p - r, q - s),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn case_by_case(&self, op: Op, args: &[Shape], at: usize) -> Option<Shape> {
        let Shape::Piecewise(cases) = &args[at] else { return None };
        let results = cases.iter().map(|(set, shape)| {
            let mut args = args.to_vec();
            args[at] = shape.clone();
            Some((set.clone(), self.combine(op, args)?))
        });
        self.joined(results.collect::<Option<_>>()?)
    }

    fn either(&self, test: ValueSet, if_true: Shape, if_false: Shape) -> Option<Shape> {
        self.joined(vec![(test.clone(), if_true), (test.complement(), if_false)])
    }

    /// Combines cases into one shape. Their sets must be disjoint and cover the variable's range.
    fn joined(&self, cases: Vec<(ValueSet, Shape)>) -> Option<Shape> {
        let is_true = |all: ValueSet, (set, shape): &(ValueSet, Shape)| {
            Some(all.union(&set.intersection(&shape.clone().set()?)))
        };
        if let Some(set) = cases.iter().try_fold(ValueSet::all_or_none(false), is_true) {
            return Some(Shape::Set(set));
        }
        let mut flat = Vec::new();
        for (set, shape) in cases {
            match shape {
                Shape::Piecewise(inner) => flat.extend(
                    inner.iter().map(|(part, shape)| (set.intersection(part), shape.clone())),
                ),
                Shape::Fixed(_) | Shape::Line(..) => flat.push((set, shape)),
                _ => return None,
            }
        }
        flat.retain(|(set, _)| self.span.lies_in(set) != Some(false));
        match flat.len() {
            0 | 1 => Some(flat.pop()?.1),
            2..=MAX_CASES => Some(Shape::Piecewise(flat.into())),
            _ => None,
        }
    }

    /// The values of the variable for which an integer-valued line fits in `int`.
    fn fitting(&self, line: &Shape, int: IntType) -> Option<ValueSet> {
        let (slope, offset) = line.line()?;
        let below = self.solve(Op::Lt, slope.clone(), &offset - Number::from(int.min())).set()?;
        let up_to = self.solve(Op::Le, slope, offset - Number::from(int.max())).set()?;
        Some(up_to.intersection(&below.complement()))
    }

    /// The line wrapped to `int`, piecewise. `None` if it can wrap more than once in a direction.
    fn wrapped(&self, line: &Shape, int: IntType) -> Option<Shape> {
        let ((slope, offset), mut cases) = (line.line()?, Vec::new());
        let mut left = self.span.clone();
        for turns in [0i128, 1, -1] {
            let turned = Shape::Line(slope.clone(), &offset - Number::from(turns << int.bits));
            let fitting = self.fitting(&turned, int)?;
            left = left.intersection(&fitting.complement());
            cases.push((fitting, turned));
        }
        self.joined(cases).filter(|_| left.is_empty())
    }

    /// The shape of comparing `slope * x + offset` with 0. The slope may be 0.
    fn solve(&self, op: Op, slope: Number, offset: Number) -> Shape {
        if slope.is_zero() {
            return Shape::Fixed(op.apply(&[Value::Number(offset), Value::whole(0)]));
        }
        Shape::Set(self.axis.solve(op, slope, offset))
    }
}
