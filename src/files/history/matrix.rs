//! A history with a row for each test and a column for each version.

use rustc_hash::FxHashSet;

use super::columns::{DURATION, TEST};
use super::verdict::{self, One};
use super::{HistoryOptions, HistoryReader};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::ids::rows_by_id;
use crate::files::table::{Reader, Table};
use crate::files::totals::set_totals_aside;
use crate::plan::{CostUnit, Doubt, Form, Run};

/// A suite's columns, which can be all ones and zeros and must not be mistaken for versions.
const SUITE_COLUMNS: &[&str] =
    &["worth", "requires", "must_run", "test_worth", "test_requires", "test_must_run"];
const REMARKS: &[&str] = &["description", "comment", "comments", "note", "notes"];
/// Columns of numbers that a person adds beside the versions.
const TALLIES: &[&str] = &[
    "#", "no", "no.", "nr", "row", "index", "total", "sum", "count", "runs", "passes", "passed",
    "fails", "failed", "failures",
];

pub(super) fn read(history: &mut HistoryReader<'_>, reader: Reader<'_>) -> Result<()> {
    let mut table = reader.read_all()?;
    let ids = TEST.find(table.header(), history.options.test_column.as_deref())?;
    history.warnings.extend(set_totals_aside(&mut table, ids.unwrap_or(0))?);
    let (header, options) = (table.header(), history.options);
    let is_used = |&column: &usize| {
        !header.names()[column].is_empty()
            || table.rows().any(|row| !row.cell(column).word().is_empty())
    };
    let mut columns: Vec<usize> = (0..header.names().len()).filter(is_used).collect();
    let named_test = TEST.find(header, options.test_column.as_deref())?;
    let cost = DURATION.find(header, options.duration_column.as_deref())?;
    let tallies = header.all_of(TALLIES);
    let test = match named_test.or(columns.first().copied().filter(|&first| Some(first) != cost)) {
        Some(test) => test,
        None => TEST.require(header, None)?,
    };
    let (of_suite, remarks) = (header.all_of(SUITE_COLUMNS), header.all_of(REMARKS));
    columns.retain(|column| {
        *column != test
            && Some(*column) != cost
            && !of_suite.contains(column)
            && !remarks.contains(column)
    });
    history.warnings.extend(of_suite.iter().map(|&column| {
        let (file, column) = (header.file(), header.label(column));
        Diagnostic::warning(format!("{file}: the column {column} means nothing in a history"))
            .help("it counts in the file given to `--tests`, which may be this one")
    }));
    let is_other =
        |column: &mut usize| tallies.contains(column) || is_prose(&table, *column, options);
    for column in columns.extract_if(.., is_other) {
        let (file, column) = (header.file(), header.label(column));
        let message = format!("{file}: the column {column} holds no verdicts, and is skipped");
        history
            .warnings
            .push(Diagnostic::warning(message).help("a version holds pass, fail or NA"));
    }
    let versions = versions(history, &table, &columns, named_test.is_some())?;
    let unit = cost.and_then(|column| CostUnit::ending(&header.names()[column]));
    let unit = unit.as_ref().unwrap_or(&options.unit);
    history.note_columns(header, Form::Matrix, [Some(test), None, None, cost], unit);
    rows_by_id(&table, test)?;
    let (mut zeros, mut ones) = (Vec::new(), 0);
    for row in table.rows() {
        let test = history.test(row.cell(test).word());
        if let Some(seconds) = cost.map_or(Ok(None), |column| unit.seconds_in(row.cell(column)))? {
            history.tests[test].cost = Some(seconds / &options.unit.seconds);
        }
        for (&column, &version) in columns.iter().zip(&versions) {
            if let Some(verdict) = verdict::read(row.cell(column), &options.failed, One::Passed)? {
                history.record(test, Run::new(version, verdict, None))?;
                match verdict::code(row.cell(column).word()) {
                    Some(0) => zeros.push(row.cell(column)),
                    Some(_) => ones += 1,
                    None => {}
                }
            }
        }
    }
    // Most runs of a real suite pass, so if zeros are the majority then 1 may mean failure.
    if options.failed.is_empty() && zeros.len() > ones {
        let question = verdict::question(zeros[0], &[]).note("most verdicts here are the same");
        history.doubt = Some(Doubt::Unexplained(question));
    }
    Ok(())
}

/// Whether a column holds words, none of which is a verdict.
fn is_prose(table: &Table, column: usize, options: &HistoryOptions) -> bool {
    let cells = table.rows().map(|row| row.cell(column));
    let mut filled = cells.filter(|cell| !cell.word().is_empty()).peekable();
    filled.peek().is_some()
        && filled.all(|cell| {
            cell.word().contains(char::is_alphabetic)
                && verdict::read(cell, &options.failed, One::Passed).is_err()
        })
}

/// The version that each of `columns` stands for.
fn versions(
    history: &mut HistoryReader<'_>,
    table: &Table,
    columns: &[usize],
    header_is_known: bool,
) -> Result<Vec<u32>> {
    let header = table.header();
    let names: Vec<String> = columns.iter().map(|&column| header.names()[column].clone()).collect();
    let mut seen = FxHashSet::default();
    let unusable =
        columns.iter().zip(&names).find(|(_, name)| name.is_empty() || !seen.insert(*name));
    let flaw = match unusable {
        _ if names.is_empty() => Some("no column is a version".to_owned()),
        _ if !header_is_known && names.iter().any(|name| verdict::is_word(name)) => {
            Some("this row holds verdicts where a header should be".to_owned())
        }
        Some((column, name)) if name.is_empty() => {
            Some(format!("column {} has no name", column + 1))
        }
        Some((_, name)) => Some(format!("two versions are called `{name}`")),
        None => None,
    };
    if let Some(flaw) = flaw {
        let cure = "start a matrix with a row such as `test,cost,V1,V2`, oldest version first";
        return Err(header.error(flaw).note(header.listing()).help(cure).into());
    }
    history.order_is_given = true;
    Ok(names.iter().map(|name| history.version(name)).collect())
}
