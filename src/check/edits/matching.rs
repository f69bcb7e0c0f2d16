//! Lines up two lists of code: first the items that are the same, then those that are alike.

use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Two items are alike if they share this much of their tokens.
const LEAST_LIKENESS: f64 = 0.5;
/// A longer stretch of changed items is lined up by position.
const MAX_COMPARISONS: usize = 40_000;

/// An item's tokens.
pub(super) type Words<'a> = Vec<&'a str>;

/// The stretches of the old list and of the new that differ, in order. One item on each side
/// is an item that changed.
pub(super) fn stretches(old: &[Words], new: &[Words]) -> Vec<[Range<usize>; 2]> {
    let mut gaps: Vec<[Range<usize>; 2]> = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let (these, those) = (step.old_range(), step.new_range());
        match gaps.last_mut() {
            _ if matches!(step, DiffOp::Equal { .. }) => {}
            Some([a, b]) if (a.end, b.end) == (these.start, those.start) => {
                (a.end, b.end) = (these.end, those.end);
            }
            _ => gaps.push([these, those]),
        }
    }
    let mut stretches = Vec::new();
    for [these, those] in gaps {
        let (mut from, pairs) =
            ([these.start, those.start], alike(&old[these.clone()], &new[those.clone()]));
        for [a, b] in pairs.into_iter().map(|[a, b]| [these.start + a, those.start + b]) {
            stretches.extend([[from[0]..a, from[1]..b], [a..a + 1, b..b + 1]]);
            from = [a + 1, b + 1];
        }
        stretches.push([from[0]..these.end, from[1]..those.end]);
    }
    stretches.retain(|[these, those]| !these.is_empty() || !those.is_empty());
    stretches
}

/// The pairs, in order, whose likeness adds up to the most.
fn alike(old: &[Words], new: &[Words]) -> Vec<[usize; 2]> {
    let [old, new] = [old, new].map(|list| {
        let mut list = list.to_vec();
        list.iter_mut().for_each(|words| words.sort_unstable());
        list
    });
    if old.len() * new.len() > MAX_COMPARISONS {
        let is_alike = |&at: &usize| likeness(&old[at], &new[at]) >= LEAST_LIKENESS;
        return (0..old.len().min(new.len())).filter(is_alike).map(|at| [at, at]).collect();
    }
    let mut best = vec![vec![0.0; new.len() + 1]; old.len() + 1];
    for (a, b) in (0..old.len()).rev().flat_map(|a| (0..new.len()).rev().map(move |b| (a, b))) {
        let own = Some(likeness(&old[a], &new[b])).filter(|&own| own >= LEAST_LIKENESS);
        let paired = own.map_or(0.0, |own| own + best[a + 1][b + 1]);
        best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
    }
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while a < old.len() && b < new.len() {
        if best[a][b] == best[a + 1][b] {
            a += 1;
        } else if best[a][b] == best[a][b + 1] {
            b += 1;
        } else {
            pairs.push([a, b]);
            (a, b) = (a + 1, b + 1);
        }
    }
    pairs
}

/// Dice's coefficient of two sorted lists.
fn likeness(these: &[&str], those: &[&str]) -> f64 {
    let (mut others, mut shared) = (those.iter().peekable(), 0);
    for word in these {
        while others.next_if(|other| *other < word).is_some() {}
        shared += usize::from(others.next_if_eq(&word).is_some());
    }
    2.0 * shared as f64 / (these.len() + those.len()).max(1) as f64
}
