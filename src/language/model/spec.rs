//! A spec whose names and types have been checked.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{ExprId, FunctionId, Number, Program, Type, Value};
use crate::diagnostic::{Diagnostic, Result, Sources, Span, nearest};

/// What it takes to show that a condition affects its decision independently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Flavour {
    /// Every other condition is equal in the two tests, skipped or not.
    #[default]
    UniqueCause,
    /// Every other condition is equal wherever both tests evaluate it, as clang measures it.
    ShortCircuit,
    /// The condition is masked in neither test, as gcc measures it.
    Masking,
}

impl fmt::Display for Flavour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UniqueCause => "unique-cause",
            Self::ShortCircuit => "short-circuit",
            Self::Masking => "masking",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spec {
    /// File 0 is the one that was opened.
    pub sources: Sources,
    pub title: Option<String>,
    pub flavour: Option<Flavour>,
    /// All are scalars: an array or a record gives one for each of its parts, such as `buffer[0]`.
    pub inputs: Vec<Input>,
    pub outputs: Vec<Type>,
    pub input_columns: Vec<Column>,
    pub output_columns: Vec<Column>,
    /// What the spec takes for granted of the program, and cannot check.
    pub presumptions: Vec<String>,
    /// The code of the assumptions and categories. Its only globals are the inputs.
    pub domain: Program,
    pub assumptions: Vec<Predicate>,
    pub categories: Vec<Category>,
    pub versions: Vec<Version>,
    /// The checker's warnings.
    pub warnings: Vec<Diagnostic>,
}

/// What one cell of a suite holds: an input or an output, or a whole array of them.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: Arc<str>,
    /// A scalar, or an array of scalars.
    pub ty: Type,
    /// Positions among the spec's inputs, or among its outputs.
    pub leaves: std::ops::Range<usize>,
}

impl Column {
    pub fn scalar(&self) -> &Type {
        self.ty.part(0).unwrap_or(&self.ty)
    }

    /// Its value, given that of each input or output. `None` if one is missing.
    pub fn gather<'v>(&self, leaf: impl Fn(usize) -> Option<&'v Value>) -> Option<Value> {
        match self.ty.is_compound() {
            true => self
                .leaves
                .clone()
                .map(|at| leaf(at).cloned())
                .collect::<Option<_>>()
                .map(Value::Array),
            false => leaf(self.leaves.start).cloned(),
        }
    }

    /// A column for each element, with the name that `name` gives for its position.
    pub fn spread(&self, name: impl Fn(usize) -> String) -> impl Iterator<Item = Self> {
        self.leaves.clone().enumerate().map(move |(at, leaf)| Self {
            name: name(at).into(),
            ty: self.scalar().clone(),
            leaves: leaf..leaf + 1,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub name: Arc<str>,
    pub span: Span,
    pub ty: Type,
    pub range: Range,
    /// Of the input's type, and within its range.
    pub default: Option<Value>,
    /// The value that generated tests stay near. Of the input's type, and within its range.
    pub typical: Option<Value>,
}

/// The bounds declared with `in`. A float input's bounds are exactly representable in its type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Range {
    pub low: Option<Number>,
    pub high: Option<Number>,
    pub high_excluded: bool,
    /// The strings that the input may be, if the spec lists them.
    pub words: Vec<Arc<str>>,
}

impl Input {
    /// Why the value is invalid for this input, or `None` if it is valid.
    pub fn violation(&self, value: &Value) -> Option<String> {
        let unranged = || Self { range: Range::default(), ..self.clone() };
        let fault = (!self.admits(value)).then(|| match unranged().admits(value) {
            true => "is out of range".to_owned(),
            false => format!("is no value of type {}", self.ty),
        })?;
        Some(format!("{} = {} {fault}", self.name, value.literal(&self.ty)))
    }

    /// Whether the value has the input's type and is within its range.
    pub fn admits(&self, value: &Value) -> bool {
        let converted;
        let size = match (value, &self.ty) {
            (Value::Bool(_) | Value::String(_), _) => return true,
            (Value::Number(number), _) => number,
            _ => {
                let Some(finite) = value.exact() else { return false };
                converted = finite;
                &converted
            }
        };
        let of_type = match &self.ty {
            Type::Int => size.is_int(),
            Type::Sized(int) => size.is_int() && int.holds(size.numerator()),
            Type::Enum(declared) => value.index().is_some_and(|at| at < declared.members.len()),
            Type::Real | Type::Float(_) => true,
            ty => size.is_int() || ty.step().is_none_or(|step| (size / step).is_int()),
        };
        let Range { low, high, high_excluded, .. } = &self.range;
        of_type
            && low.as_ref().is_none_or(|low| low <= size)
            && high
                .as_ref()
                .is_none_or(|high| if *high_excluded { size < high } else { size <= high })
    }
}

/// A Boolean expression of [`Spec::domain`]. It does not hold where it faults or raises an error.
#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub expr: ExprId,
    pub span: Span,
    /// The source on one line.
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Category {
    pub name: String,
    pub span: Span,
    pub when: Option<Predicate>,
    /// Never empty.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub name: String,
    pub span: Span,
    /// `None` for `otherwise`, which comes last.
    pub test: Option<Predicate>,
    /// Positive.
    pub weight: Number,
}

#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub name: String,
    pub span: Span,
    /// The whole declaration.
    pub extent: Span,
    pub program: Program,
    pub body: FunctionId,
    /// The type of every value that the body returns. It may also return nothing.
    pub returns: Option<Type>,
    pub harness: Vec<HarnessEntry>,
}

