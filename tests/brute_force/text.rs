//! A tree as `.pdt` text. The versions are called `old` and `new`.

use crate::tree::{COLOURS, Expr, Function, Kind, Logic, Spec, Statement, TABLE};

pub const VERSIONS: [&str; 2] = ["old", "new"];

pub fn spec(spec: &Spec) -> String {
    let mut text = format!("enum Colour {{ {} }}\n", COLOURS.join(", "));
    text += &format!("const TABLE = {TABLE:?}\noutput out: int\n");
    for input in &spec.inputs {
        text += &format!("input {}: {}", input.name, kind(input.kind));
        if input.kind == Kind::Int {
            if let Some(declared) = input.declared {
                text += &format!(" in {declared}\nassume {}", input.name);
            }
            text += &format!(" in {}..={}", input.low, input.high);
        }
        text += "\n";
    }
    for assumption in &spec.assumptions {
        text += &format!("assume {}\n", logic(assumption));
    }
    for (at, category) in spec.categories.iter().enumerate() {
        let when = category.when.as_ref().map(|when| format!(" when {}", logic(when)));
        text += &format!("category k{at}{} {{\n", when.unwrap_or_default());
        for (at, (test, weight)) in category.choices.iter().enumerate() {
            let test = test.as_ref().map_or("otherwise".to_owned(), logic);
            text += &format!("    c{at}: {test} weight {weight},\n");
        }
        text += "}\n";
    }
    let is_shared = spec.versions[0].functions == spec.versions[1].functions;
    if is_shared {
        text += &functions(&spec.versions[0].functions);
    }
    for (name, version) in VERSIONS.iter().zip(&spec.versions) {
        let own = if is_shared { String::new() } else { functions(&version.functions) };
        text += &format!("version {name} {}\n", braced(&(own + &statements(&version.body))));
    }
    text
}

/// As a cell of a suite.
pub fn value(kind: Kind, value: i64) -> String {
    match kind {
        Kind::Bool => (value == 1).to_string(),
        Kind::Int => value.to_string(),
        Kind::Colour => COLOURS[value as usize].to_owned(),
    }
}

fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool",
        Kind::Int => "int",
        Kind::Colour => "Colour",
    }
}

fn functions(functions: &[Function]) -> String {
    let each = functions.iter().enumerate().map(|(at, function)| {
        format!("fn f{at}(p: int) -> {} {}\n", kind(function.returns), block(&function.body))
    });
    each.collect()
}

fn braced(lines: &str) -> String {
    format!("{{\n{}}}", lines.lines().map(|line| format!("    {line}\n")).collect::<String>())
}

fn block(block: &[Statement]) -> String {
    braced(&statements(block))
}

fn statements(block: &[Statement]) -> String {
    block.iter().map(|each| statement(each) + "\n").collect()
}

fn statement(statement: &Statement) -> String {
    match statement {
        Statement::Let(name, value) => format!("let {name} = {};", expr(value)),
        Statement::Assign(name, value) => format!("{name} = {};", expr(value)),
        Statement::If(arms, otherwise) => {
            let arm = |(test, then): &(crate::tree::Decision, Vec<Statement>)| {
                format!("if {} {}", logic(&test.logic), block(then))
            };
            let last = (!otherwise.is_empty()).then(|| block(otherwise));
            arms.iter().map(arm).chain(last).collect::<Vec<_>>().join(" else ")
        }
        Statement::Match(subject, arms, otherwise) => {
            let arms = arms.iter().map(|(test, then)| (logic(&test.logic), then));
            let arms = arms.chain((!otherwise.is_empty()).then(|| ("_".to_owned(), otherwise)));
            let arms = arms.map(|(pattern, then)| format!("{pattern} => {}\n", block(then)));
            format!("match {} {}", expr(subject), braced(&arms.collect::<String>()))
        }
        Statement::While(test, max, body) => {
            format!("while {} max {max} {}", logic(&test.logic), block(body))
        }
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return(value) => format!("return {};", expr(value)),
        Statement::Error(message) => format!("error {message:?};"),
    }
}

fn logic(tree: &Logic) -> String {
    // A chain of one operator is left flat, as people write it.
    let operand = |operand: &Logic| match (tree, operand) {
        (Logic::And(..) | Logic::Not(_), Logic::Or(..)) | (Logic::Not(_), Logic::And(..)) => {
            format!("({})", logic(operand))
        }
        _ => logic(operand),
    };
    match tree {
        Logic::Condition(condition) => expr(condition),
        Logic::Not(inner) => format!("!{}", operand(inner)),
        Logic::And(left, right) => format!("{} && {}", operand(left), operand(right)),
        Logic::Or(left, right) => format!("{} || {}", operand(left), operand(right)),
    }
}

fn expr(tree: &Expr) -> String {
    match tree {
        Expr::Number(number) => number.to_string(),
        Expr::Colour(colour) => value(Kind::Colour, *colour),
        Expr::Variable(name) => name.clone(),
        Expr::Binary(left, name @ ("min" | "max"), right) => {
            format!("{name}({}, {})", expr(left), expr(right))
        }
        Expr::Binary(left, operator, right) => {
            format!("({} {operator} {})", expr(left), expr(right))
        }
        Expr::Between(subject, low, high) => format!("({} in {low}..={high})", expr(subject)),
        Expr::Pattern(values) => values.iter().map(i64::to_string).collect::<Vec<_>>().join(" | "),
        Expr::Table(index) => format!("TABLE[{}]", expr(index)),
        Expr::Call(function, argument) => format!("f{function}({})", expr(argument)),
        Expr::Decide(decision) => format!("({})", logic(&decision.logic)),
        Expr::Choose(test, then, otherwise) => {
            format!("({} ? {} : {})", logic(&test.logic), expr(then), expr(otherwise))
        }
    }
}
