//! Symbolic execution of all paths in one pass, by state merging. It mirrors the evaluator.

mod expressions;
mod statements;

use std::rc::Rc;

use super::control::{Events, Frame, Guard, Path, State, join};
use super::{Comparison, Encoding, Ending, EventKind, Site, Term, Terms};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::language::model::{ExprId, Fault, Op, Predicate, Program, Spec, Version};

pub(crate) fn encode(terms: &mut Terms, spec: &Spec, version: &Version) -> Result<Encoding> {
    let encoding = Executor::new(terms, &version.program).version(spec, version);
    refuse_oversized(terms, spec, version.span)?;
    Ok(encoding)
}

fn past_bound(terms: &mut Terms, events: &[super::Event]) -> Term {
    let is_bound = |event: &super::Event| matches!(&event.kind, EventKind::Fault { fault, .. } if fault.is_limit());
    let count = events.iter().rposition(is_bound).map_or(0, |last| last + 1);
    let (mut past, mut none_before) = (Term::FALSE, Term::TRUE);
    for event in &events[..count] {
        let EventKind::Fault { when, .. } = event.kind else { continue };
        let happens = terms.and(event.reached, when);
        if is_bound(event) {
            let first = terms.and(none_before, happens);
            past = terms.or(past, first);
        } else {
            none_before = terms.without(none_before, happens);
        }
    }
    past
}

/// Encodes the version with one Boolean expression negated.
pub(crate) fn encode_flipped(
    terms: &mut Terms,
    spec: &Spec,
    version: usize,
    expr: ExprId,
) -> Encoding {
    let executor = Executor::new(terms, &spec.versions[version].program);
    Executor { flipped: Some(expr), ..executor }.version(spec, &spec.versions[version])
}

/// The condition that the predicate is true, without a fault or an error.
pub(crate) fn encode_predicate(
    terms: &mut Terms,
    spec: &Spec,
    predicate: &Predicate,
) -> Result<Term> {
    let (term, _) = encode_test(terms, &spec.domain, predicate);
    refuse_oversized(terms, spec, predicate.span)?;
    Ok(term)
}

/// As [`encode_predicate`], for a predicate of any program. Also gives its comparisons.
pub(crate) fn encode_test(
    terms: &mut Terms,
    program: &Program,
    predicate: &Predicate,
) -> (Term, Vec<Comparison>) {
    let mut executor = Executor::new(terms, program);
    let (value, undefined) = executor.framed(|executor| executor.value(predicate.expr));
    let comparisons = executor.comparisons;
    (terms.without(value.unwrap_or(Term::FALSE), undefined), comparisons)
}

/// Fails if a value could exceed the size limit. Only the refused code's terms are wrong, so the
/// flag is cleared and the store stays usable.
fn refuse_oversized(terms: &mut Terms, spec: &Spec, span: Span) -> Result<()> {
    if !std::mem::take(&mut terms.exceeds_size_limit) {
        return Ok(());
    }
    Err(Diagnostic::error("a value here can pass the limit of a million bits")
        .at(&spec.sources, span)
        .help("multiply or join fewer times, or use a sized type such as `i64`")
        .into())
}

struct Executor<'a> {
    terms: &'a mut Terms,
    program: &'a Program,
    flipped: Option<ExprId>,
    state: State,
    guard: Guard,
    frame: Frame,
    events: Events,
    sites: Vec<Site>,
    comparisons: Vec<Comparison>,
    /// How many outputs a result has.
    outputs: usize,
    /// Those of them that an earlier release does not have.
    lacks: Vec<usize>,
}

impl<'a> Executor<'a> {
    fn new(terms: &'a mut Terms, program: &'a Program) -> Self {
        let inputs = terms.inputs.iter().copied().map(Some).collect();
        Self {
            terms,
            program,
            flipped: None,
            state: State { globals: Rc::new(inputs), locals: Rc::default() },
            guard: Guard::START,
            frame: Frame::default(),
            events: Events::default(),
            sites: Vec::new(),
            comparisons: Vec::new(),
            outputs: 0,
            lacks: Vec::new(),
        }
    }

