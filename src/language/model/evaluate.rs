//! Runs checked code on concrete inputs. This is the meaning of the language: every answer of the
//! solver is replayed here before it is shown.

use super::{
    Arm, Decision, DecisionId, End, Expr, ExprId, Fault, FunctionId, Logic, Lvalue, Observer, Op,
    Outcome, Program, Seen, Spec, Step, Stmt, StmtKind, Value, Version,
};

/// Bounds values even when a suite is run before any formula is built. It is twice the limit for
/// formulas, so that the solver's answers always replay.
const MAX_VALUE_SIZE: usize = 1 << 21;

const SMALL_DEPTH: usize = 6;

impl Spec {
    pub fn run<'a>(
        &'a self,
        version: usize,
        inputs: &[Value],
        observer: &mut impl Observer<'a>,
    ) -> Outcome {
        self.run_version(&self.versions[version], inputs, observer)
    }

    /// As [`Self::run`], for a version that need not be one of the spec's own.
    pub fn run_version<'a>(
        &self,
        version: &'a Version,
        inputs: &[Value],
        observer: &mut impl Observer<'a>,
    ) -> Outcome {
        let release = version.release.as_deref();
        if let Some(broken) = release.and_then(|it| it.admission.broken(inputs)) {
            return Outcome { end: End::Fault(Fault::Outside, broken.span), outputs: Vec::new() };
        }
        let mut machine = Machine::new(&version.program, inputs, observer);
        machine.function = version.body;
        let end = match machine.initialise().and_then(|()| machine.call(version.body, &[])) {
            Ok(value) => value.map_or(End::Nothing, End::Value),
            Err(end) => *end,
        };
        let mut outputs = match end {
            End::Fault(..) => Vec::new(),
            _ => Value::leaves(&machine.globals[inputs.len()..])
                .take(self.outputs.len())
                .cloned()
                .collect(),
        };
        for &at in release.iter().flat_map(|it| &it.lacks) {
            outputs.get_mut(at).into_iter().for_each(|it| *it = Value::Array([].into()));
        }
        Outcome { end, outputs }
    }
}

impl Program {
    /// Evaluates an expression outside any function. Fails with the error or fault that stopped it.
    pub fn value_of(&self, expr: ExprId, globals: &[Value]) -> Result<Value, Box<End>> {
        Machine::new(self, globals, &mut ()).value(expr)
    }
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Option<Value>),
}

/// Fails with the error or fault that ends the run.
type Run<T> = Result<T, Box<End>>;

struct Machine<'a, 'o, O> {
    program: &'a Program,
    observer: &'o mut O,
    globals: Vec<Value>,
    /// The slots of each active call, and the operands being gathered.
    stack: Vec<Value>,
    frame: usize,
    function: FunctionId,
    /// A stack of the condition values of the decisions being evaluated.
    seen: Vec<Seen>,
    /// An undo log of assigned globals. `Some` while a skipped condition is evaluated
    /// speculatively.
    overwritten: Option<Vec<(usize, Value)>>,
}

