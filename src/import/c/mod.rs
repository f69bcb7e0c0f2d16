//! The front end for C: from a file and its compiler to the typed tree, through libclang.

mod compiler;
mod cursor;
mod declarations;
mod expressions;
mod initialisers;
mod statements;
mod types;

use std::collections::VecDeque;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::tree::{self, FunctionId, Place, RecordId, TypeId, Unit, VariableId};
use crate::diagnostic::{Diagnostic, Result};
pub(crate) use compiler::Compiler;
use cursor::{Cursor, File, TranslationUnit};

/// Holds a variable for each macro whose value is wanted.
const PROBES: &str = "pdt-probes.c";
const PROBE: &str = "pdt_probe_";
const PRELUDE: &str = "/pdt-prelude.h";
const MOST_ERRORS: usize = 8;
/// Clang's parser recurses, and has no limit on the depth of statements.
const STACK_BYTES: usize = 256 << 20;

/// Reads a file. `macros` are names whose values are wanted, if they are macros. `display` gives the
/// name by which to call each file.
pub(crate) fn read(
    path: &Path,
    compiler: &Compiler,
    macros: &[String],
    display: &dyn Fn(&str) -> String,
) -> Result<Unit> {
    let target = compiler.target(path)?;
    let probe =
        |name| format!("#ifdef {name}\nstatic const long long {PROBE}{name} = {name};\n#endif\n");
    let probes: String = macros.iter().map(probe).collect();
    let mut arguments = target.arguments;
    for file in [PRELUDE.to_owned(), path.display().to_string()] {
        arguments.extend(["-include".to_owned(), file]);
    }
    stacker::grow(STACK_BYTES, || {
        let parsed =
            TranslationUnit::parse(&arguments, &[(PROBES, &probes), (PRELUDE, &target.prelude)])?;
        refuse_errors(&parsed, path, display)?;
        let mut reader = Reader::new(&parsed, target.machine, target.has_exact_floats, display);
        reader.declarations(parsed.cursor());
        Ok(reader.unit)
    })
}

fn refuse_errors(
    parsed: &TranslationUnit,
    path: &Path,
    display: &dyn Fn(&str) -> String,
) -> Result<()> {
    let mut errors = parsed.errors();
    // An unclosed construct is only noticed among the probes, at the end.
    errors.retain(|error| error.file != PROBES || error.message.starts_with("expected '}'"));
    if errors.is_empty() {
        return Ok(());
    }
    let note = |error: &cursor::Complaint| match error.file.as_str() {
        "" | PROBES | PRELUDE => error.message.clone(),
        file => format!("{}:{}: {}", display(file), error.line, error.message),
    };
    let error =
        Diagnostic::error(format!("cannot read {} as C", display(&path.display().to_string())));
    let error = errors.iter().take(MOST_ERRORS).map(note).fold(error, Diagnostic::note);
    Err(error.help("mend the code, or give the -I, -D and --cc that it is built with").into())
}

/// Builds the unit, and knows which of clang's nodes it has already met.
struct Reader<'u> {
    unit: Unit,
    has_exact_floats: bool,
    files: FxHashMap<File<'u>, u32>,
    types: FxHashMap<usize, TypeId>,
    records: FxHashMap<usize, RecordId>,
    fields: FxHashMap<usize, (RecordId, usize)>,
    variables: FxHashMap<usize, VariableId>,
    functions: FxHashMap<usize, FunctionId>,
    /// The function whose body is being read.
    function: Option<Body<'u>>,
    /// The source text of the expression around the one being read.
    enclosing: (u32, u32),
    depth: usize,
}

struct Body<'u> {
    id: FunctionId,
    cursor: Cursor<'u>,
    /// For each `for` that is still to come, which of its three parts are there.
    for_parts: Option<VecDeque<[bool; 3]>>,
}

impl<'u> Reader<'u> {
    fn new(
        parsed: &'u TranslationUnit,
        machine: tree::Machine,
        has_exact_floats: bool,
        display: &dyn Fn(&str) -> String,
    ) -> Self {
        let built_in =
            tree::File { name: "the compiler".into(), text: String::new(), is_system: true };
        let (mut files, mut numbers) = (vec![built_in], FxHashMap::default());
        for file in parsed.files() {
            numbers.entry(file).or_insert_with(|| {
                let name = file.name();
                let text = parsed.text(file).filter(|_| name != PROBES && name != PRELUDE);
                let is_system = text.is_none();
                files.push(tree::File {
                    name: display(&name),
                    text: text.unwrap_or_default(),
                    is_system,
                });
                files.len() as u32 - 1
            });
        }
        let unit = Unit {
            types: vec![types::byte()],
            records: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            files,
            constants: Default::default(),
            machine,
        };
        Self {
            unit,
            has_exact_floats,
            files: numbers,
            types: FxHashMap::default(),
            records: FxHashMap::default(),
            fields: FxHashMap::default(),
            variables: FxHashMap::default(),
            functions: FxHashMap::default(),
            function: None,
            enclosing: (0, 0),
            depth: 0,
        }
    }

    fn place(&self, at: cursor::Location<'u>) -> Place {
        Place { file: self.files.get(&at.file).copied().unwrap_or(0), line: at.line, text: (0, 0) }
    }

    /// Reads a level of nested code, or gives `None` past the depth that later passes can take.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        const MAX_DEPTH: usize = 1_000;
        self.depth += 1;
        let result = (self.depth <= MAX_DEPTH).then(|| read(self));
        self.depth -= 1;
        result
    }
}

const TOO_DEEP: &str = "code that is nested over 1,000 deep";
