//! Columns that seem meant for the spec, but that it would not read.

use super::{Cases, input_names, output_headings};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::formats::table::{folded, phrases, without_remark};

impl Cases<'_> {
    /// Fails on a heading that is all but the name of a missing column, or if no input has one.
    pub(super) fn check_columns(&self) -> Result<()> {
        let (spec, header, missing) = (self.spec, self.suite.table().header(), self.missing());
        for name in self.spare() {
            if let Some(meant) = nearest(without_remark(name), missing.iter().map(String::as_str)) {
                let error = header.error(self.complaint(name, meant));
                return Err(error.help(cure(meant)).into());
            }
        }
        if !spec.inputs.is_empty() && self.suite.columns().inputs.iter().all(Option::is_none) {
            let error = header.error(format!("no column is an input of {}", spec.file()));
            let help = format!("add a column for each of {}", input_names(spec).join(", "));
            return Err(error.note(header.listing()).help(help).into());
        }
        Ok(())
    }

    /// A warning for each heading that holds the name of a missing column among other words.
    pub fn unused_columns(&self) -> Vec<Diagnostic> {
        let missing: Vec<(String, String)> =
            self.missing().into_iter().map(|name| (folded(&name), name)).collect();
        let warn = |name: &str| {
            let phrases = phrases(name);
            let (_, meant) = missing.iter().find(|(folded, _)| phrases.contains(folded))?;
            let doubt = self.suite.table().header().error(self.complaint(name, meant));
            Some(doubt.help(cure(meant)).into_warning())
        };
        self.spare().filter_map(warn).collect()
    }

    /// Warnings for a command that plans nothing.
    pub fn doubts(&self) -> Vec<Diagnostic> {
        [self.unused_columns(), self.suite.doubts()].concat()
    }

    /// The headings that the spec would read and the suite lacks.
    fn missing(&self) -> Vec<String> {
        let columns = self.suite.columns();
        let inputs = input_names(self.spec).into_iter().map(str::to_owned).zip(&columns.inputs);
        let wanted = inputs
            .chain(output_headings(self.spec).zip(&self.outputs))
            .chain([("expected".to_owned(), &columns.expected)]);
        wanted.filter(|(_, column)| column.is_none()).map(|(name, _)| name).collect()
    }

    /// The headings that nothing reads.
    fn spare(&self) -> impl Iterator<Item = &str> {
        let others = self.suite.columns().others.iter();
        let spare = others.filter(|&&column| !self.outputs.contains(&Some(column)));
        spare.map(|&column| self.suite.table().header().names()[column].as_str())
    }

    fn complaint(&self, name: &str, meant: &str) -> String {
        format!(
            "the column `{name}` means nothing to {}, and `{meant}` is missing",
            self.spec.file()
        )
    }
}

fn cure(meant: &str) -> String {
    format!("did you mean `{meant}`? If not, add an empty column `{meant}`")
}
