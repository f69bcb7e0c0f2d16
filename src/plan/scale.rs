//! Scales exact amounts to the integers that the knapsack takes.

use dashu_base::Gcd;
use dashu_int::{IBig, UBig};

use super::total;
use crate::language::model::Number;

/// Half of what the knapsack allows, which leaves room to round every amount up.
const MOST_STEPS: u64 = 1 << 61;

pub(super) struct Scale {
    /// The amount that 1 stands for.
    step: Number,
    /// Whether every amount is a whole number of steps.
    pub exact: bool,
}

impl Scale {
    /// The coarsest exact scale for `amounts`, or else the finest on which their sum fits.
    pub fn of(amounts: &[Number]) -> Self {
        let (mut divisor, mut multiple) = (UBig::ZERO, UBig::ONE);
        for amount in amounts.iter().filter(|amount| !amount.is_zero()) {
            divisor = (&divisor).gcd(amount.numerator());
            multiple *= amount.denominator() / (&multiple).gcd(amount.denominator());
        }
        let common = Number::from_parts(divisor.max(UBig::ONE).into(), multiple);
        let finest = total(amounts) / Number::from(MOST_STEPS);
        Self { exact: common >= finest, step: common.max(finest) }
    }

    pub fn down(&self, amount: &Number) -> u64 {
        capped((amount / &self.step).floor())
    }

    pub fn up(&self, amount: &Number) -> u64 {
        capped((amount / &self.step).ceil())
    }

    pub fn amount(&self, steps: u64) -> Number {
        &self.step * Number::from(steps)
    }
}

/// Only a budget can exceed the cap, and everything then fits in it anyway.
fn capped(steps: IBig) -> u64 {
    u64::try_from(steps).unwrap_or(u64::MAX).min(2 * MOST_STEPS - 1)
}
