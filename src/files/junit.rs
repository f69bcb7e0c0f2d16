//! The test cases of a JUnit XML report, in the dialects that test runners write.
//!
//! Only `testcase` elements count, at any depth; the totals on suites are often wrong. A report
//! that is cut short is damaged, never a shorter list.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::duration::whole_nanoseconds;
use super::table::{DecimalMark, Source, standalone_number};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::Number;
use crate::plan::{Origin, Verdict};

/// Enough of a file to see past a byte-order mark and blank lines.
const OPENING_BYTES: usize = 1024;

pub(super) struct Case {
    pub origin: Origin,
    /// How its last attempt ended, or None if it did not run.
    pub verdict: Option<Verdict>,
    /// The attempts that failed before that one.
    pub earlier_failures: usize,
    pub nanoseconds: Option<u64>,
    /// The innermost suite that holds it.
    pub suite: Option<usize>,
    /// Whether CTest could not start it, or skipped it.
    is_unstarted: bool,
}

#[derive(Default)]
pub(super) struct Suite {
    pub name: String,
    pub parent: Option<usize>,
    pub nanoseconds: Option<u64>,
    /// The sum of the times of its own cases and suites.
    pub inner_nanoseconds: u64,
    pub has_timed_tests: bool,
}

#[derive(Default)]
pub(super) struct Report {
    pub cases: Vec<Case>,
    pub suites: Vec<Suite>,
    /// The values of its properties called `pdt.changed`.
    pub changed: Vec<String>,
}

pub(super) enum Content {
    Report(Report),
    /// XML of another kind, with the name of its root.
    Other(String),
    /// It is cut short or is no XML, as this error says.
    Damaged(Diagnostic),
}

pub(super) fn is_xml(source: &Source) -> bool {
    let opening = &source.bytes[..source.bytes.len().min(OPENING_BYTES)];
    let text = source.encoding.decode(opening).0;
    let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\0');
    text.starts_with('<') || text.is_empty() && source.name.ends_with(".xml")
}

enum Flaw {
    Broken(String),
    /// A `time` that cannot be read.
    Time(String),
}

fn malformed(error: impl std::fmt::Display) -> Flaw {
    Flaw::Broken(error.to_string())
}

pub(super) fn read(source: &Source) -> Result<Content> {
    let text = match source.text() {
        Ok(text) => text,
        // A report can end in the middle of a character.
        Err(_) if !source.bytes.trim_ascii_end().ends_with(b">") => {
            source.encoding.decode(&source.bytes).0
        }
        Err(error) => return Err(error),
    };
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    content(&mut reader, source.decimal_mark).or_else(|flaw| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        let line = read.filter(|&byte| byte == b'\n').count() + 1;
        let error =
            |what: String| Diagnostic::error(format!("{}, line {line}: {what}", source.name));
        match flaw {
            Flaw::Broken(how) => Ok(Content::Damaged(error(format!("the XML is broken: {how}")))),
            Flaw::Time(time) => {
                let cure = "write seconds such as 1.5; where a comma leaves doubt, pass \
                            `--decimal-mark point` or `--decimal-mark comma`";
                Err(error(format!("the time `{time}` cannot be read as seconds")).help(cure).into())
            }
        }
    })
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Result<Option<String>, Flaw> {
    let found = element.try_get_attribute(name).map_err(malformed)?;
    let value = found.map(|it| it.normalized_value(XmlVersion::Implicit1_0).map(Into::into));
    value.transpose().map_err(malformed)
}

/// An element that has started and not ended, with its position if it is a suite or a case.
#[derive(Clone, Copy)]
enum Open {
    Suite(usize),
    Case(usize),
    Other,
}

fn content(reader: &mut Reader<&[u8]>, mark: Option<DecimalMark>) -> Result<Content, Flaw> {
    let (mut report, mut open, mut has_root) = (Report::default(), Vec::new(), false);
    loop {
        let element = match reader.read_event().map_err(malformed)? {
            Event::Start(element) => element,
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof if has_root && open.is_empty() => {
                return Ok(Content::Report(report.settled()));
            }
            Event::Eof => return Err(malformed("it ends before the report does")),
            _ => continue,
        };
        let tag = element.local_name().into_inner();
        match (open.is_empty(), tag) {
            (true, "testsuites" | "testsuite") => has_root = true,
            (true, _) if has_root => return Err(malformed("it has a second root")),
            (true, _) => return Ok(Content::Other(tag.to_owned())),
            _ => {}
        }
        let suite = open
            .iter()
            .rev()
            .find_map(|it| if let Open::Suite(at) = *it { Some(at) } else { None });
        let (opened, time) = match (open.last(), tag) {
            (_, "testsuite") => {
                let time =
                    attribute(&element, "time")?.and_then(|it| duration(it.trim(), mark).ok()?);
                let name = attribute(&element, "name")?.unwrap_or_default();
                report.suites.push(Suite {
                    name,
                    parent: suite,
                    nanoseconds: time,
                    ..Suite::default()
                });
                (Open::Suite(report.suites.len() - 1), time)
            }
            (_, "testcase") => {
                let case = Case::new(&element, suite, mark)?;
                let time = case.nanoseconds;
                report.cases.push(case);
                (Open::Case(report.cases.len() - 1), time)
            }
            (Some(&Open::Case(case)), _) => {
                (report.cases[case].note(tag, &element).map(|()| Open::Other)?, None)
            }
            (_, "property")
                if attribute(&element, "name")?.is_some_and(|it| it == "pdt.changed") =>
            {
                report.changed.extend(attribute(&element, "value")?);
                (Open::Other, None)
            }
            _ => (Open::Other, None),
        };
        if let Some((suite, time)) = suite.zip(time) {
            let suite = &mut report.suites[suite];
            suite.inner_nanoseconds = suite.inner_nanoseconds.saturating_add(time);
            suite.has_timed_tests = true;
        }
        open.push(opened);
    }
}

