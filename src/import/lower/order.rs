//! Refuses operands whose result depends on an order that C leaves open.

use rustc_hash::FxHashSet;

use super::{Lowering, Result, Value};
use crate::import::code::{self, CellId, Code, Stmt, StmtKind};
use crate::import::memory::Origin;
use crate::import::tree::{Expr, ExprKind, Node};

const UNORDERED: &str = "an expression in which C does not fix the order of the effects";

#[derive(Default)]
pub(super) struct Effects {
    reads: FxHashSet<CellId>,
    writes: FxHashSet<CellId>,
}

pub(super) fn has_call(code: &Code) -> bool {
    let mut found = false;
    code.walk(&mut |part| found |= matches!(part, Code::Call(..)));
    found
}

impl<'u> Lowering<'_, 'u> {
    pub(super) fn effects_of(&self, block: &[Stmt], codes: &[Code]) -> Effects {
        let (mut all, mut writes) = (Effects::default(), Vec::new());
        let mut note = |part: &Code| match part {
            Code::Read(cell, _) => _ = all.reads.insert(*cell),
            Code::Call(routine, _) => {
                all.reads.extend(&self.effects[*routine].reads);
                all.writes.extend(&self.effects[*routine].writes);
            }
            _ => {}
        };
        codes.iter().for_each(|code| code.walk(&mut note));
        code::walk(block, &mut |stmt| {
            stmt.codes().iter().for_each(|code| code.walk(&mut note));
            if let StmtKind::Assign(cell, ..) = stmt.kind {
                writes.push(cell);
            }
        });
        all.writes.extend(writes);
        all
    }

    /// Lowers each operand with `lower`, which also gets its position.
    pub(super) fn unordered(
        &mut self,
        operands: &[&'u Expr],
        lower: &mut dyn FnMut(&mut Self, usize, &'u Expr) -> Result<Value>,
    ) -> Result<Vec<Value>> {
        let (before, mut ends, mut values) =
            (self.side_effects, vec![self.frame.block.len()], Vec::new());
        for (at, operand) in operands.iter().enumerate() {
            values.push(lower(self, at, operand)?);
            ends.push(self.frame.block.len());
        }
        if self.side_effects == before || operands.len() < 2 {
            return Ok(values);
        }
        let effects = values.iter().zip(ends.windows(2)).map(|(value, ends)| {
            let codes = match value {
                Value::Number(code, _) => vec![code.clone()],
                Value::Pointer(pointer) | Value::Record(pointer) => pointer.codes().into(),
                Value::Void => Vec::new(),
            };
            self.effects_of(&self.frame.block[ends[0]..ends[1]], &codes)
        });
        let effects: Vec<Effects> = effects.collect();
        let mut clashes = Vec::new();
        for (at, own) in effects.iter().enumerate() {
            for other in effects[..at].iter().chain(&effects[at + 1..]) {
                clashes.extend(
                    own.writes
                        .iter()
                        .filter(|it| other.reads.contains(it) || other.writes.contains(it)),
                );
            }
        }
        // The locals of a finished call are gone.
        let lasts = |cell: &CellId| {
            let object = self.memory.object_of(*cell);
            object.origin != Origin::Temporary
                && object.owner.as_ref().is_none_or(|owner| {
                    self.callers.contains(owner) && object.origin != Origin::Hidden
                })
        };
        clashes.retain(lasts);
        let calls_stub =
            |own: &Effects| self.notes.stubs.values().any(|counter| own.writes.contains(counter));
        match (clashes.is_empty(), effects.iter().any(calls_stub)) {
            (true, _) => {}
            (false, true) => {
                let place = self.unit.locate(self.frame.at);
                self.notes
                    .presumptions
                    .insert(format!("the operands at {place} are evaluated in the order written"));
            }
            (false, false) => {
                // A store through a pointer counts for all that the pointer may reach in any call.
                let is_direct = |cell: &CellId| matches!(self.memory.object_of(*cell).origin, Origin::Variable(id) if !self.memory.version.source.may_escape(id));
                if clashes.iter().any(is_direct) {
                    return self.refuse(UNORDERED);
                }
                let place = self.unit.locate(self.frame.at);
                self.notes
                    .presumptions
                    .insert(format!("the order of the operands at {place} does not matter"));
            }
        }
        Ok(values)
    }

    /// Refuses `x = x++` and its kin. A write within a call is over before the call returns.
    pub(super) fn refuse_double_write(&self, target: &Expr, value: &Expr) -> Result<()> {
        let ExprKind::Variable(variable) = target.kind else { return Ok(()) };
        let mut waiting = vec![value];
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Assign(own, _) | ExprKind::Update { target: own, .. } if matches!(own.kind, ExprKind::Variable(id) if id == variable) =>
                {
                    return self.refuse(UNORDERED);
                }
                ExprKind::Call(..)
                | ExprKind::Comma(..)
                | ExprKind::Logic { .. }
                | ExprKind::Conditional(..)
                | ExprKind::Block(_) => {}
                _ => {
                    waiting.extend(Node::Expr(expr).children().into_iter().filter_map(|it| {
                        if let Node::Expr(inner) = it { Some(inner) } else { None }
                    }))
                }
            }
        }
        Ok(())
    }
}
