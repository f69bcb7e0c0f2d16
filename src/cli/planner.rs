//! The planner's flags, for every command that ends in a plan.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::history::HistoryFlags;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::formats::cost::{CostUnit, is_manageable};
use crate::formats::duration::parse_seconds;
use crate::formats::ids::loosely;
use crate::formats::suite::Suite;
use crate::model::{Number, parse_number};
use crate::plan::{
    self, Basis, Candidate, CoOccurrence, History, Method, OverBudget, Pricing, Request, Stated,
    Targets, Worth,
};
use crate::report::Amount;
use crate::report::plan::{PlanReport, Setting};

#[derive(Args)]
#[command(next_help_heading = "Planning")]
pub(super) struct PlanFlags {
    /// The time there is: minutes, a time such as 90s or 1h30m, or a share of the total such as 22%
    #[arg(long, value_parser = budget, allow_negative_numbers = true)]
    budget: Option<Budget>,
    /// Past runs, oldest file first: a matrix of tests and versions, or a log with a row for each run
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
    #[arg(long, value_name = "COST", value_parser = cost, allow_negative_numbers = true)]
    default_cost: Option<Cost>,
    #[command(flatten)]
    reading: HistoryFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum WorthName {
    Staleness,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    Optimal,
    Greedy,
}

#[derive(Clone)]
enum Cost {
    Units(Number),
    Seconds(Number),
}

impl Cost {
    fn counted_in(&self, unit: &CostUnit) -> Number {
        match self {
            Self::Units(units) => units.clone(),
            Self::Seconds(seconds) => seconds / &unit.seconds,
        }
    }
}

#[derive(Clone)]
enum Budget {
    Fixed(Cost),
    /// Of the cost of all tests.
    Percent(Number),
}

fn amount(text: &str) -> Option<Number> {
    parse_number(text.trim()).filter(|number| *number >= Number::ZERO && is_manageable(number))
}

fn cost(text: &str) -> Result<Cost, &'static str> {
    let seconds = || parse_seconds(text).filter(is_manageable).map(Cost::Seconds);
    let cost = amount(text).map(Cost::Units).or_else(seconds);
    cost.ok_or("write a number of 0 or more, or a time such as 90s, 1.5h or 01:30:00")
}

fn budget(text: &str) -> Result<Budget, &'static str> {
    match text.strip_suffix('%') {
        Some(percent) => amount(percent).map(Budget::Percent).ok_or("write a share such as 22%"),
        None => cost(text).map(Budget::Fixed),
    }
}

impl PlanFlags {
    /// Whether a plan was asked for.
    pub fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// Plans the tests of `suite`, or without one those of the history. `targets` need a suite.
    pub fn plan(
        &self,
        context: &Context,
        suite: Option<&Suite>,
        targets: Option<&Targets>,
    ) -> Result<PlanReport> {
        let unit = self.reading.unit();
        let history = (!self.history.is_empty()).then(|| self.reading.read(context, &self.history));
        let history = history.transpose()?;
        let history = history.as_ref();
        let pricing = Pricing {
            worth: match self.worth {
                WorthName::Staleness => Worth::Staleness,
            },
            // Before the first version, there is only a next one to plan.
            next: self.next || history.is_some_and(|history| history.versions.is_empty()),
            default_cost: self.default_cost.as_ref().map(|cost| cost.counted_in(&unit)),
            unit_seconds: unit.seconds.clone(),
        };
        let mut tests =
            plan::candidates(stated(context, suite, history, &unit)?, history, &pricing);
        for &row in targets.iter().flat_map(|targets| &targets.unusable) {
            let test = &mut tests[row as usize];
            (test.worth, test.basis) = (Number::ZERO, Basis::Unusable);
        }
        let budget = self.budget_for(&tests, &unit)?;
        let mut found = CoOccurrence::default();
        if let Some(history) = history.filter(|_| self.co_occurrence) {
            found = plan::co_occurrence(&tests, history)?;
            tied_over_budget(&tests, &found, &budget).inspect(|warning| context.warn(warning));
        }
        let method = match self.method {
            MethodName::Optimal => Method::Optimal,
            MethodName::Greedy => Method::Greedy,
        };
        let time_limit = context.timeout();
        let request =
            Request { tests: &tests, ties: &found.ties, targets, budget, method, time_limit };
        let plan = plan::choose(&request).map_err(|over| over_budget(&over, &request, &unit))?;
        let Self { next, co_occurrence, .. } = *self;
        let setting = Setting { history, next, co_occurrence, unit: &unit.name };
        Ok(PlanReport::new(&request, &plan, &setting))
    }

