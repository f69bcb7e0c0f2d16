//! Adds few tests that kill every mutant, by the methods of test pattern generation for circuits.
//!
//! The mutant that is hardest to kill starts a test, which is then narrowed to kill as many others
//! as fit (dynamic compaction). Every mutant that the finished test kills is dropped. At the end, so
//! is each test whose mutants are all killed by others (static compaction).

use rayon::iter::{IntoParallelIterator, IntoParallelRefIterator, ParallelIterator};
use rustc_hash::FxHashSet;

use super::{Effect, GAVE_UP, Kill, Mutants, SAMPLES, Trial};
use crate::analysis::solver::{Region, Verdict};
use crate::analysis::suite::SuiteBuilder;
use crate::diagnostic::{Result, counted};
use crate::language::model::Version;
use crate::progress;

/// A test is finished once Z3 has been asked in vain this often about adding a mutant to it.
const MAX_MISFITS: usize = 40;
/// What a question about floats counts as, since it is much slower.
const FLOAT_MISFIT: usize = 10;
/// The operations in the large best-effort questions about one test: for Z3, and for repair.
const BUDGETS: [usize; 2] = [100_000, 400_000];
/// Mutants that this many samples kill are equally easy.
const EASY: usize = 4;

/// A mutant that needs a test.
struct Target {
    at: usize,
    mutant: Version,
    /// Whether a test makes it fault, so that it lacks only a better kill.
    is_faulting: bool,
}

