//! The mutants of a version: the tests that they call for, and the report on a suite.

use rustc_hash::FxHashMap;

use crate::analysis::coverage::WitnessSearch;
use crate::analysis::mutation::{self, Fate, Trial};
use crate::analysis::solver::Prover;
use crate::analysis::suite::{SuiteBuilder, Tests, starts_among};
use crate::commands::Analysis;
use crate::commands::steps::suites::WorkingSuite;
use crate::diagnostic::{Result, Span};
use crate::files::cases::TestCases;
use crate::report::{Mutant, MutantExample, MutantStatus, Mutants, Place, RunResult, Values};

/// Keeps what is known of each version's mutants. It is `None` unless they were asked for.
pub(crate) struct MutantCache<'s>(Option<FxHashMap<usize, mutation::Mutants<'s>>>);

impl<'s> MutantCache<'s> {
    pub fn new(is_wanted: bool) -> Self {
        Self(is_wanted.then(FxHashMap::default))
    }

    fn get(
        &mut self,
        prover: &mut Prover<'s>,
        version: usize,
    ) -> Result<Option<&mut mutation::Mutants<'s>>> {
        let Some(known) = &mut self.0 else { return Ok(None) };
        let mutants =
            known.remove(&version).map_or_else(|| mutation::Mutants::new(prover, version), Ok)?;
        Ok(Some(known.entry(version).or_insert(mutants)))
    }

    /// Adds the tests that kill mutants, and then calls `rest` for all others. Tests that kill
    /// mutants meet most goals too, so they come first; only the hard mutants wait until the end.
    pub fn kill_and_then(
        &mut self,
        suite: &mut SuiteBuilder<'_, 's>,
        given: Option<&TestCases>,
        rest: impl FnOnce(&mut SuiteBuilder) -> Result<()>,
    ) -> Result<()> {
        let (spec, version) = (suite.search.prover.spec, suite.search.version);
        let Some(mutants) = self.get(suite.search.prover, version)? else { return rest(suite) };
        let trials = |suite: &SuiteBuilder| {
            Trial::of_suite(spec, version, &WorkingSuite { given, tests: suite.tests.clone() })
        };
        let open = mutants.add_tests(suite, &mutants.all(), trials(suite)?, false)?;
        rest(suite)?;
        mutants.add_tests(suite, &open, trials(suite)?, true).map(drop)
    }
}

impl Analysis<'_> {
    /// `None` unless mutants were asked for. The first `given` of the tests are the user's.
    pub(crate) fn score_mutants<'t>(
        &mut self,
        version: usize,
        (tests, given): (&dyn Tests, usize),
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Option<Mutants>> {
        let (spec, mut list, excuses) = (self.spec, Vec::new(), &self.justifications);
        let Some(mutants) = self.mutants.get(&mut self.prover, version)? else { return Ok(None) };
        let (trials, starts) = (Trial::of_suite(spec, version, tests)?, starts_among(spec, tests)?);
        let mut search = WitnessSearch::new(&mut self.prover, version)?;
        mutants.score(&mut search, (&trials, &starts), |mutation, mutant, fate| {
            let before =
                Span { end: mutation.span.start, ..spec.sources.line_around(mutation.span) };
            let [old, new] = mutation.texts.clone();
            let mut report = Mutant {
                id: mutation.id.clone(),
                kind: mutation.kind,
                place: Place::new(&spec.sources, mutation.span),
                column: spec.sources.text(before).chars().count() + 1,
                code: mutation.code.clone(),
                old,
                new,
                status: MutantStatus::Harmless,
                test: None,
                killed_by: None,
                example: None,
                reason: None,
            };
            match fate {
                Fate::Harmless => {}
                Fate::Killed(row, kill) => {
                    (report.status, report.test, report.killed_by) =
                        (MutantStatus::Killed, Some(id(row).to_owned()), Some(kill))
                }
                Fate::Undecided(reason) => {
                    (report.status, report.reason) = (MutantStatus::Undecided, Some(reason.into()))
                }
                Fate::Survived(trial) => {
                    let result = mutation::run(spec, mutant, &trial.inputs);
                    report.status = MutantStatus::Survived;
                    report.example = Some(MutantExample {
                        inputs: Values::of_inputs(spec, &trial.inputs),
                        expected: RunResult::new(spec, version, &trial.result),
                        mutant: result.map(|result| {
                            RunResult::of_type(spec, mutant.returns.as_ref(), &result)
                        }),
                    });
                }
            }
            let is_open = matches!(report.status, MutantStatus::Survived | MutantStatus::Undecided);
            if let Some(excuse) = excuses.iter().flatten().find(|it| is_open && it.id == report.id)
            {
                (report.status, report.reason) =
                    (MutantStatus::Justified, Some(excuse.text.clone()));
            }
            list.push(report);
        })?;
        let count = |status| list.iter().filter(|mutant| mutant.status == status).count();
        let (harmless, undecided) = (count(MutantStatus::Harmless), count(MutantStatus::Undecided));
        if undecided > 0 {
            self.prover.doubts.insert(
                "Some mutants are undecided. Add a test for each, or a justification.".into(),
            );
        }
        Ok(Some(Mutants {
            total: list.len(),
            killed: count(MutantStatus::Killed),
            survived: count(MutantStatus::Survived),
            harmless,
            undecided,
            justified: count(MutantStatus::Justified),
            tests_without_expectation: trials
                .iter()
                .filter(|it| it.row < given && it.unstated.is_none())
                .count(),
            assuming: if harmless > 0 { self.prover.adopted() } else { Vec::new() },
            list,
        }))
    }
}
