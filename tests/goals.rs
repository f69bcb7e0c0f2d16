//! Goals, minimal suites and boundaries.

mod common;

use std::collections::BTreeSet;

use common::{Folder, each, spec, texts};
use serde_json::Value;

fn independence(report: &Value, status: &str) -> usize {
    let is_counted =
        |goal: &&Value| goal["status"] == status && goal["id"].to_string().contains(".independent");
    each(&report["goals"]["list"]).filter(is_counted).count()
}

fn values(report: &Value, input: &str) -> BTreeSet<String> {
    each(&report["tests"]).map(|test| test["inputs"][input].to_string()).collect()
}

fn booleans(count: usize, code: &str) -> Folder {
    let inputs: String = (0..count).map(|at| format!("input b{at}: bool\n")).collect();
    spec(&format!("{inputs} version v {{ {code} }}"))
}

/// A random tree over these inputs, each used once.
fn decision(inputs: std::ops::Range<usize>, rng: &mut fastrand::Rng) -> String {
    let not = if rng.u8(..4) == 0 { "!" } else { "" };
    if inputs.len() == 1 {
        return format!("{not}b{}", inputs.start);
    }
    let (middle, operator) =
        (rng.usize(inputs.start + 1..inputs.end), if rng.bool() { "&&" } else { "||" });
    format!(
        "{not}({} {operator} {})",
        decision(inputs.start..middle, rng),
        decision(middle..inputs.end, rng)
    )
}

#[test]
fn a_decision_that_repeats_no_input_takes_one_test_more_than_it_has_conditions() {
    let mut rng = fastrand::Rng::with_seed(3);
    for count in (2..=16).chain([100]) {
        let folder = booleans(count, &format!("if {} {{}}", decision(0..count, &mut rng)));
        for flavour in ["unique-cause", "short-circuit"] {
            let report = folder.json(&format!("generate s.pdt --minimal --mcdc {flavour}"));
            assert_eq!(
                (each(&report["tests"]).count(), independence(&report, "covered")),
                (count + 1, count)
            );
            assert_eq!(report["minimum"], true);
        }
    }
}

#[test]
fn two_hundred_decisions_in_a_row_share_four_tests() {
    let code: String = (0..200)
        .map(|at| format!("if b{} && (b{} || b{}) {{}}\n", 3 * at, 3 * at + 1, 3 * at + 2))
        .collect();
    let report = booleans(600, &code).json("generate s.pdt --minimal --criterion mcdc");
    assert_eq!((each(&report["tests"]).count(), &report["goals"]["covered"]), (4, &2200.into()));
}

#[test]
fn coupled_conditions_get_short_circuit_pairs() {
    let folder =
        spec("input x, y: int version v { return (x == 1 && y > 0) || (x == 2 && y < 0) }");
    let report = folder.json("generate s.pdt --minimal --mcdc short-circuit");
    assert_eq!((each(&report["tests"]).count(), independence(&report, "covered")), (5, 4));
}

#[test]
fn a_pair_that_only_a_weaker_flavour_has_is_marked_coupled() {
    let report = spec("input x: int version v { return x > 9 || x > 5 && x != 7 }")
        .json("generate s.pdt --minimal --criterion mcdc");
    let goal = each(&report["goals"]["list"]).find(|goal| goal["status"] == "infeasible").unwrap();
    assert_eq!(
        (&goal["text"], &goal["coupled"]),
        (&"condition `x > 9` is independent".into(), &"short-circuit".into())
    );
}

#[test]
fn masking_accepts_a_pair_that_short_circuit_does_not() {
    let folder = spec("input a, b, c, d: bool version v { return (a || b) && (c || d) }");
    let folder =
        folder.with("t.csv", "id,a,b,c,d\nT1,1,0,1,0\nT2,0,1,0,1\nT3,0,0,0,0\nT4,1,0,0,0\n");
    let [masking, short_circuit] = ["masking", "short-circuit"]
        .map(|flavour| folder.json(&format!("coverage s.pdt --tests t.csv --mcdc {flavour}")));
    assert_eq!(
        [independence(&masking, "covered"), independence(&short_circuit, "covered")],
        [4, 3]
    );
    let missed =
        each(&short_circuit["goals"]["list"]).find(|goal| goal["status"] == "missed").unwrap();
    assert_eq!(
        (&missed["text"], each(&missed["inputs"]).count()),
        (&"condition `d` is independent".into(), 1)
    );
    folder.pdt("coverage s.pdt --tests t.csv --mcdc short-circuit --fail-under 100").exits(1);
    folder.pdt("coverage s.pdt --tests t.csv --mcdc masking --fail-under 100").exits(0);
}

