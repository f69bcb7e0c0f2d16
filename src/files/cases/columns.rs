//! Finds columns that the spec would ignore, but that may be misnamed inputs or results.

use super::{TestCases, expected_heading};
use crate::diagnostic::{Diagnostic, Result, nearest, some_of};
use crate::files::suite::{OWN_COLUMNS, PLANNER_WORDS, REQUIREMENTS};
use crate::files::table::{Cell, Source, folded, phrases, without_remark};
use crate::files::values::{error_message, names, value_in};
use crate::language::model::{Input, Type, Value};

const REMARKS: [&str; 7] =
    ["note", "notes", "comment", "comments", "description", "remark", "remarks"];
const RESULT_WORDS: [&str; 7] =
    ["result", "outcome", "output", "want", "soll", "erwartet", "attendu"];
/// Common headings in test plans, which are never taken for a misnamed column by their values.
const OF_TEST_PLANS: [&str; 10] = [
    "priority",
    "severity",
    "automated",
    "status",
    "owner",
    "requirement",
    "actual",
    "actualresult",
    "passed",
    "reviewed",
];
const MAX_NAMED: usize = 8;

/// What a column that the suite lacks would hold.
#[derive(Clone, Copy)]
enum Content<'s> {
    Input(&'s Input),
    Result(&'s Type),
}

impl<'s> TestCases<'s> {
    /// Fails if an unread column may be a missing one under another name, or if no input has a
    /// column.
    pub(super) fn check_columns(&self, source: &Source) -> Result<()> {
        let (spec, header) = (self.spec, self.suite.table().header());
        let outputs: Vec<String> =
            self.outputs.iter().map(|(it, _)| expected_heading(it)).collect();
        let known = [
            names(&self.inputs),
            OWN_COLUMNS.to_vec(),
            vec![REQUIREMENTS[0]],
            outputs.iter().map(String::as_str).collect(),
        ]
        .concat();
        if let Some((name, _)) =
            source.columns.iter().find(|(name, _)| !known.contains(&name.as_str()))
        {
            let error = Diagnostic::error(format!(
                "`--column` names `{name}`, which {} has not",
                spec.file()
            ));
            return Err(error.help(format!("name one of {}", known.join(", "))).into());
        }
        let mut missing = self.missing();
        missing.retain(|(name, _)| !source.settles(name));
        let pairs =
            || self.spare().flat_map(|column| missing.iter().map(move |wanted| (column, wanted)));
        let by_name = pairs().find(|(column, (name, _))| resembles(&header.names()[*column], name));
        let by_values = || {
            pairs().find(|(column, (_, content))| {
                content.is_some_and(|it| self.could_hold(*column, it))
            })
        };
        if let Some((column, (name, _))) = by_name.or_else(by_values) {
            let heading = &header.names()[column];
            let message = format!(
                "the column {} means nothing to {}, and `{name}` is missing",
                header.label(column),
                spec.file()
            );
            let cure = format!(
                "did you mean `{name}`? If so, pass `--column \"{name}={heading}\"`; if not, `--column {name}=`"
            );
            return Err(header.error(message).help(cure).into());
        }
        if !spec.inputs.is_empty() && self.suite.columns().inputs.iter().all(Option::is_none) {
            let error = header.error(format!("no column is an input of {}", spec.file()));
            let help = format!("add a column for each of {}", names(&self.inputs).join(", "));
            return Err(error.note(header.listing()).help(help).into());
        }
        Ok(())
    }

    /// One warning that lists the unread columns, and the inputs that have no column and so take
    /// their default.
    pub fn unused_columns(&self) -> Option<Diagnostic> {
        let header = self.suite.table().header();
        let unread: Vec<String> = self.spare().map(|column| header.label(column)).collect();
        let inputs = self.inputs.iter().zip(&self.suite.columns().inputs);
        let defaults = inputs.filter(|(input, column)| {
            column.is_none()
                && !input.is_removed
                && self.spec.inputs[input.leaves.start].default.is_some()
        });
        let defaults: Vec<String> =
            defaults.map(|(input, _)| format!("`{}`", input.name)).collect();
        let lists = [("does not read", unread), ("takes the default for", defaults)];
        let said = lists.iter().filter(|(_, names)| !names.is_empty());
        let said = said.map(|(verb, names)| {
            format!("{verb} {}", some_of(names.iter().map(String::as_str), MAX_NAMED))
        });
        let said = said.reduce(|first, second| format!("{first}, and {second}"))?;
        Some(Diagnostic::warning(format!("{}: pdt {said}", header.file())))
    }

    /// Warnings for a command that plans nothing.
    pub fn doubts(&self) -> Vec<Diagnostic> {
        self.unused_columns().into_iter().chain(self.suite.doubts()).collect()
    }

    /// The headings that the spec would read and the suite lacks.
    fn missing(&self) -> Vec<(String, Option<Content<'_>>)> {
        let (spec, columns) = (self.spec, self.suite.columns());
        let inputs = self.inputs.iter().map(|it| {
            let content = if it.ty.is_compound() {
                Content::Result(&it.ty)
            } else {
                Content::Input(&spec.inputs[it.leaves.start])
            };
            (it.name.to_string(), Some(content))
        });
        let outputs = self
            .outputs
            .iter()
            .map(|(it, at)| ((expected_heading(it), Some(Content::Result(&it.ty))), at));
        let returns = spec.versions.iter().rev().find_map(|version| version.returns.as_ref());
        let inputs = inputs.zip(&columns.inputs).zip(&self.inputs).filter(|it| !it.1.is_removed);
        let wanted = inputs.map(|it| it.0).chain(outputs);
        let wanted = wanted
            .chain([(("expected".to_owned(), returns.map(Content::Result)), &columns.expected)]);
        wanted.filter(|(_, column)| column.is_none()).map(|(wanted, _)| wanted).collect()
    }

    /// The unread columns, other than notes and comments.
    fn spare(&self) -> impl Iterator<Item = usize> {
        let remarks = self.suite.table().header().all_of(&REMARKS);
        let others = self.suite.columns().others.iter().copied();
        others.filter(move |&column| {
            self.outputs.iter().all(|(_, at)| *at != Some(column))
                && !remarks.contains(&column)
                && self.requirements != Some(column)
        })
    }

    /// Whether most of a column's cells are valid as `content`. An unrestricted string never
    /// matches, since any text would.
    fn could_hold(&self, column: usize, content: Content) -> bool {
        let table = self.suite.table();
        let value = |cell: Cell, ty: &Type| value_in(cell, ty).ok()??.ok();
        let fits = |cell: Cell| match content {
            Content::Input(input) => {
                let is_free =
                    input.ty == Type::String && input.admits(&Value::String("\u{1}".into()));
                !is_free && value(cell, &input.ty).is_some_and(|value| input.admits(&value))
            }
            Content::Result(ty) if let Some(inner) = ty.if_optional() => {
                *inner != Type::String && value(cell, ty).is_some()
            }
            Content::Result(ty) if ty.is_compound() => {
                cell.word().starts_with('[') && value(cell, ty).is_some()
            }
            Content::Result(ty) => {
                error_message(cell.word()).is_some()
                    || *ty != Type::String && value(cell, ty).is_some()
            }
        };
        let heading = folded(without_remark(&table.header().names()[column]));
        let is_known =
            PLANNER_WORDS.concat().iter().chain(&OF_TEST_PLANS).any(|word| folded(word) == heading);
        let cells = || table.rows().map(|row| row.cell(column)).filter(|it| !it.word().is_empty());
        !is_known && 2 * cells().filter(|&cell| fits(cell)).count() > cells().count()
    }
}

fn resembles(heading: &str, name: &str) -> bool {
    const LEAST_STEM: usize = 3;
    let (words, own, wanted) = (phrases(heading), folded(without_remark(heading)), folded(name));
    let is_stem = |stem: &str, word: &str| stem.len() >= LEAST_STEM && word.starts_with(stem);
    nearest(without_remark(heading), [name]).is_some()
        || words.contains(&wanted)
        || is_stem(&own, &wanted)
        || is_stem(&wanted, &own)
        || name == "expected" && RESULT_WORDS.iter().any(|word| words.contains(*word))
}
