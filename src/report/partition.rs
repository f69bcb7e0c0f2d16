//! Subdomains.

use schemars::JsonSchema;
use serde::Serialize;

use super::cells::short_count;
use super::document::{Cell, Document, Report, Table};
use super::input_columns::UsualInputs;
use super::{CriterionUsed, Values};
use crate::diagnostic::counted;

/// The subdomains of some versions.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PartitionReport {
    /// One for each version.
    pub partitions: Vec<VersionPartition>,
    /// False if the solver gave up on something, so that there may be more subdomains.
    pub complete: bool,
    /// The cause of each thing that is undecided, with its cure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided_because: Vec<String>,
}

/// The subdomains of one version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct VersionPartition {
    /// The version's name.
    pub version: String,
    /// What the subdomains are for.
    #[serde(flatten)]
    pub(crate) standard: CriterionUsed,
    /// How many decisions the version has.
    pub(crate) decisions: usize,
    /// How many conditions those have.
    pub(crate) conditions: usize,
    /// Whether some input lies in two subdomains. Absent if the solver could not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlapping: Option<bool>,
    /// In the order of the code, true before false.
    pub subdomains: Vec<Subdomain>,
    /// The inputs that fault, if any do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Subdomain>,
}

/// A set of inputs, any one of which serves as its test.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Subdomain {
    /// Such as `P7`; the same in every report.
    pub id: String,
    /// What makes it, such as ``line 58, `score < 580` is true``. A whole path has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How many cells it meets, in decimal digits.
    pub(crate) cells: String,
    /// One of its inputs.
    pub example: Values,
    /// What its inputs meet. A very long one is cut short with `…`.
    pub condition: String,
    /// Its cells, as patterns. A last pattern of `…` means that there are more.
    pub(crate) patterns: Vec<String>,
}

/// The columns about cells say nothing where no subdomain depends on a choice.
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
                &format!("{} subdomain", partition.standard.partition()),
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

    fn csv(&self) -> String {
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
        sheet.to_csv()
    }
}
