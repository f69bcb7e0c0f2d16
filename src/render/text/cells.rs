//! The result of `cells`, for a reader.

use crate::diagnostic::counted;
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::render::shares::percent;
use crate::report::CellsReport;

/// A count in full if it is short, else as `about 2.66e95`.
pub(crate) fn short_count(digits: &str) -> String {
    match digits.get(..15).and_then(|lead| lead.parse::<f64>().ok()) {
        Some(lead) => format!("about {:.2}e{}", lead / 1e14, digits.len() - 1),
        None => digits.to_owned(),
    }
}

/// `80 cells`.
pub(crate) fn cell_count(digits: &str) -> String {
    format!("{} cell{}", short_count(digits), if digits == "1" { "" } else { "s" })
}

impl CellsReport {
    fn frame_table(&self) -> Option<Table> {
        let mut table =
            Table::new(["frame"].into_iter().chain(self.categories.iter().map(|it| &*it.name)));
        for (at, frame) in self.list.as_ref()?.iter().enumerate() {
            let choices = frame.iter().map(|choice| choice.as_deref().unwrap_or("n/a").into());
            table.row([Cell::number(at + 1)].into_iter().chain(choices));
        }
        Some(table)
    }
}

impl Report for CellsReport {
    fn describe(&self, document: &mut Document) {
        document.heading("Cells");
        let categories = counted(self.categories.len(), "category").replace("ys", "ies");
        let mut text = format!(
            "{}{}, from {categories}.",
            if self.complete { "" } else { "At most " },
            cell_count(&self.cells)
        );
        if self.impossible != "0" {
            text +=
                &format!(" Impossible combinations of choices: {}.", short_count(&self.impossible));
        }
        if self.frames != self.cells {
            text += &format!(" The marked choices leave {} frames.", short_count(&self.frames));
        }
        if short_count(&self.cells) != self.cells {
            text += &format!(" The full count is {}.", self.cells);
        }
        document.text(text[..1].to_uppercase() + &text[1..]);
        let mut table = Table::new(["Category", "Choice", "Condition", "Share", "Cells"]);
        for category in &self.categories {
            let mut label = category
                .when
                .as_ref()
                .map_or(category.name.clone(), |when| format!("{} when {when}", category.name));
            for choice in &category.choices {
                let figures = [percent(choice.share), short_count(&choice.cells)].map(Cell::number);
                table.row(
                    [
                        std::mem::take(&mut label),
                        choice.name.clone(),
                        [&[&*choice.condition], &choice.marks[..]].concat().join(" "),
                    ]
                    .map(Cell::from)
                    .into_iter()
                    .chain(figures),
                );
            }
        }
        document.table(table);
        if let Some(frames) = self.frame_table() {
            document.heading("Frames");
            document.table(frames);
        }
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn sheet(&self) -> Sheet<'_> {
        if let Some(frames) = self.frame_table() {
            return Sheet::Table(frames);
        }
        let mut sheet = Table::new(["category", "choice", "condition", "share", "cells"]);
        for (category, choice) in self
            .categories
            .iter()
            .flat_map(|category| category.choices.iter().map(move |choice| (category, choice)))
        {
            let names = [&category.name, &choice.name, &choice.condition].map(Cell::from);
            sheet.row(
                names.into_iter().chain([Cell::number(choice.share), Cell::number(&choice.cells)]),
            );
        }
        Sheet::Table(sheet)
    }
}
