//! The planner against HiGHS and CP-SAT.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::bench::{Bench, Measure, heading, is_installed, time};
use crate::workloads;

/// Each peer's name, and the Python module that it needs.
const PEERS: [(&str, &str); 2] = [("highs", "highspy"), ("cp-sat", "ortools")];

struct Problem {
    name: String,
    suite: String,
    budget: u64,
    optimum: Option<u64>,
}

/// Also gives the optimum.
pub fn proved(bench: &Bench, file: &str, budget: u64) -> Result<(Measure, u64)> {
    let measure = bench.pdt(&format!("plan --tests {file} --budget {budget}"))?;
    ensure!(measure.field("status")? == "optimal", "the plan for {file} is not proved optimal");
    let worth = measure.field("worth")?.as_u64().context("the worth is not whole")?;
    Ok((measure, worth))
}

fn problems(folder: Option<&Path>) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    if let Some(folder) = folder {
        for line in std::fs::read_to_string(folder.join("optima.csv"))?.lines().skip(1) {
            let [file, budget, optimum] = line
                .split(',')
                .collect::<Vec<_>>()
                .try_into()
                .ok()
                .context("optima.csv needs three columns")?;
            let (name, suite) = (
                format!("{}, budget {budget}", file.trim_end_matches(".csv")),
                std::fs::read_to_string(folder.join(file))?,
            );
            problems.push(Problem {
                name,
                suite,
                budget: budget.parse()?,
                optimum: Some(optimum.parse()?),
            });
        }
    }
    for (tests, prerequisites) in
        [300, 3_000, 30_000].into_iter().flat_map(|tests| [(tests, 0), (tests, tests / 2)])
    {
        let (suite, budget) = workloads::plan(tests, prerequisites);
        problems.push(Problem {
            name: format!("{tests} tests, {prerequisites} prerequisites"),
            suite,
            budget,
            optimum: None,
        });
    }
    Ok(problems)
}

pub fn against_peers(bench: &Bench) -> Result<()> {
    if !bench.wants("HiGHS and CP-SAT") {
        return Ok(());
    }
    heading(
        "`plan` against HiGHS and CP-SAT",
        &["Problem", "pdt", "HiGHS", "CP-SAT", "Better peer's time over pdt's"],
    );
    let installed = PEERS.map(|(_, module)| {
        is_installed(&bench.arguments.python, &["-c", &format!("import {module}")])
    });
    let mut ratios = Vec::new();
    for problem in problems(bench.arguments.knapsacks.as_deref())? {
        bench.write("plan.csv", &problem.suite)?;
        let (own, optimum) = proved(bench, "plan.csv", problem.budget)?;
        ensure!(
            problem.optimum.is_none_or(|known| known == optimum),
            "{} has another optimum",
            problem.name
        );
        let (mut shown, mut best) = (Vec::new(), f64::INFINITY);
        for ((peer, _), is_installed) in PEERS.into_iter().zip(installed) {
            let answer = is_installed.then(|| ask(bench, peer, &problem, optimum)).transpose()?;
            best = answer.iter().fold(best, |best, (seconds, _)| best.min(*seconds));
            shown.push(answer.map_or("not installed".into(), |(_, text)| text));
        }
        ratios.extend(Some(best / own.seconds).filter(|ratio| ratio.is_finite()));
        let ratio =
            if best.is_finite() { format!("{:.1}×", best / own.seconds) } else { String::new() };
        println!("| {} | {own} | {} | {ratio} |", problem.name, shown.join(" | "));
    }
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("| Geometric mean | | | | {mean:.1}× |");
    }
    Ok(())
}

/// The seconds that a peer spent solving, without starting Python or reading the file.
fn ask(bench: &Bench, peer: &str, problem: &Problem, optimum: u64) -> Result<(f64, String)> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/compare/peers.py");
    let figures = [problem.budget, bench.arguments.peer_limit].map(|figure| figure.to_string());
    let run = bench.measure(
        Command::new(&bench.arguments.python).arg(script).args([peer, "plan.csv"]).args(figures),
    )?;
    let (worth, is_proved) =
        (run.field("worth")?.as_u64().unwrap_or(0), run.field("proved")? == true);
    ensure!(
        if is_proved { worth == optimum } else { worth <= optimum },
        "{peer} has {worth} for {}, and pdt {optimum}",
        problem.name
    );
    let seconds = run.field("seconds")?.as_f64().context("the peer gave no time")?;
    Ok((
        seconds,
        format!(
            "{}{}, {:.0} MB",
            if is_proved { "" } else { "unproved at " },
            time(seconds),
            run.megabytes
        ),
    ))
}
