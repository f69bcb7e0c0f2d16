//! Reads an earlier release's inputs from those of the joined spec.

use super::conversion::{Builder, is_convertible};
use super::{change, renumber, rewrite};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{
    Admission, Column, Expr, ExprId, Input, InterfaceChange, InterfaceChangeKind as Kind, Lvalue,
    Number, Op, Predicate, Program, Range, Spec, StmtKind, Type, Value,
};

/// Where one scalar of the earlier release comes from.
enum Origin {
    /// A scalar of the joined spec. If that can be padding: the head of its list or optional, and
    /// its position there.
    Leaf(usize, Option<(usize, usize)>),
    Fixed(Value),
}

pub(super) struct InputMap<'o> {
    old: &'o Spec,
    origins: Vec<Origin>,
    /// Each head of a list or an optional that the earlier release lacks, with the value that it
    /// must have, and that in words.
    heads: Vec<(usize, Value, String)>,
}

/// How many scalars a column holds, other than a head.
fn room(column: &Column) -> usize {
    column.leaves.len() - usize::from(column.ty.is_padded())
}

/// The head of a list or an optional that is full.
fn full(column: &Column, count: usize) -> Value {
    if column.ty.if_list().is_some() { Value::whole(count) } else { Value::Bool(true) }
}

fn are_related(new: &Column, old: &Column) -> bool {
    let is_many = |it: &Column| it.is_array() || it.ty.if_list().is_some();
    is_many(new) == is_many(old)
        && (room(new) >= room(old) || old.ty.is_padded())
        && is_convertible(new.scalar(), old.scalar())
}

impl<'o> InputMap<'o> {
    /// Adds the inputs that only `old` has to `spec`. `matches` pairs the columns of the two.
    pub fn new(
        spec: &mut Spec,
        old: &'o Spec,
        matches: &[[usize; 2]],
    ) -> (Self, Vec<InterfaceChange>) {
        let (mut map, mut changes) =
            (Self { old, origins: Vec::new(), heads: Vec::new() }, Vec::new());
        let added = spec
            .input_columns
            .iter()
            .enumerate()
            .filter(|(at, _)| matches.iter().all(|it| it[0] != *at));
        changes.extend(added.map(|(_, it)| change(&it.name, Kind::Added, [&"", &it.ty])));
        for (at, column) in old.input_columns.iter().enumerate() {
            let Some(new) =
                matches.iter().find(|it| it[1] == at).map(|it| &mut spec.input_columns[it[0]])
            else {
                changes.push(change(&column.name, Kind::Removed, [&column.ty, &""]));
                map.keep(spec, column);
                continue;
            };
            if new.name != column.name {
                changes.push(change(&new.name, Kind::Renamed, [&column.name, &new.name]));
                new.was = Some(column.name.clone());
            }
            if new.ty.to_string() != column.ty.to_string() {
                changes.push(change(&new.name, Kind::Retyped, [&column.ty, &new.ty]));
            }
            if are_related(new, column) { map.link(new, column) } else { map.keep(spec, column) }
        }
        (map, changes)
    }

    /// Keeps a removed input. It has a default, since the new release's tests do not give it.
    fn keep(&mut self, spec: &mut Spec, column: &Column) {
        let is_taken = spec
            .input_columns
            .iter()
            .any(|it| it.name == column.name || it.was.as_ref() == Some(&column.name));
        let name = if is_taken { format!("old {}", column.name) } else { column.name.to_string() };
        spec.input_columns.push(Column {
            is_removed: true,
            ..Column::new(&name, column.ty.clone(), spec.inputs.len())
        });
        for input in &self.old.inputs[column.leaves.clone()] {
            let word = input.range.words.first().map(|word| Value::String(word.clone()));
            let default = input
                .default
                .clone()
                .or(input.typical.clone())
                .or(word)
                .or_else(|| input.plain_value());
            self.origins.push(Origin::Leaf(spec.inputs.len(), None));
            spec.inputs.push(Input { default, ..input.clone() });
        }
    }

    fn link(&mut self, new: &Column, old: &Column) {
        let head = new.ty.is_padded().then_some(new.leaves.start);
        match (head, old.ty.is_padded()) {
            (Some(head), true) => self.origins.push(Origin::Leaf(head, None)),
            (None, true) => self.origins.push(Origin::Fixed(full(old, room(new)))),
            (Some(head), false) => {
                let words = match new.ty.if_list() {
                    Some(_) => format!("len({}) == {}", new.name, room(old)),
                    None => format!("{} != none", new.name),
                };
                self.heads.push((head, full(new, room(old)), words));
            }
            (None, false) => {}
        }
        for at in 0..room(old) {
            let origin = match at < room(new) {
                true => Origin::Leaf(new.leaves.end - room(new) + at, head.map(|head| (head, at))),
                false => Origin::Fixed(self.padding(self.origins.len())),
            };
            self.origins.push(origin);
        }
    }

    fn padding(&self, leaf: usize) -> Value {
        let input = &self.old.inputs[leaf];
        input.default.clone().or_else(|| input.plain_value()).unwrap_or_else(|| input.ty.zero())
    }

