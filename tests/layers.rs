//! Holds the modules to the order in `docs/architecture.md`, and two crates to their one user.

use std::fs;
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../docs/architecture.md");

/// The first column of the page's first table.
fn layers() -> Vec<&'static str> {
    let table = ARCHITECTURE
        .lines()
        .skip_while(|line| !line.starts_with("| `"))
        .map_while(|line| line.strip_prefix("| `"));
    table.filter_map(|row| row.split('`').next()).collect()
}

fn files_below(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flatten().flat_map(|entry| files_below(entry.path())).collect(),
        Err(_) => Vec::from_iter(
            Some(path).filter(|path| path.extension().is_some_and(|extension| extension == "rs")),
        ),
    }
}

/// Each file's layer, its path, and its code without comments or tests.
fn sources() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let below = path.strip_prefix(&root).ok()?.with_extension("");
        let depth =
            if below.starts_with("language") || below.starts_with("analysis") { 2 } else { 1 };
        let module = below.iter().take(depth).flat_map(|part| part.to_str()).collect::<Vec<_>>();
        let module = Some(module.join("::")).filter(|module| !module.ends_with("::mod"))?;
        (!below.iter().any(|part| part == "tests") && !["lib", "main"].contains(&module.as_str()))
            .then_some(())?;
        let text = fs::read_to_string(&path).ok()?;
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()?
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        Some((module, path, code.collect::<Vec<_>>().join("\n")))
    };
    files_below(root.clone()).into_iter().filter_map(source).collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let (layers, sources) = (layers(), sources());
    assert!(
        layers.iter().all(|layer| sources.iter().any(|(module, ..)| module == layer)),
        "a listed module is gone"
    );
    for (module, path, code) in &sources {
        let own = layers
            .iter()
            .position(|layer| layer == module)
            .unwrap_or_else(|| panic!("{module} is not listed"));
        assert!(!code.contains("crate::{"), "{} hides its imports in braces", path.display());
        for later in &layers[own + 1..] {
            assert!(
                !code.contains(&format!("crate::{later}:")),
                "{} imports {later}",
                path.display()
            );
        }
    }
}

#[test]
fn z3_and_pest_have_one_user_each() {
    for (module, path, code) in sources() {
        assert!(
            module == "analysis::solver" || !code.contains("z3::") && !code.contains("z3_sys"),
            "{} uses Z3",
            path.display()
        );
        assert!(
            module == "language::syntax" || !code.contains("pest::"),
            "{} uses pest",
            path.display()
        );
    }
}
