//! A suite as test code: a table of rows, and a loop that calls the function and compares.
//!
//! The user's text only ever appears inside string literals, and floats keep every bit.

mod c;
mod c_prelude;
mod c_values;
mod pytest;
mod rust;

use std::path::Path;

use crate::analysis::suite::{Exclusion, Tests};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::files::cases::{Expected, TestCases};
use crate::language::model::{Column, End, InDoubles, Spec, StmtKind, Type, Value};
pub(crate) use c::c;
pub(crate) use pytest::pytest;
pub(crate) use rust::rust;

/// How many rows are named in warnings of one kind.
const MOST_NAMED: usize = 10;

const NOT_SAFE: &str = "rounding to doubles changes its path or its result";

/// One test, with a value for each of the spec's columns. Its end is never a fault.
struct Row {
    id: String,
    inputs: Vec<Value>,
    end: End,
    outputs: Vec<Value>,
    /// Whether a program that computes in doubles may go another way, or give another result.
    is_fragile: bool,
}

/// The tests of one version that can be run.
pub(crate) struct RunnableSuite<'s> {
    spec: &'s Spec,
    version: usize,
    rows: Vec<Row>,
    pub warnings: Vec<Diagnostic>,
}

impl<'s> RunnableSuite<'s> {
    /// Unless it `may_leave_out` the tests that cannot be run, they are an error. `has_decimals`
    /// says that the language computes with decimals exactly.
    pub fn new(
        spec: &'s Spec,
        version: usize,
        cases: &TestCases,
        may_leave_out: bool,
        has_decimals: bool,
    ) -> Result<Self> {
        let doubles = InDoubles::new(spec, version, |ty| {
            *ty == Type::Real || !has_decimals && is_fraction(ty)
        });
        let mut suite = Self { spec, version, rows: Vec::new(), warnings: Vec::new() };
        let (mut left_out, mut mismatches) = (Vec::new(), Vec::new());
        for (at, test) in cases.all()?.into_iter().enumerate() {
            let id = test.id.clone();
            let inputs = match test.runnable(spec) {
                Ok(inputs) => inputs,
                Err(
                    Exclusion::Partial(why) | Exclusion::Invalid(why) | Exclusion::Faulting(why),
                ) => {
                    left_out.push(format!("{id}: {why}"));
                    continue;
                }
            };
            let outcome = spec.run(version, &inputs, &mut ());
            if let End::Fault(fault, span) = &outcome.end {
                left_out
                    .push(format!("{id}: it faults at {}: {fault}", spec.sources.locate(*span)));
                continue;
            }
            mismatches
                .extend(cases.mismatch(at, version, &outcome).map(|how| format!("{id} {how}")));
            let is_fragile = doubles.as_ref().is_some_and(|it| !it.reproduces(&inputs));
            let row = Row { id, inputs, end: outcome.end, outputs: outcome.outputs, is_fragile };
            let mut row = suite.with_expectations(row, cases, at)?;
            for (values, columns) in
                [(&mut row.inputs, &spec.input_columns), (&mut row.outputs, &spec.output_columns)]
            {
                *values = columns
                    .iter()
                    .filter_map(|column| column.gather(|leaf| values.get(leaf)))
                    .collect();
            }
            suite.rows.push(row);
        }
        suite.warn(&left_out, "left out", "complete or correct them to have them exported");
        suite.warn(
            &mismatches,
            "at odds with the spec",
            "they are exported as they are, and may fail",
        );
        let fragile = suite
            .rows
            .iter()
            .filter(|row| row.is_fragile)
            .map(|row| format!("{}: {NOT_SAFE}", row.id));
        suite.warn(
            &fragile.collect::<Vec<_>>(),
            "not safe in floats",
            "compare within a tolerance, or compute in decimals",
        );
        if suite.rows.is_empty() {
            let error = Diagnostic::error("the suite has no test that can be run");
            let error = left_out.iter().take(MOST_NAMED).fold(error, Diagnostic::note);
            return Err(error.help("`pdt generate --tests FILE` completes a suite").into());
        }
        if !left_out.is_empty() && !may_leave_out {
            let error =
                Diagnostic::error(format!("{} cannot be run", counted(left_out.len(), "test")));
            let error = left_out.iter().take(MOST_NAMED).fold(error, Diagnostic::note);
            return Err(error.help("complete or correct them, or pass `--leave-out`").into());
        }
        Ok(suite)
    }

    fn warn(&mut self, rows: &[String], how: &str, help: &str) {
        if !rows.is_empty() {
            let verb = if rows.len() == 1 { "is" } else { "are" };
            let warning =
                Diagnostic::warning(format!("{} {verb} {how}", counted(rows.len(), "test")));
            self.warnings
                .push(rows.iter().take(MOST_NAMED).fold(warning, Diagnostic::note).help(help));
        }
    }

