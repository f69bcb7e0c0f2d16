//! Checks the inputs and outputs, and takes arrays and records apart into their scalars.

use super::Checker;
use super::membership::Side;
use super::term::Typed;
use super::types::is_numeric;
use crate::language::model::{Column, Input, Range, Type, Value};
use crate::language::syntax::{Expr, Global, Member, Members, Name};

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
}

/// The range, if `members` is exactly one range. Any other set becomes an assumption.
fn lone_range(members: &Members) -> Option<&Member> {
    match &members.list[..] {
        [range @ Member::Range { .. }] => Some(range),
        _ => None,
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
            let mut leaves = Vec::new();
            let whole =
                Leaf { name: name.text.clone(), ty: ty.clone(), within: global.within.as_ref() };
            self.take_apart(whole, first, &mut leaves, &mut all.input_columns);
            let [defaults, typicals] = [&global.value, &global.typical].map(|written| {
                let term = self.expect(written.as_ref()?, Some(&ty))?;
                Some(
                    Value::leaves(std::slice::from_ref(term.value()?)).cloned().collect::<Vec<_>>(),
                )
            });
            for (at, leaf) in leaves.into_iter().enumerate() {
                self.unit.shared.leaves.push((leaf.name.as_str().into(), leaf.ty.clone()));
                let values = [(&global.value, &defaults), (&global.typical, &typicals)].map(
                    |(written, values)| written.as_ref().zip(values.as_ref().map(|it| &it[at])),
                );
                let set = leaf.within.filter(|within| lone_range(within).is_none());
                all.inputs.push(self.input(name, leaf, values).map(|input| (input, set)));
            }
        }
        for &(name, global) in &declared.outputs {
            let ty = self.bounded_type(name, global, all.outputs.len());
            self.unit.shared.outputs.push(ty.clone());
            let Some(ty) = ty else { continue };
            let (whole, mut leaves) =
                (Leaf { name: name.text.clone(), ty, within: None }, Vec::new());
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
        let Leaf { name, ty, within } = whole;
        let element =
            |at: usize, ty: &Type| Leaf { name: format!("{name}[{at}]"), ty: ty.clone(), within };
        let start = first + leaves.len();
        let parts: Vec<Leaf> = match &ty {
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
                let field = |((own, ty), written): (
                    &(String, Type),
                    &'a crate::language::syntax::Field,
                )| Leaf {
                    name: format!("{name}.{own}"),
                    ty: ty.clone(),
                    within: written.within.as_ref(),
                };
                record.fields.iter().zip(written).map(field).collect()
            }
            // A list of strings would need quotes within its cell.
            Type::Array(inner, _) if inner.is_compound() || **inner == Type::String => {
                ty.parts().enumerate().map(|(at, ty)| element(at, ty)).collect()
            }
            _ => {
                columns.push(Column {
                    name: name.as_str().into(),
                    ty: ty.clone(),
                    leaves: start..start + ty.size(),
                });
                leaves.extend(ty.parts().enumerate().map(|(at, ty)| element(at, ty)));
                return leaves.extend((!ty.is_compound()).then_some(Leaf { name, ty, within }));
            }
        };
        parts
            .into_iter()
            .for_each(|part| crate::deep(|| self.take_apart(part, first, leaves, columns)));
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
            None => Range::default(),
        };
        let [default, typical] = values.map(|given| given.map(|(_, value)| value.clone()));
        let input =
            Input { name: leaf.name.into(), span: name.span, ty: leaf.ty, range, default, typical };
        for (given, role) in values.into_iter().zip(["default", "typical value"]) {
            let Some((written, value)) = given else { continue };
            let term = Typed::known(input.ty.clone(), value.clone(), written.span);
            let is_in_set = match leaf.within {
                Some(set) if input.admits(value) => {
                    self.among(Some(term), set, set.span)?.value()?.is_true()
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
}
