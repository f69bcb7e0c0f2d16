//! `pdt check`: gaps, overlaps, dead branches, cut cells and faults.

use crate::analysis::coverage::{Aim, Goal, WitnessSearch, dead_branches, faults};
use crate::analysis::partition::cell_cuts;
use crate::commands::Analysis;
use crate::commands::steps::cuts::grouped_warnings;
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{Spec, Version};
use crate::report::{CheckReport, CutFound, FaultFound, Place, Values, VersionCheck};

impl Analysis<'_> {
    /// Looks for gaps, overlaps, empty choices, dead branches, cut cells and faults.
    pub fn check(&mut self) -> Result<CheckReport> {
        let spec = self.spec;
        let categories = self.categories()?;
        let cells = self.domain.cells_if_cheap(&mut self.prover, &categories);
        let count = cells.map(|cells| cells.count(cells.all).to_string());
        let (mut versions, mut all_faults, mut cuts_of) = (Vec::new(), Vec::new(), Vec::new());
        for (index, version) in spec.versions.iter().enumerate().filter(|it| it.1.is_declared) {
            let prover = &mut self.prover;
            let cuts = cell_cuts(prover, &categories, index, usize::MAX)?;
            let found = faults(prover, index)?;
            if found.is_empty() {
                prover.may_pass_bound(index)?;
            }
            let mut dead = dead_branches(&mut WitnessSearch::new(prover, index)?);
            if !dead.is_empty() && prover.is_limited(index)? {
                dead.clear();
            }
            versions.push(VersionCheck {
                version: version.name.clone(),
                decisions: version.program.counted_decisions().count(),
                conditions: version.program.condition_count(),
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
                text: spec.sources.opening(span),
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
            complete: self.prover.is_complete(),
        })
    }
}

fn dead_branch(spec: &Spec, version: &Version, goal: &Goal) -> Diagnostic {
    let text = &version.program.decisions[goal.decision].text;
    let outcome = goal.aim == Aim::Outcome(true);
    Diagnostic::warning(format!("`{text}` is never {outcome} in version {}", version.name))
        .at(&spec.sources, goal.span(&version.program))
        .help("remove the dead branch, or mend the condition that hides it")
}
