//! The planner's flags, for every command that ends in a plan.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::Context;
use super::history::HistoryFlags;
use crate::commands::{PlanOptions, Planner};
use crate::diagnostic::Result;
use crate::files::history::changed_paths;
use crate::import::project::changed_since;
use crate::plan::{Budget, Cost, Method, Worth};

#[derive(Args)]
#[command(next_help_heading = "Planning")]
#[command(group = ArgGroup::new("planned").args(["budget", "workers"]).multiple(true))]
pub(super) struct PlanFlags {
    /// The time there is: minutes, a time such as 90s or 1h30m, or a share of the total such as 22%
    #[arg(long, value_parser = Budget::parse, allow_negative_numbers = true)]
    budget: Option<Budget>,
    /// Past runs, oldest first: matrices, logs, or a JUnit file or folder for each version
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "planned")]
    history: Vec<PathBuf>,
    /// Plan the version after the history's last, instead of the last itself
    #[arg(long, requires = "history")]
    next: bool,
    /// How the history gives a test its worth [default: staleness, or risk where a change is given]
    #[arg(long)]
    worth: Option<WorthName>,
    /// Raise the risk of the tests near these paths, one on each line; `-` is standard input
    #[arg(long, value_name = "FILE", requires = "history")]
    changed: Option<PathBuf>,
    /// The same for the paths that have changed since this git revision
    #[arg(long, value_name = "REVISION", requires = "history")]
    changed_since: Option<String>,
    /// How to choose
    #[arg(long, default_value = "optimal")]
    method: MethodName,
    /// Let a test require every test that ran whenever it did
    #[arg(long, requires = "history")]
    co_occurrence: bool,
    /// The cost of a test with none on record [default: the median of the others]
    #[arg(long, value_name = "COST", value_parser = Cost::parse, allow_negative_numbers = true)]
    default_cost: Option<Cost>,
    /// Plan for this many jobs that run side by side, each within the budget; with no budget, split
    /// all tests evenly
    #[arg(long, value_name = "N")]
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
        self.with_adjusted_planner(context, |options| options, work)
    }

    pub fn with_adjusted_planner<T>(
        &self,
        context: &Context,
        adjust: impl FnOnce(PlanOptions) -> PlanOptions,
        work: impl FnOnce(Option<&mut Planner>) -> Result<T>,
    ) -> Result<T> {
        let budget = self.budget.clone().or(self.workers.map(|_| Budget::UNLIMITED));
        let Some(budget) = budget else { return work(None) };
        let options = adjust(self.options(context, budget)?);
        let history = (!self.history.is_empty()).then(|| self.reading.read(context, &self.history));
        let mut planner = Planner::new(options, history.transpose()?);
        let result = work(Some(&mut planner));
        context.warn_of_all(planner.warnings());
        result
    }

    fn options(&self, context: &Context, budget: Budget) -> Result<PlanOptions> {
        let listed = self.changed.iter().map(|path| changed_paths(&context.read(path)?));
        let lists = listed.chain(self.changed_since.as_deref().map(changed_since));
        let lists: Vec<Vec<String>> = lists.collect::<Result<_>>()?;
        Ok(PlanOptions {
            next: self.next,
            worth: match self.worth {
                None if lists.is_empty() => Worth::Staleness,
                Some(WorthName::Staleness) => Worth::Staleness,
                _ => Worth::Risk,
            },
            changed: lists.concat(),
            seed: context.seed(),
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
            ..PlanOptions::new(budget)
        })
    }
}
