//! Formulas about each condition of a decision at one site. None of them includes the condition
//! that the site is reached.

use super::Vector;
use crate::analysis::symbolic::{Site, Term, Terms};
use crate::language::model::{Flavour, Logic, Seen, Value};

pub(crate) struct Formulas {
    pub site: Site,
    /// For each condition, the formula that it is evaluated rather than skipped.
    pub evaluated: Vec<Term>,
    /// For each condition and value (false first), the formula that no later operand masks it.
    unmasked: Vec<[Term; 2]>,
    /// For each condition, the formula that the later operands, skipped or not, let it decide the
    /// outcome. An undefined condition may count as either value.
    sensitized: Vec<Term>,
}

/// The formulas that a node of the decision's tree inherits from its ancestors and siblings.
#[derive(Clone, Copy)]
struct Context {
    evaluated: Term,
    unmasked: [Term; 2],
    sensitized: Term,
}

impl Formulas {
    pub fn new(terms: &mut Terms, logic: &Logic, site: Site) -> Self {
        let mut formulas =
            Self { site, evaluated: Vec::new(), unmasked: Vec::new(), sensitized: Vec::new() };
        formulas.descend(
            terms,
            logic,
            Context { evaluated: Term::TRUE, unmasked: [Term::TRUE; 2], sensitized: Term::TRUE },
        );
        formulas
    }

    fn descend(&mut self, terms: &mut Terms, logic: &Logic, context: Context) {
        match logic {
            Logic::Condition(_) => {
                self.evaluated.push(context.evaluated);
                self.unmasked.push(context.unmasked);
                self.sensitized.push(context.sensitized);
            }
            Logic::Not(operand) => {
                self.descend(
                    terms,
                    operand,
                    Context { unmasked: [context.unmasked[1], context.unmasked[0]], ..context },
                );
            }
            Logic::Chain { stops_on, operands } => {
                let passing = usize::from(!stops_on);
                let passes: Vec<Term> = operands
                    .iter()
                    .map(|operand| self.has(terms, operand, !stops_on, false))
                    .collect();
                let mut contexts = vec![context; operands.len()];
                for at in (1..operands.len()).rev() {
                    let could_pass = self.has(terms, &operands[at], !stops_on, true);
                    contexts[at - 1].unmasked[passing] =
                        terms.and(contexts[at].unmasked[passing], passes[at]);
                    contexts[at - 1].sensitized = terms.and(contexts[at].sensitized, could_pass);
                }
                let mut evaluated = context.evaluated;
                for (at, operand) in operands.iter().enumerate() {
                    self.descend(terms, operand, Context { evaluated, ..contexts[at] });
                    evaluated = terms.and(evaluated, passes[at]);
                }
            }
        }
    }

    /// The formula that a node has this value. If `lenient`, undefined conditions may take either.
    fn has(&self, terms: &mut Terms, logic: &Logic, value: bool, lenient: bool) -> Term {
        match logic {
            Logic::Condition(at) if lenient => self.agrees(terms, *at, value),
            Logic::Condition(at) => terms.is(self.site.values[*at], value),
            Logic::Not(operand) => self.has(terms, operand, !value, lenient),
            Logic::Chain { stops_on, operands } => {
                let each: Vec<Term> = operands
                    .iter()
                    .map(|operand| self.has(terms, operand, value, lenient))
                    .collect();
                if value == *stops_on { terms.any(each) } else { terms.all(each) }
            }
        }
    }

    /// The formula that the condition has this value or is undefined.
    pub fn agrees(&self, terms: &mut Terms, condition: usize, value: bool) -> Term {
        let has_value = terms.is(self.site.values[condition], value);
        terms.or(self.site.undefined[condition], has_value)
    }

    /// The formula that the condition is evaluated, with this value.
    pub fn takes(&self, terms: &mut Terms, condition: usize, value: bool) -> Term {
        let has_value = terms.is(self.site.values[condition], value);
        terms.and(self.evaluated[condition], has_value)
    }

    /// The formula that the condition is evaluated with this value and unmasked: [`Vector::shows`].
    pub fn shows(&self, terms: &mut Terms, condition: usize, value: bool) -> Term {
        let takes = self.takes(terms, condition, value);
        terms.and(takes, self.unmasked[condition][usize::from(value)])
    }

    /// The formula that the condition is evaluated, and flipping it alone could change the outcome.
    /// It holds in both halves of a unique-cause pair.
    pub fn decides(&self, terms: &mut Terms, condition: usize) -> Term {
        terms.and(self.evaluated[condition], self.sensitized[condition])
    }

    /// The formula that the condition has the value in `seen`. It does not constrain whether the
    /// condition is evaluated or skipped.
    pub fn is_as_seen(&self, terms: &mut Terms, condition: usize, seen: Seen) -> Term {
        let undefined = self.site.undefined[condition];
        let Some(value) = seen.value() else {
            return if seen == Seen::Undefined { undefined } else { Term::TRUE };
        };
        let has_value = terms.is(self.site.values[condition], value);
        if seen.evaluated().is_some() { has_value } else { terms.without(has_value, undefined) }
    }

    pub fn gives(&self, terms: &mut Terms, vector: &Vector) -> Term {
        let each: Vec<Term> = vector
            .seen
            .iter()
            .enumerate()
            .map(|(at, &seen)| self.is_as_seen(terms, at, seen))
            .collect();
        terms.all_by_halves(&each)
    }

    /// The formula that this evaluation forms an independence pair for `condition` with `vector`,
    /// in which that condition must be unmasked.
    pub fn pairs_with(
        &self,
        terms: &mut Terms,
        vector: &Vector,
        condition: usize,
        flavour: Flavour,
    ) -> Term {
        let agreement = |(at, &seen): (usize, &Seen)| match (flavour, seen.value()) {
            (Flavour::Masking, _) | (_, None) => Term::TRUE,
            _ if at == condition => Term::TRUE,
            _ if at < condition && seen.evaluated().is_some() => self.is_as_seen(terms, at, seen),
            (Flavour::UniqueCause, Some(value)) => self.agrees(terms, at, value),
            (Flavour::ShortCircuit, _) => Term::TRUE,
        };
        let each: Vec<Term> = vector.seen.iter().enumerate().map(agreement).collect();
        let all = terms.all_by_halves(&each);
        let shows = self.shows(terms, condition, vector.seen[condition] != Seen::True);
        terms.and(all, shows)
    }

    /// The vector that these inputs produce at this site.
    pub fn read(
        &self,
        terms: &Terms,
        logic: &Logic,
        inputs: &[Value],
        keep_skipped: bool,
    ) -> Vector {
        let mut known = rustc_hash::FxHashMap::default();
        let mut holds = |term| terms.evaluate(term, inputs, &mut known).is_true();
        let conditions = self.site.values.iter().zip(&self.site.undefined);
        let values: Vec<Option<bool>> = conditions
            .map(|(&value, &undefined)| (!holds(undefined)).then(|| holds(value)))
            .collect();
        Vector::of_values(logic, &values, keep_skipped)
    }
}
