//! What reports say of their criterion, and of places in a spec.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::coverage::{Criterion, Metric};
use crate::diagnostic::{Sources, Span};

/// The criterion that a report is about.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct CriterionUsed {
    /// `branch`, `cdc` or `mcdc`.
    pub criterion: String,
    /// For MC/DC: `unique-cause`, `short-circuit` or `masking`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mcdc: Option<String>,
    #[serde(skip)]
    pub(crate) level: Criterion,
}

impl CriterionUsed {
    pub(crate) fn new(metric: Metric) -> Self {
        let mcdc = metric.mcdc().map(|flavour| flavour.to_string());
        Self { criterion: metric.criterion.to_string(), mcdc, level: metric.criterion }
    }
}

/// A place in a spec.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Place {
    /// The spec's file, or one that it includes.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The line of the source that the spec was imported from, such as `brake.c:12`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<String>,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Place {
    pub(crate) fn new(sources: &Sources, span: Span) -> Self {
        let location = sources.locate(span);
        Self { file: location.file, line: location.line, origin: location.origin, span }
    }
}
