//! The words and numbers that say how a test ended.

use crate::diagnostic::{Diagnostic, Result};
use crate::files::table::Cell;
use crate::plan::Verdict;

const PASSED: &[&str] = &["pass", "passed", "ok", "success", "successful", "p"];
const FAILED: &[&str] =
    &["fail", "failed", "failure", "error", "errored", "broken", "timeout", "crashed", "nok", "f"];
const NOT_RUN: &[&str] = &[
    "", "na", "n/a", "#n/a", "-", "–", "—", "null", "none", "nan", "skip", "skipped", "ignored",
    "disabled", "blocked", "not run", "not_run", "notrun", "untested",
];

/// What a 1 means when `--failed` does not say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum One {
    Passed,
    Unknown,
}

/// The verdict in a cell, or None if the test did not run.
pub(super) fn read(cell: Cell<'_>, failed: &[String], one: One) -> Result<Option<Verdict>> {
    let word = cell.word();
    let among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let code = code(word).filter(|&code| one == One::Unknown || code == 0 || code == 1);
    let names_it =
        |failed: &String| among(&[failed]) || (code.is_some() && code == self::code(failed));
    Ok(Some(match code {
        _ if failed.iter().any(names_it) => Verdict::Failed,
        Some(0 | 1) if failed.iter().any(|failed| self::code(failed).is_some()) => Verdict::Passed,
        Some(1) if one == One::Passed => Verdict::Passed,
        Some(_) if one == One::Passed => Verdict::Failed,
        Some(_) => Verdict::Unknown,
        _ if among(PASSED) => Verdict::Passed,
        _ if among(FAILED) => Verdict::Failed,
        _ if among(NOT_RUN) => return Ok(None),
        _ => {
            return Err(cell.error(format!("{} is not a verdict", cell.quoted())).help(match one {
                One::Passed => {
                    "write 1 or pass, 0 or fail, and NA for not run; if each row of this file is \
                     one run, name its columns with `--version-column` and `--verdict-column`"
                }
                One::Unknown => "write pass, fail or skipped, or name a failure with `--failed`",
            }).into());
        }
    }))
}

/// The error that asks what a code means, for a verdict that [`read`] left unknown.
pub(super) fn question(cell: Cell<'_>, failed: &[String]) -> Diagnostic {
    let word = cell.word();
    let cure = match code(word) {
        Some(0 | 1) if word.starts_with(char::is_alphabetic) => {
            "say which value is a failure, as in `--failed false` or `--failed true`".to_owned()
        }
        _ if failed.is_empty() => {
            "say which value is a failure, with `--failed 0` or `--failed 1`".to_owned()
        }
        _ => {
            format!("if it is a failure, add `--failed {word}`; else write pass or skipped for it")
        }
    };
    cell.error(format!("is {} a pass or a failure?", cell.quoted())).help(cure)
}

/// A numeric verdict such as `1` or `1.0`. False and no read as 0, and true and yes as 1.
pub(super) fn code(word: &str) -> Option<i64> {
    let (whole, fraction) = word.split_once(['.', ',']).unwrap_or((word, ""));
    let number = whole.parse().ok().filter(|_| fraction.bytes().all(|byte| byte == b'0'));
    number.or_else(|| {
        let truths = [("false", 0), ("no", 0), ("true", 1), ("yes", 1)];
        truths.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, code)| code)
    })
}

/// Whether `text` can only be a verdict, and not the name of a version.
pub(super) fn is_word(text: &str) -> bool {
    let mut words = [PASSED, FAILED, NOT_RUN].into_iter().flatten();
    text.len() > 1 && words.any(|word| text.eq_ignore_ascii_case(word))
}
