//! Justifications, and the trace from requirements to tests.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used)]

mod common;

use common::{Folder, Run, each, spec, texts};
use serde_json::{Value, json};

const SPEC: &str = "const LIMIT = 90\ninput x: int in 0..=99\ninput ok: bool
version v {\nif !ok { error \"broken\" }\nif x > LIMIT { return 2 }\nreturn 0\n}";
const GATE: &str = "coverage s.pdt --tests t.csv --justifications j.csv --fail-under 100";

/// A folder whose suite misses a goal of each decision, and their ids for a justification.
fn with_gaps() -> (Folder, Vec<String>) {
    let folder = spec(SPEC).with("t.csv", "id,x,ok\nT1,0,true\n");
    let report = folder.json("coverage s.pdt --tests t.csv");
    let ids = each(&report["goals"]["list"]).filter_map(|it| it["justification_id"].as_str());
    (folder, ids.filter(|id| !id.contains(".c1.")).map(str::to_owned).collect())
}

fn excusing(folder: Folder, ids: &[impl AsRef<str>]) -> Folder {
    let rows: String =
        ids.iter().map(|id| format!("{},not on the rig,QA\n", id.as_ref())).collect();
    folder.with("j.csv", format!("id,reason,reviewer\n{rows}"))
}

fn gate(folder: &Folder) -> Run {
    folder.pdt(GATE)
}

#[test]
fn the_gate_honours_justifications_and_the_report_lists_them() {
    let (folder, ids) = with_gaps();
    let folder = excusing(folder, &ids[..1]);
    gate(&folder).exits(1).prints("2 missed, 2 justified").prints(&ids[1]);
    let folder = excusing(folder, &ids);
    gate(&folder).exits(0).prints("100% of the 4 not justified").prints("reviewer: QA");
    let report = folder.json(GATE);
    assert_eq!(texts(&report["justifications"], "status"), ["applied"; 2]);
    assert_eq!([&report["goals"]["covered"], &report["goals"]["justified"]], [4, 4]);
    let folder = folder.with("t.csv", "id,x,ok\nT1,0,true\nT2,0,false\n");
    gate(&folder).exits(0).prints("unneeded; covered by T2");
}

#[test]
fn a_justification_goes_stale_with_its_decision_and_only_then() {
    let (folder, ids) = with_gaps();
    let mut folder = excusing(folder, &ids);
    for (old, new, code) in [
        ("x > LIMIT", "x   >   LIMIT   @R1 # too high\n", 0),
        ("return 0", "return 1", 0),
        ("x > LIMIT", "x >= LIMIT", 1),
        ("LIMIT = 90", "LIMIT = 80", 1),
        ("if x > LIMIT { return 2 }", "while x > 95 max 1 { if x > LIMIT { return 2 } }", 1),
        ("if !ok {", "if !ok { x = 0 }\nif !ok {", 1),
    ] {
        folder = folder.with("s.pdt", SPEC.replace(old, new));
        let run = gate(&folder).exits(code);
        assert_eq!(
            run.stdout.lines().nth(2).unwrap().starts_with("1 justification is stale"),
            code == 1,
            "{new}"
        );
    }
    gate(&folder).says("the gate fails, because a justification is stale");
    folder
        .pdt("report s.pdt --tests t.csv --justifications j.csv")
        .says("is stale")
        .prints("<strong>1 justification is stale");
}

#[test]
fn an_id_without_the_checksum_that_it_needs_excuses_nothing() {
    let (folder, ids) = with_gaps();
    let bare = ids[1].split_once('@').unwrap().0;
    gate(&excusing(folder, &[&*ids[0], bare])).exits(1).prints(&format!("write `{}`", ids[1]));
}

#[test]
fn a_whole_decision_an_undecided_goal_and_a_mutant_can_be_excused() {
    let folder = spec("presume \"x is steady\"\ninput x: int in 0..=9\nversion v { if x > 9 && x < 20 { return 1 } }").with("t.csv", "id,x\nT1,0\n");
    let open = folder.pdt("coverage s.pdt --tests t.csv --mutants --format json").exits(3).json();
    let decision = open["goals"]["list"][0]["id"].as_str().unwrap().trim_end_matches(".true");
    let folder = excusing(folder, &[decision]);
    gate(&folder).exits(0);
    folder.pdt(&format!("{GATE} --mutants")).exits(1);
    let mutants = each(&open["mutants"]["list"]).filter(|it| it["status"] != "killed");
    let ids: Vec<&str> = mutants.map(|it| it["id"].as_str().unwrap()).chain([decision]).collect();
    let folder = excusing(folder, &ids);
    folder.pdt(&format!("{GATE} --mutants")).exits(0);
    gate(&folder).exits(0).prints("unchecked; mutants were not asked for");
    let changed = folder.read("s.pdt").replace("return 1", "return 2");
    gate(&folder.with("s.pdt", changed)).exits(1).prints("stale; no mutant has this id");
}

#[test]
fn a_mutant_s_justification_does_not_follow_its_statement_into_another_branch() {
    let code = |[first, second]: [&str; 2]| {
        format!(
            "input a, b: bool\noutput alarm: bool\nversion v {{ if a {{ {first} }} if b {{ {second} }} }}"
        )
    };
    let folder = spec(&code(["alarm = true", ""])).with("t.csv", "id,a,b\nT1,false,true\n");
    let report = folder.json("coverage s.pdt --tests t.csv --mutants");
    let dropped = each(&report["mutants"]["list"]).find(|it| it["kind"] == "statement").unwrap();
    let folder = excusing(folder, &[dropped["id"].as_str().unwrap()]);
    folder.pdt(&format!("{GATE} --mutants")).prints("1 applied");
    folder
        .with("s.pdt", code(["", "alarm = true"]))
        .pdt(&format!("{GATE} --mutants"))
        .prints("1 stale");
}

#[test]
fn the_page_judges_the_tests_that_exist_apart_from_those_to_be_written() {
    let flags = "specs/valve/valve.pdt --tests specs/valve/tests.csv --mutants --justifications specs/valve/justifications.csv";
    let page = Folder::new().pdt(&format!("report {flags}")).exits(0);
    page.prints("kills 40 of 51")
        .prints("With the added tests it kills 51.")
        .prints("1 applied, 0 unneeded");
}

#[test]
fn a_tag_on_a_match_marks_its_arms() {
    let folder = spec(
        "input x: int\nversion v {\nmatch x { @R1\n1 => return 1\n2 => { return 2 }\n}\nif x > 5 { return 3 } }",
    );
    let trace = &folder.json("generate s.pdt")["requirements"];
    assert_eq!(
        [&trace["list"][0]["code"], &trace["untagged_decisions"]].map(|it| each(it).count()),
        [2, 1]
    );
}

#[test]
fn a_faulty_file_of_justifications_is_refused_with_its_place() {
    for (text, message) in [
        ("id,reason\nbody.1.true,\n", "j.csv, row 2, column `id`: `body.1.true` has no reason"),
        ("id,note\na,b\n", "no column is called `reason`"),
        ("id,reason\na,b\na,c\n", "`a` is listed twice"),
        ("id,reason\n,b\n", "the row has no id"),
    ] {
        gate(&with_gaps().0.with("j.csv", text)).exits(2).says(message);
    }
}

const TAGGED: &str = "input x: int in 0..=9
category size {
    small: x < 5       @R-1
    large: otherwise   @R-2, @R-3   # the rest
}
@R-4
fn odd() -> bool { return x == 1
    || x == 3 }
version v {
    if x == 0 { return 0 }   @R-1
    if odd() { return 1 }
    return 2
}
";

fn requirement<'a>(report: &'a Value, id: &str) -> &'a Value {
    each(&report["requirements"]["list"]).find(|it| it["id"] == id).unwrap()
}

