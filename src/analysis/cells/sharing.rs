//! Weighs overlapping sets of cells, splitting each cell's weight evenly among the sets that
//! contain it.
//!
//! Each set stays a product of factors rather than one diagram. The products are sorted into a
//! trie, so that a common prefix of factors is summed and weighed only once.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::{CellSet, Cells, Combine, Diagram, Factor, Scale, product};
use crate::progress;

/// The factors of one set, the topmost first.
type Product = Box<[CellSet]>;

pub(crate) struct Sharing {
    products: Vec<Product>,
    /// Indices into `products`, sorted so that those with a common prefix are adjacent.
    order: Vec<usize>,
    /// For each cell, how many of the sets hold it.
    counts: CellSet,
    scale: Scale,
}

impl Cells {
    /// Each set is given as a union of products of factors.
    pub fn sharing<'f>(&mut self, sets: impl Iterator<Item = &'f [Box<[Factor]>]>) -> Sharing {
        let diagram = &mut self.diagram;
        let products: Vec<Product> = sets.map(|parts| as_product(diagram, parts)).collect();
        let mut order: Vec<usize> = (0..products.len()).collect();
        order.sort_unstable_by(|&a, &b| {
            let [a, b] = [a, b].map(|at| products[at].iter().map(|&set| rank(diagram, set)));
            a.cmp(b)
        });
        let sum = Branch { products: &products, members: &order, depth: 0 }.sum(diagram);
        let counts = diagram.combine(Combine::Product, sum, self.all);
        Sharing { products, order, counts, scale: self.scale(counts) }
    }
}

impl Sharing {
    /// Whether some cell is in several sets.
    pub fn overlaps(&self, cells: &Cells) -> bool {
        cells.diagram.counts(self.counts).iter().any(|&count| count > 1)
    }

    /// The weight of each set.
    pub fn weights(&mut self, cells: &mut Cells) -> Vec<UBig> {
        progress::begin("weighing", Some(self.products.len()));
        let mut weights = vec![UBig::ZERO; self.products.len()];
        let walks = Walks { reaching: vec![(self.counts, UBig::ONE)], total: UBig::ONE };
        let root = Branch { products: &self.products, members: &self.order, depth: 0 };
        root.weigh(&mut cells.diagram, &mut self.scale, walks, &mut weights);
        weights
    }

    /// A cell of a set, drawn by weight, and whether other sets hold it too.
    pub fn draw(
        &mut self,
        cells: &mut Cells,
        set: usize,
        rng: &mut fastrand::Rng,
    ) -> (Vec<usize>, bool) {
        let diagram = &mut cells.diagram;
        let own = product(diagram, self.products[set].iter().copied());
        let shared = diagram.combine(Combine::Product, own, self.counts);
        let cell = self.scale.draw(diagram, shared, rng);
        let is_shared = diagram.count_at(shared, &cell) > 1;
        (cell, is_shared)
    }
}

fn rank(diagram: &Diagram, set: CellSet) -> (usize, CellSet) {
    (diagram.level(set), set)
}

fn as_product(diagram: &mut Diagram, parts: &[Box<[Factor]>]) -> Product {
    if let [only] = parts {
        let mut sets: Product = only.iter().map(|factor| factor.cells).collect();
        sets.sort_unstable_by_key(|&set| rank(diagram, set));
        return sets;
    }
    let sets: Vec<CellSet> =
        parts.iter().map(|part| product(diagram, part.iter().map(|factor| factor.cells))).collect();
    [diagram.combine_all(Combine::Union, &sets)].into()
}

/// A trie node: the products that share their first `depth` factors.
#[derive(Clone, Copy)]
struct Branch<'a> {
    products: &'a [Product],
    members: &'a [usize],
    depth: usize,
}

impl Branch<'_> {
    /// The children, each with its next factor, topmost first. Products that end here lead.
    fn children(self) -> impl DoubleEndedIterator<Item = (Option<CellSet>, Self)> {
        let next = move |member: usize| self.products[member].get(self.depth).copied();
        self.members
            .chunk_by(move |&a, &b| next(a) == next(b))
            .map(move |members| (next(members[0]), Self { members, depth: self.depth + 1, ..self }))
    }

    /// The sum of the products, without their first `depth` factors.
    fn sum(self, diagram: &mut Diagram) -> CellSet {
        let mut terms = Vec::new();
        for (factor, twig) in self.children().rev() {
            terms.push(match factor {
                None => diagram.count(twig.members.len() as u32),
                Some(factor) => {
                    let rest = crate::deep(|| twig.sum(diagram));
                    diagram.combine(Combine::Product, factor, rest)
                }
            });
        }
        // Add from the deepest level up, so that each partial sum is a subdiagram of the next.
        let levels: Vec<&[CellSet]> =
            terms.chunk_by(|&a, &b| diagram.level(a) == diagram.level(b)).collect();
        levels.into_iter().fold(CellSet::NONE, |below, level| {
            let level = diagram.combine_all(Combine::Sum, level);
            diagram.combine(Combine::Sum, level, below)
        })
    }

    fn weigh(self, diagram: &mut Diagram, scale: &mut Scale, mut walks: Walks, into: &mut [UBig]) {
        for (factor, twig) in self.children() {
            let Some(factor) = factor else {
                let weight = walks.weight(diagram, scale);
                twig.members.iter().for_each(|&member| into[member] = weight.clone());
                progress::advance(twig.members.len());
                continue;
            };
            walks.descend(diagram, scale, diagram.level(factor));
            let within = walks.within(diagram, factor);
            crate::deep(|| twig.weigh(diagram, scale, within, into));
        }
    }
}

