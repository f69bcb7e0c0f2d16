//! C's types, as far as a spec can hold them, and the sizes that the target gives them.

use std::fmt;
use std::rc::Rc;

use super::tokens::Preprocessed;
use crate::language::model::{FloatType, IntType, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Bool,
    Int(IntType),
    Float(FloatType),
}

impl Scalar {
    pub fn bits(self) -> u8 {
        match self {
            Self::Bool => 8,
            Self::Int(int) => int.bits,
            Self::Float(FloatType::F32) => 32,
            Self::Float(FloatType::F64) => 64,
        }
    }

    pub fn zero(self) -> &'static str {
        if self == Self::Bool { "false" } else { "0" }
    }

    fn model(self) -> Type {
        match self {
            Self::Bool => Type::Bool,
            Self::Int(int) => Type::Sized(int),
            Self::Float(float) => Type::Float(float),
        }
    }
}

/// As a spec writes it.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.model().fmt(f)
    }
}

#[derive(Clone)]
pub(super) struct Ty {
    pub kind: Kind,
    pub is_const: bool,
    pub is_volatile: bool,
}

#[derive(Clone)]
pub(super) enum Kind {
    Void,
    Scalar(Scalar),
    /// An unsigned bit-field of this width.
    Bits(IntType, u8),
    Array(Rc<Ty>, Option<usize>),
    Pointer(Rc<Ty>),
    Struct(Rc<Record>),
    /// What cannot be modelled, such as "a union". It is refused only where it is used.
    Other(&'static str),
}

pub(super) struct Record {
    /// Where its definition starts.
    pub id: usize,
    pub fields: Vec<(String, Ty)>,
}

impl From<Kind> for Ty {
    fn from(kind: Kind) -> Self {
        Self { kind, is_const: false, is_volatile: false }
    }
}

impl Ty {
    /// With the qualifiers of the object that it is part of.
    pub fn inside(&self, whole: &Ty) -> Ty {
        Ty {
            kind: self.kind.clone(),
            is_const: self.is_const || whole.is_const,
            is_volatile: self.is_volatile || whole.is_volatile,
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            Kind::Bits(int, _) => Some(Scalar::Int(int)),
            _ => None,
        }
    }

    pub fn field(&self, name: &str) -> Option<Ty> {
        let Kind::Struct(record) = &self.kind else { return None };
        record.fields.iter().find(|(own, _)| own == name).map(|(_, ty)| ty.inside(self))
    }

    /// What `*` or `[]` gives.
    pub fn element(&self) -> Option<Ty> {
        match &self.kind {
            Kind::Array(element, _) => Some(element.inside(self)),
            Kind::Pointer(pointee) => Some(Ty::clone(pointee)),
            _ => None,
        }
    }

    /// Whether they are one type, qualifiers aside.
    pub fn matches(&self, other: &Ty) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Scalar(a), Kind::Scalar(b)) => a == b,
            (Kind::Struct(a), Kind::Struct(b)) => a.id == b.id,
            (Kind::Array(a, length), Kind::Array(b, other)) => length == other && a.matches(b),
            _ => false,
        }
    }

    /// How many members it has at all depths, each element counted.
    pub fn extent(&self) -> usize {
        match &self.kind {
            Kind::Array(element, length) => element.extent().saturating_mul(length.unwrap_or(1)),
            Kind::Struct(record) => {
                record.fields.iter().fold(1, |sum, (_, ty)| ty.extent().saturating_add(sum))
            }
            _ => 1,
        }
    }

    /// The size and alignment in bytes, where each scalar is aligned to its size.
    pub fn layout(&self) -> Option<(usize, usize)> {
        match &self.kind {
            Kind::Scalar(scalar) => Some(usize::from(scalar.bits() / 8)).map(|size| (size, size)),
            Kind::Array(element, length) => {
                let (size, alignment) = element.layout()?;
                Some((size.checked_mul((*length)?)?, alignment))
            }
            Kind::Struct(record) => {
                let (mut end, mut widest) = (0_usize, 1);
                for (_, ty) in &record.fields {
                    let (size, alignment) = ty.layout()?;
                    end = end.checked_next_multiple_of(alignment)?.checked_add(size)?;
                    widest = widest.max(alignment);
                }
                Some((end.checked_next_multiple_of(widest)?, widest))
            }
            _ => None,
        }
    }

    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Void => "`void`",
            Kind::Scalar(_) | Kind::Bits(..) => "a number",
            Kind::Array(_, None) => "an array of unknown length",
            Kind::Array(..) => "an array",
            Kind::Pointer(_) => "a pointer",
            Kind::Struct(_) => "a struct",
            Kind::Other(what) => what,
        }
    }
}

/// The machine that the code is compiled for, as the preprocessor's own macros describe it.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub int: IntType,
    pub long_bits: u8,
    pub size: IntType,
    pub double: FloatType,
    pub is_char_signed: bool,
    pub has_short_enums: bool,
    /// Whether floats are computed with more precision than their types have.
    pub has_wide_floats: bool,
    /// Whether [`Ty::layout`] holds for structs.
    pub has_natural_layout: bool,
}

impl Machine {
    pub fn of(preprocessed: &Preprocessed, has_short_enums: bool) -> Option<Self> {
        let value = |name: &str| preprocessed.macros.get(name).map(String::as_str);
        let bits = |name: &str| match value(&format!("__SIZEOF_{name}__"))? {
            "2" => Some(16),
            "4" => Some(32),
            "8" => Some(64),
            _ => None,
        };
        (value("__CHAR_BIT__")? == "8").then_some(())?;
        Some(Self {
            int: IntType { signed: true, bits: bits("INT")? },
            long_bits: bits("LONG")?,
            size: IntType { signed: false, bits: bits("SIZE_T")? },
            double: if bits("DOUBLE")? == 32 { FloatType::F32 } else { FloatType::F64 },
            is_char_signed: value("__CHAR_UNSIGNED__").is_none(),
            has_short_enums: has_short_enums || value("__ARM_SIZEOF_MINIMAL_ENUM") == Some("1"),
            has_wide_floats: !matches!(value("__FLT_EVAL_METHOD__"), None | Some("0" | "16")),
            has_natural_layout: !preprocessed.has_packing
                && (bits("POINTER")? == 64 || value("__ARM_EABI__").is_some()),
        })
    }

    pub fn promoted(self, scalar: Scalar) -> Scalar {
        match scalar {
            Scalar::Int(int) if int.bits >= self.int.bits => scalar,
            Scalar::Float(_) => scalar,
            _ => Scalar::Int(self.int),
        }
    }

    /// The usual arithmetic conversions.
    pub fn common(self, a: Scalar, b: Scalar) -> Scalar {
        let rank = |scalar: &Scalar| match scalar {
            Scalar::Int(int) => (false, int.bits, !int.signed),
            _ => (true, scalar.bits(), false),
        };
        std::cmp::max_by_key(self.promoted(a), self.promoted(b), rank)
    }

    /// A name for the type that needs no header.
    pub fn spell(self, scalar: Scalar) -> String {
        let Scalar::Int(int) = scalar else {
            let float = if scalar.bits() == 32 { "float" } else { "double" };
            return if scalar == Scalar::Bool { "_Bool" } else { float }.to_owned();
        };
        let word = match int.bits {
            bits if bits == self.int.bits => "int",
            8 if int.signed => "signed char",
            8 => "char",
            16 => "short",
            bits if bits == self.long_bits => "long",
            _ => "long long",
        };
        if int.signed { word.to_owned() } else { format!("unsigned {word}") }
    }
}
