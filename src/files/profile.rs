//! An operational profile: rows of real inputs, with a column for each input.

use super::table::{Row, Source, Table};
use super::values::input_in;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::language::model::{Spec, Value};

/// The rows that lie in the domain, and a warning if some do not.
pub(crate) fn read_profile(
    spec: &Spec,
    source: &Source,
) -> Result<(Vec<Vec<Value>>, Option<Diagnostic>)> {
    let names: Vec<&str> = spec.inputs.iter().map(|input| &*input.name).collect();
    let table = Table::read(source, &[names.clone(), source.headings().collect()].concat())?;
    let (header, mut columns) = (table.header(), Vec::new());
    for input in &spec.inputs {
        let name = &*input.name;
        // A heading that exactly names another input cannot match this one loosely.
        let is_free =
            |at: usize| header.names()[at] == name || !names.contains(&&*header.names()[at]);
        let column = source.column(header, name, is_free)?;
        if column.is_none() && input.default.is_none() {
            let error = header.error(format!("the profile has no column `{name}`"));
            let cure = "add a column for each input that has no `default` in the spec";
            return Err(error.note(header.listing()).help(cure).into());
        }
        columns.push(column);
    }
    let (mut rows, mut first_unfit) = (Vec::new(), None);
    for row in table.rows() {
        match inputs_in(spec, row, &columns)? {
            Ok(inputs) => rows.push(inputs),
            Err(reason) => {
                _ = first_unfit.get_or_insert_with(|| format!("{}: {reason}", row.place()))
            }
        }
    }
    if rows.is_empty() {
        let error = header.error("no row of the profile is an input of the spec");
        let error = first_unfit.into_iter().fold(error, Diagnostic::note);
        return Err(error.help("give each row a value for every input, within its range").into());
    }
    let left_out = counted(table.len() - rows.len(), "row");
    let message = format!("the profile is read without {left_out} outside the domain");
    Ok((rows, first_unfit.map(|first| Diagnostic::warning(message).note(first))))
}

/// The row's inputs. The inner error says why they are outside the domain.
fn inputs_in(
    spec: &Spec,
    row: Row,
    columns: &[Option<usize>],
) -> Result<Result<Vec<Value>, String>> {
    let mut values = Vec::with_capacity(columns.len());
    for (input, column) in spec.inputs.iter().zip(columns) {
        match input_in(column.map(|column| row.cell(column)), input)? {
            Some(Ok(value)) => values.push(value),
            Some(Err(unfit)) => return Ok(Err(unfit)),
            None => return Ok(Err(format!("it has no value for {}", input.name))),
        }
    }
    Ok(spec.violation(&values).map_or(Ok(values), Err))
}
