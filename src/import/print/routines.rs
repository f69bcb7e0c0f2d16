//! One version: its constants, variables and functions. A cell is a `let` if one routine alone uses
//! it, and otherwise a `var`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expressions::LINE_BREAK;
use super::interface::key_of;
use super::names::Names;
use super::tags::requirement_tags;
use super::text::{Text, repeated, type_name, zero};
use super::{Shared, label};
use crate::diagnostic::CODE_MARK;
use crate::import::Modelled;
use crate::import::code::{self, Block, CellId, Code, Routine, Scalar, Stmt, StmtKind};
use crate::import::jumps::without_scopes;
use crate::import::memory::{Memory, Object, Origin, Part, Start};
use crate::import::tree::Place;
use crate::import::wording::words;

/// Of a line of the source, in a comment.
const MAX_WORDS: usize = 60;

/// No function may hide these.
const TAKEN: [&str; 10] = [
    "abs",
    "floor",
    "round",
    "source",
    "uncounted",
    "start",
    "given_f32",
    "given_f64",
    "assert",
    "unknown",
];

/// Drops what only served the data flow, and replaces scopes with loops.
pub(super) fn prepare(version: &mut Modelled) {
    let Modelled { memory, lowered, .. } = version;
    loop {
        let mut read = FxHashSet::default();
        for routine in &lowered.routines {
            code::walk(&routine.body, &mut |stmt| {
                let codes =
                    stmt.codes().into_iter().filter(|_| !matches!(stmt.kind, StmtKind::Touch(_)));
                codes.for_each(|code| {
                    code.walk(&mut |part| {
                        read.extend(if let Code::Read(cell, _) = part { Some(*cell) } else { None })
                    })
                });
            });
        }
        let is_idle = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Assign(cell, position, value) => {
                let is_plain = (value.is_plain() || matches!(value, Code::Fill(_)))
                    && position.as_ref().is_none_or(Code::is_plain);
                is_plain && !read.contains(cell) && memory.object_of(*cell).start == Start::Unset
            }
            StmtKind::If(arms, otherwise) => {
                otherwise.is_empty()
                    && arms
                        .iter()
                        .all(|(test, block)| block.is_empty() && matches!(test, Code::Uncounted(_)))
            }
            kind => matches!(kind, StmtKind::Touch(_)),
        };
        if lowered
            .routines
            .iter_mut()
            .fold(0, |count, routine| count + remove(&mut routine.body, &is_idle))
            == 0
        {
            break;
        }
    }
    for routine in &mut lowered.routines {
        let key = format!("jump {}", routine.key);
        let flag = memory.get_or_add(&key, |_| {
            Memory::untyped(
                Object::new(&*key, "jump", Origin::Temporary, Start::Unset),
                Scalar::Whole,
                1,
            )
        });
        routine.body =
            without_scopes(std::mem::take(&mut routine.body), memory.cell((flag, 0), Part::Value));
    }
}

/// Gives the number of statements removed.
fn remove(block: &mut Block, is_idle: &dyn Fn(&Stmt) -> bool) -> usize {
    let inner: usize = block
        .iter_mut()
        .flat_map(Stmt::blocks_mut)
        .map(|inner| crate::deep(|| remove(inner, is_idle)))
        .sum();
    inner + block.extract_if(.., |stmt| is_idle(stmt)).count()
}

fn cells_of(stmt: &Stmt) -> Vec<CellId> {
    let mut cells = Vec::new();
    stmt.codes().iter().for_each(|code| {
        code.walk(&mut |part| {
            cells.extend(if let Code::Read(cell, _) = part { Some(*cell) } else { None })
        })
    });
    cells.extend(if let StmtKind::Assign(cell, ..) = stmt.kind { Some(cell) } else { None });
    cells
}

/// How often a block mentions each cell.
fn mentions(block: &[Stmt]) -> IndexMap<CellId, usize> {
    let mut counts = IndexMap::new();
    code::walk(block, &mut |stmt| {
        cells_of(stmt).into_iter().for_each(|cell| *counts.entry(cell).or_default() += 1)
    });
    counts
}

