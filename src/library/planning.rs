//! Planning from files on disk.

use std::path::Path;

use super::Suite;
use super::reading::{self, load_history};
use crate::diagnostic::{Diagnostic, Error};
use crate::formats::suite::Suite as SuiteTable;
use crate::job::{self, Offer, PlanOptions};
use crate::report::PlanReport;

/// Does what `pdt plan` does: chooses among the tests of `suite`, or without one among those of
/// `history`, whose files and folders are oldest first. Returns the plan and any warnings.
pub fn plan(
    suite: Option<&Suite>,
    history: &[&Path],
    options: &PlanOptions,
) -> Result<(PlanReport, Vec<Diagnostic>), Error> {
    let mut warnings = Vec::new();
    let suite = suite.map(|suite| SuiteTable::read(&suite.0, &[])).transpose()?;
    let mut history = match history {
        [] => None,
        paths => Some(load_history(paths, &options.reading, &reading::source, &mut warnings)?),
    };
    let offer = Offer { file: suite.as_ref(), ..Offer::default() };
    let report = job::plan(&offer, history.as_mut(), options, &mut warnings)?;
    Ok((report, warnings))
}
