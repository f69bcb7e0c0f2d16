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
        .json(&format!("plan --tests s.csv --column worth= --history all.xml --next --worth risk --budget 60% --emit {emit}"));
    run();
    let chosen = texts(&plan["selected"], "id").into_iter().map(String::from).collect();
    assert_eq!(ran(folder, "again.xml"), chosen);
}

/// Runs the script under `heading` in the manual, with `all.xml` as the only earlier report, and
/// returns the plan that it printed and the number of tests that it ran.
fn recipe(folder: &Folder, heading: &str, budget: &str) -> (Run, usize) {
    let (_, section) = include_str!("../docs/ci.md").split_once(heading).unwrap();
    let script = section.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
    fs::create_dir(folder.path("reports")).unwrap();
    fs::copy(folder.path("all.xml"), folder.path("reports/0.xml")).unwrap();
    let script = script.replace("10m", budget).replace("npx ", "");
    let run = Run::of(with_pdt("sh", folder).args(["-c", &script]));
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
        ("docs/test_guide.txt", ">>> 1\n1\n"),
        ("tests/V1.2 old/test_b.py", "def test_text(): pass\ndef test_text_too(): pass\n"),
    ]);
    let pytest = |arguments: [&str; 2]| Run::of(command("pytest", &folder).args(arguments));
    let again = || assert!(pytest(["@chosen.txt", "--junitxml=again.xml"]).code < Some(2));
    pytest(["-q", "--junitxml=all.xml"]).exits(1);
    assert_eq!(ran(&folder, "all.xml").len(), 11);
    exactly_the_chosen_run(&folder, "pytest -o chosen.txt", again);
}

#[test]
fn a_rerun_in_pytest_is_a_failed_attempt() {
    if !is_installed("pytest") {
        return;
    }
    let tests = "runs = []\ndef test_flaky():\n    runs.append(1)\n    assert len(runs) > 2\ndef test_bad(): assert 0\n";
    let folder = project(&[("test_a.py", tests)]);
    plugin(&folder, "--reruns 2 --junitxml r.xml --pdt 1h").exits(1);
    for report in ["r.xml", ".pdt-history/00000001.xml"] {
        let tests = &folder.json(&format!("history {report}"))["tests"];
        let counts = |at: usize| ["failures", "flaky", "attempts"].map(|it| &tests[at][it]);
        assert_eq!([counts(0), counts(1)], [[1, 1, 3], [1, 0, 3]], "{report}");
    }
}

fn with_pdt(program: &str, folder: &Folder) -> Command {
    let built = Path::new(env!("CARGO_BIN_EXE_pdt")).parent().unwrap();
    let mut command = command(program, folder);
    command.env("PATH", format!("{}:{}", built.display(), std::env::var("PATH").unwrap()));
    command
}

fn plugin(folder: &Folder, arguments: &str) -> Run {
    let mut pytest = with_pdt("pytest", folder);
    pytest.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/python"));
    Run::of(
        pytest
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .args(["-p", "pytest_pdt", "-rA"])
            .args(arguments.split(' ')),
    )
}

fn commit(folder: &Folder) {
    for arguments in ["init", "add .", "-c user.name=pdt -c user.email=pdt@invalid commit -m 1"] {
        Run::of(command("git", folder).args(arguments.split(' '))).exits(0);
    }
}

#[test]
fn the_plugin_runs_what_is_near_the_change_failing_or_new() {
    if !is_installed("pytest") {
        return;
    }
    let modules = ["tax", "cart", "mail", "user", "stock", "search"];
    let test = |it| {
        format!("import time, {it}\ndef test_it():\n    time.sleep(0.1)\n    assert {it}.OK\n")
    };
    let folder = modules.iter().fold(
        project(&[("pytest.ini", "[pytest]\naddopts = -q\n")]),
        |folder, it| {
            folder.with(&format!("{it}.py"), "OK = True").with(&format!("test_{it}.py"), test(it))
        },
    );
    commit(&folder);
    plugin(&folder, "--pdt soon").exits(4).says("--budget");
    plugin(&folder, "--pdt 30%").exits(0).prints("6 passed");
    let folder = folder.with("mail.py", "OK = False");
    commit(&folder);
    plugin(&folder, "--pdt 30%").exits(1).prints("1 failed, 5 deselected");
    let folder = folder
        .with("test_zip.py", "def test_new(): pass")
        .with(".pdt-history/00000003.xml", "<testsuites><test");
    let run = plugin(&folder, "--pdt 1% -n 2").exits(1).prints("1 failed, 1 passed");
    run.prints("over the budget").prints("00000003.xml, line 1: the XML is broken");
    plugin(&folder, "--pdt 1% --pdt-strict")
        .prints("Left out 1 failing, such as test_mail.py::test_it");
    plugin(&folder.with("test_zip.py", "def broken("), "--pdt 30%").exits(2).prints("SyntaxError");
}

