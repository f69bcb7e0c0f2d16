//! The suite as a C99 program. It includes the source, so it reaches what is `static` there.

use std::collections::BTreeMap;

use super::c_values::{comparer, literal, string, type_name};
use super::{Row, RunnableSuite};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::calling::Calling;
use crate::language::model::{End, Type};

const BANNER: &str =
    "/* Written by `pdt export`. It prints a line for each test, and exits with 1 if one fails.\n";

const WIDE_TYPES: &str = "#if defined __SIZEOF_INT__ && __SIZEOF_INT__ < 4
typedef long pdt_i32;
typedef unsigned long pdt_u32;
#else
typedef int pdt_i32;
typedef unsigned pdt_u32;
#endif
";

const COPY: &str =
    "static void pdt_copy(volatile void *to, const volatile void *from, unsigned long size)
{
    while (size--)
        ((volatile char *)to)[size] = ((const volatile char *)from)[size];
}
";

/// `calling` has its paths as seen from the program. `function` is called if it has no call.
pub(crate) fn c(suite: &RunnableSuite, mut calling: Calling, function: &str) -> Result<String> {
    suite.refuse_too_large("C")?;
    if let Some(name) = calling.unsettable.first() {
        let error =
            Diagnostic::error(format!("`{name}` is an input, but constant, so no test can set it"));
        return Err(error.help("import a file that #includes its definition too").into());
    }
    let has_error = calling.call.is_none() && suite.has_errors();
    if calling.call.is_none() {
        by_convention(suite, &mut calling, function, has_error);
    }
    let mut comparers = BTreeMap::new();
    let run = run(suite, &calling, has_error, &mut comparers)?;
    let mut sections = vec![opening(&calling)?, table(suite, has_error)];
    sections.extend(comparers.into_values());
    if !calling.resets.is_empty() {
        let saved = calling
            .resets
            .iter()
            .map(|name| format!("static char pdt_first_{name}[sizeof {name}];\n"));
        sections.extend([saved.collect(), COPY.to_owned()]);
    }
    sections.extend([run, main(&calling)]);
    Ok(sections.join("\n"))
}

/// The inputs in order, then a pointer to each output, then one to the error's message.
fn by_convention(suite: &RunnableSuite, calling: &mut Calling, function: &str, has_error: bool) {
    let (mut arguments, mut types) = (Vec::new(), Vec::new());
    for input in &suite.spec.inputs {
        arguments.push(format!("pdt_test->in_{}", input.name));
        types.push(type_name(&input.ty).to_owned());
    }
    for output in &suite.spec.outputs {
        let (name, ty) = (format!("out_{}", output.name), type_name(&output.ty));
        calling.declarations.push(format!("{ty} {name}"));
        arguments.push(format!("&{name}"));
        types.push(format!("{ty} *"));
        calling.gets.push((output.name.clone(), name));
    }
    if has_error {
        calling.declarations.push("const char *pdt_error".to_owned());
        arguments.push("&pdt_error".to_owned());
        types.push("const char **".to_owned());
    }
    if calling.source.is_none() {
        let types = if types.is_empty() { "void".to_owned() } else { types.join(", ") };
        calling
            .code
            .push(format!("{} {function}({types});", suite.returns().map_or("void", type_name)));
    }
    calling.call = Some(format!("{function}({})", arguments.join(", ")));
}

fn opening(calling: &Calling) -> Result<String> {
    let mut text = BANNER.to_owned();
    let folders =
        calling.include_folders.iter().map(|folder| format!(" -I {}", folder.replace('*', "?")));
    text += &format!(
        "   Compile it with -ffp-contract=off -fno-builtin{} */\n\n",
        folders.collect::<String>()
    );
    for define in &calling.defines {
        let (name, body) = define.split_once('=').unwrap_or((define, "1"));
        text += format!("#define {name} {body}").trim_end();
        text += "\n";
    }
    if let Some(source) = &calling.source {
        if source.contains(['"', '\n', '\r']) {
            let error = Diagnostic::error(format!("C cannot include a file called {source:?}"));
            return Err(error.help("rename it, or give --source").into());
        }
        text += &format!("#define main pdt_main_of_source\n#include \"{source}\"\n#undef main\n\n");
    }
    text += &format!("#include <stdio.h>\n\n{WIDE_TYPES}");
    if !calling.externs.is_empty() {
        text += "\n/* Define PDT_LINKED if you link the files that define these. */\n";
        text += "#ifndef PDT_LINKED\n";
        text.extend(calling.externs.iter().map(|name| format!("__typeof__({name}) {name};\n")));
        text += "#endif\n";
    }
    if !calling.code.is_empty() {
        text += &format!(
            "\n#define pdt_require(test, message) ((void)0)\n{}\n",
            calling.code.join("\n")
        );
    }
    Ok(text)
}

