//! The goals of a version under a criterion.

use rustc_hash::FxHashMap;

use super::Criterion;
use crate::diagnostic::{Sources, Span, short_digest};
use crate::language::model::{Decision, DecisionId, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Outcome(bool),
    /// The condition at this index is evaluated with this value.
    Value(usize, bool),
    Independence(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// Made from the function and the decision's text, so edits elsewhere leave it alone.
    pub id: String,
    pub decision: DecisionId,
    pub aim: Aim,
}

/// In source order.
pub(crate) fn goals_of(program: &Program, criterion: Criterion) -> Vec<Goal> {
    let mut order: Vec<DecisionId> = (0..program.decisions.len()).collect();
    order.retain(|&id| program.decisions[id].is_counted);
    order.sort_by_key(|&id| program.decisions[id].span);
    let mut repeats = FxHashMap::<String, usize>::default();
    let mut goals = Vec::new();
    for id in order {
        let decision = &program.decisions[id];
        let mut name = name_of(decision);
        let count = repeats.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            name += &format!("-{count}");
        }
        let mut aims = vec![Aim::Outcome(true), Aim::Outcome(false)];
        for at in (0..decision.conditions.len()).filter(|_| criterion >= Criterion::Cdc) {
            aims.extend([Aim::Value(at, true), Aim::Value(at, false)]);
            aims.extend((criterion == Criterion::Mcdc).then_some(Aim::Independence(at)));
        }
        goals.extend(aims.into_iter().map(|aim| {
            let suffix = match aim {
                Aim::Outcome(value) => value.to_string(),
                Aim::Value(at, value) => format!("c{}.{value}", at + 1),
                Aim::Independence(at) => format!("c{}.independent", at + 1),
            };
            Goal { id: format!("{name}.{suffix}"), decision: id, aim }
        }));
    }
    goals
}

/// Spaces are left out of the digest, so that reformatting keeps the ids.
fn name_of(decision: &Decision) -> String {
    let digest = short_digest(&decision.text.split_whitespace().collect::<String>());
    let function = if decision.function.is_empty() { "body" } else { &decision.function };
    format!("{function}.{digest}")
}

impl Goal {
    pub fn span(&self, program: &Program) -> Span {
        let decision = &program.decisions[self.decision];
        match self.aim {
            Aim::Outcome(_) => decision.span,
            Aim::Value(at, _) | Aim::Independence(at) => decision.conditions[at].span,
        }
    }

    /// Short enough for a list.
    pub fn label(&self, program: &Program, sources: &Sources) -> String {
        let (decision, place) =
            (&program.decisions[self.decision], sources.locate(self.span(program)));
        match self.aim {
            Aim::Outcome(value) => format!("decision {value} ({place})"),
            Aim::Value(at, value) => format!("{} {value} ({place})", condition_name(decision, at)),
            Aim::Independence(at) => {
                format!("{} independent ({place})", condition_name(decision, at))
            }
        }
    }

    pub fn text(&self, program: &Program) -> String {
        let decision = &program.decisions[self.decision];
        match self.aim {
            Aim::Outcome(value) => format!("decision `{}` is {value}", decision.text),
            Aim::Value(at, value) => {
                format!("condition {} is {value}", condition_name(decision, at))
            }
            Aim::Independence(at) => {
                format!("condition {} is independent", condition_name(decision, at))
            }
        }
    }
}

/// The condition's text, with its number if a nearby condition has the same text.
pub(crate) fn condition_name(decision: &Decision, at: usize) -> String {
    const NEIGHBOURS: usize = 200;
    let text = &decision.conditions[at].text;
    let near = decision.conditions[at.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
    if near.filter(|other| other.text == *text).count() > 1 {
        format!("#{} `{text}`", at + 1)
    } else {
        format!("`{text}`")
    }
}
