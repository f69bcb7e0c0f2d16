//! The oracle's own tree of a spec. Every value is a number: a Boolean is 0 or 1, and a colour is
//! its position. No two variables of a spec share a name.

pub const COLOURS: [&str; 3] = ["red", "green", "blue"];
pub const TABLE: [i64; 4] = [2, 0, -1, 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Colour,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub kind: Kind,
    pub low: i64,
    pub high: i64,
    /// A wider range to declare, which an `assume` then narrows. `pdt` tries each value of a small
    /// range, and would otherwise seldom need its solver.
    pub declared: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    Colour(i64),
    Variable(String),
    /// Evaluates both sides, left first.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Between(Box<Expr>, i64, i64),
    /// The one condition of a `match` arm.
    Pattern(Vec<i64>),
    Table(Box<Expr>),
    Call(usize, Box<Expr>),
    /// Has two conditions or more, and is never itself a condition.
    Decide(Box<Decision>),
    Choose(Box<Decision>, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Logic {
    Condition(Expr),
    Not(Box<Logic>),
    And(Box<Logic>, Box<Logic>),
    Or(Box<Logic>, Box<Logic>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// Rises through the text of a version.
    pub id: usize,
    pub logic: Logic,
}

pub type Arms = Vec<(Decision, Vec<Statement>)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Let(String, Expr),
    Assign(String, Expr),
    If(Arms, Vec<Statement>),
    Match(Expr, Arms, Vec<Statement>),
    While(Decision, usize, Vec<Statement>),
    Break,
    Continue,
    Return(Expr),
    Error(&'static str),
}

/// Takes one `int`, called `p`, and calls only the functions before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub returns: Kind,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, Default)]
pub struct Version {
    pub functions: Vec<Function>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Category {
    pub when: Option<Logic>,
    /// Each test, or none for `otherwise`, with its weight.
    pub choices: Vec<(Option<Logic>, u32)>,
}

/// It also has one `int` output, called `out`.
#[derive(Clone, Debug)]
pub struct Spec {
    pub inputs: Vec<Input>,
    pub assumptions: Vec<Logic>,
    pub categories: Vec<Category>,
    pub versions: [Version; 2],
}

impl Expr {
    pub fn with(self, operator: &'static str, right: Self) -> Self {
        Self::Binary(self.into(), operator, right.into())
    }
}

impl Logic {
    pub fn conditions(&self) -> Vec<&Expr> {
        match self {
            Self::Condition(expr) => vec![expr],
            Self::Not(operand) => operand.conditions(),
            Self::And(left, right) | Self::Or(left, right) => {
                [left.conditions(), right.conditions()].concat()
            }
        }
    }
}

pub enum Node<'a> {
    Decision(&'a mut Decision),
    Logic(&'a mut Logic),
    Expr(&'a mut Expr),
}

/// Visits nodes in the order in which they start in the text.
pub struct Walk<F>(pub F);

impl<F: FnMut(Node)> Walk<F> {
    pub fn version(&mut self, version: &mut Version) {
        version.functions.iter_mut().for_each(|function| self.block(&mut function.body));
        self.block(&mut version.body);
    }

    pub fn block(&mut self, block: &mut [Statement]) {
        for statement in block {
            match statement {
                Statement::Let(_, expr) | Statement::Assign(_, expr) | Statement::Return(expr) => {
                    self.expr(expr);
                }
                Statement::If(arms, otherwise) => self.arms(arms, otherwise),
                Statement::Match(subject, arms, otherwise) => {
                    self.expr(subject);
                    self.arms(arms, otherwise);
                }
                Statement::While(test, _, body) => {
                    self.decision(test);
                    self.block(body);
                }
                Statement::Break | Statement::Continue | Statement::Error(_) => {}
            }
        }
    }

    fn arms(&mut self, arms: &mut Arms, otherwise: &mut [Statement]) {
        for (test, block) in arms {
            self.decision(test);
            self.block(block);
        }
        self.block(otherwise);
    }

    fn decision(&mut self, decision: &mut Decision) {
        self.0(Node::Decision(decision));
        self.logic(&mut decision.logic);
    }

    fn logic(&mut self, logic: &mut Logic) {
        self.0(Node::Logic(logic));
        match logic {
            Logic::Condition(expr) => self.expr(expr),
            Logic::Not(operand) => self.logic(operand),
            Logic::And(left, right) | Logic::Or(left, right) => {
                self.logic(left);
                self.logic(right);
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        self.0(Node::Expr(expr));
        match expr {
            Expr::Number(_) | Expr::Colour(_) | Expr::Variable(_) | Expr::Pattern(_) => {}
            Expr::Binary(left, _, right) => {
                self.expr(left);
                self.expr(right);
            }
            Expr::Between(inner, ..) | Expr::Table(inner) | Expr::Call(_, inner) => {
                self.expr(inner);
            }
            Expr::Decide(decision) => self.decision(decision),
            Expr::Choose(test, then, otherwise) => {
                self.decision(test);
                self.expr(then);
                self.expr(otherwise);
            }
        }
    }
}

impl Version {
    /// Those of the body and of the functions that it calls, in the order of the text.
    pub fn decisions(&self) -> Vec<Decision> {
        let (mut decisions, mut called) = (Vec::new(), Vec::new());
        let mut blocks = vec![self.body.clone()];
        while let Some(mut block) = blocks.pop() {
            Walk(|node: Node| match node {
                Node::Decision(decision) => decisions.push(decision.clone()),
                Node::Expr(Expr::Call(function, _)) if !called.contains(function) => {
                    called.push(*function);
                    blocks.push(self.functions[*function].body.clone());
                }
                _ => {}
            })
            .block(&mut block);
        }
        decisions.sort_by_key(|decision| decision.id);
        decisions
    }
}
