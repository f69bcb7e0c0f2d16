//! Conditions that tell apart inputs which the spec's categories treat alike.

use crate::analysis::cells::Categories;
use crate::analysis::coverage::{Criterion, Metric, Recorder, WitnessSearch};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{Condition, Flavour, Seen, Spec, Value};
use crate::progress;

/// A condition that is true and false within one cell.
pub(crate) struct CellCut<'s> {
    pub condition: &'s Condition,
    /// The first input that the condition reads and in which the two witnesses differ.
    pub input: usize,
    /// Two witnesses in one cell: the condition is true for the first, and false for the second.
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

/// Finds up to `most` conditions that cut a cell. A spec without categories has none.
pub(crate) fn cell_cuts<'s>(
    prover: &mut Prover<'s>,
    categories: &Categories,
    version: usize,
    most: usize,
) -> Result<Vec<CellCut<'s>>> {
    let spec = prover.spec;
    if spec.categories.is_empty() {
        return Ok(Vec::new());
    }
    let same_cell = categories.shared_by_twins(prover.terms());
    let mut twins = prover.domain().with_twin(prover.terms());
    twins.add(&mut prover.solver, same_cell);
    let mut search = WitnessSearch::new(prover, version)?;
    let (decisions, mut cuts) = (&search.program.decisions, Vec::new());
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
            for at in search.formulas(id).iter() {
                let (value, solver) = (at.site.values[position], &mut search.prover.solver);
                let twin_value = solver.terms.twin(value);
                let differ = solver.terms.without(value, twin_value);
                // Most conditions are determined by the cell alone, without the path condition.
                if categories.has_choice(value)
                    || solver.best_effort(|solver| twins.allows(solver, differ)) == Verdict::No
                {
                    continue;
                }
                let evaluated = solver.terms.and(at.site.reached, at.evaluated[position]);
                found = search
                    .best_effort(|search| in_first_cell(search, categories, evaluated, value))
                    .or_else(|| {
                        let (prover, faults) = (&mut *search.prover, search.encoding.faults);
                        let evaluated = prover.terms().without(evaluated, faults);
                        let twin_evaluated = prover.terms().twin(evaluated);
                        let cutting = prover.terms().all([differ, evaluated, twin_evaluated]);
                        let both = twins.find(&mut prover.solver, cutting).ok()?;
                        Some(prover.two_runs(&both).map(<[Value]>::to_vec))
                    });
                if found.is_some() {
                    reads = search.terms().support(value).to_vec();
                    break;
                }
            }
            let Some(found) = found else { continue };
            let [first, second] = found.each_ref().map(Vec::as_slice);
            let cell = |inputs| {
                (0..spec.categories.len()).map(move |category| spec.choice_of(category, inputs))
            };
            search.prover.confirm(first, cell(first).eq(cell(second)))?;
            for (inputs, value) in [(first, true), (second, false)] {
                search.prover.confirm(inputs, takes(&search, inputs, id, position, value))?;
            }
            let input = reads.into_iter().find(|&at| first.get(at) != second.get(at)).unwrap_or(0);
            cuts.push(CellCut { condition, input, inputs: found });
        }
    }
    Ok(cuts)
}

/// Looks for a cut in the cell of one witness. That finds most cuts without a query over two runs.
fn in_first_cell(
    search: &mut WitnessSearch,
    categories: &Categories,
    evaluated: Term,
    value: Term,
) -> Option<[Vec<Value>; 2]> {
    let (is_true, is_false) =
        (search.terms().and(evaluated, value), search.terms().without(evaluated, value));
    let first = search.find(is_true).ok()?;
    let cell = categories.cell_of(search.terms(), &first);
    let beside = search.terms().and(cell, is_false);
    Some([first, search.find(beside).ok()?])
}

fn takes(
    search: &WitnessSearch,
    inputs: &[Value],
    decision: usize,
    condition: usize,
    value: bool,
) -> bool {
    let mut run = Recorder::new(Metric { criterion: Criterion::Cdc, flavour: Flavour::default() });
    run.run(search.prover.spec, search.version, inputs);
    run.evaluations().any(|(own, seen)| own == decision && seen[condition] == Seen::of(value))
}
