//! Completes a program: checks the functions that it calls, and refuses recursion and excess size.

use super::assignment::find_assignments;
use super::decision_order::sort_decisions;
use super::findings::show_cycle;
use super::statement::FallsThrough;
use super::unit::{Context, Cost};
use super::{Checker, MAX_NODES};
use crate::diagnostic::Span;
use crate::language::model::{FunctionId, Program, RangeTest, Stmt, StmtKind};

#[derive(Clone, Copy)]
enum Visit {
    Waiting,
    /// On the depth-first search's current path, at this depth.
    Open(usize),
    Sized(u64),
}

impl Checker<'_> {
    pub(super) fn check_function(&mut self, id: FunctionId) {
        let routine = &self.unit.routines[id];
        let Some(function) = routine.source else { return };
        let (parameters, returns) = (routine.parameters.clone(), routine.returns.clone());
        self.unit.shared.used.insert(function.name.span);
        let (body, frame) = self.in_frame(Context::Function(id), |checker| {
            for ((name, _), ty) in function.parameters.iter().zip(&*parameters) {
                checker.frame.declare(&name.text, ty.clone());
            }
            find_assignments(&function.body, &mut checker.frame.last_assigned);
            let (mut body, falls_through) = checker.block(&function.body);
            let end = Span { start: function.body.span.end - 1, ..function.body.span };
            match (returns, falls_through) {
                (Some(_), FallsThrough::Yes) => checker.findings.error(
                    end,
                    format!("`{}` can reach its end without returning a value", function.name.text),
                    "end it with `return` or `error`",
                ),
                // Unreachable, but gives every path a value for analyses that cannot prove that.
                (Some(ty), FallsThrough::NotByValue) => {
                    let zero = checker.zero(&ty, end).map(|zero| checker.emit(zero));
                    body.push(Stmt { kind: StmtKind::Return(zero), span: end });
                }
                _ => {}
            }
            body
        });
        self.unit.routines[id].cost = frame.cost;
        let checked = &mut self.unit.program.functions[id];
        (checked.body, checked.locals) = (body, frame.slots);
    }

    /// Each function's size with calls inlined. A recursive call is an error, and counts as 0.
    pub(super) fn function_sizes(&mut self) -> Vec<u64> {
        let mut visits = vec![Visit::Waiting; self.unit.routines.len()];
        (0..visits.len()).map(|id| self.visit(id, &mut visits, &mut Vec::new())).collect()
    }

    fn visit(&mut self, id: FunctionId, visits: &mut [Visit], path: &mut Vec<FunctionId>) -> u64 {
        if let Visit::Sized(size) = visits[id] {
            return size;
        }
        visits[id] = Visit::Open(path.len());
        path.push(id);
        let Cost { mut nodes, calls } = std::mem::take(&mut self.unit.routines[id].cost);
        for call in calls {
            if let Visit::Open(depth) = visits[call.callee] {
                self.report_recursion(&path[depth..], call.span);
            } else {
                let size = crate::deep(|| self.visit(call.callee, visits, path));
                nodes = nodes.saturating_add(size.saturating_mul(call.times));
            }
        }
        path.pop();
        visits[id] = Visit::Sized(nodes);
        nodes
    }

    /// Reports at the cycle's first-declared function, so that every entry into the cycle gives the
    /// same error.
    fn report_recursion(&mut self, cycle: &[FunctionId], call: Span) {
        if self.findings.gave_up() {
            return;
        }
        self.findings.spend(cycle.len(), call);
        let functions = &self.unit.program.functions;
        let first = (0..cycle.len()).min_by_key(|&at| functions[cycle[at]].span).unwrap_or(0);
        let in_order = cycle[first..].iter().chain(&cycle[..first]);
        let names: Vec<&str> = in_order.map(|&id| &*functions[id].name).collect();
        let message = format!("`{}` calls itself: {}", names[0], show_cycle(&names));
        let help = "recursion has no bound; write a loop with `while … max N`";
        self.findings.error(functions[cycle[first]].span, message, help);
    }

    /// Checks the called functions and the size limit, and returns the finished program. `entry` is
    /// the size of its entry points, and `what` names it in errors.
    pub(super) fn finish_unit(&mut self, entry: Cost, what: &str, span: Span) -> Program {
        // Checking one body may add the functions that it calls.
        let mut next = 0;
        while next < self.unit.routines.len() {
            self.check_function(next);
            next += 1;
        }
        let sizes = self.function_sizes();
        let inlined = entry.calls.iter().map(|call| sizes[call.callee].saturating_mul(call.times));
        if inlined.fold(entry.nodes, u64::saturating_add) > MAX_NODES {
            let limit = "1,000,000 nodes, with calls inlined and loops unrolled";
            let help = "lower a loop's `max`, shorten an array, \
                        or keep a repeated call's value in a `let`";
            self.findings.error(span, format!("{what} past the limit of {limit}"), help);
        }
        let mut program = std::mem::take(&mut self.unit.program);
        program.exprs.shrink_to_fit();
        sort_decisions(&mut program);
        program.range_tests =
            program.decisions.iter().map(|each| RangeTest::of(&program, each)).collect();
        program
    }
}
