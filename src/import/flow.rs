//! Data flow over structured code: what may be read before it is written, what is surely written,
//! what comes before and after each stub, and how large the code is once it is unrolled.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{CellId, Code, Routine, ScopeId, Stmt, StmtKind};
use super::lower::Lowered;
use super::memory::Memory;

/// A cell and a position in it. `None` is any position, or where it is surely written all of them.
pub(super) type Element = (CellId, Option<i64>);

/// `None` where no run comes.
type Written = Option<FxHashSet<Element>>;

#[derive(Default)]
pub(super) struct Flow {
    /// What may be read before it is written.
    pub exposed: IndexSet<Element>,
    /// When each element is first and last read, and written, in steps from the start.
    pub reads: IndexMap<Element, (u64, u64)>,
    pub writes: IndexMap<Element, (u64, u64)>,
    /// How often each counter can be raised.
    pub counts: FxHashMap<CellId, u64>,
    /// In nodes, with calls inlined and loops unrolled.
    pub size: u64,
    at_return: Written,
    at_error: Written,
    pub steps: u64,
}

impl Flow {
    /// One for each routine.
    pub fn of_all(lowered: &Lowered, memory: &Memory) -> Vec<Self> {
        let mut flows = Vec::new();
        for routine in &lowered.routines {
            let walk = Walk {
                lowered,
                memory,
                callees: &flows,
                flow: Self::default(),
                written: None,
                exits: FxHashMap::default(),
            };
            flows.push(walk.routine(routine));
        }
        flows
    }

    /// Whether every run that ends has written an element, of a cell with `count` of them.
    pub fn always_writes(&self, element: Element, count: i64) -> bool {
        covers(&self.at_return, element, count) && covers(&self.at_error, element, count)
    }
}

fn covers(written: &Written, (cell, position): Element, count: i64) -> bool {
    written.as_ref().is_none_or(|set| {
        set.contains(&(cell, None))
            || position.map_or(0..count, |at| at..at + 1).all(|at| set.contains(&(cell, Some(at))))
    })
}

fn meet(own: &mut Written, other: Written) {
    match (own.as_mut(), other) {
        (Some(set), Some(other)) => {
            set.retain(|element| other.contains(element) || other.contains(&(element.0, None)))
        }
        (None, other) => *own = other,
        (Some(_), None) => {}
    }
}

fn note(times: &mut IndexMap<Element, (u64, u64)>, element: Element, (first, last): (u64, u64)) {
    times.entry(element).or_insert((first, last)).1 = last;
}

struct Walk<'a> {
    lowered: &'a Lowered,
    memory: &'a Memory<'a>,
    callees: &'a [Flow],
    flow: Flow,
    written: Written,
    exits: FxHashMap<ScopeId, Written>,
}

