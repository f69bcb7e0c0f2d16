//! Prints terms in the spec language's syntax.

use super::{Axis, Node, Simplicity, Term, Terms, ValueSet, Var};
use crate::language::model::{Op, Type, Value};

/// The most nodes to print. A term with shared subterms can be exponentially long as text.
const MAX_PARTS: usize = 120;

/// Operator precedence, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Or,
    And,
    Comparison,
    Bitwise,
    Sum,
    Product,
    Operand,
}

impl Terms {
    /// The term as text, parenthesised if needed to be an operand of `&&`.
    pub fn show(&self, term: Term) -> String {
        Writer { terms: self, parts: 0 }.at_least(Binding::And, term, None)
    }

    /// `var in set` as text, parenthesised if needed to be an operand of `&&`.
    pub fn show_set(&self, var: Var, set: &ValueSet) -> String {
        let variable = &self.variables[var];
        let (name, axis, span) = (&variable.name, &variable.axis, &variable.span);
        let text = |value: &Value| value.literal(&variable.ty);
        let few = match (&variable.ty, axis) {
            (Type::Enum(declared), _) => declared.members.len(),
            (_, Axis::Words(words)) => words.len(),
            _ => 2,
        };
        let inside = axis.members(&set.intersection(span), few);
        let outside = axis.members(&set.complement().intersection(span), few.max(3));
        match (inside.as_deref(), outside.as_deref()) {
            (Some([Value::Bool(truth)]), _) => {
                return format!("{}{name}", if *truth { "" } else { "!" });
            }
            (Some([only] | [_, only]), _) if only.float() == Some(0.0) => {
                return format!("{name} == 0.0");
            }
            (Some([only]), _) => return format!("{name} == {}", text(only)),
            (_, Some([only])) => return format!("{name} != {}", text(only)),
            (Some(members), _) => {
                let members: Vec<String> = members.iter().map(text).collect();
                return format!("{name} in {{{}}}", members.join(", "));
            }
            _ => {}
        }
        self.show_intervals(var, set)
    }

    fn show_intervals(&self, var: Var, set: &ValueSet) -> String {
        let variable = &self.variables[var];
        let (name, axis, span) = (&variable.name, &variable.axis, &variable.span);
        let text = |value: &Value| value.literal(&variable.ty);
        let (least, most) = span.intervals().next().unwrap_or_default();
        let interval = |(low, high)| {
            // `x >= 10` and `x > 9` are the same; the rounder bound is likely the spec's.
            let [beyond_high, beyond_low] = axis.ends(high, low);
            let oddness =
                |value: &Value| (Simplicity::of(value).fineness, unroundness(&text(value)));
            let plainer =
                |own: Option<(Value, bool)>, beyond: Option<(Value, bool)>| match (own, beyond) {
                    (Some((own, _)), Some((beyond, _)))
                        if !matches!(axis, Axis::Dense) && oddness(&beyond) < oddness(&own) =>
                    {
                        Some((beyond, false))
                    }
                    (own, _) => own,
                };
            let [first, last] = axis.ends(low, high);
            if let (Some((first, _)), Some((last, _))) = (&first, &last)
                && first == last
            {
                return format!("{name} == {}", text(first));
            }
            let first = plainer(first.filter(|_| low != least), beyond_low).map(|end| (end, '>'));
            let last = plainer(last.filter(|_| high != most), beyond_high).map(|end| (end, '<'));
            let bounds = first.into_iter().chain(last).map(|((value, included), sign)| {
                format!("{name} {sign}{} {}", if included { "=" } else { "" }, text(&value))
            });
            bounds.collect::<Vec<_>>().join(" && ")
        };
        let set = set.intersection(span);
        let intervals: Vec<String> = set.intervals().map(interval).collect();
        match &intervals[..] {
            [only] => only.clone(),
            _ => format!("({})", intervals.join(" || ")),
        }
    }
}

/// Lower is rounder. Used to prefer `dir < 0` to `dir <= -1`.
fn unroundness(digits: &str) -> u8 {
    match digits {
        "0" => 0,
        _ if digits.ends_with('0') => 1,
        _ if digits == "1" || digits.ends_with('5') => 2,
        _ => 3,
    }
}

struct Writer<'a> {
    terms: &'a Terms,
    parts: usize,
}

