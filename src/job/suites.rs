//! Writes or completes one version's suite: `generate`, and the suite of `refine`.

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::coverage::notices;
use super::{Job, Options};
use crate::coverage::faults;
use crate::diagnostic::Result;
use crate::formats::cases::{Cases, Expected};
use crate::model::{End, Outcome, Spec, Type, Value};
use crate::partition::{Partition, subdomain_id};
use crate::report::{Datum, Notice, NoticeKind, RunResult, SuiteReport, TestCase, Values};
use crate::suite::{Audit, Detail, Extension, Test, Tests};

impl<'s> Job<'s> {
    pub fn generate(&mut self, version: usize, given: Option<&Cases<'s>>) -> Result<SuiteReport> {
        let partition = (!self.options.minimal).then(|| self.subdomains(version)).transpose()?;
        let tests = given.map_or(Ok(Vec::new()), Cases::all)?;
        let mut suite =
            Extension::new(&mut self.study, version, self.standard, self.options.seed, tests)?;
        match &partition {
            Some(partition) => {
                suite.fill_for(partition)?;
                suite.reach(partition)?;
            }
            None => suite.meet_goals(None)?,
        }
        let (tests, is_minimum) = finish(suite, &self.options)?;
        Ok(SuiteReport {
            minimum: is_minimum,
            ..self.suite_report(version, partition.as_deref(), given, &tests)?
        })
    }

    /// The first of `tests` are those of `given`.
    pub(super) fn suite_report(
        &mut self,
        version: usize,
        partition: Option<&Partition>,
        given: Option<&Cases<'s>>,
        tests: &[Test],
    ) -> Result<SuiteReport> {
        let (spec, from_file) = (self.spec, given.map_or(0, Tests::count));
        let added = tests[from_file..].par_iter().with_min_len(256);
        let outcomes: Vec<Option<Outcome>> =
            added.map(|test| Some(outcome(spec, version, partition, &test.values()?))).collect();
        // What is judged is the suite as it will be read back.
        let written = Cases::write(spec, version, given, tests, &outcomes)?;
        let mut audit =
            Audit::new(spec, version, self.standard, partition, &written, Detail::Witnesses)?;
        audit.set_aside.retain(|(row, _)| tests[*row].purpose.is_none());
        let goals = self.goals(version, &audit.tally, |row| &tests[row].id)?;
        let mut notices = notices(&audit, |row| &tests[row].id);
        for test in tests.iter().filter(|test| !test.filled.is_empty()) {
            let filled = Values::of_inputs(
                spec,
                test.inputs
                    .iter()
                    .enumerate()
                    .map(|(at, value)| value.as_ref().filter(|_| test.filled.contains(&at))),
            );
            notices.push(Notice {
                id: test.id.clone(),
                kind: NoticeKind::Filled,
                detail: filled.to_string(),
            });
        }
        let case = |(row, test): (usize, &Test)| TestCase {
            id: test.id.clone(),
            inputs: Values::of_inputs(spec, test.inputs.iter().map(Option::as_ref)),
            expected: match row < from_file {
                true => stated(spec, version, written.expected(row, version)),
                false => {
                    outcomes[row - from_file].as_ref().map(|end| RunResult::new(spec, version, end))
                }
            },
            added: test.purpose.is_some(),
            purpose: test.purpose.clone(),
            subdomain: audit.subdomains[row].map(|subdomain| subdomain_id(Some(subdomain))),
        };
        let complete =
            goals.undecided == 0 && partition.is_none_or(|partition| partition.undecided == 0);
        let tests = tests.iter().enumerate().map(case).collect();
        let file = written.suite.table().clone();
        Ok(SuiteReport {
            version: self.name(version),
            standard: self.criterion(),
            tests,
            goals,
            minimum: false,
            notices,
            complete,
            file,
        })
    }
}

/// Adds what the options ask for beyond the criterion. Also says whether the suite is the minimum.
pub(super) fn finish(mut suite: Extension, options: &Options) -> Result<(Vec<Test>, bool)> {
    if options.boundary {
        suite.straddle_boundaries()?;
    }
    if options.faults {
        let (spec, version) = (suite.hunt.study.spec, suite.hunt.version);
        let ends: Vec<_> = suite
            .tests
            .iter()
            .filter_map(|test| {
                Some(spec.run(version, &test.clone().runnable(spec).ok()?, &mut ()).end)
            })
            .collect();
        for ((span, fault), inputs) in faults(suite.hunt.study, version)? {
            if !ends.contains(&End::Fault(fault.clone(), span)) {
                suite.add(inputs, format!("{fault} at {}", spec.sources.locate(span)));
            }
        }
    }
    let is_minimum = suite.is_minimum;
    Ok((suite.finish(), is_minimum))
}

/// The version's partition, if there is one, may remember the run.
pub(super) fn outcome(
    spec: &Spec,
    version: usize,
    partition: Option<&Partition>,
    inputs: &[Value],
) -> Outcome {
    partition.map_or_else(|| spec.run(version, inputs, &mut ()), |it| it.run(spec, inputs).outcome)
}

/// What a test's own cells expect, if they say anything.
fn stated(
    spec: &Spec,
    version: usize,
    (end, outputs): (Option<Expected>, Vec<Option<Expected>>),
) -> Option<RunResult> {
    let datum = |expected: &Expected, ty: Option<&Type>| match expected {
        Expected::Value(value) => Some(Datum::new(value, ty?)),
        Expected::Other(text) => Some(Datum::of_text(text)),
        Expected::Error(_) => None,
    };
    let outputs = spec.outputs.iter().zip(&outputs);
    let result = RunResult {
        value: end.as_ref().and_then(|end| datum(end, spec.versions[version].returns.as_ref())),
        error: if let Some(Expected::Error(message)) = end { Some(message) } else { None },
        fault: None,
        outputs: Values::new(outputs.filter_map(|(output, expected)| {
            Some((&*output.name, datum(expected.as_ref()?, Some(&output.ty))?))
        })),
    };
    Some(result).filter(|result| *result != RunResult::default())
}
