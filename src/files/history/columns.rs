//! Identifies a history's columns by their headings. An ambiguity is an error that names the flag
//! to pass.

use super::HistoryOptions;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::files::table::Header;
use crate::plan::CostUnit;

/// What a column can hold. The flag that names it is `--NOUN-column`.
pub(super) struct Role {
    noun: &'static str,
    names: &'static [&'static str],
    /// Fallback headings, used only if none of `names` is present.
    weaker_names: &'static [&'static str],
}

pub(super) const TEST: Role = Role {
    noun: "test",
    names: &["test", "test_id", "test_name", "test_case", "test_case_id", "name"],
    // In a log, `id` often numbers the runs.
    weaker_names: &["id"],
};
pub(super) const VERSION: Role = Role {
    noun: "version",
    names: &["version", "cycle", "build", "build_id", "build_number", "release"],
    weaker_names: &["commit", "revision"],
};
pub(super) const VERDICT: Role =
    Role { noun: "verdict", names: &["verdict", "result", "outcome", "status"], weaker_names: &[] };
pub(super) const DURATION: Role = Role {
    noun: "duration",
    names: &["duration", "cost", "test_cost", "elapsed", "run_time"],
    weaker_names: &[],
};

/// Headings of a column that says when a run took place.
pub(super) const TIMES: &[&str] = &[
    "timestamp",
    "date",
    "datetime",
    "time",
    "started",
    "started_at",
    "start_time",
    "created_at",
    "finished_at",
    "run_at",
    "run_date",
    "when",
    "executed",
    "executed_at",
    "executed_on",
    "execution_date",
    "run_on",
    "datum",
];

impl Role {
    /// The column that the user `named`, or else the one with a usual heading.
    pub fn find(&self, header: &Header, named: Option<&str>) -> Result<Option<usize>> {
        if let Some(name) = named {
            return Ok(Some(header.find(name)?.ok_or_else(|| unknown_column(header, name))?));
        }
        let mut found = header.all_of(self.names);
        if self.noun == DURATION.noun {
            found.extend(
                (0..header.names().len()).filter(|&column| unit_of(header, column).is_some()),
            );
        }
        if found.is_empty() {
            found = header.all_of(self.weaker_names);
        }
        if let [first, second, ..] = found[..] {
            let (noun, first, second) = (self.noun, header.label(first), header.label(second));
            return Err(header
                .error(format!("is the {noun} in {first} or in {second}?"))
                .help(format!("say which with `--{noun}-column NAME`"))
                .into());
        }
        Ok(found.first().copied())
    }

    pub fn require(&self, header: &Header, named: Option<&str>) -> Result<usize> {
        let noun = self.noun;
        Ok(self.find(header, named)?.ok_or_else(|| {
            let error = header.error(format!("which column holds the {noun}?"));
            error.note(header.listing()).help(format!("name it with `--{noun}-column NAME`"))
        })?)
    }
}

fn unknown_column(header: &Header, name: &str) -> Diagnostic {
    let error = header.error(format!("no column is called `{name}`")).note(header.listing());
    match nearest(name, header.names().iter().map(String::as_str)) {
        Some(meant) => error.help(format!("did you mean `{meant}`?")),
        None => error,
    }
}

/// The unit in a heading such as `duration (s)`. A plain `time` may be the time of day, but with a
/// unit it is a duration.
fn unit_of(header: &Header, column: usize) -> Option<CostUnit> {
    let mut names = DURATION.names.iter().chain(&["time"]);
    names.find_map(|name| CostUnit::in_heading(&header.names()[column], name))
}

/// The headings that identify a history's header row.
pub(super) fn expected(options: &HistoryOptions) -> Vec<&str> {
    let HistoryOptions { test_column, version_column, verdict_column, duration_column, .. } =
        options;
    let named = [test_column, version_column, verdict_column, duration_column];
    let usual =
        [TEST, VERSION, VERDICT, DURATION].map(|role| [role.names, role.weaker_names].concat());
    named.into_iter().filter_map(Option::as_deref).chain(usual.concat()).collect()
}

pub(super) fn is_log(header: &Header, options: &HistoryOptions) -> bool {
    let telling = [VERSION.names, VERSION.weaker_names, VERDICT.names].concat();
    options.version_column.is_some()
        || options.verdict_column.is_some()
        || !header.all_of(&telling).is_empty()
}
