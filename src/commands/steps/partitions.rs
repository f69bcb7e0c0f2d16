//! Caches of a spec's categories, cells and subdomains.

use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::analysis::cells::{Categories, Cells};
use crate::analysis::coverage::Metric;
use crate::analysis::partition::{Limits, Partition, Paths, Subdomains};
use crate::analysis::solver::Prover;
use crate::diagnostic::{Diagnostic, Result};

/// A version's subdomains, of the kind that the options ask for.
#[derive(Clone)]
pub(crate) enum AnyPartition {
    Subdomains(Rc<Subdomains>),
    Paths(Rc<Paths>),
}

impl Deref for AnyPartition {
    type Target = dyn Partition;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Subdomains(subdomains) => &**subdomains,
            Self::Paths(paths) => &**paths,
        }
    }
}

/// How the categories divide the domain. This is the same for every version.
#[derive(Default)]
pub(crate) struct Domain {
    categories: Option<Rc<Categories>>,
    cells: Option<Cells>,
}

impl Domain {
    /// Fails if a category has a gap or an overlap.
    pub fn categories(
        &mut self,
        prover: &mut Prover,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Rc<Categories>> {
        let categories = match self.categories.take() {
            Some(categories) => categories,
            None => Rc::new(Categories::new(prover, warnings)?),
        };
        Ok(self.categories.insert(categories).clone())
    }

    pub fn cells(&mut self, prover: &mut Prover, categories: &Categories) -> &mut Cells {
        self.cells.get_or_insert_with(|| Cells::new(prover, categories))
    }

    /// `None` if they would be expensive to compute.
    pub fn cells_if_cheap(
        &mut self,
        prover: &mut Prover,
        categories: &Categories,
    ) -> Option<&mut Cells> {
        self.cells = self.cells.take().or_else(|| Cells::if_cheap(prover, categories));
        self.cells.as_mut()
    }
}

/// Caches the subdomains of each version.
pub(crate) struct Partitions {
    metric: Metric,
    are_paths: bool,
    by_version: FxHashMap<usize, AnyPartition>,
}

impl Partitions {
    pub fn new(metric: Metric, are_paths: bool) -> Self {
        Self { metric, are_paths, by_version: FxHashMap::default() }
    }

    pub fn known(&self, version: usize) -> Option<&AnyPartition> {
        self.by_version.get(&version)
    }

    /// Fails if there are more than `most` subdomains.
    pub fn get(
        &mut self,
        prover: &mut Prover,
        version: usize,
        most: usize,
    ) -> Result<AnyPartition> {
        if self.known(version).is_none() {
            let limits = Limits { subdomains: most, solver_questions: None };
            let partition = self.list(prover, version, limits)?;
            prover.may_pass_bound(version)?;
            self.by_version.insert(version, partition);
        }
        Ok(self.by_version[&version].clone())
    }

    /// Best effort: `None` unless all are found within the limits and no solver query is undecided.
    pub fn get_if_cheap(
        &mut self,
        prover: &mut Prover,
        version: usize,
        limits: Limits,
    ) -> Option<AnyPartition> {
        if self.known(version).is_none() {
            let found = prover.best_effort(|prover| self.list(prover, version, limits));
            self.by_version.insert(version, found.ok().filter(|found| found.is_complete())?);
        }
        self.known(version).cloned()
    }

    fn list(&self, prover: &mut Prover, version: usize, limits: Limits) -> Result<AnyPartition> {
        Ok(if self.are_paths {
            AnyPartition::Paths(Rc::new(Paths::new(prover, version, self.metric, limits)?))
        } else {
            AnyPartition::Subdomains(Rc::new(Subdomains::new(
                prover,
                version,
                self.metric,
                limits,
            )?))
        })
    }
}
