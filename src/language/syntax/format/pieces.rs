//! Splits a file into tokens and comments, each tagged with its grammar rule.

use pest::Parser;

use crate::language::syntax::reader::Pair;
use crate::language::syntax::{Grammar, PARSER_STACK, Rule};

pub(super) struct Piece<'a> {
    pub text: &'a str,
    /// The rule that made it; for punctuation, the rule that holds it.
    pub rule: Rule,
    /// If it begins a declaration, a statement, a choice or an arm, the enclosing rule.
    pub begins_in: Option<Rule>,
    /// Whether it is a `..` or a bound that follows another part of its range.
    pub continues_range: bool,
    /// The line breaks before it, up to two.
    pub breaks: u8,
    depth: u16,
}

impl Piece<'_> {
    pub fn is_comment(&self) -> bool {
        self.rule == Rule::COMMENT
    }

    /// The fields that formatting must not change.
    pub fn meaning(&self) -> (&str, Rule, Option<Rule>, bool, u16) {
        // A line break after `..` decides between these rules even where no bound could follow, so
        // treat them as one.
        let rule = if self.rule == Rule::onward { Rule::until } else { self.rule };
        (self.text, rule, self.begins_in, self.continues_range, self.depth)
    }
}

/// `text` must have passed the parser's limits. None if the grammar does not take it.
pub(super) fn pieces(text: &str) -> Option<Vec<Piece<'_>>> {
    stacker::maybe_grow(PARSER_STACK, PARSER_STACK, || {
        let mut splitter = Splitter { rest: text, ..Splitter::default() };
        while !splitter.rest.is_empty() {
            let next = Grammar::parse(Rule::next, splitter.rest).ok()?.next()?;
            let length = Some(next.as_span().end()).filter(|&length| length > 0)?;
            splitter.walk(next, 0);
            splitter.rest = &splitter.rest[length..];
        }
        Some(splitter.pieces)
    })
}

#[derive(Default)]
struct Splitter<'a> {
    /// The rest of the file, from the current declaration on.
    rest: &'a str,
    pieces: Vec<Piece<'a>>,
    // What is known so far of the next piece.
    breaks: u8,
    begins_in: Option<Rule>,
    continues_range: bool,
}

impl<'a> Splitter<'a> {
    fn walk(&mut self, pair: Pair<'a>, depth: u16) {
        let (rule, span, text) = (pair.as_rule(), pair.as_span(), pair.as_str());
        let children = pair.into_inner();
        let may_be_empty = matches!(rule, Rule::block | Rule::body | Rule::set | Rule::EOI);
        if children.is_empty() && !may_be_empty {
            return self.token(text, rule, depth);
        }
        let mut end = span.start();
        for (position, child) in children.enumerate() {
            self.between(&self.rest[end..child.as_span().start()], rule, depth);
            end = child.as_span().end();
            let begins = match rule {
                Rule::next | Rule::body | Rule::block => true,
                Rule::enumeration => position > 1,
                Rule::grouping => position > 3,
                Rule::arm => position > 0 && child.as_rule() != Rule::block,
                _ => {
                    matches!(child.as_rule(), Rule::choice | Rule::arm | Rule::field | Rule::entry)
                }
            };
            self.begins_in = begins.then_some(rule).or(self.begins_in);
            self.continues_range |= rule == Rule::member && position > 0;
            self.walk(child, depth.saturating_add(1));
        }
        self.between(&self.rest[end..span.end()], rule, depth);
    }

    /// Splits text for which the grammar makes no pair: whitespace, comments and punctuation.
    fn between(&mut self, mut text: &'a str, rule: Rule, depth: u16) {
        while let Some(first) = text.chars().next() {
            let is_pair = ["->", "=>", "\r\n"].iter().any(|pair| text.starts_with(pair));
            let mut length = if is_pair { 2 } else { first.len_utf8() };
            match first {
                '\n' | '\r' => self.breaks = 2.min(self.breaks + 1),
                '#' | '/' | '@' => {
                    length = text.find(['\n', '\r']).unwrap_or(text.len());
                    self.comment(text[..length].trim_end());
                }
                _ if first.is_whitespace() => {}
                _ => self.token(&text[..length], rule, depth),
            }
            text = &text[length..];
        }
    }

    fn token(&mut self, text: &'a str, rule: Rule, depth: u16) {
        self.pieces.push(Piece {
            text,
            rule,
            begins_in: self.begins_in.take(),
            continues_range: std::mem::take(&mut self.continues_range),
            breaks: std::mem::take(&mut self.breaks),
            depth,
        });
    }

    fn comment(&mut self, text: &'a str) {
        self.pieces.push(Piece {
            text,
            rule: Rule::COMMENT,
            begins_in: None,
            continues_range: false,
            breaks: std::mem::take(&mut self.breaks),
            depth: 0,
        });
    }
}
