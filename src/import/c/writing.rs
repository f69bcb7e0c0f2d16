//! Puts the versions together as one spec.

use indexmap::IndexMap;

use super::Request;
use super::interface::{Port, Translation};
use super::lines::Lines;
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn spec(request: &Request, versions: &[Translation]) -> Result<String> {
    let mut lines = Lines::default();
    lines.plain("# Written by `pdt import`, and replaced by the next import.");
    lines.plain("# Keep categories and assumptions in a file that includes this one.");
    lines.plain("");
    lines.plain(&format!("spec {}", label(&request.function)));
    lines.plain("mcdc short_circuit");

    // A shared constant can be used in categories. A version replaces those that it changes.
    let mut shared = IndexMap::new();
    for (name, value) in versions.iter().flat_map(|version| &version.constants) {
        shared.entry(name).or_insert(value);
    }
    lines.paragraph(&listed(shared.iter().map(|(name, value)| format!("const {name} = {value}"))));
    lines.paragraph(&ports("input", versions.iter().map(|version| &version.inputs))?);
    lines.paragraph(&ports("output", versions.iter().map(|version| &version.outputs))?);
    let one_line = |text: &String| format!("assume {}", text.replace(['\n', '\r'], " "));
    lines.paragraph(&listed(request.assumptions.iter().map(one_line)));

    for (file, version) in request.files.iter().zip(versions) {
        lines.plain("");
        lines.open(&format!("version {}", label(&file.version)), None);
        lines.append(&listed(version.calling.comments().into_iter()));
        let changed =
            version.constants.iter().filter(|(name, value)| shared.get(name) != Some(value));
        lines.paragraph(&listed(changed.map(|(name, value)| format!("const {name} = {value}"))));
        lines.paragraph(&version.variables);
        version.functions.iter().for_each(|function| lines.paragraph(function));
        lines.paragraph(&version.body);
        lines.close();
    }
    Ok(lines.text())
}

fn label(name: &str) -> String {
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word && !name.is_empty() { name.to_owned() } else { format!("{name:?}") }
}

fn listed(texts: impl Iterator<Item = String>) -> Lines {
    let mut lines = Lines::default();
    texts.for_each(|text| lines.plain(&text));
    lines
}

fn ports<'a>(
    word: &str,
    versions: impl Iterator<Item = &'a IndexMap<String, Port>>,
) -> Result<Lines> {
    let mut all = IndexMap::<&String, Port>::new();
    for (name, port) in versions.flatten() {
        let first = all.entry(name).or_insert(port.clone());
        if (&first.ty, &first.rest) != (&port.ty, &port.rest) {
            let describe = |port: &Port| format!("`{}{}` at {}", port.ty, port.rest, port.place);
            let message = format!("`{name}` is {}, but {}", describe(first), describe(port));
            let help = "import the files one by one, or a wrapper that has the same types in each";
            return Err(Diagnostic::error(message).help(help).into());
        }
        first.default = first.default.take().filter(|_| port.default.is_some());
    }
    let mut lines = Lines::default();
    for (name, Port { ty, rest, default, place }) in all {
        let default = default.map(|default| format!(" = {default}")).unwrap_or_default();
        lines.add(
            &format!("{word} {name}: {ty}{rest}{default}"),
            Some(place).filter(|it| !it.is_empty()),
        );
    }
    Ok(lines)
}
