//! On random functions the evaluator gives what compiled code gives, and faults where that traps.

use crate::common::{Folder, Run, each};
use crate::generator::{Generator, PROBES};
use crate::tools::{SANITISED, announce, cell, clang, is_full_run};

const ROWS: usize = 40;
const FLAGS: &str = "--function f --unroll 4 --stub probe=6";

fn suite(rows: &[Vec<&str>]) -> String {
    let rows =
        rows.iter().enumerate().map(|(at, row)| format!("{at},{},\"[{PROBES}]\"\n", row.join(",")));
    format!("id,a,b,c,d,x,total,probe_result\n{}", rows.collect::<String>())
}

/// Calls `f` in a process of its own for each row, and prints the rows that end without a trap.
fn fault_driver(rows: &[&Vec<&str>]) -> String {
    let call = |row: &&Vec<&str>| {
        let arguments = row[..5].join(", ").replace("-9223372036854775808", "INT64_MIN");
        format!(
            "if (!fork()) {{ total = {}; f({arguments}); puts(\"{arguments}\"); return 0; }} wait(0);\n",
            row[5]
        )
    };
    let headers =
        "#include \"f.c\"\n#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>";
    let stub = format!("int probe(int pin) {{ static int at; return (int[]){{{PROBES}}}[at++]; }}");
    format!(
        "{headers}\n{stub}\nint main(void) {{\n{}}}\n",
        rows.iter().map(call).collect::<String>()
    )
}

fn export(folder: &Folder, arguments: &str) -> Run {
    // A value that the function never reads is no input.
    for (input, heading) in [("total", "note"), ("probe_result", "comment")] {
        if !folder.read("s.pdt").contains(&format!("input {input}")) {
            std::fs::write(folder.path("t.csv"), folder.read("t.csv").replace(input, heading))
                .unwrap();
        }
    }
    let flags = "--tests t.csv --to c --leave-out -o test.c --column expected=";
    folder.pdt(&format!("export s.pdt {arguments} {flags}"))
}

#[test]
fn the_evaluator_agrees_with_compiled_random_functions() {
    let Some(clang) = clang() else { return };
    let compiler = format!("{clang} {SANITISED}");
    let functions = if is_full_run() { 300 } else { 20 };
    let (mut results, mut faults) = (0, 0);
    for seed in 0..functions {
        let mut generator = Generator::new(seed);
        let code = generator.file(5);
        let rows: Vec<_> = (0..ROWS).map(|_| generator.row()).collect();
        let folder = Folder::new().with("f.c", &code).with("t.csv", suite(&rows));
        let import = folder.pdt(&format!("import f.c {FLAGS} -o s.pdt"));
        assert_eq!(import.code, Some(0), "seed {seed}: {}\n{code}", import.stderr);

        let export = export(&folder, "");
        let mut passed = String::new();
        if !export.stderr.contains("no test that can be run") {
            export.exits(0);
            let run = folder.compiled(&compiler, "test.c");
            assert_eq!(
                run.code,
                Some(0),
                "seed {seed}: {}\n{code}\n{}",
                run.stdout,
                folder.read("s.pdt")
            );
            passed = run.stdout;
        }
        let left_out =
            rows.iter().enumerate().filter(|(at, _)| !passed.contains(&format!("ok {at}\n")));
        let faulting: Vec<_> = left_out.map(|(_, row)| row).collect();
        if !faulting.is_empty() {
            let folder = folder.with("faults.c", fault_driver(&faulting));
            assert_eq!(
                folder.compiled(&compiler, "faults.c").stdout,
                "",
                "seed {seed}: no trap\n{code}"
            );
        }
        results += ROWS - faulting.len();
        faults += faulting.len();
    }
    announce(&format!("{functions} random functions: {results} results and {faults} faults agree"));
    assert!(results > faults && faults > 0);
}

/// The code with one operator or constant of `f` changed. The first changes often have no effect.
fn mutated(code: &str, random: &mut fastrand::Rng) -> Option<String> {
    const CHANGES: [[&str; 2]; 10] = [
        [" <= ", " < "],
        [" >= ", " > "],
        [" & 3", " & 7"],
        [" | ", " ^ "],
        ["++;", " += 1;"],
        [" != ", " > "],
        [" && ", " || "],
        [" + ", " - "],
        ["break;", ";"],
        ["node->", "head."],
    ];
    let body = code.find("*node = &head;")?..code.find("out: total")?;
    let places = CHANGES
        .iter()
        .flat_map(|change| code.match_indices(change[0]).map(move |(at, _)| (at, change)));
    let (at, [old, new]) =
        random.choice(Vec::from_iter(places.filter(|(at, _)| body.contains(at))))?;
    Some([&code[..at], new, &code[at + old.len()..]].concat())
}

#[test]
fn verdicts_on_mutated_functions_agree_with_the_compiled_pairs() {
    let Some(clang) = clang() else { return };
    let compiler = format!("{clang} {SANITISED}");
    let mut counts = std::collections::BTreeMap::<String, usize>::new();
    for seed in 0..if is_full_run() { 100 } else { 14 } {
        let mut generator = Generator::new(seed);
        let code = generator.file(1);
        let Some(mutant) = mutated(&code, &mut fastrand::Rng::with_seed(seed)) else { continue };
        let rows: Vec<_> = (0..ROWS).map(|_| generator.row()).collect();
        let folder = Folder::new().with("old.c", &code).with("new.c", &mutant);
        folder.pdt(&format!("import old.c new.c {FLAGS} -o s.pdt")).exits(0);
        let diff = folder.pdt("diff s.pdt --timeout 2s --time-limit 10s --format json").json();
        // What the spec gives for one version is run against the code of either.
        let passes = |version: &str, source: &str| {
            let export = export(&folder, &format!("{version} --source {source}.c"));
            (export.code == Some(0)).then(|| folder.compiled(&compiler, "test.c").code == Some(0))
        };
        if diff["verdict"] == "same" {
            std::fs::write(folder.path("t.csv"), suite(&rows)).unwrap();
            assert_eq!(
                [passes("old", "new"), passes("new", "old")],
                [Some(true); 2],
                "seed {seed}\n{code}\n{mutant}"
            );
        } else if let Some(difference) = each(&diff["differences"]).next() {
            let (names, values): (Vec<&str>, Vec<String>) = difference["inputs"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, value)| (&**name, cell(value)))
                .unzip();
            std::fs::write(
                folder.path("t.csv"),
                format!("id,{}\nw,{}\n", names.join(","), values.join(",")),
            )
            .unwrap();
            let [own, other] =
                if difference["from"]["fault"].is_null() { ["old", "new"] } else { ["new", "old"] };
            assert_eq!(
                [passes(own, own), passes(own, other)],
                [Some(true), Some(false)],
                "seed {seed}\n{code}\n{mutant}\n{difference}"
            );
        }
        *counts.entry(diff["verdict"].to_string()).or_default() += 1;
    }
    announce(&format!("mutated pairs: {counts:?}"));
    assert!(counts.contains_key("\"same\"") && counts.contains_key("\"different\""));
}
