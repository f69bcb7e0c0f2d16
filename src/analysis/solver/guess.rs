//! A short random walk, for nonlinear and floating-point constraints, where a solution is often
//! easy to hit by chance but slow for Z3 to find.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Component;
use super::repair::draw_at;
use crate::analysis::symbolic::{Axis, Terms};
use crate::language::model::Value;

const MAX_STEPS: usize = 300;
/// The operations that one walk may evaluate.
const MAX_WORK: usize = 10_000;

/// Returns true with a solution in `values`, or false with `values` unchanged.
pub(super) fn search(terms: &mut Terms, component: &Component, values: &mut [Value]) -> bool {
    let is_slow = |&term: &_| {
        let features = terms.facts(term).features;
        (features.nonlinear || features.floats) && !features.bitwise
    };
    let is_text = |(var, _): &(usize, _)| terms.variables[*var].axis == Axis::Text;
    if !component.constraints.iter().any(is_slow) || component.vars.iter().any(is_text) {
        return false;
    }
    let steps = MAX_STEPS.min(MAX_WORK / terms.size(&component.constraints).max(1));
    let broken = |values: &[Value]| {
        let mut known = FxHashMap::default();
        let terms = component.constraints.iter().map(|&it| terms.evaluate(it, values, &mut known));
        terms.filter(|value| !value.is_true()).count()
    };
    let (start, mut rng) = (component.read(values), Rng::with_seed(0));
    let mut least = broken(values);
    for _ in 0..steps {
        let (before, moves) = (component.read(values), rng.usize(1..=component.vars.len()));
        for (var, set) in rng.choose_multiple(component.vars.iter(), moves) {
            let drawn = draw_at(terms, *var, set, skewed_share(&mut rng), &mut rng);
            drawn.into_iter().for_each(|value| values[*var] = value);
        }
        match broken(values) {
            0 if component.is_met(terms, values) => return true,
            count if count <= least => least = count,
            _ => component.assign(&before, values),
        }
    }
    component.assign(&start, values);
    false
}

/// A position in a range, in thousandths. Biased toward the ends and the low part, where products
/// are extreme or change fastest.
fn skewed_share(rng: &mut Rng) -> u32 {
    match rng.u8(0..6) {
        0 => 0,
        1 => 1000,
        2 | 3 => rng.u32(0..=1000) >> rng.u32(0..8),
        _ => rng.u32(0..=1000),
    }
}
