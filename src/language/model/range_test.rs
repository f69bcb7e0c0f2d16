//! A fast path for decisions that only test a variable against a constant range. Long `else if`
//! chains and matches consist of these, and run several times faster without the expression walk.

use super::{Decision, Expr, ExprId, Logic, Lvalue, Op, Program, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct RangeTest {
    /// The decision's one condition.
    pub condition: ExprId,
    pub place: Lvalue,
    least: i64,
    most: i64,
    is_negated: bool,
}

impl RangeTest {
    /// `None` unless the value is an integer that fits an `i64`.
    #[inline]
    pub fn outcome(&self, value: &Value) -> Option<bool> {
        Some((self.least..=self.most).contains(&value.small_whole()?) != self.is_negated)
    }

    pub fn of(program: &Program, decision: &Decision) -> Option<Self> {
        let Logic::Condition(position) = decision.logic else { return None };
        let (condition, exprs) = (decision.conditions[position].expr, &program.exprs);
        let (test, is_negated) = match &exprs[condition] {
            Expr::Apply { op: Op::Not, args, .. } => (&exprs[args[0]], true),
            test => (test, false),
        };
        let (subject, comparisons): (ExprId, Vec<_>) = match test {
            Expr::Apply { op: op @ (Op::Eq | Op::Lt | Op::Le), args, swapped, .. } => {
                let bound = usize::from(!matches!(exprs[args[0]], Expr::Const(_)));
                (args[1 - bound], vec![(*op, args[bound], (bound == 0) != *swapped)])
            }
            Expr::Among { subject, members, .. } if members.len() == 1 => {
                (*subject, members[0].comparisons().collect())
            }
            _ => return None,
        };
        let Expr::Read(place) = exprs[subject] else { return None };
        let mut range = Self { condition, place, least: i64::MIN, most: i64::MAX, is_negated };
        for (op, bound, is_bound_first) in comparisons {
            let Expr::Const(bound) = &exprs[bound] else { return None };
            let (bound, gap) = (bound.small_whole()?, i64::from(op == Op::Lt));
            if op == Op::Eq || is_bound_first {
                range.least = bound.checked_add(gap)?;
            }
            if op == Op::Eq || !is_bound_first {
                range.most = bound.checked_sub(gap)?;
            }
        }
        Some(range)
    }
}

#[cfg(test)]
mod tests {
    use crate::language::model::{Value, parse_number};

    #[test]
    fn a_range_test_agrees_with_the_expression_that_it_stands_for() {
        let (least, most) = (i64::MIN.to_string(), i64::MAX.to_string());
        let values = ["-1", "2", "2.5", "3", "4", "5", "6", "1e30", &least, &most];
        let shapes = "x < N;x <= N;x > N;x >= N;x == N;x != N;N < x;N <= x;N > x;N >= x;N != x;\
                      x in N..;x in ..N;x in ..=N;x in {N}";
        let tests = ["3", "-1", &least, &most].into_iter().flat_map(|bound| {
            shapes.split(';').map(move |shape| shape.replace('N', &format!("({bound})")))
        });
        let mut shortened = 0;
        for test in tests.chain(["x in 3..5".into(), "x in 3..=5".into()]) {
            let text = format!("input x: real version v {{ if {test} {{ return 1 }} return 0 }}");
            let spec = crate::language::check::spec(&text);
            let mut plain = spec.clone();
            shortened += plain.versions[0].program.range_tests[0].take().iter().count();
            for value in values.map(|value| [Value::Number(parse_number(value).unwrap())]) {
                assert_eq!(spec.run(0, &value, &mut ()), plain.run(0, &value, &mut ()), "{test}");
            }
        }
        assert!(shortened > 50, "{shortened}");
    }
}
