//! How each kind of work grows.

use anyhow::{Result, ensure};
use dashu_int::UBig;
use serde_json::Value;

use crate::bench::{Bench, Measure, heading};
use crate::workloads;

/// Writes the files for a size, runs `pdt`, and checks the answer.
type Work = fn(&Bench, usize) -> Result<Measure>;

fn on_spec(
    bench: &Bench,
    spec: String,
    command: &str,
    is_right: impl Fn(&Measure) -> Result<bool>,
) -> Result<Measure> {
    bench.write("s.pdt", spec)?;
    let measure = bench.pdt(command)?;
    ensure!(is_right(&measure)?, "`pdt {command}` gave a wrong answer");
    Ok(measure)
}

fn minimal(bench: &Bench, spec: String, tests: usize) -> Result<Measure> {
    on_spec(bench, spec, "generate s.pdt --minimal --criterion mcdc", |run| {
        Ok(run.complete_suite()? == tests)
    })
}

fn cells(bench: &Bench, spec: String, categories: usize) -> Result<Measure> {
    on_spec(bench, spec, "cells s.pdt", |run| {
        Ok(run.field("cells")? == UBig::from(3u8).pow(categories).to_string())
    })
}

fn reuse(bench: &Bench, spec: String, targets: usize) -> Result<Measure> {
    on_spec(bench, spec, "reuse s.pdt old new --paths", |run| {
        Ok(run.field("pairs")?[0]["targets"].as_array().map(Vec::len) == Some(targets))
    })
}

fn refine(bench: &Bench, spec: String, subdomains: usize) -> Result<Measure> {
    on_spec(bench, spec, "refine s.pdt --paths", |run| {
        Ok(run.field("before")?["subdomains"] == subdomains && run.field("after")?["min"] == 1.0)
    })
}

fn digits(size: usize) -> usize {
    size.ilog10() as usize
}

/// Each with its smaller and its larger size.
const GROWING: [(&str, [usize; 2], Work); 17] = [
    ("MC/DC for one decision of N conditions", [100, 1_000], |bench, size| {
        minimal(bench, workloads::one_decision(size), size + 1)
    }),
    ("The same, for ten times the values in the suite", [100, 316], |bench, size| {
        minimal(bench, workloads::one_decision(size), size + 1)
    }),
    ("MC/DC for N three-condition `if`s in a row", [200, 2_000], |bench, size| {
        minimal(bench, workloads::ifs_in_a_row(size), 4)
    }),
    ("`cells` on N three-way categories", [200, 2_000], |bench, size| {
        cells(bench, workloads::categories(size), size)
    }),
    ("`reuse --paths` on N three-way categories", [200, 2_000], |bench, size| {
        reuse(bench, workloads::categories(size), 11)
    }),
    ("`cells` on a chain of N", [30, 300], |bench, size| {
        cells(bench, workloads::chain(size, "int"), size)
    }),
    ("`reuse --paths`, N paths in bands", [10_000, 100_000], |bench, size| {
        reuse(bench, workloads::bands(digits(size)), size)
    }),
    ("`refine --paths`, N paths in bands", [10_000, 100_000], |bench, size| {
        refine(bench, workloads::bands(digits(size)), size)
    }),
    ("`reuse --paths`, N paths in one ladder", [1_000, 10_000], |bench, size| {
        reuse(bench, workloads::ladder(1, size), size)
    }),
    ("`refine --paths`, N paths in one ladder", [100, 1_000], |bench, size| {
        refine(bench, workloads::ladder(1, size), size)
    }),
    ("`refine --paths`, N paths in one ladder on a sum", [100, 1_000], |bench, size| {
        refine(bench, workloads::ladder(2, size), size)
    }),
    ("`refine --paths`, N paths in a tree", [3_000, 30_000], |bench, size| {
        refine(bench, workloads::tree(size), size)
    }),
    ("`reuse --paths`, N paths of tied inputs", [1_024, 8_192], |bench, size| {
        reuse(bench, workloads::tied(size.ilog2() as usize), size)
    }),
    ("`refine --paths`, N paths of tied inputs", [1_024, 8_192], |bench, size| {
        refine(bench, workloads::tied(size.ilog2() as usize), size)
    }),
    ("`plan` for N tests with N/2 prerequisites", [100_000, 1_000_000], |bench, size| {
        let (suite, budget) = workloads::plan(size, size / 2);
        bench.write("plan.csv", suite)?;
        Ok(crate::plans::proved(bench, "plan.csv", budget)?.0)
    }),
    ("`coverage` of N tests", [100_000, 1_000_000], |bench, size| {
        bench.write("suite.csv", workloads::suite(size))?;
        let command = "coverage s.pdt --tests suite.csv --criterion mcdc";
        on_spec(bench, workloads::ifs_in_a_row(4), command, |run| {
            Ok(run.field("goals")?["covered"] == 44)
        })
    }),
    ("`history` of a log of N runs", [500_000, 5_000_000], |bench, size| {
        bench.write("log.csv", workloads::log(size))?;
        let measure = bench.pdt("history log.csv")?;
        let runs = |test: &Value| test["runs"].as_u64().unwrap_or(0) as usize;
        ensure!(
            measure.field("tests")?.as_array().map(|tests| tests.iter().map(runs).sum())
                == Some(size),
            "runs were lost"
        );
        Ok(measure)
    }),
];

pub fn at_scale(bench: &Bench) -> Result<()> {
    heading("At two sizes", &["Work", "N", "Time, memory", "Larger N", "Time, memory", "Growth"]);
    for (name, [small, large], work) in GROWING.into_iter().filter(|(name, ..)| bench.wants(name)) {
        let (first, second) = (work(bench, small)?, work(bench, large)?);
        let (slower, larger) = (second.seconds / first.seconds, second.megabytes / first.megabytes);
        println!(
            "| {name} | {small} | {first} | {large} | {second} | {slower:.1}×, {larger:.1}× |"
        );
    }
    Ok(())
}

/// Shapes that cost more than their size suggests.
const AWKWARD: [(&str, usize, Work); 4] = [
    ("`reuse --paths` on N three-way categories, each of them cut", 200, |bench, size| {
        reuse(bench, workloads::cut_categories(size), size + 1)
    }),
    ("`cells` on a chain of N floats", 30, |bench, size| {
        cells(bench, workloads::chain(size, "f64"), size)
    }),
    ("MC/DC for one ladder of N strings", 1_000, |bench, size| {
        minimal(bench, workloads::equalities("string", size), size + 1)
    }),
    ("MC/DC for one ladder of N scattered numbers", 1_000, |bench, size| {
        minimal(bench, workloads::equalities("int", size), size + 1)
    }),
];

pub fn awkward(bench: &Bench) -> Result<()> {
    heading("Awkward shapes", &["Work", "N", "Time, memory"]);
    for (name, size, work) in AWKWARD.into_iter().filter(|(name, ..)| bench.wants(name)) {
        println!("| {name} | {size} | {} |", work(bench, size)?);
    }
    Ok(())
}
