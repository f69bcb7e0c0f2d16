//! Scales exact costs and worths to the knapsack's integers, and its solutions back.
//!
//! A choice never exceeds the exact budget. Where amounts have too many digits for the knapsack and
//! must be rounded, a choice is called optimal only if rounding cannot have hidden a better one.

use schemars::JsonSchema;
use serde::Serialize;

use super::knapsack::{self, Covering, Problem, Solution, Target};
use super::prerequisites::Prerequisites;
use super::scale::Scale;
use super::{Candidate, OverBudget, Request, total};
use crate::language::model::Number;

/// What is known of how good a plan is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlanStatus {
    /// It is proved that no plan within the budget is better.
    Optimal,
    /// The search ended without a proof.
    BestFound,
    /// The greedy rule made it.
    Heuristic,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub chosen: Vec<bool>,
    pub worth: Number,
    pub cost: Number,
    /// An upper bound on the optimum's worth.
    pub bound: Number,
    pub status: PlanStatus,
    /// Whether each target is reached.
    pub reached: Vec<bool>,
    /// How many of those reached are edits.
    edits: usize,
}

impl Choice {
    /// The number of targets reached, not counting edits.
    pub fn targets_reached(&self) -> usize {
        self.reached.iter().filter(|&&reached| reached).count() - self.edits
    }

    /// The edits shown and the other targets reached, which outrank worth in that order.
    pub(super) fn coverage(&self) -> (usize, usize) {
        (self.edits, self.targets_reached())
    }

    /// Greater is better.
    pub(super) fn rank(&self) -> ((usize, usize), &Number) {
        (self.coverage(), &self.worth)
    }

    pub(super) fn outdone_by(self, better: &Self) -> Self {
        let bound = self.bound.max(better.worth.clone());
        Self { bound, status: PlanStatus::BestFound, ..better.clone() }
    }
}

/// How much of the targets the suite can reach, with any budget.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    /// The number of reachable targets, not counting edits.
    pub reachable: usize,
    /// A budget that reaches them all, and shows every edit that the suite can.
    pub budget: Number,
    pub budget_is_least: bool,
}

pub(super) struct Chooser<'a> {
    request: &'a Request<'a>,
    targets: &'a [Target],
    /// The exact cost of the forced tests. It comes off the budget, and they cost 0 in the
    /// knapsack.
    committed: Number,
    costs: Vec<Number>,
    cost_scale: Scale,
    worth_scale: Scale,
    /// A relaxation, with costs rounded down and worths up, so that its optimum bounds the true
    /// one.
    generous: Problem,
}

impl<'a> Chooser<'a> {
    pub fn new(
        request: &'a Request<'a>,
        prerequisites: &Prerequisites,
    ) -> Result<Self, OverBudget> {
        let tests = request.tests;
        let targets = request.targets.map_or(&[][..], |targets| &targets.targets);
        let must_run = (0..tests.len()).filter(|&test| tests[test].must_run);
        let forced = prerequisites.closure(must_run, &mut vec![false; tests.len()]);
        let committed = total(forced.iter().map(|&test| &tests[test].cost));
        if committed > request.budget {
            return Err(OverBudget { needed: committed });
        }
        let room = &request.budget - &committed;
        let mut costs: Vec<Number> = tests.iter().map(|test| test.cost.clone()).collect();
        forced.iter().for_each(|&test| costs[test] = Number::ZERO);
        let mut cost_scale = Scale::of(&costs);
        // One huge cost would coarsen the scale for all, so cap those that cannot fit anyway. Not
        // with targets, where the true cost counts toward the least budget.
        if !cost_scale.exact && targets.is_empty() {
            let too_much = Number::from(room.floor() * 2 + 2);
            costs
                .iter_mut()
                .filter(|cost| **cost > room)
                .for_each(|cost| cost.clone_from(&too_much));
            cost_scale = Scale::of(&costs);
        }
        let worths: Vec<Number> = tests.iter().map(|test| test.worth.clone()).collect();
        let worth_scale = Scale::of(&worths);
        let generous = Problem {
            worth: worths.iter().map(|worth| worth_scale.up(worth)).collect(),
            cost: costs.iter().map(|cost| cost_scale.down(cost)).collect(),
            requires: prerequisites.pairs().collect(),
            forced: forced.iter().map(|&test| test as u32).collect(),
            budget: cost_scale.down(&room),
        };
        Ok(Self { request, targets, committed, costs, cost_scale, worth_scale, generous })
    }

