//! The alternating variable method: changes one input at a time, by steps that double while they
//! bring the constraints nearer to holding. It finds most solutions of float arithmetic long before
//! Z3 has turned that into bits.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Component;
use super::repair::draw;
use crate::analysis::symbolic::{Axis, Node, Sort, Term, Terms};
use crate::language::model::{Number, Op, Value};

/// The operations that one search may evaluate, with full effort. Brief effort gets a tenth.
const MAX_WORK: usize = 4_000_000;

/// Returns true with a solution in `values`. Otherwise they are changed, but stay in their sets.
pub(super) fn search(
    terms: &mut Terms,
    component: &Component,
    values: &mut [Value],
    is_brief: bool,
) -> bool {
    let work = if is_brief { MAX_WORK / 10 } else { MAX_WORK };
    let trials = work / terms.size(&component.constraints).max(100);
    let mut climber = Climber { terms, component, values, trials, distance: 0.0 };
    let (mut rng, mut best) = (Rng::with_seed(0), (f64::INFINITY, component.read(climber.values)));
    while climber.trials > 0 {
        climber.distance = climber.measure();
        // Each round tries every input, even after one has moved.
        while (0..component.vars.len()).filter(|&at| climber.improve(at)).count() > 0 {}
        if climber.distance == 0.0 {
            return component.is_met(terms, values);
        }
        if climber.distance <= best.0 {
            best = (climber.distance, component.read(climber.values));
        }
        // A local minimum is left by drawing some of the best values anew.
        component.assign(&best.1, climber.values);
        let count = rng.usize(1..=component.vars.len().max(1));
        for (var, set) in rng.choose_multiple(component.vars.iter(), count) {
            let axis = &terms.variables[*var].axis;
            let small = axis.near(&(Number::from(rng.i32(..) >> rng.u32(..32))));
            let drawn = if rng.bool() && axis.holds(set, &small) {
                Some(small)
            } else {
                draw(terms, *var, set, &mut rng)
            };
            drawn.into_iter().for_each(|value| climber.values[*var] = value);
        }
    }
    false
}

struct Climber<'a> {
    terms: &'a Terms,
    component: &'a Component,
    values: &'a mut [Value],
    trials: usize,
    /// That of `values`. It is 0 at a solution.
    distance: f64,
}

impl Climber<'_> {
    fn measure(&mut self) -> f64 {
        self.trials = self.trials.saturating_sub(1);
        let mut ruler = Ruler {
            terms: self.terms,
            values: self.values,
            known: FxHashMap::default(),
            distances: FxHashMap::default(),
        };
        self.component.constraints.iter().map(|&term| ruler.distance(term, true)).sum()
    }

    /// Whether changing this variable of the component helped.
    fn improve(&mut self, at: usize) -> bool {
        let (var, before) = (self.component.vars[at].0, self.distance);
        let sizes: &[f64] = match self.terms.variables[var].axis {
            Axis::Floats(_) | Axis::Dense => &[1.0, 1.0 / 1024.0, 1024.0],
            Axis::Bool => &[1.0],
            _ => &[1.0, 16.0],
        };
        for mut step in sizes.iter().flat_map(|size| [*size, -size]) {
            while self.try_step(at, step) {
                step *= 2.0;
            }
        }
        self.distance < before
    }

    fn try_step(&mut self, at: usize, step: f64) -> bool {
        let (var, set) = &self.component.vars[at];
        let (axis, old) = (&self.terms.variables[*var].axis, self.values[*var].clone());
        let moved = || Some(old.exact()? + Number::try_from(step).ok()?);
        let new = if *axis == Axis::Bool {
            Some(Value::Bool(!old.is_true()))
        } else {
            moved().map(|number| axis.near(&number))
        };
        let is_open = self.trials > 0 && self.distance > 0.0;
        let Some(new) = new.filter(|new| is_open && *new != old && axis.holds(set, new)) else {
            return false;
        };
        self.values[*var] = new;
        let distance = self.measure();
        let is_nearer = distance < self.distance;
        if is_nearer {
            self.distance = distance;
        } else {
            self.values[*var] = old;
        }
        is_nearer
    }
}

/// Measures branch distances at one point.
struct Ruler<'a> {
    terms: &'a Terms,
    values: &'a [Value],
    known: FxHashMap<Term, Value>,
    distances: FxHashMap<Term, f64>,
}

impl Ruler<'_> {
    fn size(&mut self, term: Term) -> f64 {
        let value = self.terms.evaluate(term, self.values, &mut self.known);
        value.float().or_else(|| Some(value.exact()?.to_f64().value())).unwrap_or(f64::NAN)
    }

    /// 0 if the term has the wanted value. A comparison that lacks it counts from 1 to 2.
    fn distance(&mut self, term: Term, wanted: bool) -> f64 {
        if self.terms.evaluate(term, self.values, &mut self.known).is_true() == wanted {
            return 0.0;
        }
        if let Some(&known) = self.distances.get(&term) {
            return known;
        }
        let distance = crate::deep(|| match self.terms.node(term) {
            Node::App(Op::Not, args) => self.distance(args[0], !wanted),
            Node::App(Op::And, args) => {
                let [a, b] = [args[0], args[1]].map(|arg| self.distance(arg, wanted));
                if wanted { a + b } else { a.min(b) }
            }
            Node::App(Op::Select, args) => {
                let way = |(test, arg)| self.distance(args[0], test) + self.distance(arg, wanted);
                let [a, b] = [(true, args[1]), (false, args[2])].map(way);
                a.min(b)
            }
            Node::App(Op::Lt | Op::Le | Op::Eq | Op::Identical, args)
                if self.terms.facts(args[0]).sort != Sort::Bool =>
            {
                let gap = (self.size(args[0]) - self.size(args[1])).abs().ln_1p();
                if gap.is_finite() { 1.0 + gap / (gap + 8.0) } else { 2.0 }
            }
            _ => 2.0,
        });
        self.distances.insert(term, distance);
        distance
    }
}
