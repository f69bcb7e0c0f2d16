//! The probability that an old subdomain's test lands in each new one, where no proof makes it 0 or
//! 1. It is exact where possible and otherwise sampled. Also the Monte Carlo simulation of suites.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::{Chance, Incidence, Matrix};
use crate::analysis::cells::{Boxes, Categories, CellSet, Cells, Draw, Parts, Sampler, Scale};
use crate::analysis::partition::{LocatedRun, Partition};
use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::{Term, Terms};
use crate::diagnostic::Result;
use crate::language::model::Value;
use crate::progress;

/// The total draws for the rows that need an estimate, and the least and the most for one row.
const DRAWS: usize = 12_000;
const DRAWS_PER_ROW: (usize, usize) = (100, 1_000);
/// How many rows are sampled in parallel.
const BATCH: usize = 32;
/// A subdomain with fewer profile inputs than this falls back on the spec's weights.
const LEAST_PROFILE_ROWS: usize = 10;

/// The input distribution that the spec's weights define.
enum Source {
    /// No cell is cut, so every subdomain is a set of cells.
    Cells(Box<Cells>, Scale),
    Parts(Box<(Parts, Boxes)>, Option<Sampler>),
}

pub(crate) struct Weights<'a> {
    incidence: &'a Incidence<'a>,
    categories: &'a Categories,
    /// Built on first use.
    source: Option<Source>,
    /// For each row, the inputs of the profile that lie in it, if there is a profile.
    profile: Option<Vec<Vec<&'a [Value]>>>,
    /// The rows that needed weights, but had too few profile inputs and used the spec's.
    pub thin_rows: Vec<usize>,
    rng: Rng,
}

