//! From code to the text of a spec.
//!
//! ```text
//! c ─▶ tree ─ lower ─▶ code ─ print ─▶ .pdt
//!               ▲        │
//!            memory ◀─ flow, learn
//! ```
//!
//! The spec has the code's decisions and conditions one for one, and no others. It computes what gcc
//! and clang compute, and faults where C's behaviour is undefined. A run that leaves the model is
//! `unknown`, and what the model takes for granted is a `presume`.

pub(crate) mod c;
mod code;
pub(crate) mod fingerprint;
mod flow;
mod jumps;
mod learn;
mod lower;
mod memory;
pub(crate) mod models;
mod presumptions;
mod print;
mod process;
pub(crate) mod project;
mod source;
mod structure;
pub(crate) mod tree;
mod wording;

use indexmap::IndexSet;

use crate::diagnostic::{Diagnostic, Error, Result};
use code::CellId;
use flow::Flow;
use lower::{Lowered, Refusal};
use memory::shapes::Shapes;
use memory::{Memory, Origin};
pub(crate) use print::BANNER;
use print::Names;
pub(crate) use source::Source;
use tree::FunctionId;
pub(crate) use wording::same_text;

/// How far the model goes where the code and the user do not say.
#[derive(Clone, Copy)]
struct Bounds {
    /// Of a loop that does not count between constants, and the most of one that does.
    rounds: u64,
    counted_rounds: u64,
    /// The length of an array behind a pointer: of bytes, of other numbers, and of anything else.
    bytes: i64,
    elements: i64,
    records: i64,
    /// How many objects lie behind pointers other than parameters, and how many pointers deep.
    objects: usize,
    depth: usize,
    /// Of each stub.
    calls: i64,
    /// How many calls deep the code is followed.
    call_depth: usize,
}

const FULL: Bounds = Bounds {
    rounds: 8,
    counted_rounds: 4096,
    bytes: 32,
    elements: 8,
    records: 4,
    objects: 24,
    depth: 4,
    calls: 8,
    call_depth: usize::MAX,
};
const HALF: Bounds = Bounds {
    rounds: 4,
    bytes: 16,
    elements: 4,
    records: 3,
    objects: 16,
    depth: 3,
    calls: 4,
    ..FULL
};
const QUARTER: Bounds = Bounds { rounds: 2, bytes: 8, records: 2, objects: 12, ..HALF };
const LEAST: Bounds = Bounds { rounds: 1, elements: 2, objects: 8, depth: 2, calls: 2, ..QUARTER };

/// In nodes, with calls inlined and loops unrolled.
const MAX_SIZE: u64 = 30_000;
const MAX_DEEP_SIZE: u64 = 100_000;
const MAX_COUNTED_SIZE: u64 = 400_000;
const MAX_CUT_DEPTH: usize = 6;
const MAX_PASSES: usize = 2_000;

#[derive(Default)]
pub(crate) struct Request {
    pub function: String,
    pub assumptions: Vec<String>,
    pub unroll: Option<u64>,
    /// Each with the number of its calls, if that is stated.
    pub stubs: Vec<(String, Option<i64>)>,
    /// Globals that start from their initialisers.
    pub constants: Vec<String>,
    /// The number of elements behind each pointer.
    pub lengths: Vec<(String, usize)>,
    /// Those of the last version, by which all versions' parameters are called.
    pub parameter_names: Vec<String>,
    pub version_count: usize,
}

pub(crate) struct Version<'u> {
    pub name: String,
    pub source: &'u Source,
    pub entry: FunctionId,
    pub set_up: Option<FunctionId>,
    /// The harness's entries for the file and its flags.
    pub building: Vec<(&'static str, String)>,
}

/// One version, once nothing more is to be learnt of it.
struct Modelled<'u> {
    memory: Memory<'u>,
    lowered: Lowered,
    /// One for each routine.
    flows: Vec<Flow>,
}

pub(crate) struct Imported {
    pub text: String,
    /// The names of the objects behind pointers.
    pub pointees: Vec<String>,
}

impl Modelled<'_> {
    /// That of the whole run.
    fn flow(&self) -> &Flow {
        &self.flows[self.flows.len() - 1]
    }

    fn count(&self, cell: CellId) -> i64 {
        self.memory.column(self.memory.facts.cells[cell].0).count()
    }

    fn positions(&self, cell: CellId) -> impl Iterator<Item = Option<i64>> {
        self.flow()
            .reads
            .keys()
            .chain(self.flow().writes.keys())
            .filter(move |it| it.0 == cell)
            .map(|it| it.1)
    }

    /// Whether the function, as against its set-up, may write an element, or with `None` any.
    fn writes(&self, cell: CellId, position: Option<i64>) -> bool {
        let is_it = |it: &flow::Element| it.0 == cell && (position.is_none() || it.1 == position);
        let set_up_end = self.lowered.set_up.map_or(0, |set_up| self.flows[set_up].steps);
        self.flow().writes.iter().any(|(element, (_, last))| is_it(element) && *last > set_up_end)
    }
}

