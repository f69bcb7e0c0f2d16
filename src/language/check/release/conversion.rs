//! Code that turns a value of one release's type into the other's.

use crate::diagnostic::Span;
use crate::language::check::types::{is_integer, is_numeric, places, widens};
use crate::language::model::{Enum, Expr, ExprId, Member, Op, Program, Type, Value};

/// Adds expressions to a program.
pub(super) struct Builder<'p> {
    pub program: &'p mut Program,
    pub span: Span,
}

/// A converted value, and the tests that hold if the conversion is exact.
type Converted = (ExprId, Vec<ExprId>);

pub(super) fn is_convertible(from: &Type, to: &Type) -> bool {
    Builder { program: &mut Program::default(), span: Span::default() }
        .convert(0, from, to)
        .is_some()
}

/// The members of `new`, and then those that only `old` has.
pub(super) fn extended(new: &Enum, old: &Enum) -> Type {
    let gone = old.members.iter().filter(|it| !new.members.contains(it));
    let members = new.members.iter().chain(gone).cloned().collect();
    Type::Enum(Enum { name: new.name.clone(), members }.into())
}

impl Builder<'_> {
    pub fn push(&mut self, expr: Expr) -> ExprId {
        self.program.exprs.push(expr);
        self.program.exprs.len() - 1
    }

    pub fn constant(&mut self, value: Value) -> ExprId {
        self.push(Expr::Const(value))
    }

    pub fn apply(&mut self, op: Op, args: impl Into<Vec<ExprId>>) -> ExprId {
        self.push(Expr::Apply { op, args: args.into(), swapped: false, span: self.span })
    }

    pub fn among(&mut self, subject: ExprId, values: impl IntoIterator<Item = Value>) -> ExprId {
        let members = values.into_iter().map(|it| Member::Equal(self.constant(it))).collect();
        self.push(Expr::Among { subject, members, span: self.span })
    }

    /// `None` if the two types have no values in common. Enums go by their members' names.
    pub fn convert(&mut self, value: ExprId, from: &Type, to: &Type) -> Option<Converted> {
        let word = |name: &String| Value::String(name.as_str().into());
        Some(match (from, to) {
            _ if widens(from, to) => (value, Vec::new()),
            (Type::Enum(from), Type::Enum(to)) => {
                let positions: Vec<_> = from
                    .members
                    .iter()
                    .map(|it| to.members.iter().position(|own| own == it))
                    .collect();
                let known = (0..positions.len()).filter(|&at| positions[at].is_some());
                let tests = Vec::from_iter(
                    positions.contains(&None).then(|| self.among(value, known.map(Value::whole))),
                );
                let is_in_place =
                    positions.iter().enumerate().all(|(at, own)| own.is_none_or(|own| own == at));
                let table = positions.iter().map(|it| Value::whole(it.unwrap_or(0)));
                (if is_in_place { value } else { self.look_up(table, value) }, tests)
            }
            (Type::Enum(from), Type::String) => {
                (self.look_up(from.members.iter().map(word), value), Vec::new())
            }
            (Type::String, Type::Enum(to)) => {
                let first = self.constant(Value::whole(0));
                let position = to.members.iter().enumerate().fold(first, |rest, (at, name)| {
                    let args =
                        [self.among(value, [word(name)]), self.constant(Value::whole(at)), rest];
                    self.apply(Op::Select, args)
                });
                (position, vec![self.among(value, to.members.iter().map(word))])
            }
            (Type::Bool, _) if is_integer(to) => {
                let [one, zero] = [1, 0].map(|bit| self.constant(Value::whole(bit)));
                (self.apply(Op::Select, [value, one, zero]), Vec::new())
            }
            (_, Type::Bool) if is_integer(from) => (
                self.among(value, [Value::whole(1)]),
                vec![self.among(value, [0, 1].map(Value::whole))],
            ),
            _ if !is_numeric(from) || !is_numeric(to) => return None,
            (_, Type::Float(float)) => (self.apply(Op::ToFloat(*float), [value]), Vec::new()),
            (Type::Float(_), _) => {
                let exact = self.apply(Op::Exact, [value]);
                self.convert(exact, &Type::Real, to)?
            }
            _ => self.narrow(value, from, to),
        })
    }

    fn look_up(&mut self, table: impl Iterator<Item = Value>, position: ExprId) -> ExprId {
        let table = self.constant(Value::Array(table.collect()));
        self.apply(Op::Index, [table, position])
    }

    /// Between exact numbers.
    fn narrow(&mut self, mut value: ExprId, from: &Type, to: &Type) -> Converted {
        let mut tests = Vec::new();
        if !is_integer(from) {
            let rounded = self.apply(Op::Round(places(to).unwrap_or(0)), [value]);
            tests.push(self.apply(Op::Eq, [rounded, value]));
            value = if is_integer(to) { self.apply(Op::Trunc, [value]) } else { value };
        }
        if let Type::Sized(int) = to {
            let [low, high] = [int.min(), int.max()].map(|end| self.constant(Value::whole(end)));
            let members = vec![Member::Between { low, high, high_included: true }];
            tests.push(self.push(Expr::Among { subject: value, members, span: self.span }));
        }
        (value, tests)
    }
}