impl<'a> Weights<'a> {
    pub fn new(
        prover: &Prover,
        incidence: &'a Incidence<'a>,
        categories: &'a Categories,
        profile: Option<&'a [Vec<Value>]>,
        seed: u64,
    ) -> Self {
        let by_row = |profile: &'a [Vec<Value>]| {
            let mut rows = vec![Vec::new(); incidence.old.count()];
            for inputs in profile {
                let landing = incidence.old.run(prover.spec, inputs);
                landing.subdomains().for_each(|row| rows[row].push(&inputs[..]));
            }
            rows
        };
        let (profile, rng) = (profile.map(by_row), Rng::with_seed(seed));
        Self { incidence, categories, source: None, profile, thin_rows: Vec::new(), rng }
    }

    /// Whether some figure rests on the parts of cut cells.
    pub fn uses_parts(&self) -> bool {
        matches!(self.source, Some(Source::Parts(..)))
    }

    /// `work` is the sampling budget, in the sampler's units. A small one gives wide intervals.
    pub fn matrix(&mut self, prover: &mut Prover, work: usize) -> Result<Matrix> {
        let (incidence, mut to_estimate) = (self.incidence, Vec::new());
        let mut columns = vec![Vec::new(); incidence.new.count()];
        progress::begin("weighing", Some(incidence.rows.len()));
        for (row, entries) in incidence.rows.iter().enumerate() {
            progress::advance(1);
            let mut left = Vec::new();
            for &(column, is_whole) in entries {
                let chance = match is_whole {
                    true => Some(Chance::new(1u8, 1u8)),
                    false if self.profiled(row).is_some() => None,
                    false => self.exact(prover, row, column),
                };
                match chance {
                    Some(chance) => columns[column].push((row, chance)),
                    None => left.push(column),
                }
            }
            let is_thin = self.profile.is_some() && self.profiled(row).is_none();
            self.thin_rows.extend((is_thin && entries.iter().any(|it| !it.1)).then_some(row));
            to_estimate.extend((!left.is_empty()).then_some((row, left)));
        }
        let wanted = (DRAWS / to_estimate.len().max(1)).clamp(DRAWS_PER_ROW.0, DRAWS_PER_ROW.1);
        progress::begin("estimating", Some(to_estimate.len()));
        for batch in to_estimate.chunks(BATCH) {
            let rows: Vec<usize> = batch.iter().map(|&(row, _)| row).collect();
            let located_runs =
                self.located_runs(prover, &rows, (wanted, work / to_estimate.len()))?;
            for ((row, left), located_runs) in batch.iter().zip(located_runs) {
                let total: f64 = located_runs.iter().map(|(_, weight)| weight).sum();
                let count = effective_count(&located_runs);
                for &column in left {
                    let inside = located_runs.iter().filter(|(it, _)| it.lies_in(Some(column)));
                    let share = inside.map(|(_, weight)| weight).sum::<f64>() / total;
                    columns[column].push((*row, Chance::estimate(share, count)));
                }
            }
            progress::advance(batch.len());
        }
        columns.iter_mut().for_each(|column| column.sort_by_key(|&(row, _)| row));
        Ok(Matrix::new(columns))
    }

    /// Draws suites of one test for each row, and gives the share of them that reach each column.
    pub fn simulate(&mut self, prover: &mut Prover, suites: usize) -> Result<Vec<Chance>> {
        let incidence = self.incidence;
        let mut reached = vec![FixedBitSet::with_capacity(suites); incidence.new.count()];
        progress::begin("simulating", Some(incidence.rows.len()));
        for row in 0..incidence.rows.len() {
            progress::advance(1);
            let mut located_runs =
                self.located_runs(prover, &[row], (suites, usize::MAX))?.concat();
            if self.profiled(row).is_none() && effective_count(&located_runs) < 0.9 * suites as f64
            {
                located_runs =
                    self.located_runs(prover, &[row], (4 * suites, usize::MAX))?.concat();
            }
            if located_runs.is_empty() {
                located_runs
                    .push((incidence.new.run(prover.spec, &incidence.old.list[row].witness), 1.0));
            }
            for (suite, landing) in
                resampled(&located_runs, suites, &mut self.rng).into_iter().enumerate()
            {
                landing.subdomains().for_each(|column| reached[column].insert(suite));
            }
        }
        Ok(reached.iter().map(|suites| Chance::new(suites.count_ones(..), suites.len())).collect())
    }

    fn profiled(&self, row: usize) -> Option<&[&'a [Value]]> {
        Some(&self.profile.as_ref()?[row][..]).filter(|rows| rows.len() >= LEAST_PROFILE_ROWS)
    }

    /// The exact matrix entry, if it can be computed and lies strictly between 0 and 1.
    fn exact(&mut self, prover: &mut Prover, row: usize, column: usize) -> Option<Chance> {
        let (incidence, categories) = (self.incidence, self.categories);
        let (given, wanted) = (incidence.terms[0][row], incidence.terms[1][column]);
        let [part, whole] = match self
            .source
            .get_or_insert_with(|| Source::new(prover, incidence, categories))
        {
            Source::Cells(cells, scale) => {
                let mut region =
                    Incidence::region(prover, given, &incidence.old.list[row].witness).ok()?;
                let mut weigh = |region: &mut Region, solver: &mut _| {
                    let factors = cells.factors(solver, region);
                    scale.weigh_factors(&cells.diagram, cells.all, &factors)
                };
                let whole = weigh(&mut region, &mut prover.solver);
                [region.with(&mut prover.solver, wanted, weigh).ok()?, whole]
            }
            Source::Parts(both, _) => both.1.share_of(prover.terms(), &both.0, wanted, given)?,
        };
        (!part.is_zero() && part < whole).then(|| Chance::reduced(part, whole))
    }

    /// Where inputs drawn from each row land in the new version, each with its weight. `amount` is
    /// the draws and the work for one row.
    fn located_runs(
        &mut self,
        prover: &mut Prover,
        rows: &[usize],
        amount: (usize, usize),
    ) -> Result<Vec<Vec<(LocatedRun, f64)>>> {
        let (incidence, categories, spec) = (self.incidence, self.categories, prover.spec);
        let unprofiled: Vec<usize> =
            rows.iter().copied().filter(|&row| self.profiled(row).is_none()).collect();
        let mut drawn = Vec::new().into_iter();
        if !unprofiled.is_empty() {
            let source =
                self.source.get_or_insert_with(|| Source::new(prover, incidence, categories));
            drawn =
                source.draws(prover, incidence, &unprofiled, amount, &mut self.rng)?.into_iter();
        }
        let of_row = |&row: &usize| {
            if let Some(profiled) = self.profiled(row) {
                return Ok(profiled.iter().map(|it| (incidence.new.run(spec, it), 1.0)).collect());
            }
            let draws: Vec<Draw> = drawn.next().unwrap_or_default();
            incidence
                .old
                .confirm(prover, draws.iter().map(|it| (&it.inputs[..], Some(row))).collect())?;
            let land = |draw: &Draw| (incidence.new.run(spec, &draw.inputs), draw.weight);
            Ok(draws.par_iter().with_min_len(32).map(land).collect())
        };
        rows.iter().map(of_row).collect()
    }
}

impl Source {
    fn new(prover: &mut Prover, incidence: &Incidence, categories: &Categories) -> Self {
        let cells =
            (!may_cut(prover, incidence, categories)).then(|| Cells::if_cheap(prover, categories));
        if let Some(cells) = cells.flatten() {
            let scale = cells.scale(CellSet::ALL);
            return Self::Cells(cells.into(), scale);
        }
        let compared =
            [incidence.old, incidence.new].map(|side| side.compared().collect::<Vec<_>>());
        let parts = Parts::new(prover, Some(categories), compared.concat());
        let boxes = Boxes::new(prover.terms(), &parts);
        Self::Parts((parts, boxes).into(), None)
    }

