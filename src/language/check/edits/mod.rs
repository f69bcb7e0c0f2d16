//! Finds the edits between two versions, and for each builds the new version with it undone.
//!
//! An edit is undone in the source text, and the result is checked like any other version. Changes
//! that fail the checker when undone alone, such as a new variable and its uses, are merged into
//! one edit.

mod align;
mod context;
mod earlier;
mod list;
mod matching;
mod mutations;
mod node;
mod renames;
mod scope;
mod source;
mod undo;

use indexmap::IndexMap;

use self::align::{Change, changes_in};
use self::matching::twins;
use self::scope::{Kind, Used, named};
use self::undo::Undoer;
use super::declared::Declared;
use super::findings::Findings;
use super::release::file_text;
use super::{Checker, include};
use crate::diagnostic::{Result, Sources};
use crate::language::model::{Edit, EditKind, Spec, Version};
use crate::language::syntax::{Declaration, words};

pub(crate) use mutations::{Exposure, Mutation};
pub(crate) use source::VersionSource;

/// Every edit holds a copy of the program, so changes are merged to keep the total near this size.
const MAX_NODES: usize = 1_200_000;
/// After this many merges, a group takes in all changes of its declaration, not just the nearest.
const MAX_JOINS: usize = 4;

pub(crate) struct Alignment {
    /// In source order, each with the new version in which it alone is undone. Such a version's
    /// spans point into generated text, not into the spec's files.
    pub edits: Vec<(Edit, Version)>,
    /// The new version with all the edits in the argument `together` undone at once.
    pub together: Option<Version>,
}

/// The syntax of a checked spec, which keeps only its text.
fn parse_again(spec: &Spec) -> Result<(Sources, Vec<Declaration>)> {
    let read = &mut |path: &std::path::Path| file_text(&spec.sources, path);
    let (mut sources, main) = (Sources::default(), read(spec.file().as_ref()).unwrap_or_default());
    let declarations = include::load(&mut sources, spec.file(), main, read)?;
    Ok((sources, declarations))
}

/// Diffs two versions. `together` indexes the list of edits, which is the same on every call.
pub(crate) fn align(spec: &Spec, old: usize, new: usize, together: &[usize]) -> Result<Alignment> {
    let whole = || Alignment { edits: vec![whole_version(spec, old, new)], together: None };
    if !spec.versions[old].is_declared && !spec.versions[new].is_declared {
        return Ok(Alignment { edits: Vec::new(), together: None });
    }
    let (mut sources, declarations) = parse_again(spec)?;
    let release = spec.earlier.as_ref().filter(|_| old == 0).map(|it| &it.all[it.old].1);
    let Ok(former) = release.map(|it| earlier::renamed(&mut sources, spec, it)).transpose() else {
        return Ok(whole());
    };
    let texts = sources.clone();
    let mut findings = Findings::new(&texts);
    let mut declared = Declared::gather(&declarations, &mut findings);
    let former = former.as_ref().map(|it| Declared::gather(it, &mut findings));
    if spec.earlier.is_some()
        && former
            .as_ref()
            .and_then(|it| earlier::declare_removed(&mut declared, it, spec, &mut findings))
            .is_none()
    {
        return Ok(whole());
    }
    let written = |at: usize| declared.versions.get(&spec.versions[at].name);
    let sides = [
        former.as_ref().map_or((&declared, written(old)), |it| (it, it.versions.things().last())),
        (&declared, written(new)),
    ];
    let inherited =
        sides.map(|(own, version)| Checker::new(own, Findings::new(&texts)).inherit(version?));
    let [Some(before), Some(after)] = inherited else { return Ok(whole()) };
    let used = [(sides[0].0, &before), (&declared, &after)]
        .map(|(all, (own, body))| Used::new(&texts, all, own, body));
    // Give up if a name is declared in one version but is, say, a built-in function in the other.
    let means_another = |own: &Used, other: &Used, (declared, scope)| {
        let is_there = |&(kind, name)| named(declared, scope, name).iter().any(|it| it.0 == kind);
        own.items.keys().skip(1).any(|key| other.words.contains(key.1) && !is_there(key))
    };
    if means_another(&used[0], &used[1], (&declared, &after.0))
        || means_another(&used[1], &used[0], (sides[0].0, &before.0))
    {
        return Ok(whole());
    }
    let like = spec.sources.text(spec.versions[new].span);
    let mut undoer = Undoer { declared: &declared, sources, used: used.each_ref(), like };
    let size = spec.versions[new].program.exprs.len().max(1);
    let groups = first_groups(&texts, changes(&texts, &used), (MAX_NODES / size).max(1));
    let Some(mut groups) = undone_groups(&mut undoer, groups) else { return Ok(whole()) };
    groups.sort_by_key(|(group, _)| group[0].span);
    tell_apart(&mut groups);
    let chosen: Vec<Change> = together.iter().flat_map(|&at| groups[at].0.clone()).collect();
    let together = (!chosen.is_empty()).then(|| undoer.undo(&chosen)).flatten();
    let mut edits: Vec<_> = groups.into_iter().map(edit).collect();
    for (edit, _) in &mut edits {
        edit.span = earlier::in_real_text(edit.span, &texts, &spec.sources);
    }
    Ok(Alignment { edits, together })
}

