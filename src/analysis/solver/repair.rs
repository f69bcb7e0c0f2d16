//! Cheap ways to decide a component without Z3: enumeration if it has few assignments, or else a
//! greedy local search that changes one variable at a time.

use rustc_hash::FxHashMap;

use super::{Component, Verdict};
use crate::analysis::symbolic::{Axis, Node, Term, Terms, ValueSet, Var};
use crate::language::model::{Number, Op, Value};

const MAX_ENUMERATED: usize = 64;
const MAX_MOVES: usize = 12;
/// How many of a comparison's variables are tried.
const MAX_MOVERS: usize = 4;

pub(super) fn search(terms: &mut Terms, component: &Component, values: &mut [Value]) -> Verdict {
    if let Some(verdict) = enumerate(terms, component, values) {
        return verdict;
    }
    let mut moved = Vec::new();
    for _ in 0..MAX_MOVES + component.constraints.len().min(MAX_MOVES * 20) {
        let Some(broken) = component.first_broken(terms, values) else { return Verdict::Yes };
        let mut repair =
            Repair { terms, component, values, moved: &mut moved, known: FxHashMap::default() };
        if !repair.make(broken, true) {
            break;
        }
    }
    Verdict::Unknown
}

fn enumerate(terms: &Terms, component: &Component, values: &mut [Value]) -> Option<Verdict> {
    let mut count = 1;
    let mut choices = Vec::new();
    for (var, set) in &component.vars {
        let members = terms.variables[*var].axis.members(set, MAX_ENUMERATED / count)?;
        count *= members.len();
        choices.push((*var, members));
    }
    let found = (0..count).any(|mut number| {
        for (var, members) in choices.iter().rev() {
            values[*var] = members[number % members.len()].clone();
            number /= members.len();
        }
        component.first_broken(terms, values).is_none()
    });
    Some(if found { Verdict::Yes } else { Verdict::No })
}

/// The values in `set` that `var` can take with the other variables fixed and `ties` true. `None`
/// if some tie cannot be solved for `var`.
pub(super) fn room(
    terms: &mut Terms,
    var: Var,
    set: &ValueSet,
    ties: &[Term],
    values: &[Value],
) -> Option<ValueSet> {
    if terms.variables[var].axis == Axis::Text {
        return None;
    }
    ties.iter().try_fold(set.clone(), |room, &term| {
        Some(room.intersection(&terms.slice(term, var, values)?))
    })
}

/// A random member of a set, or `None` if the draw misses. An unbounded interval is clipped to a
/// width of 100.
pub(super) fn draw(
    terms: &Terms,
    var: Var,
    set: &ValueSet,
    rng: &mut fastrand::Rng,
) -> Option<Value> {
    draw_at(terms, var, set, rng.u32(0..=1000), rng)
}

/// As [`draw`], but at a given fraction of the way along a random interval.
pub(super) fn draw_at(
    terms: &Terms,
    var: Var,
    set: &ValueSet,
    thousandths: u32,
    rng: &mut fastrand::Rng,
) -> Option<Value> {
    let axis = &terms.variables[var].axis;
    if let Axis::Words(words) = axis {
        return rng.choice(axis.members(set, words.len())?);
    }
    let (low, high) = rng.choice(set.intervals().collect::<Vec<_>>())?;
    let [low, high] = axis.ends(low, high).map(|end| end.and_then(|(value, _)| value.exact()));
    let reach = Number::from(100);
    let low =
        low.unwrap_or_else(|| high.clone().unwrap_or(reach.clone() / Number::from(2)) - &reach);
    let width = high.map_or(reach, |high| high - &low);
    let share = Number::from(thousandths) / Number::from(1000);
    let drawn = low + width * share;
    let value =
        if *axis == Axis::Bool { axis.value_at(&drawn.round().into()) } else { axis.near(&drawn) };
    axis.holds(set, &value).then_some(value)
}

struct Repair<'a> {
    terms: &'a mut Terms,
    component: &'a Component,
    values: &'a mut [Value],
    /// The variables already changed. Each changes at most once, so the search cannot cycle.
    moved: &'a mut Vec<Var>,
    known: FxHashMap<Term, Value>,
}

