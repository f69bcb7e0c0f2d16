//! How a test in C sets up a version's inputs, calls its function and reads its outputs.

use super::Shared;
use super::interface::{CellKey, Slot};
use super::names::Names;
use crate::import::Modelled;
use crate::import::code::Scalar;
use crate::import::memory::shapes::{Element, Key};
use crate::import::memory::{BEYOND, ColumnId, Memory, Object, ObjectId, Origin, Part, Start};
use crate::import::tree::{Kind, Storage, TypeId, VariableId};
use crate::language::model::FloatType;

/// Gives `word` the value of the macro `pdt_mark_WORD_LINE` in front, on the lines that have one.
const MARKING: [&str; 4] = [
    "#define PDT_SECOND(a, b, ...) b",
    "#define PDT_PICK(...) PDT_SECOND(__VA_ARGS__)",
    "#define PDT_MARK_AT(word, line) PDT_PICK(pdt_mark_##word##_##line, , )",
    "#define PDT_MARK(word, line) PDT_MARK_AT(word, line)",
];

/// On Linux, memory is mapped where the code expects a device.
const MAPPING: [&str; 6] = [
    "#ifdef __linux__",
    "extern void *pdt_mmap(void *, unsigned long, int, int, int, long) __asm__(\"mmap\");",
    "#define PDT_MAP(at, size) pdt_mmap((void *)((at) & ~4095ul), (size) + ((at) & 4095), 3, 0x100022, -1, 0)",
    "#else",
    "#define PDT_MAP(at, size) ((void)0)",
    "#endif",
];

pub(super) struct Harness<'h> {
    pub shared: &'h Shared<'h>,
    pub version: &'h Modelled<'h>,
    pub memory: &'h Memory<'h>,
    /// For each object, C for an array of its elements or for a function, if a test can name it.
    pub names: Vec<Option<String>>,
    pub entries: Vec<(&'static str, String)>,
}

pub(super) fn entries(shared: &Shared, version: &Modelled) -> Vec<(&'static str, String)> {
    let memory = &version.memory;
    let mut harness = Harness {
        shared,
        version,
        memory,
        names: Vec::new(),
        entries: memory.version.building.clone(),
    };
    let mut names = Names::default();
    for id in 0..memory.facts.objects.len() {
        let name = harness.declare(id, &mut names);
        harness.names.push(name);
    }
    harness.weaken_the_rest();
    harness.define_stubs();
    shared
        .interface
        .slots
        .iter()
        .for_each(|((key, position), slot)| harness.connect(key, *position, slot));
    harness.call();
    harness.entries
}

pub(super) fn c_type(scalar: Scalar) -> String {
    let name = match scalar {
        Scalar::Bool => "_Bool",
        Scalar::Float(FloatType::F32) => "float",
        Scalar::Float(FloatType::F64) => "double",
        Scalar::Int(int) => {
            return format!("__{}INT{}_TYPE__", if int.signed { "" } else { "U" }, int.bits);
        }
        Scalar::Whole | Scalar::Object | Scalar::Event => "long long",
    };
    name.into()
}

