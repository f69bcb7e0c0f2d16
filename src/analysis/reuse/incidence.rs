//! Which old subdomains are contained in which new ones, and which intersect them. Known samples
//! settle most pairs, and the solver proves the rest.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use crate::analysis::partition::{Implied, Inputs, Partition, Places, Subdomains};
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::Spec;
use crate::progress;

/// An input, with its old subdomains and its new ones.
pub(super) struct Sample {
    pub inputs: Inputs,
    pub old: Places,
    pub new: FixedBitSet,
}

/// The incidence matrix: a row for each old subdomain, and a column for each new one. A column is
/// "sure" if it contains a whole row, so that an old test is certain to reach it.
pub(crate) struct Incidence<'p> {
    pub old: &'p Subdomains,
    pub new: &'p Subdomains,
    /// Whether the matrix is so large that a sure column lists only one row that it contains.
    pub is_trimmed: bool,
    /// For each row, the columns that it may intersect, flagged if proved to contain it.
    pub(super) rows: Vec<Vec<(usize, bool)>>,
    /// The condition of each row, and of each column.
    pub(super) terms: [Vec<Term>; 2],
    pub(super) samples: Vec<Sample>,
    /// For each row, the columns that hold all of its samples, and those that hold any.
    holding: Vec<FixedBitSet>,
    pub(super) intersection: Vec<FixedBitSet>,
}

impl<'p> Incidence<'p> {
    /// With more than `most_entries`, only the columns that are not sure are worked out.
    pub fn new(
        prover: &mut Prover,
        old: &'p Subdomains,
        new: &'p Subdomains,
        most_entries: usize,
    ) -> Result<Self> {
        let terms = [old, new]
            .map(|side| (0..side.count()).map(|at| side.term(prover, Some(at))).collect());
        let mut incidence = Self {
            old,
            new,
            is_trimmed: old.count() * new.count() > most_entries,
            rows: vec![Vec::new(); old.count()],
            terms,
            samples: Vec::new(),
            holding: vec![(0..new.count()).collect(); old.count()],
            intersection: vec![FixedBitSet::with_capacity(new.count()); old.count()],
        };
        progress::begin("running samples", None);
        let (spec, inputs) = (prover.spec, [&old.samples[..], &new.samples].concat());
        let inputs: Vec<Inputs> = IndexSet::<Inputs>::from_iter(inputs).into_iter().collect();
        let samples = inputs.par_iter().with_min_len(32).map(|it| incidence.sample(spec, it));
        for sample in samples.collect::<Vec<_>>() {
            incidence.keep(sample);
        }
        let sure = incidence.prove_inclusions(prover)?;
        let wanted: Vec<usize> = (0..new.count())
            .filter(|&column| !incidence.is_trimmed || !sure.contains(column))
            .collect();
        incidence.prove_misses(prover, &wanted)?;
        Ok(incidence)
    }

    fn sample(&self, spec: &Spec, inputs: &Inputs) -> Sample {
        let mut new = FixedBitSet::with_capacity(self.new.count());
        new.extend(self.new.run(spec, inputs).subdomains());
        Sample { inputs: inputs.clone(), old: self.old.run(spec, inputs).subdomains, new }
    }

    fn keep(&mut self, sample: Sample) -> &Sample {
        for &row in &sample.old {
            self.holding[row as usize].intersect_with(&sample.new);
            self.intersection[row as usize].union_with(&sample.new);
        }
        self.samples.push_mut(sample)
    }

    /// A best-effort witness of `term` in the region: replayed, checked by `is_right`, and kept.
    pub(super) fn find(
        &mut self,
        prover: &mut Prover,
        region: &mut Region,
        term: Term,
        is_right: impl Fn(&Sample) -> bool,
    ) -> Result<Result<&Sample, Verdict>> {
        match prover.solver.best_effort(|solver| region.witness_of(solver, term)) {
            Ok(inputs) => {
                let sample = self.sample(prover.spec, &inputs.into());
                prover.confirm(&sample.inputs, is_right(&sample))?;
                Ok(Ok(self.keep(sample)))
            }
            Err(verdict) => Ok(Err(verdict)),
        }
    }

