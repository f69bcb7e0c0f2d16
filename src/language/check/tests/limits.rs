//! Specs at and past the limits. A test's thread has a stack of only 2 MB.

use super::spec;
use crate::language::check::check;
use crate::language::model::{End, Value};

const TOO_DEEP: &str = "this is nested more than 200 deep, which is the limit";
const TOO_LARGE: &str =
    "version `v` is past the limit of 1,000,000 nodes, with calls inlined and loops unrolled";

fn refusal(text: String) -> String {
    let error = check("test.pdt", text, &mut |_| Err(String::new())).map(drop).unwrap_err();
    error.diagnostics()[0].message().to_owned()
}

fn version(body: &str) -> String {
    format!("input x: int version v {{ {body} }}")
}

fn run(text: &str, x: i64) -> End {
    spec(text).run(0, &[Value::whole(x)], &mut ()).end
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn flat_chains_are_not_nesting() {
    let chains = [
        each(5_000, |n| format!("if x == {n} {{ return {n} }} else ")) + "{}",
        format!("if {} true {{ return x }}", "x > 0 && ".repeat(5_000)),
        format!("return x {}", "+ x - x ".repeat(5_000)),
        format!("return {} 0", each(5_000, |n| format!("x == {n} ? {n} : "))),
        format!("return x {}", "as i32 as int ".repeat(5_000)),
        format!("match x {{ {} }}", each(5_000, |n| format!("{n} => {{ return {n} }}"))),
    ];
    for body in chains {
        assert_eq!(run(&version(&body), 4_999), End::Value(Value::whole(4_999)));
    }
}

#[test]
fn long_chains_of_names_need_no_deep_stack() {
    let constants = each(5_000, |n| format!("const K{n} = K{} ", n + 1));
    let functions = each(5_000, |n| format!("fn f{n}() -> int {{ return f{}() }} ", n + 1));
    let last = "const K5000 = 3 fn f5000() -> int { return K0 }";
    let text = format!("{constants} {functions} {last} {}", version("return f0()"));
    assert_eq!(run(&text, 0), End::Value(Value::whole(3)));
}

#[test]
fn nesting_works_up_to_the_limit() {
    for (open, close) in
        [("(0 + 1 * ", ")"), ("abs(", ")"), ("-", ""), ("x > 0 ? ", " : 0"), ("[0, 1][", "]")]
    {
        let value = format!("return {}", nested(open, "x", close, 200));
        let body = nested("if x > 0 {", &value, "}", 200);
        assert_eq!(run(&version(&body), 1), End::Value(Value::whole(1)), "{open}");
    }
}

#[test]
fn deeper_nesting_is_refused() {
    for open in ["(", "[", "!", "-", "not ", "x ? ", "f(", "not x == ", "if x {"] {
        let lead = if open.starts_with("if") { "" } else { "return" };
        let depth = if open == "not x == " { 1_000 } else { 100_000 };
        assert_eq!(
            refusal(version(&format!("{lead} {}x", open.repeat(depth)))),
            TOO_DEEP,
            "{open}"
        );
    }
}

#[test]
fn unclosed_nesting_does_not_backtrack() {
    let text = version(&format!("return {}", "f(x in {(".repeat(60)));
    assert_eq!(refusal(text), "expected a value, found `}`");
}

#[test]
fn a_call_tree_that_doubles_is_refused() {
    let functions = each(100, |n| format!("fn f{n}() {{ f{0}() f{0}() }} ", n + 1));
    assert_eq!(refusal(format!("{functions} fn f100() {{}} {}", version("f0()"))), TOO_LARGE);
}

#[test]
fn loops_and_arrays_count_in_full() {
    assert_eq!(refusal(version(&nested("while x > 0 max 1000 {", "", "}", 9))), TOO_LARGE);
    assert_eq!(refusal(version("let t = [0; 5000] while x > 0 max 300 { x = t[x] }")), TOO_LARGE);
}

#[test]
fn a_constant_cannot_square_itself_for_ever() {
    let constants = each(60, |n| format!("const K{} = K{n} * K{n} ", n + 1));
    assert_eq!(refusal(constants + "const K0 = 3"), "this constant is too large to work with");
}

#[test]
fn exponents_count_as_the_digits_that_they_stand_for() {
    let expected = "written out, the numbers take the spec past the limit of 16 MiB";
    assert_eq!(refusal(format!("const T = [{}]", "1e5000,".repeat(5_000))), expected);
}

#[test]
fn too_many_inputs_are_refused() {
    let text = format!("input {} x: bool", each(200_000, |n| format!("x{n},")));
    assert_eq!(refusal(text), "this is past the limit of 200,000 inputs, or as many outputs");
}

#[test]
fn copies_of_a_version_count_toward_the_size_of_the_spec() {
    let copies = each(100, |n| format!(" version v{n} like v"));
    let text = version(&"if true {}".repeat(10_000)) + &copies;
    assert_eq!(refusal(text), "the versions together are past the limit of 4,000,000 nodes");
}

#[test]
fn an_error_keeps_little_of_a_long_line_and_names_its_true_column() {
    let padding = "é".repeat(50_000);
    let text = format!("version v {{ return \"{padding}\" + nope + \"{padding}\" }}");
    let error = check("test.pdt", text, &mut |_| Err(String::new())).map(drop).unwrap_err();
    let shown = error.to_string();
    assert!(shown.contains("test.pdt:1:50025") && shown.contains("+ nope +"), "{shown}");
    assert!(format!("{error:?}").len() < 5_000);
}

#[test]
fn a_huge_file_is_refused() {
    let expected = "test.pdt takes the spec past 16 MiB, the limit with includes";
    assert_eq!(refusal(" ".repeat((16 << 20) + 1)), expected);
}

#[test]
fn thousands_of_inputs_categories_and_decisions_are_fine() {
    let declarations =
        each(5_000, |n| format!("input x{n}: int category c{n} {{ a: x{n} < 0 b: otherwise }}\n"));
    let spec = spec(&(declarations + &version(&each(5_000, |n| format!("if x{n} > x {{}}\n")))));
    assert_eq!((spec.categories.len(), spec.versions[0].program.decisions.len()), (5_000, 5_000));
}

#[test]
fn the_manuals_specs_check_and_when_damaged_fail_with_a_cure() {
    let manual = include_str!("../../../../docs/language.md");
    let examples = manual.split("```pdt").skip(1).filter_map(|rest| rest.split("```").next());
    let mut random = fastrand::Rng::with_seed(1);
    for example in examples {
        spec(example);
        let words: Vec<&str> = example.split_inclusive([' ', '(', '[', '\n']).collect();
        for _ in 0..200 {
            let mut damaged = words.clone();
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..words.len());
                damaged[at] = if random.bool() { "" } else { words[random.usize(..words.len())] };
            }
            if let Err(error) = check("test.pdt", damaged.concat(), &mut |_| Err(String::new())) {
                let shown = error.to_string();
                assert!(shown.contains("= help: "), "{shown}");
            }
        }
    }
}
