//! The functions of the C library and of the compiler whose results are exact.

use super::{Failure, Lowering, Result, Value};
use crate::import::code::{Code, Scalar, U64};
use crate::import::tree::{Expr, FunctionId};
use crate::language::model::FloatType;
use crate::language::syntax::Binary;

const ASSERTIONS: [&str; 5] =
    ["__assert_fail", "__assert_func", "__assert_rtn", "__assert", "_assert"];

impl<'u> Lowering<'_, 'u> {
    /// `None` unless pdt knows the function, and the user has not asked for a stub.
    pub(super) fn library_call(
        &mut self,
        id: FunctionId,
        whole: &'u Expr,
        arguments: &'u [Expr],
    ) -> Result<Option<Value>> {
        let function = &self.unit.functions[id];
        let is_own = function.body.is_some() && !self.unit.is_system(function.at);
        if is_own || self.memory.request.stubs.iter().any(|(name, _)| *name == function.name) {
            return Ok(None);
        }
        let name = function.name.strip_prefix("__builtin_").unwrap_or(&function.name);
        let fault = match name {
            _ if ASSERTIONS.contains(&name) => "an assertion fails",
            "abort" | "trap" => "the program aborts",
            "unreachable" if name != function.name => "unreachable code is reached",
            "expect" if name != function.name => {
                return arguments.first().map(|value| self.value(value)).transpose();
            }
            "memcpy" | "memmove" | "memset" | "memcmp" | "strlen" | "strcmp" | "strncmp" => {
                return self.string_call(name, whole, arguments);
            }
            _ => return self.numeric_call(name, name != function.name, whole, arguments),
        };
        self.fail(Failure::Fault(fault.into()));
        Ok(Some(self.or_dead(Value::Void, whole)))
    }

    fn numeric_call(
        &mut self,
        name: &str,
        is_built_in: bool,
        whole: &'u Expr,
        arguments: &'u [Expr],
    ) -> Result<Option<Value>> {
        const OF_FLOATS: [&str; 11] = [
            "fabs",
            "floor",
            "ceil",
            "round",
            "trunc",
            "fmin",
            "fmax",
            "isnan",
            "isinf",
            "isinf_sign",
            "isfinite",
        ];
        const OF_BITS: [&str; 6] = ["bswap16", "bswap32", "bswap64", "clz", "ctz", "popcount"];
        let types: Vec<Scalar> =
            arguments.iter().filter_map(|argument| self.scalar(argument.ty).ok()).collect();
        let stem = |all: &[&'static str], endings: &[&str]| {
            all.iter()
                .copied()
                .find(|stem| name.strip_prefix(stem).is_some_and(|it| endings.contains(&it)))
        };
        let name = match types[..] {
            _ if types.len() != arguments.len() => None,
            [Scalar::Int(int)] if int.signed && ["abs", "labs", "llabs"].contains(&name) => {
                Some("abs")
            }
            [Scalar::Int(_)] if is_built_in => stem(&OF_BITS, &["", "l", "ll"]),
            [Scalar::Float(_)] => stem(&OF_FLOATS, &["", "f"]).filter(|it| !it.starts_with("fm")),
            [Scalar::Float(a), Scalar::Float(b)] if a == b => stem(&["fmin", "fmax"], &["", "f"]),
            _ => None,
        };
        let Some(name) = name else { return Ok(None) };
        let mut operands = Vec::new();
        for argument in arguments {
            let (code, scalar) = self.number(argument)?;
            operands.push(self.repeatable(code, scalar));
        }
        let (code, scalar) = match types[0] {
            Scalar::Float(float) => of_floats(name, float, &operands),
            scalar if name == "abs" => {
                (Code::BuiltIn("abs", scalar, operands.remove(0).into()), scalar)
            }
            scalar => (self.of_bits(name, operands.remove(0), scalar), U64),
        };
        if name.starts_with("fm") {
            self.notes
                .presumptions
                .insert(format!("`{name}` of 0.0 and -0.0 is its first argument"));
        }
        self.convert(Value::Number(code, scalar), whole.ty).map(Some)
    }

    fn of_bits(&mut self, name: &str, operand: Code, scalar: Scalar) -> Code {
        let bits = if let Scalar::Int(int) = scalar { i128::from(int.bits) } else { 0 };
        let with = |operator, left: Code, right: i128| left.binary(operator, U64, Code::int(right));
        let value = operand.cast(scalar, U64);
        if matches!(name, "clz" | "ctz") {
            self.require(
                with(Binary::Ne, value.clone(), 0),
                Failure::Fault(format!("`{name}` of zero")),
            );
        }
        let term = |at: i128| match name {
            "clz" => with(Binary::Lt, value.clone(), 1 << at).cast(Scalar::Bool, U64),
            "ctz" => with(Binary::Eq, with(Binary::BitAnd, value.clone(), (2 << at) - 1), 0)
                .cast(Scalar::Bool, U64),
            "popcount" => with(Binary::BitAnd, with(Binary::Shr, value.clone(), at), 1),
            _ => with(
                Binary::Shl,
                with(Binary::BitAnd, with(Binary::Shr, value.clone(), at), 255),
                bits - 8 - at,
            ),
        };
        let positions = (0..bits).step_by(if name.starts_with("bswap") { 8 } else { 1 });
        positions.fold(Code::int(0), |sum, at| sum.binary(Binary::Add, U64, term(at)))
    }
}

fn of_floats(name: &str, float: FloatType, operands: &[Code]) -> (Code, Scalar) {
    let (scalar, x) = (Scalar::Float(float), &operands[0]);
    let apply = |name, operand: Code| Code::BuiltIn(name, scalar, operand.into());
    let compare =
        |operator, left: &Code, right: &Code| left.clone().binary(operator, scalar, right.clone());
    let ceiling = Code::Negate(apply("floor", Code::Negate(x.clone().into())).into());
    let infinity = Code::Float(f64::INFINITY, float);
    let code = match name {
        "fabs" => apply("abs", x.clone()),
        "floor" => apply("floor", x.clone()),
        "round" => apply("round", x.clone()),
        "ceil" => ceiling,
        "trunc" => compare(Binary::Lt, x, &scalar.zero()).select(
            ceiling,
            apply("floor", x.clone()),
            scalar,
        ),
        "isnan" => return (compare(Binary::Ne, x, x), Scalar::Bool),
        "isfinite" => {
            return (compare(Binary::Lt, &apply("abs", x.clone()), &infinity), Scalar::Bool);
        }
        "isinf" => return (compare(Binary::Eq, &apply("abs", x.clone()), &infinity), Scalar::Bool),
        "isinf_sign" => {
            let is = |bound: f64| {
                compare(Binary::Eq, x, &Code::Float(bound, float)).cast(Scalar::Bool, Scalar::Whole)
            };
            return (
                is(f64::INFINITY).binary(Binary::Sub, Scalar::Whole, is(f64::NEG_INFINITY)),
                Scalar::Whole,
            );
        }
        _ => {
            let (y, beats) = (&operands[1], if name == "fmin" { Binary::Lt } else { Binary::Gt });
            compare(beats, y, x).or(compare(Binary::Ne, x, x)).select(y.clone(), x.clone(), scalar)
        }
    };
    (code, scalar)
}
