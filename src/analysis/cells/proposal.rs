//! Draws inputs that meet a condition, by sequential importance sampling.
//!
//! Each input is drawn from the parts that the condition allows. Where the other conjuncts then
//! seldom hold, as with a checksum, the last input of each is drawn from the values that make it
//! true. A draw's weight is the probability of the sets that it was restricted to, so the mean
//! weight estimates the probability of the condition.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Parts;
use super::parts::Part;
use crate::analysis::symbolic::{Axis, Cut, Term, Terms, ValueSet, Var};
use crate::language::model::{Number, Op, Value};

/// The share of its part given to a single real or float value, so that `x == y` can be drawn.
const POINT_SHARE: f64 = 1e-6;
/// A real or a float is drawn from a grid of this many steps across its interval.
const STEPS: u32 = 10_000;

/// The proposal distribution for one condition.
pub(crate) struct Proposal {
    /// For each restricted input, the parts that the condition allows.
    allowed: FxHashMap<Var, Vec<usize>>,
    /// The conjuncts that `allowed` does not guarantee, a path's last one first.
    ties: Vec<Term>,
    /// The inputs in the order to draw them, each with the ties that it is to make true.
    order: Vec<(Var, Vec<Term>)>,
}

impl Proposal {
    /// Targets the condition and the assumptions. `None` if they rule out every part of some input.
    pub fn new(terms: &mut Terms, parts: &Parts, condition: Term) -> Option<Self> {
        let (mut sets, mut others) = (FxHashMap::<Var, ValueSet>::default(), Vec::new());
        for term in terms.conjuncts(condition).into_iter().rev().chain(parts.assumed.clone()) {
            match terms.as_set(term) {
                Some((var, set)) => {
                    sets.entry(var).and_modify(|all| *all = all.intersection(&set)).or_insert(set);
                }
                None => others.push(term),
            }
        }
        let (mut allowed, mut ties) = (FxHashMap::<Var, Vec<usize>>::default(), Vec::new());
        for (var, set) in sets {
            let (axis, own) = (&terms.variables[var].axis, &parts.of_input[var]);
            let left = (0..own.len()).filter(|&at| own[at].set.lies_in(&set) != Some(false));
            let left: Vec<usize> = left.collect();
            let is_whole = |&at: &usize| own[at].set.lies_in(&set) == Some(true);
            if *axis != Axis::Text && !left.iter().all(is_whole) {
                ties.push(terms.within(var, &set));
            }
            allowed.insert(var, left);
        }
        for term in others {
            match parts.truth_by_part(terms, term) {
                Some((var, meets)) => {
                    let all = || (0..meets.len()).collect();
                    allowed.entry(var).or_insert_with(all).retain(|&at| meets[at]);
                }
                None => ties.extend(Some(term).filter(|&term| term != Term::TRUE)),
            }
        }
        let order = (0..parts.of_input.len()).map(|var| (var, Vec::new())).collect();
        allowed.values().all(|left| !left.is_empty()).then_some(Self { allowed, ties, order })
    }

    /// From now on, steers the draws toward the equations among the ties, or toward all of them.
    pub fn guide(&mut self, terms: &mut Terms, parts: &Parts, is_wanted: Guidance) {
        let inputs = parts.of_input.len();
        let values: Vec<Value> = parts.of_input.iter().map(|own| own[0].member.clone()).collect();
        let is_equation = |terms: &Terms, tie| terms.args_of(tie, Op::Eq).is_some();
        // Solve each equation for its last solvable input, and draw that input after the others.
        let mut rank: Vec<usize> = (0..inputs).collect();
        for &tie in self.ties.iter().rev() {
            if is_equation(terms, tie) {
                let vars = terms.support(tie);
                let mut solved = vars.iter().rev().filter(|&&var| rank[var] < inputs);
                let solved = solved.find(|&&var| terms.slice(tie, var, &values).is_some());
                let latest = vars.iter().map(|&var| rank[var]).max().unwrap_or(0);
                solved.into_iter().for_each(|&var| rank[var] = latest.max(inputs) + 1);
            }
        }
        self.order = (0..inputs).map(|var| (var, Vec::new())).collect();
        for &tie in &self.ties {
            let last = terms.support(tie).iter().copied().max_by_key(|&var| (rank[var], var));
            if is_wanted == Guidance::Everything || is_equation(terms, tie) {
                last.into_iter().for_each(|var| self.order[var].1.push(tie));
            }
        }
        self.order.sort_by_key(|&(var, _)| (rank[var], var));
    }

    /// The work of one draw, in steps of about a tenth of a microsecond.
    pub fn cost(&self, terms: &mut Terms) -> usize {
        let guides = self.order.iter().flat_map(|(_, guides)| guides);
        let sliced: usize = guides.map(|&tie| 8 + terms.size(&[tie])).sum();
        12 * self.order.len() + 4 * sliced + terms.size(&self.ties) / 2 + 1
    }

