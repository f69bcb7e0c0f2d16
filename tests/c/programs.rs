//! The programs in `specs/c`: their suites pass, and the compilers measure what pdt claims.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Folder, Run, each};
use crate::tools::{announce, clang, referee};

pub struct Program {
    pub name: &'static str,
    flags: &'static str,
    assumptions: &'static [&'static str],
}

pub const PROGRAMS: [Program; 3] = [
    Program {
        name: "advisory",
        flags: "--function advise --setup load_thresholds",
        assumptions: &[
            "layer in 0..LAYERS",
            "own_altitude in 0..=60000",
            "other_altitude in 0..=60000",
            "gap_if_climbing in 0..=10000",
        ],
    },
    Program { name: "charger", flags: "--function charge_step", assumptions: &[] },
    Program { name: "dosing", flags: "--function dose", assumptions: &[] },
];

impl Program {
    pub fn source(&self) -> String {
        format!("specs/c/{}.c", self.name)
    }

    /// Imports the program, and the later versions in `others`, as `s.pdt`.
    pub fn import(&self, folder: &Folder, others: &str) -> Run {
        let line = format!("import {} {others} {} -o s.pdt", self.source(), self.flags);
        let assumptions = self.assumptions.iter().flat_map(|text| ["--assume", text]);
        Run::of(folder.command().args(line.split_whitespace()).args(assumptions))
    }

    /// Exports the first `count` tests of a minimal suite as `test.c`, and gives their coverage.
    fn export(&self, folder: &Folder, flavour: &str, count: usize) -> Value {
        if !folder.path("all.csv").exists() {
            folder.pdt(&format!("generate s.pdt --minimal --mcdc {flavour} -o all.csv")).exits(0);
        }
        let rows: String = folder.read("all.csv").split_inclusive('\n').take(1 + count).collect();
        std::fs::write(folder.path("some.csv"), rows).unwrap();
        folder.pdt("export s.pdt --tests some.csv --to c -o test.c").exits(0);
        folder.json(&format!("coverage s.pdt --minimal --mcdc {flavour} --tests some.csv"))
    }
}

/// Whether each condition is shown independent, in order, for each line of C.
type Shown = BTreeMap<u64, Vec<bool>>;

/// What pdt claims of the decisions that `counts`, given their line and number of conditions.
fn claimed(report: &Value, counts: impl Fn(u64, usize) -> bool) -> Shown {
    let mut decisions: Vec<(u64, Vec<bool>)> = Vec::new();
    for goal in each(&report["goals"]["list"]) {
        let id = goal["id"].as_str().unwrap();
        assert_ne!(goal["status"], "undecided");
        if id.ends_with(".true") && id.matches('.').count() == 2 {
            let place = goal["origin"].as_str().unwrap();
            decisions.push((place.rsplit_once(':').unwrap().1.parse().unwrap(), Vec::new()));
        } else if id.ends_with(".independent") {
            decisions.last_mut().unwrap().1.push(goal["status"] == "covered");
        }
    }
    let mut shown = Shown::new();
    for (line, conditions) in decisions.into_iter().filter(|(line, all)| counts(*line, all.len())) {
        shown.entry(line).or_default().extend(conditions);
    }
    shown
}

fn totals(shown: &Shown) -> (usize, usize) {
    let all = shown.values().flatten();
    (all.clone().filter(|&&is_shown| is_shown).count(), all.count())
}

fn is_tested(function: &Value) -> bool {
    function != "pdt_main_of_source"
}

/// Part of a suite, so that missed goals are compared too, and then all of it.
const COUNTS: [usize; 2] = [4, 1_000];

#[test]
fn llvm_cov_counts_the_conditions_that_pdt_claims() {
    let tools = (
        clang(),
        referee("PDT_LLVM_COV", "llvm-cov-19"),
        referee("PDT_LLVM_PROFDATA", "llvm-profdata-19"),
    );
    let (Some(clang), Some(cov), Some(profdata)) = tools else { return };
    let measuring = "-fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc";
    let compiler = format!("{clang} {measuring} -fsanitize=undefined -fno-sanitize-recover=all");
    for program in &PROGRAMS {
        let folder = Folder::new();
        program.import(&folder, "").exits(0);
        for count in COUNTS {
            let report = program.export(&folder, "short-circuit", count);
            assert_eq!(folder.compiled(&compiler, "test.c").exits(0).stderr, "");
            folder.tool(&format!("{profdata} merge default.profraw -o profile")).exits(0);
            let export =
                folder.tool(&format!("{cov} export program -instr-profile profile")).json();
            let mut measured = Shown::new();
            for function in
                each(&export["data"][0]["functions"]).filter(|it| is_tested(&it["name"]))
            {
                let is_own =
                    function["filenames"][0].as_str().unwrap().ends_with(&program.source());
                for record in each(&function["mcdc_records"]).filter(|_| is_own) {
                    let conditions = each(each(record).last().unwrap()).map(|shown| shown == true);
                    measured.entry(record[0].as_u64().unwrap()).or_default().extend(conditions);
                }
            }
            // Clang leaves a decision of one condition to branch coverage.
            assert_eq!(
                claimed(&report, |_, conditions| conditions > 1),
                measured,
                "{}",
                program.name
            );
            if count == COUNTS[1] {
                assert_eq!(report["goals"]["missed"], 0);
                let tests = folder.read("some.csv").lines().count() - 1;
                announce(&format!(
                    "llvm-cov, {}: {:?} by {tests} tests",
                    program.name,
                    totals(&measured)
                ));
            }
        }
    }
}

