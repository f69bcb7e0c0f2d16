//! Subdomains: the inputs whose traces agree on what a criterion looks at.

mod cuts;
mod explore;
mod landing;
mod pair_vectors;
mod traces;
mod tree;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use self::landing::LongRuns;
use crate::cells::{CellSet, Cells, Combine};
use crate::coverage::{Recorder, Standard};
use crate::diagnostic::Result;
use crate::model::{Spec, Value};
use crate::progress;
use crate::solver::{Study, Verdict};
use crate::symbolic::Term;

pub(crate) use cuts::{CellCut, cell_cuts};
pub(crate) use landing::Landing;
pub(crate) use traces::Traces;
pub(crate) use tree::{Leaf, Tree};

/// Where to stop listing.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub subdomains: usize,
    /// For a listing that is merely nice to have.
    pub solver_questions: Option<usize>,
}

pub(crate) struct Partition {
    pub version: usize,
    pub traces: Traces,
    pub tree: Tree,
    /// The leaves of each subdomain, in the order of the traces. Most have one.
    pub subdomains: Vec<Vec<usize>>,
    /// The leaves whose inputs fault.
    pub fault: Vec<usize>,
    /// How many parts of the domain may hold further subdomains, for all the solver could tell.
    pub undecided: usize,
    long_runs: LongRuns,
}

/// A subdomain's id, or `fault`.
pub(crate) fn subdomain_id(subdomain: Option<usize>) -> String {
    subdomain.map_or("fault".into(), |index| format!("P{}", index + 1))
}

impl Partition {
    pub fn new(
        study: &mut Study,
        version: usize,
        standard: Standard,
        limits: Limits,
    ) -> Result<Self> {
        let explore::Exploration { mut tree, mut traces, ends, undecided } =
            explore::explore(study, version, standard, limits)?;
        let mut subdomains = vec![Vec::new(); traces.number()];
        let mut fault = Vec::new();
        for (index, (leaf, end)) in tree.leaves.iter_mut().zip(ends).enumerate() {
            leaf.subdomain = end.and_then(|end| traces.subdomain_at(end));
            leaf.subdomain.map_or(&mut fault, |subdomain| &mut subdomains[subdomain]).push(index);
        }
        Ok(Self {
            version,
            traces,
            tree,
            subdomains,
            fault,
            undecided,
            long_runs: LongRuns::default(),
        })
    }

    fn leaves(&self, subdomain: Option<usize>) -> impl Iterator<Item = &Leaf> {
        let leaves = subdomain.map_or(&self.fault, |subdomain| &self.subdomains[subdomain]);
        leaves.iter().map(|&leaf| &self.tree.leaves[leaf])
    }

    /// That an input of the domain lies in the subdomain.
    pub fn term(&self, study: &mut Study, subdomain: Option<usize>) -> Term {
        study.terms().any(self.leaves(subdomain).map(|leaf| leaf.path))
    }

    /// An input of each subdomain, and last one that faults, if any does.
    pub fn examples(&self, study: &mut Study) -> Result<Vec<Vec<Value>>> {
        progress::begin("choosing examples", Some(self.tree.leaves.len()));
        let mut examples = vec![None; self.subdomains.len() + usize::from(!self.fault.is_empty())];
        self.tree.walk(&mut study.domain(), &mut study.solver, &mut |leaf, region, solver| {
            let at = self.tree.leaves[leaf].subdomain.unwrap_or(self.subdomains.len());
            examples[at].get_or_insert_with(|| region.example(solver));
            progress::advance(1);
            Ok(())
        })?;
        let examples: Vec<Vec<Value>> =
            examples.into_iter().collect::<Option<_>>().ok_or_else(|| study.lost())?;
        let claims = examples
            .iter()
            .enumerate()
            .map(|(at, inputs)| (&inputs[..], Some(at).filter(|&at| at < self.subdomains.len())));
        self.confirm(study, claims.collect())?;
        Ok(examples)
    }

    /// Runs the inputs in the evaluator.
    pub fn run(&self, spec: &Spec, inputs: &[Value]) -> Landing {
        self.long_runs.get(inputs).unwrap_or_else(|| {
            let mut run = self.traces.recorder();
            let landing = self.run_recorded(spec, inputs, &mut run);
            self.long_runs.offer(inputs, run.evaluations().len(), &landing);
            landing
        })
    }

    /// As [`Self::run`], leaving the evaluations in a recorder that [`Traces::recorder`] made.
    pub fn run_recorded(&self, spec: &Spec, inputs: &[Value], run: &mut Recorder) -> Landing {
        let outcome = run.run(spec, self.version, inputs);
        let program = &spec.versions[self.version].program;
        let subdomain = self.traces.subdomain_of(program, run).filter(|_| !outcome.is_fault());
        Landing { outcome, subdomain }
    }

    /// Replays each input, to see that it lies in the subdomain given.
    pub fn confirm(&self, study: &Study, claims: Vec<(&[Value], Option<usize>)>) -> Result<()> {
        let spec = study.spec;
        let is_wrong = |&&(inputs, subdomain): &&(&[Value], Option<usize>)| {
            spec.objection(inputs).is_some() || !self.run(spec, inputs).lies_in(subdomain)
        };
        match claims.par_iter().with_min_len(64).find_first(is_wrong) {
            Some((inputs, _)) => study.confirm(inputs, false),
            None => Ok(()),
        }
    }

    /// The cells that each subdomain meets, and last those in which some input faults.
    pub fn cells(&self, study: &mut Study, cells: &mut Cells) -> Result<Vec<CellSet>> {
        progress::begin("finding cells", None);
        let mut sets = vec![CellSet::NONE; self.subdomains.len() + 1];
        self.tree.walk(&mut study.domain(), &mut study.solver, &mut |leaf, region, solver| {
            let set = &mut sets[self.tree.leaves[leaf].subdomain.unwrap_or(self.subdomains.len())];
            let factors = cells.factors(solver, region);
            let more = cells.set_of(&factors);
            *set = cells.diagram.combine(Combine::Union, *set, more);
            Ok(())
        })?;
        Ok(sets)
    }

    /// The path condition, over the inputs.
    pub fn condition(&self, study: &mut Study, subdomain: Option<usize>) -> String {
        const MAX_PATHS: usize = 8;
        let mut domain = study.domain();
        let start = domain.mark();
        let describe = |leaf: &Leaf| {
            let parts = domain.with(&mut study.solver, leaf.path, |region, _| region.since(start));
            let (sets, ties) = parts.unwrap_or_else(|_: Verdict| (Vec::new(), vec![leaf.path]));
            let terms = &study.solver.terms;
            // A region takes in the last answer first.
            let sets = sets.iter().rev().map(|(var, set)| terms.show_set(*var, set));
            let parts: Vec<String> =
                sets.chain(ties.iter().rev().map(|&tie| terms.show(tie))).collect();
            if parts.is_empty() { "true".into() } else { parts.join(" && ") }
        };
        let mut paths: Vec<String> = self.leaves(subdomain).take(MAX_PATHS).map(describe).collect();
        paths.extend(self.leaves(subdomain).nth(MAX_PATHS).map(|_| "…".into()));
        paths.join(" || ")
    }
}
