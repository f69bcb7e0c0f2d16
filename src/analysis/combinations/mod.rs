//! Combinations of choices as goals: covering arrays over a spec's categories.
//!
//! A test with a marked choice counts only for that choice's combinations. So the goals fall into
//! *families* that share no test: one of plain choices, and one for each marked choice.

mod array;
mod assess;
mod cover;
mod frames;
mod judge;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::array::Tuples;
use crate::analysis::cells::Categories;
use crate::analysis::solver::{Region, Solver, Verdict};
use crate::analysis::symbolic::{Term, Terms};
use crate::diagnostic::{Diagnostic, Result};
use crate::language::model::{Category, Choice, Group, Spec, Value};
pub(crate) use array::{Literal, Row};
pub(crate) use assess::Gap;
pub(crate) use frames::{MAX_FRAMES, too_many};

const MAX_TUPLES: f64 = 2e7;

/// How many choices each combination has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strength {
    /// This many, from as many categories. With 0, only the spec's groups are combined.
    Of(usize),
    /// One from every category that applies: each frame is a goal.
    All,
}

/// What to combine.
pub(crate) struct Design {
    pub strength: Strength,
    effort: usize,
    seed: u64,
    categories: Vec<Category>,
    groups: Vec<Group>,
    /// For each category, the condition for each choice; then, with a `when`, for it not applying.
    slots: Vec<Vec<Term>>,
}

/// `None` for the family of plain choices.
type Family = Option<Literal>;

impl Design {
    /// Fails if there are too many combinations.
    pub fn new(spec: &Spec, categories: &Categories, strength: Strength) -> Result<Self> {
        let slots: Vec<Vec<Term>> = categories.slots().map(<[Term]>::to_vec).collect();
        let strength = if let Strength::Of(size) = strength {
            Strength::Of(size.min(slots.len()))
        } else {
            strength
        };
        let design = Self {
            strength,
            effort: 1,
            seed: 0,
            categories: spec.categories.clone(),
            groups: spec.groups.clone(),
            slots,
        };
        let tuples = |(members, size): (Vec<usize>, usize)| {
            let mut counts = [vec![1.0], vec![0.0; size]].concat();
            for arity in members.iter().map(|&at| design.slots[at].len() as f64) {
                (1..=size).rev().for_each(|at| counts[at] += counts[at - 1] * arity);
            }
            counts[size]
        };
        if design.sets().map(tuples).sum::<f64>() > MAX_TUPLES {
            let error = Diagnostic::error(format!(
                "{} has over 20 million combinations at this strength",
                spec.file()
            ));
            return Err(error.help("lower the strength, and raise it only for a `group`").into());
        }
        Ok(design)
    }

    pub fn with_effort(self, effort: usize, seed: u64) -> Self {
        Self { effort, seed, ..self }
    }

    /// Each set of categories, with the strength at which it is combined.
    fn sets(&self) -> impl Iterator<Item = (Vec<usize>, usize)> {
        let size = if let Strength::Of(size) = self.strength { size } else { 0 };
        let groups = self
            .groups
            .iter()
            .filter(move |group| group.strength > size && self.strength != Strength::All);
        let groups = groups.map(|group| (group.categories.clone(), group.strength));
        [((0..self.slots.len()).collect(), size)].into_iter().chain(groups).filter(|it| it.1 > 0)
    }

    pub fn slot(&self, (category, slot): Literal) -> Term {
        self.slots[category][slot]
    }

    /// `None` for the slot in which the category does not apply.
    fn choice(&self, (category, slot): Literal) -> Option<&Choice> {
        self.categories[category].choices.get(slot)
    }

    fn literals(&self) -> impl Iterator<Item = Literal> {
        self.slots
            .iter()
            .enumerate()
            .flat_map(|(at, slots)| (0..slots.len()).map(move |slot| (at, slot)))
    }

    fn marked(&self) -> impl Iterator<Item = Literal> {
        self.literals().filter(|&it| self.choice(it).is_some_and(Choice::is_marked))
    }

    fn families(&self) -> impl Iterator<Item = Family> {
        [None].into_iter().chain(self.marked().map(Some))
    }

    /// Whether the family is one goal: its choice, whatever the others are.
    fn is_single(&self, family: Family) -> bool {
        family.and_then(|it| self.choice(it)).is_some_and(|choice| choice.is_once)
    }

