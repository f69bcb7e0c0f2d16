//! The checker's state for the current program (`Unit`) and the current function (`Frame`).

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::declared::Scope;
use super::term::Typed;
use crate::diagnostic::Span;
use crate::language::model::{Expr, ExprId, FunctionId, Program, Type, Value};
use crate::language::syntax;

/// One program being checked: a version, the domain, or a scratch program for unused code.
#[derive(Default)]
pub(super) struct Unit<'a> {
    pub program: Program,
    /// A version's own declarations, which hide the shared ones.
    pub own: Scope<'a>,
    pub is_domain: bool,
    /// The types of the globals declared so far.
    pub globals: Vec<Option<Type>>,
    pub vars: FxHashMap<&'a str, usize>,
    pub constants: FxHashMap<&'a str, Option<Typed>>,
    /// The constants being evaluated, outermost first, for detecting cycles.
    pub pending: IndexSet<&'a str>,
    /// The records resolved so far. One that is being resolved is `Err`.
    pub records: FxHashMap<&'a str, Result<Option<Type>, ()>>,
    pub function_ids: FxHashMap<&'a str, FunctionId>,
    /// One for each of the program's functions.
    pub routines: Vec<Routine<'a>>,
    pub shared: Shared,
}

/// State that carries over from one unit to the next.
#[derive(Default)]
pub(super) struct Shared {
    /// The type of each declared input, with the position of its first scalar among `leaves`.
    pub inputs: Vec<(usize, Option<Type>)>,
    pub leaves: Vec<(Arc<str>, Type)>,
    pub outputs: Vec<Option<Type>>,
    /// The spans of the names of the functions and constants that some program uses.
    pub used: FxHashSet<Span>,
    /// What each name stands for, by its span. Kept only where mutants are to be listed.
    pub mentions: Option<FxHashMap<Span, Mention>>,
}

pub(super) enum Mention {
    Constant(Type, Value),
    Local(Type),
    Global(Type),
}

pub(super) struct Routine<'a> {
    /// `None` for a version's body.
    pub source: Option<&'a syntax::Function>,
    pub parameters: Arc<[Option<Type>]>,
    pub returns: Option<Type>,
    pub cost: Cost,
}

/// The size of some code with its loops unrolled.
#[derive(Default)]
pub(super) struct Cost {
    pub nodes: u64,
    pub calls: Vec<CallSite>,
}

#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub callee: FunctionId,
    pub times: u64,
    pub span: Span,
}

/// The kind of code being checked, which determines what it may use.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Context {
    /// Evaluated at check time, so it cannot read inputs.
    #[default]
    Constant,
    /// The start value of an output or a `var`.
    Start,
    /// An assumption or a category's test.
    Predicate,
    Function(FunctionId),
    Version,
}

#[derive(Default)]
pub(super) struct Frame<'a> {
    pub context: Context,
    pub slots: Vec<Arc<str>>,
    /// The locals of each name that are in scope, innermost last.
    pub locals: FxHashMap<&'a str, Vec<(usize, Option<Type>)>>,
    /// The names in `locals`, in the order declared.
    pub declared: Vec<&'a str>,
    /// Where each name is last assigned.
    pub last_assigned: FxHashMap<&'a str, Span>,
    pub loops: Vec<Loop>,
    /// Each value that a version returns, with its expression, which is a placeholder if untyped.
    pub results: Vec<(ExprId, Typed)>,
    pub cost: Cost,
}

pub(super) struct Loop {
    /// How often its body can run in one call, counting the loops around it.
    pub rounds: u64,
    pub has_break: bool,
}

impl<'a> Frame<'a> {
    pub fn new(context: Context) -> Self {
        Self { context, ..Self::default() }
    }

    pub fn rounds(&self) -> u64 {
        self.loops.last().map_or(1, |innermost| innermost.rounds)
    }

    pub fn charge(&mut self, nodes: usize) {
        let unrolled = self.rounds().saturating_mul(nodes as u64);
        self.cost.nodes = self.cost.nodes.saturating_add(unrolled);
    }

    /// Allocates a local slot without bringing `name` into scope.
    pub fn slot(&mut self, name: &str) -> usize {
        self.slots.push(name.into());
        self.slots.len() - 1
    }

    pub fn declare(&mut self, name: &'a str, ty: Option<Type>) -> usize {
        let slot = self.slot(name);
        self.locals.entry(name).or_default().push((slot, ty));
        self.declared.push(name);
        slot
    }

    pub fn local(&self, name: &str) -> Option<&(usize, Option<Type>)> {
        self.locals.get(name)?.last()
    }

    /// Ends the scope of every local but the first `kept`.
    pub fn forget_after(&mut self, kept: usize) {
        for name in self.declared.drain(kept..) {
            self.locals.entry(name).or_default().pop();
        }
    }
}

impl<'a> Checker<'a> {
    /// Starts a program whose only globals so far are the inputs.
    pub(super) fn begin_unit(&mut self, own: Scope<'a>) {
        let shared = std::mem::take(&mut self.unit.shared);
        let globals = shared.leaves.iter().map(|(_, ty)| Some(ty.clone())).collect();
        let global_names = shared.leaves.iter().map(|(name, _)| name.clone()).collect();
        let program = Program { global_names, ..Program::default() };
        self.unit = Unit { program, own, globals, shared, ..Unit::default() };
        self.frame = Frame::default();
    }

    /// Runs `work` in a fresh frame, with no locals in scope, and returns that frame too.
    pub(super) fn in_frame<T>(
        &mut self,
        context: Context,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Frame<'a>) {
        let outer = std::mem::replace(&mut self.frame, Frame::new(context));
        let result = crate::deep(|| work(self));
        (result, std::mem::replace(&mut self.frame, outer))
    }

    pub(super) fn push(&mut self, expr: Expr) -> ExprId {
        self.frame.charge(1);
        self.unit.program.exprs.push(expr);
        self.unit.program.exprs.len() - 1
    }
}
