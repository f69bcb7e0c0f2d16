//! Numbers a program's decisions in source order, whichever order they were checked in.

use std::cmp::Reverse;

use crate::language::model::{Block, DecisionId, Expr, Program, StmtKind};

pub(super) fn sort_decisions(program: &mut Program) {
    let mut decisions: Vec<_> = program.decisions.drain(..).enumerate().collect();
    decisions.sort_by_key(|(_, each)| (each.span.file, each.span.start, Reverse(each.span.end)));
    let mut new_ids = vec![0; decisions.len()];
    for (old, decision) in decisions {
        new_ids[old] = program.decisions.len();
        program.decisions.push(decision);
    }
    for expr in &mut program.exprs {
        match expr {
            Expr::Decide(test) => *test = new_ids[*test],
            Expr::Choose { arms, .. } => {
                arms.iter_mut().for_each(|arm| arm.test = new_ids[arm.test])
            }
            _ => {}
        }
    }
    for function in &mut program.functions {
        renumber(&mut function.body, &new_ids);
    }
}

fn renumber(block: &mut Block, new_ids: &[DecisionId]) {
    for statement in block {
        match &mut statement.kind {
            StmtKind::If { arms, otherwise } => {
                for arm in arms {
                    arm.test = new_ids[arm.test];
                    renumber(&mut arm.then, new_ids);
                }
                renumber(otherwise, new_ids);
            }
            StmtKind::While { test, body, .. } => {
                *test = new_ids[*test];
                renumber(body, new_ids);
            }
            _ => {}
        }
    }
}
