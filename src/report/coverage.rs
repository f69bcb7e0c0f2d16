//! What a suite covers and misses.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Cell, Document, Report, Table};
use super::suite::describe_notices;
use super::{CriterionUsed, Failing, GoalStatus, Goals, Notice, NoticeKind, Place, some_of};
use crate::diagnostic::counted;

/// What a suite covers and misses.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CoverageReport {
    /// The version.
    pub(crate) version: String,
    /// The criterion.
    #[serde(flatten)]
    pub(crate) standard: CriterionUsed,
    /// How many tests the suite has.
    pub(crate) test_count: usize,
    /// Each goal.
    pub goals: Goals,
    /// The version's subdomains, unless they are too many to list in passing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomains: Option<SubdomainCoverage>,
    /// Tests that can all be dropped without losing a goal.
    pub redundant: Vec<String>,
    /// Tests that cover nothing, or expect something else than the spec gives.
    pub notices: Vec<Notice>,
    /// The tests that expect something else than the spec gives.
    pub failing: Failing,
    /// False if a goal is undecided, or a test passes a loop's bound.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// How many subdomains a suite reaches.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct SubdomainCoverage {
    /// How many there are.
    pub total: usize,
    /// How many hold a test.
    pub covered: usize,
}

impl Report for CoverageReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!(
            "Coverage of {} by {}",
            self.version,
            counted(self.test_count, "test")
        ));
        self.failing.describe(document);
        let subdomains = self.subdomains.as_ref().map(|them| {
            format!(" It reaches {} of {}.", them.covered, counted(them.total, "subdomain"))
        });
        document.text(self.goals.summary(&self.standard) + &subdomains.unwrap_or_default());
        document.note_if_incomplete(self.complete, &self.undecided_because);
        if !self.redundant.is_empty() {
            let names = some_of(self.redundant.iter().map(String::as_str), 20);
            document.text(format!(
                "The same goals are met without {}: {names}.",
                counted(self.redundant.len(), "redundant test")
            ));
        }
        describe_notices(document, &self.notices);
        self.goals.describe(
            document,
            &[
                GoalStatus::Missed,
                GoalStatus::Undecided,
                GoalStatus::Infeasible,
                GoalStatus::Covered,
            ],
        );
    }

    fn csv(&self) -> String {
        let mut sheet =
            Table::new(["id", "file", "line", "origin", "goal", "status", "tests", "detail"]);
        for notice in self.notices.iter().filter(|notice| notice.kind == NoticeKind::Mismatch) {
            let row =
                ["", "", "", "", "the test passes", notice.word(), &notice.id, &notice.detail];
            sheet.row(row.map(Cell::from));
        }
        for goal in &self.goals.list {
            let Place { file, line, origin, .. } = &goal.place;
            let detail = if goal.status == GoalStatus::Covered {
                String::new()
            } else {
                goal.evidence().replace('\n', " ")
            };
            let rest = [
                origin.clone().unwrap_or_default(),
                goal.text.clone(),
                goal.status.word().into(),
                goal.tests.join("|"),
                detail,
            ];
            sheet.row(
                [(&goal.id).into(), file.into(), Cell::number(line)]
                    .into_iter()
                    .chain(rest.map(Cell::from)),
            );
        }
        sheet.to_csv()
    }
}
