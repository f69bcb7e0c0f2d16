//! Inputs and results, as every report holds them.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Serialize;

use crate::language::model::{Column, End, Outcome, Spec, Type, Value};

/// Up to this many inputs fit side by side in a table.
pub(crate) const FEW_INPUTS: usize = 6;

/// A value: a JSON number, Boolean or string, or an array of those. A real with no exact decimal is
/// a string such as `1/3`, and so is a date. An optional with no value is null.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Datum(
    #[schemars(with = "serde_json::Value", extend("type" = ["number", "boolean", "string", "array", "null"]))]
    pub(crate) Scalar,
);

/// Less than half the size of a JSON value, and a suite may hold millions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Scalar {
    Bool(bool),
    Number(serde_json::Number),
    Text(Box<str>),
    List(Box<[Datum]>),
    None,
}

impl Datum {
    pub(crate) fn new(value: &Value, ty: &Type) -> Self {
        match value {
            Value::Bool(truth) => return Self(Scalar::Bool(*truth)),
            Value::Array(_) => {
                let mut items = value.items(ty).iter().map(|it| Self::new(it, ty.element()));
                return match ty.if_optional() {
                    Some(_) => items.next().unwrap_or(Self(Scalar::None)),
                    None => Self(Scalar::List(items.collect())),
                };
            }
            _ => {}
        }
        let text = value.text(ty);
        let number = text.parse().ok().filter(|_| !matches!(ty, Type::String | Type::Enum(_)));
        Self(number.map_or_else(|| Scalar::Text(text.into()), Scalar::Number))
    }

    pub(crate) fn of_text(text: &str) -> Self {
        Self(Scalar::Text(text.into()))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Scalar::Bool(truth) => write!(f, "{truth}"),
            Scalar::Number(number) => write!(f, "{number}"),
            Scalar::Text(text) => f.write_str(text),
            Scalar::None => f.write_str("none"),
            Scalar::List(all) => {
                write!(f, "[{}]", all.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Values by name, in the spec's order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Values(
    #[schemars(with = "IndexMap<String, Datum>")] Arc<IndexMap<Arc<str>, Datum, FxBuildHasher>>,
);

impl Values {
    /// Inputs without a value are left out.
    pub(crate) fn of_inputs<'v>(
        spec: &Spec,
        values: impl IntoIterator<Item = impl Into<Option<&'v Value>>>,
    ) -> Self {
        let values: Vec<Option<&Value>> = values.into_iter().map(Into::into).collect();
        Self::of_columns(&spec.input_columns, |at| *values.get(at)?)
    }

    /// As [`Self::of_inputs`] for the `relevant` inputs that are not at their defaults. `None` if
    /// that shortens little.
    pub(crate) fn of_relevant(spec: &Spec, values: &[Value], relevant: &[bool]) -> Option<Self> {
        let is_shown =
            |at: usize| relevant[at] && spec.inputs[at].default.as_ref() != Some(&values[at]);
        let mut kept: Vec<_> =
            (0..values.len()).map(|at| is_shown(at).then(|| &values[at])).collect();
        for column in spec.input_columns.iter().filter(|it| it.ty.is_padded()) {
            if column.leaves.clone().any(is_shown) {
                column.leaves.clone().for_each(|at| kept[at] = Some(&values[at]));
            }
        }
        (values.len() > FEW_INPUTS && relevant.contains(&false))
            .then(|| Self::of_inputs(spec, kept))
    }

    /// Of an array that lacks some values, each element that has one stands by itself.
    pub(crate) fn of_columns<'v>(
        columns: &[Column],
        leaf: impl Fn(usize) -> Option<&'v Value>,
    ) -> Self {
        let mut named = IndexMap::with_capacity_and_hasher(columns.len(), FxBuildHasher);
        for column in columns {
            match column.gather(&leaf) {
                Some(value) => {
                    _ = named.insert(column.name.clone(), Datum::new(&value, &column.ty))
                }
                None if column.is_array()
                    && !leaf(column.leaves.start).is_some_and(Value::is_absent) =>
                {
                    let elements = column.spread(|at| format!("{}[{at}]", column.name));
                    named.extend(elements.filter_map(|it| {
                        Some((it.name, Datum::new(leaf(it.leaves.start)?, &it.ty)))
                    }));
                }
                None => {}
            }
        }
        Self(named.into())
    }

    pub(crate) fn new(values: impl IntoIterator<Item = (impl Into<Arc<str>>, Datum)>) -> Self {
        Self(
            values
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect::<IndexMap<_, _, _>>()
                .into(),
        )
    }

    /// The value with this name.
    pub fn get(&self, name: &str) -> Option<&Datum> {
        self.0.get(name)
    }

    /// Each name and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Datum)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> =
            self.iter().map(|(name, value)| format!("{name}={}", value.legible())).collect();
        f.write_str(&shown.join(", "))
    }
}

/// How a run ends. With no value, error or fault, it returns nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunResult {
    /// The value returned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Datum>,
    /// The message of the `error` raised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The fault that ended the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// The outputs' final values.
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub outputs: Values,
}

impl RunResult {
    pub(crate) fn new(spec: &Spec, version: usize, outcome: &Outcome) -> Self {
        Self::of_type(spec, spec.versions[version].returns.as_ref(), outcome)
    }

    pub(crate) fn of_type(spec: &Spec, returns: Option<&Type>, outcome: &Outcome) -> Self {
        let outputs = Values::of_columns(&spec.output_columns, |at| outcome.outputs.get(at));
        let result = Self { outputs, ..Self::default() };
        match (&outcome.end, returns) {
            (End::Value(value), Some(ty)) => Self { value: Some(Datum::new(value, ty)), ..result },
            (End::Error(message), _) => Self { error: Some(message.to_string()), ..result },
            (End::Fault(fault, _), _) => Self { fault: Some(fault.to_string()), ..result },
            _ => result,
        }
    }
}

impl fmt::Display for RunResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.error.iter().map(|message| format!("error: {message}"));
        let parts = self
            .value
            .iter()
            .map(Datum::legible)
            .chain(error)
            .chain(self.fault.iter().map(|fault| format!("fault: {fault}")));
        let parts: Vec<String> =
            parts.chain((!self.outputs.is_empty()).then(|| self.outputs.to_string())).collect();
        f.write_str(&if parts.is_empty() { "nothing".into() } else { parts.join(", ") })
    }
}
