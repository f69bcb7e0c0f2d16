//! Criteria, goals and subdomains, straight from their definitions.

use std::collections::BTreeSet;

use crate::interpreter::{Evaluation, Run, Seen};
use crate::tree::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Criterion {
    Branch,
    Cdc,
    UniqueCause,
    ShortCircuit,
    Masking,
}

impl Criterion {
    pub const ALL: [Self; 5] =
        [Self::Branch, Self::Cdc, Self::UniqueCause, Self::ShortCircuit, Self::Masking];

    pub fn flags(self) -> &'static str {
        match self {
            Self::Branch => "--criterion branch",
            Self::Cdc => "--criterion cdc",
            Self::UniqueCause => "--criterion mcdc --mcdc unique-cause",
            Self::ShortCircuit => "--criterion mcdc --mcdc short-circuit",
            Self::Masking => "--criterion mcdc --mcdc masking",
        }
    }

    /// Whether two evaluations of a decision show that its condition `at` is independent.
    fn pairs(self, at: usize, one: &Evaluation, other: &Evaluation) -> bool {
        let (here, there) = (one.conditions[at], other.conditions[at]);
        let rest_agree = |counts: fn(Seen) -> bool| {
            let mut both = one.conditions.iter().zip(&other.conditions).enumerate();
            both.all(|(each, (&a, &b))| {
                each == at || !counts(a) || !counts(b) || a.value == b.value
            })
        };
        let flips = one.outcome != other.outcome;
        (here.evaluated && there.evaluated && here.value != there.value)
            && match self {
                Self::UniqueCause => flips && rest_agree(|seen| seen.value.is_some()),
                Self::ShortCircuit => flips && rest_agree(|seen| seen.evaluated),
                Self::Masking => !here.masked && !there.masked,
                Self::Branch | Self::Cdc => panic!("{self:?} has no pairs"),
            }
    }

    /// What the criterion looks at in an evaluation, given all that are `feasible`.
    pub fn view(self, evaluation: &Evaluation, feasible: &BTreeSet<&Evaluation>) -> View {
        let size = evaluation.conditions.len();
        let sees_skipped = match self {
            Self::Branch => return (evaluation.decision, vec![Some(Some(evaluation.outcome))]),
            Self::Cdc => size <= 4,
            Self::UniqueCause => feasible.iter().any(|other| {
                other.decision == evaluation.decision
                    && (0..size).any(|at| self.pairs(at, evaluation, other))
            }),
            Self::ShortCircuit | Self::Masking => false,
        };
        let shown = |seen: &Seen| (seen.evaluated || sees_skipped).then_some(seen.value);
        (evaluation.decision, evaluation.conditions.iter().map(shown).collect())
    }
}

/// A decision, and each value that is looked at.
pub type View = (usize, Vec<Option<Option<bool>>>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    Outcome(bool),
    Value(usize, bool),
    Independence(usize, Criterion),
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub decision: usize,
    pub aim: Aim,
}

/// In the order in which `pdt` lists them.
pub fn goals(version: &Version, criterion: Criterion) -> Vec<Goal> {
    let mut goals = Vec::new();
    for decision in version.decisions() {
        let mut aims = vec![Aim::Outcome(true), Aim::Outcome(false)];
        for at in 0..decision.logic.conditions().len() {
            if criterion != Criterion::Branch {
                aims.extend([Aim::Value(at, true), Aim::Value(at, false)]);
            }
            if criterion != Criterion::Branch && criterion != Criterion::Cdc {
                aims.push(Aim::Independence(at, criterion));
            }
        }
        goals.extend(aims.into_iter().map(|aim| Goal { decision: decision.id, aim }));
    }
    goals
}

/// The evaluations that count: a run that faults meets no goal.
pub fn evaluations<'a>(runs: impl IntoIterator<Item = &'a Run>) -> BTreeSet<&'a Evaluation> {
    runs.into_iter().filter(|run| !run.faults()).flat_map(|run| &run.trace).collect()
}

impl Goal {
    pub fn is_met(self, evaluations: &BTreeSet<&Evaluation>) -> bool {
        let own = || evaluations.iter().filter(|each| each.decision == self.decision);
        own().any(|one| match self.aim {
            Aim::Outcome(outcome) => one.outcome == outcome,
            Aim::Value(at, value) => {
                one.conditions[at].evaluated && one.conditions[at].value == Some(value)
            }
            Aim::Independence(at, flavour) => own().any(|other| flavour.pairs(at, one, other)),
        })
    }

    /// How its id ends.
    pub fn suffix(self) -> String {
        match self.aim {
            Aim::Outcome(outcome) => format!(".{outcome}"),
            Aim::Value(at, value) => format!(".c{}.{value}", at + 1),
            Aim::Independence(at, _) => format!(".c{}.independent", at + 1),
        }
    }
}
