//! From the planner's result to the report, with its reasons put in words.

use super::{
    PlanBaseline, PlanCoverage, PlanEdits, PlanExtension, PlanReport, PlannedTest, Prerequisite,
    WorkerPlan,
};
use crate::diagnostic::{counted, some_of};
use crate::plan::{Basis, Candidate, History, Plan, Request, Share, Step, Targets, Worth, total};
use crate::report::Amount;

/// How many tests or targets a reason names.
const NAMED_IN_REASON: usize = 3;

/// What a plan was made from, beyond its request.
pub(crate) struct Setting<'a> {
    pub history: Option<&'a History>,
    pub next: bool,
    pub worth: Worth,
    pub lists_workers: bool,
    pub co_occurrence: bool,
    pub unit: &'a str,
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
        let selected =
            plan.steps.iter().map(|step| planned(step.test, why_in(request, step, setting)));
        let left_out = plan
            .left_out
            .iter()
            .map(|&test| planned(test, why_out(request, &tests[test], setting)));
        let ties = request.ties.iter().map(|&(test, needed)| Prerequisite {
            test: id(test as usize),
            requires: id(needed as usize),
        });
        let cautions: Vec<String> =
            why_empty(request, plan, setting).into_iter().chain(unused_version(setting)).collect();
        Self {
            workers: if setting.lists_workers { workers(request, plan) } else { Vec::new() },
            cautions: cautions.len(),
            selected: selected.collect(),
            worth: Amount::new(&choice.worth),
            cost: Amount::new(&choice.cost),
            budget: Amount::new(&request.budget),
            status: choice.status,
            bound: Amount::at_least(&choice.bound),
            unit: setting.unit.to_owned(),
            total_worth: Amount::new(&total(tests.iter().map(|test| &test.worth))),
            total_cost: Amount::new(&total(tests.iter().map(|test| &test.cost))),
            greedy: plan.baseline.as_ref().map(|greedy| PlanBaseline {
                tests: greedy.chosen.iter().filter(|&&chosen| chosen).count(),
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
                tests: more.tests.iter().copied().map(id).collect(),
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
        let steps = plan.steps.iter().filter(|step| chosen[step.test]);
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

fn basis(test: &Candidate, setting: &Setting<'_>) -> Option<String> {
    match test.basis {
        Basis::LastRan(version) => {
            Some(format!("last ran in {}", setting.history?.versions[version as usize]))
        }
        Basis::Tried { versions, failures, last_ran, last_failed } => {
            let names = &setting.history?.versions;
            let versions = counted(versions as usize, "version");
            Some(match last_failed {
                Some(last) => {
                    format!("failed in {failures} of {versions}, last in {}", names[last as usize])
                }
                None => format!("passed in {versions}, last in {}", names[last_ran as usize]),
            })
        }
        Basis::NeverRan => Some("never ran".to_owned()),
        Basis::Unusable => Some("not valid for this version".to_owned()),
        Basis::Stated | Basis::Equal => None,
    }
}

fn why_in(request: &Request<'_>, step: &Step, setting: &Setting<'_>) -> String {
    let test = &request.tests[step.test];
    let mut reasons = Vec::new();
    if test.must_run {
        reasons.push("must run".to_owned());
    }
    if let Some(targets) = request.targets {
        for (verb, is_edit, names) in
            [("shows", true, &targets.ids), ("reaches", false, &targets.names)]
        {
            let own = step.reaches.iter().filter(|&&at| targets.targets[at].is_first == is_edit);
            let names: Vec<&str> = own.map(|&at| names[at].as_str()).collect();
            if !names.is_empty() {
                reasons.push(format!("{verb} {}", some_of(names.into_iter(), NAMED_IN_REASON)));
            }
        }
    }
    if !step.required_by.is_empty() {
        let ids = step.required_by.iter().map(|&other| request.tests[other].id.as_str());
        reasons.push(format!("required by {}", some_of(ids, NAMED_IN_REASON)));
    }
    if !test.worth.is_zero() {
        reasons.extend(basis(test, setting));
    }
    if reasons.is_empty() { "for its worth".to_owned() } else { reasons.join("; ") }
}

fn why_out(request: &Request<'_>, test: &Candidate, setting: &Setting<'_>) -> String {
    let reason = if test.worth.is_zero() {
        "no worth"
    } else if test.cost > request.budget {
        "costs more than the budget"
    } else {
        "no room"
    };
    basis(test, setting).map_or_else(|| reason.to_owned(), |basis| format!("{reason}; {basis}"))
}

fn why_empty(request: &Request<'_>, plan: &Plan, setting: &Setting<'_>) -> Option<String> {
    let tests = request.tests;
    let is_stale = |test: &Candidate| matches!(test.basis, Basis::LastRan(_));
    let last = setting.history.and_then(|history| history.versions.last());
    let why = match last {
        _ if !plan.steps.is_empty() => return None,
        _ if tests.is_empty() => "there are no tests to choose from.".to_owned(),
        _ if tests.iter().any(|test| !test.worth.is_zero()) => {
            "no test of any worth fits the budget with what it requires.".to_owned()
        }
        Some(last) if tests.iter().any(is_stale) => format!(
            "the tests have already run in {last}, the version being planned. To plan the one \
             after it, pass `--next`."
        ),
        _ => "no test has any worth.".to_owned(),
    };
    Some(format!("The plan is empty because {why}"))
}

fn unused_version(setting: &Setting<'_>) -> Option<String> {
    let last = setting.history?.versions.last()?;
    (setting.worth == Worth::Risk && !setting.next).then(|| {
        format!(
            "The plan is for {last}, so its verdicts are not used. To plan the version after \
            it, pass `--next`."
        )
    })
}

fn worth_note(tests: &[Candidate], setting: &Setting<'_>) -> Option<String> {
    let count = |basis| tests.iter().filter(|test| test.basis == basis).count();
    let (stated, equal) = (count(Basis::Stated), count(Basis::Equal));
    match setting.history.and_then(|history| history.versions.last()) {
        _ if stated + count(Basis::Unusable) == tests.len() => None,
        Some(last) => Some(format!(
            "Worth is {} {}{last}{}.",
            match setting.worth {
                Worth::Staleness => "the number of versions since a test last ran, counted at",
                Worth::Risk => "the estimated chance that a test fails in",
            },
            if setting.next { "the version after " } else { "" },
            if stated > 0 { ", unless the suite states it" } else { "" },
        )),
        None if equal == 0 => None,
        None if stated > 0 => {
            Some(format!("A worth of 1 is assumed for {}.", counted(equal, "test")))
        }
        None => Some("With no history and no `worth` column, each test is worth 1.".to_owned()),
    }
}

fn cost_note(tests: &[Candidate], setting: &Setting<'_>) -> Option<String> {
    let assumed = || tests.iter().filter(|test| test.cost_assumed);
    let (cost, unit) = (Amount::new(&assumed().next()?.cost).short(), setting.unit);
    let tests = counted(assumed().count(), "test");
    Some(format!("A cost of {cost} {unit} is assumed for {tests} with none on record."))
}
