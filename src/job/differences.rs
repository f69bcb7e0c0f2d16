//! Whether two versions' results differ, and for which tests: `diff`.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::Job;
use super::coverage::notices;
use crate::diagnostic::Result;
use crate::formats::cases::Cases;
use crate::progress;
use crate::report::{ClassedTest, DiffReport, DiffVerdict, ResultDifference, RunResult, Values};
use crate::reuse::{Pair, TestClass, classify};
use crate::solver::Verdict;
use crate::suite::{Audit, Detail, Standing, Tests};

impl Job<'_> {
    pub fn diff(&mut self, pair: Pair, given: Option<&Cases>) -> Result<DiffReport> {
        let spec = self.spec;
        let mut report = DiffReport {
            from: self.name(pair.old),
            to: self.name(pair.new),
            verdict: DiffVerdict::Undecided,
            differences: Vec::new(),
            both_fault: None,
            tests: None,
            notices: Vec::new(),
        };
        let mut revealing = None;
        if let Some(given) = given {
            report.notices = notices(
                &Audit::new(spec, pair.new, self.standard, None, given, Detail::None)?,
                |row| given.suite.id(row),
            );
            let classes = self.classes(pair, given)?;
            revealing = classes
                .iter()
                .position(|&class| class == Some(TestClass::Revealing))
                .map(|row| given.test(row))
                .transpose()?;
            let classed = |(row, class): (usize, Option<TestClass>)| {
                Some(ClassedTest { id: given.suite.id(row).to_owned(), class: class? })
            };
            report.tests = Some(classes.into_iter().enumerate().filter_map(classed).collect());
        }
        let (mut differences, verdict) = pair.differences(&mut self.study)?;
        if let Some(inputs) =
            revealing.and_then(|test| test.values()).filter(|_| differences.is_empty())
        {
            self.study.confirm(&inputs, verdict != Verdict::No)?;
            differences.extend(pair.run(spec, inputs));
        }
        report.verdict = match verdict {
            _ if !differences.is_empty() => DiffVerdict::Different,
            Verdict::No => DiffVerdict::Same,
            _ => DiffVerdict::Undecided,
        };
        if report.verdict == DiffVerdict::Same {
            let (faults, mut domain) = (self.study.encoding(pair.new)?.faults, self.study.domain());
            if let Ok(inputs) = self.study.solver.casually(|solver| domain.find(solver, faults)) {
                self.study.confirm(&inputs, spec.run(pair.old, &inputs, &mut ()).is_fault())?;
                report.both_fault = Some(Values::of_inputs(spec, &inputs));
            }
        }
        report.differences.extend(differences.iter().map(|difference| ResultDifference {
            inputs: Values::of_inputs(spec, &difference.inputs),
            from: RunResult::new(spec, pair.old, &difference.old),
            to: RunResult::new(spec, pair.new, &difference.new),
        }));
        Ok(report)
    }

    /// `None` for a partial test.
    pub(super) fn classes(&self, pair: Pair, tests: &dyn Tests) -> Result<Vec<Option<TestClass>>> {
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
