//! Questions about the domain: `check`, `cells` and `partition`.

use super::Job;
use super::cuts::grouped_warnings;
use crate::cells::Cells;
use crate::coverage::{Aim, Goal, Hunt, dead_branches, faults};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Program, Spec, Version};
use crate::partition::{cell_cuts, subdomain_id};
use crate::progress;
use crate::report::{
    CategorySummary, CellsReport, CheckReport, ChoiceSummary, CutFound, FaultFound,
    PartitionReport, Place, Subdomain, Values, VersionCheck, VersionPartition,
};
use crate::solver::Verdict;

/// How a subdomain's cells are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Names,
    /// Such as `P1223X`.
    Index,
}

fn condition_count(program: &Program) -> usize {
    program.counted_decisions().map(|decision| decision.conditions.len()).sum()
}

fn dead_branch(spec: &Spec, version: &Version, goal: &Goal) -> Diagnostic {
    let text = &version.program.decisions[goal.decision].text;
    let outcome = goal.aim == Aim::Outcome(true);
    Diagnostic::warning(format!("`{text}` is never {outcome} in version {}", version.name))
        .at(&spec.sources, goal.span(&version.program))
        .help("remove the dead branch, or mend the condition that hides it")
}

/// The first line of some code, without the brace that opens a block.
fn opening(code: &str) -> &str {
    code.lines().next().unwrap_or_default().trim_end_matches([' ', '{'])
}

impl Job<'_> {
    pub fn check(&mut self) -> Result<CheckReport> {
        let spec = self.spec;
        let categories = self.categories()?;
        self.cells = self.cells.take().or_else(|| Cells::in_passing(&mut self.study, &categories));
        let count = self.cells.as_mut().map(|cells| cells.count(cells.all).to_string());
        let (mut versions, mut all_faults, mut cuts_of) = (Vec::new(), Vec::new(), Vec::new());
        for (index, version) in spec.versions.iter().enumerate() {
            let study = &mut self.study;
            let cuts = cell_cuts(study, &categories, index, usize::MAX)?;
            let found = faults(study, index)?;
            let mut dead = dead_branches(&mut Hunt::new(study, index)?);
            if !dead.is_empty() && study.doubt_bounds(index)? {
                dead.clear();
            }
            versions.push(VersionCheck {
                version: version.name.clone(),
                decisions: version.program.counted_decisions().count(),
                conditions: condition_count(&version.program),
                dead_branches: dead.len(),
                cutting_conditions: cuts.len(),
                faults: found.len(),
            });
            self.warnings.extend(
                dead.into_iter()
                    .map(|(goal, reason)| dead_branch(spec, version, &goal).note(reason)),
            );
            cuts_of.push(cuts);
            all_faults.extend(found.into_iter().map(|((span, fault), inputs)| FaultFound {
                version: version.name.clone(),
                fault: fault.to_string(),
                place: Place::new(&spec.sources, span),
                text: opening(spec.sources.text(span)).to_owned(),
                inputs: Values::of_inputs(spec, &inputs),
            }));
        }
        self.warnings.extend(grouped_warnings(spec, cuts_of.iter().flatten()));
        let mut cuts = Vec::new();
        for (version, own) in cuts_of.iter().enumerate() {
            cuts.extend(own.iter().map(|cut| CutFound {
                version: self.name(version),
                place: Place::new(&spec.sources, cut.condition.span),
                condition: cut.condition.text.clone(),
                true_for: Values::of_inputs(spec, &cut.inputs[0]),
                false_for: Values::of_inputs(spec, &cut.inputs[1]),
            }));
        }
        let warnings = self.warnings.iter().map(|warning| warning.message().to_owned()).collect();
        Ok(CheckReport {
            spec: self.title(),
            cells: count,
            versions,
            faults: all_faults,
            cuts,
            warnings,
            undecided_because: self.doubts(),
            complete: self.study.is_complete(),
        })
    }

    pub fn cells(&mut self) -> Result<CellsReport> {
        let spec = self.spec;
        let (study, cells) = self.with_cells()?;
        let categories = spec.categories.iter().zip(cells.choices()).map(|(category, figures)| {
            let choices = category.choices.iter().zip(figures).map(|(choice, (share, count))| {
                ChoiceSummary {
                    name: choice.name.clone(),
                    condition: choice
                        .test
                        .as_ref()
                        .map_or("otherwise".into(), |test| test.text.clone()),
                    share: share.to_f64().value(),
                    cells: count.to_string(),
                }
            });
            CategorySummary {
                name: category.name.clone(),
                when: category.when.as_ref().map(|when| when.text.clone()),
                choices: choices.collect(),
            }
        });

        Ok(CellsReport {
            categories: categories.collect(),
            cells: cells.count(cells.all).to_string(),
            impossible: cells.impossible().to_string(),
            undecided_because: study.doubts(),
            complete: study.is_complete(),
        })
    }

    pub fn partition(&mut self, versions: &[usize], notation: Notation) -> Result<PartitionReport> {
        let partitions = versions
            .iter()
            .map(|&version| self.version_partition(version, notation))
            .collect::<Result<_>>()?;
        self.warn_of_cuts(versions)?;
        Ok(PartitionReport {
            partitions,
            undecided_because: self.doubts(),
            complete: self.study.is_complete(),
        })
    }

    fn version_partition(
        &mut self,
        version: usize,
        notation: Notation,
    ) -> Result<VersionPartition> {
        let partition = self.subdomains(version)?;
        let (spec, is_named) = (self.spec, !self.options.paths);
        let (study, cells) = self.with_cells()?;
        let examples = partition.examples(study)?;
        let sets = partition.cells(study, cells)?;
        progress::begin("describing subdomains", Some(examples.len()));
        let describe = |(at, (example, set)): (usize, (&Vec<_>, _))| {
            progress::advance(1);
            let subdomain = Some(at).filter(|&at| at < partition.count());
            let mut patterns = if notation == Notation::Index {
                cells.indexed(set)
            } else {
                cells.patterns(spec, set)
            };
            patterns.list.extend((!patterns.is_whole).then(|| "…".into()));
            Subdomain {
                id: subdomain_id(subdomain),
                name: subdomain.filter(|_| is_named).map(|at| partition.name(study, at)),
                cells: cells.count(set).to_string(),
                example: Values::of_inputs(spec, example),
                condition: partition.condition(study, subdomain),
                patterns: patterns.list,
            }
        };
        let mut subdomains: Vec<Subdomain> =
            examples.iter().zip(sets).enumerate().map(describe).collect();
        let fault = subdomains.split_off(partition.count()).pop();
        let program = &spec.versions[version].program;

        Ok(VersionPartition {
            version: self.name(version),
            standard: self.criterion(),
            decisions: program.counted_decisions().count(),
            conditions: condition_count(program),
            overlapping: match partition.overlaps(&mut self.study) {
                Verdict::Unknown => None,
                verdict => Some(verdict == Verdict::Yes),
            },
            subdomains,
            fault,
        })
    }
}
