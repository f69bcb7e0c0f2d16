//! Which test ran in which version, with what verdict and for how long.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use schemars::JsonSchema;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::Number;

pub(crate) const MAX_RUNS: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    Failed,
    /// The test ran, but the file gives no verdict, or a numeric code whose meaning is not known.
    Unknown,
}

/// One execution of a test, in 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    /// An index into [`History::versions`].
    pub version: u32,
    pub verdict: Verdict,
    timed: bool,
    nanoseconds: u64,
}

impl Run {
    pub fn new(version: u32, verdict: Verdict, nanoseconds: Option<u64>) -> Self {
        Self {
            version,
            verdict,
            timed: nanoseconds.is_some(),
            nanoseconds: nanoseconds.unwrap_or(0),
        }
    }

    pub fn nanoseconds(self) -> Option<u64> {
        self.timed.then_some(self.nanoseconds)
    }
}

/// What a JUnit report calls a test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub class: String,
    pub name: String,
    pub file: Option<String>,
}

/// The file that holds a test, or else its class, as far as its names tell.
pub(crate) fn home<'a>(id: &'a str, origin: Option<&'a Origin>) -> Option<&'a str> {
    let file =
        id.split_once("::").map(|it| it.0).filter(|it| it.contains('/') || it.ends_with(".py"));
    let class = || {
        let class = Some(&*origin?.class).filter(|class| !class.is_empty())?;
        // pytest writes a module and its classes as one dotted name.
        let is_module = |part: &&str| part.starts_with("test_") || part.ends_with("_test");
        let classes = class.rsplit('.').take_while(|part| !is_module(part));
        let length: usize = classes.map(|part| part.len() + 1).sum();
        Some(class.len().checked_sub(length).map_or(class, |end| &class[..end]))
    };
    file.or_else(|| origin?.file.as_deref()).or_else(class)
}

/// What a history knows of one test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub cost: Option<Number>,
    /// Oldest first. A version may hold several.
    pub runs: Vec<Run>,
    pub origin: Option<Box<Origin>>,
    /// The last time that a JUnit report had it as skipped. Its verdict means nothing.
    pub skip: Option<Run>,
    /// What must be set up before it runs, as positions in [`History::set_ups`].
    pub set_ups: Vec<u32>,
}

impl Record {
    /// Its last skip, unless it has run since.
    pub fn standing_skip(&self) -> Option<Run> {
        self.skip.filter(|skip| self.runs.last().is_none_or(|run| run.version < skip.version))
    }

    pub fn runs_before(&self, version: u32) -> &[Run] {
        &self.runs[..self.runs.partition_point(|run| run.version < version)]
    }

    /// The versions in which the test ran, oldest first, each once.
    pub fn versions(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.runs.chunk_by(|a, b| a.version == b.version).map(|runs| runs[0].version)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Oldest first.
    pub versions: Vec<String>,
    /// By id, in the order of first mention.
    pub tests: IndexMap<String, Record, FxBuildHasher>,
    /// The time that a file or a class takes beyond that of its tests, by its name.
    pub set_ups: IndexMap<String, Record, FxBuildHasher>,
    /// The paths that each version changed, where that is known.
    pub changes: FxHashMap<u32, Vec<String>>,
    pub readings: Vec<Reading>,
    /// Why some verdicts are unknown, if any are.
    pub doubt: Option<Doubt>,
}

impl History {
    /// Fails unless all verdicts are known, with an error that says how to supply them.
    pub fn require_verdicts(&self) -> Result<()> {
        match &self.doubt {
            Some(Doubt::Unexplained(question) | Doubt::NoVerdicts(question)) => {
                Err(question.clone().into())
            }
            None => Ok(()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Doubt {
    /// The verdicts are numeric codes, and it is not known which mean failure.
    Unexplained(Diagnostic),
    /// A log has no verdict column.
    NoVerdicts(Diagnostic),
}

/// The form of a history's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Form {
    /// A row for each test and a column for each version.
    Matrix,
    /// A row for each run.
    Log,
    /// A JUnit report, or a folder of them.
    Junit,
}

/// How one file or folder of a history was read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Reading {
    /// Its path, as given.
    pub file: String,
    /// What it was taken for.
    pub form: Form,
    /// The heading chosen for each of `test`, `version`, `verdict` and `duration` that it has.
    pub columns: IndexMap<String, String>,
    /// The unit of the bare numbers in its duration column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
}

impl Reading {
    pub(crate) fn new(file: &str, form: Form) -> Self {
        Self { file: file.to_owned(), form, columns: IndexMap::new(), unit: None }
    }
}
