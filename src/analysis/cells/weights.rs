//! Counts and weighs sets of cells, in whole numbers over one common denominator.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::diagram::Node;
use super::{CellSet, Cells, Diagram, Factor};
use crate::language::model::Number;

/// Weighs sets of cells in integers. A cell with count n contributes 1/n of its weight, and all
/// weights are scaled by a common factor so that every division is exact.
pub(crate) struct Scale {
    /// For each level, each slot's weight, and their sum.
    levels: Vec<(Vec<UBig>, UBig)>,
    /// The weight of [`CellSet::ALL`].
    whole: UBig,
    /// Cached weights. Each is taken over all levels, so a skipped level needs no correction.
    known: FxHashMap<CellSet, UBig>,
    shares: FxHashMap<Factor, Number>,
}

fn least_common_multiple<'a>(numbers: impl IntoIterator<Item = &'a UBig>) -> UBig {
    numbers
        .into_iter()
        .fold(UBig::ONE, |multiple, number| number / (&multiple).gcd(number) * multiple)
}

/// Integers in the same proportions as the shares.
fn whole_numbers(shares: &[Number]) -> Vec<UBig> {
    let denominator = Number::from(least_common_multiple(shares.iter().map(Number::denominator)));
    shares.iter().map(|share| (share * &denominator).trunc().into_parts().1).collect()
}

impl Cells {
    /// A scale by the choices' shares. It is exact for diagrams whose counts occur in `sharing`.
    pub fn scale(&self, sharing: CellSet) -> Scale {
        let weights = self.levels.iter().map(|level| whole_numbers(&level.shares));
        let counts = self.diagram.counts(sharing).into_iter().filter(|&count| count > 0);
        let counts: Vec<UBig> = counts.map(UBig::from).collect();
        Scale::new(weights, least_common_multiple(&counts))
    }
}

impl Scale {
    fn new(weights: impl Iterator<Item = Vec<UBig>>, factor: UBig) -> Self {
        let with_sum = |weights: Vec<UBig>| {
            let sum = weights.iter().sum();
            (weights, sum)
        };
        let levels: Vec<(Vec<UBig>, UBig)> = weights.map(with_sum).collect();
        let whole = levels.iter().fold(factor, |whole, (_, sum)| whole * sum);
        Self { levels, whole, known: FxHashMap::default(), shares: FxHashMap::default() }
    }

    /// From the shares of each level's slots.
    pub(super) fn of_shares(levels: &[Vec<Number>]) -> Self {
        Self::new(levels.iter().map(|shares| whole_numbers(shares)), UBig::ONE)
    }

    pub(super) fn counting(diagram: &Diagram) -> Self {
        Self::new(diagram.arities.iter().map(|&arity| vec![UBig::ONE; arity]), UBig::ONE)
    }

    /// The weight of each slot of a level, and their sum.
    pub(super) fn level(&self, level: usize) -> &(Vec<UBig>, UBig) {
        &self.levels[level]
    }

    pub(super) fn weigh(&mut self, diagram: &Diagram, set: CellSet) -> UBig {
        if let Some(known) = self.known.get(&set) {
            return known.clone();
        }
        let weight = match diagram.node(set) {
            Node::Count(0) => UBig::ZERO,
            Node::Count(count) => &self.whole / count,
            Node::Branch { level, .. } => {
                let sum: UBig =
                    crate::deep(|| self.slot_weights(diagram, set, *level).into_iter().sum());
                sum / &self.levels[*level].1
            }
        };
        self.known.entry(set).or_insert(weight).clone()
    }

    /// The weight of the cells of `all` that lie in every factor. Factors are independent, so their
    /// shares multiply and their intersection need not be built.
    pub fn weigh_factors(&mut self, diagram: &Diagram, all: CellSet, factors: &[Factor]) -> UBig {
        let (mut above, mut below) = (self.weigh(diagram, all), UBig::ONE);
        for factor in factors {
            if !self.shares.contains_key(factor) {
                let [part, whole] =
                    [factor.cells, factor.among].map(|set| self.weigh(diagram, set));
                self.shares.insert(*factor, Number::from_parts(part.into(), whole.max(UBig::ONE)));
            }
            let share = &self.shares[factor];
            above *= share.numerator().unsigned_abs();
            below *= share.denominator();
        }
        above / below
    }

    /// The relative weight of the set's cells that take each slot of `level`.
    fn slot_weights(&mut self, diagram: &Diagram, set: CellSet, level: usize) -> Vec<UBig> {
        let under = |slot| {
            self.weigh(diagram, diagram.child(set, level, slot)) * &self.levels[level].0[slot]
        };
        (0..diagram.arities[level]).map(under).collect()
    }

    /// The weight of the set's cells that take each slot of each level.
    pub(super) fn by_slot(&mut self, diagram: &Diagram, set: CellSet) -> Vec<Vec<UBig>> {
        // For each node reached at this level, the weighted share of paths that lead to it.
        let mut reaching = FxHashMap::from_iter([(set, self.whole.clone())]);
        let mut result = Vec::new();
        for (level, &arity) in diagram.arities.iter().enumerate() {
            let mut next = FxHashMap::<CellSet, UBig>::default();
            let mut weights = vec![UBig::ZERO; arity];
            for (node, walks) in reaching {
                for (slot, weight) in weights.iter_mut().enumerate() {
                    let child = diagram.child(node, level, slot);
                    let walks = &walks * &self.levels[level].0[slot] / &self.levels[level].1;
                    *weight += &walks * self.weigh(diagram, child);
                    *next.entry(child).or_default() += walks;
                }
            }
            result.push(weights.into_iter().map(|weight| weight / &self.whole).collect());
            reaching = next;
        }
        result
    }

    /// Draws a cell by weight from a non-empty set, as the slot that it takes at each level.
    pub(super) fn draw(
        &mut self,
        diagram: &Diagram,
        mut set: CellSet,
        rng: &mut fastrand::Rng,
    ) -> Vec<usize> {
        let take = |level| {
            let slot = Self::pick(&self.slot_weights(diagram, set, level), rng);
            set = diagram.child(set, level, slot);
            slot
        };
        (0..diagram.arities.len()).map(take).collect()
    }

    /// Draws an index by weight.
    pub fn pick(weights: &[UBig], rng: &mut fastrand::Rng) -> usize {
        let total: UBig = weights.iter().sum();
        let drawn = (total * rng.u64(..)) >> 64;
        let mut passed = UBig::ZERO;
        let is_past = |weight: &UBig| {
            passed += weight;
            passed > drawn
        };
        weights.iter().position(is_past).unwrap_or(0)
    }
}
