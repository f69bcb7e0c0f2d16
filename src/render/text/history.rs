//! The result of `history`, for a reader.

use std::cmp::Reverse;

use crate::diagnostic::counted;
use crate::plan::{Form, Reading};
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{Amount, HistoryReport, TestHistory};

/// How many tests or files a reader is shown.
const SHOWN: usize = 20;

impl HistoryReport {
    fn summary(&self) -> String {
        let span = match &self.versions[..] {
            [first, .., last] => format!(", from {first} to {last}"),
            _ => String::new(),
        };
        format!(
            "{} in {}{span}: {} and {}, counting a test once in a version.",
            counted(self.tests.len(), "test"),
            counted(self.versions.len(), "version"),
            counted(self.runs, "run"),
            counted(self.failures, "failure"),
        )
    }

    fn remarks(&self) -> impl Iterator<Item = String> {
        let remark = |what: &str, applies: fn(&TestHistory) -> bool| {
            let count = self.tests.iter().filter(|test| applies(test)).count();
            (count > 0).then(|| format!("{what}: {}.", counted(count, "test")))
        };
        let remarks = [
            remark("Flaky, having passed and failed in one version", |test| test.flaky > 0),
            remark("Never ran", |test| test.runs == 0),
            remark("No cost on record", |test| test.cost.is_none()),
        ];
        remarks.into_iter().flatten()
    }
}

fn how_read(reading: &Reading) -> String {
    let form = match reading.form {
        Form::Matrix => "a matrix",
        Form::Log => "a log",
        Form::Junit => "JUnit XML, one version",
    };
    let columns = reading.columns.iter().map(|(role, name)| format!(", {role} in `{name}`"));
    let unit = reading.unit.as_ref().map(|unit| format!("; bare durations are in {unit}"));
    format!("{}: {form}{}.", reading.file, columns.chain(unit).collect::<String>())
}

fn row(test: &TestHistory, show: fn(&Amount) -> String) -> impl Iterator<Item = Cell> {
    let cost = Cell::number(test.cost.as_ref().map(show).unwrap_or_default());
    let counts = [test.runs, test.failures, test.flaky].map(Cell::number);
    let last_ran = test.last_ran.as_deref().unwrap_or_default().into();
    [test.id.as_str().into(), cost].into_iter().chain(counts).chain([last_ran])
}

impl Report for HistoryReport {
    fn describe(&self, document: &mut Document) {
        document.heading("History");
        document.text(self.summary());
        let more = self.files.len().saturating_sub(SHOWN);
        let more = (more > 0).then(|| format!("And {}.", counted(more, "more file")));
        document
            .list(self.files.iter().take(SHOWN).map(how_read).chain(more).chain(self.remarks()));
        let mut tests: Vec<&TestHistory> = self.tests.iter().collect();
        tests.sort_by_key(|test| Reverse(test.failures));
        let cost = format!("Cost ({})", self.unit);
        let mut table = Table::new(["Test", &cost, "Runs", "Failures", "Flaky", "Last ran"]);
        tests.iter().take(SHOWN).for_each(|test| table.row(row(test, Amount::short)));
        document.table(table);
        if tests.len() > SHOWN {
            document.text(format!("And {} more; `--format csv` lists all.", tests.len() - SHOWN));
        }
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new(["id", "cost", "runs", "failures", "flaky", "last_ran"]);
        self.tests.iter().for_each(|test| sheet.row(row(test, Amount::to_string)));
        Sheet::Table(sheet)
    }
}
