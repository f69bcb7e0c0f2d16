//! A suite's input and `expected` columns, read by a spec's types.

mod columns;
mod writing;

use std::borrow::Cow;

use super::suite::{REQUIREMENTS, Suite};
use super::table::{Cell, Source, Table, visible};
use super::values::{as_headed, error_message, names, push_inputs, value_in, written_end};
use crate::analysis::suite::{Test, Tests, Unstated};
use crate::diagnostic::Result;
use crate::language::model::{Column, End, Op, Outcome, Spec, Type, Value};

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
        let Self::Value(own) = self else { return false };
        let [these, those] = [own, value].map(|it| Value::leaves(std::slice::from_ref(it)));
        these.zip(those).all(|(own, value)| own == value || Op::Eq.compares(own, value))
    }
}

pub(crate) struct TestCases<'s> {
    spec: &'s Spec,
    pub suite: Suite,
    /// In the order of the suite's `columns().inputs`.
    inputs: Vec<Column>,
    /// Each with the position of its expected value.
    outputs: Vec<(Column, Option<usize>)>,
    /// The column of the requirements that each test is for.
    requirements: Option<usize>,
}

const EXPECTED: &str = "expected_";

fn expected_heading(output: &Column) -> String {
    format!("{EXPECTED}{}", output.name)
}

impl<'s> TestCases<'s> {
    pub fn read(spec: &'s Spec, source: &Source) -> Result<Self> {
        let source = &*with_former_headings(spec, source)?;
        let mut suite = Suite::read(source, &names(&spec.input_columns))?;
        let inputs = as_headed(&spec.input_columns, suite.table().header(), "");
        if names(&inputs) != names(&spec.input_columns) {
            suite = Suite::read(source, &names(&inputs))?;
        }
        let (header, columns) = (suite.table().header(), suite.columns());
        let outputs = as_headed(&spec.output_columns, header, EXPECTED).into_iter().map(|output| {
            let at = source
                .column(header, &expected_heading(&output), |at| columns.others.contains(&at))?;
            Ok((output, at))
        });
        let outputs = outputs.collect::<Result<_>>()?;
        let mut requirements = None;
        let headings =
            if source.settles(REQUIREMENTS[0]) { &REQUIREMENTS[..1] } else { &REQUIREMENTS };
        for name in headings {
            requirements =
                requirements.or(source.column(header, name, |at| columns.others.contains(&at))?);
        }
        let cases = Self { spec, suite, inputs, outputs, requirements };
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

    /// The requirements that a row names, if the suite has a column for them. Spaces separate ids
    /// only where every word is `known` or holds a digit, so `REQ 12` is one.
    pub fn requirements(&self, row: usize, known: impl Fn(&str) -> bool) -> Option<Vec<&str>> {
        let is_id = |word: &str| known(word) || word.contains(|c: char| c.is_ascii_digit());
        let parts =
            self.word(row, Some(self.requirements?)).split([',', ';', '|', '\n']).map(str::trim);
        let ids = parts.flat_map(|part| {
            let is_list = !known(part)
                && part.split_whitespace().all(|word| is_id(word.trim_start_matches('@')));
            part.split(move |c: char| is_list && c.is_whitespace())
        });
        Some(
            ids.map(|id| id.trim_start_matches('@'))
                .filter(|id| id.contains(char::is_alphanumeric))
                .collect(),
        )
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

    /// What the row expects of a version's value.
    pub fn expected(&self, row: usize, version: usize) -> Option<Expected> {
        let cell = self.cell(row, self.suite.columns().expected)?;
        match error_message(cell.word()) {
            Some(message) => Some(Expected::Error(message.to_owned())),
            None => expected_in(cell, self.spec.versions[version].returns.as_ref()),
        }
    }

    /// The outputs of which the row expects something, each with the position of that cell.
    pub fn expected_outputs(&self, row: usize) -> impl Iterator<Item = (&Column, usize, Expected)> {
        self.outputs.iter().filter_map(move |(output, at)| {
            Some((output, (*at)?, expected_in(self.cell(row, *at)?, Some(&output.ty))?))
        })
    }

    /// Those of them that `outcome` contradicts, each with the position of its cell and its value.
    fn wrong_outputs(
        &self,
        row: usize,
        outcome: &Outcome,
    ) -> impl Iterator<Item = (&Column, usize, Value)> {
        self.expected_outputs(row).filter_map(|(output, at, expected)| {
            let value = output.gather(|leaf| outcome.outputs.get(leaf))?;
            (!expected.is(&value)).then_some((output, at, value))
        })
    }
}

/// The source, with each renamed input read from its former column if it has no other.
fn with_former_headings<'a>(spec: &Spec, source: &'a Source) -> Result<Cow<'a, Source>> {
    let renamed = spec.input_columns.iter().filter_map(|it| Some((&*it.name, it.was.as_deref()?)));
    let renamed: Vec<_> = renamed.filter(|(name, _)| !source.settles(name)).collect();
    let mut source = Cow::Borrowed(source);
    if !renamed.is_empty() {
        let known: Vec<&str> = renamed.iter().flat_map(|it| [it.0, it.1]).chain(["id"]).collect();
        let table = Table::read(&source, &known)?;
        let has = |name: &str| !table.header().all_of(&[name]).is_empty();
        for (name, was) in renamed.into_iter().filter(|(name, was)| !has(name) && has(was)) {
            source.to_mut().columns.push((name.to_owned(), was.to_owned()));
        }
    }
    Ok(source)
}

