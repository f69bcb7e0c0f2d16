//! Numbers as each country writes them: `1,234.5`, `1.234,5`, `1 234,5`.

use crate::language::model::{Number, parse_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub(super) fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

pub(super) enum Numeral {
    /// `plain` has a decimal point and no grouping; `mark` is the one that the text reveals.
    Certain { plain: String, mark: Option<DecimalMark> },
    /// As in `1,234`: `mark` may start the decimals or group the thousands.
    Doubtful { mark: DecimalMark },
}

const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Whether a number that holds `character` needs [`read`].
pub(super) fn is_special(character: char) -> bool {
    matches!(character, '.' | ',' | '−') || GROUPERS.contains(&character)
}

/// An unsigned number of at most 18 digits and one mark, as nearly all cells hold. Reading one
/// allocates nothing.
#[derive(Clone, Copy)]
pub(super) struct Short {
    pub digits: u64,
    pub places: u32,
    pub mark: Option<DecimalMark>,
    /// Whether the mark may group thousands instead.
    pub doubtful: bool,
}

pub(super) fn short(word: &str) -> Option<Short> {
    if word.is_empty() || word.len() > 18 {
        return None;
    }
    let (mut digits, mut found) = (0, None);
    for (at, byte) in word.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
            b'.' if at > 0 && found.is_none() => found = Some((at, DecimalMark::Point)),
            b',' if at > 0 && found.is_none() => found = Some((at, DecimalMark::Comma)),
            _ => return None,
        }
    }
    let places = found.map_or(0, |(at, _)| word.len() - at - 1) as u32;
    let doubtful = places == 3 && word.len() <= 7 && !word.starts_with('0');
    Some(Short { digits, places, mark: found.map(|(_, mark)| mark), doubtful })
}

pub(super) fn read(word: &str) -> Option<Numeral> {
    let sign = if word.starts_with(['-', '−']) { "-" } else { "" };
    let unsigned = word.strip_prefix(['-', '−', '+']).unwrap_or(word);
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let power = exponent.get(1..).map(str::parse::<i32>);
    if power.is_some_and(|power| power.is_err()) {
        return None;
    }
    let with = |mark| plain(digits, mark).map(|digits| format!("{sign}{digits}{exponent}"));
    let certain = |plain, mark| Some(Numeral::Certain { plain, mark });
    let mark = if digits.contains(',') { DecimalMark::Comma } else { DecimalMark::Point };
    match (with(mark), with(mark.other())) {
        (Some(one), Some(other)) if one == other => certain(one, None),
        (Some(_), Some(_)) if exponent.is_empty() => Some(Numeral::Doubtful { mark }),
        (Some(plain), _) => certain(plain, Some(mark)),
        (None, Some(plain)) => certain(plain, Some(mark.other())),
        (None, None) => None,
    }
}

/// A number that a program wrote, with no column to compare it to. A lone point starts decimals.
/// None if it is no number, or if its comma may be either mark and none is `stated`.
pub(crate) fn standalone_number(word: &str, stated: Option<DecimalMark>) -> Option<Number> {
    parse_number(&match (read(word)?, stated) {
        (Numeral::Certain { plain, .. }, _) => plain,
        (Numeral::Doubtful { mark: DecimalMark::Point }, _) => word.to_owned(),
        (_, Some(DecimalMark::Comma)) => word.replace(',', "."),
        (_, Some(DecimalMark::Point)) => word.replace(',', ""),
        (_, None) => return None,
    })
}

/// `digits` without grouping and with a point, if they are well formed with this decimal `mark`.
fn plain(digits: &str, mark: DecimalMark) -> Option<String> {
    let all_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = digits.split_once(mark.symbol()).unwrap_or((digits, ""));
    if !all_digits(fraction) || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let Some(grouper) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(format!("{whole}.{fraction}"));
    };
    let mut groups = whole.split(grouper);
    let first = groups.next()?;
    let well_grouped = (grouper == mark.other().symbol() || GROUPERS.contains(&grouper))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && all_digits(group));
    well_grouped.then(|| format!("{}.{fraction}", whole.replace(grouper, "")))
}
