//! Gives every goal its status against a suite.

use super::{Aim, Goal, Metric, Recorder, Tally, Vector, WitnessSearch};
use crate::analysis::solver::Verdict;
use crate::diagnostic::Result;
use crate::language::model::{Flavour, Value};
use crate::progress;

/// How many of the tests that meet a goal are named.
pub(crate) const MAX_NAMED: usize = 20;
/// How many of the suite's vectors are tried as one half of a missing independence pair.
const MAX_HALVES: usize = 50;

#[derive(Clone, Debug)]
pub(crate) enum Status {
    /// Met by these tests; for independence, the pair's true half and then its false half.
    Covered(Vec<usize>),
    /// It would be met by these inputs, together with the test `beside` if that is given.
    Missed {
        inputs: Vec<Vec<Value>>,
        beside: Option<usize>,
    },
    /// `coupled` names the strongest flavour that could meet it.
    Infeasible {
        reason: String,
        coupled: Option<Flavour>,
    },
    Undecided,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub goal: Goal,
    pub status: Status,
}

pub(crate) fn assess(
    search: &mut WitnessSearch,
    metric: Metric,
    goals: &[Goal],
    tally: &Tally,
) -> Result<Vec<Finding>> {
    progress::begin("judging goals", Some(goals.len()));
    let judge = |goal: &Goal| {
        progress::advance(1);
        let tests = tally.witnesses(goal, MAX_NAMED);
        let status = if tests.is_empty() {
            unmet(search, metric, goal, tally)?
        } else {
            Status::Covered(tests)
        };
        Ok(Finding { goal: goal.clone(), status })
    };
    goals.iter().map(judge).collect()
}

fn unmet(search: &mut WitnessSearch, metric: Metric, goal: &Goal, tally: &Tally) -> Result<Status> {
    let found = match goal.aim {
        Aim::Independence(condition) => {
            if let Some(completion) = complete_pair(search, metric, goal, condition, tally)? {
                return Ok(completion);
            }
            search
                .pair(goal.decision, condition, metric.flavour)
                .map(|pair| pair.map(|(_, inputs)| inputs).to_vec())
        }
        aim => {
            let formula = search.goal_formula(goal.decision, aim, true);
            search.find(formula).map(|inputs| vec![inputs])
        }
    };
    Ok(match found {
        Ok(inputs) => {
            let runs = inputs.iter().map(|inputs| replay(search, metric, goal, inputs));
            let is_met = match (goal.aim, &runs.collect::<Result<Vec<_>>>()?[..]) {
                (Aim::Independence(condition), [these, those]) => these.iter().any(|half| {
                    those.iter().any(|other| half.pairs_with(other, condition, metric.flavour))
                }),
                (aim, runs) => runs[0].iter().any(|vector| vector.meets(aim)),
            };
            search.prover.confirm(&inputs[0], is_met)?;
            Status::Missed { inputs, beside: None }
        }
        Err(Verdict::No) => search.explain(goal, metric.flavour),
        Err(_) => Status::Undecided,
    })
}

/// Looks for one new input that forms an independence pair with an existing test.
fn complete_pair(
    search: &mut WitnessSearch,
    metric: Metric,
    goal: &Goal,
    condition: usize,
    tally: &Tally,
) -> Result<Option<Status>> {
    let halves = tally.vectors(goal.decision).filter(|(half, _)| half.shows(condition).is_some());
    for (half, test) in halves.take(MAX_HALVES) {
        let partner = search.somewhere(goal.decision, |terms, at| {
            at.pairs_with(terms, half, condition, metric.flavour)
        });
        if let Ok(inputs) = search.best_effort(|search| search.find(partner)) {
            let pairs = |other: &Vector| other.pairs_with(half, condition, metric.flavour);
            search
                .prover
                .confirm(&inputs, replay(search, metric, goal, &inputs)?.iter().any(pairs))?;
            return Ok(Some(Status::Missed { inputs: vec![inputs], beside: Some(test) }));
        }
    }
    Ok(None)
}

/// Each evaluation of the goal's decision in a run on the inputs.
fn replay(
    search: &WitnessSearch,
    metric: Metric,
    goal: &Goal,
    inputs: &[Value],
) -> Result<Vec<Vector>> {
    let mut run = Recorder::new(metric);
    let outcome = run.run(search.prover.spec, search.version, inputs);
    search.prover.confirm(inputs, !outcome.is_fault())?;
    let logic = &search.program.decisions[goal.decision].logic;
    let own = run.evaluations().filter(|&(decision, _)| decision == goal.decision);
    Ok(own.map(|(_, seen)| Vector::new(logic, seen)).collect())
}
