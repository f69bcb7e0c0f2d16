//! Keeps `-o` from replacing a file that a person wrote.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::suite::Suite;
use crate::files::table::{Source, Table, folded, is_as_written, is_workbook};
use crate::import::BANNER as IMPORTED;

/// Fails if `path` has a workbook's extension that does not fit `content`.
pub(super) fn check_kind(path: &Path, content: &[u8]) -> Result<()> {
    let (flaw, cure) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("xlsx") if !is_workbook(content) => {
            ("this result is no table", "give the file another extension")
        }
        Some("xlsm" | "xlsb" | "xls" | "ods") => {
            ("pdt writes no workbooks of that kind", "name an .xlsx or a .csv file")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("cannot write {}: {flaw}", path.display())).help(cure).into())
}

/// Fails if `path` holds a spec, code, a workbook, or a table that `new` is no new edition of.
pub(super) fn check_replaceable(path: &Path, new: &[u8]) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let old = || path.is_file().then(|| fs::read(path).ok()).flatten().filter(|it| !it.is_empty());
    let loss = match extension.to_str().unwrap_or_default() {
        "pdt" => old()
            .filter(|old| {
                !(old.starts_with(IMPORTED.as_bytes()) && new.starts_with(IMPORTED.as_bytes()))
                    && old != new
            })
            .map(|_| "a spec".to_owned()),
        "xlsx" => old().and_then(|old| {
            if is_as_written(&old, new) {
                lost_from_table(&old, new)
            } else {
                Some("a workbook".to_owned())
            }
        }),
        "xml" => old().map(|_| "XML, which pdt never writes".to_owned()),
        "py" | "c" | "rs" | "h" => {
            old().filter(|old| !is_exported(old)).map(|_| "source code".to_owned())
        }
        "csv" | "tsv" => old().and_then(|old| {
            if is_workbook(&old) {
                return Some("a workbook".to_owned());
            }
            // Only headings and ids are compared, so the encoding matters little.
            lost_from_table(encoding_rs::UTF_8.decode(&old).0.as_bytes(), new)
        }),
        _ => None,
    };
    let Some(loss) = loss else { return Ok(()) };
    let error =
        Diagnostic::error(format!("-o would replace {}, which holds {loss}", path.display()));
    Err(error.help("name another file, extend a suite with `--tests`, or pass `--force`").into())
}

fn is_exported(code: &[u8]) -> bool {
    String::from_utf8_lossy(code).lines().take(3).any(|line| line.contains("pdt export"))
}

/// A column or a test of the old table that this command would not have written.
fn lost_from_table(old: &[u8], new: &[u8]) -> Option<String> {
    let [old, new] = [old, new].map(|content| Source::new("", content));
    let old_table = Table::read(&old, &["id", "test", "name", "expected"]).ok();
    let Some(old_table) = old_table else { return Some("a table that pdt cannot read".to_owned()) };
    let names =
        |table: &Table| table.header().names().iter().map(|name| folded(name)).collect::<Vec<_>>();
    let (had, has) =
        (names(&old_table), Table::read(&new, &["id"]).as_ref().map(names).unwrap_or_default());
    let is_of_tests = Suite::read(&old, &[]).is_ok()
        || had.iter().any(|name| ["id", "test"].contains(&name.as_str()));
    if old_table.len() == 0 {
        return None;
    }
    if !is_of_tests {
        return (had.first() != has.first()).then(|| "another kind of table".to_owned());
    }
    // Which expected values a suite has depends on the tests that were drawn.
    let is_lost =
        |name: &String| !has.contains(name) && (name != "expected" || has.first() != had.first());
    if let Some(column) = had.iter().position(is_lost) {
        return Some(format!("tests with the column {}", old_table.header().label(column)));
    }
    let is_report =
        ["reason", "goal", "class", "runs"].iter().any(|name| has.iter().any(|it| it == name));
    let (old, new) =
        Suite::read(&old, &[]).ok().zip(Suite::read(&new, &[]).ok()).filter(|_| !is_report)?;
    let new_ids: FxHashSet<&str> = (0..new.table().len()).map(|row| new.id(row)).collect();
    // pdt numbers its own tests on from the last, and may have needed more of them before.
    let stem = |id: &str| {
        id.strip_suffix(|c: char| c.is_ascii_digit())
            .map(|it| it.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned())
    };
    let own = new.table().len().checked_sub(1).and_then(|last| stem(new.id(last)));
    let is_foreign = |id: &&str| !new_ids.contains(id) && (own.is_none() || stem(id) != own);
    (0..old.table().len())
        .map(|row| old.id(row))
        .find(is_foreign)
        .map(|id| format!("the test `{id}`"))
}
