//! The status of each goal, given what a suite met.

use crate::analysis::coverage::{Aim, Status, Tally, WitnessSearch, assess, goals_of};
use crate::commands::Analysis;
use crate::diagnostic::Result;
use crate::report::{GoalResult, GoalStatus, Goals, Place, Values, share};

impl Analysis<'_> {
    pub(crate) fn goals<'t>(
        &mut self,
        version: usize,
        tally: &Tally,
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Goals> {
        let (spec, program) = (self.spec, &self.spec.versions[version].program);
        let goals = goals_of(program, self.metric.criterion);
        let findings = assess(
            &mut WitnessSearch::new(&mut self.prover, version)?,
            self.metric,
            &goals,
            tally,
        )?;
        let has_infeasible =
            findings.iter().any(|it| matches!(it.status, Status::Infeasible { .. }));
        let past_bound = has_infeasible && self.prover.is_limited(version)?;
        let list = findings.into_iter().map(|finding| {
            let goal = finding.goal;
            let open = GoalResult {
                place: Place::new(&spec.sources, goal.span(program)),
                text: goal.text(program),
                is_pair: matches!(goal.aim, Aim::Independence(_)),
                is_echo: matches!(goal.aim, Aim::Value(..))
                    && program.decisions[goal.decision].conditions.len() == 1,
                decision: goal.decision,
                id: goal.id,
                justification_id: None,
                status: GoalStatus::Undecided,
                tests: Vec::new(),
                reason: None,
                coupled: None,
                inputs: Vec::new(),
                pairs_with: None,
            };
            match finding.status {
                Status::Undecided => open,
                Status::Infeasible { .. } if past_bound => GoalResult {
                    reason: Some("no run within the spec's limits meets it".into()),
                    ..open
                },
                Status::Covered(rows) => GoalResult {
                    status: GoalStatus::Covered,
                    tests: rows.into_iter().map(|row| id(row).to_owned()).collect(),
                    ..open
                },
                Status::Missed { inputs, beside } => {
                    let inputs =
                        inputs.iter().map(|inputs| Values::of_inputs(spec, inputs)).collect();
                    GoalResult {
                        status: GoalStatus::Missed,
                        inputs,
                        pairs_with: beside.map(|row| id(row).to_owned()),
                        ..open
                    }
                }
                Status::Infeasible { reason, coupled } => GoalResult {
                    status: GoalStatus::Infeasible,
                    reason: Some(reason),
                    coupled: coupled.map(|flavour| flavour.to_string()),
                    ..open
                },
            }
        });
        let mut list: Vec<GoalResult> = list.collect();
        self.justify(version, &mut list)?;
        let count = |status| list.iter().filter(|goal| goal.status == status).count();
        let [covered, missed, infeasible, undecided, justified] = [
            GoalStatus::Covered,
            GoalStatus::Missed,
            GoalStatus::Infeasible,
            GoalStatus::Undecided,
            GoalStatus::Justified,
        ]
        .map(count);
        let total = list.len();
        Ok(Goals {
            total,
            covered,
            missed,
            infeasible,
            undecided,
            justified,
            share: share(covered, total),
            share_of_feasible: share(covered, total - infeasible - justified),
            list,
            assuming: if has_infeasible { self.prover.adopted() } else { Vec::new() },
        })
    }
}
