//! Justifications and the trace of requirements, and the lines on them that lead a summary.

use itertools::Itertools;

use crate::diagnostic::{counted, some_of};
use crate::render::document::{Cell, CellKind, Document, Table};
use crate::report::{Evidence, Justification, JustificationStatus, Requirements, Traced};

const MAX_NAMED: usize = 8;

impl Evidence {
    pub(crate) fn alarm(&self) -> Option<String> {
        let ids = self.stale().map(|it| format!("`{}`", it.id)).collect_vec();
        let (names, verb) = (
            some_of(ids.iter().map(String::as_str), MAX_NAMED),
            if ids.len() == 1 { "is" } else { "are" },
        );
        (!ids.is_empty()).then(|| {
            format!(
                "{} {verb} stale, and must be reviewed again: {names}.",
                counted(ids.len(), "justification")
            )
        })
    }

    pub(crate) fn describe_alarm(&self, document: &mut Document) {
        self.alarm().into_iter().for_each(|alarm| document.text(alarm));
    }

    /// Sentences to follow those on coverage, each after a space.
    pub(crate) fn summary(&self) -> String {
        let mutants = self.mutants.iter().map(|it| it.summary());
        mutants
            .chain(self.requirements.iter().map(Requirements::summary))
            .map(|it| format!(" {it}"))
            .join("")
    }

    pub(crate) fn describe(&self, document: &mut Document) {
        self.mutants.iter().for_each(|it| it.describe(document, self.justifications.is_some()));
        self.justifications.iter().for_each(|it| describe_justifications(document, it));
        self.requirements.iter().for_each(|it| it.describe(document));
    }
}

impl JustificationStatus {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Unneeded => "unneeded",
            Self::Unchecked => "unchecked",
            Self::Stale => "stale",
        }
    }
}

pub(crate) fn justifications_summary(all: &[Justification]) -> String {
    use JustificationStatus::{Applied, Stale, Unchecked, Unneeded};
    let counts = [Applied, Unneeded, Unchecked, Stale].into_iter().filter_map(|status| {
        let count = all.iter().filter(|it| it.status == status).count();
        (count > 0 || status != Unchecked).then(|| format!("{count} {}", status.word()))
    });
    let counts = counts.collect_vec();
    format!("{}: {}.", counted(all.len(), "justification"), counts.join(", "))
}

pub(crate) fn describe_justifications(document: &mut Document, all: &[Justification]) {
    document.heading("Justifications");
    document.text(justifications_summary(all));
    let mut table = Table::new(["Id", "Line", "Status", "Reason"]);
    for Justification { id, reason, details, status, finding, place } in all {
        let kind =
            if *status == JustificationStatus::Stale { CellKind::Bad } else { CellKind::Text };
        let reason = details
            .iter()
            .fold(reason.clone(), |text, (name, value)| format!("{text}\n{name}: {value}"));
        let line = place.as_ref().map_or("".into(), |it| it.cell());
        table.row([
            id.into(),
            line,
            Cell::new(format!("{}; {finding}", status.word()), kind),
            reason.into(),
        ]);
    }
    document.table(table);
}

/// Such as `2 of 5; 3 infeasible or justified`.
fn goal_count(code: &[Traced]) -> String {
    let sum = |count: fn(&Traced) -> usize| code.iter().map(count).sum::<usize>();
    let (covered, total) = (sum(|it| it.covered), sum(|it| it.goals.len().max(1)));
    match total - covered - sum(|it| it.open) {
        _ if total == 0 => String::new(),
        0 => format!("{covered} of {total}"),
        excused => format!("{covered} of {total}; {excused} infeasible or justified"),
    }
}

impl Requirements {
    pub(crate) fn summary(&self) -> String {
        let all = counted(self.list.len(), "requirement");
        let open = self
            .list
            .iter()
            .filter(|it| !it.gaps.is_empty())
            .map(|it| it.id.as_str())
            .collect_vec();
        match open.len() {
            0 => format!("There is no gap in the trace of {all}."),
            count => format!(
                "The trace has gaps for {count} of {all}: {}.",
                some_of(open.into_iter(), MAX_NAMED)
            ),
        }
    }

    pub(crate) fn describe(&self, document: &mut Document) {
        document.heading("Requirements");
        if document.is_whole {
            document.text(self.summary());
        }
        let most = document.most(MAX_NAMED);
        let mut table = Table::new(["Requirement", "Goals covered", "Tagged tests", "Gaps"]);
        for requirement in &self.list {
            let name = requirement
                .text
                .iter()
                .fold(requirement.id.clone(), |id, text| format!("{id}\n{text}"));
            let gaps = match &requirement.gaps[..] {
                [] => Cell::new("none", CellKind::Good),
                gaps => Cell::new(gaps.join("\n"), CellKind::Bad),
            };
            table.row([
                name.into(),
                goal_count(&requirement.code).into(),
                Cell::tests(&requirement.tests, most),
                gaps,
            ]);
        }
        document.table(table);
        let mut table =
            Table::new(["Requirement", "Line", "Decision or choice", "Goals covered", "By"]);
        for (requirement, traced) in
            self.list.iter().flat_map(|it| it.code.iter().map(move |traced| (it, traced)))
        {
            let (line, text) = traced.place.beside(&format!("`{}`", traced.text));
            let count = goal_count(std::slice::from_ref(traced));
            let kind = if traced.open > 0 { CellKind::Bad } else { CellKind::Text };
            table.row([
                (&requirement.id).into(),
                line,
                text.into(),
                Cell::new(count, kind),
                Cell::tests(&traced.tests, most),
            ]);
        }
        if !table.rows.is_empty() {
            document.text(format!(
                "The tags make {} from a requirement to a decision or a choice.",
                counted(table.rows.len(), "link")
            ));
        }
        document.table(table);
        let lines = self.untagged_decisions.iter().map(|it| it.cell().text).dedup().collect_vec();
        let untagged = [
            (self.untagged_decisions.len(), "decision", ", at line ", &lines),
            (self.untagged_tests.len(), "test", ": ", &self.untagged_tests),
        ];
        for (count, noun, lead, names) in untagged.into_iter().filter(|it| it.0 > 0) {
            document.text(format!(
                "No requirement is named for {}{lead}{}.",
                counted(count, noun),
                some_of(names.iter().map(String::as_str), most)
            ));
        }
    }
}
