//! How far one version's tests serve another, and the splits that make them serve in full.

use super::{Job, Listed};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::profile::read_profile;
use crate::formats::table::Source;
use crate::model::Value;
use crate::partition::subdomain_id;
use crate::report::{MAX_NAMED_PATHS, MatrixEntry, PairReuse, ReuseSource, ReuseTarget};
use crate::reuse::{Chance, Incidence, Matrix, Overlap, Pair, Refinement, Weights};

/// Two lists of paths may meet in this many times as many places as one may have paths.
const MEETINGS_PER_SUBDOMAIN: usize = 10;

/// How far the figures for a pair are worked out.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// Of a larger matrix, only the columns at risk.
    pub entries: usize,
    pub sampling: usize,
}

impl Depth {
    pub const FULL: Self = Self { entries: 10_000, sampling: 8_000_000 };
    /// For a pair that nobody asked for.
    pub const IN_PASSING: Self = Self { entries: 1_024, sampling: 500_000 };
}

/// Where the subdomains of two versions meet.
pub(super) enum Meetings<'p> {
    Subdomains(Incidence<'p>),
    Paths(Overlap<'p>),
}

impl Job<'_> {
    /// From now on, weights come from these rows of real inputs.
    pub fn use_profile(&mut self, source: &Source) -> Result<()> {
        if self.options.paths || self.options.minimal {
            let error = Diagnostic::error("a profile weighs the default subdomains alone");
            return Err(error.help("drop `--paths` and `--minimal`, or `--profile`").into());
        }
        let (rows, warning) = read_profile(self.spec, source)?;
        self.warnings.extend(warning);
        self.profile = Some(rows.into());
        Ok(())
    }

    pub(super) fn sides(&mut self, pair: Pair) -> Result<[Listed; 2]> {
        Ok([self.subdomains(pair.old)?, self.subdomains(pair.new)?])
    }

    pub(super) fn meetings<'p>(
        &mut self,
        sides: &'p [Listed; 2],
        depth: Depth,
    ) -> Result<Meetings<'p>> {
        match sides {
            [Listed::Subdomains(old), Listed::Subdomains(new)] => {
                Incidence::new(&mut self.study, old, new, depth.entries).map(Meetings::Subdomains)
            }
            [Listed::Paths(old), Listed::Paths(new)] => {
                let limit = self.max_subdomains().saturating_mul(MEETINGS_PER_SUBDOMAIN);
                let (study, cells) = self.with_cells()?;
                Overlap::new(study, cells, old, new, limit).map(Meetings::Paths)
            }
            _ => Err(self.study.lost()),
        }
    }

    /// `simulations` is the number of suites to draw.
    pub(super) fn weigh(
        &mut self,
        sides: &[Listed; 2],
        meetings: &Meetings,
        depth: Depth,
        simulations: Option<usize>,
    ) -> Result<(PairReuse, Matrix)> {
        let seed = self.options.seed;
        match meetings {
            Meetings::Paths(overlap) => {
                let (matrix, (study, cells)) = (overlap.matrix(), self.with_cells()?);
                let simulated =
                    simulations.map(|suites| overlap.simulate(study, cells, suites, seed));
                let reuse = self.pair_reuse(sides, &matrix, simulated.transpose()?);
                Ok((PairReuse { assumes_equal_pieces: overlap.is_cut, ..reuse }, matrix))
            }
            Meetings::Subdomains(incidence) => {
                let (categories, profile) = (self.categories()?, self.profile.clone());
                let study = &mut self.study;
                let mut weights =
                    Weights::new(study, incidence, &categories, profile.as_deref(), seed);
                let matrix = weights.matrix(study, depth.sampling)?;
                let assumes_equal_pieces = weights.uses_parts();
                let simulated = simulations.map(|suites| weights.simulate(study, suites));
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

    /// `tests` may serve as examples, and other examples resemble `starts`.
    pub(super) fn carve(
        &mut self,
        meetings: &mut Meetings,
        before: &Matrix,
        tests: &[Vec<Value>],
        starts: &[Vec<Value>],
    ) -> Result<Refinement> {
        match meetings {
            Meetings::Paths(overlap) => overlap.refine(&mut self.study, before),
            Meetings::Subdomains(incidence) => {
                incidence.refine(&mut self.study, before, tests, starts)
            }
        }
    }

    fn pair_reuse(
        &mut self,
        [old, new]: &[Listed; 2],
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
        let mut name = |side: &Listed, at| is_named.then(|| side.name(&mut self.study, at));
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
