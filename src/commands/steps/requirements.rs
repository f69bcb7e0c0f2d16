//! Traces each requirement to its decisions and choices, their goals, and the tests.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::solver::Verdict;
use crate::analysis::suite::Tests;
use crate::commands::{Analysis, Suite};
use crate::diagnostic::{Result, counted, nearest, some_of};
use crate::files::cases::TestCases;
use crate::files::reviews::read_requirements;
use crate::language::model::{DecisionId, Observer, Seen};
use crate::report::{GoalResult, GoalStatus, Goals, Place, Requirement, Requirements, Traced};

const MAX_NAMED: usize = 4;

/// What is tagged with one requirement.
#[derive(Default)]
struct Tagged {
    decisions: IndexSet<DecisionId>,
    choices: IndexSet<(usize, usize)>,
    rows: IndexSet<usize>,
}

/// What one test goes through.
#[derive(Default)]
struct Reach {
    decisions: FxHashSet<DecisionId>,
    choices: Vec<Option<usize>>,
    passes: bool,
}

impl Observer<'_> for Reach {
    fn decided(&mut self, decision: DecisionId, _conditions: &[Seen], _outcome: bool) {
        self.decisions.insert(decision);
    }
}

impl Analysis<'_> {
    /// Reads the list of all requirements, as `--requirements` does. Later reports trace each one.
    pub fn use_requirements(&mut self, table: &Suite) -> Result<()> {
        self.requirements = Some(read_requirements(&table.0)?);
        Ok(())
    }

    /// `None` if no requirement is named anywhere. The first of `tests` are those of `given`.
    pub(super) fn trace<'t>(
        &mut self,
        version: usize,
        goals: &Goals,
        (tests, given): (&dyn Tests, Option<&TestCases>),
        id: impl Fn(usize) -> &'t str,
    ) -> Result<Option<Requirements>> {
        let (spec, decisions) = (self.spec, &self.spec.versions[version].program.decisions);
        let listed: IndexMap<String, String> =
            self.requirements.iter().flatten().map(|it| (it.id.clone(), it.text.clone())).collect();
        let mut all: IndexMap<&str, Tagged> =
            listed.keys().map(|id| (id.as_str(), Tagged::default())).collect();
        for tag in &spec.tags {
            let tagged = all.entry(&tag.id).or_default();
            tagged.decisions.extend(tag.decisions(&spec.versions[version]));
            tagged.choices.extend(tag.choices(&spec.categories));
        }
        let (mut untagged_tests, mut has_column) = (Vec::new(), false);
        for row in 0..given.map_or(0, Tests::count) {
            let Some(named) = given.and_then(|it| it.requirements(row, |id| all.contains_key(id)))
            else {
                break;
            };
            has_column = true;
            untagged_tests.extend(named.is_empty().then(|| id(row).to_owned()));
            named.into_iter().for_each(|name| _ = all.entry(name).or_default().rows.insert(row));
        }
        if all.is_empty() {
            return Ok(None);
        }
        let reaches = (0..tests.count())
            .map(|row| self.reach(version, tests, row))
            .collect::<Result<Vec<_>>>()?;
        let of_decision: FxHashMap<DecisionId, Vec<&GoalResult>> =
            goals.list.iter().into_group_map_by(|goal| goal.decision).into_iter().collect();
        let mut list = Vec::new();
        for (&name, tagged) in &all {
            let traced = |&at: &DecisionId| {
                traced_decision(
                    Place::new(&spec.sources, decisions[at].span),
                    &decisions[at].text,
                    &of_decision[&at],
                )
            };
            let mut code = tagged.decisions.iter().map(traced).collect_vec();
            for &(category, choice) in &tagged.choices {
                let takes = |row: &usize| {
                    reaches[*row].as_ref().is_some_and(|it| it.choices[category] == Some(choice))
                };
                let tests = (0..reaches.len()).find(takes).map(|row| id(row).to_owned());
                code.push(self.traced_choice((category, choice), tests)?);
            }
            code.sort_by_key(|it| it.place.span);
            let mut gaps = Vec::new();
            if self.requirements.is_some() && !listed.contains_key(name) {
                let meant = nearest(name, listed.keys().map(String::as_str))
                    .map(|it| format!(", but {it} is"));
                gaps.push(format!(
                    "it is not in the list of requirements{}",
                    meant.unwrap_or_default()
                ));
            }
            let open: usize = code.iter().map(|it| it.open).sum();
            gaps.extend(
                (code.is_empty() && !spec.tags.is_empty())
                    .then(|| "no decision or choice is tagged with it".into()),
            );
            gaps.extend(
                (open > 0).then(|| format!("no test meets {} of it", counted(open, "goal"))),
            );
            let is_untested = tagged.rows.is_empty() && (has_column || code.is_empty());
            gaps.extend(is_untested.then(|| "no test is tagged with it".into()));
            gaps.extend(faults_of_tests(tagged, &reaches, &id));
            let tests = tagged.rows.iter().map(|&row| id(row).to_owned()).collect();
            let text = listed.get(name).filter(|text| !text.is_empty()).cloned();
            list.push(Requirement { id: name.to_owned(), text, code, tests, gaps });
        }
        let is_tagged = |at: &DecisionId| {
            spec.tags.is_empty() || all.values().any(|it| it.decisions.contains(at))
        };
        let untagged =
            goals.list.iter().map(|goal| goal.decision).dedup().filter(|at| !is_tagged(at));
        let untagged_decisions =
            untagged.map(|at| Place::new(&spec.sources, decisions[at].span)).collect();
        Ok(Some(Requirements { list, untagged_decisions, untagged_tests }))
    }

    /// `None` for a test that cannot run, or faults.
    fn reach(&self, version: usize, tests: &dyn Tests, row: usize) -> Result<Option<Reach>> {
        let (spec, mut reach) = (self.spec, Reach::default());
        let Ok(inputs) = tests.test(row)?.runnable(spec) else { return Ok(None) };
        let outcome = spec.run(version, &inputs, &mut reach);
        reach.choices = (0..spec.categories.len()).map(|at| spec.choice_of(at, &inputs)).collect();
        reach.passes = tests.mismatch(row, version, &outcome).is_none();
        Ok((!outcome.is_fault()).then_some(reach))
    }

    /// `test` is one that takes the choice, if any does.
    fn traced_choice(
        &mut self,
        (at, slot): (usize, usize),
        test: Option<String>,
    ) -> Result<Traced> {
        let (category, term) = (&self.spec.categories[at], self.choice_terms(at)?[slot]);
        let mut domain = self.prover.domain();
        let is_open = test.is_none()
            && self.prover.solver.best_effort(|solver| domain.allows(solver, term)) != Verdict::No;
        Ok(Traced {
            place: Place::new(&self.spec.sources, category.choices[slot].span),
            text: format!("{}: {}", category.name, category.choices[slot].name),
            goals: Vec::new(),
            covered: test.iter().len(),
            open: is_open.into(),
            tests: Vec::from_iter(test),
        })
    }
}

