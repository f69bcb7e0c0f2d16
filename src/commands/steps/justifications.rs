//! Justifications: which goals they excuse, and which of them are stale.
//!
//! A goal's id covers the text of its decision. Where that text does not tell all, a justification
//! must also carry a checksum of the rest, as in `body.3fa2c1.true@9b1e44`.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::coverage::{Criterion, goals_of};
use crate::commands::{Analysis, Suite};
use crate::diagnostic::{Diagnostic, Result, counted, short_digest};
use crate::files::reviews::{Record, read_justifications};
use crate::language::check::VersionSource;
use crate::language::model::{Decision, DecisionId};
use crate::report::{
    GoalResult, GoalStatus, Goals, Justification, JustificationStatus, MutantStatus, Mutants, Place,
};

/// The id of a goal's decision, which is its first two parts.
fn decision_id(goal: &str) -> &str {
    goal.match_indices('.').nth(1).map_or(goal, |(end, _)| &goal[..end])
}

/// A decision of one condition has that condition's goals again. This gives the decision's id for them.
fn without_echo(id: &str, decision: &Decision) -> String {
    let outcome = |value: bool| decision.logic.short_circuit(&mut |_| Ok::<_, ()>(value)).ok();
    let echo = |value: bool| {
        Some(format!("{}.{}", id.strip_suffix(&format!(".c1.{value}"))?, outcome(value)?))
    };
    [true, false]
        .into_iter()
        .filter(|_| decision.conditions.len() == 1)
        .find_map(echo)
        .unwrap_or_else(|| id.to_owned())
}