/// Writes the spec of one function. The versions are oldest first.
pub(crate) fn import(versions: &[Version], request: &Request) -> Result<Imported> {
    let (mut modelled, shapes) = model_within_size(versions, request)?;
    for version in &mut modelled {
        version.memory.shapes = shapes.clone();
    }
    let presumptions = presumptions::presumptions(&modelled);
    let text = print::print(&mut modelled, &shapes, request, &presumptions)?;
    let objects = modelled.iter().flat_map(|version| version.memory.facts.objects.values());
    let is_open = |id| {
        versions.iter().any(|it| {
            let own: Option<&tree::Variable> = it.source.unit.variables.get(id);
            own.is_some_and(|own| !own.is_defined && own.storage == tree::Storage::External)
        })
    };
    let sized = objects.filter(|it| match it.origin {
        Origin::Variable(id) => is_open(id),
        _ => matches!(it.origin, Origin::Pointee(_) | Origin::Fixed(_)),
    });
    Ok(Imported {
        text,
        pointees: Vec::from_iter(sized.map(|it| it.name.clone()).collect::<IndexSet<_>>()),
    })
}

/// Lowers the bounds step by step, until each version is small enough to analyse.
fn model_within_size<'u>(
    versions: &'u [Version],
    request: &'u Request,
) -> Result<(Vec<Modelled<'u>>, Shapes)> {
    let is_final = |attempt: &Result<(Vec<Modelled>, Shapes)>, most: u64| match attempt {
        Ok((modelled, _)) => modelled.iter().all(|it| it.flow().size <= most),
        Err(error) => !error.to_string().contains("different places"),
    };
    let mut attempt = model(versions, request, FULL);
    for bounds in [HALF, QUARTER, LEAST] {
        if !is_final(&attempt, MAX_SIZE) {
            attempt = model(versions, request, bounds);
        }
    }
    if !is_final(&attempt, MAX_DEEP_SIZE) {
        // The size grows with the depth, so the search goes upward and stops at the first too large.
        let deeper = (1..=MAX_CUT_DEPTH).map(|call_depth| Bounds { call_depth, ..LEAST });
        let attempts = deeper.map(|bounds| model(versions, request, bounds));
        let fitting = attempts.take_while(|it| it.is_ok() && is_final(it, MAX_DEEP_SIZE));
        attempt = fitting.last().unwrap_or(attempt);
    }
    // A run cannot end if a loop that counts is cut short, so that is the last thing to be tried.
    for counted_rounds in [256, 32, 8] {
        if !is_final(&attempt, MAX_COUNTED_SIZE) {
            attempt = model(versions, request, Bounds { counted_rounds, ..LEAST });
        }
    }
    attempt
}

/// Lowers the versions in turn until a whole round learns nothing.
fn model<'u>(
    versions: &'u [Version],
    request: &'u Request,
    bounds: Bounds,
) -> Result<(Vec<Modelled<'u>>, Shapes)> {
    let mut memories: Vec<Memory> =
        versions.iter().map(|version| Memory::new(version, request, bounds)).collect();
    let mut shapes = Shapes::default();
    for _ in 0..MAX_PASSES {
        shapes.has_changed = false;
        let passes: Vec<_> =
            memories.iter_mut().rev().map(|memory| pass(memory, &mut shapes)).collect();
        if shapes.has_changed {
            continue;
        }
        if std::mem::take(&mut shapes.is_stale) {
            memories.iter_mut().for_each(Memory::restart);
            continue;
        }
        let modelled = memories.into_iter().zip(passes.into_iter().rev()).map(|(memory, pass)| {
            let (lowered, flows) = pass.map_err(|refusal| refused(&memory, refusal))?;
            Ok(Modelled { memory, lowered, flows })
        });
        return Ok((modelled.collect::<Result<_>>()?, shapes));
    }
    Err(Diagnostic::error("the pointers of this function are too tangled to follow")
        .help("import the functions that it calls")
        .into())
}

fn pass(memory: &mut Memory, shapes: &mut Shapes) -> Result<(Lowered, Vec<Flow>), Refusal> {
    let has_changed = std::mem::take(&mut shapes.has_changed);
    std::mem::swap(&mut memory.shapes, shapes);
    let result = lower::lower(memory).map(|lowered| {
        // The flow of code that is about to change would teach things that are not so.
        if memory.shapes.has_changed {
            return (lowered, Vec::new());
        }
        let flows = Flow::of_all(&lowered, memory);
        learn::learn(memory, &lowered, &flows);
        (lowered, flows)
    });
    std::mem::swap(&mut memory.shapes, shapes);
    shapes.has_changed |= has_changed;
    result
}

fn refused(memory: &Memory, Refusal { what, at }: Refusal) -> Error {
    Diagnostic::error(format!("{}: cannot import {what}", memory.unit.locate(at)))
        .help("rewrite it, or move it into a function in another file, which is then stubbed")
        .into()
}
