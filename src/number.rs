//! Exact numbers, and their written form.

use std::cmp::Ordering;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;

pub(crate) type Number = dashu_ratio::RBig;

/// The most digits, and the largest exponent, that a written number may have.
const MAX_DIGITS: usize = 5_000;

/// As `Ord`, and far quicker on small whole numbers, which most are.
#[inline]
pub(crate) fn compare_numbers(a: &Number, b: &Number) -> Ordering {
    if a.denominator().is_one() && b.denominator().is_one() {
        a.numerator().cmp(b.numerator())
    } else {
        a.cmp(b)
    }
}

pub(crate) fn power_of_ten(exponent: i32) -> Number {
    let power = Number::from(UBig::from(10u8).pow(exponent.unsigned_abs() as usize));
    if exponent < 0 { Number::ONE / power } else { power }
}

/// Reads `12`, `-0.5`, `1e-3` or `1/3`. Numbers too long to work with are refused.
pub(crate) fn parse_number(text: &str) -> Option<Number> {
    if let Ok(small) = text.parse::<i64>() {
        return Some(small.into());
    }
    match text.split_once('/') {
        Some((above, below)) => {
            let below = parse_decimal(below.trim()).filter(|below| !below.is_zero())?;
            Some(parse_decimal(above.trim())? / below)
        }
        None => parse_decimal(text),
    }
}

fn parse_decimal(text: &str) -> Option<Number> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    let fits = digits.len() <= MAX_DIGITS && exponent.unsigned_abs() as usize <= MAX_DIGITS;
    if !fits || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let size = Number::from(digits.parse::<UBig>().ok()?);
    let size = size * power_of_ten(exponent - fraction.len() as i32);
    Some(if mantissa.starts_with('-') { -size } else { size })
}

/// The places needed to write `number` exactly, if a decimal can.
pub(crate) fn decimal_places(number: &Number) -> Option<usize> {
    if number.is_int() {
        return Some(0);
    }
    let twos = number.denominator().trailing_zeros().unwrap_or(0);
    let mut rest = number.denominator() >> twos;
    let fives = rest.remove(&UBig::from(5u8)).unwrap_or(0);
    (rest.bit_len() == 1).then_some(twos.max(fives))
}

/// A decimal of at least `least_places` where one is exact, else a fraction such as `1/3`.
pub(crate) fn show_number(number: &Number, least_places: usize) -> String {
    let Some(places) = decimal_places(number).map(|places| places.max(least_places)) else {
        return format!("{}/{}", number.numerator(), number.denominator());
    };
    if places == 0 {
        return number.numerator().to_string();
    }
    let digits = (number * power_of_ten(places as i32)).trunc().unsigned_abs().to_string();
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    format!("{}{whole}.{fraction}", if *number < Number::ZERO { "-" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::{parse_number, show_number};

    #[test]
    fn written_numbers_read_back_exactly() {
        for (text, shown) in [
            ("12", "12"),
            ("-0.50", "-0.5"),
            ("1e-3", "0.001"),
            ("+2.5E2", "250"),
            (".25", "0.25"),
            ("-2/6", "-1/3"),
            ("123456789012345678901234567890", "123456789012345678901234567890"),
        ] {
            assert_eq!(show_number(&parse_number(text).unwrap(), 0), shown);
        }
        assert_eq!(show_number(&parse_number("-0.5").unwrap(), 2), "-0.50");
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", ".", "-", "1/0", "NaN", "1e999999999", "1.2.3", "--1", "1_0", "e5"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