    /// The region of `term`, with `inputs` as its witness. They must satisfy it.
    pub(super) fn region(prover: &mut Prover, term: Term, inputs: &Inputs) -> Result<Region> {
        let mut region = prover.domain();
        region.move_to(inputs);
        let verdict = region.add(&mut prover.solver, term);
        prover.confirm(inputs, verdict == Verdict::Yes).map(|()| region)
    }

    /// Returns the columns in which some row lies.
    fn prove_inclusions(&mut self, prover: &mut Prover) -> Result<FixedBitSet> {
        let mut sure = FixedBitSet::with_capacity(self.new.count());
        let columns: FxHashMap<Term, usize> = self.terms[1].iter().copied().zip(0..).collect();
        for (row, term) in self.terms[0].iter().enumerate() {
            self.rows[row].extend(columns.get(term).map(|&column| (column, true)));
            sure.extend(columns.get(term).copied());
        }
        progress::begin("comparing subdomains", Some(self.old.count()));
        for row in 0..self.old.count() {
            progress::advance(1);
            let mut likely = self.holding[row].clone();
            self.rows[row].iter().for_each(|&(column, _)| likely.remove(column));
            if self.is_trimmed {
                likely.difference_with(&sure);
            }
            if likely.is_clear() {
                continue;
            }
            let mut region = Self::region(prover, self.terms[0][row], &self.old.list[row].witness)?;
            let implied = Implied::by(prover.terms(), self.terms[0][row]);
            for column in likely.ones() {
                if !self.holding[row].contains(column) {
                    continue;
                }
                let rest = implied.rest_of(prover.terms(), &region, self.terms[1][column]);
                let outside = prover.terms().not(rest);
                let is_right = |it: &Sample| it.lies_in(row) && !it.new.contains(column);
                if self.find(prover, &mut region, outside, is_right)?.err() == Some(Verdict::No) {
                    self.rows[row].push((column, true));
                    sure.insert(column);
                }
            }
        }
        Ok(sure)
    }

    /// Adds to each row those of the columns that are not proved disjoint from it.
    fn prove_misses(&mut self, prover: &mut Prover, columns: &[usize]) -> Result<()> {
        progress::begin("intersecting subdomains", Some(self.old.count()));
        for row in 0..self.old.count() {
            progress::advance(1);
            let is_new = |column: &usize| !self.rows[row].contains(&(*column, true));
            let (mut met, open): (Vec<usize>, Vec<usize>) = columns
                .iter()
                .copied()
                .filter(is_new)
                .partition(|&it| self.intersection[row].contains(it));
            if !open.is_empty() {
                let mut region =
                    Self::region(prover, self.terms[0][row], &self.old.list[row].witness)?;
                met.extend(self.not_missed(prover, &mut region, open)?);
            }
            self.rows[row].extend(met.into_iter().map(|column| (column, false)));
            self.rows[row].sort_unstable();
        }
        Ok(())
    }

    /// The columns in `open` that are not proved disjoint from the region. It asks about their
    /// union, so one unsatisfiable query rules out all the disjoint ones.
    pub(super) fn not_missed(
        &mut self,
        prover: &mut Prover,
        region: &mut Region,
        mut open: Vec<usize>,
    ) -> Result<Vec<usize>> {
        open.retain(|&column| !region.trivially_excludes(prover.terms(), self.terms[1][column]));
        let mut met = Vec::new();
        while !open.is_empty() {
            let any = prover.terms().any(open.iter().map(|&column| self.terms[1][column]));
            let is_right = |sample: &Sample| open.iter().any(|&column| sample.new.contains(column));
            match self.find(prover, region, any, is_right)? {
                Ok(sample) => {
                    met.extend(open.extract_if(.., |column| sample.new.contains(*column)))
                }
                Err(Verdict::No) => break,
                Err(_) => met.append(&mut open),
            }
        }
        Ok(met)
    }
}

impl Sample {
    pub fn lies_in(&self, row: usize) -> bool {
        self.old.binary_search(&(row as u32)).is_ok()
    }
}
