//! The planner's flags, for every command that ends in a plan.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Context;
use super::history::HistoryFlags;
use crate::diagnostic::{Diagnostic, Result};
use crate::job::{self, Offer, PlanOptions};
use crate::plan::{Budget, Cost, History, Method, Worth};
use crate::report::PlanReport;
use crate::report::html::page::Planning;

#[derive(Args)]
#[command(next_help_heading = "Planning")]
pub(super) struct PlanFlags {
    /// The time there is: minutes, a time such as 90s or 1h30m, or a share of the total such as 22%
    #[arg(long, value_parser = Budget::parse, allow_negative_numbers = true)]
    budget: Option<Budget>,
    /// Past runs, oldest first: matrices, logs, or a JUnit file or folder for each version
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "budget")]
    history: Vec<PathBuf>,
    /// Plan the version after the history's last, instead of the last itself
    #[arg(long, requires = "history")]
    next: bool,
    /// How the history gives a test its worth
    #[arg(long, default_value = "staleness")]
    worth: WorthName,
    /// How to choose
    #[arg(long, default_value = "optimal")]
    method: MethodName,
    /// Let a test require every test that ran whenever it did
    #[arg(long, requires = "history")]
    co_occurrence: bool,
    /// The cost of a test with none on record [default: the median of the others]
    #[arg(long, value_name = "COST", value_parser = Cost::parse, allow_negative_numbers = true)]
    default_cost: Option<Cost>,
    /// Plan for this many jobs that run side by side, each within the budget
    #[arg(long, value_name = "N", requires = "budget")]
    workers: Option<usize>,
    #[command(flatten)]
    reading: HistoryFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum WorthName {
    /// The number of versions since it last ran
    Staleness,
    /// The estimated chance that it fails
    Risk,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    Optimal,
    Greedy,
}

impl PlanFlags {
    /// Whether a plan was asked for.
    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// The plan, and the history that it rests on.
    pub fn plan(&self, context: &Context, offer: &Offer) -> Result<(PlanReport, Option<History>)> {
        self.run(context, offer, job::plan)
    }

    /// The plan, and what other budgets would buy.
    pub fn plan_with_curve(&self, context: &Context, offer: &Offer) -> Result<Planning> {
        Ok(self.run(context, offer, job::plan_with_curve)?.0)
    }

    fn run<T>(
        &self,
        context: &Context,
        offer: &Offer,
        plan: impl FnOnce(&Offer, Option<&mut History>, &PlanOptions, &mut Vec<Diagnostic>) -> Result<T>,
    ) -> Result<(T, Option<History>)> {
        let (mut history, mut warnings) = (self.history(context)?, Vec::new());
        let planned = plan(offer, history.as_mut(), &self.options(context)?, &mut warnings);
        context.warn_of_all(&warnings);
        Ok((planned?, history))
    }

    fn history(&self, context: &Context) -> Result<Option<History>> {
        (!self.history.is_empty()).then(|| self.reading.read(context, &self.history)).transpose()
    }

    fn options(&self, context: &Context) -> Result<PlanOptions> {
        let missing = || Diagnostic::error("a plan needs a budget").help("pass `--budget`");
        Ok(PlanOptions {
            budget: self.budget.clone().ok_or_else(missing)?,
            next: self.next,
            worth: match self.worth {
                WorthName::Staleness => Worth::Staleness,
                WorthName::Risk => Worth::Risk,
            },
            method: match self.method {
                MethodName::Optimal => Method::Optimal,
                MethodName::Greedy => Method::Greedy,
            },
            co_occurrence: self.co_occurrence,
            default_cost: self.default_cost.clone(),
            workers: self.workers,
            timeout: context.timeout(),
            reading: self.reading.options(),
        })
    }
}
