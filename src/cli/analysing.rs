//! The steps that the commands about a spec share: loading it and its suite, running the job, and
//! writing a suite.

use std::path::Path;

use super::{Context, files};
use crate::check;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::job::{Job, Options};
use crate::model::Spec;
use crate::report::SuiteReport;
use crate::report::document::Report;

impl Context {
    pub fn spec(&self, path: &Path) -> Result<Spec> {
        check::load(path, |path| {
            Ok(self.source(path, files::read_spec(path)?).text()?.into_owned())
        })
    }

    pub fn cases<'s>(&self, spec: &'s Spec, path: &Path) -> Result<Cases<'s>> {
        let cases = Cases::read(spec, &self.read(path)?)?;
        self.warn_of_all(&cases.suite.doubts());
        Ok(cases)
    }

    pub fn cases_if_given<'s>(
        &self,
        spec: &'s Spec,
        path: Option<&Path>,
    ) -> Result<Option<Cases<'s>>> {
        path.map(|path| self.cases(spec, path)).transpose()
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
        result
    }

    /// With `-o` and a suite's extension, the suite goes there and the report to standard output.
    pub fn emit_with_suite(&self, report: &impl Report, suite: &SuiteReport) -> Result<()> {
        let Some(path) = self.output() else { return self.emit(report) };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let text = match extension.to_str() {
            Some("csv") => suite.file.to_csv(),
            Some("tsv") => suite.file.to_tsv(),
            Some("xlsx" | "xlsm" | "xlsb" | "xls" | "ods") => {
                let error = Diagnostic::error(format!(
                    "cannot write {}: pdt writes no workbooks",
                    path.display()
                ));
                return Err(error.help("name a .csv file, which spreadsheets open").into());
            }
            _ => return self.emit(report),
        };
        self.write(path, &text)?;
        self.print(report)
    }
}
