//! Variables, and the ways to their parts.
//!
//! A spec has no structs, so each field becomes a variable of its own, a *leaf*. In an array of
//! structs each leaf is an array.

use std::rc::Rc;

use tree_sitter::Node;

use super::types::{Kind, Scalar, Ty};
use super::value::Value;
use crate::language::model::IntType;

/// The type of positions, and of the numbers that stand for pointers.
pub(super) const NUMBER: IntType = IntType { signed: true, bits: 32 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home<'t> {
    Global {
        is_defined: bool,
    },
    /// What the imported function's parameter holds or points to.
    Argument,
    Local {
        function: &'t str,
    },
}

pub(super) struct Object<'t> {
    /// The same in every version for a global or an argument, and unique for a local.
    pub key: String,
    pub name: String,
    pub ty: Ty,
    pub home: Home<'t>,
    /// Its initialiser, if it lasts as long as the program.
    pub start: Option<Node<'t>>,
    pub node: Node<'t>,
}

impl Object<'_> {
    pub fn is_local(&self) -> bool {
        matches!(self.home, Home::Local { .. })
    }
}

#[derive(Clone)]
pub(super) enum Step {
    Field(String),
    Index {
        value: Value,
        /// Whether it can be evaluated twice: it has no effect and no decision.
        is_plain: bool,
    },
}

impl Step {
    pub fn at(position: usize) -> Self {
        Self::Index { value: Value::whole(position as i128, NUMBER), is_plain: true }
    }

    /// As C writes it.
    pub fn text(&self) -> String {
        match self {
            Self::Field(name) => format!(".{name}"),
            Self::Index { value, .. } => format!("[{}]", value.text),
        }
    }
}

#[derive(Clone)]
pub(super) struct Path<'t> {
    pub object: Rc<Object<'t>>,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub(super) struct Leaf<'t> {
    pub object: Rc<Object<'t>>,
    pub key: String,
    /// The variable's name and those of the fields, joined by `_`.
    pub name: String,
    pub lengths: Vec<usize>,
    pub ty: Ty,
    pub scalar: Scalar,
}

impl<'t> Path<'t> {
    pub fn of(object: &Rc<Object<'t>>) -> Self {
        Self { object: object.clone(), steps: Vec::new() }
    }

    pub fn then(&self, steps: &[Step]) -> Self {
        Self { object: self.object.clone(), steps: [&self.steps, steps].concat() }
    }

    /// As C writes what follows the variable's name.
    pub fn suffix(&self) -> String {
        self.steps.iter().map(Step::text).collect()
    }

    pub fn indices(&self) -> impl Iterator<Item = &Value> {
        self.steps.iter().filter_map(|step| match step {
            Step::Index { value, .. } => Some(value),
            Step::Field(_) => None,
        })
    }

    pub fn subscripts(&self) -> String {
        self.indices().map(|index| format!("[{}]", index.text)).collect()
    }

    pub fn is_plain(&self) -> bool {
        !self.steps.iter().any(|step| matches!(step, Step::Index { is_plain: false, .. }))
    }

    /// The leaf that it leads into, if it leads to a number.
    pub fn leaf(&self) -> Option<Leaf<'t>> {
        let object = self.object.clone();
        let (mut key, mut name) = (object.key.clone(), object.name.clone());
        let (mut ty, mut lengths) = (object.ty.clone(), Vec::new());
        for step in &self.steps {
            ty = match (step, &ty.kind) {
                (Step::Field(field), _) => {
                    key.extend([".", field]);
                    name.extend(["_", field]);
                    ty.field(field)?
                }
                (_, Kind::Array(_, length)) => {
                    lengths.push((*length)?);
                    ty.element()?
                }
                _ => return None,
            };
        }
        let scalar = match ty.kind {
            Kind::Pointer(_) if object.is_local() && lengths.is_empty() => Scalar::Int(NUMBER),
            _ => ty.scalar()?,
        };
        Some(Leaf { object, key, name, lengths, ty, scalar })
    }
}

/// The way to each part that is neither an array nor a struct, in the order of memory.
pub(super) fn parts(ty: &Ty) -> Vec<(Vec<Step>, Ty)> {
    let mut found = Vec::new();
    let mut pending = vec![(Vec::new(), ty.clone())];
    while let Some((steps, ty)) = pending.pop() {
        let members: Vec<_> = (0..).map_while(|at| member(&ty, at)).collect();
        if members.is_empty() || matches!(ty.kind, Kind::Array(_, None)) {
            found.push((steps, ty));
            continue;
        }
        let longer = |(step, ty)| ([&steps[..], &[step]].concat(), ty);
        pending.extend(members.into_iter().rev().map(longer));
    }
    found
}

/// The element or field at a position.
pub(super) fn member(ty: &Ty, position: usize) -> Option<(Step, Ty)> {
    match &ty.kind {
        Kind::Array(_, Some(length)) if position < *length => {
            Some((Step::at(position), ty.element()?))
        }
        Kind::Struct(record) => {
            let (name, field) = record.fields.get(position)?;
            Some((Step::Field(name.clone()), field.inside(ty)))
        }
        _ => None,
    }
}

/// Each leaf of a variable, with the ways to its elements.
pub(super) fn leaves<'t>(object: &Rc<Object<'t>>) -> Vec<(Leaf<'t>, Vec<Path<'t>>)> {
    let mut found = indexmap::IndexMap::<String, (Leaf, Vec<Path>)>::new();
    for (steps, _) in parts(&object.ty) {
        let path = Path { object: object.clone(), steps };
        if let Some(leaf) = path.leaf() {
            found.entry(leaf.key.clone()).or_insert((leaf, Vec::new())).1.push(path);
        }
    }
    found.into_values().collect()
}

impl Leaf<'_> {
    /// The type of the whole leaf, if its elements are of type `scalar`.
    pub fn shaped(&self, scalar: impl ToString) -> String {
        let around = |inner, length| format!("[{inner}; {length}]");
        self.lengths.iter().rev().fold(scalar.to_string(), around)
    }

    /// The value of the whole leaf, from those of its elements.
    pub fn nested(&self, mut elements: Vec<String>) -> String {
        if elements.iter().all(|element| element == self.scalar.zero()) {
            return self.shaped(self.scalar.zero());
        }
        for &length in self.lengths.iter().rev() {
            elements = elements.chunks(length).map(|row| format!("[{}]", row.join(", "))).collect();
        }
        elements.concat()
    }
}