    /// Draws inputs and their weight, without checking that they meet the condition.
    pub fn guess(
        &self,
        terms: &mut Terms,
        parts: &Parts,
        rng: &mut Rng,
    ) -> Option<(Vec<Value>, f64)> {
        let (mut values, mut weight) = (vec![Value::Bool(false); self.order.len()], 1.0);
        for (var, guides) in &self.order {
            let slices = guides.iter().filter_map(|&tie| terms.slice(tie, *var, &values));
            let room = slices.reduce(|room, slice| room.intersection(&slice));
            let (axis, own) = (&terms.variables[*var].axis, &parts.of_input[*var]);
            let left: Vec<&Part> = match self.allowed.get(var) {
                Some(left) => left.iter().map(|&at| &own[at]).collect(),
                None => own.iter().collect(),
            };
            let line = Line { axis, reach: &parts.reach };
            let (value, chance) = match room.filter(|_| *axis != Axis::Text) {
                Some(room) => line.draw_within(&left, &room, rng)?,
                None => {
                    let (part, chance) = pick(&left, |part| part.rough_share, rng)?;
                    (line.draw(&part.set, rng).unwrap_or_else(|| part.member.clone()), chance)
                }
            };
            (values[*var], weight) = (value, weight * chance);
        }
        Some((values, weight))
    }

    /// As [`Self::guess`], but rejects a draw that does not meet the condition.
    pub fn draw(
        &self,
        terms: &mut Terms,
        parts: &Parts,
        rng: &mut Rng,
    ) -> Option<(Vec<Value>, f64)> {
        let ((values, weight), mut known) = (self.guess(terms, parts, rng)?, FxHashMap::default());
        let holds = |&tie: &Term| terms.evaluate(tie, &values, &mut known).is_true();
        self.ties.iter().all(holds).then_some((values, weight))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guidance {
    Equations,
    Everything,
}

/// Draws an item by weight, and gives the total weight. `None` if that is zero.
fn pick<'a, T>(items: &'a [T], weight: impl Fn(&T) -> f64, rng: &mut Rng) -> Option<(&'a T, f64)> {
    let total: f64 = items.iter().map(&weight).sum();
    let mut left = rng.f64() * total;
    let mut weighty = items.iter().filter(|item| weight(item) > 0.0);
    let is_drawn = |item: &&T| {
        left -= weight(item);
        left < 0.0
    };
    weighty.clone().find(is_drawn).or_else(|| weighty.next_back()).map(|item| (item, total))
}

/// Measures and draws from the intervals of one input.
struct Line<'a> {
    axis: &'a Axis,
    reach: &'a Number,
}

impl Line<'_> {
    /// An interval's lowest and highest values, as numbers. An unbounded end, or a huge float, is
    /// replaced by one at distance `reach` from the other.
    fn ends(&self, (low, high): (Option<&Cut>, Option<&Cut>)) -> [Number; 2] {
        let size = |end: Option<(Value, bool)>| match (end?.0, self.axis) {
            (value, Axis::Floats(_)) => {
                value.float().filter(|it| it.abs() < 1e30).and(value.exact())
            }
            (value, axis) => Some(axis.position(&value)),
        };
        match self.axis.ends(low, high).map(size) {
            [Some(low), Some(high)] => [low, high],
            [Some(low), None] => [low.clone(), low + self.reach],
            [None, Some(high)] => [&high - self.reach, high],
            [None, None] => [-self.reach, self.reach.clone()],
        }
    }

    /// The distance between adjacent values of a discrete input. Floats count as continuous.
    fn step(&self) -> Option<Number> {
        self.axis.step().filter(|_| !matches!(self.axis, Axis::Floats(_)))
    }

    fn size(&self, interval: (Option<&Cut>, Option<&Cut>)) -> f64 {
        let [low, high] = self.ends(interval);
        (high - low + self.step().unwrap_or_default()).to_f64().value()
    }

    /// Draws uniformly from an interval.
    fn draw(&self, interval: &ValueSet, rng: &mut Rng) -> Option<Value> {
        (*self.axis != Axis::Text).then_some(())?;
        let [low, high] = self.ends(interval.intervals().next()?);
        let offset = match self.step() {
            _ if low == high => Number::ZERO,
            Some(step) => {
                let steps = u128::try_from(((high - &low) / &step).floor()).unwrap_or(u128::MAX);
                Number::from(rng.u128(..=steps)) * step
            }
            None => (high - &low) * Number::from(rng.u32(1..STEPS)) / Number::from(STEPS),
        };
        Some(self.axis.near(&(low + offset))).filter(|value| self.axis.holds(interval, value))
    }

    /// Draws a value from the parts, restricted to `room`, and gives the probability of `room`.
    fn draw_within(&self, parts: &[&Part], room: &ValueSet, rng: &mut Rng) -> Option<(Value, f64)> {
        let mut pieces = Vec::new();
        for part in parts.iter().filter(|part| part.set.lies_in(room) != Some(false)) {
            let whole = part.set.intervals().next()?;
            let [low, high] = self.ends(whole).map(|end| self.axis.position(&self.axis.near(&end)));
            let past =
                self.axis.step().map_or(Cut::above(high.clone()), |it| Cut::below(high + it));
            let drawn = ValueSet::between(Some(&Cut::below(low)), Some(&past));
            let size = self.size(whole);
            for piece in part.set.intersection(&drawn).intersection(room).intervals() {
                let share = if size > 0.0 { self.size(piece) / size } else { 1.0 };
                let share = if share > 0.0 { share } else { POINT_SHARE };
                pieces.push((ValueSet::between(piece.0, piece.1), part.rough_share * share));
            }
        }
        let ((piece, _), chance) = pick(&pieces, |(_, weight)| *weight, rng)?;
        Some((self.draw(piece, rng).or_else(|| self.axis.simplest(piece))?, chance))
    }
}