    fn version(mut self, spec: &Spec, version: &Version) -> Encoding {
        self.outputs = spec.outputs.len();
        let mut outside = Term::FALSE;
        if let Some(release) = &version.release {
            self.lacks.clone_from(&release.lacks);
            for test in &release.admission.tests {
                let (holds, _) = encode_test(self.terms, &release.admission.program, test);
                let fails = self.terms.not(holds);
                self.fault(fails, Fault::Outside, test.span);
                outside = self.terms.or(outside, fails);
            }
        }
        for &initialiser in &self.program.initialisers {
            let value = self.value(initialiser);
            Rc::make_mut(&mut self.state.globals).push(value);
        }
        // The result of a version whose every run faults.
        let unreached = self.result(Ending::NOTHING, None);
        self.body(version.body, Vec::new());
        let (ending, exit) = self.ending(unreached);
        let mut sites_of = vec![Vec::new(); self.program.decisions.len()];
        for (index, site) in self.sites.iter().enumerate() {
            sites_of[site.decision].push(index);
        }
        self.events.close_scope(0);
        let faults = self.terms.any(self.frame.faults);
        let past_bound = past_bound(self.terms, &self.events.all);
        Encoding {
            past_bound,
            outside,
            events: self.events.all,
            sites: self.sites,
            sites_of,
            comparisons: self.comparisons,
            faults,
            ending,
            exit,
        }
    }

    /// Merges the results of all exits. Also returns the event index of the exit taken.
    fn ending(&mut self, unreached: Ending) -> (Ending, Term) {
        let terms = &mut *self.terms;
        let mut all: Option<(Ending, Term)> = None;
        for (at, event) in self.events.all.iter().enumerate().rev() {
            let EventKind::Exit(own) = &event.kind else { continue };
            let when = event.reached;
            let number = terms.number(at);
            let (rest, exit) = all.unwrap_or_else(|| (own.clone(), number));
            let outputs = own.outputs.iter().zip(rest.outputs);
            let outputs = outputs.map(|(&a, b)| terms.select(when, a, b)).collect();
            let kind = terms.select(when, own.kind, rest.kind);
            let value = join(terms, when, own.value, rest.value);
            all = Some((Ending { kind, value, outputs }, terms.select(when, number, exit)));
        }
        all.unwrap_or_else(|| (unreached, terms.number(0)))
    }

    fn result(&mut self, kind: usize, value: Option<Term>) -> Ending {
        let globals = &self.state.globals[self.terms.input_count()..];
        let (mut waiting, mut outputs): (Vec<Term>, _) =
            (globals.iter().take(self.outputs).rev().flatten().copied().collect(), Vec::new());
        while let Some(next) = waiting.pop().filter(|_| outputs.len() < self.outputs) {
            match self.terms.args_of(next, Op::Array) {
                Some(parts) => waiting.extend(parts.iter().rev()),
                None => outputs.push(next),
            }
        }
        self.lacks.iter().for_each(|&at| outputs[at] = self.terms.apply(Op::Array, &[]));
        Ending { outputs, kind: self.terms.number(kind), value }
    }

    fn exit(&mut self, kind: usize, value: Option<Term>) {
        if self.guard.run != Term::FALSE {
            let result = self.result(kind, value);
            self.events.push(self.guard.run, EventKind::Exit(result));
        }
    }

    fn path(&self, value: Option<Term>) -> Path {
        Path { when: self.guard.frame, value, state: self.state.clone() }
    }

    fn narrow(&mut self, by: Term) {
        self.guard.narrow(self.terms, by);
    }

    fn exclude(&mut self, case: Term) {
        let other = self.terms.not(case);
        self.narrow(other);
    }

    /// Runs `code` in a new scope with `test` added to the path condition, then restores the guard.
    /// Also returns the condition under which a run that enters the scope reaches its end.
    fn under<T>(&mut self, test: Term, code: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let (before, scope) = (self.guard, self.events.open_scope());
        self.narrow(test);
        self.guard.scope = Term::TRUE;
        let result = crate::deep(|| code(self));
        self.events.close_scope(scope);
        (result, std::mem::replace(&mut self.guard, before).scope)
    }

    /// Runs a call or a condition in a new frame. Also returns the condition under which it faults
    /// or raises an error, given that it is entered.
    fn framed<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let outer =
            std::mem::replace(&mut self.frame, Frame { is_nested: true, ..Frame::default() });
        let (result, _) = self.under(Term::TRUE, |executor| {
            executor.guard.frame = Term::TRUE;
            code(executor)
        });
        let inner = std::mem::replace(&mut self.frame, outer);
        let (faults, errors) = (self.terms.any(inner.faults), self.terms.any(inner.errors));
        for (when, list) in [(faults, &mut self.frame.faults), (errors, &mut self.frame.errors)] {
            let when = self.terms.and(self.guard.frame, when);
            list.extend((when != Term::FALSE).then_some(when));
        }
        self.exclude(errors);
        (result, self.terms.or(faults, errors))
    }

    fn fault(&mut self, when: Term, fault: Fault, span: Span) {
        if when == Term::FALSE || self.guard.is_dead() {
            return;
        }
        self.frame.faults.push(self.terms.and(self.guard.frame, when));
        if self.guard.run != Term::FALSE {
            self.events.push(self.guard.run, EventKind::Fault { when, fault, span });
        }
    }
}