/// Weighted counts of paths from a diagram's root, where a slot of weight w counts as w edges.
struct Walks {
    /// How many paths end at each node.
    reaching: Vec<(CellSet, UBig)>,
    /// The number of all paths, including those that have left the set.
    total: UBig,
}

impl Walks {
    /// Extends the paths until none ends above level `goal`.
    fn descend(&mut self, diagram: &Diagram, scale: &Scale, goal: usize) {
        while let Some(level) = self.reaching.iter().map(|&(node, _)| diagram.level(node)).min()
            && level < goal
        {
            let (weights, sum) = scale.level(level);
            let mut next = FxHashMap::<CellSet, UBig>::default();
            for (node, walks) in &self.reaching {
                for (slot, weight) in weights.iter().enumerate() {
                    match diagram.child(*node, level, slot) {
                        CellSet::NONE => {}
                        child => *next.entry(child).or_default() += walks * weight,
                    }
                }
            }
            self.reaching = next.into_iter().collect();
            self.total *= sum;
        }
    }

    /// Restricts the paths to `factor`, which must not depend on a level that they have passed.
    fn within(&self, diagram: &mut Diagram, factor: CellSet) -> Self {
        let narrowed = |(node, walks): &(CellSet, UBig)| {
            (diagram.combine(Combine::Product, factor, *node), walks.clone())
        };
        Self { reaching: self.reaching.iter().map(narrowed).collect(), total: self.total.clone() }
    }

    fn weight(&self, diagram: &Diagram, scale: &mut Scale) -> UBig {
        let weights = self.reaching.iter().map(|(node, walks)| scale.weigh(diagram, *node) * walks);
        weights.sum::<UBig>() / &self.total
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use dashu_int::UBig;
    use fastrand::Rng;

    use super::{CellSet, Cells, Combine, Factor};
    use crate::analysis::cells::Categories;
    use crate::analysis::solver::Prover;
    use crate::language::check::spec;
    use crate::language::model::Number;

    const LEVELS: usize = 5;

    /// Factors of one or two levels, which need not be neighbours.
    fn random_part(cells: &mut Cells, rng: &mut Rng) -> Box<[Factor]> {
        let mut levels: Vec<usize> = (0..LEVELS).filter(|_| rng.bool()).collect();
        rng.shuffle(&mut levels);
        let factors = levels.chunks(rng.usize(1..=2)).map(|levels| {
            let sets = levels.iter().map(|&level| {
                let slots = rng.u8(1..7);
                cells.diagram.choosing(level, |slot| slots >> slot & 1 == 1)
            });
            let sets: Vec<CellSet> = sets.collect();
            Factor { cells: cells.diagram.combine_all(Combine::Union, &sets), among: CellSet::ALL }
        });
        factors.collect()
    }

    #[test]
    fn the_weights_are_those_of_sharing_out_each_cell() {
        let category = |at| {
            format!(
                "input x{at}: int
                 category c{at} {{ a: x{at} < 0 weight {at}.5, b: x{at} == 0, c: x{at} > 0 }}\n"
            )
        };
        let spec = spec(&((0..LEVELS).map(category).collect::<String>() + "assume x1 <= x3"));
        let mut prover = Prover::new(&spec, Duration::from_secs(10)).unwrap();
        let categories = Categories::new(&mut prover, &mut Vec::new()).unwrap();
        let mut cells = Cells::new(&mut prover, &categories);
        for seed in 0..60 {
            let rng = &mut Rng::with_seed(seed);
            let mut set =
                |_| (0..rng.usize(3..9) / 3).map(|_| random_part(&mut cells, rng)).collect();
            let sets: Vec<Vec<Box<[Factor]>>> = (0..=seed / 3).map(&mut set).collect();
            let mut expected = vec![Number::ZERO; sets.len()];
            for code in 0..3usize.pow(LEVELS as u32) {
                let cell: Vec<usize> =
                    (0..LEVELS as u32).map(|at| code / 3usize.pow(at) % 3).collect();
                let holds = |set| cells.diagram.count_at(set, &cell) == 1;
                let is_in = |at: &usize| {
                    sets[*at].iter().any(|part| part.iter().all(|factor| holds(factor.cells)))
                };
                let holders: Vec<usize> =
                    (0..sets.len()).filter(|_| holds(cells.all)).filter(is_in).collect();
                let shares = cells.levels.iter().zip(&cell).map(|(level, &at)| &level.shares[at]);
                let weight = shares.fold(Number::ONE, |product, share| product * share);
                for &at in &holders {
                    expected[at] += &weight / Number::from(holders.len());
                }
            }
            let weights = cells.sharing(sets.iter().map(Vec::as_slice)).weights(&mut cells);
            let total = Number::from(weights.iter().sum::<UBig>());
            let expected_total = expected.iter().fold(Number::ZERO, |sum, each| sum + each);
            assert_eq!(total.is_zero(), expected_total.is_zero(), "seed {seed}");
            for (weight, expected) in weights.into_iter().zip(expected) {
                assert_eq!(
                    Number::from(weight) * &expected_total,
                    expected * &total,
                    "seed {seed}"
                );
            }
        }
    }
}
