//! What a suite covers and misses: `coverage`, and the goals of other reports.

use super::Job;
use crate::coverage::{Aim, Hunt, Status, Tally, assess, goals_of};
use crate::diagnostic::Result;
use crate::formats::cases::Cases;
use crate::partition::Limits;
use crate::report::{
    CoverageReport, Failing, GoalResult, GoalStatus, Goals, Place, SubdomainCoverage, Values, share,
};
use crate::suite::{Audit, Detail, Tests};

/// How far `coverage` goes to count subdomains when nobody asked for them.
const IN_PASSING: Limits = Limits { subdomains: 2_000, solver_questions: Some(300) };

impl Job<'_> {
    pub fn coverage(&mut self, version: usize, given: &Cases) -> Result<CoverageReport> {
        let partition = match (self.options.minimal, self.options.max_subdomains) {
            (true, _) => None,
            (_, Some(_)) => Some(self.subdomains(version)?),
            _ => self.subdomains_in_passing(version, IN_PASSING),
        };
        let is_bounded = !self.study.doubt_bounds(version)?;
        let partition = partition.filter(|partition| partition.is_complete() && is_bounded);
        let audit = Audit::new(
            self.spec,
            version,
            self.standard,
            partition.as_deref(),
            given,
            Detail::Everything,
        )?;
        let subdomains = partition.map(|partition| {
            let rows = audit.rows_by_subdomain(partition.count());
            SubdomainCoverage {
                total: rows.len(),
                covered: rows.iter().filter(|rows| !rows.is_empty()).count(),
            }
        });
        let mut is_redundant = vec![true; given.count()];
        let essential = audit
            .tally
            .essential(&goals_of(&self.spec.versions[version].program, self.standard.criterion), 0);
        essential
            .into_iter()
            .chain(audit.set_aside.iter().map(|(row, _)| *row))
            .for_each(|row| is_redundant[row] = false);
        let id = |row| given.suite.id(row);
        let goals = self.goals(version, &audit.tally, id)?;
        let notices = self.notices(&audit, (version.checked_sub(1), given), id)?;
        let complete = goals.undecided == 0 && !audit.passes_bound;
        Ok(CoverageReport {
            complete,
            failing: Failing::among(&notices),
            undecided_because: if complete { Vec::new() } else { self.doubts() },
            version: self.name(version),
            standard: self.criterion(),
            test_count: given.count(),
            goals,
            subdomains,
            redundant: (0..given.count())
                .filter(|&row| is_redundant[row])
                .map(|row| id(row).to_owned())
                .collect(),
            notices,
        })
    }

    pub(super) fn goals<'t>(
        &mut self,
        version: usize,
        tally: &Tally,
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Goals> {
        let (spec, program) = (self.spec, &self.spec.versions[version].program);
        let goals = goals_of(program, self.standard.criterion);
        let findings =
            assess(&mut Hunt::new(&mut self.study, version)?, self.standard, &goals, tally)?;
        let has_infeasible =
            findings.iter().any(|it| matches!(it.status, Status::Infeasible { .. }));
        let past_bound = has_infeasible && self.study.doubt_bounds(version)?;
        let list = findings.into_iter().map(|finding| {
            let goal = finding.goal;
            let open = GoalResult {
                place: Place::new(&spec.sources, goal.span(program)),
                text: goal.text(program),
                is_pair: matches!(goal.aim, Aim::Independence(_)),
                is_echo: matches!(goal.aim, Aim::Value(..))
                    && program.decisions[goal.decision].conditions.len() == 1,
                id: goal.id,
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
                    reason: Some("no run within the loops' bounds meets it".into()),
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
        let list: Vec<GoalResult> = list.collect();
        let count = |status| list.iter().filter(|goal| goal.status == status).count();
        let [covered, missed, infeasible, undecided] = [
            GoalStatus::Covered,
            GoalStatus::Missed,
            GoalStatus::Infeasible,
            GoalStatus::Undecided,
        ]
        .map(count);
        let total = list.len();
        Ok(Goals {
            total,
            covered,
            missed,
            infeasible,
            undecided,
            share: share(covered, total),
            share_of_feasible: share(covered, total - infeasible),
            list,
        })
    }
}
