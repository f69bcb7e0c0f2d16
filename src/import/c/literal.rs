//! Numbers and characters as C writes them, with the types that it gives them.

use dashu_int::{IBig, UBig};

use super::types::{Machine, Scalar};
use super::value::{Value, wrap};
use crate::language::model::{FloatType, IntType, Number};

pub(super) fn number(text: &str, machine: Machine) -> Option<Value> {
    let text = text.to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits) if digits.contains('p') => float(digits, true, machine),
        None if text.contains(['.', 'e']) => float(&text, false, machine),
        _ => integer(&text, machine),
    }
}

fn integer(text: &str, machine: Machine) -> Option<Value> {
    let body = text.trim_end_matches(['u', 'l']);
    let suffix = &text[body.len()..];
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x', ..] => (16, &body[2..]),
        [b'0', b'b', ..] => (2, &body[2..]),
        [b'0', _, ..] => (8, body),
        _ => (10, body),
    };
    let whole = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let widths = [machine.int.bits, machine.long_bits, 64];
    let is_allowed = |int: &IntType| match suffix.contains('u') {
        true => !int.signed,
        false => int.signed || radix != 10,
    };
    let mut types = (widths.get(suffix.matches('l').count()..)?.iter())
        .flat_map(|&bits| [true, false].map(|signed| IntType { signed, bits }));
    let value = Value::whole(whole, types.find(|int| is_allowed(int) && whole <= int.max())?);
    Some(if radix == 16 { Value { text: format!("0x{whole:02X}"), ..value } } else { value })
}

fn float(text: &str, is_hexadecimal: bool, machine: Machine) -> Option<Value> {
    let (text, float) = match text.strip_suffix('f') {
        Some(text) => (text, FloatType::F32),
        None => (text, machine.double),
    };
    let size = match float {
        _ if is_hexadecimal => float.nearest(&hexadecimal(text)?).float()?,
        FloatType::F32 => text.parse::<f32>().ok()?.into(),
        FloatType::F64 => text.parse().ok()?,
    };
    (size.is_finite() && !machine.has_wide_floats).then(|| Value::float(size, float))
}

fn hexadecimal(text: &str) -> Option<Number> {
    let (digits, exponent) = text.split_once('p').filter(|_| text.len() < 1_000)?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = Number::from(IBig::from_str_radix(&[whole, fraction].concat(), 16).ok()?);
    let exponent = isize::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as isize;
    let scale = Number::from(UBig::ONE << exponent.unsigned_abs());
    Some(if exponent < 0 { mantissa / scale } else { mantissa * scale })
}

/// A plain constant of one byte.
pub(super) fn character(text: &str, machine: Machine) -> Option<Value> {
    let inner = text.strip_prefix('\'')?.strip_suffix('\'')?;
    let byte = match inner.as_bytes() {
        [byte] | [b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => *byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] if inner.len() <= 4 => u8::from_str_radix(&inner[1..], 8).ok()?,
        [b'\\', letter] => 7 + b"abtnvfr".iter().position(|own| own == letter)? as u8,
        _ => return None,
    };
    let char_type = IntType { signed: machine.is_char_signed, bits: 8 };
    Some(Value::whole(wrap(byte.into(), char_type), char_type).converted(Scalar::Int(machine.int)))
}
