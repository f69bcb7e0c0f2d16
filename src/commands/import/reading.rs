//! Finds each version's tree, files and flags, and reads them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::ImportOptions;
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::files::disk::seen_from;
use crate::import::Source;
use crate::import::c::Compiler;
use crate::import::project::{Build, Tree, tidy};
use crate::import::tree::FunctionId;
use crate::language::syntax::words;

/// Reads the files of one version.
pub(in crate::commands) struct Reader<'r> {
    pub version: &'r str,
    pub tree: &'r Tree,
    /// The trees of all versions.
    pub trees: &'r [&'r Tree],
    pub options: &'r ImportOptions,
}

/// One C file of one version.
pub(in crate::commands) struct Read {
    pub version: String,
    pub source: Source,
    /// As the user would write them, even in a revision.
    pub path: PathBuf,
    compiler: Compiler,
    revision: Option<String>,
}

impl Reader<'_> {
    /// A C file, or those of a compilation database.
    pub fn builds(&self, path: &Path) -> Result<Vec<Build>> {
        let ImportOptions { compiler: stated, timeout, .. } = self.options;
        let mut own = Compiler::new(stated.as_deref(), *timeout);
        let folders =
            self.options.include_folders.iter().map(|folder| format!("-I{}", folder.display()));
        own.add(
            folders.chain(self.options.defines.iter().map(|define| format!("-D{define}"))),
            Path::new(""),
        );
        own.map_paths(|folder| self.tree.headers(folder, self.trees));
        // A version's own folders are searched first, and its own macros come last.
        for (_, flags) in
            self.options.version_flags.iter().filter(|(version, _)| version == self.version)
        {
            let shared = std::mem::take(&mut own.flags);
            own.add(
                shlex::split(flags).unwrap_or_else(|| vec![flags.clone()]).into_iter(),
                Path::new(""),
            );
            let folders = own.flags.iter().filter(|flag| flag.starts_with("-I")).cloned();
            own.flags = folders.chain(shared).chain(own.flags.iter().cloned()).collect();
        }
        if path.extension().is_none_or(|ending| ending != "json") {
            return Ok(vec![Build { path: path.to_owned(), compiler: own }]);
        }
        let mut builds = self.tree.builds(path, *timeout)?;
        for Build { compiler, .. } in &mut builds {
            compiler.flags.extend_from_slice(&own.flags);
            if stated.is_some() {
                compiler.program.clone_from(&own.program);
            }
        }
        Ok(builds)
    }

    pub fn read(&self, build: &Build) -> Result<Read> {
        let is_name = |word: &&str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        };
        let macros: IndexSet<&str> =
            self.options.assumptions.iter().flat_map(|test| words(test)).filter(is_name).collect();
        let source =
            self.tree.read(build, &Vec::from_iter(macros.into_iter().map(String::from)))?;
        let mut compiler = build.compiler.clone();
        compiler.map_paths(|path| Some(self.tree.display(path)));
        let revision = self.tree.revision_name().map(String::from);
        Ok(Read {
            version: self.version.to_owned(),
            source,
            path: self.tree.display(&build.path),
            compiler,
            revision,
        })
    }

    fn defining(&self, path: &Path, function: &str) -> Result<Read> {
        let builds = self.builds(path)?;
        if let [only] = &builds[..] {
            return self.read(only);
        }
        let mentions = |build: &Build| {
            std::fs::read(&build.path)
                .is_ok_and(|text| String::from_utf8_lossy(&text).contains(function))
        };
        let (likely, others): (Vec<_>, Vec<_>) = builds.into_iter().partition(mentions);
        let mut failures = Vec::new();
        for build in likely.iter().chain(&others) {
            match self.read(build) {
                Ok(read) if read.definition(function).is_ok() => return Ok(read),
                other => failures.extend(other.err()),
            }
        }
        let error =
            Diagnostic::error(format!("no file of {} defines `{function}`", path.display()));
        Err(failures.into_iter().next().unwrap_or(error.help("`--all` lists the functions").into()))
    }
}

impl Read {
    pub fn definition(&self, name: &str) -> Result<FunctionId> {
        let unit = &self.source.unit;
        unit.definition(name).ok_or_else(|| {
            let known =
                unit.functions.iter().filter(|it| it.body.is_some() && !unit.is_system(it.at));
            let help = match nearest(name, known.map(|it| &*it.name)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => {
                    "`--all` lists the functions; check the -D that the file is built with".into()
                }
            };
            Diagnostic::error(format!("{} does not define `{name}`", self.path.display()))
                .help(help)
                .into()
        })
    }

    pub fn set_up(&self, name: &str) -> Result<FunctionId> {
        let id = self.definition(name)?;
        let error = Diagnostic::error(format!("the set-up function `{name}` takes arguments"));
        match self.source.unit.functions[id].parameters.is_empty() {
            true => Ok(id),
            false => Err(error.help("wrap the call in a function that takes none").into()),
        }
    }

