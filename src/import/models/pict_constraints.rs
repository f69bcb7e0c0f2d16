//! PICT's constraints, as assumptions. Each term is worked out on the parameter's values, so PICT's
//! rules for case, aliases and numbers need no counterpart in the spec.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Model;
use super::formula::{Tokens, formula, grouped, negated};
use super::pict::{Parameter, Value, find, number};
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn assumptions<'t>(
    model: &mut Model<'t>,
    parameters: &[Parameter],
    lines: impl Iterator<Item = &'t str>,
) -> Result<String> {
    let mut all = Vec::new();
    for line in lines {
        split(model, line, &mut all)?;
    }
    let mut tokens = Tokens { rest: &all, last: all.last().copied().unwrap_or_default() };
    let (mut text, mut warnings) = (String::new(), Vec::new());
    while !tokens.rest.is_empty() {
        let mut read = |tokens: &mut Tokens| {
            formula(tokens, model, &mut |tokens| term(tokens, model, parameters, &mut warnings), 0)
        };
        if tokens.take(&["if"]) {
            let test = read(&mut tokens)?;
            tokens.expect("THEN", model)?;
            text += &format!("assume {} || {}\n", negated(&test), read(&mut tokens)?);
            if tokens.take(&["else"]) {
                text += &format!("assume {test} || {}\n", read(&mut tokens)?);
            }
        } else {
            text += &format!("assume {}\n", read(&mut tokens)?);
        }
        tokens.expect(";", model)?;
    }
    model.warnings.append(&mut warnings);
    Ok(text)
}

/// Adds the tokens of a line: `[names]`, `"strings"`, words and signs.
fn split<'t>(model: &Model, mut line: &'t str, tokens: &mut Vec<&'t str>) -> Result<()> {
    let is_word = |letter: char| letter.is_alphanumeric() || "._+-".contains(letter);
    while let Some(first) = line.chars().next().filter(|&it| it != '#') {
        let length = match first {
            '[' | '"' => {
                let (close, mut is_escaped) = (if first == '[' { ']' } else { '"' }, false);
                let end = line.char_indices().skip(1).find(|&(_, letter)| {
                    let closes = !is_escaped && letter == close;
                    is_escaped = letter == '\\' && !is_escaped;
                    closes
                });
                end.ok_or_else(|| {
                    model.error(
                        line,
                        format!("this has no closing `{close}`"),
                        "add it on the same line",
                    )
                })?
                .0 + 1
            }
            _ if ["<>", "<=", ">="].iter().any(|sign| line.starts_with(sign)) => 2,
            _ if is_word(first) => line.find(|letter| !is_word(letter)).unwrap_or(line.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&line[..length]);
        line = line[length..].trim_start();
    }
    Ok(())
}

fn unescaped(text: &str) -> String {
    let mut letters = text.chars();
    std::iter::from_fn(|| {
        letters.next().map(|it| if it == '\\' { letters.next().unwrap_or(it) } else { it })
    })
    .collect()
}

fn bracketed(token: &str) -> Option<&str> {
    token.strip_prefix('[')?.strip_suffix(']')
}

fn is_numeric(parameter: &Parameter) -> bool {
    parameter.values.iter().all(|it| number(it.names[0]).is_some())
}

fn compare(a: &str, b: &str, is_numeric: bool) -> Ordering {
    if is_numeric { number(a).cmp(&number(b)) } else { a.to_lowercase().cmp(&b.to_lowercase()) }
}

/// `*` is any run of characters, and `?` any one.
fn is_like(text: &str, pattern: &str) -> bool {
    let letters = text.to_lowercase().chars().collect_vec();
    let mut reached: Vec<bool> = (0..=letters.len()).map(|at| at == 0).collect();
    for sign in pattern.to_lowercase().chars() {
        let fits = |at: usize| match sign {
            '*' => reached[..=at].contains(&true),
            _ => at > 0 && reached[at - 1] && (sign == '?' || sign == letters[at - 1]),
        };
        reached = (0..=letters.len()).map(fits).collect();
    }
    reached[letters.len()]
}

