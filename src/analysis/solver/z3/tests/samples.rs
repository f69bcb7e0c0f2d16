//! Random typed expressions as text, and edge values for their inputs. Each type has two inputs,
//! named after its position in [`TYPES`].

use fastrand::Rng;

use crate::language::model::{FloatType, Number, Type, Value, parse_number};

pub const TYPES: [&str; 17] = [
    "bool",
    "Suit",
    "string",
    "int",
    "real",
    "decimal(2)",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "u8",
    "u16",
    "u32",
    "u64",
    SMALL,
];
/// An `int` with bounds, which can become a bit-vector.
const SMALL: &str = "int in -9..=12";
const NUMBERS: &[&str] = TYPES.split_at(3).1;

const TEXTS: [&str; 10] = ["", "a", "ab", "ba", "é", "aé", "日本", "😀", "\\u{41}", "a\0\n"];
const FRACTIONS: [&str; 9] =
    ["0", "0.5", "1", "1.5", "2.5", "0.05", "127.99", "16777217", "18446744073709551616"];
const FLOATS: [f64; 16] = [
    0.0,
    0.1,
    0.5,
    0.49999999999999994,
    1.0,
    2.5,
    127.5,
    128.0,
    16777217.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f32::MAX as f64,
    1e-45,
    f64::MAX,
    f64::MIN_POSITIVE,
    5e-324,
];

/// A spec with one version, whose body is `expression`.
pub fn spec(expression: &str) -> String {
    let inputs = TYPES.iter().enumerate().map(|(at, ty)| format!("input a{at}, b{at}: {ty}\n"));
    let inputs: String = inputs.collect();
    format!("enum Suit {{ clubs, hearts, spades }}\n{inputs}version v {{ {expression} }}")
}

/// A random value of the type, biased toward edge cases. It may be outside the input's range.
pub fn value(rng: &mut Rng, ty: &Type) -> Value {
    let sign = if rng.bool() { 1i8 } else { -1 };
    let fraction = parse_number(pick(rng, &FRACTIONS)).unwrap() * Number::from(sign);
    let float = pick(rng, &FLOATS) * f64::from(sign);
    match ty {
        Type::Bool => Value::Bool(rng.bool()),
        Type::String => Value::String(pick(rng, &TEXTS).into()),
        Type::Enum(_) => Value::whole(rng.u8(..3)),
        Type::Sized(int) => {
            let (min, max, bits) = (int.min(), int.max(), i128::from(int.bits));
            let any = rng.i128(min..=max);
            Value::whole(pick(rng, &[min, min, min + 1, -1, 0, 1, 2, bits - 1, bits, max, any]))
        }
        Type::Int if rng.bool() => Value::whole(rng.i8(-9..=12)),
        Type::Real if rng.bool() => Value::Number(fraction / Number::from(3)),
        Type::Float(FloatType::F32) => Value::F32(float as f32),
        Type::Float(_) => Value::F64(float),
        _ => Value::Number(fraction),
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    *rng.choice(items).unwrap()
}

pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    /// Uses only the first input of each type, so that many conditions read one input alone.
    pub frugal: bool,
}

