//! Smart constructors for terms. They fold constants, and lower operations to the smaller set that
//! the solver handles.
//!
//! A *table* is a tree of `Select`s whose leaves, its *entries*, are all constants.

use super::facts::Sort;
use super::{Node, Term, Terms};
use crate::language::model::{Number, Op, Value, power_of_ten};

const MAX_ENTRIES: u8 = 32;

impl Terms {
    pub fn number(&mut self, number: impl Into<Number>) -> Term {
        self.constant(Value::Number(number.into()))
    }

    pub fn not(&mut self, a: Term) -> Term {
        match (a.truth(), self.args_of(a, Op::Not)) {
            (Some(truth), _) => Term::of(!truth),
            (_, Some(&[inner])) => inner,
            _ => self.app(Op::Not, &[a]),
        }
    }

    /// The formula `term == value`.
    pub fn is(&mut self, term: Term, value: bool) -> Term {
        if value { term } else { self.not(term) }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            _ if a == b => a,
            _ => self.app(Op::And, &[a, b]),
        }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        if a == Term::FALSE || b == Term::FALSE {
            return a.max(b);
        }
        let (not_a, not_b) = (self.not(a), self.not(b));
        let neither = self.and(not_a, not_b);
        self.not(neither)
    }

    /// `a` and not `b`.
    pub fn without(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::TRUE, |all, term| self.and(all, term))
    }

    /// As [`Self::all`], but as a balanced tree, so that long lists that differ in few places share
    /// most of their subterms.
    pub fn all_by_halves(&mut self, terms: &[Term]) -> Term {
        if terms.len() <= 2 {
            return self.all(terms.iter().copied());
        }
        let (early, late) = terms.split_at(terms.len() / 2);
        let (early, late) = (self.all_by_halves(early), self.all_by_halves(late));
        self.and(early, late)
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::FALSE, |any, term| self.or(any, term))
    }

    /// The condition that a variable has this value.
    pub fn equal_to(&mut self, var: super::Var, value: Value) -> Term {
        let sides = [self.var(var), self.constant(value)];
        self.apply(Op::Identical, &sides)
    }

    pub fn select(&mut self, test: Term, a: Term, b: Term) -> Term {
        if let Some(truth) = test.truth().or((a == b).then_some(true)) {
            return if truth { a } else { b };
        }
        if let (Some(these), Some(those)) = (self.args_of(a, Op::Array), self.args_of(b, Op::Array))
        {
            let pairs: Vec<(Term, Term)> =
                these.iter().copied().zip(those.iter().copied()).collect();
            let elements: Vec<Term> = pairs.iter().map(|&(a, b)| self.select(test, a, b)).collect();
            return self.app(Op::Array, &elements);
        }
        match (a.truth(), b.truth()) {
            (Some(true), _) => self.or(test, b),
            (_, Some(false)) => self.and(test, a),
            (Some(false), _) | (_, Some(true)) => {
                let other = self.not(test);
                self.select(other, b, a)
            }
            _ => self.app(Op::Select, &[test, a, b]),
        }
    }

    /// Builds `op(args)`, simplified. On every input it evaluates to what [`Op::apply`] gives.
    pub fn apply(&mut self, op: Op, args: &[Term]) -> Term {
        match (op, args) {
            (Op::Not, &[a]) => return self.not(a),
            (Op::And, _) => return self.all(args.iter().copied()),
            (Op::Or, _) => return self.any(args.iter().copied()),
            (Op::Select, &[test, a, b]) => return self.select(test, a, b),
            (Op::Eq | Op::Identical, &[a, b]) if let Some(test) = self.compare_with_word(a, b) => {
                return test;
            }
            (Op::Array, _) => return self.app(op, args),
            (Op::Index, &[array, position]) => return self.index(array, position),
            (Op::Store, &[array, position, value]) => return self.store(array, position, value),
            // The spec is about to be refused, so a wrong term is harmless and stops the growth.
            (Op::Mul | Op::Div | Op::Concat, &[a, _]) if self.exceeds_size_limit => return a,
            _ => {}
        }
        if let Some(table) = self.over_tables(op, args) {
            return table;
        }
        let values: Option<Vec<Value>> = args.iter().map(|&arg| self.value(arg).cloned()).collect();
        match (values, args) {
            (Some(values), _) => self.constant(op.apply(&values)),
            (None, &[a]) => self.unary(op, a),
            (None, &[a, b]) => self.binary(op, a, b),
            _ => self.app(op, args),
        }
    }

    /// Distributes the operation over small tables and folds each entry. For flags and states built
    /// from constants, the solver then sees only the conditions, and no bits or arithmetic.
    fn over_tables(&mut self, op: Op, args: &[Term]) -> Option<Term> {
        let entries = |all: u8, &arg: &Term| all.checked_mul(self.facts(arg).entries?);
        args.iter().try_fold(1, entries).filter(|entries| (2..=MAX_ENTRIES).contains(entries))?;
        let at = args.iter().position(|&arg| self.value(arg).is_none())?;
        let &[test, this, that] = self.args_of(args[at], Op::Select)? else { return None };
        let [this, that] = [this, that].map(|entry| {
            let mut args = args.to_vec();
            args[at] = entry;
            self.apply(op, &args)
        });
        Some(self.select(test, this, that))
    }

    fn app(&mut self, op: Op, args: &[Term]) -> Term {
        self.intern(Node::App(op, args.into()))
    }

    fn unary(&mut self, op: Op, a: Term) -> Term {
        let facts = self.facts(a);
        match (op, facts.sort) {
            (Op::Floor | Op::Trunc | Op::Round(_), Sort::Int) => a,
            (Op::Fit(int) | Op::Wrap(int), _) if facts.is_within(int.min(), int.max()) => a,
            (Op::ToFloat(to), Sort::Float(from)) if to == from => a,
            (Op::Round(places), Sort::Real) => self.round(a, places),
            _ => self.app(op, &[a]),
        }
    }

    fn round(&mut self, a: Term, places: u8) -> Term {
        let (zero, scale) = (self.number(0), self.number(power_of_ten(places.into())));
        let half = self.number(Number::ONE / Number::from(2));
        let scaled = self.apply(Op::Mul, &[a, scale]);
        let negative = self.apply(Op::Lt, &[a, zero]);
        let (down, up) =
            (self.apply(Op::Sub, &[scaled, half]), self.apply(Op::Add, &[scaled, half]));
        let away = self.select(negative, down, up);
        let whole = self.apply(Op::Trunc, &[away]);
        self.apply(Op::Div, &[whole, scale])
    }

    fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        let number = |term| match self.value(term) {
            Some(Value::Number(number)) => Some(number.clone()),
            _ => None,
        };
        let (left, right, sort) = (number(a), number(b), self.facts(a).sort);
        match (op, right) {
            (Op::Identical, _) if a == b => Term::TRUE,
            (Op::Identical, _) if !matches!(sort, Sort::Float(_)) => self.binary(Op::Eq, a, b),
            (Op::Eq | Op::Le | Op::Lt, _) if a == b && !matches!(sort, Sort::Float(_)) => {
                Term::of(op != Op::Lt)
            }
            (Op::Eq, _) if a.min(b).truth().is_some() => self.is(a.max(b), a.min(b) == Term::TRUE),
            (Op::Eq | Op::Le | Op::Lt, _) => self.compare(op, a, b),
            (Op::Min | Op::Max, _) => {
                let second = self.apply(Op::Lt, &if op == Op::Min { [b, a] } else { [a, b] });
                self.select(second, b, a)
            }
            (Op::SignedRem(_), _) => self.binary(Op::Rem, a, b),
            (Op::Add | Op::Sub, Some(right)) if right.is_zero() => a,
            (Op::Mul | Op::Div, Some(right)) if right.is_one() => a,
            (Op::Add, _) if left == Some(Number::ZERO) => b,
            (Op::Mul | Op::Div | Op::Quot | Op::Rem, Some(right)) if right.is_zero() => b,
            (Op::Shl(int), Some(amount))
                if self.facts(b).is_within(0, i128::from(int.bits) - 1) =>
            {
                let factor = self.number(1u64 << u32::try_from(amount.numerator()).unwrap_or(0));
                self.apply(Op::Mul, &[a, factor])
            }
            // Sort the operands, so that `a + b` and `b + a` are the same term.
            (Op::Add | Op::Mul | Op::BitAnd(_) | Op::BitOr(_) | Op::BitXor(_), _) => {
                self.app(op, &[a.min(b), a.max(b)])
            }
            _ => self.app(op, &[a, b]),
        }
    }

    /// Pushes a comparison with a constant into a `Select` that has a constant arm. So
    /// `table[i] < 5` becomes a test of `i`.
    fn compare(&mut self, op: Op, a: Term, b: Term) -> Term {
        for (side, table, other) in [(0, a, b), (1, b, a)] {
            if let (Some(&[test, this, that]), Some(_)) =
                (self.args_of(table, Op::Select), self.value(other))
                && (self.value(this).is_some() || self.value(that).is_some())
            {
                let [this, that] = [this, that].map(|entry| {
                    let mut args = [other; 2];
                    args[side] = entry;
                    crate::deep(|| self.apply(op, &args))
                });
                return self.select(test, this, that);
            }
        }
        self.app(op, &[a, b])
    }

    /// Rewrites `(t ? a : b) < x` to `t ? a < x : b < x`, if one side of a comparison is a table.
    pub fn spread_over_table(&mut self, term: Term) -> Option<Term> {
        let Node::App(op @ (Op::Eq | Op::Lt | Op::Le), args) = self.node(term).clone() else {
            return None;
        };
        let side = args.iter().position(|&arg| self.facts(arg).entries > Some(1))?;
        let &[test, this, that] = self.args_of(args[side], Op::Select)? else { return None };
        let [this, that] = [this, that].map(|entry| {
            let mut args = args.clone();
            args[side] = entry;
            self.apply(op, &args)
        });
        Some(self.select(test, this, that))
    }

    /// Each element, with the condition that `position` is its index.
    fn elements(&mut self, array: Term, position: Term) -> Vec<(Term, Term)> {
        let elements = self.args_of(array, Op::Array).unwrap_or_default().to_vec();
        let with_test = |(at, element): (usize, Term)| {
            let at = self.number(at);
            (element, self.apply(Op::Eq, &[position, at]))
        };
        elements.into_iter().enumerate().map(with_test).collect()
    }

    fn index(&mut self, array: Term, position: Term) -> Term {
        let at = self.value(position).and_then(Value::index);
        if let Some(&element) = at.and_then(|at| self.args_of(array, Op::Array)?.get(at)) {
            return element;
        }
        let mut elements = self.elements(array, position).into_iter().rev();
        let last = elements.next().map_or(array, |(element, _)| element);
        elements.fold(last, |rest, (element, here)| self.select(here, element, rest))
    }

    fn store(&mut self, array: Term, position: Term, value: Term) -> Term {
        let elements = self.elements(array, position).into_iter();
        let elements: Vec<Term> =
            elements.map(|(old, here)| self.select(here, value, old)).collect();
        self.app(Op::Array, &elements)
    }
}
