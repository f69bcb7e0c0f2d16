//! The failures that each way of planning would have found in a history.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Amount, share};
use crate::plan::{Allowance, Replay, ReplayMethod, Score};

/// The result of replaying a history.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReplayReport {
    /// The failures in the replayed versions, counting a test once in a version.
    pub failures: usize,
    /// One for each budget and method.
    pub(crate) results: Vec<ReplayResult>,
    /// How many versions were replayed.
    pub versions: usize,
    /// How many of them hold a failure.
    pub failing_versions: usize,
    /// How many plans are only the best found. Unless this is 0, hindsight may be too low.
    pub unproved: usize,
}

/// What one method finds with one budget.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct ReplayResult {
    /// How the tests were chosen.
    pub method: ReplayMethod,
    /// The budget of each version, such as `22%` or `30 min`.
    pub budget: String,
    /// The failures whose test was chosen. For `random`, the rounded mean of 20 draws.
    pub found: usize,
    /// Their share of all failures, from 0 to 1; 1 if there are none.
    pub share: f64,
}

impl ReplayReport {
    pub(crate) fn new(replay: &Replay<'_>, score: &Score) -> Self {
        let Score { failures, failing_versions, unproved, .. } = *score;
        let results = replay.budgets.iter().zip(&score.found).flat_map(|(budget, found)| {
            let budget = match &budget.0 {
                Allowance::Percent(percent) => format!("{}%", Amount::new(percent)),
                Allowance::Fixed(cost) => {
                    let amount = Amount::new(&cost.counted_in(replay.unit));
                    format!("{} {}", amount.short(), replay.unit.name)
                }
            };
            ReplayMethod::ALL.into_iter().zip(found).map(move |(method, &found)| ReplayResult {
                method,
                budget: budget.clone(),
                found,
                share: share(found, failures),
            })
        });
        let versions = replay.history.versions.len() - replay.first;
        Self { failures, results: results.collect(), versions, failing_versions, unproved }
    }
}
