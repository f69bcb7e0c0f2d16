//! Splits each input's range into parts, at every constant that the code compares it with. The
//! parts of a choice share its weight equally, which gives a distribution within cut cells.

use std::collections::BTreeSet;

use dashu_base::Abs;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Categories;
use super::categories::Level;
use crate::analysis::solver::Prover;
use crate::analysis::symbolic::{Axis, Cut, Node, Reads, Sort, Term, Terms, ValueSet, Var};
use crate::language::model::{Number, Op, Type, Value};

/// An input with at most this many values is enumerated, so even a test of its bits splits it.
const MAX_TRIED: usize = 256;
/// Values are drawn from an unbounded part up to at least this far beyond its finite end.
const LEAST_REACH: u32 = 100;

/// An interval of one input's values, or one string that stands for all that are treated alike.
pub(super) struct Part {
    pub set: ValueSet,
    pub member: Value,
    /// The shares of one input's parts add up to 1.
    pub share: Number,
    pub rough_share: f64,
}

/// An input, and for each of its parts whether some term holds there.
type PartMask = (Var, Vec<bool>);

pub(crate) struct Parts {
    /// For each input, in order along its axis.
    pub(super) of_input: Vec<Vec<Part>>,
    /// The categories that the parts' shares cannot express, such as those on several inputs.
    pub(super) tied: Vec<Level>,
    /// The assumptions' conjuncts.
    pub(super) assumed: Vec<Term>,
    /// How far beyond its finite end an unbounded part is sampled.
    pub(super) reach: Number,
    /// The comparisons that are constant on each part, with the values that make them true. A
    /// comparison of strings may have no such set.
    tests: FxHashMap<Term, Option<ValueSet>>,
}

impl Parts {
    /// Splits at every comparison in `code`. Without categories, an input's parts weigh the same.
    pub fn new(prover: &mut Prover, categories: Option<&Categories>, mut code: Vec<Term>) -> Self {
        let levels = categories.map_or(&[][..], |categories| &categories.levels);
        let assumptions = prover.assumptions.clone();
        let assumed = prover.terms().all(assumptions);
        code.extend(levels.iter().flat_map(|level| &level.slots).chain([&assumed]));
        let mut parts = Self {
            of_input: Vec::new(),
            tied: Vec::new(),
            assumed: prover.terms().conjuncts(assumed),
            reach: LEAST_REACH.into(),
            tests: FxHashMap::default(),
        };
        let tests = parts.find_tests(prover.terms(), code);
        let divided = tests.iter().enumerate().map(|(var, tests)| parts.divide(prover, var, tests));
        parts.of_input = divided.collect();

        let terms = &prover.solver.terms;
        let mut own_levels = vec![Vec::new(); tests.len()];
        for level in levels {
            let slots: Option<Vec<_>> =
                level.slots.iter().map(|&slot| parts.truth_by_part(terms, slot)).collect();
            match slots.filter(|slots| slots.iter().all(|(var, _)| *var == slots[0].0)) {
                Some(slots) => own_levels[slots[0].0].push((level, slots)),
                None => parts.tied.push(level.clone()),
            }
        }
        let mut possible: Vec<_> = parts.of_input.iter().map(|it| vec![true; it.len()]).collect();
        for (var, meets) in
            parts.assumed.iter().filter_map(|&term| parts.truth_by_part(terms, term))
        {
            possible[var].iter_mut().zip(meets).for_each(|(possible, meets)| *possible &= meets);
        }
        for (var, (levels, possible)) in own_levels.iter().zip(possible).enumerate() {
            parts.share_out(terms, var, &tests[var], levels, &possible);
        }
        parts
    }

    /// The input that a term reads, and for each of its parts whether the term holds there. `None`
    /// if it reads another input too, or may be true and false within a part.
    pub(super) fn truth_by_part(&self, terms: &Terms, term: Term) -> Option<PartMask> {
        let Reads::One(var) = terms.facts(term).reads else { return None };
        let (axis, parts) = (&terms.variables[var].axis, self.of_input.get(var)?);
        if let Some(Some(set)) = self.tests.get(&term) {
            return Some((var, parts.iter().map(|part| axis.holds(set, &part.member)).collect()));
        }
        let (mut met, mut waiting) = (FxHashSet::default(), vec![term]);
        while let Some(next) = waiting.pop() {
            if met.insert(next) && !self.tests.contains_key(&next) {
                waiting.extend(connected(terms, next)?);
            }
        }
        let mut values = vec![Value::Bool(false); var + 1];
        let holds = |part: &Part| {
            values[var] = part.member.clone();
            terms.holds(term, &values)
        };
        Some((var, parts.iter().map(holds).collect()))
    }

