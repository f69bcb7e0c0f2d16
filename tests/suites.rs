//! What becomes of a user's suite when the program changes.

mod common;

use common::{Folder, each, spec, texts};
use serde_json::json;

const LOAN: &str = "
enum Kind { car, home }
input score: int in 300..=850
input kind: Kind
input months: int
input insured: bool = false
version v1 {
    if score >= 620 { return 100 / months }
    if kind == home { return -1 }
    error \"declined\"
}
version v2 {
    if score >= 640 { return 100 / months }
    if kind == home { return -1 }
    error \"declined\"
}";

const SUITE: &str = "\
id,note,score,kind,months,expected
L-01,fine,700,car,10,10
L-02,,500,Home,10,-2
L-03,=1+1,500,car,10,error: declined
L-04,too good,900,car,10,10
L-05,,700,car,0,
L-06,,700,boat,10,10
L-07,,500,,10,
";

fn loan() -> Folder {
    spec(LOAN).with("t.csv", SUITE)
}

#[test]
fn a_moved_threshold_gets_a_test_between_the_two() {
    for flags in ["", "--minimal", "--tests t.csv", "--tests t.csv --minimal"] {
        let report = loan().json(&format!("refine s.pdt {flags}"));
        let scores = each(&report["tests"]).filter_map(|test| test["inputs"]["score"].as_i64());
        assert!(scores.into_iter().any(|score| (620..640).contains(&score)), "{flags}");
    }
}

#[test]
fn every_row_and_cell_is_kept() {
    let folder = loan();
    folder
        .pdt("refine s.pdt --tests t.csv -o t.csv")
        .exits(0)
        .prints("Tests: 1 wrong, 4 kept, 0 changed, 2 obsolete, 1 added.");
    assert_eq!(
        folder.read("t.csv"),
        "id,note,score,kind,months,expected,insured
L-01,fine,700,car,10,10,
L-02,,500,Home,10,-2,
L-03,=1+1,500,car,10,error: declined,
L-04,too good,900,car,10,10,
L-05,,700,car,0,,
L-06,,700,boat,10,10,
L-07,,500,home,10,,
L-08,,639,car,10,error: declined,false
"
    );
    assert_eq!(
        folder.json("refine s.pdt --tests t.csv")["impact"],
        json!({"kept": 4, "changed": 1, "wrong": 1, "obsolete": 2, "added": 0})
    );
}

#[test]
fn rows_that_cover_nothing_or_expect_otherwise_are_listed() {
    let notices = &loan().json("coverage s.pdt --tests t.csv")["notices"];
    assert_eq!(texts(notices, "id"), ["L-02", "L-04", "L-05", "L-06", "L-07"]);
    assert_eq!(texts(notices, "kind"), ["mismatch", "invalid", "faulting", "invalid", "partial"]);
    assert_eq!(notices[0]["detail"], "expects `-2`, but the spec gives `-1`");
    assert_eq!(
        loan().json("generate s.pdt --tests t.csv")["tests"][1]["expected"],
        json!({"value": -2})
    );
}

#[test]
fn partial_rows_are_filled_in_before_tests_are_added() {
    let folder = spec("input a, b: bool version v { return a && b }")
        .with("t.csv", "id,a\nT1,true\nT2,true\nT3,false\n");
    for flags in ["", "--minimal"] {
        let report = folder.json(&format!("generate s.pdt --tests t.csv --criterion mcdc {flags}"));
        assert_eq!(
            (texts(&report["notices"], "kind"), &report["goals"]["missed"]),
            (vec!["filled"; 3], &0.into())
        );
        assert_eq!(each(&report["tests"]).count(), if flags.is_empty() { 4 } else { 3 });
    }
}

#[test]
fn diff_classes_each_test() {
    let folder = spec(
        "input x: int in 0..=99
         version a { if x < 10 { return 0 }  if x < 50 { return x * 2 }  return 1 }
         version b { if x < 10 { return 0 }  if x < 50 { return x + x }  return 2 }",
    );
    let folder = folder.with("t.csv", "id,x\nA,5\nB,20\nC,70\nD,100\n");
    let report = folder.pdt("diff s.pdt --tests t.csv --format json").exits(1).json();
    assert_eq!(
        texts(&report["tests"], "class"),
        ["unaffected", "traversing", "revealing", "obsolete"]
    );
    assert_eq!(
        report["differences"],
        json!([{"inputs": {"x": 70}, "from": {"value": 1}, "to": {"value": 2}}])
    );
}

#[test]
fn a_new_fault_is_a_difference() {
    let folder = spec("input x: int version a { return 0 } version b { return 0 / (x - 7) }");
    let report = folder.pdt("diff s.pdt --format json").exits(1).json();
    assert_eq!(report["differences"][0]["to"], json!({"fault": "division by zero"}));
    folder.pdt("refine s.pdt").exits(0).says("version b has a fault that a has not").says("x = 7");
}

#[test]
fn sameness_says_where_both_versions_fault() {
    let folder = spec("input x: int version a { return 6 / x } version b { return 2 * 3 / x }");
    assert_eq!(folder.json("diff s.pdt")["both_fault"], json!({"x": 0}));
    folder.pdt("diff s.pdt").exits(0).prints("Both fault");
}

#[test]
fn what_was_written_reads_back_the_same() {
    let folder = spec(
        "input text: string  input third: real  input f: f64  input cost: decimal(2)
         output echo: string
         version v {
             echo = text
             if text == \"=SUM(A1), \\\"x\\\"\" || text == \" \" || text == \"error: no\" { return text }
             if third * 3 == -1 && f > 0.1 && f < 0.1000000001 && cost > 1234 { error \"a, b\" }
             return \"\"
         }",
    );
    let written = folder.json("generate s.pdt --boundary -o t.csv");
    let read = folder.json("generate s.pdt --boundary --tests t.csv");
    assert_eq!((&read["notices"], &read["goals"]["missed"]), (&json!([]), &0.into()));
    assert!(
        each(&written["tests"])
            .map(|test| &test["inputs"])
            .eq(each(&read["tests"]).map(|test| &test["inputs"]))
    );
}

#[test]
fn a_misspelt_input_column_is_refused_even_where_a_default_would_hide_it() {
    let folder = loan().with("t.csv", "id,score,kind,months,insurd\nA,700,car,1,true\n");
    folder
        .pdt("coverage s.pdt --tests t.csv")
        .exits(2)
        .says("t.csv, row 1")
        .says("did you mean `insured`?");
    let folder = folder.with("t.csv", "id,score,kind,months\nA,NaN,car,1\n");
    folder
        .pdt("coverage s.pdt --tests t.csv")
        .exits(2)
        .says("t.csv, row 2, column `score`: `NaN` is not a number");
}

#[test]
fn a_plan_reaches_a_changed_subdomain_by_the_test_that_shows_it() {
    let folder = spec(LOAN)
        .with("t.csv", "id,score,kind,months,cost\nplain,500,car,1,1\nshows,630,car,1,2\n");
    let chosen = |budget| {
        folder.json(&format!("plan --tests t.csv --spec s.pdt --budget {budget}"))["selected"][0]["id"].clone()
    };
    assert_eq!([chosen(1), chosen(2)], ["plain", "shows"]);
}
