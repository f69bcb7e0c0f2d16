//! What a change means for one existing test.

use schemars::JsonSchema;
use serde::Serialize;

use super::Pair;
use crate::language::model::{
    DecisionId, Expr, ExprId, FunctionId, Lvalue, Member, Observer, Program, Seen, Spec, Step,
    StmtKind, Value,
};

/// What a change means for an existing test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TestClass {
    /// It lies outside the domain.
    Obsolete,
    /// The results differ, so its expected value needs a look.
    Revealing,
    /// The result is the same, but it runs through conditions or statements that changed.
    Traversing,
    /// It runs through the same code in both versions.
    Unaffected,
}

/// Classifies a test, whose inputs must lie in the domain.
pub(crate) fn classify(spec: &Spec, pair: Pair, inputs: &[Value]) -> TestClass {
    let [(old, old_steps), (new, new_steps)] = [pair.old, pair.new].map(|version| {
        let mut steps = Steps::default();
        (spec.run(version, inputs, &mut steps), steps)
    });
    let programs = [pair.old, pair.new].map(|version| &spec.versions[version].program);
    let is_same = |(a, b): (&(FunctionId, Step), &(FunctionId, Step))| {
        Sides { programs, functions: [a.0, b.0] }.same_step(a.1, b.1)
    };
    if pair.differ(spec, &old, &new) {
        TestClass::Revealing
    } else if old_steps.outcomes == new_steps.outcomes
        && old_steps.taken.len() == new_steps.taken.len()
        && old_steps.taken.iter().zip(&new_steps.taken).all(is_same)
    {
        TestClass::Unaffected
    } else {
        TestClass::Traversing
    }
}

#[derive(Default)]
struct Steps<'a> {
    taken: Vec<(FunctionId, Step<'a>)>,
    /// The outcome of each decision evaluated. These detect a changed `!` or `&&`.
    outcomes: Vec<bool>,
}

impl<'a> Observer<'a> for Steps<'a> {
    fn stepped(&mut self, function: FunctionId, step: Step<'a>) {
        self.taken.push((function, step));
    }

    fn decided(&mut self, _: DecisionId, _: &[Seen], outcome: bool) {
        self.outcomes.push(outcome);
    }
}

/// Compares steps of two versions. Nested code, such as a branch, is compared in its own steps.
struct Sides<'a> {
    programs: [&'a Program; 2],
    functions: [FunctionId; 2],
}

impl Sides<'_> {
    fn same_step(&self, a: Step, b: Step) -> bool {
        match (a, b) {
            (Step::Condition(a), Step::Condition(b)) | (Step::Value(a), Step::Value(b)) => {
                self.same_expr(a, b)
            }
            (Step::Statement(a), Step::Statement(b)) => match (&a.kind, &b.kind) {
                (StmtKind::Assign(here, a), StmtKind::Assign(there, b)) => {
                    self.same_place(*here, *there) && self.same_expr(*a, *b)
                }
                (StmtKind::Run(a), StmtKind::Run(b))
                | (StmtKind::Return(Some(a)), StmtKind::Return(Some(b)))
                | (StmtKind::Assert(a, _), StmtKind::Assert(b, _)) => self.same_expr(*a, *b),
                (StmtKind::Return(a), StmtKind::Return(b)) => a == b,
                (StmtKind::Error(a), StmtKind::Error(b))
                | (StmtKind::Unknown(a), StmtKind::Unknown(b)) => a == b,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            },
            _ => false,
        }
    }

    fn same_place(&self, a: Lvalue, b: Lvalue) -> bool {
        let name = |side: usize, place| match place {
            Lvalue::Global(index) => &self.programs[side].global_names[index],
            Lvalue::Local(index) => {
                &self.programs[side].functions[self.functions[side]].locals[index]
            }
        };
        name(0, a) == name(1, b)
    }

    fn same_expr(&self, a: ExprId, b: ExprId) -> bool {
        let all_same = |a: &[ExprId], b: &[ExprId]| {
            a.len() == b.len()
                && a.iter().zip(b).all(|(&a, &b)| crate::deep(|| self.same_expr(a, b)))
        };
        match (&self.programs[0].exprs[a], &self.programs[1].exprs[b]) {
            (Expr::Const(a), Expr::Const(b)) => a == b,
            (Expr::Read(a), Expr::Read(b)) => self.same_place(*a, *b),
            (
                Expr::Apply { op, args, swapped, .. },
                Expr::Apply { op: other, args: others, swapped: also, .. },
            ) => (op, swapped) == (other, also) && all_same(args, others),
            (
                Expr::Among { subject, members, .. },
                Expr::Among { subject: other, members: others, .. },
            ) => {
                let parts = |members: &[Member]| -> (Vec<_>, Vec<_>) {
                    members
                        .iter()
                        .flat_map(|member| member.comparisons())
                        .map(|(op, bound, first)| ((op, first), bound))
                        .unzip()
                };
                let (a, b) = (parts(members), parts(others));
                self.same_expr(*subject, *other) && a.0 == b.0 && all_same(&a.1, &b.1)
            }
            (Expr::Call { function, args }, Expr::Call { function: other, args: others }) => {
                self.programs[0].functions[*function].name
                    == self.programs[1].functions[*other].name
                    && all_same(args, others)
            }
            (Expr::Decide(a), Expr::Decide(b)) => {
                self.programs[0].decisions[*a].logic == self.programs[1].decisions[*b].logic
            }
            (Expr::Choose { .. }, Expr::Choose { .. }) => true,
            _ => false,
        }
    }
}

impl TestClass {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Obsolete => "obsolete",
            Self::Revealing => "revealing",
            Self::Traversing => "traversing",
            Self::Unaffected => "unaffected",
        }
    }
}
