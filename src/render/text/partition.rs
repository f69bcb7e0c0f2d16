//! The result of `partition`, for a reader.

use super::cells::short_count;
use super::input_columns::UsualInputs;
use crate::diagnostic::counted;
use crate::render::document::{Cell, Document, Report, Sheet, Table};
use crate::report::{PartitionReport, Subdomain};

/// Drops the columns about cells unless some subdomain depends on a choice.
fn shown_columns<T>([id, cells, made_of, condition, example]: [T; 5], has_cells: bool) -> Vec<T> {
    if has_cells {
        vec![id, cells, made_of, condition, example]
    } else {
        vec![id, condition, example]
    }
}

impl Report for PartitionReport {
    fn describe(&self, document: &mut Document) {
        for partition in &self.partitions {
            let subdomains = counted(
                partition.subdomains.len(),
                &format!("{} subdomain", partition.metric.partition()),
            );
            document.heading(format!("{}: {subdomains}", partition.version));
            document.text(format!(
                "From {} with {}.{}",
                counted(partition.decisions, "decision"),
                counted(partition.conditions, "condition"),
                match partition.overlapping {
                    Some(true) => " They overlap, so one test can reach several.",
                    Some(false) => "",
                    None => " They may overlap.",
                }
            ));
            let all = || partition.subdomains.iter().chain(&partition.fault);
            let usual = UsualInputs::of(all().map(|subdomain| &subdomain.example));
            usual.introduce(document);
            let has_cells = all().any(|subdomain| subdomain.patterns != ["any"]);
            let is_disjoint = partition.overlapping == Some(false);
            let condition = if is_disjoint { "Path condition" } else { "Situation" };
            let header = ["Id", "Cells", "Made of", condition, "Example"];
            let mut table = Table::new(shown_columns(header, has_cells));
            for subdomain in all() {
                let separator = if subdomain.patterns[0].contains(':') { "\nor " } else { " " };
                let row: [Cell; 5] = [
                    (&subdomain.id).into(),
                    Cell::number(short_count(&subdomain.cells)),
                    subdomain.patterns.join(separator).into(),
                    subdomain
                        .name
                        .as_ref()
                        .filter(|_| !is_disjoint)
                        .unwrap_or(&subdomain.condition)
                        .into(),
                    usual.rest(&subdomain.example).into(),
                ];
                table.row(shown_columns(row, has_cells));
            }
            document.table(table);
        }
        document.note_if_incomplete(self.complete, &self.undecided_because);
    }

    fn sheet(&self) -> Sheet<'_> {
        let rows = || {
            self.partitions.iter().flat_map(|partition| {
                partition.subdomains.iter().chain(&partition.fault).map(move |row| (partition, row))
            })
        };
        let inputs = rows()
            .take(1)
            .flat_map(|(_, subdomain)| subdomain.example.iter().map(|(name, _)| name));
        let mut sheet = Table::new(
            ["version", "subdomain", "cells", "patterns", "condition"].into_iter().chain(inputs),
        );
        for (partition, subdomain) in rows() {
            let Subdomain { id, cells, example, condition, patterns, .. } = subdomain;
            let own = [
                (&partition.version).into(),
                id.into(),
                Cell::number(cells),
                patterns.join("; ").into(),
                condition.into(),
            ];
            sheet.row(own.into_iter().chain(example.iter().map(|(_, value)| value.cell())));
        }
        Sheet::Table(sheet)
    }
}
