//! A value of a spec's type, from a table's cell and back.

use super::table::{Cell, Entry};
use crate::diagnostic::{Result, nearest};
use crate::language::model::{End, Input, Number, Op, Type, Value, parse_number};

/// `None` for an empty cell. The inner error is for a word that is not a member of the enum.
pub(super) fn value_in(cell: Cell, ty: &Type) -> Result<Option<Result<Value, String>>> {
    let word = cell.word();
    let value = match ty {
        Type::String => Some(Value::String(cell.text().into())),
        _ if word.is_empty() => None,
        Type::Bool => cell.boolean()?.map(Value::Bool),
        Type::Enum(declared) => {
            let bare = word
                .strip_prefix(&declared.name)
                .and_then(|rest| rest.strip_prefix('.'))
                .unwrap_or(word);
            let members = || declared.members.iter().map(String::as_str);
            let loosely: Vec<usize> = match members().position(|member| member == bare) {
                Some(exact) => vec![exact],
                None => (0..declared.members.len())
                    .filter(|&at| declared.members[at].to_lowercase() == bare.to_lowercase())
                    .collect(),
            };
            let [member] = loosely[..] else {
                let hint =
                    nearest(bare, members()).map(|meant| format!("; did you mean `{meant}`?"));
                return Ok(Some(Err(format!(
                    "{} is no member of {}{}",
                    cell.quoted(),
                    declared.name,
                    hint.unwrap_or_default()
                ))));
            };
            Some(Value::whole(member))
        }
        Type::Float(float) => {
            let special = word.parse::<f64>().ok().filter(|special| {
                !special.is_finite() && !word.contains(|c: char| c.is_ascii_digit())
            });
            let wide = match special {
                Some(special) => Value::F64(special),
                None => match cell.number()?.unwrap_or(Number::ZERO) {
                    zero if zero.is_zero() && word.starts_with('-') => Value::F64(-0.0),
                    number => float.nearest(&number),
                },
            };
            Some(Op::ToFloat(*float).apply(&[wide]))
        }
        _ => {
            match word.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok()) {
                Some(bits) => Some(Value::whole(bits)),
                None => cell.number()?.map(Value::Number),
            }
        }
    };
    Ok(value.map(Ok))
}

/// An input's value from its cell, or its default if that is empty. The inner error says why the
/// cell's value is invalid.
pub(super) fn input_in(cell: Option<Cell>, input: &Input) -> Result<Option<Result<Value, String>>> {
    let cell = cell.filter(|cell| !cell.is_blank());
    Ok(match cell.map_or(Ok(None), |cell| value_in(cell, &input.ty))? {
        Some(Ok(value)) if value.float().is_some_and(|float| !float.is_finite()) => {
            Some(Err(format!("{} is not finite", input.name)))
        }
        Some(read) => Some(read.map_err(|unfit| format!("{} = {unfit}", input.name))),
        None => input.default.clone().map(Ok),
    })
}

/// The content of a cell that pdt fills.
pub(super) struct Written {
    pub text: String,
    /// Whether a spreadsheet may take it for a number.
    is_number: bool,
}

impl Written {
    pub fn text(text: String) -> Self {
        Self { text, is_number: false }
    }

    pub fn blank() -> Self {
        Self { text: String::new(), is_number: true }
    }

    pub fn entry(&self) -> Entry<'_> {
        if self.is_number { Entry::number(&self.text) } else { Entry::text(&self.text) }
    }
}

pub(super) fn written(value: &Value, ty: &Type) -> Written {
    let text = value.text(ty);
    let is_number = !matches!(ty, Type::Bool | Type::String | Type::Enum(_))
        && parse_number(&text).is_some()
        && !text.contains('/');
    Written { text, is_number }
}

pub(super) fn written_end(end: &End, ty: Option<&Type>) -> Option<Written> {
    match end {
        End::Nothing => None,
        End::Value(value) => Some(written(value, ty?)),
        End::Error(message) => Some(Written::text(format!("error: {message}"))),
        End::Fault(fault, _) => Some(Written::text(format!("fault: {fault}"))),
    }
}

/// The message of text written as `error: message`.
pub(super) fn error_message(text: &str) -> Option<&str> {
    let (word, message) = text.split_once(':')?;
    word.trim().eq_ignore_ascii_case("error").then(|| message.trim())
}
