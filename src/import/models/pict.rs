//! PICT's parameters and sub-models. Each parameter becomes an input and a category.

use itertools::Itertools;

use super::pict_constraints::assumptions;
use super::{Model, quoted};
use crate::diagnostic::{Diagnostic, Result, nearest};
use crate::import::Names;
use crate::number::{Number, parse_number, show_number};

#[derive(Clone)]
pub(super) struct Value<'t> {
    /// Constraints know only the first.
    pub names: Vec<&'t str>,
    pub is_negative: bool,
    weight: Option<u32>,
}

pub(super) struct Parameter<'t> {
    pub name: &'t str,
    pub input: String,
    pub values: Vec<Value<'t>>,
    /// Whether its input is a number. It is not if that would change how a value is written.
    pub is_number: bool,
}

pub(super) fn number(text: &str) -> Option<Number> {
    parse_number(text.strip_prefix('+').unwrap_or(text)).filter(|_| !text.contains('/'))
}

pub(super) fn is_same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

pub(super) fn find<'p, 't>(
    all: &'p [Parameter<'t>],
    name: &str,
    model: &Model,
) -> Result<&'p Parameter<'t>> {
    all.iter().find(|it| is_same(it.name, name.trim())).ok_or_else(|| {
        let close = nearest(name, all.iter().map(|it| it.name));
        let help = close.map_or("declare it first".into(), |it| format!("did you mean `{it}`?"));
        model.error(name, format!("no parameter is called `{}`", name.trim()), help)
    })
}

impl Parameter<'_> {
    fn literal(&self, name: &str) -> String {
        if self.is_number { name.to_owned() } else { quoted(name) }
    }

    /// The test that its value is one that `is_in`.
    pub fn among(&self, is_in: impl Fn(&Value) -> bool) -> String {
        let names = |wanted: bool| {
            let own = self.values.iter().filter(|it| is_in(it) == wanted).flat_map(|it| &it.names);
            own.map(|name| self.literal(name)).collect_vec()
        };
        match (&names(true)[..], &names(false)[..]) {
            ([], _) => "false".into(),
            (_, []) => "true".into(),
            ([only], _) => format!("{} == {only}", self.input),
            (_, [only]) => format!("{} != {only}", self.input),
            (inside, _) => format!("{} in {{{}}}", self.input, inside.join(", ")),
        }
    }

    fn declarations(&self) -> [String; 2] {
        let (input, names) = (&self.input, || self.values.iter().flat_map(|it| &it.names));
        let ty = match self.is_number {
            true if names().any(|it| it.contains('.')) => "real",
            true => "int",
            false => "string",
        };
        let declaration = format!(
            "input {input}: {ty} in {{{}}}\n",
            names().map(|it| self.literal(it)).join(", ")
        );
        let is_plain = |it: &Value| {
            it.names.len() == 1
                && !it.is_negative
                && it.weight.is_none()
                && quoted(it.names[0]).len() == it.names[0].len() + 2
        };
        let choice = |value: &Value| {
            let set = value.names.iter().map(|it| self.literal(it)).join(", ");
            let test =
                if value.names.len() == 1 { format!("== {set}") } else { format!("in {{{set}}}") };
            let weight = value.weight.map_or(String::new(), |it| format!(" weight {it}"));
            format!(
                "    {}: {input} {test}{weight}{}\n",
                quoted(value.names[0]),
                if value.is_negative { " invalid" } else { "" }
            )
        };
        let category = match self.values.iter().all(is_plain) {
            // A result is not combined: the constraints settle it.
            _ if self.name.starts_with('$') => String::new(),
            true => format!("category {input}\n"),
            false => {
                format!("category {input} {{\n{}}}\n", self.values.iter().map(choice).join(""))
            }
        };
        [declaration, category]
    }
}

fn is_constraint(line: &str) -> bool {
    let upper = line.to_uppercase();
    let rest = upper.strip_prefix("IF").unwrap_or(&upper);
    let rest = rest.trim_start_matches(['(', ' ', '\t']);
    let rest = rest.strip_prefix("NOT").unwrap_or(rest).trim_start_matches(['(', ' ', '\t']);
    let is_call =
        ["ISNEGATIVE", "ISPOSITIVE"].iter().any(|it| rest.starts_with(it)) && !line.contains(':');
    rest.is_empty() || rest.starts_with('[') || is_call
}

