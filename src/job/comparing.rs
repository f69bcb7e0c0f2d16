//! Questions about two versions: `reuse`, `refine` and `analyze`.

use std::rc::Rc;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::Job;
use super::suites::{finish, outcome};
use crate::diagnostic::{Diagnostic, Result};
use crate::formats::cases::Cases;
use crate::model::End;
use crate::partition::{Partition, subdomain_id};
use crate::report::{
    AnalysisReport, DiffReport, DiffVerdict, Impact, MatrixEntry, PairReuse, PartitionSummary,
    RefineReport, RefinedSubdomain, ReuseReport, ReuseTarget, Values,
};
use crate::reuse::{self, Chance, Matrix, Overlap, Pair, simulate};
use crate::solver::Verdict;
use crate::suite::{Extension, Test};

/// Two partitions may meet in this many times as many places as one may have subdomains.
const MEETINGS_PER_SUBDOMAIN: usize = 10;

impl<'s> Job<'s> {
    /// `given` is judged against the first pair.
    pub fn reuse(
        &mut self,
        pairs: &[Pair],
        simulations: Option<usize>,
        given: Option<&Cases<'s>>,
    ) -> Result<ReuseReport> {
        let (mut reports, mut impact) = (Vec::new(), None);
        for &pair in pairs {
            let partitions = [self.subdomains(pair.old)?, self.subdomains(pair.new)?];
            let overlap = self.overlap(&partitions[0], &partitions[1])?;
            let (seed, (study, cells)) = (self.options.seed, self.with_cells()?);
            let simulated = simulations
                .map(|suites| simulate(study, cells, &overlap, suites, seed))
                .transpose()?;
            reports.push(self.pair_reuse(&overlap, &overlap.matrix(), simulated));
            if given.is_some() && impact.is_none() {
                let tests = self.extended(pair, Some(&overlap), given)?;
                impact = Some(self.impact(pair, &tests).0);
            }
        }
        Ok(ReuseReport {
            standard: self.criterion(),
            pairs: reports,
            impact,
            complete: self.study.is_complete(),
        })
    }

    pub fn refine(&mut self, pair: Pair, given: Option<&Cases<'s>>) -> Result<RefineReport> {
        Ok(self.reuse_and_refine(pair, given)?.1)
    }

    /// Without its plan, which needs more than a spec.
    pub fn analyze(&mut self, pair: Pair, given: Option<&Cases<'s>>) -> Result<AnalysisReport> {
        let (pairs, refine) = self.reuse_and_refine(pair, given)?;
        let mut diff = self.diff(pair, None)?;
        if diff.verdict == DiffVerdict::Undecided {
            // A test may show what the solver could not.
            let refined = Cases::of_table(self.spec, refine.suite.file.clone())?;
            diff =
                DiffReport { tests: None, notices: Vec::new(), ..self.diff(pair, Some(&refined))? };
        }
        let reuse = ReuseReport {
            standard: self.criterion(),
            pairs,
            impact: Some(refine.impact.clone()),
            complete: refine.suite.complete,
        };
        Ok(AnalysisReport { spec: self.title(), diff, reuse, refine, plan: None })
    }

    fn overlap<'p>(&mut self, old: &'p Partition, new: &'p Partition) -> Result<Overlap<'p>> {
        self.warn_of_cuts(old.version)?;
        self.warn_of_cuts(new.version)?;
        let (limit, (study, cells)) =
            (self.max_subdomains().saturating_mul(MEETINGS_PER_SUBDOMAIN), self.with_cells()?);
        Overlap::new(study, cells, old, new, limit)
    }

    fn pair_reuse(
        &self,
        overlap: &Overlap,
        matrix: &Matrix,
        simulated: Option<Vec<Chance>>,
    ) -> PairReuse {
        let mut entries: Vec<_> = matrix
            .columns
            .iter()
            .enumerate()
            .flat_map(|(new, column)| column.iter().map(move |(old, chance)| (*old, new, chance)))
            .collect();
        entries.sort_by_key(|&(old, new, _)| (old, new));
        let id = |subdomain| subdomain_id(Some(subdomain));
        let target = |(new, chance): (usize, &Chance)| ReuseTarget {
            id: id(new),
            probability: chance.to_f64(),
            simulated: simulated.as_ref().map(|shares| shares[new].to_f64()),
        };
        PairReuse {
            from: self.name(overlap.old.version),
            to: self.name(overlap.new.version),
            min: matrix.min().to_f64(),
            max: matrix.max().to_f64(),
            expected_new_tests: matrix.expected_new_tests(),
            assumes_equal_pieces: overlap.is_cut,
            matrix: entries
                .into_iter()
                .map(|(old, new, chance)| MatrixEntry {
                    from: id(old),
                    to: id(new),
                    probability: chance.to_f64(),
                })
                .collect(),
            targets: matrix.reusability.iter().enumerate().map(target).collect(),
        }
    }

