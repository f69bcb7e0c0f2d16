//! Each test's worth and cost, from what the suite states and the history shows.

use super::{CostUnit, Evidence, History, Record, Run};
use crate::language::model::{Number, power_of_ten};

/// How many of a test's latest durations decide its cost.
const RECENT_DURATIONS: usize = 5;

/// The planning columns of one test's row in a suite.
#[derive(Clone, Debug, Default)]
pub(crate) struct SuiteEntry {
    pub id: String,
    pub cost: Option<Number>,
    pub worth: Option<Number>,
    pub requires: Vec<u32>,
    pub must_run: bool,
}

/// How a history gives a test its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Worth {
    /// The number of versions since the test last ran.
    Staleness,
    /// The estimated chance that the test fails, from earlier versions only.
    Risk,
}

pub(crate) struct Pricing {
    pub worth: Worth,
    /// Whether the version being planned comes after the history's last.
    pub next: bool,
    pub default_cost: Option<Number>,
    pub unit: CostUnit,
}

/// Where a test's worth comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Stated,
    /// There is no stated worth and no history, so the worth is 1.
    Equal,
    LastRan(u32),
    NeverRan,
    /// A risk, estimated from the earlier versions in which the test ran.
    Tried {
        versions: u32,
        failures: u32,
        last_ran: u32,
        last_failed: Option<u32>,
    },
    /// It cannot run on this version.
    Unusable,
}

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub id: String,
    pub worth: Number,
    pub basis: Basis,
    pub cost: Number,
    /// Whether neither the suite nor the history has a cost for it.
    pub cost_assumed: bool,
    pub requires: Vec<u32>,
    pub must_run: bool,
}

/// One candidate for each of `tests`, in order.
pub(crate) fn candidates(
    tests: Vec<SuiteEntry>,
    history: Option<&History>,
    pricing: &Pricing,
) -> Vec<Candidate> {
    let record = |test: &SuiteEntry| history?.tests.get(&test.id);
    let recorded = |record: &Record| recorded_cost(record, &record.runs, &pricing.unit);
    let cost = |test: &SuiteEntry| test.cost.clone().or_else(|| recorded(record(test)?));
    let costs: Vec<Option<Number>> = tests.iter().map(cost).collect();
    let assumed = assumed_cost(costs.iter(), pricing.default_cost.as_ref());
    let settle = |(test, cost): (SuiteEntry, Option<Number>)| {
        let (worth, basis) = match (&test.worth, history, pricing.worth) {
            (Some(worth), ..) => (worth.clone(), Basis::Stated),
            (None, None, _) => (Number::ONE, Basis::Equal),
            (None, Some(history), Worth::Staleness) => {
                staleness(record(&test), history.versions.len() + usize::from(pricing.next))
            }
            (None, Some(history), Worth::Risk) => {
                risk(record(&test), (history.versions.len() + usize::from(pricing.next) - 1) as u32)
            }
        };
        let cost_assumed = cost.is_none();
        let cost = cost.unwrap_or_else(|| assumed.clone());
        let SuiteEntry { id, requires, must_run, .. } = test;
        Candidate { id, worth, basis, cost, cost_assumed, requires, must_run }
    };
    tests.into_iter().zip(costs).map(settle).collect()
}

fn staleness(record: Option<&Record>, versions: usize) -> (Number, Basis) {
    match record.and_then(|record| record.versions().next_back()) {
        Some(last) => ((versions - 1 - last as usize).into(), Basis::LastRan(last)),
        None => (versions.into(), Basis::NeverRan),
    }
}

fn risk(record: Option<&Record>, version: u32) -> (Number, Basis) {
    let runs = record.map_or(&[][..], |record| &record.runs);
    let evidence = Evidence::NONE.with(&runs[..runs.partition_point(|run| run.version < version)]);
    let Evidence { versions, failures, last_ran, last_failed, .. } = evidence;
    let tried = |last_ran| Basis::Tried { versions, failures, last_ran, last_failed };
    (evidence.risk(version), last_ran.map_or(Basis::NeverRan, tried))
}

/// The cost of a test that has none: `default`, else the median of the known `costs`, else 1.
pub(super) fn assumed_cost<'a>(
    costs: impl Iterator<Item = &'a Option<Number>> + Clone,
    default: Option<&Number>,
) -> Number {
    let is_needed = costs.clone().any(Option::is_none);
    let usual = || is_needed.then(|| median(costs.flatten().cloned().collect()))?;
    default.cloned().or_else(usual).unwrap_or(Number::ONE)
}

/// The cost that `record` states, or else the median of the latest durations in `runs`.
pub(crate) fn recorded_cost(record: &Record, runs: &[Run], unit: &CostUnit) -> Option<Number> {
    record.cost.clone().or_else(|| {
        let durations = runs.iter().rev().filter_map(|run| run.nanoseconds());
        let nanoseconds = median(durations.take(RECENT_DURATIONS).map(Number::from).collect())?;
        Some(nanoseconds * power_of_ten(-9) / &unit.seconds)
    })
}

fn median(mut numbers: Vec<Number>) -> Option<Number> {
    numbers.sort_unstable();
    let below = numbers.get(numbers.len().checked_sub(1)? / 2)?;
    Some((below + &numbers[numbers.len() / 2]) / Number::from(2))
}
