//! Edits: how they are listed, tested and planned.

mod common;

use common::{each, spec, texts};
use serde_json::{Value, json};

const FARES: &str = "
input age: int in 0..=120
input kg: int in 0..=50
input km: int in 1..=2000
const SENIOR = 65
const FREE_KG = 20
const LONG = 500
version v1 {
    let fare = 100
    if age >= SENIOR { fare -= 30 }
    if kg > FREE_KG { fare += 25 }
    if km > LONG { fare += 40 }
    return fare
}
version v2 like v1 { const SENIOR = 67 const FREE_KG = 23 const LONG = 600 }
version forgot_age like v2 { const SENIOR = 65 }
version forgot_kg like v2 { const FREE_KG = 20 }
version forgot_km like v2 { const LONG = 500 }";

const THRESHOLD: &str = "input score: int in 0..=1000
version v1 { if score >= 620 { return true } return false }
version v2 { if score >= 640 { return true } return false }";

fn edits(versions: &str) -> Value {
    spec(&format!("input x, y: int in 0..=9\n{versions}")).pdt("diff s.pdt --format json").json()["edits"].take()
}

#[test]
fn a_refined_suite_tells_a_release_from_each_that_forgot_an_edit() {
    for mode in ["", "--minimal", "--paths"] {
        let folder = spec(FARES);
        folder.pdt(&format!("refine s.pdt v1 v2 {mode} -o t.csv")).exits(0);
        for forgetful in ["forgot_age", "forgot_kg", "forgot_km"] {
            let diff =
                folder.pdt(&format!("diff s.pdt v2 {forgetful} --tests t.csv --format json"));
            assert!(
                texts(&diff.exits(1).json()["tests"], "class").contains(&"revealing"),
                "{mode}"
            );
        }
    }
}

#[test]
fn rates_are_tested_though_no_decision_reads_them() {
    let folder = spec(
        "input kwh, m3: int in 0..=999
         const POWER = 30 const GAS = 7
         version v1 { return kwh * POWER + m3 * GAS }
         version v2 like v1 { const POWER = 32 const GAS = 8 }",
    );
    let tests = &folder.json("refine s.pdt")["tests"];
    for input in ["kwh", "m3"] {
        assert!(each(tests).any(|test| test["inputs"][input] != 0), "{input}");
    }
}

#[test]
fn an_edit_comes_with_its_line_its_texts_and_the_tests_that_show_it() {
    let folder = spec(THRESHOLD).with("t.csv", "id,score\nlow,0\nedge,625\n");
    let edit = &folder.pdt("diff s.pdt --tests t.csv --format json").exits(1).json()["edits"][0];
    let texts = ["line", "old", "new", "status", "tests"].map(|field| edit[field].clone());
    assert_eq!(json!(texts), json!([3, "score >= 620", "score >= 640", "shown", ["edge"]]));
    assert_eq!(edit["example"]["inputs"]["score"], 625);
    assert_eq!(folder.json("analyze s.pdt --tests t.csv")["diff"]["edits"][0], *edit);
}

