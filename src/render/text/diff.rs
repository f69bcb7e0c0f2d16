//! The result of `diff`, for a reader.

use super::edits::describe_edits;
use super::input_columns::{InputColumns, UsualInputs};
use super::releases::describe_releases;
use super::suite::describe_notices;
use crate::analysis::reuse::TestClass;
use crate::diagnostic::{counted, some_of};
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{DiffReport, DiffVerdict, DomainChange, ResultDifference};

impl DiffReport {
    /// The verdict and the edits. `has_tests` adds a column for the tests that show each edit.
    pub(crate) fn describe_edits(&self, document: &mut Document, has_tests: bool) {
        let pair = format!("{} and {}", self.from, self.to);
        let count = match self.edits.len() {
            0 => String::new(),
            count => format!(" They differ by {}.", counted(count, "edit")),
        };
        let shared = self.domain.as_ref().map_or("every input".into(), DomainChange::shared);
        let within = self.domain.as_ref().map_or(String::new(), |_| format!(" for {shared},"));
        let verdict = match (self.verdict, &self.both_fault) {
            (DiffVerdict::Same, _) if !self.has_code => format!("{pair} have no code to compare."),
            (DiffVerdict::Same, _) if !self.assuming.is_empty() => {
                format!(
                    "{pair} give the same result{within} wherever they have one, assuming what follows."
                )
            }
            (DiffVerdict::Same, None) => {
                format!("{pair} give the same result for {shared}. This is proved.")
            }
            (DiffVerdict::Same, Some(inputs)) => format!(
                "{pair} give the same result{within} wherever they have one. This is proved. Both fault on \
                 other inputs, such as {inputs}, and `pdt check` says why."
            ),
            (DiffVerdict::Different, _) => format!("{pair} give different results."),
            (DiffVerdict::Undecided, _) if !self.same_within.is_empty() => format!(
                "It is undecided whether {pair} give the same results. They do if what follows is so."
            ),
            (DiffVerdict::Undecided, _) => {
                format!("It is undecided whether {pair} give the same results.")
            }
        };
        document.text(verdict + &count);
        if self.verdict == DiffVerdict::Different && !self.assuming.is_empty() {
            document.text("Where an edit is said to have no effect, this is assumed:");
        }
        document.list(self.assuming.iter().chain(&self.same_within).cloned());
        describe_edits(document, &self.edits, has_tests);
    }

    pub(crate) fn describe_differences(&self, document: &mut Document) {
        let (from, to) = (&self.from, &self.to);
        if !self.differences.is_empty() {
            let count = self.differences.len();
            document.text(if document.is_whole {
                format!("The results differ as in {}.", counted(count, "example"))
            } else {
                "Here are examples of the results that differ.".into()
            });
        }
        let shown = || self.differences.iter().map(|it| it.relevant.as_ref().unwrap_or(&it.inputs));
        let (columns, usual) = (InputColumns::of(shown()), UsualInputs::of(shown()));
        usual
            .introduce_witnesses(document, self.differences.iter().any(|it| it.relevant.is_some()));
        let mut table = columns.table(&[], &[from, to]);
        for (inputs, ResultDifference { from, to, .. }) in shown().zip(&self.differences) {
            let results = [from.beside(to), to.beside(from)].map(Cell::from);
            table.row(columns.cells_beside(&usual, inputs).into_iter().chain(results));
        }
        document.table(table);
    }
}

impl Report for DiffReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!("From {} to {}", self.from, self.to));
        crate::report::Failing::among(&self.notices).describe(document);
        self.describe_edits(document, self.tests.is_some());
        self.domain.iter().for_each(|it| it.describe(document, self.tests.is_some()));
        self.describe_differences(document);
        describe_releases(document, &self.releases);
        document.note_if_incomplete(self.undecided_because.is_empty(), &self.undecided_because);
        let Some(tests) = &self.tests else { return };
        document.heading("Existing tests");
        let mut table = Table::new(["Class", "Count", "Meaning", "Tests"]);
        for (class, meaning) in [
            (TestClass::Obsolete, "outside the domain"),
            (TestClass::Revealing, "the result changes"),
            (TestClass::Traversing, "same result through changed code"),
            (TestClass::Unaffected, "runs no changed code"),
        ] {
            let ids: Vec<&str> = tests
                .iter()
                .filter(|test| test.class == class)
                .map(|test| test.id.as_str())
                .collect();
            table.row([
                class.word().into(),
                Cell::number(ids.len()),
                meaning.into(),
                some_of(ids.into_iter(), 30).into(),
            ]);
        }
        document.table(table);
        describe_notices(document, &self.notices);
    }

    /// The tests' classes if a suite was given, else the differences.
    fn sheet(&self) -> Sheet<'_> {
        if let Some(tests) = &self.tests {
            let mut sheet = Table::new(["id", "class"]);
            tests
                .iter()
                .for_each(|test| sheet.row([test.id.as_str(), test.class.word()].map(Cell::from)));
            return Sheet::Table(sheet);
        }
        let inputs = self
            .differences
            .iter()
            .take(1)
            .flat_map(|difference| difference.inputs.iter().map(|(name, _)| name));
        let mut sheet = Table::new(inputs.chain(["old_result", "new_result"]));
        for ResultDifference { inputs, from, to, .. } in &self.differences {
            let results = [from, to].map(|result| {
                result
                    .value
                    .as_ref()
                    .filter(|_| result.outputs.is_empty())
                    .map_or(result.to_string().into(), |value| value.cell())
            });
            sheet.row(inputs.iter().map(|(_, value)| value.cell()).chain(results));
        }
        Sheet::Table(sheet)
    }
}
