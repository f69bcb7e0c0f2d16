//! The checker, from syntax tree to model: resolves names, checks types and makes every conversion
//! explicit.
//!
//! A step that fails reports an error and returns `None`, which its callers propagate without
//! further errors, so one run finds every independent error. Shared code is checked once for each
//! program that uses it, because a version may override the constants and functions that it refers
//! to.

mod assignment;
mod built_in;
mod call;
mod call_graph;
mod convert;
mod dates;
mod decision;
mod decision_order;
mod declared;
mod domain;
mod edits;
mod expression;
mod findings;
mod include;
mod interface;
mod membership;
mod name;
mod operator;
mod optionals;
mod parts;
mod release;
mod statement;
mod tags;
mod term;
#[cfg(test)]
mod tests;
mod types;
mod unit;
mod version;

use std::path::Path;

use crate::diagnostic::{Result, Sources, Span};
use crate::language::model::{Spec, Version};
use crate::language::syntax::{Block, Name};
use declared::{Declared, Scope};
use findings::Findings;
use interface::Interface;
use unit::{Frame, Unit};

pub(crate) use edits::{Exposure, Mutation, VersionSource, align, whole_version};
pub(crate) use release::{Named, join, join_backward};

/// The most nodes in one program, with calls inlined and loops unrolled.
const MAX_NODES: u64 = 1_000_000;

/// Checks the spec at `path`, with `read` giving the text of each file.
pub(crate) fn load(path: &Path, read: impl Fn(&Path) -> Result<String>) -> Result<Spec> {
    let mut include =
        |path: &Path| read(path).map_err(|error| error.diagnostics()[0].message().to_owned());
    check(&path.display().to_string(), read(path)?, &mut include)
}

/// Checks the spec in `text`. `read` loads an include, by a path already joined to the folder of
/// the file that names it.
pub(crate) fn check(
    name: &str,
    text: String,
    read: &mut dyn FnMut(&Path) -> Result<String, String>,
) -> Result<Spec> {
    check_beside(Sources::default(), name, text, read)
}

/// As [`check`], with the spec's files added to those of another.
fn check_beside(
    mut sources: Sources,
    name: &str,
    text: String,
    read: &mut dyn FnMut(&Path) -> Result<String, String>,
) -> Result<Spec> {
    let first_file = sources.files().count();
    let declarations = include::load(&mut sources, name, text, read)?;
    let no_code = Block { statements: Vec::new(), span: Span::default() };
    let mut findings = Findings::new(&sources);
    let declared = Declared::gather(&declarations, &mut findings);
    let mut checker = Checker::new(&declared, findings);
    let interface = checker.interface();
    let (domain, assumptions, categories) = checker.domain(&interface);
    let Interface { inputs, outputs, input_columns, output_columns } = interface;
    let groups = declared.groups.things().filter_map(|group| checker.group(group)).collect();
    let mut versions = checker.versions();
    if let Some(first) = categories.first().filter(|_| declared.versions.names().len() == 0) {
        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let name = Name {
            text: declared.title.map_or(stem.into(), |it| it.text.clone()),
            span: first.span,
        };
        let version = checker.version(&name, first.span, Scope::default(), &no_code);
        versions.push(Version { is_declared: false, ..version });
    }
    let tags = checker.tags(first_file, &versions, &categories);
    let warnings = checker.findings.finish()?;
    let title = declared.title.map(|title| title.text.clone());
    let flavour = declared.flavour;
    let mut inputs: Vec<_> = inputs.into_iter().flatten().map(|(input, _)| input).collect();
    let presumptions = declared.presumptions.iter().map(|it| it.text.clone()).collect();
    domain::list_words(&mut inputs, &domain, &assumptions);
    Ok(Spec {
        sources,
        title,
        flavour,
        inputs,
        outputs,
        input_columns,
        output_columns,
        presumptions,
        domain,
        assumptions,
        categories,
        groups,
        tags,
        versions,
        earlier: None,
        warnings,
    })
}

/// Checks a test's spec, which has no includes. Panics if it is invalid.
#[cfg(test)]
pub(crate) fn spec(text: &str) -> Spec {
    check("test.pdt", text.to_owned(), &mut |_| Err("no such file".to_owned()))
        .unwrap_or_else(|error| panic!("{error}"))
}

struct Checker<'a> {
    declared: &'a Declared<'a>,
    findings: Findings<'a>,
    unit: Unit<'a>,
    frame: Frame<'a>,
}

impl<'a> Checker<'a> {
    fn new(declared: &'a Declared<'a>, findings: Findings<'a>) -> Self {
        Self { declared, findings, unit: Unit::default(), frame: Frame::default() }
    }
}
