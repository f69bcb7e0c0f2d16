//! The state of a symbolic run: where it may be, what its variables hold, and how paths rejoin.

use std::rc::Rc;

use super::{Event, EventKind, Term, Terms};

/// `None` where a slot has no value yet, or a value is computed by code that cannot be reached.
pub(super) type Slot = Option<Term>;

/// Copies share their slots until one is assigned.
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

/// A path that has left the straight line: by `return`, `error`, `break` or `continue`, or at the
/// end of a branch.
#[derive(Clone)]
pub(super) struct Path {
    pub when: Term,
    pub value: Slot,
    pub state: State,
}

/// Rejoins paths. The first whose test holds is taken, and the last if none does.
pub(super) fn rejoin(terms: &mut Terms, paths: Vec<Path>) -> Option<Path> {
    paths.into_iter().rev().reduce(|rest, path| Path {
        when: Term::TRUE,
        value: join(terms, path.when, path.value, rest.value),
        state: path.state.join(terms, path.when, &rest.state),
    })
}

/// That the run gets here, said three ways.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// From the start of the run.
    pub run: Term,
    /// From the start of the innermost call or condition. Values are built on this one, so that a
    /// skipped condition has the value that it would have had.
    pub frame: Term,
    /// From the start of the innermost scope.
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

/// What has happened in the innermost call or condition, each with its [`Guard::frame`].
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

/// The events so far. Within a scope the guard only narrows, which gives each its `skip_to`.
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
