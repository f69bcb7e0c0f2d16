//! One cell, read as text, a number or a truth value.

use super::numerals::{self, DecimalMark, Numeral, Short};
use super::{Kind, Row, Table};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{Number, parse_number};

/// A cell's content, without its position in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry<'a> {
    pub(super) text: &'a str,
    pub(super) kind: Kind,
}

impl<'a> Entry<'a> {
    pub const BLANK: Self = Self { text: "", kind: Kind::Blank };

    /// Text that is never taken for a number. The empty string is not a blank.
    pub fn text(text: &'a str) -> Self {
        Self { text, kind: Kind::Text }
    }

    /// A number as `show_number` writes it.
    pub fn number(text: &'a str) -> Self {
        Self { text, kind: Kind::Number }
    }
}

/// Escapes whitespace other than the ASCII space, so that it shows in a message.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c: char| if c.is_whitespace() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(shown).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub(super) row: Row<'a>,
    pub(super) column: usize,
    pub(super) entry: Entry<'a>,
}

impl<'a> Cell<'a> {
    /// The cell as a string value. Spaces around it are kept if it was quoted or in a workbook.
    pub fn text(self) -> &'a str {
        self.entry.text
    }

    /// The cell as a name or keyword: never with spaces around it.
    pub fn word(self) -> &'a str {
        self.entry.text.trim()
    }

    /// Whether nothing at all is written here. `""` is the empty string, and not blank.
    pub fn is_blank(self) -> bool {
        self.entry.kind == Kind::Blank
    }

    /// The content, to copy into another table.
    pub fn entry(self) -> Entry<'a> {
        self.entry
    }

    /// The items of a list such as `[1, 2.5, 3]`, in which only a point starts decimals. Semicolons or
    /// spaces may stand for the commas, and the brackets may be left out.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let list = self.word().trim_start_matches(['[', '{']).trim_end_matches([']', '}']).trim();
        let separator = [';', ','].into_iter().find(|&mark| list.contains(mark));
        let items = list.split_terminator(move |letter: char| {
            separator.map_or(letter.is_whitespace(), |it| it == letter)
        });
        let items = items.filter(move |text| separator.is_some() || !text.is_empty());
        items.map(move |text| Self { entry: Entry::number(text.trim()), ..self })
    }

    /// The exact number written here, or None if the cell is empty.
    pub fn number(self) -> Result<Option<Number>> {
        let word = self.word();
        if word.is_empty() {
            return Ok(None);
        }
        if let Some((digits, places)) = self.short_decimal() {
            return Ok(Some(Number::from_parts(digits.into(), 10u64.pow(places).into())));
        }
        let number = if self.entry.kind == Kind::Number || !word.contains(numerals::is_special) {
            parse_number(word)
        } else {
            match numerals::read(word) {
                Some(Numeral::Certain { plain, .. }) => parse_number(&plain),
                Some(Numeral::Doubtful { mark }) => parse_number(&self.settle(word, mark)?),
                None => None,
            }
        };
        number.map(Some).ok_or_else(|| {
            // If it parses as a float and is not `NaN` or `inf`, then only its length was wrong.
            let (flaw, cure) = if word.parse::<f64>().is_ok() && word.contains(char::is_numeric) {
                ("is too long to work with", "the limit is 5,000 digits, and an exponent of 5,000")
            } else {
                ("is not a number", "write a number such as 12, -0.5 or 1e-3")
            };
            self.error(format!("{} {flaw}", self.quoted())).help(cure).into()
        })
    }

    /// A fast path for large logs: the digits and decimal places of a simple number such as `12.5`.
    /// On `None`, fall back to [`Self::number`].
    pub fn short_decimal(self) -> Option<(u64, u32)> {
        let Short { digits, places, mark, doubtful } = numerals::short(self.word())?;
        let certain = !doubtful || self.entry.kind == Kind::Number || self.starts_decimals(mark?);
        certain.then_some((digits, places))
    }

    /// Whether `mark` is known to be this cell's decimal mark.
    fn starts_decimals(self, mark: DecimalMark) -> bool {
        let table = self.row.table;
        let usual = (table.dialect.delimiter == Some(b',')).then_some(DecimalMark::Point);
        table.dialect.decimal_mark.or_else(|| table.decimal_mark(self.column)).or(usual)
            == Some(mark)
    }

    /// Decides whether the `mark` in a `word` such as `1,234` starts decimals or groups thousands.
    fn settle(self, word: &str, mark: DecimalMark) -> Result<String> {
        let word = word.replace('−', "-");
        let (decimal, grouped) = (word.replace(',', "."), word.replace(mark.symbol(), ""));
        if self.starts_decimals(mark) {
            return Ok(decimal);
        }
        if self.row.table.dialect.decimal_mark.is_some() {
            return Ok(grouped);
        }
        Err(self
            .error(format!("`{word}` may mean {decimal} or {grouped}"))
            .help(format!(
                "pass `--decimal-mark point` or `--decimal-mark comma`, or write {word}0 for \
             the first or {grouped} for the second"
            ))
            .into())
    }

    /// The truth value written here, or None if the cell is empty.
    pub fn boolean(self) -> Result<Option<bool>> {
        let word = self.word();
        let among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
        if word.is_empty() {
            Ok(None)
        } else if among(&["1", "true", "yes", "y", "t", "1.0", "1,0"]) {
            Ok(Some(true))
        } else if among(&["0", "false", "no", "n", "f", "0.0", "0,0"]) {
            Ok(Some(false))
        } else {
            Err(self
                .error(format!("{} is neither true nor false", self.quoted()))
                .help("write true or false, yes or no, or 1 or 0")
                .into())
        }
    }

    /// Fails if a name is stored as a number that may display differently: a workbook holds 7 where
    /// it shows `007`, and 1.1 for `1.10`.
    pub fn refuse_if_shown_otherwise(self) -> Result<()> {
        let is_doubtful = self.word().contains('.') || self.row.table.framing.pads_numbers;
        if self.entry.kind != Kind::Number || !is_doubtful {
            return Ok(());
        }
        let error = self.error(format!(
            "{} is stored as a number, and may be shown with more zeros",
            self.quoted()
        ));
        Err(error
            .help("format the column as text and type the names again, or save it as CSV")
            .into())
    }

    /// The text in backquotes, cut to a length that suits a message.
    pub fn quoted(self) -> String {
        let word = self.word();
        match word.char_indices().nth(60) {
            Some((cut, _)) => format!("`{}…`", visible(&word[..cut])),
            None => format!("`{}`", visible(word)),
        }
    }

    /// ``suite.csv, row 7, column `cost` ``.
    pub fn place(self) -> String {
        format!("{}, column {}", self.row.place(), self.row.table.header.label(self.column))
    }

    /// An error that names this cell's file, row and column.
    pub fn error(self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(format!("{}: {}", self.place(), message.as_ref()))
    }
}

impl Table {
    /// The decimal mark of a column, if some of its cells show one and none shows the other.
    pub(super) fn decimal_mark(&self, column: usize) -> Option<DecimalMark> {
        *self.marks[column].get_or_init(|| {
            let mut shown = self.rows().filter_map(|row| {
                let cell = Some(row.cell(column))
                    .filter(|cell| matches!(cell.entry.kind, Kind::Untyped | Kind::Verbatim))?;
                if let Some(short) = numerals::short(cell.word()) {
                    return short.mark.filter(|_| !short.doubtful);
                }
                match numerals::read(cell.word())? {
                    Numeral::Certain { mark, .. } => mark,
                    Numeral::Doubtful { .. } => None,
                }
            });
            let first = shown.next()?;
            shown.all(|mark| mark == first).then_some(first)
        })
    }
}
