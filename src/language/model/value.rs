//! Values. A value does not know its type: an `int`, a `u8` and an enum member are all numbers.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_base::BitTest;

use super::{Number, Type, compare_numbers, show_number};
use crate::calendar;

/// `==` is identity: a NaN equals itself, and the two zeros differ. [`Value::compare`] is the
/// language's comparison.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    Number(Number),
    F32(f32),
    F64(f64),
    String(Arc<str>),
    /// An array's elements, or a record's fields.
    Array(Arc<[Value]>),
}

impl Value {
    pub fn whole(whole: impl Into<Number>) -> Self {
        Self::Number(whole.into())
    }

    /// The scalars among `values` and within them, in order.
    pub fn leaves(values: &[Self]) -> impl Iterator<Item = &Self> {
        let (mut current, mut outer) = (values.iter(), Vec::new());
        std::iter::from_fn(move || {
            loop {
                match current.next() {
                    Some(Self::Array(parts)) => {
                        outer.push(std::mem::replace(&mut current, parts.iter()))
                    }
                    None => current = outer.pop()?,
                    leaf => return leaf,
                }
            }
        })
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The bits in a number's numerator or denominator, or the bytes in a string.
    pub fn size(&self) -> usize {
        match self {
            Self::Number(number) => {
                number.numerator().bit_len().max(number.denominator().bit_len())
            }
            Self::String(text) => text.len(),
            _ => 0,
        }
    }

    pub fn float(&self) -> Option<f64> {
        match self {
            Self::F32(float) => Some(f64::from(*float)),
            Self::F64(float) => Some(*float),
            _ => None,
        }
    }

    /// The exact rational value of a number or a finite float; 0 or 1 for a Boolean.
    pub fn exact(&self) -> Option<Number> {
        match self {
            Self::Bool(truth) => Some(u8::from(*truth).into()),
            Self::Number(number) => Some(number.clone()),
            _ => Number::try_from(self.float()?).ok(),
        }
    }

    #[inline]
    pub fn small_whole(&self) -> Option<i64> {
        match self {
            Self::Number(number) if number.denominator().is_one() => {
                number.numerator().try_into().ok()
            }
            _ => None,
        }
    }

    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Number(number) => usize::try_from(number.numerator()).ok(),
            _ => None,
        }
    }

    /// `None` where either is a NaN.
    #[inline]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => Some(compare_numbers(a, b)),
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            _ => self.float()?.partial_cmp(&other.float()?),
        }
    }

    /// Like `==`, but compares a float and an exact number by value, since two versions may return
    /// different numeric types.
    pub fn is_same_result(&self, other: &Self) -> bool {
        match (self.float_bits(), other.float_bits()) {
            (Some(a), Some(b)) => a == b,
            (None, None) => self == other,
            _ => self.exact() == other.exact(),
        }
    }

    /// The elements of an array or a list, or an optional value if it is there.
    pub fn items(&self, ty: &Type) -> &[Self] {
        let Self::Array(parts) = self else { return std::slice::from_ref(self) };
        match (&parts[..], ty) {
            ([length, Self::Array(all)], _) if ty.if_list().is_some() => {
                &all[..length.index().unwrap_or(0).min(all.len())]
            }
            ([is_given, _], _) if ty.if_optional().is_some() => {
                &parts[1..1 + usize::from(is_given.is_true())]
            }
            _ => parts,
        }
    }

    /// Whether this stands for an output that an earlier release does not have.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Array(parts) if parts.is_empty())
    }

    /// As a table cell holds it: a string has no quotes.
    pub fn text(&self, ty: &Type) -> String {
        match (self, ty) {
            (Self::Bool(truth), _) => truth.to_string(),
            (Self::Number(number), Type::Decimal(places)) => show_number(number, (*places).into()),
            (Self::Number(number), Type::Enum(declared)) => self
                .index()
                .and_then(|index| declared.members.get(index).cloned())
                .unwrap_or_else(|| show_number(number, 0)),
            (_, Type::Date) if let Some(date) = self.small_whole().and_then(calendar::show) => date,
            (Self::Number(number), _) => show_number(number, 0),
            (Self::F32(float), _) => format!("{float:?}"),
            (Self::F64(float), _) => format!("{float:?}"),
            (Self::String(text), _) => text.to_string(),
            (_, Type::Record(_)) if let Some(inner) = ty.if_optional() => {
                self.items(ty).first().map_or("none".into(), |value| value.text(inner))
            }
            (Self::Array(_), _) => {
                let items = self.items(ty).iter();
                let shown: Vec<String> = items.map(|each| each.literal(ty.element())).collect();
                format!("[{}]", shown.join(", "))
            }
        }
    }

    /// As a spec would write it.
    pub fn literal(&self, ty: &Type) -> String {
        match self {
            Self::String(text) => format!("{text:?}"),
            _ => self.text(ty),
        }
    }

    fn float_bits(&self) -> Option<u64> {
        self.float().map(|float| if float.is_nan() { f64::NAN } else { float }.to_bits())
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::F32(_), Self::F32(_)) | (Self::F64(_), Self::F64(_)) => {
                self.float_bits() == other.float_bits()
            }
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(truth) => truth.hash(state),
            Self::Number(number) => number.hash(state),
            Self::F32(_) | Self::F64(_) => self.float_bits().hash(state),
            Self::String(text) => text.hash(state),
            Self::Array(elements) => elements.hash(state),
        }
    }
}
