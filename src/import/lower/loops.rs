//! Loops, and the bounds that they get. A bound is only a guess: a run that passes it is unknown.

use super::{Failure, Jump, Lowering, Result};
use crate::import::code::{self, Code, StmtKind as Out};
use crate::import::tree::{Expr, ExprKind, Kind, Node, Stmt, VariableId};
use crate::language::syntax::Binary;

/// A loop that indexes an array no longer than this may go through all of it.
const MAX_WALKED: i64 = 32;

impl<'u> Lowering<'_, 'u> {
    pub(super) fn repeat(
        &mut self,
        test: Option<&'u Expr>,
        step: Option<&'u Expr>,
        body: &'u [Stmt],
        tests_first: bool,
    ) -> Result<()> {
        let max = self.bound(test, step, body, tests_first);
        self.frame.non_null.clear();
        self.scope(Jump::Break, |lowering| {
            let is_once = !tests_first
                && test.is_some_and(|test| matches!(test.unconverted().kind, ExprKind::Int(0)));
            if is_once {
                return lowering.scope(Jump::Continue, |lowering| lowering.statements(body));
            }
            lowering.frame.loop_depth += 1;
            let first = match test.filter(|_| tests_first) {
                Some(test) => lowering.later_test(test)?,
                None => Code::Bool(true),
            };
            let (block, ()) = lowering.block(|lowering| {
                lowering.scope(Jump::Continue, |lowering| lowering.statements(body))?;
                step.map_or(Ok(()), |step| lowering.effect(step))?;
                test.filter(|_| !tests_first).map_or(Ok(()), |test| lowering.leave_unless(test))
            })?;
            lowering.frame.loop_depth -= 1;
            let mut is_idle = true;
            code::walk(&block, &mut |stmt| is_idle &= matches!(stmt.kind, Out::Scope(..)));
            match first {
                Code::Bool(false) => {}
                Code::Bool(true) if is_idle => {
                    lowering.fail(Failure::Fault("an endless loop".into()))
                }
                first => lowering.emit(Out::While(first, max, block)),
            }
            Ok(())
        })
    }

    fn leave_unless(&mut self, test: &'u Expr) -> Result<()> {
        self.frame.at = test.at;
        match self.test(test)? {
            Code::Bool(true) => {}
            Code::Bool(false) => self.jump(&Jump::Break)?,
            test => {
                let (exit, ()) = self.block(|lowering| lowering.jump(&Jump::Break))?;
                self.emit(Out::If(vec![(test, Vec::new())], exit));
            }
        }
        Ok(())
    }

    /// Statements that a `goto` runs again.
    pub(super) fn restarting(&mut self, label: &str, body: &'u [Stmt]) -> Result<()> {
        let max = self.memory.request.unroll.unwrap_or(self.memory.bounds.rounds) + 1;
        let done = || Jump::Label(format!("after {label}"));
        self.frame.non_null.clear();
        self.frame.loop_depth += 1;
        self.scope(done(), |lowering| {
            let (block, ()) = lowering.block(|lowering| {
                lowering.scope(Jump::Label(label.to_owned()), |lowering| {
                    lowering.statements(body)?;
                    lowering.jump(&done())
                })
            })?;
            lowering.emit(Out::While(Code::Bool(true), max, block));
            Ok(())
        })?;
        self.frame.loop_depth -= 1;
        Ok(())
    }

    fn bound(
        &mut self,
        test: Option<&'u Expr>,
        step: Option<&'u Expr>,
        body: &'u [Stmt],
        tests_first: bool,
    ) -> u64 {
        let (bounds, stated) = (self.memory.bounds, self.memory.request.unroll);
        let nodes = step
            .map(Node::Expr)
            .into_iter()
            .chain(test.map(Node::Expr))
            .chain(body.iter().map(Node::Stmt));
        let exprs: Vec<&Expr> = nodes
            .flat_map(Node::descendants)
            .filter_map(|it| if let Node::Expr(expr) = it { Some(expr) } else { None })
            .collect();
        let counted = test
            .filter(|_| step.is_some() || stated.is_none())
            .and_then(|test| self.rounds(test, &exprs));
        // Only a `for` is known to step once in each round, after its test.
        let counted = counted.map(|rounds| rounds + u64::from(step.is_none() || !tests_first));
        let walked = exprs.iter().filter_map(|expr| {
            let ExprKind::Index(base, position) = &expr.kind else { return None };
            let length = match (self.unit.kind(base.unconverted().ty), &base.unconverted().kind) {
                (Kind::Array(_, length), _) => *length,
                (_, ExprKind::Variable(id)) => self.unit.variables[*id].length,
                _ => None,
            };
            length.filter(|&it| {
                it <= MAX_WALKED.min(4 * bounds.rounds as i64) && variable(position).is_some()
            })
        });
        let usual = bounds.rounds.max(walked.max().unwrap_or(0) as u64);
        counted.map(|rounds| rounds.min(bounds.counted_rounds)).or(stated).unwrap_or(usual)
    }

    /// How often a test holds that compares a counter with a constant.
    fn rounds(&mut self, test: &'u Expr, exprs: &[&'u Expr]) -> Option<u64> {
        let (operator, left, right) = match &test.unconverted().kind {
            ExprKind::Logic { is_or: false, left, right } => {
                return [left, right].into_iter().filter_map(|side| self.rounds(side, exprs)).min();
            }
            ExprKind::Binary(operator, left, right) if operator.compares() => {
                (*operator, left, right)
            }
            _ => return None,
        };
        let (counter, step, end) =
            [(left, right), (right, left)].into_iter().find_map(|(own, other)| {
                let counter = variable(own)?;
                Some((
                    counter,
                    exprs.iter().find_map(|expr| self.step_of(expr, counter))?,
                    self.constant(other)?,
                ))
            })?;
        let is_inclusive = matches!(operator, Binary::Le | Binary::Ge);
        let distance = (end - self.frame.last_constants.remove(&counter)?) * step.signum()
            + i128::from(is_inclusive);
        u64::try_from((distance + step.abs() - 1) / step.abs()).ok()
    }

    fn step_of(&mut self, expr: &'u Expr, counter: VariableId) -> Option<i128> {
        let (operator, amount) = match &expr.kind {
            ExprKind::Update { operator, target, operand, .. }
                if variable(target) == Some(counter) =>
            {
                (operator, operand.as_deref())
            }
            ExprKind::Assign(target, value) if variable(target) == Some(counter) => {
                match &value.unconverted().kind {
                    ExprKind::Binary(operator, old, amount) if variable(old) == Some(counter) => {
                        (operator, Some(&**amount))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let amount =
            amount.map_or(Some(1), |amount| self.constant(amount)).filter(|&it| it != 0)?;
        [(Binary::Add, amount), (Binary::Sub, -amount)]
            .into_iter()
            .find(|it| it.0 == *operator)
            .map(|it| it.1)
    }

    /// The value that an expression probably has here. No code comes of asking.
    fn constant(&mut self, expr: &'u Expr) -> Option<i128> {
        let known =
            |expr: &Expr| variable(expr).and_then(|id| self.frame.last_constants.get(&id).copied());
        if let ExprKind::Binary(operator @ (Binary::Add | Binary::Sub), left, right) =
            &expr.unconverted().kind
            && let (Some(left), ExprKind::Int(right)) = (known(left), &right.unconverted().kind)
        {
            return Some(if *operator == Binary::Add { left + right } else { left - right });
        }
        let is_plain = Node::Expr(expr).descendants().all(|node| match node {
            Node::Expr(Expr { kind: ExprKind::Variable(id), .. }) => {
                self.memory.version.source.is_fixed(*id)
            }
            Node::Expr(Expr { kind, .. }) => matches!(
                kind,
                ExprKind::Int(_)
                    | ExprKind::Binary(..)
                    | ExprKind::Convert { .. }
                    | ExprKind::Negate(_)
            ),
            Node::Stmt(_) => false,
        });
        if !is_plain {
            return known(expr);
        }
        self.block(|lowering| lowering.number(expr)).ok()?.1.0.as_int()
    }
}

fn variable(expr: &Expr) -> Option<VariableId> {
    match &expr.unconverted().kind {
        ExprKind::Variable(id) => Some(*id),
        ExprKind::Update { target, .. } => variable(target),
        _ => None,
    }
}
