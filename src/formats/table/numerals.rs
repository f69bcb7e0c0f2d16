//! Numbers as each country writes them: `1,234.5`, `1.234,5`, `1 234,5`.

use crate::model::Number;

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

/// The quick way for a short decimal such as `12.5`, whose point cannot be grouping anything.
pub(super) fn simple(word: &str) -> Option<Number> {
    let (whole, fraction) = word.split_once('.').filter(|_| word.len() <= 19)?;
    if whole.is_empty() || (fraction.len() == 3 && whole.len() <= 3 && whole != "0") {
        return None;
    }
    let append =
        |value: u64, byte: u8| byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'));
    let digits = whole.bytes().chain(fraction.bytes()).try_fold(0, append)?;
    Some(Number::from_parts(digits.into(), 10u64.pow(fraction.len() as u32).into()))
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
