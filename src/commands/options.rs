//! The options of every question about a spec.

use std::time::{Duration, Instant};

use crate::analysis::combinations::Strength;
use crate::analysis::coverage::Criterion;
use crate::language::model::Flavour;

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// How to analyse a spec. Start from `Options::default()`, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// By default C/DC, or MC/DC where a flavour is named here or in the spec.
    pub criterion: Option<Criterion>,
    /// By default the spec's, else unique-cause.
    pub flavour: Option<Flavour>,
    /// Aim for few tests that meet every goal, and list no subdomains.
    pub minimal: bool,
    /// Let each subdomain be a whole path, so that none overlap. Their number can double with each
    /// decision.
    pub paths: bool,
    /// Also add tests at and on both sides of each comparison.
    pub boundary: bool,
    /// Also kill the mutants, or in `coverage` score them.
    pub mutants: bool,
    /// How many choices each combination has that a suite should cover. By default 2 for a version
    /// with no decision, and otherwise none.
    pub strength: Option<Strength>,
    /// How long to search for a smaller suite of combinations, as a multiple of the default.
    pub effort: usize,
    /// Have `cells` list its frames.
    pub frames: bool,
    /// Also add a test for each fault.
    pub faults: bool,
    /// The seed of every random choice.
    pub seed: u64,
    /// The time allowed for one question to the solver; 10 seconds by default.
    pub timeout: Duration,
    /// When the solver is to stop. What is left then counts as undecided.
    pub deadline: Option<Instant>,
    /// Where `refine` finds an expected value that was right for the old version, update it.
    pub accept: bool,
    /// Take the spec's bounds and presumptions as given. Verdicts that rest on them then say so.
    pub adopt: bool,
    /// The most subdomains to list for a version; 100,000 by default.
    pub max_subdomains: Option<usize>,
    /// How `partition` writes cells.
    pub notation: Notation,
    /// How many suites `reuse` draws and runs, beside working its figures out.
    pub simulate: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            criterion: None,
            flavour: None,
            minimal: false,
            paths: false,
            boundary: false,
            mutants: false,
            strength: None,
            effort: 1,
            frames: false,
            faults: false,
            seed: 0,
            timeout: DEFAULT_TIMEOUT,
            deadline: None,
            accept: false,
            adopt: false,
            max_subdomains: None,
            notation: Notation::Names,
            simulate: None,
        }
    }
}

/// How a subdomain's cells are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// By the names of their choices.
    Names,
    /// By the numbers of their choices, as in `P1223X`.
    Index,
}

/// `timeout`, or the time left until the deadline if that is less.
pub(crate) fn within(timeout: Duration, deadline: Option<Instant>) -> Duration {
    deadline.map_or(timeout, |end| end.saturating_duration_since(Instant::now()).min(timeout))
}