/// The fallback when versions cannot be diffed: one edit, whose undoing gives the old version.
pub(crate) fn whole_version(spec: &Spec, old: usize, new: usize) -> (Edit, Version) {
    let (old, new) = (&spec.versions[old], &spec.versions[new]);
    let decisions = new.program.decisions.iter();
    let edit = Edit {
        kind: EditKind::Rewritten,
        span: new.span,
        texts: [old, new].map(|version| format!("version {}", version.name)),
        new_code: decisions.map(|decision| decision.span).collect(),
    };
    (edit, old.clone())
}

fn changes<'a>(sources: &'a Sources, [old, new]: &[Used<'a>; 2]) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    // A function that only one version has may have been renamed.
    let [gone, come] = [(old, new), (new, old)].map(|(own, other)| {
        let only = own
            .items
            .iter()
            .filter(|(key, _)| key.0 == Kind::Function && !other.items.contains_key(*key));
        only.map(|(_, item)| item).collect::<Vec<_>>()
    });
    let [these, those] = [&gone, &come].map(|items| {
        items.iter().map(|item| words(sources.text(item.span)).collect()).collect::<Vec<_>>()
    });
    let renamed = twins(&these, &those);
    for (&item, after) in &new.items {
        let formerly = || Some(gone[renamed.iter().find(|it| come[it[1]].span == after.span)?[0]]);
        if let Some(before) =
            old.items.get(&item).or_else(formerly).filter(|it| it.span != after.span)
        {
            changes.extend(changes_in(sources, item, [before, after]));
        }
    }
    for change in changes.iter_mut().filter(|change| change.item.0 == Kind::Var) {
        let unnamed = change.texts.iter_mut().filter(|text| text.starts_with(':'));
        unnamed.for_each(|text| *text = format!("var {}{text}", change.item.1));
    }
    changes
}

/// One group for each change, except that a removal and an insertion of the same code form one
/// move. Adjacent groups are then merged to leave at most `most`.
fn first_groups<'a>(
    sources: &Sources,
    changes: Vec<Change<'a>>,
    most: usize,
) -> Vec<Vec<Change<'a>>> {
    let (removed, mut others): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| change.kind == EditKind::Removed);
    let mut groups = Vec::new();
    for gone in removed {
        let is_back = |other: &Change| {
            (other.kind, other.item) == (EditKind::Added, gone.item)
                && other.bare[1] == gone.bare[0]
        };
        let back = others.iter().position(is_back).map(|at| others.remove(at));
        groups.push(back.into_iter().chain([gone]).collect::<Vec<_>>());
    }
    groups.extend(others.into_iter().map(|change| vec![change]));
    // One line of imported code can become many statements.
    let mut by_line = IndexMap::<_, Vec<Change>>::new();
    for (at, group) in groups.into_iter().enumerate() {
        let first = &group[0];
        let line = first.is_original.then(|| sources.locate(first.span).origin).flatten();
        by_line.entry(line.ok_or(at)).or_default().extend(group);
    }
    let groups: Vec<_> = by_line.into_values().collect();
    groups.chunks(groups.len().div_ceil(most).max(1)).map(<[_]>::concat).collect()
}

