//! Strings, passed to Z3 as code points. The `z3` crate's own functions would pass bytes.

use z3::ast::Ast as _;
use z3::{Context, ast};

use super::translate::Ast;
use crate::language::model::Op;

/// The highest code point that Z3 supports.
const LAST_CHARACTER: u32 = 0x2FFFF;
/// The most bytes to which a repetition in a model is expanded.
const LONGEST: usize = 1 << 20;

pub(super) fn constant(text: &str) -> Option<ast::String> {
    let points: Vec<u32> = text.chars().map(u32::from).collect();
    if points.iter().any(|&point| point > LAST_CHARACTER) {
        return None;
    }
    let context = Context::thread_local();
    // SAFETY: the length is that of `points`, which Z3 copies.
    unsafe {
        z3_sys::Z3_mk_u32string(context.get_z3_context(), points.len() as u32, points.as_ptr())
            .map(|ast| ast::String::wrap(&context, ast))
    }
}

/// Reads a string from a model, where a long one is a tree of concatenations and repetitions.
pub(super) fn read(text: &ast::String) -> Option<String> {
    let parts = text.children();
    let part = |part: &ast::Dynamic| read(&part.as_string()?);
    match (text.safe_decl().ok()?.name().as_str(), &parts[..]) {
        ("str.++" | "seq.++", _) => parts.iter().map(part).collect(),
        ("str.power" | "seq.power", [unit, times]) => {
            let (unit, times) = (part(unit)?, usize::try_from(times.as_int()?.as_u64()?).ok()?);
            (unit.len().checked_mul(times)? <= LONGEST).then(|| unit.repeat(times))
        }
        _ => literal(text),
    }
}

/// A surrogate is not a valid `char`, so it becomes `x`. Checking the model catches any harm.
fn literal(literal: &ast::String) -> Option<String> {
    let (context, ast) = (literal.get_ctx().get_z3_context(), literal.get_z3_ast());
    // SAFETY: `ast` is a live string literal, and `points` has room for all of it.
    let points = unsafe {
        z3_sys::Z3_is_string(context, ast).then_some(())?;
        let length = z3_sys::Z3_get_string_length(context, ast);
        let mut points = vec![0; length as usize];
        z3_sys::Z3_get_string_contents(context, ast, length, points.as_mut_ptr());
        points
    };
    Some(points.into_iter().map(|point| char::from_u32(point).unwrap_or('x')).collect())
}

pub(super) fn apply(op: Op, args: &[Ast]) -> Option<Ast> {
    Some(match (op, args) {
        (Op::Select, [Ast::Bool(test), Ast::String(a), Ast::String(b)]) => {
            Ast::String(test.ite(a, b))
        }
        (Op::Len, [Ast::String(a)]) => Ast::Int(a.length()),
        (Op::Concat, [Ast::String(a), Ast::String(b)]) => Ast::String(ast::String::concat(&[a, b])),
        (Op::Eq, [Ast::String(a), Ast::String(b)]) => Ast::Bool(a.eq(b)),
        (Op::StartsWith, [Ast::String(a), Ast::String(b)]) => Ast::Bool(b.prefix(a)),
        (Op::EndsWith, [Ast::String(a), Ast::String(b)]) => Ast::Bool(b.suffix(a)),
        (Op::Contains, [Ast::String(a), Ast::String(b)]) => Ast::Bool(a.contains(b)),
        _ => return None,
    })
}
