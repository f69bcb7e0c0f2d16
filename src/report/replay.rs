//! The failures that each way of planning would have found in a history.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Cell, Document, Report, Table};
use super::{Amount, share};
use crate::diagnostic::counted;
use crate::plan::{Allowance, Replay, ReplayMethod, Score};

/// The result of replaying a history.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct ReplayReport {
    /// The failures in the replayed versions, counting a test once in a version.
    pub failures: usize,
    /// One for each budget and method.
    pub results: Vec<ReplayResult>,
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

fn name(method: ReplayMethod) -> &'static str {
    match method {
        ReplayMethod::Random => "random",
        ReplayMethod::Greedy => "greedy",
        ReplayMethod::Staleness => "staleness",
        ReplayMethod::Risk => "risk",
        ReplayMethod::Hindsight => "hindsight",
    }
}

impl Report for ReplayReport {
    fn describe(&self, document: &mut Document) {
        document.heading("Replay");
        let versions = counted(self.versions, "version");
        if self.failures == 0 {
            document.text(format!("No test failed in the {versions} replayed."));
            return;
        }
        document.text(format!(
            "Of {} in {versions}, each planned from those before it, the methods find:",
            counted(self.failures, "failure")
        ));
        let mut table = Table::new(["Budget"].into_iter().chain(ReplayMethod::ALL.map(name)));
        for results in self.results.chunks(ReplayMethod::ALL.len()) {
            let found = results.iter().map(|result| {
                // Only finding every failure shows as 100%.
                let most = if result.found < self.failures { 99.9 } else { 100.0 };
                Cell::number(format!("{} ({:.1}%)", result.found, (result.share * 100.0).min(most)))
            });
            table.row([results[0].budget.as_str().into()].into_iter().chain(found));
        }
        document.table(table);
        document.text("Hindsight knows the verdicts, and shows what the budget allows at best.");
        if self.unproved > 0 {
            let plans = counted(self.unproved, "plan");
            document
                .text(format!("No proof of optimality was found for {plans}; raise `--timeout`."));
        }
    }

    fn csv(&self) -> String {
        let mut sheet = Table::new(["budget", "method", "found", "failures"]);
        for ReplayResult { method, budget, found, .. } in &self.results {
            let counts = [*found, self.failures].map(Cell::number);
            sheet.row([budget.as_str().into(), name(*method).into()].into_iter().chain(counts));
        }
        sheet.to_csv()
    }
}