/// One line of a `harness`, which says how a test calls the code behind a version.
#[derive(Clone, Debug)]
pub(crate) struct HarnessEntry {
    pub key: String,
    pub text: String,
    pub span: Span,
}

impl Spec {
    /// The name of the file that was opened.
    pub fn file(&self) -> &str {
        self.sources.files().next().map_or("", |(name, _)| name)
    }

    /// The position of the version called `name`, or of the last one.
    pub fn find_version(&self, name: Option<&str>) -> Result<usize> {
        let file = self.file();
        let last = self.versions.len().checked_sub(1).ok_or_else(|| {
            Diagnostic::error(format!("{file} has no version"))
                .help("describe the program's decisions in `version v1 { … }`")
        })?;
        let Some(name) = name else { return Ok(last) };
        let names: Vec<&str> = self.versions.iter().map(|version| version.name.as_str()).collect();
        names.iter().position(|&known| known == name).ok_or_else(|| {
            let help = match nearest(name, names.iter().copied()) {
                Some(close) => format!("did you mean `{close}`? It has {}", names.join(", ")),
                None => format!("it has {}", names.join(", ")),
            };
            Diagnostic::error(format!("{file} has no version `{name}`")).help(help).into()
        })
    }

    /// The positions of the two versions named, or of the last two.
    pub fn find_pair(&self, names: Option<(&str, &str)>) -> Result<(usize, usize)> {
        let new = self.find_version(names.map(|(_, new)| new))?;
        let old = match names {
            Some((old, _)) => self.find_version(Some(old))?,
            None => new.checked_sub(1).ok_or_else(|| {
                Diagnostic::error(format!("{} has one version, and this needs two", self.file()))
                    .help("add the other version; `generate` and `coverage` work on one")
            })?,
        };
        Ok((old, new))
    }

    pub fn holds(&self, predicate: &Predicate, inputs: &[Value]) -> bool {
        self.domain.value_of(predicate.expr, inputs).is_ok_and(|value| value.is_true())
    }

    /// Why the inputs are outside the domain, if they are.
    pub fn violation(&self, inputs: &[Value]) -> Option<String> {
        if let Some(violation) =
            self.inputs.iter().zip(inputs).find_map(|(input, value)| input.violation(value))
        {
            return Some(violation);
        }
        let broken = self.assumptions.iter().find(|assumption| !self.holds(assumption, inputs))?;
        let words: FxHashSet<&str> =
            broken.text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_named = |input: &Input| {
            input.name.split(['[', '.']).next().is_some_and(|it| words.contains(it))
        };
        let named = self.inputs.iter().zip(inputs).filter(|(input, _)| is_named(input));
        let values = show_pairs(named);
        let culprit = if values.is_empty() { "it" } else { &values };
        Some(format!("{culprit} breaks `assume {}`", broken.text))
    }

    /// The choice that the inputs take in a category, if it applies.
    pub fn choice_of(&self, category: usize, inputs: &[Value]) -> Option<usize> {
        let category = &self.categories[category];
        let met =
            |test: &Option<Predicate>| test.as_ref().is_none_or(|test| self.holds(test, inputs));
        category.choices.iter().position(|choice| met(&choice.test)).filter(|_| met(&category.when))
    }

    /// `x = 1, plan = gold`.
    pub fn show_inputs(&self, values: &[Value]) -> String {
        show_pairs(self.inputs.iter().zip(values))
    }
}

fn show_pairs<'a>(pairs: impl Iterator<Item = (&'a Input, &'a Value)>) -> String {
    let shown =
        pairs.map(|(input, value)| format!("{} = {}", input.name, value.literal(&input.ty)));
    shown.collect::<Vec<_>>().join(", ")
}
