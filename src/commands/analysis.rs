//! What the commands about one spec share: its solver, its options and what is already known.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::steps::edits::EditCache;
use super::steps::mutants::MutantCache;
use super::steps::partitions::{AnyPartition, Domain, Partitions};
use super::{Options, Suite};
use crate::analysis::cells::{Categories, Cells};
use crate::analysis::coverage::Metric;
use crate::analysis::reuse::Pair;
use crate::analysis::solver::Prover;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::cases::TestCases;
use crate::files::reviews::Record;
use crate::language::model::{Spec, Value};
use crate::report::CriterionUsed;

const MAX_SUBDOMAINS: usize = 100_000;

/// Questions about one spec. Each method does what the command of its name does, and later ones
/// reuse the work of earlier ones. It stays on the thread that made it.
///
/// Where the solver gives up on part of a question, the report says so: it is not `complete`, or
/// holds a verdict or a goal that is undecided.
pub struct Analysis<'s> {
    pub(super) spec: &'s Spec,
    pub(super) options: Options,
    pub(super) metric: Metric,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) prover: Prover<'s>,
    pub(super) domain: Domain,
    pub(super) partitions: Partitions,
    pub(super) edits: EditCache,
    pub(super) mutants: MutantCache<'s>,
    pub(super) justifications: Option<Vec<Record>>,
    /// The list of all requirements.
    pub(super) requirements: Option<Vec<Record>>,
    /// Real inputs, which stand in for the spec's weights.
    pub(super) profile: Option<Rc<[Vec<Value>]>>,
    /// The versions whose cut cells have been warned of.
    pub(super) checked_for_cuts: FxHashSet<usize>,
}

impl<'s> Analysis<'s> {
    pub(super) fn new(spec: &'s Spec, mut options: Options) -> Result<Self> {
        // Without code there are no subdomains to list.
        options.minimal |= spec.versions.last().is_some_and(|it| !it.is_declared);
        let mut prover = Prover::new(spec, options.timeout)?;
        prover.solver.deadline = options.deadline;
        prover.adopts_limits = options.adopt;
        let metric = Metric::choose(spec, options.criterion, options.flavour);
        Ok(Self {
            spec,
            metric,
            warnings: spec.warnings.clone(),
            prover,
            domain: Domain::default(),
            partitions: Partitions::new(metric, options.paths),
            edits: EditCache::default(),
            mutants: MutantCache::new(options.mutants),
            justifications: None,
            requirements: None,
            options,
            profile: None,
            checked_for_cuts: FxHashSet::default(),
        })
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether nothing so far was left undecided.
    pub fn is_complete(&self) -> bool {
        self.prover.is_complete()
    }

    /// Fails if the system refused Z3 memory.
    pub(crate) fn check_memory(&self) -> Result<()> {
        self.prover.check_memory()
    }

    /// Why the answers so far are incomplete, if they are.
    pub(super) fn doubts(&self) -> Vec<String> {
        self.prover.doubts()
    }

    pub(super) fn version(&self, name: &str) -> Result<usize> {
        self.spec.find_version(Some(name))
    }

    pub(super) fn pair(&self, old: &str, new: &str) -> Result<Pair> {
        Ok(Pair { old: self.version(old)?, new: self.version(new)? })
    }

    /// Reads a suite against the spec, and warns once of what is doubtful in it.
    pub(super) fn cases(&mut self, suite: &Suite) -> Result<TestCases<'s>> {
        let cases = TestCases::read(self.spec, &suite.0)?;
        let mut doubts = cases.doubts();
        doubts.retain(|doubt| !self.warnings.contains(doubt));
        self.warnings.append(&mut doubts);
        Ok(cases)
    }

    pub(super) fn cases_if_given(
        &mut self,
        suite: Option<&Suite>,
    ) -> Result<Option<TestCases<'s>>> {
        suite.map(|suite| self.cases(suite)).transpose()
    }

    pub(super) fn title(&self) -> String {
        self.spec.title.clone().unwrap_or_else(|| self.spec.file().to_owned())
    }

    pub(super) fn name(&self, version: usize) -> String {
        self.spec.versions[version].name.clone()
    }

    pub(super) fn criterion(&self) -> CriterionUsed {
        CriterionUsed::new(self.metric)
    }

    pub(super) fn max_subdomains(&self) -> usize {
        self.options.max_subdomains.unwrap_or(MAX_SUBDOMAINS)
    }

    /// Fails if a category has a gap or an overlap.
    pub(super) fn categories(&mut self) -> Result<Rc<Categories>> {
        self.domain.categories(&mut self.prover, &mut self.warnings)
    }

    /// The cells, together with the prover that they are used with.
    pub(super) fn with_cells(&mut self) -> Result<(&mut Prover<'s>, &mut Cells)> {
        let categories = self.categories()?;
        let cells = self.domain.cells(&mut self.prover, &categories);
        Ok((&mut self.prover, cells))
    }

    pub(super) fn subdomains(&mut self, version: usize) -> Result<AnyPartition> {
        if self.partitions.known(version).is_none() {
            // A gap in a category is reported before the longer work starts.
            self.categories()?;
        }
        let most = self.max_subdomains();
        self.partitions.get(&mut self.prover, version, most)
    }

    /// `None` with `minimal`.
    pub(super) fn subdomains_if_wanted(&mut self, version: usize) -> Result<Option<AnyPartition>> {
        (!self.options.minimal).then(|| self.subdomains(version)).transpose()
    }
}
