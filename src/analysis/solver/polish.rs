//! Simplifies a solution of a component, so that examples have round values near the typical ones.

use rustc_hash::FxHashMap;

use super::repair::{self, candidates, room};
use super::{Component, LARGE, MAX_REMEMBERED, Solver, Verdict};
use crate::analysis::symbolic::{Axis, Simplicity, Term, ValueSet, Var};
use crate::language::model::{Number, Op, Value, power_of_ten};

/// A value this close to the simplest in its set is not worth a search for a smaller one.
const PLAIN_DISTANCE: i32 = 10;
/// The most variables of one component for which the solver is asked for a simpler value.
const MAX_SEARCHED: usize = 12;
/// The work limit for one component. A move costs one read for each variable of each of its ties.
const MAX_READS: usize = 1_000_000;
/// What solving large ties for a variable costs besides, for each of their operations.
const READS_OF_SOLVING: usize = 8;

impl Solver {
    /// Simplifies `values`, which satisfy the component both before and after.
    pub(super) fn polish(&mut self, component: Component, values: &mut [Value]) {
        if let Some(known) = self.polished.get(&component) {
            return component.assign(known, values);
        }
        self.restart_from_typical(&component, values);
        let mut ties: FxHashMap<Var, Vec<Term>> = FxHashMap::default();
        for &term in &component.constraints {
            self.terms
                .support(term)
                .iter()
                .for_each(|&var| ties.entry(var).or_default().push(term));
        }
        let mut reads = 0;
        self.slide_all(&component, &ties, values, &mut reads);
        let mut settled = component.clone();
        let mut searches = 0..MAX_SEARCHED;
        for at in 0..component.vars.len() {
            if self.is_odd(&component.vars[at], values) && searches.next().is_some() {
                self.best_effort(|solver| solver.search_simpler(&mut settled, at, values));
                self.slide_all(&settled, &ties, values, &mut reads);
            }
        }
        if component.constraints.len() + component.vars.len() <= MAX_REMEMBERED {
            let found = component.read(values);
            self.polished.insert(component, found);
        }
    }

    /// Runs `work` with these inputs in place of the typical values.
    pub fn starting_from<T>(&mut self, inputs: &[Value], work: impl FnOnce(&mut Self) -> T) -> T {
        let mut typical: Vec<Option<Value>> = inputs.iter().cloned().map(Some).collect();
        let mut polished = FxHashMap::default();
        let mut exchange = |solver: &mut Self| {
            std::mem::swap(&mut solver.polished, &mut polished);
            let both = solver.terms.variables.iter_mut().zip(&mut typical);
            both.for_each(|(variable, other)| std::mem::swap(&mut variable.typical, other));
        };
        exchange(self);
        let result = work(self);
        exchange(self);
        result
    }

    /// Tries to repair the typical values into a solution. That changes fewer of them than moving
    /// the solver's solution toward them would.
    fn restart_from_typical(&mut self, component: &Component, values: &mut [Value]) {
        let variables = &self.terms.variables;
        if component.vars.iter().all(|&(var, _)| variables[var].typical.is_none()) {
            return;
        }
        let before = component.read(values);
        for (var, set) in &component.vars {
            let variable = &variables[*var];
            if variable.typical.is_some() && variable.axis != Axis::Text {
                variable.simplest(set).into_iter().for_each(|value| values[*var] = value);
            }
        }
        if repair::search(&mut self.terms, component, values) != Verdict::Yes {
            component.assign(&before, values);
        }
    }

    fn slide_all(
        &mut self,
        component: &Component,
        ties: &FxHashMap<Var, Vec<Term>>,
        values: &mut [Value],
        reads: &mut usize,
    ) {
        for _ in 0..3 {
            let mut has_moved = false;
            for (var, set) in &component.vars {
                if *reads > MAX_READS {
                    return;
                }
                has_moved |= self.slide(*var, set, &ties[var], values, reads);
            }
            if !has_moved {
                break;
            }
        }
    }

    /// Moves one variable to the simplest value found with the others fixed. True if it moved.
    fn slide(
        &mut self,
        var: Var,
        set: &ValueSet,
        ties: &[Term],
        values: &mut [Value],
        reads: &mut usize,
    ) -> bool {
        let before = values[var].clone();
        let axis = self.terms.variables[var].axis.clone();
        let best = self.terms.variables[var].simplest(set);
        if best.as_ref() == Some(&before) {
            return false;
        }
        *reads += ties.iter().map(|&tie| self.terms.support(tie).len()).sum::<usize>();
        if let Some(best) = best.clone() {
            let mut known = FxHashMap::default();
            values[var] = best;
            if ties.iter().all(|&tie| self.terms.evaluate(tie, values, &mut known).is_true()) {
                return true;
            }
            values[var] = before.clone();
            *reads += READS_OF_SOLVING * known.len().saturating_sub(LARGE);
        }
        if let Some(simplest) = room(&mut self.terms, var, set, ties, values)
            .and_then(|room| self.terms.variables[var].simplest(&room))
        {
            values[var] = simplest;
            return values[var] != before;
        }
        let typical = best.filter(|_| self.terms.variables[var].typical.is_some());
        let centre = typical.as_ref().and_then(Value::exact);
        let mut options = candidates(&self.terms, var, set, ties, &before);
        options.extend(roundings(&axis, &before));
        options.extend(centre.iter().flat_map(|centre| on_the_way(&axis, &before, centre)));
        let simplicity = |value: &Value| Simplicity::about(value, centre.as_ref());
        let current = simplicity(&before);
        options.retain(|option| axis.holds(set, option) && simplicity(option) < current);
        options.sort_by_cached_key(simplicity);
        options.dedup();
        for option in typical.into_iter().chain(options) {
            values[var] = option;
            let mut known = FxHashMap::default();
            if ties.iter().all(|&term| self.terms.evaluate(term, values, &mut known).is_true()) {
                return true;
            }
        }
        values[var] = before;
        false
    }

