//! Sorts declarations into their namespaces, and reports names that are declared twice.

use std::sync::Arc;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::findings::Findings;
use super::types::built_in_type;
use crate::diagnostic::Span;
use crate::language::model::{Enum, Flavour};
use crate::language::syntax::{
    Category, Constant, Declaration, Expr, Function, Global, Group, Harness, Name, Record, Version,
};

/// A symbol table in declaration order. Each entry keeps the span of its name.
#[derive(Clone)]
pub(super) struct Table<'a, T>(IndexMap<&'a str, (Span, T)>);

impl<T> Default for Table<'_, T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<'a, T> Table<'a, T> {
    /// Returns false, and reports an error, if the name is already declared.
    pub fn declare(&mut self, name: &'a Name, thing: T, findings: &mut Findings) -> bool {
        match self.0.entry(&name.text) {
            Entry::Occupied(first) => {
                findings.duplicate(&name.text, name.span, first.get().0);
                false
            }
            Entry::Vacant(place) => {
                place.insert((name.span, thing));
                true
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name).map(|(_, thing)| thing)
    }

    pub fn span(&self, name: &str) -> Option<Span> {
        self.0.get(name).map(|(span, _)| *span)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &'a str> {
        self.0.keys().copied()
    }

    pub fn things(&self) -> impl Iterator<Item = &T> {
        self.0.values().map(|(_, thing)| thing)
    }

    /// Adds the entries of `other`, overriding those with the same names.
    pub fn replace_with(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

/// What a name in an expression can refer to, other than a local or an enum's value.
#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Input(usize),
    Output(usize),
    Var(&'a Name, &'a Global),
    Constant(&'a Constant),
}

impl Item<'_> {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Input(_) => "an input",
            Self::Output(_) => "an output",
            Self::Var(..) => "a `var`",
            Self::Constant(_) => "a constant",
        }
    }
}

/// The top-level declarations, or a version's own, which shadow them.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub items: Table<'a, Item<'a>>,
    pub functions: Table<'a, &'a Function>,
}

impl<'a> Scope<'a> {
    /// Adds a constant, a `var` or a function, and ignores other declarations.
    pub fn declare(&mut self, declaration: &'a Declaration, findings: &mut Findings) {
        match declaration {
            Declaration::Constant(constant) => {
                self.items.declare(&constant.name, Item::Constant(constant), findings);
            }
            Declaration::Var(global) => {
                for name in &global.names {
                    self.items.declare(name, Item::Var(name, global), findings);
                }
            }
            Declaration::Function(function) => {
                self.functions.declare(&function.name, function, findings);
            }
            _ => {}
        }
    }

    pub fn vars(&self) -> impl Iterator<Item = (&'a Name, &'a Global)> {
        self.items.things().filter_map(|item| match *item {
            Item::Var(name, global) => Some((name, global)),
            _ => None,
        })
    }
}

#[derive(Default)]
pub(super) struct Declared<'a> {
    pub title: Option<&'a Name>,
    pub flavour: Option<Flavour>,
    pub shared: Scope<'a>,
    pub inputs: Vec<(&'a Name, &'a Global)>,
    pub outputs: Vec<(&'a Name, &'a Global)>,
    pub vars: Vec<(&'a Name, &'a Global)>,
    pub enums: Table<'a, Arc<Enum>>,
    /// Maps a value's name to the enums that have it, and each of those to the value's index.
    pub enum_values: IndexMap<&'a str, IndexMap<&'a str, usize>>,
    pub records: Table<'a, &'a Record>,
    pub assumptions: Vec<&'a Expr>,
    pub presumptions: Vec<&'a Name>,
    pub harnesses: Table<'a, &'a Harness>,
    pub categories: Table<'a, &'a Category>,
    pub groups: Table<'a, &'a Group>,
    pub versions: Table<'a, &'a Version>,
}

