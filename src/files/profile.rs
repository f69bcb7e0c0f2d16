//! An operational profile: rows of real inputs, with a column for each input.

use super::table::{Row, Source, Table};
use super::values::{as_headed, names, push_inputs};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::language::model::{Column, Spec, Value};

/// The rows that lie in the domain, and a warning if some do not.
pub(crate) fn read_profile(
    spec: &Spec,
    source: &Source,
) -> Result<(Vec<Vec<Value>>, Option<Diagnostic>)> {
    let known = [names(&spec.input_columns), source.headings().collect()].concat();
    let table = Table::read(source, &known)?;
    let (header, mut columns) = (table.header(), Vec::new());
    let inputs = as_headed(&spec.input_columns, header, "");
    let names = names(&inputs);
    for input in &inputs {
        let name = &*input.name;
        // A heading that exactly names another input cannot match this one loosely.
        let is_free =
            |at: usize| header.names()[at] == name || !names.contains(&&*header.names()[at]);
        let column = source.column(header, name, is_free)?;
        if column.is_none() && spec.inputs[input.leaves.start].default.is_none() {
            let error = header.error(format!("the profile has no column `{name}`"));
            let cure = "add a column for each input that has no `default` in the spec";
            return Err(error.note(header.listing()).help(cure).into());
        }
        columns.push((input, column));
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
    columns: &[(&Column, Option<usize>)],
) -> Result<Result<Vec<Value>, String>> {
    let mut values = Vec::with_capacity(spec.inputs.len());
    for (input, column) in columns {
        let unfit = push_inputs(spec, input, column.map(|column| row.cell(column)), &mut values)?;
        let missing =
            || values.last()?.is_none().then(|| format!("it has no value for {}", input.name));
        if let Some(reason) = unfit.or_else(missing) {
            return Ok(Err(reason));
        }
    }
    let values: Vec<Value> = values.into_iter().flatten().collect();
    Ok(spec.violation(&values).map_or(Ok(values), Err))
}
