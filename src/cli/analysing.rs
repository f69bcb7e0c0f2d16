//! Loading the inputs of a command about a spec, asking it, and writing its suite.

use std::path::Path;

use super::Context;
use super::flags::Format;
use crate::commands::{Analysis, Generated, Options, Spec, Suite};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::table::TextForm;
use crate::import::project::revision_file;
use crate::render::document::Report;
use crate::report::SuiteReport;

impl Context {
    pub fn spec(&self, path: &Path) -> Result<Spec> {
        Spec::load_with(path, |path| self.read_spec(path))
    }

    /// A spec that may be given as `REVISION:path`. Its includes are then of that revision too.
    pub fn release(&self, path: &Path) -> Result<Spec> {
        let Some((revision, file)) =
            path.to_str().and_then(|it| it.split_once(':')).filter(|_| !path.exists())
        else {
            return self.spec(path);
        };
        let name = format!("{revision}:./{}", file.trim_start_matches("./"));
        Spec::load_with(name.as_ref(), |path| {
            Ok(self.source(path, revision_file(path)?, None).text()?.into_owned())
        })
    }

    pub fn suite(&self, path: &Path) -> Result<Suite> {
        self.read(path).map(Suite)
    }

    pub fn suite_if_given(&self, path: Option<&Path>) -> Result<Option<Suite>> {
        path.map(|path| self.suite(path)).transpose()
    }

    /// As [`Self::suite_if_given`], for a command that may write the suite back to its own file.
    pub fn suite_to_extend(&self, path: Option<&Path>) -> Result<Option<Suite>> {
        match (path, self.suite_form()) {
            (Some(path), Some(_)) if self.would_replace(path) => {
                Ok(Some(Suite(self.read_replaceable(path)?)))
            }
            _ => self.suite_if_given(path),
        }
    }

    /// Asks a question of a spec, and shows the warnings that it turns up even if it fails.
    pub fn ask<'s, T>(
        &self,
        spec: &'s Spec,
        options: Options,
        question: impl FnOnce(&mut Analysis<'s>) -> Result<T>,
    ) -> Result<T> {
        let mut analysis = spec.analysis(options)?;
        let result = question(&mut analysis);
        self.warn_of_all(analysis.warnings());
        analysis.check_memory().and(result)
    }

    pub fn emit_generated(&self, generated: &Generated) -> Result<()> {
        generated.sources.iter().try_for_each(|source| self.protect(source))?;
        self.warn_of_all(&generated.warnings);
        self.emit_text(&generated.text)
    }

    /// With `-o` and a suite's extension, the suite goes there and the report to standard output.
    pub fn emit_with_suite(&self, report: &impl Report, suite: &SuiteReport) -> Result<()> {
        if self.writes_workbook() {
            return self.emit_sheet(&suite.sheet()).and_then(|()| self.print(report));
        }
        let Some((path, form)) = self.output().zip(self.suite_form()) else {
            // A suite written as CSV has no room for this.
            let failing = suite.failing.summary().filter(|_| self.format() == Format::Csv);
            failing.into_iter().for_each(|summary| self.warn(&Diagnostic::warning(summary)));
            return self.emit(report);
        };
        let in_place = self.would_replace(Path::new(suite.file.header().file()));
        let text = suite.file.saved(form, in_place);
        if in_place { self.rewrite(path, &text) } else { self.write(path, &text) }?;
        self.print(report)
    }

    /// How `-o` takes a suite, if its extension is that of a text table.
    fn suite_form(&self) -> Option<TextForm> {
        match self.output()?.extension()?.to_ascii_lowercase().to_str()? {
            "csv" => Some(TextForm::Csv),
            "tsv" => Some(TextForm::Tsv),
            _ => None,
        }
    }
}
