//! Plans that a merge can be gated on: no false green, and the change taken into account.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;

use common::{Folder, each, texts};
use itertools::Itertools;
use serde_json::{Value, json};

const RISK: &str = "plan --history h.csv --next --worth risk";

fn log(rows: &str) -> Folder {
    Folder::new().with("h.csv", format!("test,build,result,duration\n{rows}"))
}

fn suite(name: &str, time: u32, cases: &str) -> String {
    format!("<testsuite name='{name}' time='{time}'>{cases}</testsuite>")
}

fn case(class: &str, name: &str, time: u32, inside: &str) -> String {
    format!("<testcase classname='{class}' name='{name}' time='{time}'>{inside}</testcase>")
}

fn report(suites: &[String]) -> Folder {
    Folder::new().with("r.xml", format!("<testsuites>{}</testsuites>", suites.concat()))
}

fn failing(folder: &Folder) -> Vec<String> {
    let history = folder.json("history r.xml");
    let failed = each(&history["tests"]).filter(|test| test["failures"] == 1);
    failed.map(|test| test["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_empty_list_of_tests_is_an_error() {
    let folder = log("a,1,pass,1\n").with("t.csv", "id\n").with("r.xml", "<testsuites/>");
    folder.pdt(&format!("{RISK} --tests t.csv --budget 1")).exits(2).says("t.csv lists no test");
    folder.pdt("plan --history r.xml --budget 1").exits(2).says("lists no test");
}

#[test]
fn failing_and_new_tests_come_first_and_a_selection_holds_them_past_the_budget() {
    let folder = log("slow,1,fail,6\na,1,pass,1\nb,1,pass,1\n");
    let folder = folder.with("t.csv", "id,cost\na,\nb,\nslow,\nnew,4\n");
    let plan = |flags: &str| format!("{RISK} --tests t.csv --budget {flags}");
    assert_eq!(texts(&folder.json(&plan("10"))["selected"], "id"), ["new", "slow"]);
    let held = folder.pdt(&plan("5 --emit list")).exits(0).says("5 min over the budget");
    assert_eq!(held.stdout, "new\nslow\n");
    let strict =
        folder.pdt(&plan("5 --emit list --strict-budget")).says("whose last run failed: slow");
    assert!(!strict.stdout.contains("slow"));
    let stale = folder.pdt("plan --history h.csv --next --tests t.csv --budget 2").stdout;
    let first = stale.lines().take(7).join("\n");
    assert!(first.contains("failed: slow") && first.contains("does not list: new"), "{stale}");
    let shared = folder.json(&plan("5 --workers 2 --emit list -o t.txt"));
    assert_eq!([&shared["over_budget"], &shared["failing_left_out"]], [&json!(1), &json!([])]);
}

/// Plans build after build, each from the runs that were chosen before. `slow` took long once.
#[test]
fn every_test_gets_its_turn() {
    let mut rows: String = (0..12).map(|at| format!("t{at},1,pass,1\n")).collect();
    rows += "slow,1,pass,500\n";
    let mut ran = BTreeSet::new();
    for build in 2..10 {
        let chosen = log(&rows).pdt(&format!("{RISK} --budget 3 --emit list")).exits(0).stdout;
        rows.extend(chosen.lines().map(|id| format!("{id},{build},pass,1\n")));
        ran.extend(chosen.lines().map(String::from));
    }
    assert_eq!(ran.len(), 13);
    assert_eq!(log(&rows).json("history h.csv")["tests"][12]["cost"], 1);
}

#[test]
fn a_hang_is_no_cost_and_neither_is_a_skip() {
    let hung = log("a,1,pass,1\na,2,timeout,600\na,3,timeout,600\n").json("history h.csv");
    assert_eq!(hung["tests"][0]["cost"], 1);
    let cases = case("c", "real", 60, "") + &case("c", "skipped", 0, "<skipped/>");
    let plan = report(&[suite("c", 60, &cases)])
        .json("plan --history r.xml --next --worth risk --budget 1");
    assert_eq!(plan["left_out"], json!([]));
}

#[test]
fn a_damaged_report_is_named_and_left_out() {
    let good = suite("s", 1, &case("c", "größe", 1, ""));
    let cut = good.find('ö').unwrap() + 1;
    for damaged in [&good.as_bytes()[..cut], &good.as_bytes()[..60], b"", b"\0\0\0"] {
        let folder = Folder::new().with("1.xml", &good).with("2.xml", damaged);
        folder.pdt("plan --history 1.xml 2.xml --next --budget 1").exits(0).says("2.xml, line 1");
        folder.pdt("plan --history 2.xml --next --budget 1").exits(2).says("the XML is broken");
    }
}

#[test]
fn a_failed_set_up_in_googletest_fails_its_suite() {
    let broken = case("S", "x", 0, "<skipped/>") + &case("", "", 0, "<failure/>");
    let fine = suite("A", 0, &case("A", "one", 0, ""));
    assert_eq!(failing(&report(&[fine.clone(), suite("S", 0, &broken)])), ["S::x"]);
    let global = suite("NonTestSuiteFailure", 0, &case("", "", 0, "<failure/>"));
    assert_eq!(failing(&report(&[fine, global])), ["A::one"]);
}

#[test]
fn a_test_that_ctest_could_not_start_failed() {
    let unrun = |(name, why)| {
        format!(
            "<testcase name='{name}' classname='{name}' status='notrun'><skipped message='{why}'/></testcase>"
        )
    };
    let cases = [("missing", "Unable to find executable"), ("skipped", "SKIP_RETURN_CODE=77")];
    assert_eq!(failing(&report(&[suite("all", 0, &cases.map(unrun).concat())])), ["missing"]);
}

#[test]
fn one_name_in_two_suites_is_two_tests_in_every_report() {
    let [a, b] = [("a.test.js", "<failure/>"), ("b.test.js", "")]
        .map(|it| suite(it.0, 1, &case("", "works", 1, it.1)));
    let folder = report(&[a.clone(), b]).with("earlier.xml", a);
    let tests = &folder.json("history earlier.xml r.xml")["tests"];
    assert_eq!(texts(tests, "id"), ["a.test.js::works", "b.test.js::works"]);
    assert_eq!([&tests[0]["failures"], &tests[0]["flaky"]], [2, 0]);
}

#[test]
fn a_class_pays_for_its_set_up_once_and_keeps_its_order() {
    let class =
        |name| suite(name, 720, &(case(name, "slow", 119, "") + &case(name, "quick", 1, "")));
    let folder = report(&[class("A"), class("B")]);
    let plan = |budget: u8| folder.json(&format!("plan --history r.xml --next --budget {budget}"));
    assert_eq!(plan(9)["selected"], json!([]));
    assert_eq!([&plan(12)["cost"], &plan(12)["set_up_cost"]], [12, 10]);
    assert_eq!(texts(&plan(24)["selected"], "id"), ["A::slow", "A::quick", "B::slow", "B::quick"]);
    let split = folder.json("plan --history r.xml --workers 2");
    assert_eq!([&split["workers"][0]["cost"], &split["workers"][1]["cost"]], [12, 12]);
}

#[test]
fn workers_split_everything_evenly_however_it_is_listed() {
    let rows = ["a,5", "b,5", "c,4", "d,4", "e,3", "f,3", "g,3", "x,0", "y,0"];
    let shares = |rows: Vec<&str>, budget: &str| {
        let folder = Folder::new().with("t.csv", format!("id,cost\n{}", rows.join("\n")));
        let plan = folder.json(&format!("plan --tests t.csv --workers 3 {budget}"));
        assert!(
            each(&plan["workers"]).all(|it| it["cost"] == 9 && each(&it["tests"]).count() == 3),
            "{plan}"
        );
        let ids = |worker: &Value| each(&worker["tests"]).map(Value::to_string).sorted().join(" ");
        each(&plan["workers"]).map(ids).collect_vec()
    };
    for budget in ["", "--budget 9"] {
        assert_eq!(shares(rows.into(), budget), shares(rows.into_iter().rev().collect(), budget));
    }
}

#[test]
fn a_change_raises_the_tests_near_it_and_those_that_failed_with_it() {
    let names = ["shop.TaxRateTest", "shop.CartTest", "mail.SenderTest", "web.LoginTest"];
    let run = |(build, name): (u32, &str)| {
        format!(
            "{name},{build},{},1\n",
            if (build, name) == (1, names[3]) { "fail" } else { "pass" }
        )
    };
    let folder = log(&(1..=30).cartesian_product(names).map(run).join(""));
    let folder = folder.with("c.csv", "version,path\n1,src/session.c\n");
    for (path, chosen, why) in [
        ("src/shop/tax_rates.c", names[0], "near the change to src/shop/tax_rates.c"),
        ("src/session.c", names[3], "failed before with a change to src/session.c"),
    ] {
        std::fs::write(folder.path("now.txt"), format!("{path}\r\n")).unwrap();
        let plan =
            folder.json("plan --history h.csv --changes c.csv --changed now.txt --next --budget 1");
        assert_eq!(texts(&plan["selected"], "id"), [chosen]);
        assert!(texts(&plan["selected"], "reason")[0].starts_with(why), "{plan}");
    }
    folder.pdt(&format!("{RISK} --budget 1 --changed-since main")).exits(2).says("git cannot say");
}

#[test]
fn a_replay_says_what_a_ci_learns_from_its_own_runs() {
    // Each build breaks the test of the file that it changes.
    let names = ["tax", "cart", "mail", "user", "stock"];
    let run = |(build, at): (usize, usize)| {
        let has_failed = build % 4 == 3 && at == build % 5;
        format!("test_{},{build},{},1\n", names[at], if has_failed { "fail" } else { "pass" })
    };
    let changes = (0..20).map(|build| format!("{build},src/{}.py\n", names[build % 5])).join("");
    let folder = log(&(0..20).cartesian_product(0..5).map(run).join(""));
    let folder = folder.with("c.csv", format!("version,path\n{changes}"));
    let found = |flags: &str| {
        let replay = folder.json(&format!("replay --history h.csv --budget 20% {flags}"));
        assert_eq!([&replay["failures"], &replay["first_failures"]], [5, 5]);
        assert_eq!(replay["results"][0]["method"], "ci");
        assert!((replay["results"][1]["cost_share"].as_f64().unwrap() - 0.2).abs() < 1e-9);
        replay["results"][1]["found"].as_u64().unwrap()
    };
    assert!(found("") < found("--changes c.csv"));
}
