//! Checks the inputs and outputs, and takes arrays and records apart into their scalars.

use std::ops::RangeInclusive;

use super::Checker;
use super::membership::Side;
use super::term::Typed;
use crate::language::model::{Column, Input, Range, Type, Value};
use crate::language::syntax::{Expr, Field, Global, Member, Members, Name};

/// An analysis takes about a kilobyte of memory for each input.
const MAX_INPUTS: usize = 200_000;

#[derive(Default)]
pub(super) struct Interface<'a> {
    /// Each with the set that it is declared `in`, unless that is one range. `None` after an error.
    pub inputs: Vec<Option<(Input, Option<&'a Members>)>>,
    pub outputs: Vec<Type>,
    pub input_columns: Vec<Column>,
    pub output_columns: Vec<Column>,
}

/// One scalar of an input or an output.
struct Leaf<'a> {
    name: String,
    ty: Type,
    within: Option<&'a Members>,
    /// For the head of a list, the range of its length.
    lengths: Option<RangeInclusive<usize>>,
}

impl<'a> Leaf<'a> {
    fn new(name: String, ty: &Type, within: Option<&'a Members>) -> Self {
        Self { name, ty: ty.clone(), within, lengths: None }
    }
}

/// The range, if `members` is exactly one range. Any other set becomes an assumption.
fn lone_range(members: &Members) -> Option<&Member> {
    match &members.list[..] {
        [range @ Member::Range { .. }] => Some(range),
        _ => None,
    }
}

/// The scalars of a value, with `None` for those past the end of a list or in an empty optional.
fn without_padding(value: &Value, ty: &Type) -> Vec<Option<Value>> {
    match value {
        Value::Array(parts) if ty.is_padded() => {
            let held = [&parts[0]].into_iter().chain(value.items(ty)).cloned().map(Some);
            held.chain(std::iter::repeat(None)).take(ty.size()).collect()
        }
        Value::Array(parts) => {
            parts.iter().zip(ty.parts()).flat_map(|(part, ty)| without_padding(part, ty)).collect()
        }
        _ => vec![Some(value.clone())],
    }
}

