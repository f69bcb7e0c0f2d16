//! Checks calls, of the spec's functions and of the built-in ones.

use super::Checker;
use super::declared::Table;
use super::term::{Form, Term};
use super::types::{is_integer, is_numeric};
use super::unit::{CallSite, Context, Cost, Routine};
use crate::diagnostic::{Span, counted};
use crate::model::{self, ExprId, FunctionId, Op, Type, Value};
use crate::syntax::{Expr, Function, Name};

/// Each built-in function, its least and most arguments, and a call of it.
const BUILT_IN: [(&str, usize, usize, &str); 9] = [
    ("abs", 1, 1, "abs(x)"),
    ("min", 2, usize::MAX, "min(a, b)"),
    ("max", 2, usize::MAX, "max(a, b)"),
    ("floor", 1, 1, "floor(x)"),
    ("round", 1, 2, "round(x)` or `round(x, places)"),
    ("len", 1, 1, "len(text)"),
    ("starts_with", 2, 2, "starts_with(text, part)"),
    ("ends_with", 2, 2, "ends_with(text, part)"),
    ("contains", 2, 2, "contains(text, part)"),
];

impl<'a> Checker<'a> {
    pub(super) fn function_named(&self, name: &str) -> Option<&'a Function> {
        let shared = || self.declared.shared.functions.get(name);
        self.unit.own.functions.get(name).or_else(shared).copied()
    }

    /// Makes `function` part of the program. Its body is checked later.
    pub(super) fn enlist(&mut self, function: &'a Function) -> FunctionId {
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
    ) -> Option<Term> {
        let Some(function) = self.function_named(&name.text) else {
            return self.built_in(name, args, hint, span);
        };
        let (id, call) = self.call(function, args, span)?;
        if function.returns.is_none() {
            let help = "give it a return type, as in `-> int`, or call it as a statement";
            return self.findings.fail(span, format!("`{}` returns no value", name.text), help);
        }
        Some(Term::new(self.unit.routines[id].returns.clone()?, Form::Code(call), span))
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
        let callee = self.enlist(function);
        let times = self.frame.rounds();
        self.frame.cost.calls.push(CallSite { callee, times, span });
        let parameters = self.unit.routines[callee].parameters.clone();
        if args.len() != parameters.len() {
            self.stray(args);
            let wanted = counted(parameters.len(), "argument");
            let names: Vec<&str> =
                function.parameters.iter().map(|(name, _)| &*name.text).collect();
            let message = format!("`{name}` takes {wanted}, not {}", args.len());
            return self.findings.fail(
                span,
                message,
                format!("write `{name}({})`", names.join(", ")),
            );
        }
        let each: Vec<_> =
            args.iter().zip(&*parameters).map(|(arg, ty)| self.expect(arg, ty.as_ref())).collect();
        let args = each.into_iter().map(|arg| Some(self.emit(arg?))).collect::<Option<_>>()?;
        Some((callee, self.push(model::Expr::Call { function: callee, args })))
    }

    /// Looks for errors in the arguments of a call that is itself wrong.
    fn stray(&mut self, args: &'a [Expr]) {
        for arg in args {
            self.beside(arg, None);
        }
    }

    fn built_in(
        &mut self,
        name: &Name,
        args: &'a [Expr],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Term> {
        let Some(&(called, least, most, usage)) = BUILT_IN.iter().find(|row| row.0 == name.text)
        else {
            self.stray(args);
            let known = (self.unit.own.functions.names())
                .chain(self.declared.shared.functions.names())
                .chain(BUILT_IN.map(|row| row.0));
            let help = "declare it with `fn`";
            return self.findings.unknown((&name.text, name.span), "function", known, help);
        };
        if !(least..=most).contains(&args.len()) {
            self.stray(args);
            let message = format!("`{called}` cannot take {}", counted(args.len(), "argument"));
            return self.findings.fail(span, message, format!("write `{usage}`"));
        }
        match called {
            "abs" => self.numeric(Op::Abs, name, args, hint, span),
            "min" => self.numeric(Op::Min, name, args, hint, span),
            "max" => self.numeric(Op::Max, name, args, hint, span),
            "floor" | "round" => self.rounding(name, args, span),
            "len" => self.length(&args[0], span),
            "starts_with" => self.search(Op::StartsWith, args, span),
            "ends_with" => self.search(Op::EndsWith, args, span),
            _ => self.search(Op::Contains, args, span),
        }
    }

    fn numeric(
        &mut self,
        op: Op,
        name: &Name,
        args: &'a [Expr],
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Term> {
        let terms = self.alike(args, hint)?;
        let ty = self.common_type(terms.iter())?;
        if !is_numeric(&ty) {
            return self.undefined(name.span, &ty);
        }
        let loose = terms.iter().all(|term| term.loose);
        let terms = self.coerce_all(terms, &ty)?;
        let quotient = terms.iter().find_map(|term| term.quotient);
        let result = if op == Op::Abs {
            self.arithmetic(op, terms, ty, span)?
        } else {
            let mut terms = terms.into_iter();
            let first = terms.next()?;
            terms
                .try_fold(first, |best, next| self.apply(op, vec![best, next], ty.clone(), span))?
        };
        Some(Term { quotient, ..result }.loose_if(loose))
    }

    fn rounding(&mut self, name: &Name, args: &'a [Expr], span: Span) -> Option<Term> {
        let term = self.expr(&args[0], None);
        let places = match args.get(1) {
            Some(places) => Some(self.places(places)?),
            None => None,
        };
        let term = term?;
        let op = if name.text == "floor" { Op::Floor } else { Op::Round(places.unwrap_or(0)) };
        let loose = term.loose && places.is_none();
        let (term, ty) = match &term.ty {
            Type::Float(_) if places.is_some() => {
                let help = "convert it first, as in `round(x as real, 2)`";
                return self.findings.fail(span, "a float cannot be rounded to places", help);
            }
            Type::Float(float) => (term.clone(), Type::Float(*float)),
            ty if !is_numeric(ty) => return self.undefined(name.span, ty),
            ty => {
                // Rounding a quotient shows that its fraction was expected, so it is warned of.
                let exact = if is_integer(ty) && op == Op::Floor {
                    term
                } else {
                    self.coerce(Term { ty: Type::Real, ..term }, &Type::Real)?
                };
                (exact, places.map_or(Type::Int, Type::Decimal))
            }
        };
        Some(self.apply(op, vec![term], ty, span)?.loose_if(loose))
    }

    fn length(&mut self, arg: &'a Expr, span: Span) -> Option<Term> {
        let effects =
            |checker: &Self| (checker.unit.program.decisions.len(), checker.frame.cost.calls.len());
        let before = effects(self);
        let term = self.expr(arg, None)?;
        match term.ty {
            Type::Array(..) if effects(self) != before => self.findings.fail(
                arg.span,
                "`len` would not run the call or decision in this array",
                "give the array a name with `let` first",
            ),
            Type::Array(_, length) => {
                Some(Term::known(Type::Int, Value::whole(length), span).loose_if(true))
            }
            _ => {
                let text = self.coerce(term, &Type::String)?;
                self.apply(Op::Len, vec![text], Type::Int, span)
            }
        }
    }

    fn search(&mut self, op: Op, args: &'a [Expr], span: Span) -> Option<Term> {
        let [text, part] = [&args[0], &args[1]].map(|arg| self.expect(arg, Some(&Type::String)));
        self.apply(op, vec![text?, part?], Type::Bool, span)
    }
}
