//! Boundary value analysis: test requirements at and on both sides of each comparison, where the
//! comparison affects the run, and at the edges of the choices.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::analysis::coverage::WitnessSearch;
use crate::analysis::solver::Verdict;
use crate::analysis::symbolic::{
    Axis, Comparison, Node, Sort, Term, Terms, Variable, encode_flipped, encode_test,
};
use crate::language::model::{Expr, Number, Op, Type, Value, power_of_ten};
use crate::progress;

/// Above this product of comparisons and code size, the version is not re-encoded for each.
const MAX_RERUN_WORK: usize = 20_000_000;
/// How many evaluations of a comparison, in a loop or a shared function, are considered.
const MAX_EVALUATIONS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Below,
    At,
    Above,
}

/// Each test requirement, with its purpose in words.
pub(super) fn requirements(search: &mut WitnessSearch) -> Vec<(Term, String)> {
    let encoding = search.encoding.clone();
    let mut evaluations = IndexMap::<_, Vec<&Comparison>>::new();
    for comparison in
        encoding.comparisons.iter().filter(|comparison| !is_of_enums(search.terms(), comparison))
    {
        evaluations.entry((comparison.expr, comparison.bound)).or_default().push(comparison);
    }
    let can_rerun =
        evaluations.len().saturating_mul(search.program.exprs.len() + encoding.events.len())
            <= MAX_RERUN_WORK;
    progress::begin("finding boundaries", Some(evaluations.len()));
    let mut requirements = Vec::new();
    for evaluations in evaluations.values() {
        progress::advance(1);
        let (first, evaluations) =
            (evaluations[0], &evaluations[..evaluations.len().min(MAX_EVALUATIONS)]);
        // `min`, `max` and `abs` have no truth to flip, and their two sides agree where they meet.
        let is_test = !matches!(
            search.program.exprs[first.expr],
            Expr::Apply { op: Op::Min | Op::Max | Op::Abs, .. }
        );
        let (changes_result, changes_course) =
            if can_rerun && is_test { effects(search, first) } else { (Term::FALSE, Term::TRUE) };
        let matters: Vec<Term> = evaluations
            .iter()
            .map(|comparison| decides(search, comparison).unwrap_or(changes_course))
            .collect();
        requirements.extend(around(search, evaluations, &matters, changes_result));
    }
    requirements.extend(of_choices(search));
    requirements
}

/// At and beside one comparison, in some evaluation for which `matters` holds, and if possible where
/// `changes_result` does.
fn around(
    search: &mut WitnessSearch,
    evaluations: &[&Comparison],
    matters: &[Term],
    changes_result: Term,
) -> Vec<(Term, String)> {
    let (sources, span, mut requirements) =
        (&search.prover.spec.sources, evaluations[0].span, Vec::new());
    for (side, word) in [(Side::Below, "just below"), (Side::At, "at"), (Side::Above, "just above")]
    {
        let mut widths = 0..;
        let requirement = loop {
            let (Some(width), mut anywhere, mut widened) = (widths.next(), Term::FALSE, false)
            else {
                break None;
            };
            for (comparison, &matters) in evaluations.iter().zip(matters) {
                let Some(near) = nearness(search.terms(), comparison.sides, side, width) else {
                    continue;
                };
                let here = search.terms().all([comparison.reached, matters, near]);
                (anywhere, widened) = (search.terms().or(anywhere, here), true);
            }
            let visible = search.terms().and(anywhere, changes_result);
            let found = [visible, anywhere].into_iter().find(|&requirement| {
                search.best_effort(|search| search.allows(requirement)) == Verdict::Yes
            });
            if found.is_some() || !widened {
                break found;
            }
        };
        let text = sources.text(span).split_whitespace().collect::<Vec<_>>().join(" ");
        requirements.extend(
            requirement.map(|term| (term, format!("{word} `{text}` ({})", sources.locate(span)))),
        );
    }
    requirements
}

/// The edges of the choices: their comparisons, and the ends of the ranges of the inputs in those.
fn of_choices(search: &mut WitnessSearch) -> Vec<(Term, String)> {
    let (spec, mut requirements, mut inputs) = (search.prover.spec, Vec::new(), BTreeSet::new());
    for category in &spec.categories {
        let applies = category
            .when
            .as_ref()
            .map_or(Term::TRUE, |when| encode_test(search.terms(), &spec.domain, when).0);
        for test in category.choices.iter().filter_map(|choice| choice.test.as_ref()) {
            let (_, comparisons) = encode_test(search.terms(), &spec.domain, test);
            for comparison in comparisons.iter().take(MAX_EVALUATIONS) {
                if !is_of_enums(search.terms(), comparison) {
                    comparison.sides.iter().for_each(|&side| {
                        inputs.extend(search.terms().support(side).iter().copied())
                    });
                    requirements.extend(around(search, &[comparison], &[applies], Term::FALSE));
                }
            }
        }
    }
    for var in inputs {
        let (input, Variable { axis, span, .. }) =
            (&spec.inputs[var], search.terms().variables[var].clone());
        let (low, high) = span.intervals().next().unwrap_or_default();
        let ends = axis
            .ends(low, high)
            .into_iter()
            .zip([("least", &input.range.low), ("greatest", &input.range.high)]);
        for (end, (word, _)) in ends.filter(|(_, (_, stated))| stated.is_some()) {
            let Some((value, true)) = end else { continue };
            let term = search.terms().equal_to(var, value);
            if search.best_effort(|search| search.allows(term)) == Verdict::Yes {
                requirements.push((term, format!("at the {word} `{}`", input.name)));
            }
        }
    }
    let mut seen = FxHashSet::default();
    requirements.retain(|(term, _)| seen.insert(*term));
    requirements
}