    /// Puts what the user expects in place of what the spec computed.
    fn with_expectations(&self, mut row: Row, cases: &TestCases, at: usize) -> Result<Row> {
        let end = cases.expected(at, self.version);
        let value = |expected, ty: Option<&Type>, column: &str| -> Result<Value> {
            let written = match (expected, ty) {
                (Expected::Value(value), Some(ty)) if can_hold(ty, &value) => return Ok(value),
                (Expected::Value(value), _) => value.text(&Type::Real),
                (Expected::Error(text) | Expected::Other(text), _) => text,
            };
            let help = ty.map_or("empty the cell".to_owned(), |ty| {
                format!("write a value of type {ty}, or empty the cell")
            });
            Err(Diagnostic::error(format!(
                "test {} has `{written}` as `{column}`, which no call can give",
                row.id
            ))
            .help(help)
            .into())
        };
        match end {
            Some(error @ Expected::Error(_)) if cases.admits(at, &error, &row.end) => {}
            Some(Expected::Error(message)) => row.end = End::Error(message.into()),
            Some(expected) => row.end = End::Value(value(expected, self.returns(), "expected")?),
            None => {}
        }
        for (output, _, expected) in cases.expected_outputs(at) {
            let expected =
                [value(expected, Some(&output.ty), &format!("expected_{}", output.name))?];
            row.outputs.splice(output.leaves.clone(), Value::leaves(&expected).cloned());
        }
        Ok(row)
    }

    fn returns(&self) -> Option<&'s Type> {
        self.spec.versions[self.version].returns.as_ref()
    }

    /// Whether the version or a test has an `error`.
    fn has_errors(&self) -> bool {
        let functions = self.spec.versions[self.version].program.functions.iter();
        let mut blocks: Vec<_> = functions.map(|function| &function.body).collect();
        while let Some(block) = blocks.pop() {
            for statement in block {
                match &statement.kind {
                    StmtKind::Error(_) => return true,
                    StmtKind::While { body, .. } => blocks.push(body),
                    StmtKind::If { arms, otherwise } => {
                        blocks.extend(arms.iter().map(|arm| &arm.then).chain([otherwise]));
                    }
                    _ => {}
                }
            }
        }
        self.rows.iter().any(|row| matches!(row.end, End::Error(_)))
    }

    /// The function's name where nobody gives one: the spec's title or file name, in snake case.
    pub fn default_function(&self) -> String {
        let stem = Path::new(self.spec.file()).file_stem().and_then(|stem| stem.to_str());
        let mut name = String::new();
        let mut previous = '_';
        for letter in self.spec.title.as_deref().or(stem).unwrap_or_default().chars() {
            if letter.is_uppercase() && previous.is_lowercase() {
                name.push('_');
            }
            name.push(if letter.is_ascii_alphanumeric() {
                letter.to_ascii_lowercase()
            } else {
                '_'
            });
            previous = letter;
        }
        if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            name
        } else {
            format!("f_{name}")
        }
    }

    /// For a language whose numbers have 64 bits.
    fn refuse_too_large(&self, language: &str) -> Result<()> {
        for row in &self.rows {
            let result = if let End::Value(value) = &row.end { Some(value) } else { None };
            let scalars = |(value, column): (_, &'s Column)| {
                Value::items(value, &column.ty).iter().zip(std::iter::repeat(column.scalar()))
            };
            let inputs = row.inputs.iter().zip(&self.spec.input_columns).flat_map(scalars);
            let outputs = row.outputs.iter().zip(&self.spec.output_columns).flat_map(scalars);
            for (value, ty) in inputs.chain(outputs).chain(result.zip(self.returns())) {
                let fits = match (value, ty) {
                    (Value::Number(number), Type::Int) => i64::try_from(number.numerator()).is_ok(),
                    (Value::Number(number), _) => number.to_f64().value().is_finite(),
                    (Value::String(text), _) => language != "C" || !text.contains('\0'),
                    _ => true,
                };
                if !fits {
                    let message = format!(
                        "test {} has a value of type {ty} that {language} cannot hold",
                        row.id
                    );
                    return Err(Diagnostic::error(message)
                        .help("narrow the inputs' ranges, or remove the test")
                        .into());
                }
            }
        }
        Ok(())
    }
}

fn can_hold(ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (_, Value::Array(_)) => value.items(ty).iter().all(|value| can_hold(ty.element(), value)),
        (Type::Int, Value::Number(number)) => number.is_int(),
        (Type::Sized(int), Value::Number(number)) => {
            number.is_int() && int.holds(number.numerator())
        }
        _ => true,
    }
}

/// Whether the spec computes it exactly, where a program would round.
fn is_fraction(ty: &Type) -> bool {
    matches!(ty, Type::Real | Type::Decimal(_))
}

fn listed(elements: &[Value], literal: impl Fn(&Value) -> String) -> String {
    elements.iter().map(literal).collect::<Vec<_>>().join(", ")
}

/// The nearest `double`.
fn double(value: &Value) -> f64 {
    value.float().or(value.exact().map(|number| number.to_f64().value())).unwrap_or_default()
}

/// `text` in double quotes, with `escape` for everything but plain ASCII.
fn quoted(text: &str, escape: impl Fn(char) -> String) -> String {
    let each = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' if letter != '?' => letter.to_string(),
        _ => escape(letter),
    });
    format!("\"{}\"", each.collect::<String>())
}
