//! Notices about the user's tests: which are set aside, and which fail.

use crate::analysis::reuse::Pair;
use crate::analysis::suite::{Audit, Exclusion, Tests};
use crate::commands::Analysis;
use crate::commands::steps::suites::WorkingSuite;
use crate::diagnostic::Result;
use crate::language::model::Outcome;
use crate::report::{Notice, NoticeKind};

impl Analysis<'_> {
    /// `audit` must be that of `tests`. A mismatch is outdated if the test passes on the `old`
    /// version.
    pub(crate) fn notices<'t>(
        &self,
        audit: &Audit,
        (old, tests): (Option<usize>, &dyn Tests),
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Vec<Notice>> {
        let notice = |row, kind, detail: &String| (row, Notice::new(id(row), kind, detail.clone()));
        let set_aside = audit.set_aside.iter().map(|(row, exclusion)| match exclusion {
            Exclusion::Partial(detail) => notice(*row, NoticeKind::Partial, detail),
            Exclusion::Invalid(detail) => notice(*row, NoticeKind::Invalid, detail),
            Exclusion::Faulting(detail) => notice(*row, NoticeKind::Faulting, detail),
        });
        let mut all: Vec<(usize, Notice)> = set_aside.collect();
        for (row, detail) in &audit.mismatches {
            let (row, mismatch) = notice(*row, NoticeKind::Mismatch, detail);
            let outdated = old.map_or(Ok(false), |old| self.passes(tests, row, old))?;
            all.push((row, Notice { outdated, ..mismatch }));
        }
        all.sort_by_key(|(row, _)| *row);
        Ok(all.into_iter().map(|(_, notice)| notice).collect())
    }

    /// The new result of each outdated test, by its row.
    pub(crate) fn updates(
        &self,
        pair: Pair,
        suite: &WorkingSuite,
    ) -> Result<Vec<(usize, Outcome)>> {
        let mut updates = Vec::new();
        for row in 0..suite.given_count() {
            let Ok(inputs) = suite.test(row)?.runnable(self.spec) else { continue };
            let outcome = self.spec.run(pair.new, &inputs, &mut ());
            let fails = !outcome.is_fault() && suite.mismatch(row, pair.new, &outcome).is_some();
            if fails && self.passes(suite, row, pair.old)? {
                updates.push((row, outcome));
            }
        }
        Ok(updates)
    }

    fn passes(&self, tests: &dyn Tests, row: usize, version: usize) -> Result<bool> {
        let Ok(inputs) = tests.test(row)?.runnable(self.spec) else { return Ok(false) };
        let outcome = self.spec.run(version, &inputs, &mut ());
        Ok(!outcome.is_fault() && tests.mismatch(row, version, &outcome).is_none())
    }
}