impl<'a, 'o, O: Observer<'a>> Machine<'a, 'o, O> {
    fn new(program: &'a Program, globals: &[Value], observer: &'o mut O) -> Self {
        let (globals, stack, seen) = (globals.to_vec(), Vec::new(), Vec::new());
        Self { program, observer, globals, stack, frame: 0, function: 0, seen, overwritten: None }
    }

    fn initialise(&mut self) -> Run<()> {
        for &initialiser in &self.program.initialisers {
            let value = self.stepped_value(initialiser)?;
            self.globals.push(value);
        }
        Ok(())
    }

    fn call(&mut self, id: FunctionId, args: &[ExprId]) -> Run<Option<Value>> {
        let function = &self.program.functions[id];
        let frame = self.push_all(args)?;
        self.stack.resize(frame + function.locals.len(), Value::Bool(false));
        let caller = (self.frame, self.function);
        (self.frame, self.function) = (frame, id);
        let flow = crate::deep(|| self.block(&function.body))?;
        (self.frame, self.function) = caller;
        self.stack.truncate(frame);
        Ok(if let Flow::Return(value) = flow { value } else { None })
    }

    fn block(&mut self, block: &'a [Stmt]) -> Run<Flow> {
        for stmt in block {
            match self.statement(stmt)? {
                Flow::Next => {}
                leaving => return Ok(leaving),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Run<Flow> {
        self.step(Step::Statement(stmt));
        match &stmt.kind {
            StmtKind::Assign(place, expr) => {
                let value = self.value(*expr)?;
                let before = std::mem::replace(self.slot(*place), value);
                if let (Lvalue::Global(index), Some(log)) = (place, &mut self.overwritten) {
                    log.push((*index, before));
                }
            }
            StmtKind::Run(expr) => drop(self.value(*expr)?),
            StmtKind::If { arms, otherwise } => {
                let block = self.choose(arms)?.unwrap_or(otherwise);
                if !block.is_empty() {
                    return crate::deep(|| self.block(block));
                }
            }
            StmtKind::While { test, max, body } => {
                let mut rounds = 0;
                while self.decide(*test)? {
                    if rounds == *max {
                        return Err(End::Fault(Fault::LoopBound, stmt.span).into());
                    }
                    rounds += 1;
                    match crate::deep(|| self.block(body))? {
                        Flow::Break => break,
                        Flow::Next | Flow::Continue => {}
                        returning => return Ok(returning),
                    }
                }
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(expr) => {
                return Ok(Flow::Return(expr.map(|expr| self.value(expr)).transpose()?));
            }
            StmtKind::Error(message) => return Err(End::Error(message.clone()).into()),
            StmtKind::Unknown(reason) => {
                return Err(End::Fault(Fault::Unknown(reason.clone()), stmt.span).into());
            }
            StmtKind::Assert(expr, message) => {
                if !self.value(*expr)?.is_true() {
                    return Err(End::Fault(Fault::Assertion(message.clone()), stmt.span).into());
                }
            }
        }
        Ok(Flow::Next)
    }

    fn slot(&mut self, place: Lvalue) -> &mut Value {
        match place {
            Lvalue::Global(index) => &mut self.globals[index],
            Lvalue::Local(index) => &mut self.stack[self.frame + index],
        }
    }

    /// Evaluates onto the stack, and returns where the values start.
    fn push_all(&mut self, exprs: &[ExprId]) -> Run<usize> {
        let start = self.stack.len();
        for &expr in exprs {
            let value = self.value(expr)?;
            self.stack.push(value);
        }
        Ok(start)
    }

    fn stepped_value(&mut self, expr: ExprId) -> Run<Value> {
        self.step(Step::Value(expr));
        self.value(expr)
    }

    /// Borrows the value of a constant or a variable. `None` for any other expression.
    #[inline]
    fn peek(&self, expr: ExprId) -> Option<&Value> {
        match &self.program.exprs[expr] {
            Expr::Const(value) => Some(value),
            Expr::Read(Lvalue::Global(index)) => Some(&self.globals[*index]),
            Expr::Read(Lvalue::Local(index)) => Some(&self.stack[self.frame + index]),
            _ => None,
        }
    }

    /// A fast path in `i64` for shallow `+`, `-` and `*`. `None` on overflow or any other
    /// expression.
    fn small(&self, expr: ExprId, depth: usize) -> Option<i64> {
        let Expr::Apply { op, args, swapped: false, .. } = &self.program.exprs[expr] else {
            return self.peek(expr)?.small_whole();
        };
        let operand = |at: usize| self.small(args[at], depth.checked_sub(1)?);
        match op {
            Op::Add => operand(0)?.checked_add(operand(1)?),
            Op::Sub => operand(0)?.checked_sub(operand(1)?),
            Op::Mul => operand(0)?.checked_mul(operand(1)?),
            Op::Fit(int) => operand(0).filter(|&it| (int.min()..=int.max()).contains(&it.into())),
            _ => None,
        }
    }

    /// Evaluates a condition, with fast paths that compare variables, constants and shallow integer
    /// arithmetic without cloning values.
    fn truth(&mut self, expr: ExprId) -> Run<bool> {
        if let Expr::Apply { op, args, swapped, .. } = &self.program.exprs[expr] {
            if let (Op::Not, &[operand]) = (op, &args[..]) {
                return crate::deep(|| self.truth(operand)).map(|truth| !truth);
            }
            if let (Op::Eq | Op::Lt | Op::Le, &[a, b]) = (op, &args[..]) {
                let (a, b) = if *swapped { (b, a) } else { (a, b) };
                if let Some((a, b)) = self.peek(a).zip(self.peek(b)) {
                    return Ok(op.compares(a, b));
                }
                if let Some((a, b)) = self.small(a, SMALL_DEPTH).zip(self.small(b, SMALL_DEPTH)) {
                    return Ok(op.accepts(a.cmp(&b)));
                }
            }
        }
        Ok(self.value(expr)?.is_true())
    }

    fn value(&mut self, expr: ExprId) -> Run<Value> {
        match &self.program.exprs[expr] {
            Expr::Const(value) => Ok(value.clone()),
            Expr::Read(place) => Ok(self.slot(*place).clone()),
            Expr::Apply { op, args, swapped, span } => {
                let start = crate::deep(|| self.push_all(args))?;
                let operands = &mut self.stack[start..];
                if *swapped {
                    operands.reverse();
                }
                if let Some(fault) = op.fault(operands) {
                    return Err(End::Fault(fault, *span).into());
                }
                let value = op.apply(operands);
                if value.size() > MAX_VALUE_SIZE {
                    return Err(End::Fault(Fault::TooLarge, *span).into());
                }
                self.stack.truncate(start);
                Ok(value)
            }
            Expr::Among { subject, members, .. } => {
                let subject = crate::deep(|| self.value(*subject))?;
                let mut found = false;
                for member in members {
                    let mut within = true;
                    for (op, bound, bound_first) in member.comparisons() {
                        let mut operands = [subject.clone(), self.value(bound)?];
                        operands.rotate_left(bound_first.into());
                        within &= op.apply(&operands).is_true();
                    }
                    found |= within;
                }
                Ok(Value::Bool(found))
            }
            Expr::Call { function, args } => {
                Ok(self.call(*function, args)?.unwrap_or(Value::Bool(false)))
            }
            Expr::Decide(decision) => crate::deep(|| self.decide(*decision)).map(Value::Bool),
            Expr::Choose { arms, otherwise } => crate::deep(|| {
                let chosen = *self.choose(arms)?.unwrap_or(otherwise);
                self.stepped_value(chosen)
            }),
        }
    }

    fn choose<T>(&mut self, arms: &'a [Arm<T>]) -> Run<Option<&'a T>> {
        for arm in arms {
            if self.decide(arm.test)? {
                return Ok(Some(&arm.then));
            }
        }
        Ok(None)
    }

    #[inline]
    fn decide(&mut self, id: DecisionId) -> Run<bool> {
        if let Some(Some(test)) = self.program.range_tests.get(id)
            && self.overwritten.is_none()
            && let Some(outcome) = test.outcome(self.slot(test.place))
        {
            self.step(Step::Condition(test.condition));
            self.observer.decided(id, &[Seen::of(outcome)], outcome);
            return Ok(outcome);
        }
        self.decide_in_full(id)
    }

    fn decide_in_full(&mut self, id: DecisionId) -> Run<bool> {
        let decision = &self.program.decisions[id];
        let start = self.seen.len();
        let outcome = self.logic(decision, &decision.logic)?;
        if self.overwritten.is_none() {
            self.observer.decided(id, &self.seen[start..], outcome);
        }
        self.seen.truncate(start);
        Ok(outcome)
    }

    fn logic(&mut self, decision: &'a Decision, logic: &Logic) -> Run<bool> {
        match logic {
            Logic::Condition(position) => {
                let expr = decision.conditions[*position].expr;
                self.step(Step::Condition(expr));
                let truth = self.truth(expr)?;
                self.seen.push(Seen::of(truth));
                Ok(truth)
            }
            Logic::Not(operand) => Ok(!self.logic(decision, operand)?),
            Logic::Chain { stops_on, operands } => {
                for operand in operands {
                    if self.logic(decision, operand)? == *stops_on {
                        self.skip(decision, operand.conditions().end..logic.conditions().end);
                        return Ok(*stops_on);
                    }
                }
                Ok(!stops_on)
            }
        }
    }

    /// Records the conditions that short-circuiting skipped. If the observer wants their values,
    /// evaluates each speculatively and rolls back its side effects.
    fn skip(&mut self, decision: &Decision, positions: std::ops::Range<usize>) {
        if self.overwritten.is_some() || !self.observer.wants_skipped(decision) {
            self.seen.extend(positions.map(|_| Seen::Skipped));
            return;
        }
        let before = (self.frame, self.function, self.stack.len(), self.seen.len());
        for (done, condition) in decision.conditions[positions].iter().enumerate() {
            self.overwritten = Some(Vec::new());
            let tried = self.truth(condition.expr);
            for (index, value) in self.overwritten.take().into_iter().flatten().rev() {
                self.globals[index] = value;
            }
            (self.frame, self.function) = (before.0, before.1);
            self.stack.truncate(before.2);
            self.seen.truncate(before.3 + done);
            self.seen.push(Seen::skipped(tried.ok()));
        }
    }

    fn step(&mut self, step: Step<'a>) {
        if self.overwritten.is_none() {
            self.observer.stepped(self.function, step);
        }
    }
}
