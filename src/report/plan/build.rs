//! From the planner's result to the report.

use super::reasons::{cost_note, unused_version, why_empty, why_in, why_out, worth_note};
use super::{
    PlanBaseline, PlanCoverage, PlanEdits, PlanExtension, PlanReport, PlannedTest, Prerequisite,
    WorkerPlan,
};
use crate::plan::{Basis, History, Plan, Request, Share, Targets, Urgency, Worth, longest, total};
use crate::report::Amount;

/// What a plan was made from, beyond its request.
pub(crate) struct Setting<'a> {
    pub history: Option<&'a History>,
    pub next: bool,
    pub worth: Worth,
    pub lists_workers: bool,
    pub co_occurrence: bool,
    pub unit: &'a str,
    pub changed: &'a [String],
    pub is_unlimited: bool,
}

impl PlanReport {
    pub(crate) fn new(request: &Request<'_>, plan: &Plan, setting: &Setting<'_>) -> Self {
        let (tests, choice) = (request.tests, &plan.choice);
        let id = |test: usize| tests[test].id.clone();
        let planned = |test: usize, reason| PlannedTest {
            id: id(test),
            worth: Amount::new(&tests[test].worth),
            cost: Amount::new(&tests[test].cost),
            reason,
        };
        let is_test = |test: &usize| tests[*test].basis != Basis::SetUp;
        let (steps, set_ups): (Vec<_>, Vec<_>) =
            plan.steps.iter().partition(|it| is_test(&it.test));
        let selected =
            steps.iter().map(|step| planned(step.test, why_in(request, plan, step, setting)));
        let others = || plan.left_out.iter().copied().filter(is_test);
        let left_out = others().map(|test| planned(test, why_out(request, &tests[test], setting)));
        let urgent = |kinds: &[Urgency]| {
            let is_it = |&test: &usize| {
                tests[test].urgency.is_some_and(|it| kinds.contains(&it))
                    && !tests[test].worth.is_zero()
            };
            others().filter(is_it).map(id).collect()
        };
        let time = longest(&plan.shares).unwrap_or(&choice.cost);
        let ties = request.ties.iter().map(|&(test, needed)| Prerequisite {
            test: id(test as usize),
            requires: id(needed as usize),
        });
        let cautions: Vec<String> =
            why_empty(request, plan, setting).into_iter().chain(unused_version(setting)).collect();
        Self {
            workers: if setting.lists_workers { workers(request, plan) } else { Vec::new() },
            cautions: cautions.len(),
            worth_note: worth_note(tests, setting),
            selected: selected.collect(),
            worth: Amount::new(&choice.worth),
            cost: Amount::new(&choice.cost),
            set_up_cost: (!set_ups.is_empty())
                .then(|| Amount::new(&total(set_ups.iter().map(|it| &tests[it.test].cost)))),
            over_budget: (*time > request.budget)
                .then(|| Amount::at_least(&(time - &request.budget))),
            failing_left_out: urgent(&[Urgency::Failed, Urgency::FailedEarlier]),
            new_left_out: urgent(&[Urgency::New]),
            changed: setting.changed.to_vec(),
            is_unlimited: setting.is_unlimited,
            is_all_worthless: tests
                .iter()
                .all(|it| it.worth.is_zero() && matches!(it.basis, Basis::Stated | Basis::SetUp)),
            budget: Amount::new(if setting.is_unlimited { time } else { &request.budget }),
            status: choice.status,
            bound: Amount::at_least(&choice.bound),
            unit: setting.unit.to_owned(),
            total_worth: Amount::new(&total(tests.iter().map(|test| &test.worth))),
            total_cost: Amount::new(&total(tests.iter().map(|test| &test.cost))),
            greedy: plan.baseline.as_ref().map(|greedy| PlanBaseline {
                tests: (0..tests.len()).filter(|it| greedy.chosen[*it] && is_test(it)).count(),
                worth: Amount::new(&greedy.worth),
                cost: Amount::new(&greedy.cost),
                reached: request.targets.map(|_| greedy.targets_reached()),
            }),
            coverage: coverage(request, plan),
            edits: request.targets.and_then(|targets| edits(targets, plan)),
            left_out: left_out.collect(),
            more: plan.extension.as_ref().map(|more| PlanExtension {
                budget: Amount::at_least(&more.budget),
                worth: Amount::new(&more.worth),
                tests: more.tests.iter().copied().filter(is_test).map(id).collect(),
            }),
            co_occurrence: setting.co_occurrence.then(|| ties.collect()),
            assumed_costs: tests.iter().filter(|test| test.cost_assumed).count(),
            notes: cautions
                .into_iter()
                .chain(worth_note(tests, setting))
                .chain(cost_note(tests, setting))
                .collect(),
        }
    }
}

fn workers(request: &Request<'_>, plan: &Plan) -> Vec<WorkerPlan> {
    let worker = |Share { chosen, cost }: &Share| {
        let is_own = |test: usize| chosen[test] && request.tests[test].basis != Basis::SetUp;
        let steps = plan.steps.iter().filter(|step| is_own(step.test));
        let tests = steps.map(|step| request.tests[step.test].id.clone()).collect();
        WorkerPlan { tests, cost: Amount::new(cost) }
    };
    match &plan.shares[..] {
        [] => vec![worker(&Share {
            chosen: plan.choice.chosen.clone(),
            cost: plan.choice.cost.clone(),
        })],
        shares => shares.iter().map(worker).collect(),
    }
}

fn coverage(request: &Request<'_>, plan: &Plan) -> Option<PlanCoverage> {
    let (targets, reach) = (request.targets?, plan.reach.as_ref()?);
    let all = (0..targets.targets.len()).filter(|&at| !targets.targets[at].is_first);
    let missed = |names: &[String]| {
        all.clone().filter(|&at| !plan.choice.reached[at]).map(|at| names[at].clone()).collect()
    };
    Some(PlanCoverage {
        target: targets.noun.to_owned(),
        total: all.clone().count(),
        reachable: reach.reachable,
        reached: plan.choice.targets_reached(),
        missed: missed(&targets.ids),
        missed_names: missed(&targets.names),
        least_budget: Amount::at_least(&reach.budget),
        least_budget_proved: reach.budget_is_least,
    })
}

fn edits(targets: &Targets, plan: &Plan) -> Option<PlanEdits> {
    let all = (0..targets.targets.len()).filter(|&at| targets.targets[at].is_first);
    let untested = || all.clone().filter(|&at| !plan.choice.reached[at]);
    let beyond_suite = untested().filter(|&at| targets.targets[at].ways.is_empty());
    all.clone().next().map(|_| PlanEdits {
        total: all.clone().count(),
        untested: untested().map(|at| targets.ids[at].clone()).collect(),
        beyond_suite: beyond_suite.map(|at| targets.ids[at].clone()).collect(),
        untested_names: untested().map(|at| targets.names[at].clone()).collect(),
    })
}
