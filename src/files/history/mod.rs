//! Reads histories. Any number of files, of any form, are merged into one [`History`].

mod changes;
mod columns;
mod log;
mod matrix;
mod moment;
mod order;
mod reported;
mod reports;
mod verdict;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::moment::Moments;
use self::order::Evidence;
use self::reported::Reported;
use super::ids::look_alikes;
use super::junit;
use super::table::{Header, Reader, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{CostUnit, Doubt, Form, History, MAX_RUNS, Reading, Record, Run};

pub(crate) use changes::{changed_paths, read_changes};
pub use order::VersionOrder;

/// How to read a history. Start from `HistoryOptions::default()`, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HistoryOptions {
    /// The heading of the column that names the test.
    pub test_column: Option<String>,
    /// The heading of the column of a log that names the version.
    pub version_column: Option<String>,
    /// The heading of the column of a log that holds the verdict.
    pub verdict_column: Option<String>,
    /// The heading of the column that holds the duration.
    pub duration_column: Option<String>,
    /// The verdicts that mean a failure, such as `1`.
    pub failed: Vec<String>,
    /// The order of the versions, where the files leave it ambiguous.
    pub order: Option<VersionOrder>,
    /// The unit of bare costs, durations and budgets, and of the result; minutes by default.
    pub unit: CostUnit,
}

impl Default for HistoryOptions {
    fn default() -> Self {
        Self {
            test_column: None,
            version_column: None,
            verdict_column: None,
            duration_column: None,
            failed: Vec::new(),
            order: None,
            unit: CostUnit::minutes(),
        }
    }
}

pub(crate) struct HistoryReader<'a> {
    options: &'a HistoryOptions,
    /// In the order of first mention. `finish` sorts them.
    versions: IndexSet<String, FxBuildHasher>,
    tests: IndexMap<String, Record, FxBuildHasher>,
    reported: Reported,
    /// Why each report that could not be read is left out.
    damaged: Vec<Diagnostic>,
    changes: FxHashMap<u32, Vec<String>>,
    runs: usize,
    most_runs: usize,
    /// Whether the input's form implies the order of versions, as a matrix's columns do.
    order_is_given: bool,
    /// Whether a log's rows for some version are not contiguous.
    versions_interleave: bool,
    /// When each version first ran, if a log says.
    times: FxHashMap<u32, Moments>,
    readings: Vec<Reading>,
    doubt: Option<Doubt>,
    warnings: Vec<Diagnostic>,
}

impl<'a> HistoryReader<'a> {
    pub fn new(options: &'a HistoryOptions) -> Self {
        Self {
            options,
            versions: IndexSet::default(),
            tests: IndexMap::default(),
            reported: Reported::default(),
            damaged: Vec::new(),
            changes: FxHashMap::default(),
            runs: 0,
            most_runs: MAX_RUNS,
            order_is_given: false,
            versions_interleave: false,
            times: FxHashMap::default(),
            readings: Vec::new(),
            doubt: None,
            warnings: Vec::new(),
        }
    }

    /// Adds the next file. A version or test that an earlier file names is the same one.
    pub fn add(&mut self, source: &Source) -> Result<()> {
        if junit::is_xml(source) {
            return self.add_report(source);
        }
        let reader = Reader::open(source, &columns::expected(self.options))?;
        if columns::is_log(reader.header(), self.options) {
            log::read(self, reader)
        } else {
            matrix::read(self, reader)
        }
    }

    /// The history, and warnings about how it was understood.
    pub fn finish(mut self) -> Result<(History, Vec<Diagnostic>)> {
        self.leave_out_damaged()?;
        if let Some(doubt) = self.misordered_reports().filter(|_| self.options.order.is_none()) {
            return Err(doubt.into());
        }
        let mut names: Vec<String> = self.versions.drain(..).collect();
        let evidence = Evidence {
            names: &names,
            times: (0..names.len() as u32)
                .map(|version| self.times.get(&version).copied())
                .collect(),
            is_given: self.order_is_given,
            interleaves: self.versions_interleave,
        };
        let order = evidence.order(self.options.order)?;
        let mut place = vec![0; order.len()];
        (0..).zip(&order).for_each(|(rank, &version)| place[version] = rank);
        let versions: Vec<String> =
            order.iter().map(|&old| std::mem::take(&mut names[old])).collect();
        // Ids from JUnit reports were not typed by hand, so they are not checked for typos.
        self.warnings.extend(look_alikes("test", self.tests.keys()));
        let mut set_ups = std::mem::take(&mut self.reported).finish(&mut self.tests);
        self.warnings.extend(look_alikes("version", &versions));
        for Record { runs, skip, .. } in self.tests.values_mut().chain(set_ups.values_mut()) {
            runs.iter_mut().chain(skip).for_each(|run| run.version = place[run.version as usize]);
            runs.sort_by_key(|run| run.version);
            runs.shrink_to_fit();
        }
        let changes = self.changes.drain().map(|(at, paths)| (place[at as usize], paths)).collect();
        let Self { tests, readings, doubt, warnings, .. } = self;
        Ok((History { versions, tests, set_ups, changes, readings, doubt }, warnings))
    }

    /// Notes which `columns` of a table hold the test, version, verdict and duration.
    fn note_columns(
        &mut self,
        header: &Header,
        form: Form,
        columns: [Option<usize>; 4],
        unit: &CostUnit,
    ) {
        let mut reading = Reading::new(header.file(), form);
        for (role, column) in ["test", "version", "verdict", "duration"].into_iter().zip(columns) {
            let name = column.and_then(|column| header.names().get(column));
            reading.columns.extend(name.map(|name| (role.to_owned(), name.clone())));
        }
        reading.unit = columns[3].map(|_| unit.name.clone());
        self.readings.push(reading);
    }

    fn version(&mut self, name: &str) -> u32 {
        let known = self.versions.get_index_of(name);
        known.unwrap_or_else(|| self.versions.insert_full(name.to_owned()).0) as u32
    }

    fn test(&mut self, id: &str) -> usize {
        let known = self.tests.get_index_of(id);
        known.unwrap_or_else(|| self.tests.insert_full(id.to_owned(), Record::default()).0)
    }

    fn record(&mut self, test: usize, run: Run) -> Result<()> {
        self.runs += 1;
        self.tests[test].runs.push(run);
        if self.runs > self.most_runs { Err(too_many_runs().into()) } else { Ok(()) }
    }
}

fn too_many_runs() -> Diagnostic {
    Diagnostic::error("the history is over the limit of 20,000,000 runs")
        .help("leave out its oldest versions")
}

#[cfg(test)]
mod tests {
    use super::{HistoryOptions, HistoryReader, Result, Source, too_many_runs};

    fn read(files: &[&str], most_runs: usize) -> Result<()> {
        let options = HistoryOptions::default();
        let mut reader = HistoryReader { most_runs, ..HistoryReader::new(&options) };
        files.iter().try_for_each(|&text| reader.add(&Source::new("history", text)))
    }

    #[test]
    fn one_run_over_the_limit_is_refused_in_every_form_and_across_files() {
        let log = "test,build,result\na,1,pass\na,2,fail\n";
        let matrix = "test,V1,V2\na,pass,fail\n";
        let junit = "<testsuite><testcase name='a'/><testcase name='b'/></testsuite>";
        for files in [&[log][..], &[matrix], &[junit], &[log, matrix, junit]] {
            let runs = 2 * files.len();
            assert_eq!(read(files, runs), Ok(()), "{files:?}");
            assert_eq!(read(files, runs - 1), Err(too_many_runs().into()), "{files:?}");
        }
    }
}