impl Repair<'_> {
    fn is(&mut self, term: Term, wanted: bool) -> bool {
        self.terms.evaluate(term, self.values, &mut self.known).is_true() == wanted
    }

    /// Takes one step toward giving the term the wanted value. Returns false if it finds none.
    fn make(&mut self, mut term: Term, mut wanted: bool) -> bool {
        // Conjuncts not yet tried; falsifying any one is enough. Iterative, as chains can be long.
        let mut options = Vec::new();
        for _ in 0..MAX_MOVES * 100 {
            let is_set = self.terms.as_set(term).is_some();
            match (self.terms.node(term).clone(), wanted) {
                (Node::App(Op::Not, args), _) => (term, wanted) = (args[0], !wanted),
                (Node::App(Op::And, args), true) if !is_set => {
                    term = args[usize::from(!self.is(args[1], true))]
                }
                (Node::App(Op::And, args), false) if !is_set => {
                    options.push(args[0]);
                    term = args[1];
                }
                _ if self.move_one(term, wanted) => return true,
                _ => match options.pop() {
                    Some(other) => (term, wanted) = (other, false),
                    None => return false,
                },
            }
        }
        false
    }

    fn move_one(&mut self, atom: Term, wanted: bool) -> bool {
        let goal = self.terms.is(atom, wanted);
        let support = self.terms.support(atom);
        let movers: Vec<Var> = support
            .iter()
            .rev()
            .filter(|var| !self.moved.contains(var))
            .take(MAX_MOVERS)
            .copied()
            .collect();
        for var in movers {
            let value =
                match room(self.terms, var, self.component.set_of(var), &[goal], self.values) {
                    Some(room) => self.terms.variables[var].simplest(&room),
                    None => self.by_trial(var, goal),
                };
            if let Some(value) = value {
                self.values[var] = value;
                self.moved.push(var);
                return true;
            }
        }
        false
    }

    /// The candidate value that satisfies `goal` and violates the fewest string constraints.
    fn by_trial(&mut self, var: Var, goal: Term) -> Option<Value> {
        let before = self.values[var].clone();
        let on_strings = self
            .component
            .constraints
            .iter()
            .copied()
            .filter(|&term| self.terms.facts(term).features.strings);
        let related: Vec<Term> =
            on_strings.filter(|_| matches!(before, Value::String(_))).collect();
        let options = candidates(
            self.terms,
            var,
            self.component.set_of(var),
            &[&related[..], &[goal]].concat(),
            &before,
        );
        let mut best: Option<(usize, Value)> = None;
        for option in options {
            self.values[var] = option;
            let mut known = FxHashMap::default();
            let mut holds = |term| self.terms.evaluate(term, self.values, &mut known).is_true();
            if holds(goal) {
                let broken = related.iter().filter(|&&term| !holds(term)).count();
                best = best
                    .filter(|(least, _)| *least <= broken)
                    .or_else(|| Some((broken, self.values[var].clone())));
                if broken == 0 {
                    break;
                }
            }
        }
        self.values[var] = before;
        best.map(|(_, value)| value)
    }
}

/// Simple members of a set to try, when the conditions cannot be solved for the variable.
pub(super) fn candidates(
    terms: &Terms,
    var: Var,
    set: &ValueSet,
    conditions: &[Term],
    current: &Value,
) -> Vec<Value> {
    let axis = &terms.variables[var].axis;
    if *axis == Axis::Text {
        return super::texts::candidates(terms, conditions, current);
    }
    if let Axis::Words(words) = axis {
        return axis.members(set, words.len()).unwrap_or_default();
    }
    let simplest = terms.variables[var].simplest(set);
    let start = simplest.as_ref().and_then(Value::exact).unwrap_or_default();
    let offsets = [1, -1, 2, -2, 3, -3, 4, 5, 10, -10, 100].map(Number::from);
    let halves = [1, -1].map(|sign| Number::from(sign) / Number::from(2));
    let others = offsets.iter().chain(&halves).map(|offset| axis.near(&(&start + offset)));
    simplest.into_iter().chain(others.filter(|value| axis.holds(set, value))).collect()
}
