//! `pdt coverage`: what a suite covers and misses.

use rustc_hash::FxHashSet;

use crate::analysis::coverage::goals_of;
use crate::analysis::partition::Limits;
use crate::analysis::suite::{Audit, Detail, Tests};
use crate::commands::{Analysis, Suite};
use crate::diagnostic::Result;
use crate::language::model::{Number, parse_number};
use crate::report::{CoverageReport, Failing, SubdomainCoverage};

/// How far `coverage` goes to count subdomains when nobody asked for them.
const CHEAP: Limits = Limits { subdomains: 2_000, solver_questions: Some(300) };

impl Analysis<'_> {
    /// Finds what a suite covers and misses.
    pub fn coverage(&mut self, version: &str, suite: &Suite) -> Result<CoverageReport> {
        let (version, given) = (self.version(version)?, &self.cases(suite)?);
        let partition = match (self.options.minimal, self.options.max_subdomains) {
            (true, _) => None,
            (_, Some(_)) => Some(self.subdomains(version)?),
            _ => self.partitions.get_if_cheap(&mut self.prover, version, CHEAP),
        };
        let is_bounded = !self.prover.may_pass_bound(version)?;
        let partition = partition.filter(|partition| partition.is_complete() && is_bounded);
        let audit = Audit::new(
            self.spec,
            version,
            self.metric,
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
            .essential(&goals_of(&self.spec.versions[version].program, self.metric.criterion), 0);
        let (combinations, needed) = self.combinations(version, given)?.unzip();
        essential
            .into_iter()
            .chain(needed.into_iter().flatten())
            .chain(audit.set_aside.iter().map(|(row, _)| *row))
            .for_each(|row| is_redundant[row] = false);
        let id = |row| given.suite.id(row);
        let goals = self.goals(version, &audit.tally, id)?;
        let evidence = self.evidence(version, &goals, (given, Some(given)), id)?;
        let killers =
            evidence.mutants.iter().flat_map(|it| &it.list).filter_map(|it| it.test.as_deref());
        let killers: FxHashSet<&str> = killers.collect();
        let redundant = (0..given.count()).filter(|&row| is_redundant[row]).map(id);
        let redundant = redundant.filter(|id| !killers.contains(id)).map(str::to_owned).collect();
        let notices = self.notices(&audit, (version.checked_sub(1), given), id)?;
        let unreached_choices = self.unreached_choices(version, given)?;
        let complete = combinations.as_ref().is_none_or(|it| it.undecided == 0)
            && goals.undecided == 0
            && evidence.is_decided()
            && !audit.passes_bound;
        Ok(CoverageReport {
            complete,
            failing: Failing::among(&notices),
            undecided_because: if complete { Vec::new() } else { self.doubts() },
            version: self.name(version),
            metric: self.criterion(),
            test_count: given.count(),
            goals,
            combinations,
            unreached_choices,
            subdomains,
            redundant,
            evidence,
            notices,
        })
    }
}

impl CoverageReport {
    /// Why the gate of `--fail-under` fails at this percentage, if it does.
    pub fn gate_failure(&self, percent: f64) -> Option<String> {
        let of_choices =
            self.combinations.as_ref().map_or((0, 0), |it| (it.covered, it.total - it.infeasible));
        let of_mutants =
            self.evidence.mutants.as_ref().map_or((0, 0), |it| (it.killed, it.required()));
        let shares = [(self.goals.covered, self.goals.required()), of_choices, of_mutants];
        if self.evidence.stale().next().is_some() {
            return Some("the gate fails, because a justification is stale".to_owned());
        }
        if !self.failing.is_empty() {
            return Some("the gate fails, because tests do".to_owned());
        }
        if shares.iter().all(|it| it.1 == 0) && percent != 0.0 {
            return Some("the gate fails, because there is no goal to cover".to_owned());
        }
        // The decimal that was typed is compared exactly, so 7 of 10 meets 70.
        let least = parse_number(&percent.to_string());
        let is_met = |(met, all): (usize, usize)| {
            least.as_ref().is_some_and(|least| Number::from(met * 100) >= least * Number::from(all))
        };
        let (what, _) = ["coverage", "coverage", "the share of mutants killed"]
            .into_iter()
            .zip(shares)
            .find(|it| !is_met(it.1))?;
        Some(format!("{what} is under {percent}%"))
    }
}
