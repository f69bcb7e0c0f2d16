//! Clang's statements.

use std::collections::VecDeque;

use clang_sys as sys;

use super::cursor::Cursor;
use super::{Reader, TOO_DEEP};
use crate::import::structure::structured;
use crate::import::tree::{Case, Expr, Place, Stmt, StmtKind, Storage};

impl<'u> Reader<'u> {
    /// A block's statements, or one statement as a list.
    pub(super) fn body(&mut self, cursor: Cursor<'u>) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for child in members(cursor) {
            self.statement(child, &mut statements);
        }
        structured(statements)
    }

    fn statement(&mut self, cursor: Cursor<'u>, list: &mut Vec<Stmt>) {
        let at = self.place(cursor.extent()[0]);
        let kind = self.nested(|reader| reader.statement_kind(cursor, at, list));
        let kind = kind.unwrap_or(Some(StmtKind::Unsupported(TOO_DEEP.into())));
        list.extend(kind.map(|kind| Stmt { kind, at }));
    }

    /// What comes before the statement itself, such as its label, goes straight to `list`.
    fn statement_kind(
        &mut self,
        cursor: Cursor<'u>,
        at: Place,
        list: &mut Vec<Stmt>,
    ) -> Option<StmtKind> {
        let children = cursor.children();
        Some(match (cursor.kind(), &children[..]) {
            _ if cursor.is_expression() => StmtKind::Expr(self.expr(cursor)),
            (sys::CXCursor_NullStmt, _) => return None,
            (sys::CXCursor_CompoundStmt, _) => StmtKind::Block(self.body(cursor)),
            (sys::CXCursor_DeclStmt, _) => {
                children.iter().for_each(|&child| self.local(child, list));
                return None;
            }
            (sys::CXCursor_LabelStmt, &[inner]) => {
                list.push(Stmt { kind: StmtKind::Label(cursor.name()), at });
                self.statement(inner, list);
                return None;
            }
            // A statement with an attribute, such as `fallthrough`.
            (sys::CXCursor_UnexposedStmt, &[inner]) => {
                self.statement(inner, list);
                return None;
            }
            (sys::CXCursor_IfStmt, &[test, then, ref otherwise @ ..]) => {
                let (test, then) = (self.expr(test), self.body(then));
                StmtKind::If(test, then, otherwise.first().map_or(Vec::new(), |&it| self.body(it)))
            }
            (sys::CXCursor_WhileStmt, &[test, body]) => {
                let test = Some(self.expr(test));
                StmtKind::Loop { test, step: None, body: self.body(body), tests_first: true }
            }
            (sys::CXCursor_DoStmt, &[body, test]) => {
                let body = self.body(body);
                StmtKind::Loop { test: Some(self.expr(test)), step: None, body, tests_first: false }
            }
            (sys::CXCursor_ForStmt, &[ref parts @ .., body]) => self.for_loop(parts, body, list),
            (sys::CXCursor_SwitchStmt, &[subject, body]) => self.switch(subject, body, list),
            (sys::CXCursor_BreakStmt, _) => StmtKind::Break,
            (sys::CXCursor_ContinueStmt, _) => StmtKind::Continue,
            (sys::CXCursor_ReturnStmt, value) => {
                StmtKind::Return(value.first().map(|&it| self.expr(it)))
            }
            (sys::CXCursor_GotoStmt, [label]) => StmtKind::Goto(label.name()),
            (sys::CXCursor_AsmStmt, []) => {
                let [start, end] = cursor.extent();
                StmtKind::Assembly(
                    self.unit.written(Place { text: (start.offset, end.offset), ..at }).to_owned(),
                )
            }
            (sys::CXCursor_AsmStmt, _) => StmtKind::Unsupported("assembly with operands".into()),
            (sys::CXCursor_CaseStmt | sys::CXCursor_DefaultStmt, _) => {
                StmtKind::Unsupported("a `case` within a nested statement".into())
            }
            _ => StmtKind::Unsupported("this kind of statement".into()),
        })
    }

    fn local(&mut self, cursor: Cursor<'u>, list: &mut Vec<Stmt>) {
        if cursor.kind() != sys::CXCursor_VarDecl {
            return;
        }
        let (id, at) = (self.declare_variable(cursor), self.place(cursor.location()));
        if self.unit.variables[id].storage != Storage::Automatic {
            return;
        }
        let is_attribute = |child: &Cursor| child.kind() == sys::CXCursor_UnexposedAttr;
        let has_cleanup =
            cursor.children().iter().any(is_attribute) && cursor.printed().contains("cleanup(");
        let kind = match has_cleanup {
            true => StmtKind::Unsupported("the attribute `cleanup`".into()),
            false => StmtKind::Declare(id),
        };
        list.push(Stmt { kind, at });
    }

    fn for_loop(
        &mut self,
        parts: &[Cursor<'u>],
        body: Cursor<'u>,
        list: &mut Vec<Stmt>,
    ) -> StmtKind {
        let are_there = self.function.as_mut().and_then(|function| {
            function
                .for_parts
                .get_or_insert_with(|| for_parts(&function.cursor.printed()))
                .pop_front()
        });
        let count = |are_there: &[bool; 3]| are_there.iter().filter(|&&it| it).count();
        let sure = [[true; 3], [false; 3]].into_iter().chain(are_there);
        let Some(are_there) = sure.into_iter().find(|it| count(it) == parts.len()) else {
            return StmtKind::Unsupported("this `for`".into());
        };
        let mut parts = parts.iter().copied();
        let [first, test, step] =
            are_there.map(|is_there| is_there.then(|| parts.next()).flatten());
        first.into_iter().for_each(|first| self.statement(first, list));
        let [test, step] = [test, step].map(|part| part.map(|part| self.expr(part)));
        StmtKind::Loop { test, step, body: self.body(body), tests_first: true }
    }

    fn switch(&mut self, subject: Cursor<'u>, body: Cursor<'u>, list: &mut Vec<Stmt>) -> StmtKind {
        let subject = self.expr(subject);
        let (mut cases, mut before) = (Vec::<Case>::new(), Vec::new());
        for mut cursor in members(body) {
            while matches!(cursor.kind(), sys::CXCursor_CaseStmt | sys::CXCursor_DefaultStmt) {
                let (mut children, at) = (cursor.children(), self.place(cursor.location()));
                let Some(next) = children.pop() else { break };
                let values: Vec<Expr> =
                    children.into_iter().map(|value| self.expr(value)).collect();
                cases.push(Case { values, body: Vec::new(), at });
                cursor = next;
            }
            self.statement(cursor, cases.last_mut().map_or(&mut before, |case| &mut case.body));
        }
        // What stands before the first label never runs, but it may hide a label.
        list.extend(
            before
                .into_iter()
                .filter(|it| !matches!(it.kind, StmtKind::Declare(_) | StmtKind::Expr(_)))
                .take(1)
                .map(|it| Stmt {
                    kind: StmtKind::Unsupported("code before the first `case`".into()),
                    ..it
                }),
        );
        let cases = cases.into_iter().map(|case| Case { body: structured(case.body), ..case });
        StmtKind::Switch(subject, cases.collect())
    }
}

