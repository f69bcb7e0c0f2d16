//! The command line: arguments, files, progress and exit codes. All input and output is here.

mod context;
mod files;
mod flags;
mod history;
mod plan;
mod planner;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Result;
use context::Context;
use flags::Flags;

/// Partition analysis for regression testing: coverage, test reuse and budgeted test plans
#[derive(Parser)]
#[command(name = "pdt", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    Plan(plan::Plan),
}

impl Command {
    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Plan(command) => command.run(context),
        }
    }
}

/// How a command ended. Of two that apply, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done,
    /// Something was left undecided.
    Incomplete,
    /// What a script asked about was found: a difference, a fault, too little coverage.
    Finding,
}

/// Runs `pdt` with the arguments of this process.
pub fn run() -> ExitCode {
    let Arguments { command, flags } = Arguments::parse();
    let context = Context::new(flags);
    ExitCode::from(match watch::watched(context.progress_line(), || command.run(&context)) {
        Ok(Status::Done) => 0,
        Ok(Status::Finding) => 1,
        Ok(Status::Incomplete) => 3,
        Err(error) => {
            context.fail(&error);
            2
        }
    })
}
