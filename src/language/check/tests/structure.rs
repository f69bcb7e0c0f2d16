//! The decisions, inputs and categories that the checker finds, and includes.

use std::path::Path;

use super::spec;
use crate::language::check::check;
use crate::language::model::{Decision, Flavour, Logic, Number, Spec, Value};

/// Each decision of the last version, with its conditions.
fn decisions(text: &str) -> Vec<String> {
    let spec = spec(&format!("input a, b, c: bool input x: int {text}"));
    let decisions = spec.versions.last().unwrap().program.decisions.iter();
    let show = |decision: &Decision| {
        let conditions: Vec<&str> = decision.conditions.iter().map(|each| &*each.text).collect();
        format!("{} <{}>", decision.text, conditions.join("; "))
    };
    decisions.map(show).collect()
}

fn choices(spec: &Spec) -> Vec<String> {
    let all = spec.categories.iter().flat_map(|category| &category.choices);
    all.map(|choice| {
        let test = choice.test.as_ref().map_or("otherwise", |test| &test.text);
        format!("{}: {test} *{}", choice.name, choice.weight)
    })
    .collect()
}

/// Checks the first of `files`, and lists the paths that were read.
fn with_files(files: &[(&str, &str)]) -> (Result<Spec, String>, Vec<String>) {
    let mut asked = Vec::new();
    let spec = check(files[0].0, files[0].1.to_owned(), &mut |path| {
        asked.push(path.display().to_string());
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| (*text).to_owned()).ok_or_else(|| "no such file".to_owned())
    });
    (spec.map_err(|error| error.diagnostics()[0].message().to_owned()), asked)
}

#[test]
fn focal_length_has_the_papers_decisions_and_conditions() {
    let spec = spec(include_str!("../../../../specs/focal_length.pdt"));
    let counts = spec.versions.iter().map(|version| {
        let decisions = &version.program.decisions;
        (decisions.len(), decisions.iter().map(|each| each.conditions.len()).sum::<usize>())
    });
    assert_eq!(Vec::from_iter(counts), [(10, 12), (10, 15), (8, 11), (8, 11)]);
}

#[test]
fn a_value_is_a_decision_only_with_a_short_circuit() {
    let found = decisions("version v { let p = !(x > 3) let q = a & b let r = !(a || b) }");
    assert_eq!(found, ["!(a || b) <a; b>"]);
}

#[test]
fn a_decision_may_lie_inside_a_condition() {
    let found = decisions("version v { if (a && b) == c || x in 1..=5 {} }");
    assert_eq!(found, ["(a && b) == c || x in 1..=5 <(a && b) == c; x in 1..=5>", "a && b <a; b>"]);
}

#[test]
fn constants_fold_but_decisions_stay() {
    let found = decisions("version v { if 1 < 2 || true { return false ? 1 : 2 } }");
    assert_eq!(found, ["1 < 2 || true <1 < 2; true>", "false <false>"]);
}

#[test]
fn a_decisions_text_is_one_line_without_comments() {
    let found = decisions("version v { if (a # first\n  && ( // second\n \"#\" != \"\")) {} }");
    assert_eq!(found, ["a && (\"#\" != \"\") <a; \"#\" != \"\">"]);
}

#[test]
fn each_arm_is_one_condition() {
    let found = decisions("version v { match x { 0 => {} 1 | 2 => {} 3..=9 => {} _ => {} } }");
    assert_eq!(found, ["x == 0 <x == 0>", "x in {1, 2} <x in {1, 2}>", "x in 3..=9 <x in 3..=9>"]);
}

#[test]
fn decisions_are_those_called_in_source_order() {
    let found =
        decisions("fn f() { if a {} } fn idle() { if c {} } version v { if b { f() f() } }");
    assert_eq!(found, ["a <a>", "b <b>"]);
}

#[test]
fn a_negated_test_is_part_of_the_logic() {
    let spec = spec("input a: bool version v { if !a {} }");
    assert_eq!(spec.versions[0].program.decisions[0].logic, Logic::Not(Logic::Condition(0).into()));
}

#[test]
fn a_name_and_a_colon_start_a_choice() {
    let spec = spec(
        "input weight, x: int input a: bool
         category weight when a { weight: weight > 3 weight 0.5 in: a ? a : a or: x in 9.. 2xx: a
           \"any text\": x in 5.. weight 2, true: x == weight
           error: otherwise weight weight_of_errors }
         const weight_of_errors = 4",
    );
    let expected = [
        "weight: weight > 3 *1/2",
        "in: a ? a : a *1",
        "or: x in 9.. *1",
        "2xx: a *1",
        "any text: x in 5.. *2",
        "true: x == weight *1",
        "error: otherwise *4",
    ];
    assert_eq!(choices(&spec), expected);
}

#[test]
fn versions_take_any_likely_name() {
    let spec = spec("version 1.0 {} version v2.1-rc {} version \"a b\" like 1.0 version like {}");
    let names: Vec<&str> = spec.versions.iter().map(|version| &*version.name).collect();
    assert_eq!(names, ["1.0", "v2.1-rc", "a b", "like"]);
}

#[test]
fn an_open_range_ends_before_the_next_declaration() {
    let spec = spec("input a: int in 0..\ninput b: int in 1.. input c: u8 in ..256 = 3");
    let bounds =
        spec.inputs.iter().map(|input| (input.range.low.clone(), input.range.high.clone()));
    let whole = |number: u8| Some(Number::from(number));
    assert_eq!(Vec::from_iter(bounds), [(whole(0), None), (whole(1), None), (None, whole(255))]);
    assert_eq!(spec.inputs[2].default, Some(Value::whole(3)));
}

#[test]
fn an_inputs_set_is_an_assumption() {
    let spec = spec("input x: int in {1, 5..=6}");
    assert_eq!(spec.violation(&[Value::whole(5)]), None);
    assert_eq!(
        spec.violation(&[Value::whole(2)]).unwrap(),
        "x = 2 breaks `assume x in {1, 5..=6}`"
    );
}

#[test]
fn categories_keep_the_shared_constant() {
    let spec = spec(
        "const K = 1 input x: int fn low() -> bool { return x < K }
         category x { low: low() high: otherwise } version v { const K = 9 return low() }",
    );
    assert_eq!(spec.choice_of(0, &[Value::whole(5)]), Some(1));
}

#[test]
fn a_file_included_twice_is_read_once() {
    let (spec, asked) = with_files(&[
        (
            "d/main.pdt",
            "include \"sub/a.pdt\" include \"./sub/../sub/b.pdt\" mcdc masking input z: int",
        ),
        ("d/sub/a.pdt", "mcdc short_circuit include \"b.pdt\" input y: int"),
        ("d/sub/b.pdt", "input x: int"),
    ]);
    let spec = spec.unwrap();
    assert_eq!(asked, ["d/sub/a.pdt", "d/sub/b.pdt"]);
    assert_eq!(Vec::from_iter(spec.inputs.iter().map(|input| &*input.name)), ["x", "y", "z"]);
    assert_eq!(spec.flavour, Some(Flavour::Masking));
}

#[test]
fn an_include_cycle_is_shown() {
    let (spec, _) = with_files(&[("a.pdt", "include \"b.pdt\""), ("b.pdt", "include \"./a.pdt\"")]);
    assert_eq!(spec.unwrap_err(), "the includes form a cycle: a.pdt -> b.pdt -> a.pdt");
}
