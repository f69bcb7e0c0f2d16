//! Sets of positions on a line, as unions of intervals.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::language::model::{Number, compare_numbers};

/// An interval's end: the point just below or just above a number, as in a Dedekind cut.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cut {
    pub at: Number,
    pub above: bool,
}

impl Ord for Cut {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        compare_numbers(&self.at, &other.at).then(self.above.cmp(&other.above))
    }
}

impl PartialOrd for Cut {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Cut {
    pub fn below(at: Number) -> Self {
        Self { at, above: false }
    }

    pub fn above(at: Number) -> Self {
        Self { at, above: true }
    }
}

/// A union of intervals, stored as the sorted cuts at which membership flips. On a discrete axis
/// every cut lies just below a value, so the form is canonical and no interval is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ValueSet {
    starts_inside: bool,
    cuts: Arc<[Cut]>,
}

impl ValueSet {
    pub fn all_or_none(all: bool) -> Self {
        Self { starts_inside: all, cuts: Arc::new([]) }
    }

    pub fn onward(cut: Cut) -> Self {
        Self { starts_inside: false, cuts: Arc::new([cut]) }
    }

    pub fn between(low: Option<&Cut>, high: Option<&Cut>) -> Self {
        if low.zip(high).is_some_and(|(low, high)| low >= high) {
            return Self::all_or_none(false);
        }
        Self { starts_inside: low.is_none(), cuts: low.into_iter().chain(high).cloned().collect() }
    }

    pub fn is_empty(&self) -> bool {
        !self.starts_inside && self.cuts.is_empty()
    }

    pub fn is_bounded(&self) -> bool {
        !self.starts_inside && self.cuts.len().is_multiple_of(2)
    }

    /// How many cuts it takes to write the set.
    pub fn cut_count(&self) -> usize {
        self.cuts.len()
    }

    pub fn contains(&self, position: &Number) -> bool {
        let is_passed =
            |cut: &Cut| compare_numbers(&cut.at, position).then(cut.above.cmp(&false)).is_le();
        let passed = self.cuts.partition_point(is_passed);
        self.starts_inside ^ (passed % 2 == 1)
    }

    pub fn complement(&self) -> Self {
        Self { starts_inside: !self.starts_inside, cuts: self.cuts.clone() }
    }

    /// Each interval's ends, from the left; `None` is unbounded.
    pub fn intervals(&self) -> impl Iterator<Item = (Option<&Cut>, Option<&Cut>)> {
        (usize::from(!self.starts_inside)..=self.cuts.len())
            .step_by(2)
            .map(|end| (end.checked_sub(1).map(|start| &self.cuts[start]), self.cuts.get(end)))
    }

    /// `Some(true)` if all of `self` lies in `other`, `Some(false)` if none does, and `None` if
    /// only part does. An empty set gives `Some(false)`.
    pub fn lies_in(&self, other: &Self) -> Option<bool> {
        let mut side = None;
        for (low, high) in self.intervals() {
            let passed = low.map_or(0, |low| other.cuts.partition_point(|cut| cut <= low));
            let crossed =
                other.cuts.get(passed).is_some_and(|cut| high.is_none_or(|high| cut < high));
            let inside = other.starts_inside ^ (passed % 2 == 1);
            if crossed || side.replace(inside) == Some(!inside) {
                return None;
            }
        }
        side.or(Some(false))
    }

    pub fn intersection(&self, other: &Self) -> Self {
        if other.cuts.is_empty() || self.cuts.is_empty() {
            let (plain, rest) = if self.cuts.is_empty() { (self, other) } else { (other, self) };
            return if plain.starts_inside { rest } else { plain }.clone();
        }
        let (mut mine, mut theirs) = (self.cuts.iter().peekable(), other.cuts.iter().peekable());
        let mut inside = (self.starts_inside, other.starts_inside);
        let mut cuts = SmallVec::<[&Cut; 8]>::new();
        while let Some(next) = mine.peek().into_iter().chain(theirs.peek()).min().copied() {
            let before = inside.0 && inside.1;
            inside.0 ^= mine.next_if_eq(&next).is_some();
            inside.1 ^= theirs.next_if_eq(&next).is_some();
            if before != (inside.0 && inside.1) {
                cuts.push(next);
            }
        }
        Self {
            starts_inside: self.starts_inside && other.starts_inside,
            cuts: cuts.iter().map(|&cut| cut.clone()).collect(),
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.complement().intersection(&other.complement()).complement()
    }
}

#[cfg(test)]
mod tests {
    use super::{Cut, ValueSet};
    use crate::language::model::Number;

    fn random_set(rng: &mut fastrand::Rng) -> ValueSet {
        (0..rng.usize(..4)).fold(ValueSet::all_or_none(false), |set, _| {
            let mut cut =
                || (rng.u8(..6) > 0).then(|| Cut { at: rng.i32(0..6).into(), above: rng.bool() });
            set.union(&ValueSet::between(cut().as_ref(), cut().as_ref()))
        })
    }

    #[test]
    fn set_operations_agree_with_membership() {
        let halves: Vec<Number> = (-2..14).map(|n| Number::from(n) / Number::from(2)).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let (a, b) = (random_set(&mut rng), random_set(&mut rng));
            let both = a.intersection(&b);
            assert!(halves.iter().all(|x| both.contains(x) == (a.contains(x) && b.contains(x))));
            let some_in = halves.iter().any(|x| a.contains(x) && b.contains(x));
            let some_out = halves.iter().any(|x| a.contains(x) && !b.contains(x));
            assert_eq!(both.is_empty(), !some_in);
            assert_eq!(a.lies_in(&b), (!(some_in && some_out)).then_some(some_in));
        }
    }
}
