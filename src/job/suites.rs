//! Questions about one version's suite: `generate` and `coverage`.

use std::rc::Rc;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::Job;
use crate::coverage::{Aim, Hunt, Status, Tally, assess, faults, goals_of};
use crate::diagnostic::Result;
use crate::formats::cases::{Cases, Expected};
use crate::model::{End, Outcome, Spec, Type, Value};
use crate::partition::{Limits, Partition, subdomain_id};
use crate::report::{
    CoverageReport, Datum, GoalResult, GoalStatus, Goals, Notice, NoticeKind, Place, RunResult,
    SubdomainCoverage, SuiteReport, TestCase, Values, share,
};
use crate::suite::{Audit, Detail, Extension, Standing, Test, Tests};

/// How far `coverage` goes to count subdomains when nobody asked for them.
const IN_PASSING: Limits = Limits { subdomains: 2_000, solver_questions: Some(300) };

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

    pub fn coverage(&mut self, version: usize, given: &Cases) -> Result<CoverageReport> {
        let partition = match (self.options.minimal, self.options.max_subdomains) {
            (true, _) => None,
            (_, Some(_)) => Some(self.subdomains(version)?),
            _ => self
                .study
                .casually(|study| Partition::new(study, version, self.standard, IN_PASSING))
                .ok()
                .map(Rc::new),
        };
        let partition = partition.filter(|partition| partition.undecided == 0);
        let audit = Audit::new(
            self.spec,
            version,
            self.standard,
            partition.as_deref(),
            given,
            Detail::Everything,
        )?;
        let subdomains = partition.map(|partition| {
            let rows = audit.rows_by_subdomain(partition.subdomains.len());
            SubdomainCoverage {
                total: rows.len(),
                covered: rows.iter().filter(|rows| !rows.is_empty()).count(),
            }
        });
        let mut is_redundant = vec![true; given.count()];
        let essential = audit
            .tally
            .essential(&goals_of(&self.spec.versions[version].program, self.standard.criterion), 0);
        essential
            .into_iter()
            .chain(audit.set_aside.iter().map(|(row, _)| *row))
            .for_each(|row| is_redundant[row] = false);
        let id = |row| given.suite.id(row);
        Ok(CoverageReport {
            version: self.name(version),
            standard: self.criterion(),
            test_count: given.count(),
            goals: self.goals(version, &audit.tally, id)?,
            subdomains,
            redundant: (0..given.count())
                .filter(|&row| is_redundant[row])
                .map(|row| id(row).to_owned())
                .collect(),
            notices: notices(&audit, id),
        })
    }

    pub(super) fn goals<'t>(
        &mut self,
        version: usize,
        tally: &Tally,
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Goals> {
        let (spec, program) = (self.spec, &self.spec.versions[version].program);
        let goals = goals_of(program, self.standard.criterion);
        let findings =
            assess(&mut Hunt::new(&mut self.study, version)?, self.standard, &goals, tally)?;
        let list = findings.into_iter().map(|finding| {
            let goal = finding.goal;
            let open = GoalResult {
                place: Place::new(&spec.sources, goal.span(program)),
                text: goal.text(program),
                is_pair: matches!(goal.aim, Aim::Independence(_)),
                is_echo: matches!(goal.aim, Aim::Value(..))
                    && program.decisions[goal.decision].conditions.len() == 1,
                id: goal.id,
                status: GoalStatus::Undecided,
                tests: Vec::new(),
                reason: None,
                coupled: None,
                inputs: Vec::new(),
                pairs_with: None,
            };
            match finding.status {
                Status::Undecided => open,
                Status::Covered(rows) => GoalResult {
                    status: GoalStatus::Covered,
                    tests: rows.into_iter().map(|row| id(row).to_owned()).collect(),
                    ..open
                },
                Status::Missed { inputs, beside } => {
                    let inputs =
                        inputs.iter().map(|inputs| Values::of_inputs(spec, inputs)).collect();
                    GoalResult {
                        status: GoalStatus::Missed,
                        inputs,
                        pairs_with: beside.map(|row| id(row).to_owned()),
                        ..open
                    }
                }
                Status::Infeasible { reason, coupled } => GoalResult {
                    status: GoalStatus::Infeasible,
                    reason: Some(reason),
                    coupled: coupled.map(|flavour| flavour.to_string()),
                    ..open
                },
            }
        });
        let list: Vec<GoalResult> = list.collect();
        let count = |status| list.iter().filter(|goal| goal.status == status).count();
        let [covered, missed, infeasible, undecided] = [
            GoalStatus::Covered,
            GoalStatus::Missed,
            GoalStatus::Infeasible,
            GoalStatus::Undecided,
        ]
        .map(count);
        let total = list.len();
        Ok(Goals {
            total,
            covered,
            missed,
            infeasible,
            undecided,
            share: share(covered, total),
            share_of_feasible: share(covered, total - infeasible),
            list,
        })
    }
}

/// Adds what the options ask for beyond the criterion. Also says whether the suite is the minimum.
pub(super) fn finish(mut suite: Extension, options: &super::Options) -> Result<(Vec<Test>, bool)> {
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

pub(super) fn notices<'t>(audit: &Audit, id: impl Fn(usize) -> &'t str) -> Vec<Notice> {
    let set_aside = audit.set_aside.iter().map(|(row, standing)| match standing {
        Standing::Partial(detail) => (*row, NoticeKind::Partial, detail),
        Standing::Invalid(detail) => (*row, NoticeKind::Invalid, detail),
        Standing::Faulting(detail) => (*row, NoticeKind::Faulting, detail),
    });
    let mut all: Vec<_> = set_aside
        .chain(audit.mismatches.iter().map(|(row, detail)| (*row, NoticeKind::Mismatch, detail)))
        .collect();
    all.sort_by_key(|(row, ..)| *row);
    all.into_iter()
        .map(|(row, kind, detail)| Notice { id: id(row).to_owned(), kind, detail: detail.clone() })
        .collect()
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
