//! A spec whose names and types have been checked.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Earlier, ExprId, FunctionId, Number, Program, Release, Tag, Type, Value};
use crate::calendar;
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
    pub groups: Vec<Group>,
    pub tags: Vec<Tag>,
    /// A spec that declares none has one with no code, so that its tests can be run.
    pub versions: Vec<Version>,
    /// The releases before it, if it was joined with any. The first version is then the latest's.
    pub earlier: Option<Arc<Earlier>>,
    /// The checker's warnings.
    pub warnings: Vec<Diagnostic>,
}

/// What one cell of a suite holds: an input or an output, or a whole array of them.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: Arc<str>,
    /// A scalar, or an array, a list or an optional of scalars.
    pub ty: Type,
    /// Its name in the release before.
    pub was: Option<Arc<str>>,
    /// Whether only an earlier release has it.
    pub is_removed: bool,
    /// Positions among the spec's inputs, or among its outputs.
    pub leaves: std::ops::Range<usize>,
}

impl Column {
    pub fn new(name: &str, ty: Type, first: usize) -> Self {
        let leaves = first..first + ty.size();
        Self { name: name.into(), ty, was: None, is_removed: false, leaves }
    }

    pub fn scalar(&self) -> &Type {
        self.ty.element()
    }

    pub fn is_array(&self) -> bool {
        matches!(self.ty, Type::Array(..))
    }

    /// Its value, given that of each input or output. `None` if one is missing.
    pub fn gather<'v>(&self, leaf: impl Fn(usize) -> Option<&'v Value>) -> Option<Value> {
        let (first, rest) = (leaf(self.leaves.start)?, self.leaves.start + 1..self.leaves.end);
        match self.ty {
            _ if first.is_absent() => None,
            Type::Array(..) => self
                .leaves
                .clone()
                .map(|at| leaf(at).cloned())
                .collect::<Option<_>>()
                .map(Value::Array),
            Type::Record(_) => {
                let count = first.index().unwrap_or(first.is_true().into());
                self.ty
                    .holding(rest.take(count).map(|at| leaf(at).cloned()).collect::<Option<_>>()?)
            }
            _ => Some(first.clone()),
        }
    }

    /// A column for each element, with the name that `name` gives for its position.
    pub fn spread(&self, name: impl Fn(usize) -> String) -> impl Iterator<Item = Self> {
        let leaves = self.leaves.clone().enumerate();
        leaves.map(move |(at, leaf)| Self::new(&name(at), self.scalar().clone(), leaf))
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
#[derive(Clone, Debug, Default, PartialEq)]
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

    /// The value of the input's type that is this number, or for a float nearest to it.
    pub fn value_at(&self, size: Number) -> Value {
        if let Type::Float(float) = self.ty { float.nearest(&size) } else { Value::Number(size) }
    }

    /// Zero, or else a value at an end of the range.
    pub fn plain_value(&self) -> Option<Value> {
        let Range { low, high, .. } = &self.range;
        let ends = [low.clone(), high.clone(), high.as_ref().map(|high| high - Number::ONE)];
        let ends = ends.into_iter().flatten().map(|size| self.value_at(size));
        [self.ty.zero()].into_iter().chain(ends).find(|value| self.admits(value))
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
            Type::Date => value.small_whole().is_some_and(|days| calendar::DAYS.contains(&days)),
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
    /// The program should reject it, so it hides whatever else a test holds.
    pub is_invalid: bool,
    /// It needs one test, and is not combined.
    pub is_once: bool,
}

impl Choice {
    pub fn is_marked(&self) -> bool {
        self.is_invalid || self.is_once
    }
}

/// Categories to combine at a strength of their own.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub name: String,
    /// At most the number of categories.
    pub strength: usize,
    /// In rising order.
    pub categories: Vec<usize>,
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
    /// False for the version that stands in where a spec has none.
    pub is_declared: bool,
    /// For the version of an earlier release.
    pub release: Option<Arc<Release>>,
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
            Diagnostic::error(format!("{file} has no version and no category"))
                .help("describe the program's decisions in `version v1 { … }`, or add a `category`")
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
            None if self.earlier.is_some() => 0,
            None => new.checked_sub(1).ok_or_else(|| {
                let count = if self.versions[0].is_declared { "one" } else { "no" };
                Diagnostic::error(format!(
                    "{} has {count} version, and this needs two",
                    self.file()
                ))
                .help("add the other, or name the earlier release's spec with `--old`")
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
        let is_named = |input: &&Column| {
            input.name.split(['[', '.']).next().is_some_and(|it| words.contains(it))
        };
        let values = show_columns(self.input_columns.iter().filter(is_named), inputs);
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
        show_columns(self.input_columns.iter(), values)
    }
}

fn show_columns<'a>(columns: impl Iterator<Item = &'a Column>, values: &[Value]) -> String {
    let shown = columns.filter_map(|it| {
        Some(format!("{} = {}", it.name, it.gather(|leaf| values.get(leaf))?.literal(&it.ty)))
    });
    shown.collect::<Vec<_>>().join(", ")
}
