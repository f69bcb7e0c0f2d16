//! Resolves written types, and says how types relate.

use super::declared::Table;
use super::findings::every;
use super::unit::Context;
use super::{Checker, MAX_NODES};
use crate::diagnostic::Span;
use crate::language::model::{FloatType, IntType, Record, RecordKind, Type};
use crate::language::syntax::{self, Expr, MAX_NESTING, Member, Name, TypeName};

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

/// How many arrays and records enclose its deepest scalar.
fn depth(ty: &Type) -> usize {
    match ty {
        Type::Array(element, _) => 1 + depth(element),
        _ => ty.parts().map(|field| 1 + depth(field)).max().unwrap_or(0),
    }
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
            TypeName::List(element, lengths, span) => self.list_type(element, lengths, *span),
            TypeName::Optional(inner, span) => match self.resolve(inner)? {
                inner if inner.is_compound() => {
                    let help = "make its fields or elements optional, or use a list";
                    self.findings.fail(*span, format!("`{inner}` cannot be optional"), help)
                }
                inner => Some(Type::optional(inner)),
            },
        }
    }

    fn list_type(
        &mut self,
        element: &'a TypeName,
        lengths: &'a Member,
        span: Span,
    ) -> Option<Type> {
        let Member::Range { low, high: Some(high), high_included, .. } = lengths else {
            return self.findings.fail(
                span,
                "a list needs a greatest length",
                "write `[int; 0..=8]`",
            );
        };
        let least = low.as_ref().map_or(Some(0), |low| self.count(low, "a list's length", 0))?;
        let beyond = u8::from(!high_included);
        let most = self.count(high, "a list's greatest length", 1 + beyond)? - u64::from(beyond);
        let element = crate::deep(|| self.resolve(element))?;
        if element.is_compound() || element == Type::String {
            let help = "use a list for each field of a record, and an enum in place of strings";
            return self.findings.fail(span, format!("a list cannot hold `{element}`"), help);
        }
        if least > most {
            return self.findings.fail(span, "this range is empty", "put the least length first");
        }
        self.check_extent(most, 1, span)?;
        Some(Type::list(element, least as usize, most as usize))
    }

    /// Its fields' lengths may differ between versions, so each program resolves it anew.
    pub(super) fn record_type(&mut self, record: &'a syntax::Record) -> Option<Type> {
        let Name { text: name, span } = &record.name;
        match self.unit.records.get(name.as_str()) {
            Some(Ok(known)) => return known.clone(),
            Some(Err(())) => {
                return self.findings.fail(
                    *span,
                    format!("`{name}` holds itself"),
                    "remove that field",
                );
            }
            None if record.fields.is_empty() => {
                let help = format!("list them: `record {name} {{ x: int, y: int }}`");
                return self.findings.fail(*span, format!("`{name}` has no fields"), help);
            }
            None => self.unit.records.insert(name, Err(())),
        };
        let (fields, _) = self.in_frame(Context::Constant, |checker| {
            let mut names = Table::default();
            every(record.fields.iter().map(|field| {
                let is_new = names.declare(&field.name, (), &mut checker.findings);
                Some((field.name.text.clone(), checker.resolve(&field.ty).filter(|_| is_new)?))
            }))
        });
        let ty = fields.and_then(|fields| {
            let size = fields.iter().map(|(_, ty)| ty.size()).sum();
            self.check_extent(size as u64, fields.iter().map(|(_, ty)| depth(ty)).max()?, *span)?;
            Some(Type::Record(
                Record { name: name.clone(), fields, size, kind: RecordKind::Declared }.into(),
            ))
        });
        self.unit.records.insert(name, Ok(ty.clone()));
        ty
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
                if let Some(record) = self.declared.records.get(&name.text) {
                    return self.record_type(record);
                }
                // A spec's own type of this name comes first.
                if name.text == "date" {
                    return Some(Type::Date);
                }
                if let Some(help) = foreign_type(&name.text) {
                    return self.findings.unknown((&name.text, name.span), "type", [], help);
                }
                let known = TYPE_NAMES
                    .into_iter()
                    .chain(enums.names())
                    .chain(self.declared.records.names());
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
        self.check_extent(length.saturating_mul(element.size() as u64), depth(&element), span)?;
        Some(Type::Array(element.into(), length as usize))
    }

    /// Refuses an array or a record of `size` scalars, whose parts have this depth, if it is too large.
    fn check_extent(&mut self, size: u64, depth: usize, span: Span) -> Option<()> {
        if size > MAX_NODES {
            let message = "this is past the limit of 1,000,000 elements";
            return self.findings.fail(span, message, "keep only the part that decisions read");
        }
        if depth >= MAX_NESTING {
            let message = format!("this is nested past the limit of {MAX_NESTING}");
            return self.findings.fail(span, message, "use fewer dimensions");
        }
        Some(())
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
