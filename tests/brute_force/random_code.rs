//! Random, well-typed code. No operator has only constants under it, since the checker would fold
//! it, and refuse it if it faults.

use fastrand::Rng;

use crate::tree::{Decision, Expr, Function, Input, Kind, Logic, Statement, Version};

pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

#[derive(Clone)]
struct Variable {
    name: String,
    kind: Kind,
    assignable: bool,
}

pub struct Coder<'a> {
    rng: &'a mut Rng,
    scope: Vec<Variable>,
    functions: Vec<Function>,
    /// Conditions on the inputs alone, which the code repeats now and then.
    pub familiar: Vec<Expr>,
    locals: usize,
    /// Calls multiply the unrolled code, and with it the solver's time.
    calls_left: usize,
    in_loop: bool,
}

impl<'a> Coder<'a> {
    pub fn new(rng: &'a mut Rng, inputs: &[Input]) -> Self {
        let variable = |input: &Input| Variable {
            name: input.name.clone(),
            kind: input.kind,
            assignable: false,
        };
        let scope = inputs.iter().map(variable).collect();
        Self {
            rng,
            scope,
            functions: Vec::new(),
            familiar: Vec::new(),
            locals: 0,
            calls_left: 1,
            in_loop: false,
        }
    }

    pub fn version(mut self) -> Version {
        let inputs = self.scope.len();
        self.declare("out", Kind::Int);
        for _ in 0..self.rng.usize(0..=2) {
            self.declare("p", Kind::Int);
            let returns = if self.rng.bool() { Kind::Bool } else { Kind::Int };
            let mut body = self.statements(1, returns);
            body.push(Statement::Return(self.value(returns, 1)));
            self.functions.push(Function { returns, body });
            self.scope.truncate(inputs + 1);
        }
        self.scope.iter_mut().for_each(|variable| variable.assignable = true);
        self.calls_left = 3;
        let mut body = vec![self.branching(2, Kind::Int)];
        body.splice(0..0, self.statements(2, Kind::Int));
        if self.rng.u8(..4) > 0 {
            body.push(Statement::Return(self.int(1)));
        }
        Version { functions: self.functions, body }
    }

    fn declare(&mut self, name: &str, kind: Kind) {
        self.scope.push(Variable { name: name.to_owned(), kind, assignable: true });
    }

    fn local(&mut self, kind: Kind) -> String {
        self.locals += 1;
        let name = format!("t{}", self.locals);
        self.declare(&name, kind);
        name
    }

    fn pick(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        self.rng.choice(self.scope.iter().filter(|each| fits(each)).collect::<Vec<_>>()).cloned()
    }

    fn read(&mut self, kind: Kind) -> Option<Expr> {
        self.pick(|variable| variable.kind == kind).map(|variable| Expr::Variable(variable.name))
    }

    fn statements(&mut self, depth: u32, returns: Kind) -> Vec<Statement> {
        let mut block = Vec::new();
        for _ in 0..self.rng.usize(0..=2) {
            match self.rng.u8(..10) {
                0..=2 if depth > 0 => block.push(self.branching(depth, returns)),
                3 | 4 if depth > 0 => block.extend(self.repetition(depth, returns)),
                5 | 6 => {
                    let kind = if self.rng.bool() { Kind::Bool } else { Kind::Int };
                    let value = self.value(kind, 1);
                    block.push(Statement::Let(self.local(kind), value));
                }
                _ => {
                    let target = self.pick(|variable| variable.assignable).unwrap();
                    block.push(Statement::Assign(target.name, self.value(target.kind, 1)));
                }
            }
        }
        block
    }

    fn block(&mut self, depth: u32, returns: Kind) -> Vec<Statement> {
        let outer = self.scope.len();
        let mut block = self.statements(depth, returns);
        block.extend(match self.rng.u8(..10) {
            0 | 1 => Some(Statement::Return(self.value(returns, 0))),
            2 => Some(Statement::Error(if self.rng.bool() { "no" } else { "never" })),
            3 | 4 if self.in_loop => Some(Statement::Break),
            5 | 6 if self.in_loop => Some(Statement::Continue),
            _ => None,
        });
        self.scope.truncate(outer);
        block
    }

    fn branching(&mut self, depth: u32, returns: Kind) -> Statement {
        let subject = (self.rng.u8(..5) == 0).then(|| self.int(1));
        let mut patterns = vec![vec![0], vec![1, 3], vec![-1], vec![2, -2, 4]];
        self.rng.shuffle(&mut patterns);
        let mut arms = Vec::new();
        for pattern in patterns.into_iter().take(1 + self.rng.usize(..5) / 3) {
            let test = match subject {
                Some(_) => Decision { id: 0, logic: Logic::Condition(Expr::Pattern(pattern)) },
                None => self.decision(depth),
            };
            arms.push((test, self.block(depth - 1, returns)));
        }
        let otherwise = if self.rng.bool() { self.block(depth - 1, returns) } else { Vec::new() };
        match subject {
            Some(subject) => Statement::Match(subject, arms, otherwise),
            None => Statement::If(arms, otherwise),
        }
    }

