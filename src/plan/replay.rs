//! Backtesting: how many past failures each planning method would have found.
//!
//! Each version after the first is planned from the versions before it. Only the list of its tests
//! comes from the version itself, and, for the hindsight method, their verdicts.

use std::time::Duration;

use itertools::{Itertools, iproduct};
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use schemars::JsonSchema;
use serde::Serialize;

use super::choice::Chooser;
use super::learner::{Entrant, Learner};
use super::nearness::Names;
use super::prerequisites::Prerequisites;
use super::{
    Budget, Candidate, CostUnit, History, Method, PlanStatus, Priority, Request, Verdict,
    co_occurrence, home, select, shuffle, total,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::Number;
use crate::progress;

/// The random method's result is the mean of this many draws.
const DRAWS: usize = 20;

/// A way of choosing tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReplayMethod {
    /// The plan by risk, knowing only the runs that it chose. Failing and new tests run even past
    /// the budget, as in a selection for a runner.
    Ci,
    /// The same, within the budget.
    CiStrict,
    /// The plan by risk, knowing every earlier run.
    Risk,
    /// The optimal plan by staleness.
    Staleness,
    /// The stalest tests first, skipping those that do not fit.
    Greedy,
    /// The cheapest tests first.
    Cheapest,
    /// Tests in a random order, skipping those that do not fit.
    Random,
    /// The optimal plan of one who knows the verdicts.
    Hindsight,
}

impl ReplayMethod {
    /// The methods that learn from the same runs, which can share one pass over the history.
    const PASSES: [&[Self]; 4] = [
        &[Self::Ci],
        &[Self::CiStrict],
        &[Self::Risk, Self::Staleness],
        &[Self::Greedy, Self::Cheapest, Self::Random, Self::Hindsight],
    ];
}

pub(crate) struct Replay<'a> {
    pub history: &'a History,
    pub budgets: &'a [Budget],
    pub unit: &'a CostUnit,
    pub default_cost: Option<Number>,
    /// The index of the first version to plan; at least 1.
    pub first: usize,
    pub co_occurrence: bool,
    pub seed: u64,
    pub time_limit: Duration,
}

/// What some runs hold, summed over the versions.
#[derive(Clone, Copy, Default)]
pub(crate) struct Found {
    pub failures: f64,
    /// The failures of tests that had run before and never failed.
    pub first_failures: f64,
    pub failing_versions: f64,
    /// The time that they took, or their number where the history has no times.
    pub cost: f64,
}

impl Found {
    fn add(&mut self, entrants: &[Entrant], is_chosen: impl Fn(usize) -> bool, weight: f64) {
        let chosen = || entrants.iter().enumerate().filter(|it| is_chosen(it.0)).map(|it| it.1);
        let failed = || chosen().filter(|it| it.failed);
        self.failures += weight * failed().count() as f64;
        self.first_failures += weight * failed().filter(|it| it.is_unbroken).count() as f64;
        self.failing_versions += weight * f64::from(failed().next().is_some());
        self.cost += weight * chosen().map(|it| it.cost).sum::<f64>();
    }
}

pub(crate) struct Score {
    /// What running every test finds.
    pub all: Found,
    /// What each method finds with each budget, given by its position.
    pub found: Vec<(usize, ReplayMethod, Found)>,
    /// Plans that were meant to be optimal and are not proved to be.
    pub unproved: usize,
}

