//! `pdt plan`: from a suite, a history or both to a plan.

use std::path::Path;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::options::within;
use crate::commands::Analysis;
use crate::commands::options::DEFAULT_TIMEOUT;
use crate::commands::steps::suites::WorkingSuite;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::export::selection::{adopt_ids, merge_by_file};
use crate::files::cases::TestCases;
use crate::files::history::HistoryOptions;
use crate::files::ids::loosely;
use crate::files::suite::Suite;
use crate::language::model::Number;
use crate::plan::{
    self, Basis, Budget, Candidate, CoOccurrence, Cost, CostUnit, History, Method, OverBudget,
    Pricing, Priority, Request, SuiteEntry, Targets, Urgency, Worth,
};
use crate::progress;
use crate::report::Amount;
use crate::report::plan::{PlanReport, Setting};

const MAX_WORKERS: usize = 1024;

/// How to plan. Start from [`PlanOptions::new`], and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanOptions {
    /// The time there is; with workers, the time that each has.
    pub budget: Budget,
    /// Plan the version after the history's last, and not the last itself.
    pub next: bool,
    /// How the history gives a test its worth; staleness by default.
    pub worth: Worth,
    /// The paths that this version changes. With risk, they raise that of the tests near them.
    pub changed: Vec<String>,
    /// The plan is for a runner, so it holds every failing and every new test.
    pub for_runner: bool,
    /// Keep to the budget even then.
    pub strict_budget: bool,
    /// Plan the files of a JUnit history, and not its tests.
    pub whole_files: bool,
    /// Breaks ties by risk, and among workers.
    pub seed: u64,
    /// How to choose; optimally by default.
    pub method: Method,
    /// Let a test require every test that ran whenever it did.
    pub co_occurrence: bool,
    /// The cost of a test with none on record; by default the median of the others.
    pub default_cost: Option<Cost>,
    /// The number of jobs that run side by side, from 1 to 1,024.
    pub workers: Option<usize>,
    /// The time allowed for the proof; 10 seconds by default.
    pub timeout: Duration,
    /// When the proof is to stop, if that comes before the timeout.
    pub deadline: Option<Instant>,
    /// How to read the history, and the unit of all costs.
    pub reading: HistoryOptions,
}

impl PlanOptions {
    /// The defaults of `pdt plan`.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            next: false,
            worth: Worth::Staleness,
            changed: Vec::new(),
            for_runner: false,
            strict_budget: false,
            whole_files: false,
            seed: 0,
            method: Method::Optimal,
            co_occurrence: false,
            default_cost: None,
            workers: None,
            timeout: DEFAULT_TIMEOUT,
            deadline: None,
            reading: HistoryOptions::default(),
        }
    }
}

/// What a plan chooses from. With no file and no targets, it is the tests of the history.
#[derive(Default)]
pub(crate) struct TestPool<'a> {
    pub file: Option<&'a Suite>,
    /// The ids of the tests that pdt added to those of the file.
    pub added: Vec<String>,
    pub targets: Option<Targets>,
}

/// Does what `pdt plan` does: chooses among the tests of `suite`, or without one among those of
/// `history`, whose files and folders are oldest first. Returns the plan and any warnings.
pub fn plan(
    suite: Option<&super::Suite>,
    history: &[&Path],
    options: &PlanOptions,
) -> Result<(PlanReport, Vec<Diagnostic>)> {
    let history = (!history.is_empty()).then(|| super::History::load(history, &options.reading));
    let mut planner = Planner::new(options.clone(), history.transpose()?);
    Ok((planner.plan(suite)?, planner.warnings))
}

