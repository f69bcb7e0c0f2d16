//! A version as a program runs it that holds its fractions in doubles.

use super::{
    DecisionId, End, Expr, FloatType, Observer, Op, Outcome, Seen, Spec, Type, Value, Version,
};
use crate::diagnostic::Span;

/// The outcome of every decision of a run.
#[derive(Default, PartialEq)]
struct Course(Vec<(DecisionId, bool)>);

impl Observer<'_> for Course {
    fn decided(&mut self, decision: DecisionId, _: &[Seen], outcome: bool) {
        self.0.push((decision, outcome));
    }
}

/// Tells the tests that doubles reproduce from those that they do not.
pub(crate) struct InDoubles<'s> {
    spec: &'s Spec,
    exact: &'s Version,
    /// The same code, with every constant and every result of arithmetic rounded to a double.
    rounded: Version,
}

impl<'s> InDoubles<'s> {
    /// `None` unless some input has a type that `is_double`.
    pub fn new(spec: &'s Spec, version: usize, is_double: impl Fn(&Type) -> bool) -> Option<Self> {
        spec.inputs.iter().find(|input| is_double(&input.ty))?;
        let exact = &spec.versions[version];
        let mut rounded = exact.clone();
        let program = &mut rounded.program;
        program.range_tests.fill(None);
        for at in 0..program.exprs.len() {
            match &mut program.exprs[at] {
                Expr::Const(value) => *value = nearest(value),
                Expr::Apply {
                    op: Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Round(_), ..
                } => {
                    program.exprs.push(program.exprs[at].clone());
                    let args = vec![program.exprs.len() - 1];
                    program.exprs[at] =
                        Expr::Apply { op: Op::Double, args, swapped: false, span: Span::default() };
                }
                _ => {}
            }
        }
        Some(Self { spec, exact, rounded })
    }

    /// Whether every decision goes the same way, and the results agree to one part in 10⁹.
    pub fn reproduces(&self, inputs: &[Value]) -> bool {
        let (mut ours, mut theirs) = (Course::default(), Course::default());
        let near: Vec<Value> = inputs.iter().map(nearest).collect();
        let exact = self.spec.run_version(self.exact, inputs, &mut ours);
        let rounded = self.spec.run_version(&self.rounded, &near, &mut theirs);
        ours == theirs && are_close(&exact, &rounded)
    }
}

/// Rounds each fraction in a value to a double. Whole numbers stay, as programs hold them exactly.
pub(super) fn nearest(value: &Value) -> Value {
    match value {
        Value::Number(number) if !number.is_int() => {
            FloatType::F64.nearest(number).exact().map_or(value.clone(), Value::Number)
        }
        Value::Array(parts) => Value::Array(parts.iter().map(nearest).collect()),
        _ => value.clone(),
    }
}

fn are_close(exact: &Outcome, rounded: &Outcome) -> bool {
    let is_close = |(a, b): (&Value, &Value)| match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            let [a, b] = [a, b].map(|it| it.to_f64().value());
            a == b || (a - b).abs() <= 1e-9 * a.abs() + 1e-12
        }
        _ => a == b,
    };
    let ends_alike = match (&exact.end, &rounded.end) {
        (End::Value(a), End::Value(b)) => is_close((a, b)),
        (a, b) => a == b,
    };
    ends_alike && exact.outputs.iter().zip(&rounded.outputs).all(is_close)
}
