//! Completes a suite and reports on it, for `generate` and `refine`.

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use crate::analysis::coverage::faults;
use crate::analysis::partition::{Partition, subdomain_id};
use crate::analysis::suite::{
    Audit, Detail, Obligation, SuiteBuilder, Test, Tests, Unstated, starts_among,
};
use crate::commands::steps::partitions::AnyPartition;
use crate::commands::{Analysis, Options};
use crate::diagnostic::Result;
use crate::files::cases::{Expected, TestCases};
use crate::language::model::{End, Outcome, Spec, Type, Value};
use crate::report::{Datum, Failing, Notice, NoticeKind, RunResult, SuiteReport, TestCase, Values};

/// A suite as it passes between stages. The tests of the `given` file come first.
pub(crate) struct WorkingSuite<'a> {
    pub given: Option<&'a TestCases<'a>>,
    pub tests: Vec<Test>,
}

impl<'a> WorkingSuite<'a> {
    pub(crate) fn of(given: Option<&'a TestCases<'a>>) -> Result<Self> {
        Ok(Self { given, tests: given.map_or(Ok(Vec::new()), TestCases::all)? })
    }

    /// The tests that pdt did not add for this version.
    pub(crate) fn existing(&self) -> &[Test] {
        &self.tests[..self.tests.iter().take_while(|test| test.purpose.is_none()).count()]
    }

    pub(crate) fn given_count(&self) -> usize {
        self.given.map_or(0, Tests::count)
    }
}

impl Tests for WorkingSuite<'_> {
    fn count(&self) -> usize {
        self.tests.len()
    }

    fn test(&self, row: usize) -> Result<Test> {
        self.tests.test(row)
    }

    fn mismatch(&self, row: usize, version: usize, outcome: &Outcome) -> Option<String> {
        self.given.filter(|given| row < given.count())?.mismatch(row, version, outcome)
    }

    fn unstated(&self, row: usize, version: usize) -> Option<Unstated> {
        self.given.filter(|given| row < given.count())?.unstated(row, version)
    }
}

impl Analysis<'_> {
    /// Some of the user's own inputs, for generated tests to stay near.
    pub(crate) fn starts(&self, given: Option<&TestCases>) -> Result<Vec<Vec<Value>>> {
        given.map_or(Ok(Vec::new()), |given| starts_among(self.spec, given))
    }

    /// `updates` are new expected results for some of the given rows, sorted by row.
    pub(crate) fn suite_report(
        &mut self,
        (old, version): (Option<usize>, usize),
        partition: Option<&dyn Partition>,
        suite: &WorkingSuite,
        updates: &[(usize, Outcome)],
    ) -> Result<SuiteReport> {
        let (spec, tests, from_file) = (self.spec, &suite.tests, suite.given_count());
        let added = tests[from_file..].par_iter().with_min_len(256);
        let outcomes: Vec<Option<Outcome>> =
            added.map(|test| Some(outcome(spec, version, partition, &test.values()?))).collect();
        let mut audit =
            Audit::new(spec, version, self.metric, partition, suite, Detail::Witnesses)?;
        audit.set_aside.retain(|(row, _)| tests[*row].purpose.is_none());
        let goals = self.goals(version, &audit.tally, |row| &tests[row].id)?;
        let update = |row| Some(&updates[updates.binary_search_by_key(&row, |it| it.0).ok()?].1);
        let updated = audit.mismatches.extract_if(.., |(row, _)| update(*row).is_some());
        let updated = updated.map(|(row, was)| {
            Notice::new(
                &tests[row].id,
                NoticeKind::Updated,
                was.replacen("expects ", "expected ", 1).replace("; expects ", "; expected "),
            )
        });
        let mut notices: Vec<Notice> = updated.collect();
        notices.extend(self.notices(&audit, (old, suite), |row| &tests[row].id)?);
        for test in tests.iter().filter(|test| !test.filled.is_empty()) {
            let filled = Values::of_inputs(
                spec,
                test.inputs
                    .iter()
                    .enumerate()
                    .map(|(at, value)| value.as_ref().filter(|_| test.filled.contains(&at))),
            );
            notices.push(Notice::new(&test.id, NoticeKind::Filled, filled.to_string()));
        }
        let kept_inputs = spec
            .input_columns
            .iter()
            .find(|it| it.is_removed)
            .map_or(usize::MAX, |it| it.leaves.start);
        let case = |(row, test): (usize, &Test)| {
            let ids = audit.subdomains[row].iter().map(|&at| subdomain_id(Some(at as usize)));
            TestCase {
                id: test.id.clone(),
                inputs: Values::of_inputs(
                    spec,
                    test.inputs.iter().take(kept_inputs).map(Option::as_ref),
                ),
                expected: match suite.given.filter(|_| row < from_file) {
                    Some(given) => update(row)
                        .map(|end| RunResult::new(spec, version, end))
                        .or_else(|| stated(spec, version, given, row)),
                    None => outcomes[row - from_file]
                        .as_ref()
                        .map(|end| RunResult::new(spec, version, end)),
                },
                added: test.purpose.is_some(),
                purpose: test.purpose.clone(),
                subdomain: ids.clone().next(),
                subdomains: ids.collect(),
            }
        };
        let is_bounded = partition.is_none() || !self.prover.may_pass_bound(version)?;
        let combinations = self.combinations(version, suite)?.map(|it| it.0);
        let evidence =
            self.evidence(version, &goals, (suite, suite.given), |row| &tests[row].id)?;
        let complete = combinations.as_ref().is_none_or(|it| it.undecided == 0)
            && evidence.is_decided()
            && goals.undecided == 0
            && is_bounded
            && partition.is_none_or(Partition::is_complete);
        let file = TestCases::table(spec, version, suite.given, tests, &outcomes, updates)?;
        let tests = tests.iter().enumerate().map(case).collect();
        Ok(SuiteReport {
            version: self.name(version),
            metric: self.criterion(),
            tests,
            goals,
            combinations,
            evidence,
            minimum: false,
            failing: Failing::among(&notices),
            undecided_because: if complete { Vec::new() } else { self.doubts() },
            notices,
            complete,
            file,
        })
    }
}

