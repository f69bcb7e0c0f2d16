//! The planner's flags, for every command that ends in a plan.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Context;
use super::history::HistoryFlags;
use crate::commands::{PlanOptions, Planner};
use crate::diagnostic::Result;
use crate::plan::{Budget, Cost, Method, Worth};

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
    /// Gives `work` a planner if there is a budget, and shows its warnings even if `work` fails.
    pub fn with_planner<T>(
        &self,
        context: &Context,
        work: impl FnOnce(Option<&mut Planner>) -> Result<T>,
    ) -> Result<T> {
        let Some(budget) = self.budget.clone() else { return work(None) };
        let history = (!self.history.is_empty()).then(|| self.reading.read(context, &self.history));
        let mut planner = Planner::new(self.options(context, budget), history.transpose()?);
        let result = work(Some(&mut planner));
        context.warn_of_all(planner.warnings());
        result
    }

    fn options(&self, context: &Context, budget: Budget) -> PlanOptions {
        PlanOptions {
            budget,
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
            deadline: context.deadline(),
            reading: self.reading.options(),
        }
    }
}
