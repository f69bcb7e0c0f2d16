//! Each test's worth and cost, from what the suite states and the history shows.

use super::{History, Record};
use crate::model::{Number, power_of_ten};

/// How many of a test's latest durations decide its cost.
const RECENT_DURATIONS: usize = 5;

/// What a suite says of one test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stated {
    pub id: String,
    pub cost: Option<Number>,
    pub worth: Option<Number>,
    pub requires: Vec<u32>,
    pub must_run: bool,
}

/// How a history gives a test its worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Worth {
    /// The number of versions since the test last ran.
    Staleness,
}

pub(crate) struct Pricing {
    pub worth: Worth,
    /// Whether the version being planned comes after the history's last.
    pub next: bool,
    pub default_cost: Option<Number>,
    /// The seconds in one unit of cost.
    pub unit_seconds: Number,
}

/// Where a test's worth comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Stated,
    /// Nothing tells it from other tests.
    Equal,
    LastRan(u32),
    NeverRan,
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
    tests: Vec<Stated>,
    history: Option<&History>,
    pricing: &Pricing,
) -> Vec<Candidate> {
    let record = |test: &Stated| history?.tests.get(&test.id);
    let cost = |test: &Stated| test.cost.clone().or_else(|| recorded_cost(record(test)?, pricing));
    let costs: Vec<Option<Number>> = tests.iter().map(cost).collect();
    let usual =
        || costs.contains(&None).then(|| median(costs.iter().flatten().cloned().collect()))?;
    let assumed = pricing.default_cost.clone().or_else(usual).unwrap_or(Number::ONE);
    let settle = |(test, cost): (Stated, Option<Number>)| {
        let (worth, basis) = match (&test.worth, history, pricing.worth) {
            (Some(worth), ..) => (worth.clone(), Basis::Stated),
            (None, None, _) => (Number::ONE, Basis::Equal),
            (None, Some(history), Worth::Staleness) => {
                staleness(record(&test), history.versions.len() + usize::from(pricing.next))
            }
        };
        let (cost_assumed, cost) = (cost.is_none(), cost.unwrap_or_else(|| assumed.clone()));
        let Stated { id, requires, must_run, .. } = test;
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

fn recorded_cost(record: &Record, pricing: &Pricing) -> Option<Number> {
    record.cost.clone().or_else(|| {
        let durations = record.runs.iter().rev().filter_map(|run| run.nanoseconds());
        let nanoseconds = median(durations.take(RECENT_DURATIONS).map(Number::from).collect())?;
        Some(nanoseconds * power_of_ten(-9) / &pricing.unit_seconds)
    })
}

fn median(mut numbers: Vec<Number>) -> Option<Number> {
    numbers.sort_unstable();
    let below = numbers.get(numbers.len().checked_sub(1)? / 2)?;
    Some((below + &numbers[numbers.len() / 2]) / Number::from(2))
}
