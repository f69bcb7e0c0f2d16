//! An expression as C, for reports: as it was written, or rebuilt where a macro made it.

use super::tree::{Expr, ExprKind, Unit};
use crate::language::syntax::Binary;

pub(super) fn describe(unit: &Unit, expr: &Expr) -> String {
    match unit.written(expr.at) {
        "" => crate::deep(|| rebuilt(unit, expr)),
        text => words(text).collect::<Vec<_>>().join(" "),
    }
}

/// Whether two pieces of code differ only in spaces and comments.
pub(crate) fn same_text(codes: [&str; 2]) -> bool {
    let [these, those] = codes.map(|code| words(code).flat_map(str::chars));
    these.eq(those)
}

/// The runs of text between spaces, line breaks and comments.
pub(super) fn words(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = code;
    let pieces = std::iter::from_fn(move || {
        let start = ["/*", "//"]
            .iter()
            .filter_map(|mark| rest.find(mark))
            .min()
            .filter(|&at| !rest[..at].contains('"'));
        let (piece, comment) = rest.split_at(start.unwrap_or(rest.len()));
        let end = if comment.starts_with("/*") { "*/" } else { "\n" };
        let is_done = rest.is_empty();
        rest = comment
            .get(2..)
            .and_then(|comment| comment.split_once(end))
            .map_or("", |(_, after)| after);
        (!is_done).then_some(piece)
    });
    pieces.flat_map(str::split_whitespace).filter(|&word| word != "\\")
}

fn operand(unit: &Unit, expr: &Expr) -> String {
    let text = describe(unit, expr);
    let has_operator = match &expr.kind {
        ExprKind::Convert { operand: inner, is_written: false } => return operand(unit, inner),
        ExprKind::Binary(..)
        | ExprKind::Logic { .. }
        | ExprKind::Conditional(..)
        | ExprKind::Comma(..)
        | ExprKind::Assign(..) => true,
        _ => false,
    };
    let is_call =
        text.ends_with(')') && text.split('(').next().is_some_and(|name| !name.contains(' '));
    if has_operator && text.contains(' ') && !(is_call && expr.at.text != (0, 0)) {
        format!("({text})")
    } else {
        text
    }
}

fn rebuilt(unit: &Unit, expr: &Expr) -> String {
    let part = |expr| operand(unit, expr);
    match &expr.kind {
        ExprKind::Int(number) => number.to_string(),
        ExprKind::Float(number) => format!("{number:?}"),
        ExprKind::Text(bytes) => format!("\"{}\"", bytes[..bytes.len() - 1].escape_ascii()),
        ExprKind::Variable(id) => unit.variables[*id].name.clone(),
        ExprKind::Function(id) => unit.functions[*id].name.clone(),
        ExprKind::Deref(pointer) => format!("*{}", part(pointer)),
        ExprKind::Index(base, position) => format!("{}[{}]", part(base), describe(unit, position)),
        ExprKind::Field(base, record, field) => {
            let name = &unit.records[*record].fields[*field].name;
            match &base.kind {
                ExprKind::Deref(pointer) => format!("{}->{name}", part(pointer.unconverted())),
                _ if name.is_empty() => part(base),
                _ => format!("{}.{name}", part(base)),
            }
        }
        ExprKind::AddressOf(inner) => format!("&{}", part(inner)),
        ExprKind::Convert { operand: inner, is_written: false } => describe(unit, inner),
        ExprKind::Convert { operand: inner, .. } => {
            format!("({}){}", unit.types[expr.ty].spelling, part(inner))
        }
        ExprKind::Negate(inner) => format!("-{}", part(inner)),
        ExprKind::Complement(inner) => format!("~{}", part(inner)),
        ExprKind::Not(inner) => format!("!{}", part(inner)),
        ExprKind::Binary(operator, left, right) => {
            format!("{} {} {}", part(left), operator.symbol(), part(right))
        }
        ExprKind::Logic { is_or, left, right } => {
            format!("{} {} {}", part(left), if *is_or { "||" } else { "&&" }, part(right))
        }
        ExprKind::Conditional(test, this, that) => {
            format!("{} ? {} : {}", part(test), part(this), part(that))
        }
        ExprKind::Comma(left, right) => format!("{}, {}", part(left), part(right)),
        ExprKind::Assign(left, right) => format!("{} = {}", part(left), part(right)),
        ExprKind::Update { operator, target, operand: Some(right), .. } => {
            format!("{} {}= {}", part(target), operator.symbol(), part(right))
        }
        ExprKind::Update { operator, target, gives_old, .. } => {
            let sign = if *operator == Binary::Add { "++" } else { "--" };
            if *gives_old { part(target) + sign } else { sign.to_owned() + &part(target) }
        }
        ExprKind::Call(callee, arguments) => {
            let arguments: Vec<String> =
                arguments.iter().map(|argument| describe(unit, argument)).collect();
            format!("{}({})", part(callee), arguments.join(", "))
        }
        ExprKind::Literal(_) | ExprKind::Block(_) | ExprKind::Unsupported(_) => "({…})".into(),
    }
}
