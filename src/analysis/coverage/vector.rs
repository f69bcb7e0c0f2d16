//! One evaluation of a decision, and when two of them form an independence pair.
//!
//! Every flavour needs the condition unmasked in both halves, with opposite values, which already
//! makes the outcomes differ. `short-circuit` also needs the conditions evaluated before it to
//! agree; no later one is evaluated by both. `unique-cause` needs skipped values to agree too.

use super::Aim;
use crate::language::model::{Flavour, Logic, Seen};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Vector {
    pub seen: Box<[Seen]>,
    pub outcome: bool,
    /// The conditions that were evaluated and not masked, in order.
    pub unmasked: Box<[usize]>,
}

impl Vector {
    pub fn new(logic: &Logic, seen: &[Seen]) -> Self {
        let mut unmasked = Vec::new();
        let outcome = follow(logic, seen, &mut unmasked);
        Self { seen: seen.into(), outcome, unmasked: unmasked.into() }
    }

    /// From every condition's value, `None` for an undefined one. Skipped values are dropped unless
    /// `keep_skipped`.
    pub fn of_values(logic: &Logic, values: &[Option<bool>], keep_skipped: bool) -> Self {
        let skipped =
            |value: &Option<bool>| if keep_skipped { Seen::skipped(*value) } else { Seen::Skipped };
        let mut seen: Vec<Seen> = values.iter().map(skipped).collect();
        let Ok(_) = logic.short_circuit(&mut |at| {
            seen[at] = Seen::of(values[at] == Some(true));
            Ok::<bool, std::convert::Infallible>(values[at] == Some(true))
        });
        Self::new(logic, &seen)
    }

    /// The condition's value, if it was evaluated and not masked.
    pub fn shows(&self, condition: usize) -> Option<bool> {
        self.unmasked.binary_search(&condition).ok().and(self.seen[condition].evaluated())
    }

    /// Always false for independence, which takes a pair of vectors.
    pub fn meets(&self, aim: Aim) -> bool {
        match aim {
            Aim::Outcome(value) => self.outcome == value,
            Aim::Value(condition, value) => self.seen[condition] == Seen::of(value),
            Aim::Independence(_) => false,
        }
    }

    pub fn pairs_with(&self, other: &Self, condition: usize, flavour: Flavour) -> bool {
        let opposed =
            self.shows(condition).zip(other.shows(condition)).is_some_and(|(a, b)| a != b);
        let agree = |value: fn(Seen) -> Option<bool>| {
            let values = self.seen.iter().zip(&other.seen).map(|(&a, &b)| value(a).zip(value(b)));
            values.enumerate().all(|(at, both)| at == condition || both.is_none_or(|(a, b)| a == b))
        };
        opposed
            && match flavour {
                Flavour::UniqueCause => agree(Seen::value),
                Flavour::ShortCircuit => agree(Seen::evaluated),
                Flavour::Masking => true,
            }
    }
}

/// The value of an evaluated node. Appends its unmasked conditions to `unmasked`.
fn follow(logic: &Logic, seen: &[Seen], unmasked: &mut Vec<usize>) -> bool {
    match logic {
        Logic::Condition(at) => {
            unmasked.push(*at);
            seen[*at] == Seen::True
        }
        Logic::Not(operand) => !follow(operand, seen, unmasked),
        Logic::Chain { stops_on, operands } => {
            let start = unmasked.len();
            for operand in operands {
                let own = unmasked.len();
                if follow(operand, seen, unmasked) == *stops_on {
                    unmasked.drain(start..own);
                    return *stops_on;
                }
            }
            !stops_on
        }
    }
}
