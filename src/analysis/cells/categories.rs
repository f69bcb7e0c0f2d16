//! Proves that each category has no gap or overlap, and computes its choices' shares.

use crate::analysis::solver::{Prover, Region, Verdict};
use crate::analysis::symbolic::{Term, Terms};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::language::model::{Category, Choice, Number, Op, Spec, Value};

/// A category as one level of the decision diagram. A slot is one branch of that level.
#[derive(Clone)]
pub(super) struct Level {
    pub category: usize,
    pub is_conditional: bool,
    /// The condition for each choice; then, if the category has a `when`, for it not applying.
    pub slots: Vec<Term>,
    /// One for each slot.
    pub shares: Vec<Number>,
}

impl Level {
    pub fn choice_count(&self) -> usize {
        self.slots.len() - usize::from(self.is_conditional)
    }
}

/// The categories as formulas. These are cheap to build even where the cells are not.
pub(crate) struct Categories {
    /// In the spec's order.
    pub(super) levels: Vec<Level>,
}

impl Categories {
    /// Fails where a category has a gap or an overlap. Warns of each empty choice.
    pub fn new(prover: &mut Prover, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let mut checker =
            CategoryChecker { domain: prover.domain(), errors: Vec::new(), warnings: Vec::new() };
        let levels = (0..prover.spec.categories.len()).map(|index| checker.level(prover, index));
        let levels = levels.collect::<Result<_>>()?;
        Error::unless_empty(checker.errors)?;
        warnings.append(&mut checker.warnings);
        Ok(Self { levels })
    }

    /// For each category, the condition for each choice; then, with a `when`, for it not applying.
    pub fn slots(&self) -> impl Iterator<Item = &[Term]> {
        self.levels.iter().map(|level| &level.slots[..])
    }

    /// The condition that an input lies in the same cell as `inputs`.
    pub fn cell_of(&self, terms: &mut Terms, inputs: &[Value]) -> Term {
        let slots = self.levels.iter().flat_map(|level| &level.slots).copied();
        let taken: Vec<Term> = slots.filter(|&slot| terms.holds(slot, inputs)).collect();
        terms.all(taken)
    }

    /// Whether the term is syntactically equal to the condition of some slot.
    pub fn has_choice(&self, term: Term) -> bool {
        self.levels.iter().any(|level| level.slots.contains(&term))
    }

    /// The condition that a run and its twin (a second copy of the inputs) lie in the same cell.
    pub fn shared_by_twins(&self, terms: &mut Terms) -> Term {
        let mut same = Term::TRUE;
        for &slot in self.levels.iter().flat_map(|level| &level.slots[1..]) {
            let twin = terms.twin(slot);
            let agree = terms.apply(Op::Eq, &[slot, twin]);
            same = terms.and(same, agree);
        }
        same
    }
}

struct CategoryChecker {
    domain: Region,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl CategoryChecker {
    fn level(&mut self, prover: &mut Prover, index: usize) -> Result<Level> {
        let spec = prover.spec;
        let category = &spec.categories[index];
        let applies =
            category.when.as_ref().map_or(Ok(Term::TRUE), |when| prover.predicate(when))?;
        let (mut slots, mut weights) = (Vec::new(), Vec::new());
        let mut taken = Term::FALSE;
        for (position, choice) in category.choices.iter().enumerate() {
            let test = match &choice.test {
                Some(test) => prover.predicate(test)?,
                None => prover.terms().not(taken),
            };
            let slot = prover.terms().and(applies, test);
            let twice =
                if choice.test.is_some() { prover.terms().and(slot, taken) } else { Term::FALSE };
            if let Ok(inputs) = self.domain.find(&mut prover.solver, twice) {
                self.errors.push(overlap(prover, category, position, &inputs)?);
            }
            let is_empty = self.domain.allows(&mut prover.solver, slot) == Verdict::No;
            if is_empty {
                self.warnings.push(empty_choice(spec, category, choice));
            }
            weights.push(if is_empty { Number::ZERO } else { choice.weight.clone() });
            slots.push(slot);
            taken = prover.terms().or(taken, test);
        }
        let left_over = prover.terms().without(applies, taken);
        if category.choices.iter().all(|choice| choice.test.is_some())
            && let Ok(inputs) = self.domain.find(&mut prover.solver, left_over)
        {
            prover.confirm(&inputs, spec.choice_of(index, &inputs).is_none())?;
            self.errors.push(gap(spec, category, &inputs));
        }
        let mut shares = shares_of(weights);
        let is_conditional = category.when.is_some();
        if is_conditional {
            slots.push(prover.terms().not(applies));
            shares.push(Number::ONE);
        }
        Ok(Level { category: index, is_conditional, slots, shares })
    }
}

fn shares_of(weights: Vec<Number>) -> Vec<Number> {
    let total = weights.iter().fold(Number::ZERO, |sum, weight| sum + weight);
    let share = |weight: Number| if weight.is_zero() { weight } else { weight / &total };
    weights.into_iter().map(share).collect()
}

fn empty_choice(spec: &Spec, category: &Category, choice: &Choice) -> Diagnostic {
    let message =
        format!("no input meets choice `{}` of category `{}`", choice.name, category.name);
    Diagnostic::warning(message)
        .at(&spec.sources, choice.span)
        .help("remove the choice, or check it against the inputs' ranges and the assumptions")
}

fn overlap(
    prover: &Prover,
    category: &Category,
    later: usize,
    inputs: &[Value],
) -> Result<Diagnostic> {
    let spec = prover.spec;
    let is_met = |at: &usize| {
        category.choices[*at].test.as_ref().is_some_and(|test| spec.holds(test, inputs))
    };
    let earlier = (0..later).find(is_met);
    prover.confirm(inputs, earlier.is_some() && is_met(&later))?;
    let (earlier, later) = (&category.choices[earlier.unwrap_or(0)], &category.choices[later]);
    let message = format!(
        "choices `{}` and `{}` of category `{}` overlap",
        earlier.name, later.name, category.name
    );
    Ok(Diagnostic::error(message)
        .at(&spec.sources, later.span)
        .note(format!("both hold for {}", spec.show_inputs(inputs)))
        .help("narrow one of them, so that each input meets exactly one choice"))
}

fn gap(spec: &Spec, category: &Category, inputs: &[Value]) -> Diagnostic {
    let help = "add a choice for such inputs, such as `other: otherwise`, \
                or rule them out with `assume`";
    Diagnostic::error(format!("category `{}` has a gap", category.name))
        .at(&spec.sources, category.span)
        .note(format!("no choice holds for {}", spec.show_inputs(inputs)))
        .help(help)
}
