//! Explains an infeasible goal by an unsatisfiable core: the few conditions, assumptions and ranges
//! that contradict each other, in the spec's words.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::goals::condition_name;
use super::witness::pair_demands;
use super::wording::{path_facts, say};
use super::{Aim, Formulas, Goal, Status, WitnessSearch};
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::{EventKind, Term, ValueSet};
use crate::language::model::{Flavour, Type, show_number};

/// How many of a decision's sites have their reasons given.
const MAX_SITES: usize = 3;
const MAX_REASONS: usize = 2;

impl WitnessSearch<'_, '_> {
    /// The status, with its reason, of a goal that is already proved infeasible.
    pub(super) fn explain(&mut self, goal: &Goal, flavour: Flavour) -> Status {
        let infeasible = |reason| Status::Infeasible { reason, coupled: None };
        let Aim::Independence(condition) = goal.aim else {
            let (formula, mut domain) =
                (self.goal_formula(goal.decision, goal.aim, true), self.prover.domain());
            let with_faults =
                self.prover.solver.best_effort(|solver| domain.allows(solver, formula));
            let lead =
                if with_faults == Verdict::Yes { "only a run that faults gets here: " } else { "" };
            return infeasible(format!("{lead}{}", self.contradictions(goal, goal.aim, true)));
        };
        let aims = [Aim::Value(condition, true), Aim::Value(condition, false), goal.aim, goal.aim];
        for (aim, half) in aims.into_iter().zip([true, false, true, false]) {
            let formula = self.goal_formula(goal.decision, aim, half);
            if self.best_effort(|search| search.allows(formula)) == Verdict::No {
                let lead = if aim == goal.aim {
                    format!("when {half} it is always masked")
                } else {
                    format!("it is never {half}")
                };
                return infeasible(format!("{lead}: {}", self.contradictions(goal, aim, half)));
            }
        }
        let weaker = [Flavour::ShortCircuit, Flavour::Masking]
            .into_iter()
            .filter(|&weaker| weaker > flavour);
        let coupled = weaker.into_iter().find(|&weaker| {
            self.best_effort(|search| search.pair(goal.decision, condition, weaker)).is_ok()
        });
        let mut reason = self.coupling(goal, condition, flavour);
        reason.extend(
            coupled.map(|weaker| format!("; it is coupled, and {weaker} MC/DC can show it")),
        );
        Status::Infeasible { reason, coupled }
    }

    fn coupling(&mut self, goal: &Goal, condition: usize, flavour: Flavour) -> String {
        let either = self.any_site(goal.decision);
        let (others, demands): (Vec<_>, Vec<_>) =
            pair_demands(self.terms(), &either, condition, flavour).into_iter().unzip();
        let Ok(fault_free) = self.fault_free.clone() else { return "every run faults".into() };
        let needed = fault_free.with_twin(self.terms()).conflict(&mut self.prover.solver, &demands);
        let decision = &self.program.decisions[goal.decision];
        let names: Vec<String> = needed
            .iter()
            .filter_map(|&at| others[at])
            .map(|other| condition_name(decision, other))
            .collect();
        match names.len() {
            0 => "it cannot change the outcome alone".into(),
            1 => format!("it cannot change the outcome while {} stays the same", names[0]),
            _ => format!("it cannot change the outcome while {} stay the same", listed(&names)),
        }
    }

    pub(super) fn contradictions(&mut self, goal: &Goal, aim: Aim, half: bool) -> String {
        let (formulas, sites) =
            (self.formulas(goal.decision), self.encoding.sites_of[goal.decision].clone());
        let mut reasons = IndexSet::new();
        for (at, site) in formulas.iter().zip(sites).take(MAX_SITES) {
            reasons.insert(self.contradiction(at, site, aim, half));
        }
        let more = if reasons.len() > MAX_REASONS || formulas.len() > MAX_SITES {
            "; nor is it possible at its other evaluations"
        } else {
            ""
        };
        match reasons.is_empty() {
            true => self.unreached(goal),
            false => reasons.into_iter().take(MAX_REASONS).collect::<Vec<_>>().join("; ") + more,
        }
    }

    /// Explains a decision with no site. Symbolic execution pruned it, most likely because of the
    /// last constant decision before it in the same function.
    fn unreached(&self, goal: &Goal) -> String {
        let (own, decisions) = (&self.program.decisions[goal.decision], &self.program.decisions);
        let constant = self
            .encoding
            .sites
            .iter()
            .filter_map(|site| Some((&decisions[site.decision], site.outcome.truth()?)));
        let above = constant
            .filter(|(decision, _)| decision.function == own.function && decision.span < own.span);
        match above.max_by_key(|(decision, _)| decision.span) {
            Some((decision, value)) => {
                format!(
                    "no run reaches it; `{}` at {} is {value} whatever the inputs",
                    decision.text,
                    self.prover.spec.sources.locate(decision.span)
                )
            }
            None => "no run reaches it, whatever the inputs".into(),
        }
    }

