//! Whether a spec is sound.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Place, Values};

/// What is wrong with a spec that has no errors.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CheckReport {
    /// The spec's title, or else its file.
    pub(crate) spec: String,
    /// How many cells it has, in decimal digits. Absent where counting them would take long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cells: Option<String>,
    /// Its versions.
    pub(crate) versions: Vec<VersionCheck>,
    /// Every fault that some input causes.
    pub faults: Vec<FaultFound>,
    /// Every condition that cuts a cell.
    pub(crate) cuts: Vec<CutFound>,
    /// Every warning, in one line each: empty choices, dead branches, cut cells and doubtful code.
    pub warnings: Vec<String>,
    /// False if the solver gave up on something, so that there may be more.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// One version, in figures.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct VersionCheck {
    /// Its name.
    pub version: String,
    /// How many decisions it has.
    pub decisions: usize,
    /// How many conditions those have.
    pub conditions: usize,
    /// How many outcomes of decisions no run can have.
    pub dead_branches: usize,
    /// How many conditions cut a cell.
    pub cutting_conditions: usize,
    /// How many faults can happen.
    pub faults: usize,
}

/// A fault, with an input that causes it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FaultFound {
    /// The version that has it.
    pub version: String,
    /// What goes wrong.
    pub fault: String,
    /// Where.
    #[serde(flatten)]
    pub place: Place,
    /// The code that faults.
    pub(crate) text: String,
    /// An input that causes it.
    pub inputs: Values,
}

/// A condition that is true and false within one cell.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct CutFound {
    /// The version that has it.
    pub version: String,
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
    /// Its text.
    pub condition: String,
    /// An input that makes it true.
    pub true_for: Values,
    /// An input of the same cell that makes it false.
    pub false_for: Values,
}
