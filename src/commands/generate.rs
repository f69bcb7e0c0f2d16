//! `pdt generate`: a suite for one version.

use crate::analysis::suite::SuiteBuilder;
use crate::commands::steps::suites::{WorkingSuite, boundaries_to_pack, cover, finish};
use crate::commands::{Analysis, Suite};
use crate::diagnostic::Result;
use crate::files::cases::TestCases;
use crate::report::SuiteReport;

impl Analysis<'_> {
    /// Writes a suite for a version, or completes one.
    pub fn generate(&mut self, version: &str, suite: Option<&Suite>) -> Result<SuiteReport> {
        let (version, given) = (self.version(version)?, self.cases_if_given(suite)?);
        Ok(self.complete_suite(version, given.as_ref())?.0)
    }

    pub(super) fn complete_suite<'a>(
        &mut self,
        version: usize,
        given: Option<&'a TestCases<'a>>,
    ) -> Result<(SuiteReport, WorkingSuite<'a>)> {
        let partition = self.subdomains_if_wanted(version)?;
        let (tests, starts) = (WorkingSuite::of(given)?.tests, self.starts(given)?);
        let (metric, seed) = (self.metric, self.options.seed);
        let choices = self.choices(version)?;
        let mut suite = SuiteBuilder::new(&mut self.prover, version, metric, seed, tests, starts)?;
        suite.choices = choices;
        self.mutants.kill_and_then(&mut suite, given, |suite| {
            let obligations = boundaries_to_pack(suite, &self.options);
            cover(suite, partition.as_ref(), &obligations)
        })?;
        let (tests, minimum) = finish(suite, &self.options)?;
        let suite = WorkingSuite { given, tests };
        let report = self.suite_report(
            (version.checked_sub(1), version),
            partition.as_deref(),
            &suite,
            &[],
        )?;
        Ok((SuiteReport { minimum, ..report }, suite))
    }
}
