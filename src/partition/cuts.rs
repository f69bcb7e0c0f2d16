//! Conditions that tell apart inputs which the spec's categories treat alike.

use crate::cells::Cells;
use crate::coverage::{Criterion, Hunt, Recorder, Standard};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Flavour, Seen, Value};
use crate::progress;
use crate::solver::{Study, Verdict};

/// A warning for each condition that cuts a cell, with two inputs. A spec without categories gets none.
pub(crate) fn cut_warnings(
    study: &mut Study,
    cells: &Cells,
    version: usize,
) -> Result<Vec<Diagnostic>> {
    let spec = study.spec;
    if spec.categories.is_empty() {
        return Ok(Vec::new());
    }
    let same_cell = cells.shared_by_twins(study.terms());
    let mut twins = study.domain().with_twin(study.terms());
    twins.add(&mut study.solver, same_cell);
    let mut hunt = Hunt::new(study, version)?;
    let (decisions, mut warnings) = (&hunt.program.decisions, Vec::new());
    progress::begin("looking for cut cells", Some(decisions.len()));
    for (id, decision) in decisions.iter().enumerate() {
        progress::advance(1);
        for (position, condition) in decision.conditions.iter().enumerate() {
            let mut found = None;
            for at in hunt.formulas(id).iter() {
                let (value, solver) = (at.site.values[position], &mut hunt.study.solver);
                let twin_value = solver.terms.twin(value);
                let differ = solver.terms.without(value, twin_value);
                // Most conditions follow from the cell, wherever they stand.
                if cells.has_choice(value)
                    || solver.casually(|solver| twins.allows(solver, differ)) == Verdict::No
                {
                    continue;
                }
                let evaluated = solver.terms.and(at.site.reached, at.evaluated[position]);
                let evaluated = solver.terms.without(evaluated, hunt.encoding.faults);
                let twin_evaluated = solver.terms.twin(evaluated);
                let cuts = solver.terms.all([differ, evaluated, twin_evaluated]);
                found = twins.find(solver, cuts).ok();
                if found.is_some() {
                    break;
                }
            }
            let Some(found) = found else { continue };
            let [first, second] = hunt.study.two_runs(&found);
            let cell = |inputs| {
                (0..spec.categories.len()).map(move |category| spec.choice_of(category, inputs))
            };
            hunt.study.confirm(first, cell(first).eq(cell(second)))?;
            for (inputs, value) in [(first, true), (second, false)] {
                hunt.study.confirm(inputs, takes(&hunt, inputs, id, position, value))?;
            }
            let message = format!(
                "`{}` cuts a cell in version {}",
                condition.text, spec.versions[version].name
            );
            let warning = Diagnostic::warning(message)
                .at(&spec.sources, condition.span)
                .note(format!("it is true for {}", spec.show_inputs(first)))
                .note(format!("and false for {}, in the same cell", spec.show_inputs(second)))
                .help("add a category or a choice that tells these apart, unless the program should not");
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

fn takes(hunt: &Hunt, inputs: &[Value], decision: usize, condition: usize, value: bool) -> bool {
    let mut run =
        Recorder::new(Standard { criterion: Criterion::Cdc, flavour: Flavour::default() });
    run.run(hunt.study.spec, hunt.version, inputs);
    run.evaluations().any(|(own, seen)| own == decision && seen[condition] == Seen::of(value))
}
