//! Compares the two versions of one function, and finds what becomes of its suite.

use std::time::Instant;

use super::changes::Common;
use super::{CompareOptions, VERSIONS};
use crate::commands::import::spec_of;
use crate::commands::{Options, Spec, Suite};
use crate::diagnostic::{Error, Result};
use crate::report::{ChangeCause, ChangedFunction, DiffVerdict, SuiteImpact};

/// A result of which nothing is known yet.
pub(super) fn open(common: &Common, cause: ChangeCause) -> ChangedFunction {
    ChangedFunction {
        function: common.function.name.clone(),
        place: common.reads[1].source.unit.locate(common.function.at),
        cause,
        through: common.through.clone(),
        verdict: DiffVerdict::Undecided,
        difference: None,
        assuming: Vec::new(),
        same_within: Vec::new(),
        undecided_because: Vec::new(),
        suite: None,
        spec: None,
    }
}

pub(super) fn judge(
    common: &Common,
    cause: ChangeCause,
    options: &CompareOptions,
) -> ChangedFunction {
    let mut result = open(common, cause);
    let mut fill = || {
        let (text, _, spec) = spec_of(&common.reads, &common.function.name, &options.import)?;
        result.spec = Some(text);
        let diff = spec
            .analysis(for_one_step(&options.analysis))?
            .compare_results(VERSIONS[0], VERSIONS[1])?;
        result.difference = diff.differences.into_iter().next();
        (result.verdict, result.assuming, result.same_within) =
            (diff.verdict, diff.assuming, diff.same_within);
        result.undecided_because = diff.undecided_because;
        result.suite = Some(suite_impact(&spec, common, options));
        Ok(())
    };
    if let Err(error) = fill() {
        result.undecided_because.push(summary(&error));
    }
    result
}

fn summary(error: &Error) -> String {
    error.diagnostics().first().map(|first| first.summary()).unwrap_or_default()
}

/// One function's comparison takes at most the timeout, and so does its suite.
fn for_one_step(options: &Options) -> Options {
    let own = Instant::now() + options.timeout;
    Options {
        minimal: true,
        deadline: Some(options.deadline.map_or(own, |all| all.min(own))),
        ..options.clone()
    }
}

fn suite_impact(spec: &Spec, common: &Common, options: &CompareOptions) -> SuiteImpact {
    let (name, stem) = (
        &common.function.name,
        common.reads[0].path.file_stem().unwrap_or_default().to_string_lossy(),
    );
    let files = options.suites.iter().flat_map(|folder| {
        [format!("{stem}.{name}.csv"), format!("{name}.csv")].map(|it| folder.join(it))
    });
    let file = files.into_iter().find(|file| file.is_file());
    let refined = || -> Result<_> {
        let suite =
            file.as_ref().map(Suite::load).transpose()?.map(|suite| suite.with_exact_columns(spec));
        spec.analysis(for_one_step(&options.analysis))?.refine(
            VERSIONS[0],
            VERSIONS[1],
            suite.as_ref(),
        )
    };
    let (refined, file) = (refined(), file.as_ref().map(|file| file.display().to_string()));
    match refined {
        Ok(report) => {
            let doubt = (report.suite.goals.undecided > 0).then(|| "more may be needed".to_owned());
            SuiteImpact { file, impact: Some(report.impact), changed: report.changed, doubt }
        }
        Err(error) => {
            SuiteImpact { file, impact: None, changed: Vec::new(), doubt: Some(summary(&error)) }
        }
    }
}
