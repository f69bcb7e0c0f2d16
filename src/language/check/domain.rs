//! Checks the assumptions and the categories.

use std::collections::BTreeSet;

use super::Checker;
use super::declared::{Scope, Table};
use super::findings::every;
use super::interface::Interface;
use super::term::{Form, Typed};
use super::types::{is_numeric, is_unbounded};
use super::unit::{Context, Frame};
use crate::language::model::{
    self, Category, Choice, Group, Input, Lvalue, Number, Op, Predicate, Program, Type, Value,
};
use crate::language::syntax::{self, Binary, Expr, Members, Name};

/// Fills in `range.words` for each input that an assumption restricts to a set of strings.
pub(super) fn list_words(inputs: &mut [Input], domain: &Program, assumptions: &[Predicate]) {
    let word = |member: &model::Member| match *member {
        model::Member::Equal(value) => match &domain.exprs[value] {
            model::Expr::Const(Value::String(word)) => Some(word.clone()),
            _ => None,
        },
        _ => None,
    };
    for assumption in assumptions.iter().rev() {
        if let model::Expr::Among { subject, members, .. } = &domain.exprs[assumption.expr]
            && let model::Expr::Read(Lvalue::Global(input)) = domain.exprs[*subject]
            && let Some(words) = members.iter().map(word).collect()
        {
            inputs[input].range.words = words;
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn domain(
        &mut self,
        interface: &Interface<'a>,
    ) -> (Program, Vec<Predicate>, Vec<Category>) {
        let declared = self.declared;
        self.begin_unit(Scope::default());
        self.unit.is_domain = true;
        self.frame = Frame::new(Context::Predicate);
        let mut assumptions = Vec::new();
        for (index, input) in interface.inputs.iter().enumerate() {
            if let Some((input, Some(set))) = input {
                assumptions.extend(self.set_assumption(index, input, set));
            }
        }
        assumptions.extend(declared.assumptions.iter().filter_map(|test| self.predicate(test)));
        let categories: Vec<Category> =
            declared.categories.things().map(|category| self.category(category)).collect();
        let first = categories.first().map(|category| category.span);
        let span = first.or(assumptions.first().map(|first| first.span)).unwrap_or_default();
        let cost = std::mem::take(&mut self.frame.cost);
        let program = self.finish_unit(cost, "the assumptions and categories are", span);
        (program, assumptions, categories)
    }

    fn set_assumption(
        &mut self,
        index: usize,
        input: &Input,
        set: &'a Members,
    ) -> Option<Predicate> {
        let subject = Typed::new(input.ty.clone(), Form::Read(Lvalue::Global(index)), input.span);
        let test = self.among(Some(subject), &set.list, set.span)?;
        let text = format!("{} in {}", input.name, self.findings.text(set.span));
        Some(Predicate { expr: self.emit(test), span: set.span, text })
    }

    fn predicate(&mut self, test: &'a Expr) -> Option<Predicate> {
        let term = self.expect(test, Some(&Type::Bool))?;
        let span = test.bare().span;
        Some(Predicate { expr: self.emit(term), span, text: self.findings.text(span) })
    }

    fn category(&mut self, category: &'a syntax::Category) -> Category {
        let Name { text: name, span } = &category.name;
        let when = category.when.as_ref().and_then(|test| self.predicate(test));
        let mut names = Table::default();
        let mut choices = Vec::new();
        if category.choices.is_empty() {
            let help = "list them, as in `small: x < 10` and `large: otherwise`";
            let listed = self.choices_of_input(&category.name);
            let listed = listed.or_else(|| {
                self.findings.fail(*span, format!("category `{name}` has no choices"), help)
            });
            choices.extend(listed.into_iter().flatten());
        }
        for (position, choice) in category.choices.iter().enumerate() {
            names.declare(&choice.name, (), &mut self.findings);
            if choice.test.is_none() && position + 1 < category.choices.len() {
                let help = "move this choice to the end of the category";
                self.findings.error(choice.name.span, "`otherwise` must come last", help);
            }
            let test = choice.test.as_ref().and_then(|test| self.predicate(test));
            let weight = choice.weight.as_ref().and_then(|weight| self.weight(weight));
            choices.push(Choice {
                name: choice.name.text.clone(),
                span: choice.name.span,
                test,
                weight: weight.unwrap_or(Number::ONE),
                is_invalid: choice.is_invalid,
                is_once: choice.is_once,
            });
        }
        Category { name: name.clone(), span: *span, when, choices }
    }

    /// A choice for each value of the input `name`, if it is a Boolean, an enum or declared in a set.
    fn choices_of_input(&mut self, Name { text: name, span }: &Name) -> Option<Vec<Choice>> {
        let (_, global) = self.declared.inputs.iter().find(|(own, _)| own.text == *name)?;
        let whole = self.name(name, *span, None)?;
        let (ty, input) = (whole.ty.element().clone(), self.unwrapped(whole.clone())?);
        let is_optional = whole.ty.if_optional().is_some();
        let mut tests = Vec::new();
        match (&global.within, &ty) {
            _ if input.ty.is_compound() => return None,
            (Some(set), _) if self.findings.text(set.span).starts_with('{') => {
                for member in &set.list {
                    let test = self.among(
                        Some(input.clone()),
                        std::slice::from_ref(member),
                        member.span(),
                    )?;
                    let sign = if matches!(member, syntax::Member::Value(_)) { "==" } else { "in" };
                    tests.push((self.findings.text(member.span()), sign, test));
                }
            }
            (None, Type::Bool | Type::Enum(_)) => {
                let values: Vec<Value> = match &ty {
                    Type::Enum(declared) => (0..declared.members.len()).map(Value::whole).collect(),
                    _ => vec![Value::Bool(false), Value::Bool(true)],
                };
                for value in values {
                    let (label, value) = (value.text(&ty), Typed::known(ty.clone(), value, *span));
                    tests.push((
                        label,
                        "==",
                        self.apply(Op::Eq, vec![input.clone(), value], Type::Bool, *span)?,
                    ));
                }
            }
            _ => return None,
        }
        if is_optional {
            tests.push(("none".into(), "==", self.test_for_none(whole, Binary::Eq, *span)?));
        }
        let choice = |(label, sign, test): (String, &str, Typed)| Choice {
            test: Some(Predicate {
                expr: self.emit(test),
                span: *span,
                text: format!("{name} {sign} {label}"),
            }),
            name: label.trim_matches('"').to_owned(),
            span: *span,
            weight: Number::ONE,
            is_invalid: false,
            is_once: false,
        };
        Some(tests.into_iter().map(choice).collect())
    }

    pub(super) fn group(&mut self, group: &'a syntax::Group) -> Option<Group> {
        let known = || self.declared.categories.names();
        let positions = every(group.categories.iter().map(|Name { text, span }| {
            let found = known().position(|own| own == text);
            found
                .or_else(|| self.findings.unknown((text, *span), "category", known(), "declare it"))
        }));
        let categories = Vec::from_iter(BTreeSet::from_iter(positions?));
        let strength = match &group.strength {
            Some(written) => {
                self.in_frame(Context::Constant, |it| it.count(written, "a strength", 1)).0?
                    as usize
            }
            None => categories.len().max(1),
        };
        if strength > categories.len() {
            let message =
                format!("group `{}` has fewer categories than its strength", group.name.text);
            return self.findings.fail(
                group.name.span,
                message,
                "add some, or write `strength all`",
            );
        }
        Some(Group { name: group.name.text.clone(), strength, categories })
    }

    fn weight(&mut self, written: &'a Expr) -> Option<Number> {
        let term = self.in_frame(Context::Constant, |checker| checker.expr(written, None)).0?;
        let help = match term.quotient {
            Some(_) => "whole numbers divide to a whole number; write `1.0 / 3`",
            None => "write one like `weight 3` or `weight 0.5`",
        };
        let weight = term.number().filter(|&size| is_numeric(&term.ty) && *size > Number::ZERO);
        let Some(weight) = weight.cloned() else {
            return self.findings.fail(written.span, "a weight must be a positive number", help);
        };
        if is_unbounded(&term.ty) {
            self.coerce(term, &Type::Real)?;
        }
        Some(weight)
    }
}
