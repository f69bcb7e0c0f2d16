//! Expressions that are used for their value.

use tree_sitter::Node;

use super::lines::{Lines, line_break};
use super::literal;
use super::lowering::Lowering;
use super::place::Place;
use super::tokens::is_word;
use super::types::{Kind, Scalar, Ty};
use super::unit::{bare, holds};
use super::value::{Known, Rank, Value};
use crate::diagnostic::Result;

impl<'t> Lowering<'t, '_> {
    pub(super) fn value(&mut self, node: Node<'t>) -> Result<Value> {
        let value = self.nested(node, |this| this.unnamed_value(node))?;
        // An index is written once for each target of a pointer, so nesting can double the text.
        self.spend(node, value.text.len() / 16)?;
        Ok(match self.unit.macro_name(node) {
            Some(name) => self.named(name, value),
            None => value,
        })
    }

    pub(super) fn test(&mut self, node: Node<'t>) -> Result<Value> {
        if self.is_pointer(node)? {
            self.null_test(node, "!=")
        } else {
            Ok(self.value(node)?.truth())
        }
    }

    fn unnamed_value(&mut self, node: Node<'t>) -> Result<Value> {
        let (text, sign) = (self.text(node), self.sign(node));
        match node.kind() {
            "parenthesized_expression" => self.value(self.only_part(node)?),
            "number_literal" | "char_literal" => {
                let read = if node.kind() == "char_literal" {
                    literal::character
                } else {
                    literal::number
                };
                let help = "write a number that fits `long long`, `unsigned long long` or `double`";
                read(text, self.machine)
                    .map_or_else(|| self.refuse(node, "this constant", help), Ok)
            }
            "identifier" | "true" | "false" => self.named_value(node),
            "field_expression" | "subscript_expression" | "pointer_expression" if sign != "&" => {
                let place = self.place(node)?;
                self.load(node, &place)
            }
            "unary_expression" => {
                let operand = self.part(node, "argument")?;
                if sign == "!" && self.is_pointer(operand)? {
                    return self.null_test(operand, "==");
                }
                let operand = self.value(operand)?;
                self.unary(node, sign, operand)
            }
            "binary_expression" if matches!(sign, "&&" | "||") => self.chain(node, sign),
            "binary_expression" => self.operation(node, sign),
            "conditional_expression" => self.choice(node),
            "cast_expression" => {
                let ty = self.described_type(self.part(node, "type")?)?;
                let Some(to) = ty.scalar() else { return self.unusable(node, &ty) };
                let operand = self.part(node, "value")?;
                let value =
                    self.double_limit(operand, to).map_or_else(|| self.value(operand), Ok)?;
                // A cast ends a decision, as it does for a compiler.
                Ok(if value.is_chain { self.promoted(value) } else { value }.converted(to))
            }
            "sizeof_expression" => self.size(node),
            "call_expression" => self.call_for_value(node),
            "assignment_expression" | "update_expression" => {
                self.enclosed(node, |this| this.change(node, true))
            }
            "comma_expression" => self.enclosed(node, |this| {
                this.effect(this.part(node, "left")?)?;
                this.value(this.part(node, "right")?)
            }),
            _ => self.unsupported(node),
        }
    }

    /// Gcc writes `DBL_MAX` and its like as casts of `long double`s that a `double` holds exactly.
    fn double_limit(&self, operand: Node, to: Scalar) -> Option<Value> {
        let text = self.text(operand);
        let digits = text.strip_suffix('L').filter(|_| to == Scalar::Float(self.machine.double))?;
        let mut limits = ["MAX", "MIN", "EPSILON", "DENORM_MIN"].into_iter();
        let body = |limit| self.unit.preprocessed.macros.get(&format!("__DBL_{limit}__"));
        let cast = format!("((double){text})");
        limits.find(|limit| body(*limit) == Some(&cast)).and(literal::number(digits, self.machine))
    }

    fn named_value(&mut self, node: Node<'t>) -> Result<Value> {
        let name = self.text(node);
        if let Some(object) = self.variable(name)? {
            return self.load(node, &Place::of(&object));
        }
        match self.enumerator(name)? {
            Some(value) => Ok(value),
            None if matches!(name, "true" | "false") => Ok(Value::boolean(name == "true")),
            None => self.unknown(node, "variable"),
        }
    }

    fn operation(&mut self, node: Node<'t>, sign: &str) -> Result<Value> {
        let (left, right) = (self.part(node, "left")?, self.part(node, "right")?);
        if self.is_pointer(left)? || self.is_pointer(right)? {
            for (pointer, other) in [(left, right), (right, left)] {
                if matches!(sign, "==" | "!=") && self.pointer(other)?.pointee.is_none() {
                    return self.null_test(pointer, sign);
                }
            }
            let what = "arithmetic on pointers, or their comparison with anything but null";
            return self.refuse(node, what, "use indices");
        }
        let start = self.mark();
        let left = self.value(left)?;
        let middle = self.mark();
        let right = self.value(right)?;
        self.check_order(node, &[start, middle])?;
        self.binary(node, sign, left, right)
    }

    fn chain(&mut self, node: Node<'t>, sign: &str) -> Result<Value> {
        let (mut operands, mut head) = (Vec::new(), node);
        while head.kind() == "binary_expression" && self.sign(head) == sign {
            operands.push(self.part(head, "right")?);
            head = self.part(head, "left")?;
        }
        let rank = if sign == "&&" { Rank::And } else { Rank::Or };
        let first = self.test(head)?;
        let surely_assigned = self.frame.effects.assigned.clone();
        let (mut text, mut known) = (first.at(Rank::Comparison), first.as_whole());
        let mut line = self.unit.place(head);
        for operand in operands.into_iter().rev() {
            let (value, place) = (self.test(operand)?, self.unit.place(operand));
            let space = if place == line { " ".to_owned() } else { line_break(&place) };
            text += &format!("{space}{sign} {}", value.at(Rank::Comparison));
            known =
                known.zip(value.as_whole()).map(|(a, b)| if sign == "&&" { a & b } else { a | b });
            line = place;
        }
        self.frame.effects.assigned = surely_assigned;
        let known = known.map(Known::Whole);
        Ok(Value { known, is_chain: true, ..Value::new(text, rank, Scalar::Bool) })
    }

    fn choice(&mut self, node: Node<'t>) -> Result<Value> {
        let test = self.test(self.part(node, "condition")?)?;
        let before = self.frame.effects.assigned.clone();
        let then = self.value(self.part(node, "consequence")?)?;
        let after_then = std::mem::replace(&mut self.frame.effects.assigned, before);
        let alternative = self.part(node, "alternative")?;
        let otherwise = self.value(alternative)?;
        self.frame.effects.assigned.join(after_then);
        let are_tests = then.ty == Scalar::Bool && otherwise.ty == Scalar::Bool;
        let ty = if are_tests { Scalar::Bool } else { self.machine.common(then.ty, otherwise.ty) };
        let (then, otherwise) = (then.converted(ty), otherwise.converted(ty));
        if let (Some(truth), Some(_), Some(_)) = (test.as_whole(), then.known, otherwise.known) {
            return Ok(if truth == 1 { then } else { otherwise });
        }
        let then = if otherwise.is_loose { then.anchored() } else { then };
        let place = self.unit.place(alternative);
        let space =
            if place == self.unit.place(node) { " ".to_owned() } else { line_break(&place) };
        let text =
            format!("{} ? {}{space}: {}", test.at(Rank::Or), then.at(Rank::Or), otherwise.text);
        Ok(Value::new(text, Rank::Choice, ty))
    }

    fn size(&mut self, node: Node<'t>) -> Result<Value> {
        let ty = match node.child_by_field_name("type") {
            Some(descriptor) => Some(self.described_type(descriptor)?),
            None => self.type_of(self.part(node, "value")?)?,
        };
        let is_sure = |ty: &Ty| {
            let innermost = std::iter::successors(Some(ty.clone()), Ty::element).last();
            self.machine.has_natural_layout
                || !innermost.is_some_and(|ty| matches!(ty.kind, Kind::Struct(_)))
        };
        match ty.filter(is_sure).and_then(|ty| ty.layout()) {
            Some((size, _)) => Ok(Value::whole(size as i128, self.machine.size)),
            None => self.refuse(node, "this size", "write the number, or a macro for it"),
        }
    }

    /// A spec's expressions have no effects, so one that has them becomes a function.
    fn enclosed(
        &mut self,
        node: Node<'t>,
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        if self.frame.signature.is_none() {
            return self.invalid(node, "this must be a constant");
        }
        let was_enclosed = std::mem::replace(&mut self.frame.is_enclosed, true);
        let (body, value) = self.aside(work)?;
        self.frame.is_enclosed = was_enclosed;
        let target = ["left", "argument"].iter().find_map(|field| node.child_by_field_name(field));
        let target = target.map(bare).filter(|target| !holds(*target, &["[", "(", ",", "="]));
        let words = target.map_or("", |target| self.text(target)).split(' ');
        let words: Vec<&str> =
            ["change"].into_iter().chain(words.filter(|word| is_word(word))).collect();
        let name = self.made_function_name(&format!("{:?}", node.byte_range()), &words.join("_"));
        let mut lines = Lines::default();
        lines.open(&format!("fn {name}() -> {}", value.ty), self.place_of(node));
        lines.append(&body);
        lines.add(&format!("return {}", value.text), self.place_of(node));
        lines.close();
        self.functions.insert(name.clone(), lines);
        Ok(Value::new(format!("{name}()"), Rank::Atom, value.ty))
    }
}
