//! Budgets and costs as a user states them, and the unit that they are counted in.

use crate::language::model::Number;

/// The unit of a cost given as a bare number. Parse one from `ns`, `us`, `ms`, `s`, `min`, `h` or
/// `d`.
#[derive(Clone, Debug)]
pub struct CostUnit {
    pub(crate) name: String,
    pub(crate) seconds: Number,
}

/// A cost. Parse one from a bare number such as `30`, or a time such as `90s` or `1h 30m`.
#[derive(Clone, Debug)]
pub struct Cost {
    pub(crate) amount: Number,
    /// Whether the amount is in seconds, and not in the [`CostUnit`].
    pub(crate) is_time: bool,
}

impl Cost {
    pub(crate) fn counted_in(&self, unit: &CostUnit) -> Number {
        if self.is_time { &self.amount / &unit.seconds } else { self.amount.clone() }
    }
}

/// The time available. Parse one from a [`Cost`], or a share of all tests' cost such as `22%`.
#[derive(Clone, Debug)]
pub struct Budget(pub(crate) Allowance);

#[derive(Clone, Debug)]
pub(crate) enum Allowance {
    Fixed(Cost),
    Percent(Number),
    Unlimited,
}

impl Budget {
    /// Runs every test, whatever it is worth. This is for dividing a suite among workers.
    pub const UNLIMITED: Self = Self(Allowance::Unlimited);

    pub(crate) fn is_unlimited(&self) -> bool {
        matches!(self.0, Allowance::Unlimited)
    }

    /// The budget in `unit`, where `whole` is the cost of all tests.
    pub(crate) fn counted_in(&self, unit: &CostUnit, whole: &Number) -> Number {
        match &self.0 {
            Allowance::Fixed(cost) => cost.counted_in(unit),
            Allowance::Percent(percent) => whole * percent / Number::from(100),
            Allowance::Unlimited => whole.clone(),
        }
    }
}
