//! Questions about two versions: `reuse`, `refine` and `analyze`.

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};
use rustc_hash::FxHashMap;

use super::cuts::cutting_conditions;
use super::differences::MAX_DIFFERENCES;
use super::reusing::{Depth, Meetings};
use super::suites::{cover, finish, outcome};
use super::{Job, Listed, TypedSuite};
use crate::cells::Categories;
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::model::{End, Value};
use crate::partition::subdomain_id;
use crate::progress;
use crate::report::{
    AnalysisReport, DiffVerdict, Impact, PairReuse, PartitionSummary, RefineReport,
    RefinedSubdomain, ReuseReport, Values,
};
use crate::reuse::Pair;
use crate::solver::{Study, Verdict};
use crate::suite::{Extension, Test, Tests, runnable};

impl Job<'_> {
    /// `given` is judged against the first pair.
    pub fn reuse(
        &mut self,
        pairs: &[Pair],
        simulations: Option<usize>,
        given: Option<&Cases>,
    ) -> Result<ReuseReport> {
        let (mut reports, mut impact) = (Vec::new(), None);
        for &pair in pairs {
            let sides = self.sides(pair)?;
            let meetings = self.meetings(&sides, Depth::FULL)?;
            reports.push(self.weigh(&sides, &meetings, Depth::FULL, simulations)?.0);
            if given.is_some() && impact.is_none() {
                let suite = self.extended(pair, Some(&meetings), given, &self.starts(given)?)?;
                impact = Some(self.impact(pair, &suite).0);
            }
        }
        self.warn_of_cuts(&pairs.iter().flat_map(|pair| [pair.old, pair.new]).collect::<Vec<_>>())?;
        Ok(ReuseReport {
            standard: self.criterion(),
            pairs: reports,
            impact,
            undecided_because: self.doubts(),
            complete: self.study.is_complete(),
        })
    }

    pub fn refine(&mut self, pair: Pair, given: Option<&Cases>) -> Result<RefineReport> {
        let (_, report, _) = self.reuse_and_refine(pair, given, &self.starts(given)?)?;
        if !self.options.minimal {
            self.warn_of_cuts(&[pair.old, pair.new])?;
        }
        Ok(report)
    }

    /// Without its plan, which needs more than a spec. Also gives the refined suite.
    pub fn analyze<'a>(
        &mut self,
        pair: Pair,
        given: Option<&'a Cases<'a>>,
    ) -> Result<(AnalysisReport, TypedSuite<'a>)> {
        let (spec, timeout, starts) = (self.spec, self.options.timeout, self.starts(given)?);
        let (mut uncounted, deadline) = (Vec::new(), self.options.deadline);
        if !self.options.minimal {
            self.categories()?;
            uncounted = self.not_counted_for_cuts(&[pair.old, pair.new]);
        }
        // The examples and the count of cuts are plain data, so another solver can find them.
        let examples_and_cuts = || -> Result<_> {
            let mut study = Study::new(spec, timeout)?;
            study.solver.deadline = deadline;
            let differences = pair.differences(&mut study, MAX_DIFFERENCES, &starts)?;
            study.check_memory()?;
            let doubts =
                if differences.1 == Verdict::Unknown { study.doubts() } else { Vec::new() };
            if uncounted.is_empty() {
                return Ok((differences, doubts, 0));
            }
            let categories = Categories::new(&mut study, &mut Vec::new())?;
            Ok((differences, doubts, cutting_conditions(&mut study, &categories, &uncounted)?))
        };
        let (refined, beside) =
            side_by_side(|| self.reuse_and_refine(pair, given, &starts), examples_and_cuts);
        let (pairs, refine, suite) = refined?;
        let (differences, doubts, cuts) = beside.ok_or_else(|| self.study.lost())??;
        self.warn_of_so_many_cuts(cuts);
        let existing = suite.existing().len();
        let id = |row: usize| Some(suite.tests[row].id.as_str()).filter(|_| row < existing);
        let mut diff = self.diff_report(pair, differences, &suite, id, &starts)?;
        if diff.verdict == DiffVerdict::Undecided && diff.undecided_because.is_empty() {
            diff.undecided_because = doubts;
        }
        let reuse = ReuseReport {
            standard: self.criterion(),
            pairs,
            impact: Some(refine.impact.clone()),
            undecided_because: refine.suite.undecided_because.clone(),
            complete: refine.suite.complete,
        };
        Ok((AnalysisReport { spec: self.title(), diff, reuse, refine, plan: None }, suite))
    }

    fn reuse_and_refine<'a>(
        &mut self,
        pair: Pair,
        given: Option<&'a Cases<'a>>,
        starts: &[Vec<Value>],
    ) -> Result<(Vec<PairReuse>, RefineReport, TypedSuite<'a>)> {
        let sides = (!self.options.minimal).then(|| self.sides(pair)).transpose()?;
        let mut meetings =
            sides.as_ref().map(|sides| self.meetings(sides, Depth::FULL)).transpose()?;
        let suite = self.extended(pair, meetings.as_ref(), given, starts)?;
        self.warn_of_new_faults(pair)?;
        let (impact, changed) = self.impact(pair, &suite);
        let updates = if self.options.accept { self.updates(pair, &suite)? } else { Vec::new() };
        let mut report = RefineReport {
            from: self.name(pair.old),
            impact,
            changed,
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
        if let Some((sides, meetings)) = sides.as_ref().zip(meetings.as_mut()) {
            let (reuse, before) = self.weigh(sides, meetings, Depth::FULL, None)?;
            let after =
                self.carve(meetings, &before, &runnable(self.spec, &suite.tests), starts)?;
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
        report.suite.complete &= self.study.is_complete() && self.edits(pair, starts)?.is_decided();
        report.suite.undecided_because = self.doubts();
        Ok((pairs, report, suite))
    }

    /// The old suite, or else the old version's generated one, with what the new version needs.
    fn extended<'a>(
        &mut self,
        pair: Pair,
        meetings: Option<&Meetings>,
        given: Option<&'a Cases<'a>>,
        starts: &[Vec<Value>],
    ) -> Result<TypedSuite<'a>> {
        let (standard, seed, edits) = (self.standard, self.options.seed, self.edits(pair, starts)?);
        let mut tests = TypedSuite::of(given)?.tests;
        if given.is_none() && pair.old != pair.new {
            let old: Option<Listed> = self.subdomains_if_wanted(pair.old)?;
            let mut suite =
                Extension::new(&mut self.study, pair.old, standard, seed, tests, Vec::new())?;
            cover(&mut suite, old.as_ref())?;
            tests = suite.finish().into_iter().map(|test| Test { purpose: None, ..test }).collect();
        }
        let mut suite =
            Extension::new(&mut self.study, pair.new, standard, seed, tests, starts.to_vec())?;
        let obligations = |suite: &mut Extension, subdomains| {
            let tests = suite.runnable();
            edits.obligations(&mut suite.hunt, subdomains, &tests)
        };
        match meetings {
            Some(Meetings::Subdomains(incidence)) => {
                let obligations = obligations(&mut suite, Some(incidence.new))?;
                suite.reach(incidence.new, &obligations)?;
            }
            Some(Meetings::Paths(overlap)) => {
                suite.fill_for(overlap.new)?;
                pair.reveal(&mut suite, overlap)?;
                suite.reach_paths(overlap.new)?;
                let obligations = obligations(&mut suite, None)?;
                suite.oblige(&obligations)?;
            }
            None => {
                let obligations = obligations(&mut suite, None)?;
                suite.meet_goals(&obligations)?;
            }
        }
        Ok(TypedSuite { given, tests: finish(suite, &self.options)?.0 })
    }

    /// Also gives the ids of the changed tests. A test that could not be completed is obsolete.
    fn impact(&self, pair: Pair, suite: &TypedSuite) -> (Impact, Vec<String>) {
        let (spec, tests, old) = (self.spec, &suite.tests, suite.existing().len());
        let sides = [pair.old, pair.new].map(|at| (at, self.partitions.get(&at).map(|it| &**it)));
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
        let (old, new) = (self.study.encoding(pair.old)?, self.study.encoding(pair.new)?);
        let newly = if old.faults == new.faults {
            return Ok(());
        } else {
            self.study.terms().without(new.faults, old.faults)
        };
        if let Ok(inputs) = self.study.domain().find(&mut self.study.solver, newly)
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

/// Runs `main` on this thread, which has the solver, and `beside` on another.
fn side_by_side<A, B: Send>(
    main: impl FnOnce() -> A,
    beside: impl FnOnce() -> B + Send,
) -> (A, Option<B>) {
    // Z3 recurses, and a worker's own stack is small.
    const STACK: usize = 16 << 20;
    let mut result = None;
    let own = rayon::in_place_scope(|scope| {
        scope.spawn(|_| result = Some(progress::unseen(|| stacker::grow(STACK, beside))));
        main()
    });
    (own, result)
}
