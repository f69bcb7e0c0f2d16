//! Which combinations of choices are goals, and what a suite covers of them.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::analysis::combinations::{Design, Gap, MAX_FRAMES, Row, Strength, too_many};
use crate::analysis::coverage::WitnessSearch;
use crate::analysis::solver::Verdict;
use crate::analysis::suite::{Choices, Tests, counted_row};
use crate::analysis::symbolic::Term;
use crate::commands::Analysis;
use crate::diagnostic::{Diagnostic, Result, some_of};
use crate::report::{Combination, Combinations, GoalStatus, NamedChoice};

/// The strength where a version has no decision to cover.
const USUAL: Strength = Strength::Of(2);

impl Analysis<'_> {
    pub(crate) fn choices(&mut self, version: usize) -> Result<Choices> {
        let mut invalid = Vec::new();
        if self.spec.categories.iter().flat_map(|it| &it.choices).any(|it| it.is_invalid) {
            for (category, slots) in self.spec.categories.iter().zip(self.categories()?.slots()) {
                invalid.extend(
                    category.choices.iter().zip(slots).filter(|it| it.0.is_invalid).map(|it| *it.1),
                );
            }
        }
        Ok(Choices { design: self.design(version)?, invalid })
    }

    /// `None` where no combination is a goal.
    fn design(&mut self, version: usize) -> Result<Option<Rc<Design>>> {
        let spec = self.spec;
        let has_goals = spec.versions[version].program.counted_decisions().next().is_some();
        let strength = match self.options.strength {
            None if has_goals || spec.categories.is_empty() => Strength::Of(0),
            given => given.unwrap_or(USUAL),
        };
        if strength == Strength::Of(0) && spec.groups.is_empty() {
            return Ok(None);
        }
        if spec.categories.is_empty() {
            let error = Diagnostic::error(format!("{} has no category to combine", spec.file()));
            return Err(error
                .help("`category zone` makes a choice of each value of the input `zone`")
                .into());
        }
        let categories = self.categories()?;
        let design = Design::new(spec, &categories, strength)?
            .with_effort(self.options.effort, self.options.seed);
        if strength == Strength::All {
            let (_, cells) = self.with_cells()?;
            if design.count_frames(|passes| cells.count_where(passes)) > MAX_FRAMES.into() {
                return Err(too_many().into());
            }
        }
        let terms = self.prover.terms();
        let read: FxHashSet<usize> =
            categories.slots().flatten().flat_map(|&slot| terms.support(slot).to_vec()).collect();
        let unread = spec
            .input_columns
            .iter()
            .filter(|it| !it.is_removed && !it.ty.is_compound() && !it.ty.is_ordered());
        let unread: Vec<String> = unread
            .filter(|it| !read.contains(&it.leaves.start))
            .map(|it| format!("`{}`", it.name))
            .collect();
        let warning = Diagnostic::warning(format!(
            "the combinations leave out {}, which no category reads",
            some_of(unread.iter().map(String::as_str), 8)
        ));
        let warning = warning.help("`category NAME` makes a choice of each value of an input");
        if !unread.is_empty() && strength != Strength::Of(0) && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
        Ok(Some(design.into()))
    }

    /// Also gives the positions of some tests that are enough to cover the same.
    pub(crate) fn combinations(
        &mut self,
        version: usize,
        tests: &dyn Tests,
    ) -> Result<Option<(Combinations, Vec<usize>)>> {
        let (spec, Some(design)) = (self.spec, self.design(version)?) else { return Ok(None) };
        let (mut rows, mut places, mut seen) =
            (Vec::<Row>::new(), Vec::new(), FxHashSet::default());
        for place in 0..tests.count() {
            let row = tests
                .test(place)?
                .runnable(spec)
                .ok()
                .and_then(|it| counted_row(spec, version, &it));
            if let Some(row) = row.filter(|row| seen.insert(row.clone())) {
                rows.push(row);
                places.push(place);
            }
        }
        let found = design.assess(&mut WitnessSearch::new(&mut self.prover, version)?, &rows)?;
        let needed = rows
            .iter()
            .zip(places)
            .filter(|it| found.needed.contains(it.0))
            .map(|it| it.1)
            .collect();
        let named = |(category, slot): (usize, usize)| {
            let category = &spec.categories[category];
            (
                category.name.clone(),
                category.choices.get(slot).map_or("n/a".into(), |it| it.name.clone()),
            )
        };
        let list =
            found.gaps.into_iter().map(|Gap { choices, verdict, count, reason }| Combination {
                choices: choices.into_iter().map(named).collect(),
                status: match verdict {
                    Verdict::Yes => GoalStatus::Missed,
                    Verdict::No => GoalStatus::Infeasible,
                    Verdict::Unknown => GoalStatus::Undecided,
                },
                count,
                reason,
            });
        let strength = if let Strength::Of(size) = design.strength { Some(size) } else { None };
        let groups =
            spec.groups.iter().filter(|it| strength.is_some_and(|size| it.strength > size));
        let report = Combinations {
            strength,
            groups: groups.map(|it| it.name.clone()).collect(),
            total: found.covered + found.missed + found.infeasible + found.undecided,
            covered: found.covered,
            missed: found.missed,
            infeasible: found.infeasible,
            undecided: found.undecided,
            list: list.collect(),
        };
        Ok(Some((report, needed)))
    }

    /// For each choice of a category, the condition that an input takes it.
    pub(super) fn choice_terms(&mut self, category: usize) -> Result<Vec<Term>> {
        let (category, prover, mut terms) =
            (&self.spec.categories[category], &mut self.prover, Vec::new());
        let mut rest = category.when.as_ref().map_or(Ok(Term::TRUE), |it| prover.predicate(it))?;
        for choice in &category.choices {
            let test = choice.test.as_ref().map_or(Ok(Term::TRUE), |it| prover.predicate(it))?;
            terms.push(prover.terms().and(rest, test));
            rest = prover.terms().without(rest, test);
        }
        Ok(terms)
    }

    /// The choices that no test takes without a fault, unless it is proved that no input takes them.
    pub(crate) fn unreached_choices(
        &mut self,
        version: usize,
        tests: &dyn Tests,
    ) -> Result<Vec<NamedChoice>> {
        let (spec, mut domain, mut open) = (self.spec, self.prover.domain(), Vec::new());
        for at in 0..spec.categories.len() {
            for (slot, taken) in self.choice_terms(at)?.into_iter().enumerate() {
                let verdict = self.prover.solver.best_effort(|solver| domain.allows(solver, taken));
                open.extend((verdict != Verdict::No).then_some((at, slot)));
            }
        }
        for row in 0..tests.count() {
            if open.is_empty() {
                break;
            }
            let Ok(inputs) = tests.test(row)?.runnable(spec) else { continue };
            let is_taken = |&(category, slot): &(usize, usize)| {
                spec.choice_of(category, &inputs) == Some(slot)
            };
            if open.iter().any(is_taken) && !spec.run(version, &inputs, &mut ()).is_fault() {
                open.retain(|it| !is_taken(it));
            }
        }
        let named = |(category, slot): (usize, usize)| {
            let category = &spec.categories[category];
            NamedChoice {
                category: category.name.clone(),
                choice: category.choices[slot].name.clone(),
            }
        };
        Ok(open.into_iter().map(named).collect())
    }
}
