//! Test planning: which tests to run within a budget.
//!
//! [`candidates`] finds each test's worth and cost from a suite and a history, and [`choose`] picks
//! among them. All amounts are exact, and costs are in one unit that the caller chooses.

mod balance;
mod budget;
mod candidate;
mod choice;
mod co_occurrence;
mod explanation;
mod history;
mod knapsack;
mod learner;
mod nearness;
mod order;
mod prerequisites;
mod replay;
mod risk;
mod scale;
#[cfg(test)]
mod tests;
mod urgency;
mod workers;

use std::time::Duration;

pub(crate) use budget::Allowance;
pub use budget::{Budget, Cost, CostUnit};
pub use candidate::Worth;
pub(crate) use candidate::{Basis, Candidate, Pricing, SuiteEntry, candidates, recorded_cost};
pub use choice::PlanStatus;
pub(crate) use choice::{Choice, Reach};
pub(crate) use co_occurrence::{CoOccurrence, co_occurrence};
pub(crate) use explanation::{Extension, Step};
pub(crate) use history::{
    Doubt, Form, History, MAX_RUNS, Origin, Reading, Record, Run, Verdict, home,
};
pub(crate) use knapsack::{Target, Way};
pub(crate) use order::shuffle;
pub(crate) use replay::{Found, Replay, ReplayMethod, Score};
pub(crate) use risk::Evidence;
pub(crate) use urgency::{Priority, Urgency};
pub(crate) use workers::{Share, longest};

use crate::language::model::Number;
use crate::progress;
use choice::Chooser;
use prerequisites::Prerequisites;

/// How to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The most worth that fits the budget.
    Optimal,
    /// Tests by falling worth, skipping those that do not fit.
    Greedy,
}

/// The edits and coverage that a plan should reach. Edits are the targets with `is_first`. Tests
/// are identified by their rows in the suite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Targets {
    /// The word for a target that is not an edit, such as `subdomain`.
    pub noun: &'static str,
    /// One for each of `targets`.
    pub ids: Vec<String>,
    /// The display name of each target.
    pub names: Vec<String>,
    pub targets: Vec<Target>,
    /// Rows that cannot run on this version, and so have no worth.
    pub unusable: Vec<u32>,
}

impl Targets {
    pub fn push(&mut self, id: String, name: String, target: Target) {
        self.ids.push(id);
        self.names.push(name);
        self.targets.push(target);
    }
}

pub(crate) struct Request<'a> {
    pub tests: &'a [Candidate],
    /// `(i, j)`: i requires j, in addition to the tests' own `requires`.
    pub ties: &'a [(u32, u32)],
    pub targets: Option<&'a Targets>,
    /// The budget of each worker.
    pub budget: Number,
    pub workers: usize,
    pub method: Method,
    pub priority: Priority,
    pub time_limit: Duration,
}

pub(crate) struct Plan {
    pub choice: Choice,
    /// The greedy choice, where that is not the plan itself.
    pub baseline: Option<Choice>,
    pub reach: Option<Reach>,
    /// The chosen tests, in the order to run them.
    pub steps: Vec<Step>,
    /// The other tests, by decreasing worth per cost.
    pub left_out: Vec<usize>,
    pub extension: Option<Extension>,
    /// The test that gets its turn after a long wait.
    pub overdue: Option<usize>,
    /// One for each worker, if there are several.
    pub shares: Vec<Share>,
}

/// A [`Plan`] before it is ordered and explained.
struct Selection {
    choice: Choice,
    baseline: Option<Choice>,
    reach: Option<Reach>,
    shares: Vec<Share>,
}

/// The tests that must run cost `needed` with their prerequisites, and the budget is less.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct OverBudget {
    pub needed: Number,
}

pub(crate) fn choose(request: &Request<'_>) -> Result<Plan, OverBudget> {
    progress::begin("planning", None);
    let prerequisites = Prerequisites::new(request.tests, request.ties);
    let Selection { choice, baseline, reach, shares } = select(request, &prerequisites)?;
    let (taken, left_out): (Vec<usize>, Vec<usize>) =
        order::for_readers(request.tests).into_iter().partition(|&test| choice.chosen[test]);
    let steps = explanation::steps(request, &prerequisites, &choice, &taken);
    let extension = shares
        .is_empty()
        .then(|| explanation::extension(request, &prerequisites, &choice, &left_out))
        .flatten();
    let overdue = urgency::overdue(request);
    Ok(Plan { choice, baseline, reach, steps, left_out, extension, overdue, shares })
}

fn select(request: &Request<'_>, prerequisites: &Prerequisites) -> Result<Selection, OverBudget> {
    urgency::urgent_first(request, prerequisites, |request| match request.workers {
        0 | 1 => alone(request, prerequisites),
        _ => workers::share(request, prerequisites),
    })
}

fn alone(request: &Request<'_>, prerequisites: &Prerequisites) -> Result<Selection, OverBudget> {
    let chooser = Chooser::new(request, prerequisites)?;
    let greedy = chooser.greedy()?;
    let (choice, baseline, reach) = match request.method {
        Method::Optimal => {
            let (best, reach) = chooser.best()?;
            // A search that ran out of time may be worse than greedy, which is then used instead.
            let best = if greedy.rank() > best.rank() { best.outdone_by(&greedy) } else { best };
            (best, Some(greedy), reach)
        }
        Method::Greedy if request.targets.is_some() => (greedy, None, chooser.best()?.1),
        Method::Greedy => (greedy, None, None),
    };
    Ok(Selection { choice, baseline, reach, shares: Vec::new() })
}

pub(crate) fn total<'a>(amounts: impl IntoIterator<Item = &'a Number>) -> Number {
    amounts.into_iter().fold(Number::ZERO, |sum, amount| sum + amount)
}
