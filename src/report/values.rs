//! Inputs and results, as every report holds them.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Serialize;

use crate::language::model::{End, Outcome, Spec, Type, Value};

/// A value: a JSON number, Boolean or string. A real with no exact decimal is a string such as
/// `1/3`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Datum(
    #[schemars(with = "serde_json::Value", extend("type" = ["number", "boolean", "string"]))]
    pub(crate) Scalar,
);

/// Less than half the size of a JSON value, and a suite may hold millions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Scalar {
    Bool(bool),
    Number(serde_json::Number),
    Text(Box<str>),
}

impl Datum {
    pub(crate) fn new(value: &Value, ty: &Type) -> Self {
        if let Value::Bool(truth) = value {
            return Self(Scalar::Bool(*truth));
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
        let mut named = IndexMap::with_capacity_and_hasher(spec.inputs.len(), FxBuildHasher);
        named.extend(spec.inputs.iter().zip(values).filter_map(|(input, value)| {
            Some((input.name.clone(), Datum::new(value.into()?, &input.ty)))
        }));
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
        let outputs = spec.outputs.iter().zip(&outcome.outputs);
        let outputs = Values::new(
            outputs.map(|(output, value)| (&*output.name, Datum::new(value, &output.ty))),
        );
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