impl Report {
    /// Reads what GoogleTest and pytest say only by the place of a case.
    fn settled(mut self) -> Self {
        // GoogleTest reports a suite's failed set-up or tear-down as a case with no name. That of
        // the whole program has a suite to itself.
        let is_broken =
            |case: &mut Case| case.is_nameless() && case.verdict == Some(Verdict::Failed);
        for broken in self.cases.extract_if(.., is_broken).collect::<Vec<_>>() {
            let is_of_all = self.cases.iter().all(|case| case.suite != broken.suite);
            let cases =
                self.cases.iter_mut().filter(|case| is_of_all || case.suite == broken.suite);
            let enabled = cases.filter(|case| !case.origin.name.starts_with("DISABLED_"));
            enabled.for_each(|case| case.verdict = Some(Verdict::Failed));
        }
        // pytest-rerunfailures writes each attempt as a case, and a failure only in the last.
        let mut last = FxHashMap::default();
        for at in 0..self.cases.len() {
            let Case { origin: Origin { class, name, .. }, suite, .. } = &self.cases[at];
            if suite.is_some_and(|suite| self.suites[suite].is_pytest())
                && let Some(earlier) = last.insert((*suite, class.clone(), name.clone()), at)
                && self.cases[earlier].verdict == Some(Verdict::Passed)
            {
                (self.cases[earlier].verdict, self.cases[earlier].nanoseconds) =
                    (Some(Verdict::Failed), None);
            }
        }
        self
    }
}

impl Suite {
    pub fn is_pytest(&self) -> bool {
        self.name == "pytest"
    }
}

impl Case {
    fn new(
        element: &BytesStart<'_>,
        suite: Option<usize>,
        mark: Option<DecimalMark>,
    ) -> Result<Self, Flaw> {
        let (mut origin, mut nanoseconds) = (Origin::default(), None);
        let (mut verdict, mut is_not_run) = (Some(Verdict::Passed), false);
        for attribute in element.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = || attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed);
            match attribute.key.into_inner() {
                "name" => origin.name = value()?.into_owned(),
                "classname" => origin.class = value()?.into_owned(),
                "file" => origin.file = Some(value()?.into_owned()),
                "time" => nanoseconds = duration(value()?.trim(), mark)?,
                "status" | "result" => match value()?.to_ascii_lowercase().as_str() {
                    "notrun" => (verdict, is_not_run) = (None, true),
                    "disabled" | "skip" | "skipped" | "suppressed" | "ignored" | "pending"
                    | "untested" => verdict = None,
                    "fail" | "failed" | "failure" | "error" => verdict = Some(Verdict::Failed),
                    _ => {}
                },
                _ => {}
            }
        }
        let is_unstarted = is_not_run && origin.class == origin.name;
        Ok(Self { origin, verdict, earlier_failures: 0, nanoseconds, suite, is_unstarted })
    }

    pub fn is_nameless(&self) -> bool {
        self.origin.class.trim().is_empty() && self.origin.name.trim().is_empty()
    }

    /// Records a child element. A failure overrides a skip.
    fn note(&mut self, tag: &str, element: &BytesStart<'_>) -> Result<(), Flaw> {
        // CTest counts every other reason for not running a test as a failure.
        let is_fault = |why: String| !why.starts_with("SKIP_") && why != "Disabled";
        match tag {
            "failure" | "error" => self.verdict = Some(Verdict::Failed),
            "skipped"
                if self.is_unstarted && attribute(element, "message")?.is_some_and(is_fault) =>
            {
                (self.verdict, self.nanoseconds) = (Some(Verdict::Failed), None);
            }
            "skipped" if self.verdict != Some(Verdict::Failed) => self.verdict = None,
            "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => {
                self.earlier_failures += 1;
            }
            _ => {}
        }
        Ok(())
    }
}

/// Converts a `time` in seconds to nanoseconds. A negative one, from a clock that was set back,
/// counts as unknown.
fn duration(time: &str, mark: Option<DecimalMark>) -> Result<Option<u64>, Flaw> {
    if ["", "NaN", "undefined"].contains(&time) {
        return Ok(None);
    }
    let flaw = || Flaw::Time(time.to_owned());
    let seconds =
        standalone_number(time.strip_suffix('s').unwrap_or(time), mark).ok_or_else(flaw)?;
    if seconds < Number::ZERO {
        return Ok(None);
    }
    whole_nanoseconds(&seconds).map(Some).ok_or_else(flaw)
}
