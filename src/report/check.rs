//! Whether a spec is sound.

use schemars::JsonSchema;
use serde::Serialize;

use super::cells::cell_count;
use super::document::{Cell, CellKind, Document, Report, Table};
use super::{Place, Values};
use crate::diagnostic::counted;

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

impl CheckReport {
    fn version_table(&self) -> Table {
        let mut table =
            Table::new(["Version", "Decisions", "Conditions", "Dead branches", "Cuts", "Faults"]);
        for version in &self.versions {
            let figures = [
                version.decisions,
                version.conditions,
                version.dead_branches,
                version.cutting_conditions,
                version.faults,
            ];
            table.row([Cell::from(&version.version)].into_iter().chain(figures.map(Cell::number)));
        }
        table
    }
}

impl Report for CheckReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!("Check of {}", self.spec));
        let found = match (self.faults.len(), self.warnings.len()) {
            (0, 0) if self.complete => "The spec is sound".to_owned(),
            (faults, warnings) => {
                format!("Found {} and {}", counted(faults, "fault"), counted(warnings, "warning"))
            }
        };
        let versions = counted(self.versions.len(), "version");
        document.text(match &self.cells {
            Some(cells) => format!("{found}. It has {} and {versions}.", cell_count(cells)),
            None => format!("{found}. It has {versions}; `pdt cells` counts its cells."),
        });
        document.table(self.version_table());
        let mut faults = Table::new(["Version", "Line", "Fault", "In", "Caused by"]);
        for found in &self.faults {
            let fault = Cell::new(&found.fault, CellKind::Bad);
            faults.row([
                (&found.version).into(),
                found.place.cell(),
                fault,
                (&found.text).into(),
                found.inputs.to_string().into(),
            ]);
        }
        document.table(faults);
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn csv(&self) -> String {
        let mut sheet = self.version_table();
        sheet.header =
            ["version", "decisions", "conditions", "dead_branches", "cutting_conditions", "faults"]
                .map(String::from)
                .into();
        sheet.to_csv()
    }
}
