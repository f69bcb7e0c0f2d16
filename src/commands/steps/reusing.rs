//! How well one version's tests cover another, and the splits that bring that to 100%.

use crate::analysis::partition::subdomain_id;
use crate::analysis::reuse::{Chance, Incidence, Matrix, Overlap, Pair, Refinement, Weights};
use crate::commands::steps::partitions::AnyPartition;
use crate::commands::{Analysis, Suite};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::profile::read_profile;
use crate::language::model::Value;
use crate::render::text::grid::MAX_NAMED_PATHS;
use crate::report::{MatrixEntry, PairReuse, ReuseSource, ReuseTarget};

/// The limit on intersections of two versions' paths, as a multiple of the limit on subdomains.
const INTERSECTIONS_PER_SUBDOMAIN: usize = 10;

/// The effort to spend on a pair's reuse matrix.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    /// In a matrix with more entries, only the columns below 100% are computed in full.
    pub entries: usize,
    pub sampling: usize,
}

impl Depth {
    pub const FULL: Self = Self { entries: 10_000, sampling: 8_000_000 };
    /// For a pair that the user did not request.
    pub const CHEAP: Self = Self { entries: 1_024, sampling: 500_000 };
}

/// The intersections of two versions' subdomains.
pub(crate) enum Intersections<'p> {
    Subdomains(Incidence<'p>),
    Paths(Overlap<'p>),
}

impl Analysis<'_> {
    /// Weights later reuse figures by rows of real inputs, as `--profile` does. The rows need no
    /// ids.
    pub fn use_profile(&mut self, rows: &Suite) -> Result<()> {
        if self.options.paths || self.options.minimal {
            let error = Diagnostic::error("a profile weighs the default subdomains alone");
            return Err(error.help("drop `--paths` and `--minimal`, or `--profile`").into());
        }
        let (rows, warning) = read_profile(self.spec, &rows.0)?;
        self.warnings.extend(warning);
        self.profile = Some(rows.into());
        Ok(())
    }

    pub(crate) fn sides(&mut self, pair: Pair) -> Result<[AnyPartition; 2]> {
        Ok([self.subdomains(pair.old)?, self.subdomains(pair.new)?])
    }

    pub(crate) fn intersections<'p>(
        &mut self,
        sides: &'p [AnyPartition; 2],
        depth: Depth,
    ) -> Result<Intersections<'p>> {
        match sides {
            [AnyPartition::Subdomains(old), AnyPartition::Subdomains(new)] => {
                Incidence::new(&mut self.prover, old, new, depth.entries)
                    .map(Intersections::Subdomains)
            }
            [AnyPartition::Paths(old), AnyPartition::Paths(new)] => {
                let limit = self.max_subdomains().saturating_mul(INTERSECTIONS_PER_SUBDOMAIN);
                let (prover, cells) = self.with_cells()?;
                Overlap::new(prover, cells, old, new, limit).map(Intersections::Paths)
            }
            _ => Err(self.prover.lost()),
        }
    }

    /// Computes the reuse probabilities. `simulations` is the number of random suites to draw as
    /// well.
    pub(crate) fn reuse_matrix(
        &mut self,
        sides: &[AnyPartition; 2],
        intersections: &Intersections,
        depth: Depth,
        simulations: Option<usize>,
    ) -> Result<(PairReuse, Matrix)> {
        let seed = self.options.seed;
        match intersections {
            Intersections::Paths(overlap) => {
                let (matrix, (prover, cells)) = (overlap.matrix(), self.with_cells()?);
                let simulated =
                    simulations.map(|suites| overlap.simulate(prover, cells, suites, seed));
                let reuse = self.pair_reuse(sides, &matrix, simulated.transpose()?);
                Ok((PairReuse { assumes_equal_pieces: overlap.is_cut, ..reuse }, matrix))
            }
            Intersections::Subdomains(incidence) => {
                let (categories, profile) = (self.categories()?, self.profile.clone());
                let prover = &mut self.prover;
                let mut weights =
                    Weights::new(prover, incidence, &categories, profile.as_deref(), seed);
                let matrix = weights.matrix(prover, depth.sampling)?;
                let assumes_equal_pieces = weights.uses_parts();
                let simulated = simulations.map(|suites| weights.simulate(prover, suites));
                let reuse = PairReuse {
                    assumes_equal_pieces,
                    trimmed: incidence.is_trimmed,
                    profile_rows: profile.as_ref().map(|rows| rows.len()),
                    too_few_rows: weights
                        .thin_rows
                        .iter()
                        .map(|&row| subdomain_id(Some(row)))
                        .collect(),
                    ..self.pair_reuse(sides, &matrix, simulated.transpose()?)
                };
                Ok((reuse, matrix))
            }
        }
    }

    /// Splits the old subdomains so that every new one is reached. `tests` may serve as the parts'
    /// examples, and new examples are chosen near `starts`.
    pub(crate) fn split_subdomains(
        &mut self,
        intersections: &mut Intersections,
        before: &Matrix,
        tests: &[Vec<Value>],
        starts: &[Vec<Value>],
    ) -> Result<Refinement> {
        match intersections {
            Intersections::Paths(overlap) => overlap.refine(&mut self.prover, before),
            Intersections::Subdomains(incidence) => {
                incidence.refine(&mut self.prover, before, tests, starts)
            }
        }
    }

    fn pair_reuse(
        &mut self,
        [old, new]: &[AnyPartition; 2],
        matrix: &Matrix,
        simulated: Option<Vec<Chance>>,
    ) -> PairReuse {
        let columns = matrix.columns.iter().enumerate();
        let entries =
            columns.flat_map(|(new, it)| it.iter().map(move |(old, chance)| (*old, new, chance)));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|&(old, new, _)| (old, new));
        let id = |subdomain| subdomain_id(Some(subdomain));
        let is_named = !self.options.paths || old.count().max(new.count()) <= MAX_NAMED_PATHS;
        let mut name = |side: &AnyPartition, at| is_named.then(|| side.name(&mut self.prover, at));
        let sources =
            (0..old.count()).map(|at| ReuseSource { id: id(at), name: name(old, at) }).collect();
        let target = |(at, chance): (usize, &Chance)| ReuseTarget {
            id: id(at),
            name: name(new, at),
            probability: chance.to_f64(),
            interval: chance.interval,
            simulated: simulated.as_ref().map(|shares| shares[at].to_f64()),
        };
        let targets = matrix.reusability.iter().enumerate().map(target).collect();
        let entry = |(old, new, chance): (usize, usize, &Chance)| MatrixEntry {
            from: id(old),
            to: id(new),
            probability: chance.to_f64(),
            interval: chance.interval,
        };
        PairReuse {
            from: self.name(old.version()),
            to: self.name(new.version()),
            min: matrix.min().to_f64(),
            max: matrix.max().to_f64(),
            expected_new_tests: matrix.expected_new_tests(),
            assumes_equal_pieces: false,
            trimmed: false,
            profile_rows: None,
            too_few_rows: Vec::new(),
            matrix: entries.into_iter().map(entry).collect(),
            sources,
            targets,
            is_of_paths: self.options.paths,
        }
    }
}
