//! A suite's input and `expected` columns, read by a spec's types.

mod columns;
mod writing;

use super::suite::Suite;
use super::table::{Cell, Source, visible};
use super::values::{error_message, input_in, value_in, written_end};
use crate::analysis::suite::{Test, Tests};
use crate::diagnostic::Result;
use crate::language::model::{End, Op, Outcome, Spec, Type, Value};

/// What a test's `expected` cell says.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Value(Value),
    Error(String),
    /// Text that does not parse as the version's result type.
    Other(String),
}

impl Expected {
    fn is(&self, value: &Value) -> bool {
        matches!(self, Self::Value(own) if own == value || Op::Eq.compares(own, value))
    }
}

pub(crate) struct TestCases<'s> {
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

impl<'s> TestCases<'s> {
    pub fn read(spec: &'s Spec, source: &Source) -> Result<Self> {
        let suite = Suite::read(source, &input_names(spec))?;
        let (header, columns) = (suite.table().header(), suite.columns());
        let outputs = output_headings(spec)
            .map(|name| source.column(header, &name, |column| columns.others.contains(&column)));
        let outputs: Vec<Option<usize>> = outputs.collect::<Result<_>>()?;
        let cases = Self { spec, suite, outputs };
        cases.check_columns(source)?;
        Ok(cases)
    }

    pub fn all(&self) -> Result<Vec<Test>> {
        (0..self.count())
            .map(|row| Ok(Test { id: self.suite.id(row).to_owned(), ..self.test(row)? }))
            .collect()
    }

    fn cell(&self, row: usize, column: Option<usize>) -> Option<Cell<'_>> {
        Some(self.suite.table().row(row).cell(column?)).filter(|cell| !cell.is_blank())
    }

    fn word(&self, row: usize, column: Option<usize>) -> &str {
        self.cell(row, column).map(Cell::word).unwrap_or_default()
    }

    /// Whether `end` matches the row's `expected`. A returned string that looks like an error is
    /// compared with the cell as text.
    pub fn admits(&self, row: usize, expected: &Expected, end: &End) -> bool {
        match (expected, end) {
            (Expected::Error(message), End::Error(own)) => message == own.trim(),
            (Expected::Error(_), End::Value(Value::String(own))) => {
                self.word(row, self.suite.columns().expected) == own.trim()
            }
            (_, End::Value(value)) => expected.is(value),
            _ => false,
        }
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
}

impl Tests for TestCases<'_> {
    fn count(&self) -> usize {
        self.suite.table().len()
    }

    /// The row's test, with an empty id: [`Suite::id`] has that.
    fn test(&self, row: usize) -> Result<Test> {
        let mut test =
            Test { inputs: Vec::with_capacity(self.spec.inputs.len()), ..Test::default() };
        for (input, &column) in self.spec.inputs.iter().zip(&self.suite.columns().inputs) {
            test.inputs.push(match input_in(self.cell(row, column), input)? {
                Some(Err(unfit)) => {
                    test.unfit = Some(unfit);
                    None
                }
                value => value.and_then(Result::ok),
            });
        }
        Ok(test)
    }

    fn mismatch(&self, row: usize, version: usize, outcome: &Outcome) -> Option<String> {
        let (end, outputs) = self.expected(row, version);
        if let End::Fault(fault, _) = &outcome.end {
            let expects_fault =
                self.word(row, self.suite.columns().expected).to_lowercase().starts_with("fault");
            let expects_result = end.is_some() || outputs.iter().any(Option::is_some);
            return (expects_result && !expects_fault && !outcome.is_past_bound())
                .then(|| format!("expects a result, but the spec faults: {fault}"));
        }
        let mut faults = Vec::new();
        let cell = |column| visible(self.word(row, column));
        let is_wrong = end.is_some_and(|expected| !self.admits(row, &expected, &outcome.end));
        if is_wrong {
            let own = written_end(&outcome.end, self.spec.versions[version].returns.as_ref());
            faults.push(format!(
                "expects `{}`, but the spec gives {}",
                cell(self.suite.columns().expected),
                own.map_or("nothing".into(), |own| format!("`{}`", own.text))
            ));
        }
        for (at, (expected, value)) in outputs.iter().zip(&outcome.outputs).enumerate() {
            if expected.as_ref().is_some_and(|expected| !expected.is(value)) {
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
