//! What each edit does: an input that shows it, or a proof that none can.
//!
//! An input shows an edit if the new version's result differs from that of the new version with
//! this edit alone undone.

use indexmap::IndexSet;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::differences::results_differ;
use super::{Difference, Pair};
use crate::analysis::cells::Parts;
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::partition::{Inputs, random_inputs};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::suite::Tests;
use crate::analysis::symbolic::{Encoding, Term, encode};
use crate::diagnostic::Result;
use crate::language::check::{align, whole_version};
use crate::language::model::{Edit, Op, Outcome, Spec, Value, Version};
use crate::progress;

/// Random inputs that are tried before the solver is asked.
const SAMPLES: usize = 64;

pub(crate) enum Effect {
    Shown(EditWitness),
    /// It is proved that no input shows the edit.
    None,
    Undecided,
}

pub(crate) struct EditWitness {
    /// The condition for showing the edit; where possible, also for differing from the old version.
    pub term: Term,
    pub witness: Inputs,
    /// Whether the new version faults on every input that shows it.
    pub faults: bool,
}

/// One edit, or several that have an effect only together, with the version that undoes them.
pub(crate) struct EditGroup {
    /// Positions in [`Edits::list`].
    pub edits: Vec<usize>,
    pub undone: Version,
    pub effect: Effect,
}

pub(crate) struct Edits {
    pub pair: Pair,
    pub list: Vec<Edit>,
    /// One for each edit, and possibly a joint one for the edits that have no effect alone.
    pub groups: Vec<EditGroup>,
    /// Whether the versions are proved to give the same results.
    pub are_same: bool,
    /// Inputs of the domain, with the old version's result and the new one's.
    pub(super) samples: Vec<(Inputs, [Outcome; 2])>,
}

pub(crate) fn edit_id(edit: usize) -> String {
    format!("E{}", edit + 1)
}

impl EditWitness {
    pub fn example_near(
        &self,
        prover: &mut Prover,
        pair: Pair,
        starts: &[Vec<Value>],
    ) -> Result<Vec<Value>> {
        let (faults, mut domain) = (prover.encoding(pair.new)?.faults, prover.domain());
        let term = if self.faults { self.term } else { prover.terms().without(self.term, faults) };
        domain.move_to(&self.witness);
        let near =
            domain.with(&mut prover.solver, term, |it, solver| it.example_near(solver, starts));
        near.map_err(|_| prover.lost())
    }
}

impl EditGroup {
    /// Such as `E2`, or `E1 and E3 together`.
    pub fn id(&self) -> String {
        let ids: Vec<String> = self.edits.iter().copied().map(edit_id).collect();
        ids.join(" and ") + if ids.len() > 1 { " together" } else { "" }
    }

    /// `new` is the result of the pair's new version on the inputs.
    pub fn is_shown_by(&self, spec: &Spec, pair: Pair, inputs: &[Value], new: &Outcome) -> bool {
        let types = [&self.undone, &spec.versions[pair.new]].map(|it| it.returns.as_ref());
        results_differ(&spec.run_version(&self.undone, inputs, &mut ()), new, types)
    }
}

impl Edits {
    /// `verdict` says whether the versions differ at all, and `known` are inputs worth trying.
    pub fn new(
        prover: &mut Prover,
        pair: Pair,
        verdict: Verdict,
        known: &[Vec<Value>],
    ) -> Result<Self> {
        progress::begin("aligning the versions", None);
        // Where the domain has grown, an edit can matter although no old result changes.
        let (spec, entered) = (prover.spec, prover.encoding(pair.old)?.outside);
        let are_same = verdict == Verdict::No
            && prover.domain().allows(&mut prover.solver, entered) == Verdict::No;
        let aligned = align(spec, pair.old, pair.new, &[])?.edits;
        let mut edits =
            Self { pair, list: Vec::new(), groups: Vec::new(), are_same, samples: Vec::new() };
        if aligned.is_empty() && verdict != Verdict::Yes {
            return Ok(edits);
        }
        edits.draw_samples(prover, known)?;
        progress::begin("judging edits", Some(aligned.len()));
        let is_alone = aligned.len() == 1;
        let steps: Vec<Edit> = aligned.iter().map(|(edit, _)| edit.clone()).collect();
        for (edit, undone) in aligned {
            progress::advance(1);
            let effect = match are_same {
                true if is_alone => Effect::None,
                true => prover.best_effort(|prover| edits.effect(prover, &undone))?,
                false => edits.effect(prover, &undone)?,
            };
            // Edits that cancel each other out are steps of one rewrite.
            if are_same && !matches!(effect, Effect::None) {
                edits.list.clear();
                break;
            }
            edits.groups.push(EditGroup { edits: vec![edits.list.len()], undone, effect });
            edits.list.push(edit);
        }
        if edits.list.is_empty() {
            edits.take_as_one(prover, &steps)?;
        }
        edits.add_joint_group(prover)?;
        // A difference that no edit accounts for must still get its test.
        if verdict == Verdict::Yes
            && edits.groups.iter().all(|it| matches!(it.effect, Effect::None))
        {
            edits.take_as_one(prover, &steps)?;
        }
        Ok(edits)
    }

