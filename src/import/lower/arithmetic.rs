//! Conversions and operators, as gcc and clang compute them.

use super::{Failure, Lowering, Result, Value};
use crate::import::code::{Code, Scalar};
use crate::import::memory::NULL;
use crate::import::tree::{Kind, TypeId};
use crate::language::model::IntType;
use crate::language::syntax::Binary;

impl Lowering<'_, '_> {
    pub(super) fn convert(&mut self, value: Value, ty: TypeId) -> Result<Value> {
        Ok(match (value, self.unit.kind(ty)) {
            (value, Kind::Void) => {
                self.discard(value);
                Value::Void
            }
            (value @ Value::Pointer(_), Kind::Pointer(_))
            | (value @ Value::Record(_), Kind::Record(_)) => value,
            (Value::Pointer(pointer), Kind::Bool) => {
                Value::Number(self.equal(&pointer, &self.address(NULL)).not(), Scalar::Bool)
            }
            (Value::Pointer(pointer), &Kind::Int(int)) => Value::Number(
                self.number_of(&pointer).cast(Scalar::Whole, Scalar::Int(int)),
                Scalar::Int(int),
            ),
            (Value::Number(code, from), &Kind::Pointer(pointee)) => {
                let address = Scalar::Int(IntType {
                    signed: false,
                    bits: 8 * self.unit.machine.pointer_size as u8,
                });
                self.pointer_from(code.cast(from, address), address, pointee)?
            }
            (Value::Number(code, from), _) => {
                let to = self.scalar(ty)?;
                Value::Number(code.cast(from, to), to)
            }
            _ => {
                return self
                    .refuse(format!("this conversion to `{}`", self.unit.types[ty].spelling));
            }
        })
    }

    /// Evaluates what a value still has to do, and drops it.
    pub(super) fn discard(&mut self, value: Value) {
        match value {
            Value::Number(call @ Code::Call(..), _) => {
                self.emit(crate::import::code::StmtKind::Run(call))
            }
            Value::Number(code, scalar) if !code.is_plain() => _ = self.spill(code, scalar),
            _ => {}
        }
    }

    /// The type in which C computes with a value of this type, or of a bit-field of this width.
    pub(super) fn promoted(&self, scalar: Scalar, width: i64) -> Scalar {
        let int = self.unit.machine.int;
        match scalar {
            Scalar::Bool => Scalar::Int(int),
            Scalar::Int(_) if width < int.bits.into() => Scalar::Int(int),
            _ => scalar,
        }
    }

    /// `scalar` is the type of both operands, or for a shift of the left one.
    pub(super) fn compute(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        mut left: Code,
        right: Code,
    ) -> Value {
        let Scalar::Int(int @ IntType { signed: true, .. }) = scalar else {
            return result(operator, scalar, left.binary(operator, scalar, right));
        };
        let unsigned = Scalar::Int(IntType { signed: false, ..int });
        let code = match (operator, self.unit.machine.wraps) {
            (Binary::Add | Binary::Sub | Binary::Mul, true) => left
                .cast(scalar, unsigned)
                .binary(operator, unsigned, right.cast(scalar, unsigned))
                .cast(unsigned, scalar),
            (Binary::Shl, true) => {
                left.cast(scalar, unsigned).binary(operator, unsigned, right).cast(unsigned, scalar)
            }
            (Binary::Shl, false) => {
                let is_widened = matches!(left, Code::Cast { from, .. } if unsigned.includes(from) && scalar.includes(from));
                if !is_widened {
                    left = self.repeatable(left, scalar);
                    let is_positive = left.clone().binary(Binary::Ge, scalar, Code::int(0));
                    self.require(
                        is_positive,
                        Failure::Fault("left shift of a negative number".into()),
                    );
                }
                left.binary(operator, scalar, right)
            }
            _ => left.binary(operator, scalar, right),
        };
        result(operator, scalar, code)
    }

    /// `types` are those of the operands in C.
    pub(super) fn operate(
        &mut self,
        operator: Binary,
        values: [Value; 2],
        types: [TypeId; 2],
    ) -> Result<Value> {
        let pointee = types.into_iter().find_map(|ty| self.unit.element(ty));
        let stride = pointee.map_or(1, |ty| self.unit.types[ty].size.max(1));
        Ok(match (values, pointee) {
            ([Value::Number(left, scalar), Value::Number(right, _)], _) => {
                self.compute(operator, scalar, left, right)
            }
            (
                [Value::Pointer(pointer), Value::Number(steps, scalar)]
                | [Value::Number(steps, scalar), Value::Pointer(pointer)],
                Some(pointee),
            ) if !operator.compares() => {
                let steps = steps.cast(scalar, Scalar::Whole);
                let steps = if operator == Binary::Sub {
                    Code::int(0).binary(operator, Scalar::Whole, steps)
                } else {
                    steps
                };
                Value::Pointer(self.moved(pointer, steps, pointee))
            }
            ([Value::Pointer(left), Value::Pointer(right)], _) => match operator {
                Binary::Eq => Value::Number(self.equal(&left, &right), Scalar::Bool),
                Binary::Ne => Value::Number(self.equal(&left, &right).not(), Scalar::Bool),
                _ => {
                    let [left, right] = self.offsets_in_one(left, right, stride);
                    let code = left.binary(operator, Scalar::Whole, right);
                    match operator {
                        Binary::Sub => Value::Number(
                            code.binary(Binary::Div, Scalar::Whole, Code::int(stride)),
                            Scalar::Whole,
                        ),
                        _ => Value::Number(code, Scalar::Bool),
                    }
                }
            },
            _ => return self.refuse("this operation"),
        })
    }

    pub(super) fn negated(&mut self, code: Code, scalar: Scalar) -> Value {
        match (code, scalar) {
            (Code::Float(number, float), _) => Value::Number(Code::Float(-number, float), scalar),
            (code, Scalar::Float(_)) => Value::Number(Code::Negate(code.into()), scalar),
            (code, _) if code.is_constant() || self.unit.machine.wraps => {
                self.compute(Binary::Sub, scalar, Code::int(0), code)
            }
            (code, _) => Value::Number(Code::Negate(code.into()), scalar),
        }
    }
}

fn result(operator: Binary, operands: Scalar, code: Code) -> Value {
    Value::Number(code, if operator.compares() { Scalar::Bool } else { operands })
}
