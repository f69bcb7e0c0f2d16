//! `pdt diff`: whether two versions' results differ, and for which tests.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use crate::analysis::reuse::{Difference, Edits, Pair, TestClass, classify};
use crate::analysis::solver::Verdict;
use crate::analysis::suite::{Audit, Detail, Exclusion, Test, Tests};
use crate::commands::{Analysis, Suite};
use crate::diagnostic::Result;
use crate::language::model::Value;
use crate::progress;
use crate::report::{
    ClassedTest, DiffReport, DiffVerdict, EditStatus, ResultDifference, RunResult, Values,
};

pub(crate) const MAX_DIFFERENCES: usize = 10;

impl Analysis<'_> {
    /// Lists the edits between two versions, compares their results, and classes a suite's tests.
    pub fn diff(&mut self, old: &str, new: &str, suite: Option<&Suite>) -> Result<DiffReport> {
        let (pair, given) = (self.pair(old, new)?, self.cases_if_given(suite)?);
        let given = given.as_ref();
        let (starts, none) = (self.starts(given)?, Vec::<Test>::new());
        let differences = pair.differences(&mut self.prover, MAX_DIFFERENCES, &starts)?;
        self.edits.find(&mut self.prover, pair, &differences, &starts)?;
        let tests: &dyn Tests = given.map_or(&none, |given| given);
        let id = |row| given.map(|given| given.suite.id(row));
        let releases = self.releases()?;
        let mut report =
            DiffReport { releases, ..self.diff_report(pair, differences, tests, id, &starts)? };
        if let Some(given) = given {
            let audit = Audit::new(self.spec, pair.new, self.metric, None, given, Detail::None)?;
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

    /// Only whether the results differ, with one input that shows it, and no edits.
    pub(super) fn compare_results(&mut self, old: &str, new: &str) -> Result<DiffReport> {
        self.compare_pair(self.pair(old, new)?)
    }

    pub(super) fn compare_pair(&mut self, pair: Pair) -> Result<DiffReport> {
        let sampled = Edits::unaligned(&mut self.prover, pair)?;
        let differences = pair.differences(&mut self.prover, 1, &[])?;
        self.edits.set(sampled);
        self.diff_report(pair, differences, &Vec::<Test>::new(), |_| None, &[])
    }

    /// Without the classes of tests. `id` is `None` for a test that the report is not to name.
    pub(crate) fn diff_report<'t>(
        &mut self,
        pair: Pair,
        (mut differences, verdict): (Vec<Difference>, Verdict),
        tests: &dyn Tests,
        id: impl Fn(usize) -> Option<&'t str>,
        starts: &[Vec<Value>],
    ) -> Result<DiffReport> {
        let (spec, edits) = (self.spec, self.edits.get(&mut self.prover, pair, starts)?);
        let verdict = if edits.are_same { Verdict::No } else { verdict };
        // A test may show what the solver could not.
        if differences.is_empty() {
            let of_test = |row| pair.run(spec, tests.test(row).ok()?.runnable(spec).ok()?);
            let shown =
                (0..tests.count()).into_par_iter().with_min_len(256).find_map_first(of_test);
            differences.extend(shown.or_else(|| edits.known_difference(spec)));
        }
        if let Some(difference) = differences.first() {
            self.prover.confirm(&difference.inputs, verdict != Verdict::No)?;
        }
        let verdict = match verdict {
            _ if !differences.is_empty() => DiffVerdict::Different,
            Verdict::No => DiffVerdict::Same,
            _ => DiffVerdict::Undecided,
        };
        let mut both_fault = None;
        if verdict == DiffVerdict::Same {
            let (old, new) = (self.prover.encoding(pair.old)?, self.prover.encoding(pair.new)?);
            let (faults, mut domain) =
                (self.prover.terms().without(new.faults, old.outside), self.prover.domain());
            if let Ok(inputs) = self.prover.solver.best_effort(|solver| domain.find(solver, faults))
            {
                self.prover.confirm(&inputs, spec.run(pair.old, &inputs, &mut ()).is_fault())?;
                both_fault = Some(Values::of_inputs(spec, &inputs));
            }
        }
        let runs = [self.prover.encoding(pair.old)?, self.prover.encoding(pair.new)?];
        let relevant = |inputs| self.prover.solver.terms.relevant_to([&runs[0], &runs[1]], inputs);
        let differences = differences.iter().map(|difference| ResultDifference {
            inputs: Values::of_inputs(spec, &difference.inputs),
            relevant: Values::of_relevant(spec, &difference.inputs, &relevant(&difference.inputs)),
            from: RunResult::new(spec, pair.old, &difference.old),
            to: RunResult::new(spec, pair.new, &difference.new),
        });
        let differences = differences.collect();
        let edit_reports = self.edit_reports(&edits, tests, &id, starts)?;
        let domain = self.domain_change(pair, tests, &id, starts)?;
        let is_decided = verdict != DiffVerdict::Undecided
            && edits.is_decided()
            && (domain.is_none() || self.is_complete());
        let rests_on_limits = verdict == DiffVerdict::Same
            || edit_reports.iter().any(|it| it.status == EditStatus::WithoutEffect);
        let is_same_within = verdict == DiffVerdict::Undecided
            && self.prover.same_within_limits.contains(&(pair.old, pair.new));
        let same_within = is_same_within.then_some(&self.prover.limits);
        Ok(DiffReport {
            undecided_because: if is_decided { Vec::new() } else { self.doubts() },
            from: self.name(pair.old),
            to: self.name(pair.new),
            verdict,
            assuming: if rests_on_limits { self.prover.adopted() } else { Vec::new() },
            same_within: same_within.into_iter().flatten().cloned().collect(),
            domain,
            releases: Vec::new(),
            has_code: [pair.old, pair.new].iter().any(|&at| spec.versions[at].is_declared),
            edits: edit_reports,
            differences,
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
                Err(Exclusion::Partial(_)) => None,
                Err(_) => Some(TestClass::Obsolete),
            })
        };
        let classes: Vec<Result<_>> =
            (0..tests.count()).into_par_iter().with_min_len(256).map(class).collect();
        classes.into_iter().collect()
    }
}
