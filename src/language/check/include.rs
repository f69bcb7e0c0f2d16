//! Parses a spec and its includes into one list of declarations.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use crate::language::syntax::{self, Declaration, MAX_NESTING, Name, Size};

type Read<'r> = &'r mut dyn FnMut(&Path) -> Result<String, String>;

/// An included file's declarations are inserted at its first `include`.
pub(super) fn load(
    sources: &mut Sources,
    name: &str,
    text: String,
    read: Read,
) -> Result<Vec<Declaration>> {
    let mut loader = Loader {
        sources,
        read,
        open: Vec::new(),
        done: FxHashSet::default(),
        size: Size::default(),
        declarations: Vec::new(),
    };
    loader.file(Path::new(name), text)?;
    Ok(loader.declarations)
}

struct Loader<'s, 'r> {
    sources: &'s mut Sources,
    read: Read<'r>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    done: FxHashSet<PathBuf>,
    size: Size,
    declarations: Vec<Declaration>,
}

impl Loader<'_, '_> {
    fn file(&mut self, path: &Path, mut text: String) -> Result<()> {
        let name = path.display().to_string();
        self.size.add(&name, &text)?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let end = text.len() as u32;
        let whole = Span { file: self.sources.add(name, text), start: 0, end };
        self.open.push(simplified(path));
        for declaration in syntax::parse(self.sources, whole)? {
            match declaration {
                Declaration::Include(target) => crate::deep(|| self.include(path, &target))?,
                _ => self.declarations.push(declaration),
            }
        }
        self.done.extend(self.open.pop());
        Ok(())
    }

    fn include(&mut self, from: &Path, target: &Name) -> Result<()> {
        let path = from.parent().unwrap_or(Path::new("")).join(&target.text);
        let key = simplified(&path);
        if self.done.contains(&key) {
            return Ok(());
        }
        let error = if let Some(first) = self.open.iter().position(|open| *open == key) {
            let cycle = self.open[first..].iter().chain([&key]);
            let cycle: Vec<String> = cycle.map(|file| file.display().to_string()).collect();
            Diagnostic::error(format!("the includes form a cycle: {}", cycle.join(" -> ")))
                .help("remove this `include`; declarations may come in any order")
        } else if self.open.len() > MAX_NESTING {
            Diagnostic::error(format!("includes are nested past the limit of {MAX_NESTING}"))
                .help("include the files side by side, from the main spec")
        } else {
            match (self.read)(&path) {
                Ok(text) => return self.file(&path, text),
                Err(why) => Diagnostic::error(format!("cannot include {}: {why}", path.display()))
                    .help("the path is relative to the file that holds the `include`"),
            }
        };
        Err(error.at(self.sources, target.span).into())
    }
}

/// Removes `.` and `folder/..` lexically, so that two paths to one file compare equal.
fn simplified(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (parts.last(), part) {
            (_, Component::CurDir) => {}
            (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}
