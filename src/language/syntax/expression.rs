//! Builds expressions from the grammar's flat runs of operands and operators, by precedence
//! climbing.

use std::iter::Peekable;

use pest::iterators::Pairs;

use super::reader::{Pair, Reader, children};
use super::{
    Binary, Expr, ExprKind, Link, MAX_NESTING, Member, Members, Rule, Selector, Unary, one_line,
    too_deep,
};
use crate::diagnostic::{Diagnostic, Result, Span};

type Run<'p> = Peekable<Pairs<'p, Rule>>;

pub(super) const SELECTORS: &[Rule] = &[Rule::index, Rule::dot];

// Precedence levels, loosest first. The tighter ones are in `level`.
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;

pub(crate) fn binary(symbol: &str) -> Option<Binary> {
    Binary::SYMBOLS.iter().find(|it| it.1 == symbol).map(|it| it.0)
}

/// The precedence of `pair`, if it is an infix operator.
fn level(pair: &Pair) -> Option<u8> {
    match pair.as_rule() {
        Rule::membership => Some(COMPARISON),
        Rule::tight | Rule::loose => Some(match pair.as_str() {
            "||" | "or" => OR,
            "&&" | "and" => AND,
            "|" => 4,
            "^" => 5,
            "&" => 6,
            "<<" | ">>" => 7,
            "+" | "-" => 8,
            "*" | "/" | "%" => 9,
            _ => COMPARISON,
        }),
        _ => None,
    }
}

