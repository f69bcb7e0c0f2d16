//! Races the solver's proofs against a suite of every input, over sized integers, decimals, reals,
//! floats and strings, with loops that may pass their bound.
//!
//! What a suite covers and reveals is the evaluator's word alone, so it is the oracle here.
//! `PDT_SEEDS=100..500` runs other seeds.

#![allow(clippy::unwrap_used)]

mod common;

use common::{each, spec, texts};
use fastrand::Rng;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

/// A type, the values of its inputs, and expressions in `A` and `B`.
struct Kind {
    ty: &'static str,
    values: &'static [&'static str],
    forms: &'static [&'static str],
}

const WHOLE: &[&str] =
    &["(A + B)", "(A - B)", "(A * B)", "(A / B)", "(A % B)", "(A & B)", "(A ^ B)", "max(A, B)"];
const FRACTIONAL: &[&str] = &["(A + B)", "(A - B)", "(A * B)", "(A / B)", "min(A, B)", "abs(A)"];
const KINDS: [Kind; 8] = [
    Kind { ty: "i8", values: &["-128", "-1", "0", "2", "100", "127"], forms: WHOLE },
    Kind { ty: "u8", values: &["0", "1", "7", "128", "200", "255"], forms: WHOLE },
    Kind { ty: "u32", values: &["0", "1", "3", "65536", "4294967295"], forms: WHOLE },
    Kind {
        ty: "decimal(2)",
        values: &["-0.05", "0.00", "0.15", "1.25", "9.99"],
        forms: &["(A + B)", "(A - B)", "round(A * B, 2)", "round(A / B, 2)"],
    },
    Kind { ty: "real", values: &["-1.5", "0.0", "0.1", "2.0", "7.25"], forms: FRACTIONAL },
    Kind {
        ty: "f32",
        values: &["-1.5", "0.1", "0.2", "3.0", "16777216.0"],
        forms: &["(A + B)", "(A - B)", "abs(A)"],
    },
    Kind {
        ty: "f64",
        values: &["-2.0", "0.1", "0.2", "0.3", "1e308"],
        forms: &["(A + B)", "(A - B)", "abs(A)"],
    },
    Kind {
        ty: "string",
        values: &[r#""a""#, r#""b""#, r#""ab""#, r#""ba""#],
        forms: &["(A + B)", "A"],
    },
];

impl Kind {
    /// It reads an input, so that it is no constant that the checker could refuse.
    fn expression(&self, rng: &mut Rng) -> String {
        let other = if rng.bool() {
            "b"
        } else {
            rng.choice(self.values)
                .filter(|it| !it.trim_matches(['0', '.']).is_empty())
                .unwrap_or(&"a")
        };
        rng.choice(self.forms)
            .unwrap()
            .replace('A', rng.choice(["a", "b"]).unwrap())
            .replace('B', other)
    }

    fn condition(&self, rng: &mut Rng) -> String {
        let operators: &[&str] =
            if self.ty == "string" { &["==", "!="] } else { &["==", "<", "<=", ">"] };
        let right = if rng.bool() {
            self.expression(rng)
        } else {
            (*rng.choice(self.values).unwrap()).to_owned()
        };
        format!("{} {} {right}", self.expression(rng), rng.choice(operators).unwrap())
    }

    fn body(&self, conditions: &[String], rounds: u8) -> String {
        let [first, second, third, fourth] = conditions else { unreachable!() };
        format!(
            "let i = 0
             while i < {rounds} && {first} max 2 {{ i += 1 }}
             if {second} && {third} {{ return i + 10 }}
             if {fourth} {{ error \"no\" }}
             return i"
        )
    }
}

/// Returns the verdict, and how many goals are infeasible.
fn race(seed: u64) -> (String, usize) {
    let (rng, kind) = (&mut Rng::with_seed(seed), &KINDS[seed as usize % KINDS.len()]);
    let old: Vec<String> = (0..4).map(|_| kind.condition(rng)).collect();
    let (mut new, rounds) = (old.clone(), if rng.u8(..4) == 0 { 3 } else { 2 });
    new[rng.usize(..4)] = kind.condition(rng);
    // Assumptions, unlike a declared set, leave the work to the solver.
    let set = kind.values.join(", ");
    let text = format!(
        "input a, b: {}\nassume a in {{{set}}}\nassume b in {{{set}}}\nversion old {{ {} }}\nversion new {{ {} }}",
        kind.ty,
        kind.body(&old, rounds),
        kind.body(&new, rounds)
    );
    let pairs = kind.values.iter().flat_map(|a| kind.values.iter().map(move |b| (a, b)));
    let rows: String = pairs.enumerate().map(|(at, (a, b))| format!("t{at},{a},{b}\n")).collect();
    let folder =
        spec(&text).with("all.csv", format!("id,a,b\n{rows}")).with("none.csv", "id,a,b\n");
    let ask = |command: &str| {
        let run = folder.pdt(&format!("{command} --format json"));
        assert!(matches!(run.code, Some(0 | 1 | 3)), "seed {seed}: {}\n{text}", run.stderr);
        run.json()
    };
    let runs = ["old", "new"]
        .map(|version| ask(&format!("coverage s.pdt {version} --minimal --tests all.csv")));
    let passes_bound =
        runs.each_ref().map(|run| run["notices"].to_string().contains("past its bound"));
    let all_fault = each(&runs[1]["notices"]).count() == rows.lines().count();
    let verdict =
        match texts(&ask("diff s.pdt --tests all.csv")["tests"], "class").contains(&"revealing") {
            true => "different",
            false if passes_bound.contains(&true) || all_fault => "undecided",
            false => "same",
        };
    assert_eq!(ask("diff s.pdt")["verdict"], verdict, "seed {seed}\n{text}");
    let unmet = if passes_bound[1] { "undecided" } else { "infeasible" };
    let met =
        texts(&runs[1]["goals"]["list"], "status").into_iter().map(|status| status == "covered");
    let expected =
        |word| met.clone().map(|is_met| if is_met { word } else { unmet }).collect::<Vec<_>>();
    let empty = ask("coverage s.pdt new --minimal --tests none.csv");
    assert_eq!(texts(&empty["goals"]["list"], "status"), expected("missed"), "seed {seed}\n{text}");
    let refined = ask("refine s.pdt");
    assert_eq!(
        texts(&refined["goals"]["list"], "status"),
        expected("covered"),
        "seed {seed}\n{text}"
    );
    (verdict.to_owned(), expected("").iter().filter(|&&status| status == "infeasible").count())
}

#[test]
fn proofs_agree_with_a_suite_of_every_input() {
    let seeds = std::env::var("PDT_SEEDS").unwrap_or("0..48".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let results: Vec<_> =
        (first.parse().unwrap()..end.parse::<u64>().unwrap()).into_par_iter().map(race).collect();
    for verdict in ["same", "different", "undecided"] {
        assert!(results.iter().any(|(own, _)| own == verdict), "no seed is {verdict}");
    }
    assert!(results.iter().any(|(_, infeasible)| *infeasible > 0));
}
