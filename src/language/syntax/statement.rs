//! Builds statements.

use super::expression::{SELECTORS, binary};
use super::mistake::assignment_as_test;
use super::reader::{Pair, Reader, children};
use super::{Block, MatchArm, Members, Rule, Stmt, StmtKind};
use crate::diagnostic::{Result, Span};

impl Reader<'_> {
    pub(super) fn block(&self, pair: Pair) -> Result<Block> {
        let mut block = Block { statements: Vec::new(), span: self.span(&pair) };
        for statement in pair.into_inner() {
            self.push_statement(&mut block.statements, statement)?;
        }
        block.statements.shrink_to_fit();
        Ok(block)
    }

    pub(super) fn push_statement(&self, statements: &mut Vec<Stmt>, pair: Pair) -> Result<()> {
        // `return a = b` would otherwise pass as a bare `return` and an assignment.
        if let Some(Stmt { kind: StmtKind::Return(None), span }) = statements.last()
            && pair.as_rule() == Rule::assignment
            && !self
                .sources
                .text(Span { end: self.span(&pair).start, ..*span })
                .contains(['\n', ';'])
        {
            let sign = self.child(&pair, &[Rule::equals, Rule::compound])?;
            return Err(self.refuse(self.span(&sign), assignment_as_test()));
        }
        statements.push(self.statement(pair)?);
        Ok(())
    }

    fn statement(&self, pair: Pair) -> Result<Stmt> {
        let span = self.trimmed_span(&pair);
        let kind = match pair.as_rule() {
            Rule::binding => StmtKind::Let(
                self.first_name(&pair)?,
                self.optional_type(&pair)?,
                self.value(&pair)?,
            ),
            Rule::assignment => self.assignment(&pair)?,
            Rule::branch => self.branch(&pair)?,
            Rule::selection => {
                let arms = children(&pair, &[Rule::arm]).map(|arm| self.arm(arm));
                StmtKind::Match(self.value(&pair)?, arms.collect::<Result<_>>()?)
            }
            Rule::repetition => {
                let mut values = self.values(&pair)?.into_iter();
                StmtKind::While {
                    test: self.sure(values.next())?,
                    max: self.sure(values.next())?.into(),
                    body: self.block(self.child(&pair, &[Rule::block])?)?,
                }
            }
            Rule::kw_break => StmtKind::Break,
            Rule::kw_continue => StmtKind::Continue,
            Rule::leave => StmtKind::Return(self.optional_value(&pair)?),
            Rule::raise => StmtKind::Error(self.first_name(&pair)?),
            Rule::unknown => StmtKind::Unknown(self.first_name(&pair)?),
            Rule::assertion => {
                let message = children(&pair, &[Rule::string]).next().map(|text| self.name(text));
                StmtKind::Assert(self.value(&pair)?, message.transpose()?)
            }
            Rule::call => StmtKind::Call(self.first_name(&pair)?, self.values(&pair)?),
            _ => return Err(self.unreadable(span)),
        };
        Ok(Stmt { kind, span })
    }

    fn assignment(&self, pair: &Pair) -> Result<StmtKind> {
        let path = children(pair, SELECTORS).map(|step| self.selector(&step));
        let operator = children(pair, &[Rule::compound]).next().and_then(|sign| {
            Some((binary(sign.as_str().trim_end_matches('='))?, self.span(&sign)))
        });
        Ok(StmtKind::Assign {
            target: self.first_name(pair)?,
            path: path.collect::<Result<_>>()?,
            operator,
            value: self.value(pair)?,
        })
    }

    fn branch(&self, pair: &Pair) -> Result<StmtKind> {
        let mut blocks = children(pair, &[Rule::block]).map(|block| self.block(block));
        let mut arms = Vec::with_capacity(1);
        for test in children(pair, &[Rule::expression]) {
            arms.push((self.expression(test)?, self.sure(blocks.next())??));
        }
        Ok(StmtKind::If(arms, blocks.next().transpose()?))
    }

    fn arm(&self, pair: Pair) -> Result<MatchArm> {
        let mut parts = pair.into_inner();
        let (head, body) = (self.sure(parts.next())?, self.sure(parts.next())?);
        let patterns = match head.as_rule() {
            Rule::wildcard => Members { list: Vec::new(), span: self.span(&head) },
            _ => self.members(head)?,
        };
        let body = if body.as_rule() == Rule::block {
            self.block(body)?
        } else {
            let only = self.statement(body)?;
            Block { span: only.span, statements: vec![only] }
        };
        Ok(MatchArm { patterns, body })
    }
}