#[test]
fn blocks_that_are_added_or_removed_are_edits_of_their_own() {
    let listed = edits(
        "version v1 { if x == 1 { return 1 }\n if y > 3 { return 2 }\n return 0 }
         version v2 { if y > 3 { return 2 }\n if x + y == 2 { error \"no\" }\n return 0 }",
    );
    assert_eq!(texts(&listed, "kind"), ["removed", "added"]);
    assert_eq!(texts(&listed, "status"), ["shown", "shown"]);
}

/// The new text of each edit that changes a number.
fn numbers_edited(versions: &str) -> Vec<Value> {
    let listed = edits(versions);
    let is_small = |edit: &&Value| {
        ["constant", "condition", "statement"].iter().any(|&kind| edit["kind"] == kind)
    };
    let small = each(&listed).filter(is_small).filter(|edit| edit["status"] == "shown");
    small.map(|edit| edit["new"].clone()).collect()
}

#[test]
fn a_new_name_hides_no_other_edit() {
    let local = "version v1 { let a = 1\n a += min(x, 5)\n a += min(y, 2)\n return a }
                 version v2 { let b = 1\n b += min(x, 6)\n b += min(y, 3)\n return b }";
    assert_eq!(numbers_edited(local), ["min(x, 6)", "min(y, 3)"]);
    assert_eq!(edits(local)[0]["status"], "without_effect");
    let function = "fn f(p: int) -> int { if p > 4 { return 5 } if y > 2 { return 7 } return 0 }
                    fn g(q: int) -> int { if q > 5 { return 5 } if y > 3 { return 7 } return 0 }
                    version v1 { return f(x) } version v2 { return g(x) }";
    assert_eq!(numbers_edited(function)[..2], ["q > 5", "y > 3"]);
}

#[test]
fn a_move_hides_no_other_edit() {
    let arms = "version v1 { match x { 0 => { if y > 3 { return 1 } } 1 => { if y < 2 { error \"e\" } } _ => {} }\n return 0 }
                version v2 { match x { 1 => { if y < 4 { error \"e\" } } 0 => { if y > 5 { return 1 } } _ => {} }\n return 0 }";
    assert_eq!(numbers_edited(arms), ["y < 4", "y > 5"]);
    let blocks = "version v1 { if x > 3 && y > 6 { return 1 }\n if y == 0 { error \"e\" }\n return 0 }
                  version v2 { if y == 0 { error \"e\" }\n if x > 4 && y > 7 { return 1 }\n return 0 }";
    assert_eq!(numbers_edited(blocks), ["x > 4", "y > 7"]);
    assert!(texts(&edits(blocks), "kind").contains(&"moved"));
}

#[test]
fn a_table_that_grows_has_an_edit_for_each_entry_that_changed() {
    let versions = "const B = [1, 3]
        version v1 { let i = 0 let n = 0 while i < len(B) max 3 { if x > B[i] { n += 1 } i += 1 } return n }
        version v2 like v1 { const B: [int; 3] = [2, 4, 8] }";
    assert_eq!(numbers_edited(versions), ["const B: [int; 3] = [2, 4, 8]", "B[0] = 2", "B[1] = 4"]);
    assert_eq!(edits(versions)[0]["example"]["inputs"]["x"], 9);
}

#[test]
fn edits_within_one_range_read_differently() {
    let versions = "version v1 { return x in 2..=5 } version v2 { return x in 3..=6 }";
    assert_eq!(numbers_edited(versions), ["3, in x in 3..=6", "6, in x in 3..=6"]);
}

#[test]
fn an_edit_to_dead_code_has_no_effect() {
    let listed = edits(
        "version v1 { if x > 20 { return 1 }\n return y }
         version v2 { if x > 20 { return 2 }\n return y + 1 }",
    );
    assert_eq!(texts(&listed, "status"), ["without_effect", "shown"]);
}

#[test]
fn edits_that_hide_each_other_are_tested_together() {
    let versions = "version v1 { if x > 8 { return 0 }\n if y > 3 { y = 3 }\n if x > 7 { return 0 }\n return 1 }
         version v2 { if x > 5 { return 0 }\n if y > 3 { y = 3 }\n if x >= 6 { return 0 }\n return 1 }";
    let listed = edits(&versions.replace("y = 3", "assert y < 10"));
    assert_eq!(texts(&listed, "status"), ["without_effect", "without_effect"]);
    assert_eq!(listed[0]["together_with"], json!(["E2"]));
    assert_eq!(listed[0]["example"]["inputs"]["x"], 6);
}

#[test]
fn every_way_to_a_plan_names_the_edit_that_it_leaves_untested() {
    let folder = spec(THRESHOLD).with("t.csv", "id,score,cost\nT1,0,1\nT2,900,1\nT3,625,30\n");
    let untested = "No planned test shows the change: the plan leaves E1 (line 3) untested";
    for command in ["analyze", "report", "plan --spec"] {
        folder.pdt(&format!("{command} s.pdt --tests t.csv --budget 2")).exits(0).prints(untested);
    }
    folder.pdt("plan --spec s.pdt --tests t.csv --budget 2 --emit list").exits(0).says(untested);
}

#[test]
fn a_plan_shows_an_edit_before_it_covers_and_runs_that_test_first() {
    let folder = spec(THRESHOLD).with("t.csv", "id,score,cost\nT1,0,1\nT2,900,1\nT3,625,30\n");
    let plan = |budget| folder.json(&format!("plan --spec s.pdt --tests t.csv --budget {budget}"));
    assert_eq!(texts(&plan(30)["selected"], "id"), ["T3"]);
    assert_eq!(texts(&plan(32)["selected"], "id"), ["T3", "T1", "T2"]);
    assert_eq!(plan(29)["edits"], json!({"total": 1, "untested": ["E1"], "beyond_suite": []}));
}
