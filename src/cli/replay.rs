//! `pdt replay`.

use std::path::PathBuf;

use clap::Args;

use super::history::HistoryFlags;
use super::{Context, Status};
use crate::commands::ReplayOptions;
use crate::diagnostic::Result;
use crate::plan::{Budget, Cost};

/// Count the past failures that each way of planning would have found
#[derive(Args)]
#[command(after_help = "Examples:
  pdt replay --history specs/table1.history.csv --budget 50%
  pdt replay --history runs.csv --failed 1 --budget 10% 22% 50%")]
pub(super) struct Replay {
    /// Past runs, oldest first: matrices, logs, or a JUnit file or folder for each version
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    history: Vec<PathBuf>,
    /// The time for each version: minutes, a time such as 90s, or a share such as 22%.
    /// Give several to compare them
    #[arg(long, value_parser = budgets, num_args = 1.., required = true)]
    #[arg(allow_negative_numbers = true)]
    budget: Vec<Budgets>,
    /// The first version to count; earlier ones only inform the plans [default: the second]
    #[arg(long, value_name = "VERSION")]
    from: Option<String>,
    /// Let a test require every test that had run whenever it did
    #[arg(long)]
    co_occurrence: bool,
    /// The cost of a test with none on record [default: the median of the others]
    #[arg(long, value_name = "COST", value_parser = Cost::parse, allow_negative_numbers = true)]
    default_cost: Option<Cost>,
    #[command(flatten)]
    reading: HistoryFlags,
}

#[derive(Clone)]
struct Budgets(Vec<Budget>);

/// One budget, or several with commas between them.
fn budgets(text: &str) -> Result<Budgets, &'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let pair = text.split_once(',').filter(|(_, second)| !second.contains(','));
    if pair.is_some_and(|(first, second)| first.ends_with(is_digit) && second.starts_with(is_digit))
    {
        return Err("this comma may start decimals; write 1.5, or put a space between two budgets");
    }
    text.split(',')
        .map(|budget| Budget::parse(budget.trim()))
        .collect::<Result<_, _>>()
        .map(Budgets)
}

impl Replay {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let options = ReplayOptions {
            budgets: self.budget.iter().flat_map(|given| given.0.clone()).collect(),
            from: self.from.clone(),
            default_cost: self.default_cost.clone(),
            co_occurrence: self.co_occurrence,
            seed: context.seed(),
            timeout: context.timeout(),
        };
        let history = self.reading.read(context, &self.history)?;
        context.warn_of_all(history.warnings());
        context.emit(&history.replay(&options)?)?;
        Ok(Status::Done)
    }
}