impl Analysis<'_> {
    /// Reads a table of `id` and `reason`, as `--justifications` does. Later reports honour it.
    pub fn use_justifications(&mut self, table: &Suite) -> Result<()> {
        self.justifications = Some(read_justifications(&table.0)?);
        Ok(())
    }

    /// For each decision, what follows its goals' ids in a justification: `@` and a checksum, or nothing.
    fn checksums(&self, version: usize) -> Result<Vec<String>> {
        let decisions = &self.spec.versions[version].program.decisions;
        let spans = decisions.iter().map(|decision| decision.span).collect_vec();
        let contexts = VersionSource::new(self.spec, version)?.contexts(&spans);
        let key = |at: usize| {
            (&decisions[at].function, decisions[at].text.split_whitespace().collect::<String>())
        };
        let twins = (0..decisions.len()).counts_by(key);
        let checksum =
            |at: usize| match (contexts.get(at).map_or("", String::as_str), twins[&key(at)]) {
                ("", 1) => String::new(),
                (context, count) => format!("@{}", short_digest(&format!("{count} {context}"))),
            };
        Ok((0..decisions.len()).map(checksum).collect())
    }

    /// Gives each open goal its id for a justification, and marks those that have one.
    pub(super) fn justify(&self, version: usize, goals: &mut [GoalResult]) -> Result<()> {
        let is_open =
            |goal: &GoalResult| matches!(goal.status, GoalStatus::Missed | GoalStatus::Undecided);
        if !goals.iter().any(is_open) {
            return Ok(());
        }
        let (checksums, decisions) =
            (self.checksums(version)?, &self.spec.versions[version].program.decisions);
        for goal in goals.iter_mut().filter(|goal| is_open(goal)) {
            let checksum = &checksums[goal.decision];
            goal.justification_id = Some(goal.id.clone() + checksum);
            if let Some(excuse) = self
                .justifications
                .iter()
                .flatten()
                .find(|it| names(&it.id, goal, checksum, &decisions[goal.decision]))
            {
                (goal.status, goal.reason) = (GoalStatus::Justified, Some(excuse.text.clone()));
            }
        }
        Ok(())
    }

    /// What became of each justification. A stale one is also a warning.
    pub(super) fn review(
        &mut self,
        version: usize,
        goals: &Goals,
        mutants: Option<&Mutants>,
    ) -> Result<Option<Vec<Justification>>> {
        let Some(records) = &self.justifications else { return Ok(None) };
        let (program, checksums) = (&self.spec.versions[version].program, self.checksums(version)?);
        let mut known = FxHashMap::<String, DecisionId>::default();
        for goal in goals_of(program, Criterion::Mcdc) {
            known.extend([
                (decision_id(&goal.id).to_owned(), goal.decision),
                (goal.id, goal.decision),
            ]);
        }
        let of_goal = |record: &Record| {
            let (id, checksum) = record.id.split_at(record.id.find('@').unwrap_or(record.id.len()));
            let Some(&at) = known.get(id) else {
                return (
                    JustificationStatus::Stale,
                    "no goal has this id, so its decision has changed or is gone".into(),
                    None,
                );
            };
            let (decision, now) = (&program.decisions[at], &checksums[at]);
            let named = goals
                .list
                .iter()
                .filter(|goal| goal.decision == at && names(&record.id, goal, now, decision));
            let (excused, others): (Vec<_>, Vec<_>) =
                named.partition(|goal| goal.status == GoalStatus::Justified);
            let (status, finding) = match (&excused[..], others.first()) {
                _ if checksum.is_empty() && !now.is_empty() => (
                    JustificationStatus::Stale,
                    format!(
                        "`{}` depends on more than its text; once it is reviewed, write `{id}{now}`",
                        decision.text
                    ),
                ),
                _ if checksum != now => (
                    JustificationStatus::Stale,
                    format!(
                        "something that `{}` depends on has changed; once it is reviewed again, write `{id}{now}`",
                        decision.text
                    ),
                ),
                ([], None) => {
                    (JustificationStatus::Unchecked, "this criterion has no such goal".into())
                }
                ([], Some(goal)) if goal.status == GoalStatus::Infeasible => {
                    (JustificationStatus::Unneeded, "the goal is proved infeasible".into())
                }
                ([], Some(goal)) => (
                    JustificationStatus::Unneeded,
                    format!("covered by {}", goal.tests.iter().take(2).join(" and ")),
                ),
                ([first, ..], _) => (
                    JustificationStatus::Applied,
                    format!(
                        "excuses {}: {}{}",
                        counted(excused.len(), "goal"),
                        first.text,
                        if excused.iter().skip(1).all(|it| it.is_echo) { "" } else { ", …" }
                    ),
                ),
            };
            (status, finding, Some(Place::new(&self.spec.sources, decision.span)))
        };
        let is_of_mutant = |record: &Record| record.id.ends_with(".mutant");
        let mut mutations = FxHashSet::default();
        let scored = |record: &Record| {
            mutants.iter().flat_map(|all| &all.list).find(|it| it.id == record.id)
        };
        if records.iter().any(|it| is_of_mutant(it) && scored(it).is_none()) {
            mutations.extend(
                VersionSource::new(self.spec, version)?.mutations().into_iter().map(|it| it.id),
            );
        }
        let of_mutant = |record: &Record| {
            let mutant = scored(record);
            let (status, finding) = match mutant.map(|it| (it, it.status, &it.test)) {
                None if !mutations.contains(&record.id) => (
                    JustificationStatus::Stale,
                    "no mutant has this id, so its code has changed or is gone".into(),
                ),
                None if mutants.is_none() => {
                    (JustificationStatus::Unchecked, "mutants were not asked for".into())
                }
                Some((mutant, MutantStatus::Justified, _)) => (
                    JustificationStatus::Applied,
                    format!("excuses the mutant with {}", mutant.change()),
                ),
                Some((_, _, Some(test))) => {
                    (JustificationStatus::Unneeded, format!("killed by {test}"))
                }
                _ => (JustificationStatus::Unneeded, "no test can kill the mutant".into()),
            };
            (status, finding, mutant.map(|it| it.place.clone()))
        };
        let judge = |record: &Record| {
            let (status, finding, place) =
                if is_of_mutant(record) { of_mutant(record) } else { of_goal(record) };
            Justification {
                id: record.id.clone(),
                reason: record.text.clone(),
                details: record.details.clone(),
                status,
                finding,
                place,
            }
        };
        let all = records.iter().map(judge).collect_vec();
        for stale in all.iter().filter(|it| it.status == JustificationStatus::Stale) {
            let warning = Diagnostic::warning(format!("the justification `{}` is stale", stale.id))
                .note(&stale.finding);
            self.warnings.extend(Some(warning).filter(|it| !self.warnings.contains(it)));
        }
        Ok(Some(all))
    }
}

/// Whether a justification's id names the goal, or its whole decision.
fn names(id: &str, goal: &GoalResult, checksum: &str, decision: &Decision) -> bool {
    id.strip_suffix(checksum).is_some_and(|id| {
        id == decision_id(&goal.id)
            || without_echo(id, decision) == without_echo(&goal.id, decision)
    })
}
