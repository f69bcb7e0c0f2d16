//! Compares two versions' sums by cancelling the terms that they share. If a total runs over a
//! thousand decisions and one was edited, the solver is asked about only that one.

use rustc_hash::FxHashMap;

use super::{Node, Sort, Term, Terms};
use crate::language::model::Op;

const MAX_PAIRS: usize = 20_000;
/// How many consecutive steps may decompose only one of the two sides.
const MAX_LONE_STEPS: usize = 6;

impl Terms {
    /// The condition that two values of the same type are identical.
    pub fn identical(&mut self, a: Term, b: Term) -> Term {
        self.equal_by_cancelling(a, b).unwrap_or_else(|| self.apply(Op::Identical, &[a, b]))
    }

    /// `a == b` as `a - b == 0` with shared terms cancelled. `None` unless both are exact numbers
    /// and cancelling more than halves the size.
    pub(super) fn equal_by_cancelling(&mut self, a: Term, b: Term) -> Option<Term> {
        let is_exact = |side| matches!(self.facts(side).sort, Sort::Int | Sort::Real);
        (a != b && is_exact(a) && is_exact(b)).then_some(())?;
        let rest = Subtraction { terms: self, known: FxHashMap::default() }.of(a, b, 0)?;
        let zero = self.number(0);
        (2 * self.size(&[rest]) < self.size(&[a, b])).then(|| self.apply(Op::Eq, &[rest, zero]))
    }
}

struct Subtraction<'a> {
    terms: &'a mut Terms,
    known: FxHashMap<(Term, Term), Option<Term>>,
}

impl Subtraction<'_> {
    /// `a - b`, simplified. `None` unless every branch reduces to a shared term or to two
    /// constants.
    fn of(&mut self, a: Term, b: Term, lone_steps: usize) -> Option<Term> {
        if let Some(&known) = self.known.get(&(a, b)) {
            return known;
        }
        if a == b {
            return Some(self.terms.number(0));
        }
        if self.terms.value(a).and(self.terms.value(b)).is_some() {
            return Some(self.terms.apply(Op::Sub, &[a, b]));
        }
        (lone_steps <= MAX_LONE_STEPS && self.known.len() < MAX_PAIRS).then_some(())?;
        let rest = crate::deep(|| self.in_step(a, b).or_else(|| self.lone(a, b, lone_steps + 1)));
        *self.known.entry((a, b)).or_insert(rest)
    }

    /// Decomposes both sides at once, if they apply the same operation and share an operand.
    fn in_step(&mut self, a: Term, b: Term) -> Option<Term> {
        let (Node::App(op, ours), Node::App(other, theirs)) =
            (self.terms.node(a), self.terms.node(b))
        else {
            return None;
        };
        (op == other).then_some(())?;
        match (*op, &**ours, &**theirs) {
            (Op::Select, &[test, p, q], &[same, r, s]) if test == same => {
                let (then, otherwise) = (self.of(p, r, 0)?, self.of(q, s, 0)?);
                Some(self.terms.select(test, then, otherwise))
            }
            (Op::Add | Op::Sub, &[p, q], &[r, s]) if q == s => self.of(p, r, 0),
            (Op::Add, &[p, q], &[r, s]) if p == r => self.of(q, s, 0),
            _ => None,
        }
    }

    /// Decomposes one side: the newer term, since only it can contain the other.
    fn lone(&mut self, a: Term, b: Term, steps: usize) -> Option<Term> {
        let is_left = self.terms.value(b).is_some() || a > b && self.terms.value(a).is_none();
        let Node::App(op, args) = self.terms.node(if is_left { a } else { b }).clone() else {
            return None;
        };
        let mut with =
            |part| if is_left { self.of(part, b, steps) } else { self.of(a, part, steps) };
        match (op, &*args) {
            (Op::Select, &[test, then, otherwise]) => {
                let (then, otherwise) = (with(then)?, with(otherwise)?);
                Some(self.terms.select(test, then, otherwise))
            }
            (Op::Add | Op::Sub, &[left, right]) => {
                let either_way = [(left, right), (right, left)];
                let mut ways = either_way.into_iter().take(if op == Op::Add { 2 } else { 1 });
                let (rest, amount) = ways.find_map(|(part, amount)| Some((with(part)?, amount)))?;
                let op = if (op == Op::Add) == is_left { Op::Add } else { Op::Sub };
                Some(self.terms.apply(op, &[rest, amount]))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{FxHashMap, Op, Subtraction, Term, Terms};
    use crate::language::model::Value;

    /// A random running total over four inputs. Step `edited` uses a different seed.
    fn total(terms: &mut Terms, seed: u64, edited: Option<u64>) -> Term {
        (0..8).fold(terms.var(0), |sum, step| {
            let mut rng =
                fastrand::Rng::with_seed(seed * 20 + step + 10 * u64::from(edited == Some(step)));
            let (input, limit) = (terms.var(rng.usize(..4)), terms.number(rng.u8(..3)));
            let amount =
                if rng.bool() { terms.var(rng.usize(..4)) } else { terms.number(rng.u8(1..4)) };
            let changed = terms.apply(if rng.bool() { Op::Add } else { Op::Sub }, &[sum, amount]);
            let test = terms.apply(Op::Lt, &[limit, input]);
            if rng.u8(..4) == 0 { changed } else { terms.select(test, changed, sum) }
        })
    }

    #[test]
    fn what_is_left_equals_the_difference_on_every_input() {
        let text = "input a, b, c, d: int in 0..=3".to_owned();
        let spec =
            crate::language::check::check("s.pdt", text, &mut |_| Err(String::new())).unwrap();
        let mut cancelled = 0;
        for seed in 0..100 {
            let mut terms = Terms::new(&spec.inputs);
            let [a, b] = [None, Some(seed % 8)].map(|edited| total(&mut terms, seed, edited));
            let mut subtraction = Subtraction { terms: &mut terms, known: FxHashMap::default() };
            let Some(rest) = subtraction.of(a, b, 0) else { continue };
            let plain = terms.apply(Op::Sub, &[a, b]);
            let agree = terms.apply(Op::Eq, &[rest, plain]);
            for bits in 0..256 {
                assert!(
                    terms.holds(agree, &[0, 2, 4, 6].map(|at| Value::whole(bits >> at & 3))),
                    "{seed}"
                );
            }
            cancelled += 1;
        }
        assert!(cancelled > 80, "{cancelled}");
    }
}
