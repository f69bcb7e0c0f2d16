//! `pdt compare`: which functions of two trees changed, and whether their results did.

mod changes;
mod verdict;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use walkdir::WalkDir;

use super::import::{Read, Reader};
use super::{ImportOptions, Options};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::project::{Build, DATABASE, Tree, tidy};
use crate::progress;
use crate::report::{ChangeCause, ChangedFunction, CompareReport, DiffVerdict, Refused};
use changes::{Changes, Common};

/// The names of the versions in each function's spec.
const VERSIONS: [&str; 2] = ["old", "new"];

/// How to compare. Start from `CompareOptions::default()`, and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// C files, folders or a compilation database, by their paths within the trees. By default a
    /// tree's `compile_commands.json`, or else all its C files.
    pub files: Vec<PathBuf>,
    /// The folder that has a suite `FUNCTION.csv` for some of the functions.
    pub suites: Option<PathBuf>,
    /// How to read the code. The versions are called `old` and `new`.
    pub import: ImportOptions,
    /// How to analyse each function.
    pub analysis: Options,
}

/// Compares two trees of C. Each is a folder, or the current folder in a git revision.
pub fn compare(old: &str, new: &str, options: &CompareOptions) -> Result<CompareReport> {
    if let Some((name, _)) =
        options.import.version_flags.iter().find(|(name, _)| !VERSIONS.contains(&&**name))
    {
        return Err(Diagnostic::error(format!("`--flags` names `{name}`"))
            .help("name `old` or `new`")
            .into());
    }
    if let Some(folder) = options.suites.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Diagnostic::error(format!("{} is no folder", folder.display()))
            .help("give `--suites` the folder that holds them")
            .into());
    }
    let trees = [&tree(old)?, &tree(new)?];
    if let Some(missing) =
        options.files.iter().find(|file| trees.iter().all(|tree| locate(tree, file).is_none()))
    {
        let error = Diagnostic::error(format!("neither tree has {}", missing.display()));
        return Err(error.help("give its path from the top of the trees").into());
    }
    let (mut files, mut failures) = ([Vec::new(), Vec::new()], Vec::new());
    for (side, tree) in trees.into_iter().enumerate() {
        let reader =
            Reader { version: VERSIONS[side], tree, trees: &trees, options: &options.import };
        let builds = builds(&reader, &options.files)?;
        progress::begin("reading files", Some(builds.len()));
        let results: Vec<Result<Read>> = builds
            .par_iter()
            .map(|build| reader.read(build).inspect(|_| progress::advance(1)))
            .collect();
        for (build, result) in builds.iter().zip(results) {
            let path = tidy(&build.path);
            let path = path.strip_prefix(tidy(&tree.root)).unwrap_or(&path).display().to_string();
            match result {
                Ok(read) => files[side].push((path, read)),
                Err(error) => failures.push((path, error)),
            }
        }
    }
    files.iter_mut().for_each(|side| {
        side.retain(|(path, _)| failures.iter().all(|(failed, _)| failed != path))
    });
    if files.iter().all(Vec::is_empty) {
        let none = Diagnostic::error("neither tree has a C file")
            .help("name the folders that hold the code");
        return Err(failures.into_iter().next().map_or(none.into(), |(_, error)| error));
    }
    let mut unread: Vec<Refused> =
        failures.into_iter().map(|(path, error)| Refused::new(None, path, &error)).collect();
    unread.sort_by(|a, b| a.place.cmp(&b.place));
    unread.dedup_by(|a, b| a.place == b.place);
    let changes = changes::changes([&files[0], &files[1]]);
    let mut changed = judged(&changes, options);
    changed.sort_by_key(|it| {
        (it.verdict == DiffVerdict::Same, it.verdict == DiffVerdict::Undecided, it.cause)
    });
    let Changes { common, added, removed, .. } = changes;
    Ok(CompareReport {
        from: old.into(),
        to: new.into(),
        unchanged: common.len() - changed.len(),
        changed,
        added,
        removed,
        unread,
    })
}

fn tree(name: &str) -> Result<Tree> {
    if Path::new(name).is_file() {
        let error = Diagnostic::error(format!(
            "{name} is a file, and `compare` takes folders or revisions"
        ));
        return Err(error
            .help("for two files, use `pdt import OLD.c NEW.c --function NAME` and `pdt diff`")
            .into());
    }
    if Path::new(name).is_dir() {
        Ok(Tree::folder(tidy(Path::new(name))))
    } else {
        Tree::revision(name)
    }
}

