//! Dates as arithmetic on whole numbers. Years are counted from 1 March, so that a leap day is last.

use super::{Term, Terms};
use crate::language::model::Op;

/// The days from 1 March of the year 0 to 1 January 2000. Every date lies after the first, so no
/// quotient here is of a negative number.
const EPOCH: i64 = 730_425;
const DAYS_IN_400_YEARS: i64 = 146_097;

impl Terms {
    /// `factor * term + offset`, divided by `divisor`.
    fn scaled(&mut self, term: Term, [factor, offset, divisor]: [i64; 3]) -> Term {
        let steps = [(Op::Mul, factor, 1), (Op::Add, offset, 0), (Op::Quot, divisor, 1)];
        steps.into_iter().filter(|(_, by, neutral)| by != neutral).fold(
            term,
            |term, (op, by, _)| {
                let by = self.number(by);
                self.apply(op, &[term, by])
            },
        )
    }

    fn sum(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let zero = self.number(0);
        terms.into_iter().fold(zero, |sum, term| self.apply(Op::Add, &[sum, term]))
    }

    /// The value of [`Op::Calendar`].
    pub(super) fn calendar(&mut self, date: Term, factors: [u16; 3]) -> Term {
        let century = self.scaled(date, [4, 4 * EPOCH + 3, DAYS_IN_400_YEARS]);
        let before = self.scaled(century, [DAYS_IN_400_YEARS, 0, 4]);
        let in_century = self.apply(Op::Sub, &[date, before]);
        let year = self.scaled(in_century, [4, 4 * EPOCH + 3, 1461]);
        let before = self.scaled(year, [1461, 0, 4]);
        let in_year = self.apply(Op::Sub, &[in_century, before]);
        let month = self.scaled(in_year, [5, 5 * EPOCH + 2, 153]);
        let before = self.scaled(month, [153, 2, 5]);
        let day = self.apply(Op::Sub, &[in_year, before]);
        let [december, zero, one] = [9, 0, 1].map(|it| self.number(it));
        let is_next_year = self.apply(Op::Lt, &[december, month]);
        let carry = self.select(is_next_year, one, zero);
        let parts = [
            vec![self.scaled(century, [100, 0, 1]), year, carry],
            vec![month, self.scaled(carry, [-12, 3, 1])],
            vec![self.scaled(day, [1, EPOCH + 1, 1])],
        ];
        let weighed = parts.into_iter().zip(factors).filter(|it| it.1 > 0).map(|(part, factor)| {
            let part = self.sum(part);
            self.scaled(part, [factor.into(), 0, 1])
        });
        let weighed: Vec<Term> = weighed.collect();
        self.sum(weighed)
    }

    /// The value of [`Op::Date`]. A month of 13 is January of the next year.
    pub(super) fn date(&mut self, [year, month, day]: [Term; 3]) -> Term {
        let [february, zero, one] = [2, 0, 1].map(|it| self.number(it));
        let is_early = self.apply(Op::Le, &[month, february]);
        let borrow = self.select(is_early, one, zero);
        let (year, added) =
            (self.apply(Op::Sub, &[year, borrow]), self.scaled(borrow, [12, -3, 1]));
        let (month, centuries) = (self.sum([month, added]), self.scaled(year, [1, 0, 100]));
        let parts = [
            self.scaled(year, [1461, 0, 4]),
            self.scaled(centuries, [-1, -EPOCH - 1, 1]),
            self.scaled(year, [1, 0, 400]),
            self.scaled(month, [153, 2, 5]),
            day,
        ];
        self.sum(parts)
    }

    /// The condition that there is such a date.
    pub(super) fn is_date(&mut self, [year, month, day]: [Term; 3]) -> Term {
        let (next_month, first) = (self.scaled(month, [1, 1, 1]), self.number(1));
        let sides = [self.date([year, month, day]), self.date([year, next_month, first])];
        let tests = [
            self.is_between(year, 1, 9999),
            self.is_between(month, 1, 12),
            self.is_between(day, 1, 31),
            self.apply(Op::Lt, &sides),
        ];
        self.all(tests)
    }
}