impl Walk<'_> {
    fn routine(mut self, routine: &Routine) -> Flow {
        self.written = Some(FxHashSet::default());
        self.block(&routine.body);
        meet(&mut self.flow.at_return, self.written.take());
        // What one call leaves in its locals is of no use to the next.
        let is_own = |cell: CellId| {
            let object = self.memory.object_of(cell);
            object.owner.as_ref() == Some(&routine.key) && !object.key.ends_with(" result")
        };
        self.flow.at_return.iter_mut().for_each(|set| set.retain(|element| !is_own(element.0)));
        self.flow
    }

    fn count(&self, cell: CellId) -> i64 {
        self.memory.column(self.memory.facts.cells[cell].0).count()
    }

    fn element(&mut self, cell: CellId, position: Option<&Code>) -> Element {
        self.flow.steps = self.flow.steps.saturating_add(1);
        let position = position.map_or(Some(0), |code| Some(code.as_int()? as i64));
        self.flow.size = self
            .flow
            .size
            .saturating_add(self.count(cell) as u64 / if position.is_some() { 8 } else { 1 });
        (cell, position)
    }

    fn read(&mut self, element: Element) {
        if !covers(&self.written, element, self.count(element.0)) {
            self.flow.exposed.insert(element);
        }
    }

    fn code(&mut self, code: &Code) {
        self.flow.size = self.flow.size.saturating_add(1);
        let operands = code.operands();
        let sure =
            if matches!(code, Code::Logic { .. } | Code::Choose(..)) { 1 } else { operands.len() };
        operands[..sure].iter().for_each(|operand| crate::deep(|| self.code(operand)));
        for operand in &operands[sure..] {
            let before = self.written.clone();
            crate::deep(|| self.code(operand));
            self.written = before;
        }
        match code {
            Code::Read(cell, position) => {
                let element = self.element(*cell, position.as_deref());
                self.read(element);
                note(&mut self.flow.reads, element, (self.flow.steps, self.flow.steps));
            }
            Code::Call(routine, _) => self.call(&self.callees[*routine]),
            _ => {}
        }
    }

    fn call(&mut self, callee: &Flow) {
        callee.exposed.iter().for_each(|&element| self.read(element));
        let (now, flow) = (self.flow.steps, &mut self.flow);
        for (own, theirs) in [(&mut flow.reads, &callee.reads), (&mut flow.writes, &callee.writes)]
        {
            theirs.iter().for_each(|(&element, (first, last))| {
                note(own, element, (now.saturating_add(*first), now.saturating_add(*last)))
            });
        }
        flow.steps = now.saturating_add(callee.steps);
        flow.size = flow.size.saturating_add(callee.size);
        for (counter, count) in &callee.counts {
            let own = flow.counts.entry(*counter).or_default();
            *own = own.saturating_add(*count);
        }
        let after = |theirs: &Written| {
            Some(self.written.as_ref()?.union(theirs.as_ref()?).copied().collect())
        };
        meet(&mut flow.at_error, after(&callee.at_error));
        self.written = after(&callee.at_return);
    }

    fn block(&mut self, block: &[Stmt]) {
        block.iter().for_each(|stmt| crate::deep(|| self.statement(stmt)));
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::If(arms, otherwise) => return self.branch(arms, otherwise),
            StmtKind::While(test, max, body) => return self.repeat(test, *max, body),
            _ => stmt.codes().into_iter().for_each(|code| self.code(code)),
        }
        match &stmt.kind {
            StmtKind::Assign(cell, position, value) => {
                let is_fill = matches!(value, Code::Fill(_));
                let element =
                    if is_fill { (*cell, None) } else { self.element(*cell, position.as_ref()) };
                note(&mut self.flow.writes, element, (self.flow.steps, self.flow.steps));
                self.written.iter_mut().for_each(|set| {
                    set.extend((is_fill || element.1.is_some()).then_some(element))
                });
                if self.lowered.notes.counters.contains(cell) {
                    let count = self.flow.counts.entry(*cell).or_default();
                    *count = count.saturating_add(1);
                }
            }
            StmtKind::Scope(scope, body) => {
                self.block(body);
                meet(&mut self.written, self.exits.remove(scope).flatten());
            }
            StmtKind::Exit(scope) => {
                meet(self.exits.entry(*scope).or_default(), self.written.take())
            }
            StmtKind::Return(_) => meet(&mut self.flow.at_return, self.written.take()),
            StmtKind::Error(_) => meet(&mut self.flow.at_error, self.written.take()),
            _ if stmt.is_final() => self.written = None,
            _ => {}
        }
    }

    fn branch(&mut self, arms: &[(Code, Vec<Stmt>)], otherwise: &[Stmt]) {
        let (mut written, mut most) = (None, FxHashMap::<CellId, u64>::default());
        for (test, block) in
            arms.iter().map(|(test, block)| (Some(test), &block[..])).chain([(None, otherwise)])
        {
            test.into_iter().for_each(|test| self.code(test));
            let before = (self.written.clone(), self.flow.counts.clone());
            self.block(block);
            meet(&mut written, std::mem::replace(&mut self.written, before.0));
            for (counter, count) in std::mem::replace(&mut self.flow.counts, before.1) {
                most.entry(counter).and_modify(|own| *own = count.max(*own)).or_insert(count);
            }
        }
        (self.written, self.flow.counts) = (written, most);
    }

    fn repeat(&mut self, test: &Code, max: u64, body: &[Stmt]) {
        let (start, size, counts) = (
            self.flow.steps,
            std::mem::take(&mut self.flow.size),
            std::mem::take(&mut self.flow.counts),
        );
        self.code(test);
        let (at_test, in_test) =
            (self.written.clone().filter(|_| *test != Code::Bool(true)), self.flow.counts.clone());
        self.block(body);
        self.written = at_test;
        let flow = &mut self.flow;
        flow.size = flow.size.saturating_mul(max.max(1)).saturating_add(size);
        flow.counts.values_mut().for_each(|count| *count = count.saturating_mul(max));
        for (counter, count) in counts.into_iter().chain(in_test) {
            flow.counts
                .entry(counter)
                .and_modify(|own| *own = own.saturating_add(count))
                .or_insert(count);
        }
        // Whatever the body does, it may do after all the rest of the body.
        flow.steps = flow.steps.saturating_add(1);
        let times = flow.reads.values_mut().chain(flow.writes.values_mut());
        times.filter(|(_, last)| *last > start).for_each(|(_, last)| *last = flow.steps);
    }
}
