//! The result of planning.

mod build;
mod reasons;

use schemars::JsonSchema;
use serde::Serialize;

use super::Amount;
use crate::plan::PlanStatus;

pub(crate) use build::Setting;

/// The tests to run within a budget.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlanReport {
    /// The tests to run, in the order to run them.
    pub selected: Vec<PlannedTest>,
    /// Their total worth.
    pub worth: Amount,
    /// Their total cost, counting each test and each set-up once.
    pub cost: Amount,
    /// How much of that is the set-up of files and classes, if any is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) set_up_cost: Option<Amount>,
    /// How far the tests that a selection always holds take it, or its longest worker, past the
    /// budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub over_budget: Option<Amount>,
    /// The tests left out whose last run failed.
    pub failing_left_out: Vec<String>,
    /// The tests left out that the history does not list.
    pub new_left_out: Vec<String>,
    /// The changed paths that the risks take into account.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub(crate) changed: Vec<String>,
    /// Whether there was no budget, so that `budget` is the time of the longest worker.
    #[serde(skip)]
    pub(crate) is_unlimited: bool,
    /// Whether the suite itself says that no test is worth running.
    #[serde(skip)]
    pub(crate) is_all_worthless: bool,
    /// The most that they may cost, or with workers the most that each worker's may.
    pub budget: Amount,
    /// Whether the plan is proved to be the best.
    pub status: PlanStatus,
    /// The best plan has no more worth than this.
    pub bound: Amount,
    /// The unit of every cost and budget, such as `min`.
    pub unit: String,
    /// The worth of all tests.
    pub(crate) total_worth: Amount,
    /// The cost of all tests.
    pub(crate) total_cost: Amount,
    /// What each worker runs, if workers were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub workers: Vec<WorkerPlan>,
    /// What the greedy rule would choose, unless it made this plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) greedy: Option<PlanBaseline>,
    /// What the plan reaches of a spec, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coverage: Option<PlanCoverage>,
    /// What the plan shows of the spec's edits, if it has any that may have an effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) edits: Option<PlanEdits>,
    /// The other tests, by falling worth for their cost.
    pub left_out: Vec<PlannedTest>,
    /// What a somewhat larger budget would add, if any test of worth is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) more: Option<PlanExtension>,
    /// With co-occurrence, enough of the prerequisites that it found to imply them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) co_occurrence: Option<Vec<Prerequisite>>,
    /// How many tests have no cost in the suite or the history.
    pub(crate) assumed_costs: usize,
    /// What the plan rests on, and why it is empty if it is.
    pub notes: Vec<String>,
    /// The note that says where the worths come from, unless the suite states them all.
    #[serde(skip)]
    pub(crate) worth_note: Option<String>,
    /// How many of the first notes matter even to one who sees only the list of tests.
    #[serde(skip)]
    pub(crate) cautions: usize,
}

/// The part of a plan that one worker runs.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WorkerPlan {
    /// The ids of its tests, in the order to run them. Several workers may run one prerequisite.
    pub tests: Vec<String>,
    /// Their total cost.
    pub cost: Amount,
}

/// A test that the planner considered.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlannedTest {
    /// Its id in the suite or the history.
    pub id: String,
    /// What running it is worth.
    pub worth: Amount,
    /// What running it costs.
    pub cost: Amount,
    /// Why it is in the plan, or is not, in words.
    pub reason: String,
}

/// The totals of the greedy choice.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PlanBaseline {
    /// How many tests it takes.
    pub tests: usize,
    /// Their total worth.
    pub worth: Amount,
    /// Their total cost.
    pub cost: Amount,
    /// How many targets they reach, if a spec was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached: Option<usize>,
}

/// What a plan reaches of a version's subdomains or goals.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PlanCoverage {
    /// What one target is, such as `subdomain`.
    pub target: String,
    /// How many targets there are.
    pub total: usize,
    /// How many the whole suite reaches.
    pub reachable: usize,
    /// How many the plan reaches.
    pub reached: usize,
    /// The ids of those that it does not.
    pub missed: Vec<String>,
    #[serde(skip)]
    pub missed_names: Vec<String>,
    /// A budget that reaches all that the suite can, and shows every edit that it can.
    pub least_budget: Amount,
    /// Whether it is proved that no smaller budget does.
    pub least_budget_proved: bool,
}

/// What a plan shows of the edits since the old version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PlanEdits {
    /// How many edits are not proved to be without effect.
    pub total: usize,
    /// The ids of those that no planned test shows.
    pub untested: Vec<String>,
    /// The ids of those that no test of the suite shows, planned or not.
    pub beyond_suite: Vec<String>,
    #[serde(skip)]
    pub untested_names: Vec<String>,
}

/// Tests that a larger budget would add to a plan.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PlanExtension {
    /// The budget that holds the plan and these tests.
    pub budget: Amount,
    /// The worth that they add.
    pub worth: Amount,
    /// Their ids.
    pub tests: Vec<String>,
}

/// One test's need of another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Prerequisite {
    /// The test that cannot run alone.
    pub test: String,
    /// The test that it needs.
    pub requires: String,
}
