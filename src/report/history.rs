//! A history as it was understood.

use schemars::JsonSchema;
use serde::Serialize;

use super::Amount;
use crate::plan::{CostUnit, History, Reading, Record, Run, Verdict, recorded_cost};

/// The versions and tests of a history.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HistoryReport {
    /// The names of the versions, oldest first.
    pub versions: Vec<String>,
    /// The tests, in the order of first mention.
    pub(crate) tests: Vec<TestHistory>,
    /// The sum of the tests' `runs`.
    pub runs: usize,
    /// The sum of the tests' `failures`.
    pub failures: usize,
    /// The unit of every cost, such as `min`.
    pub unit: String,
    /// How each file or folder was read.
    pub(crate) files: Vec<Reading>,
}

/// What a history knows of one test.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct TestHistory {
    /// Its id.
    pub id: String,
    /// Its stated cost, or the median of its five latest durations, if it has either.
    pub cost: Option<Amount>,
    /// The number of versions in which it ran.
    pub runs: usize,
    /// The number of versions in which it failed at least once.
    pub failures: usize,
    /// The number of versions in which it both passed and failed.
    pub flaky: usize,
    /// How often it ran, counting repeats within a version.
    pub attempts: usize,
    /// The last version in which it ran.
    pub last_ran: Option<String>,
}

impl HistoryReport {
    pub(crate) fn new(history: &History, unit: &CostUnit) -> Self {
        let test = |(id, record): (&String, &Record)| {
            let versions = || record.runs.chunk_by(|a, b| a.version == b.version);
            let has = |runs: &[Run], verdict| runs.iter().any(|run| run.verdict == verdict);
            let failing = || versions().filter(|runs| has(runs, Verdict::Failed));
            TestHistory {
                id: id.clone(),
                cost: recorded_cost(record, &record.runs, unit).map(|cost| Amount::new(&cost)),
                runs: versions().count(),
                failures: failing().count(),
                flaky: failing().filter(|runs| has(runs, Verdict::Passed)).count(),
                attempts: record.runs.len(),
                last_ran: record
                    .runs
                    .last()
                    .map(|run| history.versions[run.version as usize].clone()),
            }
        };
        let tests: Vec<TestHistory> = history.tests.iter().map(test).collect();
        Self {
            versions: history.versions.clone(),
            runs: tests.iter().map(|test| test.runs).sum(),
            failures: tests.iter().map(|test| test.failures).sum(),
            tests,
            unit: unit.name.clone(),
            files: history.readings.clone(),
        }
    }
}
