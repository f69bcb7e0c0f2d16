//! The questions about a history alone: what it holds, and what planning would have found in it.

use std::time::Duration;

use crate::diagnostic::{Diagnostic, Result, counted, nearest};
use crate::plan::{Budget, Cost, CostUnit, Doubt, History, Replay};
use crate::report::{HistoryReport, ReplayReport};

pub(crate) fn describe_history(history: &History, unit: &CostUnit) -> Result<HistoryReport> {
    match &history.doubt {
        Some(Doubt::Unexplained(question)) => Err(question.clone().into()),
        Some(Doubt::NoVerdicts(_)) | None => Ok(HistoryReport::new(history, unit)),
    }
}

pub(crate) struct ReplayOptions<'a> {
    pub budgets: &'a [Budget],
    /// The first version to plan; by default the second.
    pub from: Option<&'a str>,
    pub unit: &'a CostUnit,
    pub default_cost: Option<&'a Cost>,
    pub co_occurrence: bool,
    pub seed: u64,
    pub timeout: Duration,
}

pub(crate) fn replay(history: &History, options: &ReplayOptions<'_>) -> Result<ReplayReport> {
    history.require_verdicts()?;
    if history.versions.len() < 2 {
        let versions = counted(history.versions.len(), "version");
        return Err(Diagnostic::error(format!(
            "the history has {versions}, and a replay needs two"
        ))
        .help("of JUnit reports, pass one file or folder for each version, oldest first")
        .into());
    }
    let ReplayOptions { budgets, from, unit, default_cost, co_occurrence, seed, timeout } =
        *options;
    let replay = Replay {
        history,
        budgets,
        unit,
        default_cost: default_cost.map(|cost| cost.counted_in(unit)),
        first: from.map_or(Ok(1), |name| position(history, name))?.max(1),
        co_occurrence,
        seed,
        time_limit: timeout,
    };
    Ok(ReplayReport::new(&replay, &replay.run()?))
}

fn position(history: &History, name: &str) -> Result<usize> {
    history.versions.iter().position(|version| version == name).ok_or_else(|| {
        let cure = match nearest(name, history.versions.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`pdt history --format json` lists the versions".to_owned(),
        };
        Diagnostic::error(format!("the history has no version `{name}`")).help(cure).into()
    })
}
