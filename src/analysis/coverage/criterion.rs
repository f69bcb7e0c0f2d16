//! What a suite is to cover.

use std::fmt;

use crate::language::model::{Flavour, Spec};

/// How closely a program's decisions are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Criterion {
    /// Each decision true and false.
    Branch,
    /// Condition/decision coverage: also each condition true and false.
    Cdc,
    /// Modified condition/decision coverage: also each condition shown to affect its decision.
    Mcdc,
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Branch => "branch",
            Self::Cdc => "cdc",
            Self::Mcdc => "mcdc",
        })
    }
}

/// A criterion, with the flavour that counts if it is MC/DC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Metric {
    pub criterion: Criterion,
    pub flavour: Flavour,
}

impl Metric {
    /// The caller's choice, or else the spec's. A flavour in either makes MC/DC the default.
    pub fn choose(spec: &Spec, criterion: Option<Criterion>, flavour: Option<Flavour>) -> Self {
        let flavour = flavour.or(spec.flavour);
        let implied = if flavour.is_some() { Criterion::Mcdc } else { Criterion::Cdc };
        Self { criterion: criterion.unwrap_or(implied), flavour: flavour.unwrap_or_default() }
    }

    pub fn mcdc(self) -> Option<Flavour> {
        (self.criterion == Criterion::Mcdc).then_some(self.flavour)
    }

    /// Whether goals depend on the values of skipped conditions.
    pub fn needs_skipped(self) -> bool {
        self.mcdc() == Some(Flavour::UniqueCause)
    }
}
