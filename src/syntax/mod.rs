//! Text to tree. The only user of pest.
//!
//! Parsing stops at a file's first mistake. Every node has a span, chains are flat, and no tree is
//! nested more deeply than the stated limit allows.

mod declaration;
mod expression;
mod format;
mod literal;
mod mistake;
mod reader;
mod statement;
mod tokens;
mod tree;

use pest::Parser;

use crate::diagnostic::{Diagnostic, Result, Sources, Span};
use reader::Reader;

pub(crate) use format::format;
pub(crate) use tokens::{count_tokens, one_line};
pub(crate) use tree::{
    Binary, Block, Category, Choice, Constant, Declaration, Expr, ExprKind, Function, Global, Link,
    MatchArm, Member, Members, Name, Stmt, StmtKind, TypeName, Unary, Version,
};

pub(crate) const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_NESTING: usize = 200;

/// Enough for the generated parser at the deepest nesting, even unoptimised.
const PARSER_STACK: usize = 32 << 20;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pdt.pest"]
struct Grammar;

/// Reads the file that `whole` spans.
pub(crate) fn parse(sources: &Sources, whole: Span) -> Result<Vec<Declaration>> {
    let mut reader = Reader::new(sources, whole);
    reader.survey()?;
    stacker::maybe_grow(PARSER_STACK, PARSER_STACK, || {
        let mut declarations = Vec::new();
        loop {
            let parsed = Grammar::parse(Rule::next, reader.text).ok();
            let next = reader.sure(parsed.and_then(|mut pairs| pairs.next()))?;
            reader.first_mistake(&next)?;
            let length = next.as_span().end();
            match next.into_inner().find(|pair| pair.as_rule() != Rule::EOI) {
                Some(pair) => declarations.push(reader.declaration(pair)?),
                None => return Ok(declarations),
            }
            reader.advance(length);
        }
    })
}

/// Refuses a spec that the file `name` brings to this many `bytes`, if they are too many.
pub(crate) fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error(format!("{name} takes the spec past 16 MiB, the limit with includes"))
        .help("move the versions that you are not comparing to another spec")
        .into())
}

fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("this is nested more than {MAX_NESTING} deep, which is the limit"))
        .help("move the inner part into a `let` or a function")
}