#[test]
fn an_infeasible_goal_names_the_few_facts_that_clash() {
    let folder = spec(
        "input speed, load: int in 0..=200
         input wet, night: bool
         assume load < 150
         version v {
             if night { return 0 }
             if speed < 50 { return 1 }
             if wet && speed < 30 { return 2 }
             if load > 170 { return 3 }
             if speed > 250 { return 4 }
             return 5
         }",
    );
    let report = folder.json("generate s.pdt --minimal --criterion branch");
    let reasons: Vec<&str> =
        each(&report["goals"]["list"]).filter_map(|goal| goal["reason"].as_str()).collect();
    assert_eq!(
        reasons,
        [
            "these contradict each other: `speed < 30` is true (line 7) and `speed < 50` is false (line 6)",
            "these contradict each other: `load > 170` is true (line 8) and `assume load < 150` (line 3)",
            "these contradict each other: `speed > 250` is true (line 9) and `speed` lies in 0..=200",
        ]
    );
    assert_eq!(report["goals"]["share_of_feasible"], 1.0);
    folder.pdt("check s.pdt").exits(0).says("`wet && speed < 30` is never true in version v");
}

#[test]
fn what_the_solver_cannot_settle_is_undecided() {
    for condition in ["x*x*x + y*y*y + z*z*z == 33", "r * r == 2"] {
        let folder = spec(&format!(
            "input x, y, z: int input r: real version a {{ return 0 }} version b {{ if {condition} {{ return 1 }} return 0 }}"
        ));
        let goals = &folder
            .pdt("generate s.pdt --minimal --criterion mcdc --timeout 1s --format json")
            .exits(3)
            .json()["goals"];
        assert_eq!([&goals["covered"], &goals["undecided"], &goals["infeasible"]], [2, 3, 0]);
        assert_eq!(
            folder.pdt("diff s.pdt --timeout 1s --format json").exits(3).json()["verdict"],
            "undecided"
        );
        folder.pdt("partition s.pdt b --timeout 1s").exits(3).prints("incomplete");
    }
}

#[test]
fn a_goals_id_survives_edits_elsewhere() {
    let ids = |code: &str| {
        let report = spec(&format!("input x, y: int version v {{ {code} }}"))
            .json("generate s.pdt --minimal");
        texts(&report["goals"]["list"], "id")
            .into_iter()
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    assert!(ids("if x > 1 && y > 1 {}").is_subset(&ids("if y == 9 {}\n\nif x>1&&y>1 {}")));
    assert_eq!(ids("if x > 1 {} if x > 1 {}").len(), 8);
}

#[test]
fn redundant_tests_can_all_go() {
    let folder =
        spec("input x: int version v { if x > 0 {} }").with("t.csv", "id,x\nA,1\nB,2\nC,0\nD,-1\n");
    assert_eq!(
        folder.json("coverage s.pdt --tests t.csv")["redundant"],
        serde_json::json!(["B", "D"])
    );
}

#[test]
fn boundaries_are_met_where_the_comparison_decides() {
    let folder = spec(
        "input on: bool  input n: int  input fee: decimal(2)  input f: f32
         version v { if n >= 620 && on { return 1 }  if fee in 5..=49.90 { return 2 }  if f > 1 { return 3 }  return 0 }",
    );
    let report = folder.json("generate s.pdt --minimal --boundary");
    let is_on = |n: i32| {
        each(&report["tests"]).any(|test| test["inputs"]["n"] == n && test["inputs"]["on"] == true)
    };
    assert!([619, 620, 621].into_iter().all(is_on));
    assert!(
        ["4.99", "5.00", "5.01", "49.89", "49.90", "49.91"]
            .iter()
            .all(|fee| values(&report, "fee").contains(*fee))
    );
    assert!(["0.99999994", "1.0", "1.0000001"].iter().all(|f| values(&report, "f").contains(*f)));
}

#[test]
fn strings_of_a_length_are_plain_and_defaults_are_kept() {
    let folder = spec(
        r#"input code: string  input country: string = "US"  input months: int = 24
           version v { if len(code) == 8 && ends_with(code, "-X") && months > 0 {} }"#,
    );
    let test = &folder.json("generate s.pdt --criterion branch")["tests"][0]["inputs"];
    assert_eq!(test.to_string(), r#"{"code":"aaaaaa-X","country":"US","months":24}"#);
}

#[test]
fn tied_inputs_get_plain_values_too() {
    let folder = spec(
        "input a, b: i32  input flags: u32  input r, s: real  input name: string
         version v { if a - b == 3 && a * b > 10 && flags & 6 == 4 && r > s && s > 0 && r < 1 && starts_with(name, \"é\") {} }",
    );
    let test = &folder.json("generate s.pdt --criterion branch")["tests"][0]["inputs"];
    assert!(
        ["a", "b", "flags"].iter().all(|input| test[input].as_i64().unwrap().abs() <= 10),
        "{test}"
    );
    assert!(["r", "s"].iter().all(|input| test[input].to_string().len() <= 4), "{test}");
    assert_eq!(test["name"], "é");
}
