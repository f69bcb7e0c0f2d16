//! Generates workloads, runs `pdt` and each installed peer on them, checks that the answers agree,
//! and prints times, peak memory and ratios as Markdown.

mod analyses;
mod arrays;
mod baselines;
mod bench;
mod plans;
mod releases;
mod scale;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use bench::Bench;

#[derive(Parser)]
struct Arguments {
    /// Run only the rows whose names contain one of these
    only: Vec<String>,
    /// CBMC's executable
    #[arg(long, default_value = "cbmc")]
    cbmc: PathBuf,
    /// A Python that has highspy and ortools
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// A folder of knapsacks as suites, with an optima.csv of file, budget and optimum
    #[arg(long)]
    knapsacks: Option<PathBuf>,
    /// PICT's executable
    #[arg(long, default_value = "pict")]
    pict: PathBuf,
    /// A folder of more PICT models
    #[arg(long)]
    models: Option<PathBuf>,
    /// The seconds that a peer gets for one problem
    #[arg(long, default_value_t = 20)]
    peer_limit: u64,
    /// Keep the workloads in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_pdt"))]
    pdt: PathBuf,
    /// Be a baseline, in a process of its own: ask Z3 about each cell of this many categories
    #[arg(long, hide = true)]
    baseline: Option<usize>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(categories) = arguments.baseline {
        baselines::ask_about_each_cell(categories);
        return Ok(());
    }
    let scratch = tempfile::tempdir()?;
    let folder = arguments.keep.clone().unwrap_or_else(|| scratch.path().to_owned());
    std::fs::create_dir_all(&folder)?;
    let bench = Bench { arguments, folder };
    analyses::against_peers(&bench)?;
    releases::analyzed(&bench)?;
    arrays::against_pict(&bench)?;
    plans::against_peers(&bench)?;
    scale::at_scale(&bench)?;
    scale::awkward(&bench)
}
