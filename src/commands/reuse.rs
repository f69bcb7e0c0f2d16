//! `pdt reuse`: how far the tests of one version serve another.

use crate::analysis::reuse::Pair;
use crate::commands::steps::reusing::Depth;
use crate::commands::{Analysis, Suite};
use crate::diagnostic::Result;
use crate::report::{PairReuse, ReuseReport};

impl Analysis<'_> {
    /// Works out how far the old version's tests serve the new.
    pub fn reuse(&mut self, old: &str, new: &str) -> Result<ReuseReport> {
        self.reuse_each(&[(old, new)], None)
    }

    /// As [`Self::reuse`], for several pairs of an old and a new version. A suite is judged against
    /// the first pair.
    pub fn reuse_each(
        &mut self,
        pairs: &[(&str, &str)],
        suite: Option<&Suite>,
    ) -> Result<ReuseReport> {
        let pairs = pairs.iter().map(|(old, new)| self.pair(old, new));
        let pairs: &Vec<Pair> = &pairs.collect::<Result<_>>()?;
        let given = self.cases_if_given(suite)?;
        let (given, simulations) = (given.as_ref(), self.options.simulate);
        let (mut reports, mut impact) = (Vec::new(), None);
        for &pair in pairs {
            let sides = self.sides(pair)?;
            let intersections = self.intersections(&sides, Depth::FULL)?;
            reports.push(self.reuse_matrix(&sides, &intersections, Depth::FULL, simulations)?.0);
            if given.is_some() && impact.is_none() {
                let suite =
                    self.extended(pair, Some(&intersections), given, &self.starts(given)?)?;
                impact = Some(self.impact(pair, &suite).0);
            }
        }
        let of_releases = self.for_each_release(|analysis, pair| {
            let sides = analysis.sides(pair)?;
            let intersections = analysis.intersections(&sides, Depth::FULL)?;
            Ok(analysis.reuse_matrix(&sides, &intersections, Depth::FULL, simulations)?.0)
        })?;
        // These hold the pair that was asked for too, unless it is one within the spec.
        let is_asked = |it: &PairReuse| (&it.from, &it.to) == (&reports[0].from, &reports[0].to);
        if reports.len() == 1 && of_releases.iter().any(is_asked) {
            reports = of_releases;
        }
        self.warn_of_cuts(&pairs.iter().flat_map(|pair| [pair.old, pair.new]).collect::<Vec<_>>())?;
        Ok(ReuseReport {
            metric: self.criterion(),
            pairs: reports,
            impact,
            undecided_because: self.doubts(),
            complete: self.prover.is_complete(),
        })
    }
}
