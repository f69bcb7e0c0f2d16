//! The failures that each way of planning would have found in a history.

use schemars::JsonSchema;
use serde::Serialize;

use super::Amount;
use crate::plan::{Allowance, Found, Replay, ReplayMethod, Score};

/// The result of replaying a history.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReplayReport {
    /// The failures in the replayed versions, counting a test once in a version.
    pub failures: usize,
    /// How many of them are of tests that had run before and never failed.
    pub first_failures: usize,
    /// One for each budget and method.
    pub(crate) results: Vec<ReplayResult>,
    /// How many versions were replayed.
    pub versions: usize,
    /// How many of them hold a failure.
    pub failing_versions: usize,
    /// How many plans are only the best found. Unless this is 0, hindsight may be too low.
    pub unproved: usize,
}

/// What one method finds with one budget. For `random`, each count is the rounded mean of 20 draws.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct ReplayResult {
    /// How the tests were chosen.
    pub method: ReplayMethod,
    /// The budget of each version, such as `22%` or `30 min`.
    pub budget: String,
    /// The failures whose test was chosen.
    pub found: usize,
    /// Their share of all failures, from 0 to 1; 0 if there are none.
    pub share: f64,
    /// How many of them are first failures.
    pub first_failures: usize,
    /// The versions in which it finds a failure.
    pub failing_versions: usize,
    /// For `ci` and `ci_strict`, the share of all tests' time that the chosen ones took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_share: Option<f64>,
}

impl ReplayReport {
    pub(crate) fn new(replay: &Replay<'_>, score: &Score) -> Self {
        let counts = |it: &Found| {
            [it.failures, it.first_failures, it.failing_versions].map(|it| it.round() as usize)
        };
        let [failures, first_failures, failing_versions] = counts(&score.all);
        let result = |&(budget, method, own): &(usize, ReplayMethod, Found)| {
            let budget = match &replay.budgets[budget].0 {
                Allowance::Percent(percent) => format!("{}%", Amount::new(percent)),
                Allowance::Fixed(cost) => {
                    let amount = Amount::new(&cost.counted_in(replay.unit));
                    format!("{} {}", amount.short(), replay.unit.name)
                }
                Allowance::Unlimited => "100%".to_owned(),
            };
            let [found, first_failures, failing_versions] = counts(&own);
            let is_timed =
                matches!(method, ReplayMethod::Ci | ReplayMethod::CiStrict) && score.all.cost > 0.0;
            let (share, cost_share) =
                (super::share(found, failures), is_timed.then(|| own.cost / score.all.cost));
            ReplayResult {
                method,
                budget,
                found,
                share,
                first_failures,
                failing_versions,
                cost_share,
            }
        };
        let (results, unproved) = (score.found.iter().map(result).collect(), score.unproved);
        let versions = replay.history.versions.len() - replay.first;
        Self { failures, first_failures, results, versions, failing_versions, unproved }
    }
}
