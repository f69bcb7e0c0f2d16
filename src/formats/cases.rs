//! A suite's input and `expected` columns, read by a spec's types, and written back with the tests
//! that were added. A cell that the user wrote is never changed.

use super::suite::{Suite, heading};
use super::table::{Cell, Entry, Source, Table};
use super::values::{error_message, value_in, written, written_end};
use crate::diagnostic::{Result, nearest};
use crate::model::{End, Op, Outcome, Spec, Type, Value};
use crate::suite::{Test, Tests};

/// What a test's `expected` cell says.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Value(Value),
    Error(String),
    /// Text that is no result of the version's type.
    Other(String),
}

pub(crate) struct Cases<'s> {
    spec: &'s Spec,
    pub suite: Suite,
    /// The column of each output's expected value.
    outputs: Vec<Option<usize>>,
}

fn input_names(spec: &Spec) -> Vec<&str> {
    spec.inputs.iter().map(|input| &*input.name).collect()
}

fn output_headings(spec: &Spec) -> impl Iterator<Item = String> {
    spec.outputs.iter().map(|output| format!("expected_{}", output.name))
}

impl<'s> Cases<'s> {
    pub fn read(spec: &'s Spec, source: &Source) -> Result<Self> {
        Self::new(spec, Suite::read(source, &input_names(spec))?)
    }

    pub fn of_table(spec: &'s Spec, table: Table) -> Result<Self> {
        Self::new(spec, Suite::new(table, &input_names(spec))?)
    }

    fn new(spec: &'s Spec, suite: Suite) -> Result<Self> {
        let (header, columns) = (suite.table().header(), suite.columns());
        let outputs = output_headings(spec)
            .map(|name| header.find_among(&name, |column| columns.others.contains(&column)));
        let outputs: Vec<Option<usize>> = outputs.collect::<Result<_>>()?;
        let inputs = input_names(spec).into_iter().map(str::to_owned).zip(&columns.inputs);
        let wanted = inputs
            .chain(output_headings(spec).zip(&outputs))
            .chain([("expected".to_owned(), &columns.expected)]);
        let missing: Vec<String> =
            wanted.filter(|(_, column)| column.is_none()).map(|(name, _)| name).collect();

        let is_spare = |column: &&usize| !outputs.contains(&Some(**column));
        for name in columns.others.iter().filter(is_spare).map(|&column| &header.names()[column]) {
            if let Some(meant) = nearest(name, missing.iter().map(String::as_str)) {
                let error = header.error(format!(
                    "the column `{name}` means nothing to {}, and `{meant}` is missing",
                    spec.file()
                ));
                return Err(error
                    .help(format!("did you mean `{meant}`? If not, add an empty column `{meant}`"))
                    .into());
            }
        }
        if !spec.inputs.is_empty() && columns.inputs.iter().all(Option::is_none) {
            let error = header
                .error(format!("no column is an input of {}", spec.file()))
                .note(header.listing());
            return Err(error
                .help(format!("add a column for each of {}", input_names(spec).join(", ")))
                .into());
        }
        Ok(Self { spec, suite, outputs })
    }

    pub fn all(&self) -> Result<Vec<Test>> {
        (0..self.count())
            .map(|row| Ok(Test { id: self.suite.id(row).to_owned(), ..self.test(row)? }))
            .collect()
    }