impl Writer<'_> {
    /// Statements that return a value of the type.
    pub fn body(&mut self, ty: &str, depth: u32) -> String {
        if self.rng.u8(..10) > 0 {
            return format!("return {}", self.expression(ty, depth));
        }
        let [a, b, c] = [0, 0, depth - 1].map(|depth| self.expression(ty, depth));
        let [written, read] = [(); 2].map(|()| self.position());
        format!("let t = [{a}, {b}, {a}]; t[{written}] = {c}; return t[{read}]")
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        pick(self.rng, items)
    }

    /// Never a constant, which the checker would fold.
    fn expression(&mut self, ty: &str, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let letter = if self.frugal || self.rng.bool() { 'a' } else { 'b' };
            return format!("{letter}{}", TYPES.iter().position(|&known| known == ty).unwrap());
        };
        let (a, b) = (self.shallower(ty, depth), self.operand(ty, depth));
        match (self.rng.u8(..12), ty) {
            (0, _) => format!("({} ? {a} : {b})", self.shallower("bool", depth)),
            (1, _) => format!("[{a}, {b}, {}][{}]", self.operand(ty, 0), self.position()),
            (_, "bool") => self.test(&a, &b, depth),
            (_, "Suit") => a,
            (_, "string") => format!("({a} + {b})"),
            (2..=4, _) => self.conversion(ty, depth),
            _ => self.arithmetic(ty, a, b),
        }
    }

    fn shallower(&mut self, ty: &str, depth: u32) -> String {
        let depth = if self.rng.bool() { depth } else { self.rng.u32(..=depth) };
        self.expression(ty, depth)
    }

    fn operand(&mut self, ty: &str, depth: u32) -> String {
        if self.rng.u8(..3) > 0 { self.shallower(ty, depth) } else { self.literal(ty) }
    }

    fn literal(&mut self, ty: &str) -> String {
        let literals: &[&str] = match ty {
            "bool" => &["true", "false"],
            "Suit" => &["clubs", "hearts", "spades"],
            "string" => return format!("{:?}", self.pick(&TEXTS)),
            "f32" | "f64" => &["0.0", "-0.0", "0.1", "1.0", "-2.5", "128.0", "3e38"],
            "real" | "decimal(2)" => &["0.5", "1.0", "-1.5", "0.05", "3.0"],
            _ if ty.starts_with('u') => &["1", "2", "3", "7", "255"],
            _ => &["1", "2", "3", "7", "-1", "-2", "127", "-128"],
        };
        self.pick(literals).to_owned()
    }

    fn position(&mut self) -> String {
        let ty = self.pick(&["int", SMALL, "u8", "i64"]);
        format!("{} % {}", self.expression(ty, 0), self.pick(&[3, 4]))
    }

    fn test(&mut self, a: &str, b: &str, depth: u32) -> String {
        let ty = if self.rng.u8(..6) == 0 { "string" } else { self.pick(&TYPES[1..]) };
        let (left, right) = (self.shallower(ty, depth), self.operand(ty, depth));
        match (self.rng.u8(..10), ty) {
            (0, _) => format!("(!{a})"),
            (1 | 2, _) => format!("({a} {} {b})", self.pick(&["&&", "||", "&", "|", "^", "=="])),
            (3, _) => format!("({left} {} {{{right}}})", self.pick(&["in", "not in"])),
            (4..=8, "string") => {
                format!("{}({left}, {right})", self.pick(&["starts_with", "ends_with", "contains"]))
            }
            (_, "Suit" | "string") => format!("({left} {} {right})", self.pick(&["==", "!="])),
            (4, _) => format!("({left} in {}{}7)", self.pick(&[0, 2]), self.pick(&["..", "..="])),
            _ => format!("({left} {} {right})", self.pick(&["<", "<=", ">", ">=", "==", "!="])),
        }
    }

    fn conversion(&mut self, ty: &str, depth: u32) -> String {
        let is_whole = ty.starts_with(['i', 'u']);
        let source = match self.rng.u8(..10) {
            0 => self.shallower("bool", depth),
            1 if is_whole => self.shallower("Suit", depth),
            2 => format!("len({})", self.shallower("string", depth)),
            3 | 4 => {
                let from = self.pick(&["real", "decimal(2)", "f32", "f64"]);
                format!("{}({})", self.pick(&["floor", "round"]), self.shallower(from, depth))
            }
            5 => format!("round({}, 1)", self.shallower("real", depth)),
            _ => {
                let from = self.pick(NUMBERS);
                self.shallower(from, depth)
            }
        };
        format!("({source} as {})", if ty == SMALL { "int" } else { ty })
    }

    fn arithmetic(&mut self, ty: &str, a: String, b: String) -> String {
        let mut operators = vec!["+", "-", "*", "/", "min", "max", "abs"];
        let is_whole = ty.starts_with(['i', 'u']);
        operators.extend(is_whole.then_some("%"));
        operators.extend((!ty.starts_with('u')).then_some("negate"));
        if is_whole && !ty.starts_with("int") {
            operators.extend(["&", "|", "^", "<<", ">>", "!"]);
        }
        match self.pick(&operators) {
            "negate" => format!("(-{a})"),
            "!" => format!("(!{a})"),
            "abs" => format!("abs({a})"),
            name @ ("min" | "max") => format!("{name}({a}, {b})"),
            shift @ ("<<" | ">>") if b.parse::<i32>().is_ok() => {
                format!("({a} {shift} {})", self.pick(&[0, 1, 7]))
            }
            operator if self.rng.bool() && b.parse::<f64>().is_ok() && operator.len() == 1 => {
                format!("({b} {operator} {a})")
            }
            operator => format!("({a} {operator} {b})"),
        }
    }
}