fn members(cursor: Cursor) -> Vec<Cursor> {
    if cursor.kind() == sys::CXCursor_CompoundStmt { cursor.children() } else { vec![cursor] }
}

/// Libclang gives `for (a;;)` and `for (;;a)` the same children. The function as clang prints it
/// tells them apart, even within macros.
fn for_parts(printed: &str) -> VecDeque<[bool; 3]> {
    let mut loops = VecDeque::new();
    // The open brackets, each with its loop and the part being read if it is a loop's own.
    let mut open: Vec<Option<(usize, usize)>> = Vec::new();
    let mut letters = printed.char_indices();
    while let Some((at, letter)) = letters.next() {
        match (letter, open.last_mut()) {
            (')' | '}', _) => _ = open.pop(),
            (';', Some(Some((_, part)))) => *part = 2.min(*part + 1),
            (_, Some(&mut Some((own, part)))) if letter != ' ' => {
                loops[own] = with(loops[own], part)
            }
            _ => {}
        }
        match letter {
            '(' if printed[..at].ends_with(" for ") => {
                open.push(Some((loops.len(), 0)));
                loops.push_back([false; 3]);
            }
            '(' | '{' => open.push(None),
            '"' | '\'' => {
                while let Some((_, inner)) = letters.next().filter(|it| it.1 != letter) {
                    if inner == '\\' {
                        letters.next();
                    }
                }
            }
            _ => {}
        }
    }
    loops
}

fn with(mut parts: [bool; 3], part: usize) -> [bool; 3] {
    parts[part] = true;
    parts
}
