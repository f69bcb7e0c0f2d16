//! The conditions under which operations fault. They must agree with [`Op::fault`].

use super::facts::Sort;
use super::{Axis, Term, Terms};
use crate::calendar::DAYS;
use crate::language::model::{Fault, FloatType, IntType, Op, Value};

/// A result wider than this many bits keeps its `Fit`, which resets its bounds to the type's.
/// Otherwise the bounds of a sum in a loop would keep growing.
const MAX_WIDTH: u32 = 96;

impl Terms {
    /// The operation's possible faults with their conditions, in the evaluator's order.
    pub(super) fn faults_of(&mut self, op: Op, args: &[Term]) -> Vec<(Term, Fault)> {
        match (op, args) {
            (Op::Div, &[_, divisor]) if matches!(self.facts(divisor).sort, Sort::Float(_)) => {
                Vec::new()
            }
            (Op::Div | Op::Quot | Op::Rem, &[_, divisor]) => {
                vec![(self.equals(divisor, 0), Fault::DivisionByZero)]
            }
            (Op::SignedRem(int), &[a, b]) => {
                let (least, minus_one) = (self.equals(a, int.min()), self.equals(b, -1));
                vec![
                    (self.equals(b, 0), Fault::DivisionByZero),
                    (self.and(least, minus_one), Fault::Overflow),
                ]
            }
            (Op::Fit(int), &[a]) => {
                let fits = match self.truncated_float(a) {
                    Some(float) => self.float_fits(float, int),
                    None => self.is_between(a, int.min(), int.max()),
                };
                vec![(self.not(fits), Fault::Overflow)]
            }
            (Op::Shl(int) | Op::Shr(int), &[_, amount]) => {
                let fits = self.is_between(amount, 0, i128::from(int.bits) - 1);
                vec![(self.not(fits), Fault::ShiftOutOfRange)]
            }
            (Op::Exact, &[float]) => {
                let finite = self.is_finite(float);
                vec![(self.not(finite), Fault::NotFinite)]
            }
            (Op::Index | Op::Store, &[array, position, ..]) => {
                let length = self.args_of(array, Op::Array).map_or(0, <[Term]>::len);
                let fits = self.is_between(position, 0, length as i128 - 1);
                vec![(self.not(fits), Fault::IndexOutOfRange)]
            }
            (Op::Unwrap, &[optional]) => {
                let is_given = self.field(optional, 0);
                vec![(self.not(is_given), Fault::NoValue)]
            }
            (Op::Item, &[list, position]) => {
                let (zero, length) = (self.number(0), self.field(list, 0));
                let outside = [
                    self.apply(Op::Lt, &[position, zero]),
                    self.apply(Op::Le, &[length, position]),
                ];
                vec![(self.any(outside), Fault::IndexOutOfRange)]
            }
            (Op::Date, &[year, month, day]) => {
                let exists = self.is_date([year, month, day]);
                vec![(self.not(exists), Fault::NoSuchDate)]
            }
            (Op::FitDate, &[days]) => {
                let fits = self.is_between(days, (*DAYS.start()).into(), (*DAYS.end()).into());
                vec![(self.not(fits), Fault::NoSuchDate)]
            }
            _ => Vec::new(),
        }
    }

    fn field(&mut self, record: Term, at: usize) -> Term {
        let position = self.number(at);
        self.apply(Op::Index, &[record, position])
    }

    /// The operation's value, assuming that it does not fault. `Fit` is then the identity, so it is
    /// dropped unless its bounds are needed to keep bit-vectors narrow.
    pub(super) fn apply_unfaulted(&mut self, op: Op, args: &[Term]) -> Term {
        if let (Op::Fit(_), &[a]) = (op, args) {
            let facts = self.facts(a);
            let plain = !facts.features.nonlinear && !facts.features.bitwise;
            if plain && facts.width().is_some_and(|width| width <= MAX_WIDTH) {
                return a;
            }
        }
        match (op, args) {
            (Op::Unwrap, &[optional]) => self.field(optional, 1),
            (Op::Item, &[list, position]) => {
                let items = self.field(list, 1);
                self.apply(Op::Index, &[items, position])
            }
            (Op::Date, &[year, month, day]) => self.date([year, month, day]),
            (Op::FitDate, &[days]) => days,
            (Op::Calendar(factors), &[date]) => self.calendar(date, factors),
            _ => self.apply(op, args),
        }
    }

    /// The float `x`, if the term is `Trunc(Exact(x))`.
    pub fn truncated_float(&self, term: Term) -> Option<Term> {
        Some(self.args_of(self.args_of(term, Op::Trunc)?[0], Op::Exact)?[0])
    }

    /// The condition that the float, truncated toward zero, fits in `int`.
    pub fn float_fits(&mut self, float: Term, int: IntType) -> Term {
        let axis = Axis::Floats(self.float_type(float));
        let fitting = axis.from(&(int.min() - 1).into(), false);
        let fitting = fitting.intersection(&axis.from(&(int.max() + 1).into(), true).complement());
        let (low, high) = fitting.intervals().next().unwrap_or_default();
        let [Some((least, _)), Some((most, _))] = axis.ends(low, high) else { return Term::FALSE };
        self.is_from_to(float, least, most)
    }

    pub(super) fn is_finite(&mut self, float: Term) -> Term {
        match self.float_type(float) {
            FloatType::F32 => self.is_from_to(float, Value::F32(f32::MIN), Value::F32(f32::MAX)),
            FloatType::F64 => self.is_from_to(float, Value::F64(f64::MIN), Value::F64(f64::MAX)),
        }
    }

    fn float_type(&self, float: Term) -> FloatType {
        if let Sort::Float(ty) = self.facts(float).sort { ty } else { FloatType::F64 }
    }

    fn is_from_to(&mut self, term: Term, least: Value, most: Value) -> Term {
        let (least, most) = (self.constant(least), self.constant(most));
        let (above, below) =
            (self.apply(Op::Le, &[least, term]), self.apply(Op::Le, &[term, most]));
        self.and(above, below)
    }

    pub(super) fn is_between(&mut self, term: Term, least: i128, most: i128) -> Term {
        if self.facts(term).is_within(least, most) {
            return Term::TRUE;
        }
        self.is_from_to(term, Value::whole(least), Value::whole(most))
    }

    fn equals(&mut self, term: Term, whole: i128) -> Term {
        let facts = self.facts(term);
        if facts.is_within(whole + 1, i128::MAX) || facts.is_within(i128::MIN, whole - 1) {
            return Term::FALSE;
        }
        let whole = self.number(whole);
        self.apply(Op::Eq, &[term, whole])
    }
}