pub(super) struct Printer<'p> {
    pub shared: &'p Shared<'p>,
    pub version: &'p Modelled<'p>,
    /// The value that each macro or enumerator has in this version.
    pub constants: BTreeMap<Rc<str>, i128>,
    pub routines: Vec<String>,
    /// The file and the line of the source that the current line stands for.
    pub line: Cell<(u32, u32)>,
    shown: RefCell<FxHashMap<u32, ShownLines<'p>>>,
    names: FxHashMap<CellId, String>,
    /// The assignments that declare their variable, by their addresses.
    declaring: FxHashSet<*const Stmt>,
}

/// The lines of a file, and the numbers of those whose code has been shown.
type ShownLines<'p> = (Vec<&'p str>, FxHashSet<u32>);

pub(super) fn print_version(shared: &Shared, version: &Modelled, text: &mut Text) {
    let (mut constants, mut names, routines) =
        (BTreeMap::new(), Names::without(TAKEN), &version.lowered.routines);
    version.walk_code(&mut |code| {
        if let Code::Int(value, Some(name)) = code {
            constants.entry(name.clone()).or_insert(*value);
        }
    });
    let mut printer = Printer {
        shared,
        version,
        constants,
        routines: routines.iter().map(|routine| names.fresh(&routine.name)).collect(),
        line: Cell::default(),
        shown: RefCell::default(),
        names: FxHashMap::default(),
        declaring: FxHashSet::default(),
    };
    text.line(&format!("version {} {{", label(&version.memory.version.name)));
    text.depth += 1;
    for (name, value) in &printer.constants {
        let (name, usual) = &shared.constants[name];
        if value != usual {
            text.line(&format!("const {name} = {value}"));
        }
    }
    printer.variables(text);
    for (at, routine) in routines.iter().enumerate() {
        text.gap();
        printer.routine(at, routine, text);
    }
    text.depth -= 1;
    text.line("}");
    let shown = printer.shown.into_inner().into_iter().sorted_by_key(|(file, _)| *file);
    for (file, (lines, numbers)) in shown {
        let unit = version.memory.unit;
        let functions =
            unit.functions.iter().filter(|it| it.at.file == file && numbers.contains(&it.at.line));
        let functions = functions.map(|it| it.at.line..=it.end.line).collect_vec();
        for (line, ids) in requirement_tags(&lines, &numbers, &functions) {
            let tags = ids.iter().map(|id| format!("@{id}")).join(" ");
            text.line_from(&tags, &unit.locate(Place { file, line, ..Place::default() }));
        }
    }
}

