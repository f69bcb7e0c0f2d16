//! Round trips through real test runners: run, read the report, plan, and run the plan.
//!
//! A runner that is missing is skipped with a notice, unless `PDT_REQUIRE_RUNNERS` is set.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::Command;

use common::{Folder, Run, each, texts};

fn is_installed(program: &str) -> bool {
    let found =
        Command::new(program).arg("--version").output().is_ok_and(|run| run.status.success());
    if !found {
        assert!(std::env::var_os("PDT_REQUIRE_RUNNERS").is_none(), "{program} is not installed");
        // Unlike `eprintln!`, this is not captured by the test harness.
        writeln!(
            std::io::stderr(),
            "SKIPPED: the round trip through {program}, which is not installed"
        )
        .unwrap();
    }
    found
}

fn project(files: &[(&str, &str)]) -> Folder {
    files.iter().fold(Folder::new(), |folder, (name, content)| {
        fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        folder.with(name, content)
    })
}

fn ran(folder: &Folder, report: &str) -> BTreeSet<String> {
    let history = folder.json(&format!("history {report}"));
    texts(&history["tests"], "id").into_iter().map(String::from).collect()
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

/// The reason for each test when the suite is the runner's own list of `ids`.
fn reasons<'a>(folder: &Folder, ids: impl Iterator<Item = &'a str>, emit: &str) -> Vec<String> {
    let rows: String = ids.map(|id| format!("\"{}\"\n", id.replace('"', "\"\""))).collect();
    fs::write(folder.path("s.csv"), format!("id\n{rows}")).unwrap();
    let plan = folder
        .json(&format!("plan --tests s.csv --history all.xml --next --budget 100% --emit {emit}"));
    each(&plan["selected"]).map(|test| test["reason"].as_str().unwrap().to_owned()).collect()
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
    let pytest = |arguments: [&str; 2]| {
        Run::of(Command::new("pytest").current_dir(folder.path("")).args(arguments))
    };
    let again = || assert!(pytest(["@chosen.txt", "--junitxml=again.xml"]).code < Some(2));
    pytest(["-q", "--junitxml=all.xml"]).exits(1);
    assert_eq!(ran(&folder, "all.xml").len(), 10);
    exactly_the_chosen_run(&folder, "pytest -o chosen.txt", again);

    fs::write(folder.path("tests/V1.2 old/test_b.py"), "def test_new(): pass\n").unwrap();
    let listed = pytest(["--collect-only", "-q"]).exits(0).stdout;
    let reasons =
        reasons(&folder, listed.lines().filter(|line| line.contains("::")), "pytest -o chosen.txt");
    assert_eq!(reasons.iter().filter(|reason| *reason == "never ran").count(), 1);
    again();
    assert_eq!(ran(&folder, "again.xml").len(), 9);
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
    let nextest = |arguments: &[&str]| {
        let mut command = Command::new("cargo-nextest");
        // These tests may themselves be run by nextest, whose settings must not leak in.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("NEXTEST"))
        {
            command.env_remove(name);
        }
        command.current_dir(folder.path("")).env("CARGO_TARGET_DIR", folder.path("target"));
        Run::of(command.arg("nextest").args(arguments))
    };
    let run = |arguments: &[&str], profile: &str, report: &str| {
        let common = ["run", "--no-fail-fast", "--no-tests=pass", "--profile", profile];
        let run = nextest(&[&common, arguments].concat());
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

    let listed =
        nextest(&["list", "--message-format", "oneline", "--color", "never"]).exits(0).stdout;
    assert_eq!(
        reasons(&folder, listed.lines(), "nextest -o chosen.toml"),
        ["last ran in all.xml"; 5]
    );
    by_profile();
    assert_eq!(ran(&folder, "again.xml").len(), 5);
}
