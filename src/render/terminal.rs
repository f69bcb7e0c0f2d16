//! A document as text for a terminal or a pipe.
//!
//! On a terminal, text wraps to its width, and a table with too many columns continues below with
//! its first column repeated. In a pipe nothing wraps, so that each row is one line to search. A
//! column of empty cells is left out.

use anstyle::Style;
use comfy_table::{
    Attribute, CellAlignment, Color, ColumnConstraint, ContentLineStyle, LineStyle, TableStyle,
    Width,
};
use rayon::iter::{IndexedParallelIterator, ParallelIterator};
use rayon::slice::ParallelSlice;
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::document::{Block, Cell, CellKind, Document, Table};
use super::wrap::wrap;
use crate::render::data::escape_controls;

const STYLE: TableStyle = TableStyle::new()
    .header_lines(ContentLineStyle::none().junction(' '))
    .header_separator(LineStyle::none().fill('─').junction(' '))
    .content_lines(ContentLineStyle::none().junction(' '));
/// Between columns: the junction, and one space of padding.
const GAP: usize = 2;
/// Longer lines of prose are hard to read, however wide the terminal.
const WIDEST_PROSE: usize = 100;
/// Applies even in a pipe, since every row is padded to the widest cell.
const WIDEST_COLUMN: usize = 1_000;
/// A column is not narrowed below this, and a longer word may be broken.
const NARROWEST_WRAPPED: usize = 18;
const ROWS_PER_JOB: usize = 1_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    /// None in a pipe or a file.
    pub width: Option<usize>,
    pub styled: bool,
}

pub(crate) fn terminal(document: &Document, screen: Screen) -> String {
    let blocks = document.blocks.iter().map(|block| match block {
        Block::Heading(text) => {
            let style = if screen.styled { Style::new().bold().underline() } else { Style::new() };
            format!("{style}{}{style:#}\n", paragraph(text, "", "", screen).trim_end())
        }
        Block::Text(text) => paragraph(text, "", "", screen),
        Block::List(items) => {
            items.iter().map(|item| paragraph(item, "- ", "  ", screen)).collect()
        }
        Block::Table(table) => grid(table, screen),
    });
    blocks.collect::<Vec<String>>().join("\n")
}

fn paragraph(text: &str, first_indent: &str, indent: &str, screen: Screen) -> String {
    let options = Options::new(screen.width.map_or(usize::MAX, |width| width.min(WIDEST_PROSE)))
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&escape_controls(text), options) + "\n"
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: usize,
    least_width: usize,
    numeric: bool,
}

impl Column {
    fn measure(table: &Table, index: usize) -> Self {
        let widest = |text: &str, breaks: &[char]| {
            escape_controls(text).split(breaks).map(UnicodeWidthStr::width).max().unwrap_or(0)
        };
        let cells = table.column(index).map(|cell| widest(&cell.text, &['\n'])).max().unwrap_or(0);
        let heading = &table.header[index];
        let width = cells.max(widest(heading, &['\n'])).clamp(1, WIDEST_COLUMN);
        let least = cells.max(widest(heading, &['\n', ' '])).clamp(1, NARROWEST_WRAPPED);
        Self { index, width, least_width: least, numeric: table.is_numeric(index) }
    }
}

fn grid(table: &Table, screen: Screen) -> String {
    let says_something =
        |&index: &usize| index == 0 || table.column(index).any(|cell| !cell.text.is_empty());
    let columns =
        (0..table.header.len()).filter(says_something).map(|index| Column::measure(table, index));
    let room = screen.width.unwrap_or(usize::MAX);
    let bands = bands(columns, room).into_iter().map(|mut band| {
        narrow(&mut band, room);
        let jobs = table.rows.par_chunks(ROWS_PER_JOB).enumerate();
        jobs.map(|(job, rows)| lines((job == 0).then_some(&table.header), rows, &band, screen))
            .collect::<String>()
    });
    bands.collect::<Vec<String>>().join("\n")
}

fn span(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
}

/// Splits the columns into bands that fit the width, each repeating the first column.
fn bands(mut columns: impl Iterator<Item = Column>, room: usize) -> Vec<Vec<Column>> {
    let Some(first) = columns.next() else { return Vec::new() };
    let (mut full, mut band, mut used) = (Vec::new(), vec![first], first.least_width);
    for column in columns {
        if band.len() > 1 && used + GAP + column.least_width > room {
            full.push(std::mem::replace(&mut band, vec![first]));
            used = first.least_width;
        }
        used += GAP + column.least_width;
        band.push(column);
    }
    full.push(band);
    full
}

/// Narrows the widest columns until the band fits.
fn narrow(band: &mut [Column], room: usize) {
    for _ in room..span(band.iter().map(|column| column.width)) {
        let sensitized = band.iter_mut().filter(|column| column.width > column.least_width);
        let Some(widest) = sensitized.max_by_key(|column| column.width) else { return };
        widest.width -= 1;
    }
}

fn lines(
    header: Option<&Vec<String>>,
    rows: &[Vec<Cell>],
    band: &[Column],
    screen: Screen,
) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(STYLE).force_no_tty();
    if screen.styled {
        grid.enforce_styling().style_text_only();
    }
    let plain = |text: &str| comfy_table::Cell::new(escape_controls(text));
    if let Some(header) = header {
        let heading = |column: &Column| plain(&header[column.index]).add_attribute(Attribute::Bold);
        grid.set_header(band.iter().map(heading));
    }
    for row in rows {
        grid.add_row(band.iter().map(|column| {
            let Some(cell) = row.get(column.index) else { return plain("") };
            let set = comfy_table::Cell::new(wrap(&escape_controls(&cell.text), column.width));
            match cell.kind {
                CellKind::Good => set.fg(Color::DarkGreen),
                CellKind::Doubtful => set.fg(Color::DarkYellow),
                CellKind::Bad => set.fg(Color::DarkRed),
                CellKind::Text | CellKind::Number => set,
            }
        }));
    }
    for (set, column) in grid.column_iter_mut().zip(band) {
        let padding = u16::from(column.index > 0);
        set.set_padding((padding, 0));
        set.set_constraint(ColumnConstraint::Absolute(Width::Fixed(column.width as u16 + padding)));
        if column.numeric {
            set.set_cell_alignment(CellAlignment::Right);
        }
    }
    // The rule under a heading would otherwise run through the padding before it.
    let is_rule = |line: &str| header.is_some() && line.chars().all(|c| c == '─' || c == ' ');
    let tidy = |line: String| if is_rule(&line) { line.replace(" ─", "  ") } else { line };
    grid.lines().map(|line| tidy(line).trim_end().to_owned() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::{Screen, terminal};
    use crate::render::document::{Cell, Document, Table};

    fn shown(table: Table, width: Option<usize>) -> String {
        let mut document = Document::default();
        document.table(table);
        terminal(&document, Screen { width, styled: false })
    }

    #[test]
    fn numbers_go_right_and_control_characters_are_spelt_out() {
        let mut table = Table::new(["test", "cost"]);
        table.row(["a\x1b".into(), Cell::number(5)]);
        assert_eq!(shown(table, None), "test     cost\n───────  ────\na\\u{1b}     5\n");
    }

    #[test]
    fn a_wide_table_fits_and_loses_nothing() {
        let mut table = Table::new((0..40).map(|column| format!("c{column}")));
        table.row((0..40).map(|column| format!("v{column}. {}", "word ".repeat(column)).into()));
        let text = shown(table, Some(80));
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        assert!((0..40).all(|column| text.contains(&format!("v{column}."))));
        assert_eq!(text.matches("word").count(), (0..40).sum::<usize>());
    }
}
