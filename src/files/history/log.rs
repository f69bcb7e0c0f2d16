//! A history with a row for each run.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::columns::{DURATION, TEST, TIMES, VERDICT, VERSION};
use super::moment::moments;
use super::verdict::{self, One};
use super::{HistoryReader, too_many_runs};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::duration::whole_nanoseconds;
use crate::files::ids::id_in;
use crate::files::table::{Cell, Reader, Row};
use crate::files::totals::set_totals_aside;
use crate::plan::{CostUnit, Doubt, Form, Run, Verdict};
use crate::progress;

/// Rows are parsed on all cores, this many at a time, and then recorded in order.
const BATCH: usize = 1 << 16;

/// Column indices in the table as it is read, where test and version are columns 0 and 1.
struct Layout<'a> {
    verdict: Option<usize>,
    duration: Option<usize>,
    unit: CostUnit,
    unit_nanoseconds: Option<u64>,
    failed: &'a [String],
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
        let question = header.error("which column holds the verdict?").note(header.listing());
        let question = question.help("name it with `--verdict-column NAME`");
        history.doubt.get_or_insert(Doubt::NoVerdicts(question));
    }
    let unit = duration.and_then(|column| CostUnit::ending(&header.names()[column]));
    let unit = unit.unwrap_or_else(|| options.unit.clone());
    let chosen = [Some(columns[0]), Some(columns[1]), verdict, duration];
    history.note_columns(header, Form::Log, chosen, &unit);
    let time = header.all_of(TIMES).into_iter().find(|column| !chosen.contains(&Some(*column)));
    let mut keep = |column| {
        columns.push(column);
        columns.len() - 1
    };
    let time = time.map(&mut keep);
    let layout = Layout {
        verdict: verdict.map(&mut keep),
        duration: duration.map(&mut keep),
        unit_nanoseconds: whole_nanoseconds(&unit.seconds),
        unit,
        failed: &options.failed,
    };
    let mut table = reader.read(&columns, history.most_runs + 1)?;
    if table.len() > history.most_runs {
        return Err(too_many_runs().into());
    }
    history.warnings.extend(set_totals_aside(&mut table, 0)?);
    progress::begin("reading runs", Some(table.len()));
    let (mut previous, mut expected) = (None, 0);
    let mut met = Vec::new();
    for start in (0..table.len()).step_by(BATCH) {
        let batch = start..table.len().min(start + BATCH);
        let parse = |index| layout.run(table.row(index));
        let runs: Vec<_> = batch.clone().into_par_iter().map(parse).collect();
        for (row, run) in batch.clone().map(|index| table.row(index)).zip(runs) {
            let id = id_in(row.cell(0))?;
            // Builds mostly run their tests in the same order, so try the next test before hashing.
            let is_expected = history.tests.get_index(expected).is_some_and(|(next, _)| next == id);
            let test = if is_expected { expected } else { history.test(id) };
            expected = test + 1;
            let name = version_in(row.cell(1))?;
            let version = match previous {
                Some((same, version)) if same == name => version,
                _ => {
                    let version = history.version(name);
                    met.resize(history.versions.len(), false);
                    history.versions_interleave |=
                        std::mem::replace(&mut met[version as usize], true);
                    previous = Some((name, version));
                    if let Some(column) = time {
                        history
                            .times
                            .entry(version)
                            .or_insert_with(|| moments(row.cell(column).word()));
                    }
                    version
                }
            };
            if let Some((verdict, nanoseconds)) = run? {
                if let Some(column) = layout.verdict.filter(|_| verdict == Verdict::Unknown)
                    && !matches!(history.doubt, Some(Doubt::Unexplained(_)))
                {
                    let question = verdict::question(row.cell(column), layout.failed);
                    history.doubt = Some(Doubt::Unexplained(question));
                }
                history.record(test, Run::new(version, verdict, nanoseconds))?;
            }
        }
        progress::advance(batch.len());
    }
    Ok(())
}

fn version_in(cell: Cell<'_>) -> Result<&str> {
    cell.refuse_if_shown_otherwise()?;
    let missing =
        || cell.error("the run has no version").help("fill in the version on every row").into();
    Some(cell.word()).filter(|name| !name.is_empty()).ok_or_else(missing)
}

impl Layout<'_> {
    /// The verdict and the duration in a row, or None if the test did not run.
    fn run(&self, row: Row<'_>) -> Result<Option<(Verdict, Option<u64>)>> {
        let read = |column| verdict::read(row.cell(column), self.failed, One::Unknown);
        let Some(verdict) = self.verdict.map_or(Ok(Some(Verdict::Unknown)), read)? else {
            return Ok(None);
        };
        let duration =
            self.duration.map_or(Ok(None), |column| self.nanoseconds(row.cell(column)))?;
        Ok(Some((verdict, duration)))
    }

    fn nanoseconds(&self, cell: Cell<'_>) -> Result<Option<u64>> {
        if let Some(((digits, places), unit)) = cell.short_decimal().zip(self.unit_nanoseconds) {
            let divisor = 10u128.pow(places);
            let rounded = (u128::from(digits) * u128::from(unit) + divisor / 2) / divisor;
            if let Ok(nanoseconds) = u64::try_from(rounded) {
                return Ok(Some(nanoseconds));
            }
        }
        if ["na", "n/a", "null", "-"].iter().any(|word| cell.word().eq_ignore_ascii_case(word)) {
            return Ok(None);
        }
        let Some(seconds) = self.unit.seconds_in(cell)? else { return Ok(None) };
        whole_nanoseconds(&seconds).map(Some).ok_or_else(|| {
            cell.error(format!("{} comes to more than 500 years", cell.quoted()))
                .help("name the unit of the durations, as in `--cost-unit ns`")
                .into()
        })
    }
}
