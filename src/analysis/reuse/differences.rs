//! Inputs on which two versions give different results.

use crate::analysis::solver::{Prover, Solver, Verdict};
use crate::analysis::symbolic::{Ending, Term};
use crate::diagnostic::Result;
use crate::language::model::{End, Op, Outcome, Spec, Type, Value};
use crate::progress;

/// An old version and a new one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Pair {
    pub old: usize,
    pub new: usize,
}

pub(crate) struct Difference {
    pub inputs: Vec<Value>,
    pub old: Outcome,
    pub new: Outcome,
}

/// `types` are the two return types. Any two faults count as the same result. A run past a loop's
/// bound has no known result, so it never counts as different.
pub(crate) fn results_differ(old: &Outcome, new: &Outcome, types: [Option<&Type>; 2]) -> bool {
    let same_end = match (&old.end, &new.end, types) {
        (End::Fault(..), End::Fault(..), _) => true,
        (End::Value(a), End::Value(b), [Some(of_a), Some(of_b)]) => {
            of_a.compares_with(of_b) && a.is_same_result(b)
        }
        (a, b, _) => a == b,
    };
    let is_same = |(a, b): (&Value, &Value)| a == b || a.is_absent() || b.is_absent();
    let same_outputs = old.outputs.iter().zip(&new.outputs).all(is_same);
    !(old.is_past_bound() || new.is_past_bound() || same_end && same_outputs)
}

impl Pair {
    pub(super) fn types(self, spec: &Spec) -> [Option<&Type>; 2] {
        [self.old, self.new].map(|version| spec.versions[version].returns.as_ref())
    }

    pub fn differ(self, spec: &Spec, old: &Outcome, new: &Outcome) -> bool {
        results_differ(old, new, self.types(spec))
    }

    pub fn run(self, spec: &Spec, inputs: Vec<Value>) -> Option<Difference> {
        let [old, new] = [self.old, self.new].map(|version| spec.run(version, &inputs, &mut ()));
        self.differ(spec, &old, &new).then_some(Difference { inputs, old, new })
    }

    fn replay(self, prover: &Prover, inputs: Vec<Value>) -> Result<Difference> {
        let difference = self.run(prover.spec, inputs.clone());
        prover.confirm(&inputs, difference.is_some())?;
        difference.ok_or_else(|| prover.lost())
    }

    /// The condition that the new version does not fault, and the two results differ.
    pub fn revealing(self, prover: &mut Prover) -> Result<Term> {
        let (old, new, types) =
            (prover.encoding(self.old)?, prover.encoding(self.new)?, self.types(prover.spec));
        let differs = old.ending.differs(prover.terms(), &new.ending, types);
        let differs = prover.terms().or(old.faults, differs);
        let differs = prover.terms().without(differs, old.past_bound);
        Ok(prover.terms().without(differs, new.faults))
    }

    /// Up to `most` differences, each near one of `starts`, and whether the versions differ at all.
    /// They are spread over kinds of difference and over exits; all but the first are best effort.
    pub fn differences(
        self,
        prover: &mut Prover,
        most: usize,
        starts: &[Vec<Value>],
    ) -> Result<(Vec<Difference>, Verdict)> {
        progress::begin("comparing results", None);
        let (old, new, types) =
            (prover.encoding(self.old)?, prover.encoding(self.new)?, self.types(prover.spec));
        let terms = prover.terms();
        let either_faults = terms.or(old.faults, new.faults);
        let ends =
            [&old, &new].map(|encoding| Ending { outputs: Vec::new(), ..encoding.ending.clone() });
        let (differ, value) =
            (ends[0].differs(terms, &ends[1], types), terms.number(Ending::VALUE));
        let [had_value, has_value] =
            ends.each_ref().map(|end| terms.apply(Op::Eq, &[end.kind, value]));
        // A changed or lost value matters more to a reader than one error in place of another.
        let mut kinds = Vec::new();
        for (had, has) in [(true, true), (true, false), (false, true), (false, false)] {
            let parts = [differ, terms.is(had_value, had), terms.is(has_value, has)];
            kinds.push(terms.all(parts));
        }
        for same in old.ending.same_outputs(terms, &new.ending) {
            kinds.push(terms.not(same));
        }
        let mut kinds: Vec<Term> =
            kinds.into_iter().map(|kind| terms.without(kind, either_faults)).collect();
        if old.faults != new.faults {
            kinds.extend([new.faults_alone(terms, &old), old.faults_alone(terms, &new)]);
        }
        let (mut domain, mut found, mut verdict) =
            (prover.domain(), Vec::<Difference>::new(), Verdict::No);
        while !kinds.is_empty() && found.len() < most {
            for kind in std::mem::take(&mut kinds) {
                if found.len() == most {
                    break;
                }
                let mut find = |solver: &mut Solver| {
                    domain.with(solver, kind, |region, solver| region.example_near(solver, starts))
                };
                // The first difference settles the verdict, so later ones are best effort.
                let inputs = match found.is_empty() {
                    true => find(&mut prover.solver),
                    false => prover.solver.best_effort(find),
                };
                if inputs == Err(Verdict::Unknown) {
                    verdict = Verdict::Unknown;
                }
                let Ok(inputs) = inputs else { continue };
                let terms = prover.terms();
                let exits = [old.exit, new.exit].map(|exit| {
                    let taken = terms.evaluate(exit, &inputs, &mut Default::default());
                    let taken = terms.constant(taken);
                    terms.apply(Op::Eq, &[exit, taken])
                });
                let same_exits = terms.all(exits);
                kinds.push(terms.without(kind, same_exits));
                if found.iter().all(|known| known.inputs != inputs) {
                    found.push(self.replay(prover, inputs)?);
                }
            }
        }
        if !found.is_empty() {
            return Ok((found, Verdict::Yes));
        }
        let is_same = verdict == Verdict::No && self.is_fully_compared(prover)?;
        Ok((found, if is_same { Verdict::No } else { Verdict::Unknown }))
    }

    /// Whether finding no difference proves the versions the same. It does not if the spec has
    /// limits or every run faults, and that doubt is recorded.
    fn is_fully_compared(self, prover: &mut Prover) -> Result<bool> {
        let is_limited = prover.is_limited(self.new)? | prover.is_limited(self.old)?;
        let faults = [prover.encoding(self.old)?.faults, prover.encoding(self.new)?.faults];
        let either = prover.terms().any(faults);
        let ends = prover.terms().not(either);
        let verdict = prover.domain().allows(&mut prover.solver, ends);
        let doubt = match prover.spec.versions[self.old].release {
            Some(_) => "No input has a result in both releases, so there is nothing to compare.",
            None => "Every run faults, so there is no result to compare. `pdt check` says why.",
        };
        let is_explained = is_limited && !prover.adopts_limits;
        prover.doubts.extend((verdict == Verdict::No && !is_explained).then(|| doubt.to_owned()));
        prover.same_within_limits.extend((verdict == Verdict::Yes).then_some((self.old, self.new)));
        Ok(verdict == Verdict::Yes && !is_limited)
    }
}
