//! Statements, other than loops.

use super::{Failure, Jump, Lowering, Result};
use crate::import::code::{Block, Code, Scalar, StmtKind as Out};
use crate::import::tree::{Case, Expr, Stmt, StmtKind};
use crate::import::wording::describe;
use crate::language::syntax::Binary;

impl<'u> Lowering<'_, 'u> {
    pub(super) fn statements(&mut self, statements: &'u [Stmt]) -> Result<()> {
        statements.iter().try_for_each(|statement| crate::deep(|| self.statement(statement)))
    }

    pub(super) fn nested(&mut self, statements: &'u [Stmt]) -> Result<Block> {
        Ok(self.block(|lowering| lowering.statements(statements))?.0)
    }

    fn statement(&mut self, statement: &'u Stmt) -> Result<()> {
        self.frame.at = statement.at;
        match &statement.kind {
            StmtKind::Declare(variable) => self.declare(*variable),
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Block(body) => self.statements(body),
            StmtKind::If(test, then, otherwise) => self.branch(test, then, otherwise),
            StmtKind::Loop { test, step, body, tests_first } => {
                self.repeat(test.as_ref(), step.as_ref(), body, *tests_first)
            }
            StmtKind::Switch(subject, cases) => {
                self.scope(Jump::Break, |lowering| lowering.switch(subject, cases))
            }
            StmtKind::Break => self.jump(&Jump::Break),
            StmtKind::Continue => self.jump(&Jump::Continue),
            StmtKind::Goto(label) => self.jump(&Jump::Label(label.clone())),
            StmtKind::Region { label, restarts: false, body } => {
                self.scope(Jump::Label(label.clone()), |lowering| lowering.statements(body))
            }
            StmtKind::Region { label, body, .. } => self.restarting(label, body),
            StmtKind::Return(value) => self.leave(value.as_ref()),
            StmtKind::Assembly(text) => self.record_assembly(text),
            StmtKind::Label(_) => Ok(()),
            StmtKind::Unsupported(what) => self.refuse(what),
        }
    }

    /// Lowers code that `jump` leaves.
    pub(super) fn scope(
        &mut self,
        jump: Jump,
        lower: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.frame.counts[0] += 1;
        let scope = self.frame.counts[0];
        self.frame.jumps.push((jump, scope));
        let (block, ()) = self.block(lower)?;
        self.frame.jumps.pop();
        self.emit(Out::Scope(scope, block));
        Ok(())
    }

    pub(super) fn jump(&mut self, jump: &Jump) -> Result<()> {
        match self.frame.jumps.iter().rfind(|(own, _)| own == jump) {
            Some(&(_, scope)) => {
                self.emit(Out::Exit(scope));
                Ok(())
            }
            None => {
                self.fail(Failure::Unknown("a `goto` leads into a nested block".into()));
                Ok(())
            }
        }
    }

    fn branch(&mut self, test: &'u Expr, then: &'u [Stmt], otherwise: &'u [Stmt]) -> Result<()> {
        let test = self.test(test)?;
        if let Code::Bool(truth) = test {
            return self.statements(if truth { then } else { otherwise });
        }
        let mut arms = vec![(test, self.nested(then)?)];
        // A chain of `else if` stays flat, however long it is.
        let mut rest = otherwise;
        while let [Stmt { kind: StmtKind::If(test, then, otherwise), .. }] = rest {
            match self.later_test(test)? {
                Code::Bool(truth) => rest = if truth { then } else { otherwise },
                test => {
                    arms.push((test, self.nested(then)?));
                    rest = otherwise;
                }
            }
        }
        let otherwise = self.nested(rest)?;
        self.emit(Out::If(arms, otherwise));
        Ok(())
    }

    /// Each `case` is a decision. Where control can pass from one case to the next, the decisions
    /// only note which case to start at.
    fn switch(&mut self, subject: &'u Expr, cases: &'u [Case]) -> Result<()> {
        let (code, scalar) = self.number(subject)?;
        let (code, text) = (self.repeatable(code, scalar), describe(self.unit, subject));
        let (mut tests, mut bodies) = (Vec::new(), Vec::new());
        for case in cases {
            tests.push(self.case_test(case, (&code, scalar, &text))?);
            bodies.push(self.nested(&case.body)?);
        }
        let ends = |body: &Block| body.last().is_some_and(crate::import::code::Stmt::is_final);
        let mut chains = vec![0];
        chains.extend((1..bodies.len()).filter(|&at| ends(&bodies[at - 1])));
        if chains.len() >= bodies.len() {
            self.choose_case(tests, bodies);
            return Ok(());
        }
        let (cell, at) = (self.temporary("case", Scalar::Whole), self.frame.at);
        let start = |case: usize| {
            vec![crate::import::code::Stmt {
                kind: Out::Assign(cell, None, Code::int(case as u64)),
                at,
            }]
        };
        let has_default = tests.contains(&None);
        self.frame.block.extend(start(cases.len()));
        self.choose_case(tests, (0..cases.len()).map(start).collect());
        let starts_by = |case: usize| {
            Code::Read(cell, None)
                .binary(Binary::Le, Scalar::Whole, Code::int(case as u64))
                .uncounted()
        };
        chains.push(bodies.len());
        let mut arms = Vec::new();
        for chain in chains.windows(2) {
            let mut block = Vec::new();
            for (case, body) in bodies
                .iter_mut()
                .enumerate()
                .take(chain[1])
                .skip(chain[0])
                .filter(|it| !it.1.is_empty())
            {
                match std::mem::take(body) {
                    last if case + 1 == chain[1] => block.extend(last),
                    body => block.push(crate::import::code::Stmt {
                        kind: Out::If(vec![(starts_by(case), body)], Vec::new()),
                        at,
                    }),
                }
            }
            arms.push((starts_by(chain[1] - 1), block));
        }
        let otherwise = arms.pop_if(|_| has_default).map_or(Vec::new(), |(_, block)| block);
        self.choose_case(
            arms.iter().map(|arm| Some(arm.0.clone())).chain([None]).collect(),
            arms.into_iter().map(|arm| arm.1).chain([otherwise]).collect(),
        );
        Ok(())
    }

    /// Runs the first body whose test holds, or else the one without a test.
    fn choose_case(&mut self, tests: Vec<Option<Code>>, bodies: Vec<Block>) {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        for (test, body) in tests.into_iter().zip(bodies) {
            match test {
                Some(test) => arms.push((test, body)),
                None => otherwise = body,
            }
        }
        if arms.is_empty() {
            self.frame.block.extend(otherwise)
        } else {
            self.emit(Out::If(arms, otherwise))
        }
    }

    /// `None` for `default`.
    fn case_test(
        &mut self,
        case: &'u Case,
        (subject, scalar, text): (&Code, Scalar, &str),
    ) -> Result<Option<Code>> {
        let mut compare = |operator, bound: &'u Expr| {
            let (code, own) = self.number(bound)?;
            Ok((
                subject.clone().binary(operator, scalar, code.cast(own, scalar)),
                describe(self.unit, bound),
            ))
        };
        let (test, text) = match &case.values[..] {
            [value] => compare(Binary::Eq, value)
                .map(|(test, value)| (test, format!("{text} == {value}")))?,
            [low, high] => {
                let (low, high) = (compare(Binary::Ge, low)?, compare(Binary::Le, high)?);
                (low.0.and(high.0), format!("{text} in {} ... {}", low.1, high.1))
            }
            _ => return Ok(None),
        };
        Ok(Some(Code::Source(text.into(), case.at, test.into())))
    }
}
