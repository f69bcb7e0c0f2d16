//! A plan's tests in the syntax of a test runner.
//!
//! An empty selection runs nothing, whatever the runner makes of an empty filter. A name is only
//! ever matched as text; one that the syntax cannot hold is an error. Where the runner cannot tell
//! a chosen test from one left out, a warning says so.

mod go;
mod javascript;
mod maven;
mod nextest;
mod pytest;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Error, Result, counted};
use crate::plan::{History, Origin, SuiteEntry};
pub(crate) use javascript::merge_by_file;

/// The longest argument that Linux passes to a program.
const LONGEST_ARGUMENT: usize = 128 * 1024 - 1;

/// A test runner, and the form in which it takes a list of tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runner {
    /// For `pytest @FILE`.
    Pytest,
    /// A filterset for `cargo nextest run -E`.
    Nextest,
    /// The same filterset, in a configuration file.
    NextestProfile,
    /// For `--gtest_flagfile=FILE`.
    Gtest,
    /// For `ctest --tests-from-file FILE`.
    Ctest,
    /// For `go test -run`.
    Go,
    /// For `mvn test -Dsurefire.includesFile=FILE`.
    Maven,
    /// One id on each line.
    List,
    /// Files for `jest --runTestsByPath`. Plan with [`crate::PlanOptions::whole_files`].
    Jest,
    /// Files for `vitest run`, likewise.
    Vitest,
}

#[derive(Clone, Copy)]
pub(crate) struct Test<'a> {
    pub id: &'a str,
    /// What a JUnit report calls it, if one does.
    pub origin: Option<&'a Origin>,
}

impl<'a> Test<'a> {
    /// Its class, which may be empty, and its name.
    fn parts(self) -> (&'a str, &'a str) {
        match self.origin {
            Some(origin) => (&origin.class, &origin.name),
            None => self.id.split_once("::").unwrap_or(("", self.id)),
        }
    }

    fn unwritable(self, runner: &str, why: &str) -> Error {
        Diagnostic::error(format!(
            "`{}` cannot be named to {runner}: {why}",
            self.id.escape_debug()
        ))
        .help("rename the test, or plan a suite without it with `--tests`")
        .into()
    }
}

pub(crate) struct Selection<'a> {
    /// In the order to run them.
    pub chosen: &'a [Test<'a>],
    pub others: &'a [Test<'a>],
    /// Whether these are the tests that exist now, and not those that a history remembers.
    pub is_current: bool,
    /// Whether there is a file or folder at a path, seen from where the runner starts.
    pub exists: &'a dyn Fn(&str) -> bool,
}

impl Selection<'_> {
    pub fn write(&self, runner: Runner, warnings: &mut Vec<Diagnostic>) -> Result<String> {
        let lines = match runner {
            Runner::Pytest => pytest::arguments(self, warnings),
            Runner::Nextest => vec![nextest::filterset(self, warnings)],
            Runner::NextestProfile => nextest::profile(self, warnings),
            Runner::Gtest => vec![gtest_flag(self.chosen)?],
            // Some versions of CTest take an empty file for no filter.
            Runner::Ctest if self.chosen.is_empty() => vec!["(no test is selected)".to_owned()],
            Runner::Ctest => self.chosen.iter().map(|&test| ctest_name(test).to_owned()).collect(),
            Runner::Go => vec![go::pattern(self, warnings)],
            Runner::Maven => maven::includes(self, warnings)?,
            Runner::Jest | Runner::Vitest => javascript::files(self, runner, warnings),
            Runner::List => self.chosen.iter().map(|test| test.id.to_owned()).collect(),
        };
        if !self.is_current && !matches!(runner, Runner::Nextest | Runner::NextestProfile) {
            let warning = Diagnostic::warning(
                "the selection lacks any test that was added since the last report",
            );
            warnings
                .push(warning.help("list the tests that exist now, and pass them with `--tests`"));
        }
        let breaks =
            |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}');
        if let Some(line) = lines.iter().find(|line| line.contains(breaks)) {
            let test = self.chosen.iter().find(|test| test.id.contains(breaks));
            let test = test.copied().unwrap_or(Test { id: line, origin: None });
            let why = "it holds a line break or a control character";
            return Err(test.unwritable("the runner", why));
        }
        let way_round = match runner {
            Runner::Nextest => Some("write it as a profile, with `-o selection.toml`"),
            Runner::Go => Some("split it with `--workers`, or plan each package by itself"),
            _ => None,
        };
        let is_long = lines.iter().any(|line| line.len() > LONGEST_ARGUMENT);
        if let Some(cure) = way_round.filter(|_| is_long) {
            let message = "the selection is over 128 KiB, the limit of one argument of a command";
            return Err(Diagnostic::error(message).help(cure).into());
        }
        Ok(lines.into_iter().map(|line| line + "\n").collect())
    }

    /// A warning for the tests that were not chosen, but that the runner `also_runs`.
    fn overshoot(&self, why: &str, also_runs: impl Fn(Test<'_>) -> bool) -> Option<Diagnostic> {
        let extra: Vec<&Test<'_>> = self.others.iter().filter(|&&test| also_runs(test)).collect();
        let (count, first) = (counted(extra.len(), "test"), extra.first()?.id);
        Some(
            Diagnostic::warning(format!("the selection also runs {count}, such as `{first}`"))
                .note(why),
        )
    }
}

fn ctest_name(test: Test<'_>) -> &str {
    test.origin.map_or(test.id, |origin| &origin.name)
}

/// The one line of a file for `--gtest_flagfile`.
fn gtest_flag(tests: &[Test<'_>]) -> Result<String> {
    let name = |&test: &Test<'_>| {
        let name = match test.parts() {
            (class, name) if class.is_empty() || (class == name && name.contains('.')) => {
                name.to_owned()
            }
            (class, name) => format!("{class}.{name}"),
        };
        if name.contains([':', '-', '*', '?']) {
            return Err(
                test.unwritable("GoogleTest", "a filter cannot escape `:`, `-`, `*` or `?`")
            );
        }
        Ok(name)
    };
    let names: Vec<String> = tests.iter().map(name).collect::<Result<_>>()?;
    Ok(format!(
        "--gtest_filter={}",
        if names.is_empty() { "-*".to_owned() } else { names.join(":") }
    ))
}

/// Gives a history's tests the ids of the `suite`, where that lists them as pytest or nextest does.
pub(crate) fn adopt_ids(history: &mut History, suite: &[SuiteEntry]) {
    let origins = history.tests.values().enumerate().filter_map(|(index, record)| {
        let origin = record.origin.as_deref()?;
        Some(((origin.class.clone(), origin.name.clone()), index))
    });
    let mut origins: FxHashMap<(String, String), usize> = origins.collect();
    for id in suite.iter().map(|test| &test.id) {
        let listed = || id.split_once(' ').map(|(binary, name)| (binary.into(), name.into()));
        if !history.tests.contains_key(id)
            && let Some(index) =
                pytest::reported_as(id).or_else(listed).and_then(|key| origins.remove(&key))
        {
            // This fails only for an id that is taken, and that was ruled out.
            let _ = history.tests.replace_index(index, id.clone());
        }
    }
}
