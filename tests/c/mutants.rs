//! Mutants of the programs in `specs/c`, each with one operator or constant changed, or one
//! statement dropped.

use crate::common::{Folder, each};
use crate::programs::{PROGRAMS, Program};
use crate::tools::{SANITISED, announce, clang, is_full_run};

/// Each operator that stands between spaces, and what takes its place.
const SWAPS: [(&str, &[&str]); 16] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", ">="]),
    (">", &[">=", "<"]),
    (">=", &[">", "<="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("|=", &["&="]),
    ("+=", &["-="]),
    ("/=", &["*="]),
    (">>=", &["<<="]),
];

/// Without `PDT_FULL`, `diff` gets the survivors and one in this many others, and there is no boundary suite.
const SAMPLE: usize = 25;

/// Each mutant's text. Comments, includes and `main` are left alone.
fn mutants(source: &str) -> Vec<String> {
    let mut found = Vec::new();
    let mut offset = 0;
    for line in source.split_inclusive('\n').take_while(|line| !line.starts_with("int main")) {
        let code = line.split("/*").next().unwrap();
        let mut replace = |at: usize, old: &str, new: &str| {
            found.push([&source[..offset + at], new, &source[offset + at + old.len()..]].concat());
        };
        for (old, news) in SWAPS {
            for (at, _) in code.match_indices(&format!(" {old} ")) {
                news.iter().for_each(|new| replace(at + 1, old, new));
            }
        }
        let is_part = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
        for (at, letter) in code.char_indices() {
            if letter == '!' && !code[at..].starts_with("!=") {
                replace(at, "!", "");
            } else if letter.is_ascii_digit() && !code[..at].ends_with(is_part) {
                let digits = code[at..].split(|next: char| !next.is_ascii_digit()).next().unwrap();
                replace(at, digits, &(digits.parse::<u32>().unwrap() + 1).to_string());
            }
        }
        offset += line.len();
    }
    found
}

/// Each assignment or `break` that has a line to itself, dropped. None of these leaves a variable unset.
fn dropped_statements(source: &str) -> Vec<String> {
    let is_store = |line: &&str| {
        let target = line.trim_start().split(' ').next().unwrap();
        line.contains("= ")
            && line.ends_with(';')
            && (target.contains("->")
                || ["alarm_on", "strokes_today"].contains(&target)
                || target.starts_with("safe_gap"))
    };
    let drop = |line: &str| {
        let start = line.as_ptr().addr() - source.as_ptr().addr();
        [&source[..start], ";", &source[start + line.len()..]].concat()
    };
    source.lines().filter(|line| is_store(line) || line.trim() == "break;").map(drop).collect()
}

#[derive(Debug, Default)]
struct Counts {
    mutants: usize,
    refused: usize,
    same: usize,
    different: usize,
    killed_by_minimal: usize,
    killed_by_boundary: usize,
    killed_by_mutants: usize,
}

fn save_witness(folder: &Folder, difference: &serde_json::Value) {
    let inputs = difference["inputs"].as_object().unwrap();
    let names: Vec<&str> = inputs.keys().map(String::as_str).collect();
    let values: Vec<String> = inputs.values().map(crate::tools::cell).collect();
    let suite = format!("id,{}\nwitness,{}\n", names.join(","), values.join(","));
    std::fs::write(folder.path("witness.csv"), suite).unwrap();
}

/// Exports the witness with what the original gives for it, to run on either program.
fn export_witness(folder: &Folder, program: &Program) {
    for (source, test) in [(program.source(), "original"), ("mutant.c".into(), "mutant")] {
        let flags = format!("--to c --source {source} -o test_{test}.c");
        folder.pdt(&format!("export s.pdt {} --tests witness.csv {flags}", program.name)).exits(0);
    }
}

fn judge(program: &Program, clang: &str) -> Counts {
    let source = Folder::new().read(&program.source());
    let folder = Folder::new().with("mutant.c", &source);
    program.import(&folder, "").exits(0);
    let suites = [
        ("minimal", "--minimal"),
        ("mutants", "--minimal --mutants"),
        ("boundary", "--minimal --boundary"),
    ];
    let mut sizes = Vec::new();
    for (suite, flags) in suites.into_iter().take(if is_full_run() { 3 } else { 2 }) {
        folder.pdt(&format!("generate s.pdt {flags} --adopt -o suite.csv")).exits(0);
        sizes.push(folder.read("suite.csv").lines().count() - 1);
        folder
            .pdt(&format!("export s.pdt --tests suite.csv --to c --source mutant.c -o {suite}.c"))
            .exits(0);
        folder.compiled(clang, &format!("{suite}.c")).exits(0);
    }
    assert!(sizes[1] <= 3 * sizes[0], "{sizes:?}");
    let sanitised = format!("{clang} {SANITISED} -fsanitize=address");
    let mut counts = Counts::default();
    let all = mutants(&source).into_iter().chain(dropped_statements(&source));
    for (at, mutant) in all.enumerate() {
        let change = mutant.lines().zip(source.lines()).find(|(new, old)| new != old).unwrap().0;
        std::fs::write(folder.path("mutant.c"), &mutant).unwrap();
        counts.mutants += 1;
        // A mutant that the suite does not kill must be proved the same.
        let is_killed =
            [clang, &sanitised].iter().any(|it| folder.compiled(it, "mutants.c").code != Some(0));
        counts.killed_by_mutants += usize::from(is_killed);
        if is_killed && !is_full_run() && at % SAMPLE != 0 {
            continue;
        }
        let import = program.import(&folder, "mutant.c --unroll 8");
        if import.code != Some(0) {
            announce(&format!("refused: {change}: {}", import.stderr.lines().next().unwrap()));
            counts.refused += 1;
            continue;
        }
        let diff = folder.pdt("diff s.pdt --minimal --adopt --format json").json();
        let kills = |suite| usize::from(folder.compiled(clang, suite).code != Some(0));
        let (minimal, boundary) =
            (kills("minimal.c"), if is_full_run() { kills("boundary.c") } else { 0 });
        if diff["verdict"] == "same" {
            assert_eq!((minimal, boundary, is_killed), (0, 0, false), "{change}");
            counts.same += 1;
            continue;
        }
        // A longer table changes only runs that read past the original's end, which no test may do.
        let is_undefined = change == "#define LAYERS 5"
            && each(&diff["differences"]).all(|it| it["from"]["fault"].is_string());
        assert!(diff["verdict"] == "different" && is_killed != is_undefined, "{change}: {diff}");
        let runnable = each(&diff["differences"]).find(|it| it["from"]["fault"].is_null());
        save_witness(&folder, runnable.unwrap_or(&diff["differences"][0]));
        if runnable.is_some() {
            export_witness(&folder, program);
            folder.compiled(clang, "test_original.c").exits(0);
        }
        let is_confirmed = |compiler| folder.compiled(compiler, "test_mutant.c").code != Some(0);
        let can_fault = each(&diff["differences"]).any(|it| it["to"]["fault"].is_string());
        // A longer array is an input that the original's test cannot set. Then each program must
        // give its own of the two results.
        let gives_its_own = || {
            folder.pdt("export s.pdt mutant --tests witness.csv --to c -o own.c").exits(0);
            !can_fault && folder.compiled(clang, "own.c").code == Some(0)
        };
        assert!(
            runnable.is_some() && (is_confirmed(clang) || can_fault && is_confirmed(&sanitised))
                || gives_its_own(),
            "{change}: {diff}"
        );
        counts.different += 1;
        counts.killed_by_minimal += minimal;
        counts.killed_by_boundary += boundary;
    }
    counts
}

fn check(program: &Program) {
    let Some(clang) = clang() else { return };
    let counts = judge(program, &clang);
    if is_full_run() {
        announce(&format!("{}: {counts:?}", program.name));
    }
    assert!(counts.different > 0 && counts.refused == 0);
}

#[test]
fn a_suite_kills_all_that_differ_among_the_mutants_of_the_advisory() {
    check(&PROGRAMS[0]);
}

#[test]
fn a_suite_kills_all_that_differ_among_the_mutants_of_the_charger() {
    check(&PROGRAMS[1]);
}

#[test]
fn a_suite_kills_all_that_differ_among_the_mutants_of_the_dosing_pump() {
    check(&PROGRAMS[2]);
}
