//! Values and results in table cells.

use crate::render::document::{Cell, CellKind};
use crate::report::{Datum, RunResult, Scalar, Values};

impl Datum {
    pub(crate) fn cell(&self) -> Cell {
        let is_number = matches!(self.0, Scalar::Number(_));
        Cell::new(self, if is_number { CellKind::Number } else { CellKind::Text })
    }

    /// Like `Display`, but quotes a string that would be ambiguous in a list.
    pub(crate) fn legible(&self) -> String {
        match &self.0 {
            Scalar::Text(text)
                if text.is_empty() || text.trim() != &**text || text.contains([',', '\n']) =>
            {
                format!("{text:?}")
            }
            _ => self.to_string(),
        }
    }
}

impl RunResult {
    /// This result without the outputs that are the same in `other`.
    pub(crate) fn beside(&self, other: &Self) -> Self {
        let differing =
            self.outputs.iter().filter(|&(name, value)| other.outputs.get(name) != Some(value));
        Self {
            outputs: Values::new(differing.map(|(name, value)| (name, value.clone()))),
            ..self.clone()
        }
    }
}
