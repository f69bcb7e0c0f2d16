//! The flags that write a plan for a test runner, and the files that they name.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Context;
use crate::commands::{PlanOptions, Planner};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::export::selection::Runner;
use crate::report::PlanReport;

#[derive(Args)]
#[command(next_help_heading = "Running the plan")]
pub(super) struct EmitFlags {
    /// Write the chosen tests as this runner takes them; with -o, the plan is still printed
    #[arg(long, value_name = "RUNNER", ignore_case = true)]
    emit: Option<RunnerName>,
    /// Write only this worker's tests, counting from 1 [default: a numbered file for each]
    #[arg(long, value_name = "K", requires_all = ["emit", "workers"])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    worker: Option<u16>,
    /// Keep to the budget even if that leaves out a failing or a new test, or every test
    #[arg(long)]
    strict_budget: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum RunnerName {
    /// For `pytest @FILE`
    Pytest,
    /// For `cargo nextest run -E`; with -o FILE.toml, the profile `pdt`
    Nextest,
    /// For `--gtest_flagfile=FILE`
    Gtest,
    /// For `ctest --tests-from-file FILE`
    Ctest,
    /// For `go test -run`
    Go,
    /// For `mvn test -Dsurefire.includesFile=FILE`
    Maven,
    /// Files for `jest --runTestsByPath`
    Jest,
    /// Files for `vitest run`
    Vitest,
    /// One id on each line
    List,
}

impl EmitFlags {
    pub fn adjusted(&self, options: PlanOptions) -> PlanOptions {
        PlanOptions {
            for_runner: self.emit.is_some(),
            strict_budget: self.strict_budget,
            whole_files: matches!(self.emit, Some(RunnerName::Jest | RunnerName::Vitest)),
            ..options
        }
    }

    /// The text of each file for the runner. All are made before any is written.
    pub fn selections(
        &self,
        context: &Context,
        plan: &PlanReport,
        planner: &mut Planner,
    ) -> Result<Vec<(PathBuf, String)>> {
        let Some(runner) = self.runner(context.output()) else { return Ok(Vec::new()) };
        let destinations = self.destinations(plan, context.output())?.into_iter();
        destinations
            .map(|(worker, path)| Ok((path, planner.selection(plan, worker, runner)?)))
            .collect()
    }

    /// Writes the plan, as a report or as the selections for a runner.
    pub fn write(
        &self,
        context: &Context,
        plan: &PlanReport,
        selections: &[(PathBuf, String)],
    ) -> Result<()> {
        if self.emit.is_none() {
            return context.emit(plan);
        }
        selections.iter().try_for_each(|(path, text)| context.write(path, text))?;
        if context.output().is_some() {
            return context.print(plan);
        }
        plan.cautions().for_each(|note| context.warn(&Diagnostic::warning(note)));
        Ok(())
    }

    fn runner(&self, output: Option<&Path>) -> Option<Runner> {
        let is_toml = output.and_then(Path::extension).is_some_and(|ending| ending == "toml");
        Some(match self.emit? {
            RunnerName::Pytest => Runner::Pytest,
            RunnerName::Nextest if is_toml => Runner::NextestProfile,
            RunnerName::Nextest => Runner::Nextest,
            RunnerName::Gtest => Runner::Gtest,
            RunnerName::Ctest => Runner::Ctest,
            RunnerName::Go => Runner::Go,
            RunnerName::Maven => Runner::Maven,
            RunnerName::Jest => Runner::Jest,
            RunnerName::Vitest => Runner::Vitest,
            RunnerName::List => Runner::List,
        })
    }

    /// Each worker to write for, from 0, and where to.
    fn destinations(
        &self,
        plan: &PlanReport,
        output: Option<&Path>,
    ) -> Result<Vec<(usize, PathBuf)>> {
        let workers = plan.workers.len().max(1);
        let only = |worker| Ok(vec![(worker, output.unwrap_or(Path::new("-")).to_owned())]);
        match (self.worker.map(usize::from), output) {
            (Some(worker), _) if worker > workers => {
                let message = format!(
                    "there is no worker {worker} in a plan for {}",
                    counted(workers, "worker")
                );
                Err(Diagnostic::error(message)
                    .help("`--worker` counts from 1 to `--workers`")
                    .into())
            }
            (Some(worker), _) => only(worker - 1),
            (None, Some(path)) if !plan.workers.is_empty() => {
                Ok((0..workers).map(|worker| (worker, numbered(path, worker + 1))).collect())
            }
            (None, _) if workers == 1 => only(0),
            (None, _) => {
                Err(Diagnostic::error(format!("which of the {workers} workers is this for?"))
                    .help("name one with `--worker K`, or write a file for each with `-o FILE`")
                    .into())
            }
        }
    }
}

/// `tests-2.txt` for `tests.txt`.
fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
