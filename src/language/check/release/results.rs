//! Gives an earlier release's results the form that they have in the joined spec.

use indexmap::IndexMap;

use super::conversion::{Builder, extended};
use super::{change, renumber, rewrite, root};
use crate::language::check::types::wider;
use crate::language::model::{
    Column, Expr, InterfaceChange, InterfaceChangeKind as Kind, Lvalue, Spec, Stmt, StmtKind, Type,
    Value, Version,
};

/// Each declared output, by its name.
fn declared(spec: &Spec) -> IndexMap<String, Vec<Column>> {
    let mut all = IndexMap::<String, Vec<Column>>::new();
    for column in &spec.output_columns {
        all.entry(root(column).to_owned()).or_default().push(column.clone());
    }
    all
}

fn are_alike(new: &[Column], old: &[Column]) -> bool {
    new.iter().map(|it| (&it.name, &it.ty)).eq(old.iter().map(|it| (&it.name, &it.ty)))
}

/// A type in which the old values can be compared with the new.
fn common(new: &Type, old: &Type) -> Option<Type> {
    let exact = |ty: &Type| if matches!(ty, Type::Sized(_)) { Type::Int } else { ty.clone() };
    match (new, old) {
        (Type::Enum(new), Type::Enum(old)) => Some(extended(new, old)),
        _ => wider(&exact(new), &exact(old)).filter(|ty| !ty.is_compound()),
    }
}

fn shown(columns: &[Column]) -> String {
    Vec::from_iter(columns.iter().map(|it| it.ty.to_string())).join(", ")
}

/// Rewrites `version`, which is of `old` and already reads the inputs of `spec`. Gives the outputs
/// of `spec` that it lacks, and what has changed.
pub(super) fn share(
    spec: &mut Spec,
    old: &Spec,
    version: &mut Version,
) -> (Vec<usize>, Vec<InterfaceChange>) {
    share_returned(spec, version);
    let (ours, theirs, first) = (declared(spec), declared(old), spec.inputs.len());
    let gone = theirs.iter().filter(|(name, _)| !ours.contains_key(*name));
    let mut changes: Vec<_> =
        gone.map(|(name, it)| change(name, Kind::Removed, [&shown(it), &""])).collect();
    // Where the old outputs are the first of the new, they stay in place. Otherwise they become
    // `var`s, and each is copied to its output whenever it is assigned.
    let is_prefix = theirs.len() <= ours.len()
        && ours.values().zip(theirs.values()).all(|(a, b)| are_alike(a, b));
    let kept = if is_prefix { theirs.len() } else { 0 };
    let (program, span) = (&mut version.program, version.span);
    renumber(program, |at| if at < first + kept { at } else { at + ours.len() - kept });
    let (mut lacks, mut copies) = (Vec::new(), IndexMap::new());
    for (at, (name, columns)) in ours.iter().enumerate().skip(kept) {
        let leaves = columns.iter().flat_map(|it| it.leaves.clone());
        let zeros = Value::Array(leaves.clone().map(|leaf| spec.outputs[leaf].zero()).collect());
        let zeros = Builder { program, span }.constant(zeros);
        program.initialisers.insert(at, zeros);
        program.global_names.insert(first + at, name.as_str().into());
        let Some((position, _, before)) = theirs.get_full(name) else {
            changes.push(change(name, Kind::Added, [&"", &shown(columns)]));
            lacks.extend(leaves);
            continue;
        };
        if shown(before) != shown(columns) {
            changes.push(change(name, Kind::Retyped, [&shown(before), &shown(columns)]));
        }
        let (builder, held) = (&mut Builder { program, span }, first + ours.len() + position);
        let value = builder.push(Expr::Read(Lvalue::Global(held)));
        let value = match (&columns[..], &before[..]) {
            _ if are_alike(columns, before) => Some(value),
            ([new], [old]) => common(&new.ty, &old.ty).and_then(|ty| {
                let column = spec.output_columns.iter_mut().find(|it| it.name == new.name)?;
                (column.ty, spec.outputs[new.leaves.start]) = (ty.clone(), ty.clone());
                Some(builder.convert(value, &old.ty, &ty)?.0)
            }),
            _ => None,
        };
        match value {
            Some(value) => {
                _ = copies.insert(
                    held,
                    Stmt { kind: StmtKind::Assign(Lvalue::Global(first + at), value), span },
                )
            }
            None => lacks.extend(leaves),
        }
    }
    for function in &mut program.functions {
        rewrite(&mut function.body, &mut |statement| match statement.kind {
            StmtKind::Assign(Lvalue::Global(at), _) => copies.get(&at).cloned(),
            _ => None,
        });
    }
    program.functions[version.body].body.splice(..0, copies.into_values());
    (lacks, changes)
}

/// Renumbers a returned enum to agree with that of the last version.
fn share_returned(spec: &Spec, version: &mut Version) {
    let new = spec.versions.last().and_then(|it| it.returns.as_ref());
    let (Some(Type::Enum(new)), Some(old @ Type::Enum(own))) = (new, &version.returns) else {
        return;
    };
    let (ty, program) = (extended(new, own), &mut version.program);
    let mut body = std::mem::take(&mut program.functions[version.body].body);
    rewrite(&mut body, &mut |statement| {
        if let StmtKind::Return(Some(value)) = &mut statement.kind {
            *value = Builder { program, span: statement.span }.convert(*value, old, &ty)?.0;
        }
        None
    });
    program.functions[version.body].body = body;
    version.returns = Some(ty);
}
