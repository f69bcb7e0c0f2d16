//! Verdicts and gates that must not comfort without cause.

mod common;

use common::{Folder, each, spec, texts};
use serde_json::json;

const LATE_FEE: &str = "input n: int in 0..=100
const LATE_FEE = 5
version v1 {
    let total = 0
    let i = 0
    while i < n max 8 {
        total += i >= 12 ? LATE_FEE : 1
        i += 1
    }
    return total
}
version v2 like v1 { const LATE_FEE = 50 }";

fn rates() -> Folder {
    let text = "input kwh: int in 0..=99\nconst RATE = 30
        version v1 { if kwh == 0 { return 5 } return kwh * RATE }
        version v2 like v1 { const RATE = 32 }";
    spec(text).with("t.csv", "id,kwh,expected\nidle,0,5\nold,1,30\nbad,1,99\n")
}

#[test]
fn what_lies_past_a_bound_is_undecided_and_the_bound_is_named() {
    let folder = spec(LATE_FEE).with("t.csv", "id,n\nT1,1\n");
    let bound = "`while i < n max 8` (line 6) passes its bound of 8 for n = 9";
    for command in ["diff", "analyze", "partition", "generate", "coverage --tests t.csv", "report"]
    {
        folder.pdt(&format!("{command} s.pdt")).exits(3).prints("max 8").prints("passes its bound");
    }
    let diff = folder.pdt("diff s.pdt --format json").exits(3).prints(bound).json();
    assert_eq!(
        (&diff["verdict"], &diff["edits"][0]["status"]),
        (&json!("undecided"), &json!("undecided"))
    );
    let gate = folder.pdt("coverage s.pdt --tests t.csv --fail-under 100 --format json").exits(1);
    assert_eq!(gate.json()["goals"]["infeasible"], 0);
}

#[test]
fn a_bound_that_holds_leaves_the_proofs_standing() {
    let folder = spec(&LATE_FEE.replace("0..=100", "0..=8"));
    assert_eq!(folder.json("diff s.pdt")["verdict"], "same");
    assert_eq!(folder.json("generate s.pdt")["goals"]["infeasible"], 2);
}

#[test]
fn a_bound_passed_in_one_version_is_no_difference() {
    let version = |name, max| {
        format!("version {name} {{ let i = 0 while i < n max {max} {{ i += 1 }} return i }}\n")
    };
    let text = format!("input n: int in 0..=9\n{}{}", version("a", 3), version("b", 9));
    spec(&text).pdt("diff s.pdt").exits(3).prints("undecided");
}

#[test]
fn nothing_is_the_same_where_no_run_ends_and_no_goals_is_not_all() {
    let folder =
        spec("input x: int in 0..=9\nversion a { assert x > 9 if x > 3 {} }\nversion b like a {}")
            .with("t.csv", "id,x\n");
    folder.pdt("diff s.pdt").exits(3).prints("Every run faults");
    let gate = folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(1);
    assert!(
        !gate.says("no goal to cover").prints("only a run that faults").stdout.contains("100%")
    );
}

#[test]
fn a_failing_test_fails_the_gate_and_leads_every_summary() {
    let folder = rates();
    let lead = "2 tests fail against the spec. Wrong: bad.";
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 1").exits(1).prints(lead);
    for command in ["analyze", "refine", "generate", "report", "analyze --format markdown"] {
        folder.pdt(&format!("{command} s.pdt --tests t.csv")).exits(0).prints(lead);
    }
    folder
        .pdt("coverage s.pdt --tests t.csv --format csv")
        .prints("outdated,old")
        .prints("wrong,bad");
    folder.pdt("analyze s.pdt --tests t.csv --format csv").says(lead);
    let refine = folder.json("refine s.pdt --tests t.csv");
    assert_eq!(refine["failing"], json!({"outdated": ["old"], "wrong": ["bad"]}));
    assert_eq!(["kept", "changed", "wrong"].map(|it| &refine["impact"][it]), [&json!(1); 3]);
}

#[test]
fn a_test_without_a_result_passes_no_gate() {
    let gate = "coverage s.pdt --tests t.csv --fail-under 100";
    let divides = spec("input x: int\nversion v { if x > 5 { return 1 } return 6 / x }");
    let suite = "id,x,expected\na,6,1\nb,2,3\nc,0,";
    let divides = divides.with("t.csv", format!("{suite}7\n"));
    divides.pdt(gate).exits(1).prints("Wrong: c");
    divides.with("t.csv", format!("{suite}fault: division by zero\n")).pdt(gate).exits(0);
    let counts =
        spec("input n: int\nversion v { let i = 0 while i < n max 5 { i += 1 } return i }");
    counts.with("t.csv", "id,n,expected\na,1,1\nb,15,999\n").pdt(gate).exits(3).prints("max 5");
}

#[test]
fn accepting_updates_the_outdated_tests_alone() {
    let folder = rates();
    let report = folder.json("refine s.pdt --tests t.csv --accept -o t.csv");
    assert_eq!(folder.read("t.csv"), "id,kwh,expected\nidle,0,5\nold,1,32\nbad,1,99\n");
    assert_eq!(texts(&report["notices"], "kind"), ["updated", "mismatch"]);
    assert_eq!(report["failing"], json!({"outdated": [], "wrong": ["bad"]}));
}

#[test]
fn export_leaves_tests_out_only_when_told() {
    let folder = rates().with("t.csv", "id,kwh,expected\nA,0,5\nB,,7\nC,130,7\n");
    let export = "export s.pdt --tests t.csv --to pytest";
    assert_eq!(folder.pdt(export).exits(2).says("2 tests cannot be run").stdout, "");
    folder.pdt(&format!("{export} --leave-out")).exits(0).says("2 tests are left out");
}

#[test]
fn advice_fits_the_cause() {
    let cubes = "version v { if x*x*x + y*y*y + z*z*z == 114 { return 1 } return 0 }";
    let advice = |inputs: &str, code: &str, flags: &str| {
        let run = spec(&format!("input {inputs}\n{code}"))
            .pdt(&format!("generate s.pdt --format json {flags}"));
        each(&run.exits(3).json()["undecided_because"]).map(|it| it.to_string()).collect::<String>()
    };
    assert!(advice("x, y, z: int", cubes, "--timeout 50ms").contains("Give `x` a range"));
    assert!(!advice("x, y, z: int in -99999..=99999", cubes, "--timeout 50ms").contains("range"));
    assert!(advice("x, y, z: int", cubes, "--time-limit 1ms").contains("Raise `--time-limit`"));
    let irrational = advice("r: real", "version v { if r * r == 2 { return 1 } return 0 }", "");
    assert!(irrational.contains("irrational") && !irrational.contains("--timeout"), "{irrational}");
}

#[test]
fn a_question_on_which_z3_ignores_the_clock_ends_undecided() {
    let squares = "input x, y: f64
        version v { let z = x let i = 0
            while i < 8 max 8 { z = z * y / (x + 1.5) + z * z  i += 1 }
            if z == 1234.5678 { return 1 } return 0 }";
    spec(squares).pdt("generate s.pdt --minimal --timeout 200ms").exits(3).prints("gave up");
}

#[test]
fn small_values_are_tried_before_giving_up_on_products() {
    let triangle = "input a, b, c: int
        version v { if a + b <= c || a + c <= b || b + c <= a { return -1 }
            let s = (a + b + c) / 2.0
            if round(s * (s - a) * (s - b) * (s - c), 2) > 100 { return 1 } return 0 }";
    assert_eq!(spec(triangle).json("generate s.pdt")["goals"]["share"], 1.0);
}
