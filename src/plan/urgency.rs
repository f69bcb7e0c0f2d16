//! The tests that come before all others, whatever they are worth for their cost.

use super::prerequisites::Prerequisites;
use super::{Basis, Candidate, OverBudget, Request, Selection, Target, Targets, Way, total};
use crate::language::model::Number;

/// A test is overdue once it has sat out this many versions.
const PATIENCE: u32 = 40;
/// The same for a test that is over the budget by its only run, which may have hung.
const PATIENCE_WITH_ONE_RUN: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// It failed in the last version.
    Failed,
    /// It failed in an earlier one, and has not run since.
    FailedEarlier,
    /// No earlier version lists it.
    New,
    /// It is a file that has changed, and so may hold a new test.
    Changed,
}

/// What a plan does with urgent tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// They count by their worth alone.
    None,
    /// It takes as many as the budget holds.
    First,
    /// It takes them all, past the budget if need be.
    Held,
}

/// Of the tests that are overdue, the one that has waited longest. One in each plan is enough for
/// every test to get its turn.
pub(super) fn overdue(request: &Request) -> Option<usize> {
    let is_due = |test: &Candidate| {
        let is_too_long = test.cost > request.budget;
        let patience = if is_too_long && test.evidence.versions == 1 {
            PATIENCE_WITH_ONE_RUN
        } else {
            PATIENCE
        };
        test.idle >= patience
            && test.urgency.is_none()
            && !test.worth.is_zero()
            && (request.priority == Priority::Held || !is_too_long)
    };
    let waiting = request
        .tests
        .iter()
        .enumerate()
        .filter(|it| it.1.idle >= PATIENCE_WITH_ONE_RUN && is_due(it.1));
    waiting.max_by_key(|it| it.1.idle).map(|it| it.0).filter(|_| request.priority != Priority::None)
}

/// Runs `select` so that it takes the urgent tests first.
pub(super) fn urgent_first(
    request: &Request,
    prerequisites: &Prerequisites,
    select: impl Fn(&Request) -> Result<Selection, OverBudget>,
) -> Result<Selection, OverBudget> {
    let Request { tests, priority, .. } = *request;
    let is_first = |&test: &usize| match (tests[test].urgency, priority) {
        (None, _) | (_, Priority::None) | (Some(Urgency::FailedEarlier), Priority::First) => false,
        _ => !tests[test].worth.is_zero() && tests[test].basis != Basis::Unusable,
    };
    let urgent: Vec<usize> = (0..tests.len()).filter(is_first).chain(overdue(request)).collect();
    let must_run = (0..tests.len()).filter(|&test| tests[test].must_run);
    let committed = prerequisites.closure(must_run, &mut vec![false; tests.len()]);
    let committed = total(committed.iter().map(|&test| &tests[test].cost));
    if urgent.is_empty() || committed > &request.budget * Number::from(request.workers) {
        return select(request);
    }
    let mut forced = tests.to_vec();
    urgent.iter().for_each(|&test| forced[test].must_run = true);
    let forced = Request { tests: &forced, budget: request.budget.clone(), ..*request };
    match select(&forced) {
        Err(OverBudget { needed }) if priority == Priority::Held => {
            select(&Request { budget: needed, ..forced })
        }
        Err(_) => {
            // Each becomes a target of the same rank as an edit, after the request's own.
            let mut targets: Targets = request.targets.cloned().unwrap_or_default();
            let way = |&test: &usize| Way { one_of_each: vec![vec![test as u32]] };
            let first = urgent.iter().map(|test| Target { ways: vec![way(test)], is_first: true });
            targets.targets.extend(first);
            select(&Request { tests, targets: Some(&targets), ..forced })
        }
        chosen => chosen,
    }
}
