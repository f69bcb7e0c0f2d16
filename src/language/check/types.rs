//! Resolves written types, and says how types relate.

use super::{Checker, MAX_NODES};
use crate::diagnostic::Span;
use crate::language::model::{FloatType, IntType, Type};
use crate::language::syntax::{Expr, MAX_NESTING, Name, TypeName};

pub(super) const TYPE_NAMES: [&str; 15] = [
    "bool", "int", "real", "decimal", "string", "i8", "i16", "i32", "i64", "u8", "u16", "u32",
    "u64", "f32", "f64",
];

pub(super) fn built_in_type(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::Bool,
        "int" => Type::Int,
        "real" => Type::Real,
        "decimal" => Type::Decimal(0),
        "string" => Type::String,
        "f32" => Type::Float(FloatType::F32),
        "f64" => Type::Float(FloatType::F64),
        _ if TYPE_NAMES.contains(&name) => {
            Type::Sized(IntType { signed: name.starts_with('i'), bits: name[1..].parse().ok()? })
        }
        _ => return None,
    })
}

/// Help text for a type name from another language.
fn foreign_type(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "float" | "double" | "number" => "write `real` for exact numbers, or `f32` or `f64`",
        "integer" | "long" | "short" | "usize" => "write `int`, or a sized type such as `i32`",
        "boolean" => "write `bool`",
        "str" | "text" | "char" => "write `string`",
        _ => return None,
    })
}

/// `int`, `real` or a decimal.
pub(super) fn is_unbounded(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Real | Type::Decimal(_))
}

pub(super) fn is_integer(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Sized(_))
}

pub(super) fn is_numeric(ty: &Type) -> bool {
    is_unbounded(ty) || matches!(ty, Type::Sized(_) | Type::Float(_))
}

/// The decimal places of an `int` or a decimal.
pub(super) fn places(ty: &Type) -> Option<u8> {
    match ty {
        Type::Int => Some(0),
        Type::Decimal(places) => Some(*places),
        _ => None,
    }
}

/// The number of scalars in a value of this type.
pub(super) fn elements(ty: &Type) -> usize {
    dimensions(ty).product()
}

fn dimensions(mut ty: &Type) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let Type::Array(element, length) = ty else { return None };
        ty = element;
        Some(*length)
    })
}

/// The narrowest type that holds the values of both without a conversion.
pub(super) fn wider(a: &Type, b: &Type) -> Option<Type> {
    match (a, b) {
        _ if a == b => Some(a.clone()),
        (Type::Array(a, length), Type::Array(b, other)) if length == other => {
            Some(Type::Array(wider(a, b)?.into(), *length))
        }
        _ if is_unbounded(a) && is_unbounded(b) => {
            Some(places(a).zip(places(b)).map_or(Type::Real, |(a, b)| Type::Decimal(a.max(b))))
        }
        _ => None,
    }
}

/// Whether `from` widens to `to`, which needs no conversion at run time.
pub(super) fn widens(from: &Type, to: &Type) -> bool {
    wider(from, to).as_ref() == Some(to)
}

/// Whether an untyped literal of default type `untyped` can take the other operand's type.
pub(super) fn adopts(untyped: &Type, typed: &Type) -> bool {
    match (untyped, typed) {
        (Type::Array(untyped, length), Type::Array(typed, other)) => {
            length == other && adopts(untyped, typed)
        }
        (Type::Int, Type::Sized(_)) => true,
        (_, Type::Float(_)) => is_unbounded(untyped),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve(&mut self, written: &'a TypeName) -> Option<Type> {
        match written {
            TypeName::Named(name, places) => self.named_type(name, places.as_deref()),
            TypeName::Array(element, length, span) => {
                let element = crate::deep(|| self.resolve(element));
                let length = self.count(length, "an array's length", 1)?;
                self.array_type(element?, length, *span)
            }
        }
    }

    /// The type of an input or an output.
    pub(super) fn resolve_single(&mut self, written: &'a TypeName, owner: &str) -> Option<Type> {
        let ty = self.resolve(written)?;
        if matches!(ty, Type::Array(..)) {
            let help = format!("declare an {owner} for each element; a `var` can hold an array");
            return self.findings.fail(
                written.span(),
                format!("an {owner} cannot be an array"),
                help,
            );
        }
        Some(ty)
    }

    fn named_type(&mut self, name: &Name, places: Option<&'a Expr>) -> Option<Type> {
        match (built_in_type(&name.text), places) {
            (_, Some(written)) => self.places(written).map(Type::Decimal),
            (Some(Type::Decimal(_)), None) => {
                self.findings.fail(name.span, "`decimal` needs its places", "write `decimal(2)`")
            }
            (Some(ty), None) => Some(ty),
            (None, None) => {
                let enums = &self.declared.enums;
                if let Some(declared) = enums.get(&name.text) {
                    return Some(Type::Enum(declared.clone()));
                }
                if let Some(help) = foreign_type(&name.text) {
                    return self.findings.unknown((&name.text, name.span), "type", [], help);
                }
                let known = TYPE_NAMES.into_iter().chain(enums.names());
                let help =
                    "use a type such as `bool`, `int`, `real` or `string`, or declare an `enum`";
                self.findings.unknown((&name.text, name.span), "type", known, help)
            }
        }
    }

    pub(super) fn places(&mut self, written: &'a Expr) -> Option<u8> {
        u8::try_from(self.count(written, "the number of places", 0)?).ok().or_else(|| {
            self.findings.fail(written.span, "a decimal has at most 255 places", "use `real`")
        })
    }

    pub(super) fn array_type(&mut self, element: Type, length: u64, span: Span) -> Option<Type> {
        if length.saturating_mul(elements(&element) as u64) > MAX_NODES {
            let message = "this array is past the limit of 1,000,000 elements";
            return self.findings.fail(span, message, "keep only the part that decisions read");
        }
        if dimensions(&element).count() >= MAX_NESTING {
            let message = format!("this array is nested past the limit of {MAX_NESTING}");
            return self.findings.fail(span, message, "use fewer dimensions");
        }
        Some(Type::Array(element.into(), length as usize))
    }

    /// Evaluates a constant integer of at least `least`, saturating at `u64::MAX`.
    pub(super) fn count(&mut self, expr: &'a Expr, what: &str, least: u8) -> Option<u64> {
        let term = self.expr(expr, None)?;
        match term.number() {
            Some(number) if is_integer(&term.ty) && *number >= least.into() => {
                Some(u64::try_from(number.numerator()).unwrap_or(u64::MAX))
            }
            _ => self.findings.fail(
                expr.span,
                format!("{what} must be a constant whole number, {least} or more"),
                "write the number itself, or the name of a `const`",
            ),
        }
    }
}
