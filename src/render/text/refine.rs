//! The result of `refine`, for a reader.

use super::input_columns::UsualInputs;
use super::releases::describe_releases;
use crate::diagnostic::{counted, some_of};
use crate::render::document::{Document, Report, Sheet, Table};
use crate::render::shares::chance;
use crate::report::{Impact, RefineReport, RefinedSubdomain};

const MAX_PARTS: usize = 30;

const MAX_ADDED: usize = 50;

impl Impact {
    pub(crate) fn summary(&self) -> String {
        let Self { kept, changed, wrong, obsolete, added } = self;
        let wrong = if *wrong > 0 { format!("{wrong} wrong, ") } else { String::new() };
        format!("Tests: {wrong}{kept} kept, {changed} changed, {obsolete} obsolete, {added} added.")
    }
}

impl RefineReport {
    /// Lists at most `most` parts.
    pub(crate) fn describe_splits(&self, document: &mut Document, most: usize) {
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

    pub(crate) fn describe_changed(&self, document: &mut Document) {
        if !self.changed.is_empty() {
            document.text(format!(
                "The result changes for {}.",
                some_of(self.changed.iter().map(String::as_str), 20)
            ));
        }
    }

    pub(crate) fn describe_additions(&self, document: &mut Document) {
        let lead = match self.impact.added {
            0 if self.suite.complete => "No test needs to be added.".to_owned(),
            0 => "No test to add was found.".to_owned(),
            added => {
                format!("Add {}, which makes {}.", counted(added, "test"), self.suite.tests.len())
            }
        };
        document.text(format!("{lead} {}", self.suite.summary()));
        self.suite.describe_added(document, MAX_ADDED);
    }
}

impl Report for RefineReport {
    fn describe(&self, document: &mut Document) {
        document.heading(format!(
            "Refining {} for {} ({})",
            self.from,
            self.suite.version,
            self.suite.metric.name()
        ));
        self.suite.describe_alarms(document);
        document.text(self.impact.summary());
        document.note_if_incomplete(self.suite.complete, &self.suite.undecided_because);
        self.domain.iter().for_each(|it| it.describe(document, true));
        self.describe_changed(document);
        self.describe_splits(document, MAX_PARTS);
        document.heading("What to add");
        self.describe_additions(document);
        self.suite.describe_doubts(document);
        describe_releases(document, &self.releases);
    }

    fn sheet(&self) -> Sheet<'_> {
        self.suite.sheet()
    }
}
