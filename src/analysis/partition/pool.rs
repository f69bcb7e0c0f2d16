//! Inputs that have been run, with the situations that each lies in. An input inside A and outside
//! B refutes that B contains A, so the solver sees only the inclusions that survive.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::situations::Situations;
use crate::analysis::cells::{Guidance, Parts, Proposal};
use crate::analysis::coverage::Recorder;
use crate::analysis::solver::Prover;
use crate::analysis::symbolic::Term;
use crate::language::model::{Spec, Value};

/// The most samples that are indexed for each situation.
const MAX_MEMBERS: usize = 64;

pub(crate) type Inputs = Arc<[Value]>;

pub(super) struct Pool<'a> {
    spec: &'a Spec,
    version: usize,
    situations: &'a Situations,
    recorder: Recorder,
    pub samples: Vec<(Inputs, FixedBitSet)>,
    /// For each situation, the first samples in it.
    members: Vec<Vec<u32>>,
}

impl<'a> Pool<'a> {
    pub fn new(spec: &'a Spec, version: usize, situations: &'a Situations) -> Self {
        let (recorder, members) = (situations.recorder(), vec![Vec::new(); situations.list.len()]);
        Self { spec, version, situations, recorder, samples: Vec::new(), members }
    }

    /// The situations that the inputs lie in. `None` if they fault, or are outside the domain.
    pub fn run(&mut self, inputs: &[Value]) -> Option<FixedBitSet> {
        self.spec.violation(inputs).is_none().then_some(())?;
        (!self.recorder.run(self.spec, self.version, inputs).is_fault()).then_some(())?;
        let (program, mut lies_in) = (
            &self.spec.versions[self.version].program,
            FixedBitSet::with_capacity(self.members.len()),
        );
        self.situations.visit(program, &self.recorder, |situation| lies_in.insert(situation));
        Some(lies_in)
    }

    pub fn keep(&mut self, inputs: &[Value], lies_in: FixedBitSet) {
        for situation in lies_in.ones() {
            let members = &mut self.members[situation];
            members.extend((members.len() < MAX_MEMBERS).then_some(self.samples.len() as u32));
        }
        self.samples.push((inputs.into(), lies_in));
    }

    pub fn members(&self, situation: usize) -> impl Iterator<Item = &(Inputs, FixedBitSet)> {
        self.members[situation].iter().map(|&sample| &self.samples[sample as usize])
    }
}

/// Seeded random inputs on both sides of the comparisons that split `parts`. Some may lie outside
/// the domain.
pub(crate) fn random_inputs(prover: &mut Prover, parts: &Parts, count: usize) -> Vec<Vec<Value>> {
    let (terms, rng) = (prover.terms(), &mut fastrand::Rng::with_seed(0));
    let Some(mut proposal) = Proposal::new(terms, parts, Term::TRUE) else { return Vec::new() };
    proposal.guide(terms, parts, Guidance::Everything);
    (0..count).filter_map(|_| Some(proposal.guess(terms, parts, rng)?.0)).collect()
}
