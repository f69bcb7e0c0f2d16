//! Past a limit comes a refusal that names it, within 1 GB. Below it nothing overflows the stack.
//! A run that fails or is interrupted leaves its output file as it was.

#![cfg(target_os = "linux")]

mod common;

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use common::{Folder, Run, spec};

const PDT: &str = env!("CARGO_BIN_EXE_pdt");
const SUITE: &str = "id,x\na,1\n";

/// Runs `pdt` in 1 GB of address space. Each thread reserves some, so their number is fixed.
fn capped(folder: &Folder, arguments: &str) -> Run {
    let script = format!("ulimit -v 1048576 && exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, PDT]).env("RAYON_NUM_THREADS", "2");
    Run::of(shell.current_dir(folder.path("")))
}

fn joined(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

/// Two versions with this body, and a suite in `t.csv`.
fn versions(body: &str) -> Folder {
    spec(&format!("input x: int\nversion a {{ {body} }}\nversion b {{ {body} }}"))
        .with("t.csv", SUITE)
}

/// A spec with 2^40 subdomains.
fn forty_flags() -> String {
    let inputs = joined(40, "\n", |at| format!("input b{at}: bool"));
    let body = joined(40, "\n", |at| format!("if b{at} {{ n = n + 1 }}"));
    format!("input x: int\n{inputs}\nversion a {{ var n: int = 0\n{body}\nreturn n }}")
}

#[test]
fn deep_nesting_is_refused() {
    let folder = versions(&format!("return {}x{}", "(".repeat(100_000), ")".repeat(100_000)));
    for command in ["check s.pdt", "fmt s.pdt"] {
        capped(&folder, command).exits(2).says("nested more than 200 deep");
    }
}

#[test]
fn a_call_tree_that_doubles_is_refused() {
    let functions = joined(40, "\n", |at| {
        format!("fn f{}(a: int) -> int {{ return f{at}(a) + f{at}(a + 1) }}", at + 1)
    });
    let folder = spec(&format!(
        "input x: int\nfn f0(a: int) -> int {{ return a }}\n{functions}\nversion a {{ return f40(x) }}"
    ));
    capped(&folder, "check s.pdt").exits(2).says("limit of 1,000,000 nodes");
}

#[test]
fn too_many_subdomains_are_refused_with_a_way_round() {
    let folder = spec(&forty_flags());
    capped(&folder, "generate s.pdt --paths --max-subdomains 2000").exits(2).says("--minimal");
    capped(&folder, "generate s.pdt --max-subdomains 79").exits(2).says("limit of 79");
    capped(&folder, "generate s.pdt").exits(0);
}

#[test]
fn a_huge_exponent_is_refused_wherever_it_stands() {
    capped(&versions("return x > 1e999999999"), "check s.pdt").exits(2).says("exponent of 5,000");
    let folder = versions("return x").with("huge.csv", "id,x\na,1e999999999\n");
    capped(&folder, "coverage s.pdt --tests huge.csv")
        .exits(2)
        .says("huge.csv, row 2, column `x`")
        .says("exponent of 5,000");
    capped(&folder, "plan --tests t.csv --budget 1e999999999").exits(2).says("--budget");
    capped(&folder, "check s.pdt --timeout 1e999999999").exits(2).says("--timeout");
}

#[test]
fn a_value_that_doubles_in_length_stops_before_it_fills_memory() {
    let doubling = |ty: &str, step: &str| {
        let body = format!("let i = 0 while i < 40 max 40 {{ x = {step} i += 1 }} return x");
        spec(&format!("input x: {ty}\nversion a {{ {body} }}\nversion b like a {{}}"))
    };
    for folder in [doubling("int", "x * x + 3"), doubling("string", "x + x")] {
        let folder = folder.with("t.csv", SUITE);
        for command in ["coverage s.pdt --minimal --tests t.csv", "diff s.pdt --tests t.csv"] {
            let run = capped(&folder, command);
            assert!(matches!(run.code, Some(0 | 2)), "{run:?}");
            assert!((run.stdout + &run.stderr).contains("limit of a million bits"), "{command}");
        }
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = spec("include \"huge\"");
    File::create(folder.path("huge")).unwrap().set_len(5 << 30).unwrap();
    for command in ["check huge", "check s.pdt", "check - < huge", "fmt huge"] {
        capped(&folder, command).exits(2).says("past 16 MiB");
    }
    capped(&folder, "history huge").exits(2).says("limit of 1400 MB");
    let error = pdt::Spec::load(folder.path("huge")).unwrap_err();
    assert!(error.to_string().contains("past 16 MiB"), "{error}");
    let error = pdt::Suite::load(folder.path("huge")).err().unwrap();
    assert!(error.to_string().contains("limit of 1400 MB"), "{error}");
}

#[test]
fn a_dense_spec_is_refused_before_it_is_parsed() {
    let folder = spec(&format!("version a {{ return 1{} }}", "+1".repeat(1_000_000)));
    capped(&folder, "check s.pdt").exits(2).says("past 2,000,000 words and signs");
}

#[test]
fn running_out_of_memory_is_a_refusal() {
    let folder = Folder::new();
    File::create(folder.path("large")).unwrap().set_len(1200 << 20).unwrap();
    capped(&folder, "history large").exits(2).says("out of memory").says("more memory");
}

#[test]
fn nesting_just_under_the_limit_passes_every_command() {
    let opening = joined(198, "\n", |at| format!("if x > {at} {{"));
    let value = format!("{}x{}", "(1 + ".repeat(198), ")".repeat(198));
    let folder = versions(&format!("{opening} return {value} {} return 0", "}".repeat(198)));
    for command in [
        "analyze s.pdt",
        "check s.pdt",
        "cells s.pdt",
        "partition s.pdt",
        "reuse s.pdt",
        "refine s.pdt",
        "generate s.pdt --minimal",
        "coverage s.pdt --tests t.csv",
        "diff s.pdt",
        "plan --spec s.pdt --tests t.csv --budget 1",
        "report s.pdt -o r.html",
        "fmt s.pdt",
    ] {
        capped(&folder, command).exits(0);
    }
}

#[test]
fn a_flat_chain_is_not_nesting() {
    let branches = joined(5000, " else ", |at| format!("if x == {at} {{ return {at} }}"));
    let conditions = joined(5000, " && ", |at| format!("x != {at}"));
    for chain in [branches, format!("if {conditions} {{ return 1 }}")] {
        let folder = versions(&format!("{chain} return 0"));
        capped(&folder, "diff s.pdt --tests t.csv").exits(0);
        capped(&folder, "fmt s.pdt").exits(0);
    }
}

#[test]
fn a_refused_run_leaves_the_suite_that_it_would_replace() {
    let folder = spec(&forty_flags()).with("t.csv", SUITE);
    folder.pdt("generate s.pdt --max-subdomains 10 --tests t.csv -o t.csv").exits(2);
    assert_eq!(folder.read("t.csv"), SUITE);
}

#[test]
fn an_interrupted_run_leaves_the_suite_that_it_would_replace() {
    let folder = Folder::new().with("t.csv", SUITE);
    // A test run in the background may inherit ignored signals.
    let mut run = Command::new("env")
        .args(["--default-signal", PDT])
        .args("generate - --max-subdomains 10000000 --tests t.csv -o t.csv".split(' '))
        .current_dir(folder.path(""))
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    // This is more than a pipe holds, so the command has begun by the time it is written.
    let text = forty_flags() + &"\n".repeat(2 << 20);
    run.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    Run::of(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())])).exits(0);
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("t.csv"), SUITE);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn memory_that_z3_cannot_get_is_a_refusal() {
    let folder = spec(
        "input a, b, c, d: f64
         version v { if a / b / c / d * a == b / a / d + 1.2345 && a*b*c*d != b*a*d*c { return 1 } return 0 }",
    );
    let codes = [130, 170, 210, 260, 320].map(|megabytes| {
        let script = format!(
            "ulimit -v {} && exec \"$0\" generate s.pdt --minimal --timeout 1",
            megabytes * 1024
        );
        let run =
            Run::of(Command::new("sh").args(["-c", &script, PDT]).current_dir(folder.path("")));
        // With less than it takes to load Z3, the program never starts.
        assert!(
            matches!(run.code, Some(0 | 2 | 3 | 127)) && !run.stderr.contains("panicked"),
            "{run:?}"
        );
        run.code
    });
    assert!(codes.contains(&Some(2)), "{codes:?}");
}
