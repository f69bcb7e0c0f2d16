//! `--mutants`: which small faults are made, and what is said of each.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use common::{Folder, each, spec};
use serde_json::Value;

fn change(mutant: &Value) -> String {
    format!("{} => {}", mutant["old"].as_str().unwrap(), mutant["new"].as_str().unwrap())
}

fn with_status(report: &Value, status: &str) -> Vec<String> {
    each(&report["mutants"]["list"]).filter(|it| it["status"] == status).map(change).collect()
}

/// Generates `t.csv`, and gives its score as it is read back, which must be full.
fn generated(folder: &Folder, flags: &str) -> Value {
    folder.pdt(&format!("generate s.pdt --mutants {flags} -o t.csv")).exits(0);
    folder.json("coverage s.pdt --mutants --tests t.csv --fail-under 100")
}

#[test]
fn every_kind_of_small_fault_is_made_and_killed() {
    let folder = spec(
        "enum Plan { basic, plus, gold }
         const RATES = [10, 20]
         const CAP = 2.50
         input a, b: int in 0..=9
         input plan: Plan
         input since: date
         output fee: decimal(2)
         version v {
             if !(a < b) && plan == plus { fee = CAP }
             if a not in 2..4 or since >= 2025-01-01 { fee += 1 }
             match b { 0 | 1 => return a 0x10 => error \"big\" 5 => return min(a, 3) }
             return RATES[a % 2] - b
         }",
    );
    let killed = with_status(&generated(&folder, "--minimal"), "killed");
    for fault in [
        "< => <=",
        "&& => ||",
        "or => &&",
        "- => *",
        "+= => -=",
        "! => ",
        "not => ",
        ".. => ..=",
        "plan == plus => ",
        "fee = CAP => ",
        "return a => ",
        "20 => 21",
        "CAP => CAP - 0.01",
        "2025-01-01 => 2024-12-31",
        "plus => gold",
        "a => b",
        "min => max",
        "5 => 4",
        "1 => ",
    ] {
        assert!(killed.iter().any(|it| it == fault), "no {fault} in {killed:?}");
    }
}

#[test]
fn a_survivor_comes_with_an_input_and_fails_the_gate() {
    let folder = spec("input x: int in 0..=99\nversion v { if x >= 50 { return 1 } return 0 }")
        .with("t.csv", "id,x,expected\nlow,0,0\nhigh,99,1\n");
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(0);
    let run = folder.pdt("coverage s.pdt --tests t.csv --mutants --fail-under 100 --format json");
    let report = run.exits(1).says("the share of mutants killed is under 100%").json();
    let survivors = each(&report["mutants"]["list"]).filter(|it| it["status"] == "survived");
    let survivors: Vec<String> =
        survivors.map(|it| format!("{} at {}", change(it), it["example"]["inputs"]["x"])).collect();
    assert_eq!(survivors, [">= => > at 50", "50 => 51 at 50", "50 => 49 at 49"]);
    let extended = folder.json("generate s.pdt --tests t.csv --mutants");
    assert_eq!(each(&extended["tests"]).count(), 4);
}

#[test]
fn a_mutant_with_no_effect_is_proved_harmless() {
    let folder = spec("input x: int in 0..=9\nversion v { if x > 5 { return 5 } return x }");
    assert_eq!(with_status(&generated(&folder, ""), "harmless"), ["> => >=", "5 => 4"]);
}

#[test]
fn a_test_kills_only_by_what_it_expects() {
    let folder = spec("input x: bool\noutput lamp: bool\nversion v { lamp = x\nreturn 1 }")
        .with("some.csv", "id,x,expected\nT,true,1\n")
        .with("none.csv", "id,x\nT,true\n");
    assert_eq!(
        with_status(&folder.json("coverage s.pdt --mutants --tests some.csv"), "survived"),
        ["lamp = x => "]
    );
    folder
        .pdt("coverage s.pdt --mutants --tests none.csv")
        .prints("(100%)")
        .prints("only if each test checks the whole result");
    let folder = folder.with("blank.csv", "id,x,expected\nT,true,\n");
    assert_eq!(folder.json("coverage s.pdt --mutants --tests blank.csv")["mutants"]["killed"], 0);
}

#[test]
fn a_loop_of_a_mutant_may_pass_its_bound() {
    let folder = spec(
        "input n: int in 0..=3\nversion v { let i = 0\nlet sum = 0\nwhile i < n max 3 { sum += i\ni += 1 } return sum }",
    );
    let report = generated(&folder, "");
    let killer = |fault: &str| {
        &each(&report["mutants"]["list"]).find(|it| change(it) == fault).unwrap()["killed_by"]
    };
    assert_eq!([killer("i += 1 => "), killer("< => <=")], ["timeout", "result"]);
}

#[test]
fn nothing_is_harmless_where_the_spec_has_limits() {
    let folder = spec(
        "input x: int in 0..=9\nversion v { if x == 9 { unknown \"it overheats\" } if x > 5 { return 5 } return x }",
    );
    let report = folder.pdt("generate s.pdt --mutants --format json").exits(3).json();
    assert_eq!(report["mutants"]["harmless"], 0);
    assert!(with_status(&report, "undecided").contains(&"> => >=".to_owned()));
    let adopted = folder.pdt("generate s.pdt --mutants --adopt --format json").json();
    assert!(with_status(&adopted, "harmless").contains(&"> => >=".to_owned()));
    assert!(adopted["mutants"]["assuming"][0].as_str().unwrap().contains("it overheats"));
}

#[test]
fn refine_and_analyze_kill_the_new_version_s_mutants_and_still_show_its_edits() {
    let old = "input x: int in 0..=99\ninput gone: bool\nversion a { if x > 9 && gone { return 1 } return 0 }";
    let folder = spec("input x: int in 0..=99\noutput y: int\nversion b { y = x\nif x > 20 { return 1 } return y }").with("old.pdt", old);
    for flags in ["", "--minimal", "--paths"] {
        let report = folder.json(&format!("analyze s.pdt --old old.pdt --mutants {flags}"));
        let mutants = &report["refine"]["mutants"];
        assert!(mutants["killed"].as_u64() > Some(10) && mutants["survived"] == 0, "{mutants}");
        assert_eq!(with_status(&report["refine"], "harmless"), ["x => y", "y => x"]);
    }
    let purposes = Folder::new().pdt("refine specs/focal_length.pdt V1 V2 --mutants").exits(0);
    purposes.prints("kills ");
}

#[test]
fn a_large_version_is_refused_at_once() {
    let ifs: String = (0..8_000).map(|at| format!("if x == {at} {{ return {at} }}\n")).collect();
    let folder = spec(&format!("input x: int\nversion v {{ {ifs} }}")).with("t.csv", "id,x\nT,1\n");
    folder.pdt("generate s.pdt --mutants --minimal").exits(2).says("limit of 20,000 nodes");
}
