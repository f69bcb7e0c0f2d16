//! Round trips through real test runners: run, read the report, plan, and run the plan.
//!
//! A runner that is missing is skipped with a notice, unless `PDT_REQUIRE_RUNNERS` is set.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use common::{Folder, Run, each, texts};

fn is_installed(program: &str) -> bool {
    let found =
        Command::new(program).arg("--version").output().is_ok_and(|run| run.status.success());
    if !found {
        assert!(std::env::var_os("PDT_REQUIRE_RUNNERS").is_none(), "{program} is not installed");
        // Unlike `eprintln!`, this is not captured by the test harness.
        let notice = format!("SKIPPED: the round trip through {program}, which is not installed\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    found
}

fn project(files: &[(&str, &str)]) -> Folder {
    files.iter().fold(Folder::new(), |folder, (name, content)| {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.with(name, content)
    })
}

/// The tests in `report`, by the ids that they have in `all.xml`.
fn ran(folder: &Folder, report: &str) -> BTreeSet<String> {
    let before = if report == "all.xml" { "" } else { "all.xml" };
    let history = folder.json(&format!("history {before} {report}"));
    let tests = each(&history["tests"]).filter(|test| test["last_ran"] == report);
    tests.map(|test| test["id"].as_str().unwrap().to_owned()).collect()
}

/// Plans single tests of `all.xml`, each half, none, and the riskiest. `run` writes `again.xml`.
fn exactly_the_chosen_run(folder: &Folder, emit: &str, run: impl Fn()) {
    let all = ran(folder, "all.xml");
    let alone = all.iter().map(|id| BTreeSet::from([id.clone()]));
    let halves = [0, 1].map(|start| all.iter().skip(start).step_by(2).cloned().collect());
    for wanted in alone.take(2).chain(halves).chain([BTreeSet::new()]) {
        let row = |id: &String| {
            format!("\"{}\",{}\n", id.replace('"', "\"\""), u8::from(wanted.contains(id)))
        };
        let rows: String = all.iter().map(row).collect();
        fs::write(folder.path("s.csv"), format!("id,worth\n{rows}")).unwrap();
        folder
            .pdt(&format!("plan --tests s.csv --history all.xml --budget 1h --emit {emit}"))
            .exits(0);
        run();
        assert_eq!(ran(folder, "again.xml"), wanted);
    }
    let plan = folder
        .json(&format!("plan --history all.xml --next --worth risk --budget 60% --emit {emit}"));
    run();
    let chosen = texts(&plan["selected"], "id").into_iter().map(String::from).collect();
    assert_eq!(ran(folder, "again.xml"), chosen);
}

/// Runs the script under `heading` in the manual, with `all.xml` as the only earlier report, and
/// returns the plan that it printed and the number of tests that it ran.
fn recipe(folder: &Folder, heading: &str) -> (Run, usize) {
    let (_, section) = include_str!("../docs/ci.md").split_once(heading).unwrap();
    let script = section.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
    fs::create_dir(folder.path("reports")).unwrap();
    fs::copy(folder.path("all.xml"), folder.path("reports/0.xml")).unwrap();
    let built = Path::new(env!("CARGO_BIN_EXE_pdt")).parent().unwrap();
    let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
    let run =
        Run::of(command("sh", folder).env("PATH", path).env_remove("FULL").args(["-c", script]));
    fs::remove_file(folder.path("reports/0.xml")).unwrap();
    (run, each(&folder.json("history reports")["tests"]).count())
}

fn command(program: &str, folder: &Folder) -> Command {
    let mut command = Command::new(program);
    // These tests may themselves be run by nextest, whose settings must not leak in.
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("NEXTEST") {
            command.env_remove(name);
        }
    }
    command.current_dir(folder.path("")).env("CARGO_TARGET_DIR", folder.path("target"));
    command
}

const PYTHON_TESTS: &str = r#"
import pytest

@pytest.mark.parametrize("text", ["a b", "a", "x::y", "[1.5]", "é, \"q\"", "-k *"])
def test_text(text):
    assert text != "a"

class TestOuter:
    def test_text(self): pass
    class TestInner:
        def test_text(self): pass
"#;

#[test]
fn pytest_runs_exactly_the_chosen_tests() {
    if !is_installed("pytest") {
        return;
    }
    let folder = project(&[
        ("pytest.ini", "[pytest]\n"),
        ("tests/test_a.py", PYTHON_TESTS),
        ("tests/V1.2 old/test_b.py", "def test_text(): pass\ndef test_text_too(): pass\n"),
    ]);
    let pytest = |arguments: [&str; 2]| Run::of(command("pytest", &folder).args(arguments));
    let again = || assert!(pytest(["@chosen.txt", "--junitxml=again.xml"]).code < Some(2));
    pytest(["-q", "--junitxml=all.xml"]).exits(1);
    assert_eq!(ran(&folder, "all.xml").len(), 10);
    exactly_the_chosen_run(&folder, "pytest -o chosen.txt", again);

    fs::write(folder.path("tests/V1.2 old/test_b.py"), "def test_new(): pass\n").unwrap();
    let (run, count) = recipe(&folder, "## A recipe for pytest");
    assert_eq!((run.stdout.matches("never ran").count(), count), (1, 9), "{run:?}");
}

#[test]
fn nextest_runs_exactly_the_chosen_tests() {
    if !is_installed("cargo-nextest") {
        return;
    }
    let folder = project(&[
        ("Cargo.toml", "[package]\nname = 'demo'\nedition = '2021'\n[workspace]\n"),
        (".config/nextest.toml", "[profile.default.junit]\npath = 'junit.xml'\n"),
        (
            "src/lib.rs",
            "#[test] fn a() {} #[test] fn ab() { panic!() } mod it { #[test] fn a() {} }",
        ),
        ("tests/it.rs", "#[test] fn a() {} #[test] fn größe() {}"),
    ]);
    let run = |arguments: &[&str], profile: &str, report: &str| {
        let common = ["nextest", "run", "--no-fail-fast", "--no-tests=pass", "--profile", profile];
        let run = Run::of(command("cargo-nextest", &folder).args(common).args(arguments));
        assert!(matches!(run.code, Some(0 | 100)), "{}", run.stderr);
        fs::rename(
            folder.path(&format!("target/nextest/{profile}/junit.xml")),
            folder.path(report),
        )
        .unwrap();
    };
    run(&[], "default", "all.xml");
    assert_eq!(ran(&folder, "all.xml").len(), 5);
    let by_filter = || run(&["-E", folder.read("chosen.txt").trim()], "default", "again.xml");
    exactly_the_chosen_run(&folder, "nextest -o chosen.txt", by_filter);
    let file = format!("pdt:{}", folder.path("chosen.toml").display());
    let by_profile = || run(&["--tool-config-file", &file], "pdt", "again.xml");
    exactly_the_chosen_run(&folder, "nextest -o chosen.toml", by_profile);

    let (run, count) = recipe(&folder, "## A recipe for cargo-nextest");
    assert_eq!((run.stdout.matches("last in reports/0.xml").count(), count), (5, 5), "{run:?}");
}