fn term(
    tokens: &mut Tokens,
    model: &Model,
    parameters: &[Parameter],
    warnings: &mut Vec<Diagnostic>,
) -> Result<String> {
    let first = tokens.next();
    if let Some(is_negative) =
        ["ispositive", "isnegative"].iter().position(|it| first.eq_ignore_ascii_case(it))
    {
        return sign_test(tokens, model, parameters, is_negative == 1);
    }
    let Some(name) = bracketed(first) else {
        return Err(model.error(
            first,
            "expected a parameter",
            "write its name in brackets: `[Size] > 10`",
        ));
    };
    let left = find(parameters, name, model)
        .or_else(|error| find(parameters, &unescaped(name), model).map_err(|_| error))?;
    let (is_numeric, is_negated) = (self::is_numeric(left), tokens.take(&["not"]));
    let mut constant =
        |token: &str, must_exist: bool| {
            let text = token.strip_prefix('"').and_then(|it| it.strip_suffix('"')).map(unescaped);
            let text = match (text, number(token)) {
                (Some(text), _) if !is_numeric => text,
                (None, Some(_)) if is_numeric => token.to_owned(),
                _ => {
                    let kind = if is_numeric { "a number" } else { "a string in double quotes" };
                    return Err(model.error(
                        token,
                        format!("`{}` needs {kind}", left.name),
                        "a parameter is numeric if all its values are",
                    ));
                }
            };
            if must_exist
                && left.values.iter().all(|it| compare(it.names[0], &text, is_numeric).is_ne())
            {
                let warning = Diagnostic::warning(format!("`{}` has no value {token}", left.name));
                warnings.push(model.at(
                    token,
                    warning.help("check its spelling; only a value's first name counts"),
                ));
            }
            Ok(text)
        };
    if tokens.take(&["like"]) {
        let pattern = constant(tokens.next(), false)?;
        return Ok(left.among(|it| is_like(it.names[0], &pattern) != is_negated));
    }
    if tokens.take(&["in"]) {
        tokens.expect("{", model)?;
        let mut set = vec![constant(tokens.next(), true)?];
        while tokens.take(&[","]) {
            set.push(constant(tokens.next(), true)?);
        }
        tokens.expect("}", model)?;
        return Ok(left.among(|it| {
            set.iter().any(|own| compare(it.names[0], own, is_numeric).is_eq()) != is_negated
        }));
    }
    let sign = tokens.next();
    let holds: fn(Ordering) -> bool = match sign {
        "=" if !is_negated => Ordering::is_eq,
        "<>" if !is_negated => Ordering::is_ne,
        "<" if !is_negated => Ordering::is_lt,
        "<=" if !is_negated => Ordering::is_le,
        ">" if !is_negated => Ordering::is_gt,
        ">=" if !is_negated => Ordering::is_ge,
        _ => {
            return Err(model.error(
                sign,
                "expected a relation",
                "write `=`, `<>`, `<`, `<=`, `>`, `>=`, `IN` or `LIKE`",
            ));
        }
    };
    let other = tokens.next();
    let Some(name) = bracketed(other) else {
        let text = constant(other, ["=", "<>"].contains(&sign))?;
        return Ok(left.among(|it| holds(compare(it.names[0], &text, is_numeric))));
    };
    let right = find(parameters, name, model)?;
    if self::is_numeric(right) != is_numeric {
        return Err(model.error(
            other,
            "a numeric parameter is compared with a string",
            "compare two of one kind",
        ));
    }
    let case = |own: &Value| {
        let partners = right.among(|it| holds(compare(own.names[0], it.names[0], is_numeric)));
        (partners != "false")
            .then(|| format!("{} && {partners}", left.among(|it| it.names == own.names)))
    };
    Ok(grouped(
        &left
            .values
            .iter()
            .filter_map(case)
            .reduce(|all, one| format!("{all} || {one}"))
            .unwrap_or("false".into()),
    ))
}

/// `IsNegative(Name)`. With no name, whether any parameter is negative, or whether all are positive.
fn sign_test(
    tokens: &mut Tokens,
    model: &Model,
    parameters: &[Parameter],
    is_negative: bool,
) -> Result<String> {
    let mut words = Vec::new();
    if tokens.take(&["("]) {
        words.extend(std::iter::from_fn(|| {
            (![")", ""].contains(&tokens.peek())).then(|| tokens.next())
        }));
        tokens.expect(")", model)?;
    }
    let named = words.first().map(|first| {
        let name = words.iter().map(|it| bracketed(it).unwrap_or(it)).join(" ");
        find(parameters, &name, model).or_else(|_| find(parameters, first, model))
    });
    let all = named.transpose()?.map_or(parameters, std::slice::from_ref).iter();
    let mut tests = all.map(|it| it.among(|value| value.is_negative == is_negative));
    Ok(grouped(&tests.join(if is_negative { " || " } else { " && " })))
}