fn traced_decision(place: Place, text: &str, goals: &[&GoalResult]) -> Traced {
    let count = |statuses: &[GoalStatus]| {
        goals.iter().filter(|goal| statuses.contains(&goal.status)).count()
    };
    let tests = goals.iter().flat_map(|goal| goal.tests.iter().take(1 + usize::from(goal.is_pair)));
    Traced {
        place,
        text: text.to_owned(),
        goals: goals.iter().map(|goal| goal.id.clone()).collect(),
        covered: count(&[GoalStatus::Covered]),
        open: count(&[GoalStatus::Missed, GoalStatus::Undecided]),
        tests: tests.unique().cloned().collect(),
    }
}

/// The gaps that come from tests that are tagged with a requirement, and do not bear it out.
fn faults_of_tests<'t>(
    tagged: &Tagged,
    reaches: &[Option<Reach>],
    id: &impl Fn(usize) -> &'t str,
) -> Vec<String> {
    let has_code = !tagged.decisions.is_empty() || !tagged.choices.is_empty();
    let is_reached = |reach: &Reach| {
        tagged.decisions.iter().any(|at| reach.decisions.contains(at))
            || tagged.choices.iter().any(|&(at, slot)| reach.choices[at] == Some(slot))
    };
    let mut faults = IndexMap::<&str, Vec<&str>>::new();
    for &row in &tagged.rows {
        let fault = match &reaches[row] {
            None => "tagged, but with no result",
            Some(reach) if !reach.passes => "tagged, but failing",
            Some(reach) if has_code && !is_reached(reach) => {
                "tagged, but reaching none of its code"
            }
            Some(_) => continue,
        };
        faults.entry(fault).or_default().push(id(row));
    }
    faults
        .into_iter()
        .map(|(fault, ids)| format!("{fault}: {}", some_of(ids.into_iter(), MAX_NAMED)))
        .collect()
}
