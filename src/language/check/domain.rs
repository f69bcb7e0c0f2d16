//! Checks the inputs and outputs, the assumptions and the categories.

use super::Checker;
use super::declared::{Scope, Table};
use super::membership::Side;
use super::term::{Form, Typed};
use super::types::{is_numeric, is_unbounded};
use super::unit::{Context, Frame};
use crate::language::model::{
    self, Category, Choice, Input, Lvalue, Number, Output, Predicate, Program, Range, Type, Value,
};
use crate::language::syntax::{self, Expr, Global, Member, Members, Name};

/// An analysis takes about a kilobyte of memory for each input.
const MAX_INPUTS: usize = 200_000;

/// The range, if `members` is exactly one range. Any other set becomes an assumption.
fn lone_range(members: &Members) -> Option<&Member> {
    match &members.list[..] {
        [range @ Member::Range { .. }] => Some(range),
        _ => None,
    }
}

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
    /// Checks the inputs and outputs. An input with an error is `None`.
    pub(super) fn interface(&mut self) -> (Vec<Option<Input>>, Vec<Output>) {
        let declared = self.declared;
        if let Some((name, _)) = declared.inputs.get(MAX_INPUTS) {
            let message = "this input is past the limit of 200,000 inputs";
            self.findings.error(name.span, message, "keep only the inputs that decisions read");
        }
        let mut inputs = Vec::new();
        for &(name, global) in &declared.inputs {
            let ty = self.resolve_single(&global.ty, "input");
            self.unit.shared.interface.push(ty.clone());
            inputs.push(ty.and_then(|ty| self.input(name, global, ty)));
        }
        let mut outputs = Vec::new();
        for &(name, global) in &declared.outputs {
            let ty = self.resolve_single(&global.ty, "output");
            self.unit.shared.interface.push(ty.clone());
            outputs.extend(ty.map(|ty| Output { name: name.text.clone(), ty }));
        }
        (inputs, outputs)
    }

    fn input(&mut self, name: &Name, global: &'a Global, ty: Type) -> Option<Input> {
        let range = match global.within.as_ref().and_then(lone_range) {
            Some(range) => self.range(range, &ty),
            None => Some(Range::default()),
        };
        let (name, span) = (name.text.as_str().into(), name.span);
        let input = Input { name, span, ty, range: range?, default: None, typical: None };
        let [default, typical] = [(&global.value, "default"), (&global.typical, "typical value")]
            .map(|(written, role)| match written {
                Some(written) => self.value_of(&input, global, written, role).map(Some),
                None => Some(None),
            });
        Some(Input { default: default?, typical: typical?, ..input })
    }

    /// Evaluates a default or typical value, which must be within the input's range or set.
    fn value_of(
        &mut self,
        input: &Input,
        global: &'a Global,
        written: &'a Expr,
        role: &str,
    ) -> Option<Value> {
        let term = self.expect(written, Some(&input.ty))?;
        let value = term.value()?;
        if !input.admits(value) || !self.in_set(&term, global)? {
            let message = format!("the {role} of `{}` is outside its range", input.name);
            return self.findings.fail(term.span, message, "change one or the other");
        }
        Some(value.clone())
    }

    fn in_set(&mut self, value: &Typed, global: &'a Global) -> Option<bool> {
        let Some(set) = &global.within else { return Some(true) };
        Some(self.among(Some(value.clone()), set, set.span)?.value()?.is_true())
    }

    fn range(&mut self, written: &'a Member, ty: &Type) -> Option<Range> {
        let span = written.span();
        if !is_numeric(ty) {
            let message = format!("a range needs numbers, and this is `{ty}`");
            return self.findings.fail(span, message, "list the values in a set: `in {a, b}`");
        }
        let mut range = Range::default();
        for bound in self.bounds(written, Some(ty))? {
            let term = self.coerce(bound.term, ty)?;
            let Some(size) = term.value()?.exact() else {
                return self.findings.fail(term.span, "this bound is not finite", "leave it out");
            };
            match bound.side {
                Side::AtLeast => range.low = Some(size),
                upper => (range.high, range.high_excluded) = (Some(size), upper == Side::Below),
            }
        }
        let least = match ty {
            Type::Sized(int) => range.low.clone().or(Some(int.min().into())),
            _ => range.low.clone(),
        };
        if let (Some(low), Some(high)) = (&least, &range.high)
            && (low > high || low == high && range.high_excluded)
        {
            let help =
                "put the lower bound first; `..=` includes the upper bound and `..` does not";
            return self.findings.fail(span, "this range is empty", help);
        }
        Some(range)
    }

    pub(super) fn domain(
        &mut self,
        inputs: &[Option<Input>],
    ) -> (Program, Vec<Predicate>, Vec<Category>) {
        let declared = self.declared;
        self.begin_unit(Scope::default());
        self.unit.is_domain = true;
        self.frame = Frame::new(Context::Predicate);
        let mut assumptions = Vec::new();
        for (index, (input, (_, global))) in inputs.iter().zip(&declared.inputs).enumerate() {
            let set = global.within.as_ref().filter(|within| lone_range(within).is_none());
            if let (Some(input), Some(set)) = (input, set) {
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
        let test = self.among(Some(subject), set, set.span)?;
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
        if category.choices.is_empty() {
            let help = "list them, as in `small: x < 10` and `large: otherwise`";
            self.findings.error(*span, format!("category `{name}` has no choices"), help);
        }
        let when = category.when.as_ref().and_then(|test| self.predicate(test));
        let mut names = Table::default();
        let mut choices = Vec::new();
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
            });
        }
        Category { name: name.clone(), span: *span, when, choices }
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
