//! The intersections of old subdomains with new ones, and their weights.

use std::collections::BTreeMap;

use dashu_int::UBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::cells::{CellSet, Cells, Factor, Sharing};
use crate::analysis::partition::{Leaf, Partition, Paths, Tree};
use crate::analysis::reuse::{Chance, Matrix};
use crate::analysis::solver::{Prover, Region, Solver};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::{Spec, Value};
use crate::progress;

/// The inputs that lie in one old and one new subdomain. `None` is `fault`.
#[derive(Default)]
pub(crate) struct Intersection {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub weight: UBig,
    /// Its cells, as one product of factors for each pair of an old and a new leaf.
    factors: SmallVec<[Box<[Factor]>; 1]>,
}

pub(crate) struct Overlap<'p> {
    pub old: &'p Paths,
    pub new: &'p Paths,
    /// Sorted by old and then new subdomain, faults first.
    pub intersections: Vec<Intersection>,
    /// Whether some cell has several pieces, which are then taken to weigh the same.
    pub is_cut: bool,
}

fn too_many(spec: &Spec, partitions: [&Paths; 2], limit: usize) -> Error {
    let [old, new] = partitions.map(|partition| &spec.versions[partition.version()].name);
    let message =
        format!("the subdomains of {old} and {new} meet in over {limit} places, the limit");
    Diagnostic::error(message).help("drop `--paths`, or raise `--max-subdomains`").into()
}

fn walk(
    partitions: [&Paths; 2],
    prover: &mut Prover,
    stage: &'static str,
    mut visit: impl FnMut([&Leaf; 2], &mut Region, &mut Solver) -> Result<()>,
) -> Result<()> {
    let (trees, mut last) = (partitions.map(|partition| &partition.tree), None);
    progress::begin(stage, Some(trees[0].leaves.len()));
    let mut domain = prover.domain();
    Tree::walk_together(
        trees,
        &mut domain,
        &mut prover.solver,
        &mut |[old, new], region, solver| {
            progress::advance(usize::from(last.replace(old) != Some(old)));
            visit([&trees[0].leaves[old], &trees[1].leaves[new]], region, solver)
        },
    )
}

/// Builds the reuse matrix. A row is given as its number and the intersections that make it up.
pub(super) fn matrix_of<'m, R>(rows: impl Iterator<Item = (usize, R)>, targets: usize) -> Matrix
where
    R: IntoIterator<Item = &'m Intersection> + Clone,
{
    let mut columns = vec![Vec::new(); targets];
    for (row, intersections) in rows {
        let total: UBig =
            intersections.clone().into_iter().map(|intersection| &intersection.weight).sum();
        for intersection in
            intersections.into_iter().filter(|intersection| !intersection.weight.is_zero())
        {
            let chance = Chance::reduced(intersection.weight.clone(), total.clone());
            intersection.new.iter().for_each(|&new| columns[new].push((row, chance.clone())));
        }
    }
    Matrix::new(columns)
}

impl<'p> Overlap<'p> {
    /// `limit` is the most pairs of leaves that may meet.
    pub fn new(
        prover: &mut Prover,
        cells: &mut Cells,
        old: &'p Paths,
        new: &'p Paths,
        limit: usize,
    ) -> Result<Self> {
        let (mut found, mut count, mut pieces) =
            (BTreeMap::<_, Intersection>::new(), 0, UBig::ZERO);
        let (spec, mut scale) = (prover.spec, cells.scale(CellSet::ALL));
        walk([old, new], prover, "intersecting subdomains", |leaves, region, solver| {
            count += 1;
            if count > limit {
                return Err(too_many(spec, [old, new], limit));
            }
            let [old, new] = leaves.map(|leaf| leaf.subdomain);
            let intersection = found.entry((old, new)).or_insert(Intersection {
                old,
                new,
                ..Intersection::default()
            });
            let factors = cells.factors(solver, region);
            pieces += cells.count_factors(&factors);
            intersection.weight += scale.weigh_factors(&cells.diagram, cells.all, &factors);
            intersection.factors.push(factors.into());
            Ok(())
        })?;
        let mut overlap =
            Self { old, new, intersections: found.into_values().collect(), is_cut: false };
        // If no cell was counted twice, no weight is shared and the sums above are already right.
        if pieces != cells.count(cells.all) {
            let mut sharing = overlap.sharing(cells);
            for (intersection, weight) in
                overlap.intersections.iter_mut().zip(sharing.weights(cells))
            {
                intersection.weight = weight;
            }
            overlap.is_cut = sharing.overlaps(cells);
        }
        Ok(overlap)
    }

    /// The old `fault` has no test, so it has no row.
    pub fn matrix(&self) -> Matrix {
        matrix_of(self.rows().filter_map(|row| Some((row[0].old?, row))), self.new.count())
    }

    /// Shares each cell's weight among the intersections that meet it.
    pub(super) fn sharing(&self, cells: &mut Cells) -> Sharing {
        progress::begin("counting the pieces of each cell", None);
        cells.sharing(self.intersections.iter().map(|intersection| &intersection.factors[..]))
    }

    /// The intersections of each old subdomain, `fault` first.
    pub fn rows(&self) -> impl Iterator<Item = &[Intersection]> {
        self.intersections.chunk_by(|a, b| a.old == b.old)
    }

    /// Visits each old and new leaf that intersect, with their common region.
    pub fn walk(
        &self,
        prover: &mut Prover,
        stage: &'static str,
        mut visit: impl FnMut([&Leaf; 2], &mut Region, &mut Solver),
    ) -> Result<()> {
        walk([self.old, self.new], prover, stage, |leaves, region, solver| {
            visit(leaves, region, solver);
            Ok(())
        })
    }

    /// An input of each intersection, replayed in both versions.
    pub fn examples(
        &self,
        prover: &mut Prover,
        intersections: &[&Intersection],
    ) -> Result<Vec<Vec<Value>>> {
        let mut wanted: FxHashMap<_, usize> = intersections
            .iter()
            .map(|intersection| (intersection.old, intersection.new))
            .zip(0..)
            .collect();
        let mut examples = vec![Vec::new(); intersections.len()];
        self.walk(prover, "choosing examples", |[old, new], region, solver| {
            if let Some(at) = wanted.remove(&(old.subdomain, new.subdomain)) {
                examples[at] = region.example(solver);
            }
        })?;
        if !wanted.is_empty() {
            return Err(prover.lost());
        }
        let claims = examples.iter().map(Vec::as_slice).zip(intersections);
        self.old.confirm(
            prover,
            claims.clone().map(|(inputs, intersection)| (inputs, intersection.old)).collect(),
        )?;
        self.new.confirm(
            prover,
            claims.map(|(inputs, intersection)| (inputs, intersection.new)).collect(),
        )?;
        Ok(examples)
    }
}
