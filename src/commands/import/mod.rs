//! `pdt import`: from C files to a spec.

mod all;
mod model;
mod reading;

use std::path::PathBuf;
use std::time::Duration;

use super::{Generated, Spec};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::import::{self, Request, Version};
pub(super) use all::defined;
pub use all::import_all;
pub use model::import_model;
pub(crate) use model::model_from_text;
pub(super) use reading::{Read, Reader};

/// How to import. Start from `ImportOptions::default()`, and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// A function to run first; what it writes is no input.
    pub setup: Option<String>,
    /// Tests that every input must meet, written as in a spec.
    pub assumptions: Vec<String>,
    /// The most rounds of a loop that does not count between constants.
    pub unroll: Option<u32>,
    /// Functions to stand in for, each as `NAME` or `NAME=CALLS`.
    pub stubs: Vec<String>,
    /// Globals that start from their initialisers, and are no inputs.
    pub constants: Vec<String>,
    /// The number of elements that a pointer points to.
    pub lengths: Vec<(String, usize)>,
    /// Folders with headers.
    pub include_folders: Vec<PathBuf>,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The compiler with its flags; by default `$CC`, else `cc`.
    pub compiler: Option<String>,
    /// More flags for one version: its name, and the flags as a shell would take them.
    pub version_flags: Vec<(String, String)>,
    /// The time that the compiler may take, if more than 30 seconds.
    pub timeout: Duration,
    /// The file that the spec will be saved as. Paths in the spec lead from its folder.
    pub destination: Option<PathBuf>,
}

/// Writes a spec for a C function, with one version for each file, oldest first. A file may be
/// `REVISION:path` in git, or a `compile_commands.json` that has the function's file.
pub fn import(files: &[PathBuf], function: &str, options: &ImportOptions) -> Result<Generated> {
    let reads = reading::versions(files, function, options)?;
    let reads: Vec<&Read> = reads.iter().collect();
    check_names(&reads, options)?;
    let (text, pointees, _) = spec_of(&reads, function, options)?;
    if let Some((name, _)) = options.lengths.iter().find(|(name, _)| !pointees.contains(name)) {
        let error = Diagnostic::error(format!(
            "`--length` names `{name}`, which is no pointer that `{function}` follows"
        ));
        let help = if pointees.is_empty() {
            "leave it out".into()
        } else {
            format!("name one of {}", pointees.join(", "))
        };
        return Err(error.help(help).into());
    }
    Ok(Generated {
        text,
        warnings: Vec::new(),
        sources: reads.iter().map(|read| read.path.clone()).collect(),
    })
}

/// The spec's text, the names that can be given a length, and the checked spec.
pub(super) fn spec_of(
    reads: &[&Read],
    function: &str,
    options: &ImportOptions,
) -> Result<(String, Vec<String>, Spec)> {
    let mut versions = Vec::new();
    for read in reads {
        versions.push(Version {
            name: read.version.clone(),
            source: &read.source,
            entry: read.definition(function)?,
            set_up: options.setup.as_ref().map(|name| read.set_up(name)).transpose()?,
            building: read.building(options.destination.as_deref()),
        });
    }
    let parameters = versions.last().into_iter().flat_map(|last| {
        let unit = &last.source.unit;
        unit.functions[last.entry].parameters.iter().map(|&id| unit.variables[id].name.clone())
    });
    let request = Request {
        function: function.to_owned(),
        assumptions: options.assumptions.clone(),
        unroll: options.unroll.map(u64::from),
        stubs: options.stubs.iter().map(|stub| stub_request(stub)).collect::<Result<_>>()?,
        constants: options.constants.clone(),
        lengths: options.lengths.clone(),
        parameter_names: parameters.collect(),
        version_count: versions.len(),
    };
    let imported = import::import(&versions, &request)?;
    let spec = Spec::parse("the imported spec", &imported.text)?;
    Ok((imported.text, imported.pointees, spec))
}

fn stub_request(text: &str) -> Result<(String, Option<i64>)> {
    let Some((name, calls)) = text.split_once('=') else { return Ok((text.to_owned(), None)) };
    match calls.parse() {
        Ok(calls @ 1..=1000) => Ok((name.to_owned(), Some(calls))),
        _ => Err(Diagnostic::error(format!("`--stub {text}` gives no number of calls"))
            .help("write NAME=N, with N from 1 to 1000")
            .into()),
    }
}

/// Fails if `--stub` or `--constant` names something that no version has.
fn check_names(reads: &[&Read], options: &ImportOptions) -> Result<()> {
    let units = || reads.iter().map(|read| &read.source.unit);
    let undefined = units().flat_map(|unit| {
        unit.functions.iter().filter(|it| it.body.is_none() || unit.is_system(it.at))
    });
    let undefined: Vec<&str> = undefined.map(|it| &*it.name).collect();
    let globals = units()
        .flat_map(|unit| &unit.variables)
        .filter(|it| it.is_defined && it.storage != import::tree::Storage::Automatic);
    let globals: Vec<&str> = globals.map(|it| &*it.name).collect();
    let stubs = options.stubs.iter().filter_map(|stub| stub.split('=').next());
    let stubs = stubs.map(|name| {
        (name, &undefined, "--stub", "no function that the code calls and does not define")
    });
    let constants = options
        .constants
        .iter()
        .map(|name| (&**name, &globals, "--constant", "no global that the code defines"));
    let Some((name, known, flag, what)) =
        stubs.chain(constants).find(|(name, known, ..)| !known.contains(name))
    else {
        return Ok(());
    };
    let help = nearest(name, known.iter().copied())
        .map_or("leave it out".into(), |it| format!("did you mean `{it}`?"));
    Err(Diagnostic::error(format!("`{flag}` names `{name}`, which is {what}")).help(help).into())
}