impl Mutants<'_> {
    /// Adds tests for the `open` mutants that `trials`, those of the suite so far, do not kill. Until
    /// `is_final`, the solver gets brief effort. Returns the mutants that this leaves unsettled.
    pub fn add_tests(
        &mut self,
        suite: &mut SuiteBuilder,
        open: &[usize],
        mut trials: Vec<Trial>,
        is_final: bool,
    ) -> Result<Vec<usize>> {
        let (budgets, mut left_open) =
            (suite.search.prover.solver.swap_budgets(BUDGETS), Vec::new());
        self.in_batches(open, |this, batch| {
            let targets = this.targets(batch, &trials);
            for (trial, count) in this.compact(suite, targets, is_final, &mut left_open)? {
                suite.add(trial.inputs.clone(), format!("kills {}", counted(count, "mutant")));
                trials.push(trial);
            }
            Ok(())
        })?;
        suite.search.prover.solver.swap_budgets(budgets);
        Ok(left_open)
    }

    /// The mutants that need a test, hardest first.
    fn targets(&self, batch: Vec<(usize, Version)>, trials: &[Trial]) -> Vec<Target> {
        progress::begin("running mutants", None);
        let target = |(at, mutant): (usize, Version)| {
            let kill = self.killer(trials, &mutant).map(|(_, kill)| kill);
            kill.is_none_or(|kill| kill == Kill::Fault).then_some(())?;
            let kills = self
                .samples
                .iter()
                .take(SAMPLES)
                .filter_map(|it| it.kills(self.spec, self.version, &mutant));
            let ease = kills.filter(|&kill| kill != Kill::Fault).take(EASY).count();
            Some((ease, Target { at, mutant, is_faulting: kill.is_some() }))
        };
        let mut targets: Vec<_> = batch.into_par_iter().filter_map(target).collect();
        // A test that reaches later code passes earlier code on its way.
        targets.sort_by_key(|(ease, target)| (*ease, std::cmp::Reverse(target.at)));
        targets.into_iter().map(|(_, target)| target).collect()
    }

    /// The new tests, each with the number of mutants that it is the first to kill.
    fn compact(
        &mut self,
        suite: &mut SuiteBuilder,
        mut targets: Vec<Target>,
        is_final: bool,
        left_open: &mut Vec<usize>,
    ) -> Result<Vec<(Trial, usize)>> {
        progress::begin("killing mutants", Some(targets.len()));
        let (spec, version, mut tests) =
            (self.spec, self.version, Vec::<(Trial, Vec<Target>)>::new());
        while !targets.is_empty() {
            let first = targets.remove(0);
            progress::advance(1);
            suite.search.prover.solver.swap_budgets(BUDGETS);
            let effect = match is_final && !first.is_faulting {
                true => self.effect(&mut suite.search, first.at, &first.mutant)?,
                false => self.effect_if_quick(suite, &first)?,
            };
            let (term, witness) = match effect {
                Effect::Killable { kill: Kill::Fault, .. } if first.is_faulting => continue,
                Effect::Killable { term, witness, .. } => (term, witness),
                _ => {
                    left_open.extend(self.effects[first.at].is_none().then_some(first.at));
                    continue;
                }
            };
            let mut region = suite
                .region_for(term, witness.clone())
                .ok_or_else(|| suite.search.prover.lost())?;
            self.narrow(suite, &mut region, &targets)?;
            // Past a loop's bound, only the witness is known to kill.
            let candidates = [suite.example(&region)?, witness.to_vec()];
            let trial = self.first_kill(candidates, &first.mutant);
            let trial = trial.ok_or_else(|| suite.search.prover.lost())?;
            let kills: Vec<_> =
                targets.par_iter().map(|it| trial.kills(spec, version, &it.mutant)).collect();
            let mut killed = vec![first];
            for (target, kill) in std::mem::take(&mut targets).into_iter().zip(kills) {
                match kill {
                    Some(Kill::Fault) if target.is_faulting || !self.can_only_fault(&target) => {
                        targets.push(target)
                    }
                    Some(_) => killed.push(target),
                    None => targets.push(target),
                }
            }
            progress::advance(killed.len() - 1);
            tests.push((trial, killed));
        }
        self.drop_spare(&mut tests);
        Ok(tests.into_iter().map(|(trial, killed)| (trial, killed.len())).collect())
    }

    fn can_only_fault(&self, target: &Target) -> bool {
        matches!(self.effects[target.at], Some(Effect::Killable { kill: Kill::Fault, .. }))
    }

    /// The effect as far as brief effort finds it. A question that fails is not remembered.
    fn effect_if_quick(&mut self, suite: &mut SuiteBuilder, target: &Target) -> Result<Effect> {
        let effect =
            suite.search.best_effort(|search| self.effect(search, target.at, &target.mutant))?;
        self.effects[target.at].take_if(|effect| matches!(effect, Effect::Undecided(GAVE_UP)));
        Ok(effect)
    }

    /// Narrows a test's region so that it kills other targets too.
    fn narrow(
        &mut self,
        suite: &mut SuiteBuilder,
        region: &mut Region,
        targets: &[Target],
    ) -> Result<()> {
        let (mut misfits, mut tried) = (0, FxHashSet::default());
        for target in targets {
            if misfits >= MAX_MISFITS {
                break;
            }
            match self.effect_if_quick(suite, target)? {
                Effect::Killable { kill: Kill::Fault, .. } if target.is_faulting => {}
                Effect::Killable { term, .. } if tried.insert(term) => {
                    let solver = &mut suite.search.prover.solver;
                    let (asked, verdict) =
                        (solver.asked, solver.best_effort(|solver| region.add(solver, term)));
                    let cost =
                        if solver.terms.facts(term).features.floats { FLOAT_MISFIT } else { 1 };
                    misfits +=
                        if verdict != Verdict::Yes && solver.asked > asked { cost } else { 0 };
                    region.forget_marks();
                }
                Effect::Undecided(GAVE_UP) => misfits += 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// Drops each test whose mutants are killed as well by the others, which then answer for them.
    fn drop_spare(&self, tests: &mut Vec<(Trial, Vec<Target>)>) {
        for at in (0..tests.len()).rev() {
            let heir = |target: &Target| {
                let is_enough = |kill| kill != Kill::Fault || self.can_only_fault(target);
                (0..tests.len()).find(|&other| {
                    other != at
                        && tests[other]
                            .0
                            .kills(self.spec, self.version, &target.mutant)
                            .is_some_and(is_enough)
                })
            };
            if let Some(heirs) = tests[at].1.iter().map(heir).collect::<Option<Vec<usize>>>() {
                for (target, heir) in std::mem::take(&mut tests[at].1).into_iter().zip(heirs) {
                    tests[heir].1.push(target);
                }
                tests.remove(at);
            }
        }
    }
}
