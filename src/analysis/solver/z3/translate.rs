//! Translates terms to Z3's ASTs. If Z3 cannot express a term, the result is `None` and the
//! question stays undecided.

use rustc_hash::FxHashMap;
use z3::ast::{BV, Bool, Float, Int, Real};

use super::{bits, floats, numbers, strings};
use crate::analysis::symbolic::{Axis, Node, Sort, Term, Terms, Var};
use crate::language::model::{FloatType, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Theory {
    /// Integers are Z3's unbounded `Int`s.
    Arithmetic,
    /// A bounded integer is a signed bit-vector wide enough for its bounds, so nothing overflows.
    Bits,
    /// As `Arithmetic`, with floats approximated by reals. A model is only a guess to be checked,
    /// and unsat proves nothing.
    FloatsAsReals,
    /// As `Bits`, but each truth value or integer that is computed from floats can be anything. A
    /// model is only a guess, but unsat is a proof.
    FloatsUnknown,
}

impl Theory {
    pub fn has_bits(self) -> bool {
        matches!(self, Self::Bits | Self::FloatsUnknown)
    }
}

#[derive(Clone)]
pub(super) enum Ast {
    Bool(Bool),
    Int(Int),
    Real(Real),
    Bits(BV),
    Float(Float),
    String(z3::ast::String),
}

pub(super) struct Translator {
    theory: Theory,
    known: FxHashMap<Term, Ast>,
}

impl Translator {
    pub fn new(theory: Theory) -> Self {
        Self { theory, known: FxHashMap::default() }
    }

    pub fn claim(&mut self, terms: &Terms, term: Term) -> Option<Bool> {
        match self.ast(terms, term)? {
            Ast::Bool(claim) => Some(claim),
            _ => None,
        }
    }

    /// Whether the term is a float, or an unbounded number made of one, and the theory has none.
    pub fn ignores(&self, terms: &Terms, term: Term) -> bool {
        let facts = terms.facts(term);
        let is_float = facts.features.floats || matches!(facts.sort, Sort::Float(_));
        self.theory == Theory::FloatsUnknown
            && is_float
            && facts.sort != Sort::Bool
            && facts.width().is_none()
    }

    /// The constraint that a variable is within its type and range.
    pub fn span(&mut self, terms: &Terms, var: Var) -> Option<Bool> {
        if self.ignores(terms, terms.var(var)) {
            return Some(Bool::from_bool(true));
        }
        let (variable, subject) = (&terms.variables[var], self.ast(terms, terms.var(var))?);
        let mut bounds = Vec::new();
        if !matches!(variable.axis, Axis::Bool | Axis::Text) {
            let (low, high) = variable.span.intervals().next()?;
            for (end, is_high) in variable.axis.ends(low, high).into_iter().zip([false, true]) {
                let Some((value, included)) = end else { continue };
                let value = match variable.axis {
                    Axis::Words(_) => Value::Number(variable.axis.position(&value)),
                    _ => value,
                };
                let mut sides = [self.constant(&value)?, subject.clone()];
                sides.rotate_left(is_high.into());
                let Ast::Bool(bound) =
                    self.apply(if included { Op::Le } else { Op::Lt }, &sides, None)?
                else {
                    return None;
                };
                bounds.push(bound);
            }
        }
        Some(Bool::and(&bounds))
    }

    pub fn ast(&mut self, terms: &Terms, term: Term) -> Option<Ast> {
        if let Some(known) = self.known.get(&term) {
            return Some(known.clone());
        }
        let width = terms.facts(term).width().filter(|_| self.theory.has_bits());
        let ast = match terms.node(term) {
            Node::Const(value) => self.constant(value)?,
            Node::Var(var) => self.variable(terms, *var, width),
            node if let Some((var, Some(word))) = terms.as_word_test(node) => {
                let sides = [self.ast(terms, terms.var(var))?, self.constant(&Value::whole(word))?];
                self.apply(Op::Eq, &sides, None)?
            }
            Node::App(_, args) if args.iter().any(|&arg| self.ignores(terms, arg)) => match width {
                Some(width) => Ast::Bits(BV::fresh_const("unknown", width)),
                None => Ast::Bool(Bool::fresh_const("unknown")),
            },
            Node::App(Op::Fit(int), args)
                if self.theory == Theory::Bits
                    && let Some(float) = terms.truncated_float(args[0]) =>
            {
                let Ast::Float(float) = self.ast(terms, float)? else { return None };
                bits::apply(Op::Fit(*int), &[floats::whole_part(&float)], width)?
            }
            Node::App(op, args) => {
                let args = crate::deep(|| {
                    args.iter().map(|&arg| self.ast(terms, arg)).collect::<Option<Vec<Ast>>>()
                })?;
                let is_float = matches!(terms.facts(term).sort, Sort::Float(_));
                match (self.apply(*op, &args, width)?, is_float) {
                    (whole @ Ast::Int(_), true) => Ast::Real(numbers::as_real(&whole)?),
                    (ast, _) => ast,
                }
            }
        };
        Some(self.known.entry(term).or_insert(ast).clone())
    }

    fn constant(&self, value: &Value) -> Option<Ast> {
        Some(match value {
            Value::Bool(truth) => Ast::Bool(Bool::from_bool(*truth)),
            Value::Number(whole) if whole.is_int() && self.theory.has_bits() => {
                Ast::Bits(bits::constant(whole.numerator())?)
            }
            Value::Number(number) => numbers::constant(number)?,
            Value::F32(_) | Value::F64(_) if self.theory == Theory::FloatsAsReals => {
                Ast::Real(numbers::as_real(&numbers::constant(&value.exact()?)?)?)
            }
            Value::F32(float) => Ast::Float(floats::constant(f64::from(*float), FloatType::F32)),
            Value::F64(float) => Ast::Float(floats::constant(*float, FloatType::F64)),
            Value::String(text) => Ast::String(strings::constant(text)?),
            Value::Array(_) => return None,
        })
    }

    fn variable(&self, terms: &Terms, var: Var, width: Option<u32>) -> Ast {
        let name = var as u32;
        match (&terms.variables[var].axis, width) {
            (_, Some(width)) => Ast::Bits(BV::new_const(name, width)),
            (Axis::Words(words), _) if self.theory.has_bits() => {
                Ast::Bits(BV::new_const(name, words.len().ilog2() + 2))
            }
            (Axis::Words(_), _) => Ast::Int(Int::new_const(name)),
            (Axis::Bool, _) => Ast::Bool(Bool::new_const(name)),
            (Axis::Grid(step), _) if step.is_one() => Ast::Int(Int::new_const(name)),
            (Axis::Grid(step), _) => {
                let steps = Int::new_const(name).to_real();
                Ast::Real(numbers::real(step).map_or(steps.clone(), |step| steps * step))
            }
            (Axis::Floats(float), _) if self.theory != Theory::FloatsAsReals => {
                Ast::Float(floats::variable(name, *float))
            }
            (Axis::Dense | Axis::Floats(_), _) => Ast::Real(Real::new_const(name)),
            (Axis::Text, _) => Ast::String(z3::ast::String::new_const(name)),
        }
    }

    /// `width` is that of the result, where it is to be a bit-vector.
    fn apply(&self, op: Op, args: &[Ast], width: Option<u32>) -> Option<Ast> {
        let values = &args[usize::from(op == Op::Select)..];
        match (op, args) {
            (Op::Not, [Ast::Bool(a)]) => Some(Ast::Bool(a.not())),
            (Op::And, [Ast::Bool(a), Ast::Bool(b)]) => Some(Ast::Bool(Bool::and(&[a, b]))),
            (Op::Eq, [Ast::Bool(a), Ast::Bool(b)]) => Some(Ast::Bool(a.iff(b))),
            (Op::Select, [Ast::Bool(test), Ast::Bool(a), Ast::Bool(b)]) => {
                Some(Ast::Bool(test.ite(a, b)))
            }
            (Op::ToFloat(_) | Op::Exact, [a]) if self.theory == Theory::FloatsAsReals => {
                numbers::as_real(a).map(Ast::Real)
            }
            (Op::ToFloat(float), [a]) => floats::convert(a, float).map(Ast::Float),
            _ if matches!(values[0], Ast::Float(_)) => floats::apply(op, args),
            _ if matches!(values[0], Ast::String(_)) => strings::apply(op, args),
            (Op::BitAnd(_) | Op::BitOr(_) | Op::BitXor(_) | Op::Shl(_) | Op::Shr(_), _) => {
                bits::bitwise(op, args)
            }
            _ if op != Op::Div && values.iter().all(|value| matches!(value, Ast::Bits(_))) => {
                bits::apply(op, args, width).or_else(|| numbers::apply(op, args))
            }
            _ => numbers::apply(op, args),
        }
    }
}
