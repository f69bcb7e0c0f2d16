//! TSL. Each category becomes an input that holds the name of its choice, and each property a
//! function. `[single]` becomes `once`, and `[error]` becomes `invalid once`.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::formula::{Tokens, formula, grouped, negated};
use super::{Model, quoted};
use crate::diagnostic::{Result, nearest};
use crate::import::Names;

/// The value of a category in which no choice can be selected.
const NO_CHOICE: &str = "\"n/a\"";

/// What holds for a choice always, or on one side of its selector.
#[derive(Default)]
struct Branch<'t> {
    marks: Option<&'static str>,
    properties: Vec<&'t str>,
}

#[derive(Default)]
struct Choice<'t> {
    name: &'t str,
    selector: Option<&'t str>,
    /// What precedes the selector, what follows `[if]`, and what follows `[else]`.
    branches: Vec<Branch<'t>>,
}

#[derive(Default)]
struct Writer<'t> {
    names: Names,
    /// Every property, with the conditions under which the categories so far set it.
    properties: IndexMap<&'t str, Vec<String>>,
    functions: IndexSet<String>,
    /// Inputs, categories and assumptions.
    parts: [String; 3],
}

pub(super) fn spec(model: &Model) -> Result<String> {
    let (categories, mut writer) = (categories(model)?, Writer::default());
    let branches = categories.iter().flat_map(|it| &it.1).flat_map(|it| &it.branches);
    writer
        .properties
        .extend(branches.flat_map(|it| &it.properties).map(|&name| (name, Vec::new())));
    for (name, choices) in categories.iter().filter(|it| !it.1.is_empty()) {
        writer.category(model, name, choices)?;
    }
    let [inputs, categories, assumptions] = writer.parts;
    if inputs.is_empty() {
        return Err(model.error(
            &model.text[..0],
            "no category has a choice",
            "a choice ends with a full stop",
        ));
    }
    Ok([inputs, writer.functions.iter().join(""), categories, assumptions]
        .iter()
        .filter(|it| !it.is_empty())
        .join("\n"))
}

fn categories<'t>(model: &Model<'t>) -> Result<Vec<(&'t str, Vec<Choice<'t>>)>> {
    let mut all: Vec<(&str, Vec<Choice>)> = Vec::new();
    for line in model.lines() {
        let mut rest = line.split('#').next().unwrap_or_default().trim_end();
        while !rest.is_empty() {
            let choices = all.last_mut().map(|it| &mut it.1);
            let ends_name = |&(at, sign): &(usize, char)| {
                ":.".contains(sign)
                    && rest[at + 1..]
                        .chars()
                        .next()
                        .is_none_or(|it| it.is_whitespace() || it == '[')
            };
            let end = if rest.starts_with('[') {
                let end = rest.find(']').ok_or_else(|| {
                    model.error(rest, "this has no closing `]`", "add it on the same line")
                })?;
                let choice = choices.and_then(|it| it.last_mut());
                let choice = choice.ok_or_else(|| {
                    model.error(rest, "this follows no choice", "put it after one")
                })?;
                constrain(model, choice, rest[1..end].trim())?;
                end
            } else {
                match (rest.char_indices().find(ends_name), choices) {
                    (Some((end, ':')), _) => all.push((rest[..end].trim(), Vec::new())),
                    (Some((end, _)), Some(choices)) => choices.push(Choice {
                        name: rest[..end].trim(),
                        selector: None,
                        branches: vec![Branch::default()],
                    }),
                    _ => {
                        return Err(model.error(
                            rest,
                            "this is no category, and no choice in one",
                            "a category ends with `:`, and a choice with `.`",
                        ));
                    }
                }
                rest.char_indices().find(ends_name).map_or(0, |it| it.0)
            };
            rest = rest[end + 1..].trim_start();
        }
    }
    Ok(all)
}

fn constrain<'t>(model: &Model, choice: &mut Choice<'t>, text: &'t str) -> Result<()> {
    let (word, rest) =
        text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    let last = choice.branches.len() - 1;
    match (word, last) {
        ("single", _) => choice.branches[last].marks = Some(" once"),
        ("error", _) => choice.branches[last].marks = Some(" invalid once"),
        ("property", _) => choice.branches[last]
            .properties
            .extend(rest.split([',', ' ', '\t']).filter(|it| !it.is_empty())),
        ("if", 0) | ("else", 1) => {
            choice.selector.get_or_insert(rest);
            choice.branches.push(Branch::default());
        }
        _ => {
            let help = "write `property`, `single`, `error`, or one `if` with at most one `else`";
            return Err(model.error(text, "this constraint cannot stand here", help));
        }
    }
    Ok(())
}

