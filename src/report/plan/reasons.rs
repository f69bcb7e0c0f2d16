//! Why each test is in a plan or is not, and what the plan assumes, in words.

use super::Setting;
use crate::diagnostic::{counted, some_of};
use crate::plan::{Basis, Candidate, Evidence, Plan, Priority, Request, Step, Urgency, Worth};
use crate::report::Amount;

/// How many tests or targets a reason names.
const NAMED_IN_REASON: usize = 3;

fn basis(test: &Candidate, setting: &Setting<'_>) -> Option<String> {
    match test.basis {
        Basis::LastRan(version) => {
            Some(format!("last ran in {}", setting.history?.versions[version as usize]))
        }
        Basis::Risk => {
            let Evidence { versions, failures, last_ran, last_failed, .. } = test.evidence;
            let (names, versions) =
                (&setting.history?.versions, counted(versions as usize, "version"));
            let past = match (last_failed, last_ran) {
                (Some(last), _) => {
                    format!("failed in {failures} of {versions}, last in {}", names[last as usize])
                }
                (_, Some(last)) => {
                    format!("passed in {versions}, last in {}", names[last as usize])
                }
                _ => "never ran".to_owned(),
            };
            let near =
                ["near the change to", "failed before with a change to"].into_iter().zip(test.near);
            let near = near.filter_map(|(words, at)| {
                Some(format!("{words} {}; ", setting.changed[at? as usize]))
            });
            Some(near.collect::<String>() + &past)
        }
        Basis::NeverRan => Some("never ran".to_owned()),
        Basis::Unusable => Some("not valid for this version".to_owned()),
        Basis::Stated | Basis::Equal | Basis::SetUp => None,
    }
}

pub(super) fn why_in(
    request: &Request<'_>,
    plan: &Plan,
    step: &Step,
    setting: &Setting<'_>,
) -> String {
    let test = &request.tests[step.test];
    let mut reasons = Vec::new();
    if test.must_run && !setting.is_unlimited {
        reasons.push("must run".to_owned());
    }
    let is_heeded = request.priority != Priority::None && !test.worth.is_zero();
    reasons.extend(match test.urgency.filter(|_| is_heeded) {
        Some(Urgency::Failed | Urgency::FailedEarlier) => Some("its last run failed".to_owned()),
        Some(Urgency::Changed) => Some("its file has changed".to_owned()),
        _ => (plan.overdue == Some(step.test)).then(|| "it has waited longest".to_owned()),
    });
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
    let usual = if setting.is_unlimited { "every test runs" } else { "for its worth" };
    if reasons.is_empty() { usual.to_owned() } else { reasons.join("; ") }
}

pub(super) fn why_out(request: &Request<'_>, test: &Candidate, setting: &Setting<'_>) -> String {
    let reason = if test.worth.is_zero() {
        "no worth"
    } else if test.cost > request.budget {
        "costs more than the budget"
    } else {
        "no room"
    };
    basis(test, setting).map_or_else(|| reason.to_owned(), |basis| format!("{reason}; {basis}"))
}

pub(super) fn why_empty(
    request: &Request<'_>,
    plan: &Plan,
    setting: &Setting<'_>,
) -> Option<String> {
    let tests = request.tests;
    let is_stale = |test: &Candidate| matches!(test.basis, Basis::LastRan(_));
    let last = setting.history.and_then(|history| history.versions.last());
    let why = match last {
        _ if !plan.steps.is_empty() => return None,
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

pub(super) fn unused_version(setting: &Setting<'_>) -> Option<String> {
    let last = setting.history?.versions.last()?;
    (setting.worth == Worth::Risk && !setting.next).then(|| {
        format!(
            "The plan is for {last}, so its verdicts are not used. To plan the version after \
            it, pass `--next`."
        )
    })
}

pub(super) fn worth_note(tests: &[Candidate], setting: &Setting<'_>) -> Option<String> {
    let count = |basis| tests.iter().filter(|test| test.basis == basis).count();
    let (stated, equal) = (count(Basis::Stated), count(Basis::Equal));
    match setting.history.and_then(|history| history.versions.last()) {
        _ if stated + count(Basis::Unusable) + count(Basis::SetUp) == tests.len() => None,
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

pub(super) fn cost_note(tests: &[Candidate], setting: &Setting<'_>) -> Option<String> {
    let assumed = || tests.iter().filter(|test| test.cost_assumed);
    let (cost, unit) = (Amount::new(&assumed().next()?.cost).short(), setting.unit);
    let tests = counted(assumed().count(), "test");
    Some(format!("A cost of {cost} {unit} is assumed for {tests} with none on record."))
}
