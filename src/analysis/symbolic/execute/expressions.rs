//! Symbolic execution of expressions, calls and decisions.

use super::Executor;
use crate::analysis::symbolic::control::Slot;
use crate::analysis::symbolic::{Comparison, EventKind, Site, Sort, Term};
use crate::diagnostic::Span;
use crate::language::model::{
    Decision, DecisionId, Expr, ExprId, FunctionId, Logic, Lvalue, Member, Op,
};

impl<'a> Executor<'a> {
    pub(super) fn value(&mut self, expr: ExprId) -> Slot {
        let value = crate::deep(|| self.own_value(expr))?;
        Some(if self.flipped == Some(expr) { self.terms.not(value) } else { value })
    }

    fn own_value(&mut self, expr: ExprId) -> Slot {
        match &self.program.exprs[expr] {
            Expr::Const(value) => Some(self.terms.constant(value.clone())),
            Expr::Read(Lvalue::Global(index)) => self.state.globals[*index],
            Expr::Read(Lvalue::Local(index)) => self.state.locals[*index],
            Expr::Apply { op, args, swapped, span } => {
                let mut args: Vec<Term> =
                    args.iter().map(|&arg| self.value(arg)).collect::<Option<_>>()?;
                match (op, &args[..]) {
                    (Op::Eq | Op::Lt | Op::Le | Op::Min | Op::Max, &[left, right]) => {
                        self.note_comparison(expr, *span, 0, [left, right]);
                    }
                    (Op::Abs, &[value]) => {
                        let zero = match self.terms.facts(value).sort {
                            Sort::Float(float) => self.terms.constant(float.nearest(&0.into())),
                            _ => self.terms.number(0),
                        };
                        self.note_comparison(expr, *span, 0, [value, zero]);
                    }
                    _ => {}
                }
                if *swapped {
                    args.reverse();
                }
                for (when, fault) in self.terms.faults_of(*op, &args) {
                    self.fault(when, fault, *span);
                }
                Some(self.terms.apply_unfaulted(*op, &args))
            }
            Expr::Among { subject, members, span } => self.among(expr, *subject, members, *span),
            Expr::Call { function, args } => self.call(*function, args),
            Expr::Decide(decision) => Some(self.decide(*decision)),
            Expr::Choose { arms, otherwise } => {
                self.branch(arms, otherwise, |executor, &expr| executor.value(expr))
            }
        }
    }

    fn among(&mut self, expr: ExprId, subject: ExprId, members: &[Member], span: Span) -> Slot {
        let subject = self.value(subject)?;
        let mut found = Term::FALSE;
        let mut bounds = 0..;
        for member in members {
            let mut within = Term::TRUE;
            for (op, bound, bound_first) in member.comparisons() {
                let mut sides = [subject, self.value(bound)?];
                self.note_comparison(expr, span, bounds.next()?, sides);
                sides.rotate_left(bound_first.into());
                let holds = self.terms.apply(op, &sides);
                within = self.terms.and(within, holds);
            }
            found = self.terms.or(found, within);
        }
        Some(found)
    }

    fn note_comparison(&mut self, expr: ExprId, span: Span, bound: usize, sides: [Term; 2]) {
        let numeric =
            matches!(self.terms.facts(sides[0]).sort, Sort::Int | Sort::Real | Sort::Float(_));
        if numeric && self.guard.run != Term::FALSE {
            let reached = self.guard.run;
            self.comparisons.push(Comparison {
                expr,
                span,
                bound,
                reached,
                sides,
                condition: None,
            });
        }
    }

    fn call(&mut self, function: FunctionId, args: &[ExprId]) -> Slot {
        let args: Vec<Slot> = args.iter().map(|&arg| self.value(arg)).collect();
        let locals = self.state.locals.clone();
        let (returns, _) = self.framed(|executor| {
            executor.body(function, args);
            std::mem::take(&mut executor.frame.returns)
        });
        let value = self.resume(returns);
        self.state.locals = locals;
        value
    }

    pub(super) fn decide(&mut self, id: DecisionId) -> Term {
        let decision = &self.program.decisions[id];
        let mut site = Site {
            decision: id,
            reached: Term::FALSE,
            outcome: Term::FALSE,
            enclosed: 0,
            values: Vec::new(),
            undefined: Vec::new(),
        };
        let mut compared = Vec::new();
        let outcome = self.logic(decision, &decision.logic, &mut site, &mut compared);
        if self.guard.run != Term::FALSE {
            for (comparison, position) in compared {
                self.comparisons[comparison].condition = Some((self.sites.len(), position));
            }
            self.events.push(self.guard.run, EventKind::Site(self.sites.len()));
            self.sites.push(Site { reached: self.guard.run, outcome, ..site });
        }
        outcome
    }

    /// Evaluates a decision's logic with short-circuiting, and records each condition in `site`.
    /// `compared` gets the comparisons that are whole conditions, each with the condition's index.
    fn logic(
        &mut self,
        decision: &'a Decision,
        logic: &Logic,
        site: &mut Site,
        compared: &mut Vec<(usize, usize)>,
    ) -> Term {
        match logic {
            Logic::Condition(position) => {
                let expr = decision.conditions[*position].expr;
                let first = self.comparisons.len();
                let (value, undefined) = self.framed(|executor| executor.value(expr));
                let whole = match &self.program.exprs[expr] {
                    Expr::Apply { op: Op::Not, args, .. } => args[0],
                    _ => expr,
                };
                let own = (first..self.comparisons.len())
                    .filter(|&at| self.comparisons[at].expr == whole);
                compared.extend(own.map(|at| (at, *position)));
                let value = value.unwrap_or(Term::FALSE);
                site.values.push(value);
                site.undefined.push(undefined);
                value
            }
            Logic::Not(operand) => {
                let value = self.logic(decision, operand, site, compared);
                self.terms.not(value)
            }
            Logic::Chain { stops_on, operands } => {
                let mut goes_on = Term::TRUE;
                for operand in operands {
                    let before = self.state.clone();
                    let (value, survives) = self.under(goes_on, |executor| {
                        executor.logic(decision, operand, site, compared)
                    });
                    self.state = self.state.join(self.terms, goes_on, &before);
                    let survives = self.terms.select(goes_on, survives, Term::TRUE);
                    self.narrow(survives);
                    let passes = self.terms.is(value, !stops_on);
                    goes_on = self.terms.and(goes_on, passes);
                }
                self.terms.is(goes_on, !stops_on)
            }
        }
    }
}