    /// A loop with a counter, so that it ends for some inputs.
    fn repetition(&mut self, depth: u32, returns: Kind) -> [Statement; 2] {
        let (start, limit) = (Expr::Number(self.rng.i64(-1..=1)), self.int(0));
        let name = self.local(Kind::Int);
        let counter = Expr::Variable(name.clone());
        let mut logic = Logic::Condition(counter.clone().with("<", limit));
        if self.rng.bool() {
            logic = Logic::And(logic.into(), self.logic(1, 1).into());
        }
        let outer = std::mem::replace(&mut self.in_loop, true);
        let step = Statement::Assign(name.clone(), counter.with("+", Expr::Number(1)));
        let body = vec![step, self.branching(depth.min(1), returns)];
        self.in_loop = outer;
        let repeated = Statement::While(Decision { id: 0, logic }, self.rng.usize(1..=3), body);
        [Statement::Let(name, start), repeated]
    }

    fn decision(&mut self, depth: u32) -> Decision {
        let size = self.rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6]).unwrap();
        Decision { id: 0, logic: self.logic(size, depth) }
    }

    pub fn logic(&mut self, size: usize, depth: u32) -> Logic {
        let logic = if size == 1 {
            Logic::Condition(self.condition(depth))
        } else {
            let on_the_left = self.rng.usize(1..size);
            let left = Box::new(self.logic(on_the_left, depth));
            // A repeated condition, as in `(a || b) && a`, is where the flavours differ.
            let right = Box::new(match size - on_the_left {
                1 if size > 2 && self.rng.bool() => Logic::Condition(left.conditions()[0].clone()),
                rest => self.logic(rest, depth),
            });
            if self.rng.bool() { Logic::And(left, right) } else { Logic::Or(left, right) }
        };
        if self.rng.u8(..6) == 0 { Logic::Not(logic.into()) } else { logic }
    }

    fn value(&mut self, kind: Kind, depth: u32) -> Expr {
        match kind {
            Kind::Int => self.operand(depth),
            Kind::Colour => Expr::Colour(self.rng.i64(0..3)),
            Kind::Bool if depth > 0 && self.rng.bool() => self.decided(depth - 1),
            Kind::Bool => self.condition(depth),
        }
    }

    fn decided(&mut self, depth: u32) -> Expr {
        let size = self.rng.usize(2..=3);
        Expr::Decide(Decision { id: 0, logic: self.logic(size, depth) }.into())
    }

    fn call(&mut self, returns: Kind) -> Option<Expr> {
        let fitting = (0..self.functions.len()).filter(|&at| self.functions[at].returns == returns);
        let function = self.rng.choice(fitting.collect::<Vec<_>>())?;
        self.calls_left = self.calls_left.checked_sub(1)?;
        Some(Expr::Call(function, self.operand(0).into()))
    }

    fn condition(&mut self, depth: u32) -> Expr {
        let special = match self.rng.u8(..20) {
            0..=4 => self.read(Kind::Bool),
            5..=7 => self.rng.choice(&self.familiar).cloned(),
            8 | 9 => self.read(Kind::Colour).map(|colour| {
                colour.with(COMPARISONS[self.rng.usize(4..6)], self.value(Kind::Colour, 0))
            }),
            10 => {
                let low = self.rng.i64(-1..=2);
                Some(Expr::Between(self.int(depth).into(), low, low + self.rng.i64(0..=2)))
            }
            11..=13 if depth > 0 => self.call(Kind::Bool),
            14 if depth > 0 => {
                let operator = self.rng.choice(["==", "!=", "&", "|"]).unwrap();
                Some(self.decided(depth - 1).with(operator, self.condition(0)))
            }
            _ => None,
        };
        special.unwrap_or_else(|| {
            let operator = self.rng.choice(COMPARISONS).unwrap();
            self.int(depth).with(operator, self.operand(0))
        })
    }

    fn operand(&mut self, depth: u32) -> Expr {
        if self.rng.bool() { Expr::Number(self.rng.i64(-1..=3)) } else { self.int(depth) }
    }

    /// Never a constant.
    pub fn int(&mut self, depth: u32) -> Expr {
        let special = match self.rng.u8(..20) {
            _ if depth == 0 => None,
            0..=3 => {
                let operator = self.rng.choice(["+", "+", "-", "-", "min", "max"]).unwrap();
                Some(self.int(depth - 1).with(operator, self.operand(depth - 1)))
            }
            4 => {
                let operator = self.rng.choice(["*", "/", "%"]).unwrap();
                let constant = self.rng.choice([-2, 2, 3]).unwrap();
                Some(self.int(depth - 1).with(operator, Expr::Number(constant)))
            }
            5 => Some(self.operand(0).with(self.rng.choice(["/", "%"]).unwrap(), self.int(0))),
            6 => Some(Expr::Table(self.int(depth - 1).into())),
            7..=9 => self.call(Kind::Int),
            10 => {
                let size = self.rng.usize(1..=2);
                let test = Decision { id: 0, logic: self.logic(size, depth - 1) };
                Some(Expr::Choose(test.into(), self.int(depth - 1).into(), self.operand(0).into()))
            }
            _ => None,
        };
        special.or_else(|| self.read(Kind::Int)).unwrap()
    }
}