impl Replay<'_> {
    pub fn run(&self) -> Result<Score> {
        let (tests, versions) = (&self.history.tests, self.versions());
        let passes = iproduct!(0..self.budgets.len(), ReplayMethod::PASSES).collect_vec();
        progress::begin("replaying versions", Some(versions.len() * passes.len()));
        let names = tests.iter().map(|(id, it)| (&**id, home(id, it.origin.as_deref())));
        let names = (!self.history.changes.is_empty()).then(|| Names::new(names));
        let pass = |(budget, methods)| self.pass(&versions, names.as_ref(), budget, methods);
        let passes: Vec<Score> = passes.into_par_iter().map(pass).collect::<Result<_>>()?;
        let mut all = Found::default();
        versions.iter().skip(self.first).for_each(|entrants| all.add(entrants, |_| true, 1.0));
        let unproved = passes.iter().map(|it| it.unproved).sum();
        Ok(Score { all, found: passes.into_iter().flat_map(|it| it.found).collect(), unproved })
    }

    /// The tests that ran in each version.
    fn versions(&self) -> Vec<Vec<Entrant>> {
        let History { versions, tests, .. } = self.history;
        let mut all: Vec<Vec<Entrant>> = vec![Vec::new(); versions.len()];
        for (test, record) in (0..).zip(tests.values()) {
            let known = super::recorded_cost(record, &record.runs, self.unit);
            let usual = known.map_or(1.0, |cost| (cost * &self.unit.seconds).to_f64().value());
            let (mut start, mut is_unbroken) = (0, true);
            for runs in record.runs.chunk_by(|a, b| a.version == b.version) {
                let failed = runs.iter().any(|run| run.verdict == Verdict::Failed);
                let time = runs.iter().rev().find_map(|run| run.nanoseconds());
                all[runs[0].version as usize].push(Entrant {
                    test,
                    runs: start..start + runs.len() as u32,
                    failed,
                    is_unbroken: is_unbroken && start > 0,
                    cost: time.map_or(usual, |time| time as f64 / 1e9),
                });
                (start, is_unbroken) = (start + runs.len() as u32, is_unbroken && !failed);
            }
        }
        all
    }

    fn pass(
        &self,
        versions: &[Vec<Entrant>],
        names: Option<&Names>,
        budget: usize,
        methods: &[ReplayMethod],
    ) -> Result<Score> {
        let found = methods.iter().map(|&method| (budget, method, Found::default())).collect();
        let mut score = Score { all: Found::default(), found, unproved: 0 };
        let mut learner = Learner::new(self, names);
        let learns_its_own = matches!(methods, [ReplayMethod::Ci | ReplayMethod::CiStrict]);
        for (version, entrants) in (0u32..).zip(versions) {
            let mut seen = vec![true; entrants.len()];
            // The others learn nothing from their plans, so a version with no failure needs none.
            if version as usize >= self.first
                && (learns_its_own || entrants.iter().any(|it| it.failed))
            {
                let tests = learner.candidates(version, entrants);
                for (_, method, found) in &mut score.found {
                    let (choices, is_proved) =
                        self.choose(*method, budget, (version, entrants), tests.clone())?;
                    score.unproved += usize::from(!is_proved);
                    for chosen in &choices {
                        found.add(entrants, |at| chosen[at], 1.0 / choices.len() as f64);
                    }
                    if learns_its_own {
                        seen.clone_from(&choices[0]);
                    }
                }
            }
            learner.learn(entrants.iter().zip(seen).filter(|it| it.1).map(|it| it.0));
            progress::advance(1);
        }
        Ok(score)
    }

    /// The method's choice, or its draws, each in the order of `entrants`, and whether it is proved.
    fn choose(
        &self,
        method: ReplayMethod,
        budget: usize,
        (version, entrants): (u32, &[Entrant]),
        mut tests: Vec<Candidate>,
    ) -> Result<(Vec<Vec<bool>>, bool)> {
        let whole = total(tests.iter().map(|test| &test.cost));
        let priority = match method {
            ReplayMethod::Ci => Priority::Held,
            ReplayMethod::CiStrict | ReplayMethod::Risk => Priority::First,
            _ => Priority::None,
        };
        for (test, entrant) in tests.iter_mut().zip(entrants).filter(|_| priority == Priority::None)
        {
            test.worth = match method {
                ReplayMethod::Hindsight => u8::from(entrant.failed).into(),
                ReplayMethod::Cheapest => &whole - &test.cost + Number::ONE,
                _ => test.evidence.last_ran.map_or(version + 1, |last| version - last).into(),
            };
        }
        if priority != Priority::None || method == ReplayMethod::Cheapest {
            shuffle(&mut tests, None, (self.seed, &self.history.versions[version as usize - 1]));
        }
        let ties = match self.co_occurrence {
            true => co_occurrence(&tests, self.history, version as usize, |_| {})?.ties,
            false => Vec::new(),
        };
        let is_greedy = matches!(method, ReplayMethod::Greedy | ReplayMethod::Cheapest);
        let request = Request {
            tests: &tests,
            ties: &ties,
            targets: None,
            budget: self.budgets[budget].counted_in(self.unit, &whole),
            workers: 1,
            method: if is_greedy { Method::Greedy } else { Method::Optimal },
            priority,
            time_limit: self.time_limit,
        };
        let prerequisites = Prerequisites::new(&tests, &ties);
        let no_plan = |_| Diagnostic::error("a version of the history cannot be planned");
        if method == ReplayMethod::Random {
            let mut dice = fastrand::Rng::with_seed(self.seed ^ u64::from(version) << 32);
            let chooser = Chooser::new(&request, &prerequisites).map_err(no_plan)?;
            return Ok((chooser.random(&mut dice).take(DRAWS).collect(), true));
        }
        let choice = select(&request, &prerequisites).map_err(no_plan)?.choice;
        let mut chosen = vec![false; tests.len()];
        tests.iter().zip(choice.chosen).for_each(|(test, is)| chosen[test.listed as usize] = is);
        Ok((vec![chosen], choice.status != PlanStatus::BestFound))
    }
}
