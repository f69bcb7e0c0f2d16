//! Records and arrays as inputs and outputs, and the statements that mark a spec's limits.

mod common;

use common::{each, spec};
use serde_json::json;

const SPEC: &str = "record Reading { celsius: i16 in -40..=125, valid: bool }
record Probe { last: Reading, gains: [u8; 2] }
input probes: [Probe; 2]
input frame: [u8; 4] in 0..=9
input at: int in 0..=1
output seen: [u8; 4] = frame
output worst: Reading
version v1 {
    let probe = probes[at]
    if probe.last.valid && probe.last.celsius > 90 { worst = Reading(probe.last.celsius, true) }
    if frame[at + 1] == 7 { seen[at] = probe.gains[1] }
    worst.valid = !worst.valid
    return probes[1].gains[0]
}
";

#[test]
fn an_array_has_one_cell_and_a_record_one_for_each_field() {
    let folder = spec(SPEC);
    let report = folder.json("generate s.pdt -o t.csv");
    assert_eq!(report["goals"]["covered"], report["goals"]["total"]);
    let header = "id,probes[0].last.celsius,probes[0].last.valid,probes[0].gains,probes[1].last.celsius,\
        probes[1].last.valid,probes[1].gains,frame,at,expected,expected_seen,expected_worst.celsius,expected_worst.valid";
    assert_eq!(folder.read("t.csv").lines().next(), Some(header));
    assert!(
        each(&report["tests"])
            .all(|test| each(&test["inputs"]["frame"]).all(|it| it.as_u64() <= Some(9)))
    );
    folder.pdt("coverage s.pdt --tests t.csv --fail-under 100").exits(0);
    folder.pdt("fmt s.pdt").exits(0);
    assert!(folder.read("s.pdt").contains("seen[at] = probe.gains[1]"));
}

#[test]
fn parts_are_read_and_written_in_their_places() {
    let columns = "id,probes[0].last.celsius,probes[0].last.valid,probes[0].gains,probes[1].last.celsius,probes[1].last.valid,probes[1].gains,frame,at";
    let suite = format!(
        "{columns},expected,expected_seen,expected_worst.celsius,expected_worst.valid\nA,0,no,1 2,95,yes,3 4,5 6 7 8,1,3,5 4 7 8,95,no\n"
    );
    let report = spec(SPEC).with("t.csv", suite).json("coverage s.pdt --tests t.csv");
    assert_eq!(report["notices"], json!([]));
}

#[test]
fn a_list_is_read_as_people_type_it() {
    let text = "input t: [int; 3]\noutput u: [int; 3] = t\nversion v1 { if t[1] > 0 { u[2] = 9 } }";
    let inputs = |suite: &str| {
        spec(text).with("t.csv", suite).json("generate s.pdt --tests t.csv")["tests"][0]["inputs"]
            .clone()
    };
    for suite in [
        "id,t\nA,\"[1, 2, 0]\"",
        "id,t\nA,1 2  0",
        "id,t\nA,{1;0x2}",
        "id,t_0,t_1,t_2\nA,1,2,0",
        "id,t[0],t[1],t[2]\nA,1,2,0",
    ] {
        assert_eq!(inputs(suite), json!({"t": [1, 2, 0]}), "{suite}");
    }
    let coverage =
        |suite: &str| spec(text).with("t.csv", suite).pdt("coverage s.pdt --tests t.csv");
    coverage("id,t\nA,1 2 3 4").prints("has 4 elements, not 3");
    coverage("id,t\nA,\"1,,3\"").prints("has a gap");
    coverage("id,t\nA,1 x").exits(2).says("`x` is not a number");
    coverage("id,t,expected_u\nA,1 2 3,1 2 3").prints("the spec gives `[1, 2, 9]`");
}

#[test]
fn mistakes_with_records_are_explained() {
    for (text, message) in [
        ("record P { x: int } input p: P version v { return p.y }", "unknown field `y`"),
        ("record P { x: P } input p: P", "holds itself"),
        ("record P { x: int, x: int }", "declared twice"),
        ("record P { x: int } const C = P(1, 2)", "has 1 field, not 2"),
        ("record P { x: int } input p, q: P version v { return p == q }", "pick a field"),
        ("record P { x: int } input p: P version v { return p[0] }", "only an array has elements"),
        ("record P { x: int in 1..3 } input p: P = P(5)", "outside its range"),
        ("input t: [int; 2] version v { t[0] = 1 }", "work on a copy"),
        ("input t: [u8; 300000]", "200,000"),
        ("version v { } harness w { call \"f()\" }", "unknown version `w`"),
    ] {
        spec(text).pdt("check s.pdt").exits(2).says(message);
    }
}

#[test]
fn what_lies_past_an_unknown_or_rests_on_a_presumption_is_undecided() {
    let versions = |first: &str| {
        format!("input x: int\nversion a {{ {first} return x }}\nversion b {{ return x }}")
    };
    let presuming = format!("presume \"the clock is right\"\n{}", versions(""));
    for (text, limit) in [
        (versions("if x > 9 { unknown \"the table ends\" }"), "the table ends"),
        (presuming, "the clock is right"),
    ] {
        let folder = spec(&text);
        folder.pdt("diff s.pdt").exits(3).prints(limit);
        folder.pdt("diff s.pdt --adopt").exits(0).prints("assuming").prints(limit);
    }
}
