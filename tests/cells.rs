//! Categories, cells, cuts and faults.

mod common;

use common::{each, spec, texts};
use dashu_int::UBig;

fn three_way(name: &str, left: &str, right: &str) -> String {
    format!(
        "category {name} {{ less: {left} < {right}, equal: {left} == {right}, more: {left} > {right} }}\n"
    )
}

fn power_of_three(exponent: usize) -> String {
    UBig::from(3u8).pow(exponent).to_string()
}

#[test]
fn two_hundred_categories_are_counted_and_weighed_exactly() {
    let categories: String = (0..200)
        .map(|at| {
            format!("input x{at}: int\n{}", three_way(&format!("c{at}"), &format!("x{at}"), "0"))
        })
        .collect();
    let folder = spec(&format!(
        "{categories} version a {{ if x0 < 0 {{}} }} version b {{ if x0 < 0 {{ if x199 < 0 && x7 == 0 {{}} }} }}"
    ));
    assert_eq!(folder.json("cells s.pdt")["cells"], power_of_three(200));
    assert_eq!(
        folder.json("partition s.pdt b")["partitions"][0]["subdomains"][0]["cells"],
        power_of_three(197)
    );
    assert_eq!(folder.json("reuse s.pdt a b")["pairs"][0]["min"], 1.0 / 9.0);
}

#[test]
fn a_chain_is_counted_without_listing_it() {
    let chain = |ty: &str, links: usize, closed: bool| {
        let inputs: String = (0..=links).map(|at| format!("input x{at}: {ty}\n")).collect();
        let link = |at: usize| {
            three_way(&format!("c{at}"), &format!("x{at}"), &format!("x{}", (at + 1) % (links + 1)))
        };
        spec(&(inputs + &(0..links + usize::from(closed)).map(link).collect::<String>()))
            .json("cells s.pdt")["cells"]
            .clone()
    };
    assert_eq!(chain("int", 29, false), power_of_three(29));
    // Steps up and down alternate, so the places of the steps and the first one's way say all.
    assert_eq!(chain("int in 0..=1", 29, false), ((1u64 << 30) - 1).to_string());
    // A ring needs a step each way, or none at all.
    assert_eq!(chain("real", 19, true), (3u64.pow(20) - 2 * (1 << 20) + 2).to_string());
}

#[test]
fn combinations_without_an_input_are_dropped() {
    let report = spec("input x: int category sign { minus: x < 0, plus: otherwise } category size { small: x < 10, big: otherwise }").json("cells s.pdt");
    assert_eq!((&report["cells"], &report["impossible"]), (&"3".into(), &"1".into()));
    assert_eq!(spec("input x: int").json("cells s.pdt")["cells"], "1");
}

#[test]
fn gaps_and_overlaps_are_errors_with_an_input() {
    let folder = spec(
        "input x: int\ncategory a { low: x < 0, high: x > 0 }\ncategory b { low: x <= 5, high: x >= 5 }",
    );
    let run = folder
        .pdt("check s.pdt")
        .exits(2)
        .says("category `a` has a gap")
        .says("no choice holds for x = 0");
    run.says("choices `low` and `high` of category `b` overlap")
        .says("both hold for x = 5")
        .says("s.pdt:3:");
}

#[test]
fn an_empty_choice_is_a_warning_and_takes_no_share() {
    let folder =
        spec("input x: int in 0..=9 category x { minus: x < 0, low: x in 0..5, high: otherwise }");
    folder.pdt("check s.pdt").exits(0).says("no input meets choice `minus`");
    folder.pdt("check s.pdt --deny-warnings").exits(1);
    assert_eq!(folder.json("cells s.pdt")["categories"][0]["choices"][1]["share"], 0.5);
}

#[test]
fn contradictory_assumptions_are_named() {
    let folder = spec("input x, y: int\nassume x > 5\nassume y > 0\nassume x < 3");
    folder
        .pdt("cells s.pdt")
        .exits(2)
        .says("s.pdt:4:")
        .says("it contradicts `assume x > 5` at line 2");
}

#[test]
fn a_cut_cell_is_split_and_reported() {
    let folder = spec(
        "input x: int category x { minus: x < 0, plus: otherwise } version a { if x < 0 {} } version b { if x < 0 {} else if x > 9 {} }",
    );
    let run = folder.pdt("check s.pdt").exits(0).says("`x > 9` cuts a cell of `x`");
    run.says("is true for x = 10").says("false for x = 0");
    folder
        .pdt("reuse s.pdt a b")
        .says("1 condition cuts")
        .prints("share a choice's weight equally");
    folder.pdt("reuse s.pdt a b --paths").prints("taken to weigh the same");
    let targets = &folder.json("reuse s.pdt a b")["pairs"][0]["targets"];
    assert_eq!(
        each(targets).map(|target| target["probability"].to_string()).collect::<Vec<_>>(),
        ["1.0", "0.5", "0.5"]
    );
}

#[test]
fn each_fault_is_reported_with_an_input() {
    let folder = spec(
        "const T = [1, 2] input n: int input small: i8
         version v { let i = 0  while i < n max 3 { i += 1 }  let sum = small + 1  return 6 / (n - 2) + T[n] }",
    );
    let report = folder.pdt("check s.pdt --format json").exits(1).json();
    assert_eq!(
        texts(&report["faults"], "fault"),
        ["loop past its bound", "overflow", "division by zero", "index out of range"]
    );
    let inputs: Vec<String> = each(&report["faults"])
        .map(|fault| format!("{} {}", fault["inputs"]["n"], fault["inputs"]["small"]))
        .collect();
    assert_eq!(inputs, ["4 0", "0 127", "2 0", "-1 0"]);
    let partition = &folder.pdt("partition s.pdt --format json").exits(3).json()["partitions"][0];
    assert_eq!(
        (texts(&partition["subdomains"], "id"), &partition["fault"]["id"]),
        (vec!["P1", "P2"], &"fault".into())
    );
    assert_eq!(
        each(&folder.pdt("generate s.pdt --format json").exits(3).json()["tests"]).count(),
        2
    );
    assert_eq!(
        each(&folder.pdt("generate s.pdt --faults --format json").exits(3).json()["tests"]).count(),
        6
    );
}

#[test]
fn too_many_subdomains_are_refused() {
    let code: String = (0..40).map(|at| format!("if b{at} {{}}\n")).collect();
    let inputs: String = (0..40).map(|at| format!("input b{at}: bool\n")).collect();
    let folder = spec(&format!("{inputs} version v {{ {code} }}"));
    folder
        .pdt("partition s.pdt --paths --max-subdomains 500")
        .exits(2)
        .says("limit of 500 subdomains")
        .says("--minimal");
    assert_eq!(each(&folder.json("generate s.pdt --minimal")["tests"]).count(), 2);
}

#[test]
fn a_number_that_grows_without_end_is_refused() {
    let folder = spec(
        "input x: int version v { let i = 0  while i < 40 max 40 { x = x * x + 3  i += 1 }  return x }",
    );
    folder.pdt("generate s.pdt").exits(2).says("limit of a million bits");
}