impl Harness<'_> {
    pub(super) fn add(&mut self, key: &'static str, value: impl Into<String>) {
        self.entries.push((key, value.into()));
    }

    fn add_once(&mut self, key: &'static str, lines: &[&str]) {
        if !self.entries.iter().any(|(_, line)| line == lines[1]) {
            lines.iter().for_each(|line| self.add(key, *line));
        }
    }

    pub(super) fn type_of(&self, ty: TypeId) -> String {
        format!("__typeof__({})", self.memory.unit.types[ty].spelling)
    }

    fn declare(&mut self, id: ObjectId, names: &mut Names) -> Option<String> {
        let (object, unit) = (self.memory.object(id), self.memory.unit);
        let mut own =
            |prefix: &str| format!("pdt_{}", names.fresh(&format!("{prefix}{}", object.name)));
        match object.origin {
            Origin::Variable(variable) if object.start != Start::Unset => {
                self.variable(object, variable)
            }
            Origin::Function(function) if unit.functions[function].body.is_some() => {
                Some(if object.name == "main" {
                    "pdt_main_of_source".into()
                } else {
                    object.name.clone()
                })
            }
            Origin::Function(_) | Origin::Callback => Some(own("stub_")),
            Origin::Fixed(address) => {
                if object.size > 0
                    && self.shared.interface.slots.keys().any(|(key, _)| key.0 == object.key)
                {
                    self.add_once("code", &MAPPING);
                    self.add("prepare", format!("PDT_MAP({address:#x}ul, {})", object.size));
                }
                let ty = object
                    .element
                    .filter(|_| object.size > 0)
                    .map_or("char".into(), |ty| self.type_of(ty));
                Some(format!("(({ty} volatile *){address:#x}ul)"))
            }
            Origin::Harness | Origin::Pointee(_) => Some(self.define(object, own("var_"))),
            Origin::Hidden if object.start == Start::Zero => Some(self.define(object, own("var_"))),
            _ if id == BEYOND && self.shared.objects.contains_key(&object.key) => {
                Some(self.define(object, own("var_")))
            }
            _ => None,
        }
    }

    fn define(&mut self, object: &Object, name: String) -> String {
        let owner = self.shared.shapes.pointees.iter().find(|(_, it)| it.key == object.key);
        let owner = owner.and_then(|(element, _)| {
            Some((self.column(&element.object, &element.path)?, element.position))
        });
        let ty = match object.element {
            _ if object.size == 0 => "char".into(),
            // A struct without a name is known by the pointer to it.
            Some(ty) if self.memory.unit.types[ty].spelling.contains(" at ") => {
                match owner.and_then(|(column, at)| self.lvalue(column, &at.to_string())) {
                    Some(pointer) => format!("__typeof__(((void)0, *{pointer}))"),
                    None => self.type_of(ty),
                }
            }
            Some(ty) => self.type_of(ty),
            None => c_type(object.columns[0].scalar),
        };
        self.add(
            "code",
            format!("static {ty} {name}[{}] __attribute__((aligned(16)));", object.count),
        );
        self.add("reset", &name);
        name
    }

    fn variable(&mut self, object: &Object, id: VariableId) -> Option<String> {
        let (unit, variable) = (self.memory.unit, &self.memory.unit.variables[id]);
        let is_open = matches!(unit.kind(variable.ty), Kind::Array(_, None));
        let is_set = object.start == Start::Input
            && self
                .shared
                .interface
                .slots
                .iter()
                .any(|((key, _), slot)| key.0 == object.key && slot.is_given);
        let name = match variable.storage {
            _ if variable.name.is_empty() => return None,
            Storage::StaticIn(_) if object.is_fixed => return None,
            Storage::StaticIn(_) => self.static_local(id),
            _ => Some(variable.name.clone()),
        };
        if is_set && (name.is_none() || unit.is_constant(variable.ty)) {
            self.add("readonly", &variable.name);
        }
        let name = name?;
        match (variable.is_defined || unit.is_system(variable.at), is_open) {
            (false, true) => self.add("extern", format!("{name}[{}]", object.count)),
            (false, false) => self.add("extern", &name),
            _ if object.start == Start::Initialiser && !object.is_fixed => self.add("reset", &name),
            _ => {}
        }
        Some(if is_open { name } else { format!("(&{name})") })
    }

    /// A macro puts the variable in a section of its own, whose start the linker names. The macro
    /// must be for a word that no other file has on a line of the same number.
    fn static_local(&mut self, id: VariableId) -> Option<String> {
        let (unit, variable) = (self.memory.unit, &self.memory.unit.variables[id]);
        let line = variable.at.line as usize;
        let lines = || unit.files.iter().filter_map(|file| file.text.lines().nth(line - 1));
        let count = |word: &str| {
            lines()
                .flat_map(|it| it.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
                .filter(|it| *it == word)
                .count()
        };
        let is_alone = unit
            .variables
            .iter()
            .filter(|it| it.storage == variable.storage && it.at == variable.at)
            .count()
            == 1;
        let word = [variable.name.as_str(), "static"]
            .into_iter()
            .find(|&word| count(word) == 1 && (word != "static" || is_alone))?;
        self.add_once("before", &MARKING);
        self.add("before", format!("#define pdt_mark_{word}_{line} ~, __attribute__((used, section(\"pdt_static_{id}\")))"));
        self.add("before", format!("#define {word} PDT_MARK({word}, __LINE__) {word}"));
        self.add("after", format!("#undef {word}"));
        self.add("code", format!("extern {} __start_pdt_static_{id};", self.type_of(variable.ty)));
        Some(format!("__start_pdt_static_{id}"))
    }

    /// The rest of the file may use functions and variables that no test links.
    fn weaken_the_rest(&mut self) {
        let (memory, unit) = (self.memory, self.memory.unit);
        let functions = unit
            .functions
            .iter()
            .filter(|it| it.body.is_none() && !it.is_static && !it.name.starts_with("__"));
        let variables = unit.variables.iter().enumerate().filter(|(id, it)| {
            !it.is_defined && it.storage == Storage::External && memory.version.source.is_named(*id)
        });
        let all = functions
            .map(|it| ("function", &it.name, it.at))
            .chain(variables.map(|(_, it)| ("global", &it.name, it.at)));
        for (_, name, _) in all.filter(|(kind, name, at)| {
            !unit.is_system(*at) && !memory.facts.objects.contains_key(&*format!("{kind} {name}"))
        }) {
            self.add("unused", name);
        }
    }

    pub(super) fn column(&self, object: &Key, path: &str) -> Option<ColumnId> {
        let id = self.memory.facts.objects.get_index_of(object)?;
        Some((id, self.memory.object(id).columns.iter().position(|column| column.path == path)?))
    }

    /// C for the element whose position `position` gives.
    pub(super) fn lvalue(&self, id: ColumnId, position: &str) -> Option<String> {
        let (array, column) = (self.names.get(id.0)?.as_ref()?, self.memory.column(id));
        let mut inner = column.count();
        let index = |&(count, stride): &(i64, i64)| {
            inner /= count;
            let index = match position.parse::<i64>() {
                Ok(at) => (at / inner % count).to_string(),
                Err(_) if count == column.count() => position.to_owned(),
                Err(_) => format!("{position} / {inner} % {count}"),
            };
            (index, stride)
        };
        let indices: Vec<(String, i64)> = column.dimensions.iter().map(index).collect();
        if column.path.ends_with('@') {
            let steps: String =
                indices.iter().map(|(index, stride)| format!(" + {index} * {stride}")).collect();
            return Some(format!(
                "((volatile unsigned char *){array})[{}{steps}]",
                column.start / 8
            ));
        }
        let whole = match array.strip_prefix("(&").and_then(|name| name.strip_suffix(')')) {
            Some(variable) => variable.to_owned(),
            None if self.memory.object(id.0).count == 1 => format!("{array}[0]"),
            None => array.clone(),
        };
        Some(indices.iter().fold(whole + &column.path, |path, (index, _)| {
            path.replacen("[#]", &format!("[{index}]"), 1)
        }))
    }

    fn address(&self, key: &Key) -> Option<String> {
        Some(format!(
            "(char *){}",
            self.names[self.memory.facts.objects.get_index_of(key)?].as_ref()?
        ))
    }

    fn connect(&mut self, (object, path, part): &CellKey, position: Option<i64>, slot: &Slot) {
        let Some(id) = self.column(object, path).filter(|_| *part == Part::Value) else { return };
        let (layout, column) = (self.memory.object(id.0), self.memory.column(id));
        let length = slot.length.min(column.count());
        let at = if slot.length > 1 { "pdt_i".into() } else { position.unwrap_or(0).to_string() };
        let Some(lvalue) =
            self.lvalue(id, &at).filter(|_| position.is_none_or(|at| at < column.count()))
        else {
            return;
        };
        let given = |name: &str| {
            if slot.length > 1 { format!("${name}[pdt_i]") } else { format!("${name}") }
        };
        if let Some(input) = slot.input.as_ref().filter(|_| layout.start == Start::Input) {
            let value = slot.special.as_ref().map_or(given(input), |special| {
                let special = given(special);
                format!("{special} == 0 ? {} : {special} == 1 ? __builtin_nan(\"\") : {special} == 2 ? __builtin_inf() : -__builtin_inf()", given(input))
            });
            let each = if slot.length > 1 {
                format!("for (pdt_i = 0; pdt_i < {length}; pdt_i++) ")
            } else {
                String::new()
            };
            self.add("prepare", each + &self.assignment(id, &lvalue, &value));
        }
        for at in
            position.map_or(0..length, |at| at..at + 1).filter(|_| layout.start == Start::Input)
        {
            let element = Element { object: object.clone(), path: path.clone(), position: at };
            if let Some((lvalue, value)) =
                self.lvalue(id, &at.to_string()).zip(self.first_address(&element))
            {
                self.add("prepare", self.assignment(id, &lvalue, &format!("(void *)({value})")));
            }
        }
        let Some(output) = slot.output.as_ref().filter(|_| self.can_check(layout)) else { return };
        let value = match column.scalar {
            Scalar::Object => {
                let offset = self
                    .shared
                    .interface
                    .find(&(object.clone(), path.clone(), Part::Offset), position);
                let offset = offset.and_then(|it| {
                    Some(if it.length > 1 {
                        format!("${}[{at}]", it.output.as_ref()?)
                    } else {
                        format!("${}", it.output.as_ref()?)
                    })
                });
                self.define_points();
                format!(
                    "pdt_points((const volatile void *){lvalue}, {}, {})",
                    given(output),
                    offset.as_deref().unwrap_or("0")
                )
            }
            _ => lvalue,
        };
        let count = if slot.length > 1 { format!("[{length}]") } else { String::new() };
        self.add("get", format!("{output}{count} = {value}"));
    }

    fn assignment(&self, id: ColumnId, lvalue: &str, value: &str) -> String {
        let column = self.memory.column(id);
        let ty =
            if column.scalar == Scalar::Object { "void *".into() } else { c_type(column.scalar) };
        let is_const = column.is_const && !column.is_bit_field;
        if is_const {
            format!("pdt_copy((void *)&{lvalue}, &({ty}){{{value}}}, sizeof({ty}))")
        } else {
            format!("{lvalue} = {value}")
        }
    }

    /// C for where a pointer that is an input points.
    fn first_address(&self, element: &Element) -> Option<String> {
        let (choices, pointee) =
            (self.shared.interface.choices.get(element)?, &self.shared.shapes.pointees[element]);
        let own = match (&pointee.cursor_in, &choices.steps) {
            (Some((buffer, step)), Some((steps, _))) => {
                format!("{} + ${steps} * {step}", self.address(buffer)?)
            }
            _ => self.address(&pointee.key)?,
        };
        let null = choices.null.iter().map(|input| format!("${input} ? 0 : "));
        let aliases = choices.aliases.iter().zip(&pointee.aliases);
        let aliases = aliases.filter_map(|(input, (key, offset, _))| {
            Some(format!("${input} ? {} + {offset} : ", self.address(key)?))
        });
        Some(null.chain(aliases).collect::<String>() + &own)
    }

    /// Defines a function that gives the expected object if a pointer is there, and otherwise -1.
    /// A string is known by its text, and a pointer to a local is not checked.
    fn define_points(&mut self) {
        let mut lines =
            vec!["/* The expected object if the pointer is there, else -1. */".to_owned()];
        lines.push("static int pdt_points(const volatile void *pointer, int object, long long offset)\n{\n    switch (object) {".into());
        lines.push("    case 0: return pointer ? -1 : 0;".into());
        for (number, key) in self.shared.objects.keys().enumerate().skip(1) {
            let test = match self.memory.facts.objects.get(key).map(|object| &object.origin) {
                Some(Origin::Text(bytes)) => {
                    let text: String = bytes.iter().map(|byte| format!("\\{byte:03o}")).collect();
                    Some(format!(
                        "pointer && !__builtin_strcmp((const char *)pointer, &\"{text}\"[offset])"
                    ))
                }
                _ => self.address(key).map(|address| format!("pointer == {address} + offset")),
            };
            lines.extend(
                test.map(|test| format!("    case {number}: return {test} ? object : -1;")),
            );
        }
        lines.push("    default: return pointer ? object : -1;\n    }\n}".into());
        self.add_once("code", &lines.iter().flat_map(|it| it.lines()).collect::<Vec<_>>());
    }

    fn call(&mut self) {
        let (memory, unit) = (self.memory, self.memory.unit);
        let named = |key: &str| self.names[memory.facts.objects.get_index_of(key)?].clone();
        let function = &unit.functions[memory.version.entry];
        let arguments = (0..function.parameters.len())
            .filter_map(|at| Some(format!("{}[0]", named(&format!("argument {at}"))?)));
        let call = format!("{}({})", function.name, arguments.collect::<Vec<_>>().join(", "));
        let call = named("result").map_or(call.clone(), |result| format!("{result}[0] = {call}"));
        self.entries.extend(
            memory.version.set_up.map(|id| ("setup", format!("{}()", unit.functions[id].name))),
        );
        self.add("call", call);
    }
}
