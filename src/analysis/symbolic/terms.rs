//! The hash-consed store of terms. Equal terms are stored once, so a term is a number and shared
//! work is free.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::facts::{Facts, Reads, Sort};
use super::shape::Shape;
use super::{Axis, DifferenceConstraint, ValueSet};
use crate::diagnostic::Span;
use crate::language::model::{Input, Op, Range, Type, Value};

/// An index into [`Terms`]. A term's operands have lower indices than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u32);

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        Self(truth.into())
    }

    pub fn truth(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 1)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable's index. With n inputs, `0..n` are the inputs and `n` is the selector, which picks
/// one of a decision's evaluations in a run. The next n + 1 are their twins: copies that stand for
/// the second run in self-composition.
pub(crate) type Var = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Const(Value),
    Var(Var),
    /// `Or`, `Min`, `Max`, `SignedRem`, `Index` and `Store` are lowered to other operations, and
    /// never appear here. Nor does `Round`, except on floats.
    App(Op, Box<[Term]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    pub axis: Axis,
    /// The values that its type and range allow.
    pub span: ValueSet,
    /// The value that examples should stay near. `None` means zero.
    pub typical: Option<Value>,
}

impl Variable {
    /// The member of `set` to use in an example: near the typical value, or else the simplest.
    pub fn simplest(&self, set: &ValueSet) -> Option<Value> {
        match &self.typical {
            Some(typical) => self.axis.nearest(set, typical),
            None => self.axis.simplest(set),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    facts: Vec<Facts>,
    pub variables: Vec<Variable>,
    /// Set once a term's value could exceed the size limit. The encoder then refuses the code.
    pub exceeds_size_limit: bool,
    pub(super) messages: IndexSet<Arc<str>>,
    pub(super) shapes: FxHashMap<Term, Shape>,
    /// The cache of `as_set`, indexed by term. A vector, because the lookup is hot.
    pub(super) sets: Vec<Option<Option<ValueSet>>>,
    pub(super) differences: FxHashMap<Term, Option<DifferenceConstraint>>,
    pub(super) twins: super::Rewriter,
    /// Maps the `Select` chain that `as_read` built for a listed string input back to its variable.
    pub(super) word_tables: FxHashMap<Term, Var>,
    /// The term that code gets when it reads each input.
    pub(super) inputs: Vec<Term>,
    supports: FxHashMap<Term, Arc<[Var]>>,
    /// Visited marks: the number of the last walk to visit each term, and of the current walk.
    walks: (Vec<u64>, u64),
}

impl Terms {
    pub fn new(inputs: &[Input]) -> Self {
        let selector = Input {
            name: "evaluation".into(),
            span: Span::default(),
            ty: Type::Int,
            range: Range { low: Some(0.into()), high: Some((1 << 20).into()), ..Range::default() },
            default: None,
            typical: None,
        };
        let run = inputs.iter().chain([&selector]);
        let variables = run.clone().chain(run).map(|input| {
            let axis = Axis::of_input(input);
            Variable {
                name: input.name.to_string(),
                ty: input.ty.clone(),
                span: axis.span_of(input),
                typical: input.typical.clone().or_else(|| input.default.clone()),
                axis,
            }
        });
        let mut terms = Self {
            nodes: IndexSet::default(),
            facts: Vec::new(),
            variables: variables.collect(),
            exceeds_size_limit: false,
            messages: IndexSet::new(),
            shapes: FxHashMap::default(),
            sets: Vec::new(),
            differences: FxHashMap::default(),
            twins: super::Rewriter::default(),
            word_tables: FxHashMap::default(),
            inputs: Vec::new(),
            supports: FxHashMap::default(),
            walks: (Vec::new(), 0),
        };
        terms.constant(Value::Bool(false));
        terms.constant(Value::Bool(true));
        for var in 0..terms.variables.len() {
            terms.intern(Node::Var(var));
        }
        for var in 0..=inputs.len() {
            let (first, second) = (terms.var(var), terms.var(var + inputs.len() + 1));
            terms.twins.replace(first, second);
        }
        terms.inputs = (0..inputs.len()).map(|var| terms.as_read(var)).collect();
        terms
    }

    pub fn input_count(&self) -> usize {
        self.variables.len() / 2 - 1
    }

    pub fn var(&self, var: Var) -> Term {
        Term(var as u32 + 2)
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    pub fn facts(&self, term: Term) -> &Facts {
        &self.facts[term.index()]
    }

    pub fn value(&self, term: Term) -> Option<&Value> {
        match self.node(term) {
            Node::Const(value) => Some(value),
            _ => None,
        }
    }

    /// The operands of `term`, if it applies `op`.
    pub fn args_of(&self, term: Term, op: Op) -> Option<&[Term]> {
        match self.node(term) {
            Node::App(applied, args) if *applied == op => Some(args),
            _ => None,
        }
    }

    /// An array becomes one term for each element, so the solver needs no theory of arrays.
    pub fn constant(&mut self, value: Value) -> Term {
        let node = match value {
            Value::Array(elements) => Node::App(
                Op::Array,
                elements.iter().map(|each| self.constant(each.clone())).collect(),
            ),
            value => Node::Const(value),
        };
        self.intern(node)
    }

    pub(super) fn intern(&mut self, node: Node) -> Term {
        let (index, is_new) = self.nodes.insert_full(node);
        if is_new {
            let facts = Facts::of(self, &self.nodes[index]);
            self.exceeds_size_limit |= facts.exceeds_size_limit();
            self.facts.push(facts);
        }
        Term(index as u32)
    }

    /// Starts a traversal by clearing the visited marks. Traversals must not nest.
    pub fn start_walk(&mut self) {
        self.walks.1 += 1;
    }

    /// Marks the term as visited, and returns whether this is the current walk's first visit.
    pub fn first_visit(&mut self, term: Term) -> bool {
        let (last, current) = &mut self.walks;
        last.resize(self.facts.len(), 0);
        std::mem::replace(&mut last[term.index()], *current) != *current
    }

    /// Strips an outer `Not`. The flag is the polarity: false if there was one.
    pub fn positive(&self, term: Term) -> (Term, bool) {
        self.args_of(term, Op::Not).map_or((term, true), |inner| (inner[0], false))
    }

    /// The operands of nested `And`s, from left to right and without duplicates.
    pub fn conjuncts(&self, term: Term) -> Vec<Term> {
        let (mut found, mut met, mut waiting) = (Vec::new(), FxHashSet::default(), vec![term]);
        while let Some(next) = waiting.pop() {
            match self.args_of(next, Op::And) {
                Some(parts) => waiting.extend(parts.iter().rev().filter(|&&part| met.insert(part))),
                None => found.push(next),
            }
        }
        found
    }

    /// The variables that a term reads, sorted.
    pub fn support(&mut self, term: Term) -> Arc<[Var]> {
        if let Some(known) = self.supports.get(&term) {
            return known.clone();
        }
        let (mut vars, mut met, mut waiting) = (Vec::new(), FxHashSet::default(), vec![term]);
        while let Some(next) = waiting.pop() {
            match (self.facts(next).reads, self.node(next)) {
                (Reads::One(var), _) => vars.push(var),
                (Reads::Many, Node::App(_, args)) if met.insert(next) => waiting.extend(args),
                _ => {}
            }
        }
        vars.sort_unstable();
        vars.dedup();
        self.supports.entry(term).or_insert(vars.into()).clone()
    }

    /// The number of operations in the terms, counting shared ones once.
    pub fn size(&mut self, terms: &[Term]) -> usize {
        self.weight(terms, |_, _| 1)
    }

    /// As [`Self::size`], but `weigh` gives each operation's cost from its kind and result sort.
    pub fn weight(&mut self, terms: &[Term], weigh: impl Fn(Op, Sort) -> usize) -> usize {
        let (mut size, mut waiting) = (0, terms.to_vec());
        self.start_walk();
        while let Some(next) = waiting.pop() {
            if self.first_visit(next)
                && let Node::App(op, args) = self.node(next)
            {
                waiting.extend(args);
                size += weigh(*op, self.facts(next).sort);
            }
        }
        size
    }

    pub fn holds(&self, term: Term, values: &[Value]) -> bool {
        self.evaluate(term, values, &mut FxHashMap::default()).is_true()
    }

    /// `known` caches the values of subterms, and may be reused while `values` stay the same.
    pub fn evaluate(
        &self,
        term: Term,
        values: &[Value],
        known: &mut FxHashMap<Term, Value>,
    ) -> Value {
        let (op, args) = match self.node(term) {
            Node::Const(value) => return value.clone(),
            Node::Var(var) => return values[*var].clone(),
            Node::App(op, args) => (*op, args),
        };
        if let Some(value) = known.get(&term) {
            return value.clone();
        }
        let mut of = |term| crate::deep(|| self.evaluate(term, values, known));
        let value = match (op, &**args) {
            (Op::And, &[a, b]) => Value::Bool(of(b).is_true() && of(a).is_true()),
            (Op::Select, &[test, a, b]) => {
                let chosen = if of(test).is_true() { a } else { b };
                of(chosen)
            }
            (_, &[a]) => op.apply(&[of(a)]),
            (_, &[a, b]) => op.apply(&[of(a), of(b)]),
            _ => op.apply(&args.iter().map(|&arg| of(arg)).collect::<Vec<_>>()),
        };
        known.insert(term, value.clone());
        value
    }
}
