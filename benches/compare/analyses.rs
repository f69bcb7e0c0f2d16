//! The rows about specs, beside CBMC and Z3.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::bench::{Bench, Measure, heading, is_installed};
use crate::workloads;

pub fn against_peers(bench: &Bench) -> Result<()> {
    heading("Against CBMC and Z3", &["Work", "pdt", "Peer", "Peer's time over pdt's"]);
    let row = |name: &str, own: &Measure, peer_name: &str, peer: &Measure, notes: [String; 2]| {
        println!(
            "| {name} | {own}{} | {peer_name}: {peer}{} | {:.1}× |",
            notes[0],
            notes[1],
            peer.seconds / own.seconds
        );
    };
    let name = "MC/DC for an OR of 4 AND-pairs";
    if bench.wants(name) {
        bench.write("pairs.pdt", workloads::one_decision(8))?;
        bench.write("pairs.c", workloads::one_decision_in_c(8))?;
        let own = bench.pdt("generate pairs.pdt --minimal --criterion mcdc")?;
        let tests = own.complete_suite()?;
        match cbmc(bench, "pairs.c", &["--function", "f"])? {
            Some((peer, note)) => {
                row(name, &own, "CBMC", &peer, [format!(", {tests} tests"), note])
            }
            None => println!("| {name} | {own}, {tests} tests | CBMC is not installed | |"),
        }
    }
    for (program, import, entry) in C_PROGRAMS {
        let (name, source) =
            (format!("MC/DC for `specs/c/{program}.c`, import included"), format!("{program}.c"));
        if !bench.wants(&name) {
            continue;
        }
        let code = std::fs::read_to_string(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("specs/c").join(&source),
        )?;
        bench.write(&source, &code)?;
        bench.write("peer.c", format!("{code}\n{entry}"))?;
        let mut importing = Command::new(&bench.arguments.pdt);
        let imported = bench
            .measure(importing.args(["import", &source, "-o", "c.pdt"]).args(import.split(' ')))?;
        ensure!(imported.succeeded, "{source} was not imported");
        let mut own = bench.pdt("generate c.pdt --minimal")?;
        own.seconds += imported.seconds;
        let tests = own.complete_suite()?;
        if let Some((peer, note)) =
            cbmc(bench, "peer.c", &["--function", "entry", "--unwind", "9"])?
        {
            row(&name, &own, "CBMC", &peer, [format!(", {tests} tests"), note]);
        }
    }
    let name = "`reuse` on 10 three-way categories";
    if bench.wants(name) {
        bench.write("ten.pdt", workloads::categories(10))?;
        let own = bench.pdt("reuse ten.pdt old new")?;
        let lowest = own.field("pairs")?[0]["min"].as_f64().unwrap_or(f64::NAN);
        let peer = baseline(bench, 10)?;
        ensure!(
            (peer.text()?.trim().parse::<f64>()? - lowest).abs() < 1e-12,
            "the baseline disagrees"
        );
        row(name, &own, "Z3 cell by cell", &peer, Default::default());
    }
    if bench.wants("FocalLength") {
        let specs = Path::new(env!("CARGO_MANIFEST_DIR")).join("specs");
        for file in ["focal_length.pdt", "focal_length.csv"] {
            bench.write(file, std::fs::read(specs.join(file))?)?;
        }
        let peer = baseline(bench, 0)?;
        for command in FOCAL_LENGTH {
            let (verb, rest) = command.split_once(' ').unwrap_or((command, ""));
            let mut run = Command::new(&bench.arguments.pdt);
            let own = bench
                .measure(run.args([verb, "focal_length.pdt"]).args(rest.split_whitespace()))?;
            ensure!(own.succeeded, "`pdt {command}` failed");
            row(
                &format!("FocalLength: `{command}`"),
                &own,
                "one Z3 question",
                &peer,
                Default::default(),
            );
        }
    }
    Ok(())
}

/// Each with its flags for `import`, and an entry point that leaves CBMC the same inputs to choose.
const C_PROGRAMS: [(&str, &str, &str); 3] = [
    (
        "advisory",
        "--function advise --setup load_thresholds",
        "void entry(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k,
                    int l, int m, int n) {
            own_altitude = a; other_altitude = b; own_rate = c; other_rate = d; range = e;
            ground_clearance = f; closure = g; layer = h; gap_if_climbing = i; other_intent = j;
            gap_if_descending = k; other_equipped = l; track_is_firm = m; gear_down = n;
            load_thresholds(); advise(); }",
    ),
    (
        "charger",
        "--function charge_step",
        "void entry(charger_t a, reading_t b) { charge_step(&a, &b); }",
    ),
    (
        "dosing",
        "--function dose --stub read_flow --stub run_pump",
        "void entry(float a, bool b, uint16_t c) { strokes_today = c; dose(a, b); }",
    ),
];

const FOCAL_LENGTH: [&str; 11] = [
    "check",
    "cells",
    "partition --criterion mcdc",
    "reuse",
    "refine V0 V1",
    "generate --minimal --boundary --criterion mcdc",
    "coverage --tests focal_length.csv",
    "diff V0 V3",
    "analyze V0 V1 --budget 12",
    "report V0 V1 --budget 12 -o report.html",
    "export --tests focal_length.csv --to pytest",
];

fn baseline(bench: &Bench, categories: usize) -> Result<Measure> {
    bench.measure(
        Command::new(std::env::current_exe()?).args(["--baseline", &categories.to_string()]),
    )
}

/// Also says how many tests it wrote.
fn cbmc(bench: &Bench, file: &str, arguments: &[&str]) -> Result<Option<(Measure, String)>> {
    if !is_installed(&bench.arguments.cbmc, &["--version"]) {
        return Ok(None);
    }
    let limit = (3 * bench.arguments.peer_limit).to_string();
    let mut command = Command::new("timeout");
    command.arg(limit).arg(&bench.arguments.cbmc).arg(file).args(arguments).args([
        "--cover",
        "mcdc",
        "--show-test-suite",
    ]);
    let measure = bench.measure(&mut command)?;
    let note = match measure.text()?.split_once("Test suite:") {
        Some((_, suite)) => {
            format!(", {} tests", suite.lines().filter(|line| line.contains('=')).count())
        }
        None => ", no answer".into(),
    };
    Ok(Some((measure, note)))
}
