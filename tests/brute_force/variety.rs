//! The races prove little unless the random specs hold the hard cases.

use crate::case::{Case, NEW, OLD};
use crate::goals::{Criterion, evaluations, goals};
use crate::interpreter::{End, Evaluation};
use crate::random_spec;

/// No race runs on fewer seeds.
const SEEDS: u64 = 20;

fn ends(case: &Case, end: End) -> bool {
    case.runs.iter().flatten().any(|run| run.end == end)
}

fn evaluates(case: &Case, fits: fn(&Evaluation) -> bool) -> bool {
    evaluations(&case.runs[NEW]).into_iter().any(fits)
}

fn feasible(case: &Case, criterion: Criterion) -> Vec<bool> {
    let all = evaluations(&case.runs[NEW]);
    goals(&case.spec.versions[NEW], criterion).iter().map(|goal| goal.is_met(&all)).collect()
}

fn cuts_a_cell(case: &Case) -> bool {
    let pieces = case.subdomains(NEW).into_values().map(|points| case.cells_of(points).len());
    !case.spec.categories.is_empty() && pieces.sum::<usize>() > case.cells_of(case.points()).len()
}

fn repeats_a_decision(case: &Case) -> bool {
    case.runs[NEW].iter().any(|run| {
        let mut later = run.trace.iter().enumerate();
        later.any(|(at, one)| run.trace[..at].iter().any(|other| other.decision == one.decision))
    })
}

#[test]
fn the_first_seeds_hold_every_hard_case() {
    let cases: Vec<Case> = (0..SEEDS).map(|seed| Case::new(random_spec::spec, seed)).collect();
    let some = |what: &str, has: fn(&Case) -> bool| assert!(cases.iter().any(has), "no {what}");
    some("division by zero", |case| ends(case, End::Fault("division by zero")));
    some("bad index", |case| ends(case, End::Fault("index out of range")));
    some("loop past its bound", |case| ends(case, End::Fault("loop past its bound")));
    some("error", |case| ends(case, End::Error("no")));
    some("cut cell", cuts_a_cell);
    some("category that does not apply", |case| case.cells.iter().any(|cell| cell.contains(&None)));
    some("decision that runs twice", repeats_a_decision);
    some("wide decision", |case| evaluates(case, |each| each.conditions.len() > 4));
    some("undefined condition", |case| {
        evaluates(case, |each| each.conditions.iter().any(|seen| seen.value.is_none()))
    });
    some("dead branch", |case| feasible(case, Criterion::Branch).contains(&false));
    some("goal that needs short-circuit", |case| {
        feasible(case, Criterion::UniqueCause) != feasible(case, Criterion::ShortCircuit)
    });
    some("goal that needs masking", |case| {
        feasible(case, Criterion::ShortCircuit) != feasible(case, Criterion::Masking)
    });
    some("difference", |case| case.points().any(|point| case.differs(point)));
    some("harmless change", |case| {
        let [old, new] = [OLD, NEW].map(|version| &case.spec.versions[version].body);
        old != new && !case.points().any(|point| case.differs(point))
    });
}
