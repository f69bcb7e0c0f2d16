//! Each question that pdt answers about a spec or a history, from the stages' work to a report.

mod comparing;
mod coverage;
mod curve;
mod differences;
mod domain;
mod history;
mod page;
mod planning;
mod selection;
mod suites;
mod targets;

use std::rc::Rc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cells::Cells;
use crate::coverage::{Criterion, Standard};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Flavour, Spec};
use crate::partition::{CellCut, Limits, Partition, cell_cuts};
use crate::progress;
use crate::report::CriterionUsed;
use crate::solver::Study;

pub(crate) use domain::Notation;
pub(crate) use history::{ReplayOptions, describe_history, replay};
pub use planning::PlanOptions;
pub(crate) use planning::{plan, plan_with_curve};
pub(crate) use selection::selection;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_SUBDOMAINS: usize = 100_000;
/// Outside `check`, how many cut cells of a version are warned of one by one.
const MAX_CUT_WARNINGS: usize = 3;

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
    /// Also add tests at and on both sides of each comparison.
    pub boundary: bool,
    /// Also add a test for each fault.
    pub faults: bool,
    /// The seed of every random choice.
    pub seed: u64,
    /// The time allowed for one question to the solver; 10 seconds by default.
    pub timeout: Duration,
    /// The most subdomains to list for a version; 100,000 by default.
    pub max_subdomains: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            criterion: None,
            flavour: None,
            minimal: false,
            boundary: false,
            faults: false,
            seed: 0,
            timeout: DEFAULT_TIMEOUT,
            max_subdomains: None,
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
    cells: Option<Cells>,
    partitions: FxHashMap<usize, Rc<Partition>>,
    checked_for_cuts: FxHashSet<usize>,
    warned_cuts: FxHashSet<String>,
}

impl<'s> Job<'s> {
    pub fn new(spec: &'s Spec, options: Options) -> Result<Self> {
        Ok(Self {
            spec,
            warnings: spec.warnings.clone(),
            study: Study::new(spec, options.timeout)?,
            standard: Standard::choose(spec, options.criterion, options.flavour),
            options,
            cells: None,
            partitions: FxHashMap::default(),
            checked_for_cuts: FxHashSet::default(),
            warned_cuts: FxHashSet::default(),
        })
    }

    /// Whether the solver has answered every question that mattered.
    pub fn is_complete(&self) -> bool {
        self.study.is_complete()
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

    /// The cells, together with the study that they are used with.
    fn with_cells(&mut self) -> Result<(&mut Study<'s>, &mut Cells)> {
        let cells = match self.cells.take() {
            Some(cells) => cells,
            None => {
                progress::begin("finding cells", None);
                let mut cells = Cells::new(&mut self.study)?;
                self.warnings.append(&mut cells.warnings);
                cells
            }
        };
        Ok((&mut self.study, self.cells.insert(cells)))
    }

    fn subdomains(&mut self, version: usize) -> Result<Rc<Partition>> {
        if !self.partitions.contains_key(&version) {
            // A gap in a category is reported before the longer work starts.
            self.with_cells()?;
            let limits = Limits { subdomains: self.max_subdomains(), solver_questions: None };
            let partition = Partition::new(&mut self.study, version, self.standard, limits)?;
            self.partitions.insert(version, Rc::new(partition));
        }
        Ok(self.partitions[&version].clone())
    }

    fn warn_of_cuts(&mut self, version: usize) -> Result<()> {
        if self.checked_for_cuts.insert(version) {
            let (study, cells) = self.with_cells()?;
            let cuts =
                study.casually(|study| cell_cuts(study, cells, version, MAX_CUT_WARNINGS + 1))?;
            self.warn_of_these_cuts(&cuts, version, MAX_CUT_WARNINGS);
        }
        Ok(())
    }

    /// Versions often share a condition, and it is warned of once.
    fn warn_of_these_cuts(&mut self, cuts: &[CellCut], version: usize, most: usize) {
        let unseen = cuts
            .iter()
            .take(most)
            .filter(|cut| self.warned_cuts.insert(cut.condition.text.clone()));
        let warnings: Vec<Diagnostic> = unseen.map(|cut| cut.warning(self.spec, version)).collect();
        let more = (cuts.len() > most && !warnings.is_empty()).then(|| {
            let message = format!("more conditions cut cells in version {}", self.name(version));
            Diagnostic::warning(message).help("`pdt check --format json` lists them all")
        });
        self.warnings.extend(warnings.into_iter().chain(more));
    }
}
