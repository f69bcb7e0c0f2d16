//! What is wrong with a version whatever the suite: faults that can happen, branches that cannot.

use indexmap::IndexMap;

use super::{Criterion, Goal, Hunt, Status, goals_of};
use crate::diagnostic::{Result, Span};
use crate::model::{End, Fault, Flavour, Value};
use crate::progress;
use crate::solver::{Study, Verdict};
use crate::symbolic::{EventKind, Term};

/// Each fault that can end a run, with an input that shows it.
pub(crate) fn faults(
    study: &mut Study,
    version: usize,
) -> Result<IndexMap<(Span, Fault), Vec<Value>>> {
    let (encoding, mut domain) = (study.encoding(version)?, study.domain());
    let (mut found, mut none_before) = (IndexMap::new(), Term::TRUE);
    progress::begin("looking for faults", Some(encoding.events.len()));
    for event in &encoding.events {
        progress::advance(1);
        let EventKind::Fault { when, fault, span } = &event.kind else { continue };
        let happens = study.terms().and(event.reached, *when);
        // Most faults are ruled out by their own guard, whatever came before.
        if study.solver.casually(|solver| domain.allows(solver, happens)) == Verdict::No {
            continue;
        }
        let first = study.terms().and(none_before, happens);
        if !found.contains_key(&(*span, fault.clone()))
            && let Ok(inputs) = domain.find(&mut study.solver, first)
        {
            let end = study.spec.run(version, &inputs, &mut ()).end;
            study.confirm(&inputs, end == End::Fault(fault.clone(), *span))?;
            found.insert((*span, fault.clone()), inputs);
        }
        none_before = study.terms().without(none_before, happens);
    }
    Ok(found)
}

/// Each outcome of a decision that no run without a fault can have, with the reason.
pub(crate) fn dead_branches(hunt: &mut Hunt) -> Vec<(Goal, String)> {
    let goals = goals_of(hunt.program, Criterion::Branch);
    progress::begin("looking for dead branches", Some(goals.len()));
    let judge = |goal: Goal| {
        progress::advance(1);
        let meeting = hunt.meeting(goal.decision, goal.aim, true);
        match (hunt.allows(meeting) == Verdict::No)
            .then(|| hunt.explain(&goal, Flavour::default()))?
        {
            Status::Infeasible { reason, .. } => Some((goal, reason)),
            _ => None,
        }
    };
    goals.into_iter().filter_map(judge).collect()
}
