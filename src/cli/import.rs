//! `pdt import`: from C files to a spec.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Context, Status};
use crate::commands::{ImportOptions, import};
use crate::diagnostic::Result;

/// Write a spec for a C function, with one version for each file
#[derive(Args)]
#[command(after_help = "Example:
  pdt import specs/c/advisory.c --function advise --setup load_thresholds -o advisory.pdt")]
pub(super) struct Import {
    /// The C files, oldest first; each version is named after its file
    #[arg(required = true, value_name = "FILE.c")]
    files: Vec<PathBuf>,
    /// The function to test
    #[arg(long, value_name = "NAME")]
    function: String,
    /// A function to run first; what it writes is no input
    #[arg(long, value_name = "NAME")]
    setup: Option<String>,
    /// Leave out the inputs that fail this test, written as in a spec
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    assume: Vec<String>,
    /// The most rounds of a loop that does not count between constants
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    /// Make the results of an undefined function inputs, and its arguments outputs, for N calls
    #[arg(long, value_name = "NAME[=N]")]
    stub: Vec<String>,
    /// A global that starts from its initialiser, and is no input
    #[arg(long, value_name = "NAME")]
    constant: Vec<String>,
    /// The number of elements that a pointer parameter points to
    #[arg(long, value_name = "NAME=N", value_parser = length)]
    length: Vec<(String, usize)>,
    /// A folder with headers
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,
    /// A macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// The gcc or clang that preprocesses, with any flags; it sets the sizes of types
    /// [default: $CC, else cc]
    #[arg(long, value_name = "COMMAND")]
    cc: Option<String>,
}

fn length(text: &str) -> Result<(String, usize), &'static str> {
    let pair =
        text.split_once('=').and_then(|(name, count)| Some((name.to_owned(), count.parse().ok()?)));
    pair.filter(|(_, count)| (1..=100_000).contains(count))
        .ok_or("write NAME=N, with N from 1 to 100000")
}

impl Import {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let options = ImportOptions {
            setup: self.setup.clone(),
            assumptions: self.assume.clone(),
            unroll: self.unroll,
            stubs: self.stub.clone(),
            constants: self.constant.clone(),
            lengths: self.length.clone(),
            include_folders: self.include.clone(),
            defines: self.define.clone(),
            compiler: self.cc.clone(),
            timeout: context.timeout(),
            destination: context.output().map(Path::to_owned),
        };
        context.emit_generated(&import(&self.files, &self.function, &options)?)?;
        Ok(Status::Done)
    }
}
