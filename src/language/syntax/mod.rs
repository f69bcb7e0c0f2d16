//! The parser, from text to syntax tree. The only user of pest.
//!
//! Each declaration reports its first syntax error. Every node has a span, operator chains are
//! flat, and nesting is bounded by `MAX_NESTING`.

mod declaration;
mod expression;
mod format;
mod limits;
mod literal;
mod mistake;
mod reader;
mod statement;
mod tokens;
mod tree;

use pest::Parser;

use crate::diagnostic::{Error, Result, Sources, Span};
use limits::too_deep;
use reader::Reader;

pub(crate) use expression::binary;
pub(crate) use format::format;
pub(crate) use limits::{MAX_BYTES, MAX_NESTING, Size, check_size};
pub(crate) use tokens::{is_requirement_id, one_line, tag_lists, tags_in, tokens, words};
pub(crate) use tree::{
    Binary, Block, Category, Choice, Constant, Declaration, Expr, ExprKind, Field, Function,
    Global, Group, Harness, Link, MatchArm, Member, Members, Name, Record, Selector, Stmt,
    StmtKind, TypeName, Unary, Version,
};

/// Enough for the generated parser at the deepest nesting, even unoptimised.
const PARSER_STACK: usize = 32 << 20;

const MAX_ERRORS: usize = 100;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/pdt.pest"]
struct Grammar;

/// Reads the file that `whole` spans.
pub(crate) fn parse(sources: &Sources, whole: Span) -> Result<Vec<Declaration>> {
    let mut reader = Reader::new(sources, whole);
    reader.survey()?;
    stacker::maybe_grow(PARSER_STACK, PARSER_STACK, || {
        let (mut declarations, mut errors) = (Vec::new(), Vec::new());
        while errors.len() < MAX_ERRORS {
            match reader.next_declaration() {
                Ok(Some(declaration)) => declarations.push(declaration),
                Ok(None) => break,
                Err(error) => {
                    errors.extend_from_slice(error.diagnostics());
                    reader.recover(&error);
                }
            }
        }
        Error::unless_empty(errors).map(|()| declarations)
    })
}

impl Reader<'_> {
    fn next_declaration(&mut self) -> Result<Option<Declaration>> {
        let parsed = Grammar::parse(Rule::next, self.text).ok();
        let next = self.sure(parsed.and_then(|mut pairs| pairs.next()))?;
        self.first_mistake(&next)?;
        let length = next.as_span().end();
        let pair = next.into_inner().find(|pair| pair.as_rule() != Rule::EOI);
        let declaration = pair.map(|pair| self.declaration(pair)).transpose()?;
        self.advance(length);
        Ok(declaration)
    }
}
