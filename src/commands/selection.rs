//! `pdt plan --emit`: from a plan to a test runner's selection.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Planner;
use crate::diagnostic::{Diagnostic, Result};
use crate::export::selection::{Runner, Selection, Test};
use crate::report::{PlanReport, PlannedTest};

impl Planner {
    /// The tests of one `worker`, counted from 0, as `runner` takes them. A plan without workers
    /// has only worker 0.
    pub fn selection(
        &mut self,
        plan: &PlanReport,
        worker: usize,
        runner: Runner,
    ) -> Result<String> {
        let is_by_choice = self.options.strict_budget || plan.is_all_worthless;
        if let Some(why) = plan.notes.first().filter(|_| plan.selected.is_empty() && !is_by_choice)
        {
            let error = Diagnostic::error("the selection would run no test").note(why);
            return Err(error.help("to allow that, pass `--strict-budget`").into());
        }
        let own: Option<FxHashSet<&str>> =
            plan.workers.get(worker).map(|it| it.tests.iter().map(String::as_str).collect());
        let origin = |id: &str| self.history.as_ref()?.tests.get(id)?.origin.as_deref();
        let [selected, left_out] = [&plan.selected, &plan.left_out].map(|tests| {
            tests.iter().map(|PlannedTest { id, .. }| Test { id, origin: origin(id) })
        });
        let is_own = |test: &Test<'_>| own.as_ref().is_none_or(|own| own.contains(test.id));
        let (chosen, mut others): (Vec<_>, Vec<_>) = selected.partition(is_own);
        others.extend(left_out);
        let exists = &|path: &str| Path::new(path).exists();
        let is_current = self.has_suite;
        Selection { chosen: &chosen, others: &others, is_current, exists }
            .write(runner, &mut self.warnings)
    }
}
