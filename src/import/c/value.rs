//! An expression of the spec, with its C type, and C's conversions between such types.

use std::rc::Rc;

use super::types::Scalar;
use crate::language::model::{FloatType, IntType};

/// How tightly an expression of the spec binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Choice,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Cast,
    Prefix,
    Atom,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Known {
    Whole(i128),
    Float(f64),
}

/// A comparison has the type `Bool` here, which converts just as its `int` would.
#[derive(Clone)]
pub(super) struct Value {
    pub text: String,
    pub rank: Rank,
    pub ty: Scalar,
    pub known: Option<Known>,
    /// Whether the spec leaves its type to what stands beside it.
    pub is_loose: bool,
    /// Whether it holds `&&` or `||` at its top, under any `!`.
    pub is_chain: bool,
    /// The same number, before it was widened.
    pub narrow: Option<Rc<Value>>,
}

pub(super) fn wrap(whole: i128, int: IntType) -> i128 {
    whole.wrapping_sub(int.min()).rem_euclid(1 << int.bits) + int.min()
}

impl Value {
    pub fn new(text: impl Into<String>, rank: Rank, ty: Scalar) -> Self {
        let text = text.into();
        Self { text, rank, ty, known: None, is_loose: false, is_chain: false, narrow: None }
    }

    fn constant(text: String, known: Known, ty: Scalar) -> Self {
        let rank = if text.starts_with('-') { Rank::Prefix } else { Rank::Atom };
        Self { known: Some(known), is_loose: ty != Scalar::Bool, ..Self::new(text, rank, ty) }
    }

    pub fn whole(whole: i128, int: IntType) -> Self {
        Self::constant(whole.to_string(), Known::Whole(whole), Scalar::Int(int))
    }

    pub fn boolean(truth: bool) -> Self {
        Self::constant(truth.to_string(), Known::Whole(truth.into()), Scalar::Bool)
    }

    /// `size` must be a finite value of the type.
    pub fn float(size: f64, float: FloatType) -> Self {
        let ty = Scalar::Float(float);
        let text = match float {
            FloatType::F32 => format!("{:?}", size as f32),
            FloatType::F64 => format!("{size:?}"),
        };
        match size == 0.0 && size.is_sign_negative() {
            true => Self::new(format!("-(0.0 as {ty})"), Rank::Prefix, ty),
            false => Self::constant(text, Known::Float(size), ty),
        }
    }

    pub fn as_whole(&self) -> Option<i128> {
        match self.known? {
            Known::Whole(whole) => Some(whole),
            Known::Float(_) => None,
        }
    }

    /// In parentheses, if it binds more loosely than `rank`.
    pub fn at(&self, rank: Rank) -> String {
        if self.rank < rank { format!("({})", self.text) } else { self.text.clone() }
    }

    fn cast(&self, ty: Scalar) -> Self {
        Self::new(format!("{} as {ty}", self.at(Rank::Cast)), Rank::Cast, ty)
    }

    /// With its type stated, where the spec would not know it.
    pub fn anchored(self) -> Self {
        if self.is_loose { Self { known: self.known, ..self.cast(self.ty) } } else { self }
    }

    pub fn narrowest(&self) -> &Self {
        self.narrow.as_deref().unwrap_or(self)
    }

    pub fn cannot_be_negative(&self) -> bool {
        let is_unsigned = !matches!(self.narrowest().ty, Scalar::Int(IntType { signed: true, .. }));
        is_unsigned || self.as_whole().is_some_and(|whole| whole >= 0)
    }

    /// `== 0` or `!= 0`.
    pub fn against_zero(&self, sign: &str) -> Self {
        let text = format!("{} {sign} 0", self.narrowest().at(Rank::Sum));
        let is_zero = |known| known == Known::Whole(0) || known == Known::Float(0.0);
        let known = self.known.map(|known| Known::Whole((is_zero(known) == (sign == "==")).into()));
        Self { known, ..Self::new(text, Rank::Comparison, Scalar::Bool) }
    }

    /// As a test.
    pub fn truth(self) -> Self {
        let narrow = self.narrowest();
        if narrow.ty == Scalar::Bool { narrow.clone() } else { self.against_zero("!=") }
    }

    pub fn converted(self, to: Scalar) -> Self {
        if self.ty == to {
            return self;
        }
        if let Some(folded) = self.folded(to) {
            return folded;
        }
        let Scalar::Int(int) = to else {
            return if to == Scalar::Bool { self.truth() } else { self.anchored().cast(to) };
        };
        let narrow = self.narrowest().clone().anchored();
        let keeps_value = match narrow.ty {
            // A chain that was made a number must not merge into a decision around it.
            Scalar::Bool => !narrow.is_chain,
            Scalar::Int(from) => int.min() <= from.min() && from.max() <= int.max(),
            Scalar::Float(_) => false,
        };
        match narrow.ty == to {
            true => narrow,
            false => Self { narrow: keeps_value.then(|| narrow.clone().into()), ..narrow.cast(to) },
        }
    }

    fn folded(&self, to: Scalar) -> Option<Self> {
        let is_named = self.is_loose && self.text.starts_with(char::is_alphabetic);
        Some(match (self.known?, to) {
            (_, Scalar::Bool) => Self::boolean(self.against_zero("!=").as_whole()? == 1),
            (Known::Whole(whole), Scalar::Int(int))
                if self.is_loose && wrap(whole, int) == whole =>
            {
                Self { ty: to, ..self.clone() }
            }
            (Known::Whole(whole), Scalar::Int(int)) => Self::whole(wrap(whole, int), int),
            (Known::Float(size), Scalar::Int(int)) => {
                let whole = Some(size as i128).filter(|&whole| wrap(whole, int) == whole)?;
                Self::whole(whole, int)
            }
            (known, Scalar::Float(float)) => {
                let size = match (known, float) {
                    (Known::Whole(whole), FloatType::F32) => (whole as f32).into(),
                    (Known::Whole(whole), FloatType::F64) => whole as f64,
                    (Known::Float(size), FloatType::F32) => (size as f32).into(),
                    (Known::Float(size), FloatType::F64) => size,
                };
                (size.is_finite() && !is_named).then(|| Self::float(size, float))?
            }
        })
    }
}