impl Reader<'_> {
    /// The expressions among the children of `pair`.
    pub(super) fn values(&self, pair: &Pair) -> Result<Vec<Expr>> {
        children(pair, &[Rule::expression]).map(|value| self.expression(value)).collect()
    }

    pub(super) fn optional_value(&self, pair: &Pair) -> Result<Option<Expr>> {
        children(pair, &[Rule::expression]).next().map(|value| self.expression(value)).transpose()
    }

    pub(super) fn value(&self, pair: &Pair) -> Result<Expr> {
        self.sure(self.optional_value(pair)?)
    }

    pub(super) fn expression(&self, pair: Pair) -> Result<Expr> {
        let mut run = pair.into_inner().peekable();
        let mut last = self.bind(&mut run, OR)?;
        let start = last.span;
        let mut arms = Vec::new();
        while run.next_if(|next| next.as_rule() == Rule::question).is_some() {
            arms.push((last, self.expression(self.sure(run.next())?)?));
            last = self.bind(&mut run, OR)?;
        }
        if arms.is_empty() {
            return Ok(last);
        }
        Ok(Expr { span: start.to(last.span), kind: ExprKind::Conditional(arms, last.into()) })
    }

    /// Parses an expression whose operators all have at least the precedence `loosest`.
    fn bind(&self, run: &mut Run, loosest: u8) -> Result<Expr> {
        let mut left = self.operand(run)?;
        while let Some(found) = run.peek().and_then(level).filter(|&found| found >= loosest) {
            left = match found {
                OR | AND => self.logic(left, run, found)?,
                COMPARISON => self.comparison(left, run)?,
                _ => self.chain(left, run, found)?,
            };
        }
        Ok(left)
    }

    fn logic(&self, first: Expr, run: &mut Run, binding: u8) -> Result<Expr> {
        let mut span = first.span;
        let mut operands = vec![first];
        while run.next_if(|next| level(next) == Some(binding)).is_some() {
            let operand = self.bind(run, binding + 1)?;
            span = span.to(operand.span);
            operands.push(operand);
        }
        Ok(Expr { kind: ExprKind::Logic { stops_on: binding == OR, operands }, span })
    }

    fn chain(&self, first: Expr, run: &mut Run, binding: u8) -> Result<Expr> {
        let mut span = first.span;
        let mut links = Vec::with_capacity(1);
        while let Some(sign) = run.next_if(|next| level(next) == Some(binding)) {
            let link = self.link(&sign, run, binding)?;
            span = span.to(link.operand.span);
            links.push(link);
        }
        Ok(Expr { kind: ExprKind::Chain(first.into(), links), span })
    }

    fn link(&self, sign: &Pair, run: &mut Run, binding: u8) -> Result<Link> {
        let operator = self.sure(binary(sign.as_str()))?;
        Ok(Link { operator, span: self.span(sign), operand: self.bind(run, binding + 1)? })
    }

    fn comparison(&self, left: Expr, run: &mut Run) -> Result<Expr> {
        let sign = self.sure(run.next())?;
        let start = left.span;
        let (kind, right) = if sign.as_rule() == Rule::membership {
            let members = self.members(self.child(&sign, &[Rule::set, Rule::member])?)?;
            let negated = children(&sign, &[Rule::kw_not]).next().is_some();
            let right = members.span;
            (ExprKind::In { subject: left.into(), members: members.into(), negated }, right)
        } else {
            let link = self.link(&sign, run, COMPARISON)?;
            let right = link.operand.span;
            (ExprKind::Chain(left.into(), vec![link]), right)
        };
        let Some(next) = run.next_if(|next| level(next).is_some_and(|next| next >= COMPARISON))
        else {
            return Ok(Expr { kind, span: start.to(right) });
        };
        let quote = |span: Span| one_line(self.sources.text(span));
        let help = if sign.as_rule() == Rule::loose && next.as_rule() == Rule::loose {
            let second = right.to(self.bind(run, COMPARISON + 1)?.span);
            format!("write `{} && {}`", quote(start.to(right)), quote(second))
        } else {
            "join the tests with `&&`, or put the first in parentheses".to_owned()
        };
        let error = Diagnostic::error("comparisons cannot be chained").help(help);
        Err(self.refuse(self.trimmed_span(&next), error))
    }

    fn operand(&self, run: &mut Run) -> Result<Expr> {
        let operand = self.prefixed(run)?;
        let mut span = operand.span;
        let mut types = Vec::new();
        while let Some(cast) = run.next_if(|next| next.as_rule() == Rule::cast) {
            span = span.to(self.span(&cast));
            types.push(self.type_in(&cast)?);
        }
        if types.is_empty() {
            return Ok(operand);
        }
        Ok(Expr { kind: ExprKind::Cast(operand.into(), types), span })
    }

    fn prefixed(&self, run: &mut Run) -> Result<Expr> {
        let first = self.sure(run.next())?;
        if first.as_rule() != Rule::prefix {
            return self.selected(self.primary(&first)?, run);
        }
        let enclosing = self.prefixes.replace(self.prefixes.get() + 1);
        if enclosing == MAX_NESTING {
            return Err(self.refuse(self.span(&first), too_deep()));
        }
        let (operator, operand) = match first.as_str() {
            "-" => (Unary::Negate, self.prefixed(run)?),
            "!" => (Unary::Not, self.prefixed(run)?),
            _ => (Unary::Not, self.bind(run, COMPARISON)?),
        };
        self.prefixes.set(enclosing);
        let span = self.span(&first).to(operand.span);
        Ok(Expr { kind: ExprKind::Unary(operator, operand.into()), span })
    }

    fn selected(&self, whole: Expr, run: &mut Run) -> Result<Expr> {
        let mut span = whole.span;
        let mut path = Vec::new();
        while let Some(pair) = run.next_if(|next| SELECTORS.contains(&next.as_rule())) {
            span = span.to(self.span(&pair));
            path.push(self.selector(&pair)?);
        }
        if path.is_empty() {
            return Ok(whole);
        }
        Ok(Expr { kind: ExprKind::Part(whole.into(), path), span })
    }

    pub(super) fn selector(&self, pair: &Pair) -> Result<Selector> {
        match pair.as_rule() {
            Rule::index => self.value(pair).map(Selector::Index),
            _ => self.first_name(pair).map(Selector::Field),
        }
    }

    fn primary(&self, pair: &Pair) -> Result<Expr> {
        let span = self.span(pair);
        let kind = match pair.as_rule() {
            Rule::number => self.number(pair)?,
            Rule::date => self.date(pair)?,
            Rule::string => ExprKind::String(self.string(pair)?),
            Rule::truth => ExprKind::Bool(pair.as_str() == "true"),
            Rule::name => ExprKind::Name(pair.as_str().to_owned()),
            Rule::call => ExprKind::Call(self.first_name(pair)?.into(), self.values(pair)?),
            Rule::group => ExprKind::Group(self.value(pair)?.into()),
            Rule::qualified => {
                let member = self.name(self.sure(pair.clone().into_inner().next_back())?)?;
                ExprKind::Qualified((self.first_name(pair)?, member).into())
            }
            Rule::array => match children(pair, &[Rule::repeat]).next() {
                Some(by) => ExprKind::Repeat(self.value(pair)?.into(), self.value(&by)?.into()),
                None => ExprKind::Array(self.values(pair)?),
            },
            _ => return Err(self.unreadable(span)),
        };
        Ok(Expr { kind, span })
    }

    /// A set, the patterns of an arm, or a lone range.
    pub(super) fn members(&self, pair: Pair) -> Result<Members> {
        if pair.as_rule() == Rule::member {
            let range = self.member(pair)?;
            if let Member::Value(value) = range {
                let error = Diagnostic::error("`in` needs a range or a set")
                    .help("write `in 1..=5` or `in {1, 2, 3}`");
                return Err(self.refuse(value.span, error));
            }
            return Ok(Members { span: range.span(), list: vec![range] });
        }
        let list = pair.clone().into_inner().map(|member| self.member(member));
        let list = list.collect::<Result<Vec<_>>>()?;
        if list.is_empty() {
            let error = Diagnostic::error("this set is empty").help("list its values: `{1, 2}`");
            return Err(self.refuse(self.span(&pair), error));
        }
        Ok(Members { list, span: self.trimmed_span(&pair) })
    }

    pub(super) fn member(&self, pair: Pair) -> Result<Member> {
        let span = self.trimmed_span(&pair);
        let mut parts = pair.into_inner().peekable();
        let low = parts.next_if(|first| first.as_rule() == Rule::bound);
        let low = low.map(|low| self.expression(low)).transpose()?;
        let Some(dots) = parts.next() else { return Ok(Member::Value(self.sure(low)?)) };
        let high = parts.next().map(|high| self.expression(high)).transpose()?;
        Ok(Member::Range { low, high, high_included: dots.as_rule() == Rule::through, span })
    }
}
