//! The result of `compare`, for a reader. It is kept short enough for a comment on a pull request.

use super::import::refusals;
use crate::diagnostic::{counted, shortened, some_of};
use crate::render::document::{Cell, CellKind, Document, Report, Sheet, Table};
use crate::report::{ChangeCause, ChangedFunction, CompareReport, DiffVerdict, SuiteImpact};

const MAX_ROWS: usize = 40;
const MAX_NAMES: usize = 30;
/// In characters.
const MAX_CELL: usize = 360;

fn for_cell(text: String) -> String {
    shortened(text, MAX_CELL)
}

fn names(all: &[String], most: usize) -> String {
    some_of(all.iter().map(String::as_str), most)
}

impl SuiteImpact {
    fn summary(&self) -> String {
        let counts = self.impact.iter().flat_map(|it| {
            [
                (it.kept, "kept"),
                (it.changed, "to update"),
                (it.wrong, "wrong"),
                (it.obsolete, "obsolete"),
                (it.added, "to add"),
            ]
        });
        let counts: Vec<String> =
            counts.filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")).collect();
        let changed = (self.file.is_some() && !self.changed.is_empty())
            .then(|| format!("update {}", names(&self.changed, 4)));
        let parts = [Some(counts.join(", ")), changed, self.doubt.clone()];
        Vec::from_iter(parts.into_iter().flatten().filter(|it| !it.is_empty())).join("\n")
    }
}

impl ChangedFunction {
    fn word(&self) -> (&'static str, CellKind) {
        match self.verdict {
            DiffVerdict::Same => ("same", CellKind::Good),
            DiffVerdict::Different => ("differs", CellKind::Bad),
            DiffVerdict::Undecided => ("undecided", CellKind::Doubtful),
        }
    }

    fn how(&self) -> String {
        match self.cause {
            ChangeCause::Direct => "directly".into(),
            ChangeCause::Header => "through a macro or a type".into(),
            ChangeCause::Callee => format!("through {}", names(&self.through, 2)),
        }
    }

    fn evidence(&self) -> String {
        match (&self.difference, self.verdict) {
            (Some(difference), _) => {
                let (inputs, old, new) = (
                    difference.relevant.as_ref().unwrap_or(&difference.inputs),
                    &difference.from,
                    &difference.to,
                );
                let inputs =
                    if inputs.is_empty() { "the defaults".into() } else { inputs.to_string() };
                [inputs, format!("was: {}", old.beside(new)), format!("now: {}", new.beside(old))]
                    .map(for_cell)
                    .join("\n")
            }
            (_, DiffVerdict::Same) if self.assuming.is_empty() => "proved".into(),
            (_, DiffVerdict::Same) => {
                format!("assuming that {}", self.assuming.join("; and that "))
            }
            _ if self.same_within.is_empty() => for_cell(self.undecided_because.join(" ")),
            _ => for_cell(format!("the same if {}", self.same_within.join("; and if "))),
        }
    }
}

impl Report for CompareReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!("From {} to {}", self.from, self.to));
        let count = |verdict| self.changed.iter().filter(|it| it.verdict == verdict).count();
        let total = counted(self.unchanged + self.changed.len(), "function");
        document.text(match self.changed.len() {
            0 => format!("None of the {total} that both have has changed."),
            changed => format!(
                "{changed} of {total} changed: {} with other results, {} undecided, and {} the same.",
                count(DiffVerdict::Different),
                count(DiffVerdict::Undecided),
                count(DiffVerdict::Same),
            ),
        });
        let lists = [("Added", &self.added), ("Removed", &self.removed)]
            .into_iter()
            .filter(|it| !it.1.is_empty());
        document.list(lists.map(|(word, all)| format!("{word}: {}", names(all, MAX_NAMES))));
        let mut table = Table::new(["Function", "Changed", "Verdict", "Evidence", "Suite"]);
        for it in self.changed.iter().take(MAX_ROWS) {
            let ((word, kind), suite) =
                (it.word(), it.suite.as_ref().map(SuiteImpact::summary).unwrap_or_default());
            let name = format!("{}\n{}", it.function, it.place);
            table.row([
                name.into(),
                it.how().into(),
                Cell::new(word, kind),
                it.evidence().into(),
                for_cell(suite).into(),
            ]);
        }
        document.table(table);
        if let hidden @ 1.. = self.changed.len().saturating_sub(MAX_ROWS) {
            document.text(format!("And {hidden} more; `--format json` lists all."));
        }
        if self.changed.iter().filter_map(|it| it.suite.as_ref()).any(|suite| suite.file.is_none())
        {
            document.text("Where `--suites` has none for a function, its suite is generated for the old version.");
        }
        if !self.unread.is_empty() {
            document.heading("Not read");
            document.text(format!(
                "Nothing is known of the functions of {}.",
                counted(self.unread.len(), "file")
            ));
            document.table(refusals(&self.unread[..self.unread.len().min(10)]));
        }
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet =
            Table::new(["function", "place", "changed", "verdict", "evidence", "suite"]);
        for it in &self.changed {
            let suite = it.suite.as_ref().map(SuiteImpact::summary).unwrap_or_default();
            sheet.row(
                [&it.function, &it.place, &it.how(), it.word().0, &it.evidence(), &suite]
                    .map(Cell::from),
            );
        }
        for (verdict, all) in [("added", &self.added), ("removed", &self.removed)] {
            all.iter().for_each(|name| sheet.row([name, "", "", verdict, "", ""].map(Cell::from)));
        }
        self.unread.iter().for_each(|it| {
            sheet.row(["", &it.place, "", "unread", &it.reason, ""].map(Cell::from))
        });
        Sheet::Table(sheet)
    }
}
