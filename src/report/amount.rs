//! A cost or a worth, as a report holds it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::language::model::{Number, decimal_places, parse_number, power_of_ten, show_number};

/// For an amount that no decimal holds, such as 20 seconds in minutes.
const INEXACT_PLACES: i32 = 12;
const SHOWN_DIGITS: i32 = 3;

/// A cost or a worth: a JSON number, exact wherever a decimal can be and else to 12 places.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Amount(serde_json::Number);

impl Amount {
    pub(crate) fn new(number: &Number) -> Self {
        Self::rounded(number, |scaled| scaled.round().into())
    }

    /// Never less than `number`, as a bound or a budget that must suffice.
    pub(crate) fn at_least(number: &Number) -> Self {
        Self::rounded(number, |scaled| scaled.ceil().into())
    }

    fn rounded(number: &Number, round: fn(Number) -> Number) -> Self {
        let text = match decimal_places(number) {
            Some(_) => show_number(number, 0),
            None => to_places(number, INEXACT_PLACES, round),
        };
        Self(text.parse().unwrap_or_else(|_| 0.into()))
    }

    pub(crate) fn sum<'a>(amounts: impl Iterator<Item = &'a Self>) -> Self {
        Self::new(
            &amounts
                .filter_map(|it| parse_number(it.0.as_str()))
                .fold(Number::ZERO, |sum, each| sum + each),
        )
    }

    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.as_f64().unwrap_or(f64::INFINITY)
    }

    /// For a reader: three significant digits, or the whole part if that has more.
    pub(crate) fn short(&self) -> String {
        self.shortened(|scaled| scaled.round().into())
    }

    /// As [`Self::short`], but never less than the amount.
    pub(crate) fn short_at_least(&self) -> String {
        self.shortened(|scaled| scaled.ceil().into())
    }

    fn shortened(&self, round: fn(Number) -> Number) -> String {
        let text = self.0.as_str();
        let Some(number) = parse_number(text).filter(|number| !number.is_int()) else {
            return text.to_owned();
        };
        let zeros = text
            .strip_prefix("0.")
            .map_or(0, |rest| rest.len() - rest.trim_start_matches('0').len());
        let whole = text.trim_start_matches('0').find('.').unwrap_or(0);
        to_places(&number, (SHOWN_DIGITS + zeros as i32 - whole as i32).max(0), round)
    }
}

fn to_places(number: &Number, places: i32, round: fn(Number) -> Number) -> String {
    show_number(&(round(number * power_of_ten(places)) * power_of_ten(-places)), 0)
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