    /// For each input, the comparisons that divide it.
    fn find_tests(&mut self, terms: &mut Terms, mut waiting: Vec<Term>) -> Vec<Vec<Term>> {
        let (mut of_input, mut met) = (vec![Vec::new(); terms.input_count()], FxHashSet::default());
        while let Some(next) = waiting.pop() {
            if !met.insert(next) {
                continue;
            }
            match terms.node(next) {
                Node::App(_, args) => waiting.extend(args),
                Node::Const(value) => {
                    let size = value.exact().filter(|_| value.size() < 31).unwrap_or_default();
                    self.reach = (size.abs() * Number::from(2)).max(self.reach.clone());
                }
                Node::Var(_) => {}
            }
            let facts = terms.facts(next);
            if facts.sort != Sort::Bool || connected(terms, next).is_some() {
                continue;
            }
            let Reads::One(var) = facts.reads else {
                waiting.extend(terms.spread_over_table(next));
                continue;
            };
            let set = terms.as_set(next).map(|(_, set)| set);
            let set = set.or_else(|| terms.set_by_trial(next, var, MAX_TRIED));
            if set.is_some() || terms.variables[var].axis == Axis::Text {
                self.tests.insert(next, set);
                of_input[var].push(next);
            }
        }
        of_input
    }

    /// The parts of an input, without their shares.
    fn divide(&self, prover: &mut Prover, var: Var, tests: &[Term]) -> Vec<Part> {
        let part = |set, member| Part { set, member, share: Number::ZERO, rough_share: 0.0 };
        let variable = &prover.solver.terms.variables[var];
        let (axis, span) = (variable.axis.clone(), variable.span.clone());
        if axis == Axis::Text {
            let cases = prover.solver.string_cases(var, tests);
            let cases = cases.unwrap_or_else(|| named_strings(&prover.solver.terms, tests));
            return cases.into_iter().map(|text| part(span.clone(), text)).collect();
        }
        let sets = tests.iter().filter_map(|test| self.tests[test].as_ref());
        let cuts = sets.flat_map(ValueSet::intervals).flat_map(|(low, high)| [low, high]);
        let cuts: BTreeSet<&Cut> = cuts.flatten().collect();
        let ends: Vec<_> = [None].into_iter().chain(cuts.into_iter().map(Some)).collect();
        let intervals = ends.iter().enumerate().map(|(at, &low)| {
            ValueSet::between(low, ends.get(at + 1).copied().flatten()).intersection(&span)
        });
        intervals.filter_map(|set| Some(part(set.clone(), axis.simplest(&set)?))).collect()
    }

    /// Sets the shares of an input's parts. `levels` are the categories that read only this input,
    /// with the parts in each slot. `possible` marks the parts that the assumptions allow.
    fn share_out(
        &mut self,
        terms: &Terms,
        var: Var,
        tests: &[Term],
        levels: &[(&Level, Vec<PartMask>)],
        possible: &[bool],
    ) {
        let variable = &terms.variables[var];
        // Enum members or strings that no test tells apart count as one part, adjacent or not.
        let is_unordered = matches!(variable.ty, Type::Enum(_) | Type::String);
        let outcomes = tests.iter().filter(|_| is_unordered);
        let outcomes: Vec<_> =
            outcomes.filter_map(|&test| self.truth_by_part(terms, test)).collect();
        let mut cells = IndexMap::<Vec<usize>, IndexMap<Vec<usize>, Vec<usize>>>::new();
        for at in (0..possible.len()).filter(|&at| possible[at]) {
            let slot = |slots: &[(Var, Vec<bool>)]| slots.iter().position(|(_, takes)| takes[at]);
            let cell = levels.iter().map(|(_, slots)| slot(slots).unwrap_or(0)).collect();
            let class = match is_unordered {
                true => (0..outcomes.len()).filter(|&test| outcomes[test].1[at]).collect(),
                false => vec![at],
            };
            cells.entry(cell).or_default().entry(class).or_default().push(at);
        }
        let (parts, mut total) = (&mut self.of_input[var], Number::ZERO);
        for (cell, classes) in cells {
            let shares = levels.iter().zip(cell).map(|((level, _), slot)| &level.shares[slot]);
            let weight = shares.fold(Number::ONE, |product, share| product * share);
            for class in classes.values() {
                let share = &weight / Number::from(classes.len() * class.len());
                class.iter().for_each(|&at| parts[at].share = share.clone());
            }
            total += weight;
        }
        for part in parts.iter_mut().filter(|part| !part.share.is_zero()) {
            part.share /= &total;
            part.rough_share = part.share.to_f64().value();
        }
    }
}

/// The operands of a Boolean connective.
pub(super) fn connected(terms: &Terms, term: Term) -> Option<&[Term]> {
    match terms.node(term) {
        Node::Const(Value::Bool(_)) => Some(&[]),
        Node::App(Op::Not | Op::And | Op::Select | Op::Eq, args) => {
            args.iter().all(|&arg| terms.facts(arg).sort == Sort::Bool).then_some(args)
        }
        _ => None,
    }
}

/// The strings that the tests name, and the empty one.
fn named_strings(terms: &Terms, tests: &[Term]) -> Vec<Value> {
    let operands = tests.iter().flat_map(|&test| match terms.node(test) {
        Node::App(_, args) => &args[..],
        _ => &[],
    });
    let named = operands.filter_map(|&arg| terms.value(arg).cloned());
    let named = named.filter(|value| matches!(value, Value::String(_)));
    named.chain([Value::String("".into())]).collect::<IndexSet<_>>().into_iter().collect()
}
