//! Node ids for pytest, which reads them from a file given as `@FILE`.
//!
//! A report writes `tests/test_a.py::TestB::test_c` as the class `tests.test_a.TestB`, which does
//! not say where the path ends.

use rustc_hash::FxHashMap;

use super::Selection;
use crate::diagnostic::{Diagnostic, counted};
use crate::plan::Origin;

pub(super) fn arguments(selection: &Selection<'_>, warnings: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut files: FxHashMap<&str, Option<String>> = FxHashMap::default();
    let (mut lines, mut guessed, mut modules) = (Vec::new(), Vec::new(), Vec::new());
    for test in selection.chosen {
        let node = match test.origin.filter(|_| reported_as(test.id).is_none()) {
            None => test.id.to_owned(),
            Some(origin) if origin.class.is_empty() => {
                modules.push(test.id);
                continue;
            }
            Some(origin) if let Some(file) = text_file(origin) => {
                format!("{file}::{}", origin.name)
            }
            Some(origin) => {
                let find =
                    || stated_file(origin).or_else(|| search("", &origin.class, selection.exists));
                let file = files.entry(&origin.class).or_insert_with(find).clone();
                let file = file.unwrap_or_else(|| {
                    guessed.push(usual_file(&origin.class));
                    usual_file(&origin.class)
                });
                let classes = origin.class[file.len() - ".py".len()..].replace('.', "::");
                format!("{file}{classes}::{}", origin.name)
            }
        };
        // These would start an option, or name another file of arguments.
        lines.push(if node.starts_with(['-', '@']) { format!("./{node}") } else { node });
    }
    if let Some(file) = guessed.first() {
        let tests = counted(guessed.len(), "test");
        let message = format!("no file was found for {tests}, so paths such as {file} are assumed");
        warnings.push(Diagnostic::warning(message).help(
            "run pdt in pytest's root folder, or list the node ids in a suite for `--tests`",
        ));
    }
    if let Some(module) = modules.first() {
        let message = format!("`{module}` is a module that was not collected, and is left out");
        let cure = "list the node ids that exist now in a suite for `--tests`";
        warnings.push(Diagnostic::warning(message).help(cure));
    }
    if lines.is_empty() {
        // With no arguments pytest runs everything, and with no match it fails.
        return vec!["--collect-only".to_owned(), "-qq".to_owned()];
    }
    lines
}

/// The class and the name under which a report holds a node id. None if `id` is no node id.
pub(super) fn reported_as(id: &str) -> Option<(String, String)> {
    let (address, parameters) = id.split_at(id.find('[').unwrap_or(id.len()));
    let (scope, name) = address.rsplit_once("::")?;
    let (file, classes) = scope.split_at(scope.find("::").unwrap_or(scope.len()));
    let is_doctest =
        || (classes.is_empty() && file.rsplit('/').next() == Some(name)).then_some(file);
    let class = file.strip_suffix(".py").or_else(is_doctest)?.replace('/', ".")
        + &classes.replace("::", ".");
    Some((class, format!("{name}{parameters}")))
}

/// The path of a doctest in a text file, whose name is that of the file.
fn text_file(origin: &Origin) -> Option<String> {
    let (_, ending) = origin.name.rsplit_once('.')?;
    let folders = origin.class.strip_suffix(&origin.name)?;
    ["txt", "rst", "md"].contains(&ending).then(|| folders.replace('.', "/") + &origin.name)
}

/// The report's `file`, unless that is where an inherited test is defined.
fn stated_file(origin: &Origin) -> Option<String> {
    let file = origin.file.as_ref()?.replace('\\', "/");
    let classes = origin.class.strip_prefix(&file.strip_suffix(".py")?.replace('/', "."))?;
    (classes.is_empty() || classes.starts_with('.')).then_some(file)
}

/// The file in `folder` that the start of `dotted` names. A name on the way may hold dots.
fn search(folder: &str, dotted: &str, exists: &dyn Fn(&str) -> bool) -> Option<String> {
    let ends = dotted.match_indices('.').map(|(at, _)| at).chain([dotted.len()]);
    // `.` and `..` always exist, and would keep the search going round.
    ends.filter(|&end| dotted[..end].contains(|c| c != '.' && c != '/')).find_map(|end| {
        let path = format!("{folder}{}", &dotted[..end]);
        let (inside, file) = (format!("{path}/"), format!("{path}.py"));
        let rest = dotted.get(end + 1..).filter(|_| exists(&inside));
        rest.and_then(|rest| search(&inside, rest, exists))
            .or_else(|| exists(&file).then_some(file))
    })
}

/// The file by Python's custom, in which only classes start with a capital.
fn usual_file(class: &str) -> String {
    let parts: Vec<&str> = class.split('.').collect();
    let module = parts.iter().rposition(|part| !part.starts_with(char::is_uppercase));
    parts[..=module.unwrap_or(0)].join("/") + ".py"
}
