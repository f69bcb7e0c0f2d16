//! Checks calls, and adds the functions that are called to the program.

use super::Checker;
use super::declared::Table;
use super::findings::every;
use super::term::{Form, Typed};
use super::unit::{CallSite, Context, Cost, Routine};
use crate::diagnostic::{Span, counted};
use crate::language::model::{self, ExprId, FunctionId, Type};
use crate::language::syntax::{Expr, Function, Name};

impl<'a> Checker<'a> {
    pub(super) fn function_named(&self, name: &str) -> Option<&'a Function> {
        let shared = || self.declared.shared.functions.get(name);
        self.unit.own.functions.get(name).or_else(shared).copied()
    }

    /// Adds `function`'s signature to the program, once. Its body is checked later.
    pub(super) fn declare_function(&mut self, function: &'a Function) -> FunctionId {
        if let Some(&id) = self.unit.function_ids.get(function.name.text.as_str()) {
            return id;
        }
        let (routine, _) = self.in_frame(Context::Constant, |checker| {
            let mut names = Table::default();
            let parameters = function.parameters.iter().map(|(name, ty)| {
                checker.findings.spend(1, name.span);
                names.declare(name, (), &mut checker.findings);
                checker.resolve(ty)
            });
            let parameters = parameters.collect();
            let returns = function.returns.as_ref().and_then(|ty| checker.resolve(ty));
            Routine { source: Some(function), parameters, returns, cost: Cost::default() }
        });
        let id = self.add_routine(&function.name.text, function.name.span, routine);
        self.unit.function_ids.insert(&function.name.text, id);
        id
    }

    pub(super) fn add_routine(
        &mut self,
        name: &str,
        span: Span,
        routine: Routine<'a>,
    ) -> FunctionId {
        let function = model::Function { name: name.into(), span, locals: vec![], body: vec![] };
        self.unit.program.functions.push(function);
        self.unit.routines.push(routine);
        self.unit.routines.len() - 1
    }

    pub(super) fn call_for_value(
        &mut self,
        name: &Name,
        args: &'a [Expr],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Typed> {
        let Some(function) = self.function_named(&name.text) else {
            return match self.declared.records.get(&name.text) {
                Some(record) => self.construction(record, args, span),
                None => self.built_in(name, args, hint, span),
            };
        };
        let (id, call) = self.call(function, args, span)?;
        if function.returns.is_none() {
            let help = "give it a return type, as in `-> int`, or call it as a statement";
            return self.findings.fail(span, format!("`{}` returns no value", name.text), help);
        }
        Some(Typed::new(self.unit.routines[id].returns.clone()?, Form::Code(call), span))
    }

    pub(super) fn call_for_effect(
        &mut self,
        name: &Name,
        args: &'a [Expr],
        span: Span,
    ) -> Option<ExprId> {
        let Some(function) = self.function_named(&name.text) else {
            self.built_in(name, args, None, span)?;
            let message = format!("`{}` only gives a value, and nothing uses it", name.text);
            return self.findings.fail(span, message, "assign the value, or return it");
        };
        Some(self.call(function, args, span)?.1)
    }

    fn call(
        &mut self,
        function: &'a Function,
        args: &'a [Expr],
        span: Span,
    ) -> Option<(FunctionId, ExprId)> {
        let name = &function.name.text;
        if matches!(self.frame.context, Context::Constant | Context::Start) {
            let message = format!("`{name}` cannot be called before a version runs");
            let help = "constants and start values can call only built-in functions";
            return self.findings.fail(span, message, help);
        }
        let callee = self.declare_function(function);
        let times = self.frame.rounds();
        self.frame.cost.calls.push(CallSite { callee, times, span });
        let parameters = self.unit.routines[callee].parameters.clone();
        if args.len() != parameters.len() {
            self.check_args_only(args);
            let wanted = counted(parameters.len(), "argument");
            let names: Vec<&str> =
                function.parameters.iter().map(|(name, _)| &*name.text).collect();
            let message = format!("`{name}` takes {wanted}, not {}", args.len());
            let help = format!("write `{name}({})`", names.join(", "));
            return self.findings.fail(span, message, help);
        }
        let args =
            every(args.iter().zip(&*parameters).map(|(arg, ty)| self.expect(arg, ty.as_ref())))?;
        let args = args.into_iter().map(|arg| self.emit(arg)).collect();
        Some((callee, self.push(model::Expr::Call { function: callee, args })))
    }

    /// Checks the arguments of an invalid call, only to report their own errors.
    pub(super) fn check_args_only(&mut self, args: &'a [Expr]) {
        for arg in args {
            self.expr_with_hint(arg, None);
        }
    }
}
