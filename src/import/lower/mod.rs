//! From the typed tree to structured code.
//!
//! One pass lowers the imported function and all that it calls, with what is known so far of where
//! pointers point, and adds to that knowledge. The caller repeats it until nothing is learnt.

mod access;
mod aggregates;
mod arithmetic;
mod bytes;
mod calls;
mod conditions;
mod expressions;
mod initialisers;
mod library;
mod loops;
mod merge;
mod order;
mod pointers;
mod statements;
mod strings;
mod stubs;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::code::{Block, CellId, Code, Routine, RoutineId, Scalar, ScopeId, Stmt, StmtKind};
use super::memory::shapes::Key;
use super::memory::targets::Target;
use super::memory::{Memory, Object, ObjectId, Origin, Part, Start};
use super::tree::{FunctionId, Place, TypeId, Unit, VariableId};
use pointers::Pointer;
pub(super) use stubs::{CALL_ORDER, part_key};

/// Code that cannot be imported.
pub(super) struct Refusal {
    pub what: String,
    pub at: Place,
}

type Result<T> = std::result::Result<T, Refusal>;

/// One version as structured code.
pub(super) struct Lowered {
    /// Callees come before their callers, and the last is the version's own body.
    pub routines: Vec<Routine>,
    pub set_up: Option<RoutineId>,
    pub notes: Notes,
}

/// What lowering saw that the later steps need.
#[derive(Default)]
pub(super) struct Notes {
    /// What the code was taken to do, where C leaves that open.
    pub presumptions: BTreeSet<String>,
    /// For each volatile object: whether it is read, and how often it may be accessed.
    pub volatile: IndexMap<ObjectId, (bool, usize)>,
    /// Each stub that is called, with the cell that counts its calls.
    pub stubs: IndexMap<ObjectId, CellId>,
    /// The cells that count calls or events.
    pub counters: IndexSet<CellId>,
    pub pointer_arguments: Vec<PointerArgument>,
    /// Objects whose addresses the code compares.
    pub compared: IndexSet<(ObjectId, ObjectId)>,
}

pub(super) struct PointerArgument {
    pub stub: ObjectId,
    pub position: usize,
    pub targets: Vec<Target>,
    /// What the stub's parameter points to, if it has a prototype.
    pub pointee: Option<TypeId>,
}

#[derive(Clone)]
enum Value {
    /// A comparison gives `Bool`, though its type in C is `int`.
    Number(Code, Scalar),
    Pointer(Pointer),
    /// A struct or a union, by its address.
    Record(Pointer),
    Void,
}

/// What a run does where a check fails.
#[derive(Clone)]
enum Failure {
    Fault(String),
    Unknown(String),
}

/// What `break`, `continue` and `goto` can lead to.
#[derive(PartialEq)]
enum Jump {
    Break,
    Continue,
    Label(String),
}

/// The state of the function being lowered.
#[derive(Default)]
struct Frame {
    key: Key,
    name: String,
    function: Option<FunctionId>,
    block: Block,
    at: Place,
    jumps: Vec<(Jump, ScopeId)>,
    /// How many scopes, temporaries and helper routines it has so far.
    counts: [usize; 3],
    loop_depth: usize,
    /// Local pointers that have been checked against null on the way here.
    non_null: Vec<CellId>,
    /// The constant last assigned to each local, from which a loop's bound is guessed.
    last_constants: FxHashMap<VariableId, i128>,
}

struct Lowering<'m, 'u> {
    unit: &'u Unit,
    memory: &'m mut Memory<'u>,
    routines: Vec<Routine>,
    effects: Vec<order::Effects>,
    lowered: FxHashMap<FunctionId, RoutineId>,
    frame: Frame,
    /// The keys of the functions that are being lowered, outermost first.
    callers: Vec<Key>,
    /// How many stores and calls have been lowered.
    side_effects: usize,
    notes: Notes,
}

