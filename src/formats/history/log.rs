//! A history with a row for each run.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::columns::{DURATION, TEST, VERDICT, VERSION, unit_of};
use super::verdict::{self, One};
use super::{HistoryReader, too_many_runs};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cost::CostUnit;
use crate::formats::suite::id_in;
use crate::formats::table::{Cell, Reader, Row};
use crate::model::Number;
use crate::plan::{MAX_RUNS, Run, Verdict};
use crate::progress;

/// Rows are parsed on all cores, this many at a time, and then recorded in order.
const BATCH: usize = 1 << 16;

/// The places of the columns in the table that is read; test and version come first.
struct Layout<'a> {
    verdict: Option<usize>,
    duration: Option<usize>,
    unit: CostUnit,
    failed: Option<&'a str>,
}

pub(super) fn read(history: &mut HistoryReader<'_>, reader: Reader<'_>) -> Result<()> {
    let (header, options) = (reader.header(), history.options);
    let mut columns = vec![
        TEST.require(header, options.test_column.as_deref())?,
        VERSION.require(header, options.version_column.as_deref())?,
    ];
    let verdict = VERDICT.find(header, options.verdict_column.as_deref())?;
    let duration = DURATION.find(header, options.duration_column.as_deref())?;
    if verdict.is_none() {
        let message =
            format!("{}: no column holds verdicts, so each row counts as a run", header.file());
        let cure = "if one does, name it with `--verdict-column NAME`";
        history.warnings.push(Diagnostic::warning(message).help(cure));
    }
    let unit = duration.and_then(|column| unit_of(header, column));
    let mut keep = |column| {
        columns.push(column);
        columns.len() - 1
    };
    let layout = Layout {
        verdict: verdict.map(&mut keep),
        duration: duration.map(&mut keep),
        unit: unit.unwrap_or_else(|| options.unit.clone()),
        failed: options.failed.as_deref(),
    };
    let table = reader.read(&columns, MAX_RUNS + 1)?;
    if table.len() > MAX_RUNS {
        return Err(too_many_runs().into());
    }
    progress::begin("reading runs", Some(table.len()));
    let mut previous = None;
    let mut met = Vec::new();
    for start in (0..table.len()).step_by(BATCH) {
        let batch = start..table.len().min(start + BATCH);
        let parse = |index| layout.run(table.row(index)).map_err(Box::new);
        let runs: Vec<_> = batch.clone().into_par_iter().map(parse).collect();
        for (row, run) in batch.clone().map(|index| table.row(index)).zip(runs) {
            let test = history.test(id_in(row.cell(0))?);
            let version = history.version(version_in(row.cell(1))?);
            if previous.replace(version) != Some(version) {
                met.resize(history.versions.len(), false);
                history.versions_interleave |= std::mem::replace(&mut met[version as usize], true);
            }
            if let Some((verdict, nanoseconds)) = run.map_err(|error| *error)? {
                history.record(test, Run::new(version, verdict, nanoseconds))?;
            }
        }
        progress::advance(batch.len());
    }
    Ok(())
}

fn version_in(cell: Cell<'_>) -> Result<&str, Diagnostic> {
    let missing = || cell.error("the run has no version").help("fill in the version on every row");
    Some(cell.word()).filter(|name| !name.is_empty()).ok_or_else(missing)
}

impl Layout<'_> {
    /// The verdict and the duration in a row, or None if the test did not run.
    fn run(&self, row: Row<'_>) -> Result<Option<(Verdict, Option<u64>)>, Diagnostic> {
        let read = |column| verdict::read(row.cell(column), self.failed, One::Unknown);
        let Some(verdict) = self.verdict.map_or(Ok(Some(Verdict::Unknown)), read)? else {
            return Ok(None);
        };
        let duration =
            self.duration.map_or(Ok(None), |column| self.nanoseconds(row.cell(column)))?;
        Ok(Some((verdict, duration)))
    }

    fn nanoseconds(&self, cell: Cell<'_>) -> Result<Option<u64>, Diagnostic> {
        if ["na", "n/a", "null", "-"].iter().any(|word| cell.word().eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let Some(seconds) = self.unit.seconds_in(cell)? else { return Ok(None) };
        u64::try_from((seconds * Number::from(1_000_000_000)).round()).map(Some).map_err(|_| {
            cell.error(format!("{} comes to more than 500 years", cell.quoted()))
                .help("name the unit of the durations, as in `--cost-unit ns`")
        })
    }
}
