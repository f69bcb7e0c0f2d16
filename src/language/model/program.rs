//! Checked code: names are resolved, conversions are explicit, and constants are values.

use std::sync::Arc;

use super::{Op, RangeTest, Value};
use crate::diagnostic::Span;

pub(crate) type ExprId = usize;
pub(crate) type FunctionId = usize;
pub(crate) type DecisionId = usize;

/// The code of one version, or of the domain: only what its entry points can call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// An arena: expressions refer to each other by index, so that dropping a long chain does not
    /// recurse.
    pub exprs: Vec<Expr>,
    pub functions: Vec<Function>,
    pub decisions: Vec<Decision>,
    /// The fast path of each decision that has one. Filled in when the program is complete.
    pub range_tests: Vec<Option<RangeTest>>,
    /// The start values of the globals that follow the inputs: each output, then each `var`.
    /// Each may read the inputs and the globals before it, and holds no call or decision.
    pub initialisers: Vec<ExprId>,
    /// The name of each input, output and `var`, in that order. An array or a record is one global,
    /// unless it is an input.
    pub global_names: Vec<Arc<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Empty for a version's body.
    pub name: Arc<str>,
    pub span: Span,
    /// The name of each slot, parameters first. Each `let` has a slot of its own.
    pub locals: Vec<Arc<str>>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lvalue {
    Global(usize),
    Local(usize),
}

/// Operands are evaluated from left to right.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Const(Value),
    Read(Lvalue),
    /// With `swapped`, the two operands are evaluated in order and then exchanged, as for `>`.
    Apply {
        op: Op,
        args: Vec<ExprId>,
        swapped: bool,
        span: Span,
    },
    /// `subject in …`, or a `match` arm. Every member is evaluated.
    Among {
        subject: ExprId,
        members: Vec<Member>,
        span: Span,
    },
    Call {
        function: FunctionId,
        args: Vec<ExprId>,
    },
    /// A tree of `&&` and `||` used as a value.
    Decide(DecisionId),
    /// `a ? x : b ? y : z`.
    Choose {
        arms: Vec<Arm<ExprId>>,
        otherwise: ExprId,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Member {
    Equal(ExprId),
    AtLeast(ExprId),
    Below { high: ExprId, included: bool },
    Between { low: ExprId, high: ExprId, high_included: bool },
}

impl Member {
    /// The comparisons that must all hold: the operator, the bound, and whether the bound is the
    /// left operand.
    pub fn comparisons(self) -> impl Iterator<Item = (Op, ExprId, bool)> {
        let upper = |high, included| (if included { Op::Le } else { Op::Lt }, high, false);
        let (first, second) = match self {
            Self::Equal(value) => ((Op::Eq, value, false), None),
            Self::AtLeast(low) => ((Op::Le, low, true), None),
            Self::Below { high, included } => (upper(high, included), None),
            Self::Between { low, high, high_included } => {
                ((Op::Le, low, true), Some(upper(high, high_included)))
            }
        };
        std::iter::once(first).chain(second)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Arm<T> {
    pub test: DecisionId,
    pub then: T,
}

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    /// A `let` or an assignment.
    Assign(Lvalue, ExprId),
    /// A call whose value, if any, is dropped.
    Run(ExprId),
    /// An `if` with its `else if`s, or a `match`.
    If {
        arms: Vec<Arm<Block>>,
        otherwise: Block,
    },
    While {
        test: DecisionId,
        max: u64,
        body: Block,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    Error(Arc<str>),
    /// Ends the run with no known result, for this reason.
    Unknown(Arc<str>),
    /// Faults with the message unless the expression holds.
    Assert(ExprId, Arc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Decision {
    pub span: Span,
    /// The source on one line, without comments or outer parentheses.
    pub text: String,
    /// The name of the function that holds it; empty in a version's body.
    pub function: Arc<str>,
    pub logic: Logic,
    /// From left to right.
    pub conditions: Vec<Condition>,
    /// False for a test in `uncounted(…)`, which steers the run but has no goals.
    pub is_counted: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub expr: ExprId,
    pub span: Span,
    /// The source on one line; for a `match` arm, such as `x in {1, 2}` or `x == 3`.
    pub text: String,
}

/// The shape of a decision. `a && b && c` is one node of three operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Logic {
    /// A position among the decision's conditions.
    Condition(usize),
    Not(Box<Logic>),
    /// Two or more operands, evaluated until one has the value `stops_on`: false for `&&`, true for
    /// `||`.
    Chain {
        stops_on: bool,
        operands: Vec<Logic>,
    },
}

impl Logic {
    /// The positions of the conditions below this node.
    pub fn conditions(&self) -> std::ops::Range<usize> {
        self.edge(<[Logic]>::first)..self.edge(<[Logic]>::last) + 1
    }

    /// The outcome, asking for the value of each condition that is evaluated.
    pub fn short_circuit<E>(
        &self,
        value: &mut impl FnMut(usize) -> Result<bool, E>,
    ) -> Result<bool, E> {
        match self {
            Self::Condition(position) => value(*position),
            Self::Not(operand) => Ok(!operand.short_circuit(value)?),
            Self::Chain { stops_on, operands } => {
                for operand in operands {
                    if operand.short_circuit(value)? == *stops_on {
                        return Ok(*stops_on);
                    }
                }
                Ok(!stops_on)
            }
        }
    }

    fn edge(&self, pick: fn(&[Logic]) -> Option<&Logic>) -> usize {
        match self {
            Self::Condition(position) => *position,
            Self::Not(operand) => operand.edge(pick),
            Self::Chain { operands, .. } => pick(operands).map_or(0, |operand| operand.edge(pick)),
        }
    }
}

impl Program {
    pub fn condition_count(&self) -> usize {
        self.counted_decisions().map(|decision| decision.conditions.len()).sum()
    }

    pub fn counted_decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.is_counted)
    }
}
