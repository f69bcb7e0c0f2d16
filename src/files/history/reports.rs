//! A history of JUnit reports, in which each file or folder is one version.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{HistoryReader, order};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::files::junit::{self, Case, Content};
use crate::files::table::Source;
use crate::plan::{Form, Origin, Reading, Run, Verdict};

impl HistoryReader<'_> {
    pub(super) fn add_report(&mut self, source: &Source) -> Result<()> {
        match junit::read(source)? {
            Content::TestCases(cases) => {
                let version = self.new_version(&source.name);
                self.add_cases(version, &source.name, cases).map(|_| ())
            }
            Content::Other(root) => Err(Diagnostic::error(not_a_report(source, &root))
                .help("have the runner write JUnit XML, whose root is `testsuites` or `testsuite`")
                .into()),
        }
    }

    /// Adds one version, from the XML files of the folder called `name`.
    pub fn add_folder(
        &mut self,
        name: &str,
        files: impl Iterator<Item = Result<Source>>,
    ) -> Result<()> {
        let version = self.new_version(name);
        let (mut reports, mut repeated) = (0, None);
        for source in files {
            let source = source?;
            match junit::read(&source)? {
                Content::TestCases(cases) => {
                    reports += 1;
                    repeated = repeated.or(self.add_cases(version, &source.name, cases)?);
                }
                Content::Other(root) => self
                    .warnings
                    .push(Diagnostic::warning(not_a_report(&source, &root) + ", and is skipped")),
            }
        }
        if reports == 0 {
            return Err(Diagnostic::error(format!("the folder {name} holds no JUnit report"))
                .help("a folder is one version, read from its `.xml` files; name tables one by one")
                .into());
        }
        if let Some(test) = repeated {
            let id = &self.tests.keys()[test];
            let message = format!("{name} is one version, but several of its reports ran `{id}`");
            let folder = name.trim_end_matches('/');
            let cure = format!("if each is a version, pass them oldest first, as in `{folder}/*`");
            self.warnings.push(Diagnostic::warning(message).help(cure));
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
        mut cases: Vec<Case>,
    ) -> Result<Option<usize>> {
        let is_nameless = |case: &mut Case| {
            case.origin.class.trim().is_empty() && case.origin.name.trim().is_empty()
        };
        let nameless = cases.extract_if(.., is_nameless).count();
        if nameless > 0 {
            let message =
                format!("{file}: skipping {} with no name", counted(nameless, "test case"));
            self.warnings
                .push(Diagnostic::warning(message).note("an interrupted pytest writes one"));
        }
        // Cases with the same name, such as parameterised ones, can only be run together, so their
        // times add up.
        let mut times: IndexMap<usize, Option<u64>, FxBuildHasher> = IndexMap::default();
        let mut repeated = None;
        for Case { origin, verdict, earlier_failures, nanoseconds } in cases {
            let test = self.test_from(origin);
            let attempts = std::iter::repeat_n(Verdict::Failed, earlier_failures).chain(verdict);
            if verdict.is_none() && earlier_failures == 0 {
                continue;
            }
            let has_run = self.tests[test].runs.last().is_some_and(|run| run.version == version);
            if has_run && !times.contains_key(&test) {
                repeated = repeated.or(Some(test));
            }
            let time = times.entry(test).or_default();
            *time = time.iter().copied().chain(nanoseconds).reduce(u64::saturating_add);
            for verdict in attempts {
                self.record(test, Run::new(version, verdict, None))?;
            }
        }
        for (test, time) in times {
            if let Some(last) = self.tests[test].runs.last_mut() {
                *last = Run::new(version, last.verdict, time);
            }
        }
        Ok(repeated)
    }

    fn test_from(&mut self, origin: Origin) -> usize {
        let (class, name) = (origin.class.trim(), origin.name.trim());
        let mut id = match (class, name) {
            ("", id) | (id, "") => id.to_owned(),
            _ if class == name => name.to_owned(),
            _ => format!("{class}::{name}"),
        };
        let is_another = |known: &Origin| (known.class.trim(), known.name.trim()) != (class, name);
        // To nextest, `a::b` with `c` and `a` with `b::c` are two tests.
        if self.tests.get(&id).and_then(|known| known.origin.as_deref()).is_some_and(is_another) {
            id = format!("{class} {name}").trim().to_owned();
        }
        let test = self.test(&id);
        self.tests[test].origin = Some(Box::new(origin));
        test
    }
}

fn not_a_report(source: &Source, root: &str) -> String {
    format!("{} starts with `<{root}>`, so it is no JUnit report", source.name)
}
