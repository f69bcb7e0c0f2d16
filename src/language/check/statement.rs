//! Checks statements, and finds out whether the end of a block can be reached.

use rustc_hash::FxHashSet;

use super::Checker;
use super::term::Typed;
use super::unit::{Context, Loop};
use crate::diagnostic::Span;
use crate::language::model::{self, Arm, Condition, DecisionId, Logic, Type, Value};
use crate::language::syntax::{Block, Expr, ExprKind, MatchArm, Member, Members, Stmt, StmtKind};

/// Whether control can fall through a statement to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FallsThrough {
    No,
    /// No, but not by control flow alone: a `match` is exhaustive, or a test is a literal.
    NotByValue,
    Yes,
}

fn is_literal(expr: &Expr, truth: bool) -> bool {
    matches!(expr.bare().kind, ExprKind::Bool(written) if written == truth)
}

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> (model::Block, FallsThrough) {
        let outer = self.frame.declared.len();
        let mut checked = Vec::with_capacity(block.statements.len());
        let mut falls_through = FallsThrough::Yes;
        for statement in &block.statements {
            self.findings.spend(1, statement.span);
            self.frame.charge(1);
            let (kind, past) = crate::deep(|| self.statement(statement, &mut checked));
            checked.extend(kind.map(|kind| model::Stmt { kind, span: statement.span }));
            falls_through = falls_through.min(past);
        }
        self.frame.forget_after(outer);
        (checked, falls_through)
    }

    fn statement(
        &mut self,
        statement: &'a Stmt,
        block: &mut model::Block,
    ) -> (Option<model::StmtKind>, FallsThrough) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Let(name, ty, value) => {
                (self.binding(name, ty.as_ref(), value), FallsThrough::Yes)
            }
            StmtKind::Assign { target, path, operator, value } => {
                (self.assignment((target, path), *operator, value, span, block), FallsThrough::Yes)
            }
            StmtKind::Call(name, args) => (
                self.call_for_effect(name, args, span).map(model::StmtKind::Run),
                FallsThrough::Yes,
            ),
            StmtKind::If(arms, otherwise) => {
                let arms = arms.iter().map(|(test, then)| (self.decision(test), then)).collect();
                self.branch(arms, otherwise.as_ref(), FallsThrough::Yes)
            }
            StmtKind::Match(subject, arms) => self.selection(subject, arms, block),
            StmtKind::While { test, max, body } => self.repetition(test, max, body),
            StmtKind::Break => (self.jump(model::StmtKind::Break, span), FallsThrough::No),
            StmtKind::Continue => (self.jump(model::StmtKind::Continue, span), FallsThrough::No),
            StmtKind::Return(value) => (self.leave(value.as_ref(), span), FallsThrough::No),
            StmtKind::Error(message) => {
                (Some(model::StmtKind::Error(message.text.as_str().into())), FallsThrough::No)
            }
            StmtKind::Unknown(reason) => {
                (Some(model::StmtKind::Unknown(reason.text.as_str().into())), FallsThrough::No)
            }
            StmtKind::Assert(test, message) => {
                let message = match message {
                    Some(message) => message.text.clone(),
                    None => format!("assertion failed: {}", self.findings.text(test.bare().span)),
                };
                let past = if is_literal(test, false) {
                    FallsThrough::NotByValue
                } else {
                    FallsThrough::Yes
                };
                let test = self.expect(test, Some(&Type::Bool));
                (test.map(|test| model::StmtKind::Assert(self.emit(test), message.into())), past)
            }
        }
    }

    /// `unmatched` says whether control falls through when no arm matches and `otherwise` is
    /// `None`.
    fn branch(
        &mut self,
        arms: Vec<(Option<DecisionId>, &'a Block)>,
        otherwise: Option<&'a Block>,
        unmatched: FallsThrough,
    ) -> (Option<model::StmtKind>, FallsThrough) {
        let mut falls_through = FallsThrough::No;
        let mut checked = Vec::with_capacity(arms.len());
        for (test, block) in arms {
            let (then, past) = self.block(block);
            falls_through = falls_through.max(past);
            checked.extend(test.map(|test| Arm { test, then }));
        }
        let (otherwise, past) =
            otherwise.map_or((Vec::new(), unmatched), |block| self.block(block));
        (Some(model::StmtKind::If { arms: checked, otherwise }), falls_through.max(past))
    }

    fn selection(
        &mut self,
        subject: &'a Expr,
        arms: &'a [MatchArm],
        block: &mut model::Block,
    ) -> (Option<model::StmtKind>, FallsThrough) {
        let term = self.expr(subject, None).map(|term| self.spill(term, subject.span, block));
        let mut listed = FxHashSet::default();
        let mut tested = Vec::new();
        let mut otherwise = None;
        for MatchArm { patterns, body } in arms {
            if otherwise.is_some() {
                let help = "move `_` to the end";
                self.findings.error(patterns.span, "this arm can never be reached", help);
            } else if patterns.list.is_empty() {
                otherwise = Some(body);
            } else {
                tested.push((self.arm_test(subject, term.clone(), patterns, &mut listed), body));
            }
        }
        let complete = match term.map(|term| term.ty) {
            Some(Type::Bool) => listed.len() == 2,
            Some(Type::Enum(declared)) => listed.len() == declared.members.len(),
            ty => ty.is_none(),
        };
        let sound = tested.iter().all(|(test, _)| test.is_some());
        let unmatched =
            if complete || !sound { FallsThrough::NotByValue } else { FallsThrough::Yes };
        self.branch(tested, otherwise, unmatched)
    }

    /// The arm's decision. The constants that it names are added to `listed`.
    fn arm_test(
        &mut self,
        subject: &Expr,
        held: Option<Typed>,
        patterns: &'a Members,
        listed: &mut FxHashSet<Value>,
    ) -> Option<DecisionId> {
        let span = patterns.span;
        let test = self.among(held, &patterns.list, span)?;
        let expr = self.emit(test);
        let exprs = &self.unit.program.exprs;
        if let model::Expr::Among { members, .. } = &exprs[expr] {
            for member in members {
                if let model::Member::Equal(value) = member
                    && let model::Expr::Const(value) = &exprs[*value]
                {
                    listed.insert(value.clone());
                }
            }
        }
        let subject = self.findings.text(subject.bare().span);
        let each: Vec<String> =
            patterns.list.iter().map(|one| self.findings.text(one.span())).collect();
        let text = match &patterns.list[..] {
            [Member::Value(_)] => format!("{subject} == {}", each[0]),
            [Member::Range { .. }] => format!("{subject} in {}", each[0]),
            _ => format!("{subject} in {{{}}}", each.join(", ")),
        };
        let condition = Condition { expr, span, text: text.clone() };
        Some(self.add_decision(span, text, Logic::Condition(0), vec![condition]))
    }

    fn repetition(
        &mut self,
        test: &'a Expr,
        max: &'a Expr,
        body: &'a Block,
    ) -> (Option<model::StmtKind>, FallsThrough) {
        let max = self.count(max, "a loop's bound", 0);
        let outer = self.frame.rounds();
        let rounds = |count: u64| Loop { rounds: outer.saturating_mul(count), has_break: false };
        self.frame.loops.push(rounds(max.unwrap_or(0).saturating_add(1)));
        let decision = self.decision(test);
        self.frame.loops.pop();
        self.frame.loops.push(rounds(max.unwrap_or(0).max(1)));
        let (body, _) = self.block(body);
        let broken = self.frame.loops.pop().is_some_and(|done| done.has_break);
        let past = if is_literal(test, true) && !broken {
            FallsThrough::NotByValue
        } else {
            FallsThrough::Yes
        };
        (decision.zip(max).map(|(test, max)| model::StmtKind::While { test, max, body }), past)
    }

    fn jump(&mut self, jump: model::StmtKind, span: Span) -> Option<model::StmtKind> {
        let Some(innermost) = self.frame.loops.last_mut() else {
            let message = format!("`{}` is outside any `while`", self.findings.quote(span));
            return self.findings.fail(
                span,
                message,
                "remove it; an arm of a `match` ends by itself",
            );
        };
        innermost.has_break |= matches!(jump, model::StmtKind::Break);
        Some(jump)
    }

    fn leave(&mut self, value: Option<&'a Expr>, span: Span) -> Option<model::StmtKind> {
        let Context::Function(id) = self.frame.context else {
            let Some(value) = value else { return Some(model::StmtKind::Return(None)) };
            let hint = self.frame.results.last().map(|(_, earlier)| earlier.ty.clone());
            let term = self.expr(value, hint.as_ref())?;
            // Emit a placeholder for an untyped literal. `result_type` replaces it once the type of
            // all the returned values is known.
            let stand_in = if term.untyped { self.zero(&Type::Int, span)? } else { term.clone() };
            let result = self.emit(stand_in);
            self.frame.results.push((result, term));
            return Some(model::StmtKind::Return(Some(result)));
        };
        let routine = &self.unit.routines[id];
        let (function, ty) = (routine.source?, routine.returns.clone());
        let name = &function.name.text;
        match (value, &function.returns) {
            (None, None) => Some(model::StmtKind::Return(None)),
            (Some(value), Some(_)) => {
                let term = self.expect(value, ty.as_ref())?;
                Some(model::StmtKind::Return(Some(self.emit(term))))
            }
            (None, Some(_)) => {
                let message = format!("`{name}` must return a value of type `{}`", ty?);
                self.findings.fail(span, message, "write the value after `return`")
            }
            (Some(value), None) => {
                let help = format!("add `-> {}` before its `{{`", self.expr(value, None)?.ty);
                self.findings.fail(value.span, format!("`{name}` has no return type"), help)
            }
        }
    }
}
