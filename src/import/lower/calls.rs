//! Functions and their calls, and the call that a test makes.

use super::aggregates::Lvalue;
use super::pointers::{Pointer, sure_offset};
use super::{Failure, Frame, Lowering, Result, Value};
use crate::import::code::{CellId, Code, Routine, RoutineId, Scalar, Stmt, StmtKind};
use crate::import::memory::layout::scalar_of;
use crate::import::memory::shapes::Key;
use crate::import::memory::{Object, ObjectId, Origin, Part, Start};
use crate::import::tree::{Expr, ExprKind, FunctionId, Kind, TypeId};

impl<'u> Lowering<'_, 'u> {
    /// Lowers the version's own body. Gives the routine of the set-up function, if there is one.
    pub(super) fn entry(&mut self) -> Result<Option<RoutineId>> {
        let (version, unit) = (self.memory.version, self.unit);
        let function = &unit.functions[version.entry];
        self.frame.at = function.at;
        let mut arguments = Vec::new();
        for (at, &parameter) in function.parameters.iter().enumerate() {
            let (key, parameter) = (format!("argument {at}"), &unit.variables[parameter]);
            let name = self.memory.request.parameter_names.get(at).unwrap_or(&parameter.name);
            let object = Object {
                rank: vec![0, at as i64],
                at: parameter.at,
                ..Object::new(&*key, name, Origin::Harness, Start::Input)
            };
            let object =
                self.memory.get_or_add(&key, |memory| memory.typed(object, parameter.ty, 1));
            arguments
                .push(Lvalue { is_volatile: false, ..self.at(self.address(object), parameter.ty) });
        }
        self.memory.add_pointees();
        if let Some(set_up) = version.set_up {
            let value = self.call_defined(set_up, Vec::new(), None)?;
            self.discard(value);
        }
        let arguments =
            arguments.into_iter().map(|argument| self.get(argument)).collect::<Result<_>>()?;
        let (mut returns, ty) = (None, self.result_type(version.entry));
        match self.call_defined(version.entry, arguments, None)? {
            Value::Number(code, scalar) => {
                returns = Some(scalar);
                self.emit(StmtKind::Return(Some(code)));
            }
            Value::Void => {}
            value => {
                let object = Object {
                    rank: vec![0, i64::MAX],
                    at: function.at,
                    ..Object::new("result", "result", Origin::Harness, Start::Zero)
                };
                let object = self.memory.get_or_add("result", |memory| memory.typed(object, ty, 1));
                self.set(&self.at(self.address(object), ty), value)?;
            }
        }
        let body = std::mem::take(&mut self.frame.block);
        self.add_routine(Routine {
            key: "".into(),
            name: String::new(),
            parameters: Vec::new(),
            returns,
            body,
            at: function.at,
        });
        Ok(version.set_up.map(|set_up| self.lowered[&set_up]))
    }

    pub(super) fn add_routine(&mut self, routine: Routine) -> RoutineId {
        self.effects.push(self.effects_of(&routine.body, &[]));
        self.routines.push(routine);
        self.routines.len() - 1
    }

    fn result_type(&self, function: FunctionId) -> TypeId {
        let ty = self.unit.functions[function].ty;
        self.unit.signature(ty).map_or(ty, |signature| signature.returns)
    }

    fn key_of(&self, function: FunctionId) -> Key {
        format!("function {}", self.unit.functions[function].name).into()
    }

    /// Where a function leaves a result that is no number.
    fn result_place(&mut self, function: FunctionId) -> Lvalue {
        let (key, name) =
            (self.key_of(function), format!("{}_result", self.unit.functions[function].name));
        self.hidden(&format!("{key} result"), &name, self.result_type(function), key.clone())
    }

    pub(super) fn call(
        &mut self,
        whole: &'u Expr,
        callee: &'u Expr,
        arguments: &'u [Expr],
    ) -> Result<Value> {
        if let ExprKind::Function(function) = callee.unconverted().kind
            && let Some(value) = self.library_call(function, whole, arguments)?
        {
            return Ok(value);
        }
        let operands: Vec<&Expr> = [callee].into_iter().chain(arguments).collect();
        let mut values =
            self.unordered(&operands, &mut |lowering, _, operand| lowering.value(operand))?;
        let Value::Pointer(pointer) = values.remove(0) else { return self.refuse("this call") };
        let pointer = self.non_null(pointer);
        self.side_effects += 1;
        let objects = pointer.objects();
        if objects.len() != 1 {
            values = values.into_iter().map(|value| self.spill_value(value)).collect();
        }
        let mut arms = Vec::new();
        for object in objects {
            let (block, value) = self.block(|lowering| {
                match lowering.call_object(object, values.clone(), whole, arguments)? {
                    value @ Value::Number(..) => lowering.convert(value, whole.ty),
                    value => Ok(value),
                }
            })?;
            arms.push((self.is_in(&pointer, object).uncounted(), block, value));
        }
        let value = self.merge(arms);
        Ok(self.or_dead(value, whole))
    }

    /// Stands in for the value of a call that does not return.
    pub(super) fn or_dead(&mut self, value: Value, call: &Expr) -> Value {
        match (value, scalar_of(self.unit, call.ty), self.unit.kind(call.ty)) {
            (Value::Void, Some(Scalar::Object), _) => Value::Pointer(self.nowhere()),
            (Value::Void, Some(scalar), _) => Value::Number(self.dead_value(scalar), scalar),
            (Value::Void, _, Kind::Record(_)) => Value::Record(self.nowhere()),
            (value, ..) => value,
        }
    }

    fn nowhere(&mut self) -> Pointer {
        self.pointer(Vec::new(), Code::int(0), Code::int(0))
    }

    fn call_object(
        &mut self,
        object: ObjectId,
        values: Vec<Value>,
        whole: &'u Expr,
        arguments: &'u [Expr],
    ) -> Result<Value> {
        let failure = match self.memory.object(object).origin {
            Origin::Function(id) if self.unit.functions[id].body.is_none() => {
                return self.call_stub(object, values, whole, arguments);
            }
            Origin::Callback => return self.call_stub(object, values, whole, arguments),
            Origin::Function(id) if self.callers.contains(&self.key_of(id)) => Failure::Unknown(
                format!("`{}` is called recursively", self.unit.functions[id].name),
            ),
            Origin::Function(id) if self.callers.len() > self.memory.bounds.call_depth => {
                let name = &self.unit.functions[id].name;
                Failure::Unknown(format!("`{name}` is called, past the depth that is followed"))
            }
            Origin::Function(id) if self.unit.functions[id].parameters.len() <= values.len() => {
                return self.call_defined(id, values, Some(whole));
            }
            Origin::Function(_) => Failure::Fault("a call with too few arguments".into()),
            _ => {
                Failure::Unknown("an address that is not known to be a function's is called".into())
            }
        };
        values.into_iter().for_each(|value| self.discard(value));
        self.fail(failure);
        Ok(Value::Void)
    }

    /// The cells that take a parameter's value. A record has none, as its caller copies it.
    fn parameter_cells(&mut self, object: ObjectId, ty: TypeId) -> Vec<CellId> {
        let targets = self.memory.points_to((object, 0));
        let parts = match scalar_of(self.unit, ty) {
            Some(Scalar::Object) => vec![
                (Part::Value, targets.iter().any(|it| it.object != targets[0].object)),
                (Part::Offset, sure_offset(targets).is_none()),
            ],
            scalar => vec![(Part::Value, scalar.is_some())],
        };
        parts
            .into_iter()
            .filter(|it| it.1)
            .map(|(part, _)| self.memory.cell((object, 0), part))
            .collect()
    }

    fn call_defined(
        &mut self,
        id: FunctionId,
        mut values: Vec<Value>,
        whole: Option<&Expr>,
    ) -> Result<Value> {
        let (function, key) = (&self.unit.functions[id], self.key_of(id));
        values
            .split_off(function.parameters.len().min(values.len()))
            .into_iter()
            .for_each(|extra| self.discard(extra));
        // An argument's call may be one of this same function, which must end before records are set.
        let has_record = values.iter().any(|value| matches!(value, Value::Record(_)));
        if has_record {
            values = values.into_iter().map(|value| self.spill_value(value)).collect();
        }
        let mut codes = Vec::new();
        for (&parameter, value) in function.parameters.iter().zip(values) {
            let (object, ty) =
                (self.memory.variable(parameter, &key), self.unit.variables[parameter].ty);
            match self.convert(value, ty)? {
                Value::Number(code, _) => codes.push(code),
                Value::Pointer(pointer) => {
                    self.memory.join((object, 0), &pointer.targets);
                    let [object_code, offset] = pointer.codes();
                    for cell in self.parameter_cells(object, ty) {
                        codes.push(
                            if self.memory.scalar(cell) == Scalar::Object {
                                &object_code
                            } else {
                                &offset
                            }
                            .clone(),
                        );
                    }
                }
                record => self.set(&self.at(self.address(object), ty), record)?,
            }
        }
        let routine = self.routine(id)?;
        let call = Code::Call(routine, codes);
        if let Some(scalar) = self.routines[routine].returns {
            return Ok(Value::Number(
                if has_record { self.spill(call, scalar) } else { call },
                scalar,
            ));
        }
        self.emit(StmtKind::Run(call));
        let place = self.result_place(id);
        match (self.get(place)?, whole) {
            (Value::Record(from), Some(whole)) => self.kept_record(whole, &from),
            (value, _) => Ok(self.spill_value(value)),
        }
    }

    fn routine(&mut self, id: FunctionId) -> Result<RoutineId> {
        if let Some(&known) = self.lowered.get(&id) {
            return Ok(known);
        }
        let (function, key, ty) = (&self.unit.functions[id], self.key_of(id), self.result_type(id));
        let frame = Frame {
            key: key.clone(),
            name: function.name.clone(),
            function: Some(id),
            at: function.at,
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.callers.push(key.clone());
        let mut parameters = Vec::new();
        for &parameter in &function.parameters {
            let (object, ty) =
                (self.memory.variable(parameter, &key), self.unit.variables[parameter].ty);
            parameters.extend(self.parameter_cells(object, ty));
        }
        crate::deep(|| self.statements(function.body.as_deref().unwrap_or_default()))?;
        self.frame.at = function.end;
        let returns = scalar_of(self.unit, ty).filter(|&scalar| scalar != Scalar::Object);
        match returns {
            _ if self.frame.block.last().is_some_and(Stmt::is_final)
                || matches!(self.unit.kind(ty), Kind::Void) => {}
            Some(scalar) if function.name == "main" => {
                self.emit(StmtKind::Return(Some(scalar.zero())))
            }
            _ => self.fail(Failure::Fault(format!(
                "`{}` ends without returning a value",
                function.name
            ))),
        }
        self.callers.pop();
        let Frame { block: body, name, .. } = std::mem::replace(&mut self.frame, outer);
        let routine =
            self.add_routine(Routine { key, name, parameters, returns, body, at: function.at });
        self.lowered.insert(id, routine);
        Ok(routine)
    }

    pub(super) fn leave(&mut self, expr: Option<&'u Expr>) -> Result<()> {
        let Some(function) = self.frame.function else { return self.refuse("this `return`") };
        let ty = self.result_type(function);
        let value = expr.map_or(Ok(Value::Void), |expr| self.value(expr))?;
        let code = match (value, self.unit.kind(ty)) {
            (Value::Void, Kind::Void) => None,
            (Value::Void, _) => {
                self.fail(Failure::Fault(format!(
                    "`{}` ends without returning a value",
                    self.frame.name
                )));
                return Ok(());
            }
            (value, _) => match self.convert(value, ty)? {
                Value::Number(code, _) => Some(code),
                other => {
                    let place = self.result_place(function);
                    self.set(&place, other).map(|()| None)?
                }
            },
        };
        self.emit(StmtKind::Return(code));
        Ok(())
    }
}
