//! The chance that a test fails in a version, estimated from its runs in earlier ones.
//!
//! `docs/replay.md` gives the formula, and how its constants were chosen.

use super::{Run, Verdict};
use crate::language::model::Number;

/// The risk of a test that never ran, from which both averages start.
const NEW: f64 = 0.4;
/// The weight of the latest version in the recent average.
const LATEST: f64 = 0.5;
/// The weight of the lifetime failure rate beside the recent average.
const LIFETIME: f64 = 0.3;
/// The most risk that staleness adds, so that no test is skipped forever.
const STALE: f64 = 0.05;
/// The number of skipped versions that adds half of `STALE`.
const HALF_STALE: f64 = 10.0;
/// A risk is a whole number of millionths, so that plans add it up exactly.
const STEPS: u32 = 1_000_000;

/// A summary of a test's runs so far, from which its risk is estimated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evidence {
    recent: f64,
    pub versions: u32,
    pub failures: u32,
    pub last_ran: Option<u32>,
    pub last_failed: Option<u32>,
}

impl Evidence {
    pub const NONE: Self =
        Self { recent: NEW, versions: 0, failures: 0, last_ran: None, last_failed: None };

    /// With later `runs` added, which must be whole versions, oldest first.
    pub fn with(mut self, runs: &[Run]) -> Self {
        for runs in runs.chunk_by(|a, b| a.version == b.version) {
            // A failure that a rerun cleared is less predictive, so only the last run counts here.
            let ended_failing = runs[runs.len() - 1].verdict == Verdict::Failed;
            self.recent += LATEST * (f64::from(ended_failing) - self.recent);
            self.versions += 1;
            self.last_ran = Some(runs[0].version);
            if runs.iter().any(|run| run.verdict == Verdict::Failed) {
                self.failures += 1;
                self.last_failed = self.last_ran;
            }
        }
        self
    }

    /// The risk in `version`, which comes after every run so far. It is never 0.
    pub fn risk(&self, version: u32) -> Number {
        let rate = (f64::from(self.failures) + NEW) / (f64::from(self.versions) + 1.0);
        let known = (1.0 - LIFETIME) * self.recent + LIFETIME * rate;
        let idle = f64::from(self.last_ran.map_or(0, |last| version - last - 1));
        let risk = known + (1.0 - known) * STALE * idle / (idle + HALF_STALE);
        let steps = (risk * f64::from(STEPS)).round() as u32;
        Number::from_parts(steps.max(1).into(), STEPS.into())
    }
}
