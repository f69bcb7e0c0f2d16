//! What coverage asks of a plan: a version's subdomains or goals, and the tests that reach each.

use indexmap::IndexSet;

use super::Job;
use crate::coverage::goals_of;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::formats::cases::Cases;
use crate::partition::subdomain_id;
use crate::plan::{Target, Targets, Way};
use crate::report::PlanReport;
use crate::reuse::{Pair, TestClass};
use crate::suite::{Audit, Detail, Standing};

impl Job<'_> {
    /// Tests that show a change since the `old` version are preferred.
    pub fn targets(
        &mut self,
        version: usize,
        old: Option<usize>,
        suite: &Cases,
    ) -> Result<Targets> {
        let partition = (!self.options.minimal).then(|| self.subdomains(version)).transpose()?;
        let detail = if partition.is_some() { Detail::None } else { Detail::Everything };
        let audit =
            Audit::new(self.spec, version, self.standard, partition.as_deref(), suite, detail)?;
        let classes = old.map(|old| self.classes(Pair { old, new: version }, suite)).transpose()?;
        let classes = classes.unwrap_or_default();
        let (noun, (ids, names, targets)) = match &partition {
            Some(partition) => {
                let rows = audit.rows_by_subdomain(partition.subdomains.len()).into_iter();
                let named = rows.enumerate().map(|(at, rows)| {
                    let id = subdomain_id(Some(at));
                    (id.clone(), id, target(any_of(rows), &classes))
                });
                ("subdomain", named.collect())
            }
            None => {
                let program = &self.spec.versions[version].program;
                let named = goals_of(program, self.standard.criterion).into_iter().map(|goal| {
                    let ways = audit.tally.ways_by_test(&goal).into_iter();
                    let ways = ways.map(|one_of_each| Way { one_of_each }).collect();
                    let name = goal.label(program, &self.spec.sources);
                    (goal.id, name, target(ways, &classes))
                });
                ("goal", named.collect())
            }
        };
        let unusable = audit
            .set_aside
            .iter()
            .filter(|(_, standing)| !matches!(standing, Standing::Faulting(_)));
        let unusable: Vec<u32> = unusable.map(|(row, _)| *row as u32).collect();
        if let Some(&first) = unusable.first() {
            let message = format!(
                "{} cannot run on version {}, such as `{}`",
                counted(unusable.len(), "test"),
                self.name(version),
                suite.suite.id(first as usize)
            );
            self.warnings.push(Diagnostic::warning(message).help(
                "`pdt coverage` says why, and `pdt generate --tests` fills in partial tests",
            ));
        }
        Ok(Targets { noun, ids, names, targets, unusable })
    }

    pub fn warn_if_change_is_left_out(
        &mut self,
        targets: &Targets,
        suite: &Cases,
        plan: &PlanReport,
    ) {
        let revealing = targets.targets.iter().flat_map(|target| &target.preferred);
        let revealing: IndexSet<&str> =
            revealing.map(|&row| suite.suite.id(row as usize)).collect();
        if let Some(first) = revealing.first()
            && !plan.selected.iter().any(|test| revealing.contains(test.id.as_str()))
        {
            let warning = Diagnostic::warning(format!(
                "the plan holds no test that shows the change, such as `{first}`"
            ));
            self.warnings.push(
                warning.help(
                    "coverage comes first; raise the budget, or set `must_run` for such a test",
                ),
            );
        }
    }
}

/// The ways to a target that each of `rows` reaches alone.
fn any_of(rows: Vec<usize>) -> Vec<Way> {
    if rows.is_empty() {
        return Vec::new();
    }
    vec![Way { one_of_each: vec![rows.into_iter().map(|row| row as u32).collect()] }]
}

/// `classes` has an entry for each row, or none without an old version.
fn target(ways: Vec<Way>, classes: &[Option<TestClass>]) -> Target {
    let is_revealing = |row: &u32| classes.get(*row as usize) == Some(&Some(TestClass::Revealing));
    let rows = ways.iter().flat_map(|way| way.one_of_each.iter().flatten());
    let mut preferred: Vec<u32> = rows.copied().filter(is_revealing).collect();
    preferred.sort_unstable();
    preferred.dedup();
    Target { ways, preferred }
}
