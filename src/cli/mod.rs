//! The command line: arguments, files, progress and exit codes. All output is here.

mod analysing;
mod authoring;
mod comparing;
mod context;
mod domain;
mod emit;
mod export;
mod files;
mod flags;
mod history;
mod import;
mod overwriting;
mod plan;
mod planner;
mod replay;
mod report;
mod spec;
mod suites;
mod tooling;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Result;
use context::Context;
use flags::Flags;

/// Partition analysis for regression testing: coverage, test reuse and budgeted test plans
#[derive(Parser)]
#[command(name = "pdt", version = &*crate::commands::version().leak(), max_term_width = 100)]
#[command(after_help = "Start with `pdt init`. `pdt COMMAND --help` shows examples.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    Analyze(comparing::Analyze),
    Check(domain::Check),
    Cells(domain::Cells),
    Partition(domain::Partition),
    Reuse(comparing::Reuse),
    Refine(comparing::Refine),
    Generate(suites::Generate),
    Coverage(suites::Coverage),
    Diff(comparing::Diff),
    Report(report::Report),
    Import(import::Import),
    Compare(import::Compare),
    Export(export::Export),
    Plan(plan::Plan),
    Replay(replay::Replay),
    History(history::ShowHistory),
    Init(authoring::Init),
    Fmt(authoring::Fmt),
    Schema(tooling::Schema),
    Completions(tooling::Completions),
}

impl Command {
    fn run(self, context: &Context) -> Result<Status> {
        match self {
            Self::Analyze(command) => command.run(context),
            Self::Check(command) => command.run(context),
            Self::Cells(command) => command.run(context),
            Self::Partition(command) => command.run(context),
            Self::Reuse(command) => command.run(context),
            Self::Refine(command) => command.run(context),
            Self::Generate(command) => command.run(context),
            Self::Coverage(command) => command.run(context),
            Self::Diff(command) => command.run(context),
            Self::Report(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Plan(command) => command.run(context),
            Self::Replay(command) => command.run(context),
            Self::History(command) => command.run(context),
            Self::Init(command) => command.run(context),
            Self::Fmt(command) => command.run(context),
            Self::Schema(command) => command.run(context),
            Self::Completions(command) => command.run(context),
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

impl Status {
    fn of(is_complete: bool) -> Self {
        if is_complete { Self::Done } else { Self::Incomplete }
    }

    fn with_finding(self, is_found: bool) -> Self {
        if is_found { Self::Finding } else { self }
    }
}

/// Runs `pdt` with the arguments of this process.
pub fn run() -> ExitCode {
    let Arguments { command, flags } = Arguments::parse();
    let context = Context::new(flags);
    ExitCode::from(
        match watch::watched(context.progress_line(), context.deadline(), || command.run(&context))
        {
            Ok(Status::Done) => 0,
            Ok(Status::Finding) => 1,
            Ok(Status::Incomplete) => 3,
            Err(error) => {
                context.fail(&error);
                if error.is_undecided() { 3 } else { 2 }
            }
        },
    )
}
