//! From a plan to a test runner's selection.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::formats::selection::{Runner, Selection, Test};
use crate::plan::History;
use crate::report::{PlanReport, PlannedTest};

/// The tests of one `worker`, counted from 0, or of a plan without workers, as `runner` takes them.
pub(crate) fn selection<'a>(
    plan: &'a PlanReport,
    worker: usize,
    history: Option<&'a History>,
    runner: Runner,
    exists: &dyn Fn(&str) -> bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String> {
    let own: Option<FxHashSet<&str>> =
        plan.workers.get(worker).map(|worker| worker.tests.iter().map(String::as_str).collect());
    let test = |planned: &'a PlannedTest| Test {
        id: &planned.id,
        origin: history.and_then(|history| history.tests.get(&planned.id)?.origin.as_deref()),
    };
    let is_own = |test: &Test<'_>| own.as_ref().is_none_or(|own| own.contains(test.id));
    let (chosen, mut others): (Vec<_>, Vec<_>) = plan.selected.iter().map(test).partition(is_own);
    others.extend(plan.left_out.iter().map(test));
    Selection { chosen: &chosen, others: &others, exists }.write(runner, warnings)
}
