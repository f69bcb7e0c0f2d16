//! Which test ran in which version, with what verdict and for how long.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::Number;

pub(crate) const MAX_RUNS: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    Failed,
    /// The test ran, but the file does not say how it ended, or says so in an unexplained number.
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

/// What a history knows of one test.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub cost: Option<Number>,
    /// Oldest first. A version may hold several.
    pub runs: Vec<Run>,
}

impl Record {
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
}
