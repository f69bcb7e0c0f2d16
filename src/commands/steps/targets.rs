//! Builds a plan's targets from a spec and a suite: the edits, and the subdomains or goals.

use crate::analysis::coverage::goals_of;
use crate::analysis::partition::subdomain_id;
use crate::analysis::reuse::{Effect, Pair};
use crate::analysis::suite::{Audit, Detail, Exclusion};
use crate::commands::Analysis;
use crate::commands::plan::TestPool;
use crate::commands::steps::suites::WorkingSuite;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::plan::{Target, Targets, Way};

impl Analysis<'_> {
    /// The tests of `suite`, to be planned for a version and its edits since the `old` one.
    pub(crate) fn pool<'a>(
        &mut self,
        version: usize,
        old: Option<usize>,
        suite: &WorkingSuite<'a>,
    ) -> Result<TestPool<'a>> {
        let (spec, partition) = (self.spec, self.subdomains_if_wanted(version)?);
        let detail = if partition.is_some() { Detail::None } else { Detail::Everything };
        let audit = Audit::new(spec, version, self.metric, partition.as_deref(), suite, detail)?;
        let noun = if partition.is_some() { "subdomain" } else { "goal" };
        let mut targets = Targets { noun, ..Targets::default() };
        if let Some(partition) = &partition {
            for (at, rows) in audit.rows_by_subdomain(partition.count()).into_iter().enumerate() {
                let id = subdomain_id(Some(at));
                targets.push(id.clone(), id, Target { ways: any_of(rows), is_first: false });
            }
        } else {
            let program = &spec.versions[version].program;
            for goal in goals_of(program, self.metric.criterion) {
                let ways = audit.tally.ways_by_test(&goal).into_iter();
                let ways = ways.map(|one_of_each| Way { one_of_each }).collect();
                let name = goal.label(program, &spec.sources);
                targets.push(goal.id, name, Target { ways, is_first: false });
            }
        }
        if let Some(old) = old {
            self.add_edits(&mut targets, Pair { old, new: version }, suite)?;
        }
        let unusable = audit.set_aside.iter().filter(|it| !matches!(it.1, Exclusion::Faulting(_)));
        targets.unusable = unusable.map(|(row, _)| *row as u32).collect();
        if let Some(&first) = targets.unusable.first() {
            let message = format!(
                "{} cannot run on version {}, such as `{}`",
                counted(targets.unusable.len(), "test"),
                self.name(version),
                suite.tests[first as usize].id
            );
            self.warnings.push(Diagnostic::warning(message).help(
                "`pdt coverage` says why, and `pdt generate --tests` fills in partial tests",
            ));
        }
        Ok(TestPool {
            file: suite.given.map(|given| &given.suite),
            added: suite.tests[suite.given_count()..].iter().map(|test| test.id.clone()).collect(),
            targets: Some(targets),
        })
    }

    /// Adds a target for each edit, except those proved to have no effect.
    fn add_edits(&mut self, targets: &mut Targets, pair: Pair, suite: &WorkingSuite) -> Result<()> {
        let (spec, starts) = (self.spec, self.starts(suite.given)?);
        let edits = self.edits.get(&mut self.prover, pair, &starts)?;
        for (group, rows) in edits.groups.iter().zip(edits.shown_by(spec, suite)?) {
            if !matches!(group.effect, Effect::None) {
                let place = spec.sources.cite(edits.list[group.edits[0]].span);
                let name = format!("{} ({place})", group.id());
                targets.push(group.id(), name, Target { ways: any_of(rows), is_first: true });
            }
        }
        Ok(())
    }
}

/// The ways to reach a target that any one of `rows` reaches.
fn any_of(rows: Vec<usize>) -> Vec<Way> {
    if rows.is_empty() {
        return Vec::new();
    }
    vec![Way { one_of_each: vec![rows.into_iter().map(|row| row as u32).collect()] }]
}
