//! Dates, times and quarters, as people write them.

use jiff::Timestamp;
use jiff::civil::DateTime;

/// How each month's name starts in English, German, French or Spanish.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév",
    "mar mär mrz",
    "apr avr abr",
    "may mai",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep",
    "oct okt",
    "nov",
    "dec dez déc dic",
];

/// The month, from 1, that a lower-case word names.
pub(super) fn month_in(word: &str) -> Option<i16> {
    let is_it = |starts: &&str| starts.split(' ').any(|start| word.starts_with(start));
    MONTHS.iter().position(is_it).map(|at| at as i16 + 1)
}

/// Seconds since 1970 under two readings of a date: day first, and month first.
pub(super) type Moments = [Option<i64>; 2];

pub(super) fn moments(text: &str) -> Moments {
    if let Ok(exact) = text.parse::<Timestamp>() {
        return [Some(exact.as_second()); 2];
    }
    // Unix time, in any unit.
    if let Some(count) = text.parse::<i64>().ok().filter(|_| text.len() >= 9) {
        return [Some(count); 2];
    }
    let text = text.to_lowercase();
    [true, false].map(|is_day_first| moment(&text, is_day_first))
}

fn moment(text: &str, is_day_first: bool) -> Option<i64> {
    let runs =
        |is_part: fn(char) -> bool| text.split(move |c| !is_part(c)).filter(|run| !run.is_empty());
    let digits: Vec<&str> = runs(|c| c.is_ascii_digit()).collect();
    let numbers: Vec<i16> = digits
        .iter()
        .map(|run| run.parse().ok().or((run.len() > 4).then_some(0)))
        .collect::<Option<_>>()?;
    let words: Vec<&str> = runs(char::is_alphabetic).collect();
    let is_year = |at: usize| digits.get(at).is_some_and(|run| run.len() == 4);
    let full = |at: usize| match digits[at].len() {
        4 => Some(numbers[at]),
        2 => Some(2000 + numbers[at]),
        _ => None,
    };
    let named = words.iter().find_map(|word| month_in(word));
    let span =
        words.iter().find_map(|word| [("q", 3), ("h", 6)].into_iter().find(|it| it.0 == *word));
    let is_plain = words.iter().all(|word| ["t", "z", "utc", "am", "pm"].contains(word));
    let (date, used) = match (named, span, &numbers[..]) {
        (None, Some((_, months)), &[a, b]) => {
            let (year, part) = if digits[0].len() == 1 { (full(1)?, a) } else { (full(0)?, b) };
            ([year, part.checked_mul(months)?, 1], 2)
        }
        (Some(month), _, &[_]) => ([full(0)?, month, 1], 1),
        (Some(month), _, &[year, day, ..]) if is_year(0) => ([year, month, day], 2),
        (Some(month), _, &[day, _, ..]) => ([full(1)?, month, day], 2),
        _ if !is_plain => return None,
        (_, _, &[year, month, day, ..]) if is_year(0) => ([year, month, day], 3),
        (_, _, &[month, year]) if is_year(1) => ([year, month, 1], 2),
        (_, _, &[day, month, _, ..]) if is_day_first => ([full(2)?, month, day], 3),
        // A date with dots is never month first.
        (_, _, &[month, day, _, ..]) if !text.split(' ').next()?.contains('.') => {
            ([full(2)?, month, day], 3)
        }
        _ => return None,
    };
    let [month, day] = [date[1], date[2]].map(|it| i8::try_from(it).unwrap_or(0));
    let [hour, minute, second] =
        [0, 1, 2].map(|at| numbers.get(used + at).map_or(0, |&it| it.min(99) as i8));
    let hour = match ["am", "pm"].map(|half| words.contains(&half)) {
        [false, false] => hour,
        [_, is_late] => hour % 12 + 12 * i8::from(is_late),
    };
    let time = DateTime::new(date[0], month, day, hour, minute, second, 0).ok()?;
    Some(time.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_secs())
}

#[cfg(test)]
mod tests {
    use super::moments;

    #[test]
    fn one_moment_is_read_from_every_way_of_writing_it() {
        let noon = [
            "2026-03-15T12:00:00Z",
            "2026-03-15T14:00:00+02:00",
            "15.3.26 12:00",
            "3/15/2026 12:00 PM",
            "15 March 2026 12:00",
            "Mar 15, 2026 12:00",
            "1773576000",
        ];
        for text in noon {
            assert_eq!(moments(text).into_iter().flatten().next(), Some(1_773_576_000), "{text}");
        }
        assert!(moments("Q4 2025") < moments("2026-Q1"));
        for text in ["v1.2.30", "1.2.3", "9fceb02", "31.31.26", "41"] {
            assert_eq!(moments(text), [None; 2], "{text}");
        }
    }
}
