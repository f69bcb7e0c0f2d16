//! The suite as a C99 program. It includes the source, so it reaches what is `static` there.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::c_prelude::{can_end, prelude};
use super::c_values::{comparer, literal, string, type_name};
use super::{Row, RunnableSuite};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::files::harness::Harness;
use crate::language::model::{Column, End, Type};

/// An input or an output, with its name in the table.
struct Field<'s> {
    column: &'s Column,
    name: String,
}

struct Program<'s> {
    suite: &'s RunnableSuite<'s>,
    harness: Harness,
    inputs: Vec<Field<'s>>,
    outputs: Vec<Field<'s>>,
    has_error: bool,
    /// The text of each function that compares values, by its name.
    comparers: BTreeMap<&'static str, String>,
}

/// `harness` has its paths as seen from the program. `function` is called if it has no call.
pub(crate) fn c(suite: &RunnableSuite, harness: Harness, function: &str) -> Result<String> {
    suite.refuse_too_large("C")?;
    if let Some(column) = suite
        .spec
        .input_columns
        .iter()
        .chain(&suite.spec.output_columns)
        .find(|it| it.ty.is_padded())
    {
        let error = Diagnostic::error(format!(
            "`{}` is of type `{}`, which C does not have",
            column.name, column.ty
        ));
        return Err(error
            .help("declare it as C has it: an array and a length, or a value and a flag")
            .into());
    }
    if let Some(name) = harness.unsettable.first() {
        let error = Diagnostic::error(format!("`{name}` is an input that no test can set"));
        return Err(error
            .help("import a file that #includes its definition too, or pass `--constant`")
            .into());
    }
    let has_error = can_end(&harness) || harness.call.is_none() && suite.has_errors();
    if let Some(row) = suite.rows.iter().find(|row| matches!(row.end, End::Error(_)) && !has_error)
    {
        let error = Diagnostic::error(format!(
            "test {} expects an error, which this call cannot give",
            row.id
        ));
        return Err(error.help("write the value that the function returns").into());
    }
    let (inputs, outputs) =
        (fields("in", &suite.spec.input_columns), fields("out", &suite.spec.output_columns));
    let mut program =
        Program { suite, harness, inputs, outputs, has_error, comparers: BTreeMap::new() };
    if program.harness.call.is_none() {
        program.call_by_convention(function);
    }
    let run = program.run()?;
    let mut sections = vec![prelude(&program.harness)?, program.table()];
    sections.extend(program.comparers.into_values());
    let resets = &program.harness.resets;
    let saved = resets.iter().map(|name| format!("static char pdt_first_{name}[sizeof {name}];\n"));
    sections.extend((!resets.is_empty()).then(|| saved.collect()));
    sections.extend([run, main(resets)]);
    Ok(sections.join("\n"))
}

fn fields<'s>(prefix: &str, columns: &'s [Column]) -> Vec<Field<'s>> {
    let mut taken = IndexSet::new();
    let field = |column: &'s Column| {
        let mut name =
            format!("{prefix}_{}", column.name.replace(['.', '['], "_").replace(']', ""));
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        Field { column, name }
    };
    columns.iter().map(field).collect()
}

impl Field<'_> {
    fn declaration(&self) -> String {
        let length = if self.column.ty.is_compound() {
            format!("[{}]", self.column.leaves.len())
        } else {
            String::new()
        };
        format!("{} {}{length}", type_name(self.column.scalar()), self.name)
    }
}

fn unknown(name: &str) -> Error {
    Diagnostic::error(format!("the version's harness names `{name}`, which is no input or output"))
        .help("import again, or correct the harness")
        .into()
}

