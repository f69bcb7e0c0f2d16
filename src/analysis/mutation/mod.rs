//! Mutation analysis: which small faults a suite catches, and the tests that catch the rest.
//!
//! A mutant is an edit of a version. A test kills it if the two give different results there. It is
//! harmless if no input does so, among those on which the version itself has a result.

mod compaction;
mod trial;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use self::trial::with_longer_loop;
use crate::analysis::cells::Parts;
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::partition::{Inputs, random_inputs};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::symbolic::{Term, encode};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::check::{Exposure, Mutation, VersionSource};
use crate::language::model::{End, Fault, Spec, Value, Version};
use crate::progress;

pub use trial::Kill;
pub(crate) use trial::{Trial, run};

/// Random inputs that are tried before the solver is asked.
const SAMPLES: usize = 64;
/// Every mutant is a copy of the program, so they are made in batches of about this many nodes.
const BATCH_NODES: usize = 3_000_000;
/// The most nodes in a version. The work grows with its square.
const MAX_NODES: usize = 20_000;

/// What a test could do about a mutant.
#[derive(Clone)]
enum Effect {
    /// The inputs that meet `term` kill it. If the kill is a fault, none is known that kills otherwise.
    Killable {
        term: Term,
        witness: Inputs,
        kill: Kill,
    },
    Harmless,
    Undecided(&'static str),
}

/// What a suite does about a mutant.
pub(crate) enum Fate {
    /// By the test in this row.
    Killed(usize, Kill),
    /// This input would kill it.
    Survived(Trial),
    Harmless,
    Undecided(&'static str),
}

const GAVE_UP: &str = "the solver gave up";

pub(crate) struct Mutants<'s> {
    spec: &'s Spec,
    version: usize,
    source: VersionSource<'s>,
    mutations: Vec<Mutation>,
    /// For each mutation, once the solver has been asked.
    effects: Vec<Option<Effect>>,
    samples: Vec<Trial>,
}

impl<'s> Mutants<'s> {
    pub fn new(prover: &mut Prover<'s>, version: usize) -> Result<Self> {
        let (spec, own) = (prover.spec, &prover.spec.versions[version]);
        if own.program.exprs.len() > MAX_NODES {
            let error = Diagnostic::error(format!(
                "version {} is past the limit of 20,000 nodes for `--mutants`",
                own.name
            ));
            return Err(error
                .at(&spec.sources, own.span)
                .help("take its functions one at a time")
                .into());
        }
        progress::begin("listing mutants", None);
        let source = VersionSource::new(spec, version)?;
        let mutations = source.mutations();
        let code = prover.encoding(version)?.sites.iter().map(|site| site.outcome).collect();
        let parts = Parts::new(prover, None, code);
        let samples = random_inputs(prover, &parts, SAMPLES)
            .into_iter()
            .filter_map(|inputs| Trial::new(spec, version, inputs));
        Ok(Self {
            spec,
            version,
            source,
            effects: vec![None; mutations.len()],
            mutations,
            samples: samples.collect(),
        })
    }

    /// The positions of all the mutations.
    pub fn all(&self) -> Vec<usize> {
        (0..self.mutations.len()).collect()
    }

    /// Calls `work` on the mutants at these positions, a batch at a time. Those that the checker
    /// refuses are no mutants, and are left out.
    fn in_batches(
        &mut self,
        positions: &[usize],
        mut work: impl FnMut(&mut Self, Vec<(usize, Version)>) -> Result<()>,
    ) -> Result<()> {
        let size = self.spec.versions[self.version].program.exprs.len() + self.spec.inputs.len();
        for batch in positions.chunks((BATCH_NODES / size.max(1)).max(1)) {
            let mutants =
                self.source.mutants(&Vec::from_iter(batch.iter().map(|&at| &self.mutations[at])));
            work(
                self,
                batch.iter().zip(mutants).filter_map(|(&at, mutant)| Some((at, mutant?))).collect(),
            )?;
        }
        Ok(())
    }

    /// The first of `trials` that kills the mutant, and if possible not by a fault.
    fn killer<'t>(&self, trials: &'t [Trial], mutant: &Version) -> Option<(&'t Trial, Kill)> {
        let mut faulting = None;
        for trial in trials {
            match trial.kills(self.spec, self.version, mutant) {
                Some(Kill::Fault) => _ = faulting.get_or_insert((trial, Kill::Fault)),
                Some(kill) => return Some((trial, kill)),
                None => {}
            }
        }
        faulting
    }

    /// The first of these inputs that kills the mutant in any way.
    fn first_kill(
        &self,
        inputs: impl IntoIterator<Item = Vec<Value>>,
        mutant: &Version,
    ) -> Option<Trial> {
        let mut trials =
            inputs.into_iter().filter_map(|it| Trial::new(self.spec, self.version, it));
        trials.find(|trial| trial.kills(self.spec, self.version, mutant).is_some())
    }

