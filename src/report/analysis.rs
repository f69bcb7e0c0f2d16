//! The whole job's story: what changed, what can be reused, what to add and what to run.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Document, Report};
use super::{DiffReport, PlanReport, RefineReport, ReuseReport};
use crate::diagnostic::counted;

const MAX_PARTS: usize = 12;
const MAX_AT_RISK: usize = 20;

/// The whole job, from an old version to a new one.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct AnalysisReport {
    /// The spec's title, or else its file.
    pub spec: String,
    /// What changed.
    pub diff: DiffReport,
    /// What can be reused. With `--minimal` it has no pairs.
    pub reuse: ReuseReport,
    /// What to add.
    pub refine: RefineReport,
    /// What to run, if a budget was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanReport>,
}

impl AnalysisReport {
    fn describe_change(&self, document: &mut Document) {
        let Self { diff, reuse, refine, .. } = self;
        document.heading("What changed");
        diff.describe_edits(document, refine.suite.tests.len() > refine.impact.added);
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
        document.heading(format!("{}{subject} ({})", self.spec, reuse.standard.name()));
        refine.suite.failing.describe(document);
        document.text(refine.impact.summary());
        document.note_if_incomplete(refine.suite.complete, &refine.suite.undecided_because);
        if from != to {
            self.describe_change(document);
        }
        document.heading("What to add");
        refine.describe_additions(document);
        refine.suite.describe_doubts(document);
        match &self.plan {
            Some(plan) => plan.describe_under(document, "What to run"),
            None => {
                document.text("Pass `--budget` for a plan of what to run in the time there is.")
            }
        }
    }

    fn csv(&self) -> String {
        self.refine.csv()
    }
}
