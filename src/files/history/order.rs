//! Orders versions by their times or names, or as the user says. An ambiguous order is an error.

use super::moment::{Moments, moments, month_in};
use crate::diagnostic::{Diagnostic, Result, some_of};

/// How the versions of a history are put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VersionOrder {
    /// They first appear from the oldest to the newest.
    OldestFirst,
    /// They first appear from the newest to the oldest.
    NewestFirst,
    /// By the numbers in their names, from the left.
    Numbers,
    /// By dates such as 31/12/2026.
    DayFirst,
    /// By dates such as 12/31/2026.
    MonthFirst,
}

/// What the files say of their versions, in the order of first mention.
pub(super) struct Evidence<'a> {
    pub names: &'a [String],
    /// From a time column, if every version has a cell in one.
    pub times: Option<Vec<Moments>>,
    /// Whether the input's form implies oldest first, as a matrix does.
    pub is_given: bool,
    /// Whether a log's rows for some version are not contiguous.
    pub interleaves: bool,
}

impl Evidence<'_> {
    /// The indices of the versions, oldest first.
    pub fn order(&self, stated: Option<VersionOrder>) -> Result<Vec<usize>> {
        let listed: Vec<usize> = (0..self.names.len()).collect();
        let by_date =
            |times: &[Moments]| [0, 1].map(|way| sorted_by(times.iter().map(|it| it[way])));
        let timed =
            self.times.as_deref().map(by_date).filter(|ways| ways.iter().any(Option::is_some));
        let has_times = timed.is_some();
        let named = || by_date(&self.names.iter().map(|name| moments(name)).collect::<Vec<_>>());
        let [day_first, month_first] = timed.unwrap_or_else(named);
        if let Some(stated) = stated {
            let order = match stated {
                VersionOrder::OldestFirst => Some(listed),
                VersionOrder::NewestFirst => Some(listed.into_iter().rev().collect()),
                VersionOrder::Numbers => sorted_by(self.names.iter().map(|name| numbers(name))),
                VersionOrder::DayFirst => day_first,
                VersionOrder::MonthFirst => month_first,
            };
            return order.ok_or_else(|| {
                self.question("the versions cannot be put in the order that `--order` names")
            });
        }
        let is_dated = day_first.is_some() || month_first.is_some();
        let numbered = by_number(self.names).filter(|_| !has_times);
        let is_backwards = |order: &[usize]| order.iter().rev().is_sorted();
        // Dates from newest to oldest can also read as increasing numbers.
        let may_be_newest_first =
            numbered.is_some() && day_first.as_deref().is_some_and(is_backwards);
        let is_counted =
            self.names.iter().all(|name| numbers(name).is_some_and(|it| it.len() == 1));
        let mut ways: Vec<Vec<usize>> =
            [day_first, month_first, numbered].into_iter().flatten().collect();
        ways.dedup();
        match &ways[..] {
            _ if listed.len() < 2
                || ways.contains(&listed) && !self.interleaves && !may_be_newest_first =>
            {
                Ok(listed)
            }
            _ if self.is_given && ways.iter().any(|way| is_backwards(way)) => {
                Err(self
                    .question("the versions should be oldest first, but their names run backwards"))
            }
            _ if self.is_given => Ok(listed),
            [only] if !is_dated && starts_again(only) => {
                Err(self.question("the versions' numbers seem to start again, as weeks do"))
            }
            [only] if is_dated || is_counted || self.interleaves || is_backwards(only) => {
                Ok(only.clone())
            }
            [_] => {
                Err(self.question("the history's versions are not in the order of their numbers"))
            }
            [_, _, ..] => {
                Err(self
                    .question("the versions can be read as dates or numbers in more than one way"))
            }
            [] if self.interleaves => {
                Err(self.question("the history's rows are not grouped by version"))
            }
            [] if self.times.is_some() || self.names.iter().all(|name| is_hash(name)) => {
                Err(self.question("neither the versions' names nor a time column tell their order"))
            }
            [] if falls(self.names) => {
                Err(self.question("the versions seem to run from newest to oldest"))
            }
            [] => Ok(listed),
        }
    }

    fn question(&self, doubt: &str) -> crate::diagnostic::Error {
        let names = some_of(self.names.iter().map(String::as_str), 5);
        let cure = "say which is right with `--order oldest-first`, `newest-first`, `numbers`, `day-first` or `month-first`";
        Diagnostic::error(doubt).note(format!("they first appear as {names}")).help(cure).into()
    }
}

