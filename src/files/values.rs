//! A value of a spec's type, from a table's cell and back.

use super::table::{Cell, Entry, Header};
use crate::calendar;
use crate::diagnostic::{Result, nearest};
use crate::language::model::{Column, End, Number, Op, Spec, Type, Value, parse_number};

/// `None` for an empty cell. The inner error is for a word that is not a member of the enum.
pub(super) fn value_in(cell: Cell, ty: &Type) -> Result<Option<Result<Value, String>>> {
    let word = cell.word();
    let value = match ty {
        Type::String => Some(Value::String(cell.text().into())),
        _ if let Some(inner) = ty.if_optional() => {
            let is_none = word.eq_ignore_ascii_case("none") && *inner != Type::String;
            return Ok(match value_in(cell, inner) {
                Ok(Some(Ok(value))) => ty.holding(vec![value]).map(Ok),
                _ if is_none => Some(Ok(ty.zero())),
                other => other?,
            });
        }
        _ if word.is_empty() => None,
        Type::Date => Some(Value::whole(date_in(cell)?)),
        Type::Array(..) | Type::Record(_) => {
            let (element, length) = (ty.element(), &(ty.size() - usize::from(ty.is_padded())));
            let items =
                cell.items().map(|item| value_in(item, element)).collect::<Result<Vec<_>>>()?;
            let gap = || Err(format!("{} has a gap", cell.quoted()));
            let items: Result<Vec<Value>, String> =
                items.into_iter().map(|item| item.unwrap_or_else(gap)).collect();
            return Ok(Some(items.and_then(|mut items| {
                if items.len() > *length {
                    return Err(format!(
                        "{} has {} elements, not {length}",
                        cell.quoted(),
                        items.len()
                    ));
                }
                if let Some(list) = ty.holding(items.clone()) {
                    return Ok(list);
                }
                items.resize(*length, element.zero());
                Ok(Value::Array(items.into()))
            })));
        }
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

/// Takes the year first, or the day first with points. Slashes leave the order open otherwise.
fn date_in(cell: Cell) -> Result<i64> {
    let word = cell.word();
    let word = ["T00:00:00", " 00:00:00", " 00:00"]
        .iter()
        .find_map(|it| word.strip_suffix(it))
        .unwrap_or(word);
    let turned = word.rsplit('.').collect::<Vec<_>>().join("-");
    let days = calendar::parse(&word.replace(['/', '.'], "-")).or_else(|| calendar::parse(&turned));
    days.ok_or_else(|| {
        let error = cell.error(format!("{} is no date, or not clearly one", cell.quoted()));
        error.help("write the year first, as in 2025-04-01").into()
    })
}

/// Appends a column's inputs from its cell, or their defaults if that is empty. If the cell's value
/// is invalid, they have none, and the reason is returned.
pub(super) fn push_inputs(
    spec: &Spec,
    column: &Column,
    cell: Option<Cell>,
    inputs: &mut Vec<Option<Value>>,
) -> Result<Option<String>> {
    let cell = cell.filter(|cell| !cell.is_blank());
    let unfit = match cell.map_or(Ok(None), |cell| value_in(cell, &column.ty))? {
        Some(Ok(value)) => {
            let all = [value];
            if Value::leaves(&all).all(|leaf| leaf.float().is_none_or(f64::is_finite)) {
                let count = usize::from(column.ty.is_padded()) + all[0].items(&column.ty).len();
                inputs.extend(Value::leaves(&all).take(count).cloned().map(Some));
                let padding = &spec.inputs[inputs.len()..column.leaves.end];
                inputs.extend(padding.iter().map(|input| input.default.clone()));
                return Ok(None);
            }
            format!("{} is not finite", column.name)
        }
        Some(Err(unfit)) => format!("{} = {unfit}", column.name),
        None => {
            inputs.extend(
                spec.inputs[column.leaves.clone()].iter().map(|input| input.default.clone()),
            );
            return Ok(None);
        }
    };
    inputs.resize(column.leaves.end, None);
    Ok(Some(unfit))
}

/// The columns, with an array spread over its elements if only those have headings, as `t[2]` or
/// `t_2`. `prefix` comes before each name in a heading.
pub(super) fn as_headed(columns: &[Column], header: &Header, prefix: &str) -> Vec<Column> {
    let has = |name: &str| !header.all_of(&[&format!("{prefix}{name}")]).is_empty();
    let spread = |column: &Column| {
        let is_free = |name: &str| columns.iter().all(|other| *other.name != *name);
        let mut forms = [("[", "]"), ("_", "")]
            .into_iter()
            .filter(|_| column.is_array() && !has(&column.name))
            .map(|(open, close)| {
                column.spread(|at| format!("{}{open}{at}{close}", column.name)).collect::<Vec<_>>()
            });
        forms.find(|elements| elements.iter().any(|it| has(&it.name) && is_free(&it.name)))
    };
    columns
        .iter()
        .flat_map(|column| spread(column).unwrap_or_else(|| vec![column.clone()]))
        .collect()
}

pub(super) fn names(columns: &[Column]) -> Vec<&str> {
    columns.iter().map(|column| &*column.name).collect()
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
    if let Some(inner) = ty.if_optional() {
        return value.items(ty).first().map_or_else(Written::blank, |value| written(value, inner));
    }
    let text = value.text(ty);
    let is_number = !matches!(ty, Type::Bool | Type::String | Type::Enum(_))
        && parse_number(&text).is_some()
        && !text.contains('/');
    Written { text, is_number }
}

/// As [`written`], but `none` is spelt out, since an empty cell expects nothing.
pub(super) fn written_output(value: &Value, ty: &Type) -> Written {
    match value.items(ty) {
        [] if *ty.element() != Type::String => Written::text(value.text(ty)),
        _ => written(value, ty),
    }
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