    pub fn greedy(&self) -> Result<Choice, OverBudget> {
        let run = |problem| knapsack::greedy(problem).map_err(|_| self.over_budget());
        let generous = run(&self.generous)?;
        let choice = self.judge(&generous, generous.bound, PlanStatus::Heuristic);
        if choice.cost <= self.request.budget {
            return Ok(choice);
        }
        Ok(self.judge(&run(&self.cautious())?, generous.bound, PlanStatus::Heuristic))
    }

    pub fn best(&self) -> Result<(Choice, Option<Reach>), OverBudget> {
        let generous = self.solve(&self.generous)?;
        let Solution { bound, proved, .. } = generous.solution;
        let ideal = self.judge(&generous.solution, bound, PlanStatus::BestFound);
        let fits = ideal.cost <= self.request.budget;
        let wants_cautious = !fits || !(self.cost_scale.exact || self.targets.is_empty());
        let cautious = wants_cautious.then(|| self.solve(&self.cautious())).transpose()?;
        let mut choice = match &cautious {
            Some(cautious) if !fits => self.judge(&cautious.solution, bound, PlanStatus::BestFound),
            _ => ideal.clone(),
        };
        if choice.coverage() < ideal.coverage() {
            // The true optimum may cover less than the relaxation and have more worth, so the
            // relaxation's bound does not hold.
            choice.bound = total(self.request.tests.iter().map(|test| &test.worth));
        } else if proved && choice.worth >= choice.bound {
            choice.status = PlanStatus::Optimal;
        }
        let Covering { full_cost, full_cost_proved, .. } = cautious.unwrap_or(generous);
        let reach = self.request.targets.map(|_| Reach {
            reachable: self
                .targets
                .iter()
                .filter(|it| !it.is_first && it.is_reached(|_| true))
                .count(),
            budget: &self.committed + self.cost_scale.amount(full_cost),
            budget_is_least: full_cost_proved && self.cost_scale.exact,
        });
        Ok((choice, reach))
    }

    /// Choices that take the tests in a random order, skipping what does not fit.
    pub fn random(&self, dice: &mut fastrand::Rng) -> impl Iterator<Item = Vec<bool>> {
        let mut problem = self.cautious();
        problem.worth = (1..=problem.cost.len() as u64).collect();
        std::iter::from_fn(move || {
            dice.shuffle(&mut problem.worth);
            knapsack::greedy(&problem).ok().map(|solution| solution.chosen)
        })
    }

    /// The problem with costs rounded up, so that any solution fits the exact budget.
    fn cautious(&self) -> Problem {
        let cost = self.costs.iter().map(|cost| self.cost_scale.up(cost)).collect();
        Problem { cost, ..self.generous.clone() }
    }

    fn solve(&self, problem: &Problem) -> Result<Covering, OverBudget> {
        knapsack::solve_covering(problem, self.targets, self.request.time_limit)
            .map_err(|_| self.over_budget())
    }

    fn over_budget(&self) -> OverBudget {
        OverBudget { needed: self.committed.clone() }
    }

    /// Converts a knapsack solution back to exact amounts.
    fn judge(&self, solution: &Solution, bound: u64, status: PlanStatus) -> Choice {
        self.weigh(solution.chosen.clone(), self.worth_scale.amount(bound), status)
    }

    pub fn weigh(&self, chosen: Vec<bool>, bound: Number, status: PlanStatus) -> Choice {
        let tests = self.request.tests;
        let taken =
            || tests.iter().zip(&chosen).filter(|(_, chosen)| **chosen).map(|(test, _)| test);
        let worth = total(taken().map(|test: &Candidate| &test.worth));
        let cost = total(taken().map(|test| &test.cost));
        let bound = bound.min(total(tests.iter().map(|test| &test.worth)));
        let is_chosen = |test: u32| chosen[test as usize];
        let reached: Vec<bool> =
            self.targets.iter().map(|target| target.is_reached(is_chosen)).collect();
        let edits = self.targets.iter().zip(&reached).filter(|it| it.0.is_first && *it.1).count();
        Choice { chosen, worth, cost, bound, status, reached, edits }
    }
}