#[test]
fn tags_lead_from_each_requirement_to_goals_and_tests_and_show_the_gaps() {
    let folder = spec(TAGGED)
        .with(
            "t.csv",
            "id,x,expected,Requirement\nA,0,0,R-1; R-4\nB,1,1,R-1 R-44\nC,2,7,R-4\nD,2,2,\n",
        )
        .with("r.csv", "ID,Description\nR-1,Small\nR-2,Large\nR-3,\nR-4,Odd\nR-5,Forgotten\n");
    let report = folder.json("coverage s.pdt --tests t.csv --requirements r.csv");
    let first = requirement(&report, "R-1");
    assert_eq!(texts(&first["code"], "text"), ["size: small", "x == 0"]);
    assert_eq!(
        [&first["tests"], &first["code"][1]["tests"], &first["gaps"]],
        [&json!(["A", "B"]), &json!(["A", "B"]), &json!([])]
    );
    for (id, gaps) in [
        ("R-3", json!(["no test meets 1 goal of it", "no test is tagged with it"])),
        (
            "R-4",
            json!([
                "no test meets 1 goal of it",
                "tagged, but reaching none of its code: A",
                "tagged, but failing: C"
            ]),
        ),
        ("R-5", json!(["no decision or choice is tagged with it", "no test is tagged with it"])),
        (
            "R-44",
            json!([
                "it is not in the list of requirements, but R-4 is",
                "no decision or choice is tagged with it"
            ]),
        ),
    ] {
        assert_eq!(requirement(&report, id)["gaps"], gaps);
    }
    assert_eq!(report["requirements"]["untagged_decisions"][0]["line"], 11);
    assert_eq!(report["requirements"]["untagged_tests"], json!(["D"]));
}

#[test]
fn a_tag_is_no_edit_survives_formatting_and_is_checked() {
    let folder = spec(TAGGED).with("old.pdt", TAGGED.replace("   @R-1", ""));
    assert_eq!(folder.json("diff s.pdt --old old.pdt")["edits"], json!([]));
    folder.pdt("fmt s.pdt").exits(0);
    assert!(folder.read("s.pdt").contains("otherwise   @R-2, @R-3   # the rest"));
    spec("input x: int @R\nversion v { }").pdt("check s.pdt").says("this tag marks nothing");
    spec("input x: bool\nversion v { if x @R { return 1 }\n}")
        .pdt("check s.pdt")
        .exits(2)
        .says("only tags can follow");
}

#[test]
fn a_plan_takes_a_column_of_requirements_for_prerequisites_only_if_it_names_tests() {
    let folder = |cell: &str| {
        Folder::new().with("t.csv", format!("id,cost,requirements\na,1,{cell}\nb,1,\n"))
    };
    folder("SAFE-1").pdt("plan --tests t.csv --budget 1").exits(0);
    folder("b").pdt("plan --tests t.csv --budget 1").exits(2).says("did you mean `requires`");
}
