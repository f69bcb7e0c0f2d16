//! What the commands take: a spec, a suite and a history.

use std::path::Path;

use super::{Analysis, Options};
use crate::diagnostic::{Diagnostic, Error};
use crate::files::disk;
use crate::files::history::{HistoryOptions, read_changes};
use crate::files::table::{Source, Table};
use crate::language::{check, model, syntax};
use crate::plan::{self, CostUnit};

/// A `.pdt` spec whose names and types are checked.
#[derive(Clone, Debug)]
pub struct Spec(pub(super) model::Spec);

impl Spec {
    /// The text of a small spec to start from, as `pdt init` writes it.
    pub const STARTER: &str = include_str!("starter.pdt");

    /// Reads a file, and those that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path.as_ref(), disk::spec_text)
    }

    pub(crate) fn load_with(
        path: &Path,
        read: impl Fn(&Path) -> Result<String, Error>,
    ) -> Result<Self, Error> {
        check::load(path, read).map(Self)
    }

    /// Checks a spec that includes nothing. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let mut include = |_: &Path| Err("only `Spec::load` reads includes".to_owned());
        check::check(name, text.to_owned(), &mut include).map(Self)
    }

    /// Sets a spec's text in the standard layout, as `pdt fmt` does. Messages call it `name`.
    pub fn format(name: &str, text: &str) -> Result<String, Error> {
        syntax::format(name, text)
    }

    /// The names of its versions, in order.
    pub fn versions(&self) -> impl Iterator<Item = &str> {
        self.0.versions.iter().filter(|it| it.is_declared).map(|version| version.name.as_str())
    }

    /// This spec after earlier releases, oldest first, as `--old` gives them. The last version of the
    /// latest becomes the first version, and the old one of [`Self::pair_or_last`].
    pub fn after(self, earlier: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let mut all: Vec<model::Spec> = earlier.into_iter().map(|it| it.0).collect();
        let Some(latest) = all.len().checked_sub(1) else { return Ok(self) };
        all.push(self.0);
        let names = all.iter().map(|it| Ok(it.versions[it.find_version(None)?].name.clone()));
        let names = names.collect::<Result<Vec<_>, Error>>()?;
        let named = all.into_iter().zip(&names).enumerate().map(|(at, (spec, name))| {
            let is_clear = at > latest || names.iter().filter(|it| *it == name).count() == 1;
            (if is_clear { name } else { spec.file() }.to_owned(), spec.into())
        });
        check::join(&named.collect::<Vec<check::Named>>(), latest).map(Self)
    }

    pub(crate) fn has_earlier_release(&self) -> bool {
        self.0.earlier.is_some()
    }

    /// The version called `name`, or the last one.
    pub fn version_or_last(&self, name: Option<&str>) -> Result<&str, Error> {
        Ok(&self.0.versions[self.0.find_version(name)?].name)
    }

    /// The two versions named, or the last two.
    pub fn pair_or_last(&self, names: Option<(&str, &str)>) -> Result<(&str, &str), Error> {
        let (old, new) = self.0.find_pair(names)?;
        Ok((&self.0.versions[old].name, &self.0.versions[new].name))
    }

    /// Starts an analysis. It fails if no input meets the assumptions.
    pub fn analysis(&self, options: Options) -> Result<Analysis<'_>, Error> {
        Analysis::new(&self.0, options)
    }
}

/// A suite's file: CSV, TSV or a workbook. It is read against a spec when it is used.
pub struct Suite(pub(crate) Source);

impl Suite {
    /// Reads a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        disk::source(path.as_ref()).map(Self)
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

    /// For a suite that pdt wrote for an earlier form of the spec: what it has no column for is new,
    /// and no other column is taken for that.
    pub(super) fn with_exact_columns(mut self, spec: &Spec) -> Self {
        let Ok(table) = Table::read(&self.0, &["id"]) else { return self };
        let inputs = spec.0.input_columns.iter().map(|it| it.name.to_string());
        let outputs = spec.0.output_columns.iter().map(|it| format!("expected_{}", it.name));
        let is_new = |name: &String| {
            [name, &format!("{name}_0")].iter().all(|it| table.header().all_of(&[it]).is_empty())
        };
        self.0
            .columns
            .extend(inputs.chain(outputs).filter(is_new).map(|name| (name, String::new())));
        self
    }
}

/// Past runs of tests: matrices, logs or JUnit reports.
pub struct History {
    pub(super) runs: plan::History,
    pub(super) unit: CostUnit,
    pub(super) warnings: Vec<Diagnostic>,
}

impl History {
    /// Reads files and folders, oldest first.
    pub fn load(paths: &[impl AsRef<Path>], options: &HistoryOptions) -> Result<Self, Error> {
        Self::load_with(paths, options, &disk::source)
    }

    pub(crate) fn load_with(
        paths: &[impl AsRef<Path>],
        options: &HistoryOptions,
        read: &dyn Fn(&Path) -> Result<Source, Error>,
    ) -> Result<Self, Error> {
        let (runs, warnings) = disk::load_history(paths, options, read)?;
        Ok(Self { runs, unit: options.unit.clone(), warnings })
    }

    /// Adds the paths that each version changed, from a table of `version,path`.
    pub fn with_changes(mut self, table: &Suite) -> Result<Self, Error> {
        self.warnings.extend(read_changes(&mut self.runs, &table.0)?);
        Ok(self)
    }

    /// What was doubtful in the files.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// The text of a file that a command wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Its content.
    pub text: String,
    /// What was doubtful on the way.
    pub warnings: Vec<Diagnostic>,
    /// The files of code that it refers to, which it must not replace.
    pub sources: Vec<std::path::PathBuf>,
}
