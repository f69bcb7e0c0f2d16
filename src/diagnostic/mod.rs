//! Messages for the user: what is wrong, where, and what to do about it.

mod sources;

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub(crate) use sources::{CODE_MARK, ORIGIN_MARK, Sources, Span};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Severity {
    Error,
    /// The input may be sound, but the solver gave up on something that all else depends on.
    Undecided,
    Warning,
}

/// One source line or a part of a long one, with the bytes that the caret marks.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    span: Span,
    file: String,
    line: usize,
    /// How many characters of the line come before `text`.
    skipped: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    /// The renderer counts columns from the start of `text`, and takes no offset.
    fn correct_column(&self, rendered: &str) -> String {
        let place = |column: usize| format!("{}:{}:{column}", self.file, self.line);
        rendered.replacen(&place(self.column() - self.skipped), &place(self.column()), 1)
    }

    fn column(&self) -> usize {
        self.skipped + self.text[..self.marked.start].chars().count() + 1
    }
}

/// The text that a [`Diagnostic`] points to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The file's name.
    pub file: String,
    /// The first line, from 1.
    pub line: usize,
    /// The first character in that line, from 1.
    pub column: usize,
    /// The whole span, as offsets into the file's text.
    pub bytes: Range<usize>,
}

/// An error or a warning. It holds its own excerpt, so it can be shown without the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    excerpt: Option<Box<Excerpt>>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, message, excerpt: None, notes: Vec::new(), help: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn undecided(self) -> Self {
        Self { severity: Severity::Undecided, ..self }
    }

    pub(crate) fn at(mut self, sources: &Sources, span: Span) -> Self {
        self.excerpt = Some(sources.excerpt(span).into());
        if let Some(origin) = sources.locate(span).origin {
            self.notes.push(format!("from {origin}"));
        }
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Sets the cure.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The message with its first note, in one line.
    pub(crate) fn summary(&self) -> String {
        let note = self.notes.iter().find(|note| note.contains("error")).or(self.notes.first());
        note.map_or(self.message.clone(), |note| format!("{} ({note})", self.message))
    }

    /// Where in a spec it points, if it does.
    pub fn position(&self) -> Option<Position> {
        self.excerpt.as_ref().map(|excerpt| Position {
            file: excerpt.file.clone(),
            line: excerpt.line,
            column: excerpt.column(),
            bytes: excerpt.span.start as usize..excerpt.span.end as usize,
        })
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.excerpt.as_ref().map(|excerpt| excerpt.span)
    }

    /// With its notes and its help broken into lines by `wrap`.
    pub(crate) fn wrapped(&self, wrap: impl Fn(&str) -> String) -> Self {
        let notes = self.notes.iter().map(|note| wrap(note)).collect();
        Self { notes, help: self.help.as_deref().map(wrap), ..self.clone() }
    }

    /// The message as a terminal shows it, with colour codes if `styled`.
    pub(crate) fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error | Severity::Undecided => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let snippet = self.excerpt.as_ref().map(|excerpt| {
            Snippet::source(&excerpt.text)
                .line_start(excerpt.line)
                .path(&excerpt.file)
                .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()))
        });
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(snippet)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.render(&[group]);
        match &self.excerpt {
            Some(excerpt) if excerpt.skipped > 0 => excerpt.correct_column(&rendered),
            _ => rendered,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Bad input, or a stated limit passed. It holds every error that one pass could find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// Each error, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Whether the solver gave up, and the input may well be sound.
    pub fn is_undecided(&self) -> bool {
        self.0.iter().all(|diagnostic| diagnostic.severity == Severity::Undecided)
    }

    /// Fails with `found`, unless it is empty.
    pub(crate) fn unless_empty(found: Vec<Diagnostic>) -> Result<()> {
        if found.is_empty() { Ok(()) } else { Err(Self(found)) }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&messages.join("\n\n"))
    }
}

impl std::error::Error for Error {}

/// The candidate of which `word` is most likely a misspelling, if any is close.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.chars().count() + 1) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 4 * tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// `1 test`, `2 tests`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of `names`, and how many more there are.
pub(crate) fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>, shown: usize) -> String {
    let hidden = names.len().saturating_sub(shown);
    let listed = names.take(shown).collect::<Vec<_>>().join(", ");
    if hidden == 0 { listed } else { format!("{listed} and {hidden} more") }
}

/// The first `most` characters of a text, and `…` if there are more.
pub(crate) fn shortened(text: String, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{} …", text[..end].trim_end()),
        None => text,
    }
}

/// Six hexadecimal digits that stand for `text` in an id.
pub(crate) fn short_digest(text: &str) -> String {
    use sha2::Digest;
    sha2::Sha256::digest(text)[..3].iter().map(|byte| format!("{byte:02x}")).collect()
}