impl<'t> Writer<'t> {
    fn category(&mut self, model: &Model, name: &str, choices: &[Choice<'t>]) -> Result<()> {
        let input = self.names.fresh(&name.to_lowercase());
        let (mut values, mut lines, mut selectable, mut sets) =
            (IndexSet::new(), String::new(), Vec::new(), Vec::new());
        for choice in choices {
            let names = (1..).map(|count| {
                quoted(&if count == 1 {
                    choice.name.into()
                } else {
                    format!("{} ({count})", choice.name)
                })
            });
            let value = names
                .filter(|it| it != NO_CHOICE)
                .find(|it| values.insert(it.clone()))
                .unwrap_or_default();
            let is_it = format!("{input} == {value}");
            // A mark before the selector overrides it, and properties before it are ignored.
            let sides: Vec<(Option<String>, &Branch)> =
                match choice.selector.filter(|_| choice.branches[0].marks.is_none()) {
                    None => vec![(None, &choice.branches[0])],
                    Some(selector) => {
                        let test = self.selector(model, selector)?;
                        [grouped(&test), negated(&test)]
                            .map(Some)
                            .into_iter()
                            .zip(&choice.branches[1..])
                            .collect()
                    }
                };
            if let [(Some(test), _)] = &sides[..] {
                self.parts[2] += &format!("assume {input} != {value} || {test}\n");
            }
            let is_split = sides.len() > 1 && sides.iter().any(|it| it.1.marks.is_some());
            for (at, (test, branch)) in sides.iter().enumerate() {
                let taken = test
                    .as_ref()
                    .filter(|_| sides.len() > 1)
                    .map_or(is_it.clone(), |test| format!("{is_it} && {test}"));
                let label = if at == 0 {
                    value.clone()
                } else {
                    format!("{} (else)\"", &value[..value.len() - 1])
                };
                if at == 0 || is_split {
                    lines += &format!(
                        "    {label}: {}{}\n",
                        if is_split { &taken } else { &is_it },
                        branch.marks.unwrap_or_default()
                    );
                }
                if branch.marks.is_none() {
                    selectable.push(test.clone().filter(|_| is_split || sides.len() == 1));
                    sets.extend(
                        branch.properties.iter().map(|&property| (property, taken.clone())),
                    );
                }
            }
        }
        let mut when = String::new();
        if let Some(tests) = selectable.into_iter().collect::<Option<IndexSet<String>>>() {
            values.insert(NO_CHOICE.into());
            when = format!(" when {input} != {NO_CHOICE}");
            if !tests.is_empty() {
                self.parts[2] += &format!(
                    "assume {input} != {NO_CHOICE} || {}\n",
                    negated(&tests.iter().join(" || "))
                );
            }
        }
        self.parts[0] += &format!("input {input}: string in {{{}}}\n", values.iter().join(", "));
        self.parts[1] += &format!("category {input}{when} {{\n{lines}}}\n");
        sets.into_iter()
            .for_each(|(property, test)| self.properties.entry(property).or_default().push(test));
        Ok(())
    }

    fn selector(&mut self, model: &Model, mut text: &str) -> Result<String> {
        let (last, mut words) = (text, Vec::new());
        while let Some(first) = {
            text = text.trim_start();
            text.chars().next()
        } {
            let length = match first {
                '&' | '|' if text[1..].starts_with(first) => 2,
                '!' | '(' | ')' | '&' | '|' => 1,
                _ => text
                    .find(|it: char| it.is_whitespace() || "!()&|".contains(it))
                    .unwrap_or(text.len()),
            };
            words.push(&text[..length]);
            text = &text[length..];
        }
        let mut tokens = Tokens { rest: &words, last };
        let test =
            formula(&mut tokens, model, &mut |tokens| self.property(model, tokens.next()), 0)?;
        match tokens.rest {
            [] => Ok(test),
            [extra, ..] => Err(model.error(
                extra,
                "expected `&&`, `||` or `]`",
                "join properties with `&&` or `||`",
            )),
        }
    }

    /// A call that says whether an earlier category has set the property.
    fn property(&mut self, model: &Model, name: &str) -> Result<String> {
        let Some(tests) = self.properties.get(name) else {
            let close = nearest(name, self.properties.keys().copied());
            let help = close.map_or("give it to a choice with `[property …]`".into(), |it| {
                format!("did you mean `{it}`?")
            });
            return Err(model.error(name, format!("no choice has the property `{name}`"), help));
        };
        let function = self.names.get(&format!("{name} {}", tests.len()), &format!("has_{name}"));
        let body = if tests.is_empty() { "false".into() } else { tests.join(" || ") };
        self.functions.insert(format!("fn {function}() -> bool {{ return {body} }}\n"));
        Ok(format!("{function}()"))
    }
}
