//! The test cases of a JUnit XML report, in the dialects that test runners write.
//!
//! Only `testcase` elements count, at any depth; the totals on suites are often wrong. A report
//! that is cut short is an error, never a shorter list.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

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
}

pub(super) enum Content {
    TestCases(Vec<Case>),
    /// XML of another kind, with the name of its root.
    Other(String),
}

pub(super) fn is_xml(source: &Source) -> bool {
    let opening = &source.bytes[..source.bytes.len().min(OPENING_BYTES)];
    source.encoding.decode(opening).0.trim_start().starts_with('<')
}

/// An error's message and its help text.
struct Flaw(String, &'static str);

fn malformed(error: impl std::fmt::Display) -> Flaw {
    let cure = "have the runner write the report again, or leave it out";
    Flaw(format!("the XML is broken: {error}"), cure)
}

pub(super) fn read(source: &Source) -> Result<Content> {
    let text = source.text()?;
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    content(&mut reader, source.decimal_mark).map_err(|Flaw(flaw, cure)| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        let line = read.filter(|&byte| byte == b'\n').count() + 1;
        Diagnostic::error(format!("{}, line {line}: {flaw}", source.name)).help(cure).into()
    })
}

fn content(reader: &mut Reader<&[u8]>, mark: Option<DecimalMark>) -> Result<Content, Flaw> {
    let mut cases: Vec<Case> = Vec::new();
    // For each open element, its index in `cases` if it is a `testcase`.
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut has_root = false;
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(element) => {
                let tag = element.local_name().into_inner();
                match (open.last(), tag) {
                    (None, "testsuites" | "testsuite") => has_root = true,
                    (None, _) if has_root => return Err(malformed("it has a second root")),
                    (None, _) => return Ok(Content::Other(tag.to_owned())),
                    (_, "testcase") => cases.push(Case::new(&element, mark)?),
                    (Some(&Some(case)), _) => cases[case].note(tag),
                    _ => {}
                }
                open.push((tag == "testcase").then(|| cases.len() - 1));
            }
            Event::End(_) => _ = open.pop(),
            Event::Eof if has_root && open.is_empty() => return Ok(Content::TestCases(cases)),
            Event::Eof => return Err(malformed("it ends before the report does")),
            _ => {}
        }
    }
}

impl Case {
    fn new(element: &BytesStart<'_>, mark: Option<DecimalMark>) -> Result<Self, Flaw> {
        let (mut origin, mut nanoseconds) = (Origin::default(), None);
        let mut verdict = Some(Verdict::Passed);
        for attribute in element.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = || attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed);
            match attribute.key.into_inner() {
                "name" => origin.name = value()?.into_owned(),
                "classname" => origin.class = value()?.into_owned(),
                "file" => origin.file = Some(value()?.into_owned()),
                "time" => nanoseconds = duration(value()?.trim(), mark)?,
                "status" | "result" => match value()?.to_ascii_lowercase().as_str() {
                    "notrun" | "disabled" | "skip" | "skipped" | "suppressed" | "ignored"
                    | "pending" | "untested" => verdict = None,
                    "fail" | "failed" | "failure" | "error" => verdict = Some(Verdict::Failed),
                    _ => {}
                },
                _ => {}
            }
        }
        Ok(Self { origin, verdict, earlier_failures: 0, nanoseconds })
    }

    /// Records a child element. A failure overrides a skip.
    fn note(&mut self, tag: &str) {
        match tag {
            "failure" | "error" => self.verdict = Some(Verdict::Failed),
            "skipped" if self.verdict != Some(Verdict::Failed) => self.verdict = None,
            "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" => {
                self.earlier_failures += 1;
            }
            _ => {}
        }
    }
}

/// Converts a `time` in seconds to nanoseconds. A negative one, from a clock that was set back,
/// counts as unknown.
fn duration(time: &str, mark: Option<DecimalMark>) -> Result<Option<u64>, Flaw> {
    if ["", "NaN", "undefined"].contains(&time) {
        return Ok(None);
    }
    let flaw = || {
        let cure = "write seconds such as 1.5; where a comma leaves doubt, pass \
                    `--decimal-mark point` or `--decimal-mark comma`";
        Flaw(format!("the time `{time}` cannot be read as seconds"), cure)
    };
    let seconds =
        standalone_number(time.strip_suffix('s').unwrap_or(time), mark).ok_or_else(flaw)?;
    if seconds < Number::ZERO {
        return Ok(None);
    }
    whole_nanoseconds(&seconds).map(Some).ok_or_else(flaw)
}