impl Program<'_> {
    /// The inputs in order, then a pointer to each output, then one to the error's message.
    fn call_by_convention(&mut self, function: &str) {
        let (mut arguments, mut types, harness) = (Vec::new(), Vec::new(), &mut self.harness);
        for Field { column, name } in &self.inputs {
            let ty = type_name(column.scalar());
            arguments.push(format!("pdt_test->{name}"));
            types.push(if column.ty.is_compound() {
                format!("const {ty} *")
            } else {
                ty.to_owned()
            });
        }
        for field @ Field { column, name } in &self.outputs {
            harness.declarations.push(field.declaration());
            types.push(format!("{} *", type_name(column.scalar())));
            let (argument, get) = match column.ty {
                Type::Array(_, length) => {
                    (name.clone(), (format!("{}[{length}]", column.name), format!("{name}[pdt_i]")))
                }
                _ => (format!("&{name}"), (column.name.to_string(), name.clone())),
            };
            arguments.push(argument);
            harness.gets.push(get);
        }
        if self.has_error {
            harness.declarations.push("const char *pdt_error".to_owned());
            arguments.push("&pdt_error".to_owned());
            types.push("const char **".to_owned());
        }
        if harness.source.is_none() {
            let types = if types.is_empty() { "void".to_owned() } else { types.join(", ") };
            harness.code.push(format!(
                "{} {function}({types});",
                self.suite.returns().map_or("void", type_name)
            ));
        }
        harness.call = Some(format!("{function}({})", arguments.join(", ")));
    }

    fn table(&self) -> String {
        let returns = self.suite.returns();
        let mut fields = vec!["const char *pdt_id".to_owned()];
        fields.extend(self.inputs.iter().map(Field::declaration));
        fields.extend(
            returns.into_iter().flat_map(|ty| {
                ["_Bool pdt_has_value".into(), format!("{} pdt_value", type_name(ty))]
            }),
        );
        fields.extend(self.outputs.iter().map(Field::declaration));
        fields.extend(self.has_error.then(|| "const char *pdt_error".to_owned()));
        let row = |row: &Row| {
            let mut cells = vec![string(&row.id)];
            cells.extend(
                row.inputs
                    .iter()
                    .zip(&self.inputs)
                    .map(|(value, it)| literal(value, &it.column.ty)),
            );
            cells.extend(returns.map(|ty| match &row.end {
                End::Value(value) => format!("1, {}", literal(value, ty)),
                _ => "0, 0".to_owned(),
            }));
            cells.extend(
                row.outputs
                    .iter()
                    .zip(&self.outputs)
                    .map(|(value, it)| literal(value, &it.column.ty)),
            );
            cells.extend(self.has_error.then(|| match &row.end {
                End::Error(message) => string(message),
                _ => "0".to_owned(),
            }));
            format!("    {{{}}},\n", cells.join(", "))
        };
        let fields: String =
            fields.iter().map(|field| format!("    {field};\n").replace("* ", "*")).collect();
        let rows: String = self.suite.rows.iter().map(row).collect();
        format!("static const struct pdt_test {{\n{fields}}} pdt_tests[] = {{\n{rows}}};\n")
    }

    /// Replaces each `$name` by that value of the test.
    fn with_values(&self, code: &str) -> Result<String> {
        let mut parts = code.split('$');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(first, |done, part| {
            let (name, rest) = part.split_at(
                part.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(part.len()),
            );
            let field = self.inputs.iter().chain(&self.outputs).find(|it| *it.column.name == *name);
            Ok(format!("{done}pdt_test->{}{rest}", field.ok_or_else(|| unknown(name))?.name))
        })
    }

    /// A call that is true if `got` is what the test has in `field`.
    fn comparison(&mut self, what: &str, ty: &Type, got: &str, field: &str) -> String {
        let (name, text) = comparer(ty);
        self.comparers.insert(name, text);
        format!("{name}(pdt_test->pdt_id, {}, {got}, pdt_test->{field})", string(what))
    }

    fn check_output(&mut self, target: &str, got: &str) -> Result<Vec<String>> {
        let find = |name: &str| self.outputs.iter().find(|it| *it.column.name == *name);
        let elements = || target.strip_suffix(']')?.rsplit_once('[');
        let (field, count) = match find(target) {
            Some(field) => (field, None),
            None => elements()
                .and_then(|(name, count)| Some((find(name)?, Some(count))))
                .ok_or_else(|| unknown(target))?,
        };
        let (column, name, got) = (field.column, field.name.clone(), self.with_values(got)?);
        let Some(count) = count else {
            return Ok(vec![format!(
                "pdt_passes &= {};",
                self.comparison(&column.name, &column.ty, &got, &name)
            )]);
        };
        let comparison =
            self.comparison(&column.name, column.scalar(), &got, &format!("{name}[pdt_i]"));
        Ok(vec![
            format!("for (pdt_i = 0; pdt_i < {count}; pdt_i++)"),
            format!("    if (!{comparison})"),
            "        pdt_passes = 0, PDT_PRINT(\"     at element %ld\\n\", pdt_i);".to_owned(),
        ])
    }

    fn run(&mut self) -> Result<String> {
        let harness = &self.harness;
        let mut lines =
            Vec::from_iter(harness.declarations.iter().map(|it| format!("{it} = {{0}};")));
        lines.extend(
            harness
                .resets
                .iter()
                .map(|name| format!("pdt_copy((void *)&{name}, pdt_first_{name}, sizeof {name});")),
        );
        for statement in harness.preparations.iter().chain(&harness.setup) {
            lines.push(self.with_values(statement)? + ";");
        }
        // The source's own `main` was renamed.
        let call = harness.call.as_deref().unwrap_or_default();
        let call = call
            .strip_prefix("main(")
            .map_or(call.to_owned(), |rest| format!("pdt_main_of_source({rest}"));
        let returns = self.suite.returns();
        let call = if returns.is_some() { format!("pdt_value = {call};") } else { call + ";" };
        match can_end(harness) {
            true => lines.extend([
                "pdt_error = 0;".into(),
                "if (!pdt_setjmp(pdt_exit))".into(),
                format!("    {call}"),
            ]),
            false => lines.push(call),
        }
        if let Some(ty) = returns {
            lines.insert(0, format!("{} volatile pdt_value = 0;", type_name(ty)));
            lines.push("if (pdt_test->pdt_has_value)".to_owned());
            lines.push(format!(
                "    pdt_passes &= {};",
                self.comparison("the result", ty, "pdt_value", "pdt_value")
            ));
        }
        for (target, got) in self.harness.gets.clone() {
            lines.extend(self.check_output(&target, &got)?);
        }
        if self.has_error {
            lines.push(format!(
                "pdt_passes &= {};",
                self.comparison("the error", &Type::String, "pdt_error", "pdt_error")
            ));
        }
        let counter =
            if lines.iter().any(|line| line.contains("pdt_i ")) { "    long pdt_i;\n" } else { "" };
        let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
        Ok(format!(
            "static int pdt_run(const struct pdt_test *pdt_test)
{{
    int pdt_passes = 1;
{counter}{body}    return pdt_passes;
}}
"
        ))
    }
}

fn main(resets: &[String]) -> String {
    let saves: String = resets
        .iter()
        .map(|name| format!("    pdt_copy(pdt_first_{name}, &{name}, sizeof {name});\n"))
        .collect();
    format!(
        "int main(void)
{{
    unsigned long pdt_count = sizeof pdt_tests / sizeof pdt_tests[0], pdt_passed = 0, pdt_at;
{saves}    for (pdt_at = 0; pdt_at < pdt_count; pdt_at++) {{
        int pdt_passes = pdt_run(&pdt_tests[pdt_at]);
        PDT_REPORT(pdt_tests[pdt_at].pdt_id, pdt_passes);
        pdt_passed += pdt_passes;
    }}
    PDT_PRINT(\"%lu of %lu tests passed\\n\", pdt_passed, pdt_count);
    return pdt_passed != pdt_count;
}}
"
    )
}