    /// No edits, but the samples, among which a difference may be.
    pub fn unaligned(prover: &mut Prover, pair: Pair) -> Result<Self> {
        let mut edits = Self {
            pair,
            list: Vec::new(),
            groups: Vec::new(),
            are_same: false,
            samples: Vec::new(),
        };
        edits.draw_samples(prover, &[])?;
        Ok(edits)
    }

    /// Replaces all edits by one rewrite of the whole version, whose text is joined from `steps`.
    fn take_as_one(&mut self, prover: &mut Prover, steps: &[Edit]) -> Result<()> {
        let (mut edit, undone) = whole_version(prover.spec, self.pair.old, self.pair.new);
        if let Some(first) = steps.first() {
            (edit.span, edit.texts) = (first.span, Edit::joined(steps.iter().map(|it| &it.texts)));
        }
        let effect = if self.are_same { Effect::None } else { self.effect(prover, &undone)? };
        (self.list, self.groups) = (vec![edit], vec![EditGroup { edits: vec![0], undone, effect }]);
        Ok(())
    }

    /// For each edit group, the rows of the tests that show it.
    pub fn shown_by(&self, spec: &Spec, tests: &dyn Tests) -> Result<Vec<Vec<usize>>> {
        let count = if self.groups.is_empty() { 0 } else { tests.count() };
        progress::begin("running tests", Some(count));
        let shown = |row| {
            progress::advance(1);
            let Ok(inputs) = tests.test(row)?.runnable(spec) else { return Ok(Vec::new()) };
            let new = spec.run(self.pair.new, &inputs, &mut ());
            let is_shown =
                |&at: &usize| self.groups[at].is_shown_by(spec, self.pair, &inputs, &new);
            Ok((0..self.groups.len()).filter(is_shown).collect())
        };
        let shown: Vec<Result<Vec<usize>>> =
            (0..count).into_par_iter().with_min_len(16).map(shown).collect();
        let mut rows = vec![Vec::new(); self.groups.len()];
        for (row, groups) in shown.into_iter().enumerate() {
            groups?.into_iter().for_each(|group| rows[group].push(row));
        }
        Ok(rows)
    }

    /// A difference between the versions that turned up while the edits were judged.
    pub fn known_difference(&self, spec: &Spec) -> Option<Difference> {
        let witnesses = self.groups.iter().filter_map(|group| match &group.effect {
            Effect::Shown(witness) => Some(&witness.witness),
            _ => None,
        });
        let mut known = self.samples.iter().map(|(inputs, _)| inputs).chain(witnesses);
        known.find_map(|inputs| self.pair.run(spec, inputs.to_vec()))
    }

    pub fn is_decided(&self) -> bool {
        !self.groups.iter().any(|group| matches!(group.effect, Effect::Undecided))
    }

    /// Undoes all edits without effect together, since they can mask each other, as two guards
    /// against the same case do.
    fn add_joint_group(&mut self, prover: &mut Prover) -> Result<()> {
        let idle = self.groups.iter().filter(|group| matches!(group.effect, Effect::None));
        let idle: Vec<usize> = idle.map(|group| group.edits[0]).collect();
        if idle.len() > 1
            && !self.are_same
            && let Some(undone) = align(prover.spec, self.pair.old, self.pair.new, &idle)?.together
            && let effect @ (Effect::Shown(_) | Effect::Undecided) = self.effect(prover, &undone)?
        {
            self.groups.push(EditGroup { edits: idle, undone, effect });
        }
        Ok(())
    }

    fn draw_samples(&mut self, prover: &mut Prover, known: &[Vec<Value>]) -> Result<()> {
        let (spec, mut code) = (prover.spec, Vec::new());
        for version in [self.pair.old, self.pair.new] {
            code.extend(prover.encoding(version)?.sites.iter().map(|site| site.outcome));
        }
        let parts = Parts::new(prover, None, code);
        let random = random_inputs(prover, &parts, SAMPLES);
        for inputs in known.iter().chain(&random).filter(|it| spec.violation(it).is_none()) {
            let results = [self.pair.old, self.pair.new].map(|it| spec.run(it, inputs, &mut ()));
            self.samples.push((inputs[..].into(), results));
        }
        Ok(())
    }