    fn contradiction(&mut self, at: &Formulas, site: usize, aim: Aim, half: bool) -> String {
        let spec = self.prover.spec;
        let claim = aim.claim(self.terms(), at, half);
        let wording = self.wording(site);
        if claim == Term::FALSE {
            let conditions = &self.program.decisions[at.site.decision].conditions;
            let constant =
                conditions.iter().zip(&at.site.values).filter_map(|(condition, value)| {
                    Some(format!("`{}` is {} whatever the inputs", condition.text, value.truth()?))
                });
            return listed(&constant.collect::<Vec<_>>());
        }
        let mut facts = self.terms().conjuncts(claim);
        let own = facts.len();
        facts.extend(path_facts(self.terms(), at.site.reached).into_iter().rev());
        let of_code = facts.len();
        facts.extend(&self.prover.assumptions);
        let faults = self.encoding.clone();
        let faults = faults.events.iter().filter_map(|event| match &event.kind {
            EventKind::Fault { when, fault, span } => Some((event.reached, *when, fault, *span)),
            _ => None,
        });
        let faults: Vec<_> = faults.collect();
        for &(reached, when, ..) in &faults {
            let happens = self.terms().and(reached, when);
            facts.push(self.terms().not(happens));
        }
        let needed = self.prover.ranges().conflict(&mut self.prover.solver, &facts);
        let own_wording = self.wording(site + 1);
        let mut said: Vec<String> = needed
            .iter()
            .map(|&at| match at.checked_sub(of_code) {
                None => say(
                    &mut self.prover.solver.terms,
                    if at < own { &own_wording } else { &wording },
                    facts[at],
                    0,
                ),
                Some(assumption) if assumption < spec.assumptions.len() => {
                    let assumption = &spec.assumptions[assumption];
                    format!(
                        "`assume {}` ({})",
                        assumption.text,
                        spec.sources.locate(assumption.span)
                    )
                }
                Some(later) => {
                    let (.., fault, span) = faults[later - spec.assumptions.len()];
                    format!("there is no {fault} ({})", spec.sources.locate(span))
                }
            })
            .collect();
        let needed: Vec<Term> = needed.into_iter().map(|at| facts[at]).collect();
        said.extend(self.ranges_involved(&needed));
        match said.len() {
            1 => format!("it cannot be that {}", said[0]),
            _ => format!("these contradict each other: {}", listed(&said)),
        }
    }

    /// The declared ranges of the inputs that the facts read, unless the facts plainly clash
    /// without them.
    fn ranges_involved(&mut self, facts: &[Term]) -> Vec<String> {
        let terms = &mut self.prover.solver.terms;
        let all = terms.all(facts.iter().copied());
        let mut sets = FxHashMap::default();
        for (var, set) in facts.iter().filter_map(|&fact| terms.as_set(fact)) {
            sets.entry(var)
                .and_modify(|all: &mut ValueSet| *all = all.intersection(&set))
                .or_insert(set);
        }
        let is_opposed = facts.iter().any(|&fact| facts.contains(&terms.not(fact)));
        if is_opposed || sets.values().any(ValueSet::is_empty) {
            return Vec::new();
        }
        let inputs = terms.support(all);
        let ranged = inputs.iter().map(|&var| &self.prover.spec.inputs[var]).filter_map(|input| {
            let show =
                |end: &Option<_>| end.as_ref().map(|end| show_number(end, 0)).unwrap_or_default();
            let (range, name) = (&input.range, &input.name);
            let dots = if range.high_excluded || range.high.is_none() { ".." } else { "..=" };
            match input.ty {
                _ if range.low.is_some() || range.high.is_some() => Some(format!(
                    "`{name}` lies in {}{dots}{}",
                    show(&range.low),
                    show(&range.high)
                )),
                Type::Sized(_) if facts.len() == 1 => {
                    Some(format!("`{name}` is of type {}", input.ty))
                }
                _ => None,
            }
        });
        ranged.collect()
    }
}

fn listed(items: &[String]) -> String {
    match items {
        [early @ .., last] if !early.is_empty() => format!("{} and {last}", early.join(", ")),
        _ => items.concat(),
    }
}
