//! Decisions. Each keeps its shape and the text of its conditions, and none is added or copied.

use super::{Lowering, Result, Value};
use crate::import::code::{self, Block, Code, Routine, Scalar, Stmt, StmtKind};
use crate::import::memory::NULL;
use crate::import::tree::{Expr, ExprKind, Kind, Node};
use crate::import::wording::describe;

/// Whether the compiler knows its value, so that it is no condition.
fn is_literal(expr: &Expr) -> bool {
    Node::Expr(expr).descendants().all(|node| {
        !matches!(
            node,
            Node::Stmt(_)
                | Node::Expr(Expr {
                    kind: ExprKind::Variable(_)
                        | ExprKind::Call(..)
                        | ExprKind::Deref(_)
                        | ExprKind::Index(..),
                    ..
                })
        )
    })
}

impl<'u> Lowering<'_, 'u> {
    /// The test of a decision. It is a constant only if the source has no decision here.
    pub(super) fn test(&mut self, expr: &'u Expr) -> Result<Code> {
        crate::deep(|| match &expr.kind {
            ExprKind::Not(operand) => Ok(match self.test(operand)? {
                Code::Bool(truth) => Code::Bool(!truth),
                test => Code::Not(test.into()),
            }),
            ExprKind::Logic { is_or, left, right } => self.logic(*is_or, left, right),
            ExprKind::Convert { operand, is_written: false } if self.keeps_truth(operand, expr) => {
                self.test(operand)
            }
            _ => {
                let truth = self.truth(expr)?;
                Ok(match truth {
                    Code::Bool(_) if is_literal(expr) => truth,
                    _ => Code::Source(describe(self.unit, expr).into(), expr.at, truth.into()),
                })
            }
        })
    }

    fn keeps_truth(&self, operand: &Expr, converted: &Expr) -> bool {
        let is_truth = matches!(operand.kind, ExprKind::Not(_) | ExprKind::Logic { .. });
        is_truth
            || matches!(self.unit.kind(converted.ty), Kind::Bool)
            || matches!(self.unit.kind(operand.ty), Kind::Bool)
    }

    fn truth(&mut self, expr: &'u Expr) -> Result<Code> {
        match self.natural_value(expr)? {
            Value::Number(code, scalar) => Ok(code.cast(scalar, Scalar::Bool)),
            Value::Pointer(pointer) => Ok(self.equal(&pointer, &self.address(NULL)).not()),
            _ => self.refuse("this test"),
        }
    }

    /// `!`, `&&` or `||` as a value, which is a decision only if it has `&&` or `||`.
    pub(super) fn truth_value(&mut self, expr: &'u Expr) -> Result<Code> {
        Ok(match self.test(expr)? {
            test if has_chain(&test) => test,
            test => bare(test),
        })
    }

    fn logic(&mut self, is_or: bool, left: &'u Expr, right: &'u Expr) -> Result<Code> {
        let first = self.test(left)?;
        if first == Code::Bool(is_or) {
            return Ok(first);
        }
        // A call on the left must not overtake the statements of later operands.
        let second = if first.is_constant() { self.test(right)? } else { self.later_test(right)? };
        let mut operands = Vec::new();
        for (operand, source) in [(first, left), (second, right)] {
            match operand {
                Code::Bool(truth) if truth != is_or => {}
                Code::Bool(_) if operands.is_empty() => return Ok(operand),
                Code::Bool(_) => operands.push(Code::Source(
                    describe(self.unit, source).into(),
                    source.at,
                    operand.into(),
                )),
                Code::Logic { is_or: same, operands: inner } if same == is_or => {
                    operands.extend(inner)
                }
                other => operands.push(other),
            }
        }
        Ok(match operands.len() {
            0 | 1 => operands.pop().unwrap_or(Code::Bool(!is_or)),
            _ => Code::Logic { is_or, operands },
        })
    }

    /// A test that is evaluated conditionally or repeatedly, so that no statement can come before it.
    /// Those of its first condition go into a routine.
    pub(super) fn later_test(&mut self, expr: &'u Expr) -> Result<Code> {
        let (mut block, mut test) = self.block(|lowering| lowering.test(expr))?;
        self.hoist_touches(&mut block);
        if block.is_empty() {
            return Ok(test);
        }
        let mut first = &mut test;
        loop {
            first = match first {
                Code::Not(inner) => inner,
                Code::Logic { operands, .. } => &mut operands[0],
                Code::Source(_, _, condition) => {
                    **condition =
                        self.helper(block, std::mem::replace(condition, Code::Bool(true)))?;
                    return Ok(test);
                }
                _ => return self.refuse("this test"),
            };
        }
    }

    /// Reads that only count in the data flow can as well come earlier, if nothing else is there.
    pub(super) fn hoist_touches(&mut self, block: &mut Block) {
        if block.iter().all(|stmt| matches!(stmt.kind, StmtKind::Touch(_))) {
            self.frame.block.append(block);
        }
    }

    /// A call of a new routine that runs `body` and gives `truth`.
    fn helper(&mut self, mut body: Block, truth: Code) -> Result<Code> {
        let (mut scopes, mut leaves) = (Vec::new(), false);
        code::walk(&body, &mut |stmt| match stmt.kind {
            StmtKind::Scope(scope, _) => scopes.push(scope),
            StmtKind::Exit(scope) => leaves |= !scopes.contains(&scope),
            StmtKind::Return(_) => leaves = true,
            _ => {}
        });
        if leaves {
            return self.refuse("a jump out of a condition");
        }
        let at = body[0].at;
        body.push(Stmt { kind: StmtKind::Return(Some(truth)), at });
        self.frame.counts[2] += 1;
        let name = format!("{}_test_{}", self.frame.name, self.frame.counts[2]);
        let key = format!("{} test {}", self.frame.key, self.frame.counts[2]).into();
        Ok(Code::Call(
            self.add_routine(Routine {
                key,
                name,
                parameters: Vec::new(),
                returns: Some(Scalar::Bool),
                body,
                at,
            }),
            Vec::new(),
        ))
    }

    pub(super) fn conditional(
        &mut self,
        whole: &'u Expr,
        test: &'u Expr,
        sides: [&'u Expr; 2],
    ) -> Result<Value> {
        let test = self.test(test)?;
        if let Code::Bool(truth) = test {
            let value = self.value(sides[usize::from(!truth)])?;
            return self.convert(value, whole.ty);
        }
        let mut arms = Vec::new();
        for side in sides {
            let (mut block, value) = self.block(|lowering| {
                let value = lowering.value(side)?;
                match lowering.convert(value, whole.ty)? {
                    Value::Record(from) => lowering.kept_record(whole, &from),
                    value => Ok(value),
                }
            })?;
            self.hoist_touches(&mut block);
            arms.push((test.clone(), block, value));
        }
        Ok(self.merge(arms))
    }

    /// Copies a record to storage that belongs to this expression alone.
    pub(super) fn kept_record(&mut self, expr: &Expr, from: &super::Pointer) -> Result<Value> {
        let key = format!("value {:p}", std::ptr::from_ref(expr));
        let place = self.hidden(&key, "value", expr.ty, self.frame.key.clone());
        self.copy(&place, from, 1)?;
        Ok(Value::Record(place.address))
    }
}

fn has_chain(test: &Code) -> bool {
    match test {
        Code::Not(inner) => has_chain(inner),
        other => matches!(other, Code::Logic { .. }),
    }
}

fn bare(test: Code) -> Code {
    match test {
        Code::Not(inner) => bare(*inner).not(),
        Code::Source(_, _, inner) if !has_chain(&inner) => *inner,
        other => other,
    }
}
