//! Runs a tree on one input and records its trace, as plainly as can be.

use std::collections::BTreeMap;

use crate::tree::{Arms, Decision, Expr, Function, Input, Logic, Statement, TABLE, Version};

/// What became of one condition in one evaluation of its decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seen {
    /// None is *undefined*.
    pub value: Option<bool>,
    pub evaluated: bool,
    pub masked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evaluation {
    pub decision: usize,
    pub conditions: Vec<Seen>,
    pub outcome: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Nothing,
    Value(i64),
    Error(&'static str),
    Fault(&'static str),
}

#[derive(Clone, Debug)]
pub struct Run {
    /// In the order in which they finish. One that an error cuts short is left out.
    pub trace: Vec<Evaluation>,
    pub end: End,
    pub out: i64,
}

impl Run {
    pub fn faults(&self) -> bool {
        matches!(self.end, End::Fault(_))
    }

    pub fn is_past_bound(&self) -> bool {
        self.end == End::Fault("loop past its bound")
    }

    /// Nothing is known of a run past a loop's bound.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.result() != other.result() && !self.is_past_bound() && !other.is_past_bound()
    }

    /// A fault has none.
    fn result(&self) -> Option<(End, i64)> {
        (!self.faults()).then_some((self.end, self.out))
    }
}

pub fn run(version: &Version, inputs: &[Input], values: &[i64]) -> Run {
    let mut machine = Machine::new(&version.functions, inputs, values);
    let end = match machine.block(&version.body) {
        Ok(Flow::Return(value)) => End::Value(value),
        Ok(_) => End::Nothing,
        Err(end) => end,
    };
    Run { end, out: machine.variables["out"], trace: machine.trace }
}

/// Whether an assumption, a `when` or a choice holds.
pub fn holds(test: &Logic, inputs: &[Input], values: &[i64]) -> bool {
    Machine::new(&[], inputs, values).logic(test, &mut Vec::new()) == Ok(true)
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(i64),
}

#[derive(Clone)]
struct Machine<'a> {
    functions: &'a [Function],
    variables: BTreeMap<&'a str, i64>,
    /// The subject of the `match` whose arms are being tried.
    subject: i64,
    trace: Vec<Evaluation>,
}

impl<'a> Machine<'a> {
    fn new(functions: &'a [Function], inputs: &'a [Input], values: &[i64]) -> Self {
        let inputs = inputs.iter().map(|input| input.name.as_str()).zip(values.iter().copied());
        let variables = inputs.chain([("out", 0), ("p", 0)]).collect();
        Self { functions, variables, subject: 0, trace: Vec::new() }
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<Flow, End> {
        for statement in block {
            match self.statement(statement)? {
                Flow::Next => {}
                other => return Ok(other),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<Flow, End> {
        match statement {
            Statement::Let(name, expr) | Statement::Assign(name, expr) => {
                let value = self.value(expr)?;
                self.variables.insert(name, value);
                Ok(Flow::Next)
            }
            Statement::If(arms, otherwise) => self.first_arm(arms, otherwise),
            Statement::Match(subject, arms, otherwise) => {
                self.subject = self.value(subject)?;
                self.first_arm(arms, otherwise)
            }
            Statement::While(test, max, body) => {
                for _ in 0..*max {
                    if !self.decide(test)? {
                        return Ok(Flow::Next);
                    }
                    match self.block(body)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => return Ok(Flow::Next),
                        Flow::Return(value) => return Ok(Flow::Return(value)),
                    }
                }
                if self.decide(test)? {
                    return Err(End::Fault("loop past its bound"));
                }
                Ok(Flow::Next)
            }
            Statement::Break => Ok(Flow::Break),
            Statement::Continue => Ok(Flow::Continue),
            Statement::Return(expr) => Ok(Flow::Return(self.value(expr)?)),
            Statement::Error(message) => Err(End::Error(message)),
        }
    }

    fn first_arm(&mut self, arms: &'a Arms, otherwise: &'a [Statement]) -> Result<Flow, End> {
        for (test, block) in arms {
            if self.decide(test)? {
                return self.block(block);
            }
        }
        self.block(otherwise)
    }

    fn value(&mut self, expr: &'a Expr) -> Result<i64, End> {
        Ok(match expr {
            Expr::Number(value) | Expr::Colour(value) => *value,
            Expr::Variable(name) => self.variables[name.as_str()],
            Expr::Binary(left, operator, right) => {
                binary(self.value(left)?, operator, self.value(right)?)?
            }
            Expr::Between(subject, low, high) => {
                (*low..=*high).contains(&self.value(subject)?).into()
            }
            Expr::Pattern(values) => values.contains(&self.subject).into(),
            Expr::Table(index) => {
                let entry = usize::try_from(self.value(index)?).ok().and_then(|at| TABLE.get(at));
                *entry.ok_or(End::Fault("index out of range"))?
            }
            Expr::Call(function, argument) => {
                let argument = self.value(argument)?;
                let callers = self.variables.insert("p", argument).unwrap();
                let Flow::Return(value) = self.block(&self.functions[*function].body)? else {
                    panic!("a function ends with `return`")
                };
                self.variables.insert("p", callers);
                value
            }
            Expr::Decide(decision) => self.decide(decision)?.into(),
            Expr::Choose(test, then, otherwise) => {
                let chosen = if self.decide(test)? { then } else { otherwise };
                self.value(chosen)?
            }
        })
    }

    fn decide(&mut self, decision: &'a Decision) -> Result<bool, End> {
        let mut conditions = Vec::new();
        let outcome = self.logic(&decision.logic, &mut conditions)?;
        self.trace.push(Evaluation { decision: decision.id, conditions, outcome });
        Ok(outcome)
    }

    fn logic(&mut self, logic: &'a Logic, seen: &mut Vec<Seen>) -> Result<bool, End> {
        match logic {
            Logic::Condition(expr) => {
                let value = self.value(expr)? == 1;
                seen.push(Seen { value: Some(value), evaluated: true, masked: false });
                Ok(value)
            }
            Logic::Not(operand) => Ok(!self.logic(operand, seen)?),
            Logic::And(left, right) | Logic::Or(left, right) => {
                let (settling, start) = (matches!(logic, Logic::Or(..)), seen.len());
                if self.logic(left, seen)? == settling {
                    for skipped in right.conditions() {
                        let value = self.clone().value(skipped).ok().map(|value| value == 1);
                        seen.push(Seen { value, evaluated: false, masked: false });
                    }
                    return Ok(settling);
                }
                let on_the_left = start..seen.len();
                let value = self.logic(right, seen)?;
                if value == settling {
                    seen[on_the_left].iter_mut().for_each(|condition| condition.masked = true);
                }
                Ok(value)
            }
        }
    }
}

fn binary(left: i64, operator: &str, right: i64) -> Result<i64, End> {
    Ok(match operator {
        "/" | "%" if right == 0 => return Err(End::Fault("division by zero")),
        "/" => left / right,
        "%" => left % right,
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "&" => left & right,
        "|" => left | right,
        "min" => left.min(right),
        "max" => left.max(right),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        _ => panic!("no operator {operator}"),
    })
}