    /// The value of one of the earlier release's scalars, and the tests that it has one.
    fn read(&self, builder: &mut Builder, leaf: usize, spec: &Spec) -> (ExprId, Vec<ExprId>) {
        let (at, place) = match &self.origins[leaf] {
            Origin::Fixed(value) => return (builder.constant(value.clone()), Vec::new()),
            Origin::Leaf(at, place) => (*at, *place),
        };
        let given = builder.push(Expr::Read(Lvalue::Global(at)));
        let converted = builder.convert(given, &spec.inputs[at].ty, &self.old.inputs[leaf].ty);
        let (value, tests) = converted.unwrap_or((given, Vec::new()));
        let Some((head, position)) = place.filter(|_| !self.is_alike(leaf, &spec.inputs[at]))
        else {
            return (value, tests);
        };
        // Padding need not be valid for the earlier release, so it gets its own.
        let mut is_there = builder.push(Expr::Read(Lvalue::Global(head)));
        if spec.inputs[head].ty != Type::Bool {
            let position = builder.constant(Value::whole(position));
            is_there = builder.apply(Op::Lt, [position, is_there]);
        }
        let [padding, passes] =
            [self.padding(leaf), Value::Bool(true)].map(|it| builder.constant(it));
        let tests = tests
            .into_iter()
            .map(|test| builder.apply(Op::Select, [is_there, test, passes]))
            .collect();
        (builder.apply(Op::Select, [is_there, value, padding]), tests)
    }

    fn is_alike(&self, leaf: usize, new: &Input) -> bool {
        let old = &self.old.inputs[leaf];
        old.ty == new.ty && old.range == new.range && old.default == new.default
    }

    /// Makes a program of the earlier release run on the inputs of `spec`.
    pub fn translate(&self, program: &mut Program, spec: &Spec) -> Result<()> {
        let (count, mut assigned, mut moved) = (self.origins.len(), Vec::new(), Vec::new());
        for function in &mut program.functions {
            rewrite(&mut function.body, &mut |statement| {
                if let StmtKind::Assign(Lvalue::Global(at), _) = statement.kind {
                    assigned.push((at, statement.span));
                }
                None
            });
        }
        let reads = program.exprs.iter().enumerate().filter_map(|(id, expr)| match expr {
            Expr::Read(Lvalue::Global(leaf)) if *leaf < count => Some((id, *leaf)),
            _ => None,
        });
        let reads: Vec<(ExprId, usize)> = reads.collect();
        for origin in &self.origins {
            moved.push(if let Origin::Leaf(at, _) = origin { *at } else { 0 });
        }
        renumber(program, |at| {
            moved.get(at).copied().unwrap_or_else(|| at - count + spec.inputs.len())
        });
        program.global_names.splice(..count, spec.inputs.iter().map(|it| it.name.clone()));
        let mut values = Vec::new();
        for (leaf, input) in self.old.inputs.iter().enumerate() {
            let (value, _) = self.read(&mut Builder { program, span: input.span }, leaf, spec);
            let value = program.exprs[value].clone();
            if let Some((_, span)) =
                assigned.iter().find(|it| it.0 == leaf && !matches!(value, Expr::Read(_)))
            {
                let error = Diagnostic::error(format!(
                    "this assigns `{}`, whose type has changed",
                    input.name
                ));
                return Err(error
                    .at(&spec.sources, *span)
                    .help("assign a copy that `let` makes")
                    .into());
            }
            values.push(value);
        }
        reads.into_iter().for_each(|(id, leaf)| program.exprs[id] = values[leaf].clone());
        Ok(())
    }

    /// The earlier release's types, ranges and assumptions, as tests on the inputs of `spec`.
    pub fn admission(&self, spec: &Spec) -> Result<Admission> {
        let (mut program, mut tests) = (self.old.domain.clone(), Vec::new());
        self.translate(&mut program, spec)?;
        for (head, value, text) in self.heads.iter().cloned() {
            let builder = &mut Builder { program: &mut program, span: spec.inputs[head].span };
            let head = builder.push(Expr::Read(Lvalue::Global(head)));
            tests.push(Predicate { expr: builder.among(head, [value]), span: builder.span, text });
        }
        for (leaf, input) in self.old.inputs.iter().enumerate() {
            if matches!(self.origins[leaf], Origin::Leaf(at, _) if self.is_alike(leaf, &spec.inputs[at]))
            {
                continue;
            }
            let (span, name) = (input.span, &input.name);
            let builder = &mut Builder { program: &mut program, span };
            let (value, of_type) = self.read(builder, leaf, spec);
            let text = format!("{name} is of type {}", input.ty);
            tests.extend(of_type.into_iter().map(|expr| Predicate {
                expr,
                span,
                text: text.clone(),
            }));
            let Range { low, high, high_excluded, .. } = &input.range;
            let upper = if *high_excluded { (Op::Lt, "<") } else { (Op::Le, "<=") };
            let ends: [(&Option<Number>, _); 2] = [(low, (Op::Le, ">=")), (high, upper)];
            for (end, (op, sign)) in ends {
                let Some(end) = end.clone().map(|size| input.value_at(size)) else { continue };
                let text = format!("{name} {sign} {}", end.text(&input.ty));
                let mut sides = [value, builder.constant(end)];
                sides.rotate_left(usize::from(sign == ">="));
                tests.push(Predicate { expr: builder.apply(op, sides), span, text });
            }
        }
        tests.extend(self.old.assumptions.iter().cloned());
        Ok(Admission { program, tests })
    }
}
