//! The language's types.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_base::RemEuclid;
use dashu_int::IBig;

use super::{Number, Value, power_of_ten};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IntType {
    pub signed: bool,
    pub bits: u8,
}

impl IntType {
    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub fn holds(self, whole: &IBig) -> bool {
        i128::try_from(whole).is_ok_and(|whole| (self.min()..=self.max()).contains(&whole))
    }

    /// The value of this type with the same low bits as `whole`.
    pub fn wrap(self, whole: &IBig) -> IBig {
        if self.holds(whole) {
            return whole.clone();
        }
        let min = IBig::from(self.min());
        (whole - &min).rem_euclid(IBig::ONE << usize::from(self.bits)) + min
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatType {
    F32,
    F64,
}

impl FloatType {
    /// The nearest value of this type, ties to even.
    pub fn nearest(self, number: &Number) -> Value {
        match self {
            Self::F32 => Value::F32(number.to_f32().value()),
            Self::F64 => Value::F64(number.to_f64().value()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Enum {
    pub name: String,
    /// Never empty. A value of the enum is the number of its member, from 0.
    pub members: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Record {
    pub name: String,
    /// Never empty.
    pub fields: Vec<(String, Type)>,
    /// The number of scalars in it.
    pub size: usize,
    pub kind: RecordKind,
}

/// Optional values and lists are records whose fields have no names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RecordKind {
    Declared,
    /// Whether there is a value, and then the value or else a zero.
    Optional,
    /// The length, and then an array with zeros past that length. This is the least length.
    List(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Bool,
    Int,
    Real,
    /// A real with this many places.
    Decimal(u8),
    Sized(IntType),
    Float(FloatType),
    String,
    /// Held as a number of days.
    Date,
    Enum(Arc<Enum>),
    /// Never empty. Inputs and outputs of this type or the next are held as their scalars.
    Array(Arc<Type>, usize),
    Record(Arc<Record>),
}

impl Type {
    pub fn optional(inner: Self) -> Self {
        Self::unnamed(format!("{inner}?"), [Self::Bool, inner], RecordKind::Optional)
    }

    pub fn list(element: Self, least: usize, most: usize) -> Self {
        let name = format!("[{element}; {least}..={most}]");
        Self::unnamed(name, [Self::Int, Self::Array(element.into(), most)], RecordKind::List(least))
    }

    fn unnamed(name: String, parts: [Self; 2], kind: RecordKind) -> Self {
        let (size, fields) = (1 + parts[1].size(), parts.map(|ty| (String::new(), ty)).into());
        Self::Record(Record { name, fields, size, kind }.into())
    }

    /// Whether it is an optional or a list.
    pub fn is_padded(&self) -> bool {
        matches!(self, Self::Record(it) if it.kind != RecordKind::Declared)
    }

    /// The `T` of `T?`.
    pub fn if_optional(&self) -> Option<&Self> {
        matches!(self, Self::Record(it) if it.kind == RecordKind::Optional).then(|| self.part(1))?
    }

    /// A list's type of elements, and its range of lengths.
    pub fn if_list(&self) -> Option<(&Self, RangeInclusive<usize>)> {
        match (self, self.part(1)?) {
            (Self::Record(it), Self::Array(element, most))
                if let RecordKind::List(least) = it.kind =>
            {
                Some((element, least..=*most))
            }
            _ => None,
        }
    }

    /// The value of this optional or list type that holds `items`. `None` if they are too many.
    pub fn holding(&self, mut items: Vec<Value>) -> Option<Value> {
        let (count, room) = (items.len(), self.size() - 1);
        let element =
            self.if_optional().or(self.if_list().map(|it| it.0)).filter(|_| count <= room)?;
        items.resize(room, element.zero());
        Some(Value::Array(match self.if_optional() {
            Some(_) => [Value::Bool(count == 1), items.remove(0)].into(),
            None => [Value::whole(count), Value::Array(items.into())].into(),
        }))
    }

    /// The type of the items of an array or a list, or of an optional value; else this one.
    pub fn element(&self) -> &Self {
        match self {
            Self::Array(element, _) => element,
            _ => self.if_optional().or(self.if_list().map(|it| it.0)).unwrap_or(self),
        }
    }

    /// Whether it has an order.
    pub fn is_ordered(&self) -> bool {
        !self.is_compound() && !matches!(self, Self::Bool | Self::String | Self::Enum(_))
    }

    pub fn is_compound(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Record(_))
    }

    /// The number of scalars in a value.
    pub fn size(&self) -> usize {
        match self {
            Self::Array(element, length) => length * element.size(),
            Self::Record(record) => record.size,
            _ => 1,
        }
    }

    /// The type of an element or a field.
    pub fn part(&self, at: usize) -> Option<&Self> {
        match self {
            Self::Array(element, length) => (at < *length).then_some(element),
            Self::Record(record) => record.fields.get(at).map(|(_, ty)| ty),
            _ => None,
        }
    }

    /// The types of the elements or the fields.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        (0..).map_while(|at| self.part(at))
    }

    /// The distance between neighbouring values, for exact types that have one.
    pub fn step(&self) -> Option<Number> {
        match self {
            Self::Bool | Self::Int | Self::Sized(_) | Self::Date | Self::Enum(_) => {
                Some(Number::ONE)
            }
            Self::Decimal(places) => Some(power_of_ten(-i32::from(*places))),
            Self::Real | Self::Float(_) | Self::String | Self::Array(..) | Self::Record(_) => None,
        }
    }

    /// Whether a result of this type can be the same as one of the other.
    pub fn compares_with(&self, other: &Self) -> bool {
        let is_number = |ty: &Self| ty.is_ordered() && *ty != Self::Date;
        match (self, other) {
            // An earlier release's enum is renumbered to start with the members of the later one.
            (Self::Enum(a), Self::Enum(b)) => {
                a.name == b.name && a.members.iter().zip(&b.members).all(|(a, b)| a == b)
            }
            _ => self == other || is_number(self) && is_number(other),
        }
    }

    /// `false`, 0, the empty string, the first member, or a compound of those.
    pub fn zero(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Float(float) => float.nearest(&Number::ZERO),
            Self::String => Value::String("".into()),
            Self::Array(element, length) => Value::Array(vec![element.zero(); *length].into()),
            Self::Record(_) => Value::Array(self.parts().map(Self::zero).collect()),
            _ => Value::Number(Number::ZERO),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int => f.write_str("int"),
            Self::Real => f.write_str("real"),
            Self::Decimal(places) => write!(f, "decimal({places})"),
            Self::Sized(int) => write!(f, "{}{}", if int.signed { 'i' } else { 'u' }, int.bits),
            Self::Float(FloatType::F32) => f.write_str("f32"),
            Self::Float(FloatType::F64) => f.write_str("f64"),
            Self::String => f.write_str("string"),
            Self::Date => f.write_str("date"),
            Self::Enum(declared) => f.write_str(&declared.name),
            Self::Record(record) => f.write_str(&record.name),
            Self::Array(element, length) => write!(f, "[{element}; {length}]"),
        }
    }
}