    /// The harness's entries for the file and its flags, in a spec that is saved as `destination`.
    pub fn building(&self, destination: Option<&Path>) -> Vec<(&'static str, String)> {
        let mut entries = vec![("source", seen_from(destination, &self.path))];
        entries.extend(self.revision.clone().map(|revision| ("revision", revision)));
        let mut flags = self.compiler.meaningful_flags().into_iter();
        while let Some(flag) = flags.next() {
            let folder = ["-I", "-iquote"].into_iter().find_map(|start| flag.strip_prefix(start));
            entries.push(match (folder, flag.split_at_checked(2)) {
                (Some(folder), _) => ("folder", seen_from(destination, Path::new(folder))),
                (_, Some(("-D", define))) => ("define", define.to_owned()),
                (_, Some(("-U", name))) => ("before", format!("#undef {name}")),
                _ if flag == "-include" || flag == "-imacros" => {
                    let file = flags.next().unwrap_or_default();
                    let file = std::fs::canonicalize(&file)
                        .map_or(file, |path| path.display().to_string());
                    ("before", format!("#include \"{file}\""))
                }
                _ => ("flag", flag),
            });
        }
        entries
    }
}

/// For each of `files`, the C file that defines `function`.
pub(super) fn versions(
    files: &[PathBuf],
    function: &str,
    options: &ImportOptions,
) -> Result<Vec<Read>> {
    let places: Vec<(Option<&str>, &Path)> = files.iter().map(|file| in_revision(file)).collect();
    let names = version_names(&places)?;
    if let Some((name, _)) = options.version_flags.iter().find(|(name, _)| !names.contains(name)) {
        let error = Diagnostic::error(format!("`--flags` names `{name}`, which is no version"));
        return Err(error.help(format!("the versions are {}", names.join(", "))).into());
    }
    let tree = |((revision, _), root): (&(Option<&str>, _), PathBuf)| {
        revision.map_or(Ok(Tree::folder(root)), Tree::revision)
    };
    let trees: Vec<Tree> = places.iter().zip(roots(&places)).map(tree).collect::<Result<_>>()?;
    let trees: Vec<&Tree> = trees.iter().collect();
    let read =
        |((&(revision, path), &tree), version): ((&(Option<&str>, &Path), &&Tree), &String)| {
            let own = tree.root.join(path);
            // A compilation database is seldom committed.
            let is_there = revision.is_some()
                && (own.exists() || path.extension().is_none_or(|it| it != "json"));
            Reader { version, tree, trees: &trees, options }
                .defining(if is_there { &own } else { path }, function)
        };
    places.iter().zip(&trees).zip(&names).map(read).collect()
}

/// Splits `REVISION:path`, unless a file has that whole name.
fn in_revision(file: &Path) -> (Option<&str>, &Path) {
    let parts = file.to_str().and_then(|text| text.split_once(':')).filter(|_| !file.exists());
    parts.map_or((None, file), |(revision, path)| (Some(revision), Path::new(path)))
}

/// The folder of each version: its file's path without the end that all paths share.
fn roots(places: &[(Option<&str>, &Path)]) -> Vec<PathBuf> {
    let mut roots: Vec<PathBuf> =
        places.iter().map(|(_, path)| tidy(path).with_file_name("")).collect();
    if places.iter().any(|(revision, _)| revision.is_some())
        || roots.iter().all(|root| *root == roots[0])
    {
        return vec![PathBuf::new(); places.len()];
    }
    while roots
        .iter()
        .all(|root| root.file_name().is_some() && root.file_name() == roots[0].file_name())
    {
        roots.iter_mut().for_each(|root| _ = root.pop());
    }
    roots
}

/// A revision's name, or else the file's stem, or else its folder's name.
fn version_names(places: &[(Option<&str>, &Path)]) -> Result<Vec<String>> {
    let text =
        |name: Option<&std::ffi::OsStr>| name.map(|name| name.to_string_lossy().into_owned());
    let roots = roots(places);
    let name = |way: usize, at: usize| {
        let (revision, path) = places[at];
        let folder =
            text([None, path.parent().and_then(Path::file_name), roots[at].file_name()][way]);
        revision.map(String::from).or(folder).or(text(path.file_stem())).unwrap_or_default()
    };
    let mut candidates =
        (0..3).map(|way| (0..places.len()).map(|at| name(way, at)).collect::<IndexSet<_>>());
    let names = candidates.find(|names| names.len() == places.len()).ok_or_else(|| {
        Diagnostic::error("two files would give their versions the same name")
            .help("rename one, or put each in a folder named after its version")
    })?;
    Ok(Vec::from_iter(names))
}
