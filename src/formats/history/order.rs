//! The order of versions, where their names tell it.

/// The indices of `names`, oldest first, if all are the same words around different numbers: `9`
/// and `10`, `v1.2` and `v1.10.1`, or dates that start with the year.
pub(super) fn by_number(names: &[String]) -> Option<Vec<usize>> {
    let parts: Vec<(String, Vec<u64>)> =
        names.iter().map(|name| parts(name)).collect::<Option<_>>()?;
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&index| &parts[index].1);
    parts.iter().all(|(words, _)| *words == parts[0].0).then_some(order)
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
        _ => false,
    };
    // Letters between the numbers may be a month or a part of a hash. `T` parts a date from a time.
    let inner = name.trim_matches(|c: char| !c.is_ascii_digit());
    if digits.is_empty()
        || year_comes_late
        || inner.contains(|c: char| c.is_alphabetic() && c != 'T')
    {
        return None;
    }
    let words = name.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    Some((words, digits.iter().map(|run| run.parse().ok()).collect::<Option<_>>()?))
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