/// A budget and a history, for every command that ends in a plan.
pub struct Planner {
    pub(super) options: PlanOptions,
    /// Whether the last plan was of a suite.
    pub(super) has_suite: bool,
    /// Its tests take on the ids of the suite that is planned.
    pub(super) history: Option<History>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Planner {
    /// The history must have been read with the unit of `options.reading`.
    pub fn new(options: PlanOptions, history: Option<super::History>) -> Self {
        let (history, warnings) = history.map(|it| (it.runs, it.warnings)).unzip();
        Self { options, has_suite: false, history, warnings: warnings.unwrap_or_default() }
    }

    /// Chooses among the tests of `suite`, or without one among those of the history.
    pub fn plan(&mut self, suite: Option<&super::Suite>) -> Result<PlanReport> {
        let file = suite.map(|suite| Suite::read(&suite.0, &[])).transpose()?;
        self.choose(&TestPool { file: file.as_ref(), ..TestPool::default() })
    }

    /// The warnings so far, those of the history included.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(super) fn choose(&mut self, pool: &TestPool) -> Result<PlanReport> {
        self.choose_and_then(pool, |report, _, _| report)
    }

    /// Hands the plan to `finish`, together with the problem that it solves.
    pub(super) fn choose_and_then<T>(
        &mut self,
        pool: &TestPool,
        finish: impl FnOnce(PlanReport, &Request, &Setting) -> T,
    ) -> Result<T> {
        self.has_suite = pool.file.is_some();
        plan_and_then(pool, self.history.as_mut(), &self.options, &mut self.warnings, finish)
    }
}

impl Analysis<'_> {
    /// Plans a suite so that it first shows the edits since a version, by default the one before,
    /// and then covers `version`.
    pub fn plan(
        &mut self,
        version: &str,
        since: Option<&str>,
        suite: &super::Suite,
        planner: &mut Planner,
    ) -> Result<PlanReport> {
        let version = self.version(version)?;
        let before = if self.spec.earlier.is_some() { Some(0) } else { version.checked_sub(1) };
        let since = since.map(|name| self.version(name)).transpose()?.or(before);
        // The planner checks its own columns, and more strictly.
        let cases = TestCases::read(self.spec, &suite.0)?;
        self.warnings.extend(cases.unused_columns());
        let pool = self.pool(version, since, &WorkingSuite::of(Some(&cases))?)?;
        self.warnings.extend(self.doubts().into_iter().map(Diagnostic::warning));
        planner.choose(&pool)
    }
}

