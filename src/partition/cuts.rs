//! Conditions that tell apart inputs which the spec's categories treat alike.

use crate::cells::Categories;
use crate::coverage::{Criterion, Hunt, Recorder, Standard};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Condition, Flavour, Seen, Spec, Value};
use crate::progress;
use crate::solver::{Study, Verdict};
use crate::symbolic::Term;

/// A condition that is true and false within one cell.
pub(crate) struct CellCut<'s> {
    pub condition: &'s Condition,
    /// The first input that it reads, and in which its two examples differ.
    pub input: usize,
    /// Where it is true, and where false.
    pub inputs: [Vec<Value>; 2],
}

impl CellCut<'_> {
    /// Adds its place and its two inputs to a warning.
    pub fn illustrate(&self, spec: &Spec, warning: Diagnostic) -> Diagnostic {
        let ([first, second], text) = (&self.inputs, &self.condition.text);
        let changed = spec.inputs.iter().zip(first).zip(second).filter(|((_, a), b)| a != b);
        let changed: Vec<String> = changed
            .map(|((input, _), value)| format!("{} = {}", input.name, value.literal(&input.ty)))
            .collect();
        let rest = if changed.len() < first.len() { " with all else equal" } else { "" };
        warning
            .at(&spec.sources, self.condition.span)
            .note(format!("`{text}` is true for {}", spec.show_inputs(first)))
            .note(format!("and false for {}{rest}, in the same cell", changed.join(", ")))
    }
}

/// Up to `most` of them. A spec without categories has none.
pub(crate) fn cell_cuts<'s>(
    study: &mut Study<'s>,
    categories: &Categories,
    version: usize,
    most: usize,
) -> Result<Vec<CellCut<'s>>> {
    let spec = study.spec;
    if spec.categories.is_empty() {
        return Ok(Vec::new());
    }
    let same_cell = categories.shared_by_twins(study.terms());
    let mut twins = study.domain().with_twin(study.terms());
    twins.add(&mut study.solver, same_cell);
    let mut hunt = Hunt::new(study, version)?;
    let (decisions, mut cuts) = (&hunt.program.decisions, Vec::new());
    progress::begin("looking for cut cells", Some(decisions.len()));
    for (id, decision) in decisions.iter().enumerate() {
        progress::advance(1);
        if !decision.is_counted {
            continue;
        }
        for (position, condition) in decision.conditions.iter().enumerate() {
            if cuts.len() >= most {
                return Ok(cuts);
            }
            let (mut found, mut reads) = (None, Vec::new());
            for at in hunt.formulas(id).iter() {
                let (value, solver) = (at.site.values[position], &mut hunt.study.solver);
                let twin_value = solver.terms.twin(value);
                let differ = solver.terms.without(value, twin_value);
                // Most conditions follow from the cell, wherever they stand.
                if categories.has_choice(value)
                    || solver.casually(|solver| twins.allows(solver, differ)) == Verdict::No
                {
                    continue;
                }
                let evaluated = solver.terms.and(at.site.reached, at.evaluated[position]);
                found = hunt
                    .casually(|hunt| in_first_cell(hunt, categories, evaluated, value))
                    .or_else(|| {
                        let (study, faults) = (&mut *hunt.study, hunt.encoding.faults);
                        let evaluated = study.terms().without(evaluated, faults);
                        let twin_evaluated = study.terms().twin(evaluated);
                        let cutting = study.terms().all([differ, evaluated, twin_evaluated]);
                        let both = twins.find(&mut study.solver, cutting).ok()?;
                        Some(study.two_runs(&both).map(<[Value]>::to_vec))
                    });
                if found.is_some() {
                    reads = hunt.terms().support(value).to_vec();
                    break;
                }
            }
            let Some(found) = found else { continue };
            let [first, second] = found.each_ref().map(Vec::as_slice);
            let cell = |inputs| {
                (0..spec.categories.len()).map(move |category| spec.choice_of(category, inputs))
            };
            hunt.study.confirm(first, cell(first).eq(cell(second)))?;
            for (inputs, value) in [(first, true), (second, false)] {
                hunt.study.confirm(inputs, takes(&hunt, inputs, id, position, value))?;
            }
            let input = reads.into_iter().find(|&at| first.get(at) != second.get(at)).unwrap_or(0);
            cuts.push(CellCut { condition, input, inputs: found });
        }
    }
    Ok(cuts)
}

/// Most cuts show in the first cell that is tried, and that takes no question about two runs.
fn in_first_cell(
    hunt: &mut Hunt,
    categories: &Categories,
    evaluated: Term,
    value: Term,
) -> Option<[Vec<Value>; 2]> {
    let (is_true, is_false) =
        (hunt.terms().and(evaluated, value), hunt.terms().without(evaluated, value));
    let first = hunt.find(is_true).ok()?;
    let cell = categories.cell_of(hunt.terms(), &first);
    let beside = hunt.terms().and(cell, is_false);
    Some([first, hunt.find(beside).ok()?])
}

fn takes(hunt: &Hunt, inputs: &[Value], decision: usize, condition: usize, value: bool) -> bool {
    let mut run =
        Recorder::new(Standard { criterion: Criterion::Cdc, flavour: Flavour::default() });
    run.run(hunt.study.spec, hunt.version, inputs);
    run.evaluations().any(|(own, seen)| own == decision && seen[condition] == Seen::of(value))
}
