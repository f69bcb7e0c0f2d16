//! The result of `analyze`, for a reader.

use super::releases::describe_releases;
use crate::diagnostic::counted;
use crate::render::document::{Document, Report, Sheet};
use crate::report::AnalysisReport;

const MAX_PARTS: usize = 12;

const MAX_AT_RISK: usize = 20;

impl AnalysisReport {
    fn describe_change(&self, document: &mut Document) {
        let Self { diff, reuse, refine, .. } = self;
        document.heading("What changed");
        diff.describe_edits(document, refine.suite.tests.len() > refine.impact.added);
        refine.domain.iter().for_each(|it| it.describe(document, true));
        if diff.edits.iter().all(|edit| edit.example.is_none()) {
            diff.describe_differences(document);
        }
        refine.describe_changed(document);
        for pair in &reuse.pairs {
            document.heading("What can be reused");
            document.text(format!(
                "{} has {}, and {} has {}. {}",
                diff.from,
                counted(pair.sources.len(), "subdomain"),
                diff.to,
                pair.targets.len(),
                pair.summary()
            ));
            pair.list(document, MAX_AT_RISK, |target| target.probability < 1.0);
            pair.basis()
                .filter(|_| pair.min < 1.0)
                .into_iter()
                .for_each(|basis| document.text(basis));
            refine.describe_splits(document, MAX_PARTS);
        }
    }
}

impl Report for AnalysisReport {
    fn describe(&self, document: &mut Document) {
        let Self { diff, reuse, refine, .. } = self;
        let (from, to) = (&diff.from, &diff.to);
        let subject =
            if from == to { format!(", version {to}") } else { format!(" from {from} to {to}") };
        document.heading(format!("{}{subject} ({})", self.spec, reuse.metric.name()));
        refine.suite.describe_alarms(document);
        document.text(refine.impact.summary());
        document.note_if_incomplete(refine.suite.complete, &refine.suite.undecided_because);
        if from != to {
            self.describe_change(document);
        }
        document.heading("What to add");
        refine.describe_additions(document);
        refine.suite.describe_doubts(document);
        describe_releases(document, &refine.releases);
        match &self.plan {
            Some(plan) => plan.describe_under(document, "What to run"),
            None => {
                document.text("Pass `--budget` for a plan of what to run in the time there is.")
            }
        }
    }

    fn sheet(&self) -> Sheet<'_> {
        self.refine.sheet()
    }
}
