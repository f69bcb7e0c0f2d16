//! Joins a spec with that of an earlier release, whose last version becomes its first.
//!
//! The joined spec has the later release's domain. Its inputs are the later release's, and then
//! those that were removed. The earlier version reads its own inputs from these, and faults with
//! [`crate::language::model::Fault::Outside`] where its own spec does not allow them.

mod conversion;
mod inputs;
mod results;

use std::path::Path;
use std::sync::Arc;

use self::inputs::InputMap;
use super::check_beside;
use crate::diagnostic::{Result, Sources};
use crate::language::model::{
    Block, Column, Earlier, Expr, Input, InterfaceChange, InterfaceChangeKind, Lvalue, Program,
    Release, Spec, Stmt, StmtKind, Version,
};

/// A spec, with the name that its release goes by.
pub(crate) type Named = (String, Arc<Spec>);

/// Joins the last of `releases` with the one at `old`. Those between only pass renames along.
pub(crate) fn join(releases: &[Named], old: usize) -> Result<Spec> {
    let new = releases.len() - 1;
    joined(releases, [new, old], &matching_inputs(&releases[old..]))
}

/// As [`join`], but on the domain of the release at `old`.
pub(crate) fn join_backward(releases: &[Named], old: usize) -> Result<Spec> {
    let turned: Vec<_> =
        matching_inputs(&releases[old..]).into_iter().map(|[a, b]| [b, a]).collect();
    joined(releases, [old, releases.len() - 1], &turned)
}

/// The text of one of the spec's files.
pub(super) fn file_text(sources: &Sources, path: &Path) -> Result<String, String> {
    let found = sources.files().find(|(name, _)| *name == path.display().to_string());
    found.map(|(_, text)| text.to_owned()).ok_or_else(|| "it is no part of the spec".to_owned())
}

/// The positions of each input that the last release and the first both have.
fn matching_inputs(releases: &[Named]) -> Vec<[usize; 2]> {
    let before = |at: usize, pair: &[Named]| {
        let [old, new] = [0, 1].map(|side| &pair[side].1.input_columns);
        let find = |name: &str| old.iter().position(|it| *it.name == *name);
        let is_kept = |name: &str| new.iter().any(|it| *it.name == *name && it.was.is_none());
        let renamed = |it: &Column| it.was.as_deref().filter(|was| !is_kept(was)).and_then(find);
        let is_free = |&own: &usize| new.iter().all(|it| renamed(it) != Some(own));
        renamed(&new[at]).or_else(|| find(&new[at].name).filter(is_free))
    };
    let count = releases.last().map_or(0, |(_, new)| new.input_columns.len());
    (0..count)
        .filter_map(|at| Some([at, releases.windows(2).rev().try_fold(at, before)?]))
        .collect()
}

fn joined(releases: &[Named], [own, old]: [usize; 2], matches: &[[usize; 2]]) -> Result<Spec> {
    let (mut spec, (name, other)) = (Spec::clone(&releases[own].1), &releases[old]);
    spec.find_version(None)?;
    let last = other.find_version(None)?;
    // It is checked again, so that its spans refer to the joined spec's files.
    let read = &mut |path: &Path| file_text(&other.sources, path);
    let text = read(other.file().as_ref()).unwrap_or_default();
    let other = check_beside(spec.sources.clone(), other.file(), text, read)?;
    spec.sources.clone_from(&other.sources);
    spec.presumptions.extend(
        other.presumptions.iter().filter(|it| !releases[own].1.presumptions.contains(it)).cloned(),
    );

    let own_inputs = spec.inputs.len();
    let (map, inputs) = InputMap::new(&mut spec, &other, matches);
    let removed = &spec.inputs[own_inputs..];
    for Version { program, .. } in &mut spec.versions {
        add_inputs(program, own_inputs, removed);
    }
    let mut version = other.versions[last].clone();
    map.translate(&mut version.program, &spec)?;
    let (lacks, outputs) = results::share(&mut spec, &other, &mut version);
    version.release = Some(Release { admission: map.admission(&spec)?, lacks }.into());
    let is_taken = spec.versions.iter().any(|it| it.name == *name);
    version.name = if is_taken { format!("{} (old)", other.file()) } else { name.clone() };
    spec.versions.insert(0, version);
    spec.earlier = Some(Earlier { all: releases.to_vec(), old, inputs, outputs }.into());
    Ok(spec)
}

fn change(name: &str, change: InterfaceChangeKind, texts: [&dyn ToString; 2]) -> InterfaceChange {
    let [old, new] = texts.map(ToString::to_string);
    InterfaceChange { name: name.to_owned(), change, old, new }
}

/// The name that was declared for a column, without a field or an element.
pub(super) fn root(column: &Column) -> &str {
    column.name.split(['.', '[']).next().unwrap_or_default()
}

/// Makes room after the program's `own` inputs for those that only an earlier release has.
pub(super) fn add_inputs(program: &mut Program, own: usize, removed: &[Input]) {
    program.global_names.splice(own..own, removed.iter().map(|it| it.name.clone()));
    renumber(program, |at| if at < own { at } else { at + removed.len() });
}

/// Gives each global that the program reads or assigns another position.
fn renumber(program: &mut Program, moved: impl Fn(usize) -> usize) {
    program.range_tests.fill(None);
    for expr in &mut program.exprs {
        if let Expr::Read(Lvalue::Global(at)) = expr {
            *at = moved(*at);
        }
    }
    for function in &mut program.functions {
        rewrite(&mut function.body, &mut |statement| {
            if let StmtKind::Assign(Lvalue::Global(at), _) = &mut statement.kind {
                *at = moved(*at);
            }
            None
        });
    }
}

/// Visits every statement at any depth. One that `visit` returns is inserted after it.
fn rewrite(block: &mut Block, visit: &mut dyn FnMut(&mut Stmt) -> Option<Stmt>) {
    for mut statement in std::mem::take(block) {
        crate::deep(|| match &mut statement.kind {
            StmtKind::If { arms, otherwise } => {
                let blocks = arms.iter_mut().map(|arm| &mut arm.then).chain([otherwise]);
                blocks.for_each(|inner| rewrite(inner, visit));
            }
            StmtKind::While { body, .. } => rewrite(body, visit),
            _ => {}
        });
        let added = visit(&mut statement);
        block.extend([statement].into_iter().chain(added));
    }
}
