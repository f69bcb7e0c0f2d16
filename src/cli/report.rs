//! `pdt report`.

use clap::{ArgAction, Args, CommandFactory};

use super::flags::Format;
use super::planner::PlanFlags;
use super::spec::{PairArguments, ProfileFlag, SuiteFlags};
use super::{Arguments, Context, Status};
use crate::diagnostic::{Diagnostic, Result};

/// These change nothing on the page, so they are not named on it.
const UNRECORDED: [&str; 3] = ["output", "color", "quiet"];

/// Write the whole analysis as one HTML page, to hand on or to print
#[derive(Args)]
#[command(after_help = "Examples:
  pdt report specs/focal_length.pdt -o report.html
  pdt report specs/focal_length.pdt V0 V1 --tests specs/focal_length.csv --budget 30 -o report.html")]
pub(super) struct Report {
    #[command(flatten)]
    subject: PairArguments,
    #[command(flatten)]
    profile: ProfileFlag,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    planner: PlanFlags,
}

impl Report {
    pub fn run(&self, context: &Context) -> Result<Status> {
        if context.format() != Format::Table {
            let error = Diagnostic::error("a report is always HTML");
            let cure = "pass `-o report.html` and no `--format`; `pdt analyze` has the other forms";
            return Err(error.help(cure).into());
        }
        context.keep_digests();
        let spec = self.subject.load(context)?;
        let (old, new) = self.subject.pair_or_lone(&spec)?;
        let suite = context.suite_if_given(self.suite.tests.as_deref())?;
        let profile = self.profile.read(context)?;
        let mut page = self.planner.with_planner(context, |planner| {
            context.ask(&spec, self.suite.options(context), |analysis| {
                profile.iter().try_for_each(|rows| analysis.use_profile(rows))?;
                self.suite.evidence.apply(context, analysis)?;
                analysis.report(old, new, suite.as_ref(), planner)
            })
        })?;
        page.provenance.options = options_in_force();
        page.provenance.inputs = context.take_digests();
        context.emit_text(&page.to_html())?;
        Ok(Status::of(page.complete))
    }
}

/// Each flag that has a value, given or by default. The parser lists them, so none is forgotten.
fn options_in_force() -> Vec<String> {
    let mut command = Arguments::command();
    command.build();
    let Ok(matches) = command.clone().try_get_matches() else { return Vec::new() };
    let Some((name, matches)) = matches.subcommand() else { return Vec::new() };
    let flags = command.find_subcommand(name).into_iter().flat_map(clap::Command::get_arguments);
    let written = |flag: &clap::Arg| {
        let long = flag.get_long().filter(|long| !UNRECORDED.contains(long))?;
        let values = matches.try_get_raw(flag.get_id().as_str()).ok()??;
        let values = values.map(|value| value.to_string_lossy()).collect::<Vec<_>>().join(" ");
        match flag.get_action() {
            ArgAction::SetTrue => (values == "true").then(|| format!("--{long}")),
            _ => Some(format!("--{long} {values}")),
        }
    };
    flags.filter_map(written).collect()
}