/// The indices sorted by key. `None` if any key is missing.
fn sorted_by<K: Ord>(keys: impl Iterator<Item = Option<K>>) -> Option<Vec<usize>> {
    let keys: Vec<K> = keys.collect::<Option<_>>()?;
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by_key(|&index| &keys[index]);
    Some(order)
}

fn numbers(name: &str) -> Option<Vec<u64>> {
    let digits = name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    digits.map(|run| run.parse().ok()).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
}

/// Whether the numbers wrap around: two increasing runs, the second below the first.
fn starts_again(order: &[usize]) -> bool {
    order.len() > 2
        && order[0] != 0
        && order.windows(2).all(|pair| pair[1] == (pair[0] + 1) % order.len())
}

/// Whether the names decrease, by their numbers or as months.
fn falls(names: &[String]) -> bool {
    let key = |name: &String| {
        numbers(name).or_else(|| Some(vec![month_in(&name.to_lowercase())? as u64]))
    };
    let keys: Option<Vec<Vec<u64>>> = names.iter().map(key).collect();
    keys.is_some_and(|keys| keys.iter().rev().is_sorted() && keys.first() > keys.last())
}

fn is_hash(name: &str) -> bool {
    name.len() >= 7 && name.chars().all(|c| c.is_ascii_hexdigit())
}

/// The indices of `names`, oldest first, if all are the same words around different numbers: `9`
/// and `10`, `v1.2` and `v1.10.1`, or dates that start with the year.
pub(super) fn by_number(names: &[String]) -> Option<Vec<usize>> {
    let parts: Vec<(String, Vec<u64>)> =
        names.iter().map(|name| parts(name)).collect::<Option<_>>()?;
    let is_alike = parts.iter().all(|(words, _)| *words == parts[0].0);
    sorted_by(parts.iter().map(|(_, numbers)| Some(numbers))).filter(|_| is_alike)
}

/// The letters of a name and its numbers, if those run from the most significant to the least.
fn parts(name: &str) -> Option<(String, Vec<u64>)> {
    let digits: Vec<&str> =
        name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let year_comes_late = match digits[..] {
        [first, _, ..] if name.contains('/') => first.len() != 4,
        [first, second, third, ..] => {
            let padded = first.len() == 2 && second.len() == 2 && third.len() == 2;
            padded || (first.len() <= 2 && second.len() <= 2 && third.len() == 4)
        }
        [first, second] => first.len() <= 2 && second.len() == 4,
        _ => false,
    };
    // Letters between the numbers may be a month or part of a hash, except ISO 8601's `T`.
    let inner = name.trim_matches(|c: char| !c.is_ascii_digit());
    if digits.is_empty()
        || year_comes_late
        || inner.contains(|c: char| c.is_alphabetic() && c != 'T')
    {
        return None;
    }
    let words = name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    Some((words, numbers(name)?))
}

#[cfg(test)]
mod tests {
    use super::by_number;

    fn order(names: &str) -> Option<Vec<usize>> {
        by_number(&names.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn only_names_that_count_upwards_are_sorted() {
        for names in ["10 9", "v1.10 V1.9.2", "2024-02-01 2024-01-31", "build-100 build-99"] {
            assert_eq!(order(names), Some(vec![1, 0]), "{names}");
        }
        for names in ["31.01.2024 01.02.2024", "12/31/23 1/1/24", "9a1 1a2", "1.0-rc1 1.0", "b a"] {
            assert_eq!(order(names), None, "{names}");
        }
    }
}