    /// Calls `report` with the fate of each mutant, in source order.
    pub fn score(
        &mut self,
        search: &mut WitnessSearch,
        (trials, starts): (&[Trial], &[Vec<Value>]),
        mut report: impl FnMut(&Mutation, &Version, Fate),
    ) -> Result<()> {
        progress::begin("scoring mutants", Some(self.mutations.len()));
        self.in_batches(&self.all(), |this, batch| {
            let killers: Vec<_> =
                batch.par_iter().map(|(_, mutant)| this.killer(trials, mutant)).collect();
            for ((at, mutant), killer) in batch.iter().zip(killers) {
                progress::advance(1);
                let fate = match killer {
                    Some((trial, kill)) => {
                        search.prover.confirm(
                            &trial.inputs,
                            !matches!(this.effects[*at], Some(Effect::Harmless)),
                        )?;
                        Fate::Killed(trial.row, kill)
                    }
                    None => this.fate_of_survivor(search, *at, mutant, starts)?,
                };
                let mutation = &this.mutations[*at];
                match (&this.effects[*at], mutation.exposes) {
                    (Some(Effect::Harmless), Exposure::Imported) => {}
                    (Some(Effect::Harmless), Exposure::Output) => report(
                        mutation,
                        mutant,
                        Fate::Undecided("it depends on what an output held before the call"),
                    ),
                    _ => report(mutation, mutant, fate),
                }
            }
            Ok(())
        })
    }

    fn fate_of_survivor(
        &mut self,
        search: &mut WitnessSearch,
        at: usize,
        mutant: &Version,
        starts: &[Vec<Value>],
    ) -> Result<Fate> {
        Ok(match self.effect(search, at, mutant)? {
            Effect::Killable { term, witness, .. } => {
                let mut region = search.fault_free.clone().map_err(|_| search.prover.lost())?;
                region.move_to(&witness);
                let near = region.with(&mut search.prover.solver, term, |it, solver| {
                    it.example_near(solver, starts)
                });
                let killer = self.first_kill(near.into_iter().chain([witness.to_vec()]), mutant);
                Fate::Survived(killer.ok_or_else(|| search.prover.lost())?)
            }
            Effect::Harmless if search.prover.is_limited(self.version)? => {
                Fate::Undecided("no run within the spec's limits kills it")
            }
            Effect::Harmless => Fate::Harmless,
            Effect::Undecided(reason) => Fate::Undecided(reason),
        })
    }

    fn effect(
        &mut self,
        search: &mut WitnessSearch,
        at: usize,
        mutant: &Version,
    ) -> Result<Effect> {
        let effect = match self.effects[at].take() {
            Some(known) => known,
            None if search.prover.solver.is_out_of_time() => {
                Effect::Undecided("the time limit was reached")
            }
            None => self.find_effect(search, mutant, true)?,
        };
        Ok(self.effects[at].insert(effect).clone())
    }

    /// With `may_lengthen`, a loop of the mutant that passes its bound is given one more round.
    fn find_effect(
        &mut self,
        search: &mut WitnessSearch,
        mutant: &Version,
        may_lengthen: bool,
    ) -> Result<Effect> {
        let (spec, own) = (self.spec, search.encoding.clone());
        let Ok(changed) = encode(search.terms(), spec, mutant) else {
            return Ok(Effect::Undecided("a value in it can pass the limit of a million bits"));
        };
        let (terms, types) =
            (search.terms(), [mutant, &spec.versions[self.version]].map(|it| it.returns.as_ref()));
        let differs = changed.ending.differs(terms, &own.ending, types);
        let past_bound =
            if changed.past_bound == own.past_bound { Term::FALSE } else { changed.past_bound };
        let ways = [
            (terms.without(differs, changed.faults), Kill::Result),
            (past_bound, Kill::Timeout),
            (changed.faults_alone(terms, &own), Kill::Fault),
        ];
        let mut doubt = None;
        for (term, way) in ways.into_iter().filter(|(term, _)| *term != Term::FALSE) {
            let sample = self
                .samples
                .iter()
                .rev()
                .take(2 * SAMPLES)
                .find(|sample| search.terms().holds(term, &sample.inputs));
            let is_sample = sample.is_some();
            let inputs = match sample
                .map_or_else(|| search.witness(term), |sample| Ok(sample.inputs.clone()))
            {
                Ok(inputs) => inputs,
                Err(verdict) => {
                    doubt = doubt.or((verdict == Verdict::Unknown).then_some(GAVE_UP));
                    continue;
                }
            };
            let trial = Trial::new(spec, self.version, inputs.clone());
            let kill = trial.as_ref().and_then(|trial| trial.kills(spec, self.version, mutant));
            // An input that was hard to find often kills the mutants next to this one too.
            self.samples.extend(trial.filter(|_| !is_sample));
            search.prover.confirm(&inputs, way == Kill::Timeout || kill == Some(way))?;
            if let Some(kill) = kill {
                return Ok(Effect::Killable { term, witness: inputs.into(), kill });
            }
            if may_lengthen
                && let End::Fault(Fault::LoopBound, span) =
                    spec.run_version(mutant, &inputs, &mut ()).end
            {
                return self.find_effect(search, &with_longer_loop(mutant, span, 1), false);
            }
            doubt = Some("it goes past the spec's limits, and what follows is not known");
        }
        Ok(doubt.map_or(Effect::Harmless, Effect::Undecided))
    }
}
