//! Suites that pdt wrote or extended.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Cell, CellKind, Document, Report, Table};
use super::input_columns::{InputColumns, UsualInputs};
use super::{CriterionUsed, Failing, GoalStatus, Goals, RunResult, Values};
use crate::diagnostic::counted;
use crate::formats::table::Table as SuiteTable;
use crate::suite::FOR_GOALS;

const MAX_NOTICES: usize = 20;

/// One test of a suite.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestCase {
    /// Its id.
    pub id: String,
    /// Its inputs.
    pub inputs: Values,
    /// What the suite's file says of a test that came from it; for any other, what the spec gives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<RunResult>,
    /// Whether this command added it.
    pub added: bool,
    /// Why it was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) purpose: Option<String>,
    /// The subdomains that it lies in, where subdomains were listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) subdomains: Vec<String>,
    /// The first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomain: Option<String>,
}

/// Something to know about one of the user's tests. The test is kept in any case.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Notice {
    /// The test.
    pub id: String,
    /// What is the matter.
    pub kind: NoticeKind,
    /// The particulars.
    pub detail: String,
    /// For a mismatch, whether the test was right for the old version.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
}

impl Notice {
    pub(crate) fn new(id: &str, kind: NoticeKind, detail: String) -> Self {
        Self { id: id.to_owned(), kind, detail, outdated: false }
    }

    pub(super) fn word(&self) -> &'static str {
        match self.kind {
            NoticeKind::Invalid => "invalid",
            NoticeKind::Partial => "partial",
            NoticeKind::Faulting => "faulting",
            NoticeKind::Mismatch if self.outdated => "outdated",
            NoticeKind::Mismatch => "wrong",
            NoticeKind::Filled => "filled",
            NoticeKind::Updated => "updated",
        }
    }
}

/// What is the matter with a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NoticeKind {
    /// It lies outside the domain, and covers nothing.
    Invalid,
    /// It lacks some inputs, and covers nothing.
    Partial,
    /// It faults, and covers nothing.
    Faulting,
    /// It expects something else than the spec gives.
    Mismatch,
    /// It lacked some inputs, and they were filled in.
    Filled,
    /// It was outdated, and now expects the new version's result.
    Updated,
}

pub(super) fn describe_notices(document: &mut Document, notices: &[Notice]) {
    if notices.is_empty() {
        return;
    }
    document.heading("Tests to look at");
    let mut table = Table::new(["Test", "Finding", "Detail"]);
    // Filled-in values come last, lest they crowd out what is wrong.
    let (filled, wrong): (Vec<&Notice>, Vec<&Notice>) =
        notices.iter().partition(|notice| notice.kind == NoticeKind::Filled);
    for notice in wrong.into_iter().chain(filled).take(MAX_NOTICES) {
        let word = notice.word();
        let kind =
            if notice.kind == NoticeKind::Filled { CellKind::Text } else { CellKind::Doubtful };
        table.row([(&notice.id).into(), Cell::new(word, kind), (&notice.detail).into()]);
    }
    document.table(table);
    if notices.len() > MAX_NOTICES {
        document
            .text(format!("And {} more; `--format json` lists all.", notices.len() - MAX_NOTICES));
    }
}

/// A suite, with the tests that were added to it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SuiteReport {
    /// The version that it is for.
    pub(crate) version: String,
    /// The criterion.
    #[serde(flatten)]
    pub(crate) standard: CriterionUsed,
    /// The tests that were there, then those added.
    pub tests: Vec<TestCase>,
    /// What the whole suite covers.
    pub goals: Goals,
    /// Whether it is proved that no smaller suite meets the same goals.
    pub minimum: bool,
    /// The user's tests that need a look, or were filled in.
    pub notices: Vec<Notice>,
    /// The tests that expect something else than the spec gives.
    pub failing: Failing,
    /// False if the solver gave up on something, so that tests may be missing.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
    #[serde(skip)]
    pub(crate) file: SuiteTable,
}

impl SuiteReport {
    /// The suite as a CSV file, with every column of the one that was given.
    pub fn to_csv(&self) -> String {
        self.file.to_csv()
    }

    pub(super) fn added(&self) -> impl Iterator<Item = &TestCase> + Clone {
        self.tests.iter().filter(|test| test.added)
    }

    pub(super) fn describe_added(&self, document: &mut Document, most: usize) {
        let columns = InputColumns::of(self.added().map(|test| &test.inputs));
        let has_results = self.added().any(|test| {
            test.expected.as_ref().is_some_and(|result| *result != RunResult::default())
        });
        let has_purposes = self.added().any(|test| test.purpose.as_deref() != Some(FOR_GOALS));
        let after: Vec<&str> = [("Expected", has_results), ("Why", has_purposes)]
            .iter()
            .filter(|(_, has)| *has)
            .map(|(name, _)| *name)
            .collect();
        let usual = UsualInputs::of(self.added().map(|test| &test.inputs));
        usual.introduce(document);
        let mut table = columns.table(&["Test"], &after);
        for test in self.added().take(most) {
            let expected = has_results
                .then(|| test.expected.as_ref().map(RunResult::to_string).unwrap_or_default());
            let after = expected
                .into_iter()
                .chain(test.purpose.clone().filter(|_| has_purposes))
                .map(Cell::from);
            table.row(
                [Cell::from(&test.id)]
                    .into_iter()
                    .chain(columns.cells_beside(&usual, &test.inputs))
                    .chain(after),
            );
        }
        document.table(table);
        if let hidden @ 1.. = self.added().skip(most).count() {
            document.text(format!("And {hidden} more; `-o suite.csv` writes them all."));
        }
        if has_results {
            document.text(
                "The expected results are computed from the spec. Check them against the \
                requirements.",
            );
        }
    }

    pub(super) fn describe_doubts(&self, document: &mut Document) {
        describe_notices(document, &self.notices);
        self.goals.describe(
            document,
            &[GoalStatus::Missed, GoalStatus::Undecided, GoalStatus::Infeasible],
        );
    }
}

impl Report for SuiteReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!("{} for {}", counted(self.tests.len(), "test"), self.version));
        self.failing.describe(document);
        let added = self.added().count();
        let mut text = self.goals.summary(&self.standard);
        if added < self.tests.len() {
            text = format!("Kept {} and added {added}. {text}", self.tests.len() - added);
        }
        document.text(text + if self.minimum { " No smaller suite does." } else { "" });
        self.describe_added(document, usize::MAX);
        self.describe_doubts(document);
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn csv(&self) -> String {
        self.to_csv()
    }
}
