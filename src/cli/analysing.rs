//! The steps that the commands about a spec share: loading it and its suite, running the job, and
//! writing a suite.

use std::path::Path;

use super::Context;
use super::flags::Format;
use crate::check;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::formats::table::{Source, TextForm};
use crate::job::{Job, Options};
use crate::model::Spec;
use crate::report::SuiteReport;
use crate::report::document::Report;

impl Context {
    pub fn spec(&self, path: &Path) -> Result<Spec> {
        check::load(path, |path| self.read_spec(path))
    }

    pub fn cases<'s>(&self, spec: &'s Spec, path: &Path) -> Result<Cases<'s>> {
        self.cases_in(spec, &self.read(path)?)
    }

    pub fn cases_if_given<'s>(
        &self,
        spec: &'s Spec,
        path: Option<&Path>,
    ) -> Result<Option<Cases<'s>>> {
        path.map(|path| self.cases(spec, path)).transpose()
    }

    /// As [`Self::cases_if_given`], for a command that may write the suite back to its own file.
    pub fn cases_to_extend<'s>(
        &self,
        spec: &'s Spec,
        path: Option<&Path>,
    ) -> Result<Option<Cases<'s>>> {
        match (path, self.suite_form()?) {
            (Some(path), Some(_)) if self.would_replace(path) => {
                self.cases_in(spec, &self.read_replaceable(path)?).map(Some)
            }
            _ => self.cases_if_given(spec, path),
        }
    }

    fn cases_in<'s>(&self, spec: &'s Spec, source: &Source) -> Result<Cases<'s>> {
        let cases = Cases::read(spec, source)?;
        self.warn_of_all(&cases.doubts());
        Ok(cases)
    }

    /// Does some work on a spec, and shows the warnings that it turns up even if it fails.
    pub fn job<'s, T>(
        &self,
        spec: &'s Spec,
        options: Options,
        work: impl FnOnce(&mut Job<'s>) -> Result<T>,
    ) -> Result<T> {
        let mut job = Job::new(spec, options)?;
        let result = work(&mut job);
        self.warn_of_all(&job.warnings);
        job.check_memory().and(result)
    }

    /// With `-o` and a suite's extension, the suite goes there and the report to standard output.
    pub fn emit_with_suite(&self, report: &impl Report, suite: &SuiteReport) -> Result<()> {
        let Some((path, form)) = self.output().zip(self.suite_form()?) else {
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

    /// How `-o` takes a suite, if its extension is a suite's.
    fn suite_form(&self) -> Result<Option<TextForm>> {
        let Some(path) = self.output() else { return Ok(None) };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Some(TextForm::Csv)),
            Some("tsv") => Ok(Some(TextForm::Tsv)),
            Some("xlsx" | "xlsm" | "xlsb" | "xls" | "ods") => {
                let message = format!("cannot write {}: pdt writes no workbooks", path.display());
                let cure = "name a .csv file, which spreadsheets open";
                Err(Diagnostic::error(message).help(cure).into())
            }
            _ => Ok(None),
        }
    }
}