fn expected_in(cell: Cell, ty: Option<&Type>) -> Option<Expected> {
    match ty.map(|ty| value_in(cell, ty)) {
        Some(Ok(Some(Ok(value)))) => Some(Expected::Value(value)),
        _ if cell.word().is_empty() => None,
        _ => Some(Expected::Other(cell.word().to_owned())),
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
        for (input, &column) in self.inputs.iter().zip(&self.suite.columns().inputs) {
            if let Some(unfit) =
                push_inputs(self.spec, input, self.cell(row, column), &mut test.inputs)?
            {
                test.unfit = Some(unfit);
            }
        }
        Ok(test)
    }

    fn unstated(&self, row: usize, version: usize) -> Option<Unstated> {
        let stated: Vec<usize> =
            self.expected_outputs(row).map(|(output, ..)| output.leaves.start).collect();
        let end = self.expected(row, version).is_none();
        // An empty cell is the only way to expect no string.
        let is_blank = |output: &Column, at: Option<usize>| {
            at.is_some() && output.ty.is_padded() && *output.scalar() == Type::String
        };
        let others = self
            .outputs
            .iter()
            .filter(|(it, at)| !stated.contains(&it.leaves.start) && !is_blank(it, *at));
        let outputs = others.flat_map(|(output, _)| output.leaves.clone()).collect();
        let has_column = self.suite.columns().expected.is_some()
            || self.outputs.iter().any(|(_, at)| at.is_some());
        has_column.then_some(Unstated { end, outputs })
    }

    fn mismatch(&self, row: usize, version: usize, outcome: &Outcome) -> Option<String> {
        let end = self.expected(row, version);
        if let End::Fault(fault, _) = &outcome.end {
            let expects_fault =
                self.word(row, self.suite.columns().expected).to_lowercase().starts_with("fault");
            let expects_result = end.is_some() || self.expected_outputs(row).next().is_some();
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
        for (output, at, value) in self.wrong_outputs(row, outcome) {
            let (name, value) = (&output.name, value.text(&output.ty));
            faults.push(format!(
                "expects {name} = `{}`, but the spec gives `{value}`",
                cell(Some(at))
            ));
        }
        (!faults.is_empty()).then(|| faults.join("; "))
    }
}
