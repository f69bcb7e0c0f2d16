//! Aligns two lists of code: equal items by Myers' diff, then the rest by token similarity.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// The least Dice coefficient at which two items count as similar.
const LEAST_LIKENESS: f64 = 0.5;
/// The least similarity, and the fewest tokens, for two items that are each other's best match to
/// count as one item at any position.
const TWINS: (f64, usize) = (0.7, 6);
/// Above this many pairs, items are matched by position instead of being compared pairwise.
const MAX_COMPARISONS: usize = 40_000;

/// An item's tokens.
pub(super) type Words<'a> = Vec<&'a str>;

#[derive(Default)]
pub(super) struct Matching {
    /// The diff's hunks, in order, as ranges of the old list and the new. A hunk with one item on
    /// each side is a modified item.
    pub stretches: Vec<[Range<usize>; 2]>,
    /// The old and new index of each item that both changed and moved. Each also appears in
    /// `stretches`, as a removal and an insertion.
    pub moved: Vec<[usize; 2]>,
}

pub(super) fn matching<'a>(old: &[Words<'a>], new: &[Words<'a>]) -> Matching {
    let mut moved = twins(old, new);
    let mut keys: Vec<&Words> = new.iter().collect();
    moved.iter().for_each(|&[a, b]| keys[b] = &old[a]);
    let (mut stretches, mut from) = (Vec::new(), [0, 0]);
    let steps = capture_diff_slices(Algorithm::Myers, &Vec::from_iter(old), &keys);
    let kept = steps.iter().filter(|step| matches!(step, DiffOp::Equal { .. }));
    let kept: Vec<(usize, usize)> =
        kept.flat_map(|step| step.old_range().zip(step.new_range())).collect();
    moved.retain(|&[a, b]| kept.iter().all(|&(this, that)| this != a && that != b));
    for (a, b) in kept.into_iter().chain([(old.len(), new.len())]) {
        stretches.extend(in_gap([old, new], [from[0]..a, from[1]..b], &moved));
        stretches.extend((old.get(a) != new.get(b)).then(|| [a..a + 1, b..b + 1]));
        from = [a + 1, b + 1];
    }
    stretches.retain(|[these, those]| !these.is_empty() || !those.is_empty());
    Matching { stretches, moved }
}

fn in_gap<'a>(
    [old, new]: [&[Words<'a>]; 2],
    [these, those]: [Range<usize>; 2],
    moved: &[[usize; 2]],
) -> Vec<[Range<usize>; 2]> {
    let (mut stretches, mut from) = (Vec::new(), [these.start, those.start]);
    let staying = |range: &Range<usize>, side: usize| -> Vec<usize> {
        range.clone().filter(|&at| moved.iter().all(|it| it[side] != at)).collect()
    };
    let (left, right) = (staying(&these, 0), staying(&those, 1));
    let pairs =
        exprs_of_one_type(left.iter().map(|&at| &old[at]), right.iter().map(|&at| &new[at]));
    let ends = pairs.into_iter().map(|[a, b]| [left[a], right[b]]).chain([[these.end, those.end]]);
    for [a, b] in ends {
        let has_moved =
            moved.iter().any(|it| (from[0]..a).contains(&it[0]) || (from[1]..b).contains(&it[1]));
        match has_moved {
            true => stretches.extend([[from[0]..a, from[1]..from[1]], [a..a, from[1]..b]]),
            false => stretches.push([from[0]..a, from[1]..b]),
        }
        stretches.extend((a < these.end).then(|| [a..a + 1, b..b + 1]));
        from = [a + 1, b + 1];
    }
    stretches
}

/// Pairs the items that have no exact copy on the other side and are each other's unique best
/// match.
pub(super) fn twins<'a>(old: &[Words<'a>], new: &[Words<'a>]) -> Vec<[usize; 2]> {
    let [these, those] = [(old, new), (new, old)].map(|(own, other)| {
        let other: FxHashSet<&Words> = other.iter().collect();
        let changed =
            own.iter().enumerate().filter(|(_, it)| it.len() >= TWINS.1 && !other.contains(it));
        changed.map(|(at, words)| (at, sorted(words))).collect::<Vec<_>>()
    });
    if these.len() * those.len() > MAX_COMPARISONS {
        return Vec::new();
    }
    let best = |words: &Words, among: &[(usize, Words)]| {
        let scores: Vec<f64> = among.iter().map(|(_, other)| likeness(words, other)).collect();
        let most = scores.iter().copied().fold(TWINS.0, f64::max);
        let mut leaders = (0..scores.len()).filter(|&at| scores[at] == most);
        leaders.next().filter(|_| leaders.next().is_none())
    };
    let pair = |(at, (a, words)): (usize, &(usize, Words))| {
        let (b, other) = &those[best(words, &those)?];
        (best(other, &these) == Some(at)).then_some([*a, *b])
    };
    these.iter().enumerate().filter_map(pair).collect()
}

fn sorted<'a>(words: &Words<'a>) -> Words<'a> {
    let mut words = words.clone();
    words.sort_unstable();
    words
}

/// The order-preserving pairing with the greatest total similarity, by dynamic programming as for a
/// longest common subsequence.
fn exprs_of_one_type<'w, 'a: 'w>(
    old: impl Iterator<Item = &'w Words<'a>>,
    new: impl Iterator<Item = &'w Words<'a>>,
) -> Vec<[usize; 2]> {
    let (old, new): (Vec<Words>, Vec<Words>) =
        (old.map(sorted).collect(), new.map(sorted).collect());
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
