//! On random functions the evaluator gives what compiled code gives, and faults where that traps.

use crate::common::Folder;
use crate::generator::Generator;
use crate::tools::{SANITISED, announce, clang, is_full_run};

const ROWS: usize = 40;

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
    format!("{headers}\nint main(void) {{\n{}}}\n", rows.iter().map(call).collect::<String>())
}

#[test]
fn the_evaluator_agrees_with_compiled_random_functions() {
    let Some(clang) = clang() else { return };
    let compiler = format!("{clang} {SANITISED}");
    let functions = if is_full_run() { 300 } else { 20 };
    let (mut results, mut faults) = (0, 0);
    for seed in 0..functions {
        let mut generator = Generator::new(seed);
        let code = generator.file();
        let rows: Vec<_> = (0..ROWS).map(|_| generator.row()).collect();
        let suite: String =
            rows.iter().enumerate().map(|(at, row)| format!("{at},{}\n", row.join(","))).collect();
        let folder =
            Folder::new().with("f.c", &code).with("t.csv", format!("id,a,b,c,d,x,total\n{suite}"));
        let import = folder.pdt("import f.c --function f --unroll 3 -o s.pdt");
        assert_eq!(import.code, Some(0), "seed {seed}: {}\n{code}", import.stderr);

        let export = folder.pdt("export s.pdt --tests t.csv --to c --leave-out -o test.c");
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
