//! The chance that a test fails in a version, estimated from the runs in earlier ones.
//!
//! `docs/replay.md` gives the formula, and how its constants were chosen.

use super::{Run, Verdict};
use crate::language::model::Number;

/// The risk of a test that no earlier version lists.
const NEW: f64 = 0.4;
/// What a version weighs in the recent average, beside the one after it.
const DECAY: f64 = 0.5;
/// The weight of the lifetime failure rate beside the recent average.
const LIFETIME: f64 = 0.3;
/// How many versions the prior counts as in the lifetime rate.
const PRIOR_VERSIONS: f64 = 5.0;
/// The share of the prior that a test gains while it has never failed.
const UNBROKEN: f64 = 0.3;
/// The share of the prior that it gains by sitting out many versions.
const STALE: f64 = 0.2;
/// The number of idle versions that gains half of that.
const HALF_STALE: f64 = 3.0;
/// A risk is a whole number of billionths, so that plans add it up exactly.
const STEPS: u32 = 1_000_000_000;

/// A summary of a test's runs so far, from which its risk is estimated.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evidence {
    /// The failures and the versions, each weighed by how recent it is.
    recent: [f64; 2],
    pub versions: u32,
    pub failures: u32,
    pub last_ran: Option<u32>,
    pub last_failed: Option<u32>,
    /// Whether its last run failed.
    pub is_failing: bool,
    /// Whether an earlier version lists it, run or not.
    pub is_listed: bool,
}

impl Evidence {
    /// With later `runs` added, which must be whole versions, oldest first.
    pub fn with(mut self, runs: &[Run]) -> Self {
        for runs in runs.chunk_by(|a, b| a.version == b.version) {
            // A failure that a rerun cleared is less predictive, so only the last run counts here.
            self.is_failing = runs[runs.len() - 1].verdict == Verdict::Failed;
            let [failures, versions] = self.recent.map(|sum| sum * DECAY);
            self.recent = [failures + f64::from(self.is_failing), versions + 1.0];
            self.versions += 1;
            (self.last_ran, self.is_listed) = (Some(runs[0].version), true);
            if runs.iter().any(|run| run.verdict == Verdict::Failed) {
                self.failures += 1;
                self.last_failed = self.last_ran;
            }
        }
        self
    }

    /// How many versions it has sat out before this one.
    pub fn idle(&self, version: u32) -> u32 {
        self.last_ran.map_or(0, |last| version - last - 1)
    }
}

/// What the tests have in common, which is the estimate for one with few runs of its own.
pub(super) struct Prior {
    failure_rate: f64,
    mean_cost: f64,
}

impl Prior {
    pub fn new<'a>(
        evidence: impl Iterator<Item = &'a Evidence>,
        total_cost: &Number,
        tests: usize,
    ) -> Self {
        let add = |[failures, versions]: [f64; 2], it: &Evidence| {
            [failures + f64::from(it.failures), versions + f64::from(it.versions)]
        };
        let [failures, versions] = evidence.fold([0.5, PRIOR_VERSIONS], add);
        let mean_cost = total_cost.to_f64().value() / tests as f64;
        Self { failure_rate: failures / versions, mean_cost }
    }

    /// The risk in `version`, which comes after every run so far, with `raised` added for the
    /// change. It is never 0.
    pub fn risk(&self, evidence: &Evidence, cost: &Number, version: u32, raised: f64) -> Number {
        // A longer test runs more code, and so fails more often.
        let size = if self.mean_cost > 0.0 { cost.to_f64().value() / self.mean_cost } else { 1.0 };
        let prior = (self.failure_rate * size.sqrt().sqrt()).min(0.9);
        let recent = (evidence.recent[0] + prior) / (evidence.recent[1] + 1.0);
        let rate = (f64::from(evidence.failures) + PRIOR_VERSIONS * prior)
            / (f64::from(evidence.versions) + PRIOR_VERSIONS);
        let idle = f64::from(evidence.idle(version));
        let doubt =
            UNBROKEN * f64::from(evidence.failures == 0) + STALE * idle / (idle + HALF_STALE);
        let known = (1.0 - LIFETIME) * recent + LIFETIME * rate + doubt * prior;
        let risk = (if evidence.is_listed { known } else { NEW } + raised).min(1.0);
        let steps = (risk * f64::from(STEPS)).round() as u32;
        Number::from_parts(steps.max(1).into(), STEPS.into())
    }
}
