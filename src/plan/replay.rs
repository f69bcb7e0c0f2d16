//! Backtesting: how many past failures each planning method would have found.
//!
//! Each version after the first is planned from the versions before it. Only the list of its tests
//! comes from the version itself, and, for the hindsight method, their verdicts.

use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};
use schemars::JsonSchema;
use serde::Serialize;

use super::candidate::{assumed_cost, recorded_cost};
use super::choice::Chooser;
use super::prerequisites::Prerequisites;
use super::{
    Basis, Budget, Candidate, CostUnit, Evidence, History, Method, PlanStatus, Request, Run,
    Verdict, co_occurrence, total,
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
    /// Tests in a random order, skipping those that do not fit.
    Random,
    /// The stalest tests first, skipping those that do not fit.
    Greedy,
    /// The optimal plan by staleness.
    Staleness,
    /// The optimal plan by risk.
    Risk,
    /// The optimal plan of one who knows the verdicts.
    Hindsight,
}

impl ReplayMethod {
    pub(crate) const ALL: [Self; 5] =
        [Self::Random, Self::Greedy, Self::Staleness, Self::Risk, Self::Hindsight];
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

#[derive(Clone)]
pub(crate) struct Score {
    pub failures: usize,
    pub failing_versions: usize,
    /// For each budget, the failures found by each of [`ReplayMethod::ALL`].
    pub found: Vec<[usize; 5]>,
    /// Plans that were meant to be optimal and are not proved to be.
    pub unproved: usize,
}

/// A test that ran in the version being planned.
struct Entrant {
    test: usize,
    cost: Option<Number>,
    evidence: Evidence,
    failed: bool,
}

impl Replay<'_> {
    pub fn run(&self) -> Result<Score> {
        let planned = self.history.versions.len().saturating_sub(self.first);
        progress::begin("replaying versions", Some(planned));
        let found = vec![[0; 5]; self.budgets.len()];
        let nothing = Score { failures: 0, failing_versions: 0, found, unproved: 0 };
        let play = |(version, entrants): (u32, Vec<Entrant>)| {
            let mut score = nothing.clone();
            score.failures = entrants.iter().filter(|entrant| entrant.failed).count();
            if score.failures > 0 {
                score.failing_versions = 1;
                self.play(version, &entrants, &mut score)?;
            }
            progress::advance(1);
            Ok(score)
        };
        let rounds = self.rounds().skip(self.first).par_bridge();
        let summed: Result<Score> =
            rounds.map(play).try_reduce(|| nothing.clone(), |a, b| Ok(a.plus(&b)));
        let mut score = summed?;
        score.found.iter_mut().for_each(|[random, ..]| *random = (*random + DRAWS / 2) / DRAWS);
        Ok(score)
    }

    /// Each version with its tests, and what was known of them before it. The list is empty for a
    /// version without failures, which needs no plan.
    fn rounds(&self) -> impl Iterator<Item = (u32, Vec<Entrant>)> + Send {
        let History { versions, tests, .. } = self.history;
        let mut ran_in = vec![Vec::new(); versions.len()];
        for (test, record) in (0u32..).zip(tests.values()) {
            record.versions().for_each(|version| ran_in[version as usize].push(test));
        }
        // For each test, the number of its runs before this version, and their evidence.
        let mut known = vec![(0, Evidence::NONE); tests.len()];
        (0u32..).zip(ran_in).map(move |(version, ran)| {
            let mut pasts = Vec::with_capacity(ran.len());
            for test in ran.into_iter().map(|test| test as usize) {
                let (seen, evidence) = known[test];
                let (past, rest) = tests[test].runs.split_at(seen);
                let now: &[Run] = &rest[..rest.partition_point(|run| run.version == version)];
                known[test] = (seen + now.len(), evidence.with(now));
                let failed = now.iter().any(|run| run.verdict == Verdict::Failed);
                pasts.push((test, past, evidence, failed));
            }
            if !pasts.iter().any(|&(.., failed)| failed) {
                pasts.clear();
            }
            let entrant = |(test, past, evidence, failed): (usize, &[Run], Evidence, bool)| {
                let cost = recorded_cost(&tests[test], past, self.unit);
                Entrant { test, cost, evidence, failed }
            };
            (version, pasts.into_iter().map(entrant).collect())
        })
    }

    fn play(&self, version: u32, entrants: &[Entrant], score: &mut Score) -> Result<()> {
        let costs = entrants.iter().map(|entrant| &entrant.cost);
        let assumed = assumed_cost(costs, self.default_cost.as_ref());
        let priced = |worth: &dyn Fn(&Entrant) -> Number| -> Vec<Candidate> {
            let candidate = |entrant: &Entrant| Candidate {
                id: self.history.tests.keys()[entrant.test].clone(),
                worth: worth(entrant),
                basis: Basis::Stated,
                cost: entrant.cost.as_ref().unwrap_or(&assumed).clone(),
                cost_assumed: entrant.cost.is_none(),
                requires: Vec::new(),
                must_run: false,
            };
            entrants.iter().map(candidate).collect()
        };
        let stale = priced(&|entrant| {
            entrant.evidence.last_ran.map_or(version + 1, |last| version - last).into()
        });
        let risky = priced(&|entrant| entrant.evidence.risk(version));
        let foreseen = priced(&|entrant| u8::from(entrant.failed).into());
        let ties = if self.co_occurrence {
            co_occurrence(&stale, self.history, version as usize, |_| {})?.ties
        } else {
            Vec::new()
        };
        let prerequisites = Prerequisites::new(&stale, &ties);
        let whole = total(stale.iter().map(|test| &test.cost));
        let caught = |chosen: &[bool]| {
            entrants
                .iter()
                .zip(chosen)
                .filter(|&(entrant, &chosen)| entrant.failed && chosen)
                .count()
        };
        let no_plan = |_| Diagnostic::error("a version of the history cannot be planned");
        for (budget, found) in self.budgets.iter().zip(&mut score.found) {
            let [random, greedy, optimal @ ..] = found;
            for (index, (tests, found)) in
                [&stale, &risky, &foreseen].into_iter().zip(optimal).enumerate()
            {
                let request = Request {
                    tests,
                    ties: &ties,
                    targets: None,
                    budget: budget.counted_in(self.unit, &whole),
                    workers: 1,
                    method: Method::Optimal,
                    time_limit: self.time_limit,
                };
                let chooser = Chooser::new(&request, &prerequisites).map_err(no_plan)?;
                let (best, _) = chooser.best().map_err(no_plan)?;
                *found = caught(&best.chosen);
                score.unproved += usize::from(best.status != PlanStatus::Optimal);
                if index == 0 {
                    *greedy = caught(&chooser.greedy().map_err(no_plan)?.chosen);
                    let mut dice = fastrand::Rng::with_seed(self.seed ^ u64::from(version) << 32);
                    let draws = chooser.random(&mut dice).take(DRAWS);
                    *random = draws.map(|chosen| caught(&chosen)).sum();
                }
            }
        }
        Ok(())
    }
}

impl Score {
    fn plus(mut self, other: &Self) -> Self {
        self.failures += other.failures;
        self.failing_versions += other.failing_versions;
        self.unproved += other.unproved;
        let pairs = self.found.iter_mut().flatten().zip(other.found.iter().flatten());
        pairs.for_each(|(sum, more)| *sum += more);
        self
    }
}