impl Printer<'_> {
    /// A place for a comment, with the line's code the first time.
    pub(super) fn origin(&self, at: Place) -> String {
        let unit = self.version.memory.unit;
        if at.file == 0 {
            return String::new();
        }
        let lines = &mut self.shown.borrow_mut();
        let (lines, shown) = lines.entry(at.file).or_insert_with(|| {
            (unit.files[at.file as usize].text.lines().collect(), FxHashSet::default())
        });
        let code = lines.get(at.line.saturating_sub(1) as usize).filter(|_| shown.insert(at.line));
        let code =
            Vec::from_iter(code.into_iter().flat_map(|line| words(line)).take(MAX_WORDS)).join(" ");
        if code.is_empty() {
            unit.locate(at)
        } else {
            format!("{}{CODE_MARK}{code}", unit.locate(at))
        }
    }

    /// The name, the type and the length of the variable that holds an element.
    pub(super) fn storage(&self, cell: CellId, position: Option<i64>) -> (String, Scalar, i64) {
        match self.names.get(&cell) {
            Some(name) => {
                (name.clone(), self.version.memory.scalar(cell), self.version.count(cell))
            }
            None => match self.shared.interface.find(&key_of(self.version, cell), position) {
                Some(slot) => (slot.storage.clone(), slot.scalar, slot.length),
                None => (String::new(), Scalar::Bool, 1),
            },
        }
    }

    fn wanted_name(&self, cell: CellId) -> String {
        let (memory, (column, part)) =
            (&self.version.memory, self.version.memory.facts.cells[cell]);
        let role = match part {
            Part::Value => "",
            Part::Offset => "_offset",
            Part::IsSet => "_is_set",
        };
        format!("{}{}{role}", memory.object(column.0).name, memory.column(column).suffix())
    }

    fn ty(&self, cell: CellId) -> String {
        repeated(type_name(self.version.memory.scalar(cell)), self.version.count(cell))
    }

    fn is_shared(&self, cell: CellId) -> bool {
        let (key, object) = (key_of(self.version, cell), self.version.memory.object_of(cell));
        let mut slots = self.shared.interface.slots.iter().filter(|(own, _)| own.0 == key);
        object.is_external()
            && slots.any(|(_, slot)| object.start != Start::Initialiser || slot.output.is_some())
    }

    /// Declares the cells that are neither shared nor local to one routine.
    fn variables(&mut self, text: &mut Text) {
        let (memory, mut users) = (&self.version.memory, IndexMap::<CellId, Vec<&Routine>>::new());
        for routine in &self.version.lowered.routines {
            let cells: IndexSet<CellId> = routine
                .parameters
                .iter()
                .copied()
                .chain(mentions(&routine.body).into_keys())
                .collect();
            cells.into_iter().for_each(|cell| users.entry(cell).or_default().push(routine));
        }
        let (mut names, mut cells) = (self.shared.interface.names.clone(), Vec::new());
        for (&cell, users) in &users {
            let object = memory.object_of(cell);
            let is_local = matches!(users[..], [only] if object.origin == Origin::Temporary || object.owner.as_ref() == Some(&only.key));
            if !is_local && !self.is_shared(cell) {
                let owner = object
                    .owner
                    .as_ref()
                    .and_then(|key| key.strip_prefix("function "))
                    .filter(|_| object.origin != Origin::Hidden);
                let prefix = owner.map_or(String::new(), |name| format!("{name}_"));
                self.names.insert(cell, names.fresh(&(prefix + &self.wanted_name(cell))));
                cells.push(cell);
            }
        }
        for cell in cells {
            let (object, name) = (memory.object_of(cell), &self.names[&cell]);
            let value =
                memory.facts.initial.get(&cell).map_or(String::new(), |values| match &values[..] {
                    [only] => format!(" = {}", self.expr(only)),
                    [first, ..] if values.iter().all(|value| value == first) => {
                        format!(" = {}", repeated(self.expr(first), values.len() as i64))
                    }
                    _ => format!(
                        " = [{}]",
                        values.iter().map(|value| self.expr(value)).collect::<Vec<_>>().join(", ")
                    ),
                });
            let word = if object.is_fixed && !value.is_empty() { "const" } else { "var" };
            text.line_from(
                &format!("{word} {name}: {}{value}", self.ty(cell)),
                &self.origin(object.at),
            );
        }
    }

    /// Gives the outputs that start from an initialiser their values.
    fn initialise(&self, text: &mut Text) {
        let initial: BTreeMap<_, _> = self
            .version
            .memory
            .facts
            .initial
            .iter()
            .filter(|(cell, _)| self.is_shared(**cell))
            .collect();
        for (&cell, values) in initial {
            for (at, value) in (0..).zip(values).filter(|(at, _)| {
                self.shared.interface.find(&key_of(self.version, cell), Some(*at)).is_some()
            }) {
                let (place, stored) = self.place(cell, Some(&Code::int(at)));
                text.line(&format!(
                    "{place} = {}",
                    self.converted(value, self.version.memory.scalar(cell), stored)
                ));
            }
        }
    }

    fn routine(&mut self, at: usize, routine: &Routine, text: &mut Text) {
        let counts = mentions(&routine.body);
        let cells: IndexSet<CellId> =
            routine.parameters.iter().chain(counts.keys()).copied().collect();
        let (locals, others): (Vec<CellId>, Vec<CellId>) = cells
            .into_iter()
            .partition(|&cell| !self.names.contains_key(&cell) && !self.is_shared(cell));
        // A local may hide a name that this routine has no use for.
        let slots = self.shared.interface.slots.iter().filter(|((key, _), _)| {
            routine.key.is_empty() || others.iter().any(|&cell| key_of(self.version, cell) == *key)
        });
        let globals = others
            .iter()
            .filter_map(|cell| self.names.get(cell))
            .chain(slots.map(|(_, slot)| &slot.storage));
        let mut names =
            Names::without(globals.chain(self.shared.constants.values().map(|it| &it.0)).cloned());
        let (mut parameters, mut copies) = (Vec::new(), Vec::new());
        for &cell in &routine.parameters {
            let name = names.fresh(&self.wanted_name(cell));
            parameters.push(format!("{name}: {}", self.ty(cell)));
            match self.names.get(&cell) {
                Some(variable) => copies.push(format!("{variable} = {name}")),
                None => _ = self.names.insert(cell, name),
            }
        }
        let mut undeclared: IndexSet<CellId> =
            locals.iter().copied().filter(|cell| !routine.parameters.contains(cell)).collect();
        for &cell in &undeclared {
            self.names.insert(cell, names.fresh(&self.wanted_name(cell)));
        }
        self.find_declaring(&routine.body, &counts, &mut undeclared);
        if routine.key.is_empty() {
            self.shared.has_start.then(|| text.line("start()"));
            self.initialise(text);
        } else {
            let returns = routine
                .returns
                .map_or(String::new(), |scalar| format!(" -> {}", type_name(scalar)));
            text.line_from(
                &format!("fn {}({}){returns} {{", self.routines[at], parameters.join(", ")),
                &self.origin(routine.at),
            );
            text.depth += 1;
        }
        copies.iter().for_each(|copy| text.line(copy));
        for cell in undeclared {
            let value = repeated(zero(self.version.memory.scalar(cell)), self.version.count(cell));
            text.line(&format!(
                "let {}: {} = uncounted({value})",
                self.names[&cell],
                self.ty(cell)
            ));
        }
        self.block(&routine.body, text);
        if !routine.key.is_empty() {
            // The checker cannot tell that the flags of jumps never lead here.
            if let Some(scalar) =
                routine.returns.filter(|_| !routine.body.last().is_some_and(Stmt::is_final))
            {
                text.line(&format!("return uncounted({})", zero(scalar)));
            }
            text.depth -= 1;
            text.line("}");
        }
        locals.iter().for_each(|cell| _ = self.names.remove(cell));
    }

    /// A variable is declared where it is first assigned, if all its uses follow in that block.
    fn find_declaring(
        &mut self,
        block: &[Stmt],
        counts: &IndexMap<CellId, usize>,
        undeclared: &mut IndexSet<CellId>,
    ) {
        let (own, mut seen) = (mentions(block), FxHashSet::<CellId>::default());
        for stmt in block {
            if let StmtKind::Assign(cell, None, _) = stmt.kind
                && own.get(&cell) == counts.get(&cell)
                && !seen.contains(&cell)
                && cells_of(stmt).iter().filter(|&&it| it == cell).count() == 1
                && self.version.memory.object_of(cell).name != "jump"
                && undeclared.shift_remove(&cell)
            {
                self.declaring.insert(stmt);
            }
            seen.extend(mentions(std::slice::from_ref(stmt)).keys());
            stmt.blocks()
                .into_iter()
                .for_each(|inner| crate::deep(|| self.find_declaring(inner, counts, undeclared)));
        }
    }

    fn block(&self, block: &[Stmt], text: &mut Text) {
        block.iter().for_each(|stmt| crate::deep(|| self.statement(stmt, text)));
    }

    fn nested(&self, block: &[Stmt], text: &mut Text) {
        text.depth += 1;
        self.block(block, text);
        text.depth -= 1;
    }

    /// Writes the line that `code` makes, or several if its conditions are on several.
    fn write(&self, at: Place, text: &mut Text, code: impl FnOnce() -> String) {
        self.line.set((at.file, at.line));
        let (origin, code) = (self.origin(at), code());
        let mut parts = code.split(LINE_BREAK);
        text.line_from(parts.next().unwrap_or_default().trim_end(), &origin);
        while let Some((origin, rest)) = parts.next().zip(parts.next()) {
            text.line_from(&format!("    {}", rest.trim_end()), origin);
        }
    }

    fn statement(&self, stmt: &Stmt, text: &mut Text) {
        match &stmt.kind {
            StmtKind::If(arms, otherwise) => {
                for (at, (test, block)) in arms.iter().enumerate() {
                    let lead = if at == 0 { "if" } else { "} else if" };
                    self.write(start_of(test).unwrap_or(stmt.at), text, || {
                        format!("{lead} {} {{", self.test(test))
                    });
                    self.nested(block, text);
                }
                if !otherwise.is_empty() {
                    text.line("} else {");
                    self.nested(otherwise, text);
                }
                text.line("}");
            }
            StmtKind::While(test, max, body) => {
                self.write(start_of(test).unwrap_or(stmt.at), text, || {
                    format!("while {} max {max} {{", self.test(test))
                });
                self.nested(body, text);
                text.line("}");
            }
            _ => self.write(stmt.at, text, || self.simple(stmt)),
        }
    }

    fn test(&self, test: &Code) -> String {
        if test.is_constant() { format!("uncounted({})", self.expr(test)) } else { self.expr(test) }
    }

    /// Whether an assignment is the import's own and not the program's, so that it gets no mutants.
    fn is_bookkeeping(&self, cell: CellId, value: &Code) -> bool {
        let memory = &self.version.memory;
        let (object, part) = (memory.object_of(cell), memory.facts.cells[cell].1);
        // The records of stubs have this rank. A constant argument is still the program's.
        let is_record = |cell| matches!(memory.object_of(cell).rank[..], [3, _]);
        part == Part::IsSet
            || object.origin == Origin::Temporary && ["case", "jump"].contains(&&*object.name)
            || is_record(cell) && !matches!(value, Code::Int(..) | Code::Float(..))
            || matches!(value, Code::Read(from, _) if is_record(*from))
    }

    fn simple(&self, stmt: &Stmt) -> String {
        match &stmt.kind {
            StmtKind::Assign(cell, position, value) => {
                let (place, stored) = self.place(*cell, position.as_ref());
                let is_bookkeeping = self.is_bookkeeping(*cell, value);
                let (place, value) = match value {
                    Code::Fill(_) => (
                        self.names[cell].clone(),
                        repeated(self.expr(value), self.version.count(*cell)),
                    ),
                    _ => (place, self.converted(value, self.version.memory.scalar(*cell), stored)),
                };
                let value = if is_bookkeeping { format!("uncounted({value})") } else { value };
                match self.declaring.contains(&std::ptr::from_ref(stmt)) {
                    true => format!("let {place}: {} = {value}", self.ty(*cell)),
                    false => format!("{place} = {value}"),
                }
            }
            StmtKind::Run(call) => self.expr(call),
            StmtKind::Return(Some(value)) => format!("return {}", self.expr(value)),
            StmtKind::Return(None) => "return;".into(),
            StmtKind::Error(message) => format!("error {message:?}"),
            StmtKind::Assert(test, message) => format!("assert {}, {message:?}", self.expr(test)),
            StmtKind::Unknown(why) => format!("unknown {why:?}"),
            _ => "break".into(),
        }
    }
}

/// The place of a decision's first condition.
fn start_of(test: &Code) -> Option<Place> {
    match test {
        Code::Source(_, at, _) => Some(*at),
        Code::Not(inner) => start_of(inner),
        Code::Logic { operands, .. } => start_of(&operands[0]),
        _ => None,
    }
}