impl Writer<'_> {
    /// Writes the term, in parentheses if it binds more loosely than `binding`. `beside` is the
    /// other side of a comparison, whose type decides how a constant is written.
    fn at_least(&mut self, binding: Binding, term: Term, beside: Option<Term>) -> String {
        let (text, own) = self.write(term, beside);
        if own < binding { format!("({text})") } else { text }
    }

    fn write(&mut self, term: Term, beside: Option<Term>) -> (String, Binding) {
        self.parts += 1;
        let terms = self.terms;
        let term = terms.word_tables.get(&term).map_or(term, |&var| terms.var(var));
        match terms.node(term) {
            _ if self.parts > MAX_PARTS => ("…".into(), Binding::Operand),
            Node::Var(var) => (terms.variables[*var].name.clone(), Binding::Operand),
            Node::Const(value) => {
                let text = match beside.map(|beside| terms.node(beside)) {
                    Some(Node::Var(var)) => value.literal(&terms.variables[*var].ty),
                    _ => value.literal(&Type::Real),
                };
                let binding = if text.contains('/') { Binding::Sum } else { Binding::Operand };
                (text, binding)
            }
            Node::App(Op::Not, args) => self.negation(args[0]),
            Node::App(op, args) => self.application(*op, args),
        }
    }

    fn negation(&mut self, term: Term) -> (String, Binding) {
        match self.terms.node(term) {
            Node::App(Op::Not, args) => self.write(args[0], None),
            Node::App(Op::And, args) if self.parts <= MAX_PARTS => {
                self.parts += 1;
                let sides = [args[0], args[1]].map(|side| self.negation(side));
                let sides = sides
                    .map(|(text, own)| if own < Binding::Or { format!("({text})") } else { text });
                (sides.join(" || "), Binding::Or)
            }
            Node::App(Op::Eq, args) => self.comparison(args, "!=", "!="),
            // With floats, `!(a < b)` is not `a >= b`, because of NaN.
            Node::App(Op::Lt, args) if !self.terms.facts(term).features.floats => {
                self.comparison(args, ">=", "<=")
            }
            Node::App(Op::Le, args) if !self.terms.facts(term).features.floats => {
                self.comparison(args, ">", "<")
            }
            _ => (format!("!{}", self.at_least(Binding::Operand, term, None)), Binding::Operand),
        }
    }

    /// Puts a constant on the right, and two inputs in their order of declaration.
    fn comparison(&mut self, args: &[Term], sign: &str, mirrored: &str) -> (String, Binding) {
        let both_inputs = args.iter().all(|&arg| matches!(self.terms.node(arg), Node::Var(_)));
        let mirror = self.terms.value(args[0]).is_some() || both_inputs && args[0] > args[1];
        let (a, sign, b) =
            if mirror { (args[1], mirrored, args[0]) } else { (args[0], sign, args[1]) };
        let left = self.at_least(Binding::Bitwise, a, Some(b));
        let right = self.at_least(Binding::Bitwise, b, Some(a));
        (format!("{left} {sign} {right}"), Binding::Comparison)
    }

    fn application(&mut self, op: Op, args: &[Term]) -> (String, Binding) {
        let (sign, binding, right) = match op {
            Op::Eq | Op::Identical => return self.comparison(args, "==", "=="),
            Op::Lt => return self.comparison(args, "<", ">"),
            Op::Le => return self.comparison(args, "<=", ">="),
            Op::Fit(_) | Op::Exact => return self.write(args[0], None),
            Op::Neg => {
                let operand = self.at_least(Binding::Operand, args[0], None);
                return (format!("-{operand}"), Binding::Operand);
            }
            Op::Wrap(int) => return self.cast(args[0], &Type::Sized(int)),
            Op::ToFloat(float) => return self.cast(args[0], &Type::Float(float)),
            Op::Trunc => return self.cast(args[0], &Type::Int),
            Op::Select => {
                let [test, a, b] = [0, 1, 2].map(|at| self.at_least(Binding::Or, args[at], None));
                return (format!("{test} ? {a} : {b}"), Binding::Choice);
            }
            Op::And => ("&&", Binding::And, Binding::And),
            // Floats do not associate.
            Op::Add if matches!(self.terms.facts(args[0]).sort, super::Sort::Float(_)) => {
                ("+", Binding::Sum, Binding::Product)
            }
            Op::Add | Op::Concat => ("+", Binding::Sum, Binding::Sum),
            Op::Sub => ("-", Binding::Sum, Binding::Product),
            Op::Mul => ("*", Binding::Product, Binding::Operand),
            Op::Div | Op::Quot => ("/", Binding::Product, Binding::Operand),
            Op::Rem => ("%", Binding::Product, Binding::Operand),
            Op::BitAnd(_) => ("&", Binding::Bitwise, Binding::Sum),
            Op::BitOr(_) => ("|", Binding::Bitwise, Binding::Sum),
            Op::BitXor(_) => ("^", Binding::Bitwise, Binding::Sum),
            Op::Shl(_) => ("<<", Binding::Bitwise, Binding::Sum),
            Op::Shr(_) => (">>", Binding::Bitwise, Binding::Sum),
            _ => return self.call(op, args),
        };
        let left =
            self.at_least(if binding == Binding::Bitwise { right } else { binding }, args[0], None);
        (format!("{left} {sign} {}", self.at_least(right, args[1], None)), binding)
    }

    fn cast(&mut self, term: Term, ty: &Type) -> (String, Binding) {
        (format!("({} as {ty})", self.at_least(Binding::Operand, term, None)), Binding::Operand)
    }

    fn call(&mut self, op: Op, args: &[Term]) -> (String, Binding) {
        let name = match op {
            Op::Abs => "abs",
            Op::Floor => "floor",
            Op::Round(_) => "round",
            Op::Len => "len",
            Op::StartsWith => "starts_with",
            Op::EndsWith => "ends_with",
            _ => "contains",
        };
        let args: Vec<String> = args.iter().map(|&arg| self.write(arg, None).0).collect();
        (format!("{name}({})", args.join(", ")), Binding::Operand)
    }
}