#[test]
fn the_plugin_knows_shared_set_up_and_ids_that_change_and_keeps_fifty_runs() {
    if !is_installed("pytest") {
        return;
    }
    let tests = "import time, uuid, pytest
@pytest.fixture(scope='module', autouse=True)
def database():
    time.sleep(0.2)
@pytest.mark.parametrize('key', [uuid.uuid4().hex for _ in range(3)])
def test_key(key): pass
";
    let folder = project(&[("test_a.py", tests), ("test_b.py", "def test_quick(): pass")]);
    plugin(&folder, "--pdt 100%").exits(0);
    plugin(&folder, "--pdt 100%").exits(0);
    let plan =
        folder.json("plan --history .pdt-history/00000002.xml --next --budget 1h --cost-unit s");
    assert!(plan["set_up_cost"].as_f64().unwrap() >= 0.2);
    for number in 3..60 {
        let [from, to] = [2, number].map(|it| folder.path(&format!(".pdt-history/{it:08}.xml")));
        fs::copy(from, to).unwrap();
    }
    plugin(&folder, "--pdt 50%").exits(0).prints("1 passed, 3 deselected");
    assert_eq!(each(&folder.json("history .pdt-history --quiet")["tests"]).count(), 4);
    let reports = fs::read_dir(folder.path(".pdt-history")).unwrap().flatten();
    assert_eq!(
        reports.filter(|it| it.path().extension().is_some_and(|it| it == "xml")).count(),
        50
    );
}

#[test]
fn jest_and_vitest_run_whole_files_that_failed_or_are_new() {
    for (runner, heading, all) in [
        ("jest", "## Jest", "--reporters=jest-junit"),
        ("vitest", "## Vitest", "run --reporter=junit --outputFile=junit.xml"),
    ] {
        if !is_installed(runner) {
            continue;
        }
        let test = |value: u8| {
            format!("test('works', () => expect({value}).toBe(1)); test('too', () => {{}})")
        };
        let config = "export default { test: { globals: true } }";
        let folder = project(&[
            ("package.json", "{}"),
            ("vitest.config.mjs", config),
            ("a.test.js", &test(1)),
        ]);
        let folder = folder.with("b c.test.js", test(2)).with("gone.test.js", test(2));
        Run::of(
            command(runner, &folder)
                .env("JEST_JUNIT_ADD_FILE_ATTRIBUTE", "true")
                .args(all.split(' ')),
        )
        .exits(1);
        fs::rename(folder.path("junit.xml"), folder.path("all.xml")).unwrap();
        assert_eq!(ran(&folder, "all.xml").len(), 6);
        fs::remove_file(folder.path("gone.test.js")).unwrap();
        let folder = folder.with("new.test.js", test(1));
        let (run, count) = recipe(&folder, heading, "1%");
        let ran = folder.json("history reports").to_string();
        assert!(
            count == 4 && ran.contains("b c.test.js") && ran.contains("new.test.js"),
            "{run:?}"
        );
        assert_ne!(run.code, Some(0));
    }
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

    let (run, count) = recipe(&folder, "## cargo-nextest", "10m");
    assert_eq!((run.stdout.matches("last in reports/0.xml").count(), count), (5, 5), "{run:?}");

    // From the history alone, a binary that is gone is no error, and a new test runs.
    fs::rename(folder.path("tests/it.rs"), folder.path("tests/other.rs")).unwrap();
    let folder = folder.with("tests/other.rs", "#[test] fn new() {}");
    folder.pdt("plan --history all.xml --next --budget 1h --emit nextest -o chosen.txt").exits(0);
    let filter = folder.read("chosen.txt");
    let listed =
        Run::of(command("cargo-nextest", &folder).args(["nextest", "list", "-E", filter.trim()]));
    listed.exits(0).prints("new");
}
