//! `pdt report`: gathers the data for the HTML page. The requested pair and criterion are analysed
//! in full; the other versions and criteria are best effort, within fixed limits.

mod marking;
mod survey;

use crate::analysis::coverage::Criterion;
use crate::analysis::reuse::Pair;
use crate::analysis::suite::{Audit, Detail};
use crate::commands::steps::curve::with_curve;
use crate::commands::steps::suites::WorkingSuite;
use crate::commands::{Analysis, Options, Planner, Suite};
use crate::diagnostic::Result;
use crate::files::cases::TestCases;
use crate::report::page::{Answer, Page, Provenance, Survey};
use crate::report::{DiffVerdict, Impact, NoticeKind, SuiteReport};

const MAX_VERSIONS: usize = 8;

impl<'s> Analysis<'s> {
    /// Gathers the whole analysis as one page. `old` is `None` for a lone version.
    pub fn report(
        &mut self,
        old: Option<&str>,
        new: &str,
        suite: Option<&Suite>,
        planner: Option<&mut Planner>,
    ) -> Result<Page<'s>> {
        let (old, new) = (old.map(|old| self.version(old)).transpose()?, self.version(new)?);
        let given = self.cases_if_given(suite)?;
        let (mut page, suite) = self.page(old, new, given.as_ref())?;
        let pool = planner.is_some().then(|| self.pool(new, old, &suite)).transpose()?;
        page.complete &= self.is_complete();
        page.undecided_because = self.doubts();
        page.warnings.clone_from(&self.warnings);
        if let Some((planner, pool)) = planner.zip(pool) {
            page.planning = Some(planner.choose_and_then(&pool, with_curve)?);
            page.warnings.extend_from_slice(planner.warnings());
        }
        Ok(page)
    }

    /// The page without its plan, and the suite.
    fn page<'a>(
        &mut self,
        old: Option<usize>,
        new: usize,
        given: Option<&'a TestCases<'a>>,
    ) -> Result<(Page<'s>, WorkingSuite<'a>)> {
        let (answer, typed, unlisted) = self.answer_within_limits(old, new, given)?;
        let shown = shown_versions(self.spec.versions.len(), old, new);
        let suite = answer.suite();
        let is_all_new = old.is_none() && given.is_none();
        let tests = if is_all_new { &typed.tests } else { typed.existing() }.to_vec();
        let versions = shown.iter().map(|&version| self.marked_version(version, &tests));
        let versions = versions.collect::<Result<_>>()?;
        let mut complete = suite.complete
            && answer.change().is_none_or(|change| change.diff.verdict != DiffVerdict::Undecided);
        let mut own_evidence = None;
        if given.is_some() && tests.len() < typed.tests.len() && !suite.evidence.is_empty() {
            let own = WorkingSuite { given, tests: tests.clone() };
            let audit = Audit::new(self.spec, new, self.metric, None, &own, Detail::Witnesses)?;
            let id = |row: usize| tests[row].id.as_str();
            let goals = self.goals(new, &audit.tally, id)?;
            own_evidence = Some(self.evidence(new, &goals, (&own, given), id)?);
        }
        let mut surveys = Vec::new();
        // Skip the surveys if the user passed `--minimal`, but not if it was only a fallback.
        if !self.options.minimal || unlisted.is_some() {
            surveys.push(self.survey(&shown, old.map(|old| Pair { old, new }), Some(&answer))?);
            for criterion in [Criterion::Branch, Criterion::Cdc, Criterion::Mcdc] {
                if criterion != self.metric.criterion && old.is_some() {
                    let (survey, is_complete) = self.survey_under(criterion, &shown)?;
                    surveys.push(survey);
                    complete &= is_complete;
                }
            }
        }
        let asked = || self.options.minimal.then(|| "`--minimal` was given".to_owned());
        let page = Page {
            title: self.title(),
            sources: &self.spec.sources,
            names: self.spec.versions.iter().map(|version| version.name.clone()).collect(),
            old,
            new,
            answer,
            unlisted: unlisted.or_else(asked),
            surveys,
            versions,
            declarations: marking::declarations(self.spec),
            judged_tests: tests.len(),
            suite_was_given: given.is_some(),
            own_evidence,
            planning: None,
            warnings: Vec::new(),
            complete: complete && self.prover.is_complete(),
            undecided_because: self.doubts(),
            provenance: Provenance {
                tools: format!("pdt {}", crate::commands::version()),
                ..Provenance::default()
            },
        };
        Ok((page, typed))
    }

    /// If the subdomains cannot be listed, retries as with `--minimal`, and also returns the
    /// reason.
    fn answer_within_limits<'a>(
        &mut self,
        old: Option<usize>,
        new: usize,
        given: Option<&'a TestCases<'a>>,
    ) -> Result<(Answer, WorkingSuite<'a>, Option<String>)> {
        if !self.options.minimal {
            // Check the categories first, so that an error in them is reported instead of causing
            // the fallback.
            self.categories()?;
        }
        match self.answer(old, new, given) {
            Err(error) if !self.options.minimal => {
                self.options.minimal = true;
                let reason = error.diagnostics().first().map(|first| first.message().to_owned());
                self.answer(old, new, given).map(|(answer, suite)| (answer, suite, reason))
            }
            answer => answer.map(|(answer, suite)| (answer, suite, None)),
        }
    }

    fn answer<'a>(
        &mut self,
        old: Option<usize>,
        new: usize,
        given: Option<&'a TestCases<'a>>,
    ) -> Result<(Answer, WorkingSuite<'a>)> {
        if let Some(old) = old {
            let (analysis, typed) = self.compare_and_refine(Pair { old, new }, given)?;
            return Ok((Answer::Change(Box::new(analysis)), typed));
        }
        let (suite, typed) = self.complete_suite(new, given)?;
        if !self.options.minimal {
            self.warn_of_cuts(&[new])?;
        }
        let impact = impact_of_generating(&suite);
        Ok((Answer::OneVersion(Box::new(suite), impact), typed))
    }

    /// The survey under another criterion, and whether the solver decided every query.
    fn survey_under(&self, criterion: Criterion, shown: &[usize]) -> Result<(Survey, bool)> {
        let options = Options { criterion: Some(criterion), ..self.options.clone() };
        let mut analysis = Analysis::new(self.spec, options)?;
        analysis.profile.clone_from(&self.profile);
        Ok((analysis.survey(shown, None, None)?, analysis.is_complete()))
    }
}

/// The impact when there is no old version: every mismatch with the spec counts as wrong.
fn impact_of_generating(suite: &SuiteReport) -> Impact {
    let count = |kinds: &[NoticeKind]| {
        suite.notices.iter().filter(|notice| kinds.contains(&notice.kind)).count()
    };
    let added = suite.tests.iter().filter(|test| test.added).count();
    let wrong = count(&[NoticeKind::Mismatch]);
    let obsolete = count(&[NoticeKind::Invalid, NoticeKind::Partial]);
    let kept = suite.tests.len().saturating_sub(added + wrong + obsolete);
    Impact { kept, changed: 0, wrong, obsolete, added }
}

/// The requested pair and the latest other versions, in the spec's order.
fn shown_versions(count: usize, old: Option<usize>, new: usize) -> Vec<usize> {
    let others = (0..count).rev().filter(|&version| version != new && Some(version) != old);
    let mut shown: Vec<usize> =
        old.into_iter().chain([new]).chain(others).take(MAX_VERSIONS).collect();
    shown.sort_unstable();
    shown.dedup();
    shown
}
