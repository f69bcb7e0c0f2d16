//! `pdt refine`: the splits and tests that bring reuse to 100%.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use crate::analysis::partition::subdomain_id;
use crate::analysis::reuse::Pair;
use crate::analysis::suite::{SuiteBuilder, Test, Tests, runnable};
use crate::commands::steps::partitions::AnyPartition;
use crate::commands::steps::reusing::{Depth, Intersections};
use crate::commands::steps::suites::{WorkingSuite, boundaries_to_pack, cover, finish, outcome};
use crate::commands::{Analysis, Suite};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::cases::TestCases;
use crate::language::model::{End, Value};
use crate::report::{Impact, PairReuse, PartitionSummary, RefineReport, RefinedSubdomain, Values};

impl Analysis<'_> {
    /// Extends a suite for the old version, or else a generated one, to serve the new.
    pub fn refine(&mut self, old: &str, new: &str, suite: Option<&Suite>) -> Result<RefineReport> {
        let (pair, given) = (self.pair(old, new)?, self.cases_if_given(suite)?);
        let given = given.as_ref();
        let (_, report, _) = self.reuse_and_refine(pair, given, &self.starts(given)?)?;
        if !self.options.minimal {
            self.warn_of_cuts(&[pair.old, pair.new])?;
        }
        Ok(report)
    }

    pub(super) fn reuse_and_refine<'a>(
        &mut self,
        pair: Pair,
        given: Option<&'a TestCases<'a>>,
        starts: &[Vec<Value>],
    ) -> Result<(Vec<PairReuse>, RefineReport, WorkingSuite<'a>)> {
        let sides = (!self.options.minimal).then(|| self.sides(pair)).transpose()?;
        let mut intersections =
            sides.as_ref().map(|sides| self.intersections(sides, Depth::FULL)).transpose()?;
        let suite = self.extended(pair, intersections.as_ref(), given, starts)?;
        self.warn_of_new_faults(pair)?;
        let (impact, changed) = self.impact(pair, &suite);
        let updates = if self.options.accept { self.updates(pair, &suite)? } else { Vec::new() };
        let mut report = RefineReport {
            from: self.name(pair.old),
            impact,
            changed,
            domain: self.domain_change(pair, &suite, |row| Some(&suite.tests[row].id), starts)?,
            releases: self.releases()?,
            before: None,
            after: None,
            subdomains: None,
            suite: self.suite_report(
                (Some(pair.old), pair.new),
                sides.as_ref().map(|[_, new]| &**new),
                &suite,
                &updates,
            )?,
        };
        let mut pairs = Vec::new();
        if let Some((sides, intersections)) = sides.as_ref().zip(intersections.as_mut()) {
            let (reuse, before) = self.reuse_matrix(sides, intersections, Depth::FULL, None)?;
            let after = self.split_subdomains(
                intersections,
                &before,
                &runnable(self.spec, &suite.tests),
                starts,
            )?;
            report.before = Some(PartitionSummary {
                subdomains: sides[0].count(),
                min: reuse.min,
                interval: before.min().interval,
            });
            report.after = Some(PartitionSummary {
                subdomains: after.parts.len(),
                min: after.min.to_f64(),
                interval: after.min.interval,
            });
            // One test is the example of many subdomains, and its values are held once.
            let mut examples = FxHashMap::default();
            let subdomains = after.parts.iter().map(|part| RefinedSubdomain {
                id: part.id(),
                parent: subdomain_id(part.parent),
                lies_in: part.lies_in.map(|column| subdomain_id(Some(column))),
                example: examples
                    .entry(part.example.as_ptr())
                    .or_insert_with(|| Values::of_inputs(self.spec, part.example.iter()))
                    .clone(),
                meets: part.meets.iter().copied().map(subdomain_id).collect(),
            });
            report.subdomains = Some(subdomains.collect());
            pairs.push(reuse);
        }
        report.suite.complete &= self.prover.is_complete()
            && self.edits.get(&mut self.prover, pair, starts)?.is_decided();
        report.suite.undecided_because = self.doubts();
        Ok((pairs, report, suite))
    }

    /// The old suite, or else the old version's generated one, with what the new version needs.
    pub(super) fn extended<'a>(
        &mut self,
        pair: Pair,
        intersections: Option<&Intersections>,
        given: Option<&'a TestCases<'a>>,
        starts: &[Vec<Value>],
    ) -> Result<WorkingSuite<'a>> {
        let (metric, seed, edits) =
            (self.metric, self.options.seed, self.edits.get(&mut self.prover, pair, starts)?);
        let (mut tests, choices, novelties) =
            (WorkingSuite::of(given)?.tests, self.choices(pair.new)?, self.novelties(pair)?);
        if given.is_none() && pair.old != pair.new {
            let old: Option<AnyPartition> = self.subdomains_if_wanted(pair.old)?;
            let mut suite =
                SuiteBuilder::new(&mut self.prover, pair.old, metric, seed, tests, Vec::new())?;
            suite.choices = choices.clone();
            cover(&mut suite, old.as_ref(), &[])?;
            tests = suite.finish().into_iter().map(|test| Test { purpose: None, ..test }).collect();
        }
        let mut suite =
            SuiteBuilder::new(&mut self.prover, pair.new, metric, seed, tests, starts.to_vec())?;
        suite.choices = choices;
        let obligations = |suite: &mut SuiteBuilder, subdomains| -> Result<_> {
            let tests = suite.runnable();
            let mut all = edits.obligations(&mut suite.search, subdomains, &tests)?;
            all.extend(suite.obligations("tries", novelties));
            all.extend(boundaries_to_pack(suite, &self.options));
            Ok(all)
        };
        let subdomains = match intersections {
            Some(Intersections::Subdomains(incidence)) => Some(incidence.new),
            _ => None,
        };
        if self.options.mutants {
            // Each edit keeps a test that is named for it.
            let tests = suite.runnable();
            let of_edits = edits.obligations(&mut suite.search, subdomains, &tests)?;
            suite.oblige(&of_edits)?;
        }
        self.mutants.kill_and_then(&mut suite, given, |suite| {
            if let Some(Intersections::Paths(overlap)) = intersections {
                suite.fill_for(overlap.new)?;
                pair.reveal(suite, overlap)?;
                suite.reach_paths(overlap.new)?;
            }
            let obligations = obligations(suite, subdomains)?;
            match (intersections, subdomains) {
                (_, Some(subdomains)) => suite.reach(subdomains, &obligations),
                (Some(_), None) => suite.oblige(&obligations),
                (None, None) => suite.meet_goals(&obligations),
            }
        })?;
        Ok(WorkingSuite { given, tests: finish(suite, &self.options)?.0 })
    }

    /// Also gives the ids of the changed tests. A test that could not be completed is obsolete.
    pub(super) fn impact(&self, pair: Pair, suite: &WorkingSuite) -> (Impact, Vec<String>) {
        let (spec, tests, old) = (self.spec, &suite.tests, suite.existing().len());
        let sides = [pair.old, pair.new].map(|at| (at, self.partitions.known(at).map(|it| &**it)));
        // Whether the result changes, and whether the test is right for neither version.
        let judge = |row: usize| {
            let inputs = tests[row].clone().runnable(spec).ok()?;
            let [old, new] = sides.map(|(at, partition)| outcome(spec, at, partition, &inputs));
            let is_wrong = suite.mismatch(row, pair.new, &new).is_some()
                && (old.is_fault() || suite.mismatch(row, pair.old, &old).is_some());
            Some((pair.differ(spec, &old, &new), is_wrong))
        };
        let fates: Vec<Option<(bool, bool)>> =
            (0..old).into_par_iter().with_min_len(256).map(judge).collect();
        let count = |kind| fates.iter().filter(|&&fate| fate == kind).count();
        let changed = tests.iter().zip(&fates).filter(|(_, fate)| fate.is_some_and(|it| it.0));
        let impact = Impact {
            kept: count(Some((false, false))),
            changed: count(Some((true, false))),
            wrong: count(Some((false, true))) + count(Some((true, true))),
            obsolete: count(None),
            added: tests.len() - old,
        };
        (impact, changed.map(|(test, _)| test.id.clone()).collect())
    }

    fn warn_of_new_faults(&mut self, pair: Pair) -> Result<()> {
        let (old, new) = (self.prover.encoding(pair.old)?, self.prover.encoding(pair.new)?);
        let newly = if old.faults == new.faults {
            return Ok(());
        } else {
            let had = self.prover.terms().without(old.faults, old.outside);
            self.prover.terms().without(new.faults, had)
        };
        if let Ok(inputs) = self.prover.domain().find(&mut self.prover.solver, newly)
            && let End::Fault(fault, span) = self.spec.run(pair.new, &inputs, &mut ()).end
        {
            let warning = Diagnostic::warning(format!(
                "version {} has a fault that {} has not: {fault}",
                self.name(pair.new),
                self.name(pair.old)
            ));
            let warning = warning
                .at(&self.spec.sources, span)
                .note(format!("it happens for {}", self.spec.show_inputs(&inputs)));
            self.warnings.push(
                warning.help("`pdt check` lists every fault, and `--faults` adds a test for each"),
            );
        }
        Ok(())
    }
}