/// Merges groups until undoing each gives a valid version. `None` if even undoing all fails.
fn undone_groups<'a>(
    undoer: &mut Undoer<'_, 'a>,
    mut waiting: Vec<Vec<Change<'a>>>,
) -> Option<Vec<(Vec<Change<'a>>, Version)>> {
    let mut done: Vec<(Vec<Change>, Version)> = Vec::new();
    while let Some(mut group) = waiting.pop() {
        let mut joins = 0;
        let undone = loop {
            if let Some(undone) = undoer.undo(&group) {
                break undone;
            }
            let others = waiting.iter().chain(done.iter().map(|(group, _)| group));
            let wanted = partners(&group, &others.collect::<Vec<_>>(), joins);
            let (mut is_wanted, size) = (wanted.into_iter(), group.len());
            group.extend(waiting.extract_if(.., |_| is_wanted.next() == Some(true)).flatten());
            group.extend(
                done.extract_if(.., |_| is_wanted.next() == Some(true)).flat_map(|it| it.0),
            );
            (group.len() > size).then_some(())?;
            joins += 1;
        };
        group.sort_by_key(|change| (change.kind == EditKind::Removed, change.span));
        done.push((group, undone));
    }
    Some(done)
}

/// Which of `others` to merge into `group`. The first rule that selects any wins: those that share
/// a declared name with it, the nearest, all in the same declaration, all.
fn partners(group: &[Change], others: &[&Vec<Change>], joins: usize) -> Vec<bool> {
    let mentions = |user: &Change, owner: &Change| {
        let is_local = !owner.declares.contains(&owner.item.1);
        let mut words = user.bare.iter().flat_map(|text| words(text));
        (!is_local || user.item == owner.item) && words.any(|word| owner.declares.contains(&word))
    };
    let any_pair = |other: &[Change], holds: &dyn Fn(&Change, &Change) -> bool| {
        other.iter().any(|theirs| group.iter().any(|own| holds(own, theirs)))
    };
    let distance = |other: &[Change]| {
        let pairs = other.iter().flat_map(|theirs| group.iter().map(move |own| (own, theirs)));
        let near = pairs.filter(|(own, theirs)| own.item == theirs.item);
        near.map(|(own, theirs)| own.splice.0.start.abs_diff(theirs.splice.0.start)).min()
    };
    let nearest = others.iter().filter_map(|other| distance(other)).min();
    type Rule<'r> = &'r dyn Fn(&[Change]) -> bool;
    let rules: [Rule; 4] = [
        &|other| any_pair(other, &|own, theirs| mentions(own, theirs) || mentions(theirs, own)),
        &|other| joins < MAX_JOINS && nearest.is_some() && distance(other) == nearest,
        &|other| distance(other).is_some(),
        &|_| true,
    ];
    let mut picks =
        rules.iter().map(|rule| others.iter().map(|other| rule(other)).collect::<Vec<_>>());
    picks.find(|picked| picked.contains(&true)).unwrap_or_default()
}

/// Disambiguates edits that would be shown with the same text, such as both ends of a range.
fn tell_apart(groups: &mut [(Vec<Change>, Version)]) {
    let is_alike = |(a, _): &(Vec<Change>, _), (b, _): &(Vec<Change>, _)| matches!((&a[..], &b[..]), ([a], [b]) if !a.is_original && a.texts == b.texts && a.bare != b.bare);
    for (group, _) in groups.chunk_by_mut(is_alike).filter(|alike| alike.len() > 1).flatten() {
        let Change { texts, bare, .. } = &mut group[0];
        for (text, bare) in texts.iter_mut().zip(bare).filter(|(_, bare)| !bare.is_empty()) {
            *text = format!("{bare}, in {text}");
        }
    }
}

fn edit((group, undone): (Vec<Change>, Version)) -> (Edit, Version) {
    let kind = match &group[..] {
        [only] => only.kind,
        [here, gone] if gone.kind == EditKind::Removed && here.bare[1] == gone.bare[0] => {
            EditKind::Moved
        }
        [first, rest @ ..]
            if first.is_original && rest.iter().all(|it| it.texts == first.texts) =>
        {
            first.kind
        }
        _ => EditKind::Rewritten,
    };
    let texts = Edit::joined(group.iter().map(|change| &change.texts));
    let new_code = group.iter().filter_map(|change| change.new_code).collect();
    (Edit { kind, span: group[0].span, texts, new_code }, undone)
}
