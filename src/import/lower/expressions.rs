//! Expressions. Their side effects become statements, which come before the value is used.

use super::aggregates::Lvalue;
use super::pointers::Pointer;
use super::{Failure, Lowering, Result, Value};
use crate::import::code::{Code, Scalar};
use crate::import::tree::{Expr, ExprKind, Kind, Stmt, StmtKind};
use crate::language::syntax::Binary;

impl<'u> Lowering<'_, 'u> {
    /// Its value, which is of its type in C.
    pub(super) fn value(&mut self, expr: &'u Expr) -> Result<Value> {
        match self.natural_value(expr)? {
            value @ Value::Number(..) => self.convert(value, expr.ty),
            value => Ok(value),
        }
    }

    /// As [`Self::value`], but a comparison may stay a `Bool`.
    pub(super) fn natural_value(&mut self, expr: &'u Expr) -> Result<Value> {
        let outer = std::mem::replace(&mut self.frame.at, expr.at);
        let mut value = crate::deep(|| self.evaluate(expr))?;
        self.frame.at = outer;
        let text = self.unit.written(expr.at);
        let is_name = text.starts_with(|first: char| !first.is_numeric())
            && text.chars().all(|it| it.is_alphanumeric() || it == '_');
        if let Value::Number(Code::Int(_, name), _) = &mut value
            && is_name
            && !["true", "false"].contains(&text)
        {
            *name = Some(text.into());
        }
        Ok(value)
    }

    pub(super) fn number(&mut self, expr: &'u Expr) -> Result<(Code, Scalar)> {
        match self.value(expr)? {
            Value::Number(code, scalar) => Ok((code, scalar)),
            _ => self.refuse("this operand"),
        }
    }

    pub(super) fn pointer_value(&mut self, expr: &'u Expr) -> Result<Pointer> {
        match self.value(expr)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => self.refuse("this operand"),
        }
    }

    /// Lowers an expression whose value is not used.
    pub(super) fn effect(&mut self, expr: &'u Expr) -> Result<()> {
        self.frame.at = expr.at;
        let value = match &expr.kind {
            ExprKind::Assign(target, value) => self.assignment(target, value, false)?,
            ExprKind::Update { operator, target, operand, .. } => {
                self.update(*operator, target, operand.as_deref(), None)?
            }
            ExprKind::Comma(first, second) => {
                return self.effect(first).and_then(|()| self.effect(second));
            }
            ExprKind::Convert { operand, .. } if matches!(self.unit.kind(expr.ty), Kind::Void) => {
                return self.effect(operand);
            }
            ExprKind::Block(body) => return self.statements(body),
            ExprKind::Variable(_) if !self.unit.types[expr.ty].is_volatile => return Ok(()),
            _ => self.natural_value(expr)?,
        };
        self.discard(value);
        Ok(())
    }

    fn evaluate(&mut self, expr: &'u Expr) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Int(number) => {
                self.convert(Value::Number(Code::int(*number), Scalar::Whole), expr.ty)?
            }
            ExprKind::Float(number) => match self.scalar(expr.ty)? {
                scalar @ Scalar::Float(float) => Value::Number(Code::Float(*number, float), scalar),
                _ => return self.refuse("this constant"),
            },
            ExprKind::AddressOf(operand) => Value::Pointer(self.address_of(operand)?),
            ExprKind::Convert { .. } if matches!(self.unit.kind(expr.ty), Kind::Void) => {
                self.effect(expr).map(|()| Value::Void)?
            }
            ExprKind::Convert { operand, .. } => {
                let value = match operand.kind {
                    // The limits in float.h are written as `long double`.
                    ExprKind::Float(number) if self.scalar(operand.ty).is_err() => {
                        let float = crate::language::model::FloatType::F64;
                        Value::Number(Code::Float(number, float), Scalar::Float(float))
                    }
                    _ => self.value(operand)?,
                };
                self.convert(value, expr.ty)?
            }
            ExprKind::Negate(operand) => {
                let (code, scalar) = self.number(operand)?;
                self.negated(code, scalar)
            }
            ExprKind::Complement(operand) => match self.number(operand)? {
                (Code::Int(number, _), scalar) => {
                    Value::Number(Code::int(!number).cast(Scalar::Whole, scalar), scalar)
                }
                (code, scalar) => Value::Number(Code::Not(code.into()), scalar),
            },
            ExprKind::Not(_) | ExprKind::Logic { .. } => {
                Value::Number(self.truth_value(expr)?, Scalar::Bool)
            }
            ExprKind::Binary(operator, left, right) => {
                let values = self.unordered(&[left, right], &mut |lowering, _, operand| {
                    lowering.value(operand)
                })?;
                let Ok(values) = values.try_into() else { return self.refuse("this operation") };
                self.operate(*operator, values, [left.ty, right.ty])?
            }
            ExprKind::Conditional(test, this, that) => {
                self.conditional(expr, test, [this, that])?
            }
            ExprKind::Comma(first, second) => {
                self.effect(first).and_then(|()| self.value(second))?
            }
            ExprKind::Assign(target, value) => self.assignment(target, value, true)?,
            ExprKind::Update { operator, target, operand, gives_old } => {
                self.update(*operator, target, operand.as_deref(), Some(*gives_old))?
            }
            ExprKind::Call(callee, arguments) => self.call(expr, callee, arguments)?,
            ExprKind::Block(body) => match body.split_last() {
                Some((Stmt { kind: StmtKind::Expr(last), .. }, before)) => {
                    self.statements(before)?;
                    let value = self.value(last)?;
                    self.spill_value(value)
                }
                _ => self.statements(body).map(|()| Value::Void)?,
            },
            ExprKind::Unsupported(what) => return self.refuse(what),
            _ => {
                let lvalue = self.lvalue(expr)?;
                self.get(lvalue)?
            }
        })
    }

    pub(super) fn lvalue(&mut self, expr: &'u Expr) -> Result<Lvalue> {
        let address = match &expr.kind {
            ExprKind::Variable(id) | ExprKind::Literal(id) => {
                let object = self.memory.variable(*id, &self.frame.key);
                if matches!(expr.kind, ExprKind::Literal(_))
                    && self.memory.object(object).owner.is_some()
                {
                    self.declare(*id)?;
                }
                self.address(object)
            }
            ExprKind::Text(bytes) => {
                let object = self.memory.text(bytes);
                self.address(object)
            }
            ExprKind::Function(id) => {
                let object = self.memory.function(*id);
                self.address(object)
            }
            ExprKind::Deref(pointer) => {
                let pointer = self.pointer_value(pointer)?;
                self.viewed(pointer, expr.ty)
            }
            ExprKind::Index(base, position) => return self.element(expr, base, position, false),
            ExprKind::Field(base, record, at) => {
                self.memory.use_member(*record, *at);
                let (whole, field) =
                    (crate::deep(|| self.lvalue(base))?, &self.unit.records[*record].fields[*at]);
                return Ok(self.part_of(whole, field.ty, field.bit_offset, field.width));
            }
            _ => match self.value(expr)? {
                Value::Record(address) => address,
                _ => return self.refuse("this operand"),
            },
        };
        Ok(self.at(address, expr.ty))
    }

    /// Only an address may be taken of the element after the last.
    fn element(
        &mut self,
        expr: &'u Expr,
        base: &'u Expr,
        position: &'u Expr,
        is_address: bool,
    ) -> Result<Lvalue> {
        let values =
            self.unordered(&[base, position], &mut |lowering, _, operand| lowering.value(operand))?;
        let [Value::Pointer(pointer), Value::Number(code, scalar)] = &values[..] else {
            return self.refuse("this index");
        };
        let steps = self.repeatable(code.clone(), *scalar).cast(*scalar, Scalar::Whole);
        let array = match &base.kind {
            ExprKind::Convert { operand, is_written: false } => operand,
            _ => base,
        };
        let mut is_checked = false;
        if let Kind::Array(_, Some(length @ 1..)) = *self.unit.kind(array.ty) {
            let last = length - i64::from(!is_address);
            // A member of one element at the end of a struct may stand for a longer array.
            let failure = match (length, &array.kind) {
                (1, ExprKind::Field(..)) => {
                    Failure::Unknown("an array of one element is used past its end".into())
                }
                _ => Failure::Fault("index out of range".into()),
            };
            is_checked = !matches!(array.kind, ExprKind::Variable(_))
                || is_address
                || self.unit.element(expr.ty).is_some();
            if is_checked {
                self.require(steps.clone().within(0, last.into()), failure);
            }
        }
        let pointer = self.viewed(pointer.clone(), expr.ty);
        let address = self.advanced(pointer, steps, self.unit.types[expr.ty].size);
        if is_address && !is_checked {
            self.keep_within(&address);
        }
        Ok(self.at(address, expr.ty))
    }

    fn address_of(&mut self, operand: &'u Expr) -> Result<Pointer> {
        match &operand.kind {
            ExprKind::Deref(pointer) => self.pointer_value(pointer),
            ExprKind::Index(base, position) => {
                Ok(self.element(operand, base, position, true)?.address)
            }
            _ => Ok(self.lvalue(operand)?.address),
        }
    }

    /// The target's address and the value, which C evaluates in no set order.
    fn sides(&mut self, target: &'u Expr, value: Option<&'u Expr>) -> Result<(Lvalue, Value)> {
        let mut lvalue = None;
        let operands: Vec<&Expr> = value.into_iter().chain([target]).collect();
        let last = operands.len() - 1;
        let mut values = self.unordered(&operands, &mut |lowering, at, operand| {
            if at < last {
                return lowering.value(operand);
            }
            Ok(Value::Record(lvalue.insert(lowering.lvalue(operand)?).address.clone()))
        })?;
        let lvalue = lvalue.map_or_else(|| self.refuse("this assignment"), Ok)?;
        Ok((lvalue, if last == 0 { Value::Void } else { values.swap_remove(0) }))
    }

    fn assignment(&mut self, target: &'u Expr, source: &'u Expr, is_used: bool) -> Result<Value> {
        self.refuse_double_write(target, source)?;
        let (lvalue, value) = self.sides(target, Some(source))?;
        let mut value = self.convert(value, lvalue.ty)?;
        if let (ExprKind::Variable(id), Value::Number(Code::Int(number, _), _)) =
            (&target.kind, &value)
        {
            self.frame.last_constants.insert(*id, *number);
        }
        if is_used {
            value = self.stored_form(&lvalue, value)?;
        }
        self.set(&lvalue, value.clone())?;
        Ok(if is_used { value } else { Value::Void })
    }

    /// What the lvalue will hold once it is given `value`, kept for later use.
    fn stored_form(&mut self, lvalue: &Lvalue, value: Value) -> Result<Value> {
        let value = match value {
            Value::Number(code, scalar) => {
                Value::Number(super::bytes::truncated(code, self.access(lvalue)?), scalar)
            }
            other => other,
        };
        Ok(self.spill_value(value))
    }

    /// `gives_old` is `None` if the value is not used.
    fn update(
        &mut self,
        operator: Binary,
        target: &'u Expr,
        operand: Option<&'u Expr>,
        gives_old: Option<bool>,
    ) -> Result<Value> {
        operand.map_or(Ok(()), |operand| self.refuse_double_write(target, operand))?;
        let (lvalue, right) = self.sides(target, operand)?;
        // Compilers make a call on the right before they read the target.
        let right = match right {
            Value::Number(code, scalar) if super::order::has_call(&code) => {
                Value::Number(self.spill(code, scalar), scalar)
            }
            other => other,
        };
        let (access, mut old) = (self.access(&lvalue)?, self.get(lvalue.clone())?);
        if gives_old == Some(true) {
            old = self.spill_value(old);
        }
        let own = self.promoted(access.scalar, access.width);
        let operands = match (old.clone(), right) {
            (Value::Number(code, scalar), Value::Void) => [
                Value::Number(code.cast(scalar, own), own),
                Value::Number(Code::int(1).cast(Scalar::Whole, own), own),
            ],
            (Value::Number(code, scalar), right @ Value::Number(_, common)) => {
                let common =
                    if matches!(operator, Binary::Shl | Binary::Shr) { own } else { common };
                [Value::Number(code.cast(scalar, common), common), right]
            }
            (pointer, Value::Void) => [pointer, Value::Number(Code::int(1), Scalar::Whole)],
            (pointer, steps) => [pointer, steps],
        };
        let new = self.operate(operator, operands, [lvalue.ty; 2])?;
        let mut new = self.convert(new, lvalue.ty)?;
        if gives_old == Some(false) {
            new = self.stored_form(&lvalue, new)?;
        }
        self.set(&lvalue, new.clone())?;
        Ok(gives_old.map_or(Value::Void, |gives_old| if gives_old { old } else { new }))
    }
}
