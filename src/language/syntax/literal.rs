//! Reads names, strings and numbers.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::reader::{Pair, Reader};
use super::{ExprKind, MAX_BYTES, Name, Rule};
use crate::calendar;
use crate::diagnostic::{Diagnostic, Result};
use crate::number::{Number, parse_number};

const MAX_DIGITS: usize = 5_000;

impl Reader<'_> {
    /// A name, a label or a string.
    pub(super) fn name(&self, pair: Pair) -> Result<Name> {
        let text = match pair.as_rule() {
            Rule::string => self.string(&pair)?,
            _ => pair.as_str().to_owned(),
        };
        Ok(Name { text, span: self.span(&pair) })
    }

    pub(super) fn first_name(&self, pair: &Pair) -> Result<Name> {
        self.name(self.child(pair, &[Rule::name, Rule::label, Rule::string])?)
    }

    pub(super) fn string(&self, pair: &Pair) -> Result<String> {
        let quoted = pair.as_str();
        let mut rest = &quoted[1..quoted.len() - 1];
        let mut text = String::new();
        while let Some((plain, escape)) = rest.split_once('\\') {
            let Some((meant, after)) = unescape(escape) else {
                let start = pair.as_span().end() - escape.len() - 2;
                let end = start + 1 + escape.chars().next().map_or(0, char::len_utf8);
                let error =
                    Diagnostic::error(format!("unknown escape `{}`", &self.text[start..end]))
                        .help(r#"the escapes are `\\`, `\"`, `\n`, `\r`, `\t`, `\0` and `\u{e9}`"#);
                return Err(self.refuse(self.span_of(start, end), error));
            };
            text.push_str(plain);
            text.push(meant);
            rest = after;
        }
        Ok(text + rest)
    }

    pub(super) fn number(&self, pair: &Pair) -> Result<ExprKind> {
        let written = pair.as_str().replace('_', "").to_ascii_lowercase();
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find_map(|(prefix, radix)| Some((written.strip_prefix(prefix)?, radix)));
        let value = match radix {
            _ if written.len() > MAX_DIGITS + 2 => None,
            Some((digits, radix)) => UBig::from_str_radix(digits, radix).ok().map(Into::into),
            None => parse_number(&written),
        };
        if let Some(value) = value {
            self.count_digits(&value, pair)?;
            let whole = radix.is_some() || !written.contains(['.', 'e']);
            return Ok(ExprKind::Number { value, whole });
        }
        let error = if written.len() > MAX_DIGITS || written.parse::<f64>().is_ok() {
            Diagnostic::error("this number is too long to work with")
                .help("the limit is 5,000 digits, and an exponent of 5,000")
        } else {
            Diagnostic::error(format!("`{}` is not a number", pair.as_str()))
                .help("write numbers like `12`, `0.5`, `1e-3` or `0xFF`; `5 as u8` gives a type")
        };
        Err(self.refuse(self.span(pair), error))
    }

    pub(super) fn date(&self, pair: &Pair) -> Result<ExprKind> {
        calendar::parse(pair.as_str()).map(ExprKind::Date).ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no date {}", pair.as_str()));
            self.refuse(self.span(pair), error.help("for a subtraction, put spaces around `-`"))
        })
    }

    /// Counts a number's expanded digits toward the size limit, since `1e5000` is short to write.
    fn count_digits(&self, value: &Number, pair: &Pair) -> Result<()> {
        let digits = (value.numerator().bit_len() + value.denominator().bit_len()) / 4;
        self.digits.set(self.digits.get() + digits);
        if self.digits.get() <= MAX_BYTES {
            return Ok(());
        }
        let error =
            Diagnostic::error("written out, the numbers take the spec past the limit of 16 MiB")
                .help("give a long number a name with `const`, and use that");
        Err(self.refuse(self.span(pair), error))
    }
}

/// Decodes the escape that follows a backslash. Returns its character and the remaining text.
fn unescape(escape: &str) -> Option<(char, &str)> {
    if let Some(code) = escape.strip_prefix("u{") {
        let (digits, rest) = code.split_once('}')?;
        return Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest));
    }
    let meant = match escape.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        itself @ ('\\' | '"' | '\'') => itself,
        _ => return None,
    };
    Some((meant, &escape[1..]))
}