/// Adds tests for the subdomains that have none, or, with no partition, for the missed goals.
pub(crate) fn cover(
    suite: &mut SuiteBuilder,
    partition: Option<&AnyPartition>,
    obligations: &[Obligation],
) -> Result<()> {
    match partition {
        Some(AnyPartition::Subdomains(subdomains)) => suite.reach(subdomains, obligations),
        Some(AnyPartition::Paths(paths)) => {
            suite.fill_for(paths)?;
            suite.reach_paths(paths)?;
            suite.oblige(obligations)
        }
        None => suite.meet_goals(obligations),
    }
}

/// The boundaries, where the tests for combinations can hold them too. Otherwise [`finish`] adds them.
pub(crate) fn boundaries_to_pack(suite: &mut SuiteBuilder, options: &Options) -> Vec<Obligation> {
    let boundaries = if options.boundary && suite.choices.design.is_some() {
        suite.boundaries()
    } else {
        Vec::new()
    };
    suite.obligations("lies", boundaries)
}

/// Adds boundary and fault tests if the options ask. Also returns whether the suite is proved
/// minimum.
pub(crate) fn finish(mut suite: SuiteBuilder, options: &Options) -> Result<(Vec<Test>, bool)> {
    suite.cover_combinations()?;
    if options.boundary {
        suite.straddle_boundaries()?;
    }
    if options.faults {
        let (spec, version) = (suite.search.prover.spec, suite.search.version);
        let ends: Vec<_> = suite
            .tests
            .iter()
            .filter_map(|test| {
                Some(spec.run(version, &test.clone().runnable(spec).ok()?, &mut ()).end)
            })
            .collect();
        for ((span, fault), inputs) in faults(suite.search.prover, version)? {
            if !ends.contains(&End::Fault(fault.clone(), span)) {
                suite.add(inputs, format!("{fault} at {}", spec.sources.locate(span)));
            }
        }
    }
    let is_minimum = suite.is_minimum;
    Ok((suite.finish(), is_minimum))
}

/// Runs the version, through its partition if there is one, since that may have cached the run.
pub(crate) fn outcome(
    spec: &Spec,
    version: usize,
    partition: Option<&dyn Partition>,
    inputs: &[Value],
) -> Outcome {
    partition.map_or_else(|| spec.run(version, inputs, &mut ()), |it| it.run(spec, inputs).outcome)
}

/// The result that a test's `expected` cells state. `None` if they are all empty.
fn stated(spec: &Spec, version: usize, cases: &TestCases, row: usize) -> Option<RunResult> {
    let datum = |expected: &Expected, ty: Option<&Type>| match expected {
        Expected::Value(value) => Some(Datum::new(value, ty?)),
        Expected::Other(text) => Some(Datum::of_text(text)),
        Expected::Error(_) => None,
    };
    let end = cases.expected(row, version);
    let result = RunResult {
        value: end.as_ref().and_then(|end| datum(end, spec.versions[version].returns.as_ref())),
        error: if let Some(Expected::Error(message)) = end { Some(message) } else { None },
        fault: None,
        outputs: Values::new(cases.expected_outputs(row).filter_map(|(output, _, expected)| {
            Some((output.name.clone(), datum(&expected, Some(&output.ty))?))
        })),
    };
    Some(result).filter(|result| *result != RunResult::default())
}
