//! `pdt analyze`: `diff`, `reuse`, `refine` and `plan` in one answer.

use crate::analysis::cells::Categories;
use crate::analysis::reuse::Pair;
use crate::analysis::solver::{Prover, Verdict};
use crate::commands::diff::MAX_DIFFERENCES;
use crate::commands::steps::cuts::cutting_conditions;
use crate::commands::steps::suites::WorkingSuite;
use crate::commands::{Analysis, Planner, Suite};
use crate::diagnostic::Result;
use crate::files::cases::TestCases;
use crate::progress;
use crate::report::{AnalysisReport, DiffVerdict, ReuseReport};

impl Analysis<'_> {
    /// Says what changed, what can be reused, what to add and, with a planner, what to run. For a
    /// lone version, give its name twice.
    pub fn analyze(
        &mut self,
        old: &str,
        new: &str,
        suite: Option<&Suite>,
        planner: Option<&mut Planner>,
    ) -> Result<AnalysisReport> {
        let (pair, given) = (self.pair(old, new)?, self.cases_if_given(suite)?);
        let (mut report, suite) = self.compare_and_refine(pair, given.as_ref())?;
        if let Some(planner) = planner {
            report.plan = Some(planner.choose(&self.pool(pair.new, Some(pair.old), &suite)?)?);
        }
        Ok(report)
    }

    /// The report without its plan, and the refined suite.
    pub(super) fn compare_and_refine<'a>(
        &mut self,
        pair: Pair,
        given: Option<&'a TestCases<'a>>,
    ) -> Result<(AnalysisReport, WorkingSuite<'a>)> {
        let (spec, timeout, starts) = (self.spec, self.options.timeout, self.starts(given)?);
        let (mut uncounted, deadline) = (Vec::new(), self.options.deadline);
        if !self.options.minimal {
            self.categories()?;
            uncounted = self.not_counted_for_cuts(&[pair.old, pair.new]);
        }
        // The examples and the count of cuts are plain data, so another solver can find them.
        let examples_and_cuts = || -> Result<_> {
            let mut prover = Prover::new(spec, timeout)?;
            prover.solver.deadline = deadline;
            let differences = pair.differences(&mut prover, MAX_DIFFERENCES, &starts)?;
            prover.check_memory()?;
            let doubts =
                if differences.1 == Verdict::Unknown { prover.doubts() } else { Vec::new() };
            if uncounted.is_empty() {
                return Ok((differences, doubts, 0));
            }
            let categories = Categories::new(&mut prover, &mut Vec::new())?;
            Ok((differences, doubts, cutting_conditions(&mut prover, &categories, &uncounted)?))
        };
        let (refined, beside) =
            side_by_side(|| self.reuse_and_refine(pair, given, &starts), examples_and_cuts);
        let (pairs, refine, suite) = refined?;
        let (differences, doubts, cuts) = beside.ok_or_else(|| self.prover.lost())??;
        self.warn_of_so_many_cuts(cuts);
        let existing = suite.existing().len();
        let id = |row: usize| Some(suite.tests[row].id.as_str()).filter(|_| row < existing);
        let mut diff = self.diff_report(pair, differences, &suite, id, &starts)?;
        if diff.verdict == DiffVerdict::Undecided && diff.undecided_because.is_empty() {
            diff.undecided_because = doubts;
        }
        let reuse = ReuseReport {
            metric: self.criterion(),
            pairs,
            impact: Some(refine.impact.clone()),
            undecided_because: refine.suite.undecided_because.clone(),
            complete: refine.suite.complete,
        };
        Ok((AnalysisReport { spec: self.title(), diff, reuse, refine, plan: None }, suite))
    }
}

/// Runs `main` on this thread, which has the solver, and `beside` on another.
fn side_by_side<A, B: Send>(
    main: impl FnOnce() -> A,
    beside: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    // Z3 recurses, and a worker's own stack is small.
    const STACK: usize = 16 << 20;
    let mut result = None;
    let own = rayon::in_place_scope(|scope| {
        scope.spawn(|_| result = Some(progress::unseen(|| stacker::grow(STACK, beside))));
        main()
    });
    (own, result)
}
