//! Finds all independence pairs among one decision's vectors by partition refinement, which avoids
//! comparing every two.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Vector;
use crate::language::model::{Flavour, Seen};

/// One way to meet a goal: take any one vector from each list. Vectors are given by index.
pub(super) type Way = Vec<Vec<u32>>;

/// Each vector's equivalence class. Two share a class if they agree on every condition added.
struct Agreement(Vec<u32>);

impl Agreement {
    fn take_in(&mut self, vectors: &[&Vector], at: usize, value: fn(Seen) -> Option<bool>) {
        let (mut numbers, mut next) = (vec![[None; 3]; vectors.len()], 0..);
        for (number, vector) in self.0.iter_mut().zip(vectors) {
            let new = &mut numbers[*number as usize][value(vector.seen[at]).map_or(2, usize::from)];
            *new = new.or_else(|| next.next());
            *number = new.unwrap_or_default();
        }
    }
}

/// For each condition, the ways to make a pair, the true halves first.
pub(super) fn pairs(vectors: &[&Vector], flavour: Flavour) -> Vec<Vec<Way>> {
    let conditions = vectors.first().map_or(0, |vector| vector.seen.len());
    let is_unique_cause = flavour == Flavour::UniqueCause;
    // For each condition, the vectors where it is unmasked, with their class on later conditions.
    let mut unmasked_in = vec![Vec::new(); conditions];
    for (at, vector) in vectors.iter().enumerate() {
        vector.unmasked.iter().for_each(|&condition| unmasked_in[condition].push((at, 0)));
    }
    let [mut later, mut earlier, mut way_in] = [(); 3].map(|()| Agreement(vec![0; vectors.len()]));
    for condition in (0..conditions).rev().filter(|_| is_unique_cause) {
        unmasked_in[condition].iter_mut().for_each(|(at, number)| *number = later.0[*at]);
        later.take_in(vectors, condition, Seen::value);
    }
    // An undefined condition matches either value, so such vectors must be compared pairwise.
    let is_wild = |vector: &&Vector| is_unique_cause && vector.seen.contains(&Seen::Undefined);
    let is_wild: Vec<bool> = vectors.iter().map(is_wild).collect();
    let of_condition = |(condition, unmasked_in): (usize, Vec<(usize, u32)>)| {
        let any_is_wild = unmasked_in.iter().any(|&(at, _)| is_wild[at]);
        let mut alike = IndexMap::<_, [Vec<u32>; 2], FxBuildHasher>::default();
        for (at, later) in unmasked_in {
            let common = match is_unique_cause && !any_is_wild {
                true => (earlier.0[at], later),
                false => (way_in.0[at], 0),
            };
            let half = usize::from(vectors[at].seen[condition] == Seen::False);
            alike.entry(common).or_default()[half].push(at as u32);
        }
        if is_unique_cause {
            earlier.take_in(vectors, condition, Seen::value);
        }
        if flavour != Flavour::Masking {
            way_in.take_in(vectors, condition, Seen::evaluated);
        }
        let mut ways: Vec<Way> = Vec::new();
        for [true_halves, false_halves] in alike.into_values() {
            if !any_is_wild {
                ways.push(vec![true_halves, false_halves]);
                continue;
            }
            ways.extend(true_halves.into_iter().map(|half| {
                let pairs = |&other: &u32| {
                    vectors[half as usize].pairs_with(vectors[other as usize], condition, flavour)
                };
                vec![vec![half], false_halves.iter().copied().filter(pairs).collect()]
            }));
        }
        ways.retain(|way| way.iter().all(|half| !half.is_empty()));
        ways.shrink_to_fit();
        ways
    };
    unmasked_in.into_iter().enumerate().map(of_condition).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{Flavour, Vector, pairs};
    use crate::language::model::Logic;

    fn random_logic(conditions: std::ops::Range<usize>, rng: &mut fastrand::Rng) -> Logic {
        if conditions.len() == 1 {
            return Logic::Condition(conditions.start);
        }
        let middle = rng.usize(conditions.start + 1..conditions.end);
        let sides = [conditions.start..middle, middle..conditions.end];
        let operands = sides.map(|side| random_logic(side, rng)).into();
        let chain = Logic::Chain { stops_on: rng.bool(), operands };
        if rng.bool() { chain } else { Logic::Not(chain.into()) }
    }

    #[test]
    fn the_pairs_are_those_found_by_comparing_each_two() {
        let (mut rng, mut total) = (fastrand::Rng::with_seed(1), 0);
        for flavour in [Flavour::UniqueCause, Flavour::ShortCircuit, Flavour::Masking].repeat(100) {
            let (count, undefined) = (rng.usize(1..7), rng.u8(..2));
            let logic = random_logic(0..count, &mut rng);
            let vectors = [(); 20].map(|()| {
                let value = |_| (rng.u8(..9) >= undefined).then(|| rng.bool());
                let values: Vec<_> = (0..count).map(value).collect();
                Vector::of_values(&logic, &values, flavour == Flavour::UniqueCause)
            });
            for (condition, ways) in pairs(&vectors.each_ref(), flavour).iter().enumerate() {
                let each = |way: &Vec<Vec<u32>>| -> Vec<_> {
                    way[0].iter().flat_map(|&a| way[1].iter().map(move |&b| (a, b))).collect()
                };
                let mut wanted = each(&vec![(0..20).collect(); 2]);
                wanted.retain(|&(a, b)| {
                    let (a, b) = (&vectors[a as usize], &vectors[b as usize]);
                    a.shows(condition) == Some(true) && a.pairs_with(b, condition, flavour)
                });
                total += wanted.len();
                let found: BTreeSet<_> = ways.iter().flat_map(each).collect();
                assert_eq!(found, wanted.into_iter().collect(), "{flavour} {logic:?}");
            }
        }
        assert!(total > 1_000);
    }
}