fn table(suite: &RunnableSuite, has_error: bool) -> String {
    let spec = suite.spec;
    let mut fields = vec![("const char *", "pdt_id".to_owned())];
    fields.extend(
        spec.inputs.iter().map(|input| (type_name(&input.ty), format!("in_{}", input.name))),
    );
    if let Some(ty) = suite.returns() {
        fields.extend([
            ("_Bool", "pdt_has_value".to_owned()),
            (type_name(ty), "pdt_value".to_owned()),
        ]);
    }
    fields.extend(
        spec.outputs.iter().map(|output| (type_name(&output.ty), format!("out_{}", output.name))),
    );
    fields.extend(has_error.then(|| ("const char *", "pdt_error".to_owned())));
    let row = |row: &Row| {
        let mut cells = vec![string(&row.id)];
        cells.extend(
            row.inputs.iter().zip(&spec.inputs).map(|(value, input)| literal(value, &input.ty)),
        );
        cells.extend(suite.returns().map(|ty| match &row.end {
            End::Value(value) => format!("1, {}", literal(value, ty)),
            _ => "0, 0".to_owned(),
        }));
        cells.extend(
            row.outputs.iter().zip(&spec.outputs).map(|(value, output)| literal(value, &output.ty)),
        );
        cells.extend(has_error.then(|| match &row.end {
            End::Error(message) => string(message),
            _ => "0".to_owned(),
        }));
        format!("    {{{}}},\n", cells.join(", "))
    };
    let fields: String =
        fields.iter().map(|(ty, name)| format!("    {ty} {name};\n").replace("* ", "*")).collect();
    let rows: String = suite.rows.iter().map(row).collect();
    format!("static const struct pdt_test {{\n{fields}}} pdt_tests[] = {{\n{rows}}};\n")
}

fn run(
    suite: &RunnableSuite,
    calling: &Calling,
    has_error: bool,
    comparers: &mut BTreeMap<&'static str, String>,
) -> Result<String> {
    let unknown = |what: &str, name: &str| {
        Diagnostic::error(format!("the version's `# c` comments name `{name}`, which is no {what}"))
            .help("import again, or correct the comment")
    };
    if let Some(row) = suite.rows.iter().find(|row| matches!(row.end, End::Error(_)) && !has_error)
    {
        let error = Diagnostic::error(format!(
            "test {} expects an error, which this call cannot give",
            row.id
        ));
        return Err(error.help("write the value that the function returns").into());
    }
    let mut check = |what: &str, ty: &Type, got: &str, field: &str| {
        let (name, text) = comparer(ty);
        comparers.insert(name, text);
        format!(
            "pdt_passes &= {name}(pdt_test->pdt_id, {}, {got}, pdt_test->{field});",
            string(what)
        )
    };
    let mut lines = vec!["int pdt_passes = 1;".to_owned()];
    lines.extend(calling.declarations.iter().map(|declaration| format!("{declaration} = {{0}};")));
    lines.extend(
        calling
            .resets
            .iter()
            .map(|name| format!("pdt_copy(&{name}, pdt_first_{name}, sizeof {name});")),
    );
    for (variable, input) in &calling.sets {
        suite
            .spec
            .inputs
            .iter()
            .find(|own| *own.name == **input)
            .ok_or_else(|| unknown("input", input))?;
        lines.push(format!("{variable} = pdt_test->in_{input};"));
    }
    lines.extend(calling.setup.iter().map(|setup| format!("{setup};")));
    // The source's own `main` was renamed.
    let call = calling.call.as_deref().unwrap_or_default();
    let call = call
        .strip_prefix("main(")
        .map_or(call.to_owned(), |rest| format!("pdt_main_of_source({rest}"));
    match suite.returns() {
        Some(ty) => lines.extend([
            format!("{} pdt_value = {call};", type_name(ty)),
            "if (pdt_test->pdt_has_value)".to_owned(),
            format!("    {}", check("the result", ty, "pdt_value", "pdt_value")),
        ]),
        None => lines.push(format!("{call};")),
    }
    for (name, expression) in &calling.gets {
        let output = suite
            .spec
            .outputs
            .iter()
            .find(|own| own.name == *name)
            .ok_or_else(|| unknown("output", name))?;
        lines.push(check(name, &output.ty, expression, &format!("out_{name}")));
    }
    lines.extend(has_error.then(|| check("the error", &Type::String, "pdt_error", "pdt_error")));
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    Ok(format!(
        "static int pdt_run(const struct pdt_test *pdt_test)
{{
{body}    return pdt_passes;
}}
"
    ))
}

fn main(calling: &Calling) -> String {
    let saves = calling
        .resets
        .iter()
        .map(|name| format!("    pdt_copy(pdt_first_{name}, &{name}, sizeof {name});\n"));
    let saves: String = saves.collect();
    format!(
        "int main(void)
{{
    unsigned long pdt_count = sizeof pdt_tests / sizeof pdt_tests[0], pdt_passed = 0, pdt_at;
{saves}    for (pdt_at = 0; pdt_at < pdt_count; pdt_at++) {{
        if (pdt_run(&pdt_tests[pdt_at])) {{
            fprintf(stdout, \"ok %s\\n\", pdt_tests[pdt_at].pdt_id);
            pdt_passed++;
        }}
        fflush(stdout);
    }}
    fprintf(stdout, \"%lu of %lu tests passed\\n\", pdt_passed, pdt_count);
    return pdt_passed != pdt_count;
}}
"
    )
}
