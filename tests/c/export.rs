//! A hand-written spec's suite, exported to each language and run against right and wrong code.

use crate::common::{Folder, Run, spec};
use crate::tools::referee;

const SPEC: &str = r#"spec ShipParcel
enum Speed { slow, next_day }
input label: string
input weight: f64
input speed: Speed
input count: int in 0..
output price: decimal(2)
version v1 {
    if label == "a\"b\\c\n??/é*/" { error "bad \"label\"" }
    price = speed == next_day ? 7.10 : 0.30
    assert count != 13
    return weight + 0.1
}"#;

const SUITE: &str = "id,label,weight,speed,count,expected
\"x\"\"); */ \\ ??/ é\",\"a\"\"b\\c\n??/é*/\",1,slow,0,
T 2,y,0.2,next_day,9007199254740993,
T-2,x,5e-324,slow,1,0.1
outside,x,1,slow,-1,
partial,x,,slow,1,
faulting,x,1,slow,13,
";

const C: &str = r#"#include <string.h>
double ship_parcel(const char *label, double weight, int speed, long long count, double *price, const char **error) {
    if (!strcmp(label, "a\"b\\c\n?\?/é*/")) { *error = "bad \"label\""; return 0; }
    *price = speed == 1 && count == 9007199254740993 ? 7.1 : 0.1 + 0.2;
    return weight + 0.1;
}"#;

const PYTHON: &str = r#"def ship_parcel(label, weight, speed, count):
    if label == "a\"b\\c\n??/é*/":
        raise ValueError('bad "label"')
    return weight + 0.1, 7.1 if (speed, count) == ("next_day", 9007199254740993) else 0.1 + 0.2
"#;

const RUST: &str = r#"#[derive(Clone, Copy, PartialEq)]
pub enum Speed { Slow, NextDay }
pub fn ship_parcel(label: &str, weight: f64, speed: Speed, count: i64) -> Result<(f64, f64), String> {
    if label == "a\"b\\c\n??/é*/" { return Err("bad \"label\"".into()); }
    Ok((weight + 0.1, if speed == Speed::NextDay && count == 9007199254740993 { 7.1 } else { 0.1 + 0.2 }))
}
#[cfg(test)]
mod generated;"#;

/// Runs the exported tests against the code, and against code that is one bit out.
fn right_and_wrong(
    flags: &str,
    (file, code): (&str, &str),
    run: impl Fn(&Folder) -> Run,
) -> (Run, Run) {
    let folder = spec(SPEC).with("t.csv", SUITE).with(file, code);
    let export = folder.pdt(&format!("export s.pdt --tests t.csv --leave-out {flags}")).exits(0);
    export.says("3 tests are left out").says("outside: ").says("partial: ").says("faulting: ");
    let right = run(&folder).exits(0);
    let wrong =
        run(&folder.with(file, code.replace("weight + 0.1", "weight + 0.10000000000000002")));
    assert_ne!(wrong.code, Some(0));
    (right, wrong)
}

#[test]
fn c_tests_run() {
    let run = |folder: &Folder| folder.compiled("cc -std=c99 -pedantic-errors", "test.c parcel.c");
    let (right, wrong) = right_and_wrong("--to c -o test.c", ("parcel.c", C), run);
    right.prints("ok x\"); */ \\ ??/ é\n").prints("3 of 3 tests passed");
    wrong.prints("FAIL T-2: the result is 0.10000000000000002");
}

#[test]
fn pytest_tests_run() {
    let Some(pytest) = referee("PDT_PYTEST", "pytest") else { return };
    let run = |folder: &Folder| folder.tool(&format!("{pytest} test_parcel.py"));
    let (right, wrong) = right_and_wrong(
        "--to pytest --module parcel -o test_parcel.py",
        ("parcel.py", PYTHON),
        run,
    );
    right.prints("3 passed");
    wrong.prints("test_ship_parcel[T-2]");
}

#[test]
fn rust_tests_run() {
    let run = |folder: &Folder| {
        folder.tool("rustc --edition 2021 -D warnings --test lib.rs -o program").exits(0);
        folder.tool("./program")
    };
    let (right, wrong) =
        right_and_wrong("--to rust --module crate -o generated.rs", ("lib.rs", RUST), run);
    right.prints("3 passed");
    wrong.prints("T-2: the result is 0.10000000000000002");
}

#[test]
fn arrays_and_records_are_exported_to_each_language() {
    let text = "spec f record P { at: u8 } input p: P input t: [i32; 2] output u: [f64; 2]
        version v1 { u[p.at] = t[1] as f64 }";
    let folder = spec(text)
        .with("t.csv", "id,p.at,t\nA,1,3 4\n")
        .with("wrong.csv", "id,p.at,t,expected_u\nA,1,3 4,0 5\n")
        .with("f.c", "void f(unsigned char at, const int *t, double *u) { u[at] = t[1]; }")
        .with("f.py", "def f(at, t):\n    return [0.0, t[at]]")
        .with("lib.rs", "pub fn f(at: u8, t: [i32; 2]) -> [f64; 2] { [0.0, t[at as usize].into()] } mod generated;");
    for (suite, passes) in [("t.csv", true), ("wrong.csv", false)] {
        for flags in ["c -o test.c", "pytest -o test_f.py", "rust --module crate -o generated.rs"] {
            folder.pdt(&format!("export s.pdt --tests {suite} --to {flags}")).exits(0);
        }
        let mut runs = vec![folder.compiled("cc", "test.c f.c")];
        folder.tool("rustc --edition 2021 -D warnings --test lib.rs -o program").exits(0);
        runs.push(folder.tool("./program"));
        runs.extend(
            referee("PDT_PYTEST", "pytest")
                .map(|it| folder.tool(&format!("env PYTHONDONTWRITEBYTECODE=1 {it} test_f.py"))),
        );
        runs.iter().for_each(|run| assert_eq!(run.code == Some(0), passes, "{run:?}"));
    }
}

#[test]
fn a_users_expected_value_is_exported_as_it_is() {
    let folder =
        spec("input x: i32 version v1 { return x }").with("s.c", "int s(int x) { return x; }");
    let folder = folder
        .with("t.csv", "id,x,expected\nA,1,2\nB,3,\n")
        .with("bad.csv", "id,x,expected\nA,1,soon\n");
    folder
        .pdt("export s.pdt --tests t.csv --to c --source s.c -o test.c")
        .exits(0)
        .says("at odds with the spec");
    folder.compiled("cc", "test.c").exits(1).prints("FAIL A: the result is 1, expected 2\nok B\n");
    folder.pdt("export s.pdt --tests bad.csv --to c").exits(2).says("`soon`");
}
