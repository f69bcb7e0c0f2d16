//! `pdt history` and `pdt replay`: what a history holds, and what planning would have found in it.

use std::time::Duration;

use super::History;
use super::options::DEFAULT_TIMEOUT;
use crate::diagnostic::{Diagnostic, Result, counted, nearest};
use crate::plan::{self, Budget, Cost, Doubt, Replay};
use crate::report::{HistoryReport, ReplayReport};

/// How to replay a history. Start from [`ReplayOptions::new`], and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayOptions {
    /// The budgets to compare.
    pub budgets: Vec<Budget>,
    /// The first version to plan; by default the second.
    pub from: Option<String>,
    /// The cost of a test with none on record; by default the median of the others.
    pub default_cost: Option<Cost>,
    /// Let a test require every test that had run whenever it did.
    pub co_occurrence: bool,
    /// The seed of the random plans.
    pub seed: u64,
    /// The time allowed for each plan's proof; 10 seconds by default.
    pub timeout: Duration,
}

impl ReplayOptions {
    /// The defaults of `pdt replay`.
    pub fn new(budgets: Vec<Budget>) -> Self {
        let timeout = DEFAULT_TIMEOUT;
        Self { budgets, from: None, default_cost: None, co_occurrence: false, seed: 0, timeout }
    }
}

impl History {
    /// Shows the history as it was understood, as `pdt history` does.
    pub fn describe(&self) -> Result<HistoryReport> {
        match &self.runs.doubt {
            Some(Doubt::Unexplained(question)) => Err(question.clone().into()),
            Some(Doubt::NoVerdicts(_)) | None => Ok(HistoryReport::new(&self.runs, &self.unit)),
        }
    }

    /// Counts the past failures that each way of planning would have found.
    pub fn replay(&self, options: &ReplayOptions) -> Result<ReplayReport> {
        let (history, unit) = (&self.runs, &self.unit);
        history.require_verdicts()?;
        if history.versions.len() < 2 {
            let versions = counted(history.versions.len(), "version");
            return Err(Diagnostic::error(format!(
                "the history has {versions}, and a replay needs two"
            ))
            .help("of JUnit reports, pass one file or folder for each version, oldest first")
            .into());
        }
        let replay = Replay {
            history,
            budgets: &options.budgets,
            unit,
            default_cost: options.default_cost.as_ref().map(|cost| cost.counted_in(unit)),
            first: options.from.as_ref().map_or(Ok(1), |name| position(history, name))?.max(1),
            co_occurrence: options.co_occurrence,
            seed: options.seed,
            time_limit: options.timeout,
        };
        Ok(ReplayReport::new(&replay, &replay.run()?))
    }
}

fn position(history: &plan::History, name: &str) -> Result<usize> {
    history.versions.iter().position(|version| version == name).ok_or_else(|| {
        let cure = match nearest(name, history.versions.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`pdt history --format json` lists the versions".to_owned(),
        };
        Diagnostic::error(format!("the history has no version `{name}`")).help(cure).into()
    })
}
