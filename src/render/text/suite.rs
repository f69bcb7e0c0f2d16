//! A suite and the notices about its tests, for a reader.

use itertools::Itertools;

use super::combinations::coverage_summary;
use super::input_columns::{InputColumns, UsualInputs};
use crate::analysis::suite::FOR_GOALS;
use crate::diagnostic::counted;
use crate::render::document::{Cell, CellKind, Document, Report, Sheet, Table};
use crate::report::{Notice, NoticeKind, RunResult, SuiteReport, TestCase};

const MAX_NOTICES: usize = 20;

impl Notice {
    pub(crate) fn word(&self) -> &'static str {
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

pub(crate) fn describe_notices(document: &mut Document, notices: &[Notice]) {
    if notices.is_empty() {
        return;
    }
    document.heading("Tests to look at");
    if document.is_whole {
        document.text(format!(
            "{} about {}.",
            counted(notices.len(), "finding"),
            counted(notices.iter().map(|it| &it.id).unique().count(), "test")
        ));
    }
    let (mut table, most) = (Table::new(["Test", "Finding", "Detail"]), document.most(MAX_NOTICES));
    // Filled-in values come last, so that the limit does not hide real problems.
    let (filled, wrong): (Vec<&Notice>, Vec<&Notice>) =
        notices.iter().partition(|notice| notice.kind == NoticeKind::Filled);
    for notice in wrong.into_iter().chain(filled).take(most) {
        let word = notice.word();
        let kind =
            if notice.kind == NoticeKind::Filled { CellKind::Text } else { CellKind::Doubtful };
        table.row([Cell::test(&notice.id), Cell::new(word, kind), (&notice.detail).into()]);
    }
    document.table(table);
    document.note_if_cut(notices.len(), most);
}

impl SuiteReport {
    pub(crate) fn added(&self) -> impl Iterator<Item = &TestCase> + Clone {
        self.tests.iter().filter(|test| test.added)
    }

    pub(crate) fn describe_added(&self, document: &mut Document, most: usize) {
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

    pub(crate) fn describe_doubts(&self, document: &mut Document) {
        describe_notices(document, &self.notices);
        self.goals.describe_uncovered(document, self.evidence.justifications.is_some());
        self.combinations.iter().for_each(|it| it.describe(document));
        self.evidence.describe(document);
    }

    pub(crate) fn describe_alarms(&self, document: &mut Document) {
        self.failing.describe(document);
        self.evidence.describe_alarm(document);
    }

    pub(crate) fn summary(&self) -> String {
        let minimum = if self.minimum { " No smaller suite does." } else { "" };
        coverage_summary(&self.goals, self.combinations.as_ref(), &self.metric)
            + minimum
            + &self.evidence.summary()
    }
}

impl Report for SuiteReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!("{} for {}", counted(self.tests.len(), "test"), self.version));
        self.describe_alarms(document);
        let added = self.added().count();
        let mut text = self.summary();
        if added < self.tests.len() {
            text = format!("Kept {} and added {added}. {text}", self.tests.len() - added);
        }
        document.text(text);
        self.describe_added(document, usize::MAX);
        self.describe_doubts(document);
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn sheet(&self) -> Sheet<'_> {
        Sheet::Suite(&self.file)
    }
}
