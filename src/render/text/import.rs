//! The result of `import --all`, for a reader.

use crate::diagnostic::counted;
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{ImportReport, Refused};

pub(super) fn refusals(refused: &[Refused]) -> Table {
    let mut table = Table::new(["Function", "Place", "Because"]);
    for Refused { function, place, reason } in refused {
        table.row(
            [function.as_deref().unwrap_or("(the whole file)"), place, reason].map(Cell::from),
        );
    }
    table
}

impl Report for ImportReport {
    fn describe(&self, document: &mut Document) {
        let refused = self.refused.iter().filter(|it| it.function.is_some()).count();
        let total = counted(self.imported.len() + refused, "function");
        document.heading(format!("Imported {} of {total}", self.imported.len()));
        let deciding = self.imported.iter().filter(|it| it.decisions > 0).count();
        let unread = match self.refused.len() - refused {
            0 => String::new(),
            files => format!(" {} could not be read.", counted(files, "file")),
        };
        document.text(format!("Of those, {deciding} can reach a decision.{unread}"));
        if !self.refused.is_empty() {
            document.heading("Refused");
            document.table(refusals(&self.refused));
        }
    }

    fn sheet(&self) -> Sheet<'_> {
        let mut sheet = Table::new(["function", "place", "file", "decisions", "refused_because"]);
        for it in &self.imported {
            sheet.row(
                [&it.function, &it.place, &it.file]
                    .map(Cell::from)
                    .into_iter()
                    .chain([Cell::number(it.decisions), "".into()]),
            );
        }
        for it in &self.refused {
            sheet.row(
                [it.function.as_deref().unwrap_or_default(), &it.place, "", "", &it.reason]
                    .map(Cell::from),
            );
        }
        Sheet::Table(sheet)
    }
}
