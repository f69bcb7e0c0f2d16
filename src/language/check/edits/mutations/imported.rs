//! Where the mutants of imported C are not those of the spec that it became.

use super::{Mutator, Setting};
use crate::diagnostic::Span;
use crate::language::check::edits::node::Node;
use crate::language::check::edits::scope::{Item, Kind};
use crate::language::model::MutantKind;
use crate::language::syntax::{Block, Expr, ExprKind, Stmt, StmtKind, words};

impl Mutator<'_> {
    /// Whether changing this part of an import is no change that could be made to the C. The body
    /// only calls the function. A macro's definition misses the uses that were folded into numbers.
    pub(super) fn is_scaffolding(&self, kind: Kind, item: &Item) -> bool {
        match (kind, item.content) {
            (Kind::Body, _) => self.sources.has_origin(item.span),
            (Kind::Constant, Some(Node::Expr(value))) => {
                matches!(value.kind, ExprKind::Number { .. } | ExprKind::Unary(..))
            }
            _ => false,
        }
    }

    /// A `switch` became an `if` with no `break`. Dropping one runs the next case's block too.
    pub(super) fn drop_breaks(&mut self, statement: &Stmt, setting: Setting) {
        let StmtKind::If(arms, otherwise) = &statement.kind else { return };
        if !self.is_case(&arms[0].0) {
            return;
        }
        let cases = arms.iter().map(|(test, block)| (test.span, block));
        let default =
            otherwise.iter().filter_map(|block| Some((block.statements.first()?.span, block)));
        let mut cases = Vec::from_iter(cases.chain(default));
        cases.sort_by_cached_key(|&(start, _)| self.line_in_c(start));
        for pair in cases.windows(2) {
            let [(start, block), (_, next)] = [pair[0], pair[1]];
            if !self.ends_in_break(block) || next.statements.iter().all(|it| self.only_steers(it)) {
                continue;
            }
            // Cases that share a block have no test of their own, so its code gives the place.
            let is_shared = self.sources.original(start).is_none();
            let place = block.statements.first().filter(|_| is_shared).map_or(start, |it| it.span);
            let close = Span { start: block.span.end - 1, ..block.span };
            let rest = self.sources.text(Span { start: next.span.start + 1, ..next.span });
            let setting = Setting { around: place, quoted: None, ..setting };
            self.splice(MutantKind::Statement, setting, (place, ""), (close, format!("\n{rest}")));
            if let Some(mutation) = self.found.last_mut() {
                mutation.texts[0] = "break".into();
            }
        }
    }

    /// Whether the test stands for a `case`, or picks the block that several of them share.
    fn is_case(&self, test: &Expr) -> bool {
        match test.is_uncounted() {
            true => words(self.sources.text(test.span))
                .nth(2)
                .is_some_and(|name| name.starts_with("case")),
            false => self
                .sources
                .original(test.span)
                .is_some_and(|code| words(&code).any(|it| it == "case")),
        }
    }

    fn line_in_c(&self, span: Span) -> Option<u32> {
        self.sources.locate(span).origin?.rsplit(':').next()?.parse().ok()
    }

    fn ends_in_break(&self, case: &Block) -> bool {
        match case.statements.last().map(|it| &it.kind) {
            Some(StmtKind::Assign { target, value, .. }) => {
                !(value.is_uncounted() && target.text.starts_with("jump"))
            }
            Some(
                StmtKind::Return(_) | StmtKind::Error(_) | StmtKind::Unknown(_) | StmtKind::Break,
            ) => false,
            _ => true,
        }
    }
}