pub(super) fn lower(memory: &mut Memory) -> Result<Lowered> {
    let mut lowering = Lowering {
        unit: memory.unit,
        memory,
        routines: Vec::new(),
        effects: Vec::new(),
        lowered: FxHashMap::default(),
        frame: Frame::default(),
        callers: Vec::new(),
        side_effects: 0,
        notes: Notes::default(),
    };
    let set_up = lowering.entry()?;
    Ok(Lowered { routines: lowering.routines, set_up, notes: lowering.notes })
}

impl Lowering<'_, '_> {
    fn refuse<T>(&self, what: impl Into<String>) -> Result<T> {
        Err(Refusal { what: what.into(), at: self.frame.at })
    }

    fn emit(&mut self, kind: StmtKind) {
        self.frame.block.push(Stmt { kind, at: self.frame.at });
    }

    /// Runs `lower` with a block of its own, and gives the statements that it made.
    fn block<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        let (outer, at) = (std::mem::take(&mut self.frame.block), self.frame.at);
        let checked = self.frame.non_null.clone();
        let result = crate::deep(|| lower(self))?;
        self.frame.non_null.retain(|cell| checked.contains(cell));
        self.frame.at = at;
        Ok((std::mem::replace(&mut self.frame.block, outer), result))
    }

    /// Emits an `if` that is no decision of the source.
    fn when(&mut self, test: Code, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match test {
            Code::Bool(false) => {}
            Code::Bool(true) => lower(self)?,
            test => {
                let (block, ()) = self.block(lower)?;
                if !block.is_empty() {
                    self.emit(StmtKind::If(vec![(test.uncounted(), block)], Vec::new()));
                }
            }
        }
        Ok(())
    }

    fn require(&mut self, test: Code, failure: Failure) {
        let unknown = |why| Stmt { kind: StmtKind::Unknown(why), at: self.frame.at };
        let kind = match (test, failure) {
            (Code::Bool(true), _) => return,
            (test, Failure::Fault(what)) => StmtKind::Assert(test, what),
            (Code::Bool(false), Failure::Unknown(why)) => StmtKind::Unknown(why),
            (test, Failure::Unknown(why)) => {
                StmtKind::If(vec![(test.not().uncounted(), vec![unknown(why)])], Vec::new())
            }
        };
        self.emit(kind);
    }

    fn fail(&mut self, failure: Failure) {
        self.require(Code::Bool(false), failure);
    }

    fn temporary(&mut self, name: &str, scalar: Scalar) -> CellId {
        self.frame.counts[1] += 1;
        let key =
            format!("temporary {} {} {name} {scalar:?}", self.frame.key, self.frame.counts[1]);
        let object = self.memory.get_or_add(&key, |_| {
            Memory::untyped(Object::new(&*key, name, Origin::Temporary, Start::Unset), scalar, 1)
        });
        self.memory.cell((object, 0), Part::Value)
    }

    /// Evaluates `code` here and once, and gives code that has that value from now on.
    fn spill(&mut self, code: Code, scalar: Scalar) -> Code {
        let is_temporary = matches!(code, Code::Read(cell, None) if self.memory.object_of(cell).origin == Origin::Temporary);
        if code.is_constant() || is_temporary {
            return code;
        }
        let cell = self.temporary("value", scalar);
        self.emit(StmtKind::Assign(cell, None, code));
        Code::Read(cell, None)
    }

    /// As [`Self::spill`], where nothing is stored before the last use.
    fn repeatable(&mut self, code: Code, scalar: Scalar) -> Code {
        if code.is_plain() { code } else { self.spill(code, scalar) }
    }

    fn spill_value(&mut self, value: Value) -> Value {
        match value {
            Value::Number(code, scalar) => Value::Number(self.spill(code, scalar), scalar),
            Value::Pointer(pointer) => Value::Pointer(self.spill_pointer(pointer)),
            Value::Record(address) => Value::Record(self.spill_pointer(address)),
            Value::Void => Value::Void,
        }
    }
}
