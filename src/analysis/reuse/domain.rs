//! The inputs that a spec allows and the earlier release that it was joined with does not.

use itertools::Itertools;

use crate::analysis::solver::Prover;
use crate::analysis::symbolic::{Term, Terms, ValueSet, Var, Variable, encode_test};
use crate::diagnostic::Result;
use crate::language::model::{Op, Type, Value};

/// Up to this many values of an input are named one by one.
const MAX_VALUES: usize = 32;

/// A part of the domain that the earlier release does not allow.
pub(crate) struct Beyond {
    pub what: String,
    /// What the earlier release asks instead.
    pub rule: String,
    pub term: Term,
    /// The conditions that each deserve a test, such as the two ends of a range.
    pub edges: Vec<(Term, String)>,
    pub example: Vec<Value>,
}

/// Empty unless the spec was joined with an earlier release.
pub(crate) fn beyond_earlier(prover: &mut Prover, starts: &[Vec<Value>]) -> Result<Vec<Beyond>> {
    let (spec, mut all) = (prover.spec, Vec::<Beyond>::new());
    let Some(release) = spec.versions.first().and_then(|it| it.release.as_ref()) else {
        return Ok(all);
    };
    let column = |var: Var| spec.input_columns.iter().find(|it| it.leaves.contains(&var));
    let (mut domain, mut earlier_hold) = (prover.domain(), Term::TRUE);
    for test in &release.admission.tests {
        let terms = prover.terms();
        let (holds, _) = encode_test(terms, &release.admission.program, test);
        let (mut fails, support) = (terms.not(holds), terms.support(holds));
        let is_removed = |var: &&Var| column(**var).is_some_and(|it| it.is_removed);
        let removed: Vec<Var> = support.iter().filter(is_removed).copied().collect();
        if !support.is_empty() && removed.len() == support.len() {
            continue;
        }
        // An input that only the other release has counts with its default.
        for (&var, value) in
            removed.iter().filter_map(|it| Some((it, spec.inputs[*it].default.clone()?)))
        {
            let is_default = terms.equal_to(var, value);
            fails = terms.and(fails, is_default);
        }
        let removed =
            removed.iter().filter_map(|&var| Some(&*column(var)?.name)).dedup().join("`, `");
        let (rule, parts) = match terms.as_set(fails) {
            Some((var, set)) if !terms.variables[var].name.starts_with('(') => {
                (terms.show_set(var, &set.complement()), parts_of(terms, var, &set))
            }
            _ => {
                let unless = if removed.is_empty() {
                    String::new()
                } else {
                    format!(" for some `{removed}`")
                };
                let what = format!("`{}` is false{unless}", test.text);
                (
                    test.text.clone(),
                    vec![(fails, what.clone(), vec![(fails, format!("where {what}"))])],
                )
            }
        };
        for (term, what, edges) in parts {
            // An input that an earlier rule already keeps out makes a poorer example.
            let alone = prover.terms().and(term, earlier_hold);
            let mut find = |solver: &mut _, term| {
                domain.with(solver, term, |it, solver| it.example_near(solver, starts))
            };
            let example = prover
                .solver
                .best_effort(|solver| find(solver, alone))
                .or_else(|_| find(&mut prover.solver, term));
            if let Ok(example) = example
                && all.iter().all(|known| known.term != term)
            {
                prover.confirm(&example, release.admission.broken(&example).is_some())?;
                all.push(Beyond { what, rule: rule.clone(), term, edges, example });
            }
        }
        earlier_hold = prover.terms().and(earlier_hold, holds);
    }
    Ok(all)
}

type Part = (Term, String, Vec<(Term, String)>);

/// Each value of an input that has no order, or else each interval with its two ends.
fn parts_of(terms: &mut Terms, var: Var, set: &ValueSet) -> Vec<Part> {
    let Variable { axis, span, ty, .. } = terms.variables[var].clone();
    let set = set.intersection(&span);
    if !ty.is_ordered() {
        let values = axis.members(&set, usize::MAX / 2).into_iter().flatten();
        return values
            .map(|value| value_of(terms, var, value))
            .map(|it| (it.0, it.1.clone(), vec![it]))
            .collect();
    }
    let part = |(low, high)| {
        let (mut term, mut edges) = (Term::TRUE, Vec::new());
        for (end, is_low) in axis.ends(low, high).into_iter().zip([true, false]) {
            let Some((value, is_included)) = end else { continue };
            let mut sides = [terms.var(var), terms.constant(value.clone())];
            sides.rotate_left(is_low.into());
            let within = terms.apply(if is_included { Op::Le } else { Op::Lt }, &sides);
            term = terms.and(term, within);
            edges.extend(is_included.then(|| value_of(terms, var, value)));
        }
        let what = format!("`{}`", terms.show_set(var, &ValueSet::between(low, high)));
        edges.push((term, what.clone()));
        edges.dedup_by(|a, b| a.1 == b.1);
        (term, what, edges)
    };
    set.intervals().map(part).collect()
}

fn value_of(terms: &mut Terms, var: Var, value: Value) -> (Term, String) {
    let variable = &terms.variables[var];
    let what = format!("`{} == {}`", variable.name, value.literal(&variable.ty));
    (terms.equal_to(var, value), what)
}

/// What to try of an input that is new: each value if they are few, else one that is not its default.
pub(crate) fn trials(prover: &mut Prover, var: Var) -> Vec<(Term, String)> {
    let (input, terms) = (&prover.spec.inputs[var], &mut prover.solver.terms);
    let Variable { axis, span, .. } = &terms.variables[var];
    let has_few =
        !input.ty.is_ordered() && (input.ty != Type::String || !input.range.words.is_empty());
    match (axis.members(span, MAX_VALUES).filter(|_| has_few), &input.default) {
        (Some(values), _) => values.into_iter().map(|value| value_of(terms, var, value)).collect(),
        (None, Some(default)) => {
            let (usual, what) = value_of(terms, var, default.clone());
            vec![(terms.not(usual), what.replacen(" == ", " != ", 1))]
        }
        (None, None) => Vec::new(),
    }
}
