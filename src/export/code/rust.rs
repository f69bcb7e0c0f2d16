//! The suite as Rust: a table, and a `#[test]` for each of its rows.

use rustc_hash::FxHashSet;

use super::{Row, RunnableSuite, double, is_fraction, listed};
use crate::diagnostic::Result;
use crate::language::model::{End, Type, Value};

/// The function takes the inputs in order, and returns its value and then the outputs, in a
/// `Result` if the version has an `error`.
pub(crate) fn rust(suite: &RunnableSuite, module: &str, function: &str) -> Result<String> {
    suite.refuse_too_large("Rust")?;
    let outputs = suite.spec.output_columns.iter().map(|output| (&*output.name, &output.ty));
    let results: Vec<_> =
        suite.returns().map(|ty| ("the result", ty)).into_iter().chain(outputs).collect();
    let is_optional =
        suite.returns().is_some() && suite.rows.iter().any(|row| row.end == End::Nothing);
    let input_types = tuple(suite.spec.input_columns.iter().map(|input| type_name(&input.ty)));
    let result_types =
        tuple(results.iter().enumerate().map(|(at, (_, ty))| match is_optional && at == 0 {
            true => format!("Option<{}>", type_name(ty)),
            false => type_name(ty),
        }));
    let rows: String = suite.rows.iter().map(|own| row(suite, own, is_optional)).collect();
    let arguments: Vec<String> =
        (0..suite.spec.input_columns.len()).map(|at| format!("inputs.{at}")).collect();
    let call = format!("subject::{function}({})", arguments.join(", "));
    let call = match suite.has_errors() {
        true => format!("{call}.map_err(|error| error.to_string())"),
        false => format!("Ok::<_, String>({call})"),
    };
    let mut checks = String::new();
    for (at, (name, ty)) in results.iter().enumerate() {
        let got = if results.len() == 1 { "got".to_owned() } else { format!("got.{at}") };
        let check = |got: &str, expected: &str| {
            format!(
                "assert!({}, \"{{id}}: {name} is {{:?}}, expected {{:?}}\", {got}, {expected});",
                same(ty, got, expected)
            )
        };
        checks += &match is_optional && at == 0 {
            true => format!(
                "    assert_eq!({got}.is_some(), expected.0.is_some(), \"{{id}}\");
    if let (Some(got), Some(expected)) = (&{got}, expected.0) {{
        {}
    }}
",
                check("*got", "expected")
            ),
            false => format!("    {}\n", check(&got, &format!("expected.{at}"))),
        };
    }
    let count = suite.rows.len();
    Ok(format!(
        "// Written by `pdt export`.

use {module} as subject;

/// The id, the inputs, and the results or the error.
type Test = (&'static str, {input_types}, Result<{result_types}, &'static str>);

#[rustfmt::skip]
const TESTS: [Test; {count}] = [
{rows}];

#[allow(unused_variables)]
fn run(row: usize) {{
    let (id, inputs, expected) = TESTS[row];
    let got = {call};
    assert_eq!(got.as_ref().err().map(String::as_str), expected.as_ref().err().copied(), \"{{id}}\");
    let (Ok(got), Ok(expected)) = (got, expected) else {{ return }};
{checks}}}
{}",
        tests(suite)
    ))
}

fn tests(suite: &RunnableSuite) -> String {
    let mut taken = FxHashSet::default();
    let test = |(at, row): (usize, &Row)| {
        let plain = row
            .id
            .to_ascii_lowercase()
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
        let mut name =
            Vec::from_iter(["test"].into_iter().chain(plain.split_whitespace())).join("_");
        while !taken.insert(name.clone()) {
            name += &format!("_{}", at + 1);
        }
        format!("\n#[test]\nfn {name}() {{\n    run({at});\n}}\n")
    };
    suite.rows.iter().enumerate().map(test).collect()
}

fn row(suite: &RunnableSuite, row: &Row, is_optional: bool) -> String {
    let inputs = tuple(
        row.inputs
            .iter()
            .zip(&suite.spec.input_columns)
            .map(|(value, input)| literal(value, &input.ty)),
    );
    let value = suite.returns().map(|ty| match &row.end {
        End::Value(value) if is_optional => format!("Some({})", literal(value, ty)),
        End::Value(value) => literal(value, ty),
        _ => "None".to_owned(),
    });
    let outputs = row
        .outputs
        .iter()
        .zip(&suite.spec.output_columns)
        .map(|(value, output)| literal(value, &output.ty));
    let expected = match &row.end {
        End::Error(message) => format!("Err({message:?})"),
        _ => format!("Ok({})", tuple(value.into_iter().chain(outputs))),
    };
    format!("    ({:?}, {inputs}, {expected}),\n", row.id)
}

fn tuple(parts: impl Iterator<Item = String>) -> String {
    let parts = Vec::from_iter(parts);
    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
}

fn same(ty: &Type, got: &str, expected: &str) -> String {
    match ty {
        Type::Float(_) => format!(
            "({got}).to_bits() == {expected}.to_bits() || ({got}).is_nan() && {expected}.is_nan()"
        ),
        _ if is_fraction(ty) => {
            format!("({got} - {expected}).abs() <= 1e-9 * {expected}.abs() + 1e-12")
        }
        Type::Array(element, length) => format!(
            "({got}).len() == {length} && (0..{length}).all(|at| {})",
            same(element, &format!("{got}[at]"), &format!("{expected}[at]"))
        ),
        Type::Record(_) => format!(
            "({got}).iter().count() == {expected}.iter().count() && ({got}).iter().zip({expected}.iter()).all(|(got, expected)| {})",
            same(ty.element(), "(*got)", "(*expected)")
        ),
        Type::String | Type::Date => format!("({got})[..] == *{expected}"),
        _ => format!("{got} == {expected}"),
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Int => "i64".to_owned(),
        Type::Real | Type::Decimal(_) => "f64".to_owned(),
        Type::String | Type::Date => "&'static str".to_owned(),
        Type::Record(_) if ty.if_list().is_some() => {
            format!("&'static [{}]", type_name(ty.element()))
        }
        Type::Record(_) => format!("Option<{}>", type_name(ty.element())),
        Type::Enum(declared) => format!("subject::{}", declared.name),
        Type::Array(element, length) => format!("[{}; {length}]", type_name(element)),
        _ => ty.to_string(),
    }
}

fn literal(value: &Value, ty: &Type) -> String {
    let (size, items) = (double(value), || listed(value.items(ty), |it| literal(it, ty.element())));
    match ty {
        Type::Array(..) => format!("[{}]", items()),
        Type::Record(_) if ty.if_list().is_some() => format!("&[{}]", items()),
        Type::Record(_) if value.items(ty).is_empty() => "None".to_owned(),
        Type::Record(_) => format!("Some({})", items()),
        Type::Date => format!("{:?}", value.text(ty)),
        Type::Enum(_) => {
            let capitalised = |word: &str| {
                let mut letters = word.chars();
                letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters)
                    .collect::<String>()
            };
            format!(
                "{}::{}",
                type_name(ty),
                value.text(ty).split('_').map(capitalised).collect::<String>()
            )
        }
        Type::Float(_) if size.is_nan() => format!("{ty}::NAN"),
        Type::Float(_) if size.is_infinite() => {
            format!("{}{ty}::INFINITY", if size < 0.0 { "-" } else { "" })
        }
        _ if is_fraction(ty) => format!("{size:?}"),
        _ => value.literal(ty),
    }
}