pub(super) fn spec(model: &mut Model) -> Result<String> {
    let (mut parameters, mut names, mut groups) = (Vec::new(), Names::default(), String::new());
    let mut lines = model.lines().peekable();
    while let Some(line) = lines.next_if(|line| !is_constraint(line)) {
        match line.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some((members, order)) => {
                groups += &group(model, &parameters, members, order, groups.lines().count())?
            }
            None => parameters.push(parameter(model, &parameters, line, &mut names)?),
        }
    }
    let assumptions = assumptions(model, &parameters, lines)?;
    let (inputs, categories): (String, String) =
        parameters.iter().map(|it| <(String, String)>::from(it.declarations())).collect();
    Ok([inputs, categories, groups, assumptions].iter().filter(|it| !it.is_empty()).join("\n"))
}

fn parameter<'t>(
    model: &mut Model<'t>,
    earlier: &[Parameter<'t>],
    line: &'t str,
    names: &mut Names,
) -> Result<Parameter<'t>> {
    let Some((name, list)) = line.split_once(':').or_else(|| line.split_once(',')) else {
        return Err(model.error(
            line,
            "this parameter has no values",
            "write `Name: first, second`",
        ));
    };
    if name.split_once('@').is_some_and(|(_, order)| number(order.trim()).is_some()) {
        return Err(model.error(
            name,
            "a parameter cannot have an order of its own",
            "put it in a sub-model: `{ A, B, C } @ 3`",
        ));
    }
    let (name, mut values) = (name.trim(), Vec::<Value>::new());
    if earlier.iter().any(|it| is_same(it.name, name)) {
        return Err(model.error(
            name,
            format!("`{name}` is declared twice"),
            "rename one; case does not tell names apart",
        ));
    }
    for written in list.split(',').map(str::trim) {
        let other = written.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let copied = other.and_then(|other| earlier.iter().find(|it| is_same(it.name, other)));
        for mut value in copied.map_or_else(|| vec![self::value(written)], |it| it.values.clone()) {
            let count = value.names.len();
            value.names = value
                .names
                .into_iter()
                .unique()
                .filter(|name| values.iter().all(|it| !it.names.contains(name)))
                .collect();
            if value.names.len() < count {
                let warning = Diagnostic::warning(format!(
                    "`{name}` has this value twice, and it counts once"
                ));
                model.warnings.push(model.at(written, warning));
            }
            values.extend((!value.names.is_empty()).then_some(value));
        }
    }
    let is_number = values
        .iter()
        .flat_map(|it| &it.names)
        .all(|&it| number(it).is_some_and(|own| show_number(&own, 0) == it));
    Ok(Parameter { name, input: names.fresh(name.trim_start_matches('$')), values, is_number })
}

/// Reads `~Server | Datacenter (10)`.
fn value(written: &str) -> Value<'_> {
    let weighed = written.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let weighed = weighed.and_then(|(names, weight)| {
        Some((names, weight.trim().parse().ok().filter(|&it| it > 0)?))
    });
    let names = weighed.map_or(written, |it| it.0);
    let positive = names.strip_prefix('~').unwrap_or(names);
    Value {
        names: positive.split('|').map(str::trim).collect(),
        is_negative: names.starts_with('~'),
        weight: weighed.map(|it| it.1),
    }
}

/// A sub-model with no order of its own adds nothing.
fn group(
    model: &Model,
    parameters: &[Parameter],
    members: &str,
    order: &str,
    earlier: usize,
) -> Result<String> {
    let inputs = members.split(',').map(|name| Ok(&find(parameters, name, model)?.input));
    let inputs = inputs.collect::<Result<Vec<_>>>()?.into_iter().unique().collect_vec();
    match order.trim().strip_prefix('@').map(|it| it.trim().parse::<usize>()) {
        None if order.trim().is_empty() => Ok(String::new()),
        Some(Ok(strength @ 1..)) => Ok(format!(
            "group submodel{} strength {} {{ {} }}\n",
            earlier + 1,
            strength.min(inputs.len()),
            inputs.iter().join(", ")
        )),
        _ => Err(model.error(order, "this is no order", "write `{ A, B, C } @ 3`")),
    }
}
