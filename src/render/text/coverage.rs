//! The result of `coverage`, for a reader.

use super::combinations::coverage_summary;
use super::suite::describe_notices;
use crate::diagnostic::{counted, some_of};
use crate::render::document::{Cell, Document, Report, Table};
use crate::report::{CoverageReport, GoalStatus, NamedChoice, NoticeKind, Place};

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
        let summary = coverage_summary(&self.goals, self.combinations.as_ref(), &self.metric);
        document.text(summary + &subdomains.unwrap_or_default());
        if !self.unreached_choices.is_empty() {
            let names: Vec<String> = self
                .unreached_choices
                .iter()
                .map(|it| format!("`{}: {}`", it.category, it.choice))
                .collect();
            document.text(format!(
                "No test takes {}: {}.",
                counted(names.len(), "choice"),
                names.join(", ")
            ));
        }
        document.note_if_incomplete(self.complete, &self.undecided_because);
        if !self.redundant.is_empty() {
            let names = some_of(self.redundant.iter().map(String::as_str), 20);
            document.text(format!(
                "The same goals are met without {}: {names}.",
                counted(self.redundant.len(), "redundant test")
            ));
        }
        describe_notices(document, &self.notices);
        self.combinations.iter().for_each(|it| it.describe(document));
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
        for one in self.combinations.iter().flat_map(|it| &it.list) {
            let row = [
                "",
                "",
                "",
                "",
                &one.text(),
                one.status.word(),
                "",
                one.reason.as_deref().unwrap_or_default(),
            ];
            sheet.row(row.map(Cell::from));
        }
        for NamedChoice { category, choice } in &self.unreached_choices {
            sheet.row(
                [
                    "",
                    "",
                    "",
                    "",
                    &format!("a test takes {category}: {choice}"),
                    "unreached",
                    "",
                    "",
                ]
                .map(Cell::from),
            );
        }
        sheet.to_csv()
    }
}