    fn budget_for(&self, tests: &[Candidate], unit: &CostUnit) -> Result<Number> {
        match &self.budget {
            Some(Budget::Fixed(cost)) => Ok(cost.counted_in(unit)),
            Some(Budget::Percent(percent)) => {
                Ok(plan::total(tests.iter().map(|test| &test.cost)) * percent / Number::from(100))
            }
            None => Err(Diagnostic::error("a plan needs a budget").help("pass `--budget`").into()),
        }
    }
}

/// The tests to choose from.
fn stated(
    context: &Context,
    suite: Option<&Suite>,
    history: Option<&History>,
    unit: &CostUnit,
) -> Result<Vec<Stated>> {
    match (suite, history) {
        (Some(suite), _) => {
            let tests = suite.stated(unit)?;
            let mismatch = history.and_then(|history| mismatch(&tests, history));
            suite.warnings().iter().chain(&mismatch).for_each(|warning| context.warn(warning));
            Ok(tests)
        }
        (None, Some(history)) => {
            let bare = |id: &String| Stated { id: id.clone(), ..Stated::default() };
            Ok(history.tests.keys().map(bare).collect())
        }
        (None, None) => Err(Diagnostic::error("there are no tests to plan")
            .help("pass a suite with `--tests`, past runs with `--history`, or both")
            .into()),
    }
}

/// A warning for tests that only the history knows, which may be the suite's under other ids.
fn mismatch(tests: &[Stated], history: &History) -> Option<Diagnostic> {
    let in_suite: FxHashSet<&str> = tests.iter().map(|test| test.id.as_str()).collect();
    let strays: Vec<&String> =
        history.tests.keys().filter(|id| !in_suite.contains(id.as_str())).collect();
    let warning = Diagnostic::warning(format!(
        "the suite lacks {} of the history, such as `{}`; only the suite is planned",
        counted(strays.len(), "test"),
        strays.first()?,
    ));
    let strays: FxHashMap<String, &String> =
        strays.into_iter().map(|id| (loosely(id), id)).collect();
    let mut unrecorded = tests.iter().filter(|test| !history.tests.contains_key(&test.id));
    Some(match unrecorded.find_map(|test| Some((&test.id, strays.get(&loosely(&test.id))?))) {
        Some((id, stray)) => {
            warning.help(format!("if `{id}` and `{stray}` are one test, spell them alike"))
        }
        None => warning,
    })
}

fn tied_over_budget(
    tests: &[Candidate],
    found: &CoOccurrence,
    budget: &Number,
) -> Option<Diagnostic> {
    // The tied costs are rounded, and a tie that just fits deserves no warning.
    let limit = budget.to_f64().value() * (1.0 + 1e-9);
    let blocked = tests.iter().zip(&found.tied_costs).filter(|&(test, &tied_cost)| {
        tied_cost > limit && test.cost <= *budget && !test.worth.is_zero()
    });
    let blocked: Vec<&str> = blocked.map(|(test, _)| test.id.as_str()).collect();
    let message = format!(
        "co-occurrence ties {}, such as `{}`, to more than the budget holds",
        counted(blocked.len(), "test"),
        blocked.first()?,
    );
    let cure = "if they ran together only by habit, drop `--co-occurrence` and state real \
                prerequisites in a `requires` column";
    Some(Diagnostic::warning(message).help(cure))
}

fn over_budget(over: &OverBudget, request: &Request<'_>, unit: &CostUnit) -> Diagnostic {
    let needed = Amount::at_least(&over.needed).short_at_least();
    let (budget, unit) = (Amount::new(&request.budget).short(), &unit.name);
    Diagnostic::error(format!(
        "the tests that must run need {needed} {unit} with their prerequisites, but the budget is \
         {budget} {unit}"
    ))
    .help(format!("pass `--budget {needed}`, or clear `must_run` for some of them"))
}
