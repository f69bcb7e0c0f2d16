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
    /// This result without the outputs and elements that are the same in `other`. Beside a fault, a
    /// run's outputs tell nothing.
    pub(crate) fn beside(&self, other: &Self) -> String {
        let mut differing = Vec::new();
        for (name, value) in self.outputs.iter().filter(|_| other.fault.is_none()) {
            match (&value.0, other.outputs.get(name)) {
                (Scalar::List(these), Some(Datum(Scalar::List(those)))) => {
                    let pairs = these.iter().zip(those).enumerate().filter(|(_, (a, b))| a != b);
                    differing
                        .extend(pairs.map(|(at, (own, _))| (format!("{name}[{at}]"), own.clone())));
                }
                (_, theirs) => differing
                    .extend((theirs != Some(value)).then(|| (name.to_owned(), value.clone()))),
            }
        }
        let own = Self { outputs: Values::new(differing), ..self.clone() };
        if own == Self::default() && other.fault.is_some() {
            "no fault".into()
        } else {
            own.to_string()
        }
    }
}
