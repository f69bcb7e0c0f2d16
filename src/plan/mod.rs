//! What to run in the time there is.
//!
//! [`candidates`] settles each test's worth and cost from a suite and a history, and [`choose`]
//! picks among them. All amounts are exact, and costs are in one unit that the caller chooses.

mod candidate;
mod choice;
mod co_occurrence;
mod explanation;
mod history;
mod knapsack;
mod scale;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use candidate::{Basis, Candidate, Pricing, Stated, Worth, candidates};
pub use choice::PlanStatus;
pub(crate) use choice::{Choice, Reach};
pub(crate) use co_occurrence::{CoOccurrence, co_occurrence};
pub(crate) use explanation::{Extension, Step};
pub(crate) use history::{History, MAX_RUNS, Record, Run, Verdict};
pub(crate) use knapsack::{Target, Way};

use crate::model::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Optimal,
    Greedy,
}

/// What coverage asks of a plan. Tests are named by their rows in the suite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    /// What one target is called, such as `subdomain`.
    pub noun: &'static str,
    /// One for each of `targets`.
    pub names: Vec<String>,
    pub targets: Vec<Target>,
    /// Rows that cannot run on this version, and so have no worth.
    pub unusable: Vec<u32>,
}

pub(crate) struct Request<'a> {
    pub tests: &'a [Candidate],
    /// `(i, j)`: i requires j, besides what the tests state themselves.
    pub ties: &'a [(u32, u32)],
    pub targets: Option<&'a Targets>,
    pub budget: Number,
    pub method: Method,
    pub time_limit: Duration,
}

pub(crate) struct Plan {
    pub choice: Choice,
    /// The greedy choice, where that is not the plan itself.
    pub baseline: Option<Choice>,
    pub reach: Option<Reach>,
    /// The chosen tests, in the order to run them.
    pub steps: Vec<Step>,
    /// The other tests, by falling worth for their cost.
    pub left_out: Vec<usize>,
    pub extension: Option<Extension>,
}

/// The tests that must run cost `needed` with their prerequisites, and the budget is less.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct OverBudget {
    pub needed: Number,
}

pub(crate) fn choose(request: &Request<'_>) -> Result<Plan, OverBudget> {
    crate::progress::begin("planning", None);
    let needs = explanation::Needs::new(request.tests, request.ties);
    let chooser = choice::Chooser::new(request, &needs)?;
    let greedy = chooser.greedy()?;
    let (choice, baseline, reach) = match request.method {
        Method::Optimal => {
            let (best, reach) = chooser.best()?;
            // A search that ran out of time must not end below the baseline.
            let best = if greedy.rank() > best.rank() { best.outdone_by(&greedy) } else { best };
            (best, Some(greedy), reach)
        }
        Method::Greedy if request.targets.is_some() => (greedy, None, chooser.best()?.1),
        Method::Greedy => (greedy, None, None),
    };
    let (taken, left_out): (Vec<usize>, Vec<usize>) =
        explanation::by_value(request.tests).into_iter().partition(|&test| choice.chosen[test]);
    let steps = explanation::steps(request, &needs, &choice, &taken);
    let extension = explanation::extension(request, &needs, &choice, &left_out);
    Ok(Plan { choice, baseline, reach, steps, left_out, extension })
}

pub(crate) fn total<'a>(amounts: impl IntoIterator<Item = &'a Number>) -> Number {
    amounts.into_iter().fold(Number::ZERO, |sum, amount| sum + amount)
}
