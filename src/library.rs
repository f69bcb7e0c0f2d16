//! The public face of the crate. It is kept small, because it is kept for good.

mod planning;
pub(crate) mod reading;

use std::path::Path;

use crate::check;
use crate::diagnostic::{Diagnostic, Error};
use crate::formats::cases::Cases;
use crate::formats::table::Source;
use crate::job::{Job, Notation, Options};
use crate::model;
use crate::report::{
    CellsReport, CheckReport, CoverageReport, DiffReport, PartitionReport, RefineReport,
    ReuseReport, SuiteReport,
};
use crate::reuse::Pair;

pub use planning::plan;

/// A `.pdt` spec whose names and types are checked.
#[derive(Clone, Debug)]
pub struct Spec(model::Spec);

impl Spec {
    /// Reads a file, and those that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        check::load(path.as_ref(), reading::spec_text).map(Self)
    }

    /// Checks a spec that includes nothing. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let mut include = |_: &Path| Err("only `Spec::load` reads includes".to_owned());
        check::check(name, text.to_owned(), &mut include).map(Self)
    }

    /// The names of its versions, in order.
    pub fn versions(&self) -> impl Iterator<Item = &str> {
        self.0.versions.iter().map(|version| version.name.as_str())
    }

    /// Starts an analysis. It fails if no input meets the assumptions.
    pub fn analysis(&self, options: Options) -> Result<Analysis<'_>, Error> {
        Job::new(&self.0, options).map(Analysis)
    }
}

/// A suite's file: CSV, TSV or a workbook. It is read against a spec when it is used.
pub struct Suite(Source);

impl Suite {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        reading::source(path.as_ref()).map(Self)
    }

    /// Takes a file's content. Messages call it `name`.
    pub fn new(name: &str, content: impl Into<Vec<u8>>) -> Self {
        Self(Source::new(name, content))
    }

    /// Reads `name` from the column with this heading, as `--column` does. An empty heading says
    /// that it has no column.
    pub fn with_column(mut self, name: &str, heading: &str) -> Self {
        self.0.columns.push((name.to_owned(), heading.to_owned()));
        self
    }
}

/// Questions about one spec. Each method does what the command of its name does, and later ones
/// reuse the work of earlier ones. It stays on the thread that made it.
///
/// Where the solver gives up on part of a question, the report says so: it is not `complete`, or
/// holds a verdict or a goal that is undecided.
pub struct Analysis<'s>(Job<'s>);

impl<'s> Analysis<'s> {
    /// Looks for gaps, overlaps, empty choices, dead branches, cut cells and faults.
    pub fn check(&mut self) -> Result<CheckReport, Error> {
        self.0.check()
    }

    /// Counts the cells.
    pub fn cells(&mut self) -> Result<CellsReport, Error> {
        self.0.cells()
    }

    /// Lists a version's subdomains.
    pub fn partition(&mut self, version: &str) -> Result<PartitionReport, Error> {
        self.0.partition(&[self.version(version)?], Notation::Names)
    }

    /// Takes the weights of later figures from rows of real inputs, as `--profile` does. The rows
    /// need no ids.
    pub fn use_profile(&mut self, rows: &Suite) -> Result<(), Error> {
        self.0.use_profile(&rows.0)
    }

    /// Works out how far the old version's tests serve the new.
    pub fn reuse(&mut self, old: &str, new: &str) -> Result<ReuseReport, Error> {
        self.0.reuse(&[self.pair(old, new)?], None, None)
    }

    /// Extends a suite for the old version, or else a generated one, to serve the new.
    pub fn refine(
        &mut self,
        old: &str,
        new: &str,
        suite: Option<&Suite>,
    ) -> Result<RefineReport, Error> {
        let given = self.cases_if_given(suite)?;
        self.0.refine(self.pair(old, new)?, given.as_ref())
    }

    /// Writes a suite for a version, or completes one.
    pub fn generate(&mut self, version: &str, suite: Option<&Suite>) -> Result<SuiteReport, Error> {
        let given = self.cases_if_given(suite)?;
        Ok(self.0.generate(self.version(version)?, given.as_ref())?.0)
    }

    /// Finds what a suite covers and misses.
    pub fn coverage(&mut self, version: &str, suite: &Suite) -> Result<CoverageReport, Error> {
        let given = self.cases(suite)?;
        self.0.coverage(self.version(version)?, &given)
    }

    /// Lists the edits between two versions, compares their results, and classes the tests of a suite.
    pub fn diff(
        &mut self,
        old: &str,
        new: &str,
        suite: Option<&Suite>,
    ) -> Result<DiffReport, Error> {
        let given = self.cases_if_given(suite)?;
        self.0.diff(self.pair(old, new)?, given.as_ref())
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    fn version(&self, name: &str) -> Result<usize, Error> {
        self.0.spec.find_version(Some(name))
    }

    fn pair(&self, old: &str, new: &str) -> Result<Pair, Error> {
        Ok(Pair { old: self.version(old)?, new: self.version(new)? })
    }

    fn cases(&mut self, suite: &Suite) -> Result<Cases<'s>, Error> {
        let cases = Cases::read(self.0.spec, &suite.0)?;
        let mut doubts = cases.doubts();
        doubts.retain(|doubt| !self.0.warnings.contains(doubt));
        self.0.warnings.append(&mut doubts);
        Ok(cases)
    }

    fn cases_if_given(&mut self, suite: Option<&Suite>) -> Result<Option<Cases<'s>>, Error> {
        suite.map(|suite| self.cases(suite)).transpose()
    }
}
