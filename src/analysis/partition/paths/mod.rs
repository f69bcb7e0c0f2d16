//! The disjoint partition: inputs share a subdomain when their whole traces agree on what a
//! criterion looks at.

mod explore;
mod pair_vectors;
mod traces;
mod tree;

use self::traces::Traces;
use super::condition::describe;
use super::landing::RunCache;
use super::{Limits, Partition, Places};
use crate::analysis::cells::{CellSet, Cells, Combine};
use crate::analysis::coverage::{Metric, Recorder};
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::Result;
use crate::language::model::{Spec, Value};
use crate::progress;

pub(crate) use tree::{Leaf, Tree};

/// How many paths of one subdomain its condition shows.
const MAX_PATHS: usize = 8;

pub(crate) struct Paths {
    version: usize,
    traces: Traces,
    pub tree: Tree,
    /// The leaves of each subdomain, in the order of the traces. Most have one.
    subdomains: Vec<Vec<usize>>,
    /// The leaves whose inputs fault.
    fault: Vec<usize>,
    /// How many regions the solver left undecided. Each may hold further subdomains.
    undecided: usize,
    run_cache: RunCache,
}

impl Paths {
    pub fn new(
        prover: &mut Prover,
        version: usize,
        metric: Metric,
        limits: Limits,
    ) -> Result<Self> {
        let explore::Exploration { mut tree, mut traces, ends, undecided } =
            explore::explore(prover, version, metric, limits)?;
        let mut subdomains = vec![Vec::new(); traces.number()];
        let mut fault = Vec::new();
        for (index, (leaf, end)) in tree.leaves.iter_mut().zip(ends).enumerate() {
            leaf.subdomain = end.and_then(|end| traces.subdomain_at(end));
            leaf.subdomain.map_or(&mut fault, |subdomain| &mut subdomains[subdomain]).push(index);
        }
        let run_cache = RunCache::default();
        Ok(Self { version, traces, tree, subdomains, fault, undecided, run_cache })
    }

    /// As [`Partition::examples`], each near one of `starts` if there are any.
    pub fn examples_near(
        &self,
        prover: &mut Prover,
        starts: &[Vec<Value>],
    ) -> Result<Vec<Vec<Value>>> {
        progress::begin("choosing examples", Some(self.tree.leaves.len()));
        let mut examples = vec![None; self.subdomains.len() + usize::from(!self.fault.is_empty())];
        self.tree.walk(&mut prover.domain(), &mut prover.solver, &mut |leaf, region, solver| {
            let at = self.tree.leaves[leaf].subdomain.unwrap_or(self.subdomains.len());
            examples[at].get_or_insert_with(|| region.example_near(solver, starts));
            progress::advance(1);
            Ok(())
        })?;
        let examples: Vec<Vec<Value>> =
            examples.into_iter().collect::<Option<_>>().ok_or_else(|| prover.lost())?;
        self.confirm_examples(prover, &examples)?;
        Ok(examples)
    }

    fn leaves(&self, subdomain: Option<usize>) -> impl Iterator<Item = &Leaf> {
        let leaves = subdomain.map_or(&self.fault, |subdomain| &self.subdomains[subdomain]);
        leaves.iter().map(|&leaf| &self.tree.leaves[leaf])
    }
}

impl Partition for Paths {
    fn version(&self) -> usize {
        self.version
    }

    fn count(&self) -> usize {
        self.subdomains.len()
    }

    fn is_complete(&self) -> bool {
        self.undecided == 0
    }

    fn overlaps(&self, _: &mut Prover) -> Verdict {
        Verdict::No
    }

    fn term(&self, prover: &mut Prover, subdomain: Option<usize>) -> Term {
        prover.terms().any(self.leaves(subdomain).map(|leaf| leaf.path))
    }

    fn name(&self, prover: &mut Prover, subdomain: usize) -> String {
        format!("`{}`", self.condition(prover, Some(subdomain)))
    }

    fn condition(&self, prover: &mut Prover, subdomain: Option<usize>) -> String {
        let mut domain = prover.domain();
        let describe = |leaf: &Leaf| describe(&mut prover.solver, &mut domain, leaf.path);
        let mut paths: Vec<String> = self.leaves(subdomain).take(MAX_PATHS).map(describe).collect();
        paths.extend(self.leaves(subdomain).nth(MAX_PATHS).map(|_| "…".into()));
        paths.join(" || ")
    }

    fn examples(&self, prover: &mut Prover) -> Result<Vec<Vec<Value>>> {
        self.examples_near(prover, &[])
    }

    fn cells(&self, prover: &mut Prover, cells: &mut Cells) -> Result<Vec<CellSet>> {
        progress::begin("finding cells", None);
        let mut sets = vec![CellSet::NONE; self.subdomains.len() + 1];
        self.tree.walk(&mut prover.domain(), &mut prover.solver, &mut |leaf, region, solver| {
            let set = &mut sets[self.tree.leaves[leaf].subdomain.unwrap_or(self.subdomains.len())];
            let factors = cells.factors(solver, region);
            let more = cells.set_of(&factors);
            *set = cells.diagram.combine(Combine::Union, *set, more);
            Ok(())
        })?;
        Ok(sets)
    }

    fn recorder(&self) -> Recorder {
        self.traces.recorder()
    }

    fn locate(&self, spec: &Spec, run: &Recorder) -> Places {
        let subdomain = self.traces.subdomain_of(&spec.versions[self.version].program, run);
        subdomain.map(|subdomain| subdomain as u32).into_iter().collect()
    }

    fn run_cache(&self) -> &RunCache {
        &self.run_cache
    }
}
