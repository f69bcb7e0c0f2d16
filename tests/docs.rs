//! The manual says what `pdt` does: its commands print what it shows, and its links lead somewhere.
//!
//! `PDT_UPDATE=1 cargo test --test docs` rewrites the output in the pages.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Folder, Run};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use regex::Regex;

/// A line that stands for any lines.
const GAP: &str = "...";

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> Vec<PathBuf> {
    [files("", "md"), files("docs", "md")].concat()
}

/// `actual`, with the gaps of `shown`. This is `shown` itself if that is true to `actual`. Otherwise
/// each part keeps its length, and is taken from where the lines are most like it.
fn with_gaps<'a>(shown: &[&str], actual: &[&'a str]) -> Vec<&'a str> {
    let parts: Vec<&[&str]> = shown.split(|&line| line == GAP).collect();
    if parts.len() == 1 {
        return actual.to_vec();
    }
    let (mut result, mut rest) = (Vec::new(), actual);
    for (index, part) in parts.iter().enumerate() {
        let length = part.len().min(rest.len());
        let likeness = |&start: &usize| {
            let pairs = part.iter().zip(&rest[start..]);
            (pairs.map(|(old, new)| strsim::normalized_levenshtein(old, new)).sum::<f64>() * 1e6)
                as u64
        };
        let starts = 0..=rest.len() - length;
        let start = match index {
            0 => 0,
            _ if index == parts.len() - 1 => rest.len() - length,
            _ => (starts.clone().find(|&start| rest[start..].starts_with(part)))
                .unwrap_or_else(|| starts.rev().max_by_key(likeness).unwrap()),
        };
        result.extend((index > 0).then_some(GAP));
        result.extend(&rest[start..start + length]);
        rest = &rest[start + length..];
    }
    result
}

/// The page with the output that its commands give now, run in order in one folder.
fn refreshed(page: &str) -> String {
    let folder = Folder::new();
    let (mut lines, mut result) = (page.lines().peekable(), String::new());
    let mut in_console = false;
    while let Some(line) = lines.next() {
        result.extend([line, "\n"]);
        if line.starts_with("```") {
            in_console = line == "```console";
        } else if in_console {
            assert!(line.starts_with("$ pdt "), "a console block runs only pdt, not: {line}");
            let arguments = shlex::split(&line["$ pdt ".len()..]).unwrap();
            let run = Run::of(folder.command().env("COLUMNS", "90").args(arguments));
            assert!(matches!(run.code, Some(0 | 1)), "{line}: {:?}\n{}", run.code, run.stderr);
            let is_output = |line: &&str| !line.starts_with("$ ") && *line != "```";
            let shown: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_output)).collect();
            let actual: Vec<&str> = run.stdout.lines().collect();
            result.extend(with_gaps(&shown, &actual).into_iter().flat_map(|line| [line, "\n"]));
        }
    }
    result
}

#[test]
fn commands_print_what_the_pages_show() {
    let first_difference = |path: &PathBuf| {
        let page = fs::read_to_string(path).unwrap();
        let fresh = refreshed(&page);
        let mut lines = page.lines().zip(fresh.lines()).enumerate();
        let (index, (old, new)) = lines.find(|(_, (old, new))| old != new)?;
        if std::env::var_os("PDT_UPDATE").is_some() {
            fs::write(path, &fresh).unwrap();
            return None;
        }
        Some(format!("{}:{}\n  shows  {old}\n  prints {new}\n", path.display(), index + 1))
    };
    let stale: String = pages().par_iter().filter_map(first_difference).collect();
    assert!(stale.is_empty(), "{stale}PDT_UPDATE=1 rewrites the output; then read the prose again");
}

#[test]
fn a_gap_hides_lines_but_no_change_beside_it() {
    let actual = ["title", "a", "b", "total 5", "c", "end"];
    let shown = ["title", GAP, "total 5", GAP, "end"];
    assert_eq!(with_gaps(&shown, &actual), shown);
    assert_eq!(with_gaps(&["old", GAP, "total 4", GAP, "c"], &actual), shown);
    assert_eq!(with_gaps(&["title"], &actual), actual);
}

/// The fenced blocks of a page that are marked as `language`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(marked, _)| *marked == language).map(|(_, code)| code.to_owned()).collect()
}

/// `tests/runners.rs` runs the recipes for CI. Other scripts need cargo, or data from elsewhere.
#[test]
fn scripts_that_start_with_pdt_succeed() {
    let built = Path::new(env!("CARGO_BIN_EXE_pdt")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let report = r#"<testsuite><testcase classname="test_a" name="test_b" time="1"><failure/>
        </testcase></testsuite>"#;
    ["docs/c.md", "docs/ci.md", "docs/editing.md", "docs/report.md"].par_iter().for_each(|page| {
        let folder = Folder::new();
        fs::create_dir(folder.path("reports")).unwrap();
        let folder = folder.with("reports/1.xml", report).with("reports/2.xml", report);
        let mut scripts = blocks(page, "sh");
        scripts.retain(|script| script.starts_with("pdt "));
        assert!(!scripts.is_empty(), "{page}");
        for script in scripts {
            let mut shell = Command::new("sh");
            shell.args(["-exc", &script]).env("PATH", &path).current_dir(folder.path(""));
            Run::of(&mut shell).exits(0);
        }
    });
}

#[test]
fn the_readme_shows_the_output_of_its_first_command() {
    let first = &blocks("README.md", "sh")[0];
    let arguments = first.strip_prefix("cargo run --release -- ").unwrap();
    assert!(blocks("README.md", "console")[0].starts_with(&format!("$ pdt {arguments}")));
}

#[test]
fn the_example_tables_are_read_as_described() {
    let [suite, matrix, log] = blocks("docs/files.md", "csv").try_into().unwrap();
    let folder = Folder::new()
        .with("s.pdt", &blocks("docs/language.md", "pdt")[0])
        .with("s.csv", suite)
        .with("matrix.csv", matrix)
        .with("log.csv", log);
    let coverage = folder.json("coverage s.pdt v1 --tests s.csv");
    assert_eq!(coverage["notices"], serde_json::json!([]));
    for form in ["matrix", "log"] {
        assert_eq!(folder.json(&format!("history {form}.csv"))["files"][0]["form"], form);
    }
}

#[test]
fn every_spec_is_sound() {
    let (folder, specs) = (Folder::new(), files("specs", "pdt"));
    assert!(specs.len() >= 4);
    specs.par_iter().for_each(|path| {
        let name = path.file_name().unwrap().display();
        let report = folder.json(&format!("check specs/{name} --quiet"));
        assert_eq!(report["faults"], serde_json::json!([]), "{name}");
        assert_eq!(report["complete"], true, "{name}");
    });
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut followed = 0;
    for page in pages() {
        let prose: String = fs::read_to_string(&page).unwrap().split("```").step_by(2).collect();
        for found in link.captures_iter(&prose) {
            let place = format!("{}: {}", page.display(), &found[0]);
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{place}");
            if let Some(wanted) = found.get(2) {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == wanted.as_str()), "{place}");
            }
            followed += 1;
        }
    }
    assert!(followed >= 10);
}
