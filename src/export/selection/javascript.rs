//! Files for Jest and Vitest. Their tests share a file's state, so a file runs whole or not at all.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Runner, Selection, Test};
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::{History, Record, Run, SuiteEntry, Verdict};

pub(super) fn files(
    selection: &Selection,
    runner: Runner,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<String> {
    // Jest fails on a file that is gone.
    let kept =
        selection.chosen.iter().filter(|it| selection.is_current || (selection.exists)(it.id));
    let files = kept.map(|test| test.id).collect_vec();
    if runner == Runner::Vitest {
        let also_runs = |test: Test| files.iter().any(|file| test.id.contains(file));
        warnings.extend(
            selection.overshoot("Vitest runs each file whose path holds a given one", also_runs),
        );
    }
    files
        .iter()
        .map(|file| format!("{}{file}", if file.starts_with('-') { "./" } else { "" }))
        .collect()
}

/// Makes each file one test, called as in `suite` if that has it, perhaps by its absolute path.
pub(crate) fn merge_by_file(history: &mut History, suite: &[SuiteEntry]) -> Result<()> {
    let mut files: IndexMap<String, Vec<Record>> = IndexMap::new();
    for (id, record) in history.tests.drain(..) {
        let file = record.origin.as_ref().map_or(Some(id.clone()), |origin| origin.file.clone());
        let unplaced = || {
            Diagnostic::error(format!("the reports do not say which file holds `{id}`")).help(
                "for Jest, set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true and start the reports afresh",
            )
        };
        files.entry(file.ok_or_else(unplaced)?).or_default().push(record);
    }
    let absolute = |path: &str| std::path::absolute(Path::new(path)).ok();
    let listed: IndexMap<_, _> = suite.iter().map(|test| (absolute(&test.id), &test.id)).collect();
    for (file, records) in files {
        let set_ups = records.iter().flat_map(|it| &it.set_ups).unique();
        let set_ups = set_ups
            .flat_map(|&at| &history.set_ups[at as usize].runs)
            .into_group_map_by(|it| it.version);
        let runs = records.iter().flat_map(|it| it.runs.chunk_by(|a, b| a.version == b.version));
        let runs =
            runs.into_group_map_by(|runs| runs[0].version).into_iter().sorted_by_key(|it| it.0);
        let merged = runs.map(|(version, tests)| {
            let has_failed = tests
                .iter()
                .any(|runs| runs.last().is_some_and(|it| it.verdict == Verdict::Failed));
            let all = tests
                .into_iter()
                .flatten()
                .chain(set_ups.get(&version).into_iter().flatten().copied());
            let time = all.filter_map(|run| run.nanoseconds()).reduce(u64::saturating_add);
            Run::new(version, if has_failed { Verdict::Failed } else { Verdict::Passed }, time)
        });
        let skip = records.iter().filter_map(|it| it.skip).max_by_key(|skip| skip.version);
        let record = Record {
            runs: merged.collect(),
            skip,
            cost: records[0].cost.clone(),
            ..Record::default()
        };
        history
            .tests
            .insert(listed.get(&absolute(&file)).map_or(file.clone(), |&id| id.clone()), record);
    }
    Ok(())
}
