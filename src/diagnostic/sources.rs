//! Source files, and places in them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Excerpt;

/// A comment of this form at the end of a line says which line of another file it stands for.
pub(crate) const ORIGIN_MARK: &str = "# @ ";
/// It may follow the place in such a comment, and is followed by the text of that line.
pub(crate) const CODE_MARK: &str = " | ";

/// The most bytes that an excerpt keeps on either side of the start of its mark.
const EXCERPT_REACH: usize = 1000;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: String,
    pub line: usize,
    /// Where an imported line came from, such as `advisory.c:12`.
    pub origin: Option<String>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Some(origin) => f.write_str(origin),
            None => write!(f, "line {}", self.line),
        }
    }
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: String,
    line_starts: Vec<u32>,
    /// By the index of the line: the place that it stands for, and the code there if that is known.
    origins: BTreeMap<usize, (String, Arc<str>)>,
}

impl File {
    fn line_index(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<File>);

impl Sources {
    /// Returns the number that spans in this file carry.
    pub fn add(&mut self, name: impl Into<String>, text: String) -> u32 {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let (mut origins, mut codes) = (BTreeMap::new(), FxHashMap::<&str, Arc<str>>::default());
        for (index, (place, code)) in
            text.split('\n').enumerate().filter_map(|(at, line)| Some((at, origin_of(line)?)))
        {
            // The code is given only where it is first needed.
            let known = codes.entry(place).or_default();
            if !code.is_empty() {
                *known = code.into();
            }
            origins.insert(index, (place.to_owned(), known.clone()));
        }
        self.0.push(File { name: name.into(), text, line_starts, origins });
        self.0.len() as u32 - 1
    }

    pub fn remove_last(&mut self) {
        self.0.pop();
    }

    /// Each file's name and text, in the order of their numbers.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|file| (file.name.as_str(), file.text.as_str()))
    }

    pub fn text(&self, span: Span) -> &str {
        &self.0[span.file as usize].text[span.start as usize..span.end as usize]
    }

    pub fn locate(&self, span: Span) -> Location {
        let file = &self.0[span.file as usize];
        let index = file.line_index(span.start);
        Location {
            file: file.name.clone(),
            line: index + 1,
            origin: file.origins.get(&index).map(|(place, _)| place.clone()),
        }
    }

    /// The whole line on which a span starts.
    pub fn line_around(&self, span: Span) -> Span {
        self.line(span.file, self.0[span.file as usize].line_index(span.start))
    }

    fn line(&self, file: u32, index: usize) -> Span {
        let File { line_starts, text, .. } = &self.0[file as usize];
        Span {
            file,
            start: line_starts[index],
            end: line_starts.get(index + 1).copied().unwrap_or(text.len() as u32),
        }
    }

    /// The lines that stand for this place in imported code. Its folders may be left out.
    pub fn lines_from(&self, origin: &str) -> Vec<Span> {
        let is_it = |place: &str| {
            place
                .strip_suffix(origin)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        };
        let lines = (0..).zip(&self.0).flat_map(|(number, file)| {
            file.origins
                .iter()
                .filter(|(_, (place, _))| is_it(place))
                .map(move |(&index, _)| self.line(number, index))
        });
        lines.collect()
    }

    /// Whether any line of the span stands for imported code.
    pub fn has_origin(&self, span: Span) -> bool {
        let file = &self.0[span.file as usize];
        file.origins.range(file.line_index(span.start)..=file.line_index(span.end)).next().is_some()
    }

    /// The span with the lines just before it that stand for the same line of imported code.
    pub fn with_preamble(&self, span: Span) -> Span {
        let file = &self.0[span.file as usize];
        let (own, place) =
            (file.line_index(span.start), |line| file.origins.get(&line).map(|it| &it.0));
        let first = (0..own)
            .rev()
            .take_while(|&line| place(own).is_some() && place(line) == place(own))
            .last();
        Span { start: first.map_or(span.start, |line| file.line_starts[line]), ..span }
    }

    /// The lines of imported code that a span stands for, joined into one.
    pub fn original(&self, span: Span) -> Option<String> {
        let file = &self.0[span.file as usize];
        let lines = file.origins.range(file.line_index(span.start)..=file.line_index(span.end));
        let lines: IndexMap<&str, &str> =
            lines.map(|(_, (place, code))| (place.as_str(), &**code)).collect();
        let text = lines.into_values().collect::<Vec<_>>().join(" ");
        (!text.trim().is_empty()).then_some(text)
    }

    /// The first line of a span without the brace that opens a block, or the code that it stands for.
    pub fn opening(&self, span: Span) -> String {
        let original = self.original(Span { end: span.start, ..span });
        let first = original.as_deref().or(self.text(span).lines().next()).unwrap_or_default();
        first.trim_end_matches([' ', '{']).to_owned()
    }

    /// Such as `line 12`, or `line 12 of rules.pdt` in an included file.
    pub fn cite(&self, span: Span) -> String {
        let location = self.locate(span);
        match location.file.rsplit(std::path::is_separator).next() {
            Some(name) if span.file > 0 && location.origin.is_none() => {
                format!("{location} of {name}")
            }
            _ => location.to_string(),
        }
    }

    pub(super) fn excerpt(&self, span: Span) -> Excerpt {
        let file = &self.0[span.file as usize];
        let index = file.line_index(span.start);
        let offset = file.line_starts[index] as usize;
        let line = file.text[offset..].lines().next().unwrap_or_default();
        let [start, end] = [span.start, span.end].map(|at| (at as usize - offset).min(line.len()));
        let from = line.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let to = line.ceil_char_boundary(start + EXCERPT_REACH);
        Excerpt {
            span,
            file: file.name.clone(),
            line: index + 1,
            skipped: line[..from].chars().count(),
            text: line[from..to].to_owned(),
            marked: start - from..end.min(to) - from,
        }
    }
}

/// The place that a line's comment names, and the code that follows it, if any.
fn origin_of(line: &str) -> Option<(&str, &str)> {
    line.match_indices(ORIGIN_MARK).find_map(|(start, _)| {
        let comment = line[start + ORIGIN_MARK.len()..].trim_end();
        let (place, code) = comment.split_once(CODE_MARK).unwrap_or((comment, ""));
        place.rsplit_once(':')?.1.parse::<u32>().ok().map(|_| (place, code))
    })
}
