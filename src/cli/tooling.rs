//! `pdt schema` and `pdt completions`: what other programs need to know of this one.

use clap::{Args, Command, CommandFactory, ValueEnum, ValueHint};
use clap_complete::Shell;

use super::{Arguments, Context, Status};
use crate::diagnostic::Result;
use crate::render::schema;
use crate::report;

/// Print the JSON Schema of what a command writes with --format json
#[derive(Args)]
#[command(after_help = "Example:\n  pdt schema coverage -o coverage.schema.json")]
pub(super) struct Schema {
    /// The command
    #[arg(value_name = "COMMAND")]
    document: DocumentName,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DocumentName {
    Analyze,
    Check,
    Cells,
    Partition,
    Reuse,
    Refine,
    Generate,
    Coverage,
    Diff,
    Import,
    Compare,
    Plan,
    Replay,
    History,
}

impl Schema {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let schema = match self.document {
            DocumentName::Analyze => schema::<report::AnalysisReport>,
            DocumentName::Check => schema::<report::CheckReport>,
            DocumentName::Cells => schema::<report::CellsReport>,
            DocumentName::Partition => schema::<report::PartitionReport>,
            DocumentName::Reuse => schema::<report::ReuseReport>,
            DocumentName::Refine => schema::<report::RefineReport>,
            DocumentName::Generate => schema::<report::SuiteReport>,
            DocumentName::Coverage => schema::<report::CoverageReport>,
            DocumentName::Diff => schema::<report::DiffReport>,
            DocumentName::Import => schema::<report::ImportReport>,
            DocumentName::Compare => schema::<report::CompareReport>,
            DocumentName::Plan => schema::<report::PlanReport>,
            DocumentName::Replay => schema::<report::ReplayReport>,
            DocumentName::History => schema::<report::HistoryReport>,
        };
        context.emit_text(&schema(&format!("pdt {:?}", self.document).to_lowercase()))?;
        Ok(Status::Done)
    }
}

/// Print a script that completes pdt's commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  pdt completions bash -o pdt.bash
  pdt completions zsh -o _pdt")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        let mut command = with_file_hints(Arguments::command()).mut_subcommands(with_file_hints);
        clap_complete::generate(self.shell, &mut command, "pdt", &mut script);
        context.emit_text(&String::from_utf8_lossy(&script))?;
        Ok(Status::Done)
    }
}

/// Only with this hint does bash complete a name that holds a space.
fn with_file_hints(command: Command) -> Command {
    command.mut_args(|argument| match argument.get_value_hint() {
        ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
        _ => argument,
    })
}