impl<'a> Checker<'a> {
    pub(super) fn interface(&mut self) -> Interface<'a> {
        let (declared, mut all) = (self.declared, Interface::default());
        for &(name, global) in &declared.inputs {
            let first = all.inputs.len();
            let ty = self.bounded_type(name, global, first);
            self.unit.shared.inputs.push((first, ty.clone()));
            let Some(ty) = ty else { continue };
            let (mut leaves, columns) = (Vec::new(), all.input_columns.len());
            let whole = Leaf::new(name.text.clone(), &ty, global.within.as_ref());
            self.take_apart(whole, first, &mut leaves, &mut all.input_columns);
            let [defaults, typicals] = [&global.value, &global.typical].map(|written| {
                let term = self.expect(written.as_ref()?, Some(&ty))?;
                Some(without_padding(term.value()?, &ty))
            });
            for (at, leaf) in leaves.into_iter().enumerate() {
                self.unit.shared.leaves.push((leaf.name.as_str().into(), leaf.ty.clone()));
                let values = [(&global.value, &defaults), (&global.typical, &typicals)].map(
                    |(written, values)| {
                        written.as_ref().zip(values.as_ref().and_then(|it| it[at].as_ref()))
                    },
                );
                let set = leaf.within.filter(|within| lone_range(within).is_none());
                all.inputs.push(self.input(name, leaf, values).map(|input| (input, set)));
            }
            for column in &mut all.input_columns[columns..] {
                let rest = &column.name[name.text.len()..];
                column.was = global.was.as_ref().map(|was| format!("{}{rest}", was.text).into());
                if column.ty.is_padded() {
                    self.give_padding(column, &mut all.inputs[column.leaves.clone()]);
                }
            }
            if let Some(was) = global.was.as_ref().filter(|_| global.names.len() > 1) {
                self.findings.error(
                    was.span,
                    "`was` needs a single input",
                    "declare it on its own",
                );
            }
        }
        for &(name, global) in &declared.outputs {
            let ty = self.bounded_type(name, global, all.outputs.len());
            self.unit.shared.outputs.push(ty.clone());
            let Some(ty) = ty else { continue };
            let (whole, mut leaves) = (Leaf::new(name.text.clone(), &ty, None), Vec::new());
            self.take_apart(whole, all.outputs.len(), &mut leaves, &mut all.output_columns);
            all.outputs.extend(leaves.into_iter().map(|leaf| leaf.ty));
        }
        all
    }

    /// The type of an input or an output that comes after `earlier` scalars.
    fn bounded_type(&mut self, name: &Name, global: &'a Global, earlier: usize) -> Option<Type> {
        let ty = self.resolve(&global.ty)?;
        if earlier + ty.size() > MAX_INPUTS {
            let message = "this is past the limit of 200,000 inputs, or as many outputs";
            return self.findings.fail(name.span, message, "keep only those that decisions read");
        }
        Some(ty)
    }

    /// Adds the scalars of `whole` to `leaves`, of which the first has the position `first`.
    fn take_apart(
        &mut self,
        whole: Leaf<'a>,
        first: usize,
        leaves: &mut Vec<Leaf<'a>>,
        columns: &mut Vec<Column>,
    ) {
        let Leaf { name, ty, within, .. } = whole;
        let element = |at: usize, ty: &Type| Leaf::new(format!("{name}[{at}]"), ty, within);
        let column = Column::new(&name, ty.clone(), first + leaves.len());
        let parts: Vec<Leaf> = match &ty {
            _ if let Some(inner) = ty.if_optional() => {
                leaves.push(Leaf::new(format!("({name} != none)"), &Type::Bool, None));
                leaves.push(Leaf::new(name, inner, within));
                return columns.push(column);
            }
            _ if let Some((item, lengths)) = ty.if_list() => {
                let (length, most) =
                    (Leaf::new(format!("len({name})"), &Type::Int, None), *lengths.end());
                leaves.push(Leaf { lengths: Some(lengths), ..length });
                leaves.extend((0..most).map(|at| element(at, item)));
                return columns.push(column);
            }
            Type::Record(record) => {
                if let Some(within) = within {
                    self.findings.error(
                        within.span,
                        "a record has no range",
                        "give its fields ranges",
                    );
                }
                let written =
                    self.declared.records.get(&record.name).into_iter().flat_map(|it| &it.fields);
                let field = |((own, ty), written): (&(String, Type), &'a Field)| {
                    Leaf::new(format!("{name}.{own}"), ty, written.within.as_ref())
                };
                record.fields.iter().zip(written).map(field).collect()
            }
            // A list of strings would need quotes within its cell.
            Type::Array(inner, _) if inner.is_compound() || **inner == Type::String => {
                ty.parts().enumerate().map(|(at, ty)| element(at, ty)).collect()
            }
            _ => {
                columns.push(column);
                leaves.extend(ty.parts().enumerate().map(|(at, ty)| element(at, ty)));
                return leaves.extend((!ty.is_compound()).then(|| Leaf::new(name, &ty, within)));
            }
        };
        parts
            .into_iter()
            .for_each(|part| crate::deep(|| self.take_apart(part, first, leaves, columns)));
    }

    /// Gives a default to each part of an optional or a list that a test may leave out. It is in the
    /// part's range, so that the test is in the domain.
    fn give_padding(
        &mut self,
        column: &Column,
        leaves: &mut [Option<(Input, Option<&'a Members>)>],
    ) {
        let [Some((head, _)), items @ ..] = leaves else { return };
        if column.ty.if_optional().is_some()
            && head.default.replace(Value::Bool(false)) == Some(Value::Bool(true))
        {
            let message = format!("`{}` is optional, so an empty cell is `none`", column.name);
            self.findings.error(head.span, message, "remove the default, or make it `typical`");
        }
        for (input, set) in items.iter_mut().flatten().filter(|(input, _)| input.default.is_none())
        {
            let listed = set.and_then(|set| {
                let bound = self.bounds(&set.list[0], Some(&input.ty))?.into_iter().next()?;
                let size = self.coerce(bound.term, &input.ty)?.value()?.clone();
                (bound.side != Side::Below).then_some(size)
            });
            input.default = listed.filter(|it| input.admits(it)).or_else(|| input.plain_value());
        }
    }

    /// `values` are its default and its typical value, each with what was written.
    fn input(
        &mut self,
        name: &Name,
        leaf: Leaf<'a>,
        values: [Option<(&Expr, &Value)>; 2],
    ) -> Option<Input> {
        let range = match leaf.within.and_then(lone_range) {
            Some(range) => self.range(range, &leaf.ty)?,
            None => {
                let [low, high] = [RangeInclusive::start, RangeInclusive::end]
                    .map(|end| leaf.lengths.as_ref().map(|lengths| (*end(lengths)).into()));
                Range { low, high, ..Range::default() }
            }
        };
        let [default, typical] = values.map(|given| given.map(|(_, value)| value.clone()));
        let input =
            Input { name: leaf.name.into(), span: name.span, ty: leaf.ty, range, default, typical };
        for (given, role) in values.into_iter().zip(["default", "typical value"]) {
            let Some((written, value)) = given else { continue };
            let term = Typed::known(input.ty.clone(), value.clone(), written.span);
            let is_in_set = match leaf.within {
                Some(set) if input.admits(value) => {
                    self.among(Some(term), &set.list, set.span)?.value()?.is_true()
                }
                _ => input.admits(value),
            };
            if !is_in_set {
                let message = format!("the {role} of `{}` is outside its range", input.name);
                return self.findings.fail(written.span, message, "change one or the other");
            }
        }
        Some(input)
    }

    fn range(&mut self, written: &'a Member, ty: &Type) -> Option<Range> {
        let span = written.span();
        if !ty.is_ordered() {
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
}
