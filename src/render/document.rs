//! A format-neutral document, which is then rendered for a terminal, as Markdown or as HTML.

use crate::diagnostic::some_of;
use crate::report::Place;

const MAX_WHOLE: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub blocks: Vec<Block>,
    /// Whether its readers have no other form to turn to, so that long lists are to be kept.
    pub is_whole: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Heading(String),
    /// A paragraph. Backquotes mark code; all else is plain text.
    Text(String),
    List(Vec<String>),
    Table(Table),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// A line break in a cell's text is kept.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub text: String,
    pub kind: CellKind,
    pub link: Option<Box<Link>>,
}

/// What a cell refers to, for a form that has links.
#[derive(Clone, Debug)]
pub(crate) enum Link {
    /// The cell lists these ids, or the first so many.
    Tests(Vec<String>, usize),
    Line(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellKind {
    Text,
    /// Right-aligned, and a number in a spreadsheet.
    Number,
    Good,
    Doubtful,
    Bad,
}

impl Cell {
    pub fn new(text: impl ToString, kind: CellKind) -> Self {
        Self { text: text.to_string(), kind, link: None }
    }

    pub fn number(number: impl ToString) -> Self {
        Self::new(number, CellKind::Number)
    }

    pub fn test(id: &str) -> Self {
        Self::tests(&[id.to_owned()], 1)
    }

    /// The first `most` of these tests, and how many more there are.
    pub fn tests(ids: &[String], most: usize) -> Self {
        Self::from(some_of(ids.iter().map(String::as_str), most))
            .linked(Link::Tests(ids.to_vec(), most))
    }

    pub fn linked(self, link: Link) -> Self {
        Self { link: Some(link.into()), ..self }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), kind: CellKind::Text, link: None }
    }
}

impl Table {
    pub fn new<T: Into<String>>(header: impl IntoIterator<Item = T>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl Document {
    /// How many items of a list to show, where a terminal gets `few`.
    pub fn most(&self, few: usize) -> usize {
        if self.is_whole { MAX_WHOLE } else { few }
    }

    /// Says so if a list of `total` items was cut to `shown`.
    pub fn note_if_cut(&mut self, total: usize, shown: usize) {
        if total > shown {
            self.text(format!("And {} more; `--format json` lists all.", total - shown));
        }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    pub fn note_if_incomplete(&mut self, complete: bool, causes: &[String]) {
        if !complete {
            let lead =
                "This is incomplete: there may be more than is shown, and figures may be off.";
            self.text(causes.iter().fold(lead.to_owned(), |text, cause| text + " " + cause));
        }
    }

    /// An empty list adds nothing.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.blocks.push(Block::List(items));
        }
    }

    /// A table without rows adds nothing.
    pub fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }
}

/// A command's result. It serialises as its JSON document, and describes itself for people.
pub(crate) trait Report: serde::Serialize {
    fn describe(&self, document: &mut Document);

    fn sheet(&self) -> Sheet<'_>;
}

/// The one table that a report is as CSV or as a workbook: complete, and with plain numbers.
pub(crate) enum Sheet<'a> {
    Table(Table),
    Suite(&'a crate::files::table::Table),
}
