//! Preprocessed C to the text of a spec.
//!
//! The spec has the C code's decisions and conditions one for one, and no others. It computes what
//! gcc and clang compute, and faults wherever C's behaviour is undefined. Whatever it could only
//! approximate is refused. Code that the imported function does not reach is never interpreted.

mod access;
mod arithmetic;
mod call;
mod declarator;
mod effect;
mod entry;
mod expression;
mod flow;
mod function;
mod index;
mod initialiser;
mod interface;
mod lines;
mod literal;
mod loops;
mod lowering;
mod names;
mod object;
mod place;
mod pointer;
mod prepare;
mod statement;
mod stub;
mod switch;
mod tokens;
mod types;
mod unit;
mod value;
mod writing;

use crate::diagnostic::{Diagnostic, Error, Result};
use index::Index;
use lowering::{Facts, Lowering};
pub(crate) use stub::Stub;
use tokens::Preprocessed;
use types::Machine;
use unit::{Reader, Unit};

const MOVE_AND_STUB: &str = "move it into a function in another file, and name that with --stub";

/// A chain of pointers passed from function to function takes a pass for each link.
const MAX_PASSES: usize = 64;

pub(crate) struct File {
    /// As the user named it.
    pub name: String,
    /// The way to it from the spec's folder.
    pub from_spec: String,
    pub version: String,
    /// What `cc -E -dD` made of it.
    pub preprocessed: String,
}

pub(crate) struct Request {
    pub files: Vec<File>,
    pub function: String,
    pub setup: Option<String>,
    pub assumptions: Vec<String>,
    pub unroll: Option<u32>,
    pub stubs: Vec<Stub>,
    /// Globals that keep their initialisers' values.
    pub constants: Vec<String>,
    /// The number of elements behind each pointer parameter.
    pub lengths: Vec<(String, usize)>,
    /// Each `-D`, and each `-I` as seen from the spec's folder.
    pub defines: Vec<String>,
    pub include_folders: Vec<String>,
    pub has_short_enums: bool,
}

pub(crate) struct Imported {
    pub text: String,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) fn import(request: &Request, read: Reader) -> Result<Imported> {
    let stubs = stub_code(request, read)?;
    let parsed = request.files.iter().zip(&stubs).map(|(file, stubs)| parse(file, stubs, read));
    let units: Vec<Unit> = parsed.collect::<Result<_>>()?;
    let indexes: Vec<Index> = units.iter().map(Index::of).collect();
    check_names(request, &indexes)?;
    let mut facts = Facts::default();
    for _ in 0..MAX_PASSES {
        let known = facts.size();
        let (mut versions, mut warnings) = (Vec::new(), Vec::new());
        for (version, file) in request.files.iter().enumerate() {
            let mut lowering =
                begin(request, version, &units[version], &indexes[version], &mut facts)?;
            let mut translation = lowering.translation(&file.name)?;
            let calling = &mut translation.calling;
            calling.source = Some(file.from_spec.clone());
            calling.defines = request.defines.clone();
            calling.include_folders = request.include_folders.clone();
            calling.code = stubs[version].clone();
            warnings.append(&mut lowering.warnings);
            versions.push(translation);
        }
        if facts.size() == known {
            return Ok(Imported { text: writing::spec(request, &versions)?, warnings });
        }
    }
    let error = Diagnostic::error("pointers are passed on through too many functions");
    Err(error.help("import one of the inner functions").into())
}

fn parse<'r>(file: &File, stubs: &[String], read: Reader<'r>) -> Result<Unit<'r>> {
    let mut preprocessed = Preprocessed::default();
    preprocessed.add(&file.name, &file.preprocessed);
    preprocessed.add("stubs", &stubs.join("\n"));
    Unit::parse(preprocessed, read)
}

/// For each file. Unless told, a stub serves as many calls as there are places that call it.
fn stub_code(request: &Request, read: Reader) -> Result<Vec<Vec<String>>> {
    let mut code = vec![Vec::new(); request.files.len()];
    if request.stubs.is_empty() {
        return Ok(code);
    }
    let units: Vec<Unit> =
        request.files.iter().map(|file| parse(file, &[], read)).collect::<Result<_>>()?;
    let files: Vec<(&Unit, Index)> = units.iter().map(|unit| (unit, Index::of(unit))).collect();
    for stub in &request.stubs {
        let sites = files.iter().map(|(unit, index)| stub.call_sites(unit, index)).max();
        let calls = stub.calls.or(sites).unwrap_or(1).max(1);
        for ((unit, index), code) in files.iter().zip(&mut code) {
            code.extend(stub.code(unit, index, calls)?);
        }
    }
    Ok(code)
}

/// A misspelt name would otherwise change the spec in silence.
fn check_names(request: &Request, indexes: &[Index]) -> Result<()> {
    let unknown = |flag: &str, name: &str, what: &str| {
        Diagnostic::error(format!("{flag} names `{name}`, which no file declares"))
            .help(format!("name {what}"))
    };
    let stubs = request.stubs.iter().map(|stub| stub.name.as_str());
    let stubs =
        stubs.filter(|name| !indexes.iter().any(|index| index.prototypes.contains_key(name)));
    let constants = request.constants.iter().map(String::as_str);
    let constants =
        constants.filter(|name| !indexes.iter().any(|index| index.variables.contains_key(name)));
    let stubs = stubs.map(|name| unknown("--stub", name, "a function that has a prototype"));
    let constants = constants.map(|name| unknown("--constant", name, "a global variable"));
    Error::unless_empty(stubs.chain(constants).collect())
}

fn begin<'t, 'f>(
    request: &'t Request,
    version: usize,
    unit: &'t Unit<'t>,
    index: &'t Index<'t>,
    facts: &'f mut Facts<'t>,
) -> Result<Lowering<'t, 'f>> {
    let machine = Machine::of(&unit.preprocessed, request.has_short_enums).ok_or_else(|| {
        Diagnostic::error("the preprocessor does not describe a machine with bytes of 8 bits")
            .help("give --cc a gcc or clang for your target")
    })?;
    Ok(Lowering {
        request,
        version,
        unit,
        index,
        machine,
        facts,
        frame: Default::default(),
        function_names: Default::default(),
        var_names: Default::default(),
        passed: Default::default(),
        records: Default::default(),
        enumerators: Default::default(),
        globals: Default::default(),
        leaves: Default::default(),
        translated: Default::default(),
        constants: Default::default(),
        variables: Default::default(),
        functions: Default::default(),
        warnings: Vec::new(),
        depth: 0,
        steps: 0,
    })
}