impl<'a> Declared<'a> {
    pub fn gather(declarations: &'a [Declaration], findings: &mut Findings) -> Self {
        let mut declared = Self::default();
        let mut flavour = None;
        for declaration in declarations {
            match declaration {
                Declaration::Title(name) => settle(&mut declared.title, name, "spec", findings),
                Declaration::Flavour(name) => settle(&mut flavour, name, "mcdc", findings),
                Declaration::Enum(name, values) => declared.enumeration(name, values, findings),
                Declaration::Input(global) => {
                    for name in &global.names {
                        let item = Item::Input(declared.inputs.len());
                        if declared.shared.items.declare(name, item, findings) {
                            declared.inputs.push((name, global));
                        }
                    }
                }
                Declaration::Output(global) => {
                    for name in &global.names {
                        let item = Item::Output(declared.outputs.len());
                        if declared.shared.items.declare(name, item, findings) {
                            declared.outputs.push((name, global));
                        }
                    }
                }
                Declaration::Assume(test) => declared.assumptions.push(test),
                Declaration::Category(category) => {
                    declared.categories.declare(&category.name, category, findings);
                }
                Declaration::Version(version) => {
                    declared.versions.declare(&version.name, version, findings);
                }
                Declaration::Record(record) => {
                    _ = declared.records.declare(&record.name, record, findings)
                }
                Declaration::Group(group) => {
                    _ = declared.groups.declare(&group.name, group, findings)
                }
                Declaration::Presume(text) => declared.presumptions.push(text),
                Declaration::Harness(harness) => {
                    _ = declared.harnesses.declare(&harness.version, harness, findings)
                }
                _ => declared.shared.declare(declaration, findings),
            }
        }
        for Record { name, .. } in declared.records.things() {
            if built_in_type(&name.text).is_some() || declared.enums.get(&name.text).is_some() {
                findings.error(
                    name.span,
                    format!("`{}` is already a type", name.text),
                    "give the record another name",
                );
            }
        }
        declared.vars = declared.shared.vars().collect();
        declared.flavour = flavour.and_then(|name| flavour_named(name, findings));
        declared
    }

    fn enumeration(&mut self, name: &'a Name, values: &'a [Name], findings: &mut Findings) {
        if built_in_type(&name.text).is_some() {
            let message = format!("`{}` is a built-in type", name.text);
            return findings.error(name.span, message, "give the enum another name");
        }
        if values.is_empty() {
            let help = format!("list them: `enum {} {{ low, high }}`", name.text);
            findings.error(name.span, format!("`{}` has no values", name.text), help);
        }
        let mut distinct = Table::default();
        for value in values {
            distinct.declare(value, (), findings);
        }
        let members = distinct.names().map(str::to_owned).collect();
        if self.enums.declare(name, Arc::new(Enum { name: name.text.clone(), members }), findings) {
            for (number, value) in distinct.names().enumerate() {
                self.enum_values.entry(value).or_default().insert(&name.text, number);
            }
        }
    }
}

/// Records a `spec` or `mcdc` line. The file that was opened first wins, and a second such line in
/// that file is an error.
fn settle<'a>(kept: &mut Option<&'a Name>, name: &'a Name, keyword: &str, findings: &mut Findings) {
    match kept {
        Some(first) if first.span.file == name.span.file => {
            findings.duplicate(keyword, name.span, first.span);
        }
        Some(first) if first.span.file < name.span.file => {}
        _ => *kept = Some(name),
    }
}

fn flavour_named(name: &Name, findings: &mut Findings) -> Option<Flavour> {
    match name.text.replace('-', "_").as_str() {
        "unique_cause" => Some(Flavour::UniqueCause),
        "short_circuit" => Some(Flavour::ShortCircuit),
        "masking" => Some(Flavour::Masking),
        other => findings.fail(
            name.span,
            format!("unknown flavour of MC/DC `{other}`"),
            "write `unique_cause`, `short_circuit` or `masking`",
        ),
    }
}