    fn cell(&self, row: usize, column: Option<usize>) -> Option<Cell<'_>> {
        Some(self.suite.table().row(row).cell(column?)).filter(|cell| !cell.is_blank())
    }

    /// What the row expects of a version's value, and of each output.
    pub fn expected(
        &self,
        row: usize,
        version: usize,
    ) -> (Option<Expected>, Vec<Option<Expected>>) {
        let read = |cell: Cell, ty: Option<&Type>| match ty.map(|ty| value_in(cell, ty)) {
            Some(Ok(Some(Ok(value)))) => Some(Expected::Value(value)),
            _ if cell.word().is_empty() => None,
            _ => Some(Expected::Other(cell.word().to_owned())),
        };
        let end =
            self.cell(row, self.suite.columns().expected).and_then(|cell| {
                match error_message(cell.word()) {
                    Some(message) => Some(Expected::Error(message.to_owned())),
                    None => read(cell, self.spec.versions[version].returns.as_ref()),
                }
            });
        let outputs = self.outputs.iter().zip(&self.spec.outputs);
        (
            end,
            outputs
                .map(|(&column, output)| read(self.cell(row, column)?, Some(&output.ty)))
                .collect(),
        )
    }

    /// The suite of `tests`, whose first rows are those of `original`. Each of the others
    /// expects its outcome.
    pub fn write(
        spec: &'s Spec,
        version: usize,
        original: Option<&Self>,
        tests: &[Test],
        outcomes: &[Option<Outcome>],
    ) -> Result<Self> {
        let kept = original.map_or(0, Tests::count);
        let names = input_names(spec);
        let mut headings = original
            .map_or(Vec::new(), |original| original.suite.table().header().names().to_vec());
        let mut place = |found: Option<usize>, heading: String| {
            found.unwrap_or_else(|| {
                headings.push(heading);
                headings.len() - 1
            })
        };
        let columns = original.map(|original| original.suite.columns());
        let id = place(columns.map(|columns| columns.id), heading("id", &names));
        let inputs: Vec<usize> = (0..names.len())
            .map(|at| place(columns.and_then(|columns| columns.inputs[at]), names[at].to_owned()))
            .collect();
        let has_ends = outcomes.iter().flatten().any(|outcome| outcome.end != End::Nothing);
        let expected = has_ends.then(|| {
            place(columns.and_then(|columns| columns.expected), heading("expected", &names))
        });
        let outputs = output_headings(spec).enumerate().filter(|_| !outcomes.is_empty());
        let outputs: Vec<usize> = outputs
            .map(|(at, name)| place(original.and_then(|original| original.outputs[at]), name))
            .collect();
        let width = headings.len();
        let mut table = match original {
            Some(original) => original.suite.table().with_columns(headings),
            None => Table::new("the generated suite", headings),
        };
        for (row, test) in tests.iter().enumerate() {
            let typed = |at: usize| {
                Some((inputs[at], written(test.inputs[at].as_ref()?, &spec.inputs[at].ty)))
            };
            let old =
                original.filter(|_| row < kept).map(|original| original.suite.table().row(row));
            let mut new: Vec<(usize, (String, bool))> = match old {
                Some(_) => test.filled.iter().copied().filter_map(typed).collect(),
                None => (0..inputs.len())
                    .filter_map(typed)
                    .chain([(id, (test.id.clone(), false))])
                    .collect(),
            };
            if let Some(Some(outcome)) = row.checked_sub(kept).map(|added| &outcomes[added]) {
                new.extend(
                    expected
                        .zip(written_end(&outcome.end, spec.versions[version].returns.as_ref())),
                );
                new.extend(
                    outputs
                        .iter()
                        .zip(&outcome.outputs)
                        .zip(&spec.outputs)
                        .map(|((&column, value), output)| (column, written(value, &output.ty))),
                );
            }
            let mut entries: Vec<Entry> =
                old.iter().flat_map(|old| old.cells().map(Cell::entry)).collect();
            entries.resize(width, Entry::BLANK);
            for (column, (text, is_number)) in &new {
                entries[*column] = if *is_number { Entry::number(text) } else { Entry::text(text) };
            }
            table.push(old.and_then(|old| old.line()), entries)?;
        }
        Self::of_table(spec, table)
    }
}

impl Tests for Cases<'_> {
    fn count(&self) -> usize {
        self.suite.table().len()
    }

    /// Without its id, which [`Suite::id`] gives.
    fn test(&self, row: usize) -> Result<Test> {
        let mut test =
            Test { inputs: Vec::with_capacity(self.spec.inputs.len()), ..Test::default() };
        for (input, &column) in self.spec.inputs.iter().zip(&self.suite.columns().inputs) {
            let read = self.cell(row, column).map_or(Ok(None), |cell| value_in(cell, &input.ty))?;
            test.inputs.push(match read {
                Some(Ok(value)) if value.float().is_some_and(|float| !float.is_finite()) => {
                    test.unfit = Some(format!("{} is not finite", input.name));
                    None
                }
                Some(Ok(value)) => Some(value),
                Some(Err(unfit)) => {
                    test.unfit = Some(format!("{} = {unfit}", input.name));
                    None
                }
                None => input.default.clone(),
            });
        }
        Ok(test)
    }

    fn mismatch(&self, row: usize, version: usize, outcome: &Outcome) -> Option<String> {
        let agrees = |expected: &Expected, value: &Value| match expected {
            Expected::Value(own) => own == value || Op::Eq.compares(own, value),
            _ => false,
        };
        let (end, outputs) = self.expected(row, version);
        let mut faults = Vec::new();
        let cell = |column| self.cell(row, column).map(Cell::word).unwrap_or_default();
        let is_wrong = end.is_some_and(|expected| match (&expected, &outcome.end) {
            (Expected::Error(message), End::Error(own)) => message != own.trim(),
            (Expected::Error(_), End::Value(Value::String(own))) => {
                cell(self.suite.columns().expected) != own.trim()
            }
            (_, End::Value(value)) => !agrees(&expected, value),
            _ => true,
        });
        if is_wrong {
            let own = written_end(&outcome.end, self.spec.versions[version].returns.as_ref());
            faults.push(format!(
                "expects `{}`, but the spec gives {}",
                cell(self.suite.columns().expected),
                own.map_or("nothing".into(), |own| format!("`{}`", own.0))
            ));
        }
        for (at, (expected, value)) in outputs.iter().zip(&outcome.outputs).enumerate() {
            if expected.as_ref().is_some_and(|expected| !agrees(expected, value)) {
                let output = &self.spec.outputs[at];
                faults.push(format!(
                    "expects {} = `{}`, but the spec gives `{}`",
                    output.name,
                    cell(self.outputs[at]),
                    value.text(&output.ty)
                ));
            }
        }
        (!faults.is_empty()).then(|| faults.join("; "))
    }
}
