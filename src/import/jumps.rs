//! Replaces scopes and their exits with what a spec has: loops and `break`.
//!
//! A scope becomes a loop that runs once. An exit through several loops sets a flag, which is
//! tested after each of them.

use std::collections::BTreeSet;

use super::code::{Block, CellId, Code, Scalar, ScopeId, Stmt, StmtKind, walk};
use crate::language::syntax::Binary;

/// `flag` is a cell of type `Whole` for the routine's own use.
pub(super) fn without_scopes(block: Block, flag: CellId) -> Block {
    Jumps { flag, pending: BTreeSet::new() }.block(block, None)
}

struct Jumps {
    flag: CellId,
    /// The scopes that exits within the current loop are bound for.
    pending: BTreeSet<ScopeId>,
}

impl Jumps {
    /// `innermost` is the scope that a `break` here would leave.
    fn block(&mut self, block: Block, innermost: Option<ScopeId>) -> Block {
        let mut done = Vec::new();
        for stmt in block {
            crate::deep(|| self.statement(stmt, innermost, &mut done));
        }
        done
    }

    fn statement(&mut self, mut stmt: Stmt, innermost: Option<ScopeId>, done: &mut Block) {
        let at = stmt.at;
        let make = |kind| Stmt { kind, at };
        match stmt.kind {
            StmtKind::Exit(scope) => {
                if innermost != Some(scope) {
                    self.pending.insert(scope);
                    done.push(make(StmtKind::Assign(self.flag, None, Code::int(scope as u64))));
                }
                done.push(make(StmtKind::Break));
            }
            StmtKind::Scope(scope, mut body) => {
                drop_last_exit(&mut body, scope);
                let mut is_left = false;
                walk(&body, &mut |it| {
                    is_left |= matches!(it.kind, StmtKind::Exit(own) if own == scope)
                });
                if !is_left {
                    return done.extend(self.block(body, innermost));
                }
                let lone = (body.len() == 1)
                    .then(|| body.pop_if(|it| matches!(it.kind, StmtKind::While(..))));
                let carrier = lone.flatten().unwrap_or_else(|| {
                    body.push(make(StmtKind::Break));
                    make(StmtKind::While(Code::Bool(true), 1, body))
                });
                self.repeat(carrier, Some(scope), innermost, done);
            }
            StmtKind::While(..) => self.repeat(stmt, None, innermost, done),
            _ => {
                for block in stmt.blocks_mut() {
                    *block = self.block(std::mem::take(block), innermost);
                }
                done.push(stmt);
            }
        }
    }

    fn repeat(
        &mut self,
        mut stmt: Stmt,
        own: Option<ScopeId>,
        outer: Option<ScopeId>,
        done: &mut Block,
    ) {
        let (at, before) = (stmt.at, std::mem::take(&mut self.pending));
        for block in stmt.blocks_mut() {
            *block = self.block(std::mem::take(block), own);
        }
        done.push(stmt);
        let make = |kind| Stmt { kind, at };
        let flag = |operator, value: ScopeId| {
            Code::Read(self.flag, None)
                .binary(operator, Scalar::Whole, Code::int(value as u64))
                .uncounted()
        };
        let mut arms = Vec::new();
        if let Some(scope) = outer.filter(|scope| self.pending.remove(scope)) {
            let clear = make(StmtKind::Assign(self.flag, None, Code::int(0)));
            arms.push((flag(Binary::Eq, scope), vec![clear, make(StmtKind::Break)]));
        }
        if !self.pending.is_empty() {
            arms.push((flag(Binary::Ne, 0), vec![make(StmtKind::Break)]));
        }
        done.extend((!arms.is_empty()).then(|| make(StmtKind::If(arms, Vec::new()))));
        self.pending.extend(before);
    }
}

/// An exit at the very end of its scope does nothing.
fn drop_last_exit(block: &mut Block, scope: ScopeId) {
    block.pop_if(|last| matches!(last.kind, StmtKind::Exit(own) if own == scope));
    if let Some(last) = block.last_mut().filter(|last| !matches!(last.kind, StmtKind::While(..))) {
        last.blocks_mut()
            .into_iter()
            .for_each(|inner| crate::deep(|| drop_last_exit(inner, scope)));
    }
}