/// A revision that lacks a compilation database uses that of the current folder.
fn locate(tree: &Tree, file: &Path) -> Option<PathBuf> {
    let is_shared =
        tree.revision_name().is_some() && file.extension().is_some_and(|it| it == "json");
    [Path::new(".").join(&tree.root).join(file)]
        .into_iter()
        .chain(is_shared.then(|| file.to_owned()))
        .find(|path| path.exists())
        .map(|path| tidy(&path))
}

fn builds(reader: &Reader, files: &[PathBuf]) -> Result<Vec<Build>> {
    let usual = || {
        [DATABASE, &format!("build/{DATABASE}"), "."]
            .into_iter()
            .find_map(|it| locate(reader.tree, Path::new(it)))
    };
    let starts: Vec<PathBuf> = if files.is_empty() {
        Vec::from_iter(usual())
    } else {
        files.iter().filter_map(|it| locate(reader.tree, it)).collect()
    };
    let mut builds = Vec::new();
    for start in starts {
        let is_hidden = |entry: &walkdir::DirEntry| {
            entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let entries = WalkDir::new(Path::new(".").join(start))
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry));
        for entry in entries.flatten().filter(|it| {
            it.path().is_file()
                && (it.depth() == 0 || it.path().extension().is_some_and(|it| it == "c"))
        }) {
            builds.extend(reader.builds(&tidy(entry.path()))?);
        }
    }
    Ok(builds)
}

/// The verdict on each function that changed. A callee in another file is a stub in the spec, so
/// a change there is passed on to its callers here.
fn judged(changes: &Changes, options: &CompareOptions) -> Vec<ChangedFunction> {
    let mut results: Vec<Option<ChangedFunction>> =
        changes.common.iter().map(|it| Some(verdict::judge(it, it.cause?, options))).collect();
    loop {
        let exported = |is_wanted: fn(&ChangedFunction) -> bool| {
            let all = changes.common.iter().zip(&results).filter(|(common, result)| {
                !common.function.is_static && result.as_ref().is_some_and(is_wanted)
            });
            let others = changes.variables.iter().chain(&changes.added).chain(&changes.removed);
            all.map(|(common, _)| &common.function.name)
                .chain(others)
                .cloned()
                .collect::<BTreeSet<String>>()
        };
        let (changed, unproved) =
            (exported(|_| true), exported(|it| it.verdict != DiffVerdict::Same));
        let assumed: Vec<(String, Vec<String>)> =
            results.iter().flatten().map(|it| (it.function.clone(), it.assuming.clone())).collect();
        let mut has_grown = false;
        for (common @ Common { imports, .. }, result) in changes
            .common
            .iter()
            .zip(&mut results)
            .filter(|(it, _)| !it.imports.is_disjoint(&changed))
        {
            has_grown |= result.is_none();
            let result = result.get_or_insert_with(|| ChangedFunction {
                verdict: DiffVerdict::Same,
                ..verdict::open(common, ChangeCause::Callee)
            });
            let before = (result.through.len(), result.assuming.len());
            add_new(&mut result.through, imports.intersection(&changed));
            if result.verdict == DiffVerdict::Same {
                add_new(
                    &mut result.assuming,
                    assumed.iter().filter(|it| imports.contains(&it.0)).flat_map(|it| &it.1),
                );
            }
            has_grown |= before != (result.through.len(), result.assuming.len());
            if let Some(callee) = imports
                .intersection(&unproved)
                .next()
                .filter(|_| result.verdict == DiffVerdict::Same || !result.same_within.is_empty())
            {
                (result.verdict, result.assuming, result.same_within, has_grown) =
                    (DiffVerdict::Undecided, Vec::new(), Vec::new(), true);
                result.undecided_because.insert(
                    0,
                    format!("It uses `{callee}` of another file, which is not proved the same."),
                );
            }
        }
        if !has_grown {
            return results.into_iter().flatten().collect();
        }
    }
}

fn add_new<'t>(list: &mut Vec<String>, items: impl Iterator<Item = &'t String>) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}
