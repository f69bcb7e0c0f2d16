//! A history of JUnit reports, in which each file or folder is one version.

use super::{HistoryReader, order, too_many_runs};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::files::junit::{self, Content, Report};
use crate::files::table::Source;
use crate::plan::{Form, Reading};

impl HistoryReader<'_> {
    pub(super) fn add_report(&mut self, source: &Source) -> Result<()> {
        match junit::read(source)? {
            Content::Report(report) => {
                let version = self.new_version(&source.name);
                self.add_cases(version, &source.name, report).map(|_| ())
            }
            Content::Other(root) => Err(Diagnostic::error(not_a_report(source, &root))
                .help("have the runner write JUnit XML, whose root is `testsuites` or `testsuite`")
                .into()),
            Content::Damaged(error) => {
                self.damaged.push(error);
                Ok(())
            }
        }
    }

    /// Adds one version, from the XML files of the folder called `name`.
    pub fn add_folder(
        &mut self,
        name: &str,
        files: impl Iterator<Item = Result<Source>>,
    ) -> Result<()> {
        let (mut version, mut repeated, damaged) = (None, None, self.damaged.len());
        for source in files {
            let source = source?;
            match junit::read(&source)? {
                Content::Report(report) => {
                    let version = *version.get_or_insert_with(|| self.new_version(name));
                    repeated = repeated.or(self.add_cases(version, &source.name, report)?);
                }
                Content::Other(root) => self
                    .warnings
                    .push(Diagnostic::warning(not_a_report(&source, &root) + ", and is skipped")),
                Content::Damaged(error) => self.damaged.push(error),
            }
        }
        if version.is_none() && self.damaged.len() == damaged {
            self.damaged.push(
                Diagnostic::error(format!("the folder {name} holds no JUnit report")).note(
                    "a folder is one version, read from its `.xml` files; name tables one by one",
                ),
            );
        }
        if let Some(id) = repeated {
            let message = format!("{name} is one version, but several of its reports ran `{id}`");
            let folder = name.trim_end_matches('/');
            let cure = format!("if each is a version, pass them oldest first, as in `{folder}/*`");
            self.warnings.push(Diagnostic::warning(message).help(cure));
        }
        Ok(())
    }

    /// Warns of each damaged report, or fails if nothing else was read.
    pub(super) fn leave_out_damaged(&mut self) -> Result<()> {
        for error in std::mem::take(&mut self.damaged) {
            if self.readings.is_empty() {
                return Err(error.help("have the runner write the report again").into());
            }
            self.warnings.push(error.into_warning().note("it is left out of the history"));
        }
        Ok(())
    }

    /// An error if the numbers in the reports' names disagree with the order given, as when a
    /// shell's glob puts 10 before 9.
    pub(super) fn misordered_reports(&self) -> Option<Diagnostic> {
        let reports = self.readings.iter().filter(|reading| reading.form == Form::Junit);
        let names: Vec<String> = reports.map(|reading| reading.file.clone()).collect();
        let stems: Vec<String> =
            names.iter().map(|name| name.trim_end_matches(".xml").to_owned()).collect();
        let order = order::by_number(&stems)?;
        let pair = order.windows(2).find(|pair| pair[0] > pair[1])?;
        let (low, high) = (&names[pair[0]], &names[pair[1]]);
        let message = format!("{high} is given before {low}, which leaves their order in doubt");
        let cure = "pass `--order numbers`, or `--order oldest-first` if they are given in order";
        Some(Diagnostic::error(message).help(cure))
    }

    fn new_version(&mut self, file: &str) -> u32 {
        self.order_is_given = true;
        self.readings.push(Reading::new(file, Form::Junit));
        let mut name = file.to_owned();
        while self.versions.contains(&name) {
            name = format!("{name} ({})", self.versions.len() + 1);
        }
        self.version(&name)
    }

    /// Records one report, and returns a test that another report of this version ran too.
    fn add_cases(
        &mut self,
        version: u32,
        file: &str,
        mut report: Report,
    ) -> Result<Option<String>> {
        let nameless = report.cases.extract_if(.., |case| case.is_nameless()).count();
        if nameless > 0 {
            let message =
                format!("{file}: skipping {} with no name", counted(nameless, "test case"));
            self.warnings
                .push(Diagnostic::warning(message).note("an interrupted pytest writes one"));
        }
        self.runs += report
            .cases
            .iter()
            .map(|it| it.earlier_failures + it.verdict.iter().len())
            .sum::<usize>();
        if self.runs > self.most_runs {
            return Err(too_many_runs().into());
        }
        if !report.changed.is_empty() {
            self.changes.entry(version).or_default().append(&mut report.changed);
        }
        Ok(self.reported.add(version, report))
    }
}

fn not_a_report(source: &Source, root: &str) -> String {
    format!("{} starts with `<{root}>`, so it is no JUnit report", source.name)
}
