//! Finds the decisions and their conditions, and checks `?:`.

use super::Checker;
use super::findings::every;
use super::term::{Form, Typed};
use super::unit::Context;
use crate::diagnostic::Span;
use crate::language::model::{self, Arm, Condition, Decision, DecisionId, Logic, Type, Value};
use crate::language::syntax::{Expr, ExprKind, Unary};

/// The nodes that a decision counts toward the size limit, in addition to its conditions.
const DECISION_NODES: usize = 2;

/// Whether `expr` is an `&&` or an `||`, under any number of `!`s.
pub(super) fn holds_chain(expr: &Expr) -> bool {
    match &expr.bare().kind {
        ExprKind::Unary(Unary::Not, operand) => holds_chain(operand),
        kind => matches!(kind, ExprKind::Logic { .. }),
    }
}

/// A decision's text, from the texts of its conditions.
fn worded(logic: &Logic, conditions: &[Condition]) -> String {
    let operand = |inner: &Logic| {
        let text = worded(inner, conditions);
        let is_loose = match (inner, logic) {
            (Logic::Condition(_), Logic::Not(_)) => {
                text.split('(').next().is_some_and(|it| it.is_empty() || it.contains(' '))
                    || !text.ends_with(')') && text.contains(' ')
            }
            (Logic::Condition(_), _) => text.contains(" ? "),
            _ => matches!(inner, Logic::Chain { .. }),
        };
        if is_loose { format!("({text})") } else { text }
    };
    match logic {
        Logic::Condition(at) => conditions[*at].text.clone(),
        Logic::Not(inner) => format!("!{}", operand(inner)),
        Logic::Chain { stops_on, operands } => operands
            .iter()
            .map(operand)
            .collect::<Vec<_>>()
            .join(if *stops_on { " || " } else { " && " }),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn decision(&mut self, test: &'a Expr) -> Option<DecisionId> {
        let uncounted = self.uncounted(test);
        let test = uncounted.unwrap_or(test);
        let mut conditions = Vec::new();
        let logic = self.logic(test, &mut conditions)?;
        let span = test.bare().span;
        let is_reworded =
            conditions.iter().any(|it| self.findings.sources.text(it.span).starts_with("source("));
        let text = if is_reworded { worded(&logic, &conditions) } else { self.findings.text(span) };
        let id = self.add_decision(span, text, logic, conditions);
        self.unit.program.decisions[id].is_counted = uncounted.is_none();
        Some(id)
    }

    /// The argument, if `test` is `uncounted(…)` and the spec has no function of that name.
    fn uncounted(&self, test: &'a Expr) -> Option<&'a Expr> {
        let ExprKind::Call(name, arguments) = &test.bare().kind else { return None };
        let is_marker = name.text == "uncounted" && self.function_named(&name.text).is_none();
        arguments.first().filter(|_| is_marker && arguments.len() == 1)
    }

    pub(super) fn add_decision(
        &mut self,
        span: Span,
        text: String,
        logic: Logic,
        mut conditions: Vec<Condition>,
    ) -> DecisionId {
        self.findings.spend(DECISION_NODES + conditions.len(), span);
        conditions.shrink_to_fit();
        let program = &mut self.unit.program;
        let function = match self.frame.context {
            Context::Function(id) => program.functions[id].name.clone(),
            _ => "".into(),
        };
        let is_counted = true;
        program.decisions.push(Decision { span, text, function, logic, conditions, is_counted });
        program.decisions.len() - 1
    }

    fn logic(&mut self, expr: &'a Expr, conditions: &mut Vec<Condition>) -> Option<Logic> {
        let expr = expr.bare();
        crate::deep(|| match &expr.kind {
            ExprKind::Unary(Unary::Not, operand) => {
                Some(Logic::Not(self.logic(operand, conditions)?.into()))
            }
            ExprKind::Logic { stops_on, operands } => {
                let operands = every(operands.iter().map(|each| self.logic(each, conditions)))?;
                Some(Logic::Chain { stops_on: *stops_on, operands })
            }
            _ => {
                let test = self.expect(expr, Some(&Type::Bool))?;
                let source = expr.as_source().filter(|_| self.function_named("source").is_none());
                let text = source
                    .map_or_else(|| self.findings.text(expr.span), |(text, _)| text.to_owned());
                conditions.push(Condition { expr: self.emit(test), span: expr.span, text });
                Some(Logic::Condition(conditions.len() - 1))
            }
        })
    }

    fn can_decide(&self) -> bool {
        !matches!(self.frame.context, Context::Constant | Context::Start)
    }

    /// Checks a tree of `&&`, `||` and `!` that is used as a value, not as a test.
    pub(super) fn decided_value(&mut self, expr: &'a Expr) -> Option<Typed> {
        if self.can_decide() {
            let decision = self.decision(expr)?;
            return Some(self.code(model::Expr::Decide(decision), Type::Bool, expr.span));
        }
        Some(Typed::known(Type::Bool, Value::Bool(self.constant_truth(expr)?), expr.span))
    }

    fn constant_truth(&mut self, expr: &'a Expr) -> Option<bool> {
        crate::deep(|| match &expr.bare().kind {
            ExprKind::Unary(Unary::Not, operand) => Some(!self.constant_truth(operand)?),
            ExprKind::Logic { stops_on, operands } => {
                for operand in operands {
                    if self.constant_truth(operand)? == *stops_on {
                        return Some(*stops_on);
                    }
                }
                Some(!stops_on)
            }
            _ => self.expect(expr, Some(&Type::Bool))?.value().map(Value::is_true).or_else(|| {
                let help = "assign the value at the start of the version instead";
                self.findings.fail(expr.span, "a start value cannot hold a decision", help)
            }),
        })
    }

    pub(super) fn conditional(
        &mut self,
        arms: &'a [(Expr, Expr)],
        otherwise: &'a Expr,
        hint: Option<&Type>,
        span: Span,
    ) -> Option<Typed> {
        if !self.can_decide() {
            for (test, then) in arms {
                if self.constant_truth(test)? {
                    return Some(Typed { span, ..self.expr(then, hint)? });
                }
            }
            return Some(Typed { span, ..self.expr(otherwise, hint)? });
        }
        let tests: Vec<_> = arms.iter().map(|(test, _)| self.decision(test)).collect();
        let mut values =
            self.exprs_of_one_type(arms.iter().map(|(_, then)| then).chain([otherwise]), hint)?;
        let ty = self.common_type(values.iter())?;
        let untyped = values.iter().all(|value| value.untyped);
        if !untyped {
            values = self.coerce_all(values, &ty)?;
        }
        let quotient = values.iter().find_map(|value| value.quotient);
        let otherwise = values.pop()?.into();
        let arms =
            tests.into_iter().zip(values).map(|(test, then)| Some(Arm { test: test?, then }));
        let form = Form::Choose(arms.collect::<Option<_>>()?, otherwise);
        Some(Typed { ty, form, span, untyped, quotient })
    }
}
