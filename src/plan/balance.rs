//! Spreads a set of tests evenly over workers: longest first, and then by moves and swaps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

/// The search for a swap stops after it has looked at this many items.
const MOST_STEPS: usize = 20_000_000;

/// The worker for each item, given the items' sizes and each worker's load so far.
pub(super) fn assign(sizes: &[u64], mut loads: Vec<u64>) -> Vec<usize> {
    let mut held: Vec<Vec<usize>> = vec![Vec::new(); loads.len()];
    let order = (0..sizes.len()).sorted_by_key(|&item| Reverse(sizes[item]));
    let (timed, instant): (Vec<usize>, Vec<usize>) = order.partition(|&item| sizes[item] > 0);
    deal(&timed, &mut held, &mut loads, |item| sizes[item]);
    held.iter_mut().for_each(|items| items.reverse());
    let mut steps = 0;
    while steps < MOST_STEPS && relieve(sizes, &mut held, &mut loads, &mut steps) {}
    let mut counts = held.iter().map(|items| items.len() as u64).collect_vec();
    deal(&instant, &mut held, &mut counts, |_| 1);
    let mut workers = vec![0; sizes.len()];
    for (worker, items) in held.iter().enumerate() {
        items.iter().for_each(|&item| workers[item] = worker);
    }
    workers
}

/// Gives each item in turn to the worker with the least load.
fn deal(items: &[usize], held: &mut [Vec<usize>], loads: &mut [u64], size: impl Fn(usize) -> u64) {
    let mut lightest: BinaryHeap<_> = loads.iter().copied().zip(0..).map(Reverse).collect();
    for &item in items {
        let Some(Reverse((_, worker))) = lightest.pop() else { return };
        held[worker].push(item);
        loads[worker] += size(item);
        lightest.push(Reverse((loads[worker], worker)));
    }
}

/// Moves an item away from the heaviest worker, or swaps it for a smaller one, if both workers
/// then have less than it had. Each worker's items are sorted by size.
fn relieve(sizes: &[u64], held: &mut [Vec<usize>], loads: &mut [u64], steps: &mut usize) -> bool {
    let Some(heavy) = loads.iter().position_max() else { return false };
    let mut exchange = |light: usize| {
        let (gap, theirs) = (loads[heavy] - loads[light], &held[light]);
        *steps += held[heavy].len() + 1;
        let offers = held[heavy].iter().enumerate().flat_map(|(given, &item)| {
            let near = theirs.partition_point(|&it| sizes[it] + gap / 2 < sizes[item]);
            let taken = (near.saturating_sub(1)..theirs.len().min(near + 1)).map(Some);
            taken.chain([None]).map(move |taken| {
                let shift = sizes[item].saturating_sub(taken.map_or(0, |at| sizes[theirs[at]]));
                (shift.min(gap.saturating_sub(shift)), light, given, taken)
            })
        });
        offers.max().filter(|offer| offer.0 > 0)
    };
    let found = (0..loads.len()).sorted_by_key(|&it| loads[it]).find_map(&mut exchange);
    let Some((_, light, given, taken)) = found else { return false };
    let given = (held[heavy].remove(given), heavy, light);
    let taken = taken.map(|at| (held[light].remove(at), light, heavy));
    for (item, from, to) in [given].into_iter().chain(taken) {
        let place = held[to].partition_point(|&it| sizes[it] < sizes[item]);
        held[to].insert(place, item);
        (loads[from], loads[to]) = (loads[from] - sizes[item], loads[to] + sizes[item]);
    }
    true
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, repeat_n};

    #[test]
    fn the_longest_worker_is_within_a_tenth_of_the_best_and_mostly_equal() {
        let (mut rng, mut best_found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100 {
            let sizes = (0..7).map(|_| rng.u64(..30)).collect_vec();
            let longest = |workers: Vec<usize>| {
                let loads =
                    workers.into_iter().zip(sizes.iter().copied()).into_grouping_map().sum();
                loads.into_values().max().unwrap()
            };
            let best = repeat_n(0..3, 7).multi_cartesian_product().map(longest).min().unwrap();
            let own = longest(super::assign(&sizes, vec![0; 3]));
            assert!(10 * own <= 11 * best, "{sizes:?}");
            best_found += usize::from(own == best);
        }
        assert!(best_found >= 90, "{best_found}");
    }
}
