//! A refined partition and suite.

use schemars::JsonSchema;
use serde::Serialize;

use super::document::{Document, Report, Table};
use super::input_columns::UsualInputs;
use super::shares::chance;
use super::{SuiteReport, Values, some_of};
use crate::diagnostic::counted;

const MAX_PARTS: usize = 30;
const MAX_ADDED: usize = 50;

/// What a new version means for a suite, in counts of tests.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Impact {
    /// Those that serve as they are.
    pub kept: usize,
    /// Those whose result changes, and so need a new expected value.
    pub changed: usize,
    /// Those whose expected value is right for neither version.
    pub wrong: usize,
    /// Those outside the domain.
    pub obsolete: usize,
    /// Those that must be added.
    pub added: usize,
}

impl Impact {
    pub(super) fn summary(&self) -> String {
        let Self { kept, changed, wrong, obsolete, added } = self;
        let wrong = if *wrong > 0 { format!("{wrong} wrong, ") } else { String::new() };
        format!("Tests: {wrong}{kept} kept, {changed} changed, {obsolete} obsolete, {added} added.")
    }
}

/// The splits that bring reuse to 100%, and the suite that follows from them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RefineReport {
    /// The old version.
    pub(crate) from: String,
    /// What becomes of the old suite.
    pub impact: Impact,
    /// The tests that need a new expected value.
    pub changed: Vec<String>,
    /// The old partition. Absent with `--minimal`, like `after` and `subdomains`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) before: Option<PartitionSummary>,
    /// The refined partition.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) after: Option<PartitionSummary>,
    /// Its subdomains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) subdomains: Option<Vec<RefinedSubdomain>>,
    /// The suite for the new version.
    #[serde(flatten)]
    pub suite: SuiteReport,
}

/// A partition, as a source of tests for the new version.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct PartitionSummary {
    /// How many subdomains it has.
    pub subdomains: usize,
    /// The lowest reusability of a new subdomain.
    pub min: f64,
    /// Its 95% interval, if it is an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
}

/// A subdomain of the refined partition.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct RefinedSubdomain {
    /// Such as `P7-1`, or the parent's own id if that was not split.
    pub id: String,
    /// The old subdomain that it lies in, or `fault`.
    pub parent: String,
    /// The new subdomain that it was split off to lie in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lies_in: Option<String>,
    /// One of its inputs.
    pub example: Values,
    /// The new subdomains that it meets, of those whose columns the matrix lists.
    pub meets: Vec<String>,
}

impl RefineReport {
    /// Lists at most `most` parts.
    pub(super) fn describe_splits(&self, document: &mut Document, most: usize) {
        let (Some(before), Some(after), Some(subdomains)) =
            (&self.before, &self.after, &self.subdomains)
        else {
            return;
        };
        let parts: Vec<&RefinedSubdomain> =
            subdomains.iter().filter(|part| part.id != part.parent).collect();
        if parts.is_empty() {
            let known = if self.suite.complete { "needs" } else { "is known to need" };
            return document.text(format!("No subdomain of {} {known} a split.", self.from));
        }
        let splits: Vec<_> = parts.chunk_by(|a, b| a.parent == b.parent).collect();
        document.text(format!(
            "Splitting {} takes {} from {} to {} subdomains, and the lowest reusability from \
             {} to {}.",
            counted(splits.len(), "subdomain"),
            self.from,
            before.subdomains,
            after.subdomains,
            chance(before.min, before.interval),
            chance(after.min, after.interval),
        ));
        let usual = UsualInputs::of(parts.iter().take(most).map(|part| &part.example));
        usual.introduce(document);
        let mut table = Table::new([
            "Split".into(),
            "Into".into(),
            format!("Lies in {}", self.suite.version),
            "Example".into(),
        ]);
        for (at, part) in splits.iter().flat_map(|parts| parts.iter().enumerate()).take(most) {
            let parent = if at == 0 { part.parent.clone() } else { String::new() };
            table.row(
                [
                    parent,
                    part.id.clone(),
                    match (&part.lies_in, &part.meets[..]) {
                        (Some(id), _) | (_, [id]) => id.clone(),
                        _ => "the rest".to_owned(),
                    },
                    usual.rest(&part.example),
                ]
                .map(Into::into),
            );
        }
        document.table(table);
        if parts.len() > most {
            document
                .text(format!("And {} more parts; `--format json` lists all.", parts.len() - most));
        }
    }

    pub(super) fn describe_changed(&self, document: &mut Document) {
        if !self.changed.is_empty() {
            document.text(format!(
                "The result changes for {}.",
                some_of(self.changed.iter().map(String::as_str), 20)
            ));
        }
    }

    pub(super) fn describe_additions(&self, document: &mut Document) {
        let lead = match self.impact.added {
            0 if self.suite.complete => "No test needs to be added.".to_owned(),
            0 => "No test to add was found.".to_owned(),
            added => {
                format!("Add {}, which makes {}.", counted(added, "test"), self.suite.tests.len())
            }
        };
        document.text(format!("{lead} {}", self.suite.goals.summary(&self.suite.standard)));
        self.suite.describe_added(document, MAX_ADDED);
    }
}

impl Report for RefineReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!(
            "Refining {} for {} ({})",
            self.from,
            self.suite.version,
            self.suite.standard.name()
        ));
        self.suite.failing.describe(document);
        document.text(self.impact.summary());
        document.note_if_incomplete(self.suite.complete, &self.suite.undecided_because);
        self.describe_changed(document);
        self.describe_splits(document, MAX_PARTS);
        document.heading("What to add");
        self.describe_additions(document);
        self.suite.describe_doubts(document);
    }

    fn csv(&self) -> String {
        self.suite.to_csv()
    }
}
