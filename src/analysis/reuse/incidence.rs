//! Which old subdomains lie in which new ones, and which meet them. Inputs that are at hand settle
//! most pairs, and the solver proves the rest.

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

/// An old subdomain is a row, and a new one a column.
pub(crate) struct Incidence<'p> {
    pub old: &'p Subdomains,
    pub new: &'p Subdomains,
    /// Whether a sure column lists only one row that lies in it.
    pub is_trimmed: bool,
    /// For each row, the columns that it is not proved to miss, each with whether it is proved to
    /// lie in it.
    pub(super) rows: Vec<Vec<(usize, bool)>>,
    /// That an input lies in each row, and in each column.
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

    /// An input of the region that meets a condition, replayed. It must be as `is_right` says.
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

    /// The region of a condition that these inputs meet.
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

    /// Lists in each row those of the columns that it is not proved to miss.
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

    /// Those of the columns that the region is not proved to miss. One proof serves for all that
    /// it does miss.
    pub(super) fn not_missed(
        &mut self,
        prover: &mut Prover,
        region: &mut Region,
        mut open: Vec<usize>,
    ) -> Result<Vec<usize>> {
        open.retain(|&column| !region.plainly_excludes(prover.terms(), self.terms[1][column]));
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