/// Enum members are unordered, so they have no boundaries.
fn is_of_enums(terms: &Terms, comparison: &Comparison) -> bool {
    comparison.sides.iter().any(|&side| match terms.node(side) {
        Node::Var(var) => matches!(terms.variables[*var].ty, Type::Enum(_)),
        _ => false,
    })
}

/// The formula that the comparison decides its decision. `None` if it is not a condition of one.
fn decides(search: &mut WitnessSearch, comparison: &Comparison) -> Option<Term> {
    let (site, condition) = comparison.condition?;
    let decision = search.encoding.sites[site].decision;
    let at = search.encoding.sites_of[decision].binary_search(&site).ok()?;
    let formulas = search.formulas(decision);
    let decides = formulas[at].decides(search.terms(), condition);
    Some(search.terms().and(formulas[at].site.reached, decides))
}

/// Two formulas: that flipping the comparison changes the result; and that it changes the result or
/// some decision's outcome.
fn effects(search: &mut WitnessSearch, comparison: &Comparison) -> (Term, Term) {
    let (spec, own, terms) =
        (search.prover.spec, &search.encoding, &mut search.prover.solver.terms);
    let flipped = encode_flipped(terms, spec, search.version, comparison.expr);
    let changes_result = own.ending.differs(
        terms,
        &flipped.ending,
        [spec.versions[search.version].returns.as_ref(); 2],
    );
    let mut changes_course = changes_result;
    for (site, other) in
        own.sites.iter().zip(&flipped.sites).filter(|_| comparison.condition.is_none())
    {
        let same = terms.apply(Op::Eq, &[site.outcome, other.outcome]);
        let turns = terms.without(site.reached, same);
        changes_course = terms.or(changes_course, turns);
    }
    (changes_result, changes_course)
}

/// The formula that `left` is at, just below or just above `right`. Window 0 is the tightest, and
/// later ones allow a wider gap. `None` once the windows run out.
fn nearness(terms: &mut Terms, [left, right]: [Term; 2], side: Side, window: i32) -> Option<Term> {
    if side == Side::At {
        return (window == 0).then(|| terms.apply(Op::Eq, &[left, right]));
    }
    let (low, high) = if side == Side::Below { (left, right) } else { (right, left) };
    let apart = terms.apply(Op::Lt, &[low, high]);
    let sorts = [left, right].map(|side| terms.facts(side).sort);
    let close = match (sorts[0], window) {
        (_, 5..) => return None,
        (Sort::Float(float), _) => match (terms.value(low).cloned(), terms.value(high).cloned()) {
            (Some(bound), _) if window == 0 => {
                neighbour(terms, &Axis::Floats(float), &bound, 1, high)
            }
            (_, Some(bound)) if window == 0 => {
                neighbour(terms, &Axis::Floats(float), &bound, -1, low)
            }
            _ => {
                let width = terms.constant(float.nearest(&power_of_ten(2 * window - 6)));
                let gap = terms.apply(Op::Sub, &[high, low]);
                terms.apply(Op::Le, &[gap, width])
            }
        },
        _ => {
            let gap = terms.apply(Op::Sub, &[high, low]);
            let step = if sorts == [Sort::Int; 2] { Number::ONE } else { finest_step(terms, gap) };
            let width = terms.number(step * power_of_ten((window - 1).max(0)));
            terms.apply(if window == 0 { Op::Eq } else { Op::Le }, &[gap, width])
        }
    };
    Some(terms.and(apart, close))
}

/// The formula that `float` is the next float up or down from the constant `bound`.
fn neighbour(terms: &mut Terms, axis: &Axis, bound: &Value, direction: i32, float: Term) -> Term {
    let next = |value: &Value| axis.value_at(&(axis.position(value) + Number::from(direction)));
    let mut value = next(bound);
    if value.float() == bound.float() {
        value = next(&value);
    }
    let value = terms.constant(value);
    terms.apply(Op::Eq, &[float, value])
}

/// The smallest step among the inputs of a term. A real's is taken to be 0.001.
fn finest_step(terms: &mut Terms, term: Term) -> Number {
    let inputs = terms.support(term);
    let steps = inputs
        .iter()
        .map(|&var| terms.variables[var].ty.step().unwrap_or_else(|| power_of_ten(-3)));
    steps.min().unwrap_or(Number::ONE)
}