    /// The choices that keep a test from counting for the family.
    fn barred(&self, family: Family) -> impl Iterator<Item = Literal> {
        self.marked().filter(move |&it| {
            family.is_none_or(|own| own != it && self.choice(it).is_some_and(|it| it.is_invalid))
        })
    }

    fn rows_of<'r>(&self, family: Family, rows: &'r [Row]) -> impl Iterator<Item = &'r Row> {
        let barred: Vec<Literal> = self.barred(family).collect();
        rows.iter().filter(move |row| {
            let holds = |&(category, slot): &Literal| row[category] as usize == slot;
            family.as_ref().is_none_or(holds) && !barred.iter().any(holds)
        })
    }

    fn taking(&self, terms: &mut Terms, literals: &[Literal]) -> Term {
        terms.all(literals.iter().map(|&it| self.slot(it)))
    }

    fn avoiding(&self, terms: &mut Terms, literals: impl Iterator<Item = Literal>) -> Term {
        literals.fold(Term::TRUE, |all, it| terms.without(all, self.slot(it)))
    }

    /// The condition that a test takes no marked choice but the family's.
    fn unmarked(&self, terms: &mut Terms, family: Family) -> Term {
        self.avoiding(terms, self.marked().filter(|&it| Some(it) != family))
    }

    /// The inputs of `region` that count for the family.
    fn region_of(
        &self,
        family: Family,
        solver: &mut Solver,
        region: &Result<Region, Verdict>,
    ) -> Result<Region, Verdict> {
        let (mut region, clear) =
            (region.clone()?, self.avoiding(&mut solver.terms, self.barred(family)));
        let term = solver.terms.and(family.map_or(Term::TRUE, |it| self.slot(it)), clear);
        match region.add(solver, term) {
            Verdict::Yes => Ok(region),
            verdict => Err(verdict),
        }
    }

    /// The family's goals. With `with_smaller`, also the smaller combinations that a `when` could
    /// leave out of every larger one.
    fn tuples(&self, family: Family, with_smaller: bool) -> Tuples {
        let has_when = with_smaller && self.categories.iter().any(|it| it.when.is_some());
        let own = family.map(|it| it.0);
        let scopes = |(mut members, size): (Vec<usize>, usize)| {
            let is_in = own.is_none_or(|own| members.contains(&own)) && !self.is_single(family);
            members.retain(|&at| Some(at) != own);
            let sizes = (if has_when { 1 } else { size }..=size).filter(move |_| is_in);
            let others = sizes.flat_map(move |size| {
                members.clone().into_iter().combinations(size - own.iter().len())
            });
            others.map(move |others| others.into_iter().merge(own).collect::<Vec<_>>())
        };
        let mut all = self.sets().map(scopes);
        let first: Box<dyn Iterator<Item = _>> = Box::new(all.next().into_iter().flatten());
        let mut scopes = if self.groups.is_empty() {
            first
        } else {
            Box::new(first.chain(all.flatten()).unique())
        }
        .peekable();
        let alone = own.filter(|_| scopes.peek().is_none()).map(|own| vec![own]);
        let is_goal = |it: Literal| match family.filter(|own| own.0 == it.0) {
            Some(own) => own == it,
            None => self.choice(it).is_some_and(|choice| !choice.is_marked()),
        };
        Tuples::new(self.slots.iter().map(Vec::len).collect(), scopes.chain(alone), is_goal)
    }

    /// The slots that some inputs take, by the formulas.
    fn row_at(&self, terms: &Terms, inputs: &[Value]) -> Row {
        let mut known = FxHashMap::default();
        let taken = |slots: &Vec<Term>| {
            slots.iter().position(|&slot| terms.evaluate(slot, inputs, &mut known).is_true())
        };
        self.slots.iter().map(taken).map(|slot| slot.unwrap_or(0) as u32).collect()
    }
}

/// The slots that some inputs take, by the evaluator.
pub(crate) fn row_of(spec: &Spec, inputs: &[Value]) -> Row {
    let slot = |(at, category): (usize, &Category)| {
        spec.choice_of(at, inputs).unwrap_or(category.choices.len())
    };
    spec.categories.iter().enumerate().map(slot).map(|slot| slot as u32).collect()
}
