//! Lengths of time as people write them, read exactly.

use crate::language::model::{Number, parse_number};

/// The seconds in the unit called `name`.
pub(crate) fn unit_seconds(name: &str) -> Option<Number> {
    let (seconds, parts) = match name.to_lowercase().as_str() {
        "ns" | "nanosecond" | "nanoseconds" => (1, 1_000_000_000),
        "us" | "µs" | "microsecond" | "microseconds" => (1, 1_000_000),
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => (1, 1_000),
        "s" | "sec" | "secs" | "second" | "seconds" => (1, 1),
        "m" | "min" | "mins" | "minute" | "minutes" => (60, 1),
        "h" | "hr" | "hrs" | "hour" | "hours" => (3_600, 1),
        "d" | "day" | "days" => (86_400, 1),
        _ => return None,
    };
    Some(Number::from(seconds) / Number::from(parts))
}

/// The seconds in `90s`, `1.5h`, `1h 30m` or `01:30:00`. `None` for a bare number, and for `1:30`,
/// which could be hours and minutes or minutes and seconds.
pub(crate) fn parse_seconds(text: &str) -> Option<Number> {
    let mut rest = text.trim();
    if rest.contains(':') {
        let parts: Vec<Number> = rest.split(':').map(amount).collect::<Option<_>>()?;
        let [hours, minutes, seconds] = parts.as_slice() else { return None };
        let sixty = Number::from(60);
        return (*minutes < sixty && *seconds < sixty)
            .then(|| (hours * &sixty + minutes) * &sixty + seconds);
    }
    let mut total = Number::ZERO;
    loop {
        let (digits, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let unit_end = after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len());
        total += amount(digits)? * unit_seconds(&after[..unit_end])?;
        rest = after[unit_end..].trim_start();
        if rest.is_empty() {
            return Some(total);
        }
    }
}

/// None for a time that is negative, or over 500 years.
pub(super) fn whole_nanoseconds(seconds: &Number) -> Option<u64> {
    u64::try_from((seconds * Number::from(1_000_000_000)).round()).ok()
}

fn amount(digits: &str) -> Option<Number> {
    let digits = digits.trim();
    // The comma of `1,500` may group thousands.
    let grouped =
        digits.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    let plain = digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    if plain && !grouped { parse_number(&digits.replace(',', ".")) } else { None }
}

#[cfg(test)]
mod tests {
    use super::parse_seconds;
    use crate::language::model::parse_number;

    #[test]
    fn durations_are_exact() {
        for text in ["5400s", "1.5h", "1,5 h", "1h 30m", "1H30M", "01:30:00", "90 minutes"] {
            assert_eq!(parse_seconds(text), Some(5400.into()), "{text}");
        }
        assert_eq!(parse_seconds("100ms"), parse_number("0.1"));
    }

    #[test]
    fn doubtful_durations_are_refused() {
        for text in ["", "90", "1:30", "1h 30", "-5s", "h", "1,500s", "3 weeks", "0:61:00"] {
            assert_eq!(parse_seconds(text), None, "{text}");
        }
    }
}
