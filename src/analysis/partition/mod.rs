//! A version's subdomains: its smallest situations, or with `--paths` its whole paths.

mod condition;
mod cuts;
mod inclusion;
mod landing;
mod paths;
mod pool;
mod situations;
mod subdomains;

use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use self::landing::RunCache;
use crate::analysis::cells::{CellSet, Cells};
use crate::analysis::coverage::Recorder;
use crate::analysis::solver::{Prover, Verdict};
use crate::analysis::symbolic::Term;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::{Spec, Value};

pub(crate) use cuts::{CellCut, cell_cuts};
pub(crate) use inclusion::Implied;
pub(crate) use landing::{LocatedRun, Places};
pub(crate) use paths::{Leaf, Paths, Tree};
pub(crate) use pool::{Inputs, random_inputs};
pub(crate) use subdomains::{Gap, Subdomains};

/// Where to stop listing.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub subdomains: usize,
    /// A budget of solver queries, for when the listing is optional.
    pub solver_questions: Option<usize>,
}

impl Limits {
    fn passed(self, spec: &Spec, version: usize) -> Error {
        let (version, limit) = (&spec.versions[version], self.subdomains);
        let cure = "raise `--max-subdomains`, drop any `--paths`, or use `--minimal`, which meets \
                    the criterion's goals without listing subdomains";
        let message = format!("version {} is over the limit of {limit} subdomains", version.name);
        Diagnostic::error(message).at(&spec.sources, version.span).help(cure).into()
    }
}

/// A subdomain's id, or `fault`.
pub(crate) fn subdomain_id(subdomain: Option<usize>) -> String {
    subdomain.map_or("fault".into(), |index| format!("P{}", index + 1))
}

/// Subdomains are numbered from 0, and `None` stands for the inputs that fault.
pub(crate) trait Partition: Sync {
    fn version(&self) -> usize;

    fn count(&self) -> usize;

    /// False if the solver gave up on a part of the domain that may hold further subdomains.
    fn is_complete(&self) -> bool;

    /// Whether some input lies in two subdomains.
    fn overlaps(&self, prover: &mut Prover) -> Verdict;

    /// The condition under which an input of the domain lies in the subdomain.
    fn term(&self, prover: &mut Prover, subdomain: Option<usize>) -> Term;

    /// A readable description of what defines the subdomain.
    fn name(&self, prover: &mut Prover, subdomain: usize) -> String;

    /// The subdomain as a condition on the inputs.
    fn condition(&self, prover: &mut Prover, subdomain: Option<usize>) -> String;

    /// A replayed example of each subdomain, followed by a faulting input if there is one.
    fn examples(&self, prover: &mut Prover) -> Result<Vec<Vec<Value>>>;

    /// The cells that each subdomain meets, and last those in which some input faults.
    fn cells(&self, prover: &mut Prover, cells: &mut Cells) -> Result<Vec<CellSet>>;

    /// A recorder for everything that goals and subdomains depend on.
    fn recorder(&self) -> Recorder;

    /// The subdomains of a run that did not fault.
    fn locate(&self, spec: &Spec, run: &Recorder) -> Places;

    fn run_cache(&self) -> &RunCache;

    /// Runs the inputs in the evaluator.
    fn run(&self, spec: &Spec, inputs: &[Value]) -> LocatedRun {
        self.run_cache().get(inputs).unwrap_or_else(|| {
            let mut run = self.recorder();
            let landing = self.run_recorded(spec, inputs, &mut run);
            self.run_cache().offer(inputs, run.evaluations().len(), &landing);
            landing
        })
    }

    /// As [`Self::run`], leaving the evaluations in a recorder that [`Self::recorder`] made.
    fn run_recorded(&self, spec: &Spec, inputs: &[Value], run: &mut Recorder) -> LocatedRun {
        let outcome = run.run(spec, self.version(), inputs);
        let subdomains = if outcome.is_fault() { Places::new() } else { self.locate(spec, run) };
        LocatedRun { outcome, subdomains }
    }

    /// Replays each input, to see that it lies in the subdomain given.
    fn confirm(&self, prover: &Prover, claims: Vec<(&[Value], Option<usize>)>) -> Result<()> {
        let spec = prover.spec;
        let is_wrong = |&&(inputs, subdomain): &&(&[Value], Option<usize>)| {
            spec.violation(inputs).is_some() || !self.run(spec, inputs).lies_in(subdomain)
        };
        match claims.par_iter().with_min_len(64).find_first(is_wrong) {
            Some((inputs, _)) => prover.confirm(inputs, false),
            None => Ok(()),
        }
    }

    /// As [`Self::confirm`], for a list such as [`Self::examples`] gives.
    fn confirm_examples(&self, prover: &Prover, examples: &[Vec<Value>]) -> Result<()> {
        let subdomains = (0..self.count()).map(Some).chain([None]);
        self.confirm(prover, examples.iter().map(Vec::as_slice).zip(subdomains).collect())
    }
}