    /// Random inputs on both sides of the decisions that only one encoding has. An input between an
    /// old threshold and a new one often shows the edit, which saves a query about the whole
    /// program.
    fn samples_between(
        &self,
        prover: &mut Prover,
        both: [&Encoding; 2],
    ) -> Vec<(Inputs, [Outcome; 2])> {
        let [these, those] =
            both.map(|it| it.sites.iter().map(|site| site.outcome).collect::<IndexSet<_>>());
        let parts = Parts::new(prover, None, these.symmetric_difference(&those).copied().collect());
        let (spec, drawn) = (prover.spec, random_inputs(prover, &parts, SAMPLES / 2));
        let run = |inputs: Vec<Value>| {
            let results = [self.pair.old, self.pair.new].map(|it| spec.run(it, &inputs, &mut ()));
            (inputs.into(), results)
        };
        drawn.into_iter().filter(|inputs| spec.violation(inputs).is_none()).map(run).collect()
    }

    /// An input on which the two forms of the first changed decision disagree. Random inputs miss
    /// the gap between two thresholds on a sum, and this is still only a small query.
    fn disagreement(
        &self,
        prover: &mut Prover,
        [these, those]: [&Encoding; 2],
    ) -> Option<(Inputs, [Outcome; 2])> {
        let mut outcomes =
            these.sites.iter().zip(&those.sites).map(|(a, b)| [a.outcome, b.outcome]);
        let changed =
            outcomes.find(|[a, b]| a != b).filter(|_| these.sites.len() == those.sites.len())?;
        let (spec, mut domain) = (prover.spec, prover.domain());
        let agrees = prover.terms().apply(Op::Eq, &changed);
        let differs = prover.terms().not(agrees);
        let inputs = prover.solver.best_effort(|solver| domain.witness_of(solver, differs)).ok()?;
        let results = [self.pair.old, self.pair.new].map(|it| spec.run(it, &inputs, &mut ()));
        Some((inputs.into(), results))
    }

    fn effect(&self, prover: &mut Prover, undone: &Version) -> Result<Effect> {
        let (spec, pair) = (prover.spec, self.pair);
        let Ok(without) = encode(prover.terms(), spec, undone) else {
            return Ok(Effect::Undecided);
        };
        let (new, revealing) = (prover.encoding(pair.new)?, pair.revealing(prover)?);
        let types = [undone, &spec.versions[pair.new]].map(|version| version.returns.as_ref());
        let terms = prover.terms();
        let differs = without.ending.differs(terms, &new.ending, types);
        let changes_value = terms.without(differs, without.faults);
        let best = terms.and(changes_value, revealing);
        let (cures_fault, causes_fault) =
            (without.faults_alone(terms, &new), new.faults_alone(terms, &without));
        let shows = terms.or(changes_value, cures_fault);

        let is_best = |(inputs, [old, new]): &&(Inputs, [Outcome; 2])| {
            !new.is_fault() && pair.differ(spec, old, new) && {
                let result = spec.run_version(undone, inputs, &mut ());
                !result.is_fault() && results_differ(&result, new, types)
            }
        };
        let both = [&without, &*new];
        let known = (self.samples.iter().find(is_best).cloned())
            .or_else(|| self.samples_between(prover, both).iter().find(is_best).cloned())
            .or_else(|| self.disagreement(prover, both).filter(|it| is_best(&it)));
        if let Some((witness, _)) = known {
            return Ok(Effect::Shown(EditWitness { term: best, witness, faults: false }));
        }
        let mut search = WitnessSearch::new(prover, pair.new)?;
        let (term, witness, faults) = match search.witness(shows) {
            Ok(witness) if search.terms().holds(best, &witness) => (best, witness, false),
            Ok(witness) if self.are_same => (shows, witness, false),
            Ok(witness) => match search.best_effort(|search| search.witness(best)) {
                Ok(better) => (best, better, false),
                Err(_) => (shows, witness, false),
            },
            Err(Verdict::No) => {
                match prover.domain().witness_of(&mut prover.solver, causes_fault) {
                    Ok(witness) => (causes_fault, witness, true),
                    Err(Verdict::No) => {
                        let past_bound =
                            prover.terms().without(without.past_bound, without.outside);
                        let is_bounded = !prover.is_limited(pair.new)?
                            && (prover.adopts_limits
                                || prover.domain().allows(&mut prover.solver, past_bound)
                                    == Verdict::No);
                        if !is_bounded || prover.adopts_limits {
                            prover.may_pass_bound(pair.old)?;
                        }
                        return Ok(if is_bounded { Effect::None } else { Effect::Undecided });
                    }
                    Err(_) => return Ok(Effect::Undecided),
                }
            }
            Err(_) => return Ok(Effect::Undecided),
        };
        let results =
            [undone, &spec.versions[pair.new]].map(|it| spec.run_version(it, &witness, &mut ()));
        prover.confirm(&witness, results_differ(&results[0], &results[1], types))?;
        Ok(Effect::Shown(EditWitness { term, witness: witness.into(), faults }))
    }
}
