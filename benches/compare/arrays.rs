//! Covering arrays, beside PICT.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::bench::{Bench, heading, time};

/// Each is a list of arities, with how many parameters have each.
const SHAPES: [&[(usize, usize)]; 6] = [
    &[(3, 4)],
    &[(3, 13)],
    &[(4, 15), (3, 17), (2, 29)],
    &[(4, 1), (3, 39), (2, 35)],
    &[(2, 100)],
    &[(10, 20)],
];

fn models(bench: &Bench) -> Result<Vec<(String, String)>> {
    let model = |shape: &[(usize, usize)]| {
        let arities = shape.iter().flat_map(|&(arity, count)| vec![arity; count]).enumerate();
        let text =
            arities.map(|(at, arity)| format!("P{at}: {}\n", (0..arity).join(", "))).join("");
        (shape.iter().map(|(arity, count)| format!("{arity}^{count}")).join(" "), text)
    };
    let mut all = Vec::from(SHAPES.map(model));
    if let Some(folder) = &bench.arguments.models {
        let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
        for path in paths.filter(|it| it.extension().is_some_and(|it| it == "pict")).sorted() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            all.push((name, fs::read_to_string(path)?));
        }
    }
    Ok(all)
}

pub fn against_pict(bench: &Bench) -> Result<()> {
    heading("Combinations", &["Model", "Pairs", "PICT", "Triples", "PICT"]);
    for (name, text) in
        models(bench)?.into_iter().filter(|it| bench.wants(&format!("array {}", it.0)))
    {
        bench.write("m.pict", text)?;
        bench.write("m.pdt", "")?;
        bench.measure(
            Command::new(&bench.arguments.pdt).args(["import", "m.pict", "-o", "m.pdt"]),
        )?;
        let mut cells = vec![name];
        for strength in [2, 3] {
            let own = bench.pdt(&format!("generate m.pdt --strength {strength}"))?;
            ensure!(own.field("combinations")?["missed"] == 0, "the suite misses combinations");
            cells.push(format!("{} in {}", own.complete_suite()?, time(own.seconds)));
            let (limit, mut pict) = (bench.arguments.peer_limit, Command::new("timeout"));
            pict.arg(limit.to_string()).arg(&bench.arguments.pict);
            let peer = bench.measure(pict.args(["m.pict", &format!("/o:{strength}")]))?;
            cells.push(match peer.succeeded {
                true => format!("{} in {}", peer.text()?.lines().count() - 1, time(peer.seconds)),
                false if peer.seconds >= limit as f64 => format!("over {limit} s"),
                false => "not run".to_owned(),
            });
        }
        println!("| {} |", cells.join(" | "));
    }
    Ok(())
}
