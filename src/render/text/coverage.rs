//! The result of `coverage`, for a reader.

use super::combinations::coverage_summary;
use super::input_columns::UsualInputs;
use super::suite::describe_notices;
use crate::diagnostic::{counted, some_of};
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{CoverageReport, GoalStatus, MutantStatus, NamedChoice, NoticeKind, Place};

impl Report for CoverageReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!(
            "Coverage of {} by {}",
            self.version,
            counted(self.test_count, "test")
        ));
        self.failing.describe(document);
        self.evidence.describe_alarm(document);
        let subdomains = self.subdomains.as_ref().map(|them| {
            format!(" It reaches {} of {}.", them.covered, counted(them.total, "subdomain"))
        });
        let summary = coverage_summary(&self.goals, self.combinations.as_ref(), &self.metric);
        document.text(summary + &subdomains.unwrap_or_default() + &self.evidence.summary());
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
        self.goals.describe_uncovered(document, self.evidence.justifications.is_some());
        self.evidence.describe(document);
        self.goals.describe(document, &[GoalStatus::Covered], false);
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new([
            "id",
            "file",
            "line",
            "origin",
            "goal",
            "status",
            "tests",
            "detail",
            "justification_id",
        ]);
        let mut row = |id: &str, place: Option<&Place>, rest: [&str; 5]| {
            let place = place.map_or_else(
                || ["", "", ""].map(Cell::from),
                |it| {
                    [
                        (&it.file).into(),
                        Cell::number(it.line),
                        it.origin.as_deref().unwrap_or_default().into(),
                    ]
                },
            );
            sheet.row(
                [id.into()]
                    .into_iter()
                    .chain(place)
                    .chain(rest.map(|text| text.replace('\n', " ").into())),
            );
        };
        for notice in self.notices.iter().filter(|notice| notice.kind == NoticeKind::Mismatch) {
            row("", None, ["the test passes", notice.word(), &notice.id, &notice.detail, ""]);
        }
        for stale in self.evidence.stale() {
            row(
                &stale.id,
                stale.place.as_ref(),
                ["the justification holds", stale.status.word(), "", &stale.finding, ""],
            );
        }
        for goal in &self.goals.list {
            let detail =
                if goal.status == GoalStatus::Covered { String::new() } else { goal.evidence() };
            let excuse = goal.justification_id.as_deref().unwrap_or_default();
            row(
                &goal.id,
                Some(&goal.place),
                [&goal.text, goal.status.word(), &goal.tests.join("|"), &detail, excuse],
            );
        }
        for mutant in self.evidence.mutants.iter().flat_map(|it| &it.list) {
            let (goal, test) = (
                format!("a test notices {}", mutant.change()),
                mutant.test.as_deref().unwrap_or_default(),
            );
            let excuse = if matches!(mutant.status, MutantStatus::Killed | MutantStatus::Harmless) {
                ""
            } else {
                &mutant.id
            };
            row(
                &mutant.id,
                Some(&mutant.place),
                [
                    &goal,
                    mutant.status.word(),
                    test,
                    &mutant.evidence(&UsualInputs::default()),
                    excuse,
                ],
            );
        }
        for one in self.combinations.iter().flat_map(|it| &it.list) {
            row(
                "",
                None,
                [&one.text(), one.status.word(), "", one.reason.as_deref().unwrap_or_default(), ""],
            );
        }
        for NamedChoice { category, choice } in &self.unreached_choices {
            row("", None, [&format!("a test takes {category}: {choice}"), "unreached", "", "", ""]);
        }
        for requirement in self.evidence.requirements.iter().flat_map(|it| &it.list) {
            let status = if requirement.gaps.is_empty() { "traced" } else { "gap" };
            row(
                &requirement.id,
                None,
                [
                    "the requirement is tested",
                    status,
                    &requirement.tests.join("|"),
                    &requirement.gaps.join("; "),
                    "",
                ],
            );
            for traced in &requirement.code {
                let status = if traced.open > 0 { "gap" } else { "traced" };
                row(
                    &requirement.id,
                    Some(&traced.place),
                    [
                        &format!("`{}` is tested", traced.text),
                        status,
                        &traced.tests.join("|"),
                        &traced.goals.join("|"),
                        "",
                    ],
                );
            }
        }
        Sheet::Table(sheet)
    }
}