    fn reuse_and_refine(
        &mut self,
        pair: Pair,
        given: Option<&Cases<'s>>,
    ) -> Result<(Vec<PairReuse>, RefineReport)> {
        let partitions = match self.options.minimal {
            true => None,
            false => Some([self.subdomains(pair.old)?, self.subdomains(pair.new)?]),
        };
        let overlap = partitions.as_ref().map(|[old, new]| self.overlap(old, new)).transpose()?;
        let tests = self.extended(pair, overlap.as_ref(), given)?;
        self.warn_of_new_faults(pair)?;
        let (impact, changed) = self.impact(pair, &tests);
        let suite = self.suite_report(
            pair.new,
            overlap.as_ref().map(|overlap| overlap.new),
            given,
            &tests,
        )?;
        let mut report = RefineReport {
            from: self.name(pair.old),
            impact,
            changed,
            before: None,
            after: None,
            subdomains: None,
            suite,
        };
        let mut pairs = Vec::new();
        if let Some(overlap) = &overlap {
            let before = overlap.matrix();
            let (parts, after) = reuse::refine(overlap, &before);
            let examples = overlap.examples(
                &mut self.study,
                &parts.iter().map(|part| part.meetings[0]).collect::<Vec<_>>(),
            )?;
            report.before = Some(PartitionSummary {
                subdomains: overlap.old.subdomains.len(),
                min: before.min().to_f64(),
            });
            report.after =
                Some(PartitionSummary { subdomains: parts.len(), min: after.min().to_f64() });
            let subdomains =
                parts.into_iter().zip(examples).map(|(part, example)| RefinedSubdomain {
                    id: part.id,
                    parent: subdomain_id(part.parent),
                    example: Values::of_inputs(self.spec, &example),
                    meets: part.meetings.iter().map(|meeting| subdomain_id(meeting.new)).collect(),
                });
            report.subdomains = Some(subdomains.collect());
            pairs.push(self.pair_reuse(overlap, &before, None));
        }
        report.suite.complete &= self.study.is_complete();
        Ok((pairs, report))
    }

    /// The old suite, or else the old version's generated one, with what the new version needs.
    fn extended(
        &mut self,
        pair: Pair,
        overlap: Option<&Overlap>,
        given: Option<&Cases>,
    ) -> Result<Vec<Test>> {
        let (standard, seed) = (self.standard, self.options.seed);
        let tests = match given {
            Some(given) => given.all()?,
            None => {
                let mut suite =
                    Extension::new(&mut self.study, pair.old, standard, seed, Vec::new())?;
                match overlap {
                    Some(overlap) => suite.reach(overlap.old)?,
                    None => suite.meet_goals(None)?,
                }
                suite.finish().into_iter().map(|test| Test { purpose: None, ..test }).collect()
            }
        };
        let mut suite = Extension::new(&mut self.study, pair.new, standard, seed, tests)?;
        if let Some(overlap) = overlap {
            suite.fill_for(overlap.new)?;
            pair.reveal(&mut suite, overlap)?;
            suite.reach(overlap.new)?;
        } else {
            let revealing = pair.revealing(suite.hunt.study)?;
            let is_possible = suite.hunt.allows(revealing) == Verdict::Yes;
            suite.meet_goals(is_possible.then_some((revealing, "shows the change")))?;
        }
        Ok(finish(suite, &self.options)?.0)
    }

    /// Also gives the ids of the changed tests. A test that could not be completed is obsolete.
    fn impact(&self, pair: Pair, tests: &[Test]) -> (Impact, Vec<String>) {
        let (old, spec) =
            (tests.iter().take_while(|test| test.purpose.is_none()).count(), self.spec);
        let sides = [pair.old, pair.new].map(|at| (at, self.partitions.get(&at).map(Rc::as_ref)));
        let changes = |row: usize| {
            let inputs = tests[row].clone().runnable(spec).ok()?;
            let [old, new] = sides.map(|(at, partition)| outcome(spec, at, partition, &inputs));
            Some(pair.differ(spec, &old, &new))
        };
        let changes: Vec<Option<bool>> =
            (0..old).into_par_iter().with_min_len(256).map(changes).collect();
        let count = |kind| changes.iter().filter(|&&change| change == kind).count();
        let changed = tests
            .iter()
            .zip(&changes)
            .filter(|(_, change)| **change == Some(true))
            .map(|(test, _)| test.id.clone());
        (
            Impact {
                kept: count(Some(false)),
                changed: count(Some(true)),
                obsolete: count(None),
                added: tests.len() - old,
            },
            changed.collect(),
        )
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
