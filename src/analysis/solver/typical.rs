//! A value to start from, for an input that has neither a typical value nor a default.

use dashu_base::UnsignedAbs;

use crate::analysis::symbolic::{Axis, Terms, ValueSet, encode_predicate};
use crate::diagnostic::Result;
use crate::language::model::{Category, Choice, Number, Spec, Value, power_of_ten};

/// Picks from the input's heaviest choice, or else from its range: zero if that is in it, and
/// otherwise a value near the middle, since the ends are the least typical.
pub(super) fn guess(terms: &mut Terms, spec: &Spec) -> Result<()> {
    let mut likely: Vec<ValueSet> = terms.variables.iter().map(|each| each.span.clone()).collect();
    for test in spec.categories.iter().filter_map(|category| heaviest(category)?.test.as_ref()) {
        let test = encode_predicate(terms, spec, test)?;
        if let Some((var, set)) = terms.as_set(test) {
            let narrowed = likely[var].intersection(&set);
            if !narrowed.is_empty() {
                likely[var] = narrowed;
            }
        }
    }
    for (variable, likely) in terms.variables.iter_mut().zip(likely).take(spec.inputs.len()) {
        if variable.typical.is_none() && !likely.contains(&Number::ZERO) {
            let axis = &variable.axis;
            variable.typical = middle(axis, &likely).or_else(|| axis.simplest(&likely));
        }
    }
    Ok(())
}

fn heaviest(category: &Category) -> Option<&Choice> {
    let heaviest = category.choices.iter().max_by_key(|choice| &choice.weight)?;
    let rivals = category.choices.iter().filter(|choice| choice.weight == heaviest.weight);
    (category.when.is_none() && rivals.count() == 1).then_some(heaviest)
}

/// A round number near the middle of the first interval. `None` if that is unbounded, or too wide
/// for its middle to be typical.
fn middle(axis: &Axis, set: &ValueSet) -> Option<Value> {
    const MOST_DIGITS: usize = 6;
    let (low, high) = set.intervals().next()?;
    let [low, high] = axis.ends(low, high).map(|end| end?.0.exact());
    let (low, high) = low.zip(high)?;
    let width = &high - &low;
    (width.trunc().unsigned_abs().to_string().len() <= MOST_DIGITS).then_some(())?;
    let fits = |step: &Number| step * Number::from(4) <= width;
    let step = (-9..MOST_DIGITS as i32).rev().map(power_of_ten).find(fits)?;
    let steps = ((low + high) / Number::from(2) / &step).round();
    Some(axis.near(&(Number::from(steps) * step))).filter(|value| axis.holds(set, value))
}
