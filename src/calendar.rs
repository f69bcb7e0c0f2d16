//! Dates of the Gregorian calendar, held as days since 1 January 2000.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{Date, date};

const EPOCH: Date = date(2000, 1, 1);
/// From the year 1 to the year 9999.
pub(crate) const DAYS: RangeInclusive<i64> = -730_119..=2_921_939;

/// `None` if there is no such date.
pub(crate) fn days([year, month, day]: [i64; 3]) -> Option<i64> {
    let date =
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(EPOCH).as_hours() / 24).filter(|days| DAYS.contains(days))
}

/// The year, the month and the day.
pub(crate) fn parts(days: i64) -> Option<[i64; 3]> {
    let date = EPOCH
        .checked_add(SignedDuration::from_hours(DAYS.contains(&days).then(|| days * 24)?))
        .ok()?;
    Some([date.year().into(), date.month().into(), date.day().into()])
}

/// Reads `2025-04-01`.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let parts: Vec<i64> = text.split('-').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    days(parts.try_into().ok()?).filter(|_| text.find('-') == Some(4))
}

pub(crate) fn show(days: i64) -> Option<String> {
    parts(days).map(|[year, month, day]| format!("{year:04}-{month:02}-{day:02}"))
}
