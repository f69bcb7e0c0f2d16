//! Whether two versions' results differ, and for which tests: `diff`.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::Job;
use crate::diagnostic::Result;
use crate::formats::cases::Cases;
use crate::model::Value;
use crate::progress;
use crate::report::{ClassedTest, DiffReport, DiffVerdict, ResultDifference, RunResult, Values};
use crate::reuse::{Difference, Pair, TestClass, classify};
use crate::solver::Verdict;
use crate::suite::{Audit, Detail, Standing, Test, Tests};

pub(super) const MAX_DIFFERENCES: usize = 10;

impl Job<'_> {
    pub fn diff(&mut self, pair: Pair, given: Option<&Cases>) -> Result<DiffReport> {
        let (starts, none) = (self.starts(given)?, Vec::<Test>::new());
        let differences = pair.differences(&mut self.study, MAX_DIFFERENCES, &starts)?;
        self.edits_behind(pair, &differences, &starts)?;
        let tests: &dyn Tests = given.map_or(&none, |given| given);
        let id = |row| given.map(|given| given.suite.id(row));
        let mut report = self.diff_report(pair, differences, tests, id, &starts)?;
        if let Some(given) = given {
            let audit = Audit::new(self.spec, pair.new, self.standard, None, given, Detail::None)?;
            report.notices =
                self.notices(&audit, (Some(pair.old), given), |row| given.suite.id(row))?;
            let classed = |(row, class): (usize, Option<TestClass>)| {
                Some(ClassedTest { id: given.suite.id(row).to_owned(), class: class? })
            };
            let classes = self.classes(pair, given)?.into_iter().enumerate();
            report.tests = Some(classes.filter_map(classed).collect());
        }
        Ok(report)
    }

    /// Without the classes of tests. `id` is `None` for a test that the report is not to name.
    pub(super) fn diff_report<'t>(
        &mut self,
        pair: Pair,
        (mut differences, verdict): (Vec<Difference>, Verdict),
        tests: &dyn Tests,
        id: impl Fn(usize) -> Option<&'t str>,
        starts: &[Vec<Value>],
    ) -> Result<DiffReport> {
        let (spec, edits) = (self.spec, self.edits(pair, starts)?);
        let verdict = if edits.are_same { Verdict::No } else { verdict };
        // A test may show what the solver could not.
        if differences.is_empty() {
            let of_test = |row| pair.run(spec, tests.test(row).ok()?.runnable(spec).ok()?);
            let shown =
                (0..tests.count()).into_par_iter().with_min_len(256).find_map_first(of_test);
            differences.extend(shown.or_else(|| edits.known_difference(spec)));
        }
        if let Some(difference) = differences.first() {
            self.study.confirm(&difference.inputs, verdict != Verdict::No)?;
        }
        let verdict = match verdict {
            _ if !differences.is_empty() => DiffVerdict::Different,
            Verdict::No => DiffVerdict::Same,
            _ => DiffVerdict::Undecided,
        };
        let mut both_fault = None;
        if verdict == DiffVerdict::Same {
            let (faults, mut domain) = (self.study.encoding(pair.new)?.faults, self.study.domain());
            if let Ok(inputs) = self.study.solver.casually(|solver| domain.find(solver, faults)) {
                self.study.confirm(&inputs, spec.run(pair.old, &inputs, &mut ()).is_fault())?;
                both_fault = Some(Values::of_inputs(spec, &inputs));
            }
        }
        let differences = differences.iter().map(|difference| ResultDifference {
            inputs: Values::of_inputs(spec, &difference.inputs),
            from: RunResult::new(spec, pair.old, &difference.old),
            to: RunResult::new(spec, pair.new, &difference.new),
        });
        let edit_reports = self.edit_reports(&edits, tests, id, starts)?;
        let is_decided = verdict != DiffVerdict::Undecided && edits.is_decided();
        Ok(DiffReport {
            undecided_because: if is_decided { Vec::new() } else { self.doubts() },
            from: self.name(pair.old),
            to: self.name(pair.new),
            verdict,
            edits: edit_reports,
            differences: differences.collect(),
            both_fault,
            tests: None,
            notices: Vec::new(),
        })
    }

    /// `None` for a partial test.
    fn classes(&self, pair: Pair, tests: &dyn Tests) -> Result<Vec<Option<TestClass>>> {
        progress::begin("classing tests", Some(tests.count()));
        let spec = self.spec;
        let class = |row| {
            progress::advance(1);
            Ok(match tests.test(row)?.runnable(spec) {
                Ok(inputs) => Some(classify(spec, pair, &inputs)),
                Err(Standing::Partial(_)) => None,
                Err(_) => Some(TestClass::Obsolete),
            })
        };
        let classes: Vec<Result<_>> =
            (0..tests.count()).into_par_iter().with_min_len(256).map(class).collect();
        classes.into_iter().collect()
    }
}