    fn draws(
        &mut self,
        prover: &mut Prover,
        incidence: &Incidence,
        rows: &[usize],
        amount: (usize, usize),
        rng: &mut Rng,
    ) -> Result<Vec<Vec<Draw>>> {
        match self {
            Self::Parts(both, sampler) => {
                let (terms, parts) = (prover.terms(), &both.0);
                let sampler = &*sampler.get_or_insert_with(|| Sampler::new(terms, parts, rng));
                let seeded: Vec<(Term, u64)> =
                    rows.iter().map(|&row| (incidence.terms[0][row], rng.u64(..))).collect();
                let draw = |terms: &mut Terms, &(term, seed): &(Term, u64)| {
                    sampler.draws(terms, parts, term, amount, &mut Rng::with_seed(seed))
                };
                Ok(match &seeded[..] {
                    [only] => vec![draw(terms, only)],
                    _ => seeded.par_iter().map_init(|| terms.clone(), draw).collect(),
                })
            }
            Self::Cells(cells, scale) => {
                let of_row = |&row: &usize| {
                    let witness = &incidence.old.list[row].witness;
                    let region = Incidence::region(prover, incidence.terms[0][row], witness)?;
                    let factors = cells.factors(&mut prover.solver, &region);
                    let (set, mut regions) = (cells.set_of(&factors), FxHashMap::default());
                    let draw = |_| {
                        let cell = cells.draw(prover.terms(), scale, set, rng);
                        let within = regions.entry(cell).or_insert_with(|| {
                            let mut within = region.clone();
                            (within.add(&mut prover.solver, cell) == Verdict::Yes).then_some(within)
                        });
                        Some(Draw {
                            inputs: within.as_ref()?.sample(prover.terms(), rng),
                            weight: 1.0,
                        })
                    };
                    Ok((0..amount.0).filter_map(draw).collect())
                };
                rows.iter().map(of_row).collect()
            }
        }
    }
}

/// False only if it is proved that each cell lies wholly inside or outside each subdomain.
fn may_cut(prover: &mut Prover, incidence: &Incidence, categories: &Categories) -> bool {
    let (spec, mut cells) = (prover.spec, FxHashMap::default());
    for sample in &incidence.samples {
        let cell: Vec<_> =
            (0..spec.categories.len()).map(|at| spec.choice_of(at, &sample.inputs)).collect();
        let first = *cells.entry(cell).or_insert(sample);
        if (&first.old, &first.new) != (&sample.old, &sample.new) {
            return true;
        }
    }
    let (same_cell, mut split) = (categories.shared_by_twins(prover.terms()), Term::FALSE);
    for &term in incidence.terms.iter().flatten() {
        let twin = prover.terms().twin(term);
        let only_first = prover.terms().without(term, twin);
        split = prover.terms().or(split, only_first);
    }
    let (mut twins, split) =
        (prover.domain().with_twin(prover.terms()), prover.terms().and(same_cell, split));
    prover.solver.best_effort(|solver| twins.allows(solver, split)) != Verdict::No
}

/// Kish's effective sample size: how many equally weighted draws would be as informative.
fn effective_count(located_runs: &[(LocatedRun, f64)]) -> f64 {
    let largest = located_runs.iter().map(|(_, weight)| *weight).fold(f64::MIN_POSITIVE, f64::max);
    let weights = located_runs.iter().map(|(_, weight)| weight / largest);
    let squares: f64 = weights.clone().map(|weight| weight * weight).sum();
    if squares > 0.0 { weights.sum::<f64>().powi(2) / squares } else { 0.0 }
}

/// Systematic resampling: `count` landings in proportion to their weights, shuffled.
fn resampled<'l>(
    located_runs: &'l [(LocatedRun, f64)],
    count: usize,
    rng: &mut Rng,
) -> Vec<&'l LocatedRun> {
    let step = located_runs.iter().map(|(_, weight)| weight).sum::<f64>() / count as f64;
    let (mut ahead, mut at) = (rng.f64() * step, 0);
    let mut drawn = Vec::with_capacity(count);
    for _ in 0..count {
        while at + 1 < located_runs.len() && ahead >= located_runs[at].1 {
            ahead -= located_runs[at].1;
            at += 1;
        }
        drawn.push(&located_runs[at].0);
        ahead += step;
    }
    rng.shuffle(&mut drawn);
    drawn
}
