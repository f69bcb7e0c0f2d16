//! A spec's types and values in C. No header is needed, so none can clash with the code under test.

use super::{double, listed, quoted};
use crate::language::model::{FloatType, Type, Value};

pub(super) fn type_name(ty: &Type) -> &'static str {
    match ty {
        Type::Bool => "_Bool",
        Type::Enum(_) => "int",
        Type::Int => "long long",
        Type::Sized(int) => match (int.signed, int.bits) {
            (true, 8) => "signed char",
            (false, 8) => "unsigned char",
            (true, 16) => "short",
            (false, 16) => "unsigned short",
            (true, 32) => "pdt_i32",
            (false, 32) => "pdt_u32",
            (true, _) => "long long",
            (false, _) => "unsigned long long",
        },
        Type::Float(FloatType::F32) => "float",
        Type::String | Type::Date => "const char *",
        _ => "double",
    }
}

/// Escapes are octal, which end after three digits. `?` is escaped too, against trigraphs.
pub(super) fn string(text: &str) -> String {
    quoted(text, |letter| letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect())
}

pub(super) fn literal(value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Array(all), Type::Array(element, _)) => {
            format!("{{{}}}", listed(all, |it| literal(it, element)))
        }
        (Value::Bool(truth), _) => u8::from(*truth).to_string(),
        (_, Type::String | Type::Date) => string(&value.text(ty)),
        (Value::Number(number), Type::Int | Type::Sized(_) | Type::Enum(_)) => {
            match i64::try_from(number.numerator()) {
                Ok(i64::MIN) => format!("({} - 1)", i64::MIN + 1),
                Ok(whole) => whole.to_string(),
                Err(_) => format!("{}u", number.numerator()),
            }
        }
        _ => hexadecimal(double(value)),
    }
}

/// C lets a compiler round a decimal constant either way, but not a hexadecimal one.
fn hexadecimal(size: f64) -> String {
    let sign = if size.is_sign_negative() { "-" } else { "" };
    let (exponent, fraction) =
        ((size.to_bits() >> 52 & 0x7FF) as i32, size.to_bits() & ((1 << 52) - 1));
    let digits = format!("{fraction:013x}");
    let digits = digits.trim_end_matches('0');
    match exponent {
        _ if size.is_nan() => "(0.0 / 0.0)".to_owned(),
        _ if size.is_infinite() => format!("({sign}1.0 / 0.0)"),
        _ if size.fract() == 0.0 && size.abs() < 1e9 => format!("{size:?}"),
        0 => format!("{sign}0x0.{digits}p-1022 /* {size:?} */"),
        _ => format!("{sign}0x1.{digits}p{} /* {size:?} */", exponent - 1023),
    }
}

/// The name and the text of the function that compares two values of the type.
pub(super) fn comparer(ty: &Type) -> (&'static str, String) {
    let (name, held, format, same) = match ty {
        Type::Sized(int) if !int.signed => {
            ("pdt_unsigned", "unsigned long long ", "%llu", "got == expected")
        }
        Type::Bool | Type::Int | Type::Sized(_) | Type::Enum(_) => {
            ("pdt_signed", "long long ", "%lld", "got == expected")
        }
        Type::Float(_) => (
            "pdt_exact",
            "double ",
            "%.17g",
            "(got != got && expected != expected)
        || (got == expected && (got != 0 || 1 / got == 1 / expected))",
        ),
        Type::String | Type::Date => {
            ("pdt_text", "const char *", "\\\"%s\\\"", "pdt_same_text(got, expected)")
        }
        _ => (
            "pdt_close",
            "double ",
            "%.17g",
            "(got > expected ? got - expected : expected - got)
        <= 1e-9 * (expected < 0 ? -expected : expected) + 1e-12",
        ),
    };
    let (prelude, shown) = match ty {
        Type::String | Type::Date => {
            (SAME_TEXT, "got ? got : \"(null)\", expected ? expected : \"(null)\"")
        }
        _ => ("", "got, expected"),
    };
    let text = format!(
        "{prelude}static int {name}(const char *id, const char *what, {held}got, {held}expected)
{{
    if ({same})
        return 1;
    (void)id, (void)what;
    PDT_PRINT(\"FAIL %s: %s is {format}, expected {format}\\n\", id, what, {shown});
    return 0;
}}
"
    );
    (name, text)
}

const SAME_TEXT: &str = "static int pdt_same_text(const char *a, const char *b)
{
    if (!a || !b)
        return a == b;
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

";