    fn is_odd(&self, (var, set): &(Var, ValueSet), values: &[Value]) -> bool {
        let variable = &self.terms.variables[*var];
        let is_number = values[*var].exact().is_some();
        let Some(best) = variable.simplest(set).filter(|best| is_number && *best != values[*var])
        else {
            return false;
        };
        let (best, own) = (Simplicity::of(&best), Simplicity::of(&values[*var]));
        let is_tiny = own.size < power_of_ten(-3) && own.fineness > best.fineness;
        is_tiny
            || own.fineness > best.fineness.max(1)
            || variable.typical.is_none() && own.size > best.size + Number::from(PLAIN_DISTANCE)
    }

    /// Asks for a solution with this variable in ever wider windows around its simplest value. On
    /// success it restricts the variable to that window in `component`.
    fn search_simpler(&mut self, component: &mut Component, at: usize, values: &mut [Value]) {
        let (var, set) = component.vars[at].clone();
        let axis = self.terms.variables[var].axis.clone();
        let centre = self.terms.variables[var].simplest(&set);
        let centre = centre.and_then(|value| value.exact()).unwrap_or_default();
        let before = component.read(values);
        let own = Simplicity::of(&values[var]);
        let distance = dashu_base::Abs::abs(values[var].exact().unwrap_or_default() - &centre);
        let windows = [(1, 0), (1, 2), (2, 0), (3, 0), (3, 2), (4, 0), (6, 0), (6, 4)];
        for (reach, places) in windows.map(|(digits, places)| (power_of_ten(digits), places)) {
            let is_finer = own.fineness > 2 * places as usize;
            let on_grid = self.on_grid(var, places);
            if !is_finer && distance <= reach
                || places > 0
                    && (axis.step() == Some(Number::ONE)) != matches!(axis, Axis::Floats(_))
            {
                continue;
            }
            let window = axis
                .from(&(&centre - &reach), true)
                .intersection(&axis.from(&(&centre + reach), false).complement());
            let mut narrower = component.clone();
            narrower.vars[at].1 = set.intersection(&window);
            narrower.constraints.extend(on_grid);
            narrower.constraints.sort_unstable();
            axis.simplest(&narrower.vars[at].1).into_iter().for_each(|start| values[var] = start);
            let verdict = self.solve(narrower, values);
            if verdict == Verdict::Yes && Simplicity::of(&values[var]) < own {
                component.vars[at].1 = set.intersection(&window);
                return;
            }
            component.assign(&before, values);
            if verdict == Verdict::Unknown {
                return;
            }
        }
    }

    /// The condition that an exact variable has at most this many decimal places. `None` for other
    /// variables, or if the condition folds to a constant.
    fn on_grid(&mut self, var: Var, places: i32) -> Option<Term> {
        let terms = &mut self.terms;
        matches!(terms.variables[var].axis, Axis::Dense | Axis::Grid(_)).then_some(())?;
        let scale = terms.number(power_of_ten(places));
        let scaled = terms.apply(Op::Mul, &[terms.var(var), scale]);
        let whole = terms.apply(Op::Floor, &[scaled]);
        Some(terms.apply(Op::Eq, &[whole, scaled])).filter(|term| term.truth().is_none())
    }
}

/// Round values between `value` and `centre`.
fn on_the_way(axis: &Axis, value: &Value, centre: &Number) -> Vec<Value> {
    let gap = value.exact().unwrap_or_default() - centre;
    let point = |eighths: i32| centre + &gap * Number::from(eighths) / Number::from(8);
    let points = [1, 2, 4, 6].map(|eighths| Value::Number(point(eighths)));
    points.iter().flat_map(|point| roundings(axis, point).take(4)).collect()
}

/// The value rounded down and up: to one, two and three leading digits, and to a few numbers of
/// decimal places.
fn roundings<'a>(axis: &'a Axis, value: &Value) -> impl Iterator<Item = Value> + 'a {
    value.exact().into_iter().flat_map(move |number| {
        let digits = dashu_base::UnsignedAbs::unsigned_abs(number.trunc()).to_string().len() as i32;
        [digits - 1, digits - 2, digits - 3, 0, -1, -2, -3, -6].into_iter().flat_map(
            move |exponent| {
                let steps = &number / power_of_ten(exponent);
                [steps.floor(), steps.ceil()]
                    .map(|steps| axis.near(&(Number::from(steps) * power_of_ten(exponent))))
            },
        )
    })
}
