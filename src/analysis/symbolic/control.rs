//! The state of symbolic execution: path conditions, variables' values, and the merging of paths.

use std::rc::Rc;

use super::{Event, EventKind, Term, Terms};

/// A variable's or expression's value. `None` if it is unassigned, or the code is unreachable.
pub(super) type Slot = Option<Term>;

/// The values of all variables. Clones are copy-on-write.
#[derive(Clone, Default)]
pub(super) struct State {
    pub globals: Rc<Vec<Slot>>,
    pub locals: Rc<Vec<Slot>>,
}

impl State {
    /// `self` where `test` holds, else `other`.
    pub fn join(&self, terms: &mut Terms, test: Term, other: &Self) -> Self {
        let mut join_all = |these: &Rc<Vec<Slot>>, those: &Rc<Vec<Slot>>| {
            if Rc::ptr_eq(these, those) {
                return these.clone();
            }
            Rc::new(
                these.iter().zip(those.iter()).map(|(&a, &b)| join(terms, test, a, b)).collect(),
            )
        };
        Self {
            globals: join_all(&self.globals, &other.globals),
            locals: join_all(&self.locals, &other.locals),
        }
    }
}

pub(super) fn join(terms: &mut Terms, test: Term, a: Slot, b: Slot) -> Slot {
    a.zip(b).map(|(a, b)| terms.select(test, a, b)).or(a).or(b)
}

/// A path waiting to be merged. It ended at a `return`, `break` or `continue`, or at the end of a
/// branch or loop.
#[derive(Clone)]
pub(super) struct Path {
    pub when: Term,
    pub value: Slot,
    pub state: State,
}

/// Merges paths into one. The first whose `when` holds is taken, or the last if none does.
pub(super) fn rejoin(terms: &mut Terms, paths: Vec<Path>) -> Option<Path> {
    paths.into_iter().rev().reduce(|rest, path| Path {
        when: Term::TRUE,
        value: join(terms, path.when, path.value, rest.value),
        state: path.state.join(terms, path.when, &rest.state),
    })
}

/// The path condition, measured from three starting points.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// From the start of the run.
    pub run: Term,
    /// From the start of the innermost call or condition. Values are merged on this one rather than
    /// on `run`, so a condition that short-circuiting skips keeps the value it would have had.
    pub frame: Term,
    /// From the start of the innermost scope, such as a branch or a loop iteration.
    pub scope: Term,
}

impl Guard {
    pub const START: Self = Self { run: Term::TRUE, frame: Term::TRUE, scope: Term::TRUE };

    pub fn narrow(&mut self, terms: &mut Terms, by: Term) {
        for guard in [&mut self.run, &mut self.frame, &mut self.scope] {
            *guard = terms.and(*guard, by);
        }
    }

    pub fn is_dead(self) -> bool {
        self.frame == Term::FALSE
    }
}

/// The faults, errors and jumps in the innermost call or condition, each with the [`Guard::frame`]
/// under which it happens.
#[derive(Default)]
pub(super) struct Frame {
    /// False in a version's body, where a `return` ends the run.
    pub is_nested: bool,
    pub faults: Vec<Term>,
    pub errors: Vec<Term>,
    pub returns: Vec<Path>,
    pub breaks: Vec<Path>,
    pub continues: Vec<Path>,
}

/// The events so far. Within a scope the path condition only gets stronger, so a run that misses
/// one event misses the rest of the scope. An event's `skip_to` is therefore its scope's end.
#[derive(Default)]
pub(super) struct Events {
    pub all: Vec<Event>,
    open: Vec<usize>,
}

impl Events {
    pub fn push(&mut self, reached: Term, kind: EventKind) {
        self.open.push(self.all.len());
        self.all.push(Event { reached, skip_to: usize::MAX, kind });
    }

    pub fn open_scope(&self) -> usize {
        self.open.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        let end = self.all.len();
        for event in self.open.drain(scope..) {
            self.all[event].skip_to = end;
        }
    }
}
