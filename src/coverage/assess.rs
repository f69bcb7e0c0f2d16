//! Gives every goal its status against a suite.

use super::{Aim, Goal, Hunt, Recorder, Standard, Tally, Vector};
use crate::diagnostic::Result;
use crate::model::{Flavour, Value};
use crate::progress;
use crate::solver::Verdict;

/// How many of the tests that meet a goal are named.
pub(crate) const MAX_NAMED: usize = 20;
/// How many evaluations of the suite are tried as one half of a missing pair.
const MAX_HALVES: usize = 50;

#[derive(Clone, Debug)]
pub(crate) enum Status {
    /// By these tests; for independence, the true half and then the false.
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
    hunt: &mut Hunt,
    standard: Standard,
    goals: &[Goal],
    tally: &Tally,
) -> Result<Vec<Finding>> {
    progress::begin("judging goals", Some(goals.len()));
    let judge = |goal: &Goal| {
        progress::advance(1);
        let tests = tally.witnesses(goal, MAX_NAMED);
        let status = if tests.is_empty() {
            unmet(hunt, standard, goal, tally)?
        } else {
            Status::Covered(tests)
        };
        Ok(Finding { goal: goal.clone(), status })
    };
    goals.iter().map(judge).collect()
}

fn unmet(hunt: &mut Hunt, standard: Standard, goal: &Goal, tally: &Tally) -> Result<Status> {
    let found = match goal.aim {
        Aim::Independence(condition) => {
            if let Some(completion) = complete_pair(hunt, standard, goal, condition, tally)? {
                return Ok(completion);
            }
            hunt.pair(goal.decision, condition, standard.flavour)
                .map(|pair| pair.map(|(_, inputs)| inputs).to_vec())
        }
        aim => {
            let meeting = hunt.meeting(goal.decision, aim, true);
            hunt.find(meeting).map(|inputs| vec![inputs])
        }
    };
    Ok(match found {
        Ok(inputs) => {
            let runs = inputs.iter().map(|inputs| replay(hunt, standard, goal, inputs));
            let is_met = match (goal.aim, &runs.collect::<Result<Vec<_>>>()?[..]) {
                (Aim::Independence(condition), [these, those]) => these.iter().any(|half| {
                    those.iter().any(|other| half.pairs_with(other, condition, standard.flavour))
                }),
                (aim, runs) => runs[0].iter().any(|vector| vector.meets(aim)),
            };
            hunt.study.confirm(&inputs[0], is_met)?;
            Status::Missed { inputs, beside: None }
        }
        Err(Verdict::No) => hunt.explain(goal, standard.flavour),
        Err(_) => Status::Undecided,
    })
}

/// One input that makes a pair with a test of the suite.
fn complete_pair(
    hunt: &mut Hunt,
    standard: Standard,
    goal: &Goal,
    condition: usize,
    tally: &Tally,
) -> Result<Option<Status>> {
    let halves = tally.vectors(goal.decision).filter(|(half, _)| half.shows(condition).is_some());
    for (half, test) in halves.take(MAX_HALVES) {
        let partner = hunt.somewhere(goal.decision, |terms, at| {
            at.pairs_with(terms, half, condition, standard.flavour)
        });
        if let Ok(inputs) = hunt.casually(|hunt| hunt.find(partner)) {
            let pairs = |other: &Vector| other.pairs_with(half, condition, standard.flavour);
            hunt.study
                .confirm(&inputs, replay(hunt, standard, goal, &inputs)?.iter().any(pairs))?;
            return Ok(Some(Status::Missed { inputs: vec![inputs], beside: Some(test) }));
        }
    }
    Ok(None)
}

/// Each evaluation of the goal's decision in a run on the inputs.
fn replay(hunt: &Hunt, standard: Standard, goal: &Goal, inputs: &[Value]) -> Result<Vec<Vector>> {
    let mut run = Recorder::new(standard);
    let outcome = run.run(hunt.study.spec, hunt.version, inputs);
    hunt.study.confirm(inputs, !outcome.is_fault())?;
    let logic = &hunt.program.decisions[goal.decision].logic;
    let own = run.evaluations().filter(|&(decision, _)| decision == goal.decision);
    Ok(own.map(|(_, seen)| Vector::new(logic, seen)).collect())
}
