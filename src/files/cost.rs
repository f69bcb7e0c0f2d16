//! Costs and worths in a table, and the unit that costs are counted in.

use std::str::FromStr;

use dashu_base::BitTest;

use super::duration::{parse_seconds, unit_seconds};
use super::table::{Cell, folded};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::{Number, parse_number};
use crate::plan::{Allowance, Budget, Cost, CostUnit};

/// About 60 digits. Exact sums of far longer numbers would be slow.
const MOST_BITS: usize = 200;

impl CostUnit {
    pub(crate) fn parse(name: &str) -> Result<Self, &'static str> {
        Self::named(name).ok_or("write ns, us, ms, s, min, h or d")
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let seconds = unit_seconds(name)?;
        let mut symbols = ["ns", "us", "ms", "s", "min", "h", "d"].into_iter();
        let symbol = symbols.find(|symbol| unit_seconds(symbol).as_ref() == Some(&seconds))?;
        Some(Self { name: symbol.to_owned(), seconds })
    }

    pub(crate) fn minutes() -> Self {
        Self { name: "min".to_owned(), seconds: 60.into() }
    }

    /// The unit that a heading such as `cost (s)` or `duration_ms` adds to `name`.
    pub(crate) fn in_heading(heading: &str, name: &str) -> Option<Self> {
        let (stem, unit) = split_heading(heading)?;
        Self::named(unit).filter(|_| folded(stem) == folded(name))
    }

    /// The unit at the end of any heading.
    pub(crate) fn ending(heading: &str) -> Option<Self> {
        Self::named(split_heading(heading)?.1)
    }

    /// A heading without the unit at its end.
    pub(crate) fn stem(heading: &str) -> &str {
        let split = split_heading(heading).filter(|(_, unit)| Self::named(unit).is_some());
        split.map_or(heading, |(stem, _)| stem)
    }

    /// The seconds in a cell that holds a duration, or a bare number of this unit.
    pub(crate) fn seconds_in(&self, cell: Cell<'_>) -> Result<Option<Number>> {
        let word = cell.word();
        if !(word.ends_with(char::is_alphabetic) || word.contains(':')) {
            return Ok(amount(cell)?.map(|amount| amount * &self.seconds));
        }
        parse_seconds(word).filter(is_manageable).map(Some).ok_or_else(|| {
            cell.error(format!("{} is not a cost", cell.quoted())).help(cure_for(word)).into()
        })
    }
}

/// Help text for a cell that is not a cost.
fn cure_for(word: &str) -> String {
    match word.split_once(':') {
        Some((first, rest)) if !rest.contains(':') => format!(
            "does it start with hours or minutes? Write {first}h {rest}m or {first}m {rest}s"
        ),
        _ => "write a number, or a time such as 90s, 1.5h or 01:30:00; leave the cell empty if it \
              is unknown"
            .to_owned(),
    }
}

impl Cost {
    /// Fails with help text.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let time = || {
            parse_seconds(text).filter(is_manageable).map(|amount| Self { amount, is_time: true })
        };
        let cost = typed_amount(text).map(|amount| Self { amount, is_time: false }).or_else(time);
        cost.ok_or("write a number of 0 or more, or a time such as 90s, 1.5h or 01:30:00")
    }
}

impl Budget {
    /// Fails with help text.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        Ok(Self(match text.strip_suffix('%') {
            Some(percent) => {
                Allowance::Percent(typed_amount(percent).ok_or("write a share such as 22%")?)
            }
            None => Allowance::Fixed(Cost::parse(text)?),
        }))
    }
}

fn typed_amount(text: &str) -> Option<Number> {
    parse_number(text.trim()).filter(|number| *number >= Number::ZERO && is_manageable(number))
}

fn refusal(text: &str, noun: &str, cure: &str) -> Error {
    Diagnostic::error(format!("`{text}` is not a {noun}")).help(cure).into()
}

impl FromStr for CostUnit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(|cure| refusal(text, "unit of time", cure))
    }
}

impl FromStr for Cost {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(|cure| refusal(text, "cost", cure))
    }
}

impl FromStr for Budget {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).map_err(|cure| refusal(text, "budget", cure))
    }
}

/// Splits off a heading's last word. It needs a separator, so the `s` of `costs` is not a unit.
fn split_heading(heading: &str) -> Option<(&str, &str)> {
    heading.trim_end_matches([')', ']']).rsplit_once(['(', '[', '_', ' ', '-'])
}

/// Whether a cost or worth has few enough digits for exact arithmetic to be fast.
pub(crate) fn is_manageable(number: &Number) -> bool {
    number.numerator().bit_len().max(number.denominator().bit_len()) <= MOST_BITS
}

/// A decimal that is not negative, or None if the cell is empty.
pub(super) fn amount(cell: Cell<'_>) -> Result<Option<Number>> {
    let Some(number) = cell.number()? else { return Ok(None) };
    let (flaw, cure) = if number < Number::ZERO {
        ("is negative", "write 0 or more")
    } else if cell.word().contains('/') {
        ("is a fraction or a date", "write a decimal, such as 0.5")
    } else if !is_manageable(&number) {
        ("has too many digits", "round it to fewer than 60")
    } else {
        return Ok(Some(number));
    };
    Err(cell.error(format!("{} {flaw}", cell.quoted())).help(cure).into())
}
