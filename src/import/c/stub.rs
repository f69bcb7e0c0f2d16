//! Stand-ins for functions that the file only declares.
//!
//! A stub is C text. The import reads it like any other code and the exported tests compile it, so
//! the two cannot disagree.

use std::str::FromStr;

use super::index::{Declared, Index};
use super::tokens::is_word;
use super::unit::{Unit, children, layers, parameter_list, within};
use crate::diagnostic::{Diagnostic, Result};

/// Becomes an `assert` in the spec.
pub(super) const REQUIRE: &str = "pdt_require";

#[derive(Clone)]
pub(crate) struct Stub {
    pub name: String,
    /// The most calls in one run.
    pub calls: Option<usize>,
}

impl FromStr for Stub {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, calls) =
            text.split_once('=').map_or((text, None), |(name, calls)| (name, Some(calls)));
        let calls =
            calls.map(|calls| calls.parse().ok().filter(|calls| (1..=1_000).contains(calls)));
        if !is_word(name) || calls == Some(None) {
            return Err("write a function's name, or NAME=N for up to N calls, from 1 to 1000");
        }
        Ok(Self { name: name.to_owned(), calls: calls.flatten() })
    }
}

impl Stub {
    /// Whether the variable holds the count of its calls, or their arguments.
    pub(super) fn records_in(&self, variable: &str) -> bool {
        let rest = variable.strip_prefix(&self.name).unwrap_or_default();
        rest == "_calls" || rest.strip_prefix("_arg").is_some_and(|at| at.parse::<u8>().is_ok())
    }

    pub(super) fn call_sites(&self, unit: &Unit, index: &Index) -> usize {
        let code =
            index.functions.values().flat_map(|function| within(function.declaration, |_| false));
        let called = code.filter_map(|node| node.child_by_field_name("function"));
        called.filter(|&function| unit.text(function) == self.name).count()
    }

    /// Its lines of C, for up to `calls` calls. None if the file does not declare the function.
    pub(super) fn code(&self, unit: &Unit, index: &Index, calls: usize) -> Result<Vec<String>> {
        let name = &self.name;
        let refuse = |declared: &Declared, message: String, help: &str| {
            Err(unit
                .locate(Diagnostic::error(message).help(help), unit.token(declared.declarator))
                .into())
        };
        if let Some(defined) = index.functions.get(&**name) {
            let help =
                "keep its prototype, put the definition under `#ifndef MODEL`, and give -D MODEL";
            return refuse(
                defined,
                format!("`{name}` is defined here, so no test could stub it"),
                help,
            );
        }
        let Some(declared) = index.prototypes.get(&**name).and_then(|all| all.last()) else {
            return Ok(Vec::new());
        };
        if layers(declared.declarator).any(|layer| layer.kind() == "pointer_declarator") {
            return refuse(
                declared,
                format!("a stub cannot return a pointer, as `{name}` does"),
                "wrap it in a function that returns a number, and stub that",
            );
        }
        let type_in = |node: tree_sitter::Node| {
            node.child_by_field_name("type").map_or("", |ty| unit.text(ty))
        };
        let (size, slot) = match calls {
            1 => (String::new(), String::new()),
            _ => (format!("[{calls}]"), format!("[({name}_calls - 1) % {calls}]")),
        };
        let returns = type_in(declared.declaration);
        let mut variables = vec![format!("int {name}_calls;")];
        let mut body = vec![
            format!("{name}_calls++;"),
            format!(
                "{REQUIRE}({name}_calls <= {calls}, \"`{name}` is called more often than --stub \
                 {name}={calls} allows\");"
            ),
        ];
        let mut parameters = Vec::new();
        let listed = parameter_list(declared.declarator).map(children).unwrap_or_default();
        for (at, parameter) in (1..).zip(listed) {
            let declarator = parameter.child_by_field_name("declarator");
            let stars = declarator
                .into_iter()
                .flat_map(layers)
                .filter(|it| it.kind().ends_with("declarator"));
            let (stars, ty) = ("*".repeat(stars.count()), type_in(parameter));
            let end = declarator.map_or(parameter.end_byte(), |declarator| declarator.start_byte());
            let specifiers = unit.text(parameter)[..end - parameter.start_byte()].trim_end();
            if matches!(unit.text(parameter), "void" | "...") {
                parameters.push(unit.text(parameter).to_owned());
                continue;
            }
            parameters.push(format!("{specifiers} {stars}arg{at}"));
            if stars.is_empty() {
                variables.push(format!("{ty} {name}_arg{at}{size};"));
                body.push(format!("{name}_arg{at}{slot} = arg{at};"));
            }
        }
        if returns != "void" {
            variables.push(format!("{returns} {name}_result{size};"));
            body.push(format!("return {name}_result{slot};"));
        }
        variables.push(format!("{returns} {name}({}) {{", parameters.join(", ")));
        variables.extend(body.iter().map(|line| format!("    {line}")));
        variables.push("}".to_owned());
        Ok(variables)
    }
}
