//! Code as a spec's expression, with the parentheses and the casts that it needs.

use super::routines::Printer;
use super::text::type_name;
use crate::import::code::{CellId, Code, Scalar};
use crate::language::model::FloatType;
use crate::language::syntax::Binary;

/// Stands around the origin of a condition that starts a new line.
pub(super) const LINE_BREAK: char = '\u{1}';

/// How tightly an expression binds, from the loosest.
const CHOICE: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;
const CAST: u8 = 10;
const PREFIX: u8 = 11;
const ATOM: u8 = 12;

fn level(operator: Binary) -> u8 {
    match operator {
        Binary::BitOr => 4,
        Binary::BitXor => 5,
        Binary::BitAnd => 6,
        Binary::Shl | Binary::Shr => 7,
        Binary::Add | Binary::Sub => 8,
        Binary::Mul | Binary::Div | Binary::Rem => 9,
        _ => COMPARISON,
    }
}

/// Whether it is written as a literal that takes its type from what stands beside it.
fn is_untyped(code: &Code) -> bool {
    match code {
        Code::Int(..) => true,
        Code::Float(number, _) => is_plain_float(*number),
        _ => false,
    }
}

fn is_plain_float(number: f64) -> bool {
    number.is_finite() && (number != 0.0 || number.is_sign_positive())
}

fn float(number: f64, float: FloatType) -> (String, u8) {
    let ty = type_name(Scalar::Float(float));
    match float {
        _ if number.is_nan() => (format!("(0 as {ty} / 0)"), ATOM),
        _ if number.is_infinite() => (format!("({} as {ty} / 0)", number.signum()), ATOM),
        _ if !is_plain_float(number) => (format!("-(0 as {ty})"), PREFIX),
        FloatType::F32 => (format!("{:?}", number as f32), PREFIX),
        FloatType::F64 => (format!("{number:?}"), PREFIX),
    }
}

impl Printer<'_> {
    pub(super) fn expr(&self, code: &Code) -> String {
        self.operand(code, CHOICE)
    }

    /// In parentheses unless it binds at least as tightly as `least`.
    fn operand(&self, code: &Code, least: u8) -> String {
        let (text, level) = crate::deep(|| self.bound(code));
        if level < least { format!("({text})") } else { text }
    }

    /// As [`Self::operand`], where nothing else gives a literal its type.
    fn typed(&self, code: &Code, scalar: Scalar, least: u8) -> String {
        match is_untyped(code) && scalar != Scalar::Whole {
            true if least > CAST => {
                format!("({} as {})", self.operand(code, CAST), type_name(scalar))
            }
            true => format!("{} as {}", self.operand(code, CAST), type_name(scalar)),
            false => self.operand(code, least),
        }
    }

    /// The name and position of an element, and the type that it is stored as.
    pub(super) fn place(&self, cell: CellId, position: Option<&Code>) -> (String, Scalar) {
        let (name, scalar, length) =
            self.storage(cell, position.map_or(Some(0), |it| Some(it.as_int()? as i64)));
        let position = match position {
            _ if length == 1 => return (name, scalar),
            Some(Code::Cast { operand, from: Scalar::Int(_), .. }) => self.expr(operand),
            Some(position) => self.expr(position),
            None => "0".into(),
        };
        (format!("{name}[{position}]"), scalar)
    }

    pub(super) fn converted(&self, value: &Code, from: Scalar, to: Scalar) -> String {
        self.expr(&value.clone().cast(from, to))
    }

    fn bound(&self, code: &Code) -> (String, u8) {
        match code {
            Code::Bool(truth) => (truth.to_string(), ATOM),
            Code::Int(number, name) => {
                match name.as_ref().filter(|name| self.constants.get(*name) == Some(number)) {
                    Some(name) => (self.shared.constants[name].0.clone(), ATOM),
                    None => (number.to_string(), PREFIX),
                }
            }
            Code::Float(number, ty) => float(*number, *ty),
            Code::Member(Scalar::Object, key) => (self.shared.object(key), ATOM),
            Code::Member(_, key) => (format!("Event.{}", self.shared.events[key]), ATOM),
            Code::Read(cell, position) => {
                match (self.place(*cell, position.as_deref()), self.version.memory.scalar(*cell)) {
                    ((place, stored), own) if stored == own => (place, ATOM),
                    ((place, _), Scalar::Bool) => (format!("{place} != 0"), COMPARISON),
                    ((place, _), own) => (format!("{place} as {}", type_name(own)), CAST),
                }
            }
            Code::Negate(operand) => match **operand {
                Code::Float(number, ty) => float(-number, ty),
                _ => (format!("-{}", self.operand(operand, ATOM)), PREFIX),
            },
            Code::Not(operand) => (format!("!{}", self.operand(operand, PREFIX)), PREFIX),
            Code::Binary(operator, scalar, left, right) => {
                let own = level(*operator);
                let least = own + u8::from(own == COMPARISON);
                let left = match is_untyped(right) || matches!(operator, Binary::Shl | Binary::Shr)
                {
                    true => self.typed(left, *scalar, least),
                    false => self.operand(left, least),
                };
                (format!("{left} {} {}", operator.symbol(), self.operand(right, own + 1)), own)
            }
            Code::Cast { operand, from, to } => {
                (format!("{} as {}", self.typed(operand, *from, CAST), type_name(*to)), CAST)
            }
            Code::Within(subject, low, high) => {
                (format!("{} in {low}..={high}", self.operand(subject, COMPARISON + 1)), COMPARISON)
            }
            Code::Logic { is_or, operands } => {
                let (own, sign) = if *is_or { (OR, " || ") } else { (AND, " && ") };
                let part =
                    |operand: &Code| self.break_before(operand) + &self.operand(operand, own + 1);
                (operands.iter().map(part).collect::<Vec<_>>().join(sign), own)
            }
            Code::Choose(parts, scalar) => {
                let [test, this, that] = &**parts;
                let (test, this) = (
                    self.operand(test, OR),
                    if is_untyped(that) {
                        self.typed(this, *scalar, OR)
                    } else {
                        self.operand(this, OR)
                    },
                );
                (format!("{test} ? {this} : {}", self.operand(that, CHOICE)), CHOICE)
            }
            Code::Call(routine, arguments) => {
                let arguments: Vec<String> =
                    arguments.iter().map(|argument| self.expr(argument)).collect();
                (format!("{}({})", self.routines[*routine], arguments.join(", ")), ATOM)
            }
            Code::BuiltIn(name, scalar, operand) => {
                (format!("{name}({})", self.typed(operand, *scalar, CHOICE)), ATOM)
            }
            Code::Source(text, _, condition) => match self.bound(condition) {
                (own, level) if own == **text && level >= COMPARISON && !own.starts_with('!') => {
                    (own, level)
                }
                (own, _) => (format!("source({text:?}, {own})"), ATOM),
            },
            Code::Uncounted(test) => (format!("uncounted({})", self.expr(test)), ATOM),
            Code::Fill(value) => self.bound(value),
        }
    }

    /// Puts a condition on a line of its own if it has one in the source.
    fn break_before(&self, mut operand: &Code) -> String {
        loop {
            operand = match operand {
                Code::Not(inner) => inner,
                Code::Logic { operands, .. } => &operands[0],
                Code::Source(_, at, _)
                    if self.line.replace((at.file, at.line)) != (at.file, at.line) =>
                {
                    return format!("{LINE_BREAK}{}{LINE_BREAK}", self.origin(*at));
                }
                _ => return String::new(),
            };
        }
    }
}