fn plan_and_then<T>(
    pool: &TestPool,
    mut history: Option<&mut History>,
    options: &PlanOptions,
    warnings: &mut Vec<Diagnostic>,
    finish: impl FnOnce(PlanReport, &Request, &Setting) -> T,
) -> Result<T> {
    let time_limit = within(options.timeout, options.deadline);
    let PlanOptions { next, worth, method, co_occurrence, .. } = *options;
    let (unit, mut targets, changed) =
        (&options.reading.unit, pool.targets.clone(), &options.changed[..]);
    let workers = options.workers.unwrap_or(1);
    if !(1..=MAX_WORKERS).contains(&workers) {
        let error = Diagnostic::error(format!("cannot plan for {workers} workers"));
        return Err(error.help("give `--workers` a number from 1 to 1024").into());
    }
    let stated = stated(pool, history.as_deref_mut(), options, warnings)?;
    if stated.is_empty() && (pool.file.is_some() || targets.is_none()) {
        let file = pool.file.map_or("the history", |file| file.table().header().file());
        let error = Diagnostic::error(format!("{file} lists no test"));
        return Err(error.help("check the command that lists or runs the tests").into());
    }
    if worth != Worth::Risk && !changed.is_empty() {
        return Err(Diagnostic::error("changed paths count only toward risk")
            .help("pass `--worth risk`")
            .into());
    }
    let history = history.as_deref();
    if worth == Worth::Risk {
        let error = Diagnostic::error("risk is estimated from past runs");
        history.ok_or(error.help("pass them with `--history`"))?.require_verdicts()?;
    }
    let pricing = Pricing {
        worth,
        // Before the first version, there is only a next one to plan.
        next: next || history.is_some_and(|history| history.versions.is_empty()),
        default_cost: options.default_cost.as_ref().map(|cost| cost.counted_in(unit)),
        unit: unit.clone(),
        changed,
    };
    let mut tests = plan::candidates(stated, history, &pricing);
    for &row in targets.iter().flat_map(|targets| &targets.unusable) {
        let test = &mut tests[row as usize];
        (test.worth, test.basis) = (Number::ZERO, Basis::Unusable);
    }
    let is_unlimited = options.budget.is_unlimited();
    for test in tests.iter_mut().filter(|it| !matches!(it.basis, Basis::Unusable | Basis::SetUp)) {
        test.must_run |= is_unlimited;
        let is_it = |path: &String| {
            Path::new(path).ends_with(&test.id) || Path::new(&test.id).ends_with(path)
        };
        if options.whole_files && changed.iter().any(is_it) {
            test.urgency.get_or_insert(Urgency::Changed);
        }
    }
    if worth == Worth::Risk || options.workers.is_some() {
        let last = history.and_then(|it| it.versions.last()).map_or("", |name| name);
        // Jobs may keep the same reports in different folders.
        plan::shuffle(
            &mut tests,
            targets.as_mut(),
            (options.seed, last.rsplit('/').find(|it| !it.is_empty()).unwrap_or("")),
        );
    }
    let priority = match (options.for_runner, worth) {
        (true, _) if !options.strict_budget => Priority::Held,
        (_, Worth::Risk) => Priority::First,
        _ => Priority::None,
    };
    let budget = options.budget.counted_in(unit, &plan::total(tests.iter().map(|test| &test.cost)));
    let mut found = CoOccurrence::default();
    if let Some(history) = history.filter(|_| co_occurrence) {
        progress::begin("finding co-occurrence", Some(tests.len()));
        found = plan::co_occurrence(&tests, history, history.versions.len(), progress::advance)?;
        warnings.extend(tied_over_budget(&tests, &found, &budget));
    }
    let (ties, targets) = (&found.ties[..], targets.as_ref());
    let request =
        Request { tests: &tests, ties, targets, budget, workers, method, priority, time_limit };
    let plan = plan::choose(&request).map_err(|over| over_budget(&over, &request, unit))?;
    let lists_workers = options.workers.is_some();
    let setting = Setting {
        history,
        next,
        worth,
        lists_workers,
        co_occurrence,
        unit: &unit.name,
        changed,
        is_unlimited,
    };
    Ok(finish(PlanReport::new(&request, &plan, &setting), &request, &setting))
}

/// The tests to choose from.
fn stated(
    pool: &TestPool,
    history: Option<&mut History>,
    options: &PlanOptions,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<SuiteEntry>> {
    let unit = &options.reading.unit;
    let bare = |id: &String| SuiteEntry { id: id.clone(), ..SuiteEntry::default() };
    match (pool.file.is_some() || pool.targets.is_some(), history) {
        (true, history) => {
            warnings.extend(pool.file.map_or(Ok(Vec::new()), Suite::check_for_planning)?);
            let mut tests = pool.file.map_or(Ok(Vec::new()), |file| file.stated(unit))?;
            tests.extend(pool.added.iter().map(bare));
            if let Some(history) = history {
                if options.whole_files {
                    merge_by_file(history, &tests)?;
                }
                adopt_ids(history, &tests);
                warnings.extend(mismatch(&tests, history));
            }
            Ok(tests)
        }
        (false, Some(history)) => {
            if options.whole_files {
                merge_by_file(history, &[])?;
            }
            Ok(history.tests.keys().map(bare).collect())
        }
        (false, None) => Err(Diagnostic::error("there are no tests to plan")
            .help("pass a suite with `--tests`, past runs with `--history`, or both")
            .into()),
    }
}

/// A warning for tests that only the history knows, which may be the suite's under other ids.
fn mismatch(tests: &[SuiteEntry], history: &History) -> Option<Diagnostic> {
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
    Diagnostic::error(match request.workers {
        1 => format!(
            "the tests that must run need {needed} {unit} with their prerequisites, but the budget \
             is {budget} {unit}"
        ),
        workers => format!(
            "no way was found to fit the tests that must run on {workers} workers in {budget} \
             {unit}; {needed} {unit} is enough"
        ),
    })
    .help(format!("pass `--budget {needed}`, or clear `must_run` for some of them"))
}
