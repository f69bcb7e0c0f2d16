//! Each question that pdt answers about a spec or a history, from the stages' work to a report.

mod comparing;
mod coverage;
mod curve;
mod cuts;
mod differences;
mod domain;
mod edits;
mod failing;
mod history;
mod page;
mod planning;
mod reusing;
mod selection;
mod suites;
mod targets;

use std::ops::Deref;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::{Categories, Cells};
use crate::coverage::{Criterion, Standard};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Flavour, Spec, Value};
use crate::partition::{Limits, Partition, Paths, Subdomains};
use crate::report::CriterionUsed;
use crate::reuse::{Edits, Pair};
use crate::solver::Study;

pub(crate) use domain::Notation;
pub(crate) use history::{ReplayOptions, describe_history, replay};
pub use planning::PlanOptions;
pub(crate) use planning::{Offer, plan, plan_with_curve};
pub(crate) use selection::selection;
pub(crate) use suites::TypedSuite;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_SUBDOMAINS: usize = 100_000;

/// How to analyse a spec. Start from `Options::default()`, and set the fields that matter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// By default C/DC, or MC/DC where a flavour is named here or in the spec.
    pub criterion: Option<Criterion>,
    /// By default the spec's, else unique-cause.
    pub flavour: Option<Flavour>,
    /// Aim for few tests that meet every goal, and list no subdomains.
    pub minimal: bool,
    /// Let each subdomain be a whole path, so that none overlap. Their number can double with each
    /// decision.
    pub paths: bool,
    /// Also add tests at and on both sides of each comparison.
    pub boundary: bool,
    /// Also add a test for each fault.
    pub faults: bool,
    /// The seed of every random choice.
    pub seed: u64,
    /// The time allowed for one question to the solver; 10 seconds by default.
    pub timeout: Duration,
    /// When the solver is to stop. What is left then counts as undecided.
    pub deadline: Option<Instant>,
    /// Where `refine` finds an expected value that was right for the old version, update it.
    pub accept: bool,
    /// The most subdomains to list for a version; 100,000 by default.
    pub max_subdomains: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            criterion: None,
            flavour: None,
            minimal: false,
            paths: false,
            boundary: false,
            faults: false,
            seed: 0,
            timeout: DEFAULT_TIMEOUT,
            deadline: None,
            accept: false,
            max_subdomains: None,
        }
    }
}

/// A version's subdomains, of the kind that the options ask for.
#[derive(Clone)]
enum Listed {
    Subdomains(Rc<Subdomains>),
    Paths(Rc<Paths>),
}

impl Deref for Listed {
    type Target = dyn Partition;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Subdomains(subdomains) => &**subdomains,
            Self::Paths(paths) => &**paths,
        }
    }
}

/// One spec under one set of options. It keeps what several questions need.
pub(crate) struct Job<'s> {
    pub spec: &'s Spec,
    /// What has turned up on the way. The caller takes them out and shows them.
    pub warnings: Vec<Diagnostic>,
    study: Study<'s>,
    options: Options,
    standard: Standard,
    /// Real inputs, which stand in for the spec's weights.
    profile: Option<Rc<[Vec<Value>]>>,
    categories: Option<Rc<Categories>>,
    cells: Option<Cells>,
    partitions: FxHashMap<usize, Listed>,
    edits: FxHashMap<Pair, Rc<Edits>>,
    checked_for_cuts: FxHashSet<usize>,
}

impl<'s> Job<'s> {
    pub fn new(spec: &'s Spec, options: Options) -> Result<Self> {
        let mut study = Study::new(spec, options.timeout)?;
        study.solver.deadline = options.deadline;
        Ok(Self {
            spec,
            warnings: spec.warnings.clone(),
            study,
            standard: Standard::choose(spec, options.criterion, options.flavour),
            options,
            profile: None,
            categories: None,
            cells: None,
            partitions: FxHashMap::default(),
            edits: FxHashMap::default(),
            checked_for_cuts: FxHashSet::default(),
        })
    }

    /// Whether the solver has answered every question that mattered.
    pub fn is_complete(&self) -> bool {
        self.study.is_complete()
    }

    /// Why the answers so far are incomplete, if they are.
    pub fn doubts(&self) -> Vec<String> {
        self.study.doubts()
    }

    pub fn check_memory(&self) -> Result<()> {
        self.study.check_memory()
    }

    fn title(&self) -> String {
        self.spec.title.clone().unwrap_or_else(|| self.spec.file().to_owned())
    }

    fn name(&self, version: usize) -> String {
        self.spec.versions[version].name.clone()
    }

    fn criterion(&self) -> CriterionUsed {
        CriterionUsed::new(self.standard)
    }

    fn max_subdomains(&self) -> usize {
        self.options.max_subdomains.unwrap_or(MAX_SUBDOMAINS)
    }

    /// Fails if a category has a gap or an overlap.
    fn categories(&mut self) -> Result<Rc<Categories>> {
        let categories = match self.categories.take() {
            Some(categories) => categories,
            None => Rc::new(Categories::new(&mut self.study, &mut self.warnings)?),
        };
        Ok(self.categories.insert(categories).clone())
    }

    /// The cells, together with the study that they are used with.
    fn with_cells(&mut self) -> Result<(&mut Study<'s>, &mut Cells)> {
        let categories = self.categories()?;
        let cells = self.cells.get_or_insert_with(|| Cells::new(&mut self.study, &categories));
        Ok((&mut self.study, cells))
    }

    fn subdomains(&mut self, version: usize) -> Result<Listed> {
        if !self.partitions.contains_key(&version) {
            // A gap in a category is reported before the longer work starts.
            self.categories()?;
            let limits = Limits { subdomains: self.max_subdomains(), solver_questions: None };
            let listed = list(&mut self.study, version, self.standard, self.options.paths, limits)?;
            self.study.doubt_bounds(version)?;
            self.partitions.insert(version, listed);
        }
        Ok(self.partitions[&version].clone())
    }

    /// `None` with `minimal`.
    fn subdomains_if_wanted(&mut self, version: usize) -> Result<Option<Listed>> {
        (!self.options.minimal).then(|| self.subdomains(version)).transpose()
    }

    /// `None` unless all are found within the limits, with no hard question to the solver.
    fn subdomains_in_passing(&mut self, version: usize, limits: Limits) -> Option<Listed> {
        if !self.partitions.contains_key(&version) {
            let (standard, paths) = (self.standard, self.options.paths);
            let found = self.study.casually(|study| list(study, version, standard, paths, limits));
            self.partitions.insert(version, found.ok().filter(|found| found.is_complete())?);
        }
        self.partitions.get(&version).cloned()
    }
}

fn list(
    study: &mut Study,
    version: usize,
    standard: Standard,
    paths: bool,
    limits: Limits,
) -> Result<Listed> {
    Ok(match paths {
        true => Listed::Paths(Rc::new(Paths::new(study, version, standard, limits)?)),
        false => Listed::Subdomains(Rc::new(Subdomains::new(study, version, standard, limits)?)),
    })
}
