//! The result of `check`, for a reader.

use super::cells::cell_count;
use crate::diagnostic::counted;
use crate::render::document::{Cell, CellKind, Document, Report, Sheet, Table};
use crate::report::CheckReport;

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

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = self.version_table();
        sheet.header =
            ["version", "decisions", "conditions", "dead_branches", "cutting_conditions", "faults"]
                .map(String::from)
                .into();
        Sheet::Table(sheet)
    }
}
