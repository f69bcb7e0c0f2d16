//! Mutations of operators and literals.

use super::{Mutator, Setting};
use crate::calendar;
use crate::diagnostic::Span;
use crate::language::model::{MutantKind, Number, power_of_ten, show_number};
use crate::language::syntax::{
    Binary, Expr, ExprKind, Link, Member, Stmt, StmtKind, Unary, tokens,
};

/// Each operator is replaced by the others of its family.
const FAMILIES: [&[Binary]; 4] = [
    &[Binary::Lt, Binary::Le, Binary::Gt, Binary::Ge, Binary::Eq, Binary::Ne],
    &[Binary::Add, Binary::Sub, Binary::Mul, Binary::Div, Binary::Rem],
    &[Binary::BitAnd, Binary::BitOr, Binary::BitXor],
    &[Binary::Shl, Binary::Shr],
];

fn others(operator: Binary) -> impl Iterator<Item = Binary> {
    let family = FAMILIES.into_iter().filter(move |family| family.contains(&operator));
    family.flatten().copied().filter(move |&other| other != operator)
}

/// One in the last digit of a number as it is written, and the places that this has.
pub(super) fn last_digit(number: &str) -> (Number, usize) {
    let number = number.to_lowercase().replace('_', "");
    let (digits, exponent) =
        number.split_once('e').filter(|_| !number.starts_with("0x")).unwrap_or((&number, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let power = exponent.parse::<i32>().unwrap_or(0) - places;
    (power_of_ten(power), (-power).max(0) as usize)
}

impl<'a> Mutator<'a> {
    pub(super) fn mutate_expression(&mut self, expr: &'a Expr, setting: Setting<'a>) {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Number { value, whole } => {
                let (step, places) = last_digit(self.sources.text(span));
                for other in [value + &step, value - &step] {
                    let text =
                        match self.sources.text(span).starts_with("0x") && other >= Number::ZERO {
                            true => format!("{:#x}", other.numerator()),
                            false => show_number(&other, places.max(usize::from(!whole))),
                        };
                    self.replace(MutantKind::Constant, setting, span, &text);
                }
            }
            ExprKind::Date(days) => {
                for text in [days + 1, days - 1].into_iter().filter_map(calendar::show) {
                    self.replace(MutantKind::Constant, setting, span, &text);
                }
            }
            ExprKind::Bool(truth) => {
                self.replace(MutantKind::Constant, setting, span, &(!truth).to_string())
            }
            ExprKind::Name(_) | ExprKind::Qualified(_) => self.note_name(span, false, setting),
            ExprKind::Unary(Unary::Not | Unary::Negate, operand) => {
                let sign = Span { end: operand.span.start, ..span };
                self.splice(MutantKind::Negation, setting, (sign, ""), (sign, " ".into()));
            }
            ExprKind::In { subject, members, negated: true } => {
                let sign = self.sign_between(subject.span, members.span, 1);
                self.splice(MutantKind::Negation, setting, (sign, ""), (sign, " ".into()));
            }
            ExprKind::Logic { stops_on, operands } => {
                for pair in operands.windows(2) {
                    let sign = self.sign_between(pair[0].span, pair[1].span, 2);
                    self.replace(
                        MutantKind::Connective,
                        setting,
                        sign,
                        if *stops_on { "&&" } else { "||" },
                    );
                }
            }
            ExprKind::Chain(first, links) => self.mutate_chain(first, links, setting),
            ExprKind::Call(name, _) if matches!(&*name.text, "min" | "max") => {
                self.replace(
                    MutantKind::Operator,
                    setting,
                    name.span,
                    if name.text == "min" { "max" } else { "min" },
                );
            }
            _ => {}
        }
    }

    /// The span of up to `count` tokens after `left`, short of `right`.
    fn sign_between(&self, left: Span, right: Span, count: usize) -> Span {
        let gap = Span { start: left.end, end: right.start, ..left };
        let spans = tokens(self.sources.text(gap)).take(count).map(|(at, token)| {
            let start = gap.start + at as u32;
            Span { start, end: start + token.len() as u32, ..gap }
        });
        spans.reduce(Span::to).unwrap_or(gap)
    }

    fn mutate_chain(&mut self, first: &Expr, links: &[Link], setting: Setting) {
        let mut left = first.span;
        for Link { operator, span, operand } in links {
            for other in others(*operator) {
                let symbol = other.symbol();
                if operator.compares() {
                    self.replace(MutantKind::Comparison, setting, *span, symbol);
                } else {
                    // The parentheses keep the operands, whatever the new operator's precedence.
                    let text =
                        format!("(({}) {symbol} ({}))", self.text(left), self.text(operand.span));
                    self.splice(
                        MutantKind::Operator,
                        setting,
                        (*span, symbol),
                        (left.to(operand.span), text),
                    );
                }
            }
            left = left.to(operand.span);
        }
    }

    pub(super) fn mutate_assignment(&mut self, statement: &Stmt, setting: Setting<'a>) {
        let StmtKind::Assign { target, operator, .. } = &statement.kind else { return };
        self.note_name(target.span, true, setting);
        if let Some((operator, span)) = *operator {
            for other in others(operator) {
                self.replace(MutantKind::Operator, setting, span, &format!("{}=", other.symbol()));
            }
        }
    }

    pub(super) fn mutate_range(&mut self, member: &Member, setting: Setting) {
        let Member::Range { low, high: Some(high), high_included, span } = member else { return };
        let low = low.as_ref().map_or(Span { end: span.start, ..*span }, |low| low.span);
        let sign = self.sign_between(low, high.span, 3);
        self.replace(
            MutantKind::Comparison,
            setting,
            sign,
            if *high_included { ".." } else { "..=" },
        );
    }

    /// The part of a quoted condition that its source spells out. C writes `x` for `x != 0`, which
    /// can only be negated.
    pub(super) fn written_part(
        &mut self,
        quoted: &str,
        test: &'a Expr,
        setting: Setting,
    ) -> &'a Expr {
        match &test.kind {
            ExprKind::Chain(first, links)
                if links[0].operator == Binary::Ne && !quoted.contains("!=") =>
            {
                self.splice(
                    MutantKind::Negation,
                    setting,
                    (test.span, &format!("!({quoted})")),
                    (links[0].span, "==".into()),
                );
                first
            }
            _ => test,
        }
    }
}