#[test]
fn gcov_counts_the_conditions_that_pdt_claims_for_masking() {
    let tools = (referee("PDT_GCC", "gcc-14"), referee("PDT_GCOV", "gcov-14"));
    let (Some(gcc), Some(gcov)) = tools else { return };
    for program in &PROGRAMS {
        let folder = Folder::new();
        program.import(&folder, "").exits(0);
        let source = folder.read(&program.source());
        let is_case = |line: u64| source.lines().nth(line as usize - 1).unwrap().contains("case ");
        for count in COUNTS {
            let report = program.export(&folder, "masking", count);
            folder.compiled(&format!("{gcc} --coverage -fcondition-coverage"), "test.c").exits(0);
            let export = folder
                .tool(&format!("{gcov} --conditions --json-format --stdout program-test.gcda"))
                .json();
            std::fs::remove_file(folder.path("program-test.gcda")).unwrap();
            let file =
                each(&export["files"]).find(|file| file["file"] == program.source()).unwrap();
            let mut measured = Shown::new();
            for line in each(&file["lines"]).filter(|line| is_tested(&line["function_name"])) {
                for decision in each(&line["conditions"]) {
                    let missed = each(&decision["not_covered_true"])
                        .chain(each(&decision["not_covered_false"]));
                    let conditions = 0..decision["count"].as_u64().unwrap() / 2;
                    let shown = conditions.map(|at| missed.clone().all(|missed| missed != at));
                    measured
                        .entry(line["line_number"].as_u64().unwrap())
                        .or_default()
                        .extend(shown);
                }
            }
            // Gcc counts no condition for a `case`, and may put a decision on a later line of it.
            let claimed = claimed(&report, |line, _| !is_case(line));
            let in_order = |shown: &Shown| shown.values().flatten().copied().collect::<Vec<_>>();
            assert_eq!(
                in_order(&claimed),
                in_order(&measured),
                "{}: {claimed:?}\n{measured:?}",
                program.name
            );
            if count == COUNTS[1] {
                let tests = folder.read("some.csv").lines().count() - 1;
                announce(&format!(
                    "gcov, {}: {:?} by {tests} tests",
                    program.name,
                    totals(&measured)
                ));
            }
        }
    }
}

#[test]
fn the_advisory_has_coupled_and_unreachable_conditions_at_their_c_lines() {
    let folder = Folder::new();
    PROGRAMS[0].import(&folder, "").exits(0);
    let report = folder.json("generate s.pdt --minimal");
    let goals = each(&report["goals"]["list"]);
    let dead = goals.clone().find(|goal| goal["text"] == "decision `up && down` is true").unwrap();
    assert_eq!(dead["status"], "infeasible");
    let line =
        folder.read("specs/c/advisory.c").lines().position(|line| line.contains("up && down"));
    assert_eq!(dead["origin"], format!("specs/c/advisory.c:{}", line.unwrap() + 1));
    assert!(goals.clone().any(|goal| goal["coupled"].is_string()));
}

#[test]
fn a_file_of_categories_in_another_folder_includes_the_formatted_import_and_exports() {
    let categories =
        "include \"../s.pdt\"\ncategory heat { hot: reading_celsius > HOT_C, mild: otherwise }";
    let folder = Folder::new().with("specs/mine.pdt", categories);
    PROGRAMS[1].import(&folder, "").exits(0);
    folder.pdt("fmt s.pdt").exits(0);
    folder.pdt("generate specs/mine.pdt --minimal -o suite.csv").exits(0);
    folder.pdt("export specs/mine.pdt --tests suite.csv --to c -o specs/c/test.c").exits(0);
    folder.compiled("cc", "specs/c/test.c").exits(0).prints("tests passed");
}
