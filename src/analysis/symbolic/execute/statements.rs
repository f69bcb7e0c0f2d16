//! Symbolic execution of statements, branches and loops.

use std::rc::Rc;

use super::Executor;
use crate::analysis::symbolic::control::{Path, Slot, rejoin};
use crate::analysis::symbolic::{Ending, Term};
use crate::diagnostic::Span;
use crate::language::model::{Arm, DecisionId, Fault, FunctionId, Lvalue, Stmt, StmtKind};

impl<'a> Executor<'a> {
    /// Runs a function's body. Each return, including the implicit one at the end, is added to the
    /// frame's `returns`.
    pub(super) fn body(&mut self, id: FunctionId, mut args: Vec<Slot>) {
        let function = &self.program.functions[id];
        args.resize(function.locals.len(), None);
        self.state.locals = Rc::new(args);
        self.block(&function.body);
        self.do_return(None);
    }

    fn do_return(&mut self, value: Slot) {
        if !self.frame.is_nested {
            self.exit(if value.is_some() { Ending::VALUE } else { Ending::NOTHING }, value);
        }
        self.leave(value, |executor| &mut executor.frame.returns);
    }

    fn block(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            if !self.guard.is_dead() {
                self.statement(stmt);
            }
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Assign(place, expr) => {
                let value = self.value(*expr);
                let (slots, index) = match *place {
                    Lvalue::Global(index) => (&mut self.state.globals, index),
                    Lvalue::Local(index) => (&mut self.state.locals, index),
                };
                let slot = &mut Rc::make_mut(slots)[index];
                *slot = value.or(*slot);
            }
            StmtKind::Run(expr) => _ = self.value(*expr),
            StmtKind::If { arms, otherwise } => {
                self.branch(arms, otherwise, |executor, block| {
                    executor.block(block);
                    None
                });
            }
            StmtKind::While { test, max, body } => self.repeat(*test, *max, body, stmt.span),
            StmtKind::Break => self.leave(None, |executor| &mut executor.frame.breaks),
            StmtKind::Continue => self.leave(None, |executor| &mut executor.frame.continues),
            StmtKind::Return(expr) => {
                let value = expr.and_then(|expr| self.value(expr));
                self.do_return(value);
            }
            StmtKind::Error(message) => {
                let kind = Ending::FIRST_ERROR + self.terms.messages.insert_full(message.clone()).0;
                self.exit(kind, None);
                self.frame.errors.push(self.guard.frame);
                self.narrow(Term::FALSE);
            }
            StmtKind::Unknown(reason) => {
                self.fault(Term::TRUE, Fault::Unknown(reason.clone()), stmt.span);
                self.narrow(Term::FALSE);
            }
            StmtKind::Assert(expr, message) => {
                let holds = self.value(*expr).unwrap_or(Term::TRUE);
                let broken = self.terms.not(holds);
                self.fault(broken, Fault::Assertion(message.clone()), stmt.span);
            }
        }
    }

    fn leave(&mut self, value: Slot, list: fn(&mut Self) -> &mut Vec<Path>) {
        if !self.guard.is_dead() {
            let path = self.path(value);
            list(self).push(path);
            self.narrow(Term::FALSE);
        }
    }

    /// Runs an `if`, a `match` or a `?:`. Iterative, so a long chain cannot overflow the stack.
    pub(super) fn branch<T>(
        &mut self,
        arms: &'a [Arm<T>],
        otherwise: &'a T,
        run: impl Fn(&mut Self, &'a T) -> Slot,
    ) -> Slot {
        let (mut paths, mut survivals) = (Vec::new(), Vec::new());
        let tests = arms.iter().map(|arm| (Some(arm.test), &arm.then)).chain([(None, otherwise)]);
        self.under(Term::TRUE, |executor| {
            for (test, then) in tests {
                executor.guard.scope = Term::TRUE;
                let when = test.map_or(Term::TRUE, |test| executor.decide(test));
                let decided = executor.guard.scope;
                let (before, sites) = (executor.state.clone(), executor.sites.len());
                let (value, survives) = match when {
                    Term::FALSE => (None, Term::FALSE),
                    _ => executor.under(when, |executor| run(executor, then)),
                };
                let enclosed = executor.sites.len() - sites;
                let own = executor.sites[..sites].last_mut().filter(|it| Some(it.decision) == test);
                own.into_iter().for_each(|site| site.enclosed = enclosed);
                let state = std::mem::replace(&mut executor.state, before);
                if survives != Term::FALSE {
                    paths.push(Path { when, value, state });
                }
                survivals.push((decided, when, survives));
                executor.exclude(when);
                if executor.guard.is_dead() {
                    break;
                }
            }
        });
        let survives =
            survivals.into_iter().rev().fold(Term::FALSE, |rest, (decided, when, survives)| {
                let taken = self.terms.select(when, survives, rest);
                self.terms.and(decided, taken)
            });
        self.narrow(survives);
        self.resume(paths)
    }

    /// Merges the paths, and continues from the merged state.
    pub(super) fn resume(&mut self, paths: Vec<Path>) -> Slot {
        let Some(path) = rejoin(self.terms, paths) else {
            self.narrow(Term::FALSE);
            return None;
        };
        self.state = path.state;
        path.value
    }

    fn repeat(&mut self, test: DecisionId, max: u64, body: &'a [Stmt], span: Span) {
        let outer =
            (std::mem::take(&mut self.frame.breaks), std::mem::take(&mut self.frame.continues));
        let before = self.departures();
        self.under(Term::TRUE, |executor| {
            for round in 0..=max {
                let again = executor.decide(test);
                let done = executor.terms.without(executor.guard.frame, again);
                if done != Term::FALSE {
                    executor.frame.breaks.push(Path { when: done, ..executor.path(None) });
                }
                executor.narrow(again);
                if round == max {
                    executor.fault(Term::TRUE, Fault::LoopBound, span);
                } else if !executor.guard.is_dead() {
                    executor.round(body);
                }
                if executor.guard.is_dead() {
                    break;
                }
            }
        });
        let exits = std::mem::take(&mut self.frame.breaks);
        (self.frame.breaks, self.frame.continues) = outer;
        self.exclude_departures(Departures { breaks: self.frame.breaks.len(), ..before });
        self.resume(exits);
    }

    fn round(&mut self, body: &'a [Stmt]) {
        let before = self.departures();
        let (end, survives) = self.under(Term::TRUE, |executor| {
            executor.block(body);
            executor.path(None)
        });
        let mut paths = std::mem::take(&mut self.frame.continues);
        if paths.is_empty() {
            return self.narrow(survives);
        }
        self.exclude_departures(before);
        paths.extend(Some(end).filter(|end| end.when != Term::FALSE));
        self.resume(paths);
    }

    fn departures(&self) -> Departures {
        let frame = &self.frame;
        Departures {
            errors: frame.errors.len(),
            returns: frame.returns.len(),
            breaks: frame.breaks.len(),
        }
    }

    fn exclude_departures(&mut self, since: Departures) {
        let paths =
            self.frame.returns[since.returns..].iter().chain(&self.frame.breaks[since.breaks..]);
        let errors = self.frame.errors[since.errors..].iter().copied();
        for departed in paths.map(|path| path.when).chain(errors).collect::<Vec<_>>() {
            self.exclude(departed);
        }
    }
}

/// A snapshot of the lengths of the frame's lists, used to find the paths that leave after it.
#[derive(Clone, Copy)]
struct Departures {
    errors: usize,
    returns: usize,
    breaks: usize,
}
