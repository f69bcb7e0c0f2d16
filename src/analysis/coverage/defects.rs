//! Defects of a version that do not depend on a suite: reachable faults and dead branches.

use indexmap::IndexMap;

use super::{Aim, Criterion, Goal, WitnessSearch, goals_of};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::symbolic::{EventKind, Term};
use crate::diagnostic::{Result, Span};
use crate::language::model::{DecisionId, End, Fault, Observer, Seen, Value};
use crate::progress;

/// Each fault that can end a run, with a witness. An `unknown` is none, and nor is passing a bound
/// that an import guessed.
pub(crate) fn faults(
    prover: &mut Prover,
    version: usize,
) -> Result<IndexMap<(Span, Fault), Vec<Value>>> {
    let (encoding, mut domain) = (prover.encoding(version)?, prover.domain());
    let (mut found, mut none_before) = (IndexMap::new(), Term::TRUE);
    let is_imported = !prover.spec.versions[version].harness.is_empty();
    progress::begin("looking for faults", Some(encoding.events.len()));
    for event in &encoding.events {
        progress::advance(1);
        let EventKind::Fault { when, fault, span } = &event.kind else { continue };
        let happens = prover.terms().and(event.reached, *when);
        // Most faults are ruled out by their own guard, whether or not an earlier one occurs.
        if prover.solver.best_effort(|solver| domain.allows(solver, happens)) == Verdict::No {
            continue;
        }
        if matches!(fault, Fault::Unknown(_) | Fault::Outside) || fault.is_limit() && is_imported {
            none_before = prover.terms().without(none_before, happens);
            continue;
        }
        let first = prover.terms().and(none_before, happens);
        if !found.contains_key(&(*span, fault.clone()))
            && let Ok(inputs) = domain.find(&mut prover.solver, first)
        {
            let end = prover.spec.run(version, &inputs, &mut ()).end;
            prover.confirm(&inputs, end == End::Fault(fault.clone(), *span))?;
            found.insert((*span, fault.clone()), inputs);
        }
        none_before = prover.terms().without(none_before, happens);
    }
    Ok(found)
}

/// Each outcome of a decision that no run without a fault can have, with the reason.
pub(crate) fn dead_branches(search: &mut WitnessSearch) -> Vec<(Goal, String)> {
    let goals = goals_of(search.program, Criterion::Branch);
    progress::begin("looking for dead branches", Some(goals.len()));
    // A witness proves every branch on its run to be live, which saves solver calls.
    let (mut taken, mut dead) =
        (Taken(vec![[false; 2]; search.program.decisions.len()]), Vec::new());
    for goal in goals.into_iter().rev() {
        progress::advance(1);
        if taken.0[goal.decision][usize::from(goal.aim == Aim::Outcome(true))] {
            continue;
        }
        let formula = search.goal_formula(goal.decision, goal.aim, true);
        match search.witness(formula) {
            Ok(inputs) => _ = search.prover.spec.run(search.version, &inputs, &mut taken),
            Err(Verdict::No) => {
                dead.push((goal.clone(), search.contradictions(&goal, goal.aim, true)))
            }
            Err(_) => {}
        }
    }
    dead.reverse();
    dead
}

/// For each decision, whether it was false, and whether it was true.
struct Taken(Vec<[bool; 2]>);

impl Observer<'_> for Taken {
    fn decided(&mut self, decision: DecisionId, _: &[Seen], outcome: bool) {
        self.0[decision][usize::from(outcome)] = true;
    }
}
